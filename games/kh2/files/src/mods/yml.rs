//! Other people's `mod.yml`, read as leniently as OpenKH reads it.

use std::collections::BTreeSet;

use coop_client::plain;
use coop_disk::decode_text;
use serde::{Deserialize, Serialize};

use super::parse_yaml;
use super::piece::Asset;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ModError {
    #[error("it is not a valid mod.yml ({0}). Correct it, or download the mod again")]
    Syntax(String),
    #[error(
        "it has no assets list, which stops the Mod Manager's build. Add \"assets: []\", or download the mod again"
    )]
    NoAssets { title: Option<String> },
}

/// What a mod says of itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ModYml {
    pub title: Option<String>,
    pub author: Option<String>,
    pub game: Option<String>,
    pub assets: usize,
    /// The files that it makes. An asset can make several, and two can make the same.
    pub outputs: usize,
    #[serde(skip)]
    pub(super) list: Vec<Asset>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Document {
    title: Option<String>,
    original_author: Option<String>,
    game: Option<String>,
    assets: Option<Vec<Asset>>,
}

impl ModYml {
    pub fn parse(bytes: &[u8]) -> Result<Self, ModError> {
        // OpenKH reads another encoding as UTF-8, which garbles only the odd letter.
        let text = decode_text(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes).into());
        let document: Option<Document> =
            parse_yaml(&text).map_err(|error| ModError::Syntax(plain(&error.to_string())))?;
        let Document { title, original_author, game, assets } = document.unwrap_or_default();
        let assets = assets.ok_or_else(|| ModError::NoAssets { title: title.as_deref().map(plain) })?;
        let outputs = assets.iter().flat_map(Asset::outputs).collect::<BTreeSet<_>>().len();
        let [title, author, game] = [title, original_author, game].map(|text| text.as_deref().map(plain));
        Ok(Self { title, author, game, assets: assets.len(), outputs, list: assets })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "title: old\ntitle: Мод 1.0\nauthor: ignored\noriginalAuthor: 007\nlogo: {a: [1]}\nassets:\n\
                        - name: ard\\hb26.ard\n  method: binarc\n  method: copy\n  multi: [{name: ard/jp/hb26.ard}]\n- name: ARD/hb26.ard\n  multi:\n";

    #[test]
    fn it_reads_the_same_however_it_was_saved() {
        let expected = ModYml::parse(TEXT.as_bytes()).unwrap();
        let ModYml { title, author, game, assets, outputs, .. } = expected.clone();
        assert_eq!(
            (title.unwrap(), author.unwrap(), game, assets, outputs),
            ("Мод 1.0".into(), "007".into(), None, 2, 2)
        );
        let utf16: Vec<_> = format!("\u{feff}{TEXT}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [
            TEXT.into(),
            TEXT.replace('\n', "\r").into(),
            format!("\u{feff}{}", TEXT.replace('\n', "\r\n")).into(),
            utf16,
        ] {
            assert_eq!(ModYml::parse(&bytes), Ok(expected.clone()));
        }
    }

    #[test]
    fn thousands_of_assets_load() {
        let assets: String = (0..20_000)
            .map(|index| format!("- {{name: obj/{index}.mdlx, method: copy, source: [{{name: a}}]}}\n"))
            .collect();
        assert_eq!(ModYml::parse(format!("assets:\n{assets}").as_bytes()).map(|it| it.outputs), Ok(20_000));
    }

    #[test]
    fn a_mistake_names_its_cause() {
        for (text, expected) in
            [(&b""[..], "no assets list"), (b"Assets: []", "no assets list"), (b"title: a\nassets: 3\n", "line 2")]
        {
            let message = ModYml::parse(text).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
