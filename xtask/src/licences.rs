//! The notices of the crates that the downloads are built with, which their licences ask us to pass on.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::shell::cargo;

const PLATFORMS: &str = "--filter-platform x86_64-unknown-linux-gnu --filter-platform x86_64-pc-windows-gnu";
/// In the name of a file that has a notice, in lower case. The last two are those of the built-in fonts.
const NOTICE_NAMES: [&str; 5] = ["licen", "copying", "notice", "ofl", "ufl"];

/// It lists the crates of the tests too, as a notice too many does no harm.
pub(crate) fn notices() -> Result<String> {
    let mut metadata = cargo(&format!("metadata --format-version 1 --locked --all-features {PLATFORMS}"));
    let output = metadata.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "cargo metadata failed");
    let metadata: Value = serde_json::from_slice(&output.stdout)?;

    let mut list = String::from(
        "kh2coop is built with these crates. The source of each is published under its name and version.\n\n",
    );
    let mut texts = BTreeMap::<String, BTreeSet<&str>>::new();
    for package in metadata["packages"].as_array().context("no packages")?.iter().filter(|it| it["source"].is_string())
    {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let licence = package["license"].as_str().unwrap_or("see its text below");
        writeln!(list, "{} {} ({licence}) {}", field("name"), field("version"), field("repository"))?;
        let folder = Path::new(field("manifest_path")).with_file_name("");
        for text in [folder.join("fonts"), folder].iter().flat_map(|folder| notices_in(folder)) {
            texts.entry(text).or_default().insert(field("name"));
        }
    }
    for (text, crates) in texts {
        write!(list, "\n======== {}\n\n{text}\n", Vec::from_iter(crates).join(", "))?;
    }
    Ok(list)
}

fn notices_in(folder: &Path) -> Vec<String> {
    let is_a_notice = |file: &fs::DirEntry| {
        let name = file.file_name().to_string_lossy().to_lowercase();
        NOTICE_NAMES.iter().any(|part| name.contains(part))
    };
    let files = fs::read_dir(folder).into_iter().flatten().flatten().filter(is_a_notice);
    files.filter_map(|file| fs::read_to_string(file.path()).ok()).map(|text| text.replace("\r\n", "\n")).collect()
}
