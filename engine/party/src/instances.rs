//! Issuing and ending instances in the record, and sending players to them.

use coop_wire::InstanceId;
use coop_zone::ZoneStatus;
use coop_zone::seam::Location;

use crate::context::HubContext;
use crate::record::{MemberRecord, ZoneRecord};
use crate::seam::Travel;

/// Makes `location` the destination of those whom `who` picks, and returns its instance.
pub(crate) fn send_to(cx: &mut HubContext, location: Location, who: impl Fn(&MemberRecord) -> bool) -> InstanceId {
    let instance = instance_at(cx, location);
    for member in cx.record.members.iter_mut().filter(|member| who(member)) {
        member.destination = instance;
    }
    instance
}

/// One is issued if the place is empty.
pub(crate) fn instance_at(cx: &mut HubContext, location: Location) -> InstanceId {
    if let Some(zone) = cx.record.zone_at(location) {
        return zone.instance();
    }
    let has_barrier = cx.record.rules.travel == Travel::Together || location.boss;
    issue(cx, location, !has_barrier)
}

/// Ends the instance at `location`, if there is one. Those who were bound for it get the next.
pub(crate) fn renew(cx: &mut HubContext, location: Location) {
    if let Some(old) = cx.record.zone_at(location).map(ZoneRecord::instance) {
        cx.record.zones.retain(|zone| zone.instance() != old);
        send_to(cx, location, |member| member.destination == old);
    }
}

/// Ends each instance that nobody needs, and issues one for each place that a game has loaded beside its own.
pub(crate) fn tidy(cx: &mut HubContext) {
    let members = &cx.record.members;
    let beside = Vec::from_iter(members.iter().filter_map(|member| member.presence.beside));
    cx.record.zones.retain(|zone| {
        let is_occupied = members.iter().any(|member| member.occupies(zone.instance()));
        is_occupied || beside.iter().any(|location| location.is_same_zone(zone.location))
    });
    for location in beside {
        if cx.record.zone_at(location).is_none() {
            issue(cx, location, true);
        }
    }
}

fn issue(cx: &mut HubContext, location: Location, open: bool) -> InstanceId {
    assert!(cx.record.zone_at(location).is_none(), "a place has one instance");
    let instance = InstanceId::new(cx.record.term, cx.next_serial());
    cx.record.zones.push(ZoneRecord { location, status: ZoneStatus::new(instance, open) });
    instance
}
