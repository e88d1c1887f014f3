//! A report on disk: one zip, with a file for each player.

use std::fs::File;
use std::io::{self, Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use coop_party::DiagnosticReport;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::{DiskError, write_private};

const INDEX: &str = "report.json";
const VERSION: u32 = 1;
const KEPT_REPORTS: usize = 20;
/// Many times what one player's diagnostics can hold.
const MAX_FILE_BYTES: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
struct Index {
    version: u32,
    cause: String,
    players: usize,
    silent: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error(transparent)]
    Unreadable(io::Error),
    #[error("it is no kh2coop report, or a damaged one ({0})")]
    Damaged(#[from] io::Error),
    #[error("it was written by a newer kh2coop")]
    Newer,
}

pub fn read_report(path: &Path) -> Result<DiagnosticReport, ReportError> {
    let file = File::open(path).map_err(ReportError::Unreadable)?;
    let mut zip = ZipArchive::new(file).map_err(io::Error::from)?;
    let index: serde_json::Value = read_json(&mut zip, INDEX)?;
    if index["version"].as_u64() > Some(VERSION.into()) {
        return Err(ReportError::Newer);
    }
    let index: Index = serde_json::from_value(index).map_err(io::Error::from)?;
    let mut players = Vec::new();
    for player in 0..index.players.min(coop_party::MAX_SEATS) {
        players.push(read_json(&mut zip, &file_of(player))?);
    }
    Ok(DiagnosticReport { cause: index.cause, players, silent: index.silent })
}

fn read_json<T: DeserializeOwned>(zip: &mut ZipArchive<File>, name: &str) -> io::Result<T> {
    let mut bytes = Vec::new();
    zip.by_name(name)?.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(serde_json::from_slice(&bytes)?)
}

fn file_of(player: usize) -> String {
    format!("player-{}.json", player + 1)
}

/// The oldest make room, so that a game which is often out of step cannot fill the disk.
///
/// A report's number is the time in milliseconds, but always above that of every earlier one. So the numbers give the
/// order in which they were written, whatever the clock has said.
pub fn write_report(folder: &Path, report: &DiagnosticReport) -> Result<PathBuf, DiskError> {
    std::fs::create_dir_all(folder).map_err(DiskError::io("make the folder", folder))?;
    let earlier = reports_in(folder).map_err(DiskError::io("read", folder))?;
    let after_the_last = earlier.last().map_or(0, |&(number, _)| u128::from(number) + 1);
    let now_ms = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
    let path = folder.join(format!("report-{:013}.zip", now_ms.max(after_the_last)));
    write_private(&path, &zipped(report).map_err(DiskError::io("write", &path))?)?;
    for (_, old) in earlier.iter().rev().skip(KEPT_REPORTS - 1) {
        std::fs::remove_file(old).ok();
    }
    Ok(path)
}

/// Each with its number, the oldest first.
fn reports_in(folder: &Path) -> io::Result<Vec<(u64, PathBuf)>> {
    let mut reports = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let path = entry?.path();
        if let Some(number) = number_of(&path) {
            reports.push((number, path));
        }
    }
    reports.sort_unstable();
    Ok(reports)
}

fn number_of(report: &Path) -> Option<u64> {
    report.file_name()?.to_str()?.strip_prefix("report-")?.strip_suffix(".zip")?.parse().ok()
}

fn zipped(DiagnosticReport { cause, players, silent }: &DiagnosticReport) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let index = Index { version: VERSION, cause: cause.clone(), players: players.len(), silent: silent.clone() };
    zip.start_file(INDEX, SimpleFileOptions::default())?;
    zip.write_all(&serde_json::to_vec_pretty(&index)?)?;
    for (player, diagnostics) in players.iter().enumerate() {
        zip.start_file(file_of(player), SimpleFileOptions::default())?;
        zip.write_all(&serde_json::to_vec_pretty(diagnostics)?)?;
    }
    Ok(zip.finish()?.into_inner())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_reads_back_and_a_cut_off_one_says_so() {
        let folder = tempfile::tempdir().unwrap();
        let report =
            DiagnosticReport { cause: "why".into(), players: vec![Default::default(); 2], silent: vec!["Elm".into()] };
        let path = write_report(folder.path(), &report).unwrap();
        assert_eq!(read_report(&path).unwrap(), report);
        std::fs::write(&path, &std::fs::read(&path).unwrap()[..100]).unwrap();
        assert!(matches!(read_report(&path), Err(ReportError::Damaged(_))));
    }

    #[test]
    fn only_the_last_twenty_are_kept_and_no_other_file_goes() {
        let folder = tempfile::tempdir().unwrap();
        let path = |number: u32| folder.path().join(format!("report-{number:013}.zip"));
        let other = folder.path().join("report-for-a-friend.zip");
        for path in (0..20).map(path).chain([other.clone()]) {
            std::fs::write(path, "").unwrap();
        }
        let newest = write_report(folder.path(), &DiagnosticReport::default()).unwrap();
        assert_eq!([path(0), path(1), newest, other].map(|it| it.exists()), [false, true, true, true]);
    }

    #[test]
    fn reports_from_a_clock_that_ran_ahead_are_still_the_first_to_go() {
        let folder = tempfile::tempdir().unwrap();
        let ahead = |number: u64| folder.path().join(format!("report-{}.zip", 9_000_000_000_000 + number));
        for number in 0..20 {
            std::fs::write(ahead(number), "").unwrap();
        }
        let first = write_report(folder.path(), &DiagnosticReport::default()).unwrap();
        let second = write_report(folder.path(), &DiagnosticReport::default()).unwrap();
        assert!(first != second && first.exists() && second.exists());
        assert_eq!([0, 1, 2].map(|number| ahead(number).exists()), [false, false, true]);
    }

    #[test]
    fn a_newer_report_is_not_read() {
        let folder = tempfile::tempdir().unwrap();
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file(INDEX, SimpleFileOptions::default()).unwrap();
        zip.write_all(br#"{"version": 2}"#).unwrap();
        std::fs::write(folder.path().join("report.zip"), zip.finish().unwrap().into_inner()).unwrap();
        assert!(matches!(read_report(&folder.path().join("report.zip")), Err(ReportError::Newer)));
    }
}
