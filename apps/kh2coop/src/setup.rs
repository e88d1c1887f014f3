//! `doctor`, `install`, `uninstall`, and the list of saves.

use anyhow::bail;
use coop_client::{Network, Relay};
use kh2_setup::{ListedSave, Pc};

pub(crate) fn doctor(pc: &Pc, network: Option<Network>, relay: Option<Relay>, json: bool) -> anyhow::Result<()> {
    let checks = [kh2_setup::doctor(pc), kh2_setup::check_network(pc, network, relay)].concat();
    coop_process::end_on_closed_pipe();
    let failure = checks.iter().find(|check| !check.ok);
    if json {
        println!("{}", serde_json::json!({ "ok": failure.is_none(), "checks": checks }));
    } else {
        for check in checks.iter() {
            println!("{:<4} {}", if check.ok { "ok" } else { "FIX" }, check.message);
        }
    }
    if let Some(check) = failure {
        bail!(check.message.clone());
    }
    if !json {
        println!("Every check has passed. {UNTRIED}");
    }
    Ok(())
}

pub(crate) const UNTRIED: &str =
    "The mod has not yet run in the retail game, only in a stand-in for it, so it may not work.";

pub(crate) fn tell<E: Into<anyhow::Error>>(outcome: Result<String, E>) -> anyhow::Result<()> {
    outcome.map(|message| println!("{message}")).map_err(Into::into)
}

pub(crate) fn list_saves(pc: &Pc, json: bool) -> anyhow::Result<()> {
    let saves = kh2_setup::list_saves(pc)?;
    if json {
        println!("{}", serde_json::json!({ "files": saves }));
        return Ok(());
    }
    for save in &saves {
        println!(
            "{:<8}  {}  {:<12}  {}",
            save.id.as_deref().unwrap_or_default(),
            save.local_date,
            save.kind,
            contents(save)
        );
    }
    println!(
        "{}",
        if saves.iter().any(|save| save.id.is_some()) { "To use one: kh2coop save restore ID" } else { NO_BACKUPS }
    );
    Ok(())
}

pub(crate) const NO_BACKUPS: &str = "There are no backups yet. The mod makes one before your first party.";

pub(crate) fn contents(save: &ListedSave) -> String {
    let whose = if save.other_account { "another account's: " } else { "" };
    format!("{whose}{}{}", if save.ok { "" } else { "unusable, as " }, save.summary)
}
