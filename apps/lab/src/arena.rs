//! The arena, played by its bot, with its profile on a simulated disk.

use std::time::Duration;

use arena_coop::Arena;
use arena_game::{Character, Controls, Profile};
use coop_party::{RewardId, StoredAccount, Vault};
use coop_sim::{ChaosGame, SimGame, SimShelf};

pub struct SimArena {
    pub arena: Arena,
    pub disk: SimShelf<Profile>,
    /// Held while there is no bot.
    pub controls: Controls,
    truce: bool,
}

impl SimArena {
    /// A new player, with a bot at the controls.
    pub fn new(seed: u64) -> Self {
        Self::with(seed, |_| {})
    }

    /// A new player, but for what `change` does to their profile.
    pub fn with(seed: u64, change: impl FnOnce(&mut Profile)) -> Self {
        let mut kept = StoredAccount::<Profile>::default();
        kept.profile.character = Character::ALL[(seed % 3) as usize];
        change(&mut kept.profile);
        Self::on_disk(seed, SimShelf::holding(kept))
    }

    /// A player who starts again from `disk`.
    pub fn on_disk(seed: u64, disk: SimShelf<Profile>) -> Self {
        let mut arena = Arena::new(Vault::new(disk.kept(), disk.clone()), seed);
        arena.set_bot(true);
        Self { arena, disk, controls: Controls::default(), truce: false }
    }
}

impl SimGame for SimArena {
    const FIGHT_LENGTH: Duration = Duration::from_secs(30);

    fn step(&mut self, dt: Duration) {
        self.arena.world_mut().frozen |= self.truce;
        self.arena.step(dt.as_secs_f32(), self.controls);
    }

    fn set_truce(&mut self, truce: bool) {
        self.truce = truce;
    }

    fn receipts(&self) -> Vec<RewardId> {
        self.disk.read(|kept| kept.rewards().collect())
    }

    fn fees(&self) -> (usize, usize) {
        self.disk.read(|kept| (kept.held.len(), kept.fees_spent()))
    }

    fn layouts_saved(&self) -> u64 {
        self.arena.town().layouts_saved()
    }

    fn set_disk_full(&mut self, full: bool) {
        self.disk.set_full(full);
    }

    fn rewards_stored(&self) -> u64 {
        self.disk.read(|kept| kept.profile.prizes)
    }

    fn rewards_taken(&self) -> u64 {
        self.arena.profile().prizes
    }
}

impl ChaosGame for SimArena {
    type Files = StoredAccount<Profile>;

    fn files(&self) -> Self::Files {
        self.disk.kept()
    }

    fn start(seed: u64, files: Self::Files) -> Self {
        Self::on_disk(seed, SimShelf::holding(files))
    }

    /// The vault makes its last write as it is dropped.
    fn quit(&mut self) {
        self.disk.begin_closing();
        self.arena = Self::new(0).arena;
    }

    fn balance(&self) -> i64 {
        let Profile { shards, shards_found, shards_owing, .. } = self.disk.kept().profile;
        shards as i64 - shards_found as i64 - shards_owing as i64
    }
}

coop_sim::delegate_game!(SimArena, |game| game.arena);
