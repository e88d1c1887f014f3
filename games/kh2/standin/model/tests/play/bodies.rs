//! Extra bodies in every kind of room, and the status records behind them.

use kh2_standin::{Call, Command, FIRE, KEYBLADES, Options, TOUR, Trap};

use crate::plugin::{ANY, PLAYER, give_private_status, is_clone, mirror, with_friends, with_two_friends};
use crate::rig::{CROSS, GARDEN_FIGHT, Inside, MEMBER_OBJECTS, Rig, START_ROOM, STATUS};

fn script_call(inside: &Inside, number: u64, actor: u64, tag: u32) {
    let function = inside.pointer(inside.pointer(inside.at(0x753490 + 8)) + 16 * number);
    let arguments = inside.block([inside.read(actor + 4), tag.to_le_bytes()].as_flattened());
    inside.call_address(function, &[arguments]);
}

fn copy_riders(rig: &Rig) {
    rig.hook("spawn_record", |inside, call| {
        if [0x4FF, 0x5E9, 0x840].contains(&inside.word(call.int[0])) {
            inside.call("spawn_record", &[inside.block(&inside.read::<0x40>(call.int[0])), call.int[1]]);
        }
        inside.original("spawn_record", call)
    });
}

#[test]
fn two_clones_last_the_tour_whichever_way_the_inferences_fall() {
    for bits in [0, u64::MAX] {
        let (rig, clones) = with_friends(Options::default().with_inferences(bits), [None, Some(0x5A)]);
        rig.visit(0);
        let mut bodies = Vec::new();
        for step in 1..=TOUR.len() {
            let status = rig.travel(Command::Door(0));
            let player = status.player.unwrap();
            assert_eq!(status.location[..2], TOUR[step % TOUR.len()]);
            assert_eq!(rig.inside().pointer(rig.inside().at(0x2A171C8)), player.address);
            assert_eq!(rig.inside().pointer(rig.inside().at(0x718CB0)), player.address);
            bodies.push(player.object);
            for &clone in clones.borrow().iter() {
                mirror(&rig, clone, 151);
                rig.until(|_| rig.body(clone).swings == 1);
                assert_eq!(rig.body(clone).weapon, KEYBLADES[0]);
            }
            rig.unhook("chain_motion");
        }
        bodies.dedup();
        assert_eq!(bodies, [0x54, 0x28A, 0x2B5, 0x955, 0x656, 0x657, 0x54, 0x5A, 0x54]);
    }
}

#[test]
fn each_world_has_its_party() {
    let rig = Rig::new();
    rig.visit(10);
    assert_eq!(rig.company(), [0x5D, 0x63]);
    rig.play(Command::Pick(0x49));
    assert_eq!((rig.company(), rig.status().party_row), (vec![0x5C, 0x63], [0, 3, 1, 2]));
    assert_eq!(rig.visit(25).others, []);
    assert_eq!((rig.visit(26).party_row, rig.company()), ([0, 0x12, 0x12, 0x12], vec![]));
    rig.game.command(Command::PartyRow(2, [0, 2, 0x43, 0x12]));
    rig.visit(26);
    assert_eq!(rig.company(), [0x5D, 0x819]);
}

#[test]
fn members_can_be_rewritten_to_roxas_and_riku() {
    let rig = Rig::new();
    rig.hook("resolve_members", |inside, call| {
        inside.original("resolve_members", call);
        inside.write(inside.at(MEMBER_OBJECTS), &[0x5A, 0, 0x19, 0x08]);
        0
    });
    assert_eq!((rig.warp(START_ROOM).player.unwrap().object, rig.company()), (0x5A, vec![0x5D, 0x819]));
    rig.expect(Trap::MissingMotion, |_| rig.play(Command::Drive(1)));
}

#[test]
fn the_second_extra_spawn_may_be_refused() {
    let (rig, clones) = with_friends(Options { second_spawn_refused: true, ..Options::default() }, [None, None]);
    assert_eq!((clones.borrow()[1], rig.company()), (0, vec![0x54, 0x5C, 0x5D]));
}

#[test]
fn game_over_frees_the_clones_and_a_story_event_may() {
    for (story_frees_clones, left) in [(false, 4), (true, 2)] {
        let (rig, _) = with_friends(Options { story_frees_clones, ..Options::default() }, [None, None]);
        assert_eq!(rig.play(Command::Hurt(999)).others, []);
        assert_eq!(rig.travel(Command::Press(CROSS)).others.len(), 4);
        rig.travel(Command::Door(5));
        rig.play(Command::WalkTo([0.0, 600.0]));
        assert_eq!(rig.until(|status| !status.flags.is_empty()).others.len(), left);
    }
}

#[test]
fn script_calls_hide_and_show_a_body() {
    for hiding_hides_weapon in [false, true] {
        let (rig, clones) = with_friends(Options { hiding_hides_weapon, ..Options::default() }, [None, None]);
        let clone = clones.borrow()[0];
        script_call(&rig.inside(), 133, clone, 0x5244_4140);
        assert_eq!((rig.body(clone).hidden, rig.body(clone).weapon_hidden), (true, hiding_hides_weapon));
        script_call(&rig.inside(), 134, clone, 0x5244_4140);
        assert_eq!((rig.body(clone).hidden, rig.body(clone).weapon_hidden), (false, false));
        rig.expect(Trap::Fault, |inside| script_call(inside, 133, clone, 0));
    }
}

#[test]
fn a_script_holds_the_clones_for_a_while() {
    let (rig, clones) = with_two_friends();
    let clone = clones.borrow()[0];
    rig.play(Command::Grab(240));
    assert_ne!(rig.inside().pointer(clone + 0xD48), 0);
    rig.run(2);
    assert!(!rig.body(clone).held);
}

#[test]
fn a_rider_can_be_copied_and_on_rails_is_turned_by_angles() {
    let (rig, _) = with_two_friends();
    assert_eq!(rig.warp([7, 0x0E, 0, 0, 0, 0]).others, []);
    copy_riders(&rig);
    rig.warp([7, 0x0E, 0, 1, 0, 0]);
    assert_eq!(rig.company(), [0x5E9]);
    let player = rig.play(Command::WalkTo([900.0, 0.0])).player.unwrap();
    assert_eq!(rig.inside().word(player.address + 0x9B8) & 8, 8);
    assert!((f32::from_bits(rig.inside().word(player.address + 0x684)) - 1.57).abs() < 0.2);
}

#[test]
fn a_second_body_on_the_ship() {
    let (rig, _) = with_two_friends();
    assert_eq!(rig.warp([0x12, 0x16, 0, 0, 72, 0]).player.unwrap().object, 0x840);
    copy_riders(&rig);
    rig.expect(Trap::SecondBodyOnShip, |_| rig.warp([0x12, 0x16, 0, 0, 72, 0]));
}

#[test]
fn a_body_whose_files_were_not_queued_or_were_queued_as_the_players() {
    let (rig, _) = with_friends(Options::default(), [Some(0x5A), None]);
    rig.unhook("object_preload");
    rig.expect(Trap::UnloadedObject, |_| rig.warp(START_ROOM));
    Rig::new().expect(Trap::PreloadOverrodePlayer, |inside| inside.call("object_preload", &[0x5A, ANY, 5]));
}

#[test]
fn a_copy_that_still_names_the_placeholder() {
    let (rig, _) = with_two_friends();
    rig.hook("spawn_record", |inside, call| {
        if inside.word(call.int[0]) == 0x236 {
            inside.spawn(0x236);
        }
        inside.original("spawn_record", call)
    });
    rig.expect(Trap::CloneBuiltLast, |_| rig.warp(START_ROOM));
}

#[test]
fn the_player_put_back_after_a_late_spawn() {
    let (rig, _) = with_two_friends();
    let player = rig.player();
    rig.expect(Trap::PlayerGlobalsRestored, |inside| {
        let late = inside.spawn(0x54);
        inside.write(inside.at(PLAYER), &player.to_le_bytes());
        assert!(is_clone(inside, late));
    });
}

#[test]
fn a_private_record_can_be_built_again() {
    let (rig, clones) = with_two_friends();
    let inside = rig.inside();
    let clone = clones.borrow()[0];
    give_private_status(&inside, clone, 0x4000_0000);
    let status = inside.pointer(clone + STATUS);
    let character = inside.decode(inside.word(status + 0x250));
    for (offset, bytes) in [(0x5, &[90][..]), (0xF, &[33]), (0x14, &[67]), (0x24, &[8]), (0x54, &[82, 0x80])] {
        inside.write(character + offset, bytes);
    }
    inside.call("status_build", &[status, character]);
    assert_eq!((rig.body(clone).level, rig.body(clone).max_hp), (33, 90));
    assert_eq!(rig.status().player.unwrap().level, 20);
}

#[test]
fn battle_level_bits_scale_the_enemies_of_the_next_load() {
    let rig = Rig::facing_the_pack();
    let before = rig.status().enemies[0].max_hp;
    rig.game.command(Command::BattleLevel(0xF00_0000));
    rig.warp(GARDEN_FIGHT);
    let status = rig.until(|status| !status.enemies.is_empty());
    assert_eq!((status.battle_level, status.enemies[0].max_hp), (0xF00_0000, 2 * before));
}

#[test]
fn the_title_pointer_tells_even_where_the_location_does_not() {
    for (title_keeps_world, world) in [(false, 0xFF), (true, 4)] {
        let rig = Rig::with(Options { title_keeps_world, ..Options::default() }, 60);
        let at_title = || rig.inside().pointer(rig.inside().at(0xB1D5D8)) != 0;
        assert_eq!((rig.play(Command::Quit).location[0], at_title()), (world, true));
        rig.travel(Command::NewGame);
        assert!(!at_title());
    }
}

#[test]
fn the_call_hash_sees_a_changed_call_but_not_a_faithful_hook() {
    let run = |hook: fn(&Inside, Call) -> u64| {
        let rig = Rig::new();
        rig.hook("cast_spell", hook);
        rig.play(Command::Cast(FIRE)).calls
    };
    let faithful = run(|inside, call| inside.original("cast_spell", call));
    assert_eq!(faithful, Rig::new().play(Command::Cast(FIRE)).calls);
    assert_eq!(faithful, run(|inside, call| inside.call("cast_spell", &[call.int[0], call.int[1], 0x100, 9])));
    assert_ne!(faithful, run(|inside, call| inside.call("cast_spell", &[call.int[0], 0x32])));
    assert_ne!(faithful, run(|_, _| 0));
}
