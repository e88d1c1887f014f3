//! The contexts, and the odds of each token in each.
//!
//! `priors.txt` has a line for each context and a character for each token: `0` for the likeliest, and each later one
//! of [`DIGITS`] for a quarter of a bit more. `kh2coop-lab train` writes it. It is part of the protocol.

use std::sync::LazyLock;

pub(super) const TOKENS: usize = 32;
pub(super) const ODDS_BITS: u32 = 15;
pub(crate) const TEXT: &str = include_str!("priors.txt");
const DIGITS: &[u8; 62] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
/// A context leans on the rest of its field as much as on this many tokens of its own.
const BORROWED_TOKENS: f64 = 24.0;
/// This share of the odds is spread evenly, for games that move unlike any recording.
const DOUBT: f64 = 0.004;

/// What is coded, each with the things that its odds depend on. [`SHAPES`] has how many cases each of those has.
#[derive(Clone, Copy)]
pub(super) enum Field {
    /// Which of a snapshot's own values.
    Frame,
    /// Which of a zone's own values.
    Head,
    /// Which of a list's own values; whether it is of enemies.
    List,
    /// The kind of row; the field.
    Fresh,
    /// The kind of row; the span; what changed before; whether the motion is young.
    Changes,
    /// The kind of row; the part of a motion.
    Motion,
    /// The span; the motion's age; the last turn.
    Turn,
    /// The span; the motion's age; the gait; this turn.
    Ahead,
    /// The same, and whether the way ahead was a surprise.
    Aside,
    /// The span; the motion's age; the last climb.
    Climb,
    /// The kind of row; the field; whether it changed before.
    Rest,
}

const SHAPES: [&[usize]; 11] = [
    &[8],
    &[16],
    &[8, 2],
    &[3, 24],
    &[3, 4, 25, 2],
    &[3, 4],
    &[4, 4, 5],
    &[4, 4, 3, 4],
    &[4, 4, 3, 4, 2],
    &[4, 4, 6],
    &[3, 17, 2],
];

/// Where each field's contexts start, and at the end their number.
const STARTS: [usize; SHAPES.len() + 1] = {
    let mut starts = [0; SHAPES.len() + 1];
    let mut field = 0;
    while field < SHAPES.len() {
        let mut size = 1;
        let mut axis = 0;
        while axis < SHAPES[field].len() {
            size = size * SHAPES[field][axis];
            axis = axis + 1;
        }
        starts[field + 1] = starts[field] + size;
        field = field + 1;
    }
    starts
};
const CONTEXTS: usize = STARTS[SHAPES.len()];

#[derive(Clone, Copy)]
pub(crate) struct Context(usize);

impl Field {
    #[inline(always)]
    pub(super) fn given<const N: usize>(self, facts: [usize; N]) -> Context {
        let shape = SHAPES[self as usize];
        let mut index = 0;
        for axis in 0..N {
            debug_assert!(shape.len() == N && facts[axis] < shape[axis]);
            index = index * shape[axis] + facts[axis];
        }
        Context(STARTS[self as usize] + index)
    }
}

impl Context {
    pub(super) fn index(self) -> usize {
        self.0
    }
}

/// Where each token's share of 2^[`ODDS_BITS`] starts. No share is empty.
#[repr(align(64))]
pub(super) struct Odds([u16; TOKENS]);

impl Odds {
    /// Only whole numbers are used, so that every machine gets the same.
    fn parse(line: &str) -> Self {
        let weights: [u64; TOKENS] = std::array::from_fn(|token| {
            let cost = line.as_bytes().get(token).and_then(|it| DIGITS.iter().position(|digit| digit == it));
            cost.map_or(1, |cost| [1 << 20, 881_744, 741_455, 623_487][cost % 4] >> (cost / 4))
        });
        let total = weights.iter().sum::<u64>();
        let shared = (1 << ODDS_BITS) - TOKENS as u64;
        let mut below = 0;
        Self(std::array::from_fn(|token| {
            let start = below * shared / total + token as u64;
            below += weights[token];
            start as u16
        }))
    }

    /// Its start and its size.
    #[inline]
    pub(super) fn share(&self, token: usize) -> (u64, u64) {
        let start = self.0[token].into();
        let end = self.0.get(token + 1).map_or(1 << ODDS_BITS, |&end| u64::from(end));
        (start, end - start)
    }

    #[inline]
    pub(super) fn token_at(&self, point: u64) -> usize {
        let point = point.min(1 << ODDS_BITS) as u16;
        [16, 8, 4, 2, 1]
            .into_iter()
            .fold(0, |token, step| token + step * usize::from(self.0[(token + step) % TOKENS] <= point))
    }
}

pub(super) fn odds() -> &'static [Odds] {
    static ODDS: LazyLock<Vec<Odds>> =
        LazyLock::new(|| TEXT.lines().chain(std::iter::repeat("")).take(CONTEXTS).map(Odds::parse).collect());
    &ODDS
}

/// How often each token has come up in each context.
pub struct TokenCounts(Vec<[u64; TOKENS]>);

impl Default for TokenCounts {
    fn default() -> Self {
        Self(vec![[0; TOKENS]; CONTEXTS])
    }
}

impl TokenCounts {
    pub(crate) fn note(&mut self, context: Context, token: usize) {
        self.0[context.0][token] += 1;
    }

    /// How many bytes fewer these tokens would have taken with odds that were made for them alone. No codec that learns
    /// the odds of these contexts from its link could save more on motion that stays the same.
    pub fn bytes_lost_to_priors(&self) -> f64 {
        let mut bits = 0.0;
        for (counts, odds) in self.0.iter().zip(odds()) {
            let total = counts.iter().sum::<u64>() as f64;
            for (token, &count) in counts.iter().enumerate().filter(|&(_, &count)| count > 0) {
                let expected = odds.share(token).1 as f64 / f64::from(1 << ODDS_BITS);
                bits += count as f64 * (count as f64 / total / expected).log2();
            }
        }
        bits / 8.0
    }

    /// The text of a `priors.txt` that suits what was counted.
    pub fn priors(&self) -> String {
        let mut text = String::new();
        for bounds in STARTS.windows(2) {
            let field = &self.0[bounds[0]..bounds[1]];
            let usual: [f64; TOKENS] = std::array::from_fn(|token| {
                field.iter().map(|counts| counts[token] as f64 / counts.iter().sum::<u64>().max(1) as f64).sum()
            });
            let usual = shares(usual.map(|share| share + DOUBT));
            for counts in field {
                let odds = shares(std::array::from_fn(|token| counts[token] as f64 + BORROWED_TOKENS * usual[token]));
                let odds = odds.map(|share| share + DOUBT / TOKENS as f64);
                let best = odds.into_iter().fold(0.0, f64::max);
                let digit = |share: f64| DIGITS[((4.0 * (best / share).log2()).round() as usize).min(DIGITS.len() - 1)];
                text.extend(odds.map(digit).map(char::from).into_iter().chain(['\n']));
            }
        }
        text
    }
}

fn shares(weights: [f64; TOKENS]) -> [f64; TOKENS] {
    let total: f64 = weights.iter().sum();
    weights.map(|weight| weight / total)
}
