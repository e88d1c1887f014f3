//! Telling a player's playthroughs apart.
//!
//! No published field of a save names its playthrough. But a save counts the time spent in each world, in sixtieths of
//! a second. A later save of the same playthrough has no smaller count, and the very same count for each world that
//! was not visited in between. So we remember the counts of the saves that we have seen, each with an id.
//!
//! A save that is further on in every world could be of any playthrough, or of none. Only its player can say.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::Duration;

use coop_client::PlaythroughId;
use coop_disk::{DiskError, Format};
use serde::{Deserialize, Serialize};

use crate::SaveStore;

const FORMAT: Format<Seen> = Format::new(1);
const WORLDS: usize = 19;
const FIRST_WORLD_TIME: usize = 0x244C;
/// The game may count on for this long between reading a save and showing it to us.
const LOAD_TICKS: u64 = 120;
/// A game that has counted less has just begun.
const NEW_GAME_TICKS: u64 = 60;
const MAX_SAVES_PER_PLAYTHROUGH: usize = 500;

/// An ordinary item that a scene has put into a save. A guest's save has no flag for a scene of the host's story.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SceneGift {
    pub world: u8,
    pub room: u8,
    pub programs: [u16; 3],
    pub item: u16,
    /// How many of that world's story flags had been set when it was given.
    pub progress: u16,
}

impl SceneGift {
    /// Games can differ in their progress, as one sets a scene's flag before its gift and another after.
    pub fn is_same_as(self, other: Self) -> bool {
        Self { progress: other.progress, ..self } == other
    }
}

/// The time that a save has spent in each world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WorldTimes([u32; WORLDS]);

impl WorldTimes {
    /// Panics unless `block` is a whole save block.
    pub fn of(block: &[u8]) -> Self {
        let (words, _) = block[FIRST_WORLD_TIME..].as_chunks();
        Self(std::array::from_fn(|world| u32::from_le_bytes(words[world])))
    }

    /// Whether it has been played for at least as long as `earlier`, in every world.
    pub fn is_as_far_as(self, earlier: Self) -> bool {
        self.0.into_iter().zip(earlier.0).all(|(now, then)| now >= then)
    }

    fn total(self) -> u64 {
        self.0.into_iter().map(u64::from).sum()
    }

    fn is_new_game(self) -> bool {
        self.total() < NEW_GAME_TICKS
    }

    /// How long was played from `earlier` to this, if this was played on from it.
    fn ticks_since(self, earlier: Self) -> Option<u64> {
        let mut shares_a_world = false;
        for (now, then) in self.0.into_iter().zip(earlier.0) {
            if now < then {
                return None;
            }
            shares_a_world |= now == then && then > 0;
        }
        let ticks = self.total() - earlier.total();
        (shares_a_world || ticks <= LOAD_TICKS).then_some(ticks)
    }
}

/// A playthrough that a save may have come from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EarlierGame {
    pub playthrough: PlaythroughId,
    /// When it was last seen.
    pub play_time: Duration,
}

#[derive(Default, Serialize, Deserialize)]
struct Seen {
    /// In the order in which they were seen.
    saves: Vec<SeenSave>,
    /// A save's gifts are mostly those of the save before, so each is stored once, with the one that came before it.
    #[serde(default)]
    gifts: Vec<GiftLink>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct GiftLink {
    gift: SceneGift,
    /// An earlier index in the same list.
    before: Option<usize>,
}

impl Seen {
    /// Returns the index of the last.
    fn link_gifts(&mut self, gifts: &[SceneGift]) -> Option<usize> {
        let mut before = None;
        for &gift in gifts {
            let link = GiftLink { gift, before };
            if !self.gifts.contains(&link) {
                self.gifts.push(link);
            }
            before = self.gifts.iter().position(|&stored| stored == link);
        }
        before
    }

    fn gifts_up_to(&self, last: Option<usize>) -> Vec<SceneGift> {
        let earlier = |&index: &usize| self.gifts.get(index)?.before.filter(|&before| before < index);
        let links = std::iter::successors(last, earlier).filter_map(|index| self.gifts.get(index));
        let mut gifts = Vec::from_iter(links.map(|link| link.gift));
        gifts.reverse();
        gifts
    }
}

#[derive(Serialize, Deserialize)]
struct SeenSave {
    playthrough: PlaythroughId,
    world_times: WorldTimes,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    last_gift: Option<usize>,
}

pub struct Playthroughs {
    /// `None` if the file could not be read, and so must not be written over.
    path: Option<PathBuf>,
    seen: Seen,
}

impl Playthroughs {
    pub fn open(data: &Path) -> Result<Self, DiskError> {
        let path = SaveStore::new(data).playthroughs();
        FORMAT.restore(&path)?;
        let seen = FORMAT.load(&path)?.unwrap_or_default();
        Ok(Self { path: Some(path), seen })
    }

    /// Remembers only until the game exits.
    pub fn unstored() -> Self {
        Self { path: None, seen: Seen::default() }
    }

    /// The playthrough of the nearest save that this one comes from or leads to. With none, it is a new one.
    pub fn identify(&self, times: WorldTimes) -> PlaythroughId {
        if times.is_new_game() {
            return PlaythroughId(u64::from_le_bytes(coop_disk::random()));
        }
        self.nearest_to(times).unwrap_or_else(|| first_id_of(times))
    }

    /// For a save that seems to be of a new playthrough: those that it may have been played on from, the longest first.
    pub fn earlier_games(&self, times: WorldTimes) -> Vec<EarlierGame> {
        if self.nearest_to(times).is_some() {
            return Vec::new();
        }
        let mut behind = Vec::from_iter(self.seen.saves.iter().filter(|seen| times.is_as_far_as(seen.world_times)));
        behind.sort_by_key(|seen| Reverse(seen.world_times.total()));
        let mut games = Vec::<EarlierGame>::new();
        for &SeenSave { playthrough, world_times, .. } in behind {
            if games.iter().all(|game| game.playthrough != playthrough) {
                games.push(EarlierGame { playthrough, play_time: Duration::from_secs(world_times.total() / 60) });
            }
        }
        games
    }

    fn nearest_to(&self, times: WorldTimes) -> Option<PlaythroughId> {
        let related = self.seen.saves.iter().filter_map(|seen| {
            let ticks = times.ticks_since(seen.world_times).or_else(|| seen.world_times.ticks_since(times))?;
            Some((ticks, seen.playthrough))
        });
        related.min_by_key(|&(ticks, _)| ticks).map(|(_, playthrough)| playthrough)
    }

    /// A game that has only just begun could be any.
    pub fn is_of(&self, times: WorldTimes, playthrough: PlaythroughId) -> bool {
        times.is_new_game() || self.identify(times) == playthrough
    }

    /// Those of the save that has just been loaded.
    pub fn gifts_in(&self, times: WorldTimes) -> Vec<SceneGift> {
        let age = |seen: &SeenSave| times.ticks_since(seen.world_times).filter(|&ticks| ticks <= LOAD_TICKS);
        let nearest = self.seen.saves.iter().filter(|seen| age(seen).is_some()).min_by_key(|seen| age(seen));
        self.seen.gifts_up_to(nearest.and_then(|seen| seen.last_gift))
    }

    /// Notes that a save with these times and `gifts` was loaded or made in `playthrough`.
    pub fn remember(
        &mut self,
        playthrough: PlaythroughId,
        times: WorldTimes,
        gifts: &[SceneGift],
    ) -> Result<(), DiskError> {
        let saves = &mut self.seen.saves;
        if times.is_new_game() || saves.iter().any(|seen| seen.world_times == times) {
            return Ok(());
        }
        let own: Vec<_> = (0..saves.len()).filter(|&index| saves[index].playthrough == playthrough).collect();
        if own.len() >= MAX_SAVES_PER_PLAYTHROUGH {
            // The first stays, as it may be the solo save that all the others came from.
            saves.remove(own[1]);
        }
        let last_gift = self.seen.link_gifts(gifts);
        self.seen.saves.push(SeenSave { playthrough, world_times: times, last_gift });

        let Some(path) = &self.path else {
            return Ok(());
        };
        let folder = path.with_file_name("");
        std::fs::create_dir_all(&folder).map_err(DiskError::io("make the folder", &folder))?;
        FORMAT.save(path, &self.seen)
    }
}

/// It depends only on the save, so that it is the same at the next start even if it could not be stored.
fn first_id_of(times: WorldTimes) -> PlaythroughId {
    let hash = blake3::hash(times.0.map(u32::to_le_bytes).as_flattened());
    let (words, _) = hash.as_bytes().as_chunks();
    PlaythroughId(u64::from_le_bytes(words[0]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn times(first_worlds: [u32; 3]) -> WorldTimes {
        WorldTimes(std::array::from_fn(|world| first_worlds.get(world).copied().unwrap_or(0)))
    }

    /// Each load is in a start of the game of its own.
    fn load(data: &Path, first_worlds: [u32; 3]) -> PlaythroughId {
        let mut playthroughs = Playthroughs::open(data).unwrap();
        let id = playthroughs.identify(times(first_worlds));
        playthroughs.remember(id, times(first_worlds), &[]).unwrap();
        id
    }

    #[test]
    fn later_earlier_and_branched_saves_are_one_playthrough() {
        let data = tempfile::tempdir().unwrap();
        let id = load(data.path(), [9000, 5000, 0]);
        for save in [[9000, 5000, 7000], [9000, 8000, 0], [9000, 1000, 0], [20_000, 20_000, 7000]] {
            assert_eq!(load(data.path(), save), id, "{save:?}");
        }
    }

    #[test]
    fn a_longer_game_a_shorter_one_and_each_new_game_are_others() {
        let data = tempfile::tempdir().unwrap();
        let saves = [[9000, 5000, 0], [9500, 7000, 300], [4000, 0, 0], [0, 0, 0], [0, 0, 0]];
        let ids = saves.map(|save| load(data.path(), save).0);
        assert_eq!(std::collections::BTreeSet::from(ids).len(), saves.len());
    }

    #[test]
    fn a_save_that_is_further_on_in_every_world_may_be_of_each_game_that_is_behind_it() {
        let data = tempfile::tempdir().unwrap();
        let [_, long, short, _] =
            [[9000, 3000, 0], [9000, 6000, 0], [600, 600, 0], [50_000, 1, 0]].map(|save| load(data.path(), save));
        let playthroughs = Playthroughs::open(data.path()).unwrap();
        let game = |playthrough, seconds| EarlierGame { playthrough, play_time: Duration::from_secs(seconds) };
        assert_eq!(playthroughs.earlier_games(times([9500, 7000, 300])), [game(long, 250), game(short, 20)]);
        assert_eq!(playthroughs.earlier_games(times([9000, 7000, 300])), []);
    }

    #[test]
    fn each_of_many_saves_keeps_its_own_gifts() {
        let data = tempfile::tempdir().unwrap();
        let gifts_of = |save: u32| {
            let items = (0..save as u16).chain([1000 + save as u16 % 2]);
            Vec::from_iter(items.map(|item| SceneGift { world: 6, room: 3, programs: [0, 0, 1], item, progress: 0 }))
        };
        let mut playthroughs = Playthroughs::open(data.path()).unwrap();
        for save in 1..=30 {
            playthroughs.remember(PlaythroughId(1), times([9000, 1000 * save, 0]), &gifts_of(save)).unwrap();
        }
        let playthroughs = Playthroughs::open(data.path()).unwrap();
        for save in 1..=30 {
            assert_eq!(playthroughs.gifts_in(times([9000, 1000 * save, 0])), gifts_of(save));
        }
    }

    #[test]
    fn the_released_file_opens() {
        let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../fixtures/2/kh2");
        assert_eq!(Playthroughs::open(&data).unwrap().identify(times([9000, 6000, 0])), PlaythroughId(7));
    }

    #[test]
    fn a_damaged_file_comes_back_from_its_backup() {
        let data = tempfile::tempdir().unwrap();
        let id = load(data.path(), [9000, 5000, 0]);
        std::fs::write(SaveStore::new(data.path()).playthroughs(), "{").unwrap();
        assert_eq!(load(data.path(), [9000, 6000, 0]), id);
    }
}
