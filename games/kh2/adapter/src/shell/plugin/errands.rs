//! What waits for the save guard. No party begins before the save is backed up and guarded.

use std::thread::JoinHandle;

use coop_client::plain;

use super::context::PluginContext;
use crate::{ArmError, Machine, Page};

const ONLY_AT_THE_TITLE: &str = "Return to the title screen, and choose Load from the co-op saves in this menu. If it is not offered there, close the game and run: kh2coop save promote";

pub(super) enum Errand {
    Host,
    /// A whole `/join` line.
    Join(String),
    /// A whole `/rejoin NUMBER` line.
    GoBack(String),
    Rejoin,
    Test,
    /// With what follows if that works.
    UseCoopSaves(Option<Box<Errand>>),
}

impl Errand {
    /// `None` for a console line that begins no party.
    pub(super) fn of_line(cx: &PluginContext, machine: &dyn Machine, line: &str) -> Option<Self> {
        let text = plain(line).to_lowercase();
        let mut words = text.split_whitespace();
        match (words.next()?, words.next()) {
            ("/host", _) => Some(Self::Host),
            ("/join", _) => Some(Self::Join(line.into())),
            ("/rejoin", Some(number)) => is_recent_party(cx, machine, number).then(|| Self::GoBack(line.into())),
            // With no party to go back to it is only turned down, and solo saves stay solo.
            ("/rejoin", None) => cx.can_rejoin().then_some(Self::Rejoin),
            _ => None,
        }
    }
}

fn is_recent_party(cx: &PluginContext, machine: &dyn Machine, number: &str) -> bool {
    let number = number.parse().ok();
    let recent = cx.session.as_ref().map(|session| session.hud(&cx.kh2.seam(machine)).recent);
    recent.is_ok_and(|recent| recent.iter().any(|party| Some(party.number) == number))
}

#[derive(Default)]
pub(super) struct Errands {
    /// The backup that is being made, and what waits for it.
    arming: Option<(JoinHandle<Result<(), ArmError>>, Errand)>,
    /// What waits for the player to choose a save.
    choosing: Option<Errand>,
}

impl Errands {
    /// A save in the party would displace an earlier co-op save, so a player who has one chooses first.
    pub(super) fn ask_before(&mut self, cx: &mut PluginContext, machine: &dyn Machine, errand: Errand) {
        if cx.save_to_choose(machine).is_some() {
            self.choosing = Some(errand);
            cx.menu.open(Page::WhichSave);
        } else {
            self.arm_for(cx, errand);
        }
    }

    /// The player has chosen their co-op save.
    pub(super) fn go_on(&mut self, cx: &mut PluginContext) {
        let next = self.choosing.take().map(Box::new);
        if cx.menu.at_title {
            self.arm_for(cx, Errand::UseCoopSaves(next));
        } else {
            cx.say(ONLY_AT_THE_TITLE.into());
        }
    }

    /// The player has chosen their solo save.
    pub(super) fn start_over(&mut self, cx: &mut PluginContext) {
        if let Some(errand) = self.choosing.take() {
            cx.guard.start_over();
            cx.say("Your next save starts the co-op save again. The old one will be kept as a backup.".into());
            self.arm_for(cx, errand);
        }
    }

    pub(super) fn arm_for(&mut self, cx: &mut PluginContext, errand: Errand) {
        if self.arming.is_some() {
            return cx.say("Your save is being backed up. Try again in a moment.".into());
        }
        let guard = cx.guard.clone();
        self.arming = Some((std::thread::spawn(move || guard.arm()), errand));
    }

    /// The backup goes on, and nothing follows it.
    pub(super) fn cancel(&mut self) {
        self.arming = None;
    }

    /// The errand that may now run, with the save guard on and the hooks in place.
    pub(super) fn poll(&mut self, cx: &mut PluginContext, machine: &dyn Machine) -> Option<Errand> {
        let (backup, errand) = self.arming.take_if(|(backup, _)| backup.is_finished())?;
        cx.kh2.install(machine);
        let backed_up = backup.join().unwrap_or(Err(ArmError::Panicked));
        if let Some(problem) = backed_up.err().map(|error| error.to_string()).or_else(|| cx.obstacle()) {
            cx.say(problem);
            return None;
        }
        Some(errand)
    }
}
