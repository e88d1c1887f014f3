//! Running the shared enemies: party scaling, the others' hits, and whom each enemy is after.

use coop_client::ZoneEvent;

use super::Hook;
use super::enemies::{Mode, can_die};
use crate::Function;
use crate::game::actor::Actor;
use crate::game::layout::actor;
use crate::game::memory::Memory;
use crate::kh2::{Context, State};
use crate::place::NOT_BUILT;

/// An enemy turns to another player who is nearer by this much.
const SWITCH_MARGIN: f32 = 300.0;
/// The modes of a target slot that mean "the player".
const PLAYER_MODES: [u32; 2] = [0, 2];

impl Context<'_> {
    /// Only just after `enemy`'s own update.
    pub(super) fn drive_owned(self, enemy: Actor) {
        let memory = self.memory;
        let id = self.with(|state| {
            let it = *state.enemies.find(Mode::Owner, enemy)?;
            let hp = enemy.hp(memory);
            let scaling = state.enemies.scaling;
            if !enemy.is_dead(memory) && scaling.apply(hp, it.base_hp, false) != hp {
                enemy.write_hp(memory, scaling.apply(hp, it.base_hp, false));
            }
            state.retarget(memory, enemy, memory.get(enemy.0, actor::TARGET_MODE));
            it.id
        });
        let next_claim = || {
            self.with(|state| {
                let claim = state
                    .enemies
                    .claims
                    .remove(state.enemies.claims.iter().position(|claim| Some(claim.hit.enemy) == id)?);
                Some((claim, state.puppets.shown().find(|&(seat, _)| seat == claim.id.attacker).map(|(_, body)| body)))
            })
        };
        while let Some((claim, body)) = next_claim() {
            let before = enemy.hp(memory).now;
            if let Some(attacker) = body.or(memory.player()).filter(|_| can_die(memory, enemy)) {
                self.call(Function::RecordAttacker, [enemy.address(), attacker.address()]);
                self.change_hp(enemy, -(claim.hit.damage.min(before) as i32));
            }

            self.with(|state| state.events.push(ZoneEvent::Settled(claim.id)));
        }
    }
}

impl State {
    /// Where the game's choice is "the player", makes it the nearest one who stands.
    fn retarget(&self, memory: Memory, enemy: Actor, mode: u32) {
        if !PLAYER_MODES.contains(&mode) {
            return;
        }
        let current = Actor(memory.decode(memory.get(enemy.0, actor::TARGET)));
        let cost = |it: Actor| {
            it.position(memory).distance(enemy.position(memory)) - if it == current { SWITCH_MARGIN } else { 0.0 }
        };
        let players = memory.player().filter(|_| !self.downed.is_down()).into_iter().chain(self.puppets.standing());
        // With nobody standing it is after the player again, rather than after a body that was given back.
        let best = players.min_by(|&a, &b| cost(a).total_cmp(&cost(b))).or(memory.player());
        if let Some(best) = best.filter(|&best| best != current) {
            memory.set(enemy.0, actor::TARGET, memory.get(best.0, actor::SELF));
            memory.set(enemy.0, actor::TARGET_PART, 0);
        }
    }

    /// Our own fight is over when its packs are. With no pack, the mod's content is missing.
    pub(super) fn judge_our_fight(&mut self, memory: Memory) {
        let enemies = &mut self.enemies;
        if !enemies.is_owner()
            || enemies.cleared
            || !self.room.place.is_our_fight()
            || !self.room.is_safe()
            || !enemies.listed.is_empty()
        {
            return;
        }
        let missing = memory.packs().next().is_none();
        if missing || (enemies.kills > 0 && memory.packs().all(|pack| pack.is_beaten(memory))) {
            enemies.cleared = true;
            self.events.push(ZoneEvent::Cleared);
            self.notices.extend(missing.then(|| format!("The fight has no enemies. {NOT_BUILT}")));
        }
    }
}

impl Hook<'_> {
    pub(super) fn set_target(&self) -> u64 {
        let result = self.original();
        let enemy = self.actor(2);
        self.game.with(|state| {
            // A script can have slots of its own filled too.
            if self.call.int[0] == actor::TARGET.of(enemy.0).address && state.enemies.find(Mode::Owner, enemy).is_some()
            {
                state.retarget(self.game.memory, enemy, self.call.int[1] as u32);
            }
        });
        result
    }
}
