//! One player asks another into their party.

use std::collections::BTreeMap;

use coop_wire::{Name, Time};

use super::roster::Roster;
use crate::message::{News, ToVisitor};
use crate::node::context::Context;
use crate::query::AccountId;
use crate::reasons::Rejection;
use crate::rules::INVITATION_WAIT;

/// By who is invited: by whom, and until when. A second has to wait, or a yes could go to the wrong one.
#[derive(Default)]
pub(super) struct Invitations(BTreeMap<AccountId, (AccountId, Time)>);

impl Invitations {
    pub(super) fn invite(
        &mut self,
        cx: &mut Context,
        roster: &Roster,
        host: AccountId,
        typed: &Name,
    ) -> Result<(), Rejection> {
        let guest = cx.players.online_named(typed)?;
        let [(party, from), (guests_party, to)] = [host, guest].map(|it| roster.find(it).expect("both are online"));
        if guest == host {
            return Err(Rejection::Yourself);
        }
        if guests_party == party {
            return Err(Rejection::InYourParty(to.name.clone()));
        }
        if roster.members(party).len() >= cx.info.seat_count() {
            return Err(Rejection::PartyIsFull);
        }
        if self.0.contains_key(&guest) {
            return Err(Rejection::HasAnInvitation(to.name.clone()));
        }
        cx.players.note_gesture(cx.now, host)?;
        cx.tell(host, &ToVisitor::News(News::InvitationSent(to.name.clone())));
        // One who has been blocked is not told so.
        if !cx.players.are_at_odds(host, guest) {
            self.0.insert(guest, (host, cx.now + INVITATION_WAIT));
            cx.tell(guest, &ToVisitor::Invited(from.name.clone()));
        }
        Ok(())
    }

    /// Returns who has invited them.
    pub(super) fn take(&mut self, guest: AccountId) -> Option<AccountId> {
        self.0.remove(&guest).map(|(host, _)| host)
    }

    pub(super) fn forget_old(&mut self, now: Time) {
        self.0.retain(|_, (_, until)| now < *until);
    }
}
