//! The founder's story, and the chests that the party has opened in it.

use std::collections::{BTreeMap, BTreeSet};

use super::Hub;
use crate::reward::treasure_reward;
use crate::seam::{ChestId, MAX_STORY_BYTES, OwnStory, Story, StoryVersion};
use crate::wire::ToMember;
use crate::{BootId, MemberRecord, PlayerKey, Scaling, Seat, Time, WireError};

/// Under one load of the founder's. Each player has their own allowance, so that none can use up another's.
const MAX_CHESTS_EACH: usize = 1024;
/// All of them must fit one message.
const MAX_CHESTS: usize = 16 * 1024;

#[derive(Default)]
pub(super) struct Chronicle {
    story: Option<Story>,
    /// The founder's start and load that it came from.
    source: Option<(BootId, u32)>,
    /// Only ever added to, so that two who open one each in the same moment both count.
    chests: BTreeSet<ChestId>,
    /// How many of them each player has opened under this hub.
    opened_by: BTreeMap<PlayerKey, usize>,
}

impl Chronicle {
    pub(super) fn inherit(&mut self, story: Option<Story>, chests: Vec<ChestId>) {
        (self.story, self.chests) = (story, chests.into_iter().collect());
    }

    /// False if it is open already, or is one too many.
    fn open(&mut self, by: PlayerKey, chest: ChestId) -> bool {
        let opened = self.opened_by.entry(by).or_default();
        let has_room = *opened < MAX_CHESTS_EACH && self.chests.len() < MAX_CHESTS;
        let is_new = has_room && self.chests.insert(chest);
        *opened += usize::from(is_new);
        is_new
    }

    pub(super) fn bequest(&self) -> (Option<Story>, Vec<ChestId>) {
        (self.story.clone(), self.chests.iter().copied().collect())
    }
}

impl Hub {
    pub(super) fn note_story(&mut self, seat: Seat, OwnStory { loads, bytes }: OwnStory) -> Result<(), WireError> {
        if bytes.len() > MAX_STORY_BYTES {
            return Err(WireError::Oversized);
        }
        let Some(founder) = self.record.member(seat).filter(|member| member.key == self.record.founder) else {
            return Ok(());
        };
        let chronicle = &mut self.chronicle;
        let last = chronicle.story.as_ref().map(|story| story.version).unwrap_or_default();
        let version = match chronicle.source.replace((founder.boot, loads)) {
            Some(source) if source != (founder.boot, loads) => {
                chronicle.chests.clear();
                chronicle.opened_by = Default::default();
                StoryVersion { loads: last.loads.saturating_add(1), changes: 0 }
            }
            _ => StoryVersion { changes: last.changes.saturating_add(1), ..last },
        };
        chronicle.story = Some(Story { version, bytes });
        self.tell_story(|_| true);
        Ok(())
    }

    pub(super) fn tell_story(&mut self, to: impl Fn(&MemberRecord) -> bool) {
        if let Some(story) = self.chronicle.story.clone() {
            let founder = self.record.founder;
            self.show(&ToMember::Story(story.clone()), None);
            self.broadcast(&ToMember::Story(story), |member| to(member) && member.key != founder);
        }
        self.tell_chests(to);
    }

    /// It pays the whole party, wherever they are.
    pub(super) fn open_chest(&mut self, now: Time, by: PlayerKey, chest: ChestId) {
        if !self.chronicle.open(by, chest) {
            return;
        }
        let scaling = Scaling::new(self.record.connected().count(), self.record.rules);
        self.reward(now, Seat::all().collect(), |earner| treasure_reward(chest, scaling, earner));
        // No member would tell the next hub of a chest that is listed as open, so its debts reach their copies first.
        self.keep_all_debts();
        self.share_changes();
        self.tell_all(&ToMember::Chest(chest));
    }

    pub(super) fn call_leader(&mut self, seat: Seat) {
        let Some((caller, leader)) = self.record.member(seat).zip(self.record.leader()) else {
            return;
        };
        if caller.seat == leader.seat {
            return self.send(seat, &ToMember::Rejected("You are the leader.".into()));
        }
        let call = format!("{0} calls you. /go {0} takes you there.", caller.name);
        let (leader, answer) = (leader.seat, format!("{} has been called.", leader.name));
        self.send(leader, &ToMember::Notice(call));
        self.send(seat, &ToMember::Notice(answer));
    }

    fn tell_chests(&mut self, to: impl Fn(&MemberRecord) -> bool) {
        let chests = ToMember::Chests(self.chronicle.chests.iter().copied().collect());
        self.show(&chests, None);
        self.broadcast(&chests, to);
    }
}
