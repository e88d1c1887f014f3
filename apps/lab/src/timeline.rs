//! A report, for people. All of its text is other players' input.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt;

use coop_party::{DiagnosticReport, Diagnostics, plain};

pub struct Timeline<'a>(pub &'a DiagnosticReport);

impl fmt::Display for Timeline<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let DiagnosticReport { cause, players, silent } = self.0;
        let mut line = |text: String| writeln!(f, "{}", plain(&text));
        line(format!("Cause: {cause}"))?;
        players.iter().try_for_each(|it| line(summary(it)))?;
        silent.iter().try_for_each(|name| line(format!("{name}: no answer.")))?;

        let mut events: Vec<_> =
            players.iter().flat_map(|it| it.events.iter().map(|event| (&it.name, event))).collect();
        events.sort_by_key(|(_, event)| Reverse(event.ms_ago));
        let first = events.iter().position(|(_, event)| event.desync);
        let seconds = |ms_ago: u64| format!("-{:.2} s", ms_ago as f64 / 1000.0);
        line(String::new())?;
        for (index, (name, event)) in events.iter().enumerate() {
            let mark = if Some(index) == first { "  <== first disagreement" } else { "" };
            line(format!("{:<11} {name:<12} {}{mark}", seconds(event.ms_ago), event.text))?;
        }
        line(String::new())?;
        line(first.map_or("No game reported a desync.".into(), |index| {
            let (name, event) = events[index];
            format!("They first disagreed at {}, in {name}'s game. {}", seconds(event.ms_ago), event.text)
        }))?;
        differences(players).into_iter().try_for_each(line)
    }
}

fn summary(
    Diagnostics { name, version, game, build, mods, capabilities, hosts, link, zone, .. }: &Diagnostics,
) -> String {
    let off: Vec<_> = capabilities.iter().filter(|(_, on)| !**on).map(|(name, _)| name).collect();
    format!(
        "{name}{}: kh2coop {version}, {game} build {build}, mods {mods:?}, capabilities off {off:?}, in {zone:?}; \
         {} ms, {} of {} snapshots missed, {} reconnects.",
        if *hosts { " (host)" } else { "" },
        link.round_trip_ms,
        link.snapshots_missed,
        link.snapshots_missed.saturating_add(link.snapshots_received),
        link.reconnects
    )
}

/// Each mirror against its zone's owner. They answered a moment apart, so in a fight a hit or two is only lag.
fn differences(players: &[Diagnostics]) -> Vec<String> {
    let mut lines = Vec::new();
    for mirror in players.iter().filter(|it| !it.runs_enemies) {
        let Some(owner) = players.iter().find(|it| it.runs_enemies && it.zone == mirror.zone) else { continue };
        for id in mirror.enemies.keys().chain(owner.enemies.keys()).collect::<BTreeSet<_>>() {
            let [ours, theirs] = [mirror, owner]
                .map(|it| it.enemies.get(id).map_or("nothing".into(), |[hp, max]| format!("{hp}/{max} HP")));
            lines.extend((ours != theirs).then(|| {
                format!(
                    "At the report, for enemy {id} {} had {ours} and its owner {} had {theirs}.",
                    mirror.name, owner.name
                )
            }));
        }
    }
    lines
}
