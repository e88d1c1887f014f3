//! Carries the invite code through Steam's Join Game, both ways.

use std::ffi::CString;
use std::time::{Duration, Instant};

use kh2_adapter::Plugin;

use crate::sys::{Friends, Process};

const LOOK_EVERY: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct Invites {
    friends: Option<Friends>,
    last_look: Option<Instant>,
    offered: String,
}

impl Invites {
    /// `code` is what the player's Steam friends are to get.
    pub(crate) fn frame(&mut self, plugin: &mut Plugin, code: Option<&str>) {
        if self.friends.is_none() && self.last_look.is_none_or(|last| last.elapsed() >= LOOK_EVERY) {
            self.last_look = Some(Instant::now());
            self.friends = plugin.steam_import(&Process).and_then(Friends::find);
        }
        let Some(friends) = &self.friends else {
            return;
        };
        if let Some(text) = friends.take_accepted() {
            plugin.accept_steam_invite(&text);
        }
        let code = code.unwrap_or_default();
        if code == self.offered {
            return;
        }
        let was_offered = !std::mem::replace(&mut self.offered, code.into()).is_empty();
        if !CString::new(code).is_ok_and(|code| friends.offer(&code)) {
            friends.offer(c"");
            plugin.say("Steam did not take your code, so send it to your friends yourself.".into());
        } else if !was_offered {
            plugin.say("All your Steam friends can choose Join Game, unless you lock the party.".into());
        }
    }
}
