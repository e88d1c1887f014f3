//! What the player is told of the session's events, and their invite code.

use coop_client::Event;

use super::Desktop;
use super::context::PluginContext;

#[derive(Default)]
pub(super) struct News {
    /// The player has asked to host, so the next code may replace what is on their clipboard.
    wants_code: bool,
    /// The player has been told that they are in this party. The session says so again after each reconnect.
    welcomed: bool,
}

impl News {
    pub(super) fn expect_code(&mut self) {
        self.wants_code = true;
    }

    /// Call it after each of the session's frames.
    pub(super) fn frame(&mut self, cx: &mut PluginContext, desktop: &mut dyn Desktop) {
        self.welcomed &= cx.is_in_party();
        while let Some(event) = cx.session.as_mut().ok().and_then(|session| session.poll_event()) {
            self.tell(cx, event, desktop);
        }
    }

    fn tell(&mut self, cx: &mut PluginContext, event: Event, desktop: &mut dyn Desktop) {
        match event {
            Event::Invite { code, .. } if std::mem::take(&mut self.wants_code) => share(cx, &code, desktop),
            // The player has come to host in the middle of play, and old codes still work.
            Event::Invite { code, .. } => _ = file_code(cx, &code),
            Event::Joined if std::mem::replace(&mut self.welcomed, true) => cx.show("The link is back.".into()),
            Event::Joined => {
                cx.show("You are in the party. Until the game exits, your saves go to a co-op copy.".into())
            }
            Event::LoggedIn { .. } if std::mem::replace(&mut self.welcomed, true) => {
                cx.show("The link is back.".into())
            }
            Event::LoggedIn { .. } => cx.show(format!("{event} Until the game exits, your saves go to a co-op copy.")),
            Event::Refused { .. } | Event::Error { .. } | Event::Left { .. } => {
                // Only a player who is still on the way to hosting has a code coming.
                self.wants_code &= cx.is_in_party() && !self.welcomed;
                cx.show(event.to_string());
            }
            Event::Proposal { .. } | Event::Invited { .. } => cx.show(format!("{event} Press both sticks to answer.")),
            Event::ZoneEntered { .. } => {}
            _ if event.is_for_scripts() => {}
            _ => cx.show(event.to_string()),
        }
    }
}

pub(super) fn share(cx: &mut PluginContext, code: &str, desktop: &mut dyn Desktop) {
    let copied = desktop.copy(code).is_ok();
    let filed = file_code(cx, code);
    cx.say(match (copied, filed) {
        (true, _) => "Your invite code is on the clipboard. Send it to your friends.".into(),
        (false, true) => "Your invite code is in invite.txt, in kh2coop's data folder.".into(),
        (false, false) => "Your invite code could be neither copied nor stored. Try Copy the code.".into(),
    });
}

fn file_code(cx: &PluginContext, code: &str) -> bool {
    std::fs::write(cx.data_folder.join("invite.txt"), format!("{code}\n")).is_ok()
}
