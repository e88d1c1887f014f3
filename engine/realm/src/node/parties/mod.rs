//! Parties among strangers: how they form, and what they set out on.

mod board;
mod invitations;
mod moves;
mod queue;
mod roster;
mod votes;

use std::collections::BTreeMap;

use coop_party::{LinkId, Seat};
use coop_wire::{ChatLine, Name, Time, WireError};

use self::board::Board;
use self::invitations::{Invitation, Invitations};
use self::moves::Moves;
use self::queue::Queue;
use self::roster::{Member, Roster};
use self::votes::Votes;
use super::adventures::Adventure;
use super::context::Context;
use super::requests;
use crate::mail::{Named, NodeId, Note, Purpose};
use crate::message::{
    BoardEntry, Errand, Footing, Mate, News, PartyRequest, PartyView, Reply, Subject, ToVisitor, ToZone, Wish,
};
use crate::query::{AccountId, Entry, PartyId, StoredParty};
use crate::reasons::{Refusal, Rejection};
use crate::rules::Offer;

#[derive(Default)]
pub(super) struct Parties {
    roster: Roster,
    invitations: Invitations,
    board: Board,
    queue: Queue,
    votes: Votes,
    moves: Moves,
    adventures: BTreeMap<PartyId, Adventure>,
    /// What each was last told of itself.
    published: BTreeMap<PartyId, PartyView>,
}

/// Who has sent a request.
#[derive(Clone, Copy)]
struct Sender {
    link: LinkId,
    account: AccountId,
    party: PartyId,
    seat: Seat,
}

/// Coming and going, and what the node asks.
impl Parties {
    pub(super) fn welcome(&mut self, cx: &mut Context, account: AccountId, stored: Option<StoredParty>) {
        self.roster.welcome(cx, account, stored);
        let (party, _) = self.roster.find(account).expect("they have just been given a seat");
        self.published.remove(&party);
    }

    pub(super) fn hold_seat(&mut self, cx: &mut Context, account: AccountId, link: LinkId) {
        self.roster.hold_seat(cx.now, account);
        self.invitations.take(account);
        if let Some(adventure) = self.adventure_for(account) {
            adventure.leave(cx, link);
        }
    }

    pub(super) fn holds_seat_for(&self, account: AccountId) -> bool {
        self.roster.find(account).is_some()
    }

    /// From their party and its run. One who is online must be given another party at once.
    pub(super) fn remove(&mut self, cx: &mut Context, account: AccountId) {
        let Some((party, &Member { seat, .. })) = self.roster.find(account) else {
            return;
        };
        self.votes.withdraw(cx, &self.roster, party, seat);
        if let Some(adventure) = self.adventures.get_mut(&party) {
            adventure.dismiss(cx, seat);
        }
        self.roster.remove(cx, account);
    }

    pub(super) fn accounts_with(&self, account: AccountId) -> Vec<AccountId> {
        let members = self.roster.find(account).map_or(&[][..], |(party, _)| self.roster.members(party));
        members.iter().map(|member| member.account).collect()
    }

    pub(super) fn adventures(&self) -> impl Iterator<Item = &Adventure> {
        self.adventures.values()
    }

    /// The one that they are on.
    pub(super) fn adventure_for(&mut self, account: AccountId) -> Option<&mut Adventure> {
        let (party, _) = self.roster.find(account)?;
        self.adventures.get_mut(&party).filter(|adventure| adventure.has(account))
    }

    pub(super) fn accounts_on_run_with(&mut self, account: AccountId) -> Vec<AccountId> {
        self.adventure_for(account).map(|adventure| adventure.accounts().collect()).unwrap_or_default()
    }

    /// Or about to be.
    pub(super) fn is_on_run(&self, account: AccountId) -> bool {
        self.roster.find(account).is_some_and(|(party, _)| {
            self.votes.is_setting_out(party, account) || self.adventures.get(&party).is_some_and(|it| it.has(account))
        })
    }

    /// They are on a run, or their party has begun something that may take them out of the plaza.
    pub(super) fn may_take_away(&self, account: AccountId) -> bool {
        let is_stirring =
            |party| self.votes.is_open(party) || self.queue.offer_of(party).is_some() || self.moves.has(party);
        self.is_on_run(account) || self.roster.find(account).is_some_and(|(party, _)| is_stirring(party))
    }

    pub(super) fn challenge(
        &mut self,
        cx: &mut Context,
        host: AccountId,
        guest: AccountId,
        footing: Footing,
    ) -> Result<(), Rejection> {
        self.invitations.ask(cx, host, guest, Subject::Duel(footing))
    }

    pub(super) fn take_challenge(&mut self, guest: AccountId) -> Option<(Named, Footing)> {
        self.invitations.take_challenge(guest)
    }

    pub(super) fn take_down_post_of(&mut self, account: AccountId) {
        self.board.take_down_post_of(account);
    }

    pub(super) fn handle_datagram(&mut self, cx: &mut Context, link: LinkId, bytes: &[u8]) -> Result<(), WireError> {
        let Sender { account, .. } = self.sender(cx, link);
        self.adventure_for(account).map_or(Ok(()), |adventure| adventure.handle_datagram(cx, link, bytes))
    }

    pub(super) fn handle_zone_message(
        &mut self,
        cx: &mut Context,
        link: LinkId,
        message: ToZone,
    ) -> Result<(), WireError> {
        let Sender { account, .. } = self.sender(cx, link);
        self.adventure_for(account).map_or(Ok(()), |adventure| adventure.handle_message(cx, link, message))
    }

    /// The database has said yes to the party's run.
    pub(super) fn start(&mut self, cx: &mut Context, party: PartyId) {
        let plan = self.votes.take_plan(party);
        if !plan.players.is_empty() {
            self.roster.store(cx, party);
            self.adventures.insert(party, Adventure::new(cx, plan));
        } else if let Some(run) = plan.fee {
            cx.payroll.push(Entry::FeeReturned(run));
        }
    }

    pub(super) fn cancel_start(&mut self, cx: &mut Context, party: PartyId, why: Rejection) {
        let plan = self.votes.take_plan(party);
        // A commit whose answer was lost may have taken the price.
        if let Some(run) = plan.fee.filter(|_| why == Rejection::DatabaseAway) {
            cx.payroll.push(Entry::FeeReturned(run));
        }
        for &account in plan.players.values() {
            cx.tell(account, &ToVisitor::Rejected(why.clone()));
        }
    }

    pub(super) fn tick(&mut self, cx: &mut Context) {
        for account in self.roster.overdue(cx.now) {
            self.remove(cx, account);
        }
        self.invitations.forget_old(cx.now);
        self.board.tidy(cx, &self.roster);
        for ticket in self.queue.take_ready(cx, &self.roster) {
            let seats = ticket.askers.iter().filter_map(|&asker| self.roster.find(asker)).map(|(_, it)| it.seat);
            self.votes.open(cx, ticket.party, ticket.offer, &Vec::from_iter(seats));
        }
        for (party, agreement) in self.votes.decide(cx, &self.roster) {
            match self.better_node_for(cx, party) {
                Some(node) => self.moves.begin(cx, &self.roster, party, node, Purpose::Run(agreement)),
                None => self.votes.ask_to_start(cx, &self.roster, party, agreement),
            }
        }
        self.tend_moves(cx);
        self.adventures.retain(|_, adventure| adventure.tick(cx));
        self.publish(cx);
    }

    fn publish(&mut self, cx: &mut Context) {
        self.published.retain(|&party, _| !self.roster.members(party).is_empty());
        for party in self.roster.ids() {
            let view = self.view(cx, party);
            if self.published.get(&party) != Some(&view) {
                let links = self.roster.members(party).iter().filter_map(|member| cx.players.link_of(member.account));
                cx.links.send_to_all(links, &ToVisitor::Party(view.clone()));
                self.published.insert(party, view);
            }
        }
    }

    fn view(&self, cx: &Context, party: PartyId) -> PartyView {
        let adventure = self.adventures.get(&party);
        let mate = |member: &Member| Mate {
            seat: member.seat,
            name: member.name.clone(),
            loadout: cx.players.of(member.account).map(|player| player.loadout).unwrap_or_default(),
            is_online: member.seems_online(cx.now),
            on_run: adventure.is_some_and(|adventure| adventure.has(member.account)),
        };
        PartyView {
            mates: self.roster.members(party).iter().map(mate).collect(),
            proposal: self.votes.proposal_of(party),
            run: adventure.map(Adventure::view),
            queued_for: self.queue.offer_of(party).map(|offer| offer.title.clone()),
            is_posted: self.board.has(party),
        }
    }

    fn sender(&self, cx: &Context, link: LinkId) -> Sender {
        let account = cx.players.get(link).expect("only players send").lease.account;
        let (party, member) = self.roster.find(account).expect("every player is in a party");
        Sender { link, account, party, seat: member.seat }
    }
}

/// The realm's other nodes.
impl Parties {
    pub(super) fn posts(&self) -> Vec<(BoardEntry, Vec<AccountId>)> {
        self.board.posts(&self.roster)
    }

    pub(super) fn tickets(&self, cx: &Context) -> Vec<(Offer, usize)> {
        self.queue.tickets(cx, &self.roster)
    }

    pub(super) fn note_invitation_sent(&mut self, cx: &mut Context, host: Named, guest: Named) {
        self.invitations.note_sent(cx, host, guest);
    }

    pub(super) fn pass_on_invitation(&mut self, cx: &mut Context, (node, host): (NodeId, Named), guest: AccountId) {
        self.invitations.pass_on(cx, (Some(node), host), guest, Subject::Party);
    }

    pub(super) fn note_declined(&mut self, cx: &mut Context, host: AccountId, guest: Named) {
        self.invitations.take_sent(guest.id, host);
        cx.tell(host, &ToVisitor::News(News::InvitationDeclined(guest.name)));
    }

    /// They have said yes on another node.
    pub(super) fn accept_from_elsewhere(
        &mut self,
        cx: &mut Context,
        link: LinkId,
        host: AccountId,
    ) -> Result<(), Rejection> {
        let guest = self.sender(cx, link);
        if !self.invitations.take_sent(guest.account, host) {
            return Err(Rejection::NoInvitation);
        }
        let (party, _) = self.roster.find(host).ok_or(Rejection::NoRoomFor)?;
        self.join(cx, guest, party)
    }

    pub(super) fn has_waited_in_vain(&self, now: Time) -> bool {
        self.moves.has_waited_in_vain(now)
    }

    pub(super) fn expect(&mut self, cx: &Context, party: PartyId, purpose: Purpose) {
        self.moves.expect(cx.now, party, purpose);
    }

    pub(super) fn finish_move(&mut self, cx: &mut Context, party: PartyId, is_stored: bool) {
        if !self.moves.finish(cx, &mut self.roster, party, is_stored) {
            // Its members may be in the database now, and have to be taken out when they leave.
            self.roster.store(cx, party);
        }
    }

    fn tend_moves(&mut self, cx: &mut Context) {
        for (party, purpose) in self.moves.take_arrived(cx, &self.roster) {
            let is_in_it = |&account: &AccountId| cx.players.of(account).is_some_and(|player| player.party == party);
            match purpose {
                _ if !self.is_idle(party) => {}
                Purpose::Run(agreement) => {
                    self.queue.leave(party);
                    self.votes.ask_to_start(cx, &self.roster, party, agreement);
                }
                Purpose::Queue(offer, askers) if let Some(asker) = askers.iter().copied().find(is_in_it) => {
                    self.enter_queue(cx, party, asker, offer);
                }
                Purpose::Queue(..) | Purpose::Stay => {}
            }
        }
        if self.moves.has_just_failed(cx.now) {
            return;
        }
        for (node, ticket) in self.queue.take_those_with_company_elsewhere(cx, &self.roster) {
            self.moves.begin(cx, &self.roster, ticket.party, node, Purpose::Queue(ticket.offer, ticket.askers));
        }
        if cx.is_draining {
            self.pass_idle_parties_on(cx);
        }
    }

    fn pass_idle_parties_on(&mut self, cx: &mut Context) {
        let idle = self.roster.ids().filter(|&party| self.is_idle(party) && self.roster.leader(party).is_some());
        for party in Vec::from_iter(idle) {
            if let Some(node) = self.better_node_for(cx, party) {
                let purpose = self.queue.take(party).map_or(Purpose::Stay, |it| Purpose::Queue(it.offer, it.askers));
                self.moves.begin(cx, &self.roster, party, node, purpose);
            }
        }
    }

    fn better_node_for(&self, cx: &Context, party: PartyId) -> Option<NodeId> {
        cx.better_node_for(self.roster.members(party).len()).filter(|_| self.roster.can_move(cx, party))
    }

    fn is_under_way(&self, party: PartyId) -> bool {
        self.adventures.contains_key(&party) || self.votes.is_starting(party) || self.moves.has(party)
    }

    fn is_idle(&self, party: PartyId) -> bool {
        !self.is_under_way(party) && !self.votes.is_open(party)
    }
}

/// What a player asks for.
impl Parties {
    pub(super) fn handle_request(
        &mut self,
        cx: &mut Context,
        link: LinkId,
        request: PartyRequest,
    ) -> Result<(), Rejection> {
        let sender = self.sender(cx, link);
        cx.players.note_request(cx.now, sender.account)?;
        match request {
            PartyRequest::Invite(name) => self.invitations.invite(cx, &self.roster, sender.account, &name),
            PartyRequest::AnswerInvitation(yes) => self.answer_invitation(cx, sender, yes),
            PartyRequest::Part => self.part(cx, sender),
            PartyRequest::Remove(name) => self.put_out(cx, sender, &name),
            PartyRequest::Post(text) => self.post(cx, sender, text),
            PartyRequest::Board => {
                let entries = self.board.list(cx, &self.roster, sender.account);
                cx.links.send(link, &ToVisitor::Reply(Reply::Board(entries)));
                Ok(())
            }
            PartyRequest::Apply(leader) => {
                match (self.board.party_led_by(cx, &leader), board::node_that_lists(cx, &leader)) {
                    (Err(_), Some(node)) => self.join_elsewhere(cx, sender, node, Errand::Apply(leader)),
                    (party, _) => self.join(cx, sender, party?),
                }
            }
            PartyRequest::Queue(wish) => self.queue_for(cx, sender, wish),
            PartyRequest::Propose(wish) => {
                let offer = self.offer(cx, sender, &wish)?;
                self.queue.leave(sender.party);
                self.votes.open(cx, sender.party, offer, &[sender.seat]);
                Ok(())
            }
            PartyRequest::Answer(yes) => self.answer(cx, sender, yes),
            PartyRequest::Return => {
                self.adventure_for(sender.account).ok_or(Rejection::InThePlaza)?.dismiss(cx, sender.seat);
                Ok(())
            }
        }
    }

    fn answer_invitation(&mut self, cx: &mut Context, guest: Sender, yes: bool) -> Result<(), Rejection> {
        let Invitation { host, node, .. } = self.invitations.take(guest.account).ok_or(Rejection::NoInvitation)?;
        let named = cx.players.get(guest.link).expect("only players answer").named();
        match (yes, node) {
            (true, None) => {
                let (party, _) = self.roster.find(host.id).ok_or(Rejection::NoRoomFor)?;
                self.join(cx, guest, party)
            }
            (true, Some(node)) => self.join_elsewhere(cx, guest, node, Errand::Accept(host.id)),
            (false, None) => {
                self.note_declined(cx, host.id, named);
                Ok(())
            }
            (false, Some(_)) => requests::send_note(cx, guest.link, &host.name, Note::Declined(named)),
        }
    }

    /// They go to that node, and ask there.
    fn join_elsewhere(&self, cx: &mut Context, sender: Sender, node: NodeId, errand: Errand) -> Result<(), Rejection> {
        if self.is_on_run(sender.account) {
            return Err(Rejection::OnARun);
        }
        let contact = cx.peers.contact_of(node).ok_or(Rejection::NoRoomFor)?;
        cx.sent_away.push((sender.account, Refusal::Elsewhere(contact, errand)));
        Ok(())
    }

    fn join(&mut self, cx: &mut Context, sender: Sender, party: PartyId) -> Result<(), Rejection> {
        if self.is_on_run(sender.account) {
            return Err(Rejection::OnARun);
        }
        if party == sender.party || !self.roster.has_room_for(cx, party, &[sender.account]) {
            return Err(Rejection::NoRoomFor);
        }
        self.move_to(cx, sender.account, party);
        Ok(())
    }

    fn move_to(&mut self, cx: &mut Context, account: AccountId, party: PartyId) {
        self.remove(cx, account);
        if cx.players.of(account).is_some() {
            self.roster.add(cx, account, party);
            self.published.remove(&party);
            cx.unplaced.insert(account);
        }
    }

    fn part(&mut self, cx: &mut Context, sender: Sender) -> Result<(), Rejection> {
        if self.roster.members(sender.party).len() < 2 {
            return Err(Rejection::NotInAParty);
        }
        let own = PartyId(cx.next_id());
        self.move_to(cx, sender.account, own);
        Ok(())
    }

    /// Nobody is put out of a run, as that would cost them its rewards.
    fn put_out(&mut self, cx: &mut Context, leader: Sender, typed: &Name) -> Result<(), Rejection> {
        self.require_leader(leader)?;
        let account = cx.players.account_named(typed).filter(|it| self.accounts_with(leader.account).contains(it));
        let account = account.ok_or_else(|| Rejection::NotInYourParty(typed.clone()))?;
        if account == leader.account {
            return Err(Rejection::Yourself);
        }
        if self.is_on_run(account) {
            return Err(Rejection::OnARun);
        }
        let own = PartyId(cx.next_id());
        self.move_to(cx, account, own);
        cx.tell(account, &ToVisitor::News(News::Removed));
        Ok(())
    }

    fn post(&mut self, cx: &mut Context, leader: Sender, text: Option<ChatLine>) -> Result<(), Rejection> {
        self.require_leader(leader)?;
        let Some(text) = text else {
            self.board.take_down(leader.party);
            cx.links.send(leader.link, &ToVisitor::News(News::Unposted));
            return Ok(());
        };
        if self.roster.members(leader.party).len() >= cx.info.seat_count() {
            return Err(Rejection::PartyIsFull);
        }
        self.board.post(cx, leader.link, text)?;
        self.tell_party(cx, leader.account, News::Posted);
        Ok(())
    }

    fn queue_for(&mut self, cx: &mut Context, leader: Sender, wish: Option<Wish>) -> Result<(), Rejection> {
        self.require_leader(leader)?;
        let Some(wish) = wish else {
            self.queue.leave(leader.party);
            self.tell_party(cx, leader.account, News::Unqueued);
            return Ok(());
        };
        let offer = self.offer(cx, leader, &wish)?;
        self.tell_party(cx, leader.account, News::Queued(offer.title.clone()));
        self.enter_queue(cx, leader.party, leader.account, offer);
        Ok(())
    }

    fn enter_queue(&mut self, cx: &mut Context, party: PartyId, asker: AccountId, offer: Offer) {
        let accounts = self.accounts_with(asker);
        if let Some(found) = self.queue.enter(cx, &self.roster, (party, asker), &accounts, offer) {
            for account in accounts {
                self.move_to(cx, account, found);
            }
        }
    }

    /// What `wish` is for, if the sender's party is free to set out and they could pay.
    fn offer(&self, cx: &Context, sender: Sender, wish: &Wish) -> Result<Offer, Rejection> {
        if self.is_under_way(sender.party) {
            return Err(Rejection::RunIsOn);
        }
        if self.votes.is_open(sender.party) {
            return Err(Rejection::ProposalIsOpen);
        }
        require_sound_character(cx, sender)?;
        let offer = cx.game.offer(wish.mode.as_str(), wish.tier).map_err(Rejection::ByTheGame)?;
        if let Some(price) = offer.terms.price {
            let character = &cx.players.get(sender.link).expect("only players propose").character;
            cx.game.pay(&character.profile, price).map_err(Rejection::ByTheGame)?;
        }
        Ok(offer)
    }

    fn answer(&mut self, cx: &mut Context, sender: Sender, yes: bool) -> Result<(), Rejection> {
        if yes {
            require_sound_character(cx, sender)?;
        }
        if self.votes.answer(sender.party, sender.seat, yes) {
            return Ok(());
        }
        let run = self.adventures.get_mut(&sender.party).filter(|run| yes && !run.has(sender.account));
        run.ok_or(Rejection::NoProposal)?.admit_latecomer(cx, sender.seat, sender.account)
    }

    fn require_leader(&self, sender: Sender) -> Result<(), Rejection> {
        let leads = self.roster.leader(sender.party).is_some_and(|leader| leader.account == sender.account);
        if leads { Ok(()) } else { Err(Rejection::NotTheLeader) }
    }

    fn tell_party(&self, cx: &mut Context, account: AccountId, news: News) {
        let message = ToVisitor::News(news);
        for account in self.accounts_with(account) {
            cx.tell(account, &message);
        }
    }
}

fn require_sound_character(cx: &Context, sender: Sender) -> Result<(), Rejection> {
    let character = &cx.players.get(sender.link).expect("only players set out").character;
    cx.game.check(&character.profile).map_err(Rejection::ByTheGame)
}
