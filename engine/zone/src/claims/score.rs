//! Who has dealt what in one instance. Each participant has a copy, from which a new host goes on.

use std::collections::VecDeque;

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

/// A participant's copy of the host's [`Score`].
#[derive(Default)]
pub(crate) struct ScoreCopy {
    damage: Damage,
    /// The last of this participant's own claims that `damage` includes.
    counted: Option<ClaimNumber>,
    /// The hits that this participant has made as the owner since then, each with what it took off its enemy.
    uncounted: VecDeque<(ClaimId, u32)>,
}

impl ScoreCopy {
    /// `own` is given if the host has just counted one of this participant's claims.
    pub(crate) fn follow(&mut self, damage: Damage, own: Option<ClaimNumber>) {
        self.damage = damage;
        if let Some(counted) = own {
            self.counted = Some(counted);
            while self.uncounted.pop_front_if(|(claim, _)| counted.covers(claim.number)).is_some() {}
        }
    }

    pub(crate) fn note_hit_as_owner(&mut self, claim: ClaimId, dealt: u32) {
        self.uncounted.push_back((claim, dealt));
    }

    /// For a new link: the totals, and the last own claim in them.
    ///
    /// An owner who was cut off counts its own hits. The host could not, as it hears first that their enemies have died.
    pub(crate) fn offer(&mut self) -> (Damage, Option<ClaimNumber>) {
        for (claim, dealt) in self.uncounted.drain(..) {
            let total = self.damage.get_mut(claim.attacker);
            *total = total.saturating_add(dealt.into());
            self.counted = Some(claim.number);
        }
        (self.damage.clone(), self.counted)
    }
}
