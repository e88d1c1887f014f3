//! The DLL and the stand-in, under Wine, in a network namespace with no way out.

use std::path::PathBuf;

use anyhow::Result;

use crate::build::{self, Profile};
use crate::dist;
use crate::shell::{Run, cargo, command, require_tests};
use crate::windows::tools;

/// Runs the Wine tests that the words of `filter` select.
pub(crate) fn test(profile: Profile, filter: &str) -> Result<()> {
    WineTests::prepare(profile)?.run(filter)
}

/// All that needs no build for Linux. Returns the stand-in's DLL.
pub(crate) fn build(profile: Profile) -> Result<PathBuf> {
    command("bash", ".ci/wine").arg(tools()?).run()?;
    build::stand_in(profile)
}

pub(crate) struct WineTests {
    dist: PathBuf,
    stand_in: PathBuf,
}

impl WineTests {
    pub(crate) fn prepare(profile: Profile) -> Result<Self> {
        let stand_in = build(profile)?;
        let dist = dist::make(profile)?;
        cargo("build --locked --workspace --bin kh2coop-server --test wine").run()?;
        Ok(Self { dist, stand_in })
    }

    pub(crate) fn run(&self, filter: &str) -> Result<()> {
        let test = "test --locked --workspace --test wine";
        require_tests("--test wine", &format!("--ignored {filter}"))?;
        // With no Unix socket file, the display too exists only in the namespace.
        let script = format!(
            "Xvfb :7 -screen 0 1280x720x24 -nolisten tcp -nolisten unix -nolock -noreset & trap 'kill $!' EXIT
         export DISPLAY=:7; for try in $(seq 100); do xdotool getmouselocation >/dev/null 2>&1 && break; sleep 0.1; done
         cargo {test} --offline -- --ignored --nocapture --test-threads 1 {filter}"
        );
        let mut isolated = command(tools()?.join("isolated"), "bash -c");
        isolated.arg(script).env("KH2COOP_WINE", tools()?.join("wine"));
        isolated.env("KH2COOP_DIST", &self.dist).env("KH2COOP_HOST_DLL", &self.stand_in).run()
    }
}
