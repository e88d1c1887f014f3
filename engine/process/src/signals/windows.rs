//! Console events on Windows.

use std::io;

use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};

/// The status of a process that Ctrl-C has ended.
const STATUS_CONTROL_C_EXIT: u32 = 0xC000_013A;

#[derive(Clone, Copy)]
pub(super) struct Signal;

/// When the console closes, tokio keeps Windows waiting, which gives the program a few seconds to wind up.
pub(super) fn listen(handle: impl Fn(Signal) + Send + 'static) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    let mut interrupts = ctrl_c()?;
    let mut breaks = ctrl_break()?;
    let mut closings = ctrl_close()?;
    let work = async move {
        loop {
            tokio::select! {
                _ = interrupts.recv() => {}
                _ = breaks.recv() => {}
                _ = closings.recv() => {}
            }
            handle(Signal);
        }
    };
    std::thread::Builder::new().name("signals".into()).spawn(move || {
        runtime.block_on(work);
    })?;
    Ok(())
}

pub(super) fn end_by(_: Signal) -> ! {
    std::process::exit(STATUS_CONTROL_C_EXIT.cast_signed())
}
