//! A motion trace, and its CSV file: a row for each actor in each frame, at 60 frames a second.

use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use coop_party::MAX_SEATS;
use glam::Vec3;
use serde::{Deserialize, Serialize};

pub(super) const FRAMES_PER_SECOND: u32 = 60;
const COLUMNS: [&str; 9] = ["frame", "actor", "x", "y", "z", "yaw", "motion", "motion_start", "hp"];
const MAX_BYTES: u64 = 256 << 20;
const MAX_ACTORS: usize = MAX_SEATS + 1024;
const REACH: f32 = 1e6;

/// Centimetres with y up, and radians. `motion_start` is a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Sample {
    pub(super) frame: usize,
    pub(super) actor: usize,
    pub(super) x: f32,
    pub(super) y: f32,
    pub(super) z: f32,
    pub(super) yaw: f32,
    pub(super) motion: u16,
    pub(super) motion_start: usize,
    pub(super) hp: u32,
}

impl Sample {
    pub(super) fn position(&self) -> Vec3 {
        Vec3::new(self.x, self.y, self.z)
    }
}

/// The first four actors are the players.
#[derive(Debug, PartialEq)]
pub struct Trace {
    pub(super) actors: usize,
    pub(super) samples: Vec<Sample>,
}

impl Trace {
    pub fn load(path: &Path) -> Result<Self> {
        let read = || {
            let file = std::fs::File::open(path)?;
            let mut bytes = Vec::new();
            let too_large = format!("it is larger than {} MiB", MAX_BYTES >> 20);
            ensure!(file.metadata()?.len() <= MAX_BYTES, too_large);
            ensure!(file.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 <= MAX_BYTES, too_large);
            Self::parse(
                &coop_disk::decode_text(&bytes).map_err(|line| anyhow!("line {line} is neither UTF-8 nor UTF-16"))?,
            )
        };
        read().with_context(|| format!("The trace {} cannot be used", path.display()))
    }

    pub fn parse(text: &str) -> Result<Self> {
        let mut reader = csv::ReaderBuilder::new().trim(csv::Trim::All).flexible(true).from_reader(text.as_bytes());
        let header: csv::StringRecord = reader.headers()?.iter().map(str::to_lowercase).collect();
        let missing = COLUMNS.into_iter().find(|&column| header.iter().all(|it| it != column));
        ensure!(missing.is_none(), "its first line must name the columns {}, with commas between", COLUMNS.join(","));
        let mut samples = Vec::new();
        for record in reader.records().filter(|record| !record.as_ref().is_ok_and(|it| it.iter().all(str::is_empty))) {
            let record = record?;
            let line = record.position().map_or(0, csv::Position::line);
            let sample: Sample = record.deserialize(Some(&header))?;
            let is_sound = sample.position().abs().cmple(Vec3::splat(REACH)).all() && sample.yaw.is_finite();
            ensure!(is_sound, "line {line} has a position beyond {REACH} cm, or a value that is no number");
            samples.push(sample);
        }
        samples.sort_by_key(|sample| (sample.frame, sample.actor));
        let actors = samples.iter().take_while(|sample| sample.frame == 0).count();
        ensure!(
            (MAX_SEATS..=MAX_ACTORS).contains(&actors),
            "frame 0 has {actors} actors, and must have {MAX_SEATS} to {MAX_ACTORS}"
        );
        let place = |index| (index / actors, index % actors);
        let expected = 0..samples.len().next_multiple_of(actors);
        let wrong =
            expected.clone().find(|&index| samples.get(index).map(|it| (it.frame, it.actor)) != Some(place(index)));
        if let Some((frame, actor)) = wrong.map(place) {
            return Err(anyhow!("a row is missing or repeated at frame {frame}, actor {actor}"));
        }
        ensure!(samples.len() / actors >= FRAMES_PER_SECOND as usize, "it is shorter than a second");
        Ok(Self { actors, samples })
    }

    pub fn write(&self, out: impl Write) -> Result<()> {
        let mut writer = csv::Writer::from_writer(out);
        self.samples.iter().try_for_each(|sample| writer.serialize(sample))?;
        Ok(writer.flush()?)
    }

    pub(super) fn frames(&self) -> usize {
        self.samples.len() / self.actors
    }

    pub fn seconds(&self) -> f64 {
        self.frames() as f64 / f64::from(FRAMES_PER_SECOND)
    }

    /// After its end, the last frame stands.
    pub(super) fn frame(&self, frame: usize) -> &[Sample] {
        &self.samples[frame.min(self.frames() - 1) * self.actors..][..self.actors]
    }
}
