//! What Panacea calls.

use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;

use windows::core::PCWSTR;

/// Called under the loader lock, before the game exists, so it only keeps the path of the build. That may be relative
/// to a working directory which the game can change.
// SAFETY: nothing else in this DLL has the name.
#[unsafe(no_mangle)]
unsafe extern "C" fn OnInit(build: PCWSTR) {
    // SAFETY: Panacea passes a string that ends in NUL, and keeps it for the length of the call.
    let build = (!build.is_null()).then(|| OsString::from_wide(unsafe { build.as_wide() }));
    if let Some(build) = build.and_then(|it| std::path::absolute(it).ok()) {
        crate::app::BUILD.get_or_init(|| build);
    }
}

/// Called on the game's thread before each of its frames.
// SAFETY: nothing else in this DLL has the name.
#[unsafe(no_mangle)]
extern "C" fn OnFrame() {
    // Nothing above us catches a panic. The panic hook has logged it.
    std::panic::catch_unwind(crate::app::on_frame).ok();
}
