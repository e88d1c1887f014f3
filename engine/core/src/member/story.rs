//! The founder's story and town on their way out, and the leader's cutscene on its way in.

use std::collections::BTreeSet;
use std::time::Duration;

use super::Member;
use crate::seam::{Layout, MAX_STORY_BYTES, OwnStory, Report, SceneOrders};
use crate::wire::{ToHub, TownAct};
use crate::{ChatLine, Event, PartyRecord, PlayerKey, Seat, Time};

/// A game that has not begun the leader's scene by now cannot.
const SCENE_START_WAIT: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub(super) struct Telling {
    published: Option<OwnStory>,
    /// The scene that the player knows of, since when, and whether they have seen it or been told why not.
    scene: Option<(u32, Time, bool)>,
    at_trigger: bool,
    /// The story that the game follows is numbered by the present hub.
    pub(super) current: bool,
    /// The last that was handed in, until the game has judged it.
    pub(super) layout: Option<Layout>,
    /// The hub is not believed about who may change this player's town: only these have been allowed to.
    allowed: BTreeSet<PlayerKey>,
    /// What this player last handed in.
    own_layout: Vec<u8>,
}

impl Telling {
    pub(super) fn start_over(&mut self) {
        (self.published, self.current) = (None, false);
    }
}

impl Member {
    /// Before any door of the same frame, so that those who follow have the story that lies behind it.
    pub(super) fn publish_story(&mut self, report: &Report) {
        let founder = self.record.as_ref().is_some_and(|record| record.founder == self.config.key);
        let story = report.story.as_ref().filter(|story| founder && story.bytes.len() <= MAX_STORY_BYTES);
        if let Some(story) = story.filter(|&story| self.telling.published.as_ref() != Some(story)) {
            self.telling.published = Some(story.clone());
            self.send(&ToHub::Story(story.clone()));
        }
    }

    pub(super) fn order_story(&mut self, now: Time, record: &PartyRecord, report: &Report) {
        let leader = record.leader().map(|leader| leader.name.as_str()).unwrap_or_default();
        if report.at_trigger && !std::mem::replace(&mut self.telling.at_trigger, true) {
            let message = match record.leader().is_some_and(|leader| leader.key == record.founder) {
                true => format!("Only {leader} can move the story on. Wait for them here, or /call them."),
                false => "The story stands still while the host is away.".into(),
            };
            self.events.push_back(Event::Notice { message });
        }
        self.telling.at_trigger = report.at_trigger;

        let scene = record.scene.filter(|_| record.audience().any(|member| member.seat == self.seat));
        let stage = record.leader().map(|leader| leader.destination);
        let here = stage.is_some() && self.instance() == stage;
        self.orders.scene = scene.map(|scene| SceneOrders { id: scene.id, here, skip: scene.skipped });
        let known = &mut self.telling.scene;
        if known.take_if(|(serial, ..)| Some(*serial) != scene.map(|scene| scene.serial)).is_some() {
            self.events.push_back(Event::SceneEnded);
        }
        let Some(scene) = scene else {
            return;
        };
        self.events.extend(known.is_none().then_some(Event::SceneStarted));
        let (_, since, settled) = known.get_or_insert((scene.serial, now, false));
        *settled |= report.scene.is_some() || scene.by == self.seat;
        if !*settled && (!here || now - *since >= SCENE_START_WAIT) {
            *settled = true;
            let message = format!("{leader} is in a scene that you cannot watch. You go on together when it ends.");
            self.events.push_back(Event::Notice { message });
        }
    }

    pub(super) fn allow(&mut self, friend: Seat, allowed: bool) {
        let key = self.record.as_ref().and_then(|record| record.member(friend)).map(|member| member.key);
        self.telling.allowed.extend(key.filter(|&key| allowed && key != self.config.key));
        self.send(&ToHub::Town(TownAct::Allow(friend, allowed)));
    }

    pub(super) fn hand_in(&mut self, bytes: Vec<u8>) {
        self.telling.own_layout.clone_from(&bytes);
        self.send(&ToHub::Town(TownAct::HandIn(bytes)));
    }

    pub(super) fn order_town(&mut self, record: &PartyRecord) {
        self.orders.editing = record.edit.is_some_and(|edit| edit.by == self.seat);
        let awaited = record.edit.and_then(|edit| edit.handed_in);
        let Telling { layout, allowed, own_layout, .. } = &self.telling;
        let is_allowed = record.editor().map_or(!allowed.is_empty(), |editor| allowed.contains(&editor.key));
        let is_due = |layout: &&Layout| Some(layout.serial) == awaited && (is_allowed || layout.bytes == *own_layout);
        self.orders.layout = layout.as_ref().filter(is_due).cloned();
    }

    pub(super) fn pass_verdict(&mut self, serial: u32, flaw: Option<String>) {
        self.telling.layout.take_if(|layout| layout.serial == serial);
        let flaw = flaw.map(|flaw| ChatLine::new(&flaw).or(ChatLine::new("it is not legal")).expect("that is short"));
        self.send(&ToHub::Town(TownAct::Judged { serial, flaw }));
    }

    pub(super) fn ask_to_skip(&mut self) {
        match self.telling.scene {
            Some((scene, ..)) => self.send(&ToHub::Skip { scene }),
            None => self.events.push_back(Event::Error { message: "There is no scene to skip.".into() }),
        }
    }
}
