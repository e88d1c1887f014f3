//! One process's place in a party: it links the player's member to the hub of the moment, and runs that hub if need be.
//!
//! It lives on the network thread, so a party reconnects and elects even while this game is in a long load.

mod callers;
mod search;
#[cfg(test)]
mod tests;
mod uplink;

use std::collections::{BTreeMap, VecDeque};

use self::search::Search;
use self::uplink::{Attempt, Visit};
use crate::hub::Legacy;
use crate::wire::{self, ToHub};
use crate::{
    Addresses, BootId, Contact, Hub, HubConfig, HubOutput, LinkId, Packet, Parties, PartySecret, PlayerKey, Time,
    WireError,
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
    /// The link is lost, and the station is looking for the party.
    Adrift,
    /// There is a new link, on which the station has greeted for the member.
    Routed(Route),
    /// Nothing more will come, for this reason.
    Closed(String),
}

#[derive(Debug)]
pub enum StationOutput {
    /// Opens a link. What is sent on it meanwhile waits, and [`Station::handle_closed`] follows if it fails.
    Dial(LinkId, Contact),
    Send(LinkId, Packet),
    /// Deliver what was sent, then end the link. The station has already forgotten it.
    Close(LinkId),
    Deliver(PortId, Delivery),
    /// Keep this in place of the last one, for the next [`Station::new`].
    Store(Parties),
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
            _ => self.cast_off(now),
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

    /// Goes back to solo play. A host's guests go on without them, or with `end` go home. The member on the port stays
    /// only if its own hub does; otherwise it is closed.
    pub fn leave(&mut self, now: Time, end: bool) {
        (self.opening, self.parties.current) = (None, None);
        self.drop_attempt();
        self.end_visit("Joining was cancelled.".into());
        let (key, own_party) = (self.own.key, self.secret == self.own.secret);
        let mut stays = false;
        match &mut self.footing {
            Footing::Hub(hub, _) if end || hub.record().connected().all(|member| member.key == key) => {
                // A founder who never got to open the party has not ended it.
                if hub.record().open {
                    hub.admit_guests(now, false);
                }
                stays = own_party;
            }
            Footing::Hub(hub, _) => {
                let seat = hub.record().members.iter().find(|member| member.key == key).map(|member| member.seat);
                seat.into_iter()
                    .for_each(|seat| hub.dismiss(now, seat, "You left the party, and it goes on without you."));
                hub.stand_down(now, None);
            }
            Footing::Guest { .. } => self.send_up(now, wire::encode(&ToHub::Leave)),
            Footing::Adrift(_) => {}
        }
        self.drain_hub();
        if !stays {
            self.close_port(now, "You left the party.".into());
        }
        self.output.push_back(StationOutput::Store(self.parties.clone()));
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
            Footing::Guest { link: ours, .. } if *ours == link => self.cast_off(now),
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

    fn tick(&mut self, now: Time) {
        self.drop_silent_callers(now);
        self.watch_uplink(now);
        self.seek(now);
        self.drain_hub();
    }

    fn go_solo(&mut self, now: Time) {
        self.cast_off(now);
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
        let (link, greeting) = (self.new_link(), self.port.as_ref().and_then(|port| port.greeting.clone()));
        if let (Footing::Hub(hub, ours), Some(greeting)) = (&mut self.footing, greeting) {
            *ours = Some(link);
            hub.connect(now, link, self.own.key);
            hub.handle_packet(now, link, &greeting);
            hub.note_addresses(self.own.key, self.addresses.clone());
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
                HubOutput::Store(party) => {
                    let in_company = hub.record().open && party.contacts.iter().any(|it| it.key != self.own.key);
                    self.store(party, in_company);
                }
            }
        }
    }

    fn store(&mut self, party: crate::StoredParty, in_company: bool) {
        self.parties.put(self.secret, party, self.own.secret);
        // Solo play after a crash must not make the player forget the party that they were in.
        if in_company || self.hub().is_none_or(|hub| hub.record().open) {
            self.parties.current = in_company.then_some(self.secret);
        }
        self.output.push_back(StationOutput::Store(self.parties.clone()));
    }
}
