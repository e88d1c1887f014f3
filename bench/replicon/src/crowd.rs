//! The crowd of `kh2coop-lab load`. A visibility filter shows each player those within a range, and nobody else.

use std::f32::consts::TAU;
use std::time::Instant;

use anyhow::{Result, ensure};
use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon::test_app::{ServerTestAppExt, TestClientEntity};
use fastrand::Rng;

use crate::Guest;
use crate::world::{self, Sample, Stage};

const PLAYERS: usize = 200;
/// These three are in centimetres.
const RADIUS: f32 = 1980.0;
const STEP_PER_TICK: f32 = 560.0 / 30.0;
const CELL: f32 = 200.0;
/// In frames, at 60 a second. The first window, in which all log in, is not counted.
const WINDOW: usize = 300;
const WINDOWS: usize = 7;

/// On an actor, and on its player's connection. It is replaced only when they cross into another cell.
#[derive(Component, Clone, Copy, PartialEq)]
#[component(immutable)]
struct Whereabouts {
    cell: IVec2,
    range: f32,
}

impl VisibilityFilter for Whereabouts {
    type ClientComponent = Self;
    type Scope = Entity;

    fn is_visible(&self, _client: Entity, viewer: Option<&Self>) -> bool {
        viewer.is_some_and(|viewer| (viewer.cell - self.cell).as_vec2().length() * CELL <= viewer.range)
    }
}

struct Walker {
    position: Vec2,
    goal: Vec2,
}

impl Walker {
    fn step(&mut self, rng: &mut Rng, actor: usize) -> Sample {
        if self.position.distance(self.goal) < STEP_PER_TICK {
            self.goal = any_spot(rng);
        }
        let heading = (self.goal - self.position).normalize_or_zero();
        self.position += heading * STEP_PER_TICK;
        Sample::running(actor, self.position, heading.to_angle().rem_euclid(TAU))
    }
}

fn any_spot(rng: &mut Rng) -> Vec2 {
    Vec2::from_angle(rng.f32() * TAU) * RADIUS * rng.f32().sqrt()
}

pub(crate) fn run(metres: f32) -> Result<()> {
    let mut rng = Rng::with_seed(1);
    let mut server = world::app();
    server.add_visibility_filter::<Whereabouts>();
    let stage = Stage::new(server.world_mut(), PLAYERS, false);
    let mut walkers =
        Vec::from_iter((0..PLAYERS).map(|_| Walker { position: any_spot(&mut rng), goal: any_spot(&mut rng) }));
    let mut guests = Vec::from_iter((0..PLAYERS).map(|_| Guest::new()));
    guests.iter_mut().for_each(|guest| server.connect_client(&mut guest.app));

    let mut times = Vec::new();
    let mut rates = Vec::new();
    for now in 0..WINDOW * WINDOWS {
        if now % 2 == 0 {
            let frame = Vec::from_iter(walkers.iter_mut().enumerate().map(|(actor, it)| it.step(&mut rng, actor)));
            stage.show(server.world_mut(), &frame);
            let began = Instant::now();
            for ((walker, guest), &actor) in walkers.iter().zip(&guests).zip(stage.actors()) {
                let whereabouts =
                    Whereabouts { cell: (walker.position / CELL).round().as_ivec2(), range: metres * 100.0 };
                if server.world().get(actor) != Some(&whereabouts) {
                    let connection = **guest.app.world().resource::<TestClientEntity>();
                    server.world_mut().insert_batch([(actor, whereabouts), (connection, whereabouts)]);
                }
            }
            server.update();
            times.extend((now >= WINDOW).then(|| began.elapsed().as_secs_f64() * 1e3));
        }
        for guest in &mut guests {
            guest.exchange(now, &mut server, &mut rng);
            if (now + 1) % WINDOW == 0 {
                let bytes = std::mem::take(&mut guest.bytes);
                rates.extend((now >= WINDOW).then_some(bytes * 60 / WINDOW));
            }
        }
    }
    let shown = guests.iter_mut().map(|guest| world::positions(guest.app.world_mut()).len()).sum::<usize>() / PLAYERS;
    ensure!(shown > 1, "the guests see nobody");
    times.sort_by(f64::total_cmp);
    rates.sort_unstable();
    let bytes = rates[rates.len() * 99 / 100];
    let tick = times[times.len() * 99 / 100];
    println!(r#"{{"bytes_per_second_p99":{bytes},"tick_ms_p99":{tick:.1},"players_shown_mean":{shown}}}"#);
    Ok(())
}
