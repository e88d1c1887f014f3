//! The operator's commands. They find the running server, and its token, in its data folder.

use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use coop_party::{PlayerKey, plain};
use serde_json::json;

use super::orders::Answer;
use super::status::{PartiesStatus, RealmStatus, Status};
use crate::cli::{AdminCommand, Order};
use crate::identity::Identity;
use crate::store;

const WAIT: Duration = Duration::from_secs(30);

struct Client {
    agent: ureq::Agent,
    address: SocketAddr,
    token: String,
}

impl Client {
    async fn find(folder: &Path) -> Result<Self> {
        let Identity { token, admin: mut address, .. } = store::read_identity(folder).await?;
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).timeout_global(Some(WAIT));
        Ok(Self { agent: agent.build().new_agent(), address, token })
    }

    fn get(&self, path: &str) -> Result<String> {
        answer(self.agent.get(format!("http://{}/{path}", self.address)).header("Authorization", self.bearer()).call())
    }

    fn post(&self, order: &Order) -> Result<String> {
        let request = self.agent.post(format!("http://{}/orders", self.address)).header("Authorization", self.bearer());
        answer(request.content_type("application/json").send(serde_json::to_string(order)?))
    }

    fn bearer(&self) -> String {
        format!("Bearer {}", self.token)
    }
}

pub(crate) async fn run(folder: &Path, command: &AdminCommand, json: bool) -> Result<()> {
    let client = Client::find(folder).await?;
    let page = format!("http://{}/?token={}", client.address, client.token);
    let output = match command {
        AdminCommand::Page if json => json!({ "url": page }).to_string(),
        AdminCommand::Page => page,
        AdminCommand::Health if json => json!({ "message": client.get("health")? }).to_string(),
        AdminCommand::Health => plain(&client.get("health")?),
        AdminCommand::List if json => client.get("status")?,
        AdminCommand::List => match serde_json::from_str(&client.get("status")?)? {
            Status::Parties(status) => list_parties(&status),
            Status::Realm(status) => list_zones(&status),
        },
        AdminCommand::Announce { text } => return give(folder, &Order::Announce { text: text.clone() }, json).await,
        &AdminCommand::Stop { seconds, ref reason } => {
            return give(folder, &Order::Stop { seconds, reason: reason.clone() }, json).await;
        }
    };
    writeln!(std::io::stdout(), "{output}").ok();
    Ok(())
}

pub(crate) async fn give(folder: &Path, order: &Order, json: bool) -> Result<()> {
    let text = Client::find(folder).await?.post(order)?;
    let lines = |answer: Answer| Vec::from_iter(answer.message.lines().map(plain)).join("\n");
    let output = if json { text } else { lines(serde_json::from_str(&text)?) };
    writeln!(std::io::stdout(), "{output}").ok();
    Ok(())
}

fn answer(response: Result<ureq::http::Response<ureq::Body>, ureq::Error>) -> Result<String> {
    let mut response =
        response.map_err(|error| anyhow!("The server did not answer ({error}). Check that it is running."))?;
    let text = response.body_mut().read_to_string()?;
    ensure!(response.status().is_success(), plain(&text));
    Ok(text)
}

fn list_parties(PartiesStatus { parties, banned, .. }: &PartiesStatus) -> String {
    let mut lines = Vec::new();
    for party in parties {
        let game = party.game.as_deref().unwrap_or("not joined yet");
        lines.push(format!("{}  {game}, {:?}, rewards owed: {}", party.id, party.phase, party.rewards_owed));
        let mut row = |key: PlayerKey, state: &str, name: &str| {
            lines.push(format!("  {}  {state:>9}  {name}", &key.to_string()[..16]).trim_end().to_owned());
        };
        if let Some(founder) = party.founder {
            row(founder, "founder", "");
        }
        for player in &party.players {
            let link = if player.connected { format!("{} ms", player.ping_ms) } else { "seat held".into() };
            row(player.key, &link, &player.name);
        }
        for &key in &party.spectators {
            row(key, "spectator", "");
        }
        for ban in &party.banned {
            row(ban.key, "banned", &ban.name);
        }
    }
    lines.extend(banned.iter().map(|key| format!("banned  {key}")));
    lines.join("\n")
}

fn list_zones(status: &RealmStatus) -> String {
    let zones = status
        .zones()
        .map(|zone| plain(&format!("{} ({}): {}", zone.title, zone.players.len(), zone.players.join(", "))));
    let summary = format!("Players: {}. Open reports: {}.", status.players(), status.open_reports);
    let draining = status.node.is_draining.then(|| "This node is being drained.".into());
    let others = status.node.other_nodes.iter().map(|players| format!("Another node's players: {players}."));
    Vec::from_iter([summary].into_iter().chain(draining).chain(zones).chain(others)).join("\n")
}
