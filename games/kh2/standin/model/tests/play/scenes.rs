//! Twins in a cutscene's script, and pausing.

use std::cell::Cell;
use std::rc::Rc;

use kh2_standin::{Command, Options, Trap};

use crate::rig::{Inside, Rig, START};

const THRONE_DOOR: Command = Command::Door(3);
/// In the stand-in's scenes Sora has this id.
const SORA_ID: u16 = 1;

fn half(inside: &Inside, address: u64) -> u16 {
    u16::from_le_bytes(inside.read(address))
}

fn commands(inside: &Inside, script: u64) -> Vec<u64> {
    let all = std::iter::successors(Some(script), |&command| Some(command + u64::from(half(inside, command))));
    all.take_while(|&command| half(inside, command) != 0).collect()
}

/// Where a command has its actor's id.
fn id_field(inside: &Inside, command: u64) -> Option<u64> {
    let offset = match half(inside, command + 2) {
        0x01 => 6,
        0x02 => 0x24,
        0x0B => 8,
        0x47 => 4,
        _ => return None,
    };
    Some(offset)
}

/// Rewrites each script so that Sora has this many twins, in a row along x.
fn with_twins(options: Options, twins: u16) -> Rig {
    let rig = Rig::with(options, 60);
    let rewritten = rig.native.allocate(0x4000);
    rig.hook("cutscene_start", move |inside, mut call| {
        let mut end = rewritten;
        for command in commands(inside, call.int[0]) {
            let field = id_field(inside, command).filter(|field| half(inside, command + field) == SORA_ID);
            for twin in 0..=if field.is_some() { twins } else { 0 } {
                inside.write(end, &inside.read::<0x28>(command));
                if twin > 0 {
                    inside.write(end + field.unwrap(), &(100 + twin).to_le_bytes());
                }
                if half(inside, command + 2) == 2 {
                    inside.write(end + 8, &(90.0 * f32::from(twin)).to_le_bytes());
                }
                end += 0x28;
            }
        }
        call.int[0] = rewritten;
        inside.original("cutscene_start", call)
    });
    rig.hook("scene_animate", |inside, call| {
        for command in commands(inside, call.int[0]) {
            let id = id_field(inside, command).map(|field| half(inside, command + field));
            if id.is_some_and(|id| inside.call("scene_actor", &[id.into()]) == 0) {
                inside.write(command + 2, &[3, 0]);
            }
        }
        inside.original("scene_animate", call)
    });
    rig
}

#[test]
fn twins_stand_beside_sora_unless_the_second_is_not_made() {
    for (second_twin_fails, soras) in [(false, 3), (true, 2)] {
        let rig = with_twins(Options { second_twin_fails, ..Options::default() }, 2);
        rig.travel(THRONE_DOOR);
        assert_eq!(rig.run(1).scene_soras, [[0.0, 0.0, 300.0], [90.0, 0.0, 300.0], [180.0, 0.0, 300.0]][..soras]);
        assert_eq!(rig.run(2).scene_soras[0], [200.0, 0.0, 300.0]);
        assert!(rig.run(5).scene_soras.is_empty());
    }
}

#[test]
fn a_missing_twin_that_is_animated() {
    let rig = with_twins(Options { second_twin_fails: true, ..Options::default() }, 2);
    rig.unhook("scene_animate");
    rig.expect(Trap::SceneActorMissing, |_| rig.travel(THRONE_DOOR));
}

#[test]
fn too_many_scene_actors() {
    let rig = with_twins(Options::default(), 61);
    rig.expect(Trap::SceneTableFull, |_| rig.travel(THRONE_DOOR));
}

#[test]
fn a_scene_hook_that_drops_an_argument() {
    for (name, kept, trap) in [("scene_animate", 1, Trap::SceneTaskLost), ("cutscene_start", 6, Trap::ArgumentsLost)] {
        let rig = Rig::new();
        rig.hook(name, move |inside, call| inside.call(name, &call.int[..kept]));
        rig.expect(trap, |_| rig.travel(THRONE_DOOR));
    }
}

#[test]
fn a_scene_hook_that_drops_the_result() {
    let rig = Rig::new();
    let started = Rc::new(Cell::new(0));
    let result = started.clone();
    rig.hook("cutscene_start", move |inside, call| result.replace(inside.original("cutscene_start", call)));
    rig.expect(Trap::ResultDropped, |_| rig.travel(THRONE_DOOR));
    assert_ne!(started.get(), 0);
}

#[test]
fn start_pauses_a_cutscene_and_a_forced_fight() {
    let rig = Rig::new();
    rig.travel(THRONE_DOOR);
    rig.run(1);
    rig.play(Command::Press(START));
    let paused = rig.run(10);
    assert_eq!((paused.menu, paused.in_cutscene), (0x08, true));
    assert_eq!(rig.play(Command::Press(START)).menu, 0xFF);
    assert!(!rig.run(3).in_cutscene);

    rig.warp([5, 4, 0, 0, 60, 0]);
    assert_eq!(rig.play(Command::Press(START)).menu, 0x08);
    assert_eq!(rig.play(Command::Press(START)).menu, 0xFF);
}
