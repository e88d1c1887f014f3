//! Tells the party what each member has off, so that nobody wonders why a friend's game shows less.

use coop_client::{Attribute, AttributesVersion, Orders, PlayerKey, Report, Seat};
use serde::{Deserialize, Serialize};

use super::{Feature, FrameOrders, On};
use crate::Capability;
use crate::context::Context;
use crate::part::Part;

/// These change only what their own player sees.
const PRIVATE: [Capability; 4] =
    [Capability::Overlay, Capability::InfoBar, Capability::TitleScreen, Capability::CoopLoad];

/// A bit for each capability that is off for a reason of its own.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Off(u64);

impl Attribute for Off {
    const NAME: &'static str = "off";
}

/// The members who have `capability` off for a reason of its own.
pub(super) fn those_without(orders: &Orders, capability: Capability) -> Vec<Seat> {
    let lacks_it = |Off(mask)| Capability::all_in(mask).any(|off| off == capability);
    let seats = orders.members.iter().map(|member| member.seat);
    seats.filter(|&seat| orders.player_attribute(seat).is_some_and(lacks_it)).collect()
}

#[derive(Default)]
struct State {
    version: AttributesVersion,
    told: Vec<(PlayerKey, Off)>,
}

#[derive(Default)]
pub(super) struct Lacks(Part<State>);

impl Feature for Lacks {
    fn subscribe(on: &mut On<Self>) {
        on.report(Self::report);
        on.orders(Self::obey);
        on.leaving(|this| this.0.set(State::default()));
    }
}

impl Lacks {
    fn report(&self, cx: Context, report: &mut Report) {
        let is_a_cause = |it: &Capability| !cx.has(*it) && it.needs().iter().all(|&needed| cx.has(needed));
        let causes = Capability::ALL.into_iter().filter(is_a_cause).filter(|it| !PRIVATE.contains(it));
        report.set_player_attribute(&Off(Capability::mask_of(causes)));
    }

    fn obey(&self, cx: Context, FrameOrders { all: orders, .. }: FrameOrders) {
        let mut state = self.0.edit();
        if std::mem::replace(&mut state.version, orders.attributes_version) == orders.attributes_version {
            return;
        }
        state.told.retain(|&(key, _)| orders.members.iter().any(|member| member.key == key));
        for member in orders.members.iter().filter(|member| member.seat != orders.seat) {
            let Some(off) =
                orders.player_attribute(member.seat).filter(|&off| !state.told.contains(&(member.key, off)))
            else {
                continue;
            };
            state.told.retain(|&(key, _)| key != member.key);
            state.told.push((member.key, off));
            let names = Vec::from_iter(Capability::all_in(off.0).map(Capability::title));
            if !names.is_empty() {
                cx.tell(format!("{} plays without this part of co-op: {}.", member.name, names.join(", ")));
            }
        }
    }
}
