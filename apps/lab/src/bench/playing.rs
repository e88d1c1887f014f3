//! What the arena itself costs on the wire, with four players.

use std::time::Duration;

use anyhow::{Result, anyhow};
use arena_game::tier::level_to_bring;
use arena_game::{Place, Profile};
use coop_party::{Game, Request};
use coop_sim::Conditions;

use super::{Table, USUAL_LINK};
use crate::SimArena;

impl Table<SimArena> {
    /// Four players in the hideout, of the level for `tier`, and each able to pay for a reality.
    pub(super) fn of_heroes(seed: u64, link: Conditions, tier: u8) -> Result<Self> {
        let equip = |profile: &mut Profile| {
            profile.xp = Profile::xp_for(level_to_bring(tier));
            profile.shards = 2;
        };
        Self::new(seed, link, |index| SimArena::with(4 * seed + index, equip))
    }

    pub(super) fn start_run(&mut self, mode: &str, tier: u8) -> Result<()> {
        let location = self.players[0].game.run(mode, tier).map_err(|why| anyhow!(why))?;
        self.players[0].member.request(Request::Propose(location));
        self.run_until("starting a run", 10, |table| table.everyone_is(Place::is_run))
    }

    fn everyone_is(&self, there: impl Fn(Place) -> bool) -> bool {
        self.players.iter().all(|player| there(player.game.arena.world().stage.destination.place))
    }

    /// Bytes a second until `done`, to the guest who was sent the most.
    fn bytes_until(&mut self, what: &str, done: impl FnMut(&Self) -> bool) -> Result<u64> {
        let began = self.now;
        for player in &mut self.players {
            player.bytes = 0;
        }
        self.run_until(what, 600, done)?;
        let bytes = self.players[1..].iter().map(|player| player.bytes).max().unwrap_or(0);
        Ok((bytes as f64 / (self.now - began).as_secs_f64()).round() as u64)
    }
}

/// Bots play a reality of tier 10. Returns bytes a second while they explore, and against the boss.
pub fn reality_bytes(seed: u64) -> Result<[u64; 2]> {
    let mut table = Table::of_heroes(seed, USUAL_LINK, 10)?;
    table.stop_listening();
    table.start_run("reality", 10)?;
    let exploring = table.bytes_until("the cavern", |table| table.everyone_is(|place| place == Place::Lair))?;
    let boss = table.bytes_until("the boss", |table| table.players[0].game.arena.world().stage.progress.cleared)?;
    Ok([exploring, boss])
}

/// Bytes a second while nobody moves.
pub fn idle_bytes() -> Result<u64> {
    let mut table = Table::of_heroes(1, USUAL_LINK, 1)?;
    for player in &mut table.players {
        player.game.arena.set_bot(false);
    }
    table.run_for(Duration::from_secs(3));
    let end = table.now + Duration::from_secs(30);
    table.bytes_until("standing", |table| table.now >= end)
}
