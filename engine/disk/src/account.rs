//! A player's account on disk: `profile.json`, which is replaced at each write, and `receipts.jsonl`, which grows.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use coop_party::seam::{Fee, Price};
use coop_party::{AccountUpdate, Receipt, RewardId, StoredAccount};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::format::backup_of;
use crate::receipts::{Position, ReceiptLog, Seal};
use crate::{DiskError, Format, decode_text, write_private};

const VERSION: u32 = 2;

#[derive(Serialize)]
struct Written<'a, P> {
    profile: &'a P,
    held: &'a BTreeMap<RewardId, Price>,
    receipt_log: Seal,
}

/// The fields of both versions.
#[derive(Deserialize)]
struct AnyVersion<P> {
    profile: P,
    held: BTreeMap<RewardId, Price>,
    receipt_log: Option<Seal>,
    receipts: Option<BTreeMap<RewardId, IgnoredAny>>,
    spent: Option<BTreeMap<RewardId, IgnoredAny>>,
    released: Option<Vec<Fee>>,
}

#[derive(Deserialize)]
#[serde(try_from = "AnyVersion<P>")]
struct Read<P> {
    profile: P,
    held: BTreeMap<RewardId, Price>,
    receipts: Receipts,
}

enum Receipts {
    InLog(Seal),
    /// As version 1 had them.
    Inline(Vec<Receipt>),
}

impl<P> TryFrom<AnyVersion<P>> for Read<P> {
    type Error = &'static str;

    fn try_from(file: AnyVersion<P>) -> Result<Self, Self::Error> {
        let receipts = match (file.receipt_log, file.receipts, file.spent, file.released) {
            (Some(seal), ..) => Receipts::InLog(seal),
            (None, Some(rewards), Some(spent), Some(released)) => {
                let rewards = rewards.into_keys().map(Receipt::Reward);
                let spent = spent.into_keys().map(Receipt::Spent);
                Receipts::Inline(rewards.chain(spent).chain(released.into_iter().map(Receipt::Released)).collect())
            }
            _ => return Err("it lacks its receipts"),
        };
        Ok(Self { profile: file.profile, held: file.held, receipts })
    }
}

/// Reads and writes the account in one folder.
pub struct AccountFiles<P> {
    path: PathBuf,
    game_version: u32,
    log: ReceiptLog,
    position: Position,
    /// From a profile of version 1. The first write moves them to the log.
    unlogged: Vec<Receipt>,
    profile: PhantomData<fn() -> P>,
}

impl<P> AccountFiles<P> {
    /// `game_version` is that of `P`.
    pub fn new(folder: &Path, game_version: u32) -> Self {
        Self {
            path: folder.join("profile.json"),
            game_version,
            log: ReceiptLog::new(folder.join("receipts.jsonl")),
            position: Position::default(),
            unlogged: Vec::new(),
            profile: PhantomData,
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn format<T>(&self) -> Format<T> {
        Format::new(VERSION).of_game(self.game_version)
    }
}

impl<P: DeserializeOwned> AccountFiles<P> {
    /// `None` only if there has never been one. Call it before [`Self::save`].
    pub fn load(&mut self) -> Result<Option<StoredAccount<P>>, DiskError> {
        let Some(Read { profile, held, receipts }) = self.format().load(&self.path)? else {
            return Ok(None);
        };
        let receipts = match receipts {
            Receipts::InLog(seal) => {
                let (receipts, position) = self.log.read(seal)?;
                self.position = position;
                receipts
            }
            Receipts::Inline(receipts) => {
                self.unlogged.clone_from(&receipts);
                receipts
            }
        };
        Ok(Some(StoredAccount { profile, held, receipts }))
    }

    /// Mends each file that is damaged, and returns those. What was damaged is kept beside them.
    pub fn restore(&mut self) -> Result<Vec<PathBuf>, DiskError> {
        let mut restored = Vec::new();
        if self.format::<Read<P>>().restore(&self.path)? {
            restored.push(self.path.clone());
        }
        if let Some(Read::<P> { receipts: Receipts::InLog(seal), .. }) = self.format().load(&self.path)?
            && self.log.read(seal).is_err_and(|error| error.has_backup())
        {
            let mended = self.log.restore(seal)?;
            if mended != seal {
                self.replace_seal(mended)?;
            }
            restored.push(self.log.path().into());
        }
        Ok(restored)
    }

    /// Leaves every other field as it was written.
    fn replace_seal(&self, seal: Seal) -> Result<(), DiskError> {
        let rewrite = || -> std::io::Result<Vec<u8>> {
            let text = decode_text(&std::fs::read(&self.path)?).unwrap_or_default();
            let mut fields: BTreeMap<String, Box<RawValue>> = serde_json::from_str(&text)?;
            fields.insert("receipt_log".into(), serde_json::value::to_raw_value(&seal)?);
            Ok(serde_json::to_vec_pretty(&fields)?)
        };
        let bytes = rewrite().map_err(DiskError::io("read", &self.path))?;
        write_private(&self.path, &bytes)?;
        write_private(&backup_of(&self.path), &bytes)
    }
}

impl<P: Serialize> AccountFiles<P> {
    /// After a failure the files hold the account as it was before this write, or as it is after it.
    pub fn save(&mut self, update: &AccountUpdate<P>) -> Result<(), DiskError> {
        let known = self.position.count() + self.unlogged.len();
        let new = &update.receipts[known - update.first_receipt..];
        let position = self.log.write(&self.position, &[&self.unlogged, new].concat())?;

        let contents = Written { profile: &update.profile, held: &update.held, receipt_log: position.seal() };
        self.format().save(&self.path, &contents)?;
        self.position = position;
        self.unlogged.clear();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use coop_party::PlayerKey;

    use super::*;
    use crate::temporary_of;

    fn receipts(numbers: std::ops::Range<usize>) -> Vec<Receipt> {
        numbers.map(|number| Receipt::Reward(RewardId::new(&number.to_string(), PlayerKey([1; 32])))).collect()
    }

    /// The profile counts its receipts.
    fn update(numbers: std::ops::Range<usize>) -> AccountUpdate<usize> {
        let first_receipt = numbers.start;
        AccountUpdate { profile: numbers.end, held: BTreeMap::new(), first_receipt, receipts: receipts(numbers) }
    }

    fn with_receipts(count: usize) -> (tempfile::TempDir, AccountFiles<usize>) {
        let folder = tempfile::tempdir().unwrap();
        let mut files = AccountFiles::new(folder.path(), 1);
        files.save(&update(0..count)).unwrap();
        (folder, files)
    }

    fn load(folder: &Path) -> Result<(usize, Vec<Receipt>), DiskError> {
        let account = AccountFiles::new(folder, 1).load()?.unwrap();
        Ok((account.profile, account.receipts))
    }

    #[test]
    fn after_300_000_receipts_a_reward_rewrites_a_small_profile_and_adds_one_line() {
        let (folder, mut files) = with_receipts(300_000);
        let log = folder.path().join("receipts.jsonl");
        // If the write touched the earlier lines, it would put this byte back.
        let mut before = fs::read(&log).unwrap();
        before[0] = b'?';
        fs::write(&log, &before).unwrap();

        files.save(&update(300_000..300_001)).unwrap();

        let after = fs::read(&log).unwrap();
        assert!(after.starts_with(&before) && after.len() < before.len() + 64);
        assert!(fs::metadata(files.path()).unwrap().len() < 300);
    }

    #[test]
    fn a_receipt_counts_only_with_the_profile_that_has_its_reward() {
        let (folder, mut files) = with_receipts(2);
        fs::create_dir(temporary_of(files.path())).unwrap();
        assert!(files.save(&update(2..3)).is_err());
        assert_eq!(load(folder.path()).unwrap(), (2, receipts(0..2)));

        fs::remove_dir(temporary_of(files.path())).unwrap();
        files.save(&update(2..4)).unwrap();
        // The last write of a process may repeat some of the one before.
        files.save(&update(2..5)).unwrap();
        assert_eq!(load(folder.path()).unwrap(), (5, receipts(0..5)));
    }

    #[test]
    fn an_older_profile_that_is_put_back_has_only_its_own_receipts() {
        let (folder, mut files) = with_receipts(2);
        let older = fs::read(files.path()).unwrap();
        files.save(&update(2..5)).unwrap();
        fs::write(files.path(), older).unwrap();
        assert_eq!(load(folder.path()).unwrap(), (2, receipts(0..2)));
    }

    #[test]
    fn damaged_receipts_are_named_and_mended_from_the_backup() {
        let (folder, _) = with_receipts(3);
        let log = folder.path().join("receipts.jsonl");
        fs::write(&log, "{\"rew").unwrap();
        assert!(load(folder.path()).unwrap_err().to_string().contains("receipts.jsonl is damaged"));

        assert_eq!(AccountFiles::<usize>::new(folder.path(), 1).restore().unwrap(), [log]);
        assert_eq!(load(folder.path()).unwrap(), (3, receipts(0..3)));
        assert_eq!(fs::read(folder.path().join("receipts.jsonl.damaged1")).unwrap(), b"{\"rew");
    }

    #[test]
    fn with_no_good_copy_the_profile_and_every_readable_receipt_are_saved() {
        let (folder, _) = with_receipts(3);
        let log = folder.path().join("receipts.jsonl");
        fs::write(&log, &fs::read(&log).unwrap()[..100]).unwrap();
        fs::remove_file(backup_of(&log)).unwrap();

        AccountFiles::<usize>::new(folder.path(), 1).restore().unwrap();
        assert_eq!(load(folder.path()).unwrap(), (3, receipts(0..2)));
    }
}
