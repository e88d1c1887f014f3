//! Runs `kh2coop` and reads its events.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

#[cfg(unix)]
use nix::sys::signal::Signal;
use serde_json::Value;

/// Only a hang takes this long, however busy the machine.
const PATIENCE: Duration = Duration::from_secs(180);

#[cfg(unix)]
pub(crate) fn send_signal(child: &Child, signal: Signal) {
    let id = nix::unistd::Pid::from_raw(child.id().try_into().unwrap());
    nix::sys::signal::kill(id, signal).unwrap();
}

pub(crate) struct Process {
    child: Child,
    lines: Receiver<Value>,
    /// Every event read so far.
    pub(crate) seen: Vec<Value>,
}

pub(crate) fn kh2coop() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kh2coop"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

/// This game is in `zone`, and shows `count` players there.
pub(crate) fn with(count: usize, zone: &str) -> impl Fn(&Value) -> bool {
    move |state| {
        state["zone"] == zone
            && state["members"].as_array().unwrap().iter().filter(|it| it["zone"] == zone).count() == count
    }
}

/// For a condition that no event announces.
pub(crate) fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !holds() {
        assert!(Instant::now() < deadline, "gave up on {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub(crate) fn hear(player: &mut Process, words: &str) {
    while !player.wait("notice")["message"].as_str().unwrap().contains(words) {}
}

impl Process {
    pub(crate) fn start(folder: &Path, arguments: &[&str]) -> Self {
        Self::start_on(None, folder, &[arguments, &["--headless"]].concat())
    }

    pub(crate) fn start_on(display: Option<&str>, folder: &Path, arguments: &[&str]) -> Self {
        Self::start_as(kh2coop(), display, folder, arguments)
    }

    pub(crate) fn start_as(mut command: Command, display: Option<&str>, folder: &Path, arguments: &[&str]) -> Self {
        command.envs(display.map(|name| ("DISPLAY", name))).args(arguments).args(["--json", "--data-dir"]).arg(folder);
        if !arguments.contains(&"--network") {
            command.args(["--network", "local"]);
        }
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(serde_json::from_str(&line).unwrap()))
        });
        Self { child, lines, seen: Vec::new() }
    }

    /// A host and its code.
    pub(crate) fn host(folder: &Path, arguments: &[&str]) -> (Self, String) {
        let mut host = Self::start(folder, &[&["host"], arguments].concat());
        let code = host.wait("invite")["code"].as_str().unwrap().to_owned();
        host.wait("joined");
        (host, code)
    }

    pub(crate) fn guest(folder: &Path, code: &str, arguments: &[&str]) -> Self {
        let mut guest = Self::start(folder, &[&["join", code], arguments].concat());
        guest.wait("joined");
        guest
    }

    #[cfg(target_os = "linux")]
    pub(crate) fn id(&self) -> u32 {
        self.child.id()
    }

    #[cfg(unix)]
    pub(crate) fn signal(&self, signal: Signal) {
        send_signal(&self.child, signal);
    }

    /// How it ended.
    #[cfg(unix)]
    pub(crate) fn status(&mut self) -> std::process::ExitStatus {
        self.child.wait().unwrap()
    }

    pub(crate) fn type_line(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    pub(crate) fn close_stdin(&mut self) {
        self.child.stdin = None;
    }

    /// The next event of this kind.
    pub(crate) fn wait(&mut self, kind: &str) -> Value {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let event = self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            let event = event.unwrap_or_else(|error| panic!("no {kind} ({error}) after {:?}", self.seen));
            self.seen.push(event.clone());
            if event["event"] == kind {
                return event;
            }
        }
    }

    /// `None` if it has ended with no more events.
    #[cfg(target_os = "linux")]
    pub(crate) fn next_event(&mut self) -> Option<Value> {
        let event = self.lines.recv_timeout(PATIENCE).ok()?;
        self.seen.push(event.clone());
        Some(event)
    }

    /// The `count`th event of this kind, even if it went by during another wait.
    pub(crate) fn nth(&mut self, count: usize, kind: &str) -> Value {
        loop {
            match self.seen.iter().filter(|event| event["event"] == kind).nth(count - 1) {
                Some(event) => return event.clone(),
                None => drop(self.wait(kind)),
            }
        }
    }

    /// Asks for the state until it `holds`.
    pub(crate) fn state_when(&mut self, holds: impl Fn(&Value) -> bool) -> Value {
        let deadline = Instant::now() + PATIENCE;
        loop {
            self.type_line("/state");
            let state = self.wait("state");
            self.seen.pop();
            if holds(&state) {
                return state;
            }
            assert!(Instant::now() < deadline, "still {state}");
        }
    }

    /// One field of every event of a kind so far, sorted.
    pub(crate) fn all(&self, kind: &str, field: &str) -> Vec<String> {
        let mut values: Vec<_> =
            self.seen.iter().filter(|event| event["event"] == kind).map(|event| event[field].to_string()).collect();
        values.sort();
        values
    }

    /// Waits for it to end, and returns its exit code and stderr.
    pub(crate) fn finish(&mut self) -> (Option<i32>, String) {
        self.seen.extend(std::iter::from_fn(|| self.lines.recv_timeout(PATIENCE).ok()));
        assert_eq!(self.lines.try_recv(), Err(std::sync::mpsc::TryRecvError::Disconnected), "it did not end");
        let mut stderr = String::new();
        self.child.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        (self.child.wait().unwrap().code(), stderr)
    }

    /// With SIGKILL. What it had said by then is kept.
    pub(crate) fn kill(&mut self) {
        self.child.kill().unwrap();
        self.finish();
    }

    pub(crate) fn quit(&mut self) {
        self.type_line("/quit");
        assert_eq!(self.finish(), (Some(0), String::new()));
    }

    /// It must exit 1 with one line on stderr, which is returned.
    pub(crate) fn failure(mut self) -> String {
        let (code, stderr) = self.finish();
        assert_eq!((code, stderr.lines().count()), (Some(1), 1), "{stderr}");
        stderr
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
