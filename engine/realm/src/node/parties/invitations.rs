//! One player asks another into their party, or to a duel.

use std::collections::BTreeMap;

use coop_wire::{Name, Time};

use super::roster::Roster;
use crate::mail::{Named, NodeId, Note};
use crate::message::{Footing, News, Subject, ToVisitor};
use crate::node::context::Context;
use crate::node::requests;
use crate::query::AccountId;
use crate::reasons::Rejection;
use crate::rules::INVITATION_WAIT;

pub(super) struct Invitation {
    pub(super) host: Named,
    /// Where the host is, if not here.
    pub(super) node: Option<NodeId>,
    subject: Subject,
    until: Time,
}

#[derive(Default)]
pub(super) struct Invitations {
    /// By who is invited. A second has to wait, or a yes could go to the wrong one.
    open: BTreeMap<AccountId, Invitation>,
    /// Those that a block has stopped, by guest and host. To the host they must seem open, for as long.
    stopped: BTreeMap<(AccountId, AccountId), Time>,
    /// Those that have gone to another node, likewise. That one may have dropped any of them.
    sent: BTreeMap<(AccountId, AccountId), Time>,
}

impl Invitations {
    pub(super) fn invite(
        &mut self,
        cx: &mut Context,
        roster: &Roster,
        host: AccountId,
        typed: &Name,
    ) -> Result<(), Rejection> {
        let (party, _) = roster.find(host).expect("they are online");
        let from = cx.players.of(host).expect("they are online").named();
        let is_full = roster.members(party).len() >= cx.info.seat_count();
        let Ok(guest) = cx.players.online_named(typed) else {
            if is_full {
                return Err(Rejection::PartyIsFull);
            }
            cx.players.note_gesture(cx.now, host)?;
            let link = cx.players.link_of(host).expect("they are online");
            return requests::send_note(cx, link, typed, Note::Invitation(from));
        };
        let (guests_party, to) = roster.find(guest).expect("they are online");
        if guests_party == party && guest != host {
            return Err(Rejection::InYourParty(to.name.clone()));
        }
        if is_full {
            return Err(Rejection::PartyIsFull);
        }
        self.ask(cx, host, guest, Subject::Party)
    }

    /// Both are on this node.
    pub(super) fn ask(
        &mut self,
        cx: &mut Context,
        host: AccountId,
        guest: AccountId,
        subject: Subject,
    ) -> Result<(), Rejection> {
        let [from, to] = [host, guest].map(|account| cx.players.of(account).expect("they are online").named());
        if guest == host {
            return Err(Rejection::Yourself);
        }
        if self.open.contains_key(&guest) || self.stopped.contains_key(&(guest, host)) {
            return Err(Rejection::HasAnInvitation(to.name));
        }
        cx.players.note_gesture(cx.now, host)?;
        cx.tell(host, &ToVisitor::News(News::InvitationSent(to.name)));
        if cx.players.are_at_odds(host, guest) {
            self.stopped.insert((guest, host), cx.now + INVITATION_WAIT);
        } else {
            self.pass_on(cx, (None, from), guest, subject);
        }
        Ok(())
    }

    /// `node` is where the host is, if not here.
    pub(super) fn pass_on(
        &mut self,
        cx: &mut Context,
        (node, host): (Option<NodeId>, Named),
        guest: AccountId,
        subject: Subject,
    ) {
        if !self.open.contains_key(&guest) && !cx.players.are_at_odds(host.id, guest) {
            cx.tell(guest, &ToVisitor::Invited(host.name.clone(), subject));
            self.open.insert(guest, Invitation { host, node, subject, until: cx.now + INVITATION_WAIT });
        }
    }

    /// It is on its way to another node. A guest who says yes comes here with that.
    pub(super) fn note_sent(&mut self, cx: &mut Context, host: Named, guest: Named) {
        cx.tell(host.id, &ToVisitor::News(News::InvitationSent(guest.name)));
        self.sent.insert((guest.id, host.id), cx.now + INVITATION_WAIT);
    }

    /// False if there is none.
    pub(super) fn take_sent(&mut self, guest: AccountId, host: AccountId) -> bool {
        self.sent.remove(&(guest, host)).is_some()
    }

    pub(super) fn take(&mut self, guest: AccountId) -> Option<Invitation> {
        self.open.remove(&guest)
    }

    /// With its challenger. An invitation to a party stays.
    pub(super) fn take_challenge(&mut self, guest: AccountId) -> Option<(Named, Footing)> {
        let Subject::Duel(footing) = self.open.get(&guest)?.subject else {
            return None;
        };
        Some((self.take(guest)?.host, footing))
    }

    pub(super) fn forget_old(&mut self, now: Time) {
        self.open.retain(|_, invitation| now < invitation.until);
        self.stopped.retain(|_, until| now < *until);
        self.sent.retain(|_, until| now < *until);
    }
}
