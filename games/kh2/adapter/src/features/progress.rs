//! After a crash or a split, the founder's story and the party's can be a scene or a fight apart.
//!
//! Going to the party would then leave a gap in the founder's save for good, or have them win a fight twice. So the
//! party comes to the founder instead.

use std::sync::Arc;

use coop_client::{Attribute, Orders, Report};
use serde::{Deserialize, Serialize};

use super::story::Story;
use super::{Feature, FrameOrders, On};
use crate::context::Context;
use crate::game::save;
use crate::game::story::Chapter;
use crate::part::Part;
use crate::room::RoomEvent;

/// How many flags have been set in the story that this guest follows, if they follow one.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Flags(Option<u32>);

impl Attribute for Flags {
    const NAME: &'static str = "story flags";
}

#[derive(Default)]
struct State {
    /// In the working save, as the last load or scene left it.
    flags: u32,
    /// For a guest: the most since the founder was last seen. Their older story can come, with a load, before they do.
    furthest: Option<u32>,
}

pub(super) struct Progress {
    story: Arc<Story>,
    state: Part<State>,
}

impl Feature for Progress {
    fn subscribe(on: &mut On<Self>) {
        on.room(Self::follow_room);
        on.report(Self::report);
        on.orders(Self::obey);
        on.leaving(|this| this.state.edit().furthest = None);
    }
}

impl Progress {
    pub(super) fn new(story: Arc<Story>) -> Self {
        Self { story, state: Part::default() }
    }

    fn follow_room(&self, cx: Context, event: RoomEvent) {
        if !matches!(event, RoomEvent::Arrived { .. } | RoomEvent::Loaded | RoomEvent::SceneEnded) {
            return;
        }
        let story = Chapter::read(cx.memory, save::working(cx.memory));
        let mut state = self.state.edit();
        state.flags = story.flags().iter().map(|byte| byte.count_ones()).sum();
        if self.story.is_following() || (self.story.has_another() && state.furthest.is_some()) {
            state.furthest = state.furthest.max(Some(state.flags));
        }
    }

    fn report(&self, _: Context, report: &mut Report) {
        report.set_player_attribute(&Flags(self.state.get().furthest));
    }

    fn obey(&self, cx: Context, FrameOrders { all: orders, .. }: FrameOrders) {
        let mut state = self.state.edit();
        if sees_founder(orders) && state.furthest.is_some() && self.story.has_another() {
            state.furthest = Some(state.flags);
        }
        // It matters only as the founder comes to the party or is sent somewhere.
        if orders.founder && (orders.go_to.is_some() || cx.room.get().is_newcomer()) {
            let guests = orders.members.iter().filter(|member| member.connected && !member.founder);
            let furthest = guests.filter_map(|guest| orders.player_attribute::<Flags>(guest.seat)?.0).max();
            cx.room.edit().set_standing(furthest.map(|furthest| state.flags.cmp(&furthest)));
        }
    }
}

fn sees_founder(orders: &Orders) -> bool {
    orders.puppets.iter().any(|puppet| orders.member(puppet.seat).is_some_and(|member| member.founder))
}
