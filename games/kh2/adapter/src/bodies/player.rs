//! Whether the local player stands. While a friend is in the room, a lethal blow leaves them down at 1 HP.

use std::time::Duration;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Stance {
    #[default]
    Standing,
    Lying,
    /// To get up at the next update, with this share of full HP.
    Rising(f32),
    /// To die for real at the next update.
    Dying,
}

const REVIVED_SHARE: f32 = 0.5;

#[derive(Default)]
pub(crate) struct LocalPlayer {
    stance: Stance,
    /// Somebody is here who could help.
    has_company: bool,
    /// A boss in the owner's game has hold of them.
    is_grabbed: bool,
    /// A boss's script has moved them since the last report.
    was_carried: bool,
    /// No hit lands until then.
    spared_until: Duration,
}

impl LocalPlayer {
    pub(crate) fn is_down(&self) -> bool {
        matches!(self.stance, Stance::Lying | Stance::Dying)
    }

    pub(crate) fn is_grabbed(&self) -> bool {
        self.is_grabbed
    }

    pub(crate) fn set_grabbed(&mut self, is_grabbed: bool) {
        self.is_grabbed = is_grabbed;
    }

    pub(crate) fn note_carried(&mut self) {
        self.was_carried = true;
    }

    /// True the first time only.
    pub(crate) fn take_carried(&mut self) -> bool {
        std::mem::take(&mut self.was_carried)
    }

    pub(crate) fn is_spared(&self, now: Duration) -> bool {
        now < self.spared_until
    }

    pub(crate) fn spare_until(&mut self, end: Duration) {
        self.spared_until = end;
    }

    pub(crate) fn set_company(&mut self, has_company: bool) {
        self.has_company = has_company;
    }

    pub(crate) fn lose_company(&mut self) {
        self.has_company = false;
        self.revive();
    }

    pub(crate) fn revive(&mut self) {
        self.rise_with(REVIVED_SHARE);
    }

    /// A player who was carried into a new room gets up rested, as the leader does after Continue.
    pub(crate) fn note_arrival(&mut self) {
        self.rise_with(1.0);
    }

    pub(crate) fn die_if_down(&mut self) {
        if self.is_down() {
            self.stance = Stance::Dying;
        }
    }

    /// What is to be done at this update. Only lying lasts beyond it.
    pub(crate) fn take_stance(&mut self) -> Stance {
        match self.stance {
            Stance::Lying => Stance::Lying,
            _ => std::mem::take(&mut self.stance),
        }
    }

    /// What is left of a change to the player's HP; `None` for nothing at all.
    pub(crate) fn filter_change(&mut self, hp: u32, delta: i32) -> Option<i32> {
        if self.is_down() {
            return None;
        }
        let is_lethal = hp > 0 && i64::from(hp) + i64::from(delta) <= 0;
        if is_lethal && self.has_company {
            self.stance = Stance::Lying;
            return Some(1 - hp as i32);
        }
        Some(delta)
    }

    fn rise_with(&mut self, share: f32) {
        if self.is_down() {
            self.stance = Stance::Rising(share);
        }
    }
}
