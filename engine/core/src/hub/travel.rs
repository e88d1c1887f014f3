//! Doors: who goes where when one player takes one.

use super::Hub;
use crate::seam::Location;
use crate::wire::{ToMember, Way};
use crate::{MemberRecord, Outcome, Phase, Seat, Time, Travel};

impl Hub {
    pub(super) fn take_door(&mut self, now: Time, seat: Seat, to: Location, way: Way) {
        let Some(member) = self.record.member(seat) else {
            return;
        };
        let (on_run, running, leads) = (member.on_run, self.record.phase == Phase::Run, self.record.leads(seat));
        let (there, to_the_run) = (self.is_bound_for(member, to), self.is_the_run(to));
        match (self.record.rules.travel, way) {
            (_, Way::Asked) if there => self.send(seat, &ToMember::Notice("You are there already.".into())),
            _ if !to_the_run && self.is_closed(to) => self.send(seat, &ToMember::Rejected("That run is over.".into())),
            (_, Way::Asked) if on_run && self.config.game.home.is_some_and(|home| home.is_same_zone(to)) => {
                self.go_alone(seat, to, way)
            }
            (Travel::Free, _) => self.go_alone(seat, to, way),
            (Travel::Together, Way::Loaded) if leads => {
                if let Some(stale) = self.record.zone_at(to).map(|zone| zone.instance) {
                    self.replace(stale, to);
                }
                if !(on_run && there) {
                    self.lead_to(now, to);
                }
            }
            (Travel::Together, _) if leads && on_run == running => self.lead_to(now, to),
            (Travel::Together, Way::Loaded | Way::Walked) => {}
            _ if running && if on_run { to.is_same_zone(self.record.home) } else { to_the_run } => {
                self.go_alone(seat, to, way)
            }
            _ if leads => self.send(
                seat,
                &ToMember::Rejected("The others are on a run. Join it with /yes, or wait for them.".into()),
            ),
            _ => {
                let leader = self.record.leader().map(|leader| leader.name.to_string()).unwrap_or_default();
                let message = format!("The party travels together, and only its leader, {leader}, takes doors.");
                self.send(seat, &ToMember::Rejected(message));
            }
        }
    }

    pub(super) fn set_travel(&mut self, seat: Seat, travel: Travel) -> Result<(), String> {
        let leader = self.require_leader(seat, "chooses how the party travels")?;
        let gathering =
            if leader.on_run { Some(self.record.home) } else { self.record.location_of(leader.destination) };
        self.record.rules.travel = travel;
        let message = match travel {
            Travel::Free => "Travel is free: go where you like. /go NAME takes you to a friend.",
            Travel::Together => "The party travels together, behind its leader.",
        };
        self.announce(message.into());
        if let Some(location) = gathering.filter(|_| travel == Travel::Together) {
            self.send_to(location, |member| !member.on_run);
        }
        Ok(())
    }

    /// Takes the whole party to `location`, which ends any run.
    fn lead_to(&mut self, now: Time, location: Location) {
        self.record.home = self.config.game.home.unwrap_or(location);
        if self.record.phase == Phase::Run {
            self.end_run(now);
        }
        self.send_to(location, |_| true);
    }

    /// Moves one player, into the run or out of it as the case may be. Only a boss takes others along.
    fn go_alone(&mut self, seat: Seat, to: Location, way: Way) {
        let to_the_run = self.is_the_run(to);
        if to_the_run && self.record.member(seat).is_some_and(|member| !member.on_run) && !self.admit_to_run(seat) {
            return;
        }
        let lost = self.record.zone_at(to).filter(|zone| way == Way::Loaded && zone.outcome == Some(Outcome::Wiped));
        if let Some(lost) = lost.map(|zone| zone.instance) {
            self.replace(lost, to);
        }
        if self.record.leads(seat) && !to_the_run {
            self.record.home = self.config.game.home.unwrap_or(to);
        }
        self.record.member_mut(seat).into_iter().for_each(|member| member.on_run = to_the_run);
        let home = self.config.game.home.and_then(|home| self.record.zone_at(home)).map(|zone| zone.instance);
        let pulled =
            |member: &MemberRecord| to.boss && !to_the_run && !member.on_run && Some(member.destination) != home;
        self.send_to(to, |member| member.seat == seat || pulled(member));
    }

    pub(super) fn is_bound_for(&self, member: &MemberRecord, location: Location) -> bool {
        self.record.location_of(member.destination).is_some_and(|it| it.is_same_zone(location))
    }

    fn is_the_run(&self, location: Location) -> bool {
        self.record.members.iter().any(|member| member.on_run && self.is_bound_for(member, location))
    }
}
