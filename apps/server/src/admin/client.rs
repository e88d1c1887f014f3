//! The operator's commands. They find the running server, and its token, in its data folder.

use std::io::Write;
use std::net::Ipv4Addr;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use coop_party::{PlayerKey, plain};
use serde_json::json;

use super::Status;
use super::orders::Answer;
use crate::cli::AdminCommand;
use crate::identity::Identity;
use crate::store;

const WAIT: Duration = Duration::from_secs(30);

pub(crate) async fn run(folder: &Path, command: &AdminCommand, json: bool) -> Result<()> {
    let Identity { token, mut admin, .. } = store::read_identity(folder).await?;
    if admin.ip().is_unspecified() {
        admin.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).timeout_global(Some(WAIT));
    let agent = agent.build().new_agent();
    let bearer = format!("Bearer {token}");
    let get = |path| answer(agent.get(format!("http://{admin}/{path}")).header("Authorization", &bearer).call());
    let message = |text: String| if json { json!({ "message": text }).to_string() } else { plain(&text) };
    let page = format!("http://{admin}/?token={token}");
    let output = match command {
        AdminCommand::Page if json => json!({ "url": page }).to_string(),
        AdminCommand::Page => page,
        AdminCommand::Health => message(get("health")?),
        AdminCommand::List if json => get("status")?,
        AdminCommand::List => listing(&serde_json::from_str(&get("status")?)?),
        AdminCommand::Order(order) => {
            let request = agent.post(format!("http://{admin}/orders")).header("Authorization", &bearer);
            let text = answer(request.content_type("application/json").send(serde_json::to_string(order)?))?;
            if json { text } else { plain(&serde_json::from_str::<Answer>(&text)?.message) }
        }
    };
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

fn listing(Status { parties, banned }: &Status) -> String {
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
