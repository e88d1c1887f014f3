//! The steps of an install or an uninstall for the remade Mod Manager.
//!
//! It builds every mod on disk that its list does not switch off, so the list is left alone. A copy of ours arrives
//! and leaves by one rename. If the process dies in an update, there may be no copy until the next install.

use std::path::PathBuf;

use kh2_files::InstalledMod;

use super::InstallError;
use super::package::Package;
use super::plan::{STAGING, remove_built_dll};
use super::step::Step;
use crate::find::{Manager, under};
use crate::shown::shown;

/// Where the Mod Manager itself would put `kh2coop.zip`.
const NAME: &str = "local/kh2coop";

pub(super) fn install(manager: &Manager, package: &Package) -> Result<Vec<Step>, InstallError> {
    let home = under(&manager.layout.mods, NAME);
    let mut old = copies(manager);
    if home.exists() && !old.contains(&home) {
        return Err(InstallError::NameTaken(shown(&home)));
    }
    if package.is_in(&home) {
        old.retain(|folder| *folder != home);
        return Ok(replace(manager, old, None));
    }
    Ok(replace(manager, old, Some((package, home))))
}

pub(super) fn uninstall(manager: &Manager) -> Vec<Step> {
    let mut steps = replace(manager, copies(manager), None);
    steps.extend(remove_built_dll(manager));
    steps
}

/// A folder with our name and no readable `mod.yml` is a damaged copy.
fn copies(manager: &Manager) -> Vec<PathBuf> {
    let home = under(&manager.layout.mods, NAME);
    let (ours, others): (Vec<_>, Vec<_>) = manager.mods().installed().into_iter().partition(InstalledMod::is_ours);
    let mut folders: Vec<_> = ours.into_iter().map(|it| it.folder).collect();
    let is_taken = others.iter().any(|it| it.folder == home && it.yml.is_ok());
    if home.exists() && !is_taken && !folders.contains(&home) {
        folders.push(home);
    }
    folders
}

fn replace(manager: &Manager, old: Vec<PathBuf>, new: Option<(&Package, PathBuf)>) -> Vec<Step> {
    let staging = manager.layout.store.join(STAGING);
    if old.is_empty() && new.is_none() && !staging.exists() {
        return Vec::new();
    }
    let staged = staging.join("new");
    let mut steps = vec![Step::Remove(staging.clone())];
    if let Some((package, _)) = &new {
        steps.extend(package.files.iter().map(|(name, bytes)| Step::Write(staged.join(name), bytes.clone())));
    }
    for (index, folder) in old.into_iter().enumerate() {
        let owner = folder.with_file_name("");
        steps.push(Step::Move { from: folder, to: staging.join(index.to_string()) });
        steps.push(Step::RemoveIfEmpty(owner));
    }
    if let Some((_, home)) = new {
        steps.push(Step::Move { from: staged, to: home });
    }
    steps.push(Step::Remove(staging));
    steps
}
