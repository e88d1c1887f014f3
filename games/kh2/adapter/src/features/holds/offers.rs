//! A reaction command that a script offers to a clone is shown to that clone's player.

use std::time::Duration;

use coop_client::{Attribute, Report, Seat};
use serde::{Deserialize, Serialize};

use super::friend_behind;
use crate::context::Context;
use crate::features::calls::{Caller, Sent, Value};
use crate::features::{Feature, FrameOrders, Handles, Hook, On};
use crate::game::actor::Actor;
use crate::game::functions::MotionTrigger;
use crate::game::memory::Ptr;
use crate::game::reaction;
use crate::game::script::Arguments;
use crate::game::script_calls::{ScriptCall, Use};
use crate::part::Part;
use crate::room::RoomEvent;
use crate::verify::Unverified;

/// One that a script makes in every frame stands for this long after the last.
const REPEATED_OFFER_TIME: Duration = Duration::from_millis(250);
/// One that is made once stands until it is used or withdrawn, and for this long outside a hold.
const SINGLE_OFFER_TIME: Duration = Duration::from_secs(3);
const MAX_OFFERS: usize = 8;

#[derive(Default, Serialize, Deserialize)]
struct Standing(Vec<(Seat, Sent)>);

impl Attribute for Standing {
    const NAME: &'static str = "offers";
}

struct Offer {
    seat: Seat,
    sent: Sent,
    until: Duration,
}

#[derive(Default)]
struct State {
    /// To friends, by this game's scripts.
    made: Vec<Offer>,
    has_made_any: bool,
    /// To this player, by the owner's.
    received: Vec<Sent>,
    /// Of those, the ones that the game was last given.
    shown: Vec<Sent>,
}

pub(in crate::features) struct Offers {
    caller: Caller,
    state: Part<State>,
}

impl Feature for Offers {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<MotionTrigger>(Self::motion_trigger);
        on.script_calls(ScriptCall::all_where(|usage| usage == Use::Offer), Self::offer);
        on.after_player_update(Self::show);
        on.room(|this, _, event| {
            if event == RoomEvent::Leaving {
                this.state.take();
            }
        });
        on.report(Self::report);
        on.orders(Self::obey);
        on.leaving(|this| this.state.edit().received.clear());
    }
}

/// The owner's game.
impl Offers {
    pub(in crate::features) fn new(handles: &Handles) -> Result<Self, Unverified> {
        Ok(Self { caller: Caller::new(handles)?, state: Part::default() })
    }

    pub(super) fn note_used(&self, seat: Seat) {
        self.state.edit().made.retain(|offer| offer.seat != seat);
    }

    /// A clone's would land in the local player's menu.
    fn motion_trigger(&self, hook: &Hook, (trigger, step): (Ptr, Ptr)) -> u64 {
        let offered_to = reaction::offered_to(hook.cx.memory, trigger, step);
        hook.proceed_unless(offered_to.is_some_and(|actor| hook.cx.bodies.get().is_clone(actor)))
    }

    fn offer(&self, hook: &Hook, call: ScriptCall, arguments: Arguments) -> u64 {
        let cx = hook.cx;
        let Some(seat) = friend_behind(cx, cx.memory.scripts_player()) else {
            return hook.proceed();
        };
        if let Some(sent) = Sent::read(cx, call, &arguments.all(cx.memory, call)) {
            let time = if call == ScriptCall::OfferOnce { SINGLE_OFFER_TIME } else { REPEATED_OFFER_TIME };
            let mut state = self.state.edit();
            state.has_made_any = true;
            state.made.retain(|offer| offer.seat != seat || !is_in_place_of(&sent, &offer.sent));
            state.made.truncate(MAX_OFFERS - 1);
            state.made.push(Offer { seat, sent, until: cx.now() + time });
        }
        0
    }

    fn report(&self, cx: Context, report: &mut Report) {
        let mut state = self.state.edit();
        let Some(zone) = report.zones.first_mut().filter(|_| state.has_made_any) else {
            return;
        };
        let held = cx.held_player().and_then(|held| friend_behind(cx, held));
        state.made.retain(|it| cx.now() < it.until || (it.sent.call == ScriptCall::OfferOnce && held == Some(it.seat)));
        zone.set_attribute(&Standing(state.made.iter().map(|offer| (offer.seat, offer.sent.clone())).collect()));
        state.has_made_any = !state.made.is_empty();
    }
}

/// A guest's game.
impl Offers {
    fn obey(&self, cx: Context, orders: FrameOrders) {
        let zone = orders.zone.filter(|_| cx.fight.get().host().is_some());
        let Standing(offers) = zone.and_then(|zone| zone.attribute()).unwrap_or_default();
        let own = offers.into_iter().filter(|(seat, sent)| *seat == orders.all.seat && sent.call.usage() == Use::Offer);
        self.state.edit().received = own.map(|(_, sent)| sent).take(MAX_OFFERS).collect();
    }

    /// One whose source has no mirror here is not shown.
    fn show(&self, cx: Context, _: Actor) {
        let offers = self.state.get().received.clone();
        let before = std::mem::replace(&mut self.state.edit().shown, offers.clone());
        for gone in before.iter().filter(|old| !offers.contains(old)) {
            if let (ScriptCall::OfferOnce, &[slot, _, source, flag]) = (gone.call, gone.values()) {
                self.caller.make(cx, &Sent::new(gone.call, [slot, Value::Int(0), source, flag])).ok();
            }
        }
        for offer in &offers {
            self.caller.make(cx, offer).ok();
        }
    }
}

fn is_in_place_of(new: &Sent, old: &Sent) -> bool {
    let has_same_slot = new.values().first() == old.values().first();
    new.call == old.call && (new.call == ScriptCall::OfferFour || has_same_slot)
}
