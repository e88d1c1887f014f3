//! Handing a folder or a link to the desktop.

use std::ffi::OsStr;
use std::io;
use std::process::{Command, Stdio};

/// It does not wait, so it fails only if the desktop has no program for this.
pub(super) fn open(target: impl AsRef<OsStr>) -> io::Result<()> {
    let target = target.as_ref().to_string_lossy();
    let (program, target) = match std::env::consts::OS {
        // Explorer takes a forward slash in a path for the start of an option.
        "windows" if !target.contains("://") => ("explorer", target.replace('/', "\\").into()),
        "windows" => ("explorer", target),
        "macos" => ("open", target),
        _ => ("xdg-open", target),
    };
    let mut child =
        Command::new(program).arg(&*target).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    std::thread::spawn(move || child.wait());
    Ok(())
}
