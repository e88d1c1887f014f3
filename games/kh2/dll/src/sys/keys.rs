//! The overlay's keys, read without it, so that they work when it does not.

use kh2_adapter::FunctionKey;
use windows::Win32::UI::Input::KeyboardAndMouse::{GetAsyncKeyState, VK_F1};
use windows::Win32::UI::WindowsAndMessaging::{GetForegroundWindow, GetWindowThreadProcessId};

#[derive(Default)]
pub(crate) struct KeyWatch {
    /// The key, if it was up when it was last looked at.
    seen_up: Option<FunctionKey>,
}

impl KeyWatch {
    /// Whether `key` has gone down since the last call.
    pub(crate) fn was_pressed(&mut self, key: FunctionKey) -> bool {
        let was_up = self.seen_up == Some(key);
        let is_down = is_down(key);
        self.seen_up = (!is_down).then_some(key);
        was_up && is_down
    }
}

/// Only while the game is in front.
fn is_down(key: FunctionKey) -> bool {
    let code = VK_F1.0 + u16::from(key.number() - 1);
    let mut process = 0;
    // SAFETY: these take any key and any window, and `process` outlives the call that fills it.
    let down = unsafe {
        GetAsyncKeyState(code.into()) != 0
            && GetWindowThreadProcessId(GetForegroundWindow(), Some(&raw mut process)) != 0
    };
    down && process == std::process::id()
}
