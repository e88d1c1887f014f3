//! A guest's end: making the owner's calls on the mirrors, and keeping the mirrors' own scripts out of the way.

use std::collections::VecDeque;
use std::time::Duration;

use coop_client::{Audience, InstanceId, Seat};

use super::made::{Made, MadeId, Thing};
use super::sent::{Caller, Sent, Unmade, Value};
use super::{Batch, BatchKind, PleaseRestate};
use crate::bodies::Mode;
use crate::context::Context;
use crate::features::{Feature, FrameOrders, Handles, Hook, On};
use crate::fight::Mailbox;
use crate::game::effects;
use crate::game::functions::{RunCallback, SpawnTask};
use crate::game::script::{self, Arguments, MOTION_EVENTS, Thread, Word};
use crate::game::script_calls::{Manner, ScriptCall, Type, Use};
use crate::part::Part;
use crate::room::RoomEvent;
use crate::verify::Unverified;

/// A call waits this long for its enemy's mirror to be made.
const MIRROR_WAIT: Duration = Duration::from_secs(3);
const ASK_INTERVAL: Duration = Duration::from_secs(1);
/// With more, as after a long menu, it is better to start afresh.
const MAX_WAITING: usize = 2048;

/// The batches of one owner.
#[derive(Default)]
struct Stream {
    source: Option<(InstanceId, Seat)>,
    next_number: u32,
    has_missed_some: bool,
    is_being_restated: bool,
    last_asked: Option<Duration>,
    /// Each with when it came.
    waiting: VecDeque<(Duration, Sent)>,
    /// Whatever has been made so far is to be ended.
    starts_afresh: bool,
}

impl Stream {
    fn take(&mut self, now: Duration, Batch { number, kind, calls }: Batch) {
        self.has_missed_some |= number != self.next_number || self.waiting.len() > MAX_WAITING;
        match kind {
            BatchKind::Live if !self.has_missed_some => {
                self.next_number = number.wrapping_add(1);
                self.is_being_restated = false;
            }
            BatchKind::Restatement if self.has_missed_some => {
                self.waiting.clear();
                self.next_number = number;
                self.has_missed_some = false;
                self.is_being_restated = true;
                self.starts_afresh = true;
            }
            BatchKind::RestatementGoesOn if self.is_being_restated && !self.has_missed_some => {}
            _ => return,
        }
        self.waiting.extend(calls.into_iter().filter(|sent| sent.call.manner().is_some()).map(|sent| (now, sent)));
    }
}

pub(in crate::features) struct Replay {
    caller: Caller,
    batches: Mailbox<Batch>,
    requests: Mailbox<PleaseRestate>,
    stream: Part<Stream>,
    made: Part<Made>,
}

impl Feature for Replay {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<SpawnTask>(Self::spawn_task);
        on.hook::<RunCallback>(Self::run_callback);
        on.script_calls(ScriptCall::all_where(|usage| matches!(usage, Use::Decided(_))), Self::drop_if_a_mirrors);
        on.room(Self::follow_room);
        on.report(|this, _, report| this.requests.send(report));
        on.orders(Self::obey);
        on.leaving(|this| this.stream.set(Stream { starts_afresh: true, ..Stream::default() }));
    }
}

impl Replay {
    pub(in crate::features) fn new(handles: &Handles) -> Result<Self, Unverified> {
        Ok(Self {
            caller: Caller::new(handles)?,
            batches: Mailbox::default(),
            requests: Mailbox::default(),
            stream: Part::default(),
            made: Part::default(),
        })
    }

    fn follow_room(&self, _: Context, event: RoomEvent) {
        if event == RoomEvent::Leaving {
            self.stream.take();
            self.made.take();
        }
    }

    fn obey(&self, cx: Context, orders: FrameOrders) {
        let fight = *cx.fight.get();
        let source = fight.instance.zip(fight.host());
        let mut stream = self.stream.edit();
        if stream.source != source {
            *stream = Stream { source, starts_afresh: true, ..Stream::default() };
        }
        for batch in self.batches.received_from_host(cx, orders.all) {
            stream.take(cx.now(), batch);
        }
        let may_ask = cx.room.get().is_safe() && stream.last_asked.is_none_or(|last| cx.now() - last >= ASK_INTERVAL);
        if stream.has_missed_some && may_ask {
            stream.last_asked = Some(cx.now());
            self.requests.post(cx, Audience::Owner, PleaseRestate);
        }
    }

    /// Its motions' callbacks would make effects and attacks that the owner's calls make too.
    fn run_callback(&self, hook: &Hook, (thread, event): (Thread, u32)) -> u64 {
        let is_for_a_motion = MOTION_EVENTS.contains(&event);
        hook.proceed_unless(is_for_a_motion && hook.cx.enemies.get().mirrors(thread.owner(hook.cx.memory)))
    }

    fn drop_if_a_mirrors(&self, hook: &Hook, _: ScriptCall, _: Arguments) -> u64 {
        let cx = hook.cx;
        let is_a_mirrors = cx.enemies.get().find_even_dying(Mode::Mirror, script::running_owner(cx.memory)).is_some();
        hook.proceed_unless(is_a_mirrors)
    }

    /// The mirrors that this frame has made are there by now.
    fn spawn_task(&self, hook: &Hook, (): ()) -> u64 {
        let result = hook.proceed();
        let cx = hook.cx;
        if !cx.room.get().is_playing() || cx.memory.is_game_over() {
            return result;
        }
        if std::mem::take(&mut self.stream.edit().starts_afresh) {
            let things = self.made.edit().remove_all();
            for thing in things {
                end(cx, thing);
            }
        }
        let mut waiting = std::mem::take(&mut self.stream.edit().waiting);
        let mut is_held_up = false;
        waiting.retain(|(came, sent)| {
            let outcome = self.make(cx, sent);
            // What it names may be made by a call that is itself waiting.
            let waits = outcome == Err(Unmade::NoMirror) || (outcome == Err(Unmade::NotMade) && is_held_up);
            is_held_up |= waits;
            waits && cx.now() - *came < MIRROR_WAIT
        });
        self.stream.edit().waiting = waiting;
        result
    }

    fn make(&self, cx: Context, sent: &Sent) -> Result<(), Unmade> {
        let memory = cx.memory;
        let new = sent.call.answer().map(|kind| self.make_room(cx, kind, sent)).transpose()?;
        let find = |kind, id| {
            let thing = self.made.get().get(id).filter(|thing| thing.kind == kind && thing.is_alive(memory))?;
            Some(Word::handle(thing.handle))
        };
        let answer = self.caller.make_with(cx, sent, find)?;
        if let Some(thing) = new.and_then(|(id, kind)| Thing::new(memory, id, kind, answer.as_handle())) {
            self.made.edit().add(thing);
        }
        self.made.get().note_if_it_places_an_attack(cx, sent);
        if let (Some(Manner::Ends), Some(&Value::Made(id))) = (sent.call.manner(), sent.values().first()) {
            self.made.edit().remove(id);
        }
        Ok(())
    }

    /// Nothing is made that could not be ended again, or that the game's own effects would be short of room for.
    fn make_room(&self, cx: Context, kind: Type, sent: &Sent) -> Result<(MadeId, Type), Unmade> {
        let mut made = self.made.edit();
        if made.is_full() {
            made.remove_ended(cx.memory);
        }
        let is_crowded = made.is_full() || (kind == Type::Effect && effects::is_large_pool_half_full(cx.memory));
        let id = sent.made.filter(|&id| !is_crowded && made.get(id).is_none());
        Ok((id.ok_or(Unmade::Refused)?, kind))
    }
}

/// For one whose end will never be told.
fn end(cx: Context, thing: Thing) {
    let word = Word::handle(thing.handle);
    match thing.kind {
        _ if !thing.is_alive(cx.memory) => None,
        Type::Effect => cx.run_script(ScriptCall::KillEffect, &[word]),
        Type::Attack => cx.run_script(ScriptCall::FreeAttack, &[word]),
        Type::Vacuum => cx.run_script(ScriptCall::EndVacuum, &[word]),
        _ => cx.run_script(ScriptCall::FadeLight, &[word, Word::float(1.0)]),
    };
}
