//! Drives the hub: its inputs, its clock and its outputs.

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use coop_core::{Hub, HubOutput, LinkId, Packet, PlayerKey, StoredParty, WireError};
use iroh::Endpoint;
use tokio::sync::{mpsc, watch};
use tokio::task::spawn_local;
use tokio::time::{sleep_until, timeout};

use crate::Clock;
use crate::link::{Mailbox, Outbox, Outgoing, outbox};
use crate::pump::{End, pump};

const INPUT_QUEUE: usize = 256;
/// A connection that has not opened its stream by now is dropped.
const STREAM_WAIT: Duration = Duration::from_secs(5);

enum Input {
    Connected(LinkId, PlayerKey, Outbox),
    Packet(LinkId, Packet),
    Ended(LinkId, End),
    AdmitGuests(bool),
    Stop,
}

/// The way in to the hub, for the tasks of the network thread.
#[derive(Clone)]
pub(crate) struct HubHandle {
    inputs: mpsc::Sender<Input>,
    links: Rc<Cell<u64>>,
    /// Each guest's connection holds a receiver.
    guests: watch::Sender<()>,
    clock: Clock,
}

impl HubHandle {
    /// The future runs the hub until [`Self::stop`].
    pub(crate) fn new(hub: Hub, clock: Clock, store: impl FnMut(StoredParty)) -> (Self, impl Future<Output = ()>) {
        let (inputs, receiver) = mpsc::channel(INPUT_QUEUE);
        (Self { inputs, links: Rc::default(), guests: watch::Sender::new(()), clock }, run(hub, clock, receiver, store))
    }

    pub(crate) async fn admit_guests(&self, admit: bool) {
        self.tell(Input::AdmitGuests(admit)).await;
    }

    pub(crate) async fn stop(&self) {
        self.tell(Input::Stop).await;
    }

    /// Waits until every guest's connection has ended.
    pub(crate) async fn guests_gone(&self) {
        self.guests.closed().await;
    }

    /// Serves the player's own member, on an in-process link.
    pub(crate) async fn serve_local(self, key: PlayerKey, mut from_member: Outgoing, mailbox: Mailbox) {
        let (link, mut from_hub) = self.connect(key).await;
        let up = async {
            while let Some(packet) = from_member.next().await {
                self.tell(Input::Packet(link, packet)).await;
            }
        };
        let down = async {
            while let Some(packet) = from_hub.next().await {
                mailbox.deliver(self.clock.now(), packet);
            }
        };
        tokio::select! { () = up => {}, () = down => {} }
        mailbox.close("Your own party closed its link to you.".into());
        self.tell(Input::Ended(link, End::Closed)).await;
    }

    /// Serves everyone who calls, until the endpoint closes.
    pub(crate) async fn accept(self, endpoint: Endpoint) {
        while let Some(incoming) = endpoint.accept().await {
            let hub = self.clone();
            spawn_local(async move {
                let opened = timeout(STREAM_WAIT, async {
                    let connection = incoming.await.ok()?;
                    let stream = connection.accept_bi().await.ok()?;
                    Some((connection, stream))
                });
                // Strangers are not logged, so that they cannot fill the log.
                if let Ok(Some((connection, stream))) = opened.await {
                    let _counted = hub.guests.subscribe();
                    let (link, outgoing) = hub.connect(PlayerKey(*connection.remote_id().as_bytes())).await;
                    let end =
                        pump(&connection, stream, outgoing, async |packet| hub.tell(Input::Packet(link, packet)).await)
                            .await;
                    hub.tell(Input::Ended(link, end)).await;
                }
            });
        }
    }

    async fn connect(&self, key: PlayerKey) -> (LinkId, Outgoing) {
        let link = LinkId(self.links.replace(self.links.get() + 1));
        let (outbox, outgoing) = outbox();
        self.tell(Input::Connected(link, key, outbox)).await;
        (link, outgoing)
    }

    async fn tell(&self, input: Input) {
        // This fails only after the hub has stopped, when nobody needs telling.
        self.inputs.send(input).await.ok();
    }
}

async fn run(mut hub: Hub, clock: Clock, mut inputs: mpsc::Receiver<Input>, mut store: impl FnMut(StoredParty)) {
    let mut outboxes = HashMap::new();
    loop {
        let input = tokio::select! {
            input = inputs.recv() => Some(input.unwrap_or(Input::Stop)),
            () = sleep_until(clock.instant(hub.poll_timeout()).into()) => None,
        };
        let now = clock.now();
        match input {
            Some(Input::Connected(link, key, outbox)) => {
                outboxes.insert(link.0, outbox);
                hub.connect(now, link, key);
            }
            Some(Input::Packet(link, packet)) => hub.handle_packet(now, link, &packet),
            Some(Input::Ended(link, end)) => {
                outboxes.remove(&link.0);
                match end {
                    End::Closed => hub.disconnect(now, link),
                    End::Oversized => hub.reject(now, link, WireError::Oversized),
                }
            }
            Some(Input::AdmitGuests(admit)) => hub.admit_guests(now, admit),
            Some(Input::Stop) => return,
            None => {}
        }
        hub.handle_timeout(now);
        while let Some(output) = hub.poll_output() {
            match output {
                HubOutput::Send(link, packet) => {
                    if outboxes.get(&link.0).is_some_and(|outbox| !outbox.push(packet)) {
                        outboxes.remove(&link.0);
                        hub.disconnect(now, link);
                    }
                }
                HubOutput::Close(link) => drop(outboxes.remove(&link.0)),
                HubOutput::Store(party) => store(party),
            }
        }
    }
}
