//! The host's town on every screen, and edits of it, all at 200 ms.

use arena_game::{Cell, Flaw, OwnTown, Piece, Thing, Town};
use coop_party::Request;
use coop_party::seam::Command;
use coop_sim::{PlayerId, Setup};

use crate::stage::*;

const SPOT: Cell = Cell::new(2, -1);

fn allow(party: &mut Party, friend: PlayerId, allowed: bool) {
    let name = party.member(friend).me().unwrap().name.to_string();
    command(party, HOST, if allowed { "allow" } else { "deny" }, &name);
}

fn command(party: &mut Party, id: PlayerId, word: &str, argument: &str) {
    party.request(id, Request::Command(Command::new(word, argument)));
}

fn begin(party: &mut Party, id: PlayerId) {
    command(party, id, "edit", "");
}

/// Returns the draft that it replaces.
fn replace_draft(party: &mut Party, id: PlayerId, draft: Town) -> Town {
    party.game_mut(id).arena.edit_town(|town| Ok(std::mem::replace(town, draft))).unwrap()
}

/// The first guest is editing, and has put up a banner.
fn mid_edit() -> (Party, [PlayerId; 2]) {
    let (mut party, [editor, other]) = well_off(1, distant());
    allow(&mut party, editor, true);
    begin(&mut party, editor);
    party.wait("the lease", 2000, |party| party.game(editor).arena.town().is_editing());
    party.type_line(editor, "/place banner 2 -1");
    (party, [editor, other])
}

fn save(party: &mut Party, id: PlayerId) {
    command(party, id, "edit", "save");
}

fn is_as_it_was(party: &mut Party) {
    party.wait("the old town", 2000, |party| party.everyone(|id| **party.world(id).town() == Town::default()));
    assert!(
        party.everyone(|id| party.profile(id).town == OwnTown::default() && !party.game(id).arena.town().is_editing())
    );
}

#[test]
fn a_guests_edit_reaches_every_screen_with_no_load_and_only_the_hosts_disk() {
    let (mut party, [editor, other]) = mid_edit();
    party.run_for(ms(1000)).unwrap();
    assert_eq!(party.world(other).town().topmost(SPOT), None, "a draft is private");
    save(&mut party, editor);
    party.hear(editor, "Birch's layout of the town is saved.");
    assert_eq!(party.profile(HOST).town.shown().topmost(SPOT), Some(Thing::Banner));

    let latecomer = party.join(Setup::new(3, distant()), idle(3));
    party.wait_in("hideout");
    party.type_line(editor, "/buy tree");
    party.run_for(ms(500)).unwrap();
    assert!(party.everyone(
        |id| **party.world(id).town() == party.profile(HOST).town.shown() && party.count(id, "zone_entered") == 1
    ));
    let own = party.profile(editor).town.shown();
    assert_eq!((own.topmost(SPOT), own.in_store(Thing::Tree)), (None, 1));
    assert_eq!([other, latecomer].map(|id| party.profile(id).town), [(); 2].map(|()| OwnTown::default()));
}

#[test]
fn editing_needs_the_hosts_leave_and_goes_one_at_a_time() {
    let (mut party, [_, other]) = mid_edit();
    begin(&mut party, other);
    party.hear(other, "Ask Ash to let you edit the town");
    command(&mut party, other, "allow", "Cedar");
    party.hear(other, "Only the town's owner says who may edit it.");
    save(&mut party, other);
    party.hear(other, "You are not editing the town.");
    allow(&mut party, other, true);
    for id in [other, HOST] {
        begin(&mut party, id);
        party.hear(id, "Birch is editing the town. It has one editor at a time.");
    }
}

#[test]
fn an_editor_who_drops_changes_nothing_and_frees_the_town() {
    for back_at_once in [false, true] {
        let (mut party, [editor, other]) = mid_edit();
        party.kill(editor);
        if back_at_once {
            party.start_again(editor);
        }
        party.hear(other, "Birch dropped out while editing. The town is as it was.");
        party.wait_in("hideout");
        is_as_it_was(&mut party);
        begin(&mut party, HOST);
        party.hear(other, "Ash is editing the town.");
    }
}

#[test]
fn permission_taken_back_mid_edit_drops_the_draft_even_with_a_save_on_its_way() {
    let (mut party, [editor, _]) = mid_edit();
    save(&mut party, editor);
    allow(&mut party, editor, false);
    party.hear(editor, "Birch may no longer edit. The town is as it was.");
    party.run_for(ms(1000)).unwrap();
    is_as_it_was(&mut party);
}

#[test]
fn an_illegal_layout_is_turned_down_with_its_reason_and_the_editor_can_mend_it() {
    let (mut party, [editor, _]) = mid_edit();
    let forged = [Town::default().pieces(), &[Piece::new(Thing::Fountain, Some(SPOT))]].concat();
    let honest = replace_draft(&mut party, editor, Town::new(forged));
    save(&mut party, editor);
    party.hear(editor, &format!("That layout was turned down: {}.", Flaw::Appeared(Thing::Fountain)));
    replace_draft(&mut party, editor, honest);
    party.type_line(editor, "/take 3 0");
    save(&mut party, editor);
    party.hear(editor, "turned down: the shop must stand somewhere");
    assert_eq!(party.profile(HOST).town, OwnTown::default());

    party.type_line(HOST, "/buy lantern");
    party.run_for(ms(500)).unwrap();
    party.type_line(editor, "/place shop 3 -1");
    save(&mut party, editor);
    party.hear(HOST, "is saved");
    let town = party.profile(HOST).town.shown();
    assert_eq!((town.topmost(SPOT), town.in_store(Thing::Lantern)), (Some(Thing::Banner), 1));
}

#[test]
fn a_layout_is_not_called_saved_until_it_is_on_the_hosts_disk() {
    let (mut party, [editor, _]) = mid_edit();
    party.game(HOST).disk.set_full(true);
    save(&mut party, editor);
    party.hear(editor, "The host's game has not confirmed your layout.");
    assert!(!party.said(editor, "is saved") && party.game(editor).arena.town().is_editing());
    party.request(editor, Request::Command(coop_party::seam::Command::new("edit", "cancel")));
    party.hear(HOST, "Birch's layout is in use, but");
    assert!(!party.said(HOST, "as it was"));
}

#[test]
fn an_edit_ends_with_a_run_and_with_its_lease() {
    let (mut party, [editor, _]) = mid_edit();
    party.propose(HOST);
    party.hear(editor, "Birch walked away while editing.");
    is_as_it_was(&mut party);
    let (mut party, []) = well_off(1, distant());
    begin(&mut party, HOST);
    party.wait("the lease", 2000, |party| party.game(HOST).arena.town().is_editing());
    party.stall(HOST, ms(901_000));
    party.run_for(ms(902_000)).unwrap();
    assert!(party.said(HOST, "ran out of time to edit"));
}

#[test]
fn with_the_host_gone_their_town_stays_on_screen_and_stands_still() {
    let (mut party, [editor, other]) = mid_edit();
    save(&mut party, editor);
    party.hear(other, "is saved");
    party.wait("the end of the edit", 2000, |party| !party.game(editor).arena.town().is_editing());
    begin(&mut party, editor);
    party.wait("the lease", 2000, |party| party.game(editor).arena.town().is_editing());
    party.kill(HOST);
    party.hear(editor, "Your edit of the town has ended, as the host is away.");
    begin(&mut party, editor);
    party.hear(editor, "Nobody can edit the town while the host is away.");
    assert!(
        party.everyone(
            |id| party.world(id).town().topmost(SPOT).is_some() && party.profile(id).town == OwnTown::default()
        )
    );
}
