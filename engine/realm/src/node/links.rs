//! A node's connections, and all that leaves it.

use std::collections::{BTreeMap, VecDeque};
use std::net::IpAddr;
use std::time::Duration;

use coop_party::{LinkId, ServerOutput};
use coop_wire::{Packet, PlayerKey, Time};

use crate::mail::NodeId;
use crate::message::{Destination, Errand, FromZone, Leg, ToVisitor};
use crate::query::{Entry, PartyId, Query, QueryId};
use crate::reasons::Refusal;

/// For a link's login, and the database's answer to it.
const LOGIN_WAIT: Duration = Duration::from_secs(10);

pub(super) type NodeOutput = ServerOutput<NodeNote>;

/// What the process has to ask its database, or to log.
#[derive(Debug)]
pub enum NodeNote {
    /// Answer each, in order, with [`RealmNode::handle_answer`](super::RealmNode::handle_answer).
    Ask(QueryId, Query),
    Player {
        name: String,
        key: PlayerKey,
        present: bool,
    },
    /// It was told to drain, and has nothing left.
    Drained,
    /// What has been earned and waits for the database, in place of the last. Keep it for a start after a crash.
    Backlog(Vec<Entry>),
    /// It has stopped with these left, each for one [`Query::Record`].
    Unstored(NodeId, Vec<Vec<Entry>>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    Called(Time),
    /// Its login is with the database.
    Asked(Time),
    LoggedIn,
}

/// Who waits for a query's answer.
#[derive(Clone, Copy)]
pub(super) enum Asker {
    /// It may have ended since.
    Link(LinkId),
    /// The same, for a save.
    Saver(LinkId),
    Party(PartyId),
    Move(PartyId),
    Refresh(LinkId),
    Payroll,
    Beat,
    Mail,
    Nobody,
}

#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) key: PlayerKey,
    /// `None` through a relay.
    pub(super) address: Option<IpAddr>,
    pub(super) stage: Stage,
    pub(super) leg: Leg,
}

#[derive(Default)]
pub(super) struct Links {
    node: NodeId,
    links: BTreeMap<LinkId, Link>,
    /// Of those whose logins are with the database.
    errands: BTreeMap<LinkId, Errand>,
    outputs: VecDeque<NodeOutput>,
    /// Whose each unanswered query is.
    queries: BTreeMap<QueryId, Asker>,
    queries_asked: u64,
}

impl Links {
    pub(super) fn new(node: NodeId) -> Self {
        Self { node, ..Self::default() }
    }

    pub(super) fn open(&mut self, now: Time, link: LinkId, key: PlayerKey, address: Option<IpAddr>) {
        self.links.insert(link, Link { key, address, stage: Stage::Called(now), leg: Leg::default() });
    }

    pub(super) fn get(&self, link: LinkId) -> Option<Link> {
        self.links.get(&link).copied()
    }

    pub(super) fn note_errand(&mut self, link: LinkId, errand: Errand) {
        self.errands.insert(link, errand);
    }

    pub(super) fn take_errand(&mut self, link: LinkId) -> Option<Errand> {
        self.errands.remove(&link)
    }

    pub(super) fn set_stage(&mut self, link: LinkId, stage: Stage) {
        if let Some(link) = self.links.get_mut(&link) {
            link.stage = stage;
        }
    }

    pub(super) fn all(&self) -> Vec<LinkId> {
        self.links.keys().copied().collect()
    }

    pub(super) fn overdue(&self, now: Time) -> Vec<(LinkId, Refusal)> {
        let refusal = |link: &Link| match link.stage {
            Stage::Called(since) if now - since >= LOGIN_WAIT => Some(Refusal::Silent),
            Stage::Asked(since) if now - since >= LOGIN_WAIT => Some(Refusal::DatabaseAway),
            _ => None,
        };
        self.links.iter().filter_map(|(&id, link)| Some((id, refusal(link)?))).collect()
    }

    pub(super) fn forget(&mut self, link: LinkId) -> Option<Link> {
        self.errands.remove(&link);
        self.links.remove(&link)
    }

    pub(super) fn send(&mut self, link: LinkId, message: &ToVisitor) {
        self.transmit(link, coop_wire::encode(message));
    }

    /// All that it still sends for its last zone is dropped.
    pub(super) fn send_to(&mut self, link: LinkId, destination: Destination) {
        let state = self.links.get_mut(&link).expect("each player has a link");
        state.leg = state.leg.next();
        let message = ToVisitor::Go(state.leg, destination);
        self.send(link, &message);
    }

    /// For a zone's snapshots, and all that a hub sends.
    pub(super) fn send_in_zone(&mut self, link: LinkId, packet: Packet) {
        match (packet, self.get(link)) {
            (Packet::Message(bytes), Some(_)) => self.send(link, &ToVisitor::Zone(FromZone::Hub(bytes))),
            (Packet::Datagram(bytes), Some(Link { leg, .. })) => self.transmit(link, leg.mark(bytes)),
            (_, None) => {}
        }
    }

    pub(super) fn send_to_all(&mut self, links: impl IntoIterator<Item = LinkId>, message: &ToVisitor) {
        let packet = coop_wire::encode(message);
        for link in links {
            self.transmit(link, packet.clone());
        }
    }

    pub(super) fn transmit(&mut self, link: LinkId, packet: Packet) {
        self.outputs.push_back(NodeOutput::Send(link, packet));
    }

    pub(super) fn close(&mut self, link: LinkId, refusal: Refusal) {
        self.send(link, &ToVisitor::Refused(refusal));
        self.outputs.push_back(NodeOutput::Close(link));
    }

    pub(super) fn note(&mut self, note: NodeNote) {
        self.outputs.push_back(NodeOutput::Note(note));
    }

    pub(super) fn ask(&mut self, asker: Asker, query: Query) -> QueryId {
        self.queries_asked += 1;
        let id = QueryId(self.node, self.queries_asked);
        self.queries.insert(id, asker);
        self.note(NodeNote::Ask(id, query));
        id
    }

    pub(super) fn unanswered(&self) -> usize {
        self.queries.len()
    }

    pub(super) fn take_asker(&mut self, query: QueryId) -> Option<Asker> {
        self.queries.remove(&query)
    }

    pub(super) fn poll_output(&mut self) -> Option<NodeOutput> {
        self.outputs.pop_front()
    }
}
