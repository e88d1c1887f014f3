//! Story cutscenes. They are watched and skipped, and never started.

use coop_client::{Blob, SceneId, SceneOrders};

use crate::game::memory::Memory;
use crate::game::story::Chapter;
use crate::game::table::{CUTSCENE_NAME, CUTSCENE_SKIPPED, CUTSCENE_STATE, CUTSCENE_TIME};
use crate::kh2::{Context, State};
use crate::{Capability, Function};

const PLAYING: i32 = 3;
/// A cutscene may be skipped only after this frame of its own.
const EARLIEST_SKIP: i32 = 9;

#[derive(Default)]
pub(crate) struct Scenes {
    /// It counts until the player is free again or in the next room, so that nobody is sent to a room that it has left.
    unfinished: Option<SceneId>,
    /// For how many frames it has played. The game's own count can still be the last cutscene's.
    frames: i32,
    /// The one that the party has chosen to skip, which may last longer here than on the leader's PC.
    skip: Option<SceneId>,
    /// One has played to its end since the room loaded.
    pub(super) played_here: bool,
}

impl Scenes {
    pub(crate) fn follow(&mut self, scene: Option<SceneOrders>) {
        self.skip = scene.filter(|it| it.skip).map(|it| it.id).or(self.skip.filter(|_| self.unfinished.is_some()));
    }

    pub(super) fn is_unfinished(&self) -> bool {
        self.unfinished.is_some()
    }
}

impl State {
    pub(crate) fn scene(&self) -> Option<SceneId> {
        self.scenes.unfinished.filter(|_| self.can(Capability::Scenes))
    }

    pub(crate) fn watch_scene(&mut self, memory: Memory) {
        let scenes = &mut self.scenes;
        if self.room.is_playing() && memory.global(CUTSCENE_STATE) == PLAYING {
            let mut name = memory.global(CUTSCENE_NAME);
            for byte in name.iter_mut().skip_while(|byte| **byte != 0) {
                *byte = 0;
            }
            let goes_on = scenes.unfinished.replace(Blob::new(name)) == Some(Blob::new(name));
            scenes.frames = if goes_on { scenes.frames.saturating_add(1) } else { 0 };
            return;
        }
        scenes.frames = 0;
        if memory.is_at_title() {
            scenes.unfinished = None;
        } else if self.room.is_safe() && scenes.unfinished.take().is_some() {
            scenes.played_here = true;
            self.stories.read_again();
            self.retire_event(memory);
        }
    }

    /// Whoever loaded the room's old event program now would see the cutscene again, so the room goes by its new one.
    fn retire_event(&mut self, memory: Memory) {
        let place = self.room.place;
        let decides = self.leads || !self.active;
        let programs = Chapter::read(memory, memory.working_save()).programs(place);
        if let Some([_, _, event]) = programs.filter(|&[_, _, event]| decides && event != place.event()) {
            self.room.place = place.with_event(event);
            self.room.enter_party(self.active);
        }
    }
}

impl Context<'_> {
    /// From the frame callback: no actor updates during a cutscene.
    pub(crate) fn skip_scene_if_ordered(self) {
        let memory = self.memory;
        let due = self.with(|state| {
            state.scene().is_some_and(|scene| state.scenes.skip == Some(scene))
                && state.scenes.frames.min(memory.global(CUTSCENE_TIME)) > EARLIEST_SKIP
                && memory.global(CUTSCENE_SKIPPED) == 0
                && !memory.has_menu()
        });
        if due {
            tracing::info!("skipping the cutscene");
            self.call(Function::CutsceneSkip, []);
        }
    }
}
