//! Sets up scenes beyond the hideout: parties that have split up, and the story so far.

use arena_game::{BEACON, Chest, Place, Story};
use coop_party::{Request, Travel};
use coop_sim::PlayerId;
use glam::Vec3;

use crate::stage::*;

pub(crate) trait Outdoors {
    fn set_free(&mut self);
    /// Goes to `zone`, and waits until its enemies show.
    fn visit(&mut self, id: PlayerId, zone: &str);
    /// Holds the stick until the hero is at `point`. Nothing hurts them from then on.
    fn walk_to(&mut self, id: PlayerId, point: Vec3);
    fn step_into_door(&mut self, id: PlayerId, to: Place);
    fn step_to_beacon(&mut self, id: PlayerId);
    /// Waits until the hero's own game shows it open.
    fn open(&mut self, id: PlayerId, chest: Chest);
    /// The host goes to the ruins, and lights it.
    fn light_beacon(&mut self);
    /// The story on a player's disk.
    fn saved(&self, id: PlayerId) -> Story;
    fn pass(&mut self, milliseconds: u64);
}

impl Outdoors for Party {
    fn set_free(&mut self) {
        self.request(HOST, Request::SetTravel(Travel::Free));
        self.wait("free travel", 2000, |party| party.everyone(|id| party.said(id, "Travel is free")));
    }

    fn visit(&mut self, id: PlayerId, zone: &str) {
        self.go(id, zone);
        self.wait(zone, 8000, |party| party.zone(id) == zone && !party.world(id).stage.enemies.is_empty());
    }

    fn walk_to(&mut self, id: PlayerId, point: Vec3) {
        let end = self.now() + ms(20_000);
        self.hero(id).invulnerable = 1000.0;
        while self.hero(id).position.distance(point) > 20.0 {
            assert!(self.now() < end, "stuck at {}", self.hero(id).position);
            self.game_mut(id).controls.walk = (point - self.hero(id).position).normalize();
            self.pass(16);
        }
        self.game_mut(id).controls.walk = Vec3::ZERO;
    }

    fn step_into_door(&mut self, id: PlayerId, to: Place) {
        let door = self.world(id).stage.destination.place.doors().find(|door| door.to == to).unwrap();
        self.hero(id).position = door.position;
        self.hero(id).invulnerable = 1000.0;
    }

    fn step_to_beacon(&mut self, id: PlayerId) {
        self.hero(id).position = BEACON.position + Vec3::X * 150.0;
        self.hero(id).invulnerable = 1000.0;
    }

    fn open(&mut self, id: PlayerId, chest: Chest) {
        self.hero(id).position = chest.position();
        self.hero(id).invulnerable = 1000.0;
        self.wait("the chest", 2000, |party| party.world(id).story.opened.has(chest));
    }

    fn light_beacon(&mut self) {
        self.visit(HOST, "ruins");
        self.step_to_beacon(HOST);
        self.wait("the beacon", 1000, |party| party.saved(HOST).beacon_lit);
    }

    fn saved(&self, id: PlayerId) -> Story {
        self.game(id).disk.kept().profile.journal.story()
    }

    fn pass(&mut self, milliseconds: u64) {
        self.run_for(ms(milliseconds)).unwrap();
    }
}
