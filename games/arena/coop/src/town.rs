//! Whose town is on screen, this player's edit of it, and the founder's verdict on anyone's.

use std::sync::Arc;

use arena_game::{Flaw, Offer, OwnTown, Story, Town};
use coop_client::{GameEvent, Orders};

use crate::{Arena, convert};

/// What the adapter keeps between frames, so that no town is made anew in each.
#[derive(Default)]
pub(crate) struct Towns {
    /// The player's own story and town, and the bytes that they make.
    own: Option<(Story, OwnTown, Arc<[u8]>)>,
    /// The bytes that the party's town came from.
    source: Arc<[u8]>,
    /// This player is the editor, and the town on screen is their draft.
    editing: bool,
    judged: Option<u32>,
}

impl Arena {
    pub(crate) fn own_story_bytes(&mut self) -> Arc<[u8]> {
        let (story, town) = (self.vault.profile().journal.story(), &self.vault.profile().town);
        self.towns.own.take_if(|(old_story, old_town, _)| (*old_story, &*old_town) != (story, town));
        let make = || (story, town.clone(), convert::story_bytes(story, &town.shown()).into());
        self.towns.own.get_or_insert_with(make).2.clone()
    }

    pub(crate) fn follow_town(&mut self, orders: &Orders) {
        let layout = orders.layout.as_ref().filter(|_| orders.founder);
        let last = std::mem::replace(&mut self.towns.judged, layout.map(|layout| layout.serial));
        if let Some((serial, bytes)) = layout.filter(|it| Some(it.serial) != last).map(|it| (it.serial, &it.bytes)) {
            let flaw = self.vault.edit().town.accept(Offer(bytes)).err().map(|flaw| flaw.to_string());
            self.vault.tell_when_stored(GameEvent::Judged { serial, flaw });
        }

        let theirs = orders.story.as_ref().map(|story| story.bytes.clone());
        let source = if orders.founder { self.own_story_bytes() } else { theirs.unwrap_or(self.towns.source.clone()) };
        let changed = std::mem::replace(&mut self.towns.source, source) != self.towns.source;
        let was_editing = std::mem::replace(&mut self.towns.editing, orders.editing);
        if changed || was_editing != orders.editing {
            let town = convert::town(&self.towns.source).unwrap_or_default();
            match was_editing && orders.editing {
                true => self.change_draft(|draft| draft.restock(&town)),
                false => self.world.show_town(town.into()),
            }
        }
    }

    pub fn is_editing(&self) -> bool {
        self.towns.editing
    }

    /// Changes this player's draft, which nobody else sees until it is handed in.
    pub fn edit_town<T>(&mut self, edit: impl FnOnce(&mut Town) -> Result<T, Flaw>) -> Result<T, String> {
        if !self.is_editing() {
            return Err("You are not editing the town. Begin with /edit.".into());
        }
        self.change_draft(edit).map_err(|flaw| format!("That will not do: {flaw}."))
    }

    fn change_draft<T>(&mut self, change: impl FnOnce(&mut Town) -> T) -> T {
        let mut draft = Town::clone(self.world.town());
        let result = change(&mut draft);
        self.world.show_town(draft.into());
        result
    }
}
