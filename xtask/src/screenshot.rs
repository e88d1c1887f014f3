//! The README's picture: the demo's boss fight, under Xvfb.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::shell::{Run, cargo, command, target_dir, xvfb};

/// The enemies that three players meet before the boss.
const KILLS_BEFORE_THE_BOSS: usize = 16;
const INTO_THE_BOSS_FIGHT: Duration = Duration::from_millis(2600);

pub(crate) fn take() -> Result<()> {
    cargo("build --locked").run()?;
    let (_xvfb, display) = xvfb("1920x1080")?;

    // Drawn large and scaled down, as software rendering has no anti-aliasing.
    let mut demo = command(target_dir().join("debug/kh2coop"), "demo --bot --json");
    let mut demo = demo
        .env("DISPLAY", &display)
        .env_remove("WAYLAND_DISPLAY")
        .env("WINIT_X11_SCALE_FACTOR", "1.5")
        .stdout(Stdio::piped())
        .start()?;
    let lines = BufReader::new(demo.0.stdout.take().context("no pipe")?).lines().map_while(Result::ok);
    lines
        .filter(|line| line.contains("\"enemy_died\""))
        .nth(KILLS_BEFORE_THE_BOSS - 1)
        .context("the demo ended early")?;
    std::thread::sleep(INTO_THE_BOSS_FIGHT);
    command("import", "-window root -resize 1280x720 -quality 88 -strip docs/arena.jpg").env("DISPLAY", &display).run()
}
