//! Three PCs in one party, and a tally of which capabilities' checks fail.

use std::collections::BTreeSet;
use std::time::Duration;

use kh2_adapter::{Capabilities, Capability};
pub(crate) use kh2_standin::CROSS;
use kh2_standin::{Command, Options, Status};

use crate::pc::{Pc, comes_true, wait};

pub(crate) const NAMES: [&str; 3] = ["Ash", "Birch", "Cedar"];
const FRAME_RATES: [u32; 3] = [60, 30, 120];
pub(crate) const MENU: u16 = 0x6;
pub(crate) const DOWN: u16 = 0x40;
/// What is on shows within a second or two, so this long is enough to see that something is off.
pub(crate) const GLANCE: Duration = Duration::from_secs(5);

pub(crate) struct Party {
    pub(crate) pcs: Vec<Pc>,
    pub(crate) expected: Capabilities,
    pub(crate) failed: BTreeSet<Capability>,
}

fn health(game: &Status) -> BTreeSet<(u16, i32, i32)> {
    game.enemies.iter().map(|it| (it.serial, it.hp, it.max_hp)).collect()
}

pub(crate) fn agree(games: &[Status]) -> bool {
    games.iter().all(|game| health(game) == health(&games[0]))
}

impl Party {
    /// Under a truce. If the host gets no code, that is a failed check and the host is alone.
    pub(crate) fn start(roster: &str, orders: &[Options; 3], off: Option<Capability>) -> Self {
        Self::start_on(None, roster, orders, off)
    }

    /// Their settings say nothing of rosters or bodies.
    pub(crate) fn start_with_defaults(orders: &[Options; 3], off: Option<Capability>) -> Self {
        println!("\nThe default roster, with {} turned off", off.map_or("nothing", Capability::name));
        Self::start_with(None, [""; 3].map(String::from), orders, off)
    }

    /// With these lines in each player's settings.
    pub(crate) fn start_with_settings(settings: &str, orders: &[Options; 3]) -> Self {
        Self::start_with(None, [settings; 3].map(String::from), orders, None)
    }

    /// With a `relay` all are in `internet` mode, and the guests have it only from the code.
    pub(crate) fn start_on(relay: Option<&str>, roster: &str, orders: &[Options; 3], off: Option<Capability>) -> Self {
        println!("\nRoster {roster}, with {} turned off", off.map_or("nothing", Capability::name));
        let looks = ["sora", "sora", "roxas"].map(|body| format!("roster = \"{roster}\"\nbody = \"{body}\""));
        Self::start_with(relay, looks, orders, off)
    }

    fn start_with(relay: Option<&str>, looks: [String; 3], orders: &[Options; 3], off: Option<Capability>) -> Self {
        let mut party = Self { pcs: Vec::new(), expected: Capabilities::default(), failed: BTreeSet::new() };
        if let Some(it) = off {
            party.expected.turn_off(it, "off");
        }
        let start = |index: usize, opening: &str| {
            let off = Vec::from_iter(off.map(Capability::name));
            let settings = format!("overlay = false\n{}\nturn_off = {off:?}\n{opening}", looks[index]);
            let options =
                Options { seed: index as u64, frames_per_second: FRAME_RATES[index], ..orders[index].clone() };
            let mut pc = match relay {
                Some(url) => Pc::start_online(NAMES[index], &options, if index == 0 { url } else { "" }, &settings),
                None => Pc::start(NAMES[index], &options, &settings),
            };
            pc.order(&Command::Truce(true));
            pc
        };
        party.pcs.push(start(0, "host = true"));
        wait(&mut party.pcs, "the mod's start", |pcs, games| {
            games[0].settled && pcs[0].log().contains("capability info_bar")
        });
        let essential = off.filter(|&it| it == Capability::SaveGuard).unwrap_or(Capability::Base);
        if party.check(essential, "the host has a code", |pcs, _| pcs[0].code().is_some()) {
            let join = format!("join = \"{}\"", party.pcs[0].code().unwrap());
            party.pcs.extend([1, 2].map(|index| start(index, &join)));
            wait(&mut party.pcs, "the party", |pcs, games| {
                games.iter().all(|it| it.settled) && pcs.iter().all(|pc| pc.log().contains("Entered: "))
            });
        }
        party
    }

    pub(crate) fn check(
        &mut self,
        capability: Capability,
        what: &str,
        holds: impl FnMut(&[Pc], &[Status]) -> bool,
    ) -> bool {
        let mut passed = true;
        if self.expected.has(capability) {
            wait(&mut self.pcs, what, holds);
        } else {
            passed = comes_true(&mut self.pcs, GLANCE, holds);
        }
        println!("  {:<6} {:<12} {what}", if passed { "ok" } else { "fails" }, capability.name());
        self.failed.extend((!passed).then_some(capability));
        passed
    }

    pub(crate) fn order_all(&mut self, command: &Command) {
        for pc in &mut self.pcs {
            pc.order(command);
        }
    }

    /// Panics if a log has a desync or an error.
    pub(crate) fn finish(&self) -> BTreeSet<Capability> {
        for pc in &self.pcs {
            let log = pc.log();
            assert!(!log.contains("Out of step") && !log.contains("ERROR"), "{}:\n{log}", pc.name);
        }
        self.failed.clone()
    }
}

/// Each bit answers one open question about the order of the game's work.
pub(crate) fn order_of_work(bits: u8) -> Options {
    let [hits_first, deletes_first, input_last, spawns_late] = std::array::from_fn(|bit| bits >> bit & 1 == 1);
    Options { hits_first, deletes_first, input_last, spawns_late, ..Options::default() }
}
