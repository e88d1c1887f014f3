//! The window, with real key presses.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::coming_back::{NAMES, play_an_evening};
use crate::process::{Process, until, with};

/// Of the title screen's largest button, and of the party panel's MP bars.
const GOLD: [u8; 3] = [0xff, 0xcf, 0x56];
const BLUE: [u8; 3] = [0x5f, 0xb4, 0xff];
/// Places in a window of 1280 by 720.
const SETTINGS: &str = "290 495";
const INVERT_LEFT_AND_RIGHT: &str = "545 290";
const SMALLER: &str = "850 214";
const GAME_TAB: &str = "458 146";
const KEYS_TAB: &str = "822 146";
const ATTACK_KEY: &str = "494 484";
const PLAY_AGAIN: &str = "290 335";

pub(crate) struct Display {
    xvfb: Child,
    pub(crate) name: String,
}

impl Display {
    pub(crate) fn start() -> Self {
        let arguments = "-displayfd 1 -screen 0 1280x720x24 -nolisten tcp".split(' ');
        let mut xvfb =
            Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).spawn().expect("Xvfb is not installed");
        let name = format!(":{}", BufReader::new(xvfb.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        Self { xvfb, name }
    }

    pub(crate) fn xdotool(&self, arguments: &str) {
        assert!(
            Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.name).status().unwrap().success()
        );
    }

    fn open(&self, folder: &std::path::Path, arguments: &[&str]) -> Process {
        let window = Process::start_on(Some(&self.name), folder, &[arguments, &["--graphics", "low"]].concat());
        self.xdotool("search --sync --onlyvisible --name kh2coop windowfocus --sync");
        window
    }

    fn click(&self, place: &str) {
        self.xdotool(&format!("mousemove {place} sleep 0.3 click 1 sleep 0.7"));
    }

    /// The column of each pixel that has `colour`, among the 260 columns on the left.
    pub(crate) fn columns_with(&self, colour: [u8; 3]) -> Vec<usize> {
        let arguments = "-window root -crop 260x720+0+0 -depth 8 rgb:-".split(' ');
        let picture = Command::new("import").args(arguments).env("DISPLAY", &self.name).output().unwrap().stdout;
        let pixels = picture.chunks(3).enumerate().filter(|(_, pixel)| *pixel == colour);
        pixels.map(|(index, _)| index % 260).collect()
    }

    /// Waits until `colour` is on the left, and returns the last column that has it.
    fn right_edge_of(&self, colour: [u8; 3]) -> usize {
        let mut edge = None;
        until("the window's picture", || {
            edge = self.columns_with(colour).into_iter().max();
            edge.is_some()
        });
        edge.unwrap()
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.xvfb.kill().ok();
        self.xvfb.wait().ok();
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver; `cargo xtask ci` runs it"]
fn keys_walk_a_guest_into_the_gate_and_a_fight_needs_xvfb() {
    let root = tempfile::tempdir().unwrap();
    let display = Display::start();
    let (mut host, code) = Process::host(&root.path().join("host"), &["--bot"]);
    let mut guest = Process::start_on(
        Some(&display.name),
        &root.path().join("guest"),
        &["join", &code, "--name", "Birch", "--graphics", "low"],
    );
    guest.wait("joined");
    display.xdotool("search --sync --onlyvisible --name kh2coop windowfocus --sync");

    // The gate is ahead, and a little to the right of the second seat.
    let x = |state: &serde_json::Value| state["members"][1]["position"][0].as_f64().unwrap();
    until("the way to the gate", || {
        let x = x(&host.state_when(|state| state["members"][1]["zone"] == "hideout"));
        let key = if x > 0.0 { "d" } else { "a" };
        if x.abs() > 60.0 {
            display.xdotool(&format!("keydown {key} sleep 0.08 keyup {key} sleep 0.4"));
        }
        x.abs() <= 60.0
    });
    display.xdotool("keydown w");
    assert_eq!(host.wait("proposal")["name"], "Birch");
    display.xdotool("keyup w");
    until("the clearing", || {
        display.xdotool("key --delay 120 1 2 j j j 3");
        host.state_when(|_| true);
        !host.all("encounter_cleared", "damage").is_empty()
    });
    let result = host.nth(1, "encounter_cleared");
    assert!(result["damage"][1]["damage"].as_u64() > Some(0), "{result}");
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a Vulkan driver; `cargo xtask ci` runs it"]
fn a_new_key_an_inverted_camera_and_a_smaller_scale_outlive_a_restart_needs_xvfb() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("guest");
    let display = Display::start();
    let window = display.open(&folder, &[]);
    display.right_edge_of(GOLD);
    let set = |setting: &dyn Fn(&str) -> bool, places: &[&str], key: Option<&str>| {
        until("the setting", || {
            let is_set = setting(&std::fs::read_to_string(folder.join("settings.toml")).unwrap_or_default());
            if !is_set {
                for place in places {
                    display.click(place);
                }
                display.xdotool(&format!("key {} sleep 2", key.unwrap_or("F1")));
            }
            is_set
        });
    };
    set(&|file| file.contains("invert_left_and_right = true"), &[SETTINGS, INVERT_LEFT_AND_RIGHT], None);
    set(&|file| file.contains("attack = [\"F\""), &[KEYS_TAB, ATTACK_KEY], Some("f"));
    set(&|file| !file.contains("scale = 100"), &[GAME_TAB, SMALLER], None);
    drop(window);

    let display = Display::start();
    let (mut host, code) = Process::host(&root.path().join("host"), &[]);
    let mut guest = display.open(&folder, &["join", &code]);
    guest.wait("joined");
    assert!(display.right_edge_of(BLUE) < 190, "at full scale the bars end at 205");

    let mut x = || host.state_when(with(2, "hideout"))["members"][1]["position"][0].as_f64().unwrap();
    let start = x();
    until("a step to the side", || {
        display.xdotool("keydown Right sleep 0.1 keyup Right keydown w sleep 0.2 keyup w sleep 0.3");
        (x() - start).abs() > 30.0
    });
    assert!(x() > start, "x runs to the left");

    host.type_line("/propose arena");
    guest.wait("proposal");
    until("a blow", || {
        display.xdotool("key --delay 120 y f f f");
        let state = host.state_when(|_| true);
        let is_hurt = |enemy: &serde_json::Value| enemy["hp"] != enemy["max_hp"];
        state["enemies"].as_array().unwrap().iter().any(is_hurt)
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a Vulkan driver; `cargo xtask ci` runs it"]
fn three_players_start_again_and_are_together_with_one_click_each_needs_xvfb() {
    let root = tempfile::tempdir().unwrap();
    play_an_evening(root.path());
    let displays = NAMES.map(|_| Display::start());
    // The host comes last.
    let mut windows = [2, 1, 0].map(|index| {
        let window = displays[index].open(&root.path().join(NAMES[index]), &["--name", NAMES[index]]);
        displays[index].right_edge_of(GOLD);
        displays[index].click(PLAY_AGAIN);
        window
    });
    for window in &mut windows {
        window.nth(2, "member_joined");
    }
}
