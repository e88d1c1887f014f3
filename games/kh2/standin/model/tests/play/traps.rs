//! The mistakes that need no clone.

use std::rc::Rc;

use kh2_standin::{Call, Command, Game, Machine, Native, Options, Trap};
use kh2_standin_openkh::built_package;

use crate::rig::{GROUP, Inside, MOTION_CONTROLLER, POSITION, RECORD, Rig, SORA_RECORD, START, START_ROOM};

const SHADOW: u32 = 302;

fn request(inside: &Inside, room: u8) -> u64 {
    inside.call("request_room", &[inside.block(&[4, room, 0, 0, 0, 0, 0, 0, 0, 0]), 1])
}

fn kill(inside: &Inside, enemy: u64) -> u64 {
    inside.call("add_stat", &[enemy, -9999_i64 as u64])
}

fn show_message(inside: &Inside) -> u64 {
    inside.call("info_bar", &[inside.block(&[0x2E, 0])])
}

/// The game in a calm room, and an enemy of the room before.
fn after_a_door() -> (Rig, u64) {
    let rig = Rig::facing_the_pack();
    let enemy = rig.enemy();
    rig.warp(START_ROOM);
    (rig, enemy)
}

#[test]
fn unmapped_memory() {
    Rig::new().expect(Trap::Fault, |inside| inside.call("request_room", &[0x10]));
    Rig::new().expect(Trap::Fault, |inside| inside.call("status_init", &[inside.native.allocate(0x100)]));
}

#[test]
fn a_stale_actor_passed_on() {
    let (rig, enemy) = after_a_door();
    rig.expect(Trap::StalePointer, |inside| inside.call("set_motion", &[enemy + MOTION_CONTROLLER, 0]));
}

#[test]
fn a_stale_group_passed_on() {
    let rig = Rig::facing_the_pack();
    let spawn = [RECORD, GROUP].map(|field| rig.inside().pointer(rig.enemy() + field));
    // It has fewer groups, so none takes this one's place.
    rig.warp([4, 0x26, 0, 0, 0, 0]);
    rig.expect(Trap::StalePointer, |inside| inside.call("spawn_record", &spawn));
}

#[test]
fn a_stale_actor_written_to() {
    let (rig, enemy) = after_a_door();
    rig.expect(Trap::StaleWrite, |inside| inside.write(enemy + POSITION, &[0; 4]));
}

#[test]
fn two_requests() {
    let rig = Rig::new();
    request(&rig.inside(), 0x1A);
    rig.expect(Trap::TwoRoomRequests, |inside| request(inside, 0x1A));
}

#[test]
fn a_request_under_a_menu() {
    let rig = Rig::new();
    rig.play(Command::Press(START));
    rig.expect(Trap::RequestWhileGateShut, |inside| request(inside, 0x1A));
}

#[test]
fn an_unknown_room() {
    Rig::new().expect(Trap::UnknownRoom, |inside| request(inside, 0x3F));
}

#[test]
fn a_battle_program_that_no_mod_has_added() {
    let rig = Rig::new();
    rig.game.command(Command::Warp([4, 0x1A, 1, 0, 39, 0]));
    rig.expect(Trap::UnknownProgram, |_| drop(rig.run(2)));
}

#[test]
fn an_unknown_or_unloaded_object() {
    Rig::new().expect(Trap::UnknownObject, |inside| inside.spawn(9999));
    Rig::new().expect(Trap::UnloadedObject, |inside| inside.spawn(SHADOW));
}

#[test]
fn a_kill_under_a_menu() {
    let rig = Rig::facing_the_pack();
    rig.play(Command::Press(START));
    rig.expect(Trap::KillDuringPause, |inside| kill(inside, rig.enemy()));
}

#[test]
fn a_kill_between_frames() {
    let rig = Rig::facing_the_pack();
    rig.expect(Trap::KillOutsideFrame, |inside| kill(inside, rig.enemy()));
}

#[test]
fn a_kill_of_an_enemy_that_is_leaving() {
    let rig = Rig::facing_the_pack();
    let enemy = rig.enemy();
    rig.hook("actor_update", move |inside, call| {
        inside.original("actor_update", call);
        if call.int[0] == enemy { kill(inside, enemy) } else { 0 }
    });
    rig.expect(Trap::KillWhileGoingAway, |inside| inside.dismiss(enemy));
}

#[test]
fn a_pose_that_is_no_number() {
    for field in [POSITION + 4, 0x68C, 0xB98] {
        let rig = Rig::facing_the_pack();
        rig.hook("enemy_brain", |_, _| 0);
        rig.expect(Trap::NonFinitePose, |inside| inside.write(rig.enemy() + field, &f32::NAN.to_le_bytes()));
    }
}

#[test]
fn a_puppet_whose_target_is_freed() {
    let rig = Rig::facing_the_pack();
    let donald = rig.status().others[0].address;
    rig.game.command(Command::Truce(false));
    rig.until(|_| rig.inside().pointer(donald + 0xF88) != 0);
    rig.hook("friend_update", |_, _| 0);
    rig.hook("group_emit", |_, _| 0);
    rig.expect(Trap::DanglingFriendTarget, |inside| inside.dismiss(inside.pointer(donald + 0xF88)));
}

#[test]
fn a_flawed_character_record() {
    for (offset, byte) in
        [(0xF, 0), (0x4, 0), (0x10, 9), (0x0, 1), (0x2, 8), (0x14, 8), (0x24, 67), (0x54, 1), (0x55, 0x80)]
    {
        Rig::new().expect(Trap::InvalidCharacterRecord, |inside| {
            let mut character = inside.read::<0x114>(inside.at(SORA_RECORD));
            character[offset] = byte;
            let status = inside.native.allocate(0x278);
            inside.write(status + 0x260, &[1]);
            inside.call("status_build", &[status, inside.block(&character)])
        });
    }
}

#[test]
fn too_many_enemies_with_the_budget_lifted() {
    Rig::facing_the_pack().expect(Trap::StatusPoolExhausted, |inside| {
        inside.write(inside.at(0x2A0F7DC), &10_000_f32.to_le_bytes());
        for _ in 0..80 {
            inside.spawn(SHADOW);
        }
    });
}

#[test]
fn a_message_in_a_load_or_as_it_starts_or_as_a_menu_closes() {
    let rig = Rig::new();
    request(&rig.inside(), 0x1A);
    rig.until(|status| status.player.is_none());
    rig.expect(Trap::InfoBarForbidden, show_message);

    for commands in [vec![Command::Warp(START_ROOM)], vec![Command::Press(START); 2]] {
        let rig = Rig::new();
        rig.hook("input_collect", |inside, call| {
            show_message(inside);
            inside.original("input_collect", call)
        });
        rig.expect(Trap::InfoBarForbidden, |_| {
            for command in commands {
                rig.game.command(command);
            }
        });
        assert!(rig.status().player.is_some());
    }
}

/// A machine on which a save guard denies the file instead of redirecting it.
struct Denying(Rc<Native>);

impl Machine for Denying {
    fn base(&self) -> u64 {
        self.0.base()
    }
    fn read(&self, address: u64, bytes: &mut [u8]) -> bool {
        self.0.read(address, bytes)
    }
    fn write(&self, address: u64, bytes: &[u8]) -> bool {
        self.0.write(address, bytes)
    }
    fn enter(&self, game: &Game, rva: u32, call: Call) -> u64 {
        self.0.enter(game, rva, call)
    }
    fn enter_plugin(&self, game: &Game, address: u64, call: Call) -> u64 {
        self.0.enter_plugin(game, address, call)
    }
    fn steam_import(&self) -> u64 {
        self.0.steam_import()
    }
    fn read_file(&self, path: &str) -> Option<Vec<u8>> {
        self.0.read_file(path)
    }

    fn read_save(&self) -> Option<Vec<u8>> {
        None
    }
    fn write_save(&self, _: &[u8]) -> bool {
        false
    }
    fn trap(&self, trap: Trap, detail: &str) -> ! {
        self.0.trap(trap, detail)
    }
}

#[test]
fn a_denied_save() {
    let native = Native::new(0, built_package());
    let rig = Rig::on(native.clone(), Rc::new(Denying(native)), Options::default(), 60);
    rig.expect(Trap::SaveNotOpened, |_| rig.play(Command::Save));
}
