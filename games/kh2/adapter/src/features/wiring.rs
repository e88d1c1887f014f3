//! How a feature is built, and how the game's calls and the engine's frames reach it.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use coop_client::{Orders, Report, ZoneOrders};

use crate::context::Context;
use crate::game::actor::Actor;
use crate::game::build::Caller;
use crate::game::handle::{FunctionHandle, Register, enter};
use crate::game::script::Arguments;
use crate::game::script_calls::ScriptCall;
use crate::game::tables::Tables;
use crate::room::RoomEvent;
use crate::trail::Entry;
use crate::verify::{Code, Unverified};
use crate::{Call, Capabilities, Capability, Function, Verified};

pub(super) trait Feature: Send + Sync + Sized + 'static {
    fn subscribe(on: &mut On<Self>);
}

/// A feature, unless something that it rests on did not verify.
pub(super) type Built<T> = Result<Arc<T>, Unverified>;

/// One frame's orders, while the player is in a party.
#[derive(Clone, Copy)]
pub(crate) struct FrameOrders<'a> {
    pub(crate) all: &'a Orders,
    /// Those for the room that is loaded.
    pub(crate) zone: Option<&'a ZoneOrders>,
    /// They answer a report from outside the party.
    pub(crate) are_first: bool,
}

/// Gives a feature the functions that it calls.
pub(crate) struct Handles<'a> {
    code: &'a Code,
    given: RefCell<Vec<Function>>,
}

impl Handles<'_> {
    pub(crate) fn get<H: FunctionHandle>(&self) -> Result<H, Unverified> {
        self.given.borrow_mut().push(H::FUNCTION);
        self.code.verified(H::FUNCTION).map(H::new)
    }

    /// For a function that only another capability's part of the work needs.
    pub(super) fn optional<H: FunctionHandle>(&self) -> Option<H> {
        self.code.verified(H::FUNCTION).ok().map(H::new)
    }

    pub(super) fn tables(&self) -> Result<Tables, Unverified> {
        self.code.require_known_hash().map(|()| Tables::of_the_known_executable())
    }
}

/// Each is skipped while its capability is off.
type Subscribers<Handler> = Vec<(Capability, Box<Handler>)>;
type HookHandler = dyn Fn(&Hook) -> u64 + Send + Sync;
type ReportHandler = dyn Fn(Context, &mut Report) + Send + Sync;
type OrdersHandler = dyn Fn(Context, FrameOrders) + Send + Sync;
type Handler<T> = dyn Fn(Context, T) + Send + Sync;

/// The features that are to hear of one thing, in the order of the table.
pub(crate) struct Topic<T>(Subscribers<Handler<T>>);

impl<T> Default for Topic<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> Topic<T> {
    pub(crate) fn notify(&self, cx: Context, value: T) {
        for (capability, handler) in self.0.iter().filter(|(capability, _)| cx.has(*capability)) {
            let _inside = cx.trail.enter(*capability);
            handler(cx, value);
        }
    }
}

#[derive(Default)]
pub(crate) struct Subscriptions {
    pub(crate) frame: Topic<()>,
    pub(crate) room: Topic<RoomEvent>,
    pub(super) before_update: Topic<Actor>,
    pub(super) after_update: Topic<Actor>,
    pub(super) after_player_update: Topic<Actor>,
    /// By function.
    hooks: Vec<Subscribers<HookHandler>>,
    /// By call.
    scripts: Vec<Subscribers<HookHandler>>,
    report: Subscribers<ReportHandler>,
    orders: Subscribers<OrdersHandler>,
    leaving: Vec<Box<dyn Fn() + Send + Sync>>,
}

impl Subscriptions {
    pub(crate) fn notify_report(&self, cx: Context, report: &mut Report) {
        for (capability, handler) in self.report.iter().filter(|(capability, _)| cx.has(*capability)) {
            let _inside = cx.trail.enter(*capability);
            handler(cx, report);
        }
    }

    pub(crate) fn notify_orders(&self, cx: Context, orders: FrameOrders) {
        for (capability, handler) in self.orders.iter().filter(|(capability, _)| cx.has(*capability)) {
            let _inside = cx.trail.enter(*capability);
            handler(cx, orders);
        }
    }

    pub(crate) fn notify_leaving(&self) {
        for handler in &self.leaving {
            handler();
        }
    }
}

/// A script call that a capability needs to be as published.
#[derive(Clone, Copy)]
pub(crate) struct ScriptNeed {
    pub(crate) capability: Capability,
    pub(crate) call: ScriptCall,
    /// It hears of the scripts' calls, and does not only make its own.
    pub(crate) is_hooked: bool,
}

/// Builds the table of features.
pub(super) struct Builder<'a> {
    capabilities: &'a mut Capabilities,
    pub(super) subscriptions: Subscriptions,
    pub(super) hooks: Vec<(Capability, Function, Verified)>,
    pub(super) calls: Vec<(Capability, Function)>,
    pub(super) script_needs: Vec<ScriptNeed>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(capabilities: &'a mut Capabilities) -> Self {
        let hooks = Function::ALL.iter().map(|_| Vec::new()).collect();
        let scripts = ScriptCall::ALL.iter().map(|_| Vec::new()).collect();
        let subscriptions = Subscriptions { hooks, scripts, ..Subscriptions::default() };
        Self { capabilities, subscriptions, hooks: Vec::new(), calls: Vec::new(), script_needs: Vec::new() }
    }

    /// If it cannot be built, its capability is turned off.
    pub(super) fn add<T: Feature>(
        &mut self,
        capability: Capability,
        build: impl FnOnce(&Handles) -> Result<T, Unverified>,
    ) -> Built<T> {
        let handles = Handles { code: &self.capabilities.code, given: RefCell::default() };
        let built = build(&handles);
        self.calls.extend(handles.given.take().into_iter().map(|function| (capability, function)));
        match built {
            Ok(feature) => Ok(self.add_built(capability, feature)),
            Err(unverified) => {
                self.turn_off(capability, unverified);
                Err(unverified)
            }
        }
    }

    /// For a feature that calls nothing.
    pub(super) fn add_built<T: Feature>(&mut self, capability: Capability, feature: T) -> Arc<T> {
        self.add_shared(capability, Arc::new(feature))
    }

    /// For one that an earlier feature needs.
    pub(super) fn add_shared<T: Feature>(&mut self, capability: Capability, feature: Arc<T>) -> Arc<T> {
        T::subscribe(&mut On { builder: self, capability, feature: feature.clone() });
        feature
    }

    fn turn_off(&mut self, capability: Capability, unverified: Unverified) {
        if matches!(unverified, Unverified::Changed(..)) {
            self.capabilities.altered.get_or_insert(capability);
        }
        self.capabilities.turn_off(capability, &unverified.to_string());
    }
}

/// What a feature can subscribe to.
pub(super) struct On<'a, 'b, T> {
    builder: &'a mut Builder<'b>,
    capability: Capability,
    feature: Arc<T>,
}

impl<T: Feature> On<'_, '_, T> {
    /// The game's calls of a function, in a party or not. The handler goes on with [`Hook::proceed`].
    pub(super) fn hook<H: FunctionHandle>(&mut self, handler: fn(&T, &Hook, H::Arguments) -> u64) {
        match self.builder.capabilities.code.hookable(H::FUNCTION) {
            Ok(verified) => self.builder.hooks.push((self.capability, H::FUNCTION, verified)),
            Err(unverified) => self.builder.turn_off(self.capability, unverified),
        }
        let feature = self.feature.clone();
        let handler = move |hook: &Hook| handler(&feature, hook, H::arguments(&hook.call));
        self.builder.subscriptions.hooks[H::FUNCTION as usize].push((self.capability, Box::new(handler)));
    }

    /// The same for the calls that scripts make.
    pub(super) fn script_calls(
        &mut self,
        calls: impl IntoIterator<Item = ScriptCall>,
        handler: fn(&T, &Hook, ScriptCall, Arguments) -> u64,
    ) {
        for call in calls {
            let feature = self.feature.clone();
            let handler = move |hook: &Hook| handler(&feature, hook, call, Arguments::from_register(hook.call.int[0]));
            self.builder.subscriptions.scripts[call as usize].push((self.capability, Box::new(handler)));
            self.builder.script_needs.push(ScriptNeed { capability: self.capability, call, is_hooked: true });
        }
    }

    /// Names those that the feature makes itself.
    pub(super) fn makes_script_calls(&mut self, calls: impl IntoIterator<Item = ScriptCall>) {
        let need = |call| ScriptNeed { capability: self.capability, call, is_hooked: false };
        self.builder.script_needs.extend(calls.into_iter().map(need));
    }

    /// The frame callback, before the report. It runs under menus and in loads too.
    pub(super) fn frame(&mut self, handler: fn(&T, Context)) {
        let feature = self.feature.clone();
        self.builder.subscriptions.frame.0.push((self.capability, Box::new(move |cx, ()| handler(&feature, cx))));
    }

    pub(super) fn room(&mut self, handler: fn(&T, Context, RoomEvent)) {
        self.listen(|subscriptions| &mut subscriptions.room, handler);
    }

    pub(super) fn before_update(&mut self, handler: fn(&T, Context, Actor)) {
        self.listen(|subscriptions| &mut subscriptions.before_update, handler);
    }

    /// The moment at which an actor may be written to. It does not come for one that is going away, nor in a load.
    pub(super) fn after_update(&mut self, handler: fn(&T, Context, Actor)) {
        self.listen(|subscriptions| &mut subscriptions.after_update, handler);
    }

    /// The same for the local player.
    pub(super) fn after_player_update(&mut self, handler: fn(&T, Context, Actor)) {
        self.listen(|subscriptions| &mut subscriptions.after_player_update, handler);
    }

    /// Each frame in a party. The report has the room's zone already, if there is one.
    pub(super) fn report(&mut self, handler: fn(&T, Context, &mut Report)) {
        let feature = self.feature.clone();
        let handler: Box<ReportHandler> = Box::new(move |cx, report| handler(&feature, cx, report));
        self.builder.subscriptions.report.push((self.capability, handler));
    }

    /// Each frame in a party. The game may only be read.
    pub(super) fn orders(&mut self, handler: fn(&T, Context, FrameOrders)) {
        let feature = self.feature.clone();
        let handler: Box<OrdersHandler> = Box::new(move |cx, orders| handler(&feature, cx, orders));
        self.builder.subscriptions.orders.push((self.capability, handler));
    }

    /// The player is no longer in a party.
    pub(super) fn leaving(&mut self, handler: fn(&T)) {
        let feature = self.feature.clone();
        self.builder.subscriptions.leaving.push(Box::new(move || handler(&feature)));
    }

    fn listen<V: 'static>(&mut self, topic: fn(&mut Subscriptions) -> &mut Topic<V>, handler: fn(&T, Context, V)) {
        let feature = self.feature.clone();
        let handler: Box<Handler<V>> = Box::new(move |cx, value| handler(&feature, cx, value));
        topic(&mut self.builder.subscriptions).0.push((self.capability, handler));
    }
}

/// One call of a hooked function.
pub(crate) struct HookedCall<'a> {
    cx: Context<'a>,
    subscribers: &'a [(Capability, Box<HookHandler>)],
    verified: Verified,
    /// What the game's own function returned, once it has been entered.
    result: Cell<Option<u64>>,
    /// Who answers for the game's function: the feature whose own call has led to this one, or that has changed it.
    answerable: Cell<Option<Capability>>,
}

impl<'a> HookedCall<'a> {
    pub(crate) fn new(cx: Context<'a>, function: Function, verified: Verified) -> Self {
        cx.trail.note_entry(Entry::Function(function));
        let subscribers = &cx.subscriptions.hooks[function as usize];
        Self { cx, subscribers, verified, result: Cell::new(None), answerable: cx.trail.running().into() }
    }

    pub(crate) fn of_script(cx: Context<'a>, call: ScriptCall, verified: Verified) -> Self {
        cx.trail.note_entry(Entry::Script(call));
        let subscribers = &cx.subscriptions.scripts[call as usize];
        Self { cx, subscribers, verified, result: Cell::new(None), answerable: cx.trail.running().into() }
    }

    pub(crate) fn run(&self, call: Call) -> u64 {
        self.pass(self.subscribers, call)
    }

    /// After a panic of ours, the game's function has still run exactly once.
    pub(crate) fn recover(&self, call: Call) -> u64 {
        self.cx.memory.restore_player();
        self.result.get().unwrap_or_else(|| self.original(call))
    }

    fn pass(&self, mut subscribers: &[(Capability, Box<HookHandler>)], call: Call) -> u64 {
        while let Some((capability, handler)) = subscribers.split_off_first() {
            if self.cx.has(*capability) {
                let _inside = self.cx.trail.enter(*capability);
                return handler(&Hook { cx: self.cx, call, hooked: self, rest: subscribers });
            }
        }
        self.original(call)
    }

    fn original(&self, call: Call) -> u64 {
        crate::part::assert_none_is_held();
        let _inside = self.cx.trail.enter(self.answerable.get());
        self.result.set(Some(0));
        let result = enter(self.cx.memory, self.verified, call);
        self.result.set(Some(result));
        result
    }
}

/// One feature's turn in a hooked call.
pub(crate) struct Hook<'a> {
    pub(crate) cx: Context<'a>,
    call: Call,
    hooked: &'a HookedCall<'a>,
    rest: &'a [(Capability, Box<HookHandler>)],
}

impl Hook<'_> {
    /// Runs the features that come later in the table, and then the game's function.
    pub(crate) fn proceed(&self) -> u64 {
        self.hooked.pass(self.rest, self.call)
    }

    /// The same, with one argument changed.
    pub(super) fn proceed_with(&self, position: usize, value: impl crate::game::handle::Argument) -> u64 {
        let mut call = self.call;
        value.write(&mut call, position);
        self.hooked.answerable.set(self.cx.trail.running());
        self.hooked.pass(self.rest, call)
    }

    pub(super) fn proceed_unless(&self, is_skipped: bool) -> u64 {
        if is_skipped { 0 } else { self.proceed() }
    }

    /// Runs the game's function, and no other feature.
    pub(super) fn original(&self, call: Call) -> u64 {
        self.hooked.answerable.set(self.cx.trail.running());
        self.hooked.original(call)
    }

    /// With the arguments that are not published too.
    pub(super) fn call(&self) -> Call {
        self.call
    }

    pub(super) fn is_called_by(&self, caller: Caller) -> bool {
        self.cx.memory.addresses.is_caller(caller, self.caller())
    }

    /// Where in the image it returns to.
    pub(super) fn caller(&self) -> u64 {
        self.cx.memory.rva_of(self.call.return_address)
    }
}
