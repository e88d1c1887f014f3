//! A server whose disk is really full, or read-only.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

use nix::sys::signal::Signal;
use serde_json::Value;

use crate::folders::{copy_sample, tree};
use crate::party::write_profile;
use crate::process::{Process, until, with};
use crate::server::program;

/// A small disk in a mount namespace of its own, which goes when this does.
struct Disk {
    holder: Child,
    mount_point: tempfile::TempDir,
}

impl Disk {
    fn new() -> Self {
        let mount_point = tempfile::tempdir().unwrap();
        let script = r#"mount -t tmpfs -o size=16m tmpfs "$0" && echo mounted && exec cat"#;
        let mut command = Command::new("unshare");
        command.args(["--mount", "sh", "-c", script]).arg(mount_point.path());
        let mut holder = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        BufReader::new(holder.stdout.take().unwrap()).lines().next().expect("it needs root").unwrap();
        Self { holder, mount_point }
    }

    /// The disk, as this process can reach it.
    fn path(&self) -> PathBuf {
        format!("/proc/{}/root{}", self.holder.id(), self.mount_point.path().display()).into()
    }

    fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new("nsenter");
        command.args(["--mount", "--target", &self.holder.id().to_string()]).arg(program.as_ref());
        command
    }

    fn fill(&self) {
        let mut filler = File::options().create(true).append(true).open(self.path().join("filler")).unwrap();
        while filler.write_all(&[0; 4096]).is_ok() {}
    }

    fn free(&self) {
        fs::remove_file(self.path().join("filler")).unwrap();
    }

    fn spawn_server(&self) -> Process {
        Process::start_as(self.command(program()), None, self.mount_point.path(), &[])
    }

    /// A server, and its first party's code.
    fn start_server(&self) -> (Process, String) {
        let mut server = self.spawn_server();
        let code = server.wait("invite")["code"].as_str().unwrap().to_owned();
        (server, code)
    }

    fn order(&self, words: &[&str]) -> Output {
        self.command(program())
            .args(words)
            .args(["--json", "--data-dir"])
            .arg(self.mount_point.path())
            .output()
            .unwrap()
    }

    fn list(&self) -> Value {
        serde_json::from_slice(&self.order(&["list"]).stdout).unwrap()
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        self.holder.kill().ok();
        self.holder.wait().ok();
    }
}

#[test]
#[ignore = "needs root, for a disk of its own; `cargo xtask ci` runs it"]
fn an_order_and_a_stop_say_that_they_were_not_stored_needs_root() {
    let disk = Disk::new();
    let (mut server, _) = disk.start_server();
    disk.fill();
    let ban = disk.order(&["ban", &"ab".repeat(32)]);
    let message = String::from_utf8(ban.stderr).unwrap();
    assert_eq!(ban.status.code(), Some(1));
    assert!(message.contains("not stored") && message.contains("disk is full"), "{message}");

    server.signal(Signal::SIGTERM);
    let (status, log) = server.finish();
    assert_eq!(status, Some(1));
    assert!(log.lines().last().unwrap().contains("not stored"), "{log}");
}

#[test]
#[ignore = "needs root, for a disk of its own; `cargo xtask ci` runs it"]
fn a_leader_hears_that_a_ban_was_not_stored_and_it_is_once_there_is_room_needs_root() {
    let root = tempfile::tempdir().unwrap();
    let disk = Disk::new();
    let (mut server, code) = disk.start_server();
    let mut ash = Process::guest(&root.path().join("Ash"), &code, &["--name", "Ash"]);
    let mut birch = Process::guest(&root.path().join("Birch"), &code, &["--name", "Birch"]);
    ash.state_when(with(2, "hideout"));
    disk.fill();
    ash.type_line("/ban Birch");
    until("the answer", || {
        ash.state_when(|_| true);
        assert!(ash.all("notice", "message").iter().all(|notice| !notice.contains("banned")), "{:?}", ash.seen);
        ash.all("error", "message").iter().any(|error| error.contains("not stored"))
    });

    disk.free();
    until("the write", || disk.order(&["health"]).status.success());
    birch.kill();
    server.kill();
    let _server = disk.start_server();
    assert!(Process::start(&root.path().join("Birch"), &["join", &code]).failure().contains("banned"));
}

#[test]
#[ignore = "needs root, for a disk of its own; `cargo xtask ci` runs it"]
fn a_reality_that_cannot_be_stored_costs_no_shard_needs_root() {
    let root = tempfile::tempdir().unwrap();
    let disk = Disk::new();
    let (mut server, code) = disk.start_server();
    write_profile(root.path(), "Ash", 0, 1);
    let mut ash = Process::guest(&root.path().join("Ash"), &code, &[]);
    ash.state_when(with(1, "hideout"));
    disk.fill();
    ash.type_line("/propose reality");
    until("the run to begin, or to be turned down", || {
        let is_inside = ash.state_when(|_| true)["zone"] == "reality";
        is_inside
            || ash.seen.iter().any(|event| event["message"].as_str().is_some_and(|it| it.contains("could not store")))
    });
    assert_eq!(ash.all("zone_entered", "zone").iter().find(|zone| zone.contains("reality")), None);

    server.kill();
    disk.free();
    let _server = disk.start_server();
    ash.wait("joined");
    ash.state_when(|state| with(1, "hideout")(state) && state["profile"]["shards"] == 1);
}

#[test]
#[ignore = "needs root, for a disk of its own; `cargo xtask ci` runs it"]
fn a_take_over_that_runs_out_of_room_at_any_point_loses_nothing_needs_root() {
    let disk = Disk::new();
    copy_sample("server", &disk.path());
    disk.fill();
    let filler = File::options().write(true).open(disk.path().join("filler")).unwrap();
    // Each start has one more page than the last, until one gets as far as printing a code.
    let mut failures = 0;
    let _server = loop {
        let mut server = disk.spawn_server();
        if server.next_event().is_some() {
            break server;
        }
        let (status, log) = server.finish();
        assert!(status == Some(1) && log.contains("Check that the disk has room"), "{log}");
        failures += 1;
        filler.set_len(filler.metadata().unwrap().len() - 4096).unwrap();
    };
    assert!(failures > 5);
    let list = disk.list();
    assert_eq!((&list["parties"][0]["id"], list["banned"].as_array().unwrap().len()), (&"e4bb28f6".into(), 1));
}

#[test]
#[ignore = "needs root, for a disk of its own; `cargo xtask ci` runs it"]
fn a_read_only_disk_stops_the_server_with_that_reason_needs_root() {
    let disk = Disk::new();
    disk.start_server().0.kill();
    let before = tree(&disk.path());
    assert!(disk.command("mount").args(["-o", "remount,ro"]).arg(disk.mount_point.path()).status().unwrap().success());
    assert!(disk.spawn_server().failure().contains("Read-only file system"));
    assert!(tree(&disk.path()) == before);
}
