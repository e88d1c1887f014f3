//! The PC on which the game is looked for.

use std::ffi::OsStr;
use std::path::PathBuf;

use coop_client::DataDir;
use kh2_adapter::MODULE_NAME;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

pub(crate) const DATA_VARIABLE: &str = "KH2COOP_DATA_DIR";

/// Where to look. Nothing else is asked of the system.
#[derive(Clone, Debug)]
pub struct Pc {
    /// The game's folder, in place of the search.
    pub game: Option<PathBuf>,
    /// The Mod Manager's folder, in place of the one that Panacea's settings lead to.
    pub manager: Option<PathBuf>,
    /// The DLL's data folder, in place of its usual one.
    pub data: Option<PathBuf>,
    /// Each installation of Steam.
    pub steam: Vec<PathBuf>,
    pub epic_manifests: Option<PathBuf>,
    /// These two serve a game that has no Proton prefix.
    pub documents: Option<PathBuf>,
    pub usual_data: Option<PathBuf>,
    /// Windows programs run under Proton or Wine here.
    pub proton: bool,
    pub game_is_running: fn() -> bool,
}

impl Pc {
    pub fn this() -> Self {
        let folder = |variable| std::env::var_os(variable).filter(|it| !it.is_empty()).map(PathBuf::from);
        Self {
            game: None,
            manager: None,
            data: folder(DATA_VARIABLE),
            steam: steamlocate::locate_all().into_iter().flatten().map(|steam| steam.path().into()).collect(),
            epic_manifests: folder("ProgramData").map(|it| it.join("Epic/EpicGamesLauncher/Data/Manifests")),
            documents: directories::UserDirs::new().and_then(|dirs| dirs.document_dir().map(PathBuf::from)),
            usual_data: DataDir::default_path("kh2").ok(),
            proton: !cfg!(windows),
            game_is_running,
        }
    }
}

/// Linux cuts a process's name to 15 bytes, but Wine puts the program's Windows path first on its command line.
fn game_is_running() -> bool {
    let is_game = |path: &OsStr| {
        path.to_string_lossy().rsplit(['/', '\\']).next().is_some_and(|name| name.eq_ignore_ascii_case(MODULE_NAME))
    };
    let command_line = if cfg!(windows) { UpdateKind::Never } else { UpdateKind::Always };
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_cmd(command_line);
    // On a system that lists no processes, the lock on the data folder is all that is left.
    let Ok(mut system) = System::new() else {
        return false;
    };
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
    system.processes().values().any(|it| is_game(it.name()) || it.cmd().first().is_some_and(|path| is_game(path)))
}
