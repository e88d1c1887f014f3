//! With `KH2COOP_SIM_TRACE` set, each change in what a process believes is printed, to explain a seed that failed.

use std::collections::BTreeMap;

use coop_party::Time;

use crate::SimGame;
use crate::player::Process;

/// By process, the last line printed and the number of its events so far.
pub(super) struct Trace(BTreeMap<usize, (String, usize)>);

impl Trace {
    pub(super) fn from_environment() -> Option<Self> {
        std::env::var_os("KH2COOP_SIM_TRACE").map(|_| Self(BTreeMap::new()))
    }

    pub(super) fn note<G: SimGame>(&mut self, now: Time, player: &Process<G>) {
        let (last, told) = self.0.entry(player.id).or_default();
        let line = describe(player);
        let events = player.events[*told..].iter().map(ToString::to_string);
        for text in events.chain((line != *last).then(|| line.clone())) {
            println!("{:8.3} {} #{}: {text}", now.0.as_secs_f64(), player.setup.name, player.id);
        }
        *last = line;
        *told = player.events.len();
    }
}

fn describe<G: SimGame>(player: &Process<G>) -> String {
    let seen = player.game.inspect();
    let party = player.member.record().map(|record| {
        let host = record.members.iter().find(|member| member.key == record.host).map(|host| host.name.as_str());
        let zone = player.member.me().map(|me| {
            let owner = record.owner_of(me.destination).map(|owner| owner.name.as_str());
            format!(
                "{} run by {owner:?} {:?}",
                me.destination.label(coop_party::ActorId(0)),
                record.outcome_of(me.destination)
            )
        });
        format!("hub {host:?}, {:?}, {:?}", record.phase, zone)
    });
    format!(
        "{}{}; in {:?}, runs it: {}, enemies {:?}",
        if player.member.is_adrift() { "adrift from " } else { "" },
        party.unwrap_or_default(),
        seen.zone,
        seen.runs_enemies,
        Vec::from_iter(seen.enemies.iter().map(|enemy| enemy.id.0)),
    )
}
