//! Drives the peer: its inputs, its clock, and the connections that it asks for.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::sync::atomic::{AtomicU16, Ordering};
use std::sync::{Arc, mpsc as std_mpsc};
use std::time::Duration;

use coop_party::{
    Company, Contact, Delivery, Guests, LinkId, Packet, PartySecret, Peer, PeerOutput, PortId, Route, WireError,
};
use tokio::sync::mpsc;
use tokio::task::{JoinSet, spawn_local};
use tokio::time::{sleep_until, timeout};

use crate::calls::{INPUT_QUEUE, Input, answer, call};
use crate::company::CompanyWatch;
use crate::endpoint::port_of;
use crate::error::CallError;
use crate::gauge::Gauge;
use crate::link::Mailbox;
use crate::presence::Presence;
use crate::pump::{Outbox, outbox};
use crate::storage::Storage;
use crate::{Clock, Headcount, Invite, NetConfig, OpenError, headcount, line};

/// At exit, goodbyes and then the endpoint's closing each get this long.
const EXIT_WAIT: Duration = Duration::from_millis(700);

/// From the game thread, in order.
pub(crate) enum Wish {
    Attach(PortId, Mailbox),
    Join(PortId, Mailbox, PartySecret, Option<Contact>),
    /// A realm.
    Call(PortId, Mailbox, Contact),
    HangUp(PortId),
    Packet(PortId, Route, Packet),
    Host,
    Found(PartySecret),
    Invite(PartySecret, std_mpsc::Sender<Result<Invite, OpenError>>),
    CountHeads(PartySecret, Vec<Contact>, std_mpsc::Sender<Headcount>),
    Company(std_mpsc::Sender<Company>),
    Leave(Guests),
    Exit,
}

pub(crate) struct Driver {
    config: Rc<NetConfig>,
    clock: Clock,
    peer: Peer,
    storage: Storage,
    udp_port: Arc<AtomicU16>,
    gauge: Gauge,
    presence: Option<Presence>,

    /// The player has asked to join, and the first to be called decides the relay.
    follows_next_call: bool,
    inputs: mpsc::Sender<Input>,
    outboxes: HashMap<u64, Outbox>,
    mailboxes: BTreeMap<PortId, Mailbox>,
    /// To a realm.
    lines: BTreeMap<PortId, Outbox>,
    connections: JoinSet<()>,
    callers: u64,
}

impl Driver {
    pub(crate) async fn run(
        config: NetConfig,
        clock: Clock,
        peer: Peer,
        storage: Storage,
        (udp_port, gauge, mut company): (Arc<AtomicU16>, Gauge, CompanyWatch),
        mut wishes: mpsc::Receiver<Wish>,
    ) {
        let (inputs, mut receiver) = mpsc::channel(INPUT_QUEUE);
        let mut driver = Self {
            config: config.into(),
            clock,
            peer,
            storage,
            udp_port,
            gauge,
            presence: None,
            follows_next_call: false,
            inputs,
            outboxes: HashMap::new(),
            mailboxes: BTreeMap::new(),
            lines: BTreeMap::new(),
            connections: JoinSet::new(),
            callers: 0,
        };
        loop {
            tokio::select! {
                wish = wishes.recv() => match wish {
                    Some(Wish::Exit) | None => break,
                    Some(wish) => driver.grant(wish).await,
                },
                Some(input) = receiver.recv() => driver.take(input),
                () = sleep_until(clock.instant(driver.peer.poll_timeout()).into()) => {}
            }
            if let Some((revision, result)) = driver.storage.poll() {
                driver.peer.handle_stored(clock.now(), revision, result);
            }
            driver.peer.handle_timeout(clock.now());
            driver.flush().await;
            driver.map_port();
            company.look_if_due(clock.now(), &driver.peer);
        }
        drop(receiver);
        driver.exit().await;
    }

    async fn exit(mut self) {
        self.peer.shut_down(self.clock.now());
        self.flush().await;
        if let Some(presence) = &self.presence {
            presence.set_hosting(false);
        }
        self.outboxes.clear();
        self.lines.clear();
        timeout(EXIT_WAIT, self.connections.join_all()).await.ok();
        if let Some(presence) = self.presence {
            timeout(EXIT_WAIT, presence.close()).await.ok();
        }
    }

    async fn grant(&mut self, wish: Wish) {
        let now = self.clock.now();
        match wish {
            Wish::Attach(port, mailbox) => {
                self.mailboxes.retain(|_, mailbox| mailbox.has_reader());
                self.mailboxes.insert(port, mailbox);
                self.peer.attach(now, port);
            }
            Wish::Join(port, mailbox, secret, host) => match self.presence().await {
                Ok(_) => {
                    self.follows_next_call = true;
                    self.mailboxes.insert(port, mailbox);
                    self.peer.join(self.clock.now(), port, secret, host);
                }
                Err(error) => mailbox.close(error.into()),
            },
            Wish::Call(port, mailbox, realm) => self.call_realm(port, mailbox, realm).await,
            Wish::HangUp(port) => drop(self.lines.remove(&port)),
            Wish::Packet(port, _, packet) if let Some(outbox) = self.lines.get(&port) => {
                if !outbox.push(packet) {
                    self.lines.remove(&port);
                }
            }
            Wish::Packet(port, route, packet) => {
                if let Some(mailbox) = self.mailboxes.get(&port) {
                    mailbox.restock();
                }
                self.peer.handle_member(now, port, route, packet);
            }
            Wish::Host => {
                // The invite that goes with it says what is wrong.
                let config = self.config.clone();
                if let Ok(presence) = self.presence().await {
                    presence.use_relay_of(&config, None).await;
                    self.follows_next_call = false;
                    self.peer.host(self.clock.now());
                }
            }
            Wish::Invite(secret, answer) if let Some(server) = self.peer.server() => {
                answer.send(Ok(Invite::to(&server, secret))).ok();
            }
            Wish::Invite(secret, answer) => {
                let invite = self.presence().await.map(|presence| presence.invite(secret));
                spawn_local(async move { answer.send(async { Ok(invite?.await) }.await).ok() });
            }
            Wish::CountHeads(code, contacts, answers) => {
                let config = self.config.clone();
                if let Ok(Presence { endpoint, .. }) = self.presence().await {
                    for contact in contacts {
                        spawn_local(headcount::ask(config.clone(), endpoint.clone(), contact, code, answers.clone()));
                    }
                }
            }
            Wish::Company(answer) => drop(answer.send(self.peer.company())),
            Wish::Found(secret) => self.peer.found_party(now, secret),
            Wish::Leave(guests) => self.peer.leave(now, guests),
            Wish::Exit => {}
        }
    }

    async fn call_realm(&mut self, port: PortId, mailbox: Mailbox, realm: Contact) {
        let config = self.config.clone();
        let presence = match self.presence().await {
            Ok(presence) => presence,
            Err(error) => return mailbox.close(error.into()),
        };
        presence.use_relay_of(&config, Some(&realm)).await;
        let endpoint = presence.endpoint.clone();
        let (outbox, outgoing) = outbox();
        let (inputs, read) = mpsc::channel(INPUT_QUEUE);
        self.lines.insert(port, outbox);
        self.connections.spawn_local(call(config, Some(endpoint), realm, LinkId(0), outgoing, inputs));
        spawn_local(line::forward(read, mailbox, self.clock));
    }

    fn take(&mut self, input: Input) {
        let now = self.clock.now();
        match input {
            Input::Incoming(incoming, ticket) => {
                self.callers += 1;
                self.connections.spawn_local(answer(*incoming, ticket, LinkId(self.callers), self.inputs.clone()));
            }
            Input::Caller(link, key, _, outbox) => {
                self.outboxes.insert(link.0, outbox);
                self.peer.handle_caller(now, link, key);
            }
            Input::Packet(link, packet) => self.peer.handle_packet(now, link, packet),
            Input::Closed(link, reason) => {
                self.outboxes.remove(&link.0);
                self.peer.handle_closed(now, link, reason.into());
            }
            Input::Oversized(link) => {
                self.outboxes.remove(&link.0);
                self.peer.reject(now, link, WireError::Oversized);
            }
            Input::Addresses(addresses) => self.peer.set_addresses(now, addresses),
        }
    }

    fn map_port(&mut self) {
        let is_hosting = self.peer.is_opening() || self.peer.hub().is_some_and(|hub| hub.record().open);
        if let Some(presence) = &self.presence {
            presence.set_hosting(is_hosting);
        }
    }

    async fn flush(&mut self) {
        while self.connections.try_join_next().is_some() {}
        while let Some(output) = self.peer.poll_output() {
            match output {
                PeerOutput::Dial(link, contact) => {
                    if let Some(presence) = self.presence.as_mut().filter(|_| self.follows_next_call) {
                        presence.use_relay_of(&self.config, Some(&contact)).await;
                        self.follows_next_call = false;
                    }
                    let (outbox, outgoing) = outbox();
                    self.outboxes.insert(link.0, outbox);
                    let endpoint = self.presence.as_ref().map(|presence| presence.endpoint.clone());
                    let config = self.config.clone();
                    let inputs = self.inputs.clone();
                    self.connections.spawn_local(call(config, endpoint, contact, link, outgoing, inputs));
                }
                PeerOutput::Send(link, packet) => {
                    if self.outboxes.get(&link.0).is_some_and(|outbox| !outbox.push(packet)) {
                        self.take(Input::Closed(link, CallError::Lost));
                    }
                }
                PeerOutput::Close(link) => drop(self.outboxes.remove(&link.0)),
                PeerOutput::Deliver(port, Delivery::Closed(reason)) => {
                    if let Some(mailbox) = self.mailboxes.remove(&port) {
                        mailbox.close(reason.clone());
                    }
                }
                PeerOutput::Deliver(port, delivery) => {
                    if let Some(mailbox) = self.mailboxes.get(&port) {
                        mailbox.deliver(self.clock.now(), delivery);
                    }
                }
                PeerOutput::Store(revision, parties) => self.storage.put(revision, parties),
            }
        }
    }

    async fn presence(&mut self) -> Result<&mut Presence, OpenError> {
        let presence = match self.presence.take() {
            Some(presence) => presence,
            None => {
                let presence = Presence::open(self.config.clone(), self.gauge.clone(), self.inputs.clone()).await?;
                self.udp_port.store(port_of(&presence.endpoint), Ordering::Relaxed);
                self.peer.set_addresses(self.clock.now(), self.config.hints(&presence.endpoint).addresses());
                presence
            }
        };
        Ok(self.presence.insert(presence))
    }
}
