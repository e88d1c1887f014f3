//! From the world to a report.

use arena_game::{Destination, Driver, Event, HeroMotion, MAX_TIER, Place, Prize};
use coop_client::{ActorId, Blob, GameEvent, Health, LoadId, Report, ZoneEvent, ZoneReport};

use crate::{Arena, convert};

/// A stage has at most one chest.
const CHEST: ActorId = ActorId(0);

impl Arena {
    pub(crate) fn fill(&mut self, report: &mut Report) {
        self.vault.report(report);
        report.loadout = Blob::new(self.profile().level().to_le_bytes());
        let mut events = std::mem::take(&mut self.settled);
        self.shown_hits.clear();
        for event in std::mem::take(&mut self.world.events) {
            events.extend(self.translate(event, report));
        }
        if self.world.loading().is_some() {
            return;
        }
        self.rescale();
        let stage = &self.world.stage;
        report.safe = true;
        report.avatar = Some(convert::avatar(self.hero()));
        report.reviving = self.hero().motion == HeroMotion::Help;
        report.zones.push(ZoneReport {
            load: LoadId(self.world.loads()),
            location: convert::location(stage.destination),
            enemies: stage.enemies.iter().map(convert::enemy).collect(),
            projectiles: stage.orbs.iter().map(convert::projectile).collect(),
            checkpoint: convert::checkpoint(stage.progress),
            fighting: stage.is_fighting(),
            grip: coop_client::Grip::Loose,
            events,
        });
    }

    /// Done just before each report, so that nobody sees a new enemy with a lone hero's health.
    fn rescale(&mut self) {
        let stage = &mut self.world.stage;
        for enemy in stage.enemies.iter_mut().filter(|_| stage.driver == Driver::Here) {
            let base = enemy.kind.life(stage.destination.tier);
            let health = self.scaling.apply(Health { now: enemy.hp, max: enemy.max_hp }, base, enemy.kind.is_boss());
            (enemy.hp, enemy.max_hp) = (health.now, health.max);
        }
    }

    fn translate(&mut self, event: Event, report: &mut Report) -> Option<ZoneEvent> {
        let tier = self.world.stage.destination.tier;
        Some(match event {
            Event::Struck { enemy, blow, dealt } => {
                self.shown_hits.push((enemy, blow.damage));
                ZoneEvent::Hit { hit: convert::hit(enemy, blow), applied: dealt.is_some() }
            }
            Event::Died { enemy, kind } => {
                ZoneEvent::Died { enemy: ActorId(enemy.0), bounty: Some(convert::bounty(Prize::Kill(kind), tier)) }
            }
            Event::ChestOpened => ZoneEvent::ChestOpened { chest: CHEST, bounty: convert::bounty(Prize::Chest, tier) },
            Event::Cleared => ZoneEvent::Cleared,
            Event::AtDoor(_) if self.has_bot() => return None,
            Event::AtDoor(place) => {
                // The arena's gate keeps up with the hero who walks into it.
                let tier = self.profile().level().min(MAX_TIER.into()) as u8;
                report.events.push(match place {
                    Place::Arena => GameEvent::Propose(convert::location(Destination { place, tier })),
                    _ => GameEvent::Door(convert::location(place.into())),
                });
                return None;
            }
        })
    }
}
