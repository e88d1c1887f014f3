//! The Epic Games Launcher's list of what it has installed.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{entries, read_lossy};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Manifest {
    install_location: PathBuf,
}

/// The folder of every game.
pub(super) fn folders(manifests: &Path) -> impl Iterator<Item = PathBuf> {
    let items = entries(manifests).into_iter().filter(|path| path.extension().is_some_and(|it| it == "item"));
    items.filter_map(|path| serde_json::from_str::<Manifest>(&read_lossy(&path)?).ok()).map(|it| it.install_location)
}
