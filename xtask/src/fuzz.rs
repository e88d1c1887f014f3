//! Fuzzing. A crash leaves its input in `fuzz/artifacts`.

use anyhow::Result;

use crate::shell::{Run, both, cargo, command};
use crate::windows::tools;

/// A target uses one core.
const PAIRS: [(&str, &str); 3] = [("wire", "invite"), ("snapshot", "shared"), ("save", "layout")];

/// No sanitizer is used, as these crates have no unsafe code, so stable Rust will do.
pub(crate) fn run(minutes: u32) -> Result<()> {
    let home = tools()?.join("cargo-fuzz");
    let program = home.join("bin/cargo-fuzz");
    if !program.exists() {
        // Its newest dependencies may need a newer Rust than ours.
        cargo("install --debug --locked cargo-fuzz@0.13.2 --root").arg(&home).run()?;
    }
    let limits = format!("-max_total_time={} -timeout=10 -verbosity=0 -print_final_stats=1", 60 * minutes);
    let cargo_fuzz = |arguments: &str| command("nice", "").arg(&program).args(arguments.split(' ')).run();
    let fuzz = |target| cargo_fuzz(&format!("run --sanitizer none {target} -- {limits}"));
    cargo_fuzz("build --sanitizer none")?;
    PAIRS.into_iter().try_for_each(|(one, other)| both(|| fuzz(one), || fuzz(other)))
}
