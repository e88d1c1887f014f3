//! `replicon-bench components|packed TRACE`: bevy_replicon's server and three clients, on the link of `kh2coop-lab bench`.
//! `replicon-bench crowd METRES` has 200 clients, on the same link.
//!
//! Where it differs, that is in its favour: the server has all four avatars at once and sends no velocity, a tick's
//! messages share packets, and reliable ones are never lost. It does send each guest their own avatar.

mod crowd;
mod world;

use std::collections::VecDeque;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use bevy::prelude::App;
use bevy_replicon::bytes::Bytes;
use bevy_replicon::prelude::*;
use bevy_replicon::shared::backend::channels::ServerChannel;
use bevy_replicon::test_app::{ServerTestAppExt, TestClientEntity};

use crate::world::{Sample, Stage};

/// 50 ms, in frames of the trace. Both ends send in every second one.
const FLIGHT: usize = 3;
const LOSS: f64 = 0.02;
const PACKET_BYTES: usize = 1200;
const PACKET_OVERHEAD: usize = 63;

/// Messages on their way: the frame at which each arrives, and its channel.
type Flying = VecDeque<(usize, usize, Bytes)>;

struct Guest {
    app: App,
    down: Flying,
    up: Flying,
    bytes: usize,
}

fn main() -> Result<()> {
    let (packed, path) = match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [layout, path] if layout == "packed" || layout == "components" => (layout == "packed", path.clone()),
        [word, metres] if word == "crowd" => return crowd::run(metres.parse()?),
        _ => bail!("Usage: replicon-bench components|packed TRACE, or replicon-bench crowd METRES"),
    };
    let samples = csv::Reader::from_path(&path)?.deserialize().collect::<Result<Vec<Sample>, _>>()?;
    let frames: Vec<_> = samples.chunk_by(|a, b| a.frame == b.frame).collect();
    let first = frames.first().context("the trace is empty")?;
    ensure!(frames.iter().all(|frame| frame.iter().map(|it| it.actor).eq(0..first.len())), "the trace is out of order");

    let mut server = world::app();
    let stage = Stage::new(server.world_mut(), first.len(), packed);
    stage.show(server.world_mut(), first);
    let mut guests = [(); 3].map(|()| Guest::new());
    guests.iter_mut().for_each(|guest| server.connect_client(&mut guest.app));

    let (mut rng, mut times, mut ages, mut error) = (fastrand::Rng::with_seed(1), Vec::new(), Vec::new(), 0.0_f32);
    for (now, frame) in frames.iter().enumerate() {
        if now % 2 == 0 {
            stage.show(server.world_mut(), frame);
            let began = Instant::now();
            server.update();
            times.push(began.elapsed().as_secs_f64() * 1e6);
        }
        for guest in &mut guests {
            guest.exchange(now, &mut server, &mut rng);
        }
        // Each position shown is traced to the newest tick that it fits, which shows too that it did arrive.
        let shown = world::positions(guests[0].app.world_mut());
        ensure!(shown.len() == first.len(), "a guest lacks some actors");
        for (actor, position) in shown {
            let offset = |it: &Sample| {
                [it.x, it.y, it.z].into_iter().zip(position).map(|(a, b)| (a - b as f32).powi(2)).sum::<f32>().sqrt()
            };
            let mut ticks = (0..=now.saturating_sub(FLIGHT)).rev().filter(|tick| tick % 2 == 0);
            let tick =
                ticks.find(|&tick| offset(&frames[tick][actor]) < 1.0).context("a guest shows a false position")?;
            error = error.max(offset(&frames[tick][actor]));
            ages.push((now - tick) as f64 * 1000.0 / 60.0);
        }
    }
    times.sort_by(f64::total_cmp);
    let bytes = guests.iter().map(|guest| guest.bytes).max().unwrap_or(0) * 60 / frames.len();
    let (time, staleness) = (times[times.len() * 99 / 100], ages.iter().sum::<f64>() / ages.len() as f64);
    println!(
        r#"{{"wire_bytes_per_second":{bytes},"encode_us_p99":{time:.1},"max_position_error":{error},"staleness_ms_mean":{staleness:.1}}}"#
    );
    Ok(())
}

impl Guest {
    fn new() -> Self {
        Self { app: world::app(), down: Flying::new(), up: Flying::new(), bytes: 0 }
    }

    fn exchange(&mut self, now: usize, server: &mut App, rng: &mut fastrand::Rng) {
        let entity = **self.app.world().resource::<TestClientEntity>();
        let (mut messages, mut room) = (server.world_mut().resource_mut::<ServerMessages>(), 0);
        messages.retain_sent(|(to, channel, message)| {
            if *to == entity {
                if message.len() > room {
                    let packets = message.len().div_ceil(PACKET_BYTES);
                    (self.bytes, room) = (self.bytes + packets * PACKET_OVERHEAD, packets * PACKET_BYTES);
                }
                (self.bytes, room) = (self.bytes + message.len(), room - message.len());
                let is_lost = *channel == usize::from(ServerChannel::Mutations) && rng.f64() < LOSS;
                self.down.extend((!is_lost).then(|| (now + FLIGHT, *channel, message.clone())));
            }
            *to != entity
        });
        while let Some((_, channel, message)) = self.up.pop_front_if(|(at, ..)| *at <= now + 1) {
            messages.insert_received(entity, channel, message);
        }
        while let Some((_, channel, message)) = self.down.pop_front_if(|(at, ..)| *at <= now) {
            self.app.world_mut().resource_mut::<ClientMessages>().insert_received(channel, message);
        }
        self.app.update();
        let mut messages = self.app.world_mut().resource_mut::<ClientMessages>();
        self.up.extend(messages.drain_sent().map(|(channel, message)| (now + FLIGHT, channel, message)));
    }
}
