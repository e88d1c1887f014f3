//! Building for Windows from Linux.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{self, Run, command};

const TARGET: &str = "x86_64-pc-windows-gnu";

/// Where tools are kept that are too large to fetch for each checkout.
pub(crate) fn tools() -> Result<PathBuf> {
    let default = || Some(std::env::home_dir()?.join(".cache/kh2coop-tools"));
    let path = std::env::var_os("KH2COOP_TOOLS")
        .map(PathBuf::from)
        .or_else(default)
        .context("set KH2COOP_TOOLS to a folder")?;
    std::fs::create_dir_all(&path)?;
    Ok(path)
}

/// It is apart from Linux's, since cargo locks a target folder while it builds.
fn target_dir() -> PathBuf {
    shell::target_dir().join("windows")
}

/// Where each profile's folder is.
pub(crate) fn output_dir() -> PathBuf {
    target_dir().join(TARGET)
}

pub(crate) fn lint() -> Result<()> {
    cargo("clippy --workspace --all-targets --locked")?.args(["--", "-D", "warnings"]).run()
}

/// Cargo, for the Windows target. If rustup lacks that target, a private standard library is built once.
pub(crate) fn cargo(arguments: &str) -> Result<Command> {
    let mut cargo = shell::cargo(arguments);
    cargo.args(["--target", TARGET, "--target-dir"]).arg(target_dir());
    let libdir = command("rustc", "--print target-libdir --target").arg(TARGET).output()?.stdout;
    if !Path::new(String::from_utf8(libdir)?.trim()).exists() {
        command("bash", ".ci/windows-std").arg(tools()?).run()?;
        // RUSTFLAGS would replace the flags for the target.
        let flags = format!("--sysroot {}", tools()?.join("sysroot").display());
        cargo.env_remove("RUSTFLAGS").env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS", flags);
    }
    Ok(cargo)
}
