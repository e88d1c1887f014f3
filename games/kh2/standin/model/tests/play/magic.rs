//! Spells, items, and the effects that they make.

use std::cell::RefCell;
use std::rc::Rc;

use kh2_standin::{CURE, Command, FIRE, Options, Trap};

use crate::plugin::{cast, give_private_status, mirror, with_friends, with_two_friends};
use crate::rig::{Inside, MOTION_CONTROLLER, Rig, START_ROOM, STATUS};

/// A game, and its two clones, each with a private record.
fn with_casters(rig: Rig, clones: &[u64]) -> (Rig, [u64; 2]) {
    for &clone in clones {
        give_private_status(&rig.inside(), clone, 0x4000_0000);
    }
    (rig, [clones[0], clones[1]])
}

fn casters(options: Options) -> (Rig, [u64; 2]) {
    let (rig, clones) = with_friends(options, [None, None]);
    with_casters(rig, &clones.borrow())
}

fn everybody_casts(rig: &Rig, clones: [u64; 2]) {
    for _ in 0..10 {
        for caster in [rig.player(), clones[0], clones[1]] {
            cast(&rig.inside(), caster, FIRE);
        }
        let start = rig.status().frames;
        rig.until(|status| status.frames == start + 30);
    }
}

/// Notes something about each call to a function, after the original has run.
fn watch<T: 'static>(
    rig: &Rig,
    name: &'static str,
    note: fn(&Inside, kh2_standin::Call, u64) -> T,
) -> Rc<RefCell<Vec<T>>> {
    let notes = Rc::new(RefCell::new(Vec::new()));
    let kept = notes.clone();
    rig.hook(name, move |inside, call| {
        let result = inside.original(name, call);
        notes.borrow_mut().push(note(inside, call, result));
        result
    });
    kept
}

#[test]
fn queued_commands_all_run_in_every_order() {
    for rig in Rig::in_every_order() {
        for command in [Command::Cast(FIRE), Command::Attack, Command::Cast(CURE), Command::Attack] {
            rig.game.command(command);
        }
        let player = rig.run(5).player.unwrap();
        assert_eq!((player.casts, player.swings, player.mp), (vec![FIRE, CURE], 2, 96));
        assert_eq!(rig.warp(START_ROOM).player.unwrap().mp, 100);
    }
}

#[test]
fn a_clone_casts_with_its_own_mp_and_on_its_own_thread() {
    for spell_attacks_unowned in [false, true] {
        let (rig, [clone, _]) = casters(Options { spell_attacks_unowned, ..Options::default() });
        let attacks = watch(&rig, "attack_new", |inside, _, attack| {
            [inside.pointer(inside.pointer(inside.at(0x2A250B0)) + 0x60), inside.decode(inside.word(attack + 0x10))]
        });
        cast(&rig.inside(), clone, FIRE);
        assert_eq!(rig.inside().pointer(rig.inside().at(0x2A23A70)), rig.inside().pointer(clone + 0xDA0));
        assert_eq!(rig.run(1).player.unwrap().mp, 100);
        assert_eq!((rig.body(clone).casts, rig.body(clone).mp), (vec![FIRE], 98));
        assert_eq!(*attacks.borrow(), [[clone, if spell_attacks_unowned { 0 } else { clone }]]);
    }
}

#[test]
fn a_swallowed_cast_motion_ends_the_script() {
    let (rig, [clone, _]) = casters(Options::default());
    mirror(&rig, clone, 0);
    cast(&rig.inside(), clone, FIRE);
    assert_eq!(rig.inside().pointer(rig.inside().at(0x2A23A70)), 0);
}

#[test]
fn a_cast_on_a_shared_record() {
    let (rig, clones) = with_two_friends();
    rig.expect(Trap::CloneCastOnSharedStatus, |inside| cast(inside, clones.borrow()[0], FIRE));
}

#[test]
fn a_cast_motion_set_again() {
    let (rig, [clone, _]) = casters(Options::default());
    cast(&rig.inside(), clone, FIRE);
    rig.expect(Trap::CastMotionRestarted, |inside| inside.call("set_motion", &[clone + MOTION_CONTROLLER, 56]));
}

#[test]
fn a_spell_that_this_game_lacks() {
    let (rig, [clone, _]) = casters(Options { slots_hold_unlearned_spells: true, ..Options::default() });
    rig.game.command(Command::Forget(FIRE));
    cast(&rig.inside(), clone, FIRE);
    assert_eq!((rig.play(Command::Cast(FIRE)).commands_greyed, rig.body(clone).casts), (vec![2], vec![FIRE]));

    let (rig, [clone, _]) = casters(Options::default());
    rig.game.command(Command::Forget(FIRE));
    rig.expect(Trap::UnknownSpell, |inside| cast(inside, clone, FIRE));
}

#[test]
fn cure_heals_from_the_published_caller_and_may_reach_clones() {
    for (cure_reaches_clones, healed) in [(false, 1), (true, 3)] {
        let (rig, _) = casters(Options { cure_reaches_clones, ..Options::default() });
        let callers = watch(&rig, "apply_hit", |_, call, _| call.from);
        rig.play(Command::Hurt(40));
        assert_eq!(rig.play(Command::Cast(CURE)).player.unwrap().hp, 50);
        assert_eq!(callers.borrow().iter().filter(|&&from| from == 0x3D613C).count(), healed);
    }
}

#[test]
fn an_item_lands_once_and_not_on_a_clone() {
    let (rig, [clone, _]) = casters(Options::default());
    let inside = rig.inside();
    let uses = watch(&rig, "item_land", |inside, call, _| [4, 0x14].map(|field| inside.word(call.int[0] + field)));
    let record = inside.pointer(clone + STATUS);
    inside.write(record, &[1]);
    inside.write(record + 0x180, &[0]);
    rig.play(Command::Hurt(55));
    rig.play(Command::Cast(FIRE));
    assert_eq!(rig.play(Command::UseItem(1)).player.unwrap().hp, 35);
    let player = rig.play(Command::UseItem(7)).player.unwrap();
    assert_eq!((player.hp, player.mp, rig.body(clone).hp), (60, 100, 1));
    assert_eq!(*uses.borrow(), [[1, 1], [7, 0]]);

    let effect = u16::from_le_bytes(inside.read(inside.call("item_row", &[3]) + 6));
    inside.call("add_mp", &[record, 30, 0]);
    inside.call("effect_from_bank", &[inside.at(0x2AE7508), effect.into(), 1, 1, 0x2712, clone]);
    assert_eq!((rig.body(clone).mp, rig.body(clone).effects), (30, 1));
}

#[test]
fn an_item_that_cannot_be_used() {
    let rig = Rig::new();
    assert_eq!(rig.inside().call("item_row", &[999]), 0);
    rig.expect(Trap::UnknownItem, |_| rig.play(Command::UseItem(999)));
}

#[test]
fn three_casters_fill_the_games_own_pool() {
    let (rig, clones) = casters(Options::default());
    rig.expect(Trap::EffectPoolFull, |_| everybody_casts(&rig, clones));
}

#[test]
fn a_larger_pool_holds_them() {
    let (rig, clones) = with_two_friends();
    let buffer = rig.native.allocate(4 << 20);
    rig.hook("effect_pool_init", move |inside, call| inside.call("effect_pool_init", &[call.int[0], buffer, 4 << 20]));
    rig.warp(START_ROOM);
    let (rig, clones) = with_casters(rig, &clones.borrow());
    everybody_casts(&rig, clones);
    assert!(rig.inside().word(rig.inside().at(0xB60808 + 0x18)) > 512 << 10);
    assert_eq!(rig.status().effect_pool, 4 << 20);
    rig.expect(Trap::EffectPoolFull, |_| rig.play(Command::Effects(4 << 20)));
}

#[test]
fn a_fade_of_an_effect_with_no_particles() {
    let rig = Rig::new();
    let fade = |inside: &Inside, id| {
        inside.call("effect_fade", &[inside.decode(inside.call("effect_start", &[rig.player(), id]) as u32)])
    };
    fade(&rig.inside(), 4);
    assert_eq!(rig.status().player.unwrap().effects, 0);
    rig.expect(Trap::FadeWithoutParticles, |inside| fade(inside, 0));
}
