//! A guest who is not the one grabbed sees the grab's motion on that player's clone.

use std::time::Duration;

use coop_client::Seat;

use super::{CAPTURE_MOTIONS, Capture, LET_GO_WAIT};
use crate::bodies::{Animator, LONGEST_HOLD, Playing};
use crate::context::Context;
use crate::features::calls::Caller;
use crate::features::{Feature, FrameOrders, Handles, On};
use crate::fight::Mailbox;
use crate::game::actor::Actor;
use crate::game::motion;
use crate::game::script::Word;
use crate::game::script_calls::{ScriptCall, Type};
use crate::part::Part;
use crate::room::RoomEvent;
use crate::verify::Unverified;

pub(in crate::features) struct Onlooker {
    caller: Caller,
    animator: Animator,
    mail: Mailbox<Capture>,
    /// It waits for the next update of its victim's clone, and no longer.
    waiting: Part<Option<Capture>>,
    /// The clone that plays a captured motion, and since when.
    captured: Part<Option<(Actor, Duration)>>,
}

impl Feature for Onlooker {
    fn subscribe(on: &mut On<Self>) {
        on.after_update(Self::drive);
        on.room(|this, _, event| {
            if event == RoomEvent::Leaving {
                this.captured.set(None);
            }
        });
        on.orders(Self::obey);
    }
}

impl Onlooker {
    pub(in crate::features) fn new(handles: &Handles) -> Result<Self, Unverified> {
        Ok(Self {
            caller: Caller::new(handles)?,
            animator: Animator::new(handles)?,
            mail: Mailbox::default(),
            waiting: Part::default(),
            captured: Part::default(),
        })
    }

    fn obey(&self, cx: Context, orders: FrameOrders) {
        let captures = self.mail.received_from_host(cx, orders.all);
        self.waiting.set(captures.filter(|capture| CAPTURE_MOTIONS.contains(&capture.motion)).last());
    }

    fn drive(&self, cx: Context, actor: Actor) {
        let captured = *self.captured.get();
        if let Some((_, since)) = captured.filter(|&(clone, _)| clone == actor) {
            self.follow_or_let_go(cx, actor, cx.now() - since);
        }
        let capture = self.waiting.edit().take_if(|capture| is_clone_of(cx, actor, capture.victim));
        let is_free = self.captured.get().is_none_or(|(clone, _)| clone == actor);
        if let Some(capture) = capture.filter(|_| is_free) {
            self.capture(cx, actor, capture);
        }
    }

    fn capture(&self, cx: Context, clone: Actor, capture: Capture) {
        let Ok(grabber) = self.caller.word_for_enemy(cx, Type::Actor, capture.grabber) else {
            return;
        };
        let words = [grabber, Word::actor(cx.memory, clone), Word::int(capture.motion), Word::float(0.0)];
        Animator::let_through(cx, clone, || cx.run_script(ScriptCall::Capture, &words));
        self.captured.set(Some((clone, cx.now())));
    }

    /// It goes by what the victim's own game shows, so no lost message can leave the clone held.
    fn follow_or_let_go(&self, cx: Context, clone: Actor, lasted: Duration) {
        let pose = cx.bodies.get().shown_by(clone).map(|shown| shown.avatar.pose);
        let is_held = |action: u16| lasted < LET_GO_WAIT || (action & motion::FOREIGN != 0 && lasted < LONGEST_HOLD);
        if let Some(pose) = pose.filter(|pose| is_held(pose.action)) {
            return clone.place(cx.memory, pose.position, pose.facing);
        }
        self.captured.set(None);
        Animator::let_through(cx, clone, || cx.run_script(ScriptCall::Idle, &[Word::actor(cx.memory, clone)]));
        self.animator.play(cx, clone, None, Playing::free(motion::IDLE), motion::IDLE);
    }
}

fn is_clone_of(cx: Context, actor: Actor, seat: Seat) -> bool {
    cx.bodies.get().shown_by(actor).is_some_and(|shown| shown.seat == seat && shown.body.is_clone())
}
