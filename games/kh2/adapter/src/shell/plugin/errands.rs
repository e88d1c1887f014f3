//! Console lines, and those of them that wait for the save guard.

use coop_client::{Session, plain};

use super::Plugin;
use crate::{Machine, Page};

const ONLY_AT_THE_TITLE: &str = "Return to the title screen, and choose Load from the co-op saves in this menu. If it is not offered there, close the game and run: kh2coop save promote";

/// What waits for the save guard.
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

impl Plugin {
    /// No party begins before the save is backed up and guarded.
    pub(super) fn run_line(&mut self, machine: &dyn Machine, line: String) {
        let word = plain(&line).split(' ').next().unwrap_or_default().to_lowercase();
        match (self.obstacle(), word.as_str()) {
            (Some(obstacle), _) => self.say(obstacle),
            (None, "/leave" | "/end") if self.test.is_some() => self.end_test(),
            (None, _) if self.test.is_some() => self.say("That has to wait until the test is over.".into()),
            (None, "/host") => self.ask_before(machine, Errand::Host),
            (None, "/join") => self.ask_before(machine, Errand::Join(line)),
            (None, "/rejoin") if self.names_a_recent_party(machine, &line) => {
                self.ask_before(machine, Errand::GoBack(line))
            }
            // With no party to go back to it is only turned down, and solo saves stay solo.
            (None, "/rejoin") if self.can_rejoin() && plain(&line).split_whitespace().count() == 1 => {
                self.rejoin(machine)
            }
            (None, _) => self.send(machine, &line),
        }
    }

    fn names_a_recent_party(&self, machine: &dyn Machine, line: &str) -> bool {
        let number = plain(line).split_whitespace().nth(1).and_then(|word| word.parse().ok());
        let recent = self.session.as_ref().map(|session| session.hud(&self.kh2.seam(machine)).recent);
        recent.is_ok_and(|recent| recent.iter().any(|party| Some(party.number) == number))
    }

    fn rejoin(&mut self, machine: &dyn Machine) {
        if (self.guard.left_off_in_the_copy() || self.saving.has_recovered) && self.may_swap_saves(machine) {
            self.arm_for(Errand::UseCoopSaves(Some(Box::new(Errand::Rejoin))));
        } else {
            self.ask_before(machine, Errand::Rejoin);
        }
    }

    /// A save in the party would displace an earlier co-op save, so a player who has one chooses first.
    fn ask_before(&mut self, machine: &dyn Machine, errand: Errand) {
        if self.save_to_choose(machine).is_some() {
            self.choosing = Some(errand);
            self.menu.open(Page::WhichSave);
        } else {
            self.arm_for(errand);
        }
    }

    pub(super) fn go_on(&mut self) {
        let next = self.choosing.take().map(Box::new);
        if self.menu.at_title {
            self.arm_for(Errand::UseCoopSaves(next));
        } else {
            self.say(ONLY_AT_THE_TITLE.into());
        }
    }

    pub(super) fn start_over(&mut self) {
        if let Some(errand) = self.choosing.take() {
            self.guard.start_over();
            self.say("Your next save starts the co-op save again. The old one will be kept as a backup.".into());
            self.arm_for(errand);
        }
    }

    pub(super) fn can_rejoin(&self) -> bool {
        self.session.as_ref().is_ok_and(Session::was_interrupted)
    }

    pub(super) fn arm_for(&mut self, errand: Errand) {
        if self.arming.is_some() {
            return self.say("Your save is being backed up. Try again in a moment.".into());
        }
        let guard = self.guard.clone();
        self.arming = Some((std::thread::spawn(move || guard.arm()), errand));
    }

    pub(super) fn finish_arming(&mut self, machine: &dyn Machine) {
        let Some((backup, errand)) = self.arming.take_if(|(backup, _)| backup.is_finished()) else {
            return;
        };
        self.kh2.install(machine);
        let backed_up = backup.join().unwrap_or_else(|_| Err("Your save could not be backed up.".into()));
        match backed_up.err().or_else(|| self.obstacle()) {
            Some(problem) => self.say(problem),
            None => self.run_errand(machine, errand),
        }
    }

    fn run_errand(&mut self, machine: &dyn Machine, errand: Errand) {
        match errand {
            Errand::Host => {
                self.wants_code = true;
                self.send(machine, "/host");
            }
            Errand::Join(line) => self.send(machine, &line),
            Errand::GoBack(line) => {
                // The wait for friends may be long, and the player may save meanwhile.
                self.say("Until the game exits, your saves go to a co-op copy.".into());
                self.send(machine, &line);
            }
            Errand::Rejoin => self.send(machine, "/rejoin"),
            Errand::Test => self.start_test(machine),
            Errand::UseCoopSaves(next) => {
                if self.use_coop_saves(machine)
                    && let Some(next) = next
                {
                    self.run_errand(machine, *next);
                }
            }
        }
    }

    fn send(&mut self, machine: &dyn Machine, line: &str) {
        if self.session.as_mut().is_ok_and(|session| session.command(line, &self.kh2.seam(machine)).is_some()) {
            self.say("That command is only for the arena.".into());
        }
    }
}
