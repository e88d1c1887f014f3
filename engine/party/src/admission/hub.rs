//! The hub's end: answering a greeting, and holding the seat of a player whose link is lost.

use std::collections::BTreeMap;
use std::time::Duration;

use coop_wire::{InstanceId, Name, PlayerKey, Time, WireError};

use super::{Allowances, departure, spectators};
use crate::context::{HubContext, LinkRole};
use crate::ids::{LinkId, Seat};
use crate::instances;
use crate::message::{GREETING_WAIT, Greeting, Hello};
use crate::names;
use crate::reasons::{Goodbye, Notice};
use crate::record::{MemberRecord, Presence};
use crate::seam::Phase;
use crate::storage::Storage;
use crate::stored::{Addresses, Caller};

/// A lost player's seat is theirs for this long.
pub const SEAT_HOLD: Duration = Duration::from_secs(60);
/// A caller of another protocol has shown no secret, so it must not be able to pester the leader.
const STRANGER_NOTICE_PAUSE: Duration = Duration::from_secs(30);

#[derive(Default)]
pub(crate) struct Admission {
    /// When each held seat lost its link.
    held: BTreeMap<Seat, Time>,
    next_stranger_notice: Time,
}

impl Admission {
    /// Takes the first message on a link. Returns the link's new role, or `None` if it is turned away.
    pub(crate) fn greet(
        &mut self,
        cx: &mut HubContext,
        storage: &mut Storage,
        allowances: &Allowances,
        (link, key): (LinkId, PlayerKey),
        bytes: &[u8],
    ) -> Result<Option<LinkRole>, WireError> {
        let hello = match Greeting::decode(bytes)? {
            Greeting::Hello(hello) => hello,
            Greeting::Probe { .. } | Greeting::Headcount(_) => return Err(WireError::Malformed),
            Greeting::OtherProtocol(theirs) => {
                self.turn_stranger_away(cx, link, Goodbye::OtherProtocol(theirs));
                return Ok(None);
            }
        };
        let role = match judge(cx, storage, allowances, key, &hello) {
            Ok(role) => role,
            Err(goodbye) => {
                // The leader may be the one to put these right.
                if matches!(goodbye, Goodbye::Mismatch(_) | Goodbye::Full { .. }) {
                    tell_leader(cx, Some(hello.name), &goodbye);
                }
                cx.close(link, goodbye);
                return Ok(None);
            }
        };
        match role {
            LinkRole::Player(seat) => {
                self.held.remove(&seat);
                take_seat(cx, storage, seat, key, hello);
            }
            _ => cx.record.spectators += 1,
        }
        cx.links.set_role(link, role);
        Ok(Some(role))
    }

    /// Starts the wait for each player whose link has just gone.
    pub(crate) fn hold_seats(&mut self, cx: &HubContext) {
        self.held.retain(|&seat, _| cx.record.member(seat).is_some());
        for member in cx.record.members.iter().filter(|member| !member.connected) {
            self.held.entry(member.seat).or_insert(cx.now);
        }
    }

    pub(crate) fn end_waits(&mut self, cx: &mut HubContext) {
        let now = cx.now;
        if cx.record.dedicated && cx.record.members.is_empty() {
            spectators::send_all_away(cx, Goodbye::EveryoneLeft);
        }
        let silent =
            cx.links.select(|link| matches!(link.role, LinkRole::Caller { since } if now - since >= GREETING_WAIT));
        for link in silent {
            cx.close(link, Goodbye::NoGreeting);
        }
        for (seat, _) in self.held.extract_if(.., |_, since| now - *since >= SEAT_HOLD) {
            departure::give_up_seat(cx, seat);
        }
    }

    pub(crate) fn held_seats(&self) -> usize {
        self.held.len()
    }

    fn turn_stranger_away(&mut self, cx: &mut HubContext, link: LinkId, goodbye: Goodbye) {
        if cx.now >= self.next_stranger_notice {
            self.next_stranger_notice = cx.now + STRANGER_NOTICE_PAUSE;
            tell_leader(cx, None, &goodbye);
        }
        cx.close(link, goodbye);
    }
}

/// A name that is like another's gets a number, so that players can tell each other apart.
pub(crate) fn rename(cx: &mut HubContext, storage: &mut Storage, seat: Seat, wanted: &Name) {
    let others = cx.record.members.iter().filter(|other| other.seat != seat);
    let taken = Vec::from_iter(others.map(|other| &other.name));
    let name = names::distinct(wanted, &taken, seat.index() + 1);
    let member = cx.member_mut(seat);
    storage.edit().admit(member.key, &name, None);
    member.name = name;
}

pub(crate) fn note_addresses(cx: &HubContext, storage: &mut Storage, seat: Seat, addresses: Addresses) {
    // On a server, members have no need to know where the others live.
    if !cx.record.dedicated {
        let member = cx.member(seat);
        storage.edit().admit(member.key, &member.name, Some(addresses));
    }
}

fn judge(
    cx: &HubContext,
    storage: &Storage,
    allowances: &Allowances,
    key: PlayerKey,
    hello: &Hello,
) -> Result<LinkRole, Goodbye> {
    let is_own_player = key == cx.config.key;
    let has_place = is_own_player || cx.record.has_place(key);
    storage.party().judge(cx.record.id, Caller { key, secret: hello.secret, has_place, resumes: hello.resumes })?;
    if allowances.is_timed_out(cx.now, key) {
        return Err(Goodbye::FloodedRecently);
    }
    if !cx.record.open && !is_own_player {
        return Err(Goodbye::NotHosting);
    }
    cx.config.game.identity().check(&hello.identity).map_err(Goodbye::Mismatch)?;
    if hello.spectates {
        spectators::check_room(cx)?;
        return Ok(LinkRole::Spectator { watches: Seat::default() });
    }
    choose_seat(cx, key).map(LinkRole::Player)
}

fn choose_seat(cx: &HubContext, key: PlayerKey) -> Result<Seat, Goodbye> {
    if let Some(returning) = cx.record.member_with(key) {
        return Ok(returning.seat);
    }
    let seats = cx.config.game.seat_count();
    let free = Seat::first(seats).filter(|&seat| cx.record.member(seat).is_none());
    // With the founder away the lowest seat leads, so a newcomer sits below the leader only if they must.
    let would_take_the_lead =
        |seat: &Seat| key != cx.record.founder && cx.record.leader().is_some_and(|leader| *seat < leader.seat);
    // `false` sorts first, so this is the lowest seat that would not take the lead, or else the lowest.
    free.min_by_key(would_take_the_lead).ok_or(Goodbye::Full { seats: seats as u8 })
}

fn take_seat(cx: &mut HubContext, storage: &mut Storage, seat: Seat, key: PlayerKey, hello: Hello) {
    if let Some((old_link, _)) = cx.links.of_seat(seat) {
        cx.close(old_link, Goodbye::Displaced);
    }
    if let Some(returning) = cx.record.member_mut(seat) {
        // A game that has started again counts its falls and its doors from zero.
        if returning.boot != hello.boot {
            returning.boot = hello.boot;
            returning.last_revived_fall = 0;
            returning.last_answered_door = 0;
        }
        returning.loadout = hello.loadout;
        returning.connected = true;
        returning.link_count = returning.link_count.wrapping_add(1);
    } else {
        let (destination, on_run) = place_for_newcomer(cx);
        cx.record.members.push(MemberRecord {
            seat,
            key,
            name: hello.name.clone(),
            loadout: hello.loadout,
            connected: true,
            on_run,
            destination,
            boot: hello.boot,
            presence: Presence::default(),
            last_revived_fall: 0,
            last_answered_door: 0,
            link_count: 0,
            playthrough: None,
        });
        cx.record.members.sort_by_key(|member| member.seat);
    }
    rename(cx, storage, seat, &hello.name);
    storage.edit().prune_players(|key| cx.record.has_place(key));
}

/// Their destination, and whether they are on the run. They join the leader, unless that would spend a portal.
fn place_for_newcomer(cx: &mut HubContext) -> (InstanceId, bool) {
    match cx.record.leader() {
        Some(leader) if !leader.on_run || cx.record.portals().is_none() => {
            (leader.destination, leader.on_run && cx.record.phase == Phase::Run)
        }
        _ => (instances::instance_at(cx, cx.record.home), false),
    }
}

fn tell_leader(cx: &mut HubContext, who: Option<Name>, reason: &Goodbye) {
    if let Some(leader) = cx.record.leader().filter(|_| cx.record.open) {
        cx.notify(leader.seat, Notice::CouldNotJoin { who, reason: reason.clone() });
    }
}
