//! One process's place in a party: it links the player's member to the hub of the moment, and runs that hub if need be.
//!
//! It lives on the network thread, so a party reconnects and elects even while this game is in a long load.

mod callers;
mod search;
#[cfg(test)]
mod tests;
mod uplink;

use std::collections::{BTreeMap, VecDeque};

use coop_ledger::Revision;

use self::search::Search;
use self::uplink::{Attempt, Visit};
use crate::handshake::Refusal;
use crate::hub::Legacy;
use crate::stored::PartyEditor;
use crate::wire::{self, ToHub};
use crate::{
    Addresses, BootId, Contact, Hub, HubConfig, HubOutput, LinkId, Packet, Parties, PartyRecord, PartySecret,
    PlayerKey, Time, WireError,
};

/// One member of this process. The caller chooses the numbers and never repeats one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PortId(pub u64);

/// Counts the links that a member has had. A packet of an earlier one is dropped, in both directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Route(pub u32);

/// From a station to its member.
#[derive(Clone, Debug, PartialEq)]
pub enum Delivery {
    Packet(Route, Packet),
    /// The link has ended, and the station is looking for the party.
    Adrift(Parting),
    /// There is a new link, on which the station has greeted for the member.
    Routed(Route),
    /// Nothing more will come, for this reason.
    Closed(String),
    /// The player asked to host, and stays solo for this reason.
    NotHosting(String),
    /// The parties could not be stored, for this reason. It is tried again.
    WriteFailed(String),
}

/// Why a link to a hub ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parting {
    Lost,
    /// The hub has given way to another.
    HandedOver,
    ServerStopped,
}

#[derive(Debug)]
pub enum StationOutput {
    /// Opens a link. What is sent on it meanwhile waits, and [`Station::handle_closed`] follows if it fails.
    Dial(LinkId, Contact),
    Send(LinkId, Packet),
    /// Deliver what was sent, then end the link. The station has already forgotten it.
    Close(LinkId),
    Deliver(PortId, Delivery),
    /// Keep this in place of the last one, for the next [`Station::new`]. Answer with
    /// [`Station::handle_stored`], and try again after a failure.
    Store(Revision, Parties),
}

struct Port {
    id: PortId,
    /// The member's first packet, which opens each of its links.
    greeting: Option<Packet>,
    route: Route,
}

enum Footing {
    /// This process runs the hub, and its member has this link to it once it has greeted.
    Hub(Box<Hub>, Option<LinkId>),
    Guest {
        link: LinkId,
        hub: Contact,
        heard: Time,
    },
    /// Since then.
    Adrift(Time),
}

/// Drive it with the `handle_*` methods and the player's wishes, and after each drain [`poll_output`](Self::poll_output).
pub struct Station {
    /// For the player's own party.
    own: HubConfig,
    parties: Parties,
    /// Of the last write of `parties` that was asked for.
    revision: Revision,
    /// The player has been told that writes fail.
    failing: bool,
    addresses: Option<Addresses>,
    /// The party that `footing` is about.
    secret: PartySecret,
    footing: Footing,
    port: Option<Port>,
    legacy: Option<Legacy>,
    /// Hosting begins unless the party, which may have gone on without its founder, is found. It is sought since then.
    opening: Option<Time>,
    /// When another link with this player's key last took their seat.
    displaced: Option<Time>,
    visit: Option<Visit>,
    attempt: Option<Attempt>,
    search: Search,
    /// Links that others have opened and not yet spoken on, and since when.
    callers: BTreeMap<LinkId, (PlayerKey, Time)>,
    serial: u32,
    next_tick: Time,
    output: VecDeque<StationOutput>,
}

/// The numbers of the links that a station opens. A transport numbers those that it accepts below this.
const OWN_LINKS: u64 = 1 << 63;

impl Station {
    /// Starts solo, in the party that `own` describes.
    pub fn new(now: Time, own: HubConfig, parties: Parties) -> Self {
        let mut station = Self {
            secret: own.secret,
            own,
            parties,
            revision: Revision::default(),
            failing: false,
            addresses: None,
            footing: Footing::Adrift(now),
            port: None,
            legacy: None,
            opening: None,
            displaced: None,
            visit: None,
            attempt: None,
            search: Search::default(),
            callers: BTreeMap::new(),
            serial: 0,
            next_tick: now,
            output: VecDeque::new(),
        };
        station.go_solo(now);
        station
    }

    /// A new member takes the last one's place, wherever that is.
    pub fn attach(&mut self, now: Time, port: PortId) {
        self.detach(now);
        self.port = Some(Port { id: port, greeting: None, route: Route::default() });
    }

    /// The member is gone, as if its link were lost. A hub goes on without it.
    pub fn detach(&mut self, now: Time) {
        self.port = None;
        self.drop_attempt();
        match &mut self.footing {
            Footing::Hub(hub, link) => link.take().into_iter().for_each(|link| hub.disconnect(now, link)),
            _ => self.cast_off(now, Parting::Lost),
        }
        self.drain_hub();
    }

    /// Where this process listens. Give it before hosting or joining, and whenever it changes.
    pub fn set_addresses(&mut self, now: Time, addresses: Addresses) {
        self.addresses = Some(addresses.clone());
        self.send_up(now, wire::encode(&ToHub::Reachable(addresses)));
    }

    /// Opens the player's own party, or rejoins it if it has gone on without them.
    pub fn host(&mut self, now: Time) {
        if self.hub().is_some_and(|hub| !hub.record().open) {
            self.opening = Some(now);
            self.search = Search::default();
            self.tick(now);
        }
    }

    /// Whether the player has asked to host, and their party is still being looked for.
    pub fn is_opening(&self) -> bool {
        self.opening.is_some()
    }

    /// From solo play: makes `secret` the player's own party from now on. It starts with the bans and the debts of the
    /// last. Attach a new member afterwards.
    pub fn found_party(&mut self, now: Time, secret: PartySecret) {
        self.walk_out(now);
        let last = self.parties.get(self.own.secret).cloned().unwrap_or_default();
        self.own.secret = secret;
        self.port = None;

        self.edit_own_party(|party| {
            for (key, name) in last.bans() {
                party.ban(key, name.clone());
            }
            for &debt in last.debts().iter() {
                party.owe(debt);
            }
        });
        self.go_solo(now);
    }

    /// Goes back to solo play. A host's guests go on without them, or with `end` go home. The member on the port stays
    /// only if its own hub does; otherwise it is closed.
    pub fn leave(&mut self, now: Time, end: bool) {
        self.withdraw(now, end, "You left the party.".into());
    }

    /// The process is about to end. Drain the output once more, and store what it asks for.
    pub fn shut_down(&mut self, now: Time) {
        self.leave(now, false);
        self.walk_out(now);
    }

    /// The write of `revision`, and so of all before it, has ended.
    pub fn handle_stored(&mut self, now: Time, revision: Revision, result: Result<(), String>) {
        let was_failing = std::mem::replace(&mut self.failing, result.is_err());
        if let Err(cause) = &result
            && !was_failing
        {
            self.deliver(|_| Delivery::WriteFailed(cause.clone()));
        }
        if let Footing::Hub(hub, _) = &mut self.footing {
            hub.handle_stored(now, revision, result.is_ok());
        }
        self.drain_hub();
    }

    pub fn handle_member(&mut self, now: Time, port: PortId, route: Route, packet: Packet) {
        if let Some(visit) = self.visit.as_mut().filter(|visit| visit.port.id == port) {
            visit.port.greeting.get_or_insert(packet);
            return self.tick(now);
        }
        match self.port.as_mut().filter(|it| it.id == port && it.route == route) {
            Some(Port { greeting: greeting @ None, .. }) => {
                *greeting = Some(packet);
                self.link_to_own_hub(now);
            }
            Some(_) => self.send_up(now, packet),
            None => {}
        }
    }

    /// A transport has proved that the peer on `link` holds `key`.
    pub fn handle_caller(&mut self, now: Time, link: LinkId, key: PlayerKey) {
        self.callers.insert(link, (key, now));
    }

    pub fn handle_packet(&mut self, now: Time, link: LinkId, packet: Packet) {
        if self.callers.contains_key(&link) {
            self.answer_caller(now, link, packet);
        } else if link.0 >= OWN_LINKS {
            self.hear_probe(now, link, &packet);
            self.hear_hub(now, link, packet);
        } else if let Footing::Hub(hub, _) = &mut self.footing {
            hub.handle_packet(now, link, &packet);
        }
        self.drain_hub();
    }

    /// The peer on `link` sent something that was no packet.
    pub fn reject(&mut self, now: Time, link: LinkId, error: WireError) {
        if let Footing::Hub(hub, _) = &mut self.footing {
            hub.reject(now, link, error);
        }
        self.handle_closed(now, link, error.to_string());
    }

    /// A link has ended, or never began.
    pub fn handle_closed(&mut self, now: Time, link: LinkId, reason: String) {
        self.callers.remove(&link);
        self.search.end_probe(now, link);
        self.fail_attempt(link, reason);
        match &mut self.footing {
            Footing::Hub(hub, _) if link.0 < OWN_LINKS => hub.disconnect(now, link),
            Footing::Guest { link: ours, .. } if *ours == link => self.cast_off(now, Parting::Lost),
            _ => {}
        }
        self.drain_hub();
    }

    /// When [`Self::handle_timeout`] is next due.
    pub fn poll_timeout(&self) -> Time {
        self.hub().map_or(self.next_tick, |hub| hub.poll_timeout().min(self.next_tick))
    }

    pub fn handle_timeout(&mut self, now: Time) {
        if let Footing::Hub(hub, _) = &mut self.footing {
            hub.handle_timeout(now);
            self.drain_hub();
        }
        if now >= self.next_tick {
            self.next_tick = now + search::TICK;
            self.tick(now);
        }
    }

    pub fn poll_output(&mut self) -> Option<StationOutput> {
        self.output.pop_front()
    }

    /// The hub that this process runs, if it does.
    pub fn hub(&self) -> Option<&Hub> {
        match &self.footing {
            Footing::Hub(hub, _) => Some(hub),
            _ => None,
        }
    }

    /// The newest that this process has of the party in `footing`.
    fn record(&self) -> Option<&PartyRecord> {
        self.hub().map(Hub::record).or(self.legacy.as_ref().map(|legacy| &legacy.record))
    }

    /// As [`Self::leave`]. A member that is closed is given `reason`.
    fn withdraw(&mut self, now: Time, end: bool, reason: String) {
        self.opening = None;
        self.drop_attempt();
        self.end_visit("Joining was cancelled.".into());
        let me = self.own.key;
        let payment = self.record().and_then(|record| record.payment_by(me));

        let mut stays = false;
        match &mut self.footing {
            Footing::Hub(hub, _) if end || hub.record().connected().all(|member| member.key == me) => {
                // A founder who never got to open the party has not ended it.
                if hub.record().open {
                    hub.stop_hosting(now, end);
                }
                hub.prepare_to_stop(now);
                stays = self.secret == self.own.secret;
            }
            Footing::Hub(hub, ours) => {
                *ours = None;
                let seat = hub.record().members.iter().find(|member| member.key == me).map(|member| member.seat);
                if let Some(seat) = seat {
                    hub.dismiss(now, seat, &reason);
                }
                hub.stand_down(now, None);
            }
            Footing::Guest { .. } => self.send_up(now, wire::encode(&ToHub::Leave)),
            Footing::Adrift(_) => {}
        }
        self.drain_hub();

        if stays {
            self.parties.current = None;
            return self.store();
        }
        // Walking out of a run is no way to get its price back. The party's bill would come only at the next meeting.
        if let Some(payment) = payment {
            self.edit_own_party(|party| party.owe(payment.bill()));
        }
        self.close_port(now, reason);
    }

    /// The party will not have this player, who therefore pays for no run that is on.
    fn withdraw_unwillingly(&mut self, now: Time, reason: String) {
        self.legacy = None;
        if let Footing::Hub(hub, _) = &mut self.footing {
            hub.waive_fee_of(self.own.key);
        }
        self.withdraw(now, false, reason);
    }

    /// The player's solo hub is about to be dropped, and not by a crash.
    fn walk_out(&mut self, now: Time) {
        if let Footing::Hub(hub, _) = &mut self.footing {
            hub.bill_own_run();
            hub.prepare_to_stop(now);
        }
        self.drain_hub();
    }

    /// Only just before the hub is replaced, as a running hub has its own copy.
    fn edit_own_party(&mut self, edit: impl FnOnce(&mut PartyEditor)) {
        let HubConfig { seed, boot, .. } = self.hub_config();
        let stored = self.parties.edit(self.own.secret, self.own.secret);
        let mut editor = PartyEditor::new(std::mem::take(stored), seed.derive(&boot.0.to_le_bytes()));
        edit(&mut editor);
        *stored = editor.into_party();
    }

    /// A hub whose own player has been banned hands the party over.
    fn leave_if_banned(&mut self, now: Time) {
        let me = self.own.key;
        if self.hub().is_some_and(|hub| hub.record().open && !hub.record().has_place(me) && hub.stored().is_banned(me))
        {
            self.withdraw_unwillingly(now, Refusal::Banned.to_string());
        }
    }

    fn tick(&mut self, now: Time) {
        self.leave_if_banned(now);
        self.drop_silent_callers(now);
        self.watch_uplink(now);
        self.seek(now);
        self.drain_hub();
    }

    fn go_solo(&mut self, now: Time) {
        self.cast_off(now, Parting::Lost);
        (self.secret, self.legacy, self.search) = (self.own.secret, None, Search::default());
        let stored = self.parties.get(self.secret).cloned().unwrap_or_default();
        self.footing = Footing::Hub(Box::new(Hub::new(now, self.hub_config(), stored)), None);
    }

    /// Ends the member's part in the party, for good.
    fn close_port(&mut self, now: Time, reason: String) {
        if let Some(port) = self.port.take() {
            self.output.push_back(StationOutput::Deliver(port.id, Delivery::Closed(reason)));
        }
        self.parties.current = None;
        self.drop_attempt();
        self.go_solo(now);
        self.store();
    }

    /// Each hub of this process gets a boot id of its own, and so a term of its own.
    fn hub_config(&mut self) -> HubConfig {
        self.serial += 1;
        HubConfig { secret: self.secret, boot: BootId(self.own.boot.0.wrapping_add(self.serial)), ..self.own.clone() }
    }

    fn new_link(&mut self) -> LinkId {
        self.serial += 1;
        LinkId(OWN_LINKS + u64::from(self.serial))
    }

    fn link_to_own_hub(&mut self, now: Time) {
        let link = self.new_link();
        let greeting = self.greeting();
        if let (Footing::Hub(hub, ours), Some(greeting)) = (&mut self.footing, greeting) {
            *ours = Some(link);
            hub.connect(now, link, self.own.key);
            hub.handle_packet(now, link, &greeting);
            if let Some(addresses) = self.addresses.clone() {
                hub.handle_packet(now, link, &wire::encode(&ToHub::Reachable(addresses)));
            }
            self.drain_hub();
        }
    }

    fn send_up(&mut self, now: Time, packet: Packet) {
        match &mut self.footing {
            Footing::Hub(hub, Some(link)) => hub.handle_packet(now, *link, &packet),
            Footing::Guest { link, .. } => self.output.push_back(StationOutput::Send(*link, packet)),
            _ => {}
        }
        self.drain_hub();
    }

    fn deliver(&mut self, delivery: impl FnOnce(Route) -> Delivery) {
        self.output.extend(self.port.as_ref().map(|port| StationOutput::Deliver(port.id, delivery(port.route))));
    }

    /// The member has a new link.
    fn reroute(&mut self) {
        self.port.iter_mut().for_each(|port| port.route.0 += 1);
        self.deliver(Delivery::Routed);
    }

    fn drain_hub(&mut self) {
        while let Footing::Hub(hub, ours) = &mut self.footing
            && let Some(output) = hub.poll_output()
        {
            match output {
                HubOutput::Send(link, packet) if Some(link) == *ours => {
                    self.deliver(|route| Delivery::Packet(route, packet))
                }
                HubOutput::Send(link, _) | HubOutput::Close(link) if link.0 >= OWN_LINKS => {}
                HubOutput::Send(link, packet) => self.output.push_back(StationOutput::Send(link, packet)),
                HubOutput::Close(link) => self.output.push_back(StationOutput::Close(link)),
            }
        }
        self.store_hub();
    }

    fn store_hub(&mut self) {
        let Footing::Hub(hub, _) = &mut self.footing else {
            return;
        };
        if !hub.begin_write(self.revision.next()) {
            return;
        }
        *self.parties.edit(self.secret, self.own.secret) = hub.stored().clone();
        // Solo play after a crash must not make the player forget the party that they were in.
        if hub.record().open {
            let in_company = hub.stored().contacts().iter().any(|contact| contact.key != self.own.key);
            self.parties.current = in_company.then_some(self.secret);
        }
        self.store();
    }

    fn store(&mut self) {
        self.revision = self.revision.next();
        self.output.push_back(StationOutput::Store(self.revision, self.parties.clone()));
    }
}
