//! Sound and music, all made in code. With no sound device the game is silent.

mod cue;
mod desk;
mod listener;
mod music;
mod synth;
#[cfg(test)]
mod tests;

use std::any::Any;
use std::f32::consts::FRAC_PI_4;

use arena_coop::Ping;
use arena_game::World;
use coop_client::Event;
use glam::Vec3;

pub(crate) use self::cue::Cue;
use self::desk::Desk;
use self::listener::Listener;
use crate::scene::Camera;
use crate::settings::Volume;

/// At this distance from what the camera looks at, a sound has half its strength.
const HALF_STRENGTH_RANGE: f32 = 800.0;
/// A friend's ping is meant to be heard from anywhere.
const FAINTEST_PING: f32 = 0.5;

pub(crate) struct Sound {
    desk: Desk,
    listener: Listener,
    /// It plays for as long as this lives.
    _device: Box<dyn Any>,
}

impl Sound {
    pub(crate) fn open() -> Option<Self> {
        let (device, speakers) = open_device()?;
        let (desk, output, make_music) = Desk::new();
        speakers.add(output);
        std::thread::spawn(make_music);
        Some(Self { desk, listener: Listener::default(), _device: device })
    }

    /// Plays what has begun since the last frame, and returns that.
    pub(crate) fn follow(&mut self, heard: &Surroundings, volume: &Volume) -> Vec<Cue> {
        let loudness = |share: f32| (share * volume.all.factor()).powi(2);
        self.desk.set_music(listener::piece_for(heard.world), loudness(volume.music.factor()));

        let camera = heard.camera;
        let mut cues = self.listener.listen(heard.world, heard.pings);
        let placeless = heard.events.iter().filter_map(listener::cue_of_event).chain(heard.menu);
        cues.extend(placeless.map(|cue| (cue, camera.target)));
        // A blow that lands on ten enemies sounds once, from the nearest.
        cues.sort_by_key(|&(cue, at)| (cue, at.distance(camera.target) as u32));
        cues.dedup_by_key(|(cue, _)| *cue);
        for &(cue, at) in &cues {
            self.desk.play(cue, gains(cue, at, camera).map(|gain| gain * loudness(volume.effects.factor())));
        }
        cues.into_iter().map(|(cue, _)| cue).collect()
    }
}

/// One frame, as it is heard.
pub(crate) struct Surroundings<'a> {
    pub(crate) world: &'a World,
    pub(crate) camera: &'a Camera,
    pub(crate) pings: &'a [Ping],
    pub(crate) events: &'a [Event],
    pub(crate) menu: Option<Cue>,
}

/// For the left ear and the right.
fn gains(cue: Cue, at: Vec3, camera: &Camera) -> [f32; 2] {
    let offset = at - camera.target;
    let right = (camera.target - camera.eye).cross(Vec3::Y).normalize_or_zero();
    // From -1 on the left to 1 on the right, and near the middle for what is close.
    let pan = offset.dot(right) / (offset.length() + 250.0);
    let strength = 1.0 / (1.0 + (offset.length() / HALF_STRENGTH_RANGE).powi(2));
    let strength = if cue == Cue::Ping { strength.max(FAINTEST_PING) } else { strength };
    let (right_gain, left_gain) = ((pan + 1.0) * FRAC_PI_4).sin_cos();
    [left_gain * strength, right_gain * strength]
}

#[cfg(any(feature = "sound", not(target_os = "linux")))]
fn open_device() -> Option<(Box<dyn Any>, rodio::mixer::Mixer)> {
    let opened = rodio::DeviceSinkBuilder::open_default_sink();
    let mut device = opened.inspect_err(|error| tracing::warn!("sound is off: {error}")).ok()?;
    device.log_on_drop(false);
    let speakers = device.mixer().clone();
    Some((Box::new(device), speakers))
}

#[cfg(not(any(feature = "sound", not(target_os = "linux"))))]
fn open_device() -> Option<(Box<dyn Any>, rodio::mixer::Mixer)> {
    None
}
