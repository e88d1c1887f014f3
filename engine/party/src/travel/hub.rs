//! The hub's end: the rules of doors.

use coop_zone::seam::{Location, Outcome};

use crate::context::HubContext;
use crate::ids::Seat;
use crate::instances;
use crate::message::{Door, Way};
use crate::reasons::{LeaderAction, Notice, Rejection};
use crate::record::{MemberRecord, ZoneRecord};
use crate::runs::{self, Runs};
use crate::seam::{Phase, Travel};
use crate::storage::Storage;

pub(crate) fn take_door(
    cx: &mut HubContext,
    runs: &mut Runs,
    storage: &mut Storage,
    seat: Seat,
    Door { to, way, number }: Door,
) -> Result<(), Rejection> {
    cx.member_mut(seat).last_answered_door = number;
    let member = cx.member(seat);
    let on_run = member.on_run;
    let is_there = cx.record.is_bound_for(member, to);

    if way == Way::Asked && is_there {
        cx.notify(seat, Notice::AlreadyThere);
        return Ok(());
    }
    if runs.is_closed(to) && !is_the_run(cx, to) {
        return Err(Rejection::RunIsOver);
    }
    let gives_up_run = way == Way::Asked && on_run && cx.config.game.home.is_some_and(|home| home.is_same_zone(to));
    if gives_up_run || cx.record.rules.travel == Travel::Free {
        return go_alone(cx, seat, to, way);
    }

    // The party travels together.
    let leads = cx.record.leads(seat);
    let is_run_on = cx.record.phase == Phase::Run;
    if leads && way == Way::Loaded {
        instances::renew(cx, to);
        let is_retry_of_run = on_run && is_there;
        if !is_retry_of_run {
            lead_everyone_to(cx, runs, storage, to);
        }
        return Ok(());
    }
    let has_stayed_out_of_run = is_run_on && !on_run;
    if leads && !has_stayed_out_of_run {
        lead_everyone_to(cx, runs, storage, to);
        return Ok(());
    }
    // A game that has moved without permission is ordered back, as its destination has not changed.
    if way != Way::Asked {
        return Ok(());
    }
    let enters_or_leaves_run = if on_run { to.is_same_zone(cx.record.home) } else { is_the_run(cx, to) };
    if is_run_on && enters_or_leaves_run {
        return go_alone(cx, seat, to, way);
    }
    if leads {
        return Err(Rejection::OthersAreOnRun);
    }
    let leader = cx.record.leader().ok_or(Rejection::NoLeader)?;
    Err(Rejection::TravelsTogether { leader: leader.name.clone() })
}

pub(crate) fn set_travel(cx: &mut HubContext, seat: Seat, travel: Travel) -> Result<(), Rejection> {
    let leader = cx.require_leader(seat, LeaderAction::SetTravel)?;
    let meeting_place = if leader.on_run { Some(cx.record.home) } else { cx.record.location_of(leader.destination) };
    cx.record.rules.travel = travel;
    cx.announce(Notice::Travel(travel));
    if let (Travel::Together, Some(place)) = (travel, meeting_place) {
        instances::send_to(cx, place, |member| !member.on_run);
    }
    Ok(())
}

pub(crate) fn call_leader(cx: &mut HubContext, seat: Seat) -> Result<(), Rejection> {
    let leader = cx.record.leader().ok_or(Rejection::NoLeader)?;
    if leader.seat == seat {
        return Err(Rejection::IsLeader);
    }
    let called = Notice::Called(leader.name.clone());
    cx.notify(leader.seat, Notice::Calls(cx.member(seat).name.clone()));
    cx.notify(seat, called);
    Ok(())
}

/// It ends any run.
fn lead_everyone_to(cx: &mut HubContext, runs: &mut Runs, storage: &mut Storage, location: Location) {
    move_home(cx, location);
    if cx.record.phase == Phase::Run {
        runs.end(cx, storage);
    }
    instances::send_to(cx, location, |_| true);
}

/// Moves one player, into the run or out of it as the case may be. Only a boss takes others along.
fn go_alone(cx: &mut HubContext, seat: Seat, to: Location, way: Way) -> Result<(), Rejection> {
    let is_to_run = is_the_run(cx, to);
    if is_to_run && !cx.member(seat).on_run {
        runs::admit_latecomer(cx, seat)?;
    }
    let was_wiped = cx.record.zone_at(to).is_some_and(|zone| zone.status.outcome == Some(Outcome::Wiped));
    if was_wiped && way == Way::Loaded {
        instances::renew(cx, to);
    }
    if cx.record.leads(seat) && !is_to_run {
        move_home(cx, to);
    }
    cx.member_mut(seat).on_run = is_to_run;

    let home = cx.config.game.home.and_then(|home| cx.record.zone_at(home)).map(ZoneRecord::instance);
    let is_out = |member: &MemberRecord| !member.on_run && Some(member.destination) != home;
    let pulls_others = to.boss && !is_to_run;
    instances::send_to(cx, to, |member| member.seat == seat || (pulls_others && is_out(member)));
    Ok(())
}

/// In a game with no home of its own, runs return to where the leader last went.
fn move_home(cx: &mut HubContext, leaders_place: Location) {
    cx.record.home = cx.config.game.home.unwrap_or(leaders_place);
}

fn is_the_run(cx: &HubContext, location: Location) -> bool {
    cx.record.members.iter().any(|member| member.on_run && cx.record.is_bound_for(member, location))
}
