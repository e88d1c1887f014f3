//! Start-up on the first frame, and each frame after it.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use coop_client::{DataDir, DataError};
use kh2_adapter::{Capability, Desktop, MODULE_NAME, MachineError, OverlaySettings, Places, Plugin, View};
use sha2::{Digest, Sha256};

use crate::invites::Invites;
use crate::overlay::{self, Board, Wish};
use crate::sys::{self, KeyWatch, Process};

/// If the overlay has drawn nothing by now, the information bar takes over.
const OVERLAY_WAIT: Duration = Duration::from_secs(20);

/// `None` until the first frame; `Some(None)` if there is nothing to do in this process.
static APP: Mutex<Option<Option<App>>> = Mutex::new(None);

/// The Mod Manager's build, as Panacea names it.
pub(crate) static BUILD: OnceLock<PathBuf> = OnceLock::new();

struct App {
    plugin: Plugin,
    board: Arc<Board>,
    invites: Invites,
    /// As the last frame had them.
    settings: OverlaySettings,
    menu_key: KeyWatch,
    leave_key: KeyWatch,
    started: Instant,
}

pub(crate) fn on_frame() {
    let mut app = APP.lock().unwrap_or_else(PoisonError::into_inner);
    if app.is_none() {
        // A start that panics is not tried again.
        *app = Some(None);
        *app = Some(App::start());
    }
    if let Some(Some(app)) = &mut *app {
        app.frame();
    }
}

impl App {
    fn start() -> Option<Self> {
        let exe = std::env::current_exe().ok()?;
        let file_name = exe.file_name()?.to_string_lossy();
        // Panacea serves other games too. They get a line in the log, and nothing else.
        let ours = file_name.eq_ignore_ascii_case(MODULE_NAME);
        let board = Arc::new(Board::default());
        let data = match open_data() {
            Ok(data) => data,
            Err(error) => {
                board.show(View { feed: vec![format!("Co-op is off. {error}")], ..View::default() });
                ours.then(|| overlay::start(board));
                return None;
            }
        };
        std::panic::set_hook(Box::new(|panic| {
            tracing::error!("{panic}\n{}", std::backtrace::Backtrace::force_capture())
        }));

        // Panacea has patched the loaded image, so only the file can be hashed.
        let digest = std::fs::read(&exe).map(|bytes| Sha256::digest(bytes).to_vec()).unwrap_or_default();
        let sha256: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        let documents = directories::UserDirs::new().and_then(|dirs| dirs.document_dir().map(PathBuf::from));
        let mut plugin =
            Plugin::open(&Process, data, &file_name, &sha256, Places { documents, build: BUILD.get().cloned() });
        if ours {
            plugin.keep_crash_record(&sys::map_trail);
        }
        let kh2 = plugin.kh2().clone();
        sys::serve_hooks(kh2.clone());
        if kh2.capabilities().obstacle().is_none()
            && let Err(error) = sys::guard_files(plugin.save_guard().clone())
        {
            kh2.turn_off(Capability::SaveGuard, &error.to_string());
        }
        plugin.begin(&Process);
        if ours && kh2.capabilities().has(Capability::Overlay) {
            overlay::start(board.clone());
        }
        ours.then(|| Self {
            plugin,
            board,
            invites: Invites::default(),
            settings: OverlaySettings::default(),
            menu_key: KeyWatch::default(),
            leave_key: KeyWatch::default(),
            started: Instant::now(),
        })
    }

    fn frame(&mut self) {
        if self.menu_key.was_pressed(self.settings.menu_key) {
            self.plugin.toggle_menu();
        }
        if self.settings.leave_key().is_some_and(|key| self.leave_key.was_pressed(key)) {
            self.plugin.panic_key();
        }
        for wish in self.board.take_wishes() {
            match wish {
                Wish::Line(line) => self.plugin.type_line(line),
                Wish::Pick(label) => self.plugin.pick(&label),
            }
        }
        if self.board.has_drawn() {
            self.plugin.note_drawn();
        }
        let Some(view) = self.plugin.frame(&Process, &mut Clipboard) else {
            return;
        };
        self.settings = view.settings;
        self.invites.frame(&mut self.plugin, view.steam_invite.as_deref());
        let overdue = || {
            (!self.board.has_drawn() && self.started.elapsed() > OVERLAY_WAIT).then(|| "It never got to draw.".into())
        };
        if view.capabilities.has(Capability::Overlay)
            && let Some(reason) = self.board.failure().or_else(overdue)
        {
            tracing::warn!("capability overlay: {reason}");
            self.plugin.kh2().turn_off(Capability::Overlay, &reason);
        }
        self.plugin.reuse(self.board.show(view));
    }
}

/// The Mod Manager remakes its own folder at every build, so nothing is kept there.
fn open_data() -> Result<DataDir, DataError> {
    let chosen = std::env::var_os("KH2COOP_DATA_DIR").filter(|path| !path.is_empty());
    let path = chosen.map_or_else(|| DataDir::default_path("kh2"), |path| Ok(path.into()))?;
    let data = DataDir::open(&path)?;
    data.start_logging(&["kh2"])?;
    Ok(data)
}

pub(crate) struct Clipboard;

impl Desktop for Clipboard {
    fn copy(&mut self, text: &str) -> Result<(), MachineError> {
        arboard::Clipboard::new().and_then(|mut clipboard| clipboard.set_text(text)).map_err(MachineError::new)
    }

    fn paste(&mut self) -> Result<String, MachineError> {
        arboard::Clipboard::new().and_then(|mut clipboard| clipboard.get_text()).map_err(MachineError::new)
    }
}
