//! The game as it last stood in a party, kept so that a crash takes nothing that was earned since the last save.

use std::path::Path;

use coop_client::PlaythroughId;
use coop_disk::{DiskError, Format};
use data_encoding::BASE64;
use serde::{Deserialize, Serialize};

use crate::{Save, SaveFile, SceneGift, seal};

const FORMAT: Format<Stored> = Format::new(1);

#[derive(Clone, Debug, PartialEq)]
pub struct Autosave {
    pub playthrough: PlaythroughId,
    pub gifts: Vec<SceneGift>,
    /// Its checksum is made when it is written.
    pub block: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    playthrough: PlaythroughId,
    gifts: Vec<SceneGift>,
    block_base64: String,
}

impl Autosave {
    /// `None` if there is none, or it has no whole save.
    pub(crate) fn read(path: &Path) -> Result<Option<Self>, DiskError> {
        FORMAT.restore(path)?;
        Ok(FORMAT.load(path)?.and_then(|Stored { playthrough, gifts, block_base64 }| {
            let block = BASE64.decode(block_base64.as_bytes()).ok().filter(|block| is_one_save(block))?;
            Some(Self { playthrough, gifts, block })
        }))
    }

    pub(crate) fn write(&self, path: &Path) -> Result<(), DiskError> {
        let Self { playthrough, gifts, mut block } = self.clone();
        seal(&mut block);
        FORMAT.save(path, &Stored { playthrough, gifts, block_base64: BASE64.encode(&block) })
    }
}

pub fn is_one_save(block: &[u8]) -> bool {
    SaveFile::parse(block).is_ok_and(|file| matches!(file.saves[..], [Save { slot: None, .. }]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sample_opens() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("autosave.json");
        std::fs::write(&path, include_bytes!("../../../../fixtures/2/kh2/autosave.json")).unwrap();
        let autosave = Autosave::read(&path).unwrap().unwrap();
        assert_eq!(SaveFile::parse(&autosave.block).unwrap().saves[0].munny, 1234);
        assert_eq!((autosave.playthrough, autosave.gifts[0].item), (PlaythroughId(7), 1));
    }
}
