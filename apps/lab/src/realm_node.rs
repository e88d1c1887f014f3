//! A realm's node, as a real process on loopback.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use coop_net::Invite;
use serde_json::Value;

/// The process ends with this value.
pub(crate) struct NodeProcess {
    pub(crate) process: Child,
    pub(crate) code: Invite,
    server: PathBuf,
    folder: PathBuf,
}

impl NodeProcess {
    /// `server` is the program.
    pub(crate) fn start(server: &Path, folder: &Path, options: &[String]) -> Result<Self> {
        let mut command = realm(server, folder);
        command.args(["--network", "local"]).args(options).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn()?;
        let lines = BufReader::new(process.stdout.take().expect("it is piped")).lines().map_while(Result::ok);
        let mut events = lines.filter_map(|line| serde_json::from_str::<Value>(&line).ok());
        let event = events.find(|event| event["event"] == "realm").context("A node did not start.")?;
        let code = event["code"].as_str().context("A node printed no code.")?.parse()?;
        Ok(Self { process, code, server: server.into(), folder: folder.into() })
    }

    /// Gives one of the operator's commands, and returns its answer.
    pub(crate) fn order(&self, word: &str) -> Result<Value> {
        let output = realm(&self.server, &self.folder).arg(word).output()?;
        ensure!(output.status.success(), "A node refused `{word}`: {}", String::from_utf8_lossy(&output.stderr));
        Ok(serde_json::from_slice(&output.stdout)?)
    }
}

impl Drop for NodeProcess {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

fn realm(server: &Path, folder: &Path) -> Command {
    let mut command = Command::new(server);
    command.args(["realm", "--json", "--data-dir"]).arg(folder);
    command
}
