//! Bans, locks and codes: what leaders have decided, and what should come of that at the door.

use coop_party::{PartySecret, PlayerKey};

use super::knowledge::{Fact, Facts, Machine};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decision {
    Ban(PlayerKey),
    Unban(PlayerKey),
    Lock,
    Unlock,
    NewCode,
}

impl Decision {
    /// What undoes it, if made with knowledge of it. Without that knowledge it stands.
    fn undone_by(self) -> Option<Self> {
        match self {
            Self::Ban(key) => Some(Self::Unban(key)),
            Self::Lock => Some(Self::Unlock),
            Self::NewCode => Some(Self::NewCode),
            Self::Unban(_) | Self::Unlock => None,
        }
    }
}

/// Whether something holds at a hub. It is `Unknown` only where the rules allow both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    No,
    Unknown,
    Yes,
}

struct Entry {
    decision: Decision,
    /// What the deciding hub surely knew.
    surely_after: Facts,
    /// What it may have known.
    possibly_after: Facts,
    /// For a new code, once its leader has been shown it.
    code: Option<PartySecret>,
}

/// Every decision that was asked for, confirmed or not.
#[derive(Default)]
pub(super) struct Door(Vec<Entry>);

impl Door {
    /// Notes that `hub` is asked for a decision, and gives its number.
    pub(super) fn ask(&mut self, decision: Decision, hub: &Machine) -> usize {
        let decisions = hub.sure.iter().filter(|fact| matches!(fact, Fact::Decision(_)));
        let surely_after = decisions.copied().collect();
        self.0.push(Entry { decision, surely_after, possibly_after: hub.possible.clone(), code: None });
        self.0.len() - 1
    }

    /// The request may reach `hub` only now.
    pub(super) fn note_delay(&mut self, number: usize, hub: &Machine) {
        self.0[number].possibly_after.extend(&hub.possible);
    }

    pub(super) fn note_code(&mut self, number: usize, code: PartySecret) {
        self.0[number].code = Some(code);
    }

    pub(super) fn has_code(&self, code: PartySecret) -> bool {
        self.0.iter().any(|entry| entry.code == Some(code))
    }

    /// Whether any ban of one player, or any lock, stands at `hub`.
    pub(super) fn verdict(&self, decision: Decision, hub: &Machine) -> Verdict {
        let numbers = (0..self.0.len()).filter(|&number| self.0[number].decision == decision);
        numbers.map(|number| self.stands(number, hub)).max().unwrap_or(Verdict::No)
    }

    /// Every code that a leader was shown, and whether it works at `hub`.
    pub(super) fn codes(&self, hub: &Machine) -> Vec<(PartySecret, Verdict)> {
        let entries = self.0.iter().enumerate();
        entries.filter_map(|(number, entry)| Some((entry.code?, self.stands(number, hub)))).collect()
    }

    /// The first entry is the party's first code.
    pub(super) fn decisions_made(&self) -> usize {
        self.0.len() - 1
    }

    fn stands(&self, number: usize, hub: &Machine) -> Verdict {
        let fact = Fact::Decision(number);
        if !hub.possible.contains(&fact) {
            return Verdict::No;
        }
        let mut verdict = if hub.sure.contains(&fact) { Verdict::Yes } else { Verdict::Unknown };
        for (other, entry) in self.0.iter().enumerate() {
            if other == number || Some(entry.decision) != self.0[number].decision.undone_by() {
                continue;
            }
            if hub.sure.contains(&Fact::Decision(other)) && entry.surely_after.contains(&fact) {
                return Verdict::No;
            }
            if hub.possible.contains(&Fact::Decision(other)) && entry.possibly_after.contains(&fact) {
                verdict = Verdict::Unknown;
            }
        }
        verdict
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decide(door: &mut Door, hub: &mut Machine, decision: Decision) -> usize {
        let number = door.ask(decision, hub);
        hub.possible.insert(Fact::Decision(number));
        hub.learn_and_store(Fact::Decision(number));
        number
    }

    fn meet(hub: &mut Machine, other: &Machine) {
        hub.sure.extend(&other.sure);
        hub.possible.extend(&other.possible);
    }

    #[test]
    fn an_unlock_undoes_only_the_locks_that_it_knew_of() {
        let mut door = Door::default();
        let mut here = Machine::default();
        let mut there = Machine::default();
        decide(&mut door, &mut here, Decision::Lock);
        decide(&mut door, &mut there, Decision::Lock);
        decide(&mut door, &mut here, Decision::Unlock);
        assert_eq!(door.verdict(Decision::Lock, &here), Verdict::No);

        meet(&mut here, &there);
        assert_eq!(door.verdict(Decision::Lock, &here), Verdict::Yes);
    }

    #[test]
    fn two_new_codes_from_two_sides_both_work_and_the_first_does_not() {
        let mut door = Door::default();
        let mut here = Machine::default();
        let first = decide(&mut door, &mut here, Decision::NewCode);
        let mut there = here.clone();
        let ours = decide(&mut door, &mut here, Decision::NewCode);
        let theirs = decide(&mut door, &mut there, Decision::NewCode);
        meet(&mut here, &there);
        let verdicts = [first, ours, theirs].map(|number| door.stands(number, &here));
        assert_eq!(verdicts, [Verdict::No, Verdict::Yes, Verdict::Yes]);
    }

    #[test]
    fn a_ban_that_was_not_confirmed_may_or_may_not_hold() {
        let mut door = Door::default();
        let mut hub = Machine::default();
        let ban = Decision::Ban(PlayerKey([1; 32]));
        let number = door.ask(ban, &hub);
        hub.possible.insert(Fact::Decision(number));
        assert_eq!(door.verdict(ban, &hub), Verdict::Unknown);
    }
}
