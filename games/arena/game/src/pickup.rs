//! Loot on its way from where it dropped to the hero. It is theirs already, and only they see it.

use glam::Vec3;

use crate::{Effect, EffectKind, Haul, Item, World, forward};

/// It leaps out for this long before it is drawn in.
const LEAP: f32 = 0.7;
const MAX_PICKUPS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Find {
    Shard,
    Item(Item),
}

#[derive(Clone, Copy, Debug)]
pub struct Pickup {
    pub find: Find,
    pub position: Vec3,
    pub age: f32,
    leap: Vec3,
}

impl World {
    pub fn scatter(&mut self, haul: &Haul, from: Vec3) {
        let finds = haul.items.iter().map(|&item| Find::Item(item)).chain((0..haul.shards).map(|_| Find::Shard));
        for find in finds.take(MAX_PICKUPS.saturating_sub(self.pickups.len())) {
            let leap = forward(self.time + self.pickups.len() as f32 * 2.4) * 170.0;
            self.pickups.push(Pickup { find, position: from.with_y(60.0), age: 0.0, leap });
        }
    }

    pub(crate) fn draw_pickups_in(&mut self, dt: f32) {
        let Some(hand) = self.heroes.first().map(|hero| hero.position + Vec3::Y * 100.0) else {
            return;
        };
        self.pickups.retain_mut(|pickup| {
            pickup.age += dt;
            pickup.position = match pickup.age - LEAP {
                ..0.0 => pickup.position + (pickup.leap + Vec3::Y * 1700.0 * (LEAP / 2.0 - pickup.age)) * dt,
                drawn => pickup.position.move_towards(hand, 2200.0 * drawn * dt),
            };
            let arrived = pickup.position == hand;
            self.stage.effects.extend(arrived.then(|| Effect::new(EffectKind::Found(pickup.find), hand)));
            !arrived
        });
    }
}
