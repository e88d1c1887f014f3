//! Yesterday's co-op save is offered, and is displaced only by choice.

use std::fs;

use super::*;

const GO_ON: &str = "Go on from the co-op save";
const START_OVER: &str = "Start over from the solo save";

/// At the title screen. The co-op save has an item that the solo save lacks.
fn the_day_after() -> Pc {
    let mut pc = Pc::saved_solo();
    pc.host();
    pc.play(Command::Open(1));
    pc.play(Command::Save);
    pc.restart()
}

fn ask_to_host(pc: &mut Pc) {
    pc.plugin.type_line("/host".into());
    pc.play(Command::Idle);
    assert!(pc.items().starts_with(&[GO_ON, START_OVER]), "{:?}", pc.view);
}

#[test]
fn the_title_screen_offers_it_and_hosting_there_goes_on_from_it() {
    let mut pc = the_day_after();
    pc.play(Command::Idle);
    assert!(pc.says("You have a co-op save (level 20"), "{:?}", pc.view.feed);
    ask_to_host(&mut pc);
    pc.press(&[CROSS]);
    until(&mut [&mut pc], |pcs| !pcs[0].clipboard.0.is_empty());
    assert_eq!(pc.play(Command::Load).items, [1]);
}

#[test]
fn hosting_from_the_solo_save_asks_first_and_the_first_answer_loses_nothing() {
    let mut pc = the_day_after();
    let yesterday = fs::read(pc.coop_file()).unwrap();
    pc.play(Command::Load);
    ask_to_host(&mut pc);
    pc.play(Command::Press(CROSS));
    assert!(pc.says("title screen") && pc.view.hud.standing == Standing::Solo);
    pc.play(Command::Save);
    assert!(fs::read(pc.coop_file()).unwrap() == yesterday);
    pc.play(Command::Quit);
    assert_eq!(pc.load_coop_save().items, [1]);
}

#[test]
fn starting_over_keeps_it_as_a_backup() {
    let mut pc = the_day_after();
    let yesterday = fs::read(pc.coop_file()).unwrap();
    pc.play(Command::Load);
    ask_to_host(&mut pc);
    pc.plugin.pick(START_OVER);
    until(&mut [&mut pc], |pcs| !pcs[0].clipboard.0.is_empty());
    pc.play(Command::Save);
    let kept = SaveStore::new(pc.folder.path()).list().unwrap();
    assert!(kept.iter().any(|it| it.path != pc.coop_file() && fs::read(&it.path).unwrap() == yesterday));
    assert!(pc.restart().load_coop_save().items.is_empty());
}

#[test]
fn a_turn_to_it_that_comes_too_late_does_not_let_the_solo_save_replace_it() {
    let mut pc = the_day_after();
    let yesterday = fs::read(pc.coop_file()).unwrap();
    pick(&mut [&mut pc], 0, &["Load from the co-op saves"]);
    pc.stand_in.game.command(Command::Load);
    for _ in 0..200 {
        pc.stand_in.frame(FRAME);
    }
    until(&mut [&mut pc], |pcs| pcs[0].says("only at the title screen"));
    pc.play(Command::Idle);
    assert_eq!(pc.play(Command::Save).saves, 1);
    assert!(fs::read(pc.coop_file()).unwrap() == yesterday);
    assert!(pc.says("as a co-op backup"), "{:?}", pc.view.feed);
}

#[test]
fn a_damaged_one_is_named_and_left_as_it_is() {
    let pc = the_day_after();
    let cut = fs::read(pc.coop_file()).unwrap()[..5000].to_vec();
    fs::write(pc.coop_file(), &cut).unwrap();
    let mut pc = pc.restart();
    pick(&mut [&mut pc], 0, &["Load from the co-op saves"]);
    until(&mut [&mut pc], |pcs| pcs[0].plugin.save_guard().is_armed());
    pc.play(Command::Idle);
    until(&mut [&mut pc], |pcs| pcs[0].says("cut off") && pcs[0].says("kh2coop save list"));
    assert_eq!(fs::read(pc.coop_file()).unwrap(), cut);
}

#[test]
fn the_last_empty_slot_of_the_co_op_file_cannot_be_reached() {
    let pc = the_day_after();
    let mut file = fs::read(pc.coop_file()).unwrap();
    for row in 2..=97 {
        let name = format!("BISLPM-66675FM-{:02}", row - 1);
        file[0x70 + 0x158 * row..][..name.len()].copy_from_slice(name.as_bytes());
        file.copy_within(0x19690..0x19690 + 0x10FC0, 0x86D0 + 0x10FC0 * row);
    }
    fs::write(pc.coop_file(), file).unwrap();
    let mut pc = pc.restart();
    pc.load_coop_save();
    for slot in [98, 99] {
        pc.stand_in.game.command(Command::Slot(slot));
        assert_eq!(pc.play(Command::Save).saves, 1);
    }
    assert!(pc.says("one empty slot"), "{:?}", pc.view.feed);

    let mut pc = pc.restart();
    pick(&mut [&mut pc], 0, &["Load from the co-op saves"]);
    until(&mut [&mut pc], |pcs| pcs[0].says("one empty slot"));
    assert!(!pc.says("Load now lists"));
}
