//! The Linux and the Windows program, in one reality.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::Value;

use crate::pc::{for_windows, unzip, wine};

struct Player(Child, BufReader<ChildStdout>);

impl Player {
    fn start(mut command: Command, arguments: &[&str], folder: &str) -> Self {
        command.args(arguments).args(["--network", "local", "--headless", "--bot", "--json", "--data-dir", folder]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        Self(child, output)
    }

    fn type_line(&mut self, line: &str) {
        writeln!(self.0.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    fn wait(&mut self, kind: &str) -> Value {
        let mut events = (&mut self.1).lines().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        events.find(|event| event["event"] == kind).unwrap()
    }

    fn cavern(&mut self) -> Value {
        while self.wait("zone_entered")["zone"] != "reality" {}
        self.type_line("/state");
        self.wait("state")["layout"].clone()
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

fn unpack(archive: &str, name: &str, to: &Path) {
    fs::write(to.join(name), &unzip(archive)[name]).unwrap();
    assert!(Command::new("chmod").arg("+x").arg(to.join(name)).status().unwrap().success());
}

#[test]
#[ignore = "needs Wine and the Windows build; `cargo xtask ci` runs it"]
fn linux_and_windows_make_the_same_cavern() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    unpack("kh2coop-linux.zip", "kh2coop", root);
    unpack("kh2coop-windows.zip", "kh2coop.exe", root);
    // It has a shard.
    fs::write(root.join("profile.json"), include_bytes!("../../../../fixtures/1/arena/profile.json")).unwrap();

    let mut linux = Player::start(Command::new(root.join("kh2coop")), &["host"], root.to_str().unwrap());
    let code = linux.wait("invite")["code"].as_str().unwrap().to_owned();
    let mut windows =
        Player::start(wine(&root.join("kh2coop.exe")), &["join", &code], &for_windows(&root.join("guest")));
    windows.wait("joined");
    linux.type_line("/propose reality");
    let digest = linux.cavern();
    assert!(digest.is_u64() && digest == windows.cavern());
}
