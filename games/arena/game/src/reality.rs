//! An Altered Reality: the packs in its cavern, how they hunt, and the gate to its lair.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::Vec3;

use crate::EnemyKind::{self, Brute, Imp, Wisp};
use crate::{Destination, Enemy, EnemyMotion, Hero, HeroId, Place, Stage, Way, forward};

/// What opening one costs.
pub const REALITY_SHARDS: u8 = 1;
/// How often its party can go back in, between them.
pub const PORTALS: u8 = 6;
const PACKS: [&[(EnemyKind, u32)]; 3] = [&[(Imp, 4)], &[(Imp, 2), (Wisp, 2)], &[(Imp, 2), (Brute, 1)]];
const KEEPERS: &[(EnemyKind, u32)] = &[(Brute, 2), (Wisp, 2)];
/// The gate is shut while a monster is this near it.
const GUARDED_WITHIN: f32 = 1100.0;
/// In cells of the way to a hero.
const NOTICES_WITHIN: u16 = 5;
const GIVES_UP_BEYOND: u16 = 24;
/// An empty cavern lets its heroes go on after this many seconds, and again after each as many more.
const LINGERING: f32 = 2.5;

impl Stage {
    /// Where the gate stands, while it is open.
    pub fn open_gate(&self) -> Option<Vec3> {
        let gate = self.cavern().filter(|_| self.progress.wave > 0)?.gate();
        self.enemies.iter().all(|enemy| enemy.gap_to(gate) > GUARDED_WITHIN).then_some(gate)
    }

    /// The cavern is empty, and it is time to go on.
    pub(crate) fn is_spent(&self) -> bool {
        self.cavern().is_some() && self.calm % (2.0 * LINGERING) > LINGERING
    }

    pub(crate) fn direct_cavern(&mut self, dt: f32, rng: &mut Rng) {
        let Some(cavern) = self.cavern().filter(|_| self.progress.wave == 0).cloned() else {
            self.calm = if self.enemies.is_empty() { self.calm + dt } else { 0.0 };
            return;
        };
        self.progress.wave = 1;
        for (index, &chamber) in cavern.chambers.iter().enumerate().skip(1) {
            let pack = if index + 1 == cavern.chambers.len() { KEEPERS } else { PACKS[rng.usize(..PACKS.len())] };
            let kinds = self.grown(pack);
            let first = rng.f32() * TAU;
            for (index, &kind) in kinds.iter().enumerate() {
                let offset = forward(first + TAU * index as f32 / kinds.len() as f32) * 260.0;
                let enemy = self.spawn(kind, cavern.grid.centre(chamber) + offset, rng);
                enemy.alert = false;
                enemy.motion = EnemyMotion::Idle;
            }
        }
    }

    /// One field serves every monster. Returns the heroes that are its goals.
    pub(crate) fn survey(&mut self, heroes: &[Hero]) -> [Option<HeroId>; 4] {
        let standing = heroes.iter().filter(|hero| !hero.is_down());
        if let Some(cavern) = self.cavern().cloned() {
            self.flow.aim(&cavern.grid, standing.clone().map(|hero| cavern.grid.cell_at(hero.position)));
        }
        let mut ids = standing.map(|hero| hero.id);
        std::array::from_fn(|_| ids.next())
    }
}

impl Destination {
    /// The boss's arena of this reality.
    pub fn lair(self) -> Self {
        Self { tier: self.tier, ..Place::Lair.into() }
    }
}

impl Enemy {
    /// In a cavern it is after whoever is the shortest walk away.
    pub(crate) fn scent(&mut self, way: Option<Way>, goals: [Option<HeroId>; 4]) {
        let within = if self.alert { GIVES_UP_BEYOND } else { NOTICES_WITHIN };
        self.target = way.filter(|way| way.steps <= within).and_then(|way| *goals.get(way.goal)?);
        self.alert = self.target.is_some();
    }
}
