//! From mirror to owner and back, with no enemy jumping, healing or vanishing.

use super::{Entry, Mirror};
use crate::ids::Epoch;
use crate::member::owner::Owner;
use crate::member::playback::Playback;
use crate::member::zone::Context;
use crate::seam::{Bounty, Enemy, ZoneOrders, ZoneReport};
use crate::state::{EnemyState, ZoneState};
use crate::wire::Deed;
use crate::{ActorId, Time};

impl Mirror {
    /// From now on orders the enemies that `heir` starts with. They keep the poses on show.
    pub(in crate::member) fn hand_to(&mut self, now: Time, heir: &mut Owner, state: Option<&ZoneState>) {
        self.unconfirmed.clear();
        self.disputed.clear();
        self.whole = state.cloned().map(Into::into);
        let listed = state.into_iter().flat_map(|state| state.enemies.iter().map(|enemy| enemy.unpack(state.at)));
        heir.inherit(listed.filter(|enemy| !self.gone.contains(&enemy.id)).collect());
        // Only a death that the hub has not had is left to tell.
        self.buried.retain(|&id, _| heir.living.iter().any(|enemy| enemy.id == id));
        heir.living.retain(|enemy| !self.buried.contains_key(&enemy.id));
        let shown = |enemy: &Enemy| Enemy {
            pose: self.registry.get(&enemy.id).map_or(enemy.pose, |it| it.enemy.pose),
            ..*enemy
        };
        self.registry =
            heir.living.iter().map(|enemy| (enemy.id, Entry { enemy: shown(enemy), listed: now })).collect();
        (self.checkpoint, self.inherited) = (Some(state.map(|state| state.checkpoint).unwrap_or_default()), true);
    }

    /// Call it after [`Self::frame`]. True once the game shows all that `heir` starts with, and nothing else.
    pub(in crate::member) fn coach(
        &mut self,
        context: &mut Context,
        heir: &mut Owner,
        report: &ZoneReport,
        orders: &mut ZoneOrders,
    ) -> bool {
        self.queue_own_claims(heir);
        for (id, death) in std::mem::take(&mut self.buried) {
            self.gone.insert(id);
            heir.living.retain(|enemy| enemy.id != id);
            heir.tell(context, death);
        }
        let wanted = |id: ActorId| self.registry.get(&id).map(|entry| entry.enemy.hp);
        let unwanted = |&id: &ActorId| wanted(id).is_none() && self.dying.iter().all(|dying| dying.id != id);
        orders.removals = report.enemies.iter().map(|enemy| enemy.id).filter(unwanted).collect();
        // The first report is from before the game had the checkpoint.
        std::mem::replace(&mut self.coached, true)
            && self.dying.is_empty()
            && report.enemies.len() == self.registry.len()
            && report.enemies.iter().all(|enemy| wanted(enemy.id) == Some(enemy.hp))
    }

    /// The game runs the zone now. Only what is final is kept.
    pub(in crate::member) fn retire(&mut self) {
        *self = Self { gone: std::mem::take(&mut self.gone), whole: self.whole.take(), ..Self::default() };
    }

    /// The game keeps what it shows until the next owner's first state.
    pub(in crate::member) fn resume_after(&mut self, now: Time, owner: Owner) {
        self.registry = owner.living.iter().map(|&enemy| (enemy.id, Entry { enemy, listed: now })).collect();
        for death in owner.deaths {
            if let Deed::Died { enemy, .. } = death {
                self.gone.remove(&enemy.id);
                self.buried.insert(enemy.id, death);
            }
        }
        (self.unconfirmed, self.playback) = (owner.own_claims, Playback::default());
        self.whole = owner.last_state.or(self.whole.take());
        (self.epoch, self.awaits_first) = (Epoch(owner.epoch.0.saturating_add(1)), true);
        (self.coached, self.was_owner) = (false, true);
    }

    /// The next state is from another hub, and counts whatever its epoch.
    pub(in crate::member) fn start_over(&mut self) {
        (self.epoch, self.awaits_first, self.deeds) = (Epoch(0), true, Default::default());
        self.disputed.clear();
    }

    /// The game has run its death path: as ordered, or in its last frame as the owner.
    pub(super) fn note_own_death(&mut self, now: Time, id: ActorId, bounty: Option<Bounty>) {
        self.dying.retain(|dying| dying.id != id);
        if self.was_owner && !self.gone.contains(&id) {
            let last = self.registry.remove(&id).map_or(Enemy { id, ..Enemy::default() }, |entry| entry.enemy);
            self.buried.insert(id, Deed::Died { enemy: EnemyState::pack(&last, now.into(), &[]), bounty });
        }
    }

    fn queue_own_claims(&mut self, heir: &mut Owner) {
        for claim in self.unconfirmed.drain(..) {
            heir.queue(claim);
            heir.own_claims.push_back(claim);
        }
    }
}
