//! Fuzzing. A crash leaves its input in `fuzz/artifacts`.

use anyhow::Result;

use crate::shell::{Run, cargo, command};
use crate::windows::tools;

const TARGETS: [&str; 4] = ["wire", "invite", "save", "layout"];

/// No sanitizer is used, as these crates have no unsafe code, so stable Rust will do.
pub(crate) fn run(minutes: u32) -> Result<()> {
    let home = tools()?.join("cargo-fuzz");
    let program = home.join("bin/cargo-fuzz");
    if !program.exists() {
        cargo("install --debug cargo-fuzz --root").arg(&home).run()?;
    }
    let seconds = 60 * minutes;
    let fuzz = |target| {
        command(&program, &format!("run --sanitizer none {target} -- -max_total_time={seconds} -timeout=10")).run()
    };
    TARGETS.into_iter().try_for_each(fuzz)
}
