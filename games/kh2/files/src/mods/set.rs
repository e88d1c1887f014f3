//! The mod set that two players must share.
//!
//! Two honest players' builds differ, as each embeds its own extraction, so the mods' own files are hashed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::Path;

use blake3::Hasher;
use coop_client::Mod;

use super::build::{MAX_DEPTH, PACKAGE_MAP, files_under};
use super::{InstalledMod, Mods, read_text};
use crate::{DLL_ASSET, ENCOUNTERS, find_file};

/// Git and editors change the line ends and the encoding of these.
const TEXT_ENDINGS: [&str; 9] = ["yml", "yaml", "script", "txt", "lua", "bdscript", "json", "toml", "ini"];
const TEXT_METHODS: [&str; 5] = ["listpatch", "spawnpoint", "areadatascript", "bdscript", "synthpatch"];

impl Mods {
    /// The enabled mods that affect play. No folder name, file name, language or date goes into a hash.
    pub fn set(&self) -> Vec<Mod> {
        if self.are_unknown() {
            return Vec::from_iter(self.unknown_mods());
        }
        let mut set = Vec::<Mod>::new();
        // The lowest mod so far to have changed each entry of each file.
        let mut changed = BTreeMap::<String, BTreeMap<String, usize>>::new();
        for it in self.enabled() {
            let Some(hash) = it.hash().filter(|&hash| set.iter().all(|other| other.hash != hash)) else { continue };
            let mut below = BTreeSet::new();
            for piece in it.pieces() {
                for output in piece.outputs {
                    let entries = changed.entry(output).or_default();
                    let overlaps = |other: &str| other.starts_with(&piece.entry) || piece.entry.starts_with(other);
                    below.extend(entries.iter().filter(|(other, _)| overlaps(other)).map(|(_, &index)| index));
                    entries.insert(piece.entry.clone(), set.len());
                }
            }
            let below = below.into_iter().filter_map(|index| Some(set.get(index)?.hash)).collect();
            set.push_mut(Mod::new(&it.title(), hash)).below = below;
        }
        set
    }

    /// Stands for whatever the build has beside our own files, so that mods which were not found never count as none.
    fn unknown_mods(&self) -> Option<Mod> {
        let build = self.build();
        let our_rooms: Vec<_> = ENCOUNTERS.iter().flat_map(|it| it.room_files()).collect();
        let mut files = files_under(&build, "", MAX_DEPTH);
        files.retain(|file| file != DLL_ASSET && file != PACKAGE_MAP && !our_rooms.contains(file));
        if files.is_empty() {
            return None;
        }
        files.sort();
        let mut hasher = Hasher::new();
        for file in files {
            let contents = find_file(&build, &file).and_then(|path| digest(&path, false));
            hasher.update(format!("{file:?}{contents:?}").as_bytes());
        }
        Some(Mod::new("Unidentified mods", u64::from_le_bytes(*hasher.finalize().as_bytes().first_chunk()?)))
    }
}

impl InstalledMod {
    /// `None` if nothing of it affects play. Our own DLL is left out, as the protocol's number speaks for it.
    fn hash(&self) -> Option<u64> {
        let mut hashes = Vec::new();
        for mut piece in self.pieces().filter(|piece| piece.outputs != [DLL_ASSET]) {
            piece.outputs.sort();
            let mut hasher = Hasher::new();
            hasher.update(format!("{:?}{:?}{:?}", piece.outputs, piece.entry, piece.method).as_bytes());
            for source in piece.sources {
                let internal = source.name.as_deref().filter(|_| source.is_internal()).map(super::piece::fold);
                let contents =
                    self.file_of(source).and_then(|file| digest(&file, TEXT_METHODS.contains(&piece.method)));
                hasher.update(format!("{:?}{internal:?}{contents:?}", source.kind).as_bytes());
            }
            hashes.extend(hasher.finalize().as_bytes());
        }
        let whole = (!hashes.is_empty()).then(|| blake3::hash(&hashes))?;
        whole.as_bytes().first_chunk().copied().map(u64::from_le_bytes)
    }
}

fn digest(file: &Path, is_text: bool) -> Option<[u8; 32]> {
    let ending = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let text = (is_text || TEXT_ENDINGS.contains(&&*ending)).then(|| read_text(file)).flatten();
    Some(match text {
        Some(text) => blake3::hash(text.trim_end().as_bytes()).into(),
        None => Hasher::new().update_reader(File::open(file).ok()?).ok()?.finalize().into(),
    })
}
