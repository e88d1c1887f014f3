//! Who is in which party. Every player is in one, if only by themselves.

use std::collections::BTreeMap;
use std::time::Duration;

use coop_party::{SEAT_HOLD, Seat};
use coop_wire::{Name, ParticipantSet, Time};

use crate::mail::Named;
use crate::node::context::Context;
use crate::query::{AccountId, Entry, PartyId, StoredParty};

/// One who follows their party to this node is shown as online for this long before they are here.
const JOURNEY: Duration = Duration::from_secs(5);

pub(super) struct Member {
    pub(super) account: AccountId,
    pub(super) seat: Seat,
    pub(super) name: Name,
    /// While their seat is held.
    gone_since: Option<Time>,
    /// They have yet to be on this node.
    is_on_the_way: bool,
    /// The database has them in this party.
    is_stored: bool,
}

impl Member {
    pub(super) fn is_online(&self) -> bool {
        self.gone_since.is_none()
    }

    pub(super) fn seems_online(&self, now: Time) -> bool {
        self.gone_since.is_none_or(|since| self.is_on_the_way && now - since < JOURNEY)
    }
}

#[derive(Default)]
pub(super) struct Roster {
    /// In each, the one who has been in it for longest comes first.
    parties: BTreeMap<PartyId, Vec<Member>>,
    party_of: BTreeMap<AccountId, PartyId>,
}

impl Roster {
    pub(super) fn ids(&self) -> impl Iterator<Item = PartyId> {
        self.parties.keys().copied()
    }

    /// None if it has gone.
    pub(super) fn members(&self, party: PartyId) -> &[Member] {
        self.parties.get(&party).map_or(&[], Vec::as_slice)
    }

    pub(super) fn find(&self, account: AccountId) -> Option<(PartyId, &Member)> {
        let party = *self.party_of.get(&account)?;
        Some((party, self.members(party).iter().find(|member| member.account == account)?))
    }

    pub(super) fn leader(&self, party: PartyId) -> Option<&Member> {
        self.members(party).iter().find(|member| member.is_online())
    }

    pub(super) fn online_seats(&self, party: PartyId) -> ParticipantSet {
        self.members(party).iter().filter(|member| member.is_online()).map(|member| member.seat).collect()
    }

    /// To another node. That would forfeit a member's duel.
    pub(super) fn can_move(&self, cx: &Context, party: PartyId) -> bool {
        self.members(party).iter().filter_map(|member| cx.players.of(member.account)).all(|player| !player.is_at_a_duel)
    }

    /// Whether they would all fit in `party`, and none of them is at odds with one of it.
    pub(super) fn has_room_for(&self, cx: &Context, party: PartyId, newcomers: &[AccountId]) -> bool {
        let members = self.members(party);
        let is_welcome = |&newcomer: &AccountId| members.iter().all(|it| !cx.players.are_at_odds(it.account, newcomer));
        !members.is_empty()
            && members.len() + newcomers.len() <= cx.info.seat_count()
            && newcomers.iter().all(is_welcome)
    }

    /// They have logged in. `stored` is the party that the database has them in.
    pub(super) fn welcome(&mut self, cx: &mut Context, account: AccountId, stored: Option<StoredParty>) {
        if let Some(stored) = stored.filter(|_| !self.party_of.contains_key(&account)) {
            self.hold_seats_for(cx, account, stored);
        }
        let Some(&party) = self.party_of.get(&account) else {
            let own = PartyId(cx.next_id());
            return self.add(cx, account, own);
        };
        let member = self.member_mut(account).expect("their seat is held");
        member.gone_since = None;
        member.is_on_the_way = false;
        cx.players.of_mut(account).expect("they are online").party = party;
    }

    /// For a party that has come from another node, or from before a restart.
    fn hold_seats_for(&mut self, cx: &mut Context, first: AccountId, StoredParty { id, members }: StoredParty) {
        let is_here = self.parties.contains_key(&id);
        for member in members.into_iter().filter(|member| !is_here || member.id == first) {
            let is_free = !self.party_of.contains_key(&member.id) && !cx.payroll.has_them_leaving_a_party(member.id);
            if is_free && self.members(id).len() < cx.info.seat_count() {
                let member = self.seat(cx, member, id);
                member.gone_since = Some(cx.now);
                member.is_on_the_way = true;
                member.is_stored = true;
            } else {
                cx.payroll.push(Entry::LeftParty(member.id, id));
            }
        }
    }

    /// For one who is online and in no party. It is made if need be.
    pub(super) fn add(&mut self, cx: &mut Context, account: AccountId, party: PartyId) {
        let player = cx.players.of_mut(account).expect("only one who is online joins a party");
        player.party = party;
        let named = player.named();
        self.seat(cx, named, party);
        if self.members(party).len() > 1 {
            self.store(cx, party);
        }
    }

    /// One who is alone in the plaza has nothing to come back to, and is not stored.
    pub(super) fn store(&mut self, cx: &mut Context, party: PartyId) {
        for member in self.parties.get_mut(&party).into_iter().flatten().filter(|member| !member.is_stored) {
            member.is_stored = true;
            cx.payroll.push(Entry::JoinedParty(member.account, party));
        }
    }

    fn seat(&mut self, cx: &Context, Named { id: account, name }: Named, party: PartyId) -> &mut Member {
        self.party_of.insert(account, party);
        let members = self.parties.entry(party).or_default();
        let mut seats = Seat::first(cx.info.seat_count());
        let seat =
            seats.find(|&seat| members.iter().all(|it| it.seat != seat)).expect("nobody is added to a full party");
        members.push_mut(Member { account, seat, name, gone_since: None, is_on_the_way: false, is_stored: false })
    }

    /// It has moved to another node, and stays as it is in the database.
    pub(super) fn take_party(&mut self, party: PartyId) -> Vec<AccountId> {
        self.party_of.retain(|_, theirs| *theirs != party);
        self.parties.remove(&party).into_iter().flatten().map(|member| member.account).collect()
    }

    pub(super) fn remove(&mut self, cx: &mut Context, account: AccountId) {
        let Some(party) = self.party_of.remove(&account) else {
            return;
        };
        let members = self.parties.get_mut(&party).expect("each account's party is there");
        if members.extract_if(.., |member| member.account == account).any(|member| member.is_stored) {
            cx.payroll.push(Entry::LeftParty(account, party));
        }
        if members.is_empty() {
            self.parties.remove(&party);
        }
    }

    pub(super) fn hold_seat(&mut self, now: Time, account: AccountId) {
        if let Some(member) = self.member_mut(account) {
            member.gone_since = Some(now);
        }
    }

    pub(super) fn overdue(&self, now: Time) -> Vec<AccountId> {
        let members = self.parties.values().flatten();
        members.filter(|it| it.gone_since.is_some_and(|since| now - since >= SEAT_HOLD)).map(|it| it.account).collect()
    }

    fn member_mut(&mut self, account: AccountId) -> Option<&mut Member> {
        self.parties.get_mut(self.party_of.get(&account)?)?.iter_mut().find(|member| member.account == account)
    }
}
