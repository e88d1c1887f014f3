//! Running other programs.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

pub(crate) fn target_dir() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// `program` with the words of `arguments`, in the workspace's root.
pub(crate) fn command(program: impl AsRef<std::ffi::OsStr>, arguments: &str) -> Command {
    let mut command = Command::new(program);
    command.args(arguments.split_whitespace()).current_dir(root());
    // These describe xtask itself. Build scripts that watch them would run again for every task.
    let describes_xtask = |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(describes_xtask)) {
        command.env_remove(name);
    }
    command
}

pub(crate) fn cargo(arguments: &str) -> Command {
    command("cargo", arguments)
}

/// Runs the two at once, each to its end.
pub(crate) fn both(one: impl FnOnce() -> Result<()> + Send, other: impl FnOnce() -> Result<()>) -> Result<()> {
    std::thread::scope(|scope| {
        let one = scope.spawn(one);
        let other = other();
        one.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(other)
    })
}

/// A filter that selects no test would pass. `targets` are cargo's options for which to build.
pub(crate) fn require_tests(targets: &str, filter: &str) -> Result<()> {
    let mut list = cargo(&format!("test --workspace --locked {targets} -- --list {filter}"));
    let listed = list.stderr(Stdio::inherit()).output()?;
    ensure!(listed.status.success(), "the tests could not be built");
    ensure!(
        String::from_utf8(listed.stdout)?.lines().any(|line| line.ends_with(": test")),
        "no test matches `{filter}`"
    );
    Ok(())
}

/// A display for as long as the first value lives, and its name.
pub(crate) fn xvfb(size: &str) -> Result<(Running, String)> {
    let mut xvfb =
        command("Xvfb", &format!("-displayfd 1 -screen 0 {size}x24 -nolisten tcp")).stdout(Stdio::piped()).start()?;
    let number =
        BufReader::new(xvfb.0.stdout.take().context("no pipe")?).lines().next().context("Xvfb did not start")??;
    Ok((xvfb, format!(":{number}")))
}

pub(crate) trait Run {
    /// Runs it to its end, which must be a success.
    fn run(&mut self) -> Result<()>;
    fn start(&mut self) -> Result<Running>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let words: Vec<_> =
            [self.get_program()].into_iter().chain(self.get_args()).map(|word| word.to_string_lossy()).collect();
        let line = words.join(" ");
        eprintln!("$ {line}");
        let start = Instant::now();
        ensure!(self.start()?.0.wait()?.success(), "`{line}` failed");
        eprintln!("$ took {} s", start.elapsed().as_secs());
        Ok(())
    }

    fn start(&mut self) -> Result<Running> {
        let child = self
            .spawn()
            .with_context(|| format!("could not start {}; .ci/packages installs it", self.get_program().display()))?;
        Ok(Running(child))
    }
}

/// A process that ends with this value.
pub(crate) struct Running(pub(crate) Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}
