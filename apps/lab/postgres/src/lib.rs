//! A private PostgreSQL for a test, by `.ci/postgres`. Each method panics if it fails.

use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

/// It ends with this value.
pub struct Postgres {
    folder: TempDir,
    url: String,
}

impl Postgres {
    pub fn start() -> Self {
        let folder = tempfile::tempdir().expect("a temporary folder can be made");
        let free = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|it| it.local_addr()).expect("a port is free");
        let mut postgres = Self { folder, url: String::new() };
        postgres.url = postgres.run("create", &free.port().to_string());
        postgres
    }

    /// It has no password.
    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn password_file(&self) -> PathBuf {
        self.folder.path().join("password")
    }

    pub fn password(&self) -> String {
        std::fs::read_to_string(self.password_file()).expect("it was written at the start").trim().into()
    }

    /// The options with which a node uses it.
    pub fn options(&self) -> [String; 4] {
        ["--database".into(), self.url.clone(), "--password-file".into(), self.password_file().display().to_string()]
    }

    pub fn crash(&self) {
        self.run("crash", "");
    }

    pub fn start_again(&self) {
        self.run("start", "");
    }

    /// It keeps its connections, and answers nothing.
    pub fn freeze(&self) {
        self.run("freeze", "");
    }

    pub fn thaw(&self) {
        self.run("thaw", "");
    }

    /// A line for each row, with `|` between its columns.
    pub fn sql(&self, query: &str) -> String {
        self.run("sql", query)
    }

    fn run(&self, action: &str, argument: &str) -> String {
        let Output { status, stdout, stderr } = self.try_to(action, argument);
        assert!(status.success(), "PostgreSQL could not {action}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8_lossy(&stdout).trim().into()
    }

    fn try_to(&self, action: &str, argument: &str) -> Output {
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../.ci/postgres");
        Command::new("bash").arg(script).arg(action).arg(self.folder.path()).arg(argument).output().expect("bash runs")
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.try_to("thaw", "");
        self.try_to("crash", "");
    }
}
