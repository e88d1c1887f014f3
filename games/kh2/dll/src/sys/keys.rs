//! The two keys, read without the overlay, so that they work when it does not.

use windows::Win32::UI::Input::KeyboardAndMouse::{GetAsyncKeyState, VK_F8, VK_F9};
use windows::Win32::UI::WindowsAndMessaging::{GetForegroundWindow, GetWindowThreadProcessId};

#[derive(Clone, Copy)]
pub(crate) enum Key {
    Menu,
    Panic,
}

impl Key {
    /// Only while the game is in front.
    pub(crate) fn is_down(self) -> bool {
        let key = if matches!(self, Self::Menu) { VK_F8 } else { VK_F9 };
        let mut process = 0;
        // SAFETY: these take any key and any window, and `process` outlives the call that fills it.
        let down = unsafe {
            GetAsyncKeyState(key.0.into()) != 0
                && GetWindowThreadProcessId(GetForegroundWindow(), Some(&raw mut process)) != 0
        };
        down && process == std::process::id()
    }
}
