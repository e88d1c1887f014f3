//! The hub's end: a [`ZoneHost`] for each instance of the record.

use std::collections::BTreeMap;
use std::sync::Arc;

use arrayvec::ArrayVec;
use coop_ledger::Bounty;
use coop_wire::snapshot::ZoneState;
use coop_wire::{InstanceId, Time, WireError};
use coop_zone::seam::Outcome;
use coop_zone::{Candidate, Damage, HostOutput, Offer, Recipients, Source, ToHost, ToParticipant, ZoneHost};

use crate::context::HubContext;
use crate::ids::{LinkId, MAX_SEATS, Seat, Seats};
use crate::instances;
use crate::message::ToMember;
use crate::record::{BARRIER_WAIT, MemberRecord, PartyRecord, Presence};

/// How often a zone has passed from one owner to another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HandOvers {
    pub all: u64,
    /// With a hit that the last owner had not applied.
    pub with_claims: u64,
}

/// What happened in a zone that matters beyond it.
pub(crate) enum ZoneNews {
    Earned { source: Source, bounty: Bounty, earners: Seats },
    Cleared,
}

struct Hosted {
    host: ZoneHost,
    /// When the first of those who are bound for it had loaded it.
    first_arrival: Option<Time>,
}

#[derive(Default)]
pub(crate) struct Zones {
    hosted: BTreeMap<InstanceId, Hosted>,
    hand_overs: HandOvers,
}

impl Zones {
    /// Those of the last hub's record.
    pub(crate) fn inherited(record: &PartyRecord) -> Self {
        let mut zones = Self::default();
        for zone in &record.zones {
            let owner = record.owner_of(zone.instance());
            let owners_game = owner.and_then(|owner| Some((owner.boot, owner.load_of(zone.instance())?)));
            let host = ZoneHost::inherited(zone.status, owners_game);
            zones.hosted.insert(zone.instance(), Hosted { host, first_arrival: None });
        }
        zones
    }

    pub(crate) fn hand_overs(&self) -> HandOvers {
        self.hand_overs
    }

    /// How many there are, and how many entries their tables hold.
    pub(crate) fn table_sizes(&self) -> [usize; 2] {
        [self.hosted.len(), self.hosted.values().map(|zone| zone.host.table_size()).sum()]
    }

    pub(crate) fn is_fighting(&self, instance: InstanceId) -> bool {
        self.host(instance).is_some_and(ZoneHost::is_fighting)
    }

    /// The tick for its mirrors.
    pub(crate) fn state(&self, instance: InstanceId) -> Option<Arc<ZoneState>> {
        self.host(instance)?.state()
    }

    /// Sends the game on `link` the attributes of each zone that it has loaded since `before`. Returns their size.
    pub(crate) fn welcome(&self, cx: &mut HubContext, link: LinkId, before: &Presence, presence: &Presence) -> usize {
        let mut bytes = 0;
        for &(instance, _) in presence.zones.iter().filter(|load| !before.zones.contains(load)) {
            if let Some(update) = self.host(instance).and_then(ZoneHost::attributes) {
                bytes += update.bytes();
                cx.links.send(link, &ToMember::Zone(instance, ToParticipant::Attributes(update)));
            }
        }
        bytes
    }

    /// One about an instance that has ended is dropped.
    pub(crate) fn handle_message(
        &mut self,
        cx: &mut HubContext,
        seat: Seat,
        instance: InstanceId,
        message: ToHost,
    ) -> Result<Vec<ZoneNews>, WireError> {
        if let Some(zone) = self.hosted.get_mut(&instance) {
            let sender = candidate(cx, cx.member(seat), instance);
            zone.host.handle_message(&sender, message, cx.record.occupants(instance))?;
        }
        Ok(self.flush(cx, instance))
    }

    pub(crate) fn handle_offer(
        &mut self,
        cx: &mut HubContext,
        seat: Seat,
        instance: InstanceId,
        offer: Offer,
    ) -> Result<Vec<ZoneNews>, WireError> {
        if let Some(zone) = self.hosted.get_mut(&instance) {
            zone.host.handle_offer(cx.now, seat, offer)?;
        }
        Ok(self.flush(cx, instance))
    }

    pub(super) fn handle_state(&mut self, cx: &HubContext, seat: Seat, tick: &Arc<ZoneState>) {
        // A scene stops everyone alike, so it is no reason to look for another owner.
        let is_running = cx.record.scene.is_some() || !cx.member(seat).presence.busy;
        if let Some(zone) = self.hosted.get_mut(&tick.head.instance) {
            zone.host.handle_state(cx.now, seat, tick, is_running);
        }
    }

    /// Returns who has dealt what, or `None` if the fight has ended before.
    pub(crate) fn end_fight(&mut self, cx: &mut HubContext, instance: InstanceId, outcome: Outcome) -> Option<Damage> {
        let host = &mut self.hosted.get_mut(&instance)?.host;
        let damage = host.end_fight(outcome).then(|| host.damage().clone());
        self.flush(cx, instance);
        damage
    }

    /// What was dealt in `from` counts in `to` as well.
    pub(crate) fn carry_damage_over(&mut self, cx: &HubContext, from: InstanceId, to: InstanceId) {
        let damage = self.host(from).map(|host| host.damage().clone()).unwrap_or_default();
        self.follow_record(cx);
        if let Some(zone) = self.hosted.get_mut(&to) {
            zone.host.carry_damage_over(damage);
        }
    }

    /// Starts a host for each new instance of the record, and drops those of the instances that have ended.
    pub(crate) fn follow_record(&mut self, cx: &HubContext) {
        self.hosted.retain(|&instance, _| cx.record.zone(instance).is_some());
        for zone in &cx.record.zones {
            let start = || Hosted { host: ZoneHost::new(zone.instance(), zone.status.open), first_arrival: None };
            self.hosted.entry(zone.instance()).or_insert_with(start);
        }
    }

    /// Lifts the barriers that are due, and keeps each zone in the hands of a game that runs.
    pub(crate) fn settle(&mut self, cx: &mut HubContext) {
        instances::tidy(cx);
        self.follow_record(cx);
        let mut index = 0;
        while let Some(&zone) = cx.record.zones.get(index) {
            if self.settle_one(cx, zone.instance()) {
                index += 1;
            } else {
                // Its successor goes to the end of the list, and has its own turn there.
                instances::renew(cx, zone.location);
                self.follow_record(cx);
            }
        }
    }

    /// False if its fight cannot go on, so that it must start again.
    fn settle_one(&mut self, cx: &mut HubContext, instance: InstanceId) -> bool {
        let zone = self.hosted.get_mut(&instance).expect("each instance of the record has a host");
        if cx.record.bound_for(instance).any(|member| !member.is_loading()) {
            let waited = cx.now - *zone.first_arrival.get_or_insert(cx.now);
            let all_have_arrived = cx.record.bound_for(instance).all(|member| !member.is_loading());
            if all_have_arrived || waited >= BARRIER_WAIT {
                zone.host.open();
            }
        }
        let candidates = cx.record.members.iter().map(|member| candidate(cx, member, instance));
        let can_go_on = zone.host.choose_owner(cx.now, &ArrayVec::<_, MAX_SEATS>::from_iter(candidates)).is_ok();
        self.flush(cx, instance);
        can_go_on
    }

    /// Sends what a host has to say, copies its status into the record, and returns the rest of its output.
    fn flush(&mut self, cx: &mut HubContext, instance: InstanceId) -> Vec<ZoneNews> {
        let mut news = Vec::new();
        let (Some(zone), Some(listed)) = (self.hosted.get_mut(&instance), cx.record.zone_mut(instance)) else {
            return news;
        };
        listed.status = zone.host.status();
        while let Some(output) = zone.host.poll_output() {
            match output {
                HostOutput::Send(to, message) => send(cx, instance, to, message),
                HostOutput::Earned { source, bounty, earners } => {
                    news.push(ZoneNews::Earned { source, bounty, earners })
                }
                HostOutput::Cleared => news.push(ZoneNews::Cleared),
                HostOutput::HandedOver { had_claims } => {
                    self.hand_overs.all += 1;
                    self.hand_overs.with_claims += u64::from(had_claims);
                }
            }
        }
        news
    }

    fn host(&self, instance: InstanceId) -> Option<&ZoneHost> {
        self.hosted.get(&instance).map(|zone| &zone.host)
    }
}

fn candidate(cx: &HubContext, member: &MemberRecord, instance: InstanceId) -> Candidate {
    Candidate {
        id: member.seat,
        boot: member.boot,
        is_connected: member.connected,
        is_in_hosts_process: member.key == cx.record.host,
        load: member.load_of(instance),
        is_bound_here: member.destination == instance,
        stands_here: member.stands_in(instance),
        is_nowhere: member.presence.zones.is_empty(),
        is_busy: member.presence.busy,
        last_heard: cx.last_heard(member.seat),
        is_first_choice: cx.record.leads(member.seat),
    }
}

fn send(cx: &mut HubContext, instance: InstanceId, to: Recipients, message: ToParticipant) {
    let message = ToMember::Zone(instance, message);
    match to {
        Recipients::One(seat) => cx.send(seat, &message),
        Recipients::Everyone => cx.send_to_players(&message, |member| member.has_loaded(instance)),
        Recipients::Among(seats) => {
            cx.send_to_players(&message, |member| member.has_loaded(instance) && seats.contains(member.seat))
        }
        Recipients::Mirrors { owner } => {
            cx.send_to_players(&message, |member| member.has_loaded(instance) && member.seat != owner);
            cx.send_to_spectators_of(instance, &message);
        }
    }
}
