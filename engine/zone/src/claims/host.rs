//! The host's side of a claim: keeping it until a tick of the owner's includes it.
//!
//! Attackers could send their claims again to a new owner, but not an attacker who has left the zone.

use coop_wire::snapshot::{ActorState, ZoneState};
use coop_wire::{ClaimNumber, PerParticipant};

use super::hp_after;
use crate::rows::enemy_hp;
use crate::seam::Claim;

/// While the owner leaves this many unsettled, further ones are lost.
const MAX_PENDING: usize = 1024;

/// The claims that the tick from which a new owner would start does not include. The owner's own are among them.
#[derive(Default)]
pub(crate) struct PendingClaims {
    /// In the order of their arrival.
    claims: Vec<Claim>,
    /// By attacker.
    last_taken: PerParticipant<ClaimNumber>,
}

impl PendingClaims {
    pub(crate) fn all(&self) -> &[Claim] {
        &self.claims
    }

    /// How much of a claim's damage its enemy has left to lose, as far as the host knows.
    pub(crate) fn worth(&self, claim: Claim, tick: Option<&ZoneState>) -> u32 {
        let tick = tick.filter(|tick| !includes(tick, claim));
        let enemy = tick.and_then(|tick| ActorState::find(&tick.enemies, claim.hit.enemy));
        let hp = enemy.map_or(u32::MAX, |enemy| enemy_hp(enemy).now);
        hp_after(hp, claim.hit.enemy, self.claims.iter()).min(claim.hit.damage)
    }

    /// False if it has been here before, or there is no room.
    pub(crate) fn take(&mut self, claim: Claim, tick: Option<&ZoneState>) -> bool {
        let last = self.last_taken.get_mut(claim.id.attacker);
        if last.covers(claim.id.number) || self.claims.len() >= MAX_PENDING {
            return false;
        }
        *last = claim.id.number;
        if tick.is_none_or(|tick| !includes(tick, claim)) {
            self.claims.push(claim);
        }
        true
    }

    /// Drops each claim that the tick includes, and every earlier claim with the same attacker id.
    /// The tick has one number for each id, so it cannot name the claims of a player who had that id before.
    pub(crate) fn drop_those_in(&mut self, tick: &ZoneState) {
        let mut settled = coop_wire::ParticipantSet::default();
        for place in (0..self.claims.len()).rev() {
            let claim = self.claims[place];
            if includes(tick, claim) || settled.contains(claim.id.attacker) {
                settled.insert(claim.id.attacker);
                self.claims.remove(place);
            }
        }
    }
}

fn includes(tick: &ZoneState, claim: Claim) -> bool {
    tick.settled.get(claim.id.attacker).covers(claim.id.number)
}
