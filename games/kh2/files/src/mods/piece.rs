//! The smallest things that a mod changes, and which of them affect play.

use serde::Deserialize;

/// Folders of a build that hold only text, sound and pictures.
const COSMETIC_FOLDERS: [&str; 10] =
    ["remastered", "msg", "bgm", "se", "voice", "vagstream", "menu", "itempic", "field2d", "zmovie"];
const COSMETIC_ENDINGS: [&str; 9] = ["scd", "dds", "png", "imd", "imz", "2dd", "2ld", "fac", "mp4"];
const COSMETIC_METHODS: [&str; 4] = ["kh2msg", "imgd", "imgz", "fac"];
/// In `dll/`, these are a plugin's settings and logs, which are each player's own.
const PERSONAL_ENDINGS: [&str; 4] = ["cfg", "ini", "toml", "log"];

/// An asset of a `mod.yml`, which has the same shape at every depth.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Asset {
    pub(super) name: Option<String>,
    method: Option<String>,
    #[serde(rename = "type")]
    pub(super) kind: Option<String>,
    index: Option<String>,
    platform: Option<String>,
    game: Option<String>,
    required: Option<bool>,
    pub(super) collection_optional: Option<bool>,
    multi: Option<Vec<Asset>>,
    source: Option<Vec<Asset>>,
}

/// A whole file, or one entry of an archive.
#[derive(Clone, Debug)]
pub(super) struct Piece<'a> {
    /// The files of the build that get it, [folded](fold).
    pub(super) outputs: Vec<String>,
    /// The way to it inside each; empty for the whole file.
    pub(super) entry: String,
    pub(super) method: &'a str,
    pub(super) sources: &'a [Asset],
    /// The patcher skips it where the game lacks the file.
    pub(super) conditional: bool,
}

/// As Windows compares paths.
pub(super) fn fold(path: &str) -> String {
    path.replace('\\', "/")
        .split('/')
        .filter(|part| !["", "."].contains(part))
        .collect::<Vec<_>>()
        .join("/")
        .to_lowercase()
}

/// Whether a file of the build can change what happens in the game. One of an unknown kind can.
pub(super) fn affects_play(output: &str) -> bool {
    let output = output.strip_prefix("raw/").unwrap_or(output);
    let folder = output.split('/').next();
    let ending = output.rsplit('.').next();
    let is_cosmetic = COSMETIC_FOLDERS.map(Some).contains(&folder) || COSMETIC_ENDINGS.map(Some).contains(&ending);
    let is_personal = folder == Some("dll") && PERSONAL_ENDINGS.map(Some).contains(&ending);
    !is_cosmetic && !is_personal
}

impl Asset {
    pub(super) fn outputs(&self) -> impl Iterator<Item = String> {
        self.multi.iter().flatten().chain([self]).filter_map(|it| it.name.as_deref().map(fold))
    }

    pub(super) fn is_for_kh2_on_pc(&self) -> bool {
        let is_for_ps2 = self.platform.as_deref().is_some_and(|platform| platform.eq_ignore_ascii_case("ps2"));
        // The patcher builds a script whatever platform it is marked for.
        let is_script = self.outputs().any(|output| output.starts_with("scripts/"));
        (is_script || !is_for_ps2) && self.game.as_deref().is_none_or(|game| game == "kh2")
    }

    /// A source that the patcher takes from the player's own game, not from the mod.
    pub(super) fn is_internal(&self) -> bool {
        self.kind.as_deref() == Some("internal")
    }

    /// Those that affect play.
    pub(super) fn pieces(&self) -> Vec<Piece<'_>> {
        let outputs: Vec<_> = self.outputs().filter(|output| affects_play(output)).collect();
        let mut pieces = Vec::new();
        let mut open = vec![(String::new(), self)];
        while let Some((entry, asset)) = open.pop().filter(|_| !outputs.is_empty()) {
            let method = asset.method.as_deref().unwrap_or("copy");
            let sources = asset.source.as_deref().unwrap_or(&[]);
            if matches!(method, "binarc" | "bar") {
                open.extend(sources.iter().rev().map(|child| {
                    let name = child.name.as_deref().or(child.index.as_deref()).unwrap_or_default();
                    (format!("{entry}/{name}:{}", child.kind.as_deref().unwrap_or_default().to_lowercase()), child)
                }));
            } else if !COSMETIC_METHODS.contains(&method) {
                let conditional = self.required == Some(true);
                pieces.push(Piece { outputs: outputs.clone(), entry, method, sources, conditional });
            }
        }
        pieces
    }
}
