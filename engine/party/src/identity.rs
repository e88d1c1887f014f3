//! Whether two games can play together, and who should change what if not.

use std::collections::BTreeSet;

use coop_wire::Text;
use serde::{Deserialize, Serialize};

const MAX_MODS: usize = 256;
const MAX_OVERLAPS: usize = 2048;
/// A mismatch names this many mods of each sort, and counts the rest.
const MAX_NAMED_MODS: usize = 12;

pub(crate) type GameName = Text<40>;
type Build = Text<80>;
type ModName = Text<80>;

/// What two players must share.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameIdentity {
    pub(crate) game: GameName,
    pub(crate) build: Build,
    /// The mods that affect play, in any order.
    pub(crate) mods: Vec<Mod>,
}

/// A change to the game that all players must share.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mod {
    /// Only for messages.
    pub(crate) name: ModName,
    /// Two mods are the same if this is.
    pub hash: u64,
    /// The hashes of the mods that change the same things, and win over this one.
    pub below: Vec<u64>,
}

impl Mod {
    /// `name` is only for messages.
    pub fn new(name: &str, hash: u64) -> Self {
        Self { name: Text::shortened(name), hash, below: Vec::new() }
    }

    /// Cut to 80 characters.
    pub fn name(&self) -> &str {
        self.name.as_str()
    }
}

/// What keeps a guest from playing with a host.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mismatch {
    Game {
        host: GameName,
        guest: GameName,
    },
    Build {
        game: GameName,
        host: Build,
        guest: Build,
    },
    Mods {
        host_only: ModList,
        guest_only: ModList,
        other_version: ModList,
    },
    /// Both change the same thing, and on the host `above` wins.
    ModOrder {
        above: ModName,
        below: ModName,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModList {
    pub(crate) named: Vec<ModName>,
    pub(crate) more: u16,
}

impl ModList {
    fn add(&mut self, name: &ModName) {
        if self.named.len() < MAX_NAMED_MODS {
            self.named.push(name.clone());
        } else {
            self.more += 1;
        }
    }
}

impl GameIdentity {
    /// The size is limited because comparing two identities takes quadratic time.
    pub fn is_oversized(&self) -> bool {
        let overlaps: usize = self.mods.iter().map(|one| one.below.len()).sum();
        self.mods.len() > MAX_MODS || overlaps > MAX_OVERLAPS
    }

    /// Whether `guest` can join. `self` is the host's identity.
    pub fn check(&self, guest: &Self) -> Result<(), Mismatch> {
        if self.game != guest.game {
            return Err(Mismatch::Game { host: self.game.clone(), guest: guest.game.clone() });
        }
        if self.build != guest.build {
            return Err(Mismatch::Build {
                game: self.game.clone(),
                host: self.build.clone(),
                guest: guest.build.clone(),
            });
        }
        self.check_mods(guest)?;
        if let Some((above, below)) = self.order_missing_from(guest) {
            return Err(Mismatch::ModOrder { above, below });
        }
        if let Some((below, above)) = guest.order_missing_from(self) {
            return Err(Mismatch::ModOrder { above, below });
        }
        Ok(())
    }

    fn check_mods(&self, guest: &Self) -> Result<(), Mismatch> {
        let ours = self.mods_missing_from(guest);
        let theirs = guest.mods_missing_from(self);
        if ours.is_empty() && theirs.is_empty() {
            return Ok(());
        }
        let mut host_only = ModList::default();
        let mut guest_only = ModList::default();
        let mut other_version = ModList::default();
        for name in &ours {
            if theirs.contains(name) {
                other_version.add(name);
            } else {
                host_only.add(name);
            }
        }
        for name in theirs.iter().filter(|name| !ours.contains(name)) {
            guest_only.add(name);
        }
        Err(Mismatch::Mods { host_only, guest_only, other_version })
    }

    fn mods_missing_from(&self, other: &Self) -> Vec<&ModName> {
        let theirs = BTreeSet::from_iter(other.mods.iter().map(|one| one.hash));
        self.mods.iter().filter(|one| !theirs.contains(&one.hash)).map(|one| &one.name).collect()
    }

    /// Two mods of which the first wins here, and not for `other`.
    fn order_missing_from(&self, other: &Self) -> Option<(ModName, ModName)> {
        let &(winner, loser) = self.overlaps().difference(&other.overlaps()).next()?;
        let name = |hash| self.mods.iter().find(|one| one.hash == hash).map(|one| one.name.clone());
        name(winner).zip(name(loser))
    }

    /// The hashes of each winner and its loser.
    fn overlaps(&self) -> BTreeSet<(u64, u64)> {
        self.mods.iter().flat_map(|loser| loser.below.iter().map(|&winner| (winner, loser.hash))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(mods: &[(&str, u64, &[u64])]) -> GameIdentity {
        let mods =
            mods.iter().map(|&(name, hash, below)| Mod { name: Text::shortened(name), hash, below: below.into() });
        GameIdentity { game: Text::shortened("game"), build: Text::shortened("1"), mods: mods.collect() }
    }

    #[test]
    fn each_side_hears_what_it_would_have_to_change() {
        let host = with(&[("Hard", 1, &[]), ("Rooms", 2, &[])]);
        let guest = with(&[("Rooms", 3, &[]), ("Easy", 4, &[])]);
        assert_eq!(
            host.check(&guest).unwrap_err().to_string(),
            "The mods differ. The guest should add Hard, and remove Easy, and use the host's version of Rooms. \
             Or else the host should add Easy, and remove Hard, and use the guest's version of Rooms."
        );
    }

    #[test]
    fn order_counts_only_between_mods_that_change_the_same_thing() {
        assert_eq!(with(&[("A", 1, &[]), ("B", 2, &[])]).check(&with(&[("b", 2, &[]), ("a", 1, &[])])), Ok(()));
        let message = with(&[("A", 1, &[]), ("B", 2, &[1])]).check(&with(&[("B", 2, &[]), ("A", 1, &[2])]));
        assert!(message.unwrap_err().to_string().ends_with("The guest should move A above B."));
    }
}
