//! When to look at a file that someone else writes.

use std::path::Path;
use std::time::SystemTime;

/// Another thread may write long after it opened the file, so that is checked for this often.
const FRAMES_BETWEEN_CHECKS: u32 = 30;

#[derive(Default)]
pub(super) struct Watch {
    opened: bool,
    frames: u32,
    /// The file's length and date at the last look. They only tell that it has changed.
    stamp: Option<(u64, SystemTime)>,
    /// The last look found it half written.
    unfinished: bool,
}

impl Watch {
    pub(super) fn note_opened(&mut self) {
        self.opened = true;
    }

    /// Call it once a frame.
    pub(super) fn is_due(&mut self, path: &Path) -> bool {
        self.frames += 1;
        if !self.opened && self.frames < FRAMES_BETWEEN_CHECKS {
            return false;
        }
        let stamp = path.metadata().and_then(|it| Ok((it.len(), it.modified()?))).ok();
        let changed = stamp != self.stamp;
        let due = self.opened || changed || self.unfinished;
        self.opened = false;
        self.frames = 0;
        self.stamp = stamp;
        due
    }

    pub(super) fn note_whole(&mut self) {
        self.unfinished = false;
    }

    /// The writer may still be at work, so the file gets one more look. True if this was it.
    pub(super) fn gives_up(&mut self) -> bool {
        let second_look = self.unfinished;
        self.unfinished = !second_look;
        second_look
    }
}
