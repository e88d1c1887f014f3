//! Signals on Linux and macOS.

use std::ffi::c_int;
use std::io;

use nix::sys::signal::{self, SigHandler};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

#[derive(Clone, Copy)]
pub(super) struct Signal(c_int);

pub(super) fn listen(handle: impl Fn(Signal) + Send + 'static) -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    // `nohup` starts a program with this signal ignored, so that it outlives its terminal.
    let ignored_hang_up = set_ignored(signal::SIGHUP, true);
    if !ignored_hang_up {
        signals.add_signal(SIGHUP)?;
    }
    std::thread::Builder::new().name("signals".into()).spawn(move || {
        for number in signals.forever() {
            handle(Signal(number));
        }
    })?;
    Ok(())
}

pub(super) fn end_by(Signal(number): Signal) -> ! {
    signal_hook::low_level::emulate_default_handler(number).ok();
    std::process::exit(128 + number)
}

pub(super) fn end_on_closed_pipe() {
    set_ignored(signal::SIGPIPE, false);
}

/// Has `which` ignored, or gives it its default action. Returns whether it was ignored before.
#[expect(unsafe_code, reason = "no safe call reads how a signal is handled")]
fn set_ignored(which: signal::Signal, ignored: bool) -> bool {
    let handler = if ignored { SigHandler::SigIgn } else { SigHandler::SigDfl };
    // SAFETY: neither handler runs any code of ours, and the one that is returned is never called.
    let before = unsafe { signal::signal(which, handler) };
    matches!(before, Ok(SigHandler::SigIgn))
}
