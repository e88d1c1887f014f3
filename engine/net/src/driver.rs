//! Drives the station: its inputs, its clock, and the connections that it asks for.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::sync::atomic::{AtomicU16, Ordering};
use std::sync::{Arc, mpsc as std_mpsc};
use std::time::Duration;

use coop_core::{
    Contact, Delivery, LinkId, Packet, Parties, PartySecret, PortId, Route, Station, StationOutput, WireError,
};
use iroh::{Endpoint, Watcher};
use tokio::sync::mpsc;
use tokio::task::{JoinSet, spawn_local};
use tokio::time::{sleep_until, timeout};

use crate::calls::{INPUT_QUEUE, Input, LOST, answer, call, listen};
use crate::endpoint::port_of;
use crate::link::Mailbox;
use crate::pump::{Outbox, outbox};
use crate::{Clock, Invite, NetConfig};

/// At exit, goodbyes and then the endpoint's closing each get this long.
const EXIT_WAIT: Duration = Duration::from_millis(700);

/// From the game thread, in order.
pub(crate) enum Wish {
    Attach(PortId, Mailbox),
    Join(PortId, Mailbox, PartySecret, Option<Contact>),
    Packet(PortId, Route, Packet),
    Host,
    Invite(PartySecret, std_mpsc::Sender<Result<Invite, String>>),
    Leave { end: bool },
    Exit,
}

pub(crate) struct Driver {
    config: Rc<NetConfig>,
    clock: Clock,
    station: Station,
    store: Box<dyn FnMut(Parties)>,
    udp_port: Arc<AtomicU16>,
    endpoint: Option<Endpoint>,
    inputs: mpsc::Sender<Input>,
    outboxes: HashMap<u64, Outbox>,
    mailboxes: BTreeMap<PortId, Mailbox>,
    connections: JoinSet<()>,
    callers: u64,
}

impl Driver {
    pub(crate) async fn run(
        config: NetConfig,
        clock: Clock,
        station: Station,
        store: Box<dyn FnMut(Parties)>,
        udp_port: Arc<AtomicU16>,
        mut wishes: mpsc::Receiver<Wish>,
    ) {
        let (inputs, mut receiver) = mpsc::channel(INPUT_QUEUE);
        let (config, (endpoint, outboxes, mailboxes, connections, callers)) = (config.into(), Default::default());
        let mut driver = Self {
            config,
            clock,
            station,
            store,
            udp_port,
            endpoint,
            inputs,
            outboxes,
            mailboxes,
            connections,
            callers,
        };
        loop {
            tokio::select! {
                wish = wishes.recv() => match wish {
                    Some(Wish::Exit) | None => break,
                    Some(wish) => driver.grant(wish).await,
                },
                Some(input) = receiver.recv() => driver.take(input),
                () = sleep_until(clock.instant(driver.station.poll_timeout()).into()) => {}
            }
            driver.station.handle_timeout(clock.now());
            driver.flush();
        }
        drop(receiver);
        driver.exit().await;
    }

    async fn exit(mut self) {
        self.station.leave(self.clock.now(), false);
        self.flush();
        self.outboxes.clear();
        timeout(EXIT_WAIT, self.connections.join_all()).await.ok();
        if let Some(endpoint) = self.endpoint {
            timeout(EXIT_WAIT, endpoint.close()).await.ok();
        }
    }

    async fn grant(&mut self, wish: Wish) {
        let now = self.clock.now();
        match wish {
            Wish::Attach(port, mailbox) => {
                self.mailboxes.retain(|_, mailbox| mailbox.has_reader());
                self.mailboxes.insert(port, mailbox);
                self.station.attach(now, port);
            }
            Wish::Join(port, mailbox, secret, host) => match self.endpoint().await {
                Ok(_) => {
                    self.mailboxes.insert(port, mailbox);
                    self.station.join(self.clock.now(), port, secret, host);
                }
                Err(message) => mailbox.close(message),
            },
            Wish::Packet(port, route, packet) => self.station.handle_member(now, port, route, packet),
            // The invite that goes with it says what is wrong.
            Wish::Host if self.endpoint().await.is_err() => {}
            Wish::Host => self.station.host(self.clock.now()),
            Wish::Invite(secret, answer) if let Some(server) = self.station.server() => {
                answer.send(Ok(Invite::to(server, secret))).ok();
            }
            Wish::Invite(secret, answer) => {
                let (endpoint, config) = (self.endpoint().await, self.config.clone());
                spawn_local(
                    async move { answer.send(async { Ok(config.invite(&endpoint?, secret).await) }.await).ok() },
                );
            }
            Wish::Leave { end } => self.station.leave(now, end),
            Wish::Exit => {}
        }
    }

    fn take(&mut self, input: Input) {
        let now = self.clock.now();
        match input {
            Input::Incoming(incoming, ticket) => {
                self.callers += 1;
                self.connections.spawn_local(answer(*incoming, ticket, LinkId(self.callers), self.inputs.clone()));
            }
            Input::Caller(link, key, outbox) => {
                self.outboxes.insert(link.0, outbox);
                self.station.handle_caller(now, link, key);
            }
            Input::Packet(link, packet) => self.station.handle_packet(now, link, packet),
            Input::Closed(link, reason) => {
                self.outboxes.remove(&link.0);
                self.station.handle_closed(now, link, reason);
            }
            Input::Oversized(link) => {
                self.outboxes.remove(&link.0);
                self.station.reject(now, link, WireError::Oversized);
            }
            Input::Addresses(addresses) => self.station.set_addresses(now, addresses),
        }
    }

    fn flush(&mut self) {
        while self.connections.try_join_next().is_some() {}
        while let Some(output) = self.station.poll_output() {
            match output {
                StationOutput::Dial(link, contact) => {
                    let (outbox, outgoing) = outbox();
                    self.outboxes.insert(link.0, outbox);
                    let (config, endpoint, inputs) = (self.config.clone(), self.endpoint.clone(), self.inputs.clone());
                    self.connections.spawn_local(call(config, endpoint, contact, link, outgoing, inputs));
                }
                StationOutput::Send(link, packet) => {
                    if self.outboxes.get(&link.0).is_some_and(|outbox| !outbox.push(packet)) {
                        self.take(Input::Closed(link, LOST.into()));
                    }
                }
                StationOutput::Close(link) => drop(self.outboxes.remove(&link.0)),
                StationOutput::Deliver(port, Delivery::Closed(reason)) => {
                    self.mailboxes.remove(&port).into_iter().for_each(|mailbox| mailbox.close(reason.clone()));
                }
                StationOutput::Deliver(port, delivery) => {
                    if let Some(mailbox) = self.mailboxes.get(&port) {
                        mailbox.deliver(self.clock.now(), delivery);
                    }
                }
                StationOutput::Store(parties) => (self.store)(parties),
            }
        }
    }

    async fn endpoint(&mut self) -> Result<Endpoint, String> {
        if let Some(endpoint) = &self.endpoint {
            return Ok(endpoint.clone());
        }
        let endpoint = self.config.bind().await?;
        self.udp_port.store(port_of(&endpoint), Ordering::Relaxed);
        self.station.set_addresses(self.clock.now(), self.config.hints(&endpoint).addresses());
        spawn_local(listen(endpoint.clone(), self.inputs.clone()));
        let (watched, config, inputs) = (endpoint.clone(), self.config.clone(), self.inputs.clone());
        spawn_local(async move {
            let mut watcher = watched.watch_addr();
            while inputs.send(Input::Addresses(config.hints(&watched).addresses())).await.is_ok()
                && watcher.updated().await.is_ok()
            {}
        });
        Ok(self.endpoint.insert(endpoint).clone())
    }
}
