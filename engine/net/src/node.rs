//! The network thread, and the game thread's handle to it.

use std::cell::Cell;
use std::sync::atomic::{AtomicU16, AtomicU64, Ordering};
use std::sync::{Arc, mpsc as std_mpsc};
use std::thread::JoinHandle;

use coop_party::{Company, Contact, Guests, Parties, PartySecret, Peer, PlayerKey, PortId, Shelf};
use tokio::sync::mpsc;
use tokio::task::LocalSet;

use crate::company::CompanyWatch;
use crate::driver::{Driver, Wish};
use crate::gauge::{Gauge, Reading};
use crate::link::{MAX_MESSAGES, Mailbox};
use crate::storage::Storage;
use crate::{Clock, Headcount, Invite, Line, Link, NetConfig, OpenError};

/// No socket is opened until the player hosts, joins or looks for friends. Dropping it leaves the party, which takes a moment.
pub struct Node {
    wishes: mpsc::Sender<Wish>,
    ports: Cell<u64>,
    udp_port: Arc<AtomicU16>,
    gauge: Gauge,
    company_changes: Arc<AtomicU64>,
    thread: Option<JoinHandle<()>>,
}

impl Node {
    /// Starts the thread. `shelf` is given what the peer wants kept.
    pub fn start(
        config: NetConfig,
        clock: Clock,
        peer: Peer,
        shelf: impl Shelf<Parties> + 'static,
    ) -> std::io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (wishes, receiver) = mpsc::channel(MAX_MESSAGES);
        let udp_port = Arc::new(AtomicU16::new(0));
        let gauge = Gauge::default();
        let company = CompanyWatch::default();
        let company_changes = company.changes.clone();
        let shared = (udp_port.clone(), gauge.clone(), company);
        let thread = std::thread::Builder::new().name("network".into()).spawn(move || {
            LocalSet::new().block_on(&runtime, Driver::run(config, clock, peer, Storage::new(shelf), shared, receiver));
            runtime.shutdown_background();
        })?;
        Ok(Self { wishes, ports: Cell::new(0), udp_port, gauge, company_changes, thread: Some(thread) })
    }

    /// A link for a new member, in place of the last.
    pub fn attach(&self) -> Link {
        self.link(Wish::Attach)
    }

    /// A link for a new member in the party of `secret`. If that cannot be reached, the link closes and says why.
    pub fn join(&self, secret: PartySecret, host: Option<Contact>) -> Link {
        self.link(|port, mailbox| Wish::Join(port, mailbox, secret, host))
    }

    /// Calls a realm. If that cannot be reached, the line closes and says why.
    pub fn call(&self, realm: Contact) -> Line {
        Line(self.link(|port, mailbox| Wish::Call(port, mailbox, realm)))
    }

    /// Opens the player's own party, or rejoins it.
    pub fn host(&self) {
        self.wishes.try_send(Wish::Host).ok();
    }

    /// As [`Peer::found_party`].
    pub fn found_party(&self, secret: PartySecret) {
        self.wishes.try_send(Wish::Found(secret)).ok();
    }

    /// Makes a code that leads to this process. The receiver gets one answer.
    pub fn invite(&self, secret: PartySecret) -> std_mpsc::Receiver<Result<Invite, OpenError>> {
        let (sender, receiver) = std_mpsc::channel();
        self.wishes.try_send(Wish::Invite(secret, sender)).ok();
        receiver
    }

    /// Asks each of `contacts` how many are in the party or realm of `code`. The channel closes once no more can answer.
    pub fn count_heads(&self, code: PartySecret, contacts: Vec<Contact>) -> std_mpsc::Receiver<Headcount> {
        let (sender, receiver) = std_mpsc::channel();
        self.wishes.try_send(Wish::CountHeads(code, contacts, sender)).ok();
        receiver
    }

    /// As [`Peer::company`]. The receiver gets one answer.
    pub fn company(&self) -> std_mpsc::Receiver<Company> {
        let (sender, receiver) = std_mpsc::channel();
        self.wishes.try_send(Wish::Company(sender)).ok();
        receiver
    }

    /// It rises soon after [`Self::company`] has another answer.
    pub fn company_changes(&self) -> u64 {
        self.company_changes.load(Ordering::Relaxed)
    }

    /// As [`Peer::leave`].
    pub fn leave(&self, guests: Guests) {
        self.wishes.try_send(Wish::Leave(guests)).ok();
    }

    /// For the next [`NetConfig::port`], once a socket is open.
    pub fn udp_port(&self) -> Option<u16> {
        Some(self.udp_port.load(Ordering::Relaxed)).filter(|&port| port != 0)
    }

    /// How the connection to `peer` is doing, if there is one.
    pub fn reading(&self, peer: PlayerKey) -> Option<Reading> {
        self.gauge.reading(peer)
    }

    fn link(&self, wish: impl FnOnce(PortId, Mailbox) -> Wish) -> Link {
        let port = PortId(self.ports.replace(self.ports.get() + 1));
        let mailbox = Mailbox::default();
        if self.wishes.try_send(wish(port, mailbox.clone())).is_err() {
            mailbox.close(OpenError::ThreadStopped.into());
        }
        Link { port, wishes: self.wishes.clone(), mailbox }
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        self.wishes.blocking_send(Wish::Exit).ok();
        if self.thread.take().is_some_and(|thread| thread.join().is_err()) {
            tracing::error!("the network thread panicked");
        }
    }
}
