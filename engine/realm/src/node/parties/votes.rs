//! From a proposal to the start of its run: the answers, and then the database's word.

use std::collections::BTreeMap;

use coop_party::{Cancellation, PROPOSAL_WAIT, Proposal, Seat, Verdict, verdict};
use coop_wire::{ChatLine, Time};

use super::roster::Roster;
use crate::mail::Agreement;
use crate::message::{News, ToVisitor};
use crate::node::adventures::Plan;
use crate::node::context::Context;
use crate::node::links::Asker;
use crate::query::{AccountId, PartyId, Payment, Query, RunId};
use crate::rules::Offer;

struct Vote {
    proposal: Proposal,
    offer: Offer,
    deadline: Time,
}

struct Starting {
    plan: Plan,
    /// If the run has a price.
    payer: Option<AccountId>,
}

#[derive(Default)]
pub(super) struct Votes {
    open: BTreeMap<PartyId, Vote>,
    /// Agreed on, and with the database.
    starting: BTreeMap<PartyId, Starting>,
}

impl Votes {
    /// With its title.
    pub(super) fn proposal_of(&self, party: PartyId) -> Option<(Proposal, ChatLine)> {
        self.open.get(&party).map(|vote| (vote.proposal, vote.offer.title.clone()))
    }

    pub(super) fn is_open(&self, party: PartyId) -> bool {
        self.open.contains_key(&party)
    }

    pub(super) fn is_starting(&self, party: PartyId) -> bool {
        self.starting.contains_key(&party)
    }

    pub(super) fn is_setting_out(&self, party: PartyId, account: AccountId) -> bool {
        self.starting.get(&party).is_some_and(|it| it.plan.players.values().any(|&player| player == account))
    }

    /// The first of those who are for it proposes it, and pays.
    pub(super) fn open(&mut self, cx: &mut Context, party: PartyId, offer: Offer, backers: &[Seat]) {
        let mut proposal = Proposal::new(cx.next_serial(), offer.location, offer.terms, backers[0]);
        for &seat in backers {
            proposal.set_answer(seat, Some(true));
        }
        self.open.insert(party, Vote { proposal, offer, deadline: cx.now + PROPOSAL_WAIT });
    }

    /// False if there is nothing to answer.
    pub(super) fn answer(&mut self, party: PartyId, seat: Seat, yes: bool) -> bool {
        self.open.get_mut(&party).map(|vote| vote.proposal.set_answer(seat, Some(yes))).is_some()
    }

    /// The player in `seat` is leaving the party. Whoever gets it next has not answered, and pays for nothing.
    pub(super) fn withdraw(&mut self, cx: &mut Context, roster: &Roster, party: PartyId, seat: Seat) {
        if let Some(Starting { plan, payer }) = self.starting.get_mut(&party)
            && let Some(leaver) = plan.players.remove(&seat)
            && Some(leaver) == *payer
        {
            // The others must not play on the price of one who never set out.
            plan.players.clear();
            self.cancel(cx, roster, party, Some(seat), Cancellation::Left);
        }
        match self.open.get_mut(&party) {
            Some(vote) if vote.proposal.by == seat => self.cancel(cx, roster, party, Some(seat), Cancellation::Left),
            Some(vote) => vote.proposal.set_answer(seat, None),
            None => {}
        }
    }

    pub(super) fn decide(&mut self, cx: &mut Context, roster: &Roster) -> Vec<(PartyId, Agreement)> {
        let mut agreed = Vec::new();
        for party in Vec::from_iter(self.open.keys().copied()) {
            let vote = &self.open[&party];
            let leader = roster.leader(party).map_or(vote.proposal.by, |leader| leader.seat);
            match verdict(&vote.proposal, roster.online_seats(party), leader, cx.now >= vote.deadline) {
                Verdict::Open => {}
                Verdict::Cancelled(seat, why) => self.cancel(cx, roster, party, Some(seat), why),
                Verdict::Agreed => agreed.push((party, self.take_agreement(roster, party))),
            }
        }
        agreed
    }

    fn take_agreement(&mut self, roster: &Roster, party: PartyId) -> Agreement {
        let Vote { proposal, offer, .. } = self.open.remove(&party).expect("it was just agreed on");
        let members = roster.members(party).iter();
        let payer = members.clone().find(|member| member.seat == proposal.by).expect("its maker has said yes").account;
        let players =
            members.filter(|member| proposal.yes.contains(member.seat)).map(|member| member.account).collect();
        Agreement { offer, payer, players }
    }

    /// The database has answered. A plan that has been called off has no players.
    pub(super) fn take_plan(&mut self, party: PartyId) -> Plan {
        self.starting.remove(&party).expect("a plan waits for each query").plan
    }

    fn cancel(
        &mut self,
        cx: &mut Context,
        roster: &Roster,
        party: PartyId,
        because_of: Option<Seat>,
        why: Cancellation,
    ) {
        self.open.remove(&party);
        let members = roster.members(party);
        let who = members.iter().find(|member| Some(member.seat) == because_of).map(|member| member.name.clone());
        let news = ToVisitor::News(News::ProposalCancelled(who, why));
        for member in members {
            cx.tell(member.account, &news);
        }
    }

    /// Those of its players who have left the party since are left out.
    pub(super) fn ask_to_start(&mut self, cx: &mut Context, roster: &Roster, party: PartyId, agreement: Agreement) {
        let Agreement { offer, payer, players } = agreement;
        let backers = roster.members(party).iter().filter(|member| players.contains(&member.account));
        let players = BTreeMap::from_iter(backers.map(|member| (member.seat, member.account)));
        let Some(payer) = cx.players.of(payer).filter(|payer| payer.party == party).map(|payer| payer.lease) else {
            return self.cancel(cx, roster, party, None, Cancellation::Left);
        };
        let payment = offer.terms.price.map(|price| Payment { run: RunId(cx.next_id()), payer, price });
        cx.links.ask(Asker::Party(party), Query::StartRun(payment));
        let plan = Plan { offer, players, fee: payment.map(|payment| payment.run) };
        self.starting.insert(party, Starting { plan, payer: payment.map(|payment| payment.payer.account) });
    }
}
