//! The leader's cutscene, and the vote to skip it.

use std::time::Duration;

use super::Hub;
use crate::record::Scene;
use crate::{MAX_SEATS, Seat, Time};

/// The others go on when a scene has lasted this long.
const LONGEST_SCENE: Duration = Duration::from_secs(20 * 60);
/// Or when the leader's game has been silent for this long.
const LEADER_SILENCE: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(super) struct Showing {
    began: Time,
    /// The leader's game still has a scene, and the party no longer waits for it.
    given_up: bool,
}

impl Hub {
    pub(super) fn ask_to_skip(&mut self, seat: Seat, serial: u32) {
        if let Some(scene) = self.record.scene.as_mut().filter(|scene| scene.serial == serial) {
            scene.skips[seat.index()] = true;
        }
    }

    pub(super) fn settle_scene(&mut self, now: Time) {
        let playing = self.record.leader().and_then(|leader| Some((leader.seat, leader.presence.scene?)));
        self.showing.given_up &= playing.is_some();
        match (self.record.scene, playing) {
            (Some(scene), _) if playing != Some((scene.by, scene.id)) => {
                self.record.scene = None;
                self.bring_along(scene.by);
            }
            (Some(scene), _) => {
                let silent = self.last_heard(scene.by).is_some_and(|at| now - at >= LEADER_SILENCE);
                self.showing.given_up = silent || now - self.showing.began >= LONGEST_SCENE;
                let asked = self.record.audience().filter(|member| scene.skips[member.seat.index()]).count();
                let skipped = scene.skipped || 2 * asked > self.record.audience().count();
                self.record.scene = (!self.showing.given_up).then_some(Scene { skipped, ..scene });
            }
            (None, Some((by, id))) if !self.showing.given_up => {
                let serial = self.next_serial();
                self.record.scene = Some(Scene { serial, id, by, skips: [false; MAX_SEATS], skipped: false });
                self.showing.began = now;
            }
            (None, _) => {}
        }
    }

    /// Those who waited elsewhere join the leader.
    fn bring_along(&mut self, by: Seat) {
        if let Some(leader) = self.record.leader().filter(|leader| leader.seat == by) {
            let (destination, on_run) = (leader.destination, leader.on_run);
            let audience = self.record.members.iter_mut().filter(|member| member.on_run == on_run);
            audience.for_each(|member| member.destination = destination);
        }
    }
}
