//! The menu's page, with real clicks.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;
use std::time::{Duration, Instant};

use super::deck::{Deck, ME, alone, text, write};
use super::save_files::{level, save};
use crate::process::Process;
use crate::window::Display;

/// Places in a window of 1280 by 720.
const PAGE: &str = "290 445";
const PAGE_WHEN_PAUSED: &str = "570 508";
const SAVES: &str = "862 136";
const PROMOTE: &str = "840 179";
const CONFIRM: &str = "752 263";
const FIRST_RESTORE: &str = "1116 362";
const PATH_FIELD: &str = "900 167";
const USE_THIS_FOLDER: &str = "185 208";
/// Each of these is there in one state of the checklist.
const BROWSE: &str = "178 393";
const INSTALL: &str = "172 354";
const START_GAME: &str = "190 374";
/// These are where they are while the mod is installed, but not built.
const CHECK_AGAIN: &str = "192 393";
const MAKE_A_REPORT: &str = "440 450";
const DETAILS: &str = "165 494";
const UNINSTALL: &str = "325 538";
/// Of the box under the checklist, which holds the next step.
const STEP_FILL: [u8; 3] = [0x2c, 0x22, 0x42];

/// The desktop's opener is a script that notes what it is asked to open, in `opened` in the home folder.
fn open_window(deck: &Deck, display: &Display, arguments: &[&str]) -> Process {
    // The page installs the package that is beside the program.
    let program = deck.package.with_file_name("kh2coop");
    let opener = deck.home.join("bin/xdg-open");
    write(deck.home.join("bin/script"), "#!/bin/sh\necho \"$1\" >> \"$HOME/opened\"\n");
    // A copy made here could still be open in a child of another test, and then not be run.
    for (from, to) in [(env!("CARGO_BIN_EXE_kh2coop").into(), &program), (deck.home.join("bin/script"), &opener)] {
        assert!(Command::new("install").arg(from).arg(to).status().unwrap().success());
    }
    let mut command = deck.confine(alone(&program));
    command.env("PATH", format!("{}:{}", text(&deck.home.join("bin")), std::env::var("PATH").unwrap()));
    let window = Process::start_as(command, Some(&display.name), &deck.home.join("arena"), arguments);
    display.xdotool("search --sync --onlyvisible --name kh2coop windowfocus --sync");
    window
}

fn has_opened(deck: &Deck, target: &str) -> bool {
    fs::read_to_string(deck.home.join("opened")).unwrap_or_default().contains(target)
}

fn click(place: &str) -> String {
    format!("mousemove {place} click 1 sleep 0.3")
}

/// A button takes no click while a job runs, and one that has done its work does nothing more.
fn repeat_until(display: &Display, inputs: &[String], done: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    for input in inputs.iter().cycle().take_while(|_| !done()) {
        assert!(Instant::now() < deadline, "{inputs:?} did nothing");
        display.xdotool(input);
    }
}

/// No other click may come before the page shows, because on the title screen it would start a game.
fn open_page(display: &Display) {
    let shows_next_step = || display.columns_with(STEP_FILL).len() > 1000;
    repeat_until(display, &[click(PAGE)], shows_next_step);
}

#[test]
#[ignore = "needs root, Xvfb, xdotool, ImageMagick and a Vulkan driver; `cargo xtask ci` runs it"]
fn clicks_install_restore_promote_report_and_uninstall_needs_xvfb() {
    let deck = Deck::new();
    let display = Display::start();
    save(&deck.solo(ME), 10, 2);
    deck.play_coop(ME, 12, 3);
    // Its backup will be dated last in the list, so no button moves.
    save(&deck.solo(ME), 5, 1);
    let _window = open_window(&deck, &display, &["--graphics", "low"]);
    open_page(&display);

    let installed = || deck.manager.mods_folder.join("kh2coop/kh2coop.dll").exists();
    repeat_until(&display, &[click(INSTALL)], installed);
    repeat_until(&display, &[SAVES, FIRST_RESTORE].map(click), || level(&deck.solo(ME)) == 10);
    repeat_until(&display, &[PROMOTE, CONFIRM].map(click), || level(&deck.solo(ME)) == 12);
    repeat_until(&display, &[click(MAKE_A_REPORT)], || has_opened(&deck, "kh2coop/kh2/reports"));
    repeat_until(&display, &[CHECK_AGAIN, DETAILS, DETAILS, DETAILS, UNINSTALL].map(click), || !installed());
}

#[test]
#[ignore = "needs root, Xvfb, xdotool, ImageMagick and a Vulkan driver; `cargo xtask ci` runs it"]
fn a_chosen_folder_outlives_a_restart_and_the_pause_menu_starts_the_game_needs_xvfb() {
    let deck = Deck::ready();
    fs::remove_file(deck.home.join("SD карта/steamapps/appmanifest_2552430.acf")).unwrap();
    // A path with no spaces is easier to type.
    let link = deck.home.with_file_name("steamapps/common/KH");
    fs::create_dir_all(link.parent().unwrap()).unwrap();
    symlink(&deck.game, &link).unwrap();

    let display = Display::start();
    let window = open_window(&deck, &display, &["--graphics", "low"]);
    open_page(&display);
    let choose = [
        click(BROWSE),
        click(PATH_FIELD),
        "key ctrl+a sleep 0.3".into(),
        format!("type {}", text(&link)),
        click(USE_THIS_FOLDER),
    ];
    let stored = || fs::read_to_string(deck.home.join("arena/kh2-folders.json")).unwrap_or_default();
    repeat_until(&display, &choose, || stored().contains(&format!("\"{}\"", text(&link))));
    drop(window);

    let display = Display::start();
    // The first window's process may hold the data folder's lock for a moment longer.
    crate::process::until("the lock", || coop_disk::lock(&deck.home.join("arena")).is_ok());
    let _window = open_window(&deck, &display, &["host", "--graphics", "low"]);
    let mut start = vec!["key Escape sleep 0.5".into(), click(PAGE_WHEN_PAUSED)];
    start.extend([START_GAME; 15].map(click));
    repeat_until(&display, &start, || has_opened(&deck, "steam://rungameid/2552430"));
}
