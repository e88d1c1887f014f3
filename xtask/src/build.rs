//! Building the DLL and the program.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::shell::{Run, cargo, command, root, target_dir};
use crate::windows;

/// What every Windows 10 and Proton has. Panacea skips a DLL that needs more, without a word.
const SYSTEM_DLLS: [&str; 22] = [
    "advapi32",
    "bcrypt",
    "bcryptprimitives",
    "combase",
    "crypt32",
    "d3d12",
    "d3dcompiler_47",
    "dxgi",
    "gdi32",
    "iphlpapi",
    "kernel32",
    "ktmw32",
    "msvcrt",
    "ntdll",
    "ole32",
    "oleaut32",
    "propsys",
    "rpcrt4",
    "shell32",
    "user32",
    "userenv",
    "ws2_32",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Profile {
    Dev,
    Release,
}

/// Builds `kh2coop.dll`, and returns its path.
pub(crate) fn dll(profile: Profile) -> Result<PathBuf> {
    let dll = stripped(&build_for_windows(profile)?, "kh2coop_dll.dll", "kh2coop.dll")?;
    check_imports(&dll)?;
    Ok(dll)
}

/// The stand-in's own DLL.
pub(crate) fn stand_in(profile: Profile) -> Result<PathBuf> {
    Ok(build_for_windows(profile)?.join("kh2_standin_host.dll"))
}

pub(crate) fn for_windows(profile: Profile) -> Result<PathBuf> {
    stripped(&build_for_windows(profile)?, "kh2coop.exe", "kh2coop-stripped.exe")
}

pub(crate) fn for_linux(profile: Profile) -> Result<PathBuf> {
    let build = match profile {
        Profile::Release => "build --locked --features gamepad,sound",
        // With a test named too, it is the program that the tests have built.
        Profile::Dev => "build --locked --workspace --bin kh2coop --test wine",
    };
    Ok(target_dir().join(run_build(cargo(build), profile)?).join("kh2coop"))
}

/// For Windows and for Linux. It is built apart, so that the relay's features stay out of what players run.
pub(crate) fn servers() -> Result<[PathBuf; 2]> {
    let build = "build --locked --package kh2coop-server";
    let windows = windows::output_dir().join(run_build(windows::cargo(build)?, Profile::Release)?);
    let linux = target_dir().join(run_build(cargo(build), Profile::Release)?).join("kh2coop-server");
    Ok([stripped(&windows, "kh2coop-server.exe", "kh2coop-server-stripped.exe")?, linux])
}

/// All at once, so that their dependencies are built once.
fn build_for_windows(profile: Profile) -> Result<PathBuf> {
    let cargo = windows::cargo("build --locked --package kh2coop --package kh2coop-dll --package kh2-standin-host")?;
    Ok(windows::output_dir().join(run_build(cargo, profile)?))
}

/// Returns the name of the profile's folder.
fn run_build(mut cargo: Command, profile: Profile) -> Result<&'static str> {
    if profile == Profile::Dev {
        return cargo.run().map(|()| "debug");
    }
    let home = std::env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".cargo")));
    let mut places = vec![(root().to_owned(), "/kh2coop"), (target_dir(), "/target")];
    places.extend(
        std::fs::read_dir(home.context("set CARGO_HOME")?.join("registry/src"))?
            .flatten()
            .map(|it| (it.path(), "/crates")),
    );
    let flags =
        |flag: &str| -> Vec<_> { places.iter().map(|(from, to)| format!("{flag}={}={to}", from.display())).collect() };
    let rust = format!("target.'cfg(all())'.rustflags={:?}", flags("--remap-path-prefix"));
    let c = flags("-ffile-prefix-map").join(" ");
    cargo.args(["--release", "--config", &rust]).env("CFLAGS", &c).env("CXXFLAGS", &c).env("SOURCE_DATE_EPOCH", "0");
    cargo.env_remove("RUSTFLAGS").run().map(|()| "release")
}

/// Symbols are most of a file's size, and Wine reads them all at each start.
fn stripped(folder: &Path, from: &str, to: &str) -> Result<PathBuf> {
    let mut strip = command("x86_64-w64-mingw32-strip", "-o");
    strip.arg(folder.join(to)).arg(folder.join(from)).env("SOURCE_DATE_EPOCH", "0").run()?;
    Ok(folder.join(to))
}

fn check_imports(dll: &Path) -> Result<()> {
    let listing =
        String::from_utf8(command("x86_64-w64-mingw32-objdump", "-p").arg(dll).output()?.stdout)?.to_lowercase();
    let imports: std::collections::BTreeSet<_> =
        listing.lines().filter_map(|line| line.trim().strip_prefix("dll name: ")?.strip_suffix(".dll")).collect();
    eprintln!("{} imports {imports:?}", dll.display());
    let foreign: Vec<_> =
        imports.iter().filter(|name| !SYSTEM_DLLS.contains(name) && !name.starts_with("api-ms-win-")).collect();
    ensure!(
        !imports.is_empty() && foreign.is_empty(),
        "{} imports {foreign:?}, which are not part of Windows",
        dll.display()
    );
    Ok(())
}
