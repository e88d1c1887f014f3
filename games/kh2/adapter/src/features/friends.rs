//! Keeps the table of friends up with the orders, and tells them how this player would like to appear.

use coop_client::{Attribute, MAX_SEATS, Report, Seat};
use serde::{Deserialize, Serialize};

use super::{Feature, FrameOrders, On};
use crate::bodies::Friend;
use crate::context::Context;
use crate::{Body, Capability, Kit};

#[derive(Serialize, Deserialize)]
struct Look(Body);

impl Attribute for Look {
    const NAME: &'static str = "look";
}

pub(super) struct Friends;

impl Feature for Friends {
    fn subscribe(on: &mut On<Self>) {
        on.report(Self::report);
        on.orders(Self::obey);
    }
}

impl Friends {
    fn report(&self, cx: Context, report: &mut Report) {
        report.set_player_attribute(&Look(cx.choices.body));
    }

    fn obey(&self, cx: Context, orders: FrameOrders) {
        let orders = orders.all;
        let shows_poses = cx.room.get().is_shared() && cx.has(Capability::Puppets);
        let describe = |seat: Seat| {
            let companion = orders.companions.iter().find(|companion| companion.seat == seat);
            let puppet = orders.puppets.iter().find(|puppet| puppet.seat == seat && shows_poses);
            // A loadout comes with the seat, and so may be here before the attribute.
            let look = orders.player_attribute(seat).map(|Look(body)| body);
            Friend {
                seat,
                look: look.or(companion.map(|it| Kit::read(it.loadout).body)).unwrap_or_default(),
                is_companion: companion.is_some(),
                avatar: puppet.map(|puppet| puppet.avatar),
            }
        };
        // In a realm's plaza a stranger is a companion, and no member.
        let is_taken = |seat| orders.member(seat).is_some() || orders.companions.iter().any(|it| it.seat == seat);
        let others = Seat::first(MAX_SEATS).filter(|&seat| seat != orders.seat && is_taken(seat));
        cx.bodies.edit().set_friends(others.map(describe));
    }
}
