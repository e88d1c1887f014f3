//! A careful plugin, which follows the published methods. The tests take its guards away one at a time.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use kh2_standin::{Call, Options};

use crate::rig::{Inside, MEMBER_OBJECTS, MOTION_CONTROLLER, Rig, SORA_RECORD, START_ROOM, STATUS};

pub(crate) const WEAPON: u64 = 0xD60;
pub(crate) const ANY: u64 = u64::MAX;
const FILE_POINTERS: [u64; 4] = [0x920, 0x928, 0x930, 0x158];
pub(crate) const PLAYER: u64 = 0x2A105D0;
const FIELD_COMMAND: u64 = 0x2A10620;
pub(crate) const PAD: u64 = 0xDB8;
pub(crate) const SORA: u8 = 0x54;
pub(crate) const ROXAS: u8 = 0x5A;

pub(crate) fn is_clone(inside: &Inside, actor: u64) -> bool {
    let player_class = inside.read(inside.pointer(actor + 0x918) + 4) == [0];
    let in_no_form = inside.read(actor + 0xDE0) == [0];
    player_class && in_no_form && actor != inside.pointer(inside.at(PLAYER))
}

fn on_neutral_command(inside: &Inside, call: Call) {
    let command = inside.at(FIELD_COMMAND);
    let pending = inside.read::<0x18>(command + 8);
    let stick = inside.read::<16>(command + 0xB50);
    inside.write(command + 8, &[0; 0x14]);
    inside.write(command + 0x1C, &[0xFF; 4]);
    inside.write(command + 0xB50, &[0; 16]);
    inside.original("player_move", call);
    inside.write(command + 8, &pending);
    inside.write(command + 0xB50, &stick);
}

/// The guards that every clone needs, however it was made.
pub(crate) fn guard_clones(rig: &Rig) {
    let pad = rig.native.allocate(0x68);
    let updating = Rc::new(Cell::new(false));
    let clone_updating = updating.clone();
    rig.hook("actor_update", move |inside, call| {
        updating.set(is_clone(inside, call.int[0]));
        inside.original("actor_update", call);
        if updating.replace(false) {
            inside.write(call.int[0] + PAD, &pad.to_le_bytes());
        }
        0
    });
    rig.hook(
        "command_menu_tick",
        move |inside, call| {
            if clone_updating.get() { 0 } else { inside.original("command_menu_tick", call) }
        },
    );
    rig.hook("player_move", |inside, call| {
        if !is_clone(inside, call.int[0]) {
            return inside.original("player_move", call);
        }
        on_neutral_command(inside, call);
        0
    });
    rig.hook(
        "add_stat",
        |inside, call| if is_clone(inside, call.int[0]) { 0 } else { inside.original("add_stat", call) },
    );
    for (name, argument) in [("player_removed", 0), ("player_dispose", 1)] {
        rig.hook(name, move |inside, call| {
            if !is_clone(inside, call.int[argument]) {
                return inside.original(name, call);
            }
            let player = inside.read::<8>(inside.at(PLAYER));
            inside.write(inside.at(PLAYER), &[0; 8]);
            inside.original(name, call);
            inside.write(inside.at(PLAYER), &player);
            0
        });
    }
    rig.hook("player_tick", |inside, call| {
        if is_clone(inside, call.int[1]) {
            inside.hooked("player_move", &[call.int[1]])
        } else {
            inside.original("player_tick", call)
        }
    });
    rig.hook("can_hit", |inside, call| {
        let from_a_limit = inside.read::<1>(inside.pointer(call.int[0] + 0x30) + 0x12)[0] & 2 != 0;
        if from_a_limit && inside.pointer(call.int[0] + 0x28) == 0 { 0 } else { inside.original("can_hit", call) }
    });
}

pub(crate) fn give_private_status(inside: &Inside, clone: u64, references: u32) {
    let character = inside.block(&inside.read::<0x114>(inside.at(SORA_RECORD)));
    let status = inside.native.allocate(0x278);
    let shared = inside.pointer(clone + STATUS);
    inside.call("status_init", &[status]);
    inside.write(status + 0x250, &inside.call("ptr_to_handle", &[character]).to_le_bytes()[..4]);
    inside.write(status + 0x260, &1_u32.to_le_bytes());
    inside.write(status + 0x264, &references.to_le_bytes());
    inside.call("status_build", &[status, character]);
    inside.write(clone + STATUS, &status.to_le_bytes());
    inside.call("status_release", &[shared]);
}

/// The clones of the present room, as `spawn_record` returned them.
pub(crate) type Clones = Rc<RefCell<Vec<u64>>>;

/// In the first room, with two extra Soras and every guard.
pub(crate) fn with_two_friends() -> (Rig, Clones) {
    with_friends(Options::default(), [None, None])
}

/// Each clone is of the given object, or else of the local body's.
pub(crate) fn with_friends(options: Options, objects: [Option<u32>; 2]) -> (Rig, Clones) {
    let rig = Rig::with(options, 60);
    let clones = Clones::default();
    guard_clones(&rig);
    spawn_extra_bodies(&rig, &clones, objects);
    guard_form_link(&rig);
    guard_weapons(&rig, &clones);
    rig.warp(START_ROOM);
    rig.run(1);
    (rig, clones)
}

fn spawn_extra_bodies(rig: &Rig, clones: &Clones, objects: [Option<u32>; 2]) {
    rig.hook("object_preload", move |inside, call| {
        inside.original("object_preload", call);
        if call.int[0] == 0x236 {
            for object in objects.into_iter().flatten() {
                inside.call("object_request", &[object.into(), ANY, 5, ANY]);
            }
        }
        0
    });
    let clones = clones.clone();
    rig.hook("spawn_record", move |inside, call| {
        if inside.word(call.int[0]) == 0x236 {
            let local = u16::from_le_bytes(inside.read(inside.at(MEMBER_OBJECTS)));
            let spawn = |object: Option<u32>| {
                let copy = inside.block(&inside.read::<0x40>(call.int[0]));
                inside.write(copy, &object.unwrap_or(local.into()).to_le_bytes());
                inside.call("spawn_record", &[copy, call.int[1]])
            };
            clones.replace(objects.map(spawn).into());
        }
        inside.original("spawn_record", call)
    });
}

fn guard_form_link(rig: &Rig) {
    rig.hook("player_refresh_method", |inside, call| {
        inside.original("player_refresh_method", call);
        inside.call("player_refresh", &[inside.pointer(inside.at(PLAYER))])
    });
}

pub(crate) fn file_entries(inside: &Inside) -> Vec<u64> {
    let present = |entry: u64| (entry != 0).then_some(entry);
    let head = present(inside.pointer(inside.at(0x29F33C8)));
    std::iter::successors(head, |&entry| present(inside.decode(inside.word(entry + 0x70)))).collect()
}

pub(crate) fn group_of(inside: &Inside, name: u64) -> Option<u32> {
    let entry = file_entries(inside).into_iter().find(|&entry| inside.text(entry + 4) == inside.text(name))?;
    (inside.read(entry + 1) == [3]).then(|| inside.word(entry + 0x48))
}

/// Ends each clone's weapon that reads a doomed file, after `prepare` has seen the weapon.
fn end_weapons(inside: &Inside, clones: &Clones, doomed: impl Fn(u64) -> bool, prepare: impl Fn(u64)) {
    let places: Vec<u64> =
        file_entries(inside).into_iter().filter(|&it| doomed(it)).map(|it| inside.pointer(it + 0x60)).collect();
    for &clone in clones.borrow().iter().filter(|&&clone| inside.call("actor_is_live", &[clone]) != 0) {
        let weapon = inside.pointer(clone + WEAPON);
        if weapon != 0 && FILE_POINTERS.iter().any(|field| places.contains(&inside.pointer(weapon + field))) {
            prepare(weapon);
            end_weapon(inside, clone);
        }
    }
}

pub(crate) fn end_weapon(inside: &Inside, clone: u64) {
    inside.call("effects_stop", &[inside.pointer(clone + WEAPON)]);
    inside.call("weapon_end", &[inside.pointer(clone + WEAPON)]);
    inside.write(clone + WEAPON, &[0; 8]);
}

fn guard_weapons(rig: &Rig, clones: &Clones) {
    let holders = clones.clone();
    rig.hook("file_free_group", move |inside, call| {
        end_weapons(inside, &holders, |entry| inside.word(entry + 0x48) == call.int[0] as u32, |_| {});
        inside.original("file_free_group", call)
    });
    let holders = clones.clone();
    rig.hook("file_place", move |inside, call| {
        end_weapons(inside, &holders, |entry| inside.word(entry + 0x48) >= 10_000, |_| {});
        inside.original("file_place", call);
        let moves = |entry| inside.pointer(entry + 0x58) != inside.pointer(entry + 0x60);
        end_weapons(inside, &holders, moves, |weapon| point_at_new_places(inside, weapon));
        0
    });
}

fn point_at_new_places(inside: &Inside, weapon: u64) {
    let entries = file_entries(inside);
    for field in FILE_POINTERS {
        let entry = entries.iter().find(|&&entry| inside.pointer(entry + 0x60) == inside.pointer(weapon + field));
        inside.write(weapon + field, &inside.read::<8>(entry.unwrap() + 0x58));
    }
}

/// Loads a Keyblade into group 5099, and gives it to the clone in place of any that it holds.
pub(crate) fn give_keyblade(rig: &Rig, clone: u64, item: u16) {
    let inside = rig.inside();
    let kind = u16::from_le_bytes(inside.read(inside.pointer(clone + 0x918) + 0x4E)).into();
    let object = inside.call("weapon_object", &[kind, item.into()]);
    let row = inside.call("object_row", &[object]);
    inside.call("weapon_request", &[kind, 0, object, 5099, ANY]);
    inside.call("file_pass", &[0]);
    rig.run(1);
    assert_eq!(inside.call("object_missing", &[object, row]) & !0xC, 0);
    assert!(group_of(&inside, inside.call("weapon_motion_name", &[kind, 0, 0])).is_some());
    let model = inside.block(format!("obj/{}.mdlx\0", inside.text(row + 8)).as_bytes());
    let group = group_of(&inside, model).unwrap();
    if inside.pointer(clone + WEAPON) != 0 {
        end_weapon(&inside, clone);
    }
    let weapon =
        inside.call("weapon_build", &[inside.call("actor_allocate", &[0xC10]), row, clone, kind, 0, group.into()]);
    inside.write(clone + WEAPON, &weapon.to_le_bytes());
    inside.call("controller_link", &[weapon + MOTION_CONTROLLER, inside.word(clone + 0x188).into()]);
    inside.call("set_motion", &[weapon + MOTION_CONTROLLER, inside.word(clone + 0x180).into()]);
    inside.method(weapon, 0x88);
}

/// Plays a motion on an actor, and keeps the game from taking it back.
pub(crate) fn mirror(rig: &Rig, actor: u64, motion: u64) {
    rig.unhook("chain_motion");
    rig.inside().call("set_motion", &[actor + MOTION_CONTROLLER, motion]);
    rig.hook("chain_motion", move |inside, call| {
        if call.int[0] == actor + MOTION_CONTROLLER { 1 } else { inside.original("chain_motion", call) }
    });
}

pub(crate) fn cast(inside: &Inside, clone: u64, spell: u16) {
    let entry = inside.call("cast_spell", &[clone, spell.into(), 0]);
    inside.write(clone + 0xDA0, &entry.to_le_bytes());
}
