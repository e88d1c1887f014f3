//! A Steam Deck: the game is in a second library, its prefix in the first, and the Mod Manager on the prefix's drive D.

use std::fs;
use std::io::{Cursor, Write};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use kh2_setup::Pc;
use kh2_standin_openkh::{Files, Manager, package};
use serde_json::Value;
use zip::write::SimpleFileOptions;

pub(super) use crate::folders::tree;

pub(super) const EXE: &str = "KINGDOM HEARTS II FINAL MIX.exe";
pub(super) const ME: &str = "76561198000000042";
pub(super) const MY_SHORT_ID: &str = "39734314";
pub(super) const SIBLING: &str = "76561198000000777";
pub(super) const EPIC_ID: &str = "0123456789abcdef0123456789abcdef";
pub(super) static STAND_IN: LazyLock<Vec<u8>> = LazyLock::new(kh2_standin_exe::build);

pub(super) struct Deck {
    _root: tempfile::TempDir,
    pub(super) home: PathBuf,
    pub(super) steam: PathBuf,
    pub(super) game: PathBuf,
    pub(super) prefix: PathBuf,
    pub(super) manager: Manager,
    pub(super) package: PathBuf,
}

impl Deck {
    /// With Panacea, and without our mod.
    pub(super) fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let home = root.path().canonicalize().unwrap().join("Даша К.");
        let steam = home.join(".local/share/Steam");
        let card = home.join("SD карта");
        let game = card.join("steamapps/common/KH 1.5+2.5");
        let prefix = steam.join("steamapps/compatdata/2552430/pfx");
        let libraries = format!(
            r#""libraryfolders" {{ "0" {{ "path" "{}" }} "1" {{ "path" "{}" }} }}"#,
            steam.display(),
            card.display()
        );
        write(steam.join("steamapps/libraryfolders.vdf"), libraries);
        write(card.join("steamapps/appmanifest_2552430.acf"), r#""AppState" { "installdir" "KH 1.5+2.5" }"#);
        let users = format!(
            r#""users" {{ "{ME}" {{ "MostRecent" "1" }} "{SIBLING}" {{ "mostrecent" "0" "Timestamp" "9" }} }}"#
        );
        write(steam.join("config/loginusers.vdf"), users);
        write(game.join(EXE), &*STAND_IN);
        write(game.join("version.dll"), "Panacea");
        write(game.join("panacea_settings.txt"), "mod_path=D:\\мои моды 1.5+2.5\\mod\r\nshow_console=false\r\n");
        let manager = Manager::set_up(&home.join("Диск/Мои моды 1.5+2.5"), "us");
        fs::create_dir_all(prefix.join("dosdevices")).unwrap();
        symlink(home.join("Диск"), prefix.join("dosdevices/d:")).unwrap();
        let deck = Self {
            _root: root, package: home.join("Загрузки/kh2coop.zip"), home, steam, game, prefix, manager
        };
        write(&deck.package, zip(&package(b"a DLL")));
        deck.set_launch_options(MY_SHORT_ID, kh2_setup::LAUNCH_OPTIONS);
        deck
    }

    /// With our mod installed and built.
    pub(super) fn ready() -> Self {
        let deck = Self::new();
        deck.install().unwrap();
        deck.manager.build().unwrap();
        deck
    }

    pub(super) fn set_launch_options(&self, user: &str, options: &str) {
        let app = format!(r#""2552430" {{ "LaunchOptions" "{}" }}"#, options.replace('\\', r"\\").replace('"', "\\\""));
        let config =
            format!(r#""UserLocalConfigStore" {{ "Software" {{ "valve" {{ "Steam" {{ "Apps" {{ {app} }} }} }} }} }}"#);
        write(self.steam.join(format!("userdata/{user}/config/localconfig.vdf")), config);
    }

    pub(super) fn documents(&self) -> PathBuf {
        self.prefix.join("drive_c/users/steamuser/Documents")
    }

    pub(super) fn data(&self) -> PathBuf {
        self.prefix.join("drive_c/users/steamuser/AppData/Roaming/kh2coop/kh2")
    }

    /// For calling the library, with a game that is never running.
    pub(super) fn pc(&self) -> Pc {
        Pc {
            game: None,
            manager: None,
            data: None,
            steam: vec![self.steam.clone()],
            epic_manifests: None,
            documents: None,
            usual_data: None,
            proton: true,
            game_is_running: || false,
        }
    }

    pub(super) fn confine(&self, mut command: Command) -> Command {
        for variable in ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "SNAP_USER_DATA", "KH2COOP_DATA_DIR"] {
            command.env_remove(variable);
        }
        command.env("HOME", &self.home).env("ProgramData", self.home.join("ProgramData")).env("TZ", "UTC");
        command
    }

    /// Its stdout, and its one message if it failed. No account id may be in either.
    pub(super) fn output(&self, arguments: &[&str]) -> (String, Option<String>) {
        self.output_of(crate::process::kh2coop(), arguments)
    }

    fn output_of(&self, program: Command, arguments: &[&str]) -> (String, Option<String>) {
        let output = self.confine(program).args(arguments).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let expected = if stderr.is_empty() { (Some(0), 0) } else { (Some(1), 1) };
        assert_eq!((output.status.code(), stderr.lines().count()), expected, "{stderr}");
        for id in [ME, MY_SHORT_ID, SIBLING, EPIC_ID] {
            assert!(!stdout.contains(id) && !stderr.contains(id), "{stdout}{stderr}");
        }
        (stdout, stderr.lines().next().map(String::from))
    }

    pub(super) fn run(&self, arguments: &[&str]) -> Result<String, String> {
        let (stdout, failure) = self.output(arguments);
        failure.map_or(Ok(stdout), Err)
    }

    pub(super) fn run_alone(&self, arguments: &[&str]) -> Result<String, String> {
        let (stdout, failure) = self.output_of(alone(env!("CARGO_BIN_EXE_kh2coop").as_ref()), arguments);
        failure.map_or(Ok(stdout), Err)
    }

    pub(super) fn install(&self) -> Result<String, String> {
        self.run(&["install", "--package", text(&self.package)])
    }

    /// Each check's name, whether it passed, and its message.
    pub(super) fn doctor(&self, arguments: &[&str]) -> Vec<(String, bool, String)> {
        let (stdout, failure) = self.output(&[&["doctor", "--json", "--network", "local"], arguments].concat());
        let report: Value = serde_json::from_str(&stdout).unwrap();
        let field = |check: &Value, name: &str| check[name].as_str().unwrap().to_owned();
        let checks = report["checks"].as_array().unwrap().iter();
        let checks: Vec<_> = checks.map(|it| (field(it, "name"), it["ok"] == true, field(it, "message"))).collect();
        assert_eq!(report["ok"], failure.is_none());
        assert_eq!(checks.iter().find(|(_, ok, _)| !ok).map(|(.., message)| message), failure.as_ref());
        checks
    }
}

/// Runs `program` with a process list of its own, which needs root. On the machine's list there may be a game: a
/// stand-in under Wine, another test's, or the real one. No save is replaced while there is.
pub(super) fn alone(program: &Path) -> Command {
    let mut command = Command::new("unshare");
    command.args(["--pid", "--mount-proc", "--kill-child"]).arg(program);
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

pub(super) fn write(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

pub(super) fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

pub(super) fn zip(files: &Files) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub(super) fn other_mod(title: &str) -> Files {
    let yml =
        format!("title: {title}\nassets: [{{name: scripts/{title}.lua, method: copy, source: [{{name: a.lua}}]}}]");
    [("mod.yml".into(), yml.into()), ("a.lua".into(), title.into())].into()
}

#[track_caller]
pub(super) fn assert_says(message: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks one of {parts:?}");
}
