//! Freeing a seat, and who then pays for the run that is on.

use std::time::Duration;

use coop_wire::PlayerKey;

use super::spectators;
use crate::context::HubContext;
use crate::ids::Seat;
use crate::reasons::Goodbye;
use crate::runs::{self, fees};
use crate::storage::Storage;

/// A guest who has been silent for longer may never hear a goodbye.
const IN_REACH: Duration = Duration::from_secs(1);

/// For a player who is not coming back by themselves, and need not be looked for.
pub(crate) fn dismiss(cx: &mut HubContext, storage: &mut Storage, key: PlayerKey, goodbye: Goodbye) {
    let Some(seat) = cx.record.member_with(key).map(|member| member.seat) else {
        return;
    };
    let pays = cx.record.payment_by(key).is_some();
    let is_last = is_last_on_run(cx, seat);
    let member = cx.member(seat);
    // A game that has heard of the run bills itself as it leaves.
    let may_have_missed_start = pays && !member.has_loaded(member.destination);
    if may_have_missed_start {
        // If others are on the run, it is billed when they have played it.
        if is_last {
            fees::waive(cx);
        }
    } else if pays || is_last {
        fees::bill(cx, storage);
    }
    storage.edit().dismiss(key);
    free_seat(cx, seat, goodbye);
}

/// Puts out the players and spectators whom `who` picks. They do not pay for the run that they miss.
pub(crate) fn expel(cx: &mut HubContext, storage: &mut Storage, who: impl Fn(PlayerKey) -> bool, goodbye: Goodbye) {
    for seat in cx.record.seats(|member| who(member.key)).iter() {
        let key = cx.member(seat).key;
        fees::waive_for(cx, key);
        dismiss(cx, storage, key, goodbye.clone());
    }
    for link in cx.links.select(|link| who(link.key)) {
        cx.close(link, goodbye.clone());
    }
}

/// Sends the guests home. Those who are out of reach stay of the party, as they may be playing on.
pub(crate) fn send_guests_home(cx: &mut HubContext, storage: &mut Storage) {
    spectators::send_all_away(cx, Goodbye::PartyEnded);
    for seat in cx.record.seats(|member| member.key != cx.config.key).iter() {
        let key = cx.member(seat).key;
        fees::waive_for(cx, key);
        if cx.last_heard(seat).is_some_and(|heard| cx.now - heard < IN_REACH) {
            dismiss(cx, storage, key, Goodbye::PartyEnded);
        } else {
            free_seat(cx, seat, Goodbye::PartyEnded);
        }
    }
}

/// Frees a held seat. A run that ends only because its last player has not come back is not billed.
pub(super) fn give_up_seat(cx: &mut HubContext, seat: Seat) {
    if is_last_on_run(cx, seat) {
        fees::waive(cx);
    }
    free_seat(cx, seat, Goodbye::SeatGivenUp);
}

fn is_last_on_run(cx: &HubContext, seat: Seat) -> bool {
    cx.record.seats(|member| member.on_run).iter().eq([seat])
}

/// The next player in this seat must find none of its votes.
fn free_seat(cx: &mut HubContext, seat: Seat, goodbye: Goodbye) {
    if let Some((link, _)) = cx.links.of_seat(seat) {
        cx.close(link, goodbye);
    }
    runs::withdraw_from_proposal(cx, seat);
    if let Some(scene) = &mut cx.record.scene {
        scene.skips.remove(seat);
    }
    cx.record.members.retain(|member| member.seat != seat);
}
