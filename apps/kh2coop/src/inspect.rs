//! `save inspect` and `mods inspect`. They only read.

use std::fmt::Display;
use std::path::Path;

use anyhow::anyhow;
use kh2_files::{ModYml, SaveFile};

use crate::cli::Inspect;

pub(crate) fn save(Inspect::Inspect { file, json }: Inspect) -> anyhow::Result<()> {
    let SaveFile { saves, damaged } = SaveFile::parse(&read(&file)?).map_err(|why| unreadable(&file, why))?;
    if json {
        let slots: Vec<_> = damaged.iter().map(|(slot, _)| slot).collect();
        println!("{}", serde_json::json!({ "saves": saves, "damaged_slots": slots }));
    } else if saves.is_empty() && damaged.is_empty() {
        println!("It holds no saves yet.");
    }
    for save in saves.iter().filter(|_| !json) {
        let slot = save.slot.map_or("A bare block".into(), |slot| format!("Slot {slot}"));
        println!(
            "{slot}: level {}, {} munny, world {} room {}, story {}",
            save.level,
            save.munny,
            save.world,
            save.room,
            &save.story_sha256[..12]
        );
    }
    damaged.first().map_or(Ok(()), |(slot, why)| Err(anyhow!("Slot {slot} of {} cannot be read: {why}.", name(&file))))
}

pub(crate) fn mods(Inspect::Inspect { file, json }: Inspect) -> anyhow::Result<()> {
    let it = ModYml::parse(&read(&file)?).map_err(|why| unreadable(&file, why))?;
    if json {
        println!("{}", serde_json::to_string(&it)?);
    } else {
        let by = it.author.map(|author| format!(", by {author}")).unwrap_or_default();
        println!(
            "{}{by}\nAssets: {}\nFiles that they make: {}",
            it.title.as_deref().unwrap_or("An untitled mod"),
            it.assets,
            it.outputs
        );
    }
    Ok(())
}

fn read(file: &Path) -> anyhow::Result<Vec<u8>> {
    kh2_files::read(file).map_err(|error| unreadable(file, format!("{error}. Check that it is the right file")))
}

fn unreadable(file: &Path, why: impl Display) -> anyhow::Error {
    anyhow!("{} cannot be read: {why}.", name(file))
}

/// Without its folder, which for a save is the player's account id.
fn name(file: &Path) -> String {
    coop_client::plain(&file.file_name().unwrap_or(file.as_os_str()).to_string_lossy())
}
