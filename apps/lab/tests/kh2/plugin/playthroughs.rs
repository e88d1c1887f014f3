//! What is owed belongs to the playthrough that earned it.

use super::*;

const ANNOUNCEMENT: &str = "has loaded another playthrough";

/// The chest stands shut in the guest's room, so its item waits for the next.
fn owed_an_item() -> (Pc, Pc) {
    let mut host = Pc::new("host = true");
    let mut guest = Pc::saved_solo();
    for pc in [&host, &guest] {
        pc.stand_in.game.command(Command::Truce(true));
    }
    invite(&mut host, &mut guest);
    save_in_company(&mut host, &mut guest);
    host.stand_in.game.command(Command::Open(1));
    until(&mut [&mut host, &mut guest], |pcs| pcs[1].says("opened a chest here"));
    (host, guest)
}

fn start_from_the_title(host: &mut Pc, guest: &mut Pc, start: Command) {
    for command in [Command::Quit, start] {
        guest.stand_in.game.command(command);
        play_on(&mut [host, guest]);
    }
}

fn until_both_are_in_the_hall(host: &mut Pc, guest: &mut Pc) {
    let is_there = |status: Status| status.settled && status.location[..2] == HALL;
    until(&mut [host, guest], |pcs| pcs.iter().all(|pc| is_there(pc.stand_in.game.status())));
}

#[test]
fn another_playthrough_is_announced_and_gets_nothing_and_the_first_is_paid_later() {
    let (mut host, mut guest) = owed_an_item();
    start_from_the_title(&mut host, &mut guest, Command::NewGame);
    host.stand_in.game.command(door_to(HALL));
    until_both_are_in_the_hall(&mut host, &mut guest);
    play_on(&mut [&mut host, &mut guest]);
    assert!(guest.stand_in.game.status().items.is_empty());
    until(&mut [&mut host, &mut guest], |pcs| pcs[0].says(ANNOUNCEMENT));

    start_from_the_title(&mut host, &mut guest, Command::Load);
    until(&mut [&mut host, &mut guest], |pcs| pcs[1].stand_in.game.status().items == [1]);
}

#[test]
fn the_co_op_save_after_a_restart_is_the_same_playthrough_as_the_solo_save() {
    let (mut host, guest) = owed_an_item();
    let mut guest = crash_and_return(&mut host, guest);
    host.stand_in.game.command(door_to(HALL));
    until(&mut [&mut host, &mut guest], |pcs| pcs[1].stand_in.game.status().items == [1]);
    assert!(!host.says(ANNOUNCEMENT));
}

#[test]
fn a_save_that_was_played_on_everywhere_without_the_mod_is_paid_if_its_player_says_that_it_is_the_same_game() {
    for (answer, items) in [("It is my game 1, which was at 0 h 0 min", vec![1]), ("It is another game", vec![])] {
        let (mut host, mut guest) = owed_an_item();
        play_on_unseen(&guest);
        for command in [Command::Autosave, Command::Slot(99)] {
            guest.stand_in.game.command(command);
        }
        play_on(&mut [&mut host, &mut guest]);
        start_from_the_title(&mut host, &mut guest, Command::Load);
        until(&mut [&mut host, &mut guest], |pcs| pcs[1].items().contains(&answer));
        guest.plugin.pick(answer);
        host.stand_in.game.command(door_to(HALL));
        until_both_are_in_the_hall(&mut host, &mut guest);
        until(&mut [&mut host, &mut guest], |pcs| pcs[1].stand_in.game.status().items == items);
        play_on(&mut [&mut host, &mut guest]);
        assert_eq!(guest.stand_in.game.status().items, items);

        start_from_the_title(&mut host, &mut guest, Command::Load);
        assert_eq!(guest.view.menu, None, "it is asked once");
    }
}

/// Hours more in every world.
fn play_on_unseen(pc: &Pc) {
    const WORLD_TIMES: u64 = 0x9A_98B0 + 0x244C;
    let native = &pc.stand_in.native;
    assert!(native.write(native.base() + WORLD_TIMES, [1_000_000_u32.to_le_bytes(); 19].as_flattened()));
}

#[test]
fn what_a_hosts_scenes_have_given_comes_back_with_the_save_that_has_it_and_with_no_other() {
    let gifts = [kh2_files::SceneGift { world: 6, room: 3, programs: [0, 0, 1], item: 6, progress: 0 }];
    let mut pc = Pc::saved_solo();
    pc.host();
    pc.play(Command::Idle);
    pc.plugin.kh2().set_scene_gifts(&gifts);
    pc.play(Command::Save);

    let mut pc = pc.restart();
    pc.load_coop_save();
    assert_eq!(pc.plugin.kh2().scene_gifts(), gifts);
    let mut pc = pc.restart();
    pc.play(Command::Load);
    assert_eq!(pc.plugin.kh2().scene_gifts(), []);
}
