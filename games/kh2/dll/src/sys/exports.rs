//! What Panacea calls. It has no `OnInit`, which would run under the loader lock, before the game exists.

/// Called on the game's thread before each of its frames.
// SAFETY: nothing else in this DLL has the name.
#[unsafe(no_mangle)]
extern "C" fn OnFrame() {
    // Nothing above us catches a panic. The panic hook has logged it.
    std::panic::catch_unwind(crate::app::on_frame).ok();
}
