//! Which game a realm serves, and the seed of a KH2 realm.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use arena_coop::ArenaRealm;
use coop_disk::DiskError;
use coop_realm::RealmGame;
use kh2_adapter::{Kh2Realm, Kh2Seed};
use kh2_files::Mods;
use sqlx::{query, query_scalar};

use super::home::Home;
use crate::cli::{GameName, RealmArgs};
use crate::output::tell_message;
use crate::store::{self, Database};

impl GameName {
    /// As it is stored, and typed.
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Arena => "arena",
            Self::Kh2 => "kh2",
        }
    }
}

pub(super) async fn load(database: &mut Database, wanted: Option<GameName>) -> Result<(GameName, Arc<dyn RealmGame>)> {
    let seed: Option<String> =
        database.run(async |sql| query_scalar("SELECT seed_json FROM seed").fetch_optional(sql).await).await?;
    let served = served_before(database).await?;
    let game = wanted.or(served).unwrap_or(if seed.is_some() { GameName::Kh2 } else { GameName::Arena });
    check_game(served, game)?;
    match (game, seed) {
        (GameName::Arena, _) => Ok((game, Arc::new(ArenaRealm))),
        (GameName::Kh2, None) => bail!("A KH2 realm needs a story. First run: kh2coop-server realm import SAVE"),
        (GameName::Kh2, Some(seed)) => {
            let realm = serde_json::from_str(&seed).ok().and_then(Kh2Realm::new);
            Ok((game, Arc::new(realm.context("The realm's story is damaged. Import the save again.")?)))
        }
    }
}

pub(super) async fn import(
    folder: &Path,
    args: &RealmArgs,
    save: &Path,
    slot: Option<u8>,
    build: Option<&Path>,
    json: bool,
) -> Result<()> {
    let file = kh2_files::read(save).map_err(DiskError::io("read", save))?;
    let block =
        kh2_files::block_in(&file, slot).map_err(|why| anyhow!("{} was not imported: {why}.", save.display()))?;
    let mods = build.map(Mods::around);
    ensure!(
        mods.as_ref().is_none_or(|mods| !mods.are_unknown()),
        "No Mod Manager was found around that folder. Give its build, which is mod/kh2 in its own folder."
    );
    let seed = Kh2Seed::of(block, mods.as_ref().map(Mods::set));
    let worlds = seed.worlds().join(", ");

    let lock = coop_disk::lock(folder);
    let own = match lock {
        Ok(_) => store::open(folder).await?,
        Err(DiskError::InUse(_)) => store::open_beside_the_server(folder).await?,
        Err(error) => return Err(error.into()),
    };
    let mut home = Home::open(own, args).await?;
    let stored = store_seed(home.realm(), &seed).await;
    home.close().await;
    stored?;
    let worlds = if worlds.is_empty() { "none" } else { &worlds };
    let message = format!("The realm stands at this story from its next start. Its open worlds: {worlds}.");
    tell_message(json, message);
    Ok(())
}

async fn store_seed(database: &mut Database, seed: &Kh2Seed) -> Result<()> {
    check_game(served_before(database).await?, GameName::Kh2)?;
    let upsert = query(
        "INSERT INTO seed (id, seed_json) VALUES (1, $1) ON CONFLICT (id) DO UPDATE SET seed_json = excluded.seed_json",
    );
    let json = serde_json::to_string(seed)?;
    database.transaction(async |sql| upsert.bind(json).execute(sql).await).await?;
    Ok(())
}

/// A realm with no account yet can still become the other game's.
async fn served_before(database: &mut Database) -> Result<Option<GameName>> {
    let select = query_scalar("SELECT game FROM realm WHERE EXISTS (SELECT 1 FROM accounts)");
    let word: Option<String> = database.run(async |sql| select.fetch_optional(sql).await).await?;
    Ok([GameName::Arena, GameName::Kh2].into_iter().find(|game| Some(game.word()) == word.as_deref()))
}

fn check_game(served: Option<GameName>, wanted: GameName) -> Result<()> {
    match served.filter(|&served| served != wanted) {
        Some(served) => {
            bail!("This realm has characters of another game ({}). Choose another --data-dir.", served.word())
        }
        None => Ok(()),
    }
}
