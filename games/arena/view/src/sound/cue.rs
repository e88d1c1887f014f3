//! The short sounds, and what each is made of.

use strum::VariantArray;

use super::synth::Wave::{Noise, Reed, Sine, Soft};
use super::synth::{Tone, Wave, hertz, tone};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, VariantArray)]
pub(crate) enum Cue {
    Swing,
    Hit,
    HeavyHit,
    Hurt,
    Blocked,
    Death,
    Fire,
    Thunder,
    Heal,
    Frost,
    Lance,
    Meteor,
    /// An enemy winds up.
    Warning,
    Loot,
    RareLoot,
    Ping,
    MenuMove,
    MenuPress,
    /// A friend has come, spoken or asked something.
    Message,
    Victory,
    Defeat,
}

impl Cue {
    pub(super) fn tones(self) -> Vec<Tone> {
        let thump = |hertz: f32, seconds, loudness| tone(Sine, hertz, seconds, loudness).sliding_to(hertz / 3.0);
        let rush = |from, to, seconds, loudness| tone(Noise, from, seconds, loudness).sliding_to(to);
        match self {
            Self::Swing => vec![rush(900.0, 4000.0, 0.16, 0.22).swelling(0.05)],
            Self::Hit => vec![thump(220.0, 0.12, 0.4), rush(5000.0, 1200.0, 0.07, 0.25)],
            Self::HeavyHit => vec![thump(150.0, 0.28, 0.55), rush(4000.0, 400.0, 0.2, 0.3)],
            Self::Hurt => vec![tone(Reed, 300.0, 0.22, 0.35).sliding_to(110.0), rush(1500.0, 300.0, 0.12, 0.25)],
            Self::Blocked => [1320.0, 1870.0, 2710.0].map(|hertz| tone(Sine, hertz, 0.22, 0.13)).into(),
            Self::Death => vec![rush(2500.0, 200.0, 0.4, 0.25), tone(Soft, 420.0, 0.3, 0.16).sliding_to(90.0)],
            Self::Fire => vec![rush(500.0, 1800.0, 0.35, 0.35).swelling(0.04), thump(130.0, 0.2, 0.2)],
            Self::Thunder => vec![rush(7000.0, 1500.0, 0.12, 0.4), rush(600.0, 70.0, 0.8, 0.45).at(0.03)],
            Self::Heal => run(Soft, &[72, 76, 79, 84], 0.07, 0.5, 0.16),
            Self::Frost => {
                [run(Sine, &[100, 96, 103, 98], 0.04, 0.25, 0.1), vec![rush(7000.0, 4000.0, 0.4, 0.15)]].concat()
            }
            Self::Lance => vec![tone(Reed, 1700.0, 0.3, 0.25).sliding_to(380.0)],
            Self::Meteor => vec![thump(110.0, 0.7, 0.55), rush(1800.0, 60.0, 0.9, 0.45)],
            Self::Warning => vec![tone(Reed, 196.0, 0.3, 0.3).sliding_to(294.0).swelling(0.12)],
            Self::Loot => run(Sine, &[88, 93], 0.05, 0.16, 0.13),
            Self::RareLoot => run(Soft, &[81, 85, 88, 93], 0.06, 0.4, 0.16),
            Self::Ping => run(Sine, &[86, 86], 0.16, 0.35, 0.3),
            Self::MenuMove => vec![tone(Sine, 880.0, 0.04, 0.1)],
            Self::MenuPress => run(Soft, &[76, 83], 0.04, 0.09, 0.16),
            Self::Message => run(Soft, &[79, 84], 0.1, 0.3, 0.16),
            Self::Victory => run(Reed, &[67, 72, 76, 79, 84], 0.12, 0.8, 0.16),
            Self::Defeat => run(Soft, &[64, 63, 60, 57], 0.25, 0.9, 0.25),
        }
    }
}

/// `notes`, one after the other.
fn run(wave: Wave, notes: &[i8], step_seconds: f32, length_seconds: f32, loudness: f32) -> Vec<Tone> {
    let play = |(index, &note): (usize, &i8)| {
        tone(wave, hertz(note), length_seconds, loudness).at(index as f32 * step_seconds)
    };
    notes.iter().enumerate().map(play).collect()
}
