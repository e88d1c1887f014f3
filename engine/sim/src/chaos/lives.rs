//! How players' processes and the server's end, and start again.

use std::time::Duration;

use coop_party::{Ending, Goodbye, Parties, PlayerKey, Status, Time};

use super::{ChaosGame, Evening, Invite, Venue};
use crate::account::Statement;
use crate::party::{Database, Entry, SERVER_KEY, key};
use crate::{Failure, PlayerId, Sim};

/// A player, through all their processes.
pub(super) struct Person<G: ChaosGame> {
    pub(super) key: PlayerKey,
    /// The latest.
    pub(super) process: PlayerId,
    /// The one that they last used.
    pub(super) invite: Invite,
    /// `None` while their process runs.
    pub(super) away: Option<Away<G>>,
    pub(super) backup: Option<Backup<Folder<G>>>,
    pub(super) full_until: Duration,
    pub(super) first_balance: i64,
    /// They quit at this time, and stay away for that long.
    pub(super) plan: Option<(Duration, Duration)>,
}

pub(super) struct Away<G: ChaosGame> {
    pub(super) until: Duration,
    pub(super) folder: Folder<G>,
    /// The code that they have has got them nowhere.
    needs_invite: bool,
}

pub(super) struct Folder<G: ChaosGame> {
    pub(super) parties: Parties,
    pub(super) game: G::Files,
}

pub(super) struct Backup<T> {
    pub(super) contents: T,
    pub(super) statement: Statement,
}

/// The server's machine.
#[derive(Default)]
pub(super) struct Host {
    /// While its process is down: until when, and what is on its disk.
    pub(super) down: Option<(Duration, Database)>,
    pub(super) backup: Option<Backup<Database>>,
    pub(super) full_until: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Exit {
    Kill,
    Quit,
    /// A host ends the party, and then quits.
    End,
}

/// Why the door was shut, as a player reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Refusal {
    Banned,
    Locked,
    Code,
    /// All else was in order.
    Full,
}

impl Refusal {
    pub(super) fn read(reason: &Ending) -> Option<Self> {
        match reason {
            Ending::Goodbye(Goodbye::Banned | Goodbye::BannedFromServer) => Some(Self::Banned),
            Ending::Goodbye(Goodbye::Locked) => Some(Self::Locked),
            Ending::Goodbye(Goodbye::OldCode | Goodbye::WrongSecret | Goodbye::UnknownCode) => Some(Self::Code),
            Ending::Goodbye(Goodbye::Full { .. }) => Some(Self::Full),
            _ => None,
        }
    }
}

impl<G: ChaosGame> Person<G> {
    pub(super) fn new(sim: &Sim<G>, process: PlayerId, invite: Invite) -> Self {
        Self {
            key: sim.key_of(process),
            process,
            invite,
            away: None,
            backup: None,
            full_until: Duration::ZERO,
            first_balance: sim.game(process).balance(),
            plan: None,
        }
    }
}

impl<G: ChaosGame> Evening<'_, G> {
    pub(super) fn tend_lives(&mut self) -> Result<(), Failure> {
        let now = self.sim.now();
        for who in 0..self.people.len() {
            let person = &mut self.people[who];
            let id = person.process;
            if let Some(away) = &person.away {
                if now >= away.until {
                    self.start(who);
                }
            } else if let Some((_, absence)) = person.plan.take_if(|(at, _)| now >= *at) {
                self.stop(who, Exit::Quit, absence)?;
            } else if let Status::Ended(reason) = self.sim.member(id).status().clone() {
                self.go_solo(who, &reason)?;
            } else if now >= person.full_until && self.sim.witness(id).disk_is_full {
                self.sim.make_room(id);
            }
        }
        if let Some((_, database)) = self.server.as_mut().and_then(|it| it.down.take_if(|(until, _)| now >= *until)) {
            self.start_server(database);
        }
        Ok(())
    }

    /// A player who has been turned away, or out, quits and tries again a little later.
    fn go_solo(&mut self, who: usize, reason: &Ending) -> Result<(), Failure> {
        let Person { key, process, .. } = self.people[who];
        // A host who has left the party, or never opened it, does not know its code.
        let is_verdict = Refusal::read(reason).is_some() && *reason != Ending::Goodbye(Goodbye::WrongSecret);
        if is_verdict && self.account.is_welcome(key) {
            let name = self.sim.name_of(process);
            return Err(self.sim.failure(format!("{name} is of the party, and was told: {reason}")));
        }
        self.sim.narrate(|| format!("{} is told: {reason}", self.sim.name_of(process)));
        let pause = Duration::from_millis(self.rng.u64(500..5000));
        self.stop(who, Exit::Quit, pause)?;
        if let Some(away) = &mut self.people[who].away {
            away.needs_invite = true;
        }
        Ok(())
    }

    pub(super) fn stop(&mut self, who: usize, exit: Exit, absence: Duration) -> Result<(), Failure> {
        let id = self.people[who].process;
        if let Some(away) = &mut self.people[who].away {
            away.until = self.sim.now() + absence;
            return Ok(());
        }
        self.sim.narrate(|| format!("{}: {exit:?}", self.sim.name_of(id)));
        if exit == Exit::Kill {
            self.sim.kill(id);
        } else {
            if !matches!(self.sim.member(id).status(), Status::Ended(_)) {
                self.account.note_leaving(&self.sim, id, exit == Exit::End);
            }
            self.sim.game_mut(id).quit();
            self.sim.quit(id, exit == Exit::End);
        }
        self.update_account()?;
        self.account.note_exit(&self.sim, id, exit != Exit::Kill);
        let folder = self.folder_of(id);
        self.people[who].away = Some(Away { until: self.sim.now() + absence, folder, needs_invite: false });
        Ok(())
    }

    pub(super) fn folder_of(&self, id: PlayerId) -> Folder<G> {
        Folder { parties: self.sim.players[id.0].disk.kept().clone(), game: self.sim.game(id).files() }
    }

    pub(super) fn start(&mut self, who: usize) {
        let Some(Away { folder, needs_invite, .. }) = self.people[who].away.take() else {
            return;
        };
        let offered = self.sim.players().into_iter().find_map(|friend| self.invite_from(friend));
        let person = &mut self.people[who];
        if needs_invite {
            person.invite = offered.unwrap_or(person.invite);
        }
        let interrupted = folder.parties.interrupted().filter(|_| !needs_invite && self.rng.bool());
        let entry = match interrupted {
            _ if person.key == key(0) && self.chaos.venue == Venue::Players => Entry::Host,
            Some(secret) => Entry::Join { secret, through: None },
            None => person.invite.entry(),
        };
        self.launch(who, folder, entry);
    }

    pub(super) fn launch(&mut self, who: usize, folder: Folder<G>, entry: Entry) {
        let person = &mut self.people[who];
        let last = person.process;
        let game = G::start(self.rng.u64(..), folder.game);
        person.process = self.sim.launch(self.sim.players[last.0].setup.clone(), game, folder.parties, entry);
        self.sim.network.inherit_cuts(last.0, person.process.0);
        if person.full_until > self.sim.now() {
            self.sim.fill_disk(person.process, person.full_until - self.sim.now());
        }
        self.sim.narrate(|| format!("{}: starts", self.sim.name_of(last)));
    }

    pub(super) fn stop_server(&mut self, cleanly: bool, absence: Duration) -> Result<(), Failure> {
        self.update_account()?;
        if cleanly {
            self.sim.shut_server_down();
        }
        let stored = self.sim.server.as_ref().is_some_and(|server| server.disk.is_up_to_date());
        if let Some((database, host)) = self.sim.kill_server().zip(self.server.as_mut()) {
            self.account.note_stop(SERVER_KEY, stored);
            host.down = Some((self.sim.now() + absence, database));
        }
        Ok(())
    }

    fn start_server(&mut self, database: Database) {
        self.sim.narrate(|| "The server starts".into());
        self.sim.start_server(database);
        if let Some((server, host)) = self.sim.server.as_mut().zip(self.server.as_ref()) {
            server.disk.failing_until = Time(host.full_until);
        }
    }
}
