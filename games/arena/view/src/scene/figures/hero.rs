//! Puts a hero's costume on a pose, and adds the flourishes of each motion.

use std::f32::consts::{PI, TAU};

use arena_game::{Hero, HeroMotion, flat, forward};

use super::costume::{Costume, Mood};
use super::hero_pose::{Pose, stroke};
use super::{GOLD, SIDES};
use crate::scene::colours;
use crate::scene::ease::{burst, hump, ramp};
use crate::scene::effects::ripple;
use crate::scene::mesh::Mesh;
use crate::scene::pen::{Look, Pen};
use crate::scene::spells::circle;

/// `livery` tells two of one character apart.
pub(in crate::scene) fn draw(pen: Pen, hero: &Hero, livery: Option<u32>, time: f32) {
    let clock = time + f32::from(hero.id.0) * 1.3;
    let root = pen.at(hero.position).yaw(hero.facing);
    let shimmers = hero.invulnerable > 0.0 && !hero.is_down();
    let skin = match (hero.flash > 0.0, shimmers) {
        (true, _) => root.tinted(0xff2828, 0.8 * ramp(hero.flash, 0.0, 0.12)),
        (false, true) => root.tinted(0xe0f8ff, 0.28 + 0.2 * (clock * 32.0).sin()),
        (false, false) => root,
    };
    let mut costume = Costume::of(hero.character);
    if let Some(colour) = livery {
        costume = Costume { sleeves: colour, trousers: colour, boots: colour, trail: colour, ..costume };
    }
    let tip = body(skin.look(Look::Figure), hero, &costume, livery, clock);
    flourish(root, root.at_pen(tip), hero, costume.trail, clock);
    if shimmers {
        for glint in 0..4 {
            let rise = (clock * 1.4 + glint as f32 / 4.0).fract();
            let place = (forward(glint as f32 * 2.4 + clock * 3.0) * 48.0).with_y(20.0 + rise * 130.0);
            root.at(place).sparkle(10.0 * hump(rise, 0.0, 1.0), 0.0, 0xe8fcff);
        }
    }
    // A low sun throws the shadow aside, so this marks where a jump will land.
    pen.at(hero.position.with_y(1.5)).film(0.5 * ramp(hero.position.y, 0.0, 60.0)).flat(Mesh::Halo, 60.0, 0x141028);
}

/// Returns the tip of the weapon.
fn body<'a>(root: Pen<'a>, hero: &Hero, costume: &Costume, livery: Option<u32>, clock: f32) -> Pen<'a> {
    let pose = Pose::of(hero.motion, hero.motion_time, clock);
    let hips = root.up(62.0 + pose.lift).pitch(pose.tumble).up(-12.0);
    let torso = hips.yaw(pose.twist).pitch(pose.lean);
    let mood = Mood {
        clock,
        wind: ramp(flat(hero.velocity).length(), 0.0, 500.0),
        eyes_shut: matches!(hero.motion, HeroMotion::Down | HeroMotion::Stagger | HeroMotion::CastHeal)
            || clock % 3.7 > 3.58,
    };
    (costume.torso)(livery.map_or(torso, |colour| torso.tinted(colour, 0.7)), mood);
    (costume.head)(torso.up(46.0).yaw(-pose.twist * 0.7).pitch(pose.nod).up(25.0), mood);

    let thick = costume.limb;
    let hands = [0, 1].map(|index| {
        let side = SIDES[index];
        let leg = pose.legs[index];
        let arm = pose.arms[index];
        let thigh = hips.at([side * costume.shoulders * 0.5, 0.0, 0.0]).pitch(-leg.x);
        thigh.egg([0.0, -10.0, 0.0], [thick + 2.0, 16.0, thick + 2.0], costume.trousers);
        let shin = thigh.up(-22.0).pitch(leg.y);
        shin.egg([0.0, -10.0, 0.0], [thick + 0.5, 15.0, thick + 0.5], costume.boots);
        shin.egg([0.0, -21.0, 5.0], [thick + 3.0, 7.5, thick + 8.0], costume.boots);

        let shoulder = torso.at([side * costume.shoulders, 37.0, 0.0]).yaw(side * arm.z);
        let upper = shoulder.pitch(-arm.x).roll(side * 0.35);
        upper.egg([0.0, -8.0, 0.0], [thick + 0.5, 14.0, thick + 0.5], costume.sleeves);
        let fore = upper.up(-18.0).pitch(-arm.y);
        fore.egg([0.0, -7.0, 0.0], [thick, 12.0, thick], costume.sleeves);
        fore.ball([0.0, -19.0, 0.0], thick + 1.5, costume.gloves);
        shoulder.at_pen(fore.up(-19.0))
    });
    let grip = hands[0].pitch(pose.weapon);
    (costume.weapon)(grip, mood);
    grip.up(78.0)
}

fn flourish(root: Pen, tip: Pen, hero: &Hero, trail: u32, clock: f32) {
    let motion = hero.motion;
    let time = hero.motion_time;
    let swung = stroke(motion, time);
    let since = time - motion.release().unwrap_or(0.0);
    let arc = |plane: Pen| {
        let blade = plane.yaw(-0.9 + 2.4 * swung).faded(ramp(swung, 0.0, 0.3) * (1.0 - ramp(since, 0.05, 0.19)));
        blade.film(1.0).flat(Mesh::Swoosh, 165.0, trail);
        blade.glow(1.0).flat(Mesh::Swoosh, 150.0, 0xffffff);
    };
    let cast = |colour| {
        let strength = hump(time, 0.0, motion.duration().unwrap_or(1.0));
        tip.halo(70.0 * strength, 1.0, colour);
        tip.sparkle(30.0 * strength, time * 8.0, 0xffffff);
        circle(root.up(3.0).yaw(time * 3.0).film(strength), 85.0 * burst(time, 0.0, 0.2), colour);
    };
    if let Some(spell) = motion.spell() {
        cast(colours::of_spell(spell));
    }
    match motion {
        // Tilted up in front, or a camera behind the hero would see it nearly edge-on.
        HeroMotion::Slash1 => arc(root.up(80.0).pitch(-0.3).roll(-0.15)),
        HeroMotion::Slash2 => arc(root.up(80.0).pitch(-0.3).roll(PI + 0.15)),
        HeroMotion::Finisher => {
            arc(root.up(75.0).roll(-PI / 2.0 + 0.3).yaw(-0.9));
            ripple(root.up(4.0), since, 0.3, 210.0, trail);
            ripple(root.up(5.0), since, 0.3, 140.0, 0xffffff);
        }
        HeroMotion::Guard => {
            let radius = 108.0 * burst(time, -0.03, 0.14) + (clock * 9.0).sin() * 1.5;
            root.look(Look::Bubble).faded(0.8).ball([0.0, 84.0, 0.0], radius, 0x80dcff);
            root.up(3.0).film(0.7).flat(Mesh::Wave, radius * 0.63, 0xb0ecff);
        }
        HeroMotion::Run | HeroMotion::Dodge if !hero.is_airborne() => {
            for (index, side) in [-12.0, 12.0, 0.0].into_iter().enumerate() {
                let age = (time * 2.6 + index as f32 / 3.0).fract();
                let puff = root.at([side, 10.0 + age * 14.0, -25.0 - age * 130.0]).billboard();
                puff.film(0.45 * (1.0 - age) * ramp(time, 0.1, 0.3)).flat(Mesh::Disc, 7.0 + age * 12.0, 0xfff6e4);
            }
        }
        HeroMotion::Down => {
            for star in 0..3 {
                let orbit = forward(clock * 3.0 + star as f32 * TAU / 3.0) * 30.0;
                root.at([0.0, 78.0, -60.0]).at(orbit).sparkle(11.0 * ramp(time, 0.3, 0.5), clock * 2.0, GOLD);
            }
        }
        HeroMotion::Help => {
            root.at([10.0, 55.0, 55.0]).halo(45.0 + (clock * 7.0).sin() * 6.0, 0.9, 0x90ffb0);
            ripple(root.up(3.0), time % 0.9, 0.9, arena_game::REVIVE_RANGE, 0x90ffb0);
        }
        _ => {}
    }
}
