//! How often three bots of one level win a run of one tier.

use std::time::Duration;

use arena_game::Profile;
use coop_party::{Event, Game, Request};
use coop_sim::{Conditions, Failure, Setup, Sim};

use crate::SimArena;

const PATIENCE: Duration = Duration::from_mins(15);

/// A party with no jewels and no gems, on links of 60 ms.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    pub mode: &'static str,
    pub tier: u8,
    pub level: u32,
    /// How many of the three never touch the controls.
    pub idle: u64,
}

impl Trial {
    /// Whether the party clears the run within a quarter of an hour, and before it has all been down at once.
    pub fn is_won(self, seed: u64) -> Result<bool, Failure> {
        let game = |index: u64| {
            let mut game = SimArena::with(seed * 3 + index, |profile| {
                profile.xp = Profile::xp_for(self.level);
                profile.shards = 1;
            });
            game.arena.set_bot(index + self.idle < 3);
            game
        };
        let mut party = Sim::new(seed, game(0));
        for guest in [1, 2] {
            party.join(Setup::new(guest, Conditions::new(60, 0)), game(guest.into()));
        }
        party.run_for(Duration::from_secs(4))?;
        let host = Sim::<SimArena>::HOST;
        let run = party.game(host).run(self.mode, self.tier).map_err(|why| party.failure(why))?;
        party.request(host, Request::Propose(run));
        let outcome = |party: &Sim<SimArena>| {
            party.events(host).iter().rev().take(50).find_map(|event| match event {
                Event::EncounterCleared { .. } => Some(true),
                Event::Wiped => Some(false),
                _ => None,
            })
        };
        // A last bot that only dodges and revives can keep a lost run going.
        let deadline = party.now() + PATIENCE;
        party.run_until("the run ends", 2 * PATIENCE, |party| outcome(party).is_some() || party.now() >= deadline)?;
        Ok(outcome(&party) == Some(true))
    }
}
