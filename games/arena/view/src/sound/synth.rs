//! A small synthesiser. Every sound of the game is a list of its tones.

use std::f32::consts::TAU;

use rodio::buffer::SamplesBuffer;
use rodio::{ChannelCount, SampleRate};

pub(super) const RATE: SampleRate = SampleRate::new(44_100).unwrap();
const MONO: ChannelCount = ChannelCount::new(1).unwrap();
const SAMPLES_A_SECOND: f32 = RATE.get() as f32;

#[derive(Clone, Copy)]
pub(super) enum Wave {
    Sine,
    /// A sine with a little of its octave and its twelfth.
    Soft,
    /// Bright and buzzing.
    Reed,
    /// Its pitch is where it is cut off.
    Noise,
}

/// It rises over its attack, and then dies away.
#[derive(Clone, Copy)]
pub(super) struct Tone {
    wave: Wave,
    from_hertz: f32,
    to_hertz: f32,
    start_seconds: f32,
    attack_seconds: f32,
    length_seconds: f32,
    loudness: f32,
}

pub(super) fn tone(wave: Wave, hertz: f32, length_seconds: f32, loudness: f32) -> Tone {
    Tone {
        wave,
        from_hertz: hertz,
        to_hertz: hertz,
        start_seconds: 0.0,
        attack_seconds: 0.004,
        length_seconds,
        loudness,
    }
}

/// Of a MIDI note. 69 is the A at 440 Hz.
pub(super) fn hertz(note: i8) -> f32 {
    440.0 * (f32::from(note - 69) / 12.0).exp2()
}

impl Tone {
    pub(super) fn sliding_to(self, to_hertz: f32) -> Self {
        Self { to_hertz, ..self }
    }

    pub(super) fn at(self, start_seconds: f32) -> Self {
        Self { start_seconds, ..self }
    }

    pub(super) fn swelling(self, attack_seconds: f32) -> Self {
        Self { attack_seconds, ..self }
    }

    /// What does not fit goes on at the start, so that a loop has no seam.
    fn add_to(self, samples: &mut [f32], rng: &mut fastrand::Rng) {
        let first = (self.start_seconds * SAMPLES_A_SECOND) as usize;
        let count = (self.length_seconds * SAMPLES_A_SECOND) as usize;
        let glide = (f64::from(self.to_hertz / self.from_hertz)).powf(1.0 / count as f64);
        let mut step = f64::from(self.from_hertz / SAMPLES_A_SECOND);
        let mut phase = 0.0_f32;
        let mut noise = 0.0;
        for index in 0..count {
            step *= glide;
            phase = (phase + step as f32) % 1.0;
            let (sin, cos) = (phase * TAU).sin_cos();
            let second = 2.0 * sin * cos;
            let third = sin * (3.0 - 4.0 * sin * sin);
            let value = match self.wave {
                Wave::Sine => sin,
                Wave::Soft => 0.8 * sin + 0.2 * second + 0.08 * third,
                Wave::Reed => 0.55 * sin + 0.3 * second + 0.22 * third + 0.15 * second * (2.0 - 4.0 * sin * sin),
                Wave::Noise => {
                    let openness = (step as f32 * TAU).min(1.0);
                    noise += openness * (rng.f32() * 2.0 - 1.0 - noise);
                    noise / openness.sqrt()
                }
            };
            let rise = (index as f32 / (self.attack_seconds * SAMPLES_A_SECOND)).min(1.0);
            let left = 1.0 - index as f32 / count as f32;
            samples[(first + index) % samples.len()] += value * self.loudness * rise * left * left;
        }
    }
}

pub(super) fn render(tones: &[Tone]) -> SamplesBuffer {
    let ends = tones.iter().map(|tone| tone.start_seconds + tone.length_seconds);
    render_loop(tones, ends.fold(0.0, f32::max) + 0.001)
}

pub(super) fn render_loop(tones: &[Tone], seconds: f32) -> SamplesBuffer {
    let mut samples = vec![0.0; (seconds * SAMPLES_A_SECOND) as usize];
    let mut rng = fastrand::Rng::with_seed(1);
    for tone in tones {
        tone.add_to(&mut samples, &mut rng);
    }
    SamplesBuffer::new(MONO, RATE, samples)
}
