//! The overlay, with real key presses.

use std::process::Command;
use std::time::Duration;

use kh2_adapter::Function;
use kh2_standin::Options;

use crate::party::{CROSS, DOWN, MENU};
use crate::pc::{Pc, comes_true, wait};
use crate::realm::{Realm, soras};

pub(crate) fn run(program: &str, arguments: &str) {
    assert!(Command::new(program).args(arguments.split(' ')).status().unwrap().success(), "{program} {arguments}");
}

/// Each lasts for long enough to be seen at any frame rate.
fn act(pcs: &mut [Pc], actions: impl IntoIterator<Item = String>) {
    for action in actions {
        run("xdotool", &action);
        let frame = pcs[1].status().frames;
        wait(pcs, "a few frames", |_, games| games[1].frames > frame + 4);
    }
}

/// Arrows, X and C are the stand-in's D-pad, Cross and Circle.
fn press(pcs: &mut [Pc], keys: &[&str]) {
    act(pcs, keys.iter().flat_map(|key| [format!("keydown {key}"), format!("keyup {key}")]));
}

pub(crate) fn screenshot(name: &str) {
    run("import", &format!("-window root {}/{name}.png", env!("CARGO_TARGET_TMPDIR")));
}

pub(crate) fn window() -> Options {
    Options { window: true, frames_per_second: 30, ..Options::default() }
}

#[test]
#[ignore = "needs Wine, Xvfb and the Windows build; `cargo xtask ci` runs it"]
fn joining_fighting_and_leaving_by_keys() {
    let mut pcs =
        vec![Pc::start("Ash", &Options::default(), "overlay = false\nhost = true"), Pc::start("Birch", &window(), "")];
    wait(&mut pcs, "the overlay, and a code on the clipboard", |pcs, _| {
        pcs[1].log().contains("the overlay draws") && pcs[0].log().contains("on the clipboard")
    });
    run("xdotool", "mousemove 400 400 click 1");
    press(&mut pcs, &["F8", "Down"]);
    screenshot("overlay-menu");
    press(&mut pcs, &["x"]);
    wait(&mut pcs, "the join", |pcs, _| pcs[1].log().contains("Entered: "));

    let click_the_box = ["mousemove 1000 437", "mousedown 1", "mouseup 1"].map(String::from);
    act(&mut pcs, click_the_box.clone().into_iter().chain(["type 😀".into()]));
    press(&mut pcs, &["h", "i", "Return"]);
    wait(&mut pcs, "the chat on the host's bar", |_, games| games[0].messages.contains(&"Birch hi".into()));
    // Each new letter has the font made anew, and the overlay must go on drawing.
    act(
        &mut pcs,
        click_the_box.into_iter().chain("ソラ你好안녕".chars().map(|letter| format!("type --delay 300 {letter}"))),
    );
    press(&mut pcs, &["o", "k", "Return"]);
    wait(&mut pcs, "the second chat", |_, games| games[0].messages.iter().any(|line| line.ends_with("ok")));

    pcs[0].press(&[MENU, CROSS, CROSS]);
    wait(&mut pcs, "the proposal", |pcs, _| pcs[1].log().contains("Ash proposes"));
    press(&mut pcs, &["Down", "Up"]);
    screenshot("overlay-proposal");
    press(&mut pcs, &["x"]);
    wait(&mut pcs, "the pack", |_, games| games[1].enemies.len() == 6);
    pcs[0].order(&kh2_standin::Command::Hurt(999));
    wait(&mut pcs, "the fall", |pcs, _| pcs[1].log().contains("Ash is down"));
    press(&mut pcs, &["F8", "x"]);
    screenshot("overlay-fight");
    press(&mut pcs, &["F9"]);
    wait(&mut pcs, "the panic key", |pcs, _| pcs[0].log().contains("Birch left the party"));

    press(&mut pcs, &["c", "F8", "Down", "Down", "Down", "x"]);
    screenshot("overlay-recent");
    press(&mut pcs, &["c", "F8", "Up", "Up", "Up", "Up", "x", "x", "Down", "Down", "x"]);
    screenshot("overlay-settings");
}

#[test]
#[ignore = "needs Wine, Xvfb and the Windows build; `cargo xtask ci` runs it"]
fn going_to_a_friend_and_waiting_for_them_by_keys() {
    use kh2_standin::Command::{Door, Press, Truce, WalkTo};
    let mut pcs = vec![Pc::start("Ash", &Options::default(), "overlay = false\nhost = true")];
    wait(&mut pcs, "a code", |pcs, _| pcs[0].code().is_some());
    pcs.push(Pc::start("Birch", &window(), &format!("join = \"{}\"", pcs[0].code().unwrap())));
    wait(&mut pcs, "the join", |pcs, _| ["the overlay draws", "Entered: "].iter().all(|it| pcs[1].log().contains(it)));
    run("xdotool", "mousemove 400 400 click 1");
    pcs[0].press(&[MENU, DOWN, CROSS, CROSS]);
    wait(&mut pcs, "free travel", |pcs, _| pcs[1].log().contains("is experimental"));
    for command in [Truce(true), Door(1)].iter() {
        pcs[0].order(command);
    }
    pcs[1].order(&Door(3));
    wait(&mut pcs, "two doors", |pcs, games| {
        pcs[1].log().contains("only the host can take it") && games[0].settled && games[0].location[0] == 5
    });
    press(&mut pcs, &["F8", "Down", "Down", "x", "Down"]);
    screenshot("overlay-travel");
    press(&mut pcs, &["x"]);
    pcs[0].order(&WalkTo([0.0, 900.0]));
    wait(&mut pcs, "the host's pack", |_, games| games[1].enemies.len() == 4);
    pcs[0].order(&Press(0x8));
    wait(&mut pcs, "the pause", |pcs, _| pcs[1].log().contains("Paused by Ash"));
    press(&mut pcs, &["Up"]);
    screenshot("overlay-pause");
}

#[test]
#[ignore = "needs Wine, Xvfb and the Windows build; `cargo xtask ci` runs it"]
fn reconnecting_and_rejoining_by_keys() {
    let mut pcs = vec![Pc::start("Ash", &Options::default(), "overlay = false\nhost = true")];
    wait(&mut pcs, "a code", |pcs, _| pcs[0].code().is_some());
    pcs.push(Pc::start("Birch", &window(), &format!("join = \"{}\"", pcs[0].code().unwrap())));
    let draws_and =
        |words| move |pcs: &[Pc], _: &[_]| ["the overlay draws", words].iter().all(|it| pcs[1].log().contains(it));
    wait(&mut pcs, "the join", draws_and("Entered: "));
    let birch = pcs.remove(1).kill().restart_at_the_title();
    pcs.push(birch);
    wait(&mut pcs, "the offer", draws_and("last ended in a party"));
    run("xdotool", "mousemove 400 400 click 1");
    press(&mut pcs, &["F8", "Down"]);
    screenshot("overlay-rejoin");
    press(&mut pcs, &["x"]);
    pcs[1].order(&kh2_standin::Command::Load);
    wait(&mut pcs, "the return", draws_and("Entered: "));

    let ash = pcs.remove(0).kill();
    wait(&mut pcs, "the silence", |pcs, _| pcs[0].log().contains("Looking for the party"));
    let frame = pcs[0].status().frames;
    wait(&mut pcs, "the panel to take its size", |_, games| games[0].frames > frame + 4);
    screenshot("overlay-reconnecting");
    wait(&mut pcs, "the succession", |pcs, _| pcs[0].log().contains("Birch hosts the party now"));
    pcs.insert(0, ash.restart_at_the_title());
    crate::crashes::rejoin(&mut pcs, 0);
    wait(&mut pcs, "the host's return", |pcs, _| pcs[0].log().contains("Entered: "));
    press(&mut pcs, &["F8", "Up", "Up"]);
    screenshot("overlay-hosting");
    press(&mut pcs, &["x"]);
    wait(&mut pcs, "the party's end", |pcs, _| pcs[0].log().contains("The host ended the party"));
}

#[test]
#[ignore = "needs Wine, Xvfb and the Windows build; `cargo xtask ci` runs it"]
fn a_realms_account_by_keys() {
    let folder = tempfile::tempdir().unwrap();
    let realm = Realm::start(folder.path());
    let join = format!("join = \"{}\"", realm.code);
    let mut pcs = vec![
        Pc::start("Ash", &Options::default(), &format!("overlay = false\n{join}")),
        Pc::start("Birch", &window(), &join),
    ];
    wait(&mut pcs, "both in the plaza", |pcs, games| {
        pcs[1].log().contains("the overlay draws") && games.iter().all(|game| game.settled && soras(game) == 1)
    });
    run("xdotool", "mousemove 400 400 click 1");
    press(&mut pcs, &["F8", "x"]);
    screenshot("overlay-realm");
    press(&mut pcs, &["Up", "Up", "x", "Down", "x", "Down", "x"]);
    screenshot("overlay-realm-account");
    press(&mut pcs, &["Down", "Down", "x"]);
    wait(&mut pcs, "the export", |pcs, _| pcs[1].log().contains("realm-account.json"));
}

#[test]
#[ignore = "needs Wine, Xvfb and the Windows build; `cargo xtask full` runs it"]
fn matrix_with_it_turned_off_nothing_is_drawn() {
    let mut pcs = [Pc::start("Ash", &window(), "turn_off = [\"overlay\"]")];
    wait(&mut pcs, "the information bar", |_, games| !games[0].messages.is_empty());
    assert!(!comes_true(&mut pcs, Duration::from_secs(5), |pcs, _| pcs[0].log().contains("the overlay draws")));
}

#[test]
#[ignore = "needs Wine, Xvfb and the Windows build; `cargo xtask ci` runs it"]
fn the_start_after_a_crash_names_its_cause_and_goes_on_without_it() {
    let mut pcs = vec![Pc::start("Ash", &Options::default(), "overlay = false\nhost = true")];
    wait(&mut pcs, "a code", |pcs, _| pcs[0].code().is_some());
    let code = pcs[0].code().unwrap();
    pcs.push(Pc::start("Birch", &window(), &format!("join = \"{code}\"")));
    wait(&mut pcs, "the join", |pcs, games| pcs[1].log().contains("Entered: ") && games.iter().all(|it| it.settled));

    let guest = pcs.pop().unwrap().crash_in(Function::RequestRoom, || pcs[0].order(&kh2_standin::Command::Door(1)));
    pcs.push(guest.restart_at_the_title());
    wait(&mut pcs, "the overlay", |pcs, _| pcs[1].log().contains("the overlay draws"));
    assert!(pcs[1].log().contains("last crashed in this part of co-op: travel."), "{}", pcs[1].log());
    run("xdotool", "mousemove 400 400 click 1");
    press(&mut pcs, &["Down", "Up"]);
    screenshot("overlay-crash");
    press(&mut pcs, &["x"]);
    crate::crashes::rejoin(&mut pcs, 1);
    wait(&mut pcs, "the host to be told", |pcs, _| {
        pcs[0].log().contains("Birch plays without this part of co-op: travel.")
    });
}

#[test]
#[ignore = "needs Wine, Xvfb and the Windows build; `cargo xtask full` runs it"]
fn matrix_a_save_that_was_played_without_the_mod_is_asked_about() {
    let birch = Pc::start("Birch", &window(), "");
    let seen = birch.data().join("saves/playthroughs.json");
    let ended = birch.quit();
    let earlier_game = serde_json::json!({ "version": 1, "saves": [{ "playthrough": 7, "world_times": vec![0; 19] }] });
    std::fs::create_dir_all(seen.parent().unwrap()).unwrap();
    std::fs::write(&seen, earlier_game.to_string()).unwrap();

    let mut pcs = vec![Pc::start("Ash", &Options::default(), "overlay = false"), ended.restart_at_the_title()];
    pcs[1].order(&kh2_standin::Command::Load);
    wait(&mut pcs, "the load", |pcs, games| pcs[1].log().contains("the overlay draws") && games[1].settled);
    run("xdotool", "mousemove 400 400 click 1");
    press(&mut pcs, &["Down", "Up"]);
    screenshot("overlay-which-game");
    press(&mut pcs, &["x"]);
    let games = || {
        let stored: serde_json::Value = serde_json::from_slice(&std::fs::read(&seen).unwrap()).unwrap();
        Vec::from_iter(stored["saves"].as_array().unwrap().iter().map(|save| save["playthrough"].as_u64()))
    };
    wait(&mut pcs, "the answer to be stored", |_, _| games() == [Some(7); 2]);
}
