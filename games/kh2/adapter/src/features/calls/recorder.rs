//! The owner's end: noting what its enemies' scripts do, and sending it.

use std::time::Duration;

use coop_client::{Audience, InstanceId, Report};

use super::journal::Journal;
use super::made::{Made, MadeId, Thing};
use super::sent::{Sent, Value};
use super::{Batch, BatchKind, PleaseRestate};
use crate::bodies::Mode;
use crate::context::Context;
use crate::features::{Feature, FrameOrders, Hook, On};
use crate::fight::Mailbox;
use crate::game::script::{self, Arguments, Word};
use crate::game::script_calls::{Manner, ScriptCall, Type, Use};
use crate::part::Part;

/// A little under two frames, so that a batch goes in every second one.
const BATCH_INTERVAL: Duration = Duration::from_millis(32);
/// A batch goes at least this often, so that a guest notices one that it has missed. Restatements go no more often.
const HEARTBEAT: Duration = Duration::from_secs(1);

#[derive(Default)]
struct State {
    /// All else is about this one.
    instance: Option<InstanceId>,
    journal: Journal,
    made: Made,
    things_made: u32,
    batches_sent: u32,
    last_batch: Duration,
    last_heartbeat: Duration,
    owes_restatement: bool,
}

#[derive(Default)]
pub(in crate::features) struct Recorder {
    batches: Mailbox<Batch>,
    requests: Mailbox<PleaseRestate>,
    state: Part<State>,
}

impl Feature for Recorder {
    fn subscribe(on: &mut On<Self>) {
        on.script_calls(ScriptCall::ALL.iter().copied().filter(|call| call.manner().is_some()), Self::record);
        on.report(Self::report);
        on.orders(Self::obey);
    }
}

impl Recorder {
    fn obey(&self, cx: Context, orders: FrameOrders) {
        let fight = *cx.fight.get();
        let instance = fight.instance.filter(|_| fight.is_run_here());
        let mut state = self.state.edit();
        if state.instance != instance {
            *state = State { instance, ..State::default() };
        }
        state.owes_restatement |= self.requests.received(cx, orders.all).next().is_some();
    }

    fn record(&self, hook: &Hook, call: ScriptCall, arguments: Arguments) -> u64 {
        let cx = hook.cx;
        let Some(sent) = self.read(cx, call, arguments) else {
            return hook.proceed();
        };
        let result = hook.proceed();
        self.state.edit().note(cx, sent, arguments);
        result
    }

    /// A mission's own script runs on every PC, and so does a spell's.
    fn read(&self, cx: Context, call: ScriptCall, arguments: Arguments) -> Option<Sent> {
        let memory = cx.memory;
        if !cx.fight.get().is_run_here() || !cx.room.get().is_playing() {
            return None;
        }
        let is_an_enemys = || cx.enemies.get().find_even_dying(Mode::Owner, script::running_owner(memory)).is_some();
        let goes_on_with_one = call.arguments().first().is_some_and(|kind| kind.is_made());
        if !goes_on_with_one && call.usage() != Use::Barrier && !is_an_enemys() {
            return None;
        }
        let sent = Sent::read_with(cx, call, &arguments.all(memory, call), &self.state.get().made)?;
        (!matches!(sent.values().first(), Some(Value::Player(_)))).then_some(sent)
    }

    fn report(&self, cx: Context, report: &mut Report) {
        let mut state = self.state.edit();
        let elapsed = cx.now() - state.last_batch;
        if state.instance.is_none() || elapsed < BATCH_INTERVAL || !cx.room.get().is_playing() {
            return;
        }
        state.last_batch = cx.now();
        let is_heartbeat = cx.now() - state.last_heartbeat >= HEARTBEAT;
        if is_heartbeat {
            state.last_heartbeat = cx.now();
            state.forget_what_has_gone(cx);
        }
        let calls = state.journal.take_batch(elapsed);
        if !calls.is_empty() || (is_heartbeat && !state.journal.is_empty()) {
            self.batches.post(cx, Audience::Zone, Batch { number: state.batches_sent, kind: BatchKind::Live, calls });
            state.batches_sent += 1;
        }
        if is_heartbeat && std::mem::take(&mut state.owes_restatement) {
            let kinds = [BatchKind::Restatement].into_iter().chain(std::iter::repeat(BatchKind::RestatementGoesOn));
            for (kind, calls) in kinds.zip(state.journal.restatement()) {
                self.batches.post(cx, Audience::Zone, Batch { number: state.batches_sent, kind, calls });
            }
        }
        self.batches.send(report);
    }
}

impl State {
    fn note(&mut self, cx: Context, mut sent: Sent, arguments: Arguments) {
        match (sent.call.manner(), sent.values().first().copied()) {
            (Some(Manner::Event), _) if !self.journal.has_room() => return,
            (Some(Manner::Ends), Some(subject @ Value::Made(id))) => {
                self.made.remove(id);
                self.journal.forget(subject);
            }
            _ => {}
        }
        if let Some(kind) = sent.call.answer() {
            sent.made = self.add(cx, kind, arguments.get(cx.memory, 0));
            if sent.made.is_none() {
                return;
            }
        }
        self.made.note_if_it_places_an_attack(cx, &sent);
        self.journal.note(cx.now(), sent);
    }

    fn add(&mut self, cx: Context, kind: Type, answer: Word) -> Option<MadeId> {
        if self.made.is_full() {
            self.forget_what_has_gone(cx);
        }
        let id = MadeId(self.things_made);
        let thing = Thing::new(cx.memory, id, kind, answer.as_handle()).filter(|_| !self.made.is_full())?;
        self.things_made += 1;
        if let Some(ended) = self.made.add(thing) {
            self.note_end(cx, ended);
        }
        Some(id)
    }

    fn forget_what_has_gone(&mut self, cx: Context) {
        for ended in self.made.remove_ended(cx.memory) {
            self.note_end(cx, ended);
        }
        let enemies = cx.enemies.get();
        self.journal.forget_where(|subject| matches!(subject, Value::Enemy(id) if enemies.with_id(id).is_none()));
    }

    /// An effect runs out on a guest's PC as it has here. An attack or a vacuum has to be ended there.
    fn note_end(&mut self, cx: Context, ended: Thing) {
        self.journal.forget(Value::Made(ended.id));
        let end = match ended.kind {
            Type::Attack => ScriptCall::FreeAttack,
            Type::Vacuum => ScriptCall::EndVacuum,
            _ => return,
        };
        self.journal.note(cx.now(), Sent::new(end, [Value::Made(ended.id)]));
    }
}
