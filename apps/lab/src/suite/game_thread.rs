//! Our work on the game's thread: two real sessions on loopback, at 60 frames a second.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use arena_game::{Controls, Enemy, EnemyKind, ThingId, WAVES, forward};
use coop_client::{DataDir, Event, Game, Hud, Network, Options, Session};
use kh2_adapter::Choices;
use kh2_standin::{Command, Fault, chapter};
use kh2coop_lab::bench::{BUSY_BOSS_CALLS, percentile};
use kh2coop_lab::{SimArena, SimKh2};
use tempfile::TempDir;

use super::Sheet;
use super::stopwatch::{self, Cost, Unbilled, ours};

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const WAIT_FRAMES: usize = 1200;
const WARM_UP_FRAMES: usize = 300;
const FRAMES: usize = 1200;

/// A game that can be filled with enemies, who chase a player who does not hit back.
trait Crowded {
    const NAME: &str;
    const ENEMIES: usize;
    /// For a frame at p99.
    const TARGET_MICROSECONDS: f64;

    fn start(seed: u64) -> Self;
    /// One frame of the game's own, with [`ours`] around all of ours in it.
    fn step(&mut self, frame: usize);
    fn with<T>(&mut self, work: impl FnOnce(&mut dyn Game) -> T) -> T;
    fn fill(&mut self, owns: bool);
}

impl Crowded for SimArena {
    const NAME: &str = "arena";
    const ENEMIES: usize = 100;
    const TARGET_MICROSECONDS: f64 = 150.0;

    fn start(seed: u64) -> Self {
        let mut game = Self::new(seed);
        game.arena.set_bot(false);
        game
    }

    fn step(&mut self, frame: usize) {
        self.arena.world_mut().heroes[0].invulnerable = 1.0;
        self.arena.step(FRAME.as_secs_f32(), Controls { walk: forward(frame as f32 / 70.0), ..Controls::default() });
        // A chest that the walk happened to open would be an event.
        self.arena.world_mut().touches.clear();
    }

    fn with<T>(&mut self, work: impl FnOnce(&mut dyn Game) -> T) -> T {
        work(&mut self.arena)
    }

    fn fill(&mut self, owns: bool) {
        let stage = &mut self.arena.world_mut().stage;
        let kind = EnemyKind::Imp;
        if owns {
            let enemy = |index| Enemy::new(ThingId(1000 + index), kind, forward(index as f32) * 800.0, kind.life(1));
            stage.progress.wave = WAVES;
            stage.enemies = (0..Self::ENEMIES as u32).map(enemy).collect();
        }
    }
}

impl Crowded for SimKh2 {
    const NAME: &str = "stand-in";
    /// The game has 80 status records, and a mirror leaves 20 of them free.
    const ENEMIES: usize = 50;
    const TARGET_MICROSECONDS: f64 = 300.0;

    fn start(seed: u64) -> Self {
        let game = Self::with(kh2_standin::Options { seed, ..Default::default() }, Choices::default(), &[]);
        let kh2 = game.kh2.clone();
        game.stand_in
            .serve_with(move |machine, function, call| ours(|| kh2.on_hook(&Unbilled(machine), function, call)));
        let kh2 = game.kh2.clone();
        game.stand_in
            .serve_scripts_with(move |machine, key, call| ours(|| kh2.on_script_call(&Unbilled(machine), key, call)));
        game
    }

    fn step(&mut self, frame: usize) {
        let spot = forward(frame as f32 / 70.0) * 500.0;
        self.command(Command::WalkTo([spot.x, spot.z]));
        self.stand_in.frame(FRAME);
        ours(|| self.kh2.begin_frame(&Unbilled(&self.stand_in.machine()), FRAME * frame as u32));
    }

    fn with<T>(&mut self, work: impl FnOnce(&mut dyn Game) -> T) -> T {
        work(&mut self.kh2.seam(&Unbilled(&self.stand_in.machine())))
    }

    fn fill(&mut self, owns: bool) {
        self.command(Command::Plant(Fault::Crowd(if owns { Self::ENEMIES } else { 0 })));
    }
}

struct Player<G> {
    game: G,
    session: Session,
    code: Option<String>,
    hud: Hud,
    /// Of each frame: keeping the games together, and making what a HUD shows.
    costs: Vec<[Cost; 2]>,
    _folder: TempDir,
}

struct Pair<G> {
    players: [Player<G>; 2],
    began: Instant,
    frame: usize,
}

impl<G: Crowded> Pair<G> {
    fn open() -> Result<Self> {
        let open = |seed| -> Result<Player<G>> {
            let mut game = G::start(seed);
            let folder = tempfile::tempdir()?;
            let data = DataDir::open(folder.path())?;
            let options = Options::new(Network::Local);
            let session = game.with(|game| Session::open(data, options, game))?;
            Ok(Player { game, session, code: None, hud: Hud::default(), costs: Vec::new(), _folder: folder })
        };
        Ok(Self { players: [open(0)?, open(1)?], began: Instant::now(), frame: 0 })
    }

    fn in_a_party() -> Result<Self> {
        let mut pair = Self::open()?;
        pair.command(0, "/host");
        pair.wait("hosting", |it| it.code.is_some() || !it.session.is_in_party())?;
        pair.command(1, &format!("/join {}", pair.players[0].code.clone().unwrap_or_default()));
        pair.wait("joining", |it| it.game.with(|game| game.inspect().players.len()) == 2)?;
        Ok(pair)
    }

    fn play(&mut self) {
        self.frame += 1;
        std::thread::sleep((FRAME * self.frame as u32).saturating_sub(self.began.elapsed()));
        for Player { game, session, code, hud, costs, .. } in &mut self.players {
            game.step(self.frame);
            game.with(|game| ours(|| session.frame(game)));
            let together = stopwatch::take();
            game.with(|game| ours(|| *hud = session.next_hud(std::mem::take(hud), game)));
            costs.push([together, stopwatch::take()]);
            while let Some(event) = session.poll_event() {
                if let Event::Invite { code: new, .. } = event {
                    *code = Some(new);
                }
            }
            if session.owes_answer() {
                session.answer(true);
            }
        }
    }

    fn wait(&mut self, what: &str, done: impl Fn(&mut Player<G>) -> bool) -> Result<()> {
        let end = self.frame + WAIT_FRAMES;
        while !self.players.iter_mut().all(&done) {
            let enemies = self.players.each_mut().map(Player::enemies);
            ensure!(self.frame < end, "In the {}, {what} took too long. There are {enemies:?} enemies.", G::NAME);
            self.play();
        }
        Ok(())
    }

    fn command(&mut self, index: usize, line: &str) {
        let Player { game, session, .. } = &mut self.players[index];
        game.with(|game| session.command(line, game));
    }
}

impl<G: Crowded> Player<G> {
    fn enemies(&mut self) -> usize {
        self.game.with(|game| game.inspect().enemies.len())
    }
}

pub(super) fn measure(sheet: &mut Sheet) -> Result<()> {
    measure_in::<SimArena>(sheet)?;
    measure_in::<SimKh2>(sheet)
}

/// The stand-in's boss fights, and makes as many script calls as the busiest real one.
pub(super) fn measure_boss(sheet: &mut Sheet) -> Result<()> {
    let mut pair = Pair::<SimKh2>::in_a_party()?;
    for command in [Command::Chatter(BUSY_BOSS_CALLS), Command::Warp(chapter::LAIR)] {
        pair.players[0].game.command(command);
    }
    pair.wait("the boss", |it| it.enemies() > 0)?;
    for _ in 0..WARM_UP_FRAMES + FRAMES {
        pair.play();
    }
    for (role, player) in ["owner", "mirror"].into_iter().zip(&pair.players) {
        ensure!(player.game.status().script_effects.len() > 3, "The {role} does not show the boss's effects.");
        let mut times = Vec::from_iter(player.costs[player.costs.len() - FRAMES..].iter().map(|it| it[0].microseconds));
        let name = format!("a boss with {BUSY_BOSS_CALLS} script calls a second, {role}");
        sheet.add(format!("{name}: a frame, median"), percentile(&mut times, 0.5), "µs", None);
        sheet.add(format!("{name}: a frame, p99"), percentile(&mut times, 0.99), "µs", Some(500.0));
    }
    Ok(())
}

fn measure_in<G: Crowded>(sheet: &mut Sheet) -> Result<()> {
    let mut pair = Pair::<G>::in_a_party()?;
    pair.command(0, "/propose arena");
    pair.wait("the fight's start", |it| it.enemies() > 0)?;
    for _ in 0..WARM_UP_FRAMES {
        pair.play();
    }
    for player in &mut pair.players {
        let owns = player.game.with(|game| game.inspect().runs_enemies);
        player.game.fill(owns);
    }
    pair.wait("filling the room", |it| it.enemies() == G::ENEMIES)?;
    for _ in 0..WARM_UP_FRAMES + FRAMES {
        pair.play();
    }
    for (role, player) in ["owner", "mirror"].into_iter().zip(&mut pair.players) {
        ensure!(player.enemies() == G::ENEMIES, "The {}'s fight did not last.", G::NAME);
        let name = format!("{}, {} enemies, {role}", G::NAME, G::ENEMIES);
        let costs = &player.costs[player.costs.len() - FRAMES..];
        let time =
            |part: usize, share| percentile(&mut Vec::from_iter(costs.iter().map(|it| it[part].microseconds)), share);
        let allocations = |part: usize| costs.iter().map(|it| it[part].allocations).sum::<i64>() as f64;
        sheet.add(format!("{name}: a frame, median"), time(0, 0.5), "µs", None);
        sheet.add(format!("{name}: a frame, p99"), time(0, 0.99), "µs", Some(G::TARGET_MICROSECONDS));
        sheet.add(format!("{name}: allocations in {FRAMES} frames"), allocations(0), "", Some(0.0));
        sheet.add(format!("{name}: the HUD's text besides, p99"), time(1, 0.99), "µs", None);
        sheet.add(format!("{name}: its allocations a frame"), allocations(1) / FRAMES as f64, "", Some(0.0));
    }
    Ok(())
}
