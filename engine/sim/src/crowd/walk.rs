//! Where each body truly is at every moment, and so how old a position that is shown must be.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::time::Duration;

use coop_party::seam::{Avatar, Health, Pose, Vec3};
use coop_wire::Time;
use fastrand::Rng;

/// Half the side of the square, in centimetres.
const EXTENT: f32 = 4000.0;
/// A position that is older counts as this old, and so does a body that is not shown.
const OLDEST: Duration = Duration::from_secs(1);
const SEARCH_STEP: Duration = Duration::from_millis(2);

/// Straight legs of half a second to two, at 3 to 6 m a second, with up to a quarter turn between them.
#[derive(Clone)]
pub(super) struct Walk(Vec<Leg>);

#[derive(Clone, Copy)]
struct Leg {
    begins: Time,
    from: Vec3,
    facing: f32,
    speed: f32,
    motion: u16,
}

impl Leg {
    fn position(self, at: Time) -> Vec3 {
        let forward = Vec3::new(self.facing.sin(), 0.0, self.facing.cos());
        self.from + forward * self.speed * (at - self.begins).as_secs_f32()
    }
}

impl Walk {
    pub(super) fn random(rng: &mut Rng, end: Time) -> Self {
        let mut between = |low: f32, high: f32| low + (high - low) * rng.f32();
        let mut from = Vec3::new(between(-EXTENT, EXTENT), 0.0, between(-EXTENT, EXTENT));
        let mut facing = between(0.0, TAU);
        let mut begins = Time::default();
        let mut legs = Vec::new();
        while begins <= end {
            let leg = Leg { begins, from, facing, speed: between(300.0, 600.0), motion: between(0.0, 4.0) as u16 };
            legs.push(leg);
            begins = begins + Duration::from_secs_f32(between(0.5, 2.0));
            from = leg.position(begins);
            let is_outside = from.abs().max_element() > EXTENT;
            facing = if is_outside { (-from.x).atan2(-from.z) } else { facing + between(-FRAC_PI_2, FRAC_PI_2) };
        }
        Self(legs)
    }

    pub(super) fn pose(&self, at: Time) -> Pose {
        let leg = self.leg(at);
        Pose::new(leg.position(at), leg.facing).playing(leg.motion, (at - leg.begins).as_secs_f32(), 0)
    }

    pub(super) fn avatar(&self, at: Time) -> Avatar {
        Avatar::new(self.pose(at), Health { now: 100, max: 100 })
    }

    pub(super) fn position(&self, at: Time) -> Vec3 {
        self.leg(at).position(at)
    }

    /// How long before `now` the body was nearest to where it is `shown`.
    pub(super) fn age_of(&self, shown: Option<Vec3>, now: Time) -> Duration {
        let Some(shown) = shown else {
            return OLDEST;
        };
        let ages = (0..).map(|steps| SEARCH_STEP * steps).take_while(|&age| age <= OLDEST);
        let misses = ages.map(|age| (age, self.position(Time(now.0 - age)).distance_squared(shown)));
        misses.min_by(|(_, one), (_, other)| one.total_cmp(other)).map_or(OLDEST, |(age, _)| age)
    }

    fn leg(&self, at: Time) -> Leg {
        self.0[self.0.partition_point(|leg| leg.begins <= at) - 1]
    }
}

/// From where a body is in its own game to where another game shows it, in time.
#[derive(Clone, Copy, Debug)]
pub struct Staleness {
    pub mean: Duration,
    pub p99: Duration,
}

#[derive(Default)]
pub(super) struct Samples(Vec<Duration>);

impl Samples {
    pub(super) fn push(&mut self, age: Duration) {
        self.0.push(age);
    }

    pub(super) fn summary(mut self) -> Staleness {
        self.0.sort_unstable();
        Staleness { mean: self.0.iter().sum::<Duration>() / self.0.len() as u32, p99: self.0[self.0.len() * 99 / 100] }
    }
}
