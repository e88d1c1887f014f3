//! The mixing desk: cues and music go in, and one stereo signal that never clips comes out.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use rodio::buffer::SamplesBuffer;
use rodio::mixer::{Mixer, mixer};
use rodio::source::{ChannelVolume, LimitSettings, Zero};
use rodio::{ChannelCount, Source};
use strum::VariantArray;

use super::cue::Cue;
use super::music::Piece;
use super::synth::{self, RATE};

const STEREO: ChannelCount = ChannelCount::new(2).unwrap();
const FADE_STEP: Duration = Duration::from_millis(10);
/// The share of the way that each step goes. A change of music takes about a second.
const FADE_SHARE: f32 = 0.03;

pub(super) struct Desk {
    mixer: Mixer,
    /// In the order of [`Cue`].
    cues: Vec<SamplesBuffer>,
    /// The bits of each piece's gain, in the order of [`Piece`].
    music_gains: Arc<[AtomicU32]>,
}

impl Desk {
    /// With its output, and the slow work of making the music, which plays once that is done.
    pub(super) fn new() -> (Self, impl Source + Send, impl FnOnce() + Send) {
        let (mixer, mix) = mixer(STEREO, RATE);
        // A mixer ends when it has nothing to play.
        mixer.add(Zero::new(STEREO, RATE));
        let output = mix.limit(LimitSettings::new().with_threshold(-2.0).with_attack(Duration::ZERO));
        let cues = Cue::VARIANTS.iter().map(|cue| synth::render(&cue.tones())).collect();
        let music_gains: Arc<[AtomicU32]> = Piece::VARIANTS.iter().map(|_| AtomicU32::new(0)).collect();
        let desk = Self { mixer: mixer.clone(), cues, music_gains: music_gains.clone() };
        let make_music = move || {
            for &piece in Piece::VARIANTS {
                mixer.add(looping(piece, music_gains.clone()));
            }
        };
        (desk, output, make_music)
    }

    /// `gains` are the left ear's and the right's.
    pub(super) fn play(&self, cue: Cue, gains: [f32; 2]) {
        self.mixer.add(ChannelVolume::new(self.cues[cue as usize].clone(), gains.into()));
    }

    /// Fades to `playing`, and the others out.
    pub(super) fn set_music(&self, playing: Piece, gain: f32) {
        for (&piece, bits) in Piece::VARIANTS.iter().zip(&*self.music_gains) {
            bits.store(if piece == playing { gain } else { 0.0 }.to_bits(), Ordering::Relaxed);
        }
    }
}

fn looping(piece: Piece, gains: Arc<[AtomicU32]>) -> impl Source + Send {
    let mut gain = 0.0;
    piece.render().repeat_infinite().amplify(gain).periodic_access(FADE_STEP, move |music| {
        gain += (f32::from_bits(gains[piece as usize].load(Ordering::Relaxed)) - gain) * FADE_SHARE;
        // Tiny floats are slow to multiply.
        music.set_factor(if gain < 1e-4 { 0.0 } else { gain });
    })
}
