//! All that goes wrong in an evening.

use std::time::Duration;

use coop_party::seam::ChestId;
use coop_party::{ChatLine, Request, Time};
use fastrand::Rng;

use super::lives::{Backup, Exit};
use super::{ChaosGame, Evening, Venue};
use crate::party::SERVER_KEY;
use crate::{Failure, PlayerId};

/// No game has a chest with a number from here on.
const UNKNOWN_CHESTS: u16 = 10_000;
const FORTY_DAYS: Duration = Duration::from_secs(40 * 24 * 60 * 60);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mishap {
    Kill,
    Quit,
    /// Everyone quits. The founder may host alone before they all meet again.
    BreakUp,
    Split,
    /// For longer than a seat is held.
    LongCut,
    OneWayCut,
    Hold,
    Stall,
    /// The machine sleeps, and its clock leaps.
    Suspend,
    FullDisk,
    /// Takes a backup, or goes back to the last.
    Backup,
    Ruling,
    /// A guest chats, and names chests, as fast as a hub allows.
    Chatter,
    KillServer,
    StopServer,
    FullServerDisk,
    ServerBackup,
    ServerClockLeap,
}

impl Mishap {
    /// Each with the percentage of seeds that have it, and how often it comes in those.
    const ANYWHERE: [(Self, u8, usize); 13] = [
        (Self::Kill, 80, 5),
        (Self::Quit, 50, 3),
        (Self::BreakUp, 25, 1),
        (Self::Split, 80, 5),
        (Self::LongCut, 12, 1),
        (Self::OneWayCut, 50, 1),
        (Self::Hold, 50, 1),
        (Self::Stall, 50, 1),
        (Self::Suspend, 30, 1),
        (Self::FullDisk, 50, 3),
        (Self::Backup, 25, 5),
        (Self::Ruling, 60, 8),
        (Self::Chatter, 15, 1),
    ];
    const ON_A_SERVER: [(Self, u8, usize); 5] = [
        (Self::KillServer, 70, 3),
        (Self::StopServer, 50, 2),
        (Self::FullServerDisk, 50, 3),
        (Self::ServerBackup, 25, 5),
        (Self::ServerClockLeap, 15, 1),
    ];

    /// What one seed picks from. With every kind in every seed, one would too often excuse what another has lost.
    pub(super) fn draw(venue: Venue, rng: &mut Rng) -> Vec<Self> {
        let more = if venue == Venue::Server { &Self::ON_A_SERVER[..] } else { &[] };
        let mut mishaps = vec![Self::Split];
        for &(mishap, percent, weight) in Self::ANYWHERE.iter().chain(more) {
            if rng.u8(..100) < percent {
                mishaps.extend(std::iter::repeat_n(mishap, weight));
            }
        }
        mishaps
    }
}

impl<G: ChaosGame> Evening<'_, G> {
    pub(super) fn inflict(&mut self, mishap: Mishap) -> Result<(), Failure> {
        let Some(who) = self.pick_victim() else {
            return Ok(());
        };
        let id = self.people[who].process;
        let span = self.milliseconds(100, 14_000);
        self.sim.narrate(|| format!("{mishap:?}, picking {} and {span:?}", self.sim.name_of(id)));
        self.disturb(span);
        match mishap {
            Mishap::Kill => self.stop(who, Exit::Kill, span)?,
            Mishap::Quit => {
                let ends = self.sim.member(id).hosts() && self.rng.u8(..4) == 0;
                self.stop(who, if ends { Exit::End } else { Exit::Quit }, span)?;
            }
            Mishap::BreakUp => self.break_up()?,
            Mishap::Split => self.split(id, span),
            Mishap::LongCut => {
                let span = self.milliseconds(64_000, 72_000);
                self.split(id, span);
            }
            Mishap::OneWayCut => self.sim.cut_one_way(id, self.rng.bool(), span),
            Mishap::Hold => self.sim.hold(id, span),
            Mishap::Stall => self.sim.stall(id, span),
            Mishap::Suspend => {
                let leap = self.pick_leap();
                self.sim.suspend(id, span, leap);
            }
            Mishap::FullDisk => {
                self.people[who].full_until = self.sim.now() + span;
                self.sim.fill_disk(id, span);
            }
            Mishap::Backup => self.back_up_or_restore(span)?,
            Mishap::Ruling => self.rule_at_random(),
            Mishap::Chatter => self.chatter(id),
            Mishap::KillServer => self.stop_server(false, span)?,
            Mishap::StopServer => self.stop_server(true, span)?,
            Mishap::FullServerDisk => self.fill_server_disk(span),
            Mishap::ServerBackup => self.back_up_or_restore_server(span)?,
            Mishap::ServerClockLeap => {
                let leap = self.pick_leap();
                self.sim.leap_server_clock(leap);
            }
        }
        Ok(())
    }

    /// Someone who plays, and a host more often than others.
    fn pick_victim(&mut self) -> Option<usize> {
        let playing: Vec<_> = (0..self.people.len()).filter(|&who| self.people[who].away.is_none()).collect();
        let host = playing.iter().copied().find(|&who| self.sim.member(self.people[who].process).hosts());
        host.filter(|_| self.rng.u8(..3) == 0).or(self.rng.choice(playing))
    }

    fn pick_leap(&mut self) -> Duration {
        [Duration::from_secs(90), Duration::from_secs(8 * 60 * 60), FORTY_DAYS][self.rng.usize(..3)]
    }

    fn milliseconds(&mut self, least: u64, most: u64) -> Duration {
        Duration::from_millis(self.rng.u64(least..most))
    }

    fn split(&mut self, victim: PlayerId, span: Duration) {
        let everyone = self.people.iter().map(|person| person.process);
        let side: Vec<_> = everyone.filter(|&id| id == victim || self.rng.u8(..3) == 0).collect();
        self.sim.narrate(|| format!("Cut off: {:?}", Vec::from_iter(side.iter().map(|&id| self.sim.name_of(id)))));
        self.sim.partition(&side, span);
        self.disturb(span);
    }

    fn break_up(&mut self) -> Result<(), Failure> {
        let hosts_alone = self.rng.bool();
        let night = Duration::from_secs(if hosts_alone { 9 } else { 2 });
        let mut order: Vec<_> = (0..self.people.len()).collect();
        self.rng.shuffle(&mut order);
        for who in order {
            let exit = if self.rng.u8(..4) == 0 { Exit::Kill } else { Exit::Quit };
            let absence = night + self.milliseconds(1000, 4000);
            self.people[who].plan = None;
            self.stop(who, exit, absence)?;
            for _ in 0..self.rng.u8(..4) {
                self.tick()?;
            }
        }
        if hosts_alone {
            self.stop(0, Exit::Quit, Duration::from_secs(1))?;
            self.people[0].plan = Some((self.sim.now() + Duration::from_secs(6), self.milliseconds(2000, 7000)));
        }
        self.disturb(night + Duration::from_secs(5));
        Ok(())
    }

    /// Two people take backups, so that one is often restored.
    fn back_up_or_restore(&mut self, absence: Duration) -> Result<(), Failure> {
        let who = self.rng.usize(..2);
        let key = self.people[who].key;
        let id = self.people[who].process;
        let Some(backup) = self.people[who].backup.take() else {
            if self.people[who].away.is_none() {
                let statement = self.account.statement(key, self.sim.game(id).rewards_stored());
                self.people[who].backup = Some(Backup { contents: self.folder_of(id), statement });
            }
            return Ok(());
        };
        let exit = if self.rng.bool() { Exit::Kill } else { Exit::Quit };
        self.stop(who, exit, absence)?;
        let folder = &mut self.people[who].away.as_mut().expect("their process has just ended").folder;
        folder.parties = backup.contents.parties;
        self.account.restore_party(key, &backup.statement);
        let is_whole = self.rng.bool();
        if is_whole {
            folder.game = backup.contents.game;
            self.account.restore_profile(key, &backup.statement);
        }
        self.sim.narrate(|| format!("{} restores a backup. Of the whole folder: {is_whole}", self.sim.name_of(id)));
        self.tally.restores += 1;
        Ok(())
    }

    fn back_up_or_restore_server(&mut self, absence: Duration) -> Result<(), Failure> {
        let Some((host, server)) = self.server.as_mut().zip(self.sim.server.as_ref()) else {
            return Ok(());
        };
        let Some(backup) = host.backup.take() else {
            let contents = server.disk.kept().clone();
            host.backup = Some(Backup { contents, statement: self.account.statement(SERVER_KEY, 0) });
            return Ok(());
        };
        self.stop_server(true, absence)?;
        if let Some((_, database)) = self.server.as_mut().and_then(|host| host.down.as_mut()) {
            *database = backup.contents;
        }
        self.account.restore_party(SERVER_KEY, &backup.statement);
        self.sim.narrate(|| "The server's database is restored".into());
        self.tally.restores += 1;
        Ok(())
    }

    fn fill_server_disk(&mut self, span: Duration) {
        if let Some((host, server)) = self.server.as_mut().zip(self.sim.server.as_mut()) {
            host.full_until = self.sim.now.0 + span;
            server.disk.failing_until = Time(host.full_until);
        }
    }

    fn chatter(&mut self, id: PlayerId) {
        for _ in 0..40 {
            self.sim.request(id, Request::Say(ChatLine::new("Look at this!").expect("it is a short line")));
        }
        let count = if self.rng.u8(..8) == 0 { 4200 } else { 300 };
        self.sim.players[id.0].chests_to_name = (0..count).map(|number| ChestId(UNKNOWN_CHESTS + number)).collect();
    }
}
