//! What this player brings to the party's manifest. It is read once in each room.

use std::sync::Arc;

use coop_client::LoadId;

use super::story::Story;
use crate::Kit;
use crate::context::Context;
use crate::game::save;
use crate::game::story::Chapter;
use crate::part::Part;

pub(super) struct Loadout {
    story: Option<Arc<Story>>,
    /// With the load at which it was read.
    kit: Part<Option<(Option<LoadId>, Kit)>>,
}

impl Loadout {
    pub(super) fn new(story: Option<Arc<Story>>) -> Self {
        Self { story, kit: Part::default() }
    }

    pub(super) fn current(&self, cx: Context) -> coop_client::Loadout {
        let load = cx.room.get().reported().map(|(load, _)| load);
        if let Some((read_at, kit)) = *self.kit.get()
            && (read_at == load || load.is_none())
        {
            return kit.loadout();
        }
        let aside = self.story.as_ref().and_then(|story| story.set_aside());
        let own_story = aside.unwrap_or_else(|| Chapter::read(cx.memory, save::working(cx.memory)));
        let kit = Kit::of_this_game(cx.memory, &own_story, cx.choices);
        self.kit.set(Some((load, kit)));
        kit.loadout()
    }
}
