//! The DLL and the stand-in, under Wine, in a network namespace with no way out.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::shell::{Run, cargo, command, target_dir};
use crate::windows::{self, TARGET, tools};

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

/// Builds `kh2coop.dll`, and returns its path.
pub(crate) fn build_dll() -> Result<PathBuf> {
    windows::cargo("build --locked --package kh2coop-dll --package kh2-standin-host")?.run()?;
    let dll = built("kh2coop.dll");
    // Symbols are most of its size, and Wine reads them all at each start.
    command("x86_64-w64-mingw32-strip", "-o").arg(&dll).arg(built("kh2coop_dll.dll")).run()?;
    check_imports(&dll)?;
    Ok(dll)
}

/// Runs the Wine tests that the words of `filter` select.
pub(crate) fn test(filter: &str) -> Result<()> {
    let dll = build_dll()?;
    command("bash", ".ci/wine").arg(tools()?).run()?;
    let test = "test --locked --workspace --test wine";
    cargo(test).arg("--no-run").run()?;
    // With no Unix socket file, the display too exists only in the namespace.
    let script = format!(
        "Xvfb :7 -screen 0 1280x720x24 -nolisten tcp -nolisten unix -nolock -noreset & trap 'kill $!' EXIT
         export DISPLAY=:7; for try in $(seq 100); do xdotool getmouselocation >/dev/null 2>&1 && break; sleep 0.1; done
         cargo {test} --offline -- --ignored --nocapture --test-threads 1 {filter}"
    );
    let mut isolated = command(tools()?.join("isolated"), "bash -c");
    isolated.arg(script).env("KH2COOP_WINE", tools()?.join("wine"));
    isolated.env("KH2COOP_DLL", dll).env("KH2COOP_HOST_DLL", built("kh2_standin_host.dll")).run()
}

fn built(name: &str) -> PathBuf {
    target_dir().join(TARGET).join("debug").join(name)
}

fn check_imports(dll: &Path) -> Result<()> {
    let listing =
        String::from_utf8(command("x86_64-w64-mingw32-objdump", "-p").arg(dll).output()?.stdout)?.to_lowercase();
    let imports: std::collections::BTreeSet<_> =
        listing.lines().filter_map(|line| line.trim().strip_prefix("dll name: ")?.strip_suffix(".dll")).collect();
    eprintln!("kh2coop.dll imports {imports:?}");
    let foreign: Vec<_> =
        imports.iter().filter(|name| !SYSTEM_DLLS.contains(name) && !name.starts_with("api-ms-win-")).collect();
    ensure!(
        !imports.is_empty() && foreign.is_empty(),
        "kh2coop.dll imports {foreign:?}, which are not part of Windows"
    );
    Ok(())
}
