//! Moves packets over one QUIC connection: messages on its one stream, each behind its length, and datagrams.

use std::cell::Cell;
use std::future::pending;
use std::rc::Rc;
use std::time::Duration;

use coop_party::{MAX_DATAGRAM_BYTES, MAX_MESSAGE_BYTES, Packet};
use iroh::endpoint::{Connection, RecvStream, SendStream};
use tokio::sync::mpsc::{self, Receiver};
use tokio::sync::oneshot;

use crate::link::{MAX_DATAGRAMS, MAX_MESSAGES};

/// Holds the largest snapshot. [`MAX_BACKLOG_BYTES`] is what keeps the queue short.
pub(crate) const DATAGRAM_BUFFER_BYTES: usize = 300 * MAX_DATAGRAM_BYTES;
/// With this much still unsent, newer state would only arrive late, and is dropped.
const MAX_BACKLOG_BYTES: usize = 4 * MAX_DATAGRAM_BYTES;
/// A peer who leaves this much unread is dropped. All the rewards that can be owed come to less.
const MAX_UNREAD_BYTES: usize = 2 << 20;
/// How long a last message has to reach the peer.
const FAREWELL_WAIT: Duration = Duration::from_secs(1);

/// Packets on their way to a connection. Dropping it closes that, after what was sent.
pub(crate) struct Outbox {
    messages: mpsc::Sender<Vec<u8>>,
    datagrams: mpsc::Sender<Vec<u8>>,
    /// The bytes of the messages that wait.
    backlog: Rc<Cell<usize>>,
    _held: oneshot::Sender<()>,
}

/// The other end of an [`Outbox`].
pub(crate) struct Outgoing {
    messages: Receiver<Vec<u8>>,
    datagrams: Receiver<Vec<u8>>,
    backlog: Rc<Cell<usize>>,
    pub(crate) dropped: oneshot::Receiver<()>,
}

pub(crate) fn outbox() -> (Outbox, Outgoing) {
    let messages = mpsc::channel(MAX_MESSAGES);
    let datagrams = mpsc::channel(MAX_DATAGRAMS);
    let (_held, dropped) = oneshot::channel();
    let backlog = Rc::new(Cell::new(0));
    let outbox = Outbox { messages: messages.0, datagrams: datagrams.0, backlog: backlog.clone(), _held };
    (outbox, Outgoing { messages: messages.1, datagrams: datagrams.1, backlog, dropped })
}

impl Outbox {
    /// False if a message did not fit. A datagram that does not is just lost.
    pub(crate) fn push(&self, packet: Packet) -> bool {
        match packet {
            Packet::Message(bytes) => {
                self.backlog.update(|backlog| backlog + bytes.len());
                let is_full = matches!(self.messages.try_send(bytes), Err(mpsc::error::TrySendError::Full(_)));
                !is_full && self.backlog.get() <= MAX_UNREAD_BYTES
            }
            Packet::Datagram(bytes) => {
                self.datagrams.try_send(bytes).ok();
                true
            }
        }
    }
}

pub(crate) enum End {
    /// Either side closed it, or it was lost.
    Closed,
    /// The peer announced a message beyond the limit. It was not read.
    Oversized,
}

/// Runs until the connection ends, or `outgoing` does.
pub(crate) async fn pump(
    connection: &Connection,
    (send, receive): (SendStream, RecvStream),
    outgoing: Outgoing,
    deliver: impl AsyncFn(Packet),
) -> End {
    // Once a peer is dropped nothing more of theirs is read, and one who reads nothing is not waited for.
    let Outgoing { messages, datagrams, backlog, dropped } = outgoing;
    let is_heard = Cell::new(true);
    let farewell = async {
        dropped.await.ok();
        is_heard.set(false);
        tokio::time::sleep(FAREWELL_WAIT).await;
    };
    let deliver = async |packet| if is_heard.get() { deliver(packet).await } else { pending().await };
    let receive_datagrams = async {
        while let Ok(datagram) = connection.read_datagram().await {
            deliver(Packet::Datagram(datagram.into())).await;
        }
        // The stream may still hold the reason for the end.
        pending().await
    };
    let end = tokio::select! {
        biased;
        () = farewell => End::Closed,
        () = send_messages(connection, send, messages, &backlog) => End::Closed,
        end = receive_messages(receive, &deliver) => end,
        end = send_datagrams(connection, datagrams) => end,
        end = receive_datagrams => end,
    };
    connection.close(0_u8.into(), b"");
    end
}

async fn receive_messages(mut stream: RecvStream, deliver: &impl AsyncFn(Packet)) -> End {
    let mut length = [0; 4];
    while stream.read_exact(&mut length).await.is_ok() {
        let length = u32::from_le_bytes(length) as usize;
        if length > MAX_MESSAGE_BYTES {
            return End::Oversized;
        }
        let mut message = vec![0; length];
        if stream.read_exact(&mut message).await.is_err() {
            break;
        }
        deliver(Packet::Message(message)).await;
    }
    End::Closed
}

async fn send_messages(
    connection: &Connection,
    mut stream: SendStream,
    mut messages: Receiver<Vec<u8>>,
    backlog: &Cell<usize>,
) {
    while let Some(message) = messages.recv().await {
        backlog.update(|backlog| backlog - message.len());
        let framed = [&(message.len() as u32).to_le_bytes(), message.as_slice()].concat();
        if stream.write_all(&framed).await.is_err() {
            // The other half of the stream may still hold the reason.
            return pending().await;
        }
    }
    // The peer closes when it has read to the end.
    stream.finish().ok();
    connection.closed().await;
}

async fn send_datagrams(connection: &Connection, mut datagrams: Receiver<Vec<u8>>) -> End {
    let mut batch = Vec::new();
    while datagrams.recv_many(&mut batch, usize::MAX).await > 0 {
        let backlog = DATAGRAM_BUFFER_BYTES.saturating_sub(connection.datagram_send_buffer_space());
        for datagram in batch.drain(..).filter(|_| backlog <= MAX_BACKLOG_BYTES) {
            connection.send_datagram(datagram.into()).ok();
        }
    }
    pending().await
}
