//! The server's end of a realm. This file gives each packet, and each answer of the database, to the parts that it is for.
//!
//! A part that wants a player somewhere else adds them to [`Context::unplaced`]. [`RealmNode::settle`] then sends them
//! to their party's adventure if they are on it, and otherwise to a plaza.

mod adventures;
mod chat;
mod context;
mod links;
mod logins;
mod newcomers;
mod parties;
mod payroll;
mod players;
mod plazas;
mod requests;
mod stride;
#[cfg(test)]
mod tests;
mod zone;

use std::net::IpAddr;
use std::sync::Arc;

use coop_party::{Allowances, LinkId, PartySecret};
use coop_wire::{ChatLine, Packet, PlayerKey, Time, WireError};
use serde::{Deserialize, Serialize};

use self::context::Context;
pub use self::context::NodeConfig;
pub use self::links::NodeNote;
use self::links::{Asker, Link, NodeOutput, Stage};
use self::newcomers::Newcomers;
use self::parties::Parties;
use self::plazas::Plazas;
use crate::RealmGame;
use crate::message::{Character, News, Penalty, ToNode, ToRealm, ToVisitor, ToZone};
use crate::query::{Account, AccountId, Answer, Change, Done, Paid, QueryId};
use crate::reasons::{Refusal, Rejection};

/// Of one file. An account with many saves is larger than all that a player may ask for at once.
const MAX_CHARGED_BYTES: usize = 256 * 1024;

/// For the operator.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NodeStatus {
    pub plazas: Vec<ZoneSummary>,
    pub adventures: Vec<ZoneSummary>,
    /// Rewards and the like that the database does not have yet.
    pub unstored: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ZoneSummary {
    pub title: String,
    pub players: Vec<String>,
}

/// Drive it with the `handle_*` methods, and after each drain [`poll_output`](Self::poll_output).
pub struct RealmNode {
    cx: Context,
    allowances: Allowances,
    newcomers: Newcomers,
    plazas: Plazas,
    parties: Parties,
    next_tick: Time,
}

/// Links, packets and time.
impl RealmNode {
    pub fn new(now: Time, config: NodeConfig, game: Arc<dyn RealmGame>) -> Self {
        Self {
            cx: Context::new(now, config, game),
            allowances: Allowances::default(),
            newcomers: Newcomers::default(),
            plazas: Plazas::default(),
            parties: Parties::new(now),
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
        self.forget(link);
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
        self.parties.tick(&mut self.cx);
        self.settle();
        self.plazas.tick(&mut self.cx);
    }

    /// Tells everyone why their links end, and asks for all that is not stored yet.
    pub fn shut_down(&mut self, now: Time) {
        self.cx.now = now;
        // Nobody needs to hear of each other's leaving.
        self.plazas = Plazas::default();
        for link in self.cx.links.all() {
            self.refuse(link, Refusal::Stopping);
        }
        self.cx.payroll.ask_for_all(&mut self.cx.links);
    }

    pub fn poll_output(&mut self) -> Option<NodeOutput> {
        self.cx.links.poll_output()
    }

    fn route_packet(&mut self, link: LinkId, sender: Link, packet: &Packet) -> Result<(), Refusal> {
        self.allowances.charge_packet(self.cx.now, sender.key, packet)?;
        match (packet, sender.stage) {
            (Packet::Message(bytes), Stage::Called(_)) => {
                self.allowances.charge_login(self.cx.now, sender.key);
                logins::ask(&mut self.cx, &mut self.newcomers, link, sender, bytes)
            }
            (Packet::Message(_), Stage::Asked(_)) => Err(WireError::Malformed.into()),
            (Packet::Message(bytes), Stage::LoggedIn) => self.route_message(link, sender, coop_wire::decode(bytes)?),
            (Packet::Datagram(bytes), Stage::LoggedIn) if let Some(datagram) = sender.leg.unmark(bytes) => {
                match self.plazas.zone_of(link) {
                    Some(plaza) => Ok(plaza.handle_datagram(&mut self.cx, link, datagram, stride::straight)?),
                    None => Ok(self.parties.handle_datagram(&mut self.cx, link, datagram)?),
                }
            }
            (Packet::Datagram(_), _) => Ok(()),
        }
    }

    fn route_message(&mut self, link: LinkId, sender: Link, message: ToNode) -> Result<(), Refusal> {
        let outcome = match message {
            ToNode::Request(request) => self.route_request(link, request),
            ToNode::Zone(leg, message) if leg == sender.leg => {
                return Ok(self.route_to_zone(link, sender.key, message)?);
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

    fn route_to_zone(&mut self, link: LinkId, key: PlayerKey, message: ToZone) -> Result<(), WireError> {
        if let ToZone::Signal(signal) = &message {
            self.allowances.charge_signal(self.cx.now, key, signal)?;
        }
        match (self.plazas.zone_of(link), message) {
            (Some(plaza), ToZone::Signal(signal)) => plaza.relay_signal(&mut self.cx, link, signal),
            (Some(_), _) => return Err(WireError::Malformed),
            (None, message) => self.parties.handle_zone_message(&mut self.cx, link, message)?,
        }
        Ok(())
    }

    fn route_request(&mut self, link: LinkId, request: ToRealm) -> Result<(), Rejection> {
        let cx = &mut self.cx;
        let account = cx.players.get(link).expect("only players ask").lease.account;
        match request {
            ToRealm::Say(text) => match self.plazas.zone_of(link) {
                Some(plaza) => chat::say_aloud(cx, link, plaza.links().collect(), text),
                None => chat::say_on_run(cx, link, self.parties.accounts_on_run_with(account), text),
            },
            ToRealm::Emote(emote) => {
                let zone = match self.plazas.zone_of(link) {
                    Some(plaza) => plaza.links().collect(),
                    None => cx.players.links_of(&self.parties.accounts_on_run_with(account)),
                };
                chat::emote(cx, link, zone, emote)
            }
            ToRealm::SayToParty(text) => chat::say_to_party(cx, link, self.parties.accounts_with(account), text),
            ToRealm::Whisper { to, text } => chat::whisper(cx, link, &to, text),
            ToRealm::Party(request) => self.parties.handle_request(cx, link, request),
            ToRealm::Account(request) if request.changes_the_character() && self.parties.is_on_run(account) => {
                Err(Rejection::OnARun)
            }
            ToRealm::Account(request) => requests::ask(cx, link, request),
        }
    }

    fn settle(&mut self) {
        let cx = &mut self.cx;
        while let Some(account) = cx.unplaced.pop_first() {
            let Some(link) = cx.players.link_of(account) else {
                continue;
            };
            match self.parties.adventure_for(account) {
                Some(adventure) => {
                    self.plazas.leave(cx, link);
                    adventure.enter(cx, account, link);
                }
                None => self.plazas.place(cx, link),
            }
        }
        cx.payroll.ask_if_due(cx.now, &mut cx.links);
    }

    fn refuse(&mut self, link: LinkId, refusal: Refusal) {
        if self.cx.links.get(link).is_none() {
            return;
        }
        let account = self.forget(link);
        let is_for_good = matches!(refusal, Refusal::LoggedOut | Refusal::Sanctioned(_) | Refusal::AccountDeleted);
        if let Some(account) = account.filter(|_| is_for_good) {
            self.parties.remove(&mut self.cx, account);
        }
        self.cx.links.close(link, refusal);
    }

    /// Returns whose it was, if it had logged in.
    fn forget(&mut self, link: LinkId) -> Option<AccountId> {
        let cx = &mut self.cx;
        let key = cx.links.forget(link)?.key;
        let player = cx.players.remove(cx.now, link)?;
        cx.links.note(NodeNote::Player { name: player.name.to_string(), key, present: false });
        self.plazas.leave(cx, link);
        self.parties.hold_seat(cx, player.lease.account, link);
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
                self.follow_character(account, character);
                self.cx.links.send(link, &ToVisitor::SaveAnswered(Ok(())));
            }
            (Some(Asker::Saver(link)), Answer::Rejected(why)) => {
                self.cx.links.send(link, &ToVisitor::SaveAnswered(Err(why)));
            }
            (Some(Asker::Link(link) | Asker::Saver(link)), answer) => self.answer_link(link, answer),
            (Some(Asker::Party(party)), Answer::Started(payer)) => {
                if let Some((account, character)) = payer {
                    self.follow_character(account, character);
                }
                self.parties.start(&mut self.cx, party);
            }
            (Some(Asker::Party(party)), Answer::Rejected(why)) => self.parties.cancel_start(&mut self.cx, party, why),
            // The payer has gone meanwhile.
            (Some(Asker::Party(party)), _) => self.parties.cancel_start(&mut self.cx, party, Rejection::NoProposal),
            (Some(Asker::Payroll), Answer::Recorded(paid)) => {
                self.cx.payroll.note_answer(now, true);
                for Paid { account, character, rewards, count } in paid {
                    self.follow_character(account, character);
                    self.cx.tell_rewards(account, &rewards, count);
                }
            }
            (Some(Asker::Payroll), _) => self.cx.payroll.note_answer(now, false),
            (None, _) => {}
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
                    self.follow(account, change);
                }
                requests::reply(&mut self.cx, link, reply);
            }
            Answer::File(..) | Answer::SaveStored(..) | Answer::Started(_) | Answer::Recorded(_) => {}
        }
    }

    /// The database has moved the account's lease, so an older login ends even if this one has gone meanwhile.
    fn admit(&mut self, link: LinkId, account: Account) {
        let id = account.lease.account;
        if let Some(older) = self.cx.players.link_of(id) {
            self.refuse(older, Refusal::TakenOver);
        }
        let Some(caller) = self.cx.links.get(link) else {
            return;
        };
        if self.cx.players.len() >= self.cx.config.max_players && !self.parties.holds_seat_for(id) {
            return self.refuse(link, Refusal::Full);
        }
        let stored_party = account.party;
        logins::admit(&mut self.cx, link, caller, account);
        self.parties.welcome(&mut self.cx, id, stored_party);
    }

    fn follow(&mut self, account: AccountId, change: Change) {
        let now = self.cx.now;
        let Some((link, player)) = self.cx.players.link_of(account).zip(self.cx.players.of_mut(account)) else {
            return;
        };
        match change {
            Change::Character(character) => self.follow_character(account, character),
            Change::Contacts(contacts) => self.cx.players.set_contacts(account, contacts),
            Change::Sanctioned(sanction) if sanction.penalty == Penalty::Mute => {
                player.mute = Some((sanction.clone(), now));
                self.cx.links.send(link, &ToVisitor::Muted(sanction));
                self.parties.take_down_post_of(account);
            }
            Change::Sanctioned(sanction) => self.refuse(link, Refusal::Sanctioned(sanction)),
            Change::Pardoned => player.mute = None,
        }
    }

    fn follow_character(&mut self, account: AccountId, character: Character) {
        let cx = &mut self.cx;
        let Some((link, player)) = cx.players.link_of(account).zip(cx.players.of_mut(account)) else {
            return;
        };
        player.loadout = cx.game.loadout(&character.profile);
        player.character = character.clone();
        cx.links.send(link, &ToVisitor::Character(character));
        if let Some(plaza) = self.plazas.zone_of(link) {
            plaza.follow_loadout(cx, link);
        } else if let Some(adventure) = self.parties.adventure_for(account) {
            adventure.follow_character(cx, link);
        }
    }
}

/// For the operator.
impl RealmNode {
    pub fn status(&self) -> NodeStatus {
        let names = |links: &mut dyn Iterator<Item = LinkId>| {
            links.filter_map(|link| self.cx.players.get(link)).map(|player| player.name.to_string()).collect()
        };
        let plazas = self.plazas.zones().filter(|zone| zone.len() > 0);
        NodeStatus {
            plazas: plazas
                .map(|zone| ZoneSummary { title: "Plaza".into(), players: names(&mut zone.links()) })
                .collect(),
            adventures: (self.parties.adventures())
                .map(|it| ZoneSummary { title: it.title().to_string(), players: names(&mut it.links(&self.cx)) })
                .collect(),
            unstored: self.cx.payroll.len(),
        }
    }

    pub fn announce(&mut self, text: ChatLine) {
        self.cx.links.send_to_all(self.cx.players.links(), &ToVisitor::News(News::FromOperator(text)));
    }

    pub fn replace_secret(&mut self, secret: PartySecret) {
        self.cx.config.secret = secret;
    }

    /// The database has stored this for the operator.
    pub fn handle_change(&mut self, now: Time, account: AccountId, change: Change) {
        self.cx.now = now;
        self.follow(account, change);
        self.settle();
    }
}
