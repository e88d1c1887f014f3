//! Console lines, and those of them that wait for the save guard.

use coop_client::{Session, plain};

use super::Plugin;
use crate::Machine;

const LAST_SAVE_ELSEWHERE: &str =
    "Your last save is in the co-op copy. To go on from it, choose Load from the co-op saves at the title screen.";

/// What waits for the save guard.
pub(super) enum Errand {
    Host,
    /// A whole `/join` line.
    Join(String),
    Rejoin,
    UseCoopSaves,
}

impl Plugin {
    /// No party begins before the save is backed up and guarded.
    pub(super) fn run_line(&mut self, machine: &dyn Machine, line: String) {
        let word = plain(&line).split(' ').next().unwrap_or_default().to_lowercase();
        match (self.obstacle(), word.as_str()) {
            (Some(obstacle), _) => self.say(obstacle),
            (None, "/host") => self.arm_for(Errand::Host),
            (None, "/join") => self.arm_for(Errand::Join(line)),
            // With no party to go back to it is only turned down, and solo saves stay solo.
            (None, "/rejoin") if self.can_rejoin() => self.arm_for(Errand::Rejoin),
            (None, _) => self.send(machine, &line),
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
        match (backed_up.err().or_else(|| self.obstacle()), errand) {
            (Some(problem), _) => self.say(problem),
            (None, Errand::Host) => {
                self.wants_code = true;
                self.send(machine, "/host");
            }
            (None, Errand::Join(line)) => self.send(machine, &line),
            (None, Errand::Rejoin) => {
                match self.guard.left_off_in_the_copy() {
                    true if self.kh2.context(machine).may_swap_saves() => self.use_coop_saves(machine),
                    true => self.say(LAST_SAVE_ELSEWHERE.into()),
                    false => {}
                }
                self.send(machine, "/rejoin");
            }
            (None, Errand::UseCoopSaves) => self.use_coop_saves(machine),
        }
    }

    fn use_coop_saves(&mut self, machine: &dyn Machine) {
        self.guard.resume();
        let swapped = self.kh2.context(machine).swap_saves();
        self.say(swapped.err().unwrap_or("Load now lists your co-op saves, until the game exits.").into());
    }

    fn send(&mut self, machine: &dyn Machine, line: &str) {
        if self.session.as_mut().is_ok_and(|session| session.command(line, &self.kh2.seam(machine)).is_some()) {
            self.say("That command is only for the arena.".into());
        }
    }
}
