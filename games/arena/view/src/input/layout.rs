//! What is printed on the keys, as the system's keyboard layout has it.

use std::collections::BTreeMap;

use eframe::egui::Key;

/// The rows of a US keyboard that layouts rearrange, each with the scan code of its first key.
const ROWS: [(u8, &str); 3] = [(16, "QWERTYUIOP[]"), (30, "ASDFGHJKL;'`"), (43, "\\ZXCVBNM,./")];

/// The default is the US layout.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout(BTreeMap<Key, char>);

impl Layout {
    pub(crate) fn of_system() -> Self {
        let mut printed = BTreeMap::new();
        let Some(typed_by) = system_keymap() else {
            return Self::default();
        };
        for (first, row) in ROWS {
            for (scan_code, us_letter) in (first..).zip(row.chars()) {
                // Keyboards for other alphabets have the US letters on them too.
                let letter = typed_by(scan_code).filter(|letter| matches!(letter, '!'..='~' | '¡'..='ÿ'));
                printed.extend(Key::from_name(&us_letter.to_string()).zip(letter));
            }
        }
        Self(printed)
    }

    pub(crate) fn name(&self, key: Key) -> String {
        match (self.0.get(&key), key) {
            (Some(letter), _) => letter.to_uppercase().collect(),
            (None, Key::ShiftLeft) => "Shift".into(),
            (None, Key::ControlLeft) => "Ctrl".into(),
            (None, _) => key.name().into(),
        }
    }
}

/// Wayland desktops answer through XWayland.
#[cfg(target_os = "linux")]
fn system_keymap() -> Option<impl Fn(u8) -> Option<char>> {
    use x11rb::protocol::xproto::ConnectionExt;

    /// The key code of scan code 0.
    const FIRST: u8 = 8;
    let (connection, _) = x11rb::connect(None).ok()?;
    let mapping = connection.get_keyboard_mapping(FIRST, 64).ok()?.reply().ok()?;
    let stride = usize::from(mapping.keysyms_per_keycode);
    // A key symbol of Latin-1 is that character's number.
    Some(move |scan_code: u8| char::from_u32(*mapping.keysyms.get(usize::from(scan_code) * stride)?))
}

#[cfg(windows)]
#[expect(unsafe_code, reason = "no kept crate asks Windows for its layout")]
fn system_keymap() -> Option<impl Fn(u8) -> Option<char>> {
    use windows::Win32::UI::Input::KeyboardAndMouse::{MAPVK_VK_TO_CHAR, MAPVK_VSC_TO_VK, MapVirtualKeyW};

    Some(|scan_code: u8| {
        // SAFETY: it takes any number, and no pointer.
        let typed = unsafe { MapVirtualKeyW(MapVirtualKeyW(scan_code.into(), MAPVK_VSC_TO_VK), MAPVK_VK_TO_CHAR) };
        // The top bit marks a dead key.
        char::from_u32(typed & 0xffff)
    })
}

#[cfg(not(any(windows, target_os = "linux")))]
fn system_keymap() -> Option<fn(u8) -> Option<char>> {
    None
}
