//! A network namespace: one PC, or the inside of one switch.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::process::Process;

const NEEDS: &str = "these tests need root, and the packages in .ci/packages";

/// A program that ends with this value, or with its stdin if the test is killed.
pub(super) struct Daemon(Child);

impl Daemon {
    pub(super) fn start(command: &mut Command) -> Self {
        Self(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect(NEEDS))
    }

    /// What it prints.
    pub(super) fn lines(&mut self) -> impl Iterator<Item = String> + use<> {
        BufReader::new(self.0.stdout.take().unwrap()).lines().map_while(Result::ok)
    }

    pub(super) fn assert_running(&mut self) {
        assert_eq!(self.0.try_wait().unwrap(), None, "{NEEDS}");
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// It has no name, so the kernel removes it, and its devices, with its last process.
pub(super) struct Namespace(Daemon);

impl Namespace {
    pub(super) fn new() -> Self {
        let mut keeper = Daemon::start(Command::new("unshare").args(["--net", "sh", "-c", "echo inside; exec cat"]));
        // Until it speaks, its namespace may still be the machine's own.
        let mut line = String::new();
        BufReader::new(keeper.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        assert_eq!(line, "inside\n", "{NEEDS}");
        let namespace = Self(keeper);
        namespace.run("ip link set dev lo up");
        namespace
    }

    /// What `ip` takes after `netns`.
    pub(super) fn id(&self) -> u32 {
        self.0.0.id()
    }

    /// The words of `line`, as a command that runs inside.
    pub(super) fn command(&self, line: &str) -> Command {
        let mut command = Command::new("nsenter");
        command.arg(format!("--net=/proc/{}/ns/net", self.id())).arg("--").args(line.split_whitespace());
        command
    }

    /// Runs each line, which must succeed, and returns what they printed.
    pub(super) fn run(&self, lines: &str) -> String {
        let run = |line: &str| {
            let output = self.command(line).output().expect(NEEDS);
            assert!(output.status.success(), "{line}: {}{NEEDS}", String::from_utf8_lossy(&output.stderr));
            String::from_utf8(output.stdout).unwrap()
        };
        lines.lines().map(run).collect()
    }

    /// Starts `kh2coop`, headless and with direct addresses only.
    pub(super) fn play(&self, root: &Path, name: &str, arguments: &[&str]) -> Process {
        self.play_on("lan", root, name, arguments)
    }

    pub(super) fn play_on(&self, network: &str, root: &Path, name: &str, arguments: &[&str]) -> Process {
        let mut command = self.command("");
        command.arg(env!("CARGO_BIN_EXE_kh2coop"));
        let arguments = [arguments, &["--name", name, "--headless", "--network", network]].concat();
        Process::start_as(command, None, &root.join(name), &arguments)
    }

    /// Starts `kh2coop-server` with no settings.
    pub(super) fn serve(&self, folder: &Path) -> Process {
        let program = Path::new(env!("CARGO_BIN_EXE_kh2coop")).with_file_name("kh2coop-server");
        assert!(program.exists(), "build it first: cargo build --workspace");
        let mut command = self.command("");
        command.arg(program);
        Process::start_as(command, None, folder, &["--network", "internet"])
    }
}
