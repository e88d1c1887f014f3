//! Who has dealt what in one instance. Each participant has a copy, from which a new host goes on.

use coop_wire::{ClaimNumber, ParticipantId, PerParticipant};

use crate::seam::ClaimId;

/// In HP, by attacker.
pub type Damage = PerParticipant<u64>;

#[derive(Default)]
pub(crate) struct Score {
    damage: Damage,
    /// By attacker, the last claim that `damage` is known to include. Attackers say their claims again on each new link.
    counted: PerParticipant<Option<ClaimNumber>>,
}

impl Score {
    pub(crate) fn starting_from(damage: Damage) -> Self {
        Self { damage, ..Self::default() }
    }

    pub(crate) fn damage(&self) -> &Damage {
        &self.damage
    }

    /// False if an earlier host has counted it.
    pub(crate) fn count(&mut self, claim: ClaimId, damage: u32) -> bool {
        if self.counted.get(claim.attacker).is_some_and(|last| last.covers(claim.number)) {
            return false;
        }
        self.counted.set(claim.attacker, Some(claim.number));
        let total = self.damage.get_mut(claim.attacker);
        *total = total.saturating_add(damage.into());
        true
    }

    /// Merges the copy of `from`, which includes their own claims up to `counted`.
    ///
    /// The sender's own total is exact. Another attacker's total is used only until this host has a count for them.
    pub(crate) fn take_copy(&mut self, from: ParticipantId, copy: &Damage, counted: Option<ClaimNumber>) {
        for (attacker, &damage) in copy.iter() {
            if self.counted.get(attacker).is_none() {
                let total = self.damage.get_mut(attacker);
                *total = damage.max(*total);
            }
        }
        if let Some(theirs) = counted
            && self.counted.get(from).is_none_or(|ours| theirs.covers(ours))
        {
            self.damage.set(from, copy.get(from));
            self.counted.set(from, Some(theirs));
        }
    }
}
