//! Trying co-op with nobody else there.

use std::time::Duration;

use coop_party::seam::{Location, Report};
use coop_party::{EchoParty, Event, Game, Request, Time};

use crate::{Hud, Standing};

/// A party with an echo: a friend in this process who does what the player did [a moment ago](Self::DELAY). It opens no
/// socket and stores nothing.
///
/// The echo moves and hits as the player did, repeats the signals that go with a pose, and keeps the attributes that they
/// had at the start. It goes wherever they go, and never runs a zone.
///
/// Drive this in place of a solo [`Session`](crate::Session), and drop it to end it.
pub struct Rehearsal(EchoParty);

impl Rehearsal {
    /// How far behind the echo is.
    pub const DELAY: Duration = coop_party::ECHO_DELAY;

    /// `now` is the time since any fixed moment. It calls [`Game::observe`] once, for the loadout.
    pub fn new(now: Duration, name: &str, game: &mut dyn Game) -> Self {
        let mut report = Report::default();
        game.observe(&mut report);
        Self(EchoParty::new(Time(now), &game.info(), name, report.loadout))
    }

    /// As [`Session::frame`](crate::Session::frame).
    pub fn frame(&mut self, now: Duration, game: &mut dyn Game) {
        self.0.frame(Time(now), game);
    }

    /// Has both go to `location`.
    pub fn go(&mut self, location: Location) {
        self.0.member_mut().request(Request::Go(location));
    }

    /// The next thing that happened.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.0.member_mut().poll_event()
    }

    /// What to show of the party now.
    pub fn hud(&self, now: Duration, game: &dyn Game) -> Hud {
        Hud::default().refreshed(Time(now), Standing::Guest, self.0.member(), |_| None, game)
    }
}
