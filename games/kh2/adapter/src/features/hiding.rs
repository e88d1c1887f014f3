//! A clone that shows nobody is hidden, with its weapon, by the calls that the game's scripts use.

use super::{Feature, Handles, On};
use crate::bodies::PerBody;
use crate::context::Context;
use crate::game::actor::Actor;
use crate::game::functions::IsHidden;
use crate::game::script::Word;
use crate::game::script_calls::ScriptCall;
use crate::game::tables::Tables;
use crate::game::weapon::Weapon;
use crate::part::Part;
use crate::room::RoomEvent;
use crate::verify::Unverified;

pub(super) struct Hiding {
    tables: Tables,
    is_hidden: IsHidden,
    hidden: Part<PerBody<bool>>,
}

impl Feature for Hiding {
    fn subscribe(on: &mut On<Self>) {
        on.makes_script_calls([ScriptCall::Hide, ScriptCall::Show]);
        on.room(Self::follow_room);
        on.after_update(Self::follow_friend);
    }
}

impl Hiding {
    pub(super) fn new(handles: &Handles) -> Result<Self, Unverified> {
        Ok(Self { tables: handles.tables()?, is_hidden: handles.get()?, hidden: Part::default() })
    }

    /// A room may begin with its actors frozen.
    fn follow_room(&self, cx: Context, event: RoomEvent) {
        if event == RoomEvent::Loaded {
            let clones = cx.bodies.get().clones();
            for clone in clones.filter(|clone| clone.actor != cx.memory.player_pointer()) {
                self.follow_friend(cx, clone.actor);
            }
        }
    }

    fn follow_friend(&self, cx: Context, actor: Actor) {
        let memory = cx.memory;
        let Some(clone) = cx.bodies.get().of(actor).filter(|body| body.is_clone()) else {
            return;
        };
        let is_shown = cx.bodies.get().shown_by(actor).is_some();
        let was_shown = self.hidden.get().get(clone.id) != Some(&true);
        *self.hidden.edit().entry(&cx.bodies.get(), clone.id) = !is_shown;
        let has_changed = was_shown != is_shown;
        if has_changed {
            let call = if is_shown { ScriptCall::Show } else { ScriptCall::Hide };
            cx.run_script(call, &[Word::actor(memory, actor)]);
        }
        // Whether a weapon goes with its owner is not published, and a new one may have been built.
        if let Some(Weapon(weapon)) = Weapon::of(memory, actor)
            && (has_changed || (!is_shown && !self.is_hidden.call(memory, weapon)))
        {
            self.tables.show_weapon(memory, weapon, is_shown);
        }
    }
}
