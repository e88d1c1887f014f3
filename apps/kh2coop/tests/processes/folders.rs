//! Whole folders: reading one, and laying out the released samples.

use std::fs;
use std::path::{Path, PathBuf};

/// Every folder and file under `folder`, with each file's bytes. Links are not followed.
pub(crate) fn tree(folder: &Path) -> Vec<(PathBuf, Option<Vec<u8>>)> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let expand = |path: PathBuf| {
        let inner = if path.is_dir() && !path.is_symlink() { tree(&path) } else { Vec::new() };
        [(path.clone(), fs::read(path).ok())].into_iter().chain(inner)
    };
    paths.into_iter().flat_map(expand).collect()
}

pub(crate) fn sample(name: &str) -> PathBuf {
    sample_of(1, name)
}

pub(crate) fn sample_of(version: u32, name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../fixtures/{version}")).join(name)
}

pub(crate) fn copy_sample(name: &str, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for (path, bytes) in tree(&sample(name)) {
        let copy = to.join(path.strip_prefix(sample(name)).unwrap());
        bytes.map_or_else(|| fs::create_dir_all(&copy), |bytes| fs::write(&copy, bytes)).unwrap();
    }
}

/// The ids of the rewards in a player's profile, sorted and quoted as `Process::all` gives them.
pub(crate) fn receipts(folder: &Path) -> Vec<String> {
    let log = fs::read_to_string(folder.join("receipts.jsonl")).unwrap();
    let lines = log.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let mut ids: Vec<_> = lines.filter_map(|line| line.get("reward").map(ToString::to_string)).collect();
    ids.sort();
    ids
}
