//! A guest's end of a grab. However the owner's script goes on, the player is let go.

use std::time::Duration;

use glam::Vec3;

use super::{CAPTURE_MOTIONS, Handling, Held, LET_GO_WAIT};
use crate::bodies::{Animator, LONGEST_HOLD, Mode, Playing};
use crate::context::Context;
use crate::features::calls::{Caller, Sent, Value};
use crate::features::{Feature, FrameOrders, Handles, Hook, On};
use crate::fight::Mailbox;
use crate::game::actor::Actor;
use crate::game::functions::SpawnTask;
use crate::game::motion;
use crate::game::script::{self, Arguments, Word};
use crate::game::script_calls::{ScriptCall, Use};
use crate::part::Part;
use crate::room::RoomEvent;
use crate::verify::Unverified;

/// A shot or a white-out outside a hold is ended after this long.
const LONGEST_VIEW: Duration = Duration::from_secs(10);
/// The calls that go with a refused grab are refused too, until none has come for this long.
const REFUSAL_TIME: Duration = Duration::from_secs(1);
const LARGEST_GAP: f32 = 60.0;
const MAX_WAITING: usize = 64;

#[derive(Default)]
struct State {
    waiting: Vec<Sent>,
    last_call: Duration,
    last_refused: Option<Duration>,
    /// When the owner last said that it holds this player, and where.
    last_listed: Duration,
    position: Option<Vec3>,
    is_held: bool,
    /// The mirror that has attached itself to the player.
    rider: Option<Value>,
    has_shot: bool,
    is_whited_out: bool,
}

pub(in crate::features) struct Grabbed {
    caller: Caller,
    animator: Animator,
    mail: Mailbox<Handling>,
    state: Part<State>,
}

impl Feature for Grabbed {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<SpawnTask>(Self::spawn_task);
        on.script_calls([ScriptCall::Capture, ScriptCall::Attach, ScriptCall::HookActor], Self::refuse_a_mirrors);
        on.makes_script_calls(ScriptCall::all_where(|usage| matches!(usage, Use::Hold | Use::Camera)));
        on.after_player_update(Self::keep_up);
        on.room(Self::follow_room);
        on.orders(Self::obey);
    }
}

impl Grabbed {
    pub(in crate::features) fn new(handles: &Handles) -> Result<Self, Unverified> {
        Ok(Self {
            caller: Caller::new(handles)?,
            animator: Animator::new(handles)?,
            mail: Mailbox::default(),
            state: Part::default(),
        })
    }

    fn follow_room(&self, cx: Context, event: RoomEvent) {
        if event == RoomEvent::Leaving {
            self.state.take();
            cx.player.edit().set_grabbed(false);
        }
    }

    fn obey(&self, cx: Context, orders: FrameOrders) {
        let mut state = self.state.edit();
        for Handling(calls) in self.mail.received_from_host(cx, orders.all) {
            state.waiting.extend(calls.into_iter().filter(is_a_holds));
            state.waiting.truncate(MAX_WAITING);
        }
        // Decoding it allocates, so a player who is free does not.
        let Held(held) = orders.zone.filter(|_| state.is_held).and_then(|zone| zone.attribute()).unwrap_or_default();
        let own = held.into_iter().find(|&(seat, _)| seat == orders.all.seat && cx.fight.get().host().is_some());
        state.position = own.map(|(_, position)| position.into());
        if own.is_some() {
            state.last_listed = cx.now();
        }
    }

    /// A mirror's script has no state, and would never let go.
    fn refuse_a_mirrors(&self, hook: &Hook, call: ScriptCall, arguments: Arguments) -> u64 {
        let memory = hook.cx.memory;
        let is_a_players = |&word: &Word| word.as_actor(memory) == memory.player_pointer();
        let is_refused = hook.cx.enemies.get().find(Mode::Mirror, script::running_owner(memory)).is_some()
            && arguments.all(memory, call)[..2].iter().any(is_a_players);
        if is_refused && call.answer().is_some() {
            arguments.answer(memory, Word::int(0));
        }
        hook.proceed_unless(is_refused)
    }

    fn spawn_task(&self, hook: &Hook, (): ()) -> u64 {
        let result = hook.proceed();
        let cx = hook.cx;
        let Some(player) = cx.memory.player().filter(|_| cx.room.get().is_playing()) else {
            return result;
        };
        let waiting = std::mem::take(&mut self.state.edit().waiting);
        for sent in waiting {
            self.make(cx, player, &sent);
        }
        self.end_what_is_overdue(cx, player);
        result
    }

    fn make(&self, cx: Context, player: Actor, sent: &Sent) {
        let takes_hold = matches!(sent.call, ScriptCall::Capture | ScriptCall::Attach);
        let is_out_of_reach = cx.player.get().is_down() || player.is_in_limit(cx.memory) || cx.memory.is_in_cutscene();
        let is_a_start = takes_hold || sent.call == ScriptCall::StartShot;
        let follows_a_refusal = self.state.get().last_refused.is_some_and(|last| cx.now() - last < REFUSAL_TIME);
        if (is_a_start && is_out_of_reach) || (follows_a_refusal && !self.state.get().is_held) {
            self.state.edit().last_refused = Some(cx.now());
            return;
        }
        if self.caller.make(cx, sent).is_err() {
            return;
        }
        let mut state = self.state.edit();
        state.last_call = cx.now();
        state.is_held |= takes_hold;
        cx.player.edit().set_grabbed(state.is_held);
        if takes_hold || sent.call == ScriptCall::Place {
            cx.player.edit().note_carried();
        }
        match (sent.call, sent.values().first()) {
            (ScriptCall::Attach, Some(&child @ Value::Enemy(_))) => state.rider = Some(child),
            (ScriptCall::StartShot, _) => state.has_shot = true,
            (ScriptCall::EndShot, _) => state.has_shot = false,
            (ScriptCall::WhiteOut, _) => state.is_whited_out = true,
            (ScriptCall::WhiteIn, _) => state.is_whited_out = false,
            _ => {}
        }
    }

    fn end_what_is_overdue(&self, cx: Context, player: Actor) {
        let state = self.state.get();
        let since_call = cx.now() - state.last_call;
        let is_free = since_call >= LET_GO_WAIT && cx.now() - state.last_listed >= LET_GO_WAIT;
        let lets_go = state.is_held && (is_free || since_call >= LONGEST_HOLD);
        let has_stale_view = !state.is_held && (state.has_shot || state.is_whited_out) && since_call >= LONGEST_VIEW;
        drop(state);
        if lets_go {
            self.let_go(cx, player);
        }
        if lets_go || has_stale_view {
            self.end_view(cx);
        }
    }

    /// Some captured motions never end, even when the player is told to idle.
    fn let_go(&self, cx: Context, player: Actor) {
        let memory = cx.memory;
        self.state.edit().is_held = false;
        cx.player.edit().set_grabbed(false);
        let rider = self.state.edit().rider.take();
        if let Some(rider) = rider {
            // Its mirror may have gone.
            self.caller.make(cx, &Sent::new(ScriptCall::Detach, [rider])).ok();
        }
        cx.run_script(ScriptCall::Detach, &[Word::actor(memory, player)]);
        if player.is_held_by_script(memory) || player.pose(memory).action & motion::FOREIGN != 0 {
            cx.run_script(ScriptCall::Idle, &[Word::actor(memory, player)]);
            self.animator.play(cx, player, None, Playing::free(motion::IDLE), motion::IDLE);
        }
    }

    fn end_view(&self, cx: Context) {
        if std::mem::take(&mut self.state.edit().has_shot) && cx.memory.shows_boss_shot() {
            cx.run_script(ScriptCall::EndShot, &[Word::int(0)]);
            cx.run_script(ScriptCall::ResetCamera, &[]);
        }
        if std::mem::take(&mut self.state.edit().is_whited_out) {
            cx.run_script(ScriptCall::WhiteIn, &[Word::float(1.0)]);
        }
    }

    fn keep_up(&self, cx: Context, player: Actor) {
        let memory = cx.memory;
        let is_far = |position: &Vec3| position.distance(player.position(memory)) > LARGEST_GAP;
        if let Some(position) = self.state.get().position.filter(is_far).filter(|_| player.is_held_by_script(memory)) {
            player.place(memory, position, player.pose(memory).facing);
            cx.player.edit().note_carried();
        }
    }
}

fn is_a_holds(sent: &Sent) -> bool {
    match (sent.call, sent.values()) {
        (ScriptCall::Capture, [Value::Enemy(_), _, Value::Int(motion), _]) => CAPTURE_MOTIONS.contains(motion),
        (ScriptCall::Attach, [child, parent, _, _, Value::Int(0), Value::Int(0)]) => child != parent,
        (ScriptCall::Jump, [_, _, Value::Int(motion), ..]) => (0..=*CAPTURE_MOTIONS.end()).contains(motion),
        (ScriptCall::Capture | ScriptCall::Attach | ScriptCall::Jump, _) => false,
        (call, _) => matches!(call.usage(), Use::Hold | Use::Camera),
    }
}
