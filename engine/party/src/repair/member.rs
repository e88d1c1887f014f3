//! A member's end: reloading as the last repair, giving its diagnostics, and gathering the others'.

use std::time::Duration;

use coop_wire::Time;

use crate::context::MemberContext;
use crate::diagnostics::{DiagnosticReport, Diagnostics, LinkStats};
use crate::ids::{MAX_SEATS, Seat, Seats};
use crate::message::ToHub;
use crate::record::PartyRecord;
use crate::seam::Game;
use crate::zones::{LoadedZones, StateStream};

/// A fault that a reload does not mend must not keep the player loading.
const RELOAD_PAUSE: Duration = Duration::from_secs(30);
const ANSWER_WAIT: Duration = Duration::from_secs(3);
/// With these limits one game's diagnostics fit a message.
const MAX_ENEMIES: usize = 200;
const MAX_MODS: usize = 50;

struct Gathering {
    report: DiagnosticReport,
    until: Time,
    answered: Seats,
}

#[derive(Default)]
pub(crate) struct Reporter {
    next_reload: Time,
    reconnects: u32,
    /// Who has asked for this game's diagnostics, and when that arrived.
    requests: Vec<(Seat, Time)>,
    /// Why a report is wanted, until a frame begins it.
    wanted: Option<&'static str>,
    gathering: Option<Gathering>,
    done: Option<DiagnosticReport>,
}

impl Reporter {
    pub(crate) fn ask_for_report(&mut self) {
        self.wanted = Some("It was asked for.");
    }

    pub(crate) fn poll_report(&mut self) -> Option<DiagnosticReport> {
        self.done.take()
    }

    pub(crate) fn handle_new_link(&mut self) {
        self.reconnects += 1;
    }

    pub(crate) fn handle_request(&mut self, now: Time, by: Seat) {
        if self.requests.len() < MAX_SEATS {
            self.requests.push((by, now));
        }
    }

    pub(crate) fn handle_diagnostics(&mut self, from: Seat, diagnostics: Diagnostics) {
        if let Some(gathering) = &mut self.gathering
            && from.index() < MAX_SEATS
            && !gathering.answered.contains(from)
        {
            gathering.answered.insert(from);
            gathering.report.players.push(diagnostics);
        }
    }

    /// The last repair, when neither a value nor an enemy could be put right.
    pub(crate) fn reload_if_need_be(&mut self, cx: &mut MemberContext, zones: &mut LoadedZones) {
        if zones.is_beyond_repair() && cx.now >= self.next_reload {
            zones.reload();
            self.next_reload = cx.now + RELOAD_PAUSE;
            self.wanted = Some("A desync needed a reload.");
            cx.log.note(cx.now, "The zone is loaded again.");
            cx.send(&ToHub::Reloaded);
        }
    }

    pub(crate) fn frame(
        &mut self,
        cx: &mut MemberContext,
        record: &PartyRecord,
        zones: &LoadedZones,
        stream: &StateStream,
        game: &dyn Game,
    ) {
        let read = |cx: &MemberContext, asked: Time| {
            diagnose(cx, record, zones, link_stats(cx, stream, self.reconnects), game, asked)
        };
        for (to, arrived) in self.requests.drain(..) {
            // All games count back from the same moment, so that their logs can be merged.
            let on_its_way = (stream.round_trip(to) + stream.round_trip(cx.seat)) / 2;
            let diagnostics = read(cx, Time(arrived.0.saturating_sub(on_its_way))).into();
            cx.send(&ToHub::Diagnostics { to, diagnostics });
        }
        if self.gathering.is_none()
            && let Some(cause) = self.wanted.take()
        {
            let report = DiagnosticReport { cause: cause.into(), players: vec![read(cx, cx.now)], silent: Vec::new() };
            self.gathering =
                Some(Gathering { report, until: cx.now + ANSWER_WAIT, answered: Seats::from_iter([cx.seat]) });
            cx.send(&ToHub::AskForDiagnostics);
        }

        let is_over = |gathering: &mut Gathering| {
            cx.now >= gathering.until || record.connected().all(|member| gathering.answered.contains(member.seat))
        };
        if let Some(Gathering { mut report, answered, .. }) = self.gathering.take_if(is_over) {
            let silent = record.members.iter().filter(|member| !answered.contains(member.seat));
            report.silent = silent.map(|member| member.name.to_string()).collect();
            self.done = Some(report);
        }
    }
}

fn link_stats(cx: &MemberContext, stream: &StateStream, reconnects: u32) -> LinkStats {
    LinkStats {
        round_trip_ms: stream.round_trip(cx.seat).as_millis() as u32,
        snapshots_received: stream.counts().received,
        snapshots_missed: stream.counts().missed,
        reconnects,
    }
}

fn diagnose(
    cx: &MemberContext,
    record: &PartyRecord,
    zones: &LoadedZones,
    link: LinkStats,
    game: &dyn Game,
    asked: Time,
) -> Diagnostics {
    let seen = game.inspect();
    let identity = cx.config.game.identity();
    let instance = zones.instance().unwrap_or_default();
    let enemies = seen.enemies.iter().take(MAX_ENEMIES);
    Diagnostics {
        name: record.member(cx.seat).map_or(&cx.config.name, |me| &me.name).to_string(),
        version: env!("CARGO_PKG_VERSION").into(),
        game: identity.game.to_string(),
        build: identity.build.to_string(),
        mods: identity.mods.iter().take(MAX_MODS).map(|one| one.name.to_string()).collect(),
        capabilities: seen.capabilities.iter().map(|(&name, &on)| (name.into(), on)).collect(),
        hosts: record.host == cx.config.key,
        link,
        zone: seen.zone.clone().unwrap_or_default(),
        runs_enemies: seen.runs_enemies,
        enemies: enemies.map(|enemy| (instance.label(enemy.id), [enemy.hp.now, enemy.hp.max])).collect(),
        events: cx.log.entries(asked),
    }
}
