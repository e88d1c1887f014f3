//! Keeps the game running while the window is slow, hidden or being dragged.
//!
//! The window plays a frame just before it draws one. Whenever it falls behind, a second thread plays
//! the frames in between, so that a host who looks away does not stop everyone's enemies.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use arena_coop::Player;
use arena_game::{Buttons, Controls};
use coop_client::Event;

/// The window gets this much longer than a frame before the thread steps in.
const GRACE: Duration = Duration::from_millis(4);
/// Controls older than this are from a window that has stopped, and are let go.
const STALE: Duration = Duration::from_millis(500);
const MAX_UNSEEN_EVENTS: usize = 256;

type Tend<'a> = &'a mut (dyn FnMut(&mut Player, &[Event]) + Send);

pub(crate) struct Running<'a> {
    pub(crate) player: &'a mut Player,
    /// Events that the window has not shown yet.
    pub(crate) unseen: Vec<Event>,
    controls: (Controls, Instant),
    tend: Tend<'a>,
}

impl Running<'_> {
    /// Plays a frame. `tapped` went down since the last one, and may be up again already.
    pub(crate) fn play(&mut self, controls: Controls, tapped: Buttons) {
        let (before, _) = std::mem::replace(&mut self.controls, (controls, Instant::now()));
        // A slow window can miss the release between two presses.
        if before.held.0 & tapped.0 != 0 {
            self.frame(Controls { held: Buttons(controls.held.0 & !tapped.0), ..controls });
        }
        self.frame(Controls { held: Buttons(controls.held.0 | tapped.0), ..controls });
    }

    fn frame(&mut self, controls: Controls) {
        self.player.frame(controls);
        let events: Vec<_> = std::iter::from_fn(|| self.player.session.poll_event()).collect();
        (self.tend)(self.player, &events);
        self.unseen.extend(events);
        self.unseen.drain(..self.unseen.len().saturating_sub(MAX_UNSEEN_EVENTS));
    }
}

/// The player, shared by the window and the thread.
pub(crate) struct Table<'a>(Mutex<Running<'a>>);

impl<'a> Table<'a> {
    /// Keeps `player` running for as long as `show` takes.
    pub(crate) fn with<T>(
        player: &'a mut Player,
        unseen: Vec<Event>,
        tend: Tend<'a>,
        show: impl FnOnce(&Self) -> T,
    ) -> T {
        let table = Self(Mutex::new(Running { player, unseen, controls: (Controls::default(), Instant::now()), tend }));
        let done = AtomicBool::new(false);
        std::thread::scope(|scope| {
            scope.spawn(|| {
                while !done.load(Ordering::Relaxed) {
                    std::thread::sleep(table.fill_in() + GRACE);
                }
            });
            let result = catch_unwind(AssertUnwindSafe(|| show(&table)));
            // The scope waits for the thread, after a panic too.
            done.store(true, Ordering::Relaxed);
            result.unwrap_or_else(|panic| resume_unwind(panic))
        })
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, Running<'a>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Plays a frame if one is overdue, and returns the time until the next.
    fn fill_in(&self) -> Duration {
        let mut seat = self.lock();
        if seat.player.until_next_frame().is_zero() {
            let (controls, since) = seat.controls;
            seat.frame(if since.elapsed() < STALE { controls } else { Controls::default() });
        }
        seat.player.until_next_frame()
    }
}
