//! What the player is told, and their invite code.

use std::time::Instant;

use coop_client::{Event, Session};

use super::{Desktop, Plugin};

const FEED_LINES: usize = 6;

impl Plugin {
    pub(super) fn tell(&mut self, event: Event, desktop: &mut dyn Desktop) {
        match event {
            Event::Invite { code, .. } if std::mem::take(&mut self.wants_code) => self.share(&code, desktop),
            // The player has come to host in the middle of play, and old codes still work.
            Event::Invite { code, .. } => _ = self.file_code(&code),
            Event::Joined if std::mem::replace(&mut self.welcomed, true) => self.show("The link is back.".into()),
            Event::Joined => {
                self.show("You are in the party. Until the game exits, your saves go to a co-op copy.".into())
            }
            Event::LoggedIn { .. } if std::mem::replace(&mut self.welcomed, true) => {
                self.show("The link is back.".into())
            }
            Event::LoggedIn { .. } => {
                self.show(format!("{event} Until the game exits, your saves go to a co-op copy."))
            }
            Event::Refused { .. } | Event::Error { .. } | Event::Left { .. } => {
                // Only a player who is still on the way to hosting has a code coming.
                self.wants_code &= self.session.as_ref().is_ok_and(Session::is_in_party) && !self.welcomed;
                self.show(event.to_string());
            }
            Event::Proposal { .. } | Event::Invited { .. } => {
                self.show(format!("{event} Press both sticks to answer."))
            }
            Event::ZoneEntered { .. } => {}
            _ if event.is_for_scripts() => {}
            _ => self.show(event.to_string()),
        }
    }

    pub(super) fn share(&mut self, code: &str, desktop: &mut dyn Desktop) {
        let copied = desktop.copy(code).is_ok();
        let filed = self.file_code(code);
        self.say(match (copied, filed) {
            (true, _) => "Your invite code is on the clipboard. Send it to your friends.".into(),
            (false, true) => "Your invite code is in invite.txt, in kh2coop's data folder.".into(),
            (false, false) => "Your invite code could be neither copied nor stored. Try Copy the code.".into(),
        });
    }

    fn file_code(&self, code: &str) -> bool {
        std::fs::write(self.data_folder.join("invite.txt"), format!("{code}\n")).is_ok()
    }

    /// Shows and logs. The session logs its own events.
    pub fn say(&mut self, message: String) {
        tracing::info!("{message}");
        self.show(message);
    }

    fn show(&mut self, message: String) {
        if let Some(info_bar) = &self.kh2.features.info_bar {
            info_bar.queue(message.clone());
        }
        self.feed.push_back((Instant::now(), message));
        self.feed.drain(..self.feed.len().saturating_sub(FEED_LINES));
    }
}
