//! One player asks another into their party.

use std::collections::BTreeMap;

use coop_wire::{Name, Time};

use super::roster::Roster;
use crate::message::{News, ToVisitor};
use crate::node::context::Context;
use crate::query::AccountId;
use crate::reasons::Rejection;
use crate::rules::INVITATION_WAIT;

#[derive(Default)]
pub(super) struct Invitations {
    /// By who is invited: by whom, and until when. A second has to wait, or a yes could go to the wrong one.
    open: BTreeMap<AccountId, (AccountId, Time)>,
    /// Those that a block has stopped, by guest and host. To the host they must seem open, for as long.
    stopped: BTreeMap<(AccountId, AccountId), Time>,
}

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
        if self.open.contains_key(&guest) || self.stopped.contains_key(&(guest, host)) {
            return Err(Rejection::HasAnInvitation(to.name.clone()));
        }
        cx.players.note_gesture(cx.now, host)?;
        cx.tell(host, &ToVisitor::News(News::InvitationSent(to.name.clone())));
        if cx.players.are_at_odds(host, guest) {
            self.stopped.insert((guest, host), cx.now + INVITATION_WAIT);
        } else {
            self.open.insert(guest, (host, cx.now + INVITATION_WAIT));
            cx.tell(guest, &ToVisitor::Invited(from.name.clone()));
        }
        Ok(())
    }

    /// Returns who has invited them.
    pub(super) fn take(&mut self, guest: AccountId) -> Option<AccountId> {
        self.open.remove(&guest).map(|(host, _)| host)
    }

    pub(super) fn forget_old(&mut self, now: Time) {
        self.open.retain(|_, (_, until)| now < *until);
        self.stopped.retain(|_, until| now < *until);
    }
}
