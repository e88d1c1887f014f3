//! The cutscene that has played in this room.

use coop_client::{Blob, SceneId};

#[derive(Default)]
pub(crate) struct Scene {
    /// It counts until the player is free again or in the next room, so that nobody is sent to a room that it has left.
    unfinished: Option<SceneId>,
    /// For how many frames it has played. The game's own count can still be the last cutscene's.
    frames: i32,
    /// One has played to its end since the room loaded.
    has_ended: bool,
}

impl Scene {
    pub(crate) fn unfinished(&self) -> Option<SceneId> {
        self.unfinished
    }

    pub(crate) fn frames(&self) -> i32 {
        self.frames
    }

    /// True the first time only.
    pub(crate) fn take_ended(&mut self) -> bool {
        std::mem::take(&mut self.has_ended)
    }

    /// `playing` is the name of the one that plays in this frame.
    pub(super) fn note_frame(&mut self, playing: Option<[u8; 16]>) {
        let playing = playing.map(Blob::new);
        let goes_on = playing.is_some() && playing == self.unfinished;
        self.frames = if goes_on { self.frames.saturating_add(1) } else { 0 };
        self.unfinished = playing.or(self.unfinished);
    }

    pub(super) fn abandon(&mut self) {
        self.unfinished = None;
    }

    /// False if there was none.
    pub(super) fn end(&mut self) -> bool {
        let had_one = self.unfinished.take().is_some();
        self.has_ended |= had_one;
        had_one
    }
}
