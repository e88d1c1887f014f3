//! What players download: the mod's zip, and `kh2coop` with that zip beside it and the server, for Windows and for Linux.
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

/// Returns the folder that the archives are in. Only a release has the server's.
pub(crate) fn make(profile: Profile) -> Result<PathBuf> {
    let files = package(&fs::read(dll(profile)?)?);
    patch(&files, &extraction("us"), &mut Files::new())
        .map_err(|mistake| anyhow!("the package is wrong: {mistake:?}"))?;
    let mut common = papers()?;
    common.insert(PACKAGE.into(), zipped(&files)?);
    let folder = target_dir().join(if profile == Profile::Release { "dist" } else { "dist-dev" });
    fs::create_dir_all(&folder)?;
    fs::write(folder.join(PACKAGE), &common[PACKAGE])?;
    for (system, name, program) in
        [("windows", "kh2coop.exe", for_windows(profile)?), ("linux", "kh2coop", for_linux(profile)?)]
    {
        let files = common.clone().into_iter().chain([(name.into(), fs::read(program)?)]).collect();
        fs::write(folder.join(format!("kh2coop-{system}.zip")), zipped(&files)?)?;
    }
    if profile == Profile::Release {
        pack_servers(&folder)?;
    }
    Ok(folder)
}

/// The licences and the whole manual, so that its links and pictures work.
fn papers() -> Result<Files> {
    let mut names =
        Vec::from(["README.md", "LICENSE-MIT", "LICENSE-APACHE", "engine/client/examples/whack.rs"].map(String::from));
    for page in fs::read_dir(root().join("docs"))? {
        names.push(format!("docs/{}", page?.file_name().display()));
    }
    let read = |name: String| {
        // A checkout may have changed the line ends of a text.
        let text = String::from_utf8(fs::read(root().join(&name))?);
        Ok((name, text.map_or_else(|picture| picture.into_bytes(), |text| text.replace("\r\n", "\n").into())))
    };
    names.into_iter().map(read).collect()
}

fn pack_servers(folder: &Path) -> Result<()> {
    let unit = ("kh2coop-server.service", root().join("apps/server/kh2coop-server.service"));
    let [windows, linux] = servers()?;
    for (system, own) in
        [("windows", vec![("kh2coop-server.exe", windows)]), ("linux", vec![("kh2coop-server", linux), unit])]
    {
        let mut files = papers()?;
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
    use super::*;

    #[test]
    fn the_zip_has_its_mod_yml_at_the_root_and_no_date() {
        let mut zip = zip::ZipArchive::new(Cursor::new(zipped(&package(b"")).unwrap())).unwrap();
        assert_eq!(zip.by_name("mod.yml").unwrap().last_modified(), Some(DateTime::DEFAULT));
    }
}
