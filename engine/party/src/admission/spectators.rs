//! Spectators, at both ends. Each is shown the zone of one player, and can change nothing.

use coop_zone::seam::Location;

use crate::context::{HubContext, MemberContext};
use crate::ids::Seat;
use crate::message::ToHub;
use crate::reasons::{Goodbye, Rejection};
use crate::record::PartyRecord;
use crate::seam::Orders;

const MAX_SPECTATORS: u8 = 8;

// The hub's end.

pub(super) fn check_room(cx: &HubContext) -> Result<(), Goodbye> {
    if cx.record.spectators >= MAX_SPECTATORS {
        return Err(Goodbye::TooManySpectators { most: MAX_SPECTATORS });
    }
    Ok(())
}

pub(super) fn send_all_away(cx: &mut HubContext, goodbye: Goodbye) {
    for link in cx.links.select(|link| link.is_spectator()) {
        cx.close(link, goodbye.clone());
    }
}

// The spectator's end.

/// Watches `wanted` if they are there, or else the leader. A hub on a new link has yet to hear whom.
pub(crate) fn watch(cx: &mut MemberContext, record: &PartyRecord, wanted: Seat, is_new_link: bool) {
    let Some(watched) = record.connected().find(|member| member.seat == wanted).or(record.leader()) else {
        return;
    };
    if watched.seat != cx.seat || is_new_link {
        cx.send(&ToHub::Watch(watched.seat));
    }
    cx.seat = watched.seat;
}

pub(crate) fn someone_at(record: &PartyRecord, place: Location) -> Result<Seat, Rejection> {
    let someone = record.connected().find(|member| record.is_bound_for(member, place));
    someone.map(|member| member.seat).ok_or(Rejection::NothingToWatch)
}

/// The orders were made for the watched player. Takes out those that only they may follow.
pub(crate) fn limit_orders(orders: &mut Orders) {
    orders.spectates = true;
    orders.leads = false;
    orders.founder = false;
    orders.get_up = false;
    orders.fee = None;
    orders.recall = None;
}
