//! One actor's row, as the surprise that is left after predicting it from two earlier ones.

use super::priors::Field;
use super::range::Coder;
use crate::Stamp;
use crate::snapshot::{ACTION, FACING, MOTION, POSE_FIELDS, PoseRow, START, X, Y, Z};

const MOVED: usize = 1;
const TURNED: usize = 2;
const CLIMBED: usize = 4;
const NEW_MOTION: usize = 8;
const OTHER: usize = 16;
/// Rows further apart than this many milliseconds say nothing of speed.
const LONGEST_GAP: i32 = 1000;
/// No step is taken to be longer. It keeps the arithmetic in range.
const LONGEST_STEP: i32 = 4096;
/// One, in [`SINES`].
const UNIT_BITS: u32 = 12;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Avatar,
    Enemy,
    Projectile,
}

/// A row that both ends hold, and when its pose was sampled.
pub(super) type Known<'a, const N: usize> = (&'a [i32; N], Stamp);

/// A row with no past. `like` is any other that both ends hold.
pub(super) fn fresh<const N: usize>(coder: &mut impl Coder, kind: Kind, row: &[i32; N], like: &[i32; N]) -> [i32; N] {
    let mut row: [i32; N] =
        std::array::from_fn(|field| coder.near(Field::Fresh.given([kind as usize, field]), row[field], like[field]));
    row[FACING] &= 0xFF;
    row
}

/// A row sampled `at`, given its baseline and the baseline of that.
#[inline]
pub(super) fn changed<const N: usize>(
    coder: &mut impl Coder,
    kind: Kind,
    (row, at): Known<N>,
    (base, base_at): Known<N>,
    before: Option<Known<N>>,
) -> [i32; N] {
    let span = at.milliseconds_since(base_at);
    let past = Past::new(base, base_at, span, before);
    let kind = kind as usize;
    let span = class(span, [56, 111, 181]);
    let age = 1 + class(base_at.milliseconds_since(PoseRow::of(base).motion_start()), [150, 400]);
    let differs = |field: usize| usize::from(row[field] != base[field]);
    let changes = ((differs(X) | differs(Z)) * MOVED)
        | (differs(FACING) * TURNED)
        | (differs(Y) * CLIMBED)
        | ((differs(MOTION) | differs(START) | differs(ACTION)) * NEW_MOTION)
        | (usize::from(rest_differs(row, base)) * OTHER);
    let changes = coder.token(Field::Changes.given([kind, span, past.changes, usize::from(age < 3)]), changes);
    let mut new = *base;
    if changes & NEW_MOTION != 0 {
        let parts =
            coder.token(Field::Motion.given([kind, 0]), differs(MOTION) | differs(START) << 1 | differs(ACTION) << 2);
        for (part, (field, expected)) in
            [(MOTION, 0), (START, PoseRow::start_field(at)), (ACTION, 0)].into_iter().enumerate()
        {
            if parts >> part & 1 == 1 {
                new[field] = coder.near(Field::Motion.given([kind, part + 1]), row[field], expected);
            }
        }
    }
    let age = if changes & NEW_MOTION != 0 { 0 } else { age };
    let mut turn = 0;
    if changes & TURNED != 0 {
        let context = Field::Turn.given([span, age, class(past.turn.abs(), [1, 4, 12, 28])]);
        turn = oriented(coder, context, turn_between(base[FACING], row[FACING]), 0, past.turn < 0).clamp(-128, 127);
        new[FACING] = (base[FACING] + turn) & 0xFF;
    }
    if changes & MOVED != 0 {
        let step = [X, Z].map(|field| row[field].wrapping_sub(base[field]));
        let [x, z] = past.code_step(coder, [span, age], base[FACING], turn, step);
        new[X] = base[X].wrapping_add(x);
        new[Z] = base[Z].wrapping_add(z);
    }
    if changes & CLIMBED != 0 {
        let context = Field::Climb.given([span, age, class(past.climb, [-30, 0, 1, 20, 45])]);
        new[Y] = coder.near(context, row[Y], base[Y].wrapping_add(past.climb));
    }
    if changes & OTHER != 0 {
        code_rest(coder, kind, row, &mut new, before.map_or(base, |(before, _)| before));
    }
    new
}

/// A row whose pose is left as in its baseline.
pub(super) fn held<const N: usize>(coder: &mut impl Coder, kind: Kind, row: &[i32; N], base: &[i32; N]) -> [i32; N] {
    let mut new = *base;
    if coder.flag(Field::List.given([5, 1]), rest_differs(row, base)) {
        code_rest(coder, kind as usize, row, &mut new, base);
    }
    new
}

/// `new` holds the baseline's fields.
fn code_rest<const N: usize>(
    coder: &mut impl Coder,
    kind: usize,
    row: &[i32; N],
    new: &mut [i32; N],
    before: &[i32; N],
) {
    for field in POSE_FIELDS..N {
        let context = Field::Rest.given([kind, field - POSE_FIELDS, usize::from(new[field] != before[field])]);
        new[field] = coder.near(context, row[field], new[field]);
    }
}

/// How an actor came to its baseline.
struct Past {
    /// Which of its fields changed, as one of 25 cases.
    changes: usize,
    turn: i32,
    /// What going on as before would add to x and z.
    step: [i32; 2],
    climb: i32,
}

impl Past {
    #[inline]
    fn new<const N: usize>(base: &[i32; N], base_at: Stamp, span: i32, before: Option<Known<N>>) -> Self {
        let before = before.map(|(row, at)| (row, base_at.milliseconds_since(at)));
        let Some((before, gap @ 1..=LONGEST_GAP)) = before else {
            return Self { changes: 24, turn: 0, step: [0; 2], climb: 0 };
        };
        let scale = (span.clamp(0, LONGEST_GAP) << 8) / gap;
        let [x, y, z] =
            [X, Y, Z].map(|field| base[field].wrapping_sub(before[field]).clamp(-LONGEST_STEP, LONGEST_STEP));
        let onward = |change: i32| ((change * scale + 128) >> 8).clamp(-LONGEST_STEP, LONGEST_STEP);
        let turn = turn_between(before[FACING], base[FACING]);
        let other = rest_differs(base, before);
        let flags = usize::from((x, z) != (0, 0)) | usize::from(turn != 0) << 1 | usize::from(other) << 2;
        Self { changes: 3 * flags + (y.signum() + 1) as usize, turn, step: [onward(x), onward(z)], climb: onward(y) }
    }

    /// An actor that walked the way it faced is expected to go on doing so, through the `turn` that has just been coded.
    /// The axis nearer to that way comes first, and its surprise, a change of speed, corrects the other.
    #[inline]
    fn code_step(
        &self,
        coder: &mut impl Coder,
        [span, age]: [usize; 2],
        facing: i32,
        turn: i32,
        step: [i32; 2],
    ) -> [i32; 2] {
        let was = direction(2 * facing - self.turn);
        let now = direction(2 * facing + turn);
        let [x, z] = self.step;
        let along = x * was[0] + z * was[1];
        let across = x * was[1] - z * was[0];
        let drifts = 3 * across.abs() > along.abs();
        let speed = along >> (UNIT_BITS - 4);
        let (expected, way) = if drifts {
            (self.step, self.step)
        } else {
            (now.map(|part| (speed * part + (1 << (UNIT_BITS + 3))) >> (UNIT_BITS + 4)), now)
        };
        let gait = if drifts { 2 } else { usize::from(self.step != [0; 2]) };
        let major = usize::from(way[1].abs() > way[0].abs());
        let turning = class(turn.abs(), [1, 8, 24]);
        let context = Field::Ahead.given([span, age, gait, turning]);
        let ahead = oriented(coder, context, step[major], expected[major], way[major] < 0);
        let surprise = ahead.wrapping_sub(expected[major]).clamp(-LONGEST_STEP, LONGEST_STEP);
        let correction = if drifts { 0 } else { (2 * surprise * way[1 - major] / way[major] + 1) >> 1 };
        let context = Field::Aside.given([span, age, gait, turning, usize::from(surprise.abs() > 5)]);
        // Positive is to the inside of the turn.
        let mirrored = (turn < 0) ^ (way[major] < 0) ^ (major == 0);
        let aside = oriented(coder, context, step[1 - major], expected[1 - major] + correction, mirrored);
        if major == 0 { [ahead, aside] } else { [aside, ahead] }
    }
}

/// As [`Coder::near`], but a case and its mirror image share their odds.
#[inline]
fn oriented(coder: &mut impl Coder, context: super::Context, value: i32, expected: i32, mirrored: bool) -> i32 {
    let sign = if mirrored { -1 } else { 1 };
    expected.wrapping_add(coder.number(context, value.wrapping_sub(expected).wrapping_mul(sign)).wrapping_mul(sign))
}

/// How many of `bounds` it has reached.
#[inline]
fn class<const N: usize>(value: i32, bounds: [i32; N]) -> usize {
    bounds.iter().map(|&bound| usize::from(value >= bound)).sum()
}

/// Comparing the slices would be a call into the system's library for each actor.
#[inline]
fn rest_differs<const N: usize>(a: &[i32; N], b: &[i32; N]) -> bool {
    (POSE_FIELDS..N).fold(0, |bits, field| bits | (a[field] ^ b[field])) != 0
}

fn turn_between(from: i32, to: i32) -> i32 {
    (to.wrapping_sub(from) as i8).into()
}

/// x and z of a facing in 512 steps.
fn direction(facing: i32) -> [i32; 2] {
    [facing, facing + 128].map(|angle| SINES[(angle & 511) as usize].into())
}

/// Worked out while compiling, as two machines' `sin` can differ.
static SINES: [i16; 512] = {
    let mut table = [0; 512];
    let mut index = 0;
    while index < 512 {
        let angle = std::f64::consts::PI * (256.0 - index as f64) / 256.0;
        let mut sum = 0.0;
        let mut term = angle;
        let mut power = 1.0;
        while power < 30.0 {
            sum = sum + term;
            term = -term * angle * angle / ((power + 1.0) * (power + 2.0));
            power = power + 2.0;
        }
        table[index] = (sum * (1 << UNIT_BITS) as f64).round() as i16;
        index += 1;
    }
    table
};
