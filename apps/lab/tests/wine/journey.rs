//! Three players split up, gather, and follow the host's story, with a check for each capability that this rests on.

use std::collections::BTreeSet;

use kh2_adapter::Capability::{self, *};
use kh2_standin::{Command, Status};

use crate::party::{CROSS, DOWN, MENU, Party, agree};
use crate::pc::wait;

pub(crate) const CAPABILITIES: [Capability; 5] = [Story, Achievements, Chests, Scenes, CoopLoad];
const START: u16 = 0x0A;
/// Behind the first room's first three doors.
const ROOMS: [u16; 3] = [6, 1, 2];
const HALL: u16 = ROOMS[1];
const THRONE_DOOR: usize = 3;
const THRONE_SEEN: u16 = 0x1401;
const CHAPEL_SEEN: u16 = 0x1402;
const HALL_CHEST: u16 = 411;

/// Returns the capabilities whose checks failed, and stops at the first. A trap or a desync is a panic.
pub(crate) fn play(off: Option<Capability>) -> BTreeSet<Capability> {
    let orders = [0b0000, 0b0011, 0b1101].map(crate::party::order_of_work);
    let mut party = Party::start("party", &orders, off);
    let steps = [follow_a_flag, split_up, gather, share_a_chest, skip_a_scene, come_back_another_day];
    for step in steps {
        if party.failed.is_empty() {
            step(&mut party);
        }
    }
    party.finish()
}

fn all_in(games: &[Status], room: u16) -> bool {
    games.iter().all(|game| game.settled && game.location[1] == room)
}

fn lead_to(party: &mut Party, door: usize, room: u16) {
    party.pcs[0].order(&Command::Door(door));
    wait(&mut party.pcs, "the host's door", |_, games| all_in(games, room));
}

fn follow_a_flag(party: &mut Party) {
    party.pcs[0].order(&Command::Flag(CHAPEL_SEEN));
    lead_to(party, 1, HALL);
    let capability = if party.expected.has(Achievements) { Story } else { Achievements };
    if party.check(capability, "the host's flag is in each game, and only the host's Steam has heard", |_, games| {
        games.iter().enumerate().all(|(index, it)| it.flags == [CHAPEL_SEEN] && (it.steam_writes > 0) == (index == 0))
    }) {
        lead_to(party, 0, START);
    }
}

fn split_up(party: &mut Party) {
    party.pcs[0].press(&[MENU, DOWN, CROSS, CROSS]);
    wait(&mut party.pcs, "free travel", |pcs, _| pcs.iter().all(|pc| pc.log().contains("is experimental")));
    for (door, pc) in party.pcs.iter_mut().enumerate() {
        pc.order(&Command::Door(door));
    }
    party.check(Story, "each takes a door of their own, and the flag has changed Cedar's room", |_, games| {
        games.iter().zip(ROOMS).all(|(it, room)| it.settled && it.location[1] == room) && games[2].location[3] == 1
    });
    party.order_all(&Command::Truce(false));
    party.order_all(&Command::Fight);
    party.check(Enemies, "all three fight at once, each running their own room's enemies", |_, games| {
        games.iter().all(|it| it.hits_landed > 0 && it.brain_ticks > 0)
    });
    party.order_all(&Command::Truce(true));
    party.order_all(&Command::Idle);
}

fn gather(party: &mut Party) {
    let fought = |game: &Status| !game.deaths.is_empty() || game.enemies.iter().any(|it| it.hp < it.max_hp);
    for index in [0, 2] {
        party.pcs[index].order(&Command::Door(1));
    }
    party.check(Enemies, "they gather in Birch's room, with the same enemies and HP", |_, games| {
        all_in(games, HALL) && agree(games) && fought(&games[1]) && !games[1].enemies.is_empty()
    });
}

fn share_a_chest(party: &mut Party) {
    party.pcs[2].order(&Command::Open(HALL_CHEST));
    wait(&mut party.pcs, "Cedar's item", |_, games| games[2].items == [4]);
    party.order_all(&Command::Door(0));
    wait(&mut party.pcs, "the way back", |_, games| all_in(games, START));
    party
        .check(Chests, "Cedar's chest has given each its item once", |_, games| games.iter().all(|it| it.items == [4]));
}

fn skip_a_scene(party: &mut Party) {
    party.pcs[0].press(&[MENU, DOWN, CROSS, CROSS]);
    wait(&mut party.pcs, "travelling together", |pcs, _| pcs.iter().all(|pc| pc.log().contains("behind its leader")));
    party.pcs[0].order(&Command::Door(THRONE_DOOR));
    wait(&mut party.pcs, "the cutscene on each PC", |_, games| games.iter().all(|it| it.cutscenes.len() == 1));
    if party.check(Scenes, "all know of the host's cutscene", |pcs, _| {
        pcs.iter().all(|it| it.log().contains("A scene begins"))
    }) {
        for pc in party.pcs[1..].iter_mut() {
            pc.press(&[MENU, CROSS]);
        }
        party.check(Scenes, "two of three skip it for all, and each has its flag", |_, games| {
            games.iter().all(|it| it.cutscenes_skipped == 1 && it.flags == [THRONE_SEEN, CHAPEL_SEEN])
        });
        wait(&mut party.pcs, "its end", |_, games| games.iter().all(|it| it.settled && it.location[5] == 0));
    }
}

fn come_back_another_day(party: &mut Party) {
    party.pcs[1].order(&Command::Save);
    party.check(Achievements, "no guest's Steam has heard of anything", |_, games| {
        games[1].saves == 1 && games[1..].iter().all(|it| it.steam_writes == 0 && it.cutscenes.len() == 1)
    });
    party.finish();
    party.pcs = vec![party.pcs.swap_remove(1).quit().restart_at_the_title()];
    wait(&mut party.pcs, "the mod's start", |pcs, _| pcs[0].log().contains("Co-op is ready"));
    party.pcs[0].press(&[MENU, CROSS]);
    if party.check(CoopLoad, "Birch turns to the co-op saves", |pcs, _| pcs[0].log().contains("Load now lists")) {
        party.pcs[0].order(&Command::Load);
        party.check(CoopLoad, "and loads the item, in their own story and room", |pcs, games| {
            all_in(games, START) && games[0].items == [4] && games[0].flags.is_empty() && pcs[0].kept_its_solo_save()
        });
    }
}
