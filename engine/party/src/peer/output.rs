//! What a peer asks of the process around it.

use std::collections::VecDeque;

use coop_ledger::Revision;
use coop_wire::{Name, Packet, PlayerKey};

use crate::ids::LinkId;
use crate::member::Delivery;
use crate::message::ToMember;
use crate::stored::{Contact, Parties};

/// Whom to look for when the player wants to come back to their party, and whom not.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Company {
    /// The others who are in it now, or its server.
    pub present: Vec<Contact>,
    pub banned: Vec<(PlayerKey, Name)>,
}

/// The numbers of the links that a peer opens. A transport numbers those that it accepts below this.
const FIRST_OWN_LINK: u64 = 1 << 63;

/// One member of this process. The caller chooses the numbers and never repeats one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PortId(pub u64);

#[derive(Debug)]
pub enum PeerOutput {
    /// Opens a link. What is sent on it meanwhile waits, and [`Peer::handle_closed`](super::Peer::handle_closed) follows
    /// if it fails.
    Dial(LinkId, Contact),
    Send(LinkId, Packet),
    /// Deliver what was sent, then end the link. The peer has already forgotten it.
    Close(LinkId),
    Deliver(PortId, Delivery),
    /// Keep this in place of the last one, for the next [`Peer::new`](super::Peer::new). Answer with
    /// [`Peer::handle_stored`](super::Peer::handle_stored), and try again after a failure.
    Store(Revision, Parties),
}

#[derive(Default)]
pub(super) struct Outbox {
    queue: VecDeque<PeerOutput>,
    links_opened: u64,
}

impl Outbox {
    pub(super) fn push(&mut self, output: PeerOutput) {
        self.queue.push_back(output);
    }

    pub(super) fn pop(&mut self) -> Option<PeerOutput> {
        self.queue.pop_front()
    }

    pub(super) fn new_link(&mut self) -> LinkId {
        self.links_opened += 1;
        LinkId(FIRST_OWN_LINK + self.links_opened)
    }

    pub(super) fn dial(&mut self, contact: Contact, greeting: Packet) -> LinkId {
        let link = self.new_link();
        self.push(PeerOutput::Dial(link, contact));
        self.push(PeerOutput::Send(link, greeting));
        link
    }

    pub(super) fn close(&mut self, link: LinkId) {
        self.push(PeerOutput::Close(link));
    }

    pub(super) fn answer_and_close(&mut self, link: LinkId, answer: &ToMember) {
        self.push(PeerOutput::Send(link, coop_wire::encode(answer)));
        self.close(link);
    }
}

/// Whether this peer opened it.
pub(super) fn is_own_link(link: LinkId) -> bool {
    link.0 >= FIRST_OWN_LINK
}
