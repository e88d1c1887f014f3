//! When the game is autosaved, and when that is no longer needed.

use std::path::{Path, PathBuf};

use coop_disk::{DiskError, Writer, remove_stored};
use coop_ledger::Shelf;

use crate::save::{copy_place, copy_winnings, earnings, end_form, has_place, has_same_story};
use crate::{Autosave, SaveStore};

const FRAMES_BETWEEN: u32 = 180;

/// A file, and what it should hold.
type Order = (PathBuf, Option<Autosave>);

/// Where the player stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Spot {
    /// A save could be loaded there.
    Ordinary,
    /// Such as a forced fight.
    Scripted,
}

pub struct Autosaver {
    store: SaveStore,
    writer: Option<Writer<Order>>,
    /// The game as it last stood in a place where it could be loaded. A file has all that it had earned.
    kept: Option<Autosave>,
    frames: u32,
}

impl Autosaver {
    pub fn new(data: &Path) -> Self {
        Self { store: SaveStore::new(data), writer: None, kept: None, frames: 0 }
    }

    /// Call it in each frame that could be autosaved.
    pub fn take_turn(&mut self) -> bool {
        self.frames = (self.frames + 1) % FRAMES_BETWEEN;
        self.frames == 0
    }

    /// Unless nothing has been earned.
    pub fn keep(&mut self, solo: &Path, game: Autosave, spot: Spot) -> Result<(), DiskError> {
        let kept = self.kept.as_ref().expect("a game is loaded before it is played");
        if spot == Spot::Scripted && !has_place(&kept.block) {
            return Ok(());
        }
        let autosave = loadable(game, spot, kept);
        let has_earned = earnings(&autosave.block) != earnings(&kept.block);
        self.kept = Some(autosave.clone());
        if has_earned { self.order(solo, Some(autosave)) } else { Ok(()) }
    }

    /// `game` is in a save file.
    pub fn note_kept(&mut self, game: Autosave) {
        self.kept = Some(game);
    }

    pub fn read(&self, solo: &Path) -> Result<Option<Autosave>, DiskError> {
        Autosave::read(&self.store.autosave_of(solo))
    }

    pub fn remove(&mut self, solo: &Path) -> Result<(), DiskError> {
        self.order(solo, None)
    }

    /// The first of failures in a row.
    pub fn take_failure(&mut self) -> Option<String> {
        Some(self.writer.as_mut()?.poll()?.err()?.to_string())
    }

    fn order(&mut self, solo: &Path, autosave: Option<Autosave>) -> Result<(), DiskError> {
        let path = self.store.autosave_of(solo);
        let writer = match &mut self.writer {
            Some(writer) => writer,
            none => none.insert(Writer::with(path.clone(), true, carry_out)?),
        };
        writer.put((path, autosave));
        Ok(())
    }
}

/// As much of `game` as can be loaded and played on from.
fn loadable(mut game: Autosave, spot: Spot, kept: &Autosave) -> Autosave {
    end_form(&mut game.block);
    if spot == Spot::Ordinary {
        return game;
    }
    if has_same_story(&game.block, &kept.block) {
        copy_place(&kept.block, &mut game.block);
        return game;
    }
    // The scene that led here has to be played again, and will give its items again.
    let mut before = kept.clone();
    copy_winnings(&game.block, &mut before.block);
    before
}

fn carry_out((path, autosave): &Order) -> Result<(), DiskError> {
    match autosave {
        Some(autosave) => autosave.write(path),
        None => remove_stored(path),
    }
}

#[cfg(test)]
mod tests {
    use coop_client::PlaythroughId;

    use super::*;

    const ROOM: usize = 0xD;
    const FLAG: usize = 0x1D00;
    const MUNNY: usize = 0x2440;
    const FORM: usize = 0x3524;
    const ITEM: usize = 0x3590;
    const EXPERIENCE: usize = 0x36E0;

    fn game_with(changed: &[usize]) -> Autosave {
        let block = (0..69_568).map(|offset| changed.contains(&offset).into()).collect();
        Autosave { playthrough: PlaythroughId(1), gifts: Vec::new(), block }
    }

    #[test]
    fn a_form_is_ended_and_a_forced_fight_is_kept_from_outside_with_what_was_won_in_it() {
        let won = [MUNNY, ITEM, EXPERIENCE];
        for (spot, played, expected) in [
            (Spot::Ordinary, &[ROOM, FLAG, FORM][..], &[ROOM, FLAG, MUNNY, ITEM, EXPERIENCE][..]),
            (Spot::Scripted, &[ROOM, FORM], &[MUNNY, ITEM, EXPERIENCE]),
            (Spot::Scripted, &[ROOM, FLAG, FORM], &[MUNNY, EXPERIENCE]),
        ] {
            let game = game_with(&[played, &won].concat());
            assert!(loadable(game, spot, &game_with(&[])) == game_with(expected), "{played:x?}");
        }
    }

    #[test]
    fn munny_stays_if_what_it_bought_does_not() {
        let before = game_with(&[MUNNY]);
        assert!(loadable(game_with(&[FLAG, ITEM]), Spot::Scripted, &before) == before);
    }
}
