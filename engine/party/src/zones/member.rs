//! A member's end: a [`ZoneView`] for each zone that its game has loaded, and telling the hub which those are.

use std::sync::Arc;
use std::time::Duration;

use coop_wire::snapshot::ZoneState;
use coop_wire::{BootId, InstanceId, LoadId, Time, WireError};
use coop_zone::seam::{Location, ZoneOrders};
use coop_zone::{Circumstances, ClaimCounter, ToParticipant, ViewOutput, ZoneView};

use crate::context::MemberContext;
use crate::event::Event;
use crate::ids::MAX_SEATS;
use crate::message::ToHub;
use crate::record::{BARRIER_WAIT, PartyRecord, Presence};
use crate::rewards::Earnings;
use crate::seam::{Game, Orders, Report, Travel};

/// One load of one zone.
struct Loaded {
    load: LoadId,
    location: Location,
    /// `None` until the record has an instance at its location.
    view: Option<ZoneView>,
    /// When it got that.
    joined: Time,
    /// Only a new load can mend it.
    must_reload: bool,
}

impl Loaded {
    fn instance(&self) -> Option<InstanceId> {
        self.view.as_ref().map(ZoneView::instance)
    }
}

pub(crate) struct LoadedZones {
    /// In the order of the last report. The player stands in the first.
    zones: Vec<Loaded>,
    claims: ClaimCounter,
    /// The load in which the player was last told that they have entered a zone.
    entered: Option<LoadId>,
    /// What the hub was last told.
    presence: Presence,
}

impl LoadedZones {
    pub(crate) fn new(boot: BootId) -> Self {
        Self { zones: Vec::new(), claims: ClaimCounter::new(boot), entered: None, presence: Presence::default() }
    }

    /// The one in which the player stands.
    pub(crate) fn instance(&self) -> Option<InstanceId> {
        self.zones.first()?.instance()
    }

    pub(crate) fn has(&self, instance: InstanceId) -> bool {
        self.views().any(|view| view.instance() == instance)
    }

    pub(crate) fn owns_any(&self) -> bool {
        self.views().any(ZoneView::is_owned)
    }

    pub(crate) fn presence(&self) -> &Presence {
        &self.presence
    }

    pub(crate) fn has_arrived(&self, record: &PartyRecord, destination: InstanceId) -> bool {
        self.arrival(record, destination).is_some()
    }

    /// Each member releases itself in the end, whatever the hub says.
    pub(crate) fn is_at_barrier(&self, now: Time, record: &PartyRecord, destination: InstanceId) -> bool {
        let is_closed = record.zone(destination).is_some_and(|zone| !zone.status.open);
        is_closed && self.arrival(record, destination).is_some_and(|zone| now - zone.joined < BARRIER_WAIT)
    }

    pub(crate) fn has_deaths_to_play(&self) -> bool {
        self.views().any(ZoneView::has_deaths_to_play)
    }

    /// How many there are, and how many entries their tables hold.
    pub(crate) fn table_sizes(&self) -> [usize; 2] {
        [self.zones.len(), self.views().map(ZoneView::table_size).sum()]
    }

    /// Whether the zone where the player stands differs from its owner's for good, and no reload is ordered yet.
    pub(crate) fn is_beyond_repair(&self) -> bool {
        self.zones
            .first()
            .is_some_and(|zone| !zone.must_reload && zone.view.as_ref().is_some_and(ZoneView::is_beyond_repair))
    }

    /// Has the zone where the player stands loaded again.
    pub(crate) fn reload(&mut self) {
        if let Some(zone) = self.zones.first_mut() {
            zone.must_reload = true;
        }
    }

    /// The same for each zone that this game does not own.
    pub(crate) fn reload_mirrors(&mut self) {
        for zone in &mut self.zones {
            zone.must_reload |= !zone.view.as_ref().is_some_and(ZoneView::is_owned);
        }
    }

    pub(super) fn handle_state(&mut self, arrived: Time, tick: &Arc<ZoneState>) {
        if let Some(view) = self.view_of(tick.head.instance) {
            view.handle_state(arrived, tick);
        }
    }

    pub(crate) fn handle_message(
        &mut self,
        cx: &MemberContext,
        record: &PartyRecord,
        instance: InstanceId,
        message: ToParticipant,
    ) -> Result<(), WireError> {
        match self.view_of(instance) {
            Some(view) => view.handle_message(circumstances(cx, record, instance), message),
            None => Ok(()),
        }
    }

    pub(crate) fn handle_record(&mut self, now: Time, record: &PartyRecord) {
        for zone in &record.zones {
            if let Some(view) = self.view_of(zone.instance()) {
                view.handle_status(now, zone.status);
            }
        }
    }

    /// Tells the hub on a new link all that this member holds of its zones.
    ///
    /// `last_heard` is when the last packet arrived on the old link.
    pub(crate) fn handle_new_link(&mut self, cx: &mut MemberContext, last_heard: Time) {
        let offers = self.views_mut().map(|view| (view.instance(), view.handle_new_link(cx.now, last_heard))).collect();
        cx.send(&ToHub::Resume(self.presence.clone(), Box::new(offers)));
    }

    /// Takes the first record on a new link.
    pub(crate) fn handle_new_hub(&mut self, cx: &MemberContext, record: &PartyRecord) {
        for view in self.views_mut() {
            view.handle_new_host(circumstances(cx, record, view.instance()));
        }
    }

    /// Keeps one entry for each load that the game reports, in the report's order.
    pub(crate) fn follow_report(&mut self, cx: &mut MemberContext, report: &Report, game: &dyn Game) {
        self.zones.retain(|zone| {
            let Some(reported) = report.zones.iter().find(|reported| reported.load == zone.load) else {
                return false;
            };
            let has_strayed = !reported.location.is_same_zone(zone.location);
            if has_strayed {
                let place = game.name_of(reported.location).unwrap_or_default();
                cx.emit(Event::Desync { message: format!("this game is elsewhere ({place}), with no load") });
            }
            !has_strayed
        });
        for (index, reported) in report.zones.iter().enumerate() {
            match self.zones[index..].iter().position(|zone| zone.load == reported.load) {
                Some(offset) => self.zones.swap(index, index + offset),
                None => {
                    let zone = Loaded {
                        load: reported.load,
                        location: reported.location,
                        view: None,
                        joined: cx.now,
                        must_reload: false,
                    };
                    self.zones.insert(index, zone);
                }
            }
        }
    }

    /// Each load that has no instance yet joins the one at its location, if the record has one.
    pub(crate) fn join_instances(&mut self, now: Time, record: &PartyRecord, report: &mut Report) {
        for (zone, reported) in self.zones.iter_mut().zip(&mut report.zones) {
            if zone.view.is_none()
                && let Some(listed) = record.zone_at(zone.location)
            {
                zone.view = Some(ZoneView::new(listed.instance(), zone.load));
                zone.joined = now;
                // They happened before this instance, perhaps in another party.
                reported.events.clear();
            }
        }
    }

    pub(crate) fn announce_arrival(&mut self, cx: &mut MemberContext, game: &dyn Game) {
        let standing = self.zones.first().filter(|zone| zone.view.is_some());
        if let Some(zone) = standing.filter(|zone| Some(zone.load) != self.entered)
            && let Some(name) = game.name_of(zone.location)
        {
            cx.emit(Event::ZoneEntered { zone: name });
        }
        self.entered = standing.map(|zone| zone.load);
    }

    pub(crate) fn send_presence(&mut self, cx: &mut MemberContext, report: &Report) {
        let down = report.avatar.map_or(self.presence.down, |avatar| avatar.flags.down);
        let has_just_fallen = down && !self.presence.down;
        let presence = Presence {
            zones: self.zones.iter().filter_map(|zone| Some((zone.instance()?, zone.load))).collect(),
            beside: report.zones.get(1).map(|zone| zone.location),
            busy: !report.safe && !report.zones.is_empty(),
            scene: report.scene,
            down,
            falls: self.presence.falls + u32::from(has_just_fallen),
        };
        if presence != self.presence {
            cx.send(&ToHub::Presence(presence.clone()));
            self.presence = presence;
        }
    }

    /// Gives each view its zone's report, and takes its orders.
    pub(crate) fn order(
        &mut self,
        cx: &MemberContext,
        record: &PartyRecord,
        dt: Duration,
        report: &Report,
        orders: &mut Orders,
    ) {
        // A game that is stopped cannot take orders, so no wait for it may run out meanwhile.
        let dt = if report.safe { dt } else { Duration::ZERO };
        orders.zones.resize_with(self.zones.len(), ZoneOrders::default);
        for ((zone, reported), orders) in self.zones.iter_mut().zip(&report.zones).zip(&mut orders.zones) {
            match &mut zone.view {
                Some(view) => {
                    view.frame(circumstances(cx, record, view.instance()), dt, &mut self.claims, reported, orders)
                }
                None => *orders = ZoneOrders::idle(zone.load, None),
            }
        }
    }

    pub(crate) fn send_attributes(&mut self, now: Time) {
        for view in self.views_mut() {
            view.send_attributes(now);
        }
    }

    /// Passes on what the views have to say: to the hub, to the player and to `earnings`.
    pub(crate) fn flush(&mut self, cx: &mut MemberContext, earnings: &mut Earnings) {
        for view in self.views_mut() {
            let instance = view.instance();
            while let Some(output) = view.poll_output() {
                match output {
                    ViewOutput::Send(message) => cx.send(&ToHub::Zone(instance, message)),
                    ViewOutput::Earned { source, bounty, scaling } => earnings.earn(instance, source, bounty, scaling),
                    ViewOutput::EnemyDied(enemy) => cx.emit(Event::EnemyDied { id: instance.label(enemy) }),
                    ViewOutput::Desync(enemy, desync) => {
                        cx.emit(Event::Desync { message: format!("enemy {} {desync}", instance.label(enemy)) });
                    }
                    ViewOutput::Refused(error) => cx.report_once(error),
                }
            }
        }
    }

    /// This tick's state of each zone that this game owns.
    pub(super) fn capture(&mut self, now: Time, report: &Report) -> impl Iterator<Item = Arc<ZoneState>> {
        self.zones
            .iter_mut()
            .zip(&report.zones)
            .filter_map(move |(zone, reported)| zone.view.as_mut()?.capture(now, reported))
    }

    /// Travelling together it is enough to have it loaded beside, so that the party can walk across a border one by one.
    fn arrival(&self, record: &PartyRecord, destination: InstanceId) -> Option<&Loaded> {
        let near_enough = if record.rules.travel == Travel::Together { self.zones.len() } else { 1 };
        self.zones.iter().take(near_enough).find(|zone| zone.instance() == Some(destination) && !zone.must_reload)
    }

    fn views(&self) -> impl Iterator<Item = &ZoneView> {
        self.zones.iter().filter_map(|zone| zone.view.as_ref())
    }

    fn views_mut(&mut self) -> impl Iterator<Item = &mut ZoneView> {
        self.zones.iter_mut().filter_map(|zone| zone.view.as_mut())
    }

    fn view_of(&mut self, instance: InstanceId) -> Option<&mut ZoneView> {
        self.views_mut().find(|view| view.instance() == instance)
    }
}

fn circumstances(cx: &MemberContext, record: &PartyRecord, instance: InstanceId) -> Circumstances {
    Circumstances {
        now: cx.now,
        me: cx.seat,
        boot: cx.config.boot,
        status: record.zone(instance).map(|zone| zone.status),
        scaling: record.scaling(instance),
        present: record.occupants(instance),
        capacity: MAX_SEATS,
    }
}
