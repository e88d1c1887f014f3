//! The leader's cutscene.

use std::time::Duration;

use super::Member;
use crate::seam::{Report, SceneOrders};
use crate::wire::ToHub;
use crate::{Event, PartyRecord, Time};

/// A game that has not begun the leader's scene by now cannot.
const SCENE_START_WAIT: Duration = Duration::from_millis(1500);

/// The scene that the player knows of.
pub(super) struct KnownScene {
    serial: u32,
    since: Time,
    /// They have seen it, or been told why not.
    settled: bool,
}

impl Member {
    pub(super) fn order_scene(&mut self, now: Time, record: &PartyRecord, report: &Report) {
        let leader = record.leader().map(|leader| leader.name.as_str()).unwrap_or_default();
        let scene = record.scene.filter(|_| record.audience().any(|member| member.seat == self.seat));
        let stage = record.leader().map(|leader| leader.destination);
        let here = stage.is_some() && self.instance() == stage;
        self.orders.scene = scene.map(|scene| SceneOrders { id: scene.id, here, skip: scene.skipped });
        let known = &mut self.scene;
        if known.take_if(|known| Some(known.serial) != scene.map(|scene| scene.serial)).is_some() {
            self.events.push_back(Event::SceneEnded);
        }
        let Some(scene) = scene else {
            return;
        };
        self.events.extend(known.is_none().then_some(Event::SceneStarted));
        let KnownScene { since, settled, .. } =
            known.get_or_insert(KnownScene { serial: scene.serial, since: now, settled: false });
        *settled |= report.scene.is_some() || scene.by == self.seat;
        if !*settled && (!here || now - *since >= SCENE_START_WAIT) {
            *settled = true;
            let message = format!("{leader} is in a scene that you cannot watch. You go on together when it ends.");
            self.events.push_back(Event::Notice { message });
        }
    }

    pub(super) fn ask_to_skip(&mut self) {
        match self.scene {
            Some(KnownScene { serial: scene, .. }) => self.send(&ToHub::Skip { scene }),
            None => self.events.push_back(Event::Error { message: "There is no scene to skip.".into() }),
        }
    }
}
