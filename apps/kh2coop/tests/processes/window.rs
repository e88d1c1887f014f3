//! The window, with real key presses.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::process::{Process, until};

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
