//! The three pieces of music. Each is a loop of eight bars.

use rodio::buffer::SamplesBuffer;
use strum::VariantArray;

use super::synth::{self, Tone, Wave, hertz, tone};

const BARS: usize = 8;
/// Eighth notes.
const STEPS_IN_A_BAR: usize = 8;
const REST: i8 = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, VariantArray)]
pub(super) enum Piece {
    Hideout,
    Fight,
    Boss,
}

/// Notes are MIDI's numbers.
struct Score {
    beats_a_minute: f32,
    chords: [[i8; 3]; BARS],
    melody: [[i8; STEPS_IN_A_BAR]; BARS],
    lead: Wave,
    /// One letter a step: `b` for the bass drum, `s` for the snare, `h` for the hi-hat.
    drums: &'static str,
    /// `x` at each step on which the bass plays.
    bass: &'static str,
}

#[rustfmt::skip]
const HIDEOUT: Score = Score {
    beats_a_minute: 84.0,
    chords: [[53, 57, 60], [52, 55, 60], [50, 53, 57], [46, 53, 58], [53, 57, 60], [45, 52, 60], [46, 53, 62], [48, 55, 64]],
    melody: [
        [72, REST, 69, 72, 77, REST, REST, REST],
        [76, REST, 74, 72, 67, REST, REST, REST],
        [69, REST, 74, REST, 77, 76, 74, REST],
        [70, REST, REST, 74, 72, REST, REST, REST],
        [72, REST, 69, 72, 81, REST, 79, 77],
        [76, REST, REST, 72, 69, REST, REST, REST],
        [70, 74, 77, REST, 74, REST, 70, REST],
        [67, REST, 72, REST, 76, REST, REST, REST],
    ],
    lead: Wave::Soft,
    drums: "",
    bass: "x...x...",
};

#[rustfmt::skip]
const FIGHT: Score = Score {
    beats_a_minute: 138.0,
    chords: [[50, 53, 57], [50, 53, 57], [46, 53, 58], [48, 52, 55], [50, 53, 57], [53, 57, 60], [55, 58, 62], [45, 52, 61]],
    melody: [
        [74, REST, 74, 77, REST, 76, 74, REST],
        [69, REST, REST, 72, 74, REST, REST, REST],
        [77, REST, 77, 79, REST, 77, 74, REST],
        [76, REST, 72, REST, 67, REST, 72, 76],
        [74, REST, 74, 77, REST, 79, 81, REST],
        [84, REST, 81, REST, 77, REST, 81, REST],
        [82, REST, 81, 79, REST, 74, 79, REST],
        [81, REST, 76, REST, 73, REST, 76, REST],
    ],
    lead: Wave::Reed,
    drums: "bhshbbsh",
    bass: "x.xx.xx.",
};

#[rustfmt::skip]
const BOSS: Score = Score {
    beats_a_minute: 156.0,
    chords: [[48, 51, 55], [49, 53, 56], [48, 51, 55], [47, 50, 55], [44, 51, 56], [41, 53, 56], [49, 53, 56], [43, 50, 59]],
    melody: [
        [72, REST, REST, 75, REST, REST, 79, REST],
        [80, REST, 77, REST, 73, REST, REST, REST],
        [72, 75, 79, 75, 84, REST, 79, REST],
        [83, REST, REST, 79, REST, 74, 71, REST],
        [72, REST, 75, REST, 80, REST, 84, REST],
        [84, REST, 80, 77, REST, 80, 77, REST],
        [85, REST, 80, REST, 77, REST, 73, REST],
        [74, 71, 74, 79, 83, REST, 79, REST],
    ],
    lead: Wave::Reed,
    drums: "bbshbbss",
    bass: "xxxxxxxx",
};

impl Piece {
    pub(super) fn render(self) -> SamplesBuffer {
        let score = match self {
            Self::Hideout => HIDEOUT,
            Self::Fight => FIGHT,
            Self::Boss => BOSS,
        };
        let step_seconds = 30.0 / score.beats_a_minute;
        let mut tones = Vec::new();
        for step in 0..BARS * STEPS_IN_A_BAR {
            let starting = score.tones_at(step / STEPS_IN_A_BAR, step % STEPS_IN_A_BAR, step_seconds);
            tones.extend(starting.into_iter().map(|tone| tone.at(step as f32 * step_seconds)));
        }
        synth::render_loop(&tones, (BARS * STEPS_IN_A_BAR) as f32 * step_seconds)
    }
}

impl Score {
    fn tones_at(&self, bar: usize, step: usize, step_seconds: f32) -> Vec<Tone> {
        let chord = self.chords[bar];
        let plucked = chord[[0, 1, 2, 1][step % 4]] + 12;
        let mut tones = vec![tone(Wave::Sine, hertz(plucked), 2.0 * step_seconds, 0.05)];
        if step == 0 {
            let held = |note| tone(Wave::Soft, hertz(note), 11.0 * step_seconds, 0.06).swelling(2.0 * step_seconds);
            tones.extend(chord.map(held));
        }
        if self.melody[bar][step] != REST {
            tones.push(tone(self.lead, hertz(self.melody[bar][step]), 3.5 * step_seconds, 0.12).swelling(0.015));
        }
        if self.bass.chars().nth(step) == Some('x') {
            tones.push(tone(Wave::Soft, hertz(chord[0] - 12), 2.0 * step_seconds, 0.16));
        }
        tones.extend(match self.drums.chars().nth(step) {
            Some('b') => Some(tone(Wave::Sine, 130.0, 0.16, 0.25).sliding_to(45.0)),
            Some('s') => Some(tone(Wave::Noise, 3500.0, 0.13, 0.14)),
            Some('h') => Some(tone(Wave::Noise, 7000.0, 0.04, 0.06)),
            _ => None,
        });
        tones
    }
}
