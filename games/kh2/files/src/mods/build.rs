//! Whether the build is that of the enabled mods. Ticking a mod changes the list, but not what the game sees.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use coop_client::plain;

use super::piece::{Asset, Piece, affects_play, fold};
use super::{InstalledMod, Mods, names_in};
use crate::find_file;

pub(super) const PACKAGE_MAP: &str = "patch-package-map.txt";
/// Deeper than any folder of the game's.
pub(super) const MAX_DEPTH: usize = 8;

impl Mods {
    /// A sign that the build is out of date, if there is one. Only what affects play is looked at.
    pub fn stale(&self) -> Option<String> {
        if self.are_unknown() {
            return None;
        }
        let build = self.build();
        let enabled = self.enabled();
        let mut made = BTreeSet::from([PACKAGE_MAP.to_owned()]);
        for it in &enabled {
            // Of two that make one file, the later one in a mod, and the higher mod, wins.
            let mut pieces: Vec<_> = it.pieces().collect();
            pieces.reverse();
            let differs = |piece: &Piece| {
                let outputs: Vec<_> = piece.outputs.iter().filter(|&output| made.insert(output.clone())).collect();
                it.copied_file(piece).is_some_and(|source| outputs.iter().any(|to| !is_copy(&source, &build, to)))
            };
            let expected = pieces.iter().any(|piece| it.is_sure_to_build(piece, &self.layout.extraction));
            if (expected && !it.shows_in(&build)) || pieces.iter().any(differs) {
                return Some(format!("{} is enabled, but the build lacks it or has an older version", it.title()));
            }
            made.extend(it.assets().flat_map(Asset::outputs));
        }
        let extra = files_under(&build, "", MAX_DEPTH).into_iter().find(|file| !made.contains(file))?;
        Some(format!("the build has {}, which no enabled mod makes", plain(&extra)))
    }
}

impl InstalledMod {
    /// Whether `build` has every file that it copies, and something of it at all.
    pub(super) fn shows_in(&self, build: &Path) -> bool {
        let has = |piece: &Piece| piece.outputs.iter().any(|output| find_file(build, output).is_some());
        self.pieces().any(|piece| has(&piece))
            && self.pieces().all(|piece| self.copied_file(&piece).is_none() || has(&piece))
    }

    /// The patcher passes over a piece whose source is missing, and a patch for a file that the game lacks.
    fn is_sure_to_build(&self, piece: &Piece, extraction: &Path) -> bool {
        let has_sources = !piece.sources.is_empty() && piece.sources.iter().all(|it| self.file_of(it).is_some());
        let has_original = piece.outputs.iter().any(|output| find_file(extraction, output).is_some());
        self.copied_file(piece).is_some() || (has_sources && has_original)
    }

    /// The file that every build gets unchanged, if the piece is one.
    fn copied_file(&self, piece: &Piece) -> Option<PathBuf> {
        let whole = piece.method == "copy" && piece.entry.is_empty() && !piece.conditional;
        self.file_of(piece.sources.first().filter(|_| whole)?)
    }
}

/// Code is compared in full. For the game's own files, which can be many and large, the length must do.
fn is_copy(source: &Path, build: &Path, output: &str) -> bool {
    let length = |path: &Path| fs::metadata(path).map(|it| it.len()).ok();
    let is_code = output.starts_with("dll/") || output.starts_with("scripts/");
    find_file(build, output).is_some_and(|built| {
        length(&built) == length(source) && (!is_code || fs::read(built).ok() == fs::read(source).ok())
    })
}

/// Those that affect play, folded.
pub(super) fn files_under(folder: &Path, prefix: &str, depth: usize) -> Vec<String> {
    let expand = |name: String| match (folder.join(&name), fold(&format!("{prefix}/{name}"))) {
        (_, output) if depth == 0 || !affects_play(&output) => Vec::new(),
        (path, output) if path.is_dir() => files_under(&path, &output, depth - 1),
        (_, output) => vec![output],
    };
    names_in(folder).flat_map(expand).collect()
}
