//! The stand-in's chapter, played by bots through loss, crashes, late joins, failed missions and wipes.
//!
//! At the end everyone must stand free in its last room, and have each reward once or have been told why not.

use std::time::Duration;

use coop_party::Member;
use coop_sim::{ChaosGame, Failure, PlayerId, Setup, Sim, Tally};
use fastrand::Rng;
use glam::Vec3;
use kh2_adapter::Choices;
use kh2_standin::chapter::*;
use kh2_standin::{Command, Options, Status};

use crate::SimKh2;
use crate::kh2_chapter::{GAME_OVER_MENU, is_in, rewards};

const TICK: Duration = Duration::from_millis(500);
/// Mishaps happen for this long, which is about what the chapter takes without any.
const ROUGH_TIME: Duration = Duration::from_secs(55);
const LONGEST_CHAPTER: Duration = Duration::from_secs(400);
/// For what is made up, and for what is told.
const CALM_TIME: Duration = Duration::from_secs(6);
/// Enemies have this much less HP than usual, in percent, so that more seeds fit in a minute.
const FRAILTY: i32 = 60;
const AS_THE_SAVE_HAS_IT: u16 = 0xFFFF;

struct Person {
    /// Their last process, if they have had one.
    id: Option<PlayerId>,
    /// When they start their game, if it does not run.
    returns: Option<Duration>,
    last_command: Option<(Command, Duration)>,
    /// Nothing has kept them from any scene or ending.
    has_seen_all: bool,
}

struct Evening {
    rng: Rng,
    sim: Sim<SimKh2>,
    /// The first is the founder.
    people: Vec<Person>,
    /// When the mishaps are over.
    calm_from: Duration,
    /// When the last game that was frozen runs again. Until then it looks free, and can be given nothing.
    thaws: Duration,
}

pub(crate) fn play(seed: u64) -> Result<Tally, Failure> {
    let mut evening = Evening::gather(seed)?;
    let start = evening.sim.now();
    let mishaps = evening.rng.u32(0..=6);
    while evening.sim.now() < evening.calm_from {
        if evening.rng.u32(..ROUGH_TIME.div_duration_f32(TICK) as u32) < mishaps {
            evening.inflict_mishap();
        }
        evening.tick()?;
    }
    let mut calm_since = evening.sim.now();
    while evening.sim.now() - calm_since < CALM_TIME {
        if evening.sim.now() - start > LONGEST_CHAPTER {
            return Err(evening.failure("the chapter has not ended"));
        }
        evening.tick()?;
        if !evening.is_over() {
            calm_since = evening.sim.now();
        }
    }
    evening.check_rewards()?;
    evening.check_that_all_can_walk()?;
    Ok(evening.sim.tally())
}

fn new_game(rng: &mut Rng) -> SimKh2 {
    let options = Options { toughness: -FRAILTY, continue_goes_back: rng.bool(), ..SimKh2::orders(rng.u64(..)) };
    SimKh2::with(options, Choices::default(), &[])
}

fn has_given_up(member: &Member) -> bool {
    matches!(member.status(), coop_party::Status::Ended(_))
}

impl Evening {
    fn gather(seed: u64) -> Result<Self, Failure> {
        let mut rng = Rng::with_seed(seed);
        let mut sim = Sim::new(rng.u64(..), new_game(&mut rng));
        sim.run_for(Duration::from_secs(2))?;
        let person = |id, returns| Person { id, returns, last_command: None, has_seen_all: id.is_some() };
        let mut people = vec![person(Some(Sim::<SimKh2>::HOST), None)];
        for key in 1..3 {
            people.push(if rng.u8(..4) == 0 {
                person(None, Some(sim.now() + ROUGH_TIME.mul_f32(rng.f32())))
            } else {
                person(Some(sim.join(Setup::random(key, &mut rng), new_game(&mut rng))), None)
            });
        }
        sim.run_for(Duration::from_secs(4))?;
        for id in sim.players() {
            sim.game(id).command(Command::Save);
        }
        sim.run_for(Duration::from_secs(2))?;
        Ok(Self { calm_from: sim.now() + ROUGH_TIME, thaws: Duration::ZERO, rng, sim, people })
    }

    fn inflict_mishap(&mut self) {
        let who = self.rng.usize(..self.people.len());
        let Person { id: Some(id), returns: None, .. } = self.people[who] else {
            return;
        };
        let span = Duration::from_millis(self.rng.u64(500..12_000));
        let kind = self.rng.u8(..9);
        match kind {
            0..3 => {
                self.sim.kill(id);
                self.people[who].returns = Some(self.sim.now() + span);
            }
            3 | 4 => self.sim.cut(id, span),
            5 => {
                self.sim.stall(id, span);
                self.thaws = self.thaws.max(self.sim.now() + span);
            }
            6 => return self.order_all(&Command::TimerLeft(30)),
            7 => self.order_all(&Command::Hurt(1000)),
            _ => self.sim.game(id).command(Command::Hurt(1000)),
        }
        // What happens to one can keep the others from something, if that one runs the fight.
        for (index, person) in self.people.iter_mut().enumerate() {
            person.has_seen_all &= who != 0 && who != index && kind != 7;
        }
    }

    fn order_all(&self, command: &Command) {
        for id in self.sim.players() {
            self.sim.game(id).command(command.clone());
        }
    }

    fn tick(&mut self) -> Result<(), Failure> {
        self.sim.run_for(TICK)?;
        let now = self.sim.now();
        for (key, person) in (0..).zip(&mut self.people) {
            // One who has found nobody at the host's address tries again.
            if let Some(id) = person.id.filter(|&id| person.returns.is_none() && has_given_up(self.sim.member(id))) {
                self.sim.kill(id);
                person.returns = Some(now + 4 * TICK);
                person.has_seen_all = false;
            }
            if person.returns.take_if(|&mut at| at <= now).is_some() {
                person.last_command = None;
                person.id = Some(match person.id {
                    Some(last) => self.sim.restart(last, SimKh2::start(self.rng.u64(..), self.sim.game(last).files())),
                    None => self.sim.join(Setup::random(key, &mut self.rng), new_game(&mut self.rng)),
                });
            }
            let Some(game) = person.id.filter(|_| person.returns.is_none()).map(|id| self.sim.game(id)) else {
                continue;
            };
            let command = choose(&game.status(), key == 0, now < self.calm_from, &mut self.rng);
            if person.last_command.as_ref().is_none_or(|(last, at)| *last != command || now - *at > 6 * TICK) {
                game.command(command.clone());
                game.command(Command::React);
                person.last_command = Some((command, now));
            }
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        let is_free = |game: Status| is_in(&game, AFTERMATH) && !game.in_cutscene && !game.game_over;
        let is_together = |id| self.sim.member(id).me().is_some_and(|me| !me.is_loading());
        self.sim.now() >= self.thaws
            && self.people.iter().all(|person| person.returns.is_none())
            && self.sim.everyone(|id| is_together(id) && is_free(self.sim.game(id).status()))
            && self.people[0].id.is_some_and(|id| self.sim.game(id).status().flags.contains(&FLAGS[3]))
    }

    /// The founder's story gives them everything, however often they have had to play it.
    fn check_rewards(&self) -> Result<(), Failure> {
        for (index, person) in self.people.iter().enumerate() {
            let id = person.id.expect("everyone has come");
            let [magic, consumable, map, trial, lair] = rewards(&self.sim.game(id).status());
            let was_told = self.sim.events(id).iter().any(|event| event.to_string().contains("cannot be made up"));
            let is_right = if index == 0 || person.has_seen_all {
                [magic, consumable, map, trial, lair] == [1; 5]
            } else {
                [magic, consumable, map] == [1; 3] && trial.max(lair) <= 1 && (trial + lair == 2 || was_told)
            };
            if !is_right {
                return Err(self.failure(&format!("player {index} has the wrong rewards")));
            }
        }
        Ok(())
    }

    fn check_that_all_can_walk(&mut self) -> Result<(), Failure> {
        let spot = Vec3::new(150.0, 0.0, -150.0);
        self.order_all(&Command::WalkTo([spot.x, spot.z]));
        let is_there = |game: Status| game.player.is_some_and(|player| spot.distance(player.position.into()) < 60.0);
        let walked = self.sim.run_until("a walk", 12 * TICK, |sim| sim.everyone(|id| is_there(sim.game(id).status())));
        walked.map_err(|_| self.failure("somebody cannot walk"))
    }

    fn failure(&self, what: &str) -> Failure {
        let describe = |id| {
            let game = self.sim.game(id).status();
            let Status { location, game_over, captured, menu, ref mission, .. } = game;
            format!(
                "\n{id:?} at {location:?}, rewards {:?}, {:?}",
                rewards(&game),
                (game_over, captured, menu, mission)
            )
        };
        self.sim.failure(what.to_owned() + &String::from_iter(self.sim.players().into_iter().map(describe)))
    }
}

/// What a player who wants to get through the chapter does next. Only the founder can move its story on.
fn choose(game: &Status, is_founder: bool, is_rough: bool, rng: &mut Rng) -> Command {
    let is_at = |location| is_in(game, location);
    if game.title {
        Command::Load
    } else if game.game_over && game.menu == GAME_OVER_MENU {
        // A guest who is cut off as the scene ends may load the trial's room without its mission.
        let offers_retry = game.mission.is_some() && game.location[..2] == TRIAL[..2];
        if offers_retry { Command::Retry } else { Command::Continue }
    } else if !game.settled || game.in_cutscene || game.game_over {
        Command::Idle
    } else if game.mission.is_some() {
        if rng.u8(..12) == 0 { Command::Guard } else { Command::Fight }
    } else if is_rough && rng.u8(..16) == 0 {
        Command::Save
    } else if !is_founder || is_at(AFTERMATH) {
        Command::Idle
    } else if is_at(GATE) {
        if game.flags.contains(&FLAGS[0]) { Command::Door(1) } else { Command::WalkTo(GATE_SCENE) }
    } else if is_at(TRIAL) || is_at(LAIR) {
        Command::Door(0)
    } else {
        Command::Warp([GATE[0], GATE[1], 0, AS_THE_SAVE_HAS_IT, AS_THE_SAVE_HAS_IT, AS_THE_SAVE_HAS_IT])
    }
}
