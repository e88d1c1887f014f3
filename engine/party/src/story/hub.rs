//! The hub's end: numbering the story's versions, and paying for each chest once.

use std::collections::{BTreeMap, BTreeSet};

use coop_ledger::ChestId;
use coop_wire::{BootId, PlayerKey, WireError};

use super::MAX_CHESTS_EACH;
use crate::context::{HubContext, LinkRole};
use crate::ids::{LinkId, Seat};
use crate::message::ToMember;
use crate::rewards::FreshDebts;
use crate::seam::{MAX_STORY_BYTES, OwnStory, Story, StoryVersion};
use crate::storage::Storage;

/// All of them must fit one message.
const MAX_CHESTS: usize = 16 * 1024;

#[derive(Default)]
pub(crate) struct StoryKeeper {
    story: Option<Story>,
    /// The founder's start and load that it came from.
    source: Option<(BootId, u32)>,
    /// Only ever added to, so that two who open one each in the same moment both count.
    chests: BTreeSet<ChestId>,
    /// How many of them each player has opened under this hub.
    opened_by: BTreeMap<PlayerKey, usize>,
}

impl StoryKeeper {
    /// Goes on from what the last hub had.
    pub(crate) fn inherited(story: Option<Story>, chests: Vec<ChestId>) -> Self {
        Self { story, chests: chests.into_iter().collect(), ..Self::default() }
    }

    pub(crate) fn story(&self) -> Option<Story> {
        self.story.clone()
    }

    pub(crate) fn chests(&self) -> Vec<ChestId> {
        self.chests.iter().copied().collect()
    }

    /// Sends the story and its chests on one link. The founder has no need of their own story.
    pub(crate) fn welcome(&self, cx: &mut HubContext, link: LinkId) {
        let is_founder = cx.links.get(link).is_some_and(|link| link.key == cx.record.founder && !link.is_spectator());
        if let Some(story) = self.story().filter(|_| !is_founder) {
            cx.links.send(link, &ToMember::Story(story));
        }
        cx.links.send(link, &ToMember::Chests(self.chests()));
    }

    /// Only the founder's counts.
    pub(crate) fn handle_story(&mut self, cx: &mut HubContext, seat: Seat, own: OwnStory) -> Result<(), WireError> {
        if own.bytes.len() > MAX_STORY_BYTES {
            return Err(WireError::Oversized);
        }
        let sender = cx.member(seat);
        if sender.key != cx.record.founder {
            return Ok(());
        }
        let source = (sender.boot, own.loads);
        let is_another_save = self.source.is_some_and(|last| last != source);
        let last = self.story.as_ref().map(|story| story.version).unwrap_or_default();
        let version = if is_another_save {
            self.chests.clear();
            self.opened_by.clear();
            StoryVersion { loads: last.loads.saturating_add(1), changes: 0 }
        } else {
            StoryVersion { changes: last.changes.saturating_add(1), ..last }
        };
        self.source = Some(source);
        self.story = Some(Story { version, bytes: own.bytes });
        for link in cx.links.select(|link| !matches!(link.role, LinkRole::Caller { .. })) {
            self.welcome(cx, link);
        }
        Ok(())
    }

    /// It pays the whole party, wherever they are.
    pub(crate) fn open_chest(
        &mut self,
        cx: &mut HubContext,
        debts: &mut FreshDebts,
        storage: &mut Storage,
        by: PlayerKey,
        chest: ChestId,
    ) {
        let opened = self.opened_by.entry(by).or_default();
        let has_room = *opened < MAX_CHESTS_EACH && self.chests.len() < MAX_CHESTS;
        if !has_room || !self.chests.insert(chest) {
            return;
        }
        *opened += 1;
        let scaling = cx.record.scaling_for(cx.record.connected().count());
        debts.owe(cx, cx.record.seats(|_| true), |earner| earner.reward_for_treasure(chest, scaling));
        // A member stops resending a chest once it is listed as open.
        // So the chest's debts must reach the members' copies before the listing does.
        debts.store_all(storage);
        storage.share_changes(cx);
        cx.send_to_all(&ToMember::Chest(chest));
    }
}
