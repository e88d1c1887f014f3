//! Signals, and output that nobody reads.

use std::io::{BufRead, BufReader, Write};
use std::net::UdpSocket;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use coop_net::Invite;
use nix::sys::signal::Signal::{self, SIGHUP, SIGINT, SIGPIPE, SIGTERM};

use crate::process::{Process, hear, kh2coop, send_signal, until, with};

/// A process whose output the test deals with itself.
struct Unread(Child);

impl Unread {
    fn signal(&self, signal: Signal) {
        send_signal(&self.0, signal);
    }
}

impl Drop for Unread {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// The reading end, and a writing end that takes nothing more, as a terminal after Ctrl-S.
fn stalled_output() -> (UnixStream, OwnedFd) {
    let (reader, mut writer) = UnixStream::pair().unwrap();
    writer.set_nonblocking(true).unwrap();
    while writer.write(b"\n").is_ok() {}
    writer.set_nonblocking(false).unwrap();
    (reader, writer.into())
}

#[test]
fn a_signal_ends_the_wait_for_a_host_who_is_gone() {
    let root = tempfile::tempdir().unwrap();
    let (_, code) = Process::host(&root.path().join("host"), &[]);
    for (command, signal) in [("join", SIGINT), ("watch", SIGTERM)] {
        let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
        let invite = Invite { addresses: vec![silent.local_addr().unwrap()], ..code.parse().unwrap() };
        let mut guest = Process::start(&root.path().join(command), &[command, &invite.to_string()]);
        // More than are queued, so that a signal which waited its turn among them would never be seen.
        for _ in 0..100 {
            guest.type_line("/say hello");
        }
        silent.recv(&mut [0; 2000]).unwrap();

        guest.signal(signal);
        assert_eq!(guest.finish(), (None, String::new()));
        assert_eq!(guest.status().signal(), Some(signal as i32));
        assert!(guest.all("refused", "message").is_empty());
    }
}

#[test]
fn each_stop_signal_has_a_host_hand_the_party_over() {
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        let root = tempfile::tempdir().unwrap();
        let (mut host, code) = Process::host(&root.path().join("host"), &[]);
        let mut guest = Process::guest(&root.path().join("guest"), &code, &[]);
        host.state_when(with(2, "hideout"));
        host.signal(signal);
        assert_eq!(host.finish(), (Some(0), String::new()));
        guest.wait("invite");
    }
}

#[test]
fn a_signal_ends_the_demo_and_its_temporary_folder() {
    let temporary = tempfile::tempdir().unwrap();
    let mut command = kh2coop();
    command.args(["demo", "--headless"]).env("TMPDIR", temporary.path()).stdout(Stdio::piped());
    let mut demo = Unread(command.spawn().unwrap());
    let mut lines = BufReader::new(demo.0.stdout.take().unwrap()).lines();
    lines.next().unwrap().unwrap();
    demo.signal(SIGINT);
    assert!(lines.last().unwrap().unwrap().starts_with("3 players"));
    assert!(demo.0.wait().unwrap().success());
    assert_eq!(temporary.path().read_dir().unwrap().count(), 0);
}

#[test]
fn under_nohup_a_host_outlives_its_terminal() {
    let root = tempfile::tempdir().unwrap();
    let mut nohup = Command::new("nohup");
    nohup.arg(env!("CARGO_BIN_EXE_kh2coop"));
    let mut host = Process::start_as(nohup, None, &root.path().join("host"), &["host", "--headless"]);
    let code = host.wait("invite")["code"].as_str().unwrap().to_owned();
    host.signal(SIGHUP);
    let mut guest = Process::start(&root.path().join("guest"), &["join", &code]);
    guest.type_line("/quit");
    assert_eq!(guest.finish(), (Some(0), String::new()));
    host.state_when(with(1, "hideout"));
}

#[test]
fn a_command_whose_reader_has_gone_ends_quietly() {
    let home = tempfile::tempdir().unwrap();
    for words in [&["doctor", "--network", "local"][..], &["repair"]] {
        let (_reader, writer) = UnixStream::pair().unwrap();
        writer.shutdown(std::net::Shutdown::Write).unwrap();
        let mut command = kh2coop();
        command.args(words).arg("--data-dir").arg(home.path()).env("HOME", home.path());
        let output = command.stdout(OwnedFd::from(writer)).output().unwrap();
        assert_eq!((output.status.signal(), output.stderr), (Some(SIGPIPE as i32), Vec::new()), "{words:?}");
    }
}

#[test]
fn a_host_plays_on_while_nobody_reads_their_output() {
    let root = tempfile::tempdir().unwrap();
    let (mut first_run, code) = Process::host(&root.path().join("host"), &[]);
    first_run.quit();
    let (_unread, full) = stalled_output();
    let mut command = kh2coop();
    command.args(["host", "--headless", "--json", "--network", "local", "--data-dir"]).arg(root.path().join("host"));
    command.stdin(Stdio::piped()).stdout(full.try_clone().unwrap()).stderr(full);
    let mut host = Unread(command.spawn().unwrap());

    let mut guest = Process::start(&root.path().join("guest"), &[]);
    until("the host to open", || {
        guest.type_line(&format!("/join {code}"));
        guest.state_when(|_| true)["members"][1].is_object()
    });
    writeln!(host.0.stdin.as_mut().unwrap(), "/travel free").unwrap();
    hear(&mut guest, "Travel is free");
    host.signal(SIGTERM);
    assert!(host.0.wait().unwrap().success());
}
