//! Who is in which party. Every player is in one, if only by themselves.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use coop_party::{SEAT_HOLD, Seat};
use coop_wire::{Name, ParticipantSet, Time};

use crate::node::context::Context;
use crate::query::{AccountId, Entry, PartyId};

/// For this long after a start, those who come back are put in the parties that they were in.
const REGROUPING: Duration = Duration::from_mins(5);

pub(super) struct Member {
    pub(super) account: AccountId,
    pub(super) seat: Seat,
    pub(super) name: Name,
    /// While their seat is held.
    gone_since: Option<Time>,
    /// The database has them in this party.
    is_stored: bool,
}

impl Member {
    pub(super) fn is_online(&self) -> bool {
        self.gone_since.is_none()
    }
}

pub(super) struct Roster {
    /// In each, the one who has been in it for longest comes first.
    parties: BTreeMap<PartyId, Vec<Member>>,
    party_of: BTreeMap<AccountId, PartyId>,
    regrouping_ends: Time,
    /// Those who have come back by then. What the database says of them is out of date from there on.
    regrouped: BTreeSet<AccountId>,
}

impl Roster {
    pub(super) fn new(now: Time) -> Self {
        Self {
            parties: BTreeMap::new(),
            party_of: BTreeMap::new(),
            regrouping_ends: now + REGROUPING,
            regrouped: BTreeSet::new(),
        }
    }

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

    /// Whether they would all fit in `party`, and none of them is at odds with one of it.
    pub(super) fn has_room_for(&self, cx: &Context, party: PartyId, newcomers: &[AccountId]) -> bool {
        let members = self.members(party);
        let is_welcome = |&newcomer: &AccountId| members.iter().all(|it| !cx.players.are_at_odds(it.account, newcomer));
        !members.is_empty()
            && members.len() + newcomers.len() <= cx.info.seat_count()
            && newcomers.iter().all(is_welcome)
    }

    /// They have logged in. `stored` is the party that the database has them in.
    pub(super) fn welcome(&mut self, cx: &mut Context, account: AccountId, stored: Option<PartyId>) {
        let is_regrouping = cx.now < self.regrouping_ends && self.regrouped.insert(account);
        if let Some(&party) = self.party_of.get(&account) {
            self.member_mut(account).expect("their seat is held").gone_since = None;
            cx.players.of_mut(account).expect("they are online").party = party;
            return;
        }
        let former = stored.filter(|&party| is_regrouping && self.members(party).len() < cx.info.seat_count());
        if stored.is_some() {
            cx.payroll.push(Entry::Party(account, None));
        }
        let party = former.unwrap_or_else(|| PartyId(cx.next_id()));
        self.add(cx, account, party);
    }

    /// For one who is online and in no party. It is made if need be.
    pub(super) fn add(&mut self, cx: &mut Context, account: AccountId, party: PartyId) {
        let player = cx.players.of_mut(account).expect("only one who is online joins a party");
        player.party = party;
        let members = self.parties.entry(party).or_default();
        let mut seats = Seat::first(cx.info.seat_count());
        let seat =
            seats.find(|&seat| members.iter().all(|it| it.seat != seat)).expect("nobody is added to a full party");
        members.push(Member { account, seat, name: player.name.clone(), gone_since: None, is_stored: false });
        self.party_of.insert(account, party);
        if members.len() > 1 {
            for member in members.iter_mut().filter(|member| !member.is_stored) {
                member.is_stored = true;
                cx.payroll.push(Entry::Party(member.account, Some(party)));
            }
        }
    }

    pub(super) fn remove(&mut self, cx: &mut Context, account: AccountId) {
        let Some(party) = self.party_of.remove(&account) else {
            return;
        };
        let members = self.parties.get_mut(&party).expect("each account's party is there");
        if members.extract_if(.., |member| member.account == account).any(|member| member.is_stored) {
            cx.payroll.push(Entry::Party(account, None));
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
