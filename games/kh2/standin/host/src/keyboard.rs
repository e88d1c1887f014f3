//! The window's keyboard, as a pad.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::mem;

/// Virtual keys, and their raw pad bits.
const BUTTONS: [(u8, u16); 14] = [
    (0x08, 0x0001), // Backspace: Select
    (b'3', 0x0002), // L3
    (b'4', 0x0004), // R3
    (0x0D, 0x0008), // Enter: Start
    (0x26, 0x0010), // Up
    (0x27, 0x0020), // Right
    (0x28, 0x0040), // Down
    (0x25, 0x0080), // Left
    (b'1', 0x0400), // L1
    (b'2', 0x0800), // R1
    (b'V', 0x1000), // Triangle
    (b'C', 0x2000), // Circle
    (b'X', 0x4000), // Cross
    (b'Z', 0x8000), // Square
];

#[derive(Default)]
struct Keys {
    held: BTreeSet<u8>,
    /// Since the last frame, so that a tap shorter than a frame still counts.
    pressed: BTreeSet<u8>,
}

thread_local! {
    static KEYS: RefCell<Keys> = RefCell::default();
}

pub(crate) fn press(key: u8) {
    KEYS.with_borrow_mut(|keys| {
        keys.held.insert(key);
        keys.pressed.insert(key);
    });
}

pub(crate) fn release(key: u8) {
    KEYS.with_borrow_mut(|keys| keys.held.remove(&key));
}

pub(crate) fn release_all() {
    KEYS.take();
}

/// This frame's buttons and left stick.
pub(crate) fn pad() -> (u16, [f32; 2]) {
    let down = KEYS.with_borrow_mut(|keys| &mem::take(&mut keys.pressed) | &keys.held);
    let axis = |less, more| f32::from(i8::from(down.contains(&more)) - i8::from(down.contains(&less)));
    let buttons = BUTTONS.iter().filter(|(key, _)| down.contains(key)).map(|(_, bit)| bit).sum();
    (buttons, [axis(b'A', b'D'), axis(b'W', b'S')])
}
