//! What players download: the mod's zip, and `kh2coop` with that zip beside it and the server, for Windows and for Linux.
//!
//! It also makes the folder that becomes the release branch, which the Mod Manager installs from GitHub.
//!
//! No date, and no path of the machine that built it, goes in.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use kh2_standin_openkh::{Files, extraction, package, patch};
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use crate::build::{Profile, dll, for_linux, for_windows, servers};
use crate::shell::{root, target_dir};

/// It has no version in its name, as the Mod Manager would take each name for another mod.
const PACKAGE: &str = "kh2coop.zip";
const BRANCH_FOLDER: &str = "branch";

/// Returns the folder that the archives are in. Only a release has the server's.
pub(crate) fn make(profile: Profile) -> Result<PathBuf> {
    let files = package(&fs::read(dll(profile)?)?);
    patch(&files, &extraction("us"), &mut Files::new())
        .map_err(|mistake| anyhow!("the package is wrong: {mistake:?}"))?;
    let papers = papers(profile)?;
    let mut common = papers.clone();
    common.insert(PACKAGE.into(), zipped(&files)?);
    let folder = target_dir().join(if profile == Profile::Release { "dist" } else { "dist-dev" });
    fs::create_dir_all(&folder)?;
    fs::write(folder.join(PACKAGE), &common[PACKAGE])?;
    write_branch(&folder.join(BRANCH_FOLDER), &files, &papers)?;
    for (system, name, program) in
        [("windows", "kh2coop.exe", for_windows(profile)?), ("linux", "kh2coop", for_linux(profile)?)]
    {
        let files = common.clone().into_iter().chain([(name.into(), fs::read(program)?)]).collect();
        fs::write(folder.join(format!("kh2coop-{system}.zip")), zipped(&files)?)?;
    }
    if profile == Profile::Release {
        pack_servers(&folder, &papers)?;
    }
    Ok(folder)
}

/// The package unpacked, with the licences, and nothing from an earlier run.
fn write_branch(folder: &Path, package: &Files, papers: &Files) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    let licences = papers.clone().into_iter().filter(|(name, _)| name.starts_with("LICENSE"));
    for (name, bytes) in package.clone().into_iter().chain(licences) {
        let path = folder.join(name);
        fs::create_dir_all(path.with_file_name(""))?;
        fs::write(path, bytes)?;
    }
    Ok(())
}

/// The licences and the whole manual, so that its links and pictures work.
fn papers(profile: Profile) -> Result<Files> {
    let mut names = Vec::from(
        [
            "README.md",
            "CHANGELOG.md",
            "CONTRIBUTING.md",
            "LICENSE-MIT",
            "LICENSE-APACHE",
            "engine/client/examples/lanterns.rs",
            "engine/client/examples/whack.rs",
        ]
        .map(String::from),
    );
    for page in fs::read_dir(root().join("docs"))? {
        names.push(format!("docs/{}", page?.file_name().display()));
    }
    let read = |name: String| {
        // A checkout may have changed the line ends of a text.
        let text = String::from_utf8(fs::read(root().join(&name))?);
        Ok((name, text.map_or_else(|picture| picture.into_bytes(), |text| text.replace("\r\n", "\n").into())))
    };
    let mut files = names.into_iter().map(read).collect::<Result<Files>>()?;
    if profile == Profile::Release {
        files.insert("LICENSE-THIRD-PARTY".into(), crate::licences::notices()?.into());
    }
    Ok(files)
}

fn pack_servers(folder: &Path, papers: &Files) -> Result<()> {
    let unit = |name| (name, root().join("apps/server").join(name));
    let [windows, linux] = servers()?;
    let for_linux = vec![("kh2coop-server", linux), unit("kh2coop-server.service"), unit("kh2coop-realm.service")];
    for (system, own) in [("windows", vec![("kh2coop-server.exe", windows)]), ("linux", for_linux)] {
        let mut files = papers.clone();
        for (name, path) in own {
            files.insert(name.into(), fs::read(path)?);
        }
        fs::write(folder.join(format!("kh2coop-server-{system}.zip")), zipped(&files)?)?;
    }
    Ok(())
}

fn zipped(files: &Files) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let mode = if ["kh2coop", "kh2coop-server"].contains(&name.as_str()) { 0o755 } else { 0o644 };
        zip.start_file(
            name,
            SimpleFileOptions::default().last_modified_time(DateTime::DEFAULT).unix_permissions(mode),
        )?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

#[cfg(test)]
mod tests {
    use kh2_files::{DLL_ASSET, ENCOUNTERS, Mods, installed_tiers};
    use kh2_standin_openkh::{Manager, Moved, Version};

    use super::*;
    use crate::shell::{Run, command};

    #[test]
    #[ignore = "needs git and bash; `cargo xtask ci` runs it"]
    fn the_release_branch_installs_updates_and_builds_needs_git() {
        for version in [Version::Older, Version::Newer, Version::Remake] {
            let scratch = tempfile::tempdir().unwrap();
            let github = scratch.path().join("github");
            command("git", "init --quiet --bare").arg(&github).run().unwrap();
            let release = |files: &Files| {
                let folder = scratch.path().join(BRANCH_FOLDER);
                write_branch(&folder, files, &papers(Profile::Dev).unwrap()).unwrap();
                command("bash", ".github/push-release-branch").arg(&folder).arg(&github).arg("Release").run().unwrap();
            };
            let manager = Manager::set_up_as(version, &Moved::default(), &scratch.path().join("OpenKH"), "us");
            let build_dll = || {
                manager.build().unwrap();
                let mods = Mods::around(&manager.build_folder);
                assert_eq!((mods.set().len(), mods.stale()), (1, None));
                assert_eq!(installed_tiers(&manager.build_folder).len(), ENCOUNTERS.len());
                fs::read(manager.build_folder.join(DLL_ASSET)).unwrap()
            };

            let mut first = package(b"MZ\0\r\nfirst");
            first.insert("dropped.txt".into(), Vec::new());
            release(&first);
            manager.add_from_git("owner/kh2coop/release", &github);
            assert_eq!(build_dll(), b"MZ\0\r\nfirst");

            release(&package(b"MZ\0\r\nsecond"));
            manager.update_from_git("owner/kh2coop");
            assert_eq!(build_dll(), b"MZ\0\r\nsecond");
            assert!(!manager.mods_folder.join("owner/kh2coop/dropped.txt").exists());
        }
    }

    #[test]
    fn the_zip_has_its_mod_yml_at_the_root_and_no_date() {
        let mut zip = zip::ZipArchive::new(Cursor::new(zipped(&package(b"")).unwrap())).unwrap();
        assert_eq!(zip.by_name("mod.yml").unwrap().last_modified(), Some(DateTime::DEFAULT));
    }
}
