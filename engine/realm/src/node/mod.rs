//! The server's end of a realm. This file gives each packet, and each answer of the database, to the parts that it is for.

mod accounts;
mod adventures;
mod chat;
mod context;
mod duels;
mod links;
mod logins;
mod newcomers;
mod parties;
mod payroll;
mod peers;
mod places;
mod players;
mod plazas;
mod post;
mod requests;
mod stride;
#[cfg(test)]
mod tests;
mod zone;

use std::net::IpAddr;
use std::sync::Arc;

use coop_party::{Allowances, LinkId, PartySecret, headcount};
use coop_wire::{ChatLine, PROTOCOL, Packet, PlayerKey, Time, WireError};
use serde::{Deserialize, Serialize};

use self::context::Context;
pub use self::context::NodeConfig;
use self::duels::Exit;
pub use self::links::NodeNote;
use self::links::{Asker, Link, NodeOutput, Stage};
use self::newcomers::Newcomers;
use self::places::Places;
pub use self::places::ZoneSummary;
use self::post::Post;
use crate::RealmGame;
use crate::mail::{Bulletin, Letter, NodeId, Note};
use crate::message::{DuelRequest, Errand, News, PartyRequest, ToNode, ToRealm, ToVisitor, ToZone};
use crate::query::{Account, AccountId, Answer, Change, Done, Entry, Query, QueryId};
use crate::reasons::{Refusal, Rejection};

/// Of one file. An account with many saves is larger than all that a player may ask for at once.
const MAX_CHARGED_BYTES: usize = 256 * 1024;

/// For the operator.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NodeStatus {
    pub plazas: Vec<ZoneSummary>,
    pub adventures: Vec<ZoneSummary>,
    pub duels: Vec<ZoneSummary>,
    /// Rewards and the like that the database does not have yet.
    pub unstored: usize,
    pub is_draining: bool,
    /// How many players each of the realm's other nodes has.
    pub other_nodes: Vec<usize>,
}

/// Drive it with the `handle_*` methods, and after each drain [`poll_output`](Self::poll_output).
pub struct RealmNode {
    cx: Context,
    allowances: Allowances,
    newcomers: Newcomers,
    places: Places,
    post: Post,
    next_tick: Time,
}

/// Links, packets and time.
impl RealmNode {
    pub fn new(now: Time, config: NodeConfig, game: Arc<dyn RealmGame>) -> Self {
        Self {
            cx: Context::new(now, config, game),
            allowances: Allowances::default(),
            newcomers: Newcomers::default(),
            places: Places::default(),
            post: Post::default(),
            next_tick: now,
        }
    }

    /// A transport has proved that the process on `link` holds `key`. It has no address if it comes through a relay.
    pub fn connect(&mut self, now: Time, link: LinkId, key: PlayerKey, address: Option<IpAddr>) {
        self.cx.links.open(now, link, key, address);
    }

    /// The player's seat in their party is held.
    pub fn disconnect(&mut self, now: Time, link: LinkId) {
        self.cx.now = now;
        self.forget(link, Exit::Dropped);
    }

    /// Drops a sender whose bytes were no packet.
    pub fn reject(&mut self, now: Time, link: LinkId, error: WireError) {
        self.cx.now = now;
        self.refuse(link, Refusal::BadPacket(error));
    }

    /// Whatever `packet` holds, the worst that happens is that its sender is dropped.
    pub fn handle_packet(&mut self, now: Time, link: LinkId, packet: &Packet) {
        let Some(sender) = self.cx.links.get(link) else {
            return;
        };
        self.cx.now = now;
        if let Err(refusal) = self.route_packet(link, sender, packet) {
            self.refuse(link, refusal);
        }
        self.settle();
    }

    /// When [`Self::handle_timeout`] is next due.
    pub fn poll_timeout(&self) -> Time {
        self.next_tick
    }

    pub fn handle_timeout(&mut self, now: Time) {
        if now < self.next_tick {
            return;
        }
        self.cx.now = now;
        self.next_tick = self.next_tick.next_tick(now);
        self.allowances.forget_rested(now);
        self.cx.players.forget_those_long_gone(now);
        for (link, refusal) in self.cx.links.overdue(now) {
            self.refuse(link, refusal);
        }
        self.places.tick(&mut self.cx);
        self.settle();
        self.cx.payroll.note_backlog_if_due(now, &mut self.cx.links);
        if self.cx.peers.take_due_beat(now) {
            let bulletin = self.bulletin();
            self.cx.links.ask(Asker::Beat, Query::Beat(bulletin));
        }
        let has_work = self.cx.players.len() + self.cx.payroll.len() + self.places.parties.adventures().count() > 0;
        if self.cx.is_draining && !has_work {
            self.cx.links.note(NodeNote::Drained);
        }
    }

    /// Tells everyone why their links end, and gives up all that is not stored yet.
    pub fn shut_down(&mut self, now: Time) {
        self.cx.now = now;
        self.places.close();
        for link in self.cx.links.all() {
            self.refuse(link, Refusal::Stopping);
        }
        self.cx.payroll.note_backlog(&mut self.cx.links);
        let batches = std::mem::take(&mut self.cx.payroll).into_batches();
        self.cx.links.note(NodeNote::Unstored(self.cx.config.id(), batches));
    }

    pub fn poll_output(&mut self) -> Option<NodeOutput> {
        self.cx.links.poll_output()
    }

    fn route_packet(&mut self, link: LinkId, sender: Link, packet: &Packet) -> Result<(), Refusal> {
        self.allowances.charge_packet(self.cx.now, sender.key, packet)?;
        match (packet, sender.stage) {
            (Packet::Message(bytes), Stage::Called(_)) if let Some(code) = headcount::read_question(bytes) => {
                self.allowances.charge_login(self.cx.now, sender.key);
                Err(logins::tell_headcount(&mut self.cx, link, code))
            }
            (Packet::Message(bytes), Stage::Called(_)) => {
                self.allowances.charge_login(self.cx.now, sender.key);
                logins::ask(&mut self.cx, &mut self.newcomers, link, sender, bytes)
            }
            (Packet::Message(_), Stage::Asked(_)) => Err(WireError::Malformed.into()),
            (Packet::Message(bytes), Stage::LoggedIn) => self.route_message(link, sender, coop_wire::decode(bytes)?),
            (Packet::Datagram(bytes), Stage::LoggedIn) if let Some(datagram) = sender.leg.unmark(bytes) => {
                Ok(self.places.handle_datagram(&mut self.cx, link, datagram)?)
            }
            (Packet::Datagram(_), _) => Ok(()),
        }
    }

    fn route_message(&mut self, link: LinkId, sender: Link, message: ToNode) -> Result<(), Refusal> {
        let outcome = match message {
            ToNode::Request(request) => self.places.handle_request(&mut self.cx, link, request),
            ToNode::Zone(leg, message) if leg == sender.leg => {
                if let ToZone::Signal(signal) = &message {
                    self.allowances.charge_signal(self.cx.now, sender.key, signal)?;
                }
                return Ok(self.places.handle_message(&mut self.cx, link, message)?);
            }
            ToNode::Zone(..) => Ok(()),
            ToNode::SavePart { of, part, is_last } => {
                requests::take_save_part(&mut self.cx, link, part)?;
                if is_last {
                    requests::store_save(&mut self.cx, link, of);
                }
                Ok(())
            }
            ToNode::LogOut => return Err(Refusal::LoggedOut),
        };
        if let Err(rejection) = outcome {
            self.cx.links.send(link, &ToVisitor::Rejected(rejection));
        }
        Ok(())
    }

    fn settle(&mut self) {
        for (account, refusal) in std::mem::take(&mut self.cx.sent_away) {
            if let Some(link) = self.cx.players.link_of(account) {
                self.refuse(link, refusal);
            }
        }
        self.places.place_the_unplaced(&mut self.cx);
        self.cx.payroll.ask_if_due(self.cx.now, &mut self.cx.links);
    }

    fn refuse(&mut self, link: LinkId, refusal: Refusal) {
        if self.cx.links.get(link).is_none() {
            return;
        }
        let account = self.forget(link, Exit::Chosen);
        let is_for_good = matches!(
            refusal,
            Refusal::LoggedOut | Refusal::Sanctioned(_) | Refusal::AccountDeleted | Refusal::Elsewhere(..)
        );
        if let Some(account) = account.filter(|_| is_for_good) {
            self.places.parties.remove(&mut self.cx, account);
        }
        self.cx.links.close(link, refusal);
    }

    /// Returns whose it was, if it had logged in.
    fn forget(&mut self, link: LinkId, exit: Exit) -> Option<AccountId> {
        let cx = &mut self.cx;
        let key = cx.links.forget(link)?.key;
        let player = cx.players.remove(cx.now, link)?;
        cx.links.note(NodeNote::Player { name: player.name.to_string(), key, present: false });
        cx.payroll.push(Entry::WentOffline(player.lease));
        self.places.leave(cx, player.lease.account, link, exit);
        Some(player.lease.account)
    }
}

/// What the database answers.
impl RealmNode {
    pub fn handle_answer(&mut self, now: Time, query: QueryId, answer: Answer) {
        self.cx.now = now;
        self.newcomers.note_answer(now, query, matches!(&answer, Answer::LoggedIn(account) if account.is_new));
        match (self.cx.links.take_asker(query), answer) {
            (Some(Asker::Saver(link)), Answer::SaveStored(account, character)) => {
                accounts::follow_character(&mut self.cx, &mut self.places, account, character);
                self.cx.links.send(link, &ToVisitor::SaveAnswered(Ok(())));
            }
            (Some(Asker::Saver(link)), Answer::Rejected(why)) => {
                self.cx.links.send(link, &ToVisitor::SaveAnswered(Err(why)));
            }
            (Some(Asker::Link(link) | Asker::Saver(link)), answer) => self.answer_link(link, answer),
            (Some(Asker::Party(party)), Answer::Started(payer)) => {
                if let Some((account, character)) = payer {
                    accounts::follow_character(&mut self.cx, &mut self.places, account, character);
                }
                self.places.parties.start(&mut self.cx, party);
            }
            (Some(Asker::Party(party)), Answer::Rejected(why)) => {
                self.places.parties.cancel_start(&mut self.cx, party, why)
            }
            // The payer has gone meanwhile.
            (Some(Asker::Party(party)), _) => {
                self.places.parties.cancel_start(&mut self.cx, party, Rejection::NoProposal)
            }
            (Some(Asker::Payroll), Answer::Recorded(paid)) => {
                self.cx.payroll.note_answer(now, true);
                for paid in paid {
                    accounts::follow_payment(&mut self.cx, &mut self.places, paid);
                }
            }
            (Some(Asker::Payroll), _) => self.cx.payroll.note_answer(now, false),
            (Some(Asker::Move(party)), answer) => {
                self.places.parties.finish_move(&mut self.cx, party, matches!(answer, Answer::Stored))
            }
            (Some(Asker::Refresh(link)), Answer::Refreshed(account)) => {
                accounts::follow_whole(&mut self.cx, &mut self.places, link, account)
            }
            (Some(Asker::Refresh(link)), Answer::Refused(refusal)) => self.refuse(link, refusal),
            (Some(Asker::Refresh(link)), _) => {
                if let Some(player) = self.cx.players.get(link) {
                    self.post.note_failed_refresh(player.lease.account);
                }
            }
            (Some(Asker::Beat), Answer::Peers { peers, secret, has_mail }) => {
                self.cx.config.secret = secret;
                self.post.handle_peers(&mut self.cx, peers);
                if has_mail {
                    self.post.handle_notice(&mut self.cx);
                }
            }
            (Some(Asker::Beat), _) => self.cx.peers.note_failed_beat(now),
            (Some(Asker::Mail), answer) => {
                for (from, letter) in self.post.open_mail(&mut self.cx, answer) {
                    self.read_letter(from, letter);
                }
            }
            (Some(Asker::Nobody) | None, _) => {}
        }
        self.settle();
    }

    fn answer_link(&mut self, link: LinkId, answer: Answer) {
        match answer {
            Answer::LoggedIn(account) => self.admit(link, account),
            Answer::Refused(refusal) => self.refuse(link, refusal),
            Answer::Rejected(rejection) => self.cx.links.send(link, &ToVisitor::Rejected(rejection)),
            Answer::File(kind, file) if let Some(Link { key, .. }) = self.cx.links.get(link) => {
                self.allowances.charge_reply(self.cx.now, key, file.len().min(MAX_CHARGED_BYTES));
                requests::send_file(&mut self.cx, link, kind, &file);
            }
            Answer::Done(Done { reply, change }) => {
                if let Some((account, change)) = change {
                    accounts::follow_change(&mut self.cx, &mut self.places, account, change);
                }
                self.cx.links.send(link, &ToVisitor::Reply(reply));
            }
            Answer::Elsewhere(node) => self.refuse(link, logins::refusal_for(&self.cx, node)),
            Answer::Sent(_, Note::Whisper(from, text)) => {
                chat::pass_on_distant_whisper(&mut self.cx, from.clone(), from.id, text)
            }
            Answer::Sent(guest, Note::Invitation(host)) => {
                self.places.parties.note_invitation_sent(&mut self.cx, host, guest)
            }
            _ => {}
        }
    }

    /// The database has moved the account's lease, so an older login ends even if this one has gone meanwhile.
    fn admit(&mut self, link: LinkId, mut account: Account) {
        let id = account.lease.account;
        if let Some(older) = self.cx.players.link_of(id) {
            self.refuse(older, Refusal::TakenOver);
        }
        let errand = self.cx.links.take_errand(link);
        let stored_party = account.party.take();
        let belongs_here = stored_party.is_some() || self.places.parties.holds_seat_for(id);
        let refusal = if belongs_here { None } else { logins::turn_away(&mut self.cx, errand.is_some()) };
        let Some(caller) = self.cx.links.get(link).filter(|_| refusal.is_none()) else {
            self.cx.payroll.push(Entry::WentOffline(account.lease));
            return self.refuse(link, refusal.unwrap_or(Refusal::Silent));
        };
        logins::admit(&mut self.cx, link, caller, account);
        self.post.welcome(&mut self.cx, link);
        self.places.parties.welcome(&mut self.cx, id, stored_party);
        let outcome = match errand {
            Some(Errand::Apply(leader)) => {
                self.places.parties.handle_request(&mut self.cx, link, PartyRequest::Apply(leader))
            }
            Some(Errand::Accept(host)) => self.places.parties.accept_from_elsewhere(&mut self.cx, link, host),
            Some(Errand::QueueForDuel) => {
                self.places.handle_request(&mut self.cx, link, ToRealm::Duel(DuelRequest::Queue))
            }
            Some(Errand::Stay) | None => Ok(()),
        };
        if let Err(rejection) = outcome {
            self.cx.links.send(link, &ToVisitor::Rejected(rejection));
        }
    }
}

/// The realm's other nodes.
impl RealmNode {
    /// The database says that `node` may have mail. A notice that is missed costs a second.
    pub fn handle_notice(&mut self, node: NodeId) {
        if node == self.cx.config.id() {
            self.post.handle_notice(&mut self.cx);
        }
    }

    /// For one that takes the place of a node whose lease has ended.
    pub fn follow_on_from(&mut self, last: &Self) {
        self.cx.is_draining = last.cx.is_draining;
        self.cx.config.secret = last.cx.config.secret;
    }

    /// What that one had left, or an earlier start's [backlog](NodeNote::Backlog).
    pub fn take_over(&mut self, batches: Vec<Vec<Entry>>) {
        self.cx.payroll.note_backlog_is_kept();
        for batch in batches {
            for entry in batch.into_iter().filter(Entry::outlives_its_node) {
                self.cx.payroll.push(entry);
            }
            self.settle();
        }
    }

    fn bulletin(&self) -> Bulletin {
        Bulletin {
            protocol: PROTOCOL,
            players: self.cx.players.len(),
            max_players: self.cx.config.max_players,
            is_draining: self.cx.is_draining,
            is_hard_to_reach: self.places.parties.has_waited_in_vain(self.cx.now),
            board: self.places.parties.posts(),
            queue: self.places.parties.tickets(&self.cx),
            wants_a_duelist: self.places.wants_a_duelist(),
        }
    }

    fn read_letter(&mut self, from: NodeId, letter: Letter) {
        let cx = &mut self.cx;
        match letter {
            Letter::Announcement(text) => self.announce_here(text),
            Letter::Party(party, purpose) => self.places.parties.expect(cx, party, purpose),
            Letter::ToPlayer(to, Note::Whisper(speaker, text)) => {
                cx.players.note_distant_whisper(cx.now, &speaker, to, &text);
                chat::pass_on_distant_whisper(cx, speaker, to, text);
            }
            Letter::ToPlayer(guest, Note::Invitation(host)) => {
                self.places.parties.pass_on_invitation(cx, (from, host), guest)
            }
            Letter::ToPlayer(host, Note::Declined(guest)) => self.places.parties.note_declined(cx, host, guest),
            Letter::ToPlayer(account, Note::Changed) => post::refresh(cx, account),
            Letter::ToPlayer(account, Note::Sanctioned(sanction)) => {
                accounts::follow_change(&mut self.cx, &mut self.places, account, Change::Sanctioned(sanction))
            }
        }
    }
}

/// For the operator.
impl RealmNode {
    pub fn status(&self) -> NodeStatus {
        NodeStatus {
            plazas: self.places.plazas(&self.cx),
            adventures: self.places.adventures(&self.cx),
            duels: self.places.duels(&self.cx),
            unstored: self.cx.payroll.len(),
            is_draining: self.cx.is_draining,
            other_nodes: self.cx.peers.live().map(|peer| peer.bulletin.players).collect(),
        }
    }

    /// On every node.
    pub fn announce(&mut self, text: ChatLine) {
        if !self.cx.peers.is_empty() {
            self.cx.links.ask(Asker::Nobody, Query::Announce(text.clone()));
        }
        self.announce_here(text);
    }

    /// False if there is no node to take its players.
    pub fn drain(&mut self) -> bool {
        self.cx.is_draining |= self.cx.peers.least_busy(1).is_some();
        self.cx.is_draining
    }

    pub fn announce_here(&mut self, text: ChatLine) {
        self.cx.links.send_to_all(self.cx.players.links(), &ToVisitor::News(News::FromOperator(text)));
    }

    pub fn replace_secret(&mut self, secret: PartySecret) {
        self.cx.config.secret = secret;
    }

    /// The database has stored this for the operator.
    pub fn handle_change(&mut self, now: Time, account: AccountId, change: Change) {
        self.cx.now = now;
        accounts::follow_change(&mut self.cx, &mut self.places, account, change);
        self.settle();
    }
}
