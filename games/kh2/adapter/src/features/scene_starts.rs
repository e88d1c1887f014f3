//! A scene that the founder sets off in the middle of a room is set off in the guests' games too.
//!
//! A guest who cannot take it up in time waits for its end instead, and is then brought along.

use std::sync::Arc;
use std::time::Duration;

use coop_client::{Audience, Signal};
use serde::{Deserialize, Serialize};

use super::gifts::Repeats;
use super::{Feature, FrameOrders, Handles, Hook, On};
use crate::context::Context;
use crate::fight::Mailbox;
use crate::game::build::Caller;
use crate::game::functions::{GroupFire, GroupTick, RoomSignal, SpawnTask};
use crate::game::memory::Ptr;
use crate::game::spawn::Group;
use crate::part::Part;
use crate::room::RoomEvent;
use crate::verify::Unverified;

/// For a guest who is in a menu, or has only just arrived.
const LONGEST_WAIT: Duration = Duration::from_secs(5);
/// An area that starts nothing may fire in every frame.
const REPEAT_GAP: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Start {
    /// By its group's id.
    Area(u16),
    /// A choice in a dialogue, Talk or Examine.
    Conversation { signal: i32, argument: i32 },
}

impl Signal for Start {
    const NAME: &'static str = "scene start";
}

pub(super) struct SceneStarts {
    group_fire: GroupFire,
    room_signal: RoomSignal,
    repeats: Option<Arc<Repeats>>,
    mail: Mailbox<Start>,
    last_sent: Part<Option<(Start, Duration)>>,
    /// And when it came.
    waiting: Part<Option<(Start, Duration)>>,
}

impl Feature for SceneStarts {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<GroupFire>(Self::group_fire);
        on.hook::<RoomSignal>(Self::room_signal);
        on.hook::<GroupTick>(Self::group_tick);
        on.hook::<SpawnTask>(Self::spawn_task);
        on.room(Self::follow_room);
        on.report(|this, _, report| this.mail.send(report));
        on.orders(Self::obey);
    }
}

/// The founder's game.
impl SceneStarts {
    pub(super) fn new(handles: &Handles, repeats: Option<Arc<Repeats>>) -> Result<Self, Unverified> {
        Ok(Self {
            group_fire: handles.get()?,
            room_signal: handles.get()?,
            repeats,
            mail: Mailbox::default(),
            last_sent: Part::default(),
            waiting: Part::default(),
        })
    }

    fn group_fire(&self, hook: &Hook, (group, _): (Group, Ptr)) -> u64 {
        if group.is_story_area(hook.cx.memory) {
            self.tell(hook.cx, Start::Area(group.id(hook.cx.memory)));
        }
        hook.proceed()
    }

    fn room_signal(&self, hook: &Hook, (signal, argument): (i32, i32)) -> u64 {
        if hook.is_called_by(Caller::Conversation) {
            self.tell(hook.cx, Start::Conversation { signal, argument });
        }
        hook.proceed()
    }

    fn tell(&self, cx: Context, start: Start) {
        let is_repeat = self.last_sent.get().is_some_and(|(last, at)| last == start && cx.now() - at < REPEAT_GAP);
        if cx.party().is_founder && cx.room.get().is_shared() && !is_repeat {
            self.last_sent.set(Some((start, cx.now())));
            self.mail.post(cx, Audience::Zone, start);
        }
    }
}

/// A guest's game.
impl SceneStarts {
    fn follow_room(&self, _: Context, event: RoomEvent) {
        if matches!(event, RoomEvent::Leaving | RoomEvent::SceneEnded) {
            self.waiting.set(None);
        }
    }

    fn obey(&self, cx: Context, orders: FrameOrders) {
        for (seat, start) in self.mail.received(cx, orders.all) {
            if orders.all.member(seat).is_some_and(|member| member.founder) {
                self.waiting.set(Some((start, cx.now())));
            }
        }
    }

    /// Just after an area's own test is when the game would fire it.
    fn group_tick(&self, hook: &Hook, group: Group) -> u64 {
        let result = hook.proceed();
        let cx = hook.cx;
        let memory = cx.memory;
        if self.due(cx).is_some_and(|start| start == Start::Area(group.id(memory)))
            && let Some(region) = group.first_region(memory).filter(|_| group.is_story_area(memory))
        {
            self.waiting.set(None);
            self.group_fire.call(memory, group, region);
        }
        result
    }

    fn spawn_task(&self, hook: &Hook, (): ()) -> u64 {
        let result = hook.proceed();
        if let Some(Start::Conversation { signal, argument }) = self.due(hook.cx) {
            self.waiting.set(None);
            let raise = || self.room_signal.call(hook.cx.memory, signal, argument);
            match &self.repeats {
                Some(repeats) => repeats.during(raise),
                None => raise(),
            }
        }
        result
    }

    fn due(&self, cx: Context) -> Option<Start> {
        let (start, came) = (*self.waiting.get())?;
        let is_free = cx.room.get().is_safe() && cx.memory.gate_is_open() && cx.party().is_active;
        (is_free && cx.now() - came < LONGEST_WAIT).then_some(start)
    }
}
