//! One player's PC: a game folder, a data folder, a save, and the stand-in running under Wine.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::rc::Rc;
use std::sync::LazyLock;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use kh2_adapter::Function;
use kh2_standin::{Body, Command, Game, Native, Options, Status};
use kh2_standin_openkh::{Files, Manager, built_package};
use sha2::{Digest, Sha256};

/// Only a hang takes this long, however busy the machine.
pub(crate) const PATIENCE: Duration = Duration::from_secs(90);
/// How often a condition is asked about. Each question costs a game a part of a frame.
const POLL: Duration = Duration::from_millis(40);
/// For the mod's data, and for the game's save.
const FOLDERS: [&str; 2] = ["Данные игрока", "Мои игры"];

pub(crate) fn provided(name: &str) -> PathBuf {
    std::env::var_os(name).unwrap_or_else(|| panic!("{name} is not set; run this through cargo xtask")).into()
}

pub(crate) fn for_windows(path: &Path) -> String {
    format!("Z:{}", path.display())
}

/// One of the archives that players download.
pub(crate) fn unzip(name: &str) -> Files {
    let mut zip = zip::ZipArchive::new(fs::File::open(provided("KH2COOP_DIST").join(name)).unwrap()).unwrap();
    let count = zip.len();
    let file = |index| {
        let mut file = zip.by_index(index).unwrap();
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).unwrap();
        (file.name().unwrap().into_owned(), bytes)
    };
    (0..count).map(file).collect()
}

pub(crate) fn wine(program: &Path) -> std::process::Command {
    let mut command = std::process::Command::new(provided("KH2COOP_WINE"));
    command.arg("wine64").arg(program).env("LC_ALL", "C.UTF-8");
    command
}

/// A game with Panacea, and a Mod Manager with no mods.
pub(crate) struct Disk {
    pub(crate) folder: tempfile::TempDir,
    pub(crate) exe: PathBuf,
    pub(crate) manager: Manager,
}

impl Disk {
    pub(crate) fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let manager = Manager::set_up(&folder.path().join("Мои моды"), "us");
        let mod_path = for_windows(&manager.folder.join("mod")).replace('/', "\\");
        let exe = kh2_standin_exe::install(&folder.path().join("HD 1.5+2.5"), &provided("KH2COOP_HOST_DLL"), &mod_path);
        Self { folder, exe: exe.unwrap(), manager }
    }

    fn with_the_mod() -> Self {
        static PACKAGE: LazyLock<Files> = LazyLock::new(|| unzip("kh2coop.zip"));
        let disk = Self::new();
        disk.manager.add("kh2coop", &PACKAGE);
        disk.manager.build().unwrap();
        disk
    }
}

/// A container with one save in it, made by the stand-in itself.
pub(crate) fn save_after(steps: &[Command]) -> Vec<u8> {
    let native = Native::new(0, built_package());
    let game = Game::new(native.clone(), Options::default());
    for step in [&[Command::Idle], steps, &[Command::Save]].concat() {
        game.command(step);
        for _ in 0..200 {
            game.frame(Duration::from_millis(17));
        }
    }
    native.save().expect("the stand-in saves")
}

pub(crate) struct Pc {
    pub(crate) name: &'static str,
    options: Options,
    child: Child,
    output: Receiver<String>,
    disk: Rc<Disk>,
    solo: Vec<u8>,
}

impl Pc {
    /// `settings` go into the `[game]` table.
    pub(crate) fn start(name: &'static str, options: &Options, settings: &str) -> Self {
        Self::start_from(Disk::with_the_mod().into(), name, options, settings)
    }

    /// In `internet` mode. `relay` may be empty.
    pub(crate) fn start_online(name: &'static str, options: &Options, relay: &str, settings: &str) -> Self {
        let config = format!("relay = \"{relay}\"\n[game]\nnetwork = \"internet\"\n{settings}");
        Self::configure(Disk::with_the_mod().into(), name, options, &config)
    }

    pub(crate) fn start_from(disk: Rc<Disk>, name: &'static str, options: &Options, settings: &str) -> Self {
        Self::configure(disk, name, options, &format!("[game]\nnetwork = \"local\"\n{settings}"))
    }

    /// `config` must end in the `[game]` table.
    fn configure(disk: Rc<Disk>, name: &'static str, options: &Options, config: &str) -> Self {
        let [data, saves] = FOLDERS.map(|part| disk.folder.path().join(part));
        let hash: String =
            Sha256::digest(fs::read(&disk.exe).unwrap()).iter().map(|byte| format!("{byte:02x}")).collect();
        [&data, &saves].into_iter().try_for_each(fs::create_dir).unwrap();
        let config = format!("name = \"{name}\"\n{config}\ntrusted_sha256 = \"{hash}\"\n");
        fs::write(data.join("config.toml"), config).unwrap();
        let solo = save_after(&[]);
        fs::write(saves.join("KHIIFM_WW.png"), &solo).unwrap();
        Self::launch(disk, name, options, solo)
    }

    pub(crate) fn quit(mut self) -> Ended {
        self.write("quit");
        self.child.wait().unwrap();
        Ended(self)
    }

    /// With SIGKILL. Wine's loader has become the game, so nothing of it is left.
    pub(crate) fn kill(mut self) -> Ended {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
        // Whether it lands inside a feature is chance. `crash_in` is for a death that does.
        fs::remove_file(self.data().join("logs/running.bin")).unwrap();
        Ended(self)
    }

    /// The game dies in `function`, which `cause` brings it to call.
    pub(crate) fn crash_in(mut self, function: Function, cause: impl FnOnce()) -> Ended {
        self.write(&format!("crash in {}", function.rva()));
        self.status();
        cause();
        assert!(self.output.recv_timeout(PATIENCE).unwrap().contains("a planted crash"));
        self.child.wait().unwrap();
        Ended(self)
    }

    fn launch(disk: Rc<Disk>, name: &'static str, options: &Options, solo: Vec<u8>) -> Self {
        let [data, saves] = FOLDERS.map(|part| disk.folder.path().join(part));
        let arguments =
            serde_json::to_string(&Options { save_folder: for_windows(&saves).into(), ..options.clone() }).unwrap();
        let mut command = wine(&disk.exe);
        command.arg(arguments).current_dir(disk.exe.parent().unwrap()).env("KH2COOP_DATA_DIR", for_windows(&data));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let (lines, output) = channel();
        std::thread::spawn(move || stdout.lines().map_while(Result::ok).try_for_each(|line| lines.send(line)));
        Self { name, options: options.clone(), output, child, disk, solo }
    }

    pub(crate) fn order(&mut self, command: &Command) {
        self.write(&serde_json::to_string(command).unwrap());
    }

    pub(crate) fn press(&mut self, buttons: &[u16]) {
        for &it in buttons.iter() {
            self.order(&Command::Press(it));
        }
    }

    /// Panics if a trap has fired, or the game has ended in any other way.
    pub(crate) fn status(&mut self) -> Status {
        self.write("status");
        let line = self.output.recv_timeout(PATIENCE).unwrap_or_else(|error| error.to_string());
        let answer = serde_json::from_str::<serde_json::Value>(&line).unwrap_or_default();
        serde_json::from_value(answer["status"].clone())
            .unwrap_or_else(|_| panic!("{}'s game ended: {line}\n{}", self.name, self.log()))
    }

    /// What this player's Steam friends would get from Join Game. It is empty if they see none.
    pub(crate) fn offered_on_steam(&mut self) -> String {
        self.write("steam");
        let answer: serde_json::Value = serde_json::from_str(&self.output.recv_timeout(PATIENCE).unwrap()).unwrap();
        answer["offered"].as_str().unwrap().into()
    }

    pub(crate) fn join_game_on_steam(&mut self, offered: &str) {
        self.write(&format!("join game {offered}"));
    }

    pub(crate) fn me(&mut self) -> Body {
        self.status().player.unwrap_or_default()
    }

    pub(crate) fn log(&self) -> String {
        fs::read_to_string(self.data().join("logs/kh2coop.log")).unwrap_or_default()
    }

    /// Empty until a test of co-op has ended.
    pub(crate) fn test_results(&self) -> String {
        fs::read_to_string(self.data().join("logs/self-test.txt")).unwrap_or_default()
    }

    pub(crate) fn code(&self) -> Option<String> {
        fs::read_to_string(self.data().join("invite.txt")).ok()?.strip_suffix('\n').map(Into::into)
    }

    /// Whether the solo file is byte for byte as it was, its backup too, and a co-op copy has the new save.
    pub(crate) fn kept_its_solo_save(&self) -> bool {
        let files = |name| {
            fs::read_dir(self.data().join("saves").join(name))
                .into_iter()
                .flatten()
                .map(|it| fs::read(it.unwrap().path()).unwrap())
        };
        self.has_its_solo_file()
            && files("backups").any(|backup| backup == self.solo)
            && files("coop").any(|copy| copy.len() == self.solo.len() && copy != self.solo)
    }

    pub(crate) fn has_its_solo_file(&self) -> bool {
        fs::read(self.disk.folder.path().join("Мои игры/KHIIFM_WW.png")).unwrap() == self.solo
    }

    pub(crate) fn data(&self) -> PathBuf {
        self.disk.folder.path().join(FOLDERS[0])
    }

    fn write(&mut self, line: &str) {
        // If the game has ended, the next answer says why.
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").ok();
    }
}

impl Drop for Pc {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// A PC whose game does not run.
pub(crate) struct Ended(Pc);

impl Ended {
    /// With no party in its settings, and a new log.
    pub(crate) fn restart_at_the_title(self) -> Pc {
        let pc = &self.0;
        let path = self.0.data().join("config.toml");
        let config = fs::read_to_string(&path).unwrap();
        let kept = config.lines().filter(|line| !line.starts_with("join =") && !line.starts_with("host ="));
        fs::write(path, kept.collect::<Vec<_>>().join("\n")).unwrap();
        fs::remove_file(pc.data().join("logs/kh2coop.log")).unwrap();
        Pc::launch(pc.disk.clone(), pc.name, &Options { title: true, ..pc.options.clone() }, pc.solo.clone())
    }
}

/// Whether `holds` comes true within `limit`. Every game must stay alive meanwhile.
pub(crate) fn comes_true(pcs: &mut [Pc], limit: Duration, mut holds: impl FnMut(&[Pc], &[Status]) -> bool) -> bool {
    let deadline = Instant::now() + limit;
    loop {
        let games: Vec<_> = pcs.iter_mut().map(Pc::status).collect();
        match holds(pcs, &games) {
            false if Instant::now() < deadline => std::thread::sleep(POLL),
            result => return result,
        }
    }
}

pub(crate) fn wait(pcs: &mut [Pc], what: &str, holds: impl FnMut(&[Pc], &[Status]) -> bool) {
    if !comes_true(pcs, PATIENCE, holds) {
        let accounts: Vec<_> = pcs.iter_mut().map(|pc| format!("{:?}\n{}", pc.status(), pc.log())).collect();
        panic!("still waiting for {what}\n{}", accounts.join("\n"));
    }
}
