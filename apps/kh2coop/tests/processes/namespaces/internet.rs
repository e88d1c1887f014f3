//! A made-up internet: one switch, our own server on it, and homes behind routers. It has no DNS or other service.

use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;

use super::home::{Home, Nat};
use super::lan::{Conditions, Lan};
use super::namespace::Namespace;
use super::party::{NAMES, all_in};
use crate::process::Process;

const SERVER: &str = "203.0.113.1";

pub(super) struct Internet {
    /// The URL of the server's relay.
    pub(super) relay: String,
    pub(super) server: Process,
    pub(super) machine: Namespace,
    backbone: Lan,
    homes: u8,
    root: TempDir,
}

impl Internet {
    pub(super) fn new() -> Self {
        let mut backbone = Lan::new(Conditions::default());
        let machine = Namespace::new();
        let root = tempfile::tempdir().unwrap();
        backbone.plug(&machine, "ethernet", SERVER);
        let mut server = machine.serve(&root.path().join("server"));
        let relay = server.wait("relay")["url"].as_str().unwrap().to_owned();
        Self { relay, server, machine, backbone, homes: 0, root }
    }

    pub(super) fn folder(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub(super) fn home(&mut self, nat: Nat) -> Home {
        self.homes += 1;
        Home::new(&mut self.backbone, self.homes, nat)
    }

    /// Starts a bot in `internet` mode.
    pub(super) fn play(&self, pc: &Namespace, name: &str, arguments: &[&str]) -> Process {
        pc.play_on("internet", self.root.path(), name, &[arguments, &["--bot"]].concat())
    }

    /// Ash, with our relay, and the code.
    pub(super) fn host(&self, pc: &Namespace) -> (Process, String) {
        let mut host = self.play(pc, NAMES[0], &["host", "--relay", &self.relay]);
        let code = host.wait("invite")["code"].as_str().unwrap().to_owned();
        (host, code)
    }

    /// The guests have only the code.
    pub(super) fn join(&self, host: Process, code: &str, pcs: [&Namespace; 2]) -> [Process; 3] {
        let [birch, cedar] = [0, 1].map(|index| {
            let mut guest = self.play(pcs[index], NAMES[index + 1], &["join", code]);
            guest.wait("joined");
            guest
        });
        let mut players = [host, birch, cedar];
        for player in players.iter_mut() {
            player.state_when(|state| all_in("hideout", state));
        }
        players
    }

    pub(super) fn gather(&self, [first, others @ ..]: [&Namespace; 3]) -> [Process; 3] {
        let (host, code) = self.host(first);
        self.join(host, &code, others)
    }
}

/// Waits until both ends of each guest's link show that it is relayed, or that it is not.
pub(super) fn wait_for_links([host, guests @ ..]: &mut [Process; 3], relayed: [bool; 2]) {
    let known = |state: &Value| {
        let members = state["members"].as_array().unwrap().iter();
        members.map(|member| member["link"]["relayed"].as_bool()).collect::<Vec<_>>()
    };
    host.state_when(|state| known(state) == [None, Some(relayed[0]), Some(relayed[1])]);
    guests[0].state_when(|state| known(state) == [None, Some(relayed[0]), None]);
    guests[1].state_when(|state| known(state) == [None, None, Some(relayed[1])]);
}

/// Nobody has lost their link, even for a moment.
pub(super) fn assert_unbroken(players: &mut [Process; 3]) {
    players[0].type_line("/report");
    let report = coop_disk::read_report(Path::new(players[0].wait("report")["path"].as_str().unwrap())).unwrap();
    assert_eq!(report.players.iter().map(|it| it.link.reconnects).collect::<Vec<_>>(), [0; 3]);
}
