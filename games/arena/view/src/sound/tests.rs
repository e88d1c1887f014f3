use std::collections::BTreeSet;
use std::time::Duration;

use arena_game::{Button, Character, Controls, Driver, Effect, EffectKind, Find, Haul, Hero, HeroId, Place, flat};
use coop_client::Percent;
use strum::VariantArray;

use super::music::Piece;
use super::*;

const FRAMES_A_SECOND: u32 = 30;
const CAMERA: Camera = Camera { eye: Vec3::new(0.0, 300.0, -600.0), target: Vec3::ZERO };

/// The game's sound at full volume, with a recorder in place of the speakers.
struct Studio {
    sound: Sound,
    output: Box<dyn Iterator<Item = f32>>,
    volume: Volume,
}

impl Studio {
    fn new(has_music: bool) -> Self {
        let (desk, output, make_music) = Desk::new();
        if has_music {
            make_music();
        }
        let full = Percent::new(100);
        Self {
            sound: Sound { desk, listener: Listener::default(), _device: Box::new(()) },
            output: Box::new(output),
            volume: Volume { all: full, music: full, effects: full },
        }
    }

    fn hear(&mut self, world: &World, pings: &[Ping]) -> Vec<Cue> {
        let camera = &Camera { eye: CAMERA.eye + world.heroes[0].position, target: world.heroes[0].position };
        self.sound.follow(&Surroundings { world, camera, pings, events: &[], menu: None }, &self.volume)
    }

    /// Records so many frames, and returns the peak of each ear.
    fn record(&mut self, frames: u32) -> [f32; 2] {
        let mut peaks = [0.0_f32; 2];
        for _ in 0..frames * synth::RATE.get() / FRAMES_A_SECOND {
            for peak in &mut peaks {
                let sample = self.output.next().unwrap();
                assert!(sample.abs() < 1.0, "{sample} clips");
                *peak = peak.max(sample.abs());
            }
        }
        peaks
    }
}

fn hideout() -> World {
    World::new(Hero::new(HeroId(0), Driver::Here, Character::Ember, 25), 1)
}

#[test]
fn a_recording_of_a_fight_has_each_kind_of_sound_and_none_clips() {
    let mut studio = Studio::new(true);
    let mut world = hideout();
    let mut cues = BTreeSet::new();
    let mut has_loot = false;
    let mut pieces = BTreeSet::new();
    for frame in 0..180 * FRAMES_A_SECOND {
        if frame == FRAMES_A_SECOND {
            world.travel(Place::Rift.into());
        }
        let hero = &mut world.heroes[0];
        let foe = world.stage.enemies.first().map_or(hero.position, |enemy| enemy.position);
        hero.controls = Controls { walk: flat(foe - hero.position).normalize_or_zero(), ..Controls::default() };
        if frame % 8 == 0 {
            hero.controls.held.add(Button::Attack);
        }
        hero.hp = hero.hp.max(hero.max_hp / 2);
        world.step(1.0 / FRAMES_A_SECOND as f32);

        // As the adapter does for a kill's reward.
        if world.stage.effects.iter().any(|effect| matches!(effect.kind, EffectKind::Death { .. })) && !has_loot {
            has_loot = true;
            world.scatter(&Haul { shards: 1, ..Haul::default() }, Vec3::ZERO);
        }
        let ping = Ping { seat: 1.into(), position: Vec3::X * 500.0, age: Duration::from_millis(frame.into()) };
        cues.extend(studio.hear(&world, &[ping]));
        pieces.insert(listener::piece_for(&world));
        let peaks = studio.record(1);
        assert!(frame < FRAMES_A_SECOND || peaks[0] > 0.001, "frame {frame} is silent");
        if world.stage.progress.cleared {
            break;
        }
    }
    let blows = [Cue::Swing, Cue::Hit, Cue::Death, Cue::Warning];
    let spells = [Cue::Fire, Cue::Thunder, Cue::Frost, Cue::Lance, Cue::Meteor];
    for cue in blows.into_iter().chain(spells).chain([Cue::Ping, Cue::RareLoot]) {
        assert!(cues.contains(&cue), "{cue:?} is not among {cues:?}");
    }
    assert_eq!(Vec::from_iter(pieces), Piece::VARIANTS);
}

#[test]
fn each_cue_is_heard_and_all_at_once_do_not_clip() {
    let mut studio = Studio::new(false);
    for &cue in Cue::VARIANTS {
        studio.sound.desk.play(cue, [1.0; 2]);
        assert!(studio.record(45)[0] > 0.05, "{cue:?}");
    }
    for &cue in Cue::VARIANTS.repeat(5).iter() {
        studio.sound.desk.play(cue, [1.0; 2]);
    }
    assert!(studio.record(10)[0] > 0.5);
}

#[test]
fn a_sound_plays_once_from_where_it_is_and_not_at_no_volume() {
    let mut studio = Studio::new(false);
    let mut peaks_from = |offset: Vec3, percent| {
        let mut world = hideout();
        let effect = Effect::new(EffectKind::Found(Find::Shard), world.heroes[0].position + offset);
        world.stage.effects.push(effect);
        studio.volume.effects = Percent::new(percent);
        assert_eq!([studio.hear(&world, &[]), studio.hear(&world, &[])], [vec![Cue::RareLoot], vec![]]);
        studio.record(30)
    };
    // Seen from behind, x runs to the left.
    let [left, right] = peaks_from(Vec3::X * 600.0, 100);
    assert!(left > 2.0 * right);
    assert!(peaks_from(Vec3::X * 3000.0, 100)[0] < left / 4.0);
    assert_eq!(peaks_from(Vec3::ZERO, 0), [0.0; 2]);
}
