//! The menu's page, with real clicks.

use std::process::Command;
use std::time::{Duration, Instant};

use super::deck::{Deck, ME, alone};
use super::save_files::{level, save};
use crate::process::Process;
use crate::window::Display;

/// Places in a window of 1280 by 720.
const PAGE: &str = "290 445";
const INSTALL: &str = "156 136";
const UNINSTALL: &str = "248 136";
const PROMOTE: &str = "920 165";
const CONFIRM: &str = "812 249";
const FIRST_RESTORE: &str = "1115 348";

#[test]
#[ignore = "needs root, Xvfb, xdotool and a Vulkan driver; `cargo xtask ci` runs it"]
fn clicks_install_restore_promote_and_uninstall_needs_xvfb() {
    let deck = Deck::new();
    let display = Display::start();
    save(&deck.solo(ME), 10, 2);
    deck.play_coop(ME, 12, 3);
    // Its backup will be dated last in the list, so no button moves.
    save(&deck.solo(ME), 5, 1);
    // The page installs the package that is beside the program.
    let program = deck.package.with_file_name("kh2coop");
    // A copy made here could still be open in a child of another test, and then not be run.
    assert!(Command::new("cp").arg(env!("CARGO_BIN_EXE_kh2coop")).arg(&program).status().unwrap().success());
    let command = deck.confine(alone(&program));
    let _window = Process::start_as(command, Some(&display.name), &deck.home.join("arena"), &[]);
    display.xdotool("search --sync --onlyvisible --name kh2coop windowfocus --sync");

    // A button takes no click while a job runs, and one that has done its work does nothing more.
    let click_until = |places: &[&str], done: &dyn Fn() -> bool| {
        let deadline = Instant::now() + Duration::from_secs(120);
        for place in places.iter().cycle().take_while(|_| !done()) {
            assert!(Instant::now() < deadline, "clicking {places:?} did nothing");
            display.xdotool(&format!("mousemove {place} click 1"));
        }
    };
    let installed = || deck.manager.folder.join("mods/kh2/kh2coop/kh2coop.dll").exists();
    click_until(&[PAGE, INSTALL], &installed);
    click_until(&[FIRST_RESTORE], &|| level(&deck.solo(ME)) == 10);
    click_until(&[PROMOTE, CONFIRM], &|| level(&deck.solo(ME)) == 12);
    click_until(&[UNINSTALL], &|| !installed());
}
