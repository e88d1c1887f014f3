//! Which enemies a mirror knows to be gone, and what it does when the owner lists one all the same.
//!
//! That happens when an enemy has died here under another owner or host. After a moment the mirror claims it dead. If the
//! owner goes on listing it even then, it is alive after all.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use coop_wire::{ActorId, Time};

use crate::OwnerEvent;
use crate::seam::Enemy;

/// An enemy that is gone here, and that is still listed after this long, is claimed dead.
const DISPUTE: Duration = Duration::from_secs(1);
/// If it is listed for this long, the owner is right.
const LOST_DISPUTE: Duration = Duration::from_secs(4);
/// Bounds what an owner can make a mirror remember. The lowest ids make room, as those are the oldest.
const MAX_GONE: usize = 1 << 16;

struct Dispute {
    since: Time,
    is_claimed: bool,
}

#[derive(Default)]
pub(super) struct Deaths {
    /// Dead or departed, by the host's word. A tick that was overtaken cannot bring one back.
    gone: BTreeSet<ActorId>,
    /// Of those, the ones whose death this game has yet to play.
    dying: Vec<Enemy>,
    /// Dead in this game while it was the owner. The host may never have accepted that.
    unconfirmed: BTreeMap<ActorId, OwnerEvent>,
    disputes: BTreeMap<ActorId, Dispute>,
}

impl Deaths {
    pub(super) fn is_gone(&self, enemy: ActorId) -> bool {
        self.gone.contains(&enemy)
    }

    pub(super) fn dying(&self) -> &[Enemy] {
        &self.dying
    }

    pub(super) fn is_dying(&self, enemy: ActorId) -> bool {
        self.dying.iter().any(|dying| dying.id == enemy)
    }

    pub(super) fn table_size(&self) -> usize {
        self.gone.len() + self.dying.len() + self.unconfirmed.len() + self.disputes.len()
    }

    /// The host says that `enemy` has died. It is ordered to die, unless it has in this game.
    pub(super) fn note_death(&mut self, enemy: Enemy) {
        if self.mark_gone(enemy.id) && self.unconfirmed.remove(&enemy.id).is_none() {
            self.dying.push(enemy);
        }
    }

    pub(super) fn note_despawn(&mut self, enemy: ActorId) {
        self.mark_gone(enemy);
    }

    /// The game has played this death.
    pub(super) fn note_played(&mut self, enemy: ActorId) {
        self.dying.retain(|dying| dying.id != enemy);
    }

    /// The game killed `enemy` as the owner, perhaps after the host had chosen another.
    pub(super) fn note_unconfirmed(&mut self, enemy: ActorId, death: OwnerEvent) {
        self.gone.remove(&enemy);
        self.unconfirmed.insert(enemy, death);
    }

    /// A tick lists `enemy`. False while this game holds it to be dead.
    pub(super) fn accept_listing(&mut self, arrived: Time, enemy: ActorId) -> bool {
        if !self.is_gone(enemy) && !self.unconfirmed.contains_key(&enemy) {
            return true;
        }
        let dispute = self.disputes.entry(enemy).or_insert(Dispute { since: arrived, is_claimed: false });
        if arrived - dispute.since < LOST_DISPUTE {
            return false;
        }
        self.gone.remove(&enemy);
        self.unconfirmed.remove(&enemy);
        self.disputes.remove(&enemy);
        true
    }

    pub(super) fn keep_disputes(&mut self, is_still_listed: impl Fn(ActorId) -> bool) {
        self.disputes.retain(|&enemy, _| is_still_listed(enemy));
    }

    /// An enemy to claim dead, given when the newest tick arrived. Each is returned once.
    pub(super) fn poll_claim(&mut self, last_tick: Time) -> Option<ActorId> {
        let mut disputes = self.disputes.iter_mut();
        let (&enemy, dispute) =
            disputes.find(|(_, dispute)| !dispute.is_claimed && last_tick - dispute.since >= DISPUTE)?;
        dispute.is_claimed = true;
        Some(enemy)
    }

    /// This game becomes the owner. Removes from the `inherited` enemies those that have died here.
    pub(super) fn take_over(&mut self, inherited: &mut Vec<Enemy>) {
        self.disputes.clear();
        // A death that the host's tick shows already needs no telling.
        self.unconfirmed.retain(|&id, _| inherited.iter().any(|enemy| enemy.id == id));
        inherited.retain(|enemy| !self.unconfirmed.contains_key(&enemy.id));
    }

    /// For the new owner to tell. It counts as gone from now on.
    pub(super) fn pop_unconfirmed(&mut self) -> Option<OwnerEvent> {
        let (enemy, death) = self.unconfirmed.pop_first()?;
        self.mark_gone(enemy);
        Some(death)
    }

    /// Keeps only what is final.
    pub(super) fn into_final(self) -> Self {
        Self { gone: self.gone, ..Self::default() }
    }

    /// False if it was gone before.
    fn mark_gone(&mut self, enemy: ActorId) -> bool {
        if self.gone.len() == MAX_GONE {
            self.gone.pop_first();
        }
        self.gone.insert(enemy)
    }
}
