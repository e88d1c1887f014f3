//! The server's end of a realm. This file only routes between its parts.

mod links;
mod newcomers;
mod players;
mod plaza;
mod stride;
#[cfg(test)]
mod tests;

use std::net::IpAddr;
use std::sync::Arc;

use coop_party::seam::GameInfo;
use coop_party::{Allowances, ChatChannel, LinkId, PartySecret, is_blank};
use coop_wire::{BootId, ChatLine, InstanceId, Name, Packet, PlayerKey, Term, Time, WireError};

pub use self::links::NodeNote;
use self::links::{Link, Links, NodeOutput, Stage};
use self::newcomers::Newcomers;
use self::players::Players;
use self::plaza::Plaza;
use crate::RealmGame;
use crate::message::{AccountRequest, Login, Penalty, Reply, ToRealm, ToVisitor};
use crate::query::{Account, AccountId, Answer, Change, Done, Query, QueryId};
use crate::reasons::{Refusal, Rejection};

/// With more than this waiting, the database counts as away.
const MAX_UNANSWERED: usize = 1024;
const EXPORT_PART_BYTES: usize = coop_wire::MAX_MESSAGE_BYTES / 2;

pub struct NodeConfig {
    pub key: PlayerKey,
    pub boot: BootId,
    /// What the realm's code proves.
    pub secret: PartySecret,
    pub max_players: usize,
}

/// Drive it with the `handle_*` methods, and after each drain [`poll_output`](Self::poll_output).
pub struct RealmNode {
    config: NodeConfig,
    game: Arc<dyn RealmGame>,
    info: GameInfo,
    links: Links,
    allowances: Allowances,
    newcomers: Newcomers,
    players: Players,
    plazas: Vec<Plaza>,
    plazas_opened: u32,
    next_tick: Time,
}

/// Links, packets and time.
impl RealmNode {
    pub fn new(now: Time, config: NodeConfig, game: Arc<dyn RealmGame>) -> Self {
        Self {
            config,
            info: game.info(),
            game,
            links: Links::default(),
            allowances: Allowances::default(),
            newcomers: Newcomers::default(),
            players: Players::default(),
            plazas: Vec::new(),
            plazas_opened: 0,
            next_tick: now,
        }
    }

    /// A transport has proved that the process on `link` holds `key`. It has no address if it comes through a relay.
    pub fn connect(&mut self, now: Time, link: LinkId, key: PlayerKey, address: Option<IpAddr>) {
        self.links.open(now, link, key, address);
    }

    pub fn disconnect(&mut self, now: Time, link: LinkId) {
        let Some(Link { key, .. }) = self.links.forget(link) else {
            return;
        };
        if let Some(player) = self.players.remove(now, link) {
            self.links.note(NodeNote::Player { name: player.name.to_string(), key, present: false });
        }
        for plaza in &mut self.plazas {
            plaza.leave(&mut self.links, link);
        }
        self.plazas.retain(|plaza| plaza.len() > 0);
    }

    /// Drops a sender whose bytes were no packet.
    pub fn reject(&mut self, now: Time, link: LinkId, error: WireError) {
        self.refuse(now, link, Refusal::BadPacket(error));
    }

    /// Whatever `packet` holds, the worst that happens is that its sender is dropped.
    pub fn handle_packet(&mut self, now: Time, link: LinkId, packet: &Packet) {
        let Some(sender) = self.links.get(link) else {
            return;
        };
        let handled = self.allowances.charge_packet(now, sender.key, packet).map_err(Refusal::BadPacket);
        let handled = handled.and_then(|()| match (packet, sender.stage) {
            (Packet::Message(bytes), Stage::Called(_)) => self.handle_login(now, link, sender, bytes),
            (Packet::Message(_), Stage::Asked(_)) => Err(Refusal::BadPacket(WireError::Malformed)),
            (Packet::Message(bytes), Stage::LoggedIn) => {
                self.handle_message(now, link, bytes).map_err(Refusal::BadPacket)
            }
            (Packet::Datagram(bytes), _) => {
                self.handle_datagram(now, link, sender.key, bytes).map_err(Refusal::BadPacket)
            }
        });
        if let Err(refusal) = handled {
            self.refuse(now, link, refusal);
        }
    }

    /// When [`Self::handle_timeout`] is next due.
    pub fn poll_timeout(&self) -> Time {
        self.next_tick
    }

    pub fn handle_timeout(&mut self, now: Time) {
        if now < self.next_tick {
            return;
        }
        self.next_tick = self.next_tick.next_tick(now);
        self.allowances.forget_rested(now);
        self.players.forget_those_long_gone(now);
        for (link, refusal) in self.links.overdue(now) {
            self.refuse(now, link, refusal);
        }
        for plaza in &mut self.plazas {
            plaza.send_snapshots(&mut self.links, now);
        }
    }

    /// Tells everyone why their links end.
    pub fn shut_down(&mut self, now: Time) {
        // Nobody needs to hear of each other's leaving.
        self.plazas.clear();
        for link in self.links.all() {
            self.refuse(now, link, Refusal::Stopping);
        }
    }

    pub fn poll_output(&mut self) -> Option<NodeOutput> {
        self.links.poll_output()
    }

    /// How many players each copy of the plaza has.
    pub fn plaza_sizes(&self) -> Vec<usize> {
        self.plazas.iter().map(Plaza::len).collect()
    }

    fn refuse(&mut self, now: Time, link: LinkId, refusal: Refusal) {
        if self.links.get(link).is_some() {
            self.disconnect(now, link);
            self.links.close(link, refusal);
        }
    }

    fn handle_datagram(&mut self, now: Time, link: LinkId, key: PlayerKey, bytes: &[u8]) -> Result<(), WireError> {
        if let Some(plaza) = self.plazas.iter_mut().find(|plaza| plaza.has(link)) {
            let actors = plaza.handle_datagram(&mut self.links, now, link, bytes)?;
            self.allowances.charge_actors(now, key, actors);
        }
        Ok(())
    }
}

/// Logging in.
impl RealmNode {
    fn handle_login(&mut self, now: Time, link: LinkId, sender: Link, bytes: &[u8]) -> Result<(), Refusal> {
        let Login { secret, identity, name, proof } = Login::decode(bytes)?;
        if !secret.matches(self.config.secret) {
            return Err(Refusal::WrongCode);
        }
        self.info.identity().check(&identity).map_err(Refusal::Mismatch)?;
        if is_blank(name.as_str()) {
            return Err(Refusal::BlankName);
        }
        if self.links.unanswered() >= MAX_UNANSWERED {
            return Err(Refusal::DatabaseAway);
        }
        self.allowances.charge_login(now, sender.key);
        let may_create = self.newcomers.may_create(now, sender.address);
        let query = self.links.ask(link, Query::LogIn { key: sender.key, name, proof, may_create });
        self.newcomers.note_login(query, sender.address);
        self.links.set_stage(link, Stage::Asked(now));
        Ok(())
    }

    /// The database has moved the account's lease, so an older login ends even if this one has gone meanwhile.
    fn admit(&mut self, now: Time, link: LinkId, account: Account) {
        if let Some(older) = self.players.link_of(account.lease.account) {
            self.refuse(now, older, Refusal::TakenOver);
        }
        let Some(Link { key, .. }) = self.links.get(link) else {
            return;
        };
        if self.players.len() >= self.config.max_players {
            return self.refuse(now, link, Refusal::Full);
        }
        let name = account.name.clone();
        let loadout = self.game.loadout(&account.character.profile);
        self.links.set_stage(link, Stage::LoggedIn);
        self.links.send(link, &ToVisitor::LoggedIn { name: name.clone(), character: account.character.clone() });
        self.links.note(NodeNote::Player { name: name.to_string(), key, present: true });
        let plaza = self.plaza_for(&account);
        self.plazas[plaza].enter(&mut self.links, link, name, loadout);
        self.players.add(now, link, account);
    }

    /// A friend's, or else the fullest that has room, so that people meet.
    fn plaza_for(&mut self, account: &Account) -> usize {
        let friends = Vec::from_iter(account.friends.iter().filter_map(|&friend| self.players.link_of(friend)));
        let has_friend = |plaza: &Plaza| friends.iter().any(|&friend| plaza.has(friend));
        let has_room =
            |plaza: &Plaza| plaza.len() < if has_friend(plaza) { plaza::SIZE_WITH_FRIENDS } else { plaza::SIZE };
        let open = self.plazas.iter().enumerate().filter(|(_, plaza)| has_room(plaza));
        if let Some((index, _)) = open.max_by_key(|(_, plaza)| (has_friend(plaza), plaza.len())) {
            return index;
        }
        self.plazas_opened += 1;
        let instance = InstanceId::new(Term::new(0, self.config.key, self.config.boot), self.plazas_opened);
        self.plazas.push(Plaza::new(instance, self.game.plaza(), self.info.top_speed));
        self.plazas.len() - 1
    }
}

/// What players say and ask.
impl RealmNode {
    fn handle_message(&mut self, now: Time, link: LinkId, bytes: &[u8]) -> Result<(), WireError> {
        let outcome = match coop_wire::decode(bytes)? {
            ToRealm::Say(text) => self.say(now, link, text),
            ToRealm::Whisper { to, text } => self.whisper(now, link, to, text),
            ToRealm::Account(request) => self.ask(now, link, request),
        };
        if let Err(rejection) = outcome {
            self.links.send(link, &ToVisitor::Rejected(rejection));
        }
        Ok(())
    }

    fn say(&mut self, now: Time, link: LinkId, text: ChatLine) -> Result<(), Rejection> {
        self.players.note_line(now, link, None, &text)?;
        let listeners = self.plazas.iter().filter(|plaza| plaza.has(link)).flat_map(Plaza::links).collect();
        self.pass_on(link, listeners, ChatChannel::Zone, text);
        Ok(())
    }

    /// One who has been blocked hears their own line as usual, and so does not learn of that.
    fn whisper(&mut self, now: Time, link: LinkId, to: Name, text: ChatLine) -> Result<(), Rejection> {
        let account = self.players.account_named(&to);
        let listener = account.and_then(|account| self.players.link_of(account)).ok_or(Rejection::NotOnline(to))?;
        if listener == link {
            return Err(Rejection::Yourself);
        }
        self.players.note_line(now, link, account, &text)?;
        self.pass_on(link, vec![link, listener], ChatChannel::Whisper, text);
        Ok(())
    }

    fn pass_on(&mut self, link: LinkId, listeners: Vec<LinkId>, channel: ChatChannel, text: ChatLine) {
        let speaker = self.players.get(link).expect("only players speak");
        let listeners = listeners.into_iter().filter(|&listener| self.players.hears(listener, speaker.lease.account));
        self.links.send_to_all(listeners, &ToVisitor::Chat { channel, name: speaker.name.clone(), text });
    }

    fn ask(&mut self, now: Time, link: LinkId, request: AccountRequest) -> Result<(), Rejection> {
        let lease = self.players.get(link).expect("only players ask").lease;
        self.players.note_request(now, lease.account)?;
        if self.links.unanswered() >= MAX_UNANSWERED {
            return Err(Rejection::DatabaseAway);
        }
        let reported =
            if let AccountRequest::Report { name, .. } = &request { self.players.account_named(name) } else { None };
        let lines = reported.map(|reported| self.players.lines_of(reported, lease.account)).unwrap_or_default();
        self.links.ask(link, Query::Request { lease, request, lines });
        Ok(())
    }
}

/// What the database answers.
impl RealmNode {
    pub fn handle_answer(&mut self, now: Time, query: QueryId, answer: Answer) {
        let Some(link) = self.links.take_asker(query) else {
            return;
        };
        self.newcomers.note_answer(now, query, matches!(&answer, Answer::LoggedIn(account) if account.is_new));
        match answer {
            Answer::LoggedIn(account) => self.admit(now, link, account),
            Answer::Refused(refusal) => self.refuse(now, link, refusal),
            Answer::Rejected(rejection) => self.links.send(link, &ToVisitor::Rejected(rejection)),
            Answer::Exported(json) => {
                let parts = json.as_bytes().chunks(EXPORT_PART_BYTES);
                let last = parts.len().saturating_sub(1);
                for (index, part) in parts.enumerate() {
                    self.links.send(link, &ToVisitor::Export { part: part.into(), is_last: index == last });
                }
            }
            Answer::Done(Done { mut reply, change }) => {
                if let Some((account, change)) = change {
                    self.follow(now, account, change);
                }
                if let Reply::Friends(friends) = &mut reply {
                    for friend in friends.iter_mut().filter(|friend| friend.is_mutual) {
                        friend.is_online =
                            self.players.account_named(&friend.name).and_then(|it| self.players.link_of(it)).is_some();
                    }
                }
                self.links.send(link, &ToVisitor::Reply(reply));
            }
        }
    }

    fn follow(&mut self, now: Time, account: AccountId, change: Change) {
        let Some(link) = self.players.link_of(account) else {
            return;
        };
        let player = self.players.get_mut(link).expect("each account's link has a player");
        match change {
            Change::Character(character) => {
                let loadout = self.game.loadout(&character.profile);
                for plaza in &mut self.plazas {
                    plaza.set_loadout(&mut self.links, link, loadout);
                }
                self.links.send(link, &ToVisitor::Character(character));
            }
            Change::Blocked(blocked) => player.blocked = blocked,
            Change::Sanctioned(sanction) if sanction.penalty == Penalty::Mute => {
                player.mute = Some((sanction.clone(), now));
                self.links.send(link, &ToVisitor::Muted(sanction));
            }
            Change::Sanctioned(sanction) => self.refuse(now, link, Refusal::Sanctioned(sanction)),
            Change::Pardoned => player.mute = None,
        }
    }
}
