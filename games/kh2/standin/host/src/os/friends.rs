//! A double of Steam's friends interface: what a player offers their friends, and Join Game.

use std::ffi::{CStr, c_char, c_void};
use std::sync::Mutex;

use kh2_standin::Trap;

use crate::console;

const JOIN_REQUESTED: i32 = 337;
/// A friend's id, and then the text.
const REQUEST_BYTES: usize = 8 + TEXT_BYTES;
/// With its closing zero.
const TEXT_BYTES: usize = 256;

/// Its address is the interface.
static CONNECT: Mutex<String> = Mutex::new(String::new());
static LISTENERS: Mutex<Vec<usize>> = Mutex::new(Vec::new());

#[repr(C)]
struct Methods {
    run_for_a_call: usize,
    run: unsafe extern "C" fn(usize, *const u8),
    size: unsafe extern "C" fn(usize) -> i32,
}

// SAFETY: nothing else in the DLL has the name.
#[unsafe(no_mangle)]
extern "C" fn SteamAPI_SteamFriends_v017() -> *const c_void {
    (&raw const CONNECT).cast()
}

// SAFETY: nothing else in the DLL has the name.
#[unsafe(no_mangle)]
unsafe extern "C" fn SteamAPI_ISteamFriends_SetRichPresence(
    friends: *const c_void,
    key: *const c_char,
    value: *const c_char,
) -> bool {
    if friends != SteamAPI_SteamFriends_v017() {
        console::trap(Trap::Fault, "that is not Steam's friends interface");
    }
    // SAFETY: callers pass strings that end in zero. Anything else faults, which is a trap.
    let (key, value) = unsafe { (CStr::from_ptr(key), CStr::from_ptr(value)) };
    let fits = value.count_bytes() < TEXT_BYTES;
    if fits && key == c"connect" {
        *CONNECT.lock().unwrap() = value.to_string_lossy().into();
    }
    fits
}

// SAFETY: nothing else in the DLL has the name.
#[unsafe(no_mangle)]
extern "C" fn SteamAPI_RegisterCallback(callback: usize, id: i32) {
    if id == JOIN_REQUESTED {
        LISTENERS.lock().unwrap().push(callback);
    }
}

/// What a friend's Join Game would pass on. It is empty if they see none.
pub(crate) fn offered_to_friends() -> String {
    CONNECT.lock().unwrap().clone()
}

/// The player chooses Join Game on a friend who offers `text`.
pub(crate) fn join_game(text: &str) {
    let mut request = [0; REQUEST_BYTES];
    for (byte, offered) in request[8..REQUEST_BYTES - 1].iter_mut().zip(text.bytes()) {
        *byte = offered;
    }
    let listeners = LISTENERS.lock().unwrap().clone();
    for callback in listeners {
        // SAFETY: a callback starts with its table of methods. Anything else faults, which is a trap.
        unsafe {
            let methods = *(callback as *const &Methods);
            if (methods.size)(callback) != REQUEST_BYTES as i32 {
                console::trap(Trap::Fault, "a callback for Join Game has the wrong size");
            }
            (methods.run)(callback, request.as_ptr());
        }
    }
}
