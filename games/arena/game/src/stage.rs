//! One loaded place and all that is in it, but for the heroes.

use glam::Vec3;

use crate::{
    Blow, Bolt, Cavern, Destination, Driver, Effect, EffectKind, Enemy, EnemyKind, FlowField, Meteor, Orb, Place,
    Progress, Spell, Strike, Terrain, ThingId,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// A driven hero hit an enemy. `dealt` is the health that it lost, if it is driven here too.
    Struck {
        enemy: ThingId,
        blow: Blow,
        strike: Strike,
        dealt: Option<u32>,
    },
    Died {
        enemy: ThingId,
        kind: EnemyKind,
        position: Vec3,
    },
    ChestOpened,
    Cleared,
}

#[derive(Clone, Debug)]
pub struct Stage {
    pub destination: Destination,
    /// No two stages that one world loads have the same.
    pub load: u32,
    /// Who moves the enemies and orbs, and runs the script.
    pub driver: Driver,
    /// The size of packs, against a lone hero's.
    pub pack_percent: u32,
    pub progress: Progress,
    pub terrain: Terrain,
    pub enemies: Vec<Enemy>,
    pub orbs: Vec<Orb>,
    pub bolts: Vec<Bolt>,
    pub meteors: Vec<Meteor>,
    pub effects: Vec<Effect>,
    /// What has happened since it was last drained. The stage across a border stays loaded until it is.
    pub events: Vec<Event>,
    next_id: ThingId,
    /// Seconds since the last wave fell.
    pub(crate) calm: f32,
    /// In a cavern, the way to the nearest hero.
    pub(crate) flow: FlowField,
}

impl Stage {
    pub fn new(destination: Destination, driver: Driver) -> Self {
        Self {
            destination,
            load: 0,
            driver,
            pack_percent: 100,
            progress: Progress::default(),
            terrain: match destination.place {
                Place::Cavern => Terrain::Cavern(Cavern::new(destination.seed).into()),
                _ => Terrain::Open,
            },
            meteors: Vec::new(),
            flow: FlowField::default(),
            enemies: Vec::new(),
            orbs: Vec::new(),
            bolts: Vec::new(),
            effects: Vec::new(),
            events: Vec::new(),
            next_id: ThingId(1),
            calm: 0.0,
        }
    }

    /// Those that a hero has here.
    pub fn skills(&self) -> &'static [Spell] {
        let count = match self.destination.place {
            Place::Rift => usize::from(self.progress.wave).clamp(1, Spell::ALL.len()),
            Place::Ring => return &crate::duel::SKILLS,
            Place::Hideout | Place::Plaza | Place::Cavern | Place::Lair => Spell::ALL.len(),
            _ => 3,
        };
        &Spell::ALL[..count]
    }

    /// An enemy's health here and now, against one hero.
    pub fn life_of(&self, kind: EnemyKind) -> u32 {
        kind.life(self.destination.tier) * self.round_percent() / 100
    }

    /// In the rift, life and damage rise with each round.
    pub(crate) fn round_percent(&self) -> u32 {
        let past = if self.destination.place == Place::Rift { self.progress.wave.saturating_sub(1) } else { 0 };
        100 + 10 * u32::from(past)
    }

    pub fn enemy(&self, id: ThingId) -> Option<&Enemy> {
        self.enemies.iter().find(|enemy| enemy.id == id)
    }

    pub fn enemy_mut(&mut self, id: ThingId) -> Option<&mut Enemy> {
        self.enemies.iter_mut().find(|enemy| enemy.id == id)
    }

    /// Changes who drives it. Enemies that were posed go on from what they show.
    pub fn hand_to(&mut self, driver: Driver) {
        if std::mem::replace(&mut self.driver, driver) == Driver::Outside && driver == Driver::Here {
            for enemy in &mut self.enemies {
                enemy.come_to();
            }
        }
    }

    /// Gives what appears from now on ids from `first` up.
    pub fn number_from(&mut self, first: ThingId) {
        self.next_id = self.next_id.max(first);
    }

    /// Flashes an enemy and shows a number over it.
    pub fn show_damage(&mut self, id: ThingId, amount: u32, heavy: bool) {
        // Each starts somewhere else on its body, so that a party's numbers can be told apart.
        let side = crate::forward(self.effects.len() as f32 * 2.4);
        if let Some(enemy) = self.enemy_mut(id) {
            // A whole party hits the boss so often that a full flash would strobe.
            enemy.flash = if enemy.kind.is_boss() { 0.035 } else { 0.14 };
            let position = enemy.position + side * enemy.kind.radius() + Vec3::Y * enemy.kind.height() * 0.7;
            self.effects.push(Effect::new(EffectKind::Damage { amount, heavy }, position));
        }
    }

    /// Lands a blow on a driven enemy, and returns the health that it lost.
    pub fn wound(&mut self, id: ThingId, blow: Blow) -> u32 {
        self.show_damage(id, blow.damage, blow.heavy);
        let Some(enemy) = self.enemy_mut(id) else {
            return 0;
        };
        let dealt = blow.damage.min(enemy.hp);
        enemy.hp -= dealt;
        enemy.reel(blow);
        if enemy.hp == 0 {
            self.kill(id);
        }
        dealt
    }

    /// The one way in which an enemy dies, driven or posed.
    pub fn kill(&mut self, id: ThingId) {
        if let Some(index) = self.enemies.iter().position(|enemy| enemy.id == id) {
            let enemy = self.enemies.remove(index);
            let centre = enemy.position + Vec3::Y * enemy.kind.height() * 0.5;
            self.effects.push(Effect::new(EffectKind::Death { radius: enemy.kind.radius() }, centre));
            self.events.push(Event::Died { enemy: id, kind: enemy.kind, position: enemy.position });
        }
    }

    pub(crate) fn new_id(&mut self) -> ThingId {
        let id = self.next_id;
        self.next_id.0 += 1;
        id
    }
}
