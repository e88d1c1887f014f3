//! The zip that a player attaches to a bug report.

mod redact;

use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use coop_disk::{DiskError, write_private};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use self::redact::redact;

/// In the data folder's `logs`.
pub const LAST_CRASH_LOG: &str = "last-crash.txt";
pub const SELF_TEST_LOG: &str = "self-test.txt";
/// The only files of the data folder that go in. The others hold keys, invite codes and saves.
const LOGS: [&str; 4] = ["kh2coop.log", "previous.log", LAST_CRASH_LOG, SELF_TEST_LOG];
/// Of a longer log, the end is taken.
const MAX_LOG_BYTES: u64 = 4 << 20;

/// Writes `reports/problem-TIME.zip`, with `summary` and the logs, and returns its path.
///
/// Invite codes, keys, account ids and the home folder are blanked. A SHA-256 looks like a key, so it is kept only if
/// its line says `SHA-256` or `sha256` before it.
pub fn write_problem_report(data_folder: &Path, summary: &str) -> Result<PathBuf, DiskError> {
    let mut texts = vec![("summary.txt", summary.to_owned())];
    for name in LOGS {
        match read_end(&data_folder.join("logs").join(name)) {
            Ok(text) => texts.push((name, text)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => texts.push((name, format!("This file could not be read: {error}\n"))),
        }
    }
    let folder = data_folder.join("reports");
    fs::create_dir_all(&folder).map_err(DiskError::io("make the folder", &folder))?;
    let path = free_name(&folder);
    write_private(&path, &zip_redacted(&texts).map_err(DiskError::io("write", &path))?)?;
    Ok(path)
}

fn free_name(folder: &Path) -> PathBuf {
    let mut seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    loop {
        let path = folder.join(format!("problem-{seconds}.zip"));
        if !path.exists() {
            return path;
        }
        seconds += 1;
    }
}

fn read_end(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?;
    let start = file.metadata()?.len().saturating_sub(MAX_LOG_BYTES);
    file.seek(SeekFrom::Start(start))?;
    let mut bytes = Vec::new();
    file.take(MAX_LOG_BYTES).read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    if start == 0 {
        return Ok(text.into_owned());
    }
    // Half a line could hold half a secret, which would not be recognised.
    Ok(text.split_once('\n').map_or("", |(_, whole_lines)| whole_lines).to_owned())
}

fn zip_redacted(texts: &[(&str, String)]) -> io::Result<Vec<u8>> {
    let home = std::env::home_dir();
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in texts {
        zip.start_file(*name, SimpleFileOptions::default())?;
        zip.write_all(redact(text, home.as_deref()).as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    fn unzip(path: &Path) -> BTreeMap<String, String> {
        let mut zip = zip::ZipArchive::new(File::open(path).unwrap()).unwrap();
        let mut files = BTreeMap::new();
        for index in 0..zip.len() {
            let entry = zip.by_index(index).unwrap();
            files.insert(entry.name().unwrap().to_string(), io::read_to_string(entry).unwrap());
        }
        files
    }

    #[test]
    fn a_report_has_the_summary_and_the_logs_and_nothing_else() {
        let data = tempfile::tempdir().unwrap();
        fs::create_dir(data.path().join("logs")).unwrap();
        for name in ["identity.json", "invite.txt", "config.toml", "logs/chat.log", "logs/last-crash.txt"] {
            fs::write(data.path().join(name), "text\n").unwrap();
        }
        fs::write(data.path().join("logs/kh2coop.log"), b"\xFF saved for 76561198000000042\n").unwrap();
        let path = write_problem_report(data.path(), "in C:\\Users\\Ash\\KH\n").unwrap();
        let expected = [
            ("kh2coop.log", "\u{fffd} saved for (account)\n"),
            ("last-crash.txt", "text\n"),
            ("summary.txt", "in C:\\Users\\(user)\\KH\n"),
        ];
        assert_eq!(unzip(&path), expected.map(|(name, text)| (name.into(), text.into())).into());
        assert!(path.to_string_lossy().replace('\\', "/").contains("/reports/problem-"));
        assert_ne!(write_problem_report(data.path(), "").unwrap(), path);
    }

    #[test]
    fn of_a_long_log_the_last_whole_lines_are_taken() {
        let data = tempfile::tempdir().unwrap();
        fs::create_dir(data.path().join("logs")).unwrap();
        fs::write(data.path().join("logs/previous.log"), "x".repeat(MAX_LOG_BYTES as usize) + "\nlast\n").unwrap();
        assert_eq!(unzip(&write_problem_report(data.path(), "").unwrap())["previous.log"], "last\n");
    }
}
