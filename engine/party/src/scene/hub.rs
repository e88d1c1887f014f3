//! The hub's end: when a scene begins, is skipped, and ends.

use std::time::Duration;

use coop_wire::Time;

use crate::context::HubContext;
use crate::ids::{Seat, Seats};
use crate::record::Scene;

/// The others go on when a scene has lasted this long.
const LONGEST_SCENE: Duration = Duration::from_secs(20 * 60);
/// Or when the leader's game has been silent for this long.
const LEADER_SILENCE: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(crate) struct SceneKeeper {
    began: Time,
    /// The leader's game still has a scene, and the party no longer waits for it.
    has_given_up: bool,
}

impl SceneKeeper {
    pub(crate) fn vote_to_skip(&self, cx: &mut HubContext, seat: Seat, serial: u32) {
        if let Some(scene) = cx.record.scene.as_mut().filter(|scene| scene.serial == serial) {
            scene.skips.insert(seat);
        }
    }

    pub(crate) fn settle(&mut self, cx: &mut HubContext) {
        let playing = cx.record.leader().and_then(|leader| Some((leader.seat, leader.presence.scene?)));
        if playing.is_none() {
            self.has_given_up = false;
        }
        match (cx.record.scene, playing) {
            (Some(scene), _) if playing == Some((scene.by, scene.id)) => self.go_on(cx, scene),
            (Some(scene), _) => {
                cx.record.scene = None;
                gather_audience(cx, scene.by);
            }
            (None, Some((by, id))) if !self.has_given_up => {
                let serial = cx.next_serial();
                cx.record.scene = Some(Scene { serial, id, by, skips: Seats::default(), skipped: false });
                self.began = cx.now;
            }
            (None, _) => {}
        }
    }

    fn go_on(&mut self, cx: &mut HubContext, mut scene: Scene) {
        let is_leader_silent = cx.last_heard(scene.by).is_some_and(|heard| cx.now - heard >= LEADER_SILENCE);
        if is_leader_silent || cx.now - self.began >= LONGEST_SCENE {
            self.has_given_up = true;
            cx.record.scene = None;
            return;
        }
        let votes = cx.record.audience().filter(|member| scene.skips.contains(member.seat)).count();
        scene.skipped |= 2 * votes > cx.record.audience().count();
        cx.record.scene = Some(scene);
    }
}

/// Those who waited elsewhere for the scene of `by` join them, if they still lead.
fn gather_audience(cx: &mut HubContext, by: Seat) {
    let Some(leader) = cx.record.leader().filter(|leader| leader.seat == by) else {
        return;
    };
    let destination = leader.destination;
    let on_run = leader.on_run;
    for member in cx.record.members.iter_mut().filter(|member| member.on_run == on_run) {
        member.destination = destination;
    }
}
