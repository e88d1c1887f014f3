//! Bringing the player to a friend: on request, or when they stray while the party travels together.

use std::time::Duration;

use glam::Vec3;

use crate::seam::{GameInfo, Puppet, Report};
use crate::{Event, LoadId, Seat, Time};

/// A player this near has been brought.
const ARRIVED: f32 = 300.0;
/// A step may be this much longer than the game's top speed allows.
const STEP_SLACK: f32 = 500.0;
/// A game that has not moved its player by now cannot, and is left in peace for as long.
const RECALL_WAIT: Duration = Duration::from_secs(2);
/// Long enough for a load.
const VISIT_WAIT: Duration = Duration::from_secs(15);

#[derive(Default)]
pub(super) struct Leash {
    /// Whom the player is being brought to, and until when.
    errand: Option<(Seat, Time)>,
    last_seen: Option<(LoadId, Vec3, Time)>,
    rests_until: Time,
}

impl Leash {
    pub(super) fn visit(&mut self, now: Time, friend: Seat) {
        self.errand = Some((friend, now + VISIT_WAIT));
    }

    /// Where to put the player, if anywhere. `leader` is whom they must stay near.
    pub(super) fn update(
        &mut self,
        now: Time,
        game: &GameInfo,
        report: &Report,
        puppets: &[Puppet],
        leader: Option<Seat>,
        notices: &mut impl Extend<Event>,
    ) -> Option<Vec3> {
        let me = report.avatar.filter(|me| report.safe && !me.flags.down).zip(report.zones.first());
        let before = std::mem::replace(&mut self.last_seen, me.map(|(me, zone)| (zone.load, me.pose.position, now)));
        let (load, here, _) = self.last_seen?;
        let place_of = |seat| puppets.iter().find(|it| it.seat == seat).map(|it| it.avatar.pose.position);
        if self.errand.take_if(|&mut (_, until)| now >= until).is_some() {
            self.rests_until = now + RECALL_WAIT;
        }
        if let Some((leader, there)) = leader.and_then(|seat| Some((seat, place_of(seat)?)))
            && self.errand.is_none()
            && now >= self.rests_until
        {
            let leapt = before.is_some_and(|(then_in, then, at)| {
                then_in == load && here.distance(then) > game.top_speed * (now - at).as_secs_f32() + STEP_SLACK
            });
            let why = match here.distance(there) {
                ..ARRIVED => None,
                gap if leapt || !gap.is_finite() => Some("You moved in a way that cannot be"),
                gap => (gap > game.leash).then_some("You were too far away"),
            };
            self.errand = why.map(|_| (leader, now + RECALL_WAIT));
            notices.extend(why.map(|why| Event::Notice { message: format!("{why}, and are back with the leader.") }));
        }
        let there = place_of(self.errand?.0)?;
        self.errand.take_if(|_| here.distance(there) < ARRIVED).is_none().then_some(there)
    }
}
