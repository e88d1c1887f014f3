//! The operator's commands. They find the running server, and its token, in its data folder.

use std::io::Write;
use std::net::Ipv4Addr;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use coop_core::plain;
use serde_json::json;

use super::Status;
use crate::cli::Command;
use crate::identity::Identity;
use crate::store;

const WAIT: Duration = Duration::from_secs(30);

pub(crate) async fn run(folder: &Path, command: &Command, json: bool) -> Result<()> {
    let Identity { token, mut admin, .. } = store::read_identity(folder).await?;
    if admin.ip().is_unspecified() {
        admin.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).timeout_global(Some(WAIT));
    let (agent, bearer) = (agent.build().new_agent(), format!("Bearer {token}"));
    let get = |path| answer(agent.get(format!("http://{admin}/{path}")).header("Authorization", &bearer).call());
    let message = |text: String| if json { json!({ "message": text }).to_string() } else { plain(&text) };
    let page = format!("http://{admin}/?token={token}");
    let output = match command {
        Command::Page if json => json!({ "url": page }).to_string(),
        Command::Page => page,
        Command::Health => message(get("health")?),
        Command::List if json => get("status")?,
        Command::List => listing(&serde_json::from_str(&get("status")?)?),
        Command::Order(order) => {
            let request = agent.post(format!("http://{admin}/orders")).header("Authorization", &bearer);
            message(answer(request.content_type("application/json").send(serde_json::to_string(order)?))?)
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
        lines.extend(party.players.iter().map(|player| {
            let link = if player.connected { format!("{} ms", player.ping_ms) } else { "seat held".into() };
            format!("  {}  {link:>9}  {}", &player.key.to_string()[..16], player.name)
        }));
        lines.extend(party.spectators.iter().map(|key| format!("  {}  spectator", &key.to_string()[..16])));
    }
    lines.extend(banned.iter().map(|key| format!("banned  {key}")));
    lines.join("\n")
}
