//! Editing the town, and for the founder, judging the edits.

use std::collections::BTreeSet;

use super::Member;
use crate::seam::Layout;
use crate::wire::{ToHub, TownAct};
use crate::{ChatLine, PartyRecord, PlayerKey, Seat};

#[derive(Default)]
pub(super) struct Editing {
    /// The last that was handed in, until the game has judged it.
    pub(super) layout: Option<Layout>,
    /// The hub is not believed about who may change this player's town: only these have been allowed to.
    allowed: BTreeSet<PlayerKey>,
    /// What this player last handed in.
    own_layout: Vec<u8>,
}

impl Member {
    pub(super) fn allow(&mut self, friend: Seat, allowed: bool) {
        let key = self.record.as_ref().and_then(|record| record.member(friend)).map(|member| member.key);
        self.editing.allowed.extend(key.filter(|&key| allowed && key != self.config.key));
        self.send(&ToHub::Town(TownAct::Allow(friend, allowed)));
    }

    pub(super) fn hand_in(&mut self, bytes: Vec<u8>) {
        self.editing.own_layout.clone_from(&bytes);
        self.send(&ToHub::Town(TownAct::HandIn(bytes)));
    }

    pub(super) fn order_town(&mut self, record: &PartyRecord) {
        self.orders.editing = record.edit.is_some_and(|edit| edit.by == self.seat);
        let awaited = record.edit.and_then(|edit| edit.handed_in);
        let Editing { layout, allowed, own_layout, .. } = &self.editing;
        let is_allowed = record.editor().map_or(!allowed.is_empty(), |editor| allowed.contains(&editor.key));
        let is_due = |layout: &&Layout| Some(layout.serial) == awaited && (is_allowed || layout.bytes == *own_layout);
        self.orders.layout = layout.as_ref().filter(is_due).cloned();
    }

    pub(super) fn pass_verdict(&mut self, serial: u32, flaw: Option<String>) {
        self.editing.layout.take_if(|layout| layout.serial == serial);
        let flaw = flaw.map(|flaw| ChatLine::new(&flaw).or(ChatLine::new("it is not legal")).expect("that is short"));
        self.send(&ToHub::Town(TownAct::Judged { serial, flaw }));
    }
}
