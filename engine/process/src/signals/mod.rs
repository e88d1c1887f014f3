//! Stop signals: Ctrl-C, SIGTERM, and a terminal that closes.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::io;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use system::Signal;

/// Two signals this close together are one, which was sent to both the process and its group.
const ECHO: Duration = Duration::from_millis(500);

static FIRST: OnceLock<(Signal, Instant)> = OnceLock::new();

/// From now on, the first stop signal calls `stop` on another thread, and the program should wind up. A second one
/// ends the process at once, in case that hangs.
pub fn on_stop_signal(stop: impl Fn() + Send + 'static) -> io::Result<()> {
    system::listen(move |signal| match FIRST.get() {
        None => {
            FIRST.set((signal, Instant::now())).ok();
            stop();
        }
        Some((_, first_at)) if first_at.elapsed() > ECHO => system::end_by(signal),
        Some(_) => {}
    })
}

/// Whether a stop signal has come since [`on_stop_signal`].
pub fn was_asked_to_stop() -> bool {
    FIRST.get().is_some()
}

/// Ends the process as the stop signal would have, had it not been caught. That tells a shell that the command was cut
/// short, so that it stops its script too. Returns if there has been no such signal.
pub fn end_by_stop_signal() {
    if let Some(&(signal, _)) = FIRST.get() {
        system::end_by(signal);
    }
}

/// From now on, printing to a closed pipe ends the process quietly, where `println!` would panic. It is for a command
/// that has no socket open, since a closed one would end it too.
pub fn end_on_closed_pipe() {
    #[cfg(unix)]
    system::end_on_closed_pipe();
}
