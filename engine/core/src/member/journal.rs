//! The last minutes as this game saw them, and gathering everyone's for a report.

use std::collections::VecDeque;
use std::time::Duration;

use super::Member;
use super::resume::remember;
use crate::wire::ToHub;
use crate::{Dossier, Event, Game, Happening, LinkStats, Seat, Testimony, Time};

const MAX_ENTRIES: usize = 200;
const MAX_ENEMIES: usize = 200;
const MAX_MODS: usize = 50;
const TESTIMONY_WAIT: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct Journal {
    entries: VecDeque<(Time, String, bool)>,
    /// Who has asked for this player's testimony, and when.
    pub(super) asked: Vec<(Seat, Time)>,
    /// Why a report is wanted, until the next frame begins it.
    pub(super) wanted: Option<String>,
    /// The report that is being gathered, until when, and who has answered.
    gathering: Option<(Dossier, Time, Vec<Seat>)>,
    done: Option<Dossier>,
}

impl Journal {
    pub(super) fn note(&mut self, now: Time, text: String, desync: bool) {
        remember(&mut self.entries, MAX_ENTRIES, (now, text, desync));
    }

    pub(super) fn note_event(&mut self, now: Time, event: &Event) {
        use Event::*;
        match event {
            MemberJoined { .. }
            | MemberLeft { .. }
            | Proposal { .. }
            | ZoneEntered { .. }
            | EnemyDied { .. }
            | KnockedOut { .. }
            | Revived { .. }
            | EncounterCleared { .. }
            | Wiped
            | Paused { .. }
            | Resumed
            | SceneStarted
            | SceneEnded => self.note(now, event.to_string(), false),
            Desync { .. } => self.note(now, event.to_string(), true),
            _ => {}
        }
    }

    pub(super) fn take_testimony(&mut self, from: Seat, testimony: Testimony) {
        if let Some((dossier, _, answered)) = self.gathering.as_mut().filter(|(.., answered)| !answered.contains(&from))
        {
            answered.push(from);
            dossier.testimonies.push(testimony);
        }
    }
}

impl Member {
    /// A report that is complete, or as complete as it will get.
    pub fn poll_report(&mut self) -> Option<Dossier> {
        self.journal.done.take()
    }

    pub(super) fn tend_reports(&mut self, now: Time, game: &dyn Game) {
        for (to, arrived) in std::mem::take(&mut self.journal.asked) {
            let on_its_way = (self.ping(to) + self.ping(self.seat)) / 2;
            let testimony = self.testify(Time(arrived.0.saturating_sub(on_its_way)), game);
            self.send(&ToHub::Testify { to, testimony: Box::new(testimony) });
        }
        if let Some(cause) = self.journal.wanted.take_if(|_| self.journal.gathering.is_none()) {
            let dossier = Dossier { cause, testimonies: vec![self.testify(now, game)], silent: Vec::new() };
            self.journal.gathering = Some((dossier, now + TESTIMONY_WAIT, vec![self.seat]));
            self.send(&ToHub::Enquire);
        }
        let members = || self.record.iter().flat_map(|record| &record.members);
        let is_over = |(_, until, answered): &mut (Dossier, Time, Vec<Seat>)| {
            now >= *until || members().all(|member| !member.connected || answered.contains(&member.seat))
        };
        if let Some((dossier, _, answered)) = self.journal.gathering.take_if(is_over) {
            let silent = members().filter(|it| !answered.contains(&it.seat)).map(|it| it.name.to_string()).collect();
            self.journal.done = Some(Dossier { silent, ..dossier });
        }
    }

    fn testify(&mut self, asked: Time, game: &dyn Game) -> Testimony {
        let (seen, identity, instance) =
            (game.inspect(), self.config.game.identity(), self.instance().unwrap_or_default());
        let (snapshots_received, snapshots_missed) = self.channel.counts;
        let round_trip_ms = self.ping(self.seat).as_millis() as u32;
        let happening = |(at, text, desync): &(Time, String, bool)| Happening {
            ms_ago: (asked - *at).as_millis() as u64,
            text: text.chars().take(160).collect(),
            desync: *desync,
        };
        Testimony {
            name: self.me().map_or(&self.config.name, |me| &me.name).to_string(),
            version: env!("CARGO_PKG_VERSION").into(),
            game: identity.game.to_string(),
            build: identity.build.to_string(),
            mods: identity.mods.iter().take(MAX_MODS).map(|it| it.name.to_string()).collect(),
            capabilities: seen.capabilities.into_iter().map(|(name, on)| (name.into(), on)).collect(),
            hosts: self.hosts(),
            link: LinkStats { round_trip_ms, snapshots_received, snapshots_missed, reconnects: self.route.0 },
            zone: seen.zone.unwrap_or_default(),
            runs_enemies: seen.runs_enemies,
            enemies: seen
                .enemies
                .iter()
                .take(MAX_ENEMIES)
                .map(|it| (instance.label(it.id), [it.hp.now, it.hp.max]))
                .collect(),
            events: self.journal.entries.iter().map(happening).collect(),
        }
    }
}
