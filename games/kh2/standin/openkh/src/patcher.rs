//! Applying one mod to a build.

use std::collections::BTreeSet;

use serde::Deserialize;

use crate::{Files, bar, script, spawn};

const REGIONS: [&str; 7] = ["", "jp/", "us/", "fr/", "gr/", "it/", "sp/"];

/// Each is known to break a mod, and most do so silently.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mistake {
    /// It must be at the root, by exactly this name.
    NoModYml,
    /// A path with `.kh2pcpatch` in it makes the Mod Manager expect another layout.
    OtherLayout,
    /// Bad syntax, a wrong type of value, no assets, or a key that is unknown, mis-cased or repeated.
    ModYml(String),
    /// The mod would be skipped on a PC that plays this game.
    NotForThisGame,
    /// `required` skips an asset that the game itself lacks.
    Required,
    /// An unknown or mis-cased one would act as `copy`, and a wrong `listpatch` would empty its table.
    Method(String),
    NoSource,
    MissingSource(String),
    MissingOriginal(String),
    UnknownEntryType(String),
    /// It would be cut, and match nothing.
    LongEntryName(String),
    /// The entry's type or name does not suit its method.
    WrongEntry(String),
    /// Assets run in parallel, so one would be lost.
    SameOutput(String),
    /// With `raw` or `remastered` in its path it counts as a package file.
    PackagePath(String),
    /// Panacea loads only from `dll/`.
    MisplacedDll(String),
    /// The room would stay as it is in this language.
    MissingRegion(String),
    SpawnYaml(String),
    Script(String),
    /// It would wipe program 0.
    EmptyScript,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[expect(dead_code, reason = "the texts are only checked for their keys and types")]
struct Document {
    title: String,
    original_author: Option<String>,
    description: Option<String>,
    specifications: Option<i32>,
    game: Option<String>,
    assets: Vec<Asset>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Asset {
    name: String,
    method: String,
    r#type: String,
    platform: Option<String>,
    required: bool,
    multi: Vec<Asset>,
    source: Vec<Asset>,
}

/// Applies the mod in `files` to `build`, taking from `extraction` what the build does not have yet.
pub fn patch(files: &Files, extraction: &Files, build: &mut Files) -> Result<(), Mistake> {
    if files.keys().any(|path| path.contains(".kh2pcpatch")) {
        return Err(Mistake::OtherLayout);
    }
    let document = read_document(files)?;
    let mut made = BTreeSet::new();
    for asset in &document.assets {
        if document.game.as_deref().is_some_and(|game| game != "kh2") {
            return Err(Mistake::NotForThisGame);
        }
        let outputs: Vec<_> = asset.multi.iter().chain([asset]).map(|it| it.name.replace('\\', "/")).collect();
        asset.check(&outputs)?;
        let patches = asset.method != "copy";
        if patches && !outputs.iter().any(|output| extraction.contains_key(output)) {
            return Err(Mistake::MissingOriginal(asset.name.clone()));
        }
        for output in outputs {
            if !made.insert(output.to_lowercase()) {
                return Err(Mistake::SameOutput(output));
            }
            let original = build.get(&output).or(extraction.get(&output)).cloned().unwrap_or_else(|| bar::write(&[]));
            build.insert(output, asset.apply(files, &original)?);
        }
    }
    Ok(())
}

/// As the real patcher does, it skips an asset that is for the PS2, or that lacks its source or its original.
pub(crate) fn patch_leniently(files: &Files, extraction: &Files, build: &mut Files) -> Result<(), Mistake> {
    for asset in read_document(files)?.assets {
        let outputs: Vec<_> = asset.multi.iter().chain([&asset]).map(|it| it.name.replace('\\', "/")).collect();
        let is_for_ps2 = asset.platform.as_deref().is_some_and(|it| it.eq_ignore_ascii_case("ps2"));
        let lacks_original = asset.method != "copy" && !outputs.iter().any(|output| extraction.contains_key(output));
        if lacks_original || (is_for_ps2 && !asset.name.starts_with("scripts/")) {
            continue;
        }
        for output in outputs {
            let original = build.get(&output).or(extraction.get(&output)).cloned().unwrap_or_else(|| bar::write(&[]));
            match asset.apply(files, &original) {
                Err(Mistake::MissingSource(_)) => continue,
                made => build.insert(output, made?),
            };
        }
    }
    Ok(())
}

fn read_document(files: &Files) -> Result<Document, Mistake> {
    let text = String::from_utf8_lossy(files.get("mod.yml").ok_or(Mistake::NoModYml)?);
    serde_saphyr::from_str(&text).map_err(|error| Mistake::ModYml(error.to_string()))
}

impl Asset {
    fn check(&self, outputs: &[String]) -> Result<(), Mistake> {
        let room = self.name.rsplit_once('/').filter(|_| self.name.starts_with("ard/")).map(|(_, room)| room);
        let mut copies = room.iter().flat_map(|room| REGIONS.map(|region| format!("ard/{region}{room}")));
        let output = |is: fn(&str) -> bool| outputs.iter().find(|output| is(output)).cloned();
        let mistakes = [
            self.platform.as_deref().filter(|&it| it != "pc" && it != "both").map(|_| Mistake::NotForThisGame),
            self.required.then_some(Mistake::Required),
            output(|it| it.contains("raw") || it.contains("remastered")).map(Mistake::PackagePath),
            output(|it| it.ends_with(".dll") && it.rsplit_once('/').is_none_or(|(folder, _)| folder != "dll"))
                .map(Mistake::MisplacedDll),
            copies.find(|copy| !outputs.contains(copy)).map(Mistake::MissingRegion),
        ];
        mistakes.into_iter().flatten().next().map_or(Ok(()), Err)
    }

    fn apply(&self, files: &Files, original: &[u8]) -> Result<Vec<u8>, Mistake> {
        let name = &self.source.first().ok_or(Mistake::NoSource)?.name;
        let source = || files.get(&name.replace('\\', "/")).ok_or_else(|| Mistake::MissingSource(name.clone()));
        match self.method.as_str() {
            "copy" => source().cloned(),
            "spawnpoint" => spawn::compile(&String::from_utf8_lossy(source()?)),
            "areadatascript" => script::merge(original, &String::from_utf8_lossy(source()?)),
            "binarc" => {
                let mut entries = bar::read(original);
                self.source.iter().try_for_each(|child| child.apply_to_entry(files, &mut entries))?;
                Ok(bar::write(&entries))
            }
            other => Err(Mistake::Method(other.into())),
        }
    }

    fn apply_to_entry(&self, files: &Files, entries: &mut Vec<bar::Entry>) -> Result<(), Mistake> {
        let name = bar::tag(&self.name).ok_or_else(|| Mistake::LongEntryName(self.name.clone()))?;
        let is_script = ["map", "btl", "evt"].contains(&self.name.as_str());
        let (kind, suits) = match self.r#type.to_lowercase().as_str() {
            "areadataspawn" => (bar::SPAWN, self.method != "areadatascript"),
            "areadatascript" => (bar::SCRIPT, self.method != "spawnpoint" && is_script),
            _ => return Err(Mistake::UnknownEntryType(self.r#type.clone())),
        };
        if !suits {
            return Err(Mistake::WrongEntry(self.name.clone()));
        }
        let index = entries.iter().position(|entry| (entry.kind, entry.name) == (kind, name)).unwrap_or_else(|| {
            entries.push(bar::Entry { kind, name, data: Vec::new() });
            entries.len() - 1
        });
        entries[index].data = self.apply(files, &entries[index].data)?;
        Ok(())
    }
}
