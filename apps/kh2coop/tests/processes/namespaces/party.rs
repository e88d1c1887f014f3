//! Three bots on three PCs of one network, and what their games show.

use std::path::Path;

use serde_json::Value;

use super::lan::{Conditions, Lan, Port};
use super::namespace::Namespace;
use crate::process::Process;

pub(super) const NAMES: [&str; 3] = ["Ash", "Birch", "Cedar"];
pub(super) const ADDRESSES: [&str; 3] = ["192.0.2.1", "192.0.2.2", "192.0.2.3"];
pub(super) const ADAPTER: &str = "ethernet";

pub(super) type States = [Value; 3];

pub(super) struct Party {
    pub(super) players: [Process; 3],
    pub(super) pcs: [Namespace; 3],
    pub(super) ports: [Port; 3],
    pub(super) lan: Lan,
}

impl Party {
    /// Ash hosts.
    pub(super) fn gather(root: &Path, conditions: Conditions) -> Self {
        let mut lan = Lan::new(conditions);
        let pcs = NAMES.map(|_| Namespace::new());
        let ports = [0, 1, 2].map(|index| lan.plug(&pcs[index], ADAPTER, ADDRESSES[index]));
        let mut host = pcs[0].play(root, NAMES[0], &["host", "--bot"]);
        let code = host.wait("invite")["code"].as_str().unwrap().to_owned();
        let [birch, cedar] = [1, 2].map(|index| {
            let mut guest = pcs[index].play(root, NAMES[index], &["join", &code, "--bot"]);
            guest.wait("joined");
            guest
        });
        let mut players = [host, birch, cedar];
        for player in players.iter_mut() {
            player.state_when(|state| all_in("hideout", state));
        }
        Self { players, pcs, ports, lan }
    }

    pub(super) fn states(&mut self) -> States {
        self.players.each_mut().map(|player| player.state_when(|_| true))
    }

    pub(super) fn all_type(&mut self, line: &str) {
        for player in &mut self.players {
            player.type_line(line);
        }
    }
}

/// Ends when the first enemy has died.
pub(super) fn start_a_fight([host, guest, _]: &mut [Process; 3]) {
    host.type_line("/propose arena");
    guest.wait("enemy_died");
}

/// Everyone must see the clearing, get rewards, and stay in step.
pub(super) fn clear_the_fight(players: &mut [Process; 3]) {
    for player in players {
        player.nth(1, "encounter_cleared");
        assert!(!player.all("reward", "id").is_empty());
        assert_eq!(player.all("desync", "message"), [""; 0]);
    }
}

/// Each enemy's id, HP and maximum HP.
pub(super) fn enemies(state: &Value) -> Vec<(&str, u64, u64)> {
    let all = state["enemies"].as_array().unwrap().iter();
    let mut enemies: Vec<_> = all
        .map(|it| (it["id"].as_str().unwrap(), it["hp"].as_u64().unwrap(), it["max_hp"].as_u64().unwrap()))
        .collect();
    enemies.sort_unstable();
    enemies
}

pub(super) fn all_in(zone: &str, state: &Value) -> bool {
    let members = state["members"].as_array().unwrap();
    members.len() == 3 && members.iter().all(|it| it["zone"] == zone) && state["owner"].is_string()
}

fn whereabouts(state: &Value) -> Vec<[&Value; 2]> {
    state["members"].as_array().unwrap().iter().map(|it| [&it["name"], &it["zone"]]).collect()
}

/// One party of three, with nobody loading, and the same enemies and HP for those who share a zone.
pub(super) fn agree(states: &States) -> bool {
    let alike = |a: &Value, b: &Value| {
        (whereabouts(a), &a["leader"], &a["phase"]) == (whereabouts(b), &b["leader"], &b["phase"])
            && (a["zone"] != b["zone"] || (enemies(a), &a["owner"]) == (enemies(b), &b["owner"]))
    };
    states.iter().all(|a| whereabouts(a).len() == 3 && a["zone"] != "loading" && states.iter().all(|b| alike(a, b)))
}
