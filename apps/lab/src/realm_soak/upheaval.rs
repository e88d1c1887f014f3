//! The soak's processes, and what is done to them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use coop_net::Invite;
use tempfile::TempDir;
use test_postgres::Postgres;

use crate::realm_node::NodeProcess;

const NODES: usize = 3;
const CALM: Duration = Duration::from_secs(45);
/// Three leases.
const FREEZE: Duration = Duration::from_secs(12);
const OUTAGE: Duration = Duration::from_mins(1);
/// A run that is still on by then is ended by a kill.
const DRAIN_WAIT: Duration = Duration::from_mins(4);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    NodeKilled,
    NodeFrozen,
    NodeDrained,
    DatabaseRestarted,
    DatabaseDownForAMinute,
    DatabaseSilentForAMinute,
}

const ROUND: [Fault; 8] = {
    use Fault::*;
    [
        NodeKilled,
        DatabaseRestarted,
        NodeFrozen,
        NodeDrained,
        NodeKilled,
        DatabaseSilentForAMinute,
        NodeFrozen,
        DatabaseDownForAMinute,
    ]
};

pub(super) struct Realm {
    nodes: Vec<NodeProcess>,
    postgres: Postgres,
    server: PathBuf,
    root: TempDir,
}

impl Realm {
    pub(super) fn start(server: &Path) -> Result<Self> {
        let mut realm =
            Self { nodes: Vec::new(), postgres: Postgres::start(), server: server.into(), root: tempfile::tempdir()? };
        realm.nodes = (0..NODES).map(|index| realm.start_node(index)).collect::<Result<_>>()?;
        Ok(realm)
    }

    pub(super) fn codes(&self) -> Vec<Invite> {
        self.nodes.iter().map(|node| node.code.clone()).collect()
    }

    pub(super) fn stored_profile(&self, name: &str) -> String {
        self.postgres
            .sql(&format!("SELECT profile FROM characters JOIN accounts ON id = account WHERE name = '{name}'"))
    }

    /// Returns how many faults of each kind there were, in words.
    pub(super) fn upset_for(&mut self, length: Duration) -> Result<String> {
        let start = Instant::now();
        let mut counts = BTreeMap::<_, u32>::new();
        for (turn, fault) in ROUND.into_iter().cycle().enumerate() {
            sleep(CALM);
            if start.elapsed() >= length {
                break;
            }
            eprintln!("{} s: {fault:?}", start.elapsed().as_secs());
            self.upset(fault, turn % NODES)?;
            *counts.entry(fault).or_default() += 1;
        }
        Ok(format!("Faults in {} s: {counts:?}", start.elapsed().as_secs()))
    }

    fn upset(&mut self, fault: Fault, index: usize) -> Result<()> {
        match fault {
            Fault::NodeKilled => {
                self.nodes[index].process.kill()?;
                sleep(FREEZE);
                self.replace(index)?;
            }
            Fault::NodeFrozen => {
                self.signal(index, "STOP")?;
                sleep(FREEZE);
                self.signal(index, "CONT")?;
            }
            Fault::NodeDrained => {
                self.nodes[index].order("drain")?;
                let start = Instant::now();
                while self.nodes[index].process.try_wait()?.is_none() && start.elapsed() < DRAIN_WAIT {
                    sleep(Duration::from_millis(200));
                }
                eprintln!("The drain took {} s.", start.elapsed().as_secs());
                self.replace(index)?;
            }
            Fault::DatabaseRestarted | Fault::DatabaseDownForAMinute => {
                self.postgres.crash();
                if fault == Fault::DatabaseDownForAMinute {
                    sleep(OUTAGE);
                }
                self.postgres.start_again();
            }
            Fault::DatabaseSilentForAMinute => {
                self.postgres.freeze();
                sleep(OUTAGE);
                self.postgres.thaw();
            }
        }
        Ok(())
    }

    fn replace(&mut self, index: usize) -> Result<()> {
        self.nodes[index].process.kill()?;
        self.nodes[index].process.wait()?;
        self.nodes[index] = self.start_node(index)?;
        Ok(())
    }

    fn signal(&self, index: usize, name: &str) -> Result<()> {
        let id = self.nodes[index].process.id().to_string();
        ensure!(Command::new("kill").args(["-s", name, &id]).status()?.success(), "A node has gone by itself.");
        Ok(())
    }

    fn start_node(&self, index: usize) -> Result<NodeProcess> {
        NodeProcess::start(&self.server, &self.root.path().join(index.to_string()), &self.postgres.options())
    }
}
