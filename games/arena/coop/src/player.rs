//! One player's arena and session, together.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use arena_game::{Controls, Profile};
use coop_client::{Action, DataDir, DataError, Hud, Options, Session};

use crate::{Arena, console};

pub struct Player {
    pub arena: Arena,
    pub session: Session,
    last_frame: Instant,
    quitting: bool,
}

impl Player {
    /// The pace of a loop that no display paces.
    pub const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);

    pub fn open(data: DataDir, options: Options) -> Result<Self, DataError> {
        let mut arena = Arena::new(data.vault(Profile::VERSION)?, fastrand::u64(..));
        let session = Session::open(data, options, &mut arena)?;
        Ok(Self { arena, session, last_frame: Instant::now(), quitting: false })
    }

    pub fn default_data_dir() -> Result<PathBuf, DataError> {
        DataDir::default_path("arena")
    }

    /// Puts the last good backup in place of each damaged file in `folder`, and returns those files.
    pub fn restore(folder: &Path) -> Result<Vec<PathBuf>, DataError> {
        DataDir::open(folder)?.restore::<Profile>(Profile::VERSION)
    }

    /// Plays the time since the last frame.
    pub fn frame(&mut self, controls: Controls) {
        let now = Instant::now();
        let dt = now - std::mem::replace(&mut self.last_frame, now);
        self.arena.step(dt.as_secs_f32(), controls);
        let is_on_a_run = self.arena.world().stage.destination.place.is_run();
        self.session.set_busy(is_on_a_run || self.arena.town().is_editing());
        self.session.frame(&mut self.arena);
        if self.arena.has_bot() && self.session.owes_answer() {
            self.session.answer(true);
        }
    }

    /// How long until the next frame is due, if nothing else paces them.
    pub fn until_next_frame(&self) -> Duration {
        Self::FRAME.saturating_sub(self.last_frame.elapsed())
    }

    /// Runs one console line.
    pub fn command(&mut self, line: &str) {
        if let Some(answer) = self.arena.command(line) {
            return match answer {
                Ok(answer) => self.session.tell(answer),
                Err(error) => self.session.tell_error(error),
            };
        }
        if line.trim().eq_ignore_ascii_case("/help") {
            self.session.tell(console::help());
        }
        match self.session.command(line, &self.arena) {
            Some(Action::Bot(on)) => self.arena.set_bot(on),
            Some(Action::Quit) => {
                self.quitting = true;
                if self.session.is_in_party() {
                    self.session.leave();
                }
            }
            _ => {}
        }
    }

    /// Whether the player has asked to quit.
    pub fn is_quitting(&self) -> bool {
        self.quitting
    }

    pub fn hud(&self) -> Hud {
        self.session.hud(&self.arena)
    }
}
