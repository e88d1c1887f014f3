//! The panic key, and panics of our own.

use super::*;

fn plays_on_alone_with_its_guards(pc: &mut Pc) {
    until(&mut [pc], |pcs| pcs[0].view.hud.standing == Standing::Solo);
    for command in [Command::Pick(4), Command::ChangeKeyblade] {
        let end = pc.stand_in.game.status().frames + 120;
        pc.stand_in.game.command(command);
        until(&mut [pc], |pcs| pcs[0].stand_in.game.status().frames >= end);
    }
    pc.stand_in.game.command(Command::Truce(false));
    pc.stand_in.game.command(Command::Fight);
    until(&mut [pc], |pcs| pcs[0].stand_in.game.status().deaths.len() >= 2);
    let status = pc.stand_in.game.status();
    assert!(
        status.commands_run.is_empty()
            && status.keyblade_changes == 0
            && status.brain_ticks > 0
            && pc.plugin.save_guard().is_armed()
    );
}

#[test]
fn the_panic_key_leaves_at_once_and_the_guards_stay() {
    let (mut host, mut guest) = in_the_garden(STAYS_BEHIND);
    guest.plugin.panic_key();
    until(&mut [&mut host, &mut guest], |pcs| pcs[0].view.hud.members.len() == 1);
    plays_on_alone_with_its_guards(&mut guest);
}

#[test]
fn a_panic_in_a_hook_acts_as_the_panic_key() {
    let (mut host, mut guest) = in_the_garden(STAYS_BEHIND);
    guest.stand_in.planted_panic.set(Some(Function::FindMotion));
    host.press(&[0x2000]);
    host.stand_in.game.command(Command::Fight);
    until(&mut [&mut host, &mut guest], |pcs| pcs[1].says("met a fault of its own"));
    plays_on_alone_with_its_guards(&mut guest);
}

#[test]
fn the_panic_key_takes_a_guest_back_to_their_own_story() {
    let (_host, mut guest) = in_the_garden("");
    guest.plugin.panic_key();
    until(&mut [&mut guest], |pcs| pcs[0].says("back in your own story"));
    assert_eq!(guest.stand_in.game.status().location[..2], START);
}
