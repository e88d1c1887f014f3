//! The owner's side of a claim: having the game apply it once, and saying how far it has got.

use std::collections::VecDeque;

use coop_wire::{ClaimNumber, PerParticipant};

use crate::seam::{Claim, ClaimId, Enemy};

/// While the game does not run and this many pile up, further ones are lost.
const MAX_QUEUED: usize = 4096;

struct Queued {
    claim: Claim,
    /// An applied claim stays queued until its attacker's earlier claims are applied too.
    is_applied: bool,
}

pub(crate) struct ClaimQueue {
    /// In the order of their arrival.
    queued: VecDeque<Queued>,
    /// By attacker, the last that was queued.
    accepted: PerParticipant<ClaimNumber>,
    /// By attacker, the last up to which all are applied.
    settled: PerParticipant<ClaimNumber>,
}

impl ClaimQueue {
    /// Goes on from a tick that has `settled` these.
    pub(crate) fn new(settled: PerParticipant<ClaimNumber>) -> Self {
        Self { queued: VecDeque::new(), accepted: settled.clone(), settled }
    }

    /// Takes a claim, unless it has been here before.
    pub(crate) fn push(&mut self, claim: Claim) {
        let accepted = self.accepted.get_mut(claim.id.attacker);
        if !accepted.covers(claim.id.number) && self.queued.len() < MAX_QUEUED {
            *accepted = claim.id.number;
            self.queued.push_back(Queued { claim, is_applied: false });
        }
    }

    /// Those for the game to apply.
    pub(crate) fn unapplied(&self) -> impl Iterator<Item = Claim> {
        self.queued.iter().filter(|queued| !queued.is_applied).map(|queued| queued.claim)
    }

    /// A game may apply claims out of order, but an attacker's settled number passes only those that it has applied.
    pub(crate) fn note_applied(&mut self, id: ClaimId) {
        let mut has_gap = false;
        self.queued.retain_mut(|queued| {
            if queued.claim.id.attacker != id.attacker {
                return true;
            }
            queued.is_applied |= queued.claim.id == id;
            has_gap |= !queued.is_applied;
            if !has_gap {
                self.settled.set(id.attacker, queued.claim.id.number);
            }
            has_gap
        });
    }

    /// `None` while a claim is applied ahead of an earlier one. No number then tells what the HP includes.
    pub(crate) fn settled(&self) -> Option<&PerParticipant<ClaimNumber>> {
        self.queued.iter().all(|queued| !queued.is_applied).then_some(&self.settled)
    }

    /// For a new owner: takes the claims off the HP of `enemies`, so that its game never shows more than it did as a
    /// mirror. A claim that kills is left for the game's own death path, and finds its enemy at 1 HP.
    pub(crate) fn apply_to(&mut self, enemies: &mut [Enemy]) {
        for claim in Vec::from_iter(self.unapplied()) {
            let Some(enemy) = enemies.iter_mut().find(|enemy| enemy.id == claim.hit.enemy) else {
                continue;
            };
            let left = enemy.hp.now.saturating_sub(claim.hit.damage);
            enemy.hp.now = left.max(1);
            if left > 0 {
                self.note_applied(claim.id);
            }
        }
    }
}
