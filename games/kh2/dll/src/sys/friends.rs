//! Steam's Join Game. The game starts Steam and runs its callbacks, so we do neither.

use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute;
use std::sync::{Mutex, PoisonError};

use windows::core::s;

use super::steam::{self, Export};

/// Steam's number for "a friend's Join Game was chosen".
const JOIN_REQUESTED: i32 = 337;
const TEXT_BYTES: usize = 256;

type GetFriends = unsafe extern "C" fn() -> *mut c_void;
type SetPresence = unsafe extern "C" fn(*mut c_void, *const c_char, *const c_char) -> bool;
type Register = unsafe extern "C" fn(*mut Callback, i32);

#[repr(C)]
struct JoinRequest {
    friend: u64,
    text: [u8; TEXT_BYTES],
}

/// Steam's base class for callbacks, as Microsoft's compiler lays it out. Steam writes the last two.
#[repr(C)]
struct Callback {
    methods: &'static Methods,
    flags: u8,
    id: i32,
}

#[repr(C)]
struct Methods {
    /// One of the two has more arguments, which its caller clears.
    run: [unsafe extern "C" fn(*mut Callback, *const JoinRequest); 2],
    size: extern "C" fn(*mut Callback) -> i32,
}

static METHODS: Methods = Methods { run: [on_join_request; 2], size: size_of_request };
static ACCEPTED: Mutex<Option<String>> = Mutex::new(None);

pub(crate) struct Friends {
    interface: usize,
    set_presence: SetPresence,
}

impl Friends {
    /// `None` until the game has started Steam. `import` is what the game's import of Steam holds.
    pub(crate) fn find(import: u64) -> Option<Self> {
        steam::user(import).ok()?;
        let get = steam::export(import, s!("SteamAPI_SteamFriends_v017"))?;
        let set_presence = steam::export(import, s!("SteamAPI_ISteamFriends_SetRichPresence"))?;
        let register = steam::export(import, s!("SteamAPI_RegisterCallback"))?;
        // SAFETY: Steam's API gives these exports these signatures, and the callback is never freed.
        unsafe {
            let interface = Some(transmute::<Export, GetFriends>(get)() as usize).filter(|&address| address != 0)?;
            let callback = Box::new(Callback { methods: &METHODS, flags: 0, id: JOIN_REQUESTED });
            transmute::<Export, Register>(register)(Box::into_raw(callback), JOIN_REQUESTED);
            Some(Self { interface, set_presence: transmute::<Export, SetPresence>(set_presence) })
        }
    }

    /// An empty text withdraws the offer. False if Steam refuses it, as it does a long one.
    pub(crate) fn offer(&self, text: &CStr) -> bool {
        // SAFETY: the interface is Steam's own, and both strings end in zero.
        unsafe { (self.set_presence)(self.interface as _, c"connect".as_ptr(), text.as_ptr()) }
    }

    /// The text of the friend's offer that the player has taken up since the last call.
    pub(crate) fn take_accepted(&self) -> Option<String> {
        ACCEPTED.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

unsafe extern "C" fn on_join_request(_: *mut Callback, request: *const JoinRequest) {
    // SAFETY: Steam passes as many bytes as `size_of_request` has asked for.
    let JoinRequest { text, .. } = unsafe { request.read_unaligned() };
    if let Ok(text) = CStr::from_bytes_until_nul(&text) {
        *ACCEPTED.lock().unwrap_or_else(PoisonError::into_inner) = Some(text.to_string_lossy().into_owned());
    }
}

extern "C" fn size_of_request(_: *mut Callback) -> i32 {
    size_of::<JoinRequest>() as i32
}
