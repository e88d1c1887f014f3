//! What a hero walks into: doors, the story's chests and the beacon.

use glam::Vec3;

use crate::encounter::CHEST_REACH;
use crate::town::STATION_REACH;
use crate::{BEACON, Chest, DOOR_RADIUS, Destination, Driver, Place, Thing, World, flat};

const BEACON_REACH: f32 = BEACON.radius + 130.0;

/// A driven hero has reached something. Nothing comes of it until [`World::travel`] is called, or the story is changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touch {
    Door(Destination),
    /// The gate to a reality's lair.
    Gate,
    /// The cavern is empty, and takes its heroes on to the lair wherever they stand.
    Onward,
    Chest(Chest),
    Beacon,
}

impl World {
    /// A hero stands where the story would move on, if it were theirs.
    pub fn is_at_trigger(&self) -> bool {
        self.within_reach().is_some_and(|touch| self.is_withheld(touch))
    }

    /// The station that the first hero can use.
    pub fn station_in_reach(&self) -> Option<Thing> {
        let position = self.heroes[0].position;
        match self.stage.destination.place {
            Place::Hideout => self.town().station_near(position),
            place => place.stations().find(|&(_, at)| flat(at - position).length() < STATION_REACH).map(|(it, _)| it),
        }
    }

    /// Whether a cavern takes its heroes on to the lair now, whoever drives them.
    pub fn leads_onward(&self) -> bool {
        let gate = self.stage.open_gate();
        let is_at =
            |gate: Vec3| self.heroes.iter().any(|it| !it.is_down() && flat(it.position - gate).length() < DOOR_RADIUS);
        self.stage.is_spent() || gate.is_some_and(is_at)
    }

    pub(crate) fn watch_touches(&mut self) {
        let touch = self.within_reach().filter(|&touch| !self.is_withheld(touch));
        if std::mem::replace(&mut self.touching, touch) != touch {
            self.touches.extend(touch);
        }
    }

    fn is_withheld(&self, touch: Touch) -> bool {
        self.follows_story
            && match touch {
                Touch::Door(to) => self.story.turns_at(to.place),
                Touch::Chest(_) | Touch::Gate | Touch::Onward => false,
                Touch::Beacon => true,
            }
    }

    fn within_reach(&self) -> Option<Touch> {
        let place = self.stage.destination.place;
        let story = self.story;
        let near = |point: Vec3, reach: f32| {
            let mut driven = self.heroes.iter().filter(|hero| hero.driver == Driver::Here && !hero.is_down());
            driven.any(|hero| flat(hero.position - point).length() < reach)
        };
        let door = place.doors().find(|door| !story.seals(door.to) && near(door.position, DOOR_RADIUS));
        let chest = Chest::ALL
            .into_iter()
            .find(|&chest| chest.place() == place && !story.opened.has(chest) && near(chest.position(), CHEST_REACH));
        let beacon = place == Place::Ruins && !story.beacon_lit && near(BEACON.position, BEACON_REACH);
        let gate = self.stage.open_gate().filter(|&gate| near(gate, DOOR_RADIUS));
        door.map(|door| Touch::Door(Destination { from: Some(place), ..door.to.into() }))
            .or(self.stage.is_spent().then_some(Touch::Onward))
            .or(gate.map(|_| Touch::Gate))
            .or(chest.map(Touch::Chest))
            .or(beacon.then_some(Touch::Beacon))
    }
}
