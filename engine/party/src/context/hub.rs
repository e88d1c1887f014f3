//! What every topic may use at the hub.

use coop_wire::{BootId, InstanceId, PlayerKey, Time};

use super::links::{LinkRole, Links};
use crate::ids::{LinkId, PartySecret, Seat};
use crate::message::ToMember;
use crate::reasons::{Goodbye, LeaderAction, Notice, Rejection};
use crate::record::{MemberRecord, PartyRecord, Presence, Rules};
use crate::seam::GameInfo;

#[derive(Clone, Debug)]
pub struct HubConfig {
    pub game: GameInfo,
    pub rules: Rules,
    /// Of the player whose process runs the hub. They are the founder, unless the hub succeeds another.
    pub key: PlayerKey,
    pub secret: PartySecret,
    pub boot: BootId,
    /// Random for each start, and told to nobody. The secrets that a hub makes derive from it.
    pub seed: PartySecret,
}

impl HubConfig {
    /// No other editor of a stored party has the same.
    pub(crate) fn editor_seed(&self) -> PartySecret {
        self.seed.derive(&self.boot.0.to_le_bytes())
    }
}

pub(crate) struct HubContext {
    /// When the packet or the tick that is being handled came.
    pub(crate) now: Time,
    pub(crate) config: HubConfig,
    /// A topic writes its decisions here. The hub sends it out when it has changed.
    pub(crate) record: PartyRecord,
    pub(crate) links: Links,
    last_serial: u32,
}

impl HubContext {
    pub(crate) fn new(now: Time, config: HubConfig, record: PartyRecord) -> Self {
        Self { now, config, record, links: Links::default(), last_serial: 0 }
    }

    /// Numbers an instance, a proposal or a scene.
    pub(crate) fn next_serial(&mut self) -> u32 {
        self.last_serial += 1;
        self.last_serial
    }

    /// The record of a player who has a link.
    pub(crate) fn member(&self, seat: Seat) -> &MemberRecord {
        self.record.member(seat).expect("a seat is not freed while it has a link")
    }

    pub(crate) fn member_mut(&mut self, seat: Seat) -> &mut MemberRecord {
        self.record.member_mut(seat).expect("a seat is not freed while it has a link")
    }

    pub(crate) fn require_leader(&self, seat: Seat, action: LeaderAction) -> Result<&MemberRecord, Rejection> {
        let leader = self.record.leader().ok_or(Rejection::NoLeader)?;
        if leader.seat != seat {
            return Err(Rejection::NotLeader { leader: leader.name.clone(), action });
        }
        Ok(leader)
    }

    /// When a player's game last sent state.
    pub(crate) fn last_heard(&self, seat: Seat) -> Option<Time> {
        let (_, link) = self.links.of_seat(seat)?;
        link.channel.last_heard()
    }

    pub(crate) fn send(&mut self, seat: Seat, message: &ToMember) {
        self.links.send_to_each(message, |_, link| link.role == LinkRole::Player(seat));
    }

    pub(crate) fn send_to_players(&mut self, message: &ToMember, who: impl Fn(&MemberRecord) -> bool) {
        self.links.send_to_each(message, |_, link| match link.role {
            LinkRole::Player(seat) => self.record.member(seat).is_some_and(&who),
            _ => false,
        });
    }

    /// To those who are shown `instance`.
    pub(crate) fn send_to_spectators_of(&mut self, instance: InstanceId, message: &ToMember) {
        self.links.send_to_each(message, |_, link| match link.role {
            LinkRole::Spectator { watches } => {
                self.record.member(watches).is_some_and(|member| member.occupies(instance))
            }
            _ => false,
        });
    }

    /// To every player and spectator.
    pub(crate) fn send_to_all(&mut self, message: &ToMember) {
        self.links.send_to_each(message, |_, link| !matches!(link.role, LinkRole::Caller { .. }));
    }

    pub(crate) fn send_to_all_but(&mut self, seat: Seat, message: &ToMember) {
        self.links.send_to_each(message, |_, link| match link.role {
            LinkRole::Caller { .. } => false,
            LinkRole::Player(other) => other != seat,
            LinkRole::Spectator { .. } => true,
        });
    }

    pub(crate) fn notify(&mut self, seat: Seat, notice: Notice) {
        self.send(seat, &ToMember::Notice(notice));
    }

    pub(crate) fn announce(&mut self, notice: Notice) {
        self.send_to_all(&ToMember::Notice(notice));
    }

    /// Ends a link. If it has a seat, that is held.
    pub(crate) fn close(&mut self, link: LinkId, goodbye: Goodbye) {
        let role = self.links.remove(link, Some(&goodbye.into()));
        self.note_link_gone(role);
    }

    /// The same for one that has ended by itself.
    pub(crate) fn forget(&mut self, link: LinkId) {
        let role = self.links.remove(link, None);
        self.note_link_gone(role);
    }

    fn note_link_gone(&mut self, role: Option<LinkRole>) {
        match role {
            Some(LinkRole::Player(seat)) => {
                let member = self.member_mut(seat);
                member.connected = false;
                member.presence = Presence::default();
            }
            Some(LinkRole::Spectator { .. }) => self.record.spectators -= 1,
            Some(LinkRole::Caller { .. }) | None => {}
        }
    }
}
