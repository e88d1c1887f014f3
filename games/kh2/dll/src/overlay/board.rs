//! What passes between the game's thread and the one that draws.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use kh2_adapter::View;

/// What the player did in the overlay.
pub(crate) enum Wish {
    Line(String),
    Pick(String),
}

/// Shared by the game's thread and the one that draws.
#[derive(Default)]
pub(crate) struct Board {
    view: Mutex<View>,
    wishes: Mutex<Vec<Wish>>,
    drawn: AtomicBool,
    failure: OnceLock<String>,
}

impl Board {
    /// Returns the view that it replaces.
    pub(crate) fn show(&self, view: View) -> View {
        std::mem::replace(&mut self.view.lock().unwrap_or_else(PoisonError::into_inner), view)
    }

    /// A copy, as the game's thread must not wait for the drawing.
    pub(super) fn view(&self) -> View {
        self.view.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// True the first time only.
    pub(super) fn note_drawn(&self) -> bool {
        !self.drawn.swap(true, Ordering::Relaxed)
    }

    pub(super) fn note_failure(&self, why: &str) {
        self.failure.get_or_init(|| why.into());
    }

    pub(crate) fn take_wishes(&self) -> Vec<Wish> {
        std::mem::take(&mut self.wishes.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(crate) fn has_drawn(&self) -> bool {
        self.drawn.load(Ordering::Relaxed)
    }

    pub(crate) fn failure(&self) -> Option<String> {
        self.failure.get().cloned()
    }

    pub(super) fn wish(&self, wish: Wish) {
        self.wishes.lock().unwrap_or_else(PoisonError::into_inner).push(wish);
    }
}
