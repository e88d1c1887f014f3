//! A guest's game and then the host's are killed in one fight, which all three still clear.

use std::time::Instant;

use kh2_standin::{Command, Status};

use crate::party::{CROSS, DOWN, MENU, Party, agree};
use crate::pc::{Ended, Pc, wait};

const GARDEN: [u16; 2] = [4, 0x1A];
const PACK: usize = 6;
const NO_MENU: u8 = 0xFF;

/// What a player does at the title screen after a crash.
pub(crate) fn rejoin(pcs: &mut [Pc], index: usize) {
    wait(pcs, "the offer", |pcs, _| pcs[index].log().contains("last ended in a party"));
    pcs[index].press(&[MENU, DOWN, CROSS]);
    wait(pcs, "a seat", |pcs, _| pcs[index].log().contains("You are in the party"));
    pcs[index].order(&Command::Load);
}

fn all_face(games: &[Status], enemies: usize) -> bool {
    games.iter().all(|it| it.settled && it.location[..2] == GARDEN && it.enemies.len() == enemies) && agree(games)
}

fn report(what: &str, since: Instant) {
    println!("  {:>5.1} s  {what}", since.elapsed().as_secs_f32());
}

/// One player fights until an enemy has died, and then all stand still. Returns how many are left.
fn kill_one(party: &mut Party, index: usize) -> usize {
    let before = party.pcs[index].status().enemies.len();
    for it in [Command::Truce(false), Command::Fight].iter() {
        party.pcs[index].order(it);
    }
    wait(&mut party.pcs, "a death", |_, games| games[index].enemies.len() < before);
    for it in [Command::Truce(true), Command::Idle].iter() {
        party.pcs[index].order(it);
    }
    wait(&mut party.pcs, "agreement", |_, games| agree(games));
    party.pcs[index].status().enemies.len()
}

/// Cedar opens it, and waits for the item's window to close.
fn open(party: &mut Party, chest: u16) {
    party.pcs[2].order(&Command::Open(chest));
    wait(&mut party.pcs, "Cedar's item", |_, games| games[2].items.contains(&chest));
    let frames = party.pcs[2].status().frames;
    wait(&mut party.pcs, "its window", |_, games| games[2].frames > frames + 240);
}

fn bring_back(party: &mut Party, index: usize, ended: Ended) {
    let started = Instant::now();
    party.pcs.insert(index, ended.restart_at_the_title());
    party.pcs[index].order(&Command::Truce(true));
    wait(&mut party.pcs, "the mod's start", |pcs, _| pcs[index].log().contains("Co-op is ready"));
    let name = party.pcs[index].name;
    let ready = Instant::now();
    report(&format!("{name}'s game has started again"), started);
    rejoin(&mut party.pcs, index);
    report(&format!("from its title screen, {name} has a seat"), ready);
    wait(&mut party.pcs, "the return", |_, games| {
        let enemies = games[index].enemies.len();
        enemies > 0 && all_face(games, enemies)
    });
    report(&format!("from its title screen, {name} is in the fight, after two loads"), ready);
}

#[test]
#[ignore = "needs Wine and the Windows build; `cargo xtask ci` runs it"]
fn a_guest_and_then_the_host_are_killed_in_a_fight() {
    let mut party = Party::start("party", &Default::default(), None);
    open(&mut party, 1);
    party.pcs[2].order(&Command::Save);
    wait(&mut party.pcs, "Cedar's save", |_, games| games[2].saves == 1 && games[2].menu == NO_MENU);
    open(&mut party, 2);
    party.pcs[0].press(&[MENU, CROSS, CROSS]);
    wait(&mut party.pcs, "the proposal", |pcs, _| pcs.iter().all(|pc| pc.log().contains("Ash proposes")));
    for pc in party.pcs[1..].iter_mut() {
        pc.press(&[MENU, CROSS]);
    }
    wait(&mut party.pcs, "the pack", |_, games| all_face(games, PACK));

    let left = kill_one(&mut party, 2);
    let cedar = party.pcs.remove(2).kill();
    bring_back(&mut party, 2, cedar);
    assert!(party.pcs[2].status().enemies.len() <= left && party.pcs[2].log().contains("Load now lists"));

    kill_one(&mut party, 0);
    party.finish();
    let ash = party.pcs.remove(0).kill();
    let killed = Instant::now();
    wait(&mut party.pcs, "the succession", |pcs, _| pcs.iter().all(|pc| pc.log().contains("hosts the party now")));
    report("from Ash's kill, Birch and Cedar are one party", killed);
    wait(&mut party.pcs, "the fight's new start", |_, games| all_face(games, PACK));
    report("from Ash's kill, they face the whole pack again", killed);
    kill_one(&mut party, 1);
    bring_back(&mut party, 0, ash);

    for it in [Command::Truce(false), Command::Fight].iter() {
        party.order_all(it);
    }
    wait(&mut party.pcs, "the clearing", |pcs, _| pcs.iter().all(|pc| pc.log().contains("Encounter cleared")));
    party.order_all(&Command::Idle);
    wait(&mut party.pcs, "the way back", |_, games| games.iter().all(|it| it.settled && it.location[..2] != GARDEN));
    party.pcs[0].order(&Command::Door(1));
    wait(&mut party.pcs, "each chest's item, once", |_, games| games.iter().all(|it| it.items == [1, 2]));
    party.finish();
    assert!(party.pcs[2].kept_its_solo_save());
}
