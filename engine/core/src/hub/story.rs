//! The founder's story, and the chests that the party has opened in it.

use std::collections::BTreeSet;

use super::Hub;
use crate::seam::{Bounty, ChestId, MAX_STORY_BYTES, OwnStory, Story, StoryVersion};
use crate::wire::ToMember;
use crate::{BootId, MemberRecord, Reward, Scaling, Seat, Time, WireError};

const MAX_CHESTS: usize = 4096;

#[derive(Default)]
pub(super) struct Chronicle {
    story: Option<Story>,
    /// The founder's start and load that it came from.
    source: Option<(BootId, u32)>,
    /// Only ever added to, so that two who open one each in the same moment both count.
    chests: BTreeSet<ChestId>,
}

impl Chronicle {
    pub(super) fn inherit(&mut self, story: Option<Story>, chests: Vec<ChestId>) {
        (self.story, self.chests) = (story, chests.into_iter().collect());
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

    /// It pays the whole party, wherever they are. The reward's id is the same each time, and a game that may meet a
    /// chest again after its receipt has expired keeps its own list of those received.
    pub(super) fn open_chest(&mut self, now: Time, chest: ChestId) {
        if self.chronicle.chests.len() < MAX_CHESTS && self.chronicle.chests.insert(chest) {
            let scaling = Scaling::new(self.record.connected().count(), self.record.rules);
            let (name, date) = (format!("treasure {}", chest.0), self.date(now));
            let reward = |recipient| Reward {
                chest: Some(chest),
                ..Reward::new(&name, recipient, Bounty::default(), scaling, date)
            };
            self.reward(now, Seat::all().collect(), reward);
            self.tell_chests(|_| true);
        }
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
