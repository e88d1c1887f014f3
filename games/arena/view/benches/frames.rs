//! Frames a second of the real window, with 100 enemies around the hero. `cargo xtask bench` gives it a display.

use std::time::{Duration, Instant};

use arena_coop::Player;
use arena_game::{Enemy, EnemyKind, Place, ThingId, WAVES, forward};
use arena_view::{Graphics, Start};
use clap::Parser;
use coop_client::{DataDir, Network, Options};

const ENEMIES: u32 = 100;
const WARM_UP: Duration = Duration::from_secs(5);
const SPAN: Duration = Duration::from_secs(15);

#[derive(Parser)]
struct Arguments {
    #[arg(default_value = "low")]
    graphics: Graphics,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let graphics = Arguments::parse().graphics;
    let folder = tempfile::tempdir().unwrap();
    let options = Options::new(Network::Local);
    let mut player = Player::open(DataDir::open(folder.path()).unwrap(), options).unwrap();
    player.command("/propose arena");
    let window_thread = std::thread::current().id();
    let mut filled = None;
    let mut frames = Vec::new();
    arena_view::play(&mut player, Start::Playing, graphics, None, Vec::new(), |player, _| {
        let world = player.arena.world_mut();
        world.heroes[0].invulnerable = 1.0;
        let stage = &mut world.stage;
        let kind = EnemyKind::Imp;
        if filled.is_none() && stage.destination.place == Place::Arena && !stage.enemies.is_empty() {
            let enemy = |index| Enemy::new(ThingId(1000 + index), kind, forward(index as f32) * 800.0, kind.life(1));
            stage.progress.wave = WAVES;
            stage.enemies = (0..ENEMIES).map(enemy).collect();
            filled = Some(Instant::now());
        }
        let since = filled.map_or(Duration::ZERO, |at| at.elapsed());
        // Another thread plays the frames that a slow window misses.
        if since >= WARM_UP && std::thread::current().id() == window_thread {
            assert_eq!(stage.enemies.len(), ENEMIES as usize);
            frames.push(since);
        }
        if since >= WARM_UP + SPAN {
            player.command("/quit");
        }
    })
    .unwrap();
    let mut lengths: Vec<_> = frames.windows(2).map(|pair| pair[1] - pair[0]).collect();
    lengths.sort();
    let rate = lengths.len() as f64 / lengths.iter().sum::<Duration>().as_secs_f64();
    println!("{graphics:?}: {rate:.1} frames a second, {:.0?} a frame at p99", lengths[lengths.len() * 99 / 100]);
}
