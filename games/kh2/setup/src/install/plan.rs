//! The steps of an install or an uninstall for the classic Mod Manager. The process may die after any of them.
//!
//! The Mod Manager builds the mods that are both listed and on disk. A copy of ours arrives and leaves by one rename,
//! and the list changes by one write, so the Mod Manager finds the whole old copy enabled or the whole new one.
//! Each plan starts from what is on disk, and so also finishes or clears whatever an earlier one left.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use coop_disk::temporary_of;
use kh2_files::{DLL_ASSET, ENABLED_LIST, InstalledMod, find_file};

use super::InstallError;
use super::list::List;
use super::package::Package;
use super::step::Step;
use crate::find::{Manager, under};
use crate::shown::shown;

const NAME: &str = "kh2coop";
/// It is enabled in place of the first while that is replaced.
const SECOND_NAME: &str = "kh2coop-update";
const SHELF: &str = "mods/kh2";
/// Beside `mods`: on the same disk, and out of the Mod Manager's sight.
pub(super) const STAGING: &str = "kh2coop-staging";
/// Names what was not there before the install, so that the uninstall can take it away again.
const RECEIPT: &str = "kh2coop-made.txt";
/// On its first line, after the word `version`.
const RECEIPT_VERSION: u32 = 1;
const FOLDERS: [&str; 2] = [SHELF, "mods"];

pub(super) fn install(manager: &Manager, package: &Package) -> Result<Vec<Step>, InstallError> {
    let mut plan = Plan::new(manager)?;
    if let Some(folder) = &plan.taken {
        return Err(InstallError::NameTaken(shown(folder)));
    }
    let is_usual = manager.layout.mods == under(&manager.layout.store, SHELF);
    let missing = FOLDERS.into_iter().filter(|folder| is_usual && find_file(&manager.layout.store, folder).is_none());
    let missing: Vec<_> = missing.chain((!plan.list_file.exists()).then_some(ENABLED_LIST)).collect();
    if missing.iter().any(|name| !plan.made.contains(name)) {
        plan.made.extend(missing);
        let receipt = format!("version {RECEIPT_VERSION}\r\n{}\r\n", plan.made.join("\r\n"));
        plan.steps.push(Step::Write(manager.layout.store.join(RECEIPT), receipt.into()));
    }

    let home = under(&manager.layout.mods, NAME);
    let second = under(&manager.layout.mods, SECOND_NAME);
    if !package.is_in(&home) {
        let enabled: Vec<_> = plan.copies.iter().filter(|it| plan.list.has(&it.name)).collect();
        if enabled.is_empty() {
            // The name means nothing until its folder arrives.
            plan.discard(&home);
            plan.enable(NAME);
        } else if enabled.iter().any(|it| it.folder.starts_with(&home)) {
            if !package.is_in(&second) {
                plan.place(package, &second);
            }
            plan.enable(SECOND_NAME);
        }
        plan.place(package, &home);
    }
    plan.enable(NAME);
    plan.discard_all_but(Some(&home));
    Ok(plan.finish())
}

pub(super) fn uninstall(manager: &Manager) -> Result<Vec<Step>, InstallError> {
    let mut plan = Plan::new(manager)?;
    // Another name is known to be ours only while its folder is there, so its line goes first.
    let others: Vec<_> = plan.names.iter().filter(|name| !name.eq_ignore_ascii_case(NAME)).cloned().collect();
    plan.write_list(plan.list.without(&others));
    plan.discard_all_but(None);
    plan.write_list(plan.list.without(&plan.names));

    plan.steps.extend(remove_built_dll(manager));
    if plan.made.contains(&ENABLED_LIST) && plan.list.to_bytes().is_empty() {
        plan.steps.push(Step::Remove(plan.list_file.clone()));
    }
    let folders = FOLDERS.into_iter().filter(|folder| plan.made.contains(folder));
    plan.steps.extend(folders.map(|folder| Step::RemoveIfEmpty(under(&manager.layout.store, folder))));
    plan.steps.extend(find_file(&manager.layout.store, RECEIPT).map(Step::Remove));
    Ok(plan.finish())
}

pub(super) fn remove_built_dll(manager: &Manager) -> Vec<Step> {
    match find_file(&manager.layout.build, DLL_ASSET) {
        Some(dll) => vec![Step::Remove(dll.clone()), Step::RemoveIfEmpty(dll.with_file_name(""))],
        None => Vec::new(),
    }
}

struct Plan<'a> {
    store: &'a Path,
    list_file: PathBuf,
    copies: Vec<InstalledMod>,
    /// One of our two folders, if another mod is in it.
    taken: Option<PathBuf>,
    /// Every name in the list that means our mod.
    names: Vec<String>,
    /// From the receipt.
    made: Vec<&'static str>,
    /// The list and the folders of our copies, as the steps so far leave them.
    list: List,
    folders: Vec<PathBuf>,
    steps: Vec<Step>,
}

impl<'a> Plan<'a> {
    fn new(manager: &'a Manager) -> Result<Self, InstallError> {
        let store = &manager.layout.store;
        let list_file = manager.list_file();
        // A link to the list stays a link.
        let list_file =
            Some(&list_file).filter(|it| it.is_symlink()).and_then(|it| it.canonicalize().ok()).unwrap_or(list_file);
        let list = match kh2_files::read(&list_file) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                return Err(InstallError::Io { path: shown(&list_file), error });
            }
            read => List::parse(&read.unwrap_or_default()),
        };
        // One with our name and a broken mod.yml is a damaged copy of ours.
        let is_ours = |it: &InstalledMod| it.is_ours() || (it.yml.is_err() && it.name.eq_ignore_ascii_case(NAME));
        let (copies, others): (Vec<_>, Vec<_>) = manager.mods().installed().into_iter().partition(is_ours);
        let (free, taken): (Vec<_>, Vec<_>) = [NAME, SECOND_NAME]
            .into_iter()
            .partition(|name| !others.iter().any(|it| it.folder.starts_with(under(&manager.layout.mods, name))));
        let names = free.iter().map(|&name| name.into()).chain(copies.iter().map(|it| it.name.clone())).collect();
        let own: Vec<_> = free.iter().map(|name| under(&manager.layout.mods, name)).filter(|it| it.exists()).collect();
        let elsewhere = copies.iter().map(|it| &it.folder).filter(|it| !own.iter().any(|own| it.starts_with(own)));
        let folders = elsewhere.chain(&own).cloned().collect();

        let receipt = fs::read_to_string(store.join(RECEIPT)).unwrap_or_default();
        let version = receipt.lines().find_map(|line| line.strip_prefix("version ")?.parse::<u32>().ok());
        if version > Some(RECEIPT_VERSION) {
            return Err(InstallError::Newer(shown(&store.join(RECEIPT))));
        }
        let made = FOLDERS.into_iter().chain([ENABLED_LIST]).filter(|&name| receipt.lines().any(|it| it == name));
        let leftovers = [store.join(STAGING), temporary_of(&list_file), temporary_of(&store.join(RECEIPT))];
        let steps = leftovers.into_iter().filter(|path| path.exists()).map(Step::Remove).collect();
        let taken = taken.first().map(|name| under(&manager.layout.mods, name));
        Ok(Self { store, list_file, copies, taken, names, made: made.collect(), list, folders, steps })
    }

    /// A new name in the staging folder.
    fn scratch(&self) -> PathBuf {
        self.store.join(STAGING).join(self.steps.len().to_string())
    }

    fn place(&mut self, package: &Package, folder: &Path) {
        let staged = self.scratch();
        self.steps.extend(package.files.iter().map(|(name, bytes)| Step::Write(staged.join(name), bytes.clone())));
        self.discard(folder);
        self.steps.push(Step::Move { from: staged, to: folder.into() });
        self.folders.push(folder.into());
    }

    /// If it is there.
    fn discard(&mut self, folder: &Path) {
        if self.folders.extract_if(.., |it| it == folder).count() > 0 {
            self.steps.push(Step::Move { from: folder.into(), to: self.scratch() });
            // A copy from GitHub is inside its author's folder.
            if self.copies.iter().any(|it| it.folder == folder && it.name.contains('/')) {
                self.steps.push(Step::RemoveIfEmpty(folder.with_file_name("")));
            }
        }
    }

    fn discard_all_but(&mut self, kept: Option<&Path>) {
        for folder in self.folders.clone().iter().filter(|it| Some(it.as_path()) != kept) {
            self.discard(folder);
        }
    }

    fn enable(&mut self, name: &str) {
        self.write_list(self.list.with(name, &self.names));
    }

    fn write_list(&mut self, list: List) {
        if list != self.list {
            self.steps.push(Step::Write(self.list_file.clone(), list.to_bytes()));
            self.list = list;
        }
    }

    fn finish(mut self) -> Vec<Step> {
        if !self.steps.is_empty() {
            self.steps.push(Step::Remove(self.store.join(STAGING)));
        }
        self.steps
    }
}

#[cfg(test)]
mod tests {
    use kh2_standin_openkh::{Files, package};

    use super::*;

    /// A Mod Manager with these mods ticked, the last on top.
    fn manager_with(mods: &[(&str, Files)]) -> (tempfile::TempDir, Manager) {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("Мои моды 1.5+2.5");
        let mock = kh2_standin_openkh::Manager::set_up(&folder, "us");
        for (name, files) in mods.iter() {
            mock.add(name, files);
        }
        (root, Manager { layout: kh2_files::Layout::usual(&folder) })
    }

    fn files(folder: &Path) -> Files {
        kh2_standin_openkh::read_folder(folder)
    }

    /// What a build would be made of. Every mod that the Mod Manager shows must be whole, too.
    fn enabled(manager: &Manager) -> Vec<Files> {
        for it in manager.mods().installed().iter().filter(|it| it.is_ours()) {
            assert!([package(b"old"), package(b"new")].contains(&files(&it.folder)), "{} is not whole", it.name);
        }
        manager.mods().enabled().iter().map(|it| files(&it.folder)).collect()
    }

    fn beginnings() -> Vec<Vec<(&'static str, Files)>> {
        let other = |name| (name, Files::from([("mod.yml".into(), format!("title: {name}\nassets: []").into())]));
        let among = |name| vec![other("low"), (name, package(b"old")), other("high")];
        let copies = ["kh2coop", "kh2coop (1)", "me/coop", "kh2coop/kh2coop"].map(among);
        [vec![], vec![other("only")]].into_iter().chain(copies).collect()
    }

    fn installing(manager: &Manager) -> Vec<Step> {
        install(manager, &Package { files: package(b"new") }).unwrap()
    }

    fn uninstalling(manager: &Manager) -> Vec<Step> {
        uninstall(manager).unwrap()
    }

    fn run(steps: &[Step]) {
        for step in steps.iter() {
            step.run().unwrap();
        }
    }

    /// Stops `plan` after each of its steps, and then runs `next`, which must end as if nothing had been stopped.
    fn stop_everywhere(prepare: fn(&Manager), plan: fn(&Manager) -> Vec<Step>, next: fn(&Manager) -> Vec<Step>) {
        for mods in beginnings() {
            let (_root, whole) = manager_with(&mods);
            prepare(&whole);
            let old = enabled(&whole);
            let steps = plan(&whole);
            run(&steps);
            let new = enabled(&whole);
            assert_ne!(old, new);
            run(&next(&whole));
            for count in 0..steps.len() {
                let (_root, manager) = manager_with(&mods);
                prepare(&manager);
                run(&plan(&manager)[..count]);
                let case = format!("step {count} with {:?}", Vec::from_iter(mods.iter().map(|(name, _)| name)));
                assert!([&old, &new].contains(&&enabled(&manager)), "{case}");
                run(&next(&manager));
                assert!(files(&manager.layout.folder) == files(&whole.layout.folder), "{case}");
                assert!(!manager.layout.store.join(STAGING).exists() && next(&manager).is_empty(), "{case}");
            }
        }
    }

    #[test]
    fn an_install_stopped_anywhere_leaves_the_old_mods_or_the_new_and_can_be_finished() {
        stop_everywhere(|_| (), installing, installing);
    }

    #[test]
    fn an_install_stopped_anywhere_can_be_uninstalled() {
        stop_everywhere(|_| (), installing, uninstalling);
    }

    #[test]
    fn an_uninstall_stopped_anywhere_leaves_the_old_mods_or_the_new_and_can_be_finished() {
        stop_everywhere(|manager| run(&installing(manager)), uninstalling, uninstalling);
    }
}
