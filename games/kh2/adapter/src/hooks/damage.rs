//! Whose hit counts where.
//!
//! | Attacker | Victim | |
//! |---|---|---|
//! | The local player | A mirrored enemy | Becomes a claim |
//! | A puppet | An enemy | Makes it flinch, and does no damage |
//! | A puppet | Anyone else | Refused |
//! | An enemy known to fight hand to hand | A player | Decided in the victim's own game |
//! | Any other shared enemy | A player | Decided in the owner's game, and forwarded |

use coop_client::{Hit, ZoneEvent};

use super::Hook;
use super::enemies::Mode;
use crate::game::actor::Actor;
use crate::game::layout::{actor, attack, hit, object, team};
use crate::game::memory::{Memory, Ptr};
use crate::kh2::{Context, State};
use crate::{Capability, Function};

/// Those whose mirrored swing is reported to hit. An enemy with no brain fires no projectile.
const MELEE: [u32; 1] = [object::SHADOW];

fn attackers(memory: Memory, attack: Ptr) -> [Actor; 2] {
    memory.get(attack, attack::OWNERS).map(|handle| Actor(memory.decode(handle)))
}

impl State {
    /// Whether one of `attackers` is a shared enemy whose hits the owner decides.
    fn is_forwarded(&mut self, mode: Mode, attackers: [Actor; 2]) -> bool {
        self.can(Capability::Damage)
            && attackers.into_iter().any(|it| self.enemies.find(mode, it).is_some_and(|it| !MELEE.contains(&it.object)))
    }
}

impl Context<'_> {
    /// Through the game's own path, in which 0 HP is a death.
    pub(super) fn change_hp(self, actor: Actor, delta: i32) {
        self.call(Function::AddStat, [actor.address(), (delta as u32).into(), 0, 0]);
        self.with(|state| state.note_death(self.memory, actor));
    }
}

impl Hook<'_> {
    pub(super) fn can_hit(&self) -> u64 {
        let memory = self.game.memory;
        let victim = self.actor(1);
        let refused = self.game.with(|state| {
            if !state.active && state.puppets.bodies.is_empty() {
                return false;
            }
            let attackers = attackers(memory, Ptr::argument(self.call.int[0]));
            if attackers.iter().any(|&it| state.enemies.is_fading(it)) {
                true
            } else if attackers.iter().any(|&it| state.puppets.drives(it)) {
                memory.get(victim.0, actor::TEAM) != team::ENEMY
            } else if state.puppets.drives(victim) {
                !state.is_forwarded(Mode::Owner, attackers)
            } else {
                // A player whom the owner has no body for is out of reach of forwarded attacks.
                memory.player() == Some(victim)
                    && (state.held || state.downed.is_down() || state.is_forwarded(Mode::Mirror, attackers))
            }
        });
        self.unless(refused)
    }

    pub(super) fn apply_hit(&self) -> u64 {
        let memory = self.game.memory;
        let victim = self.actor(0);
        let record = Ptr::argument(self.call.int[1]);
        let attack = memory.decode(memory.get(record, hit::ATTACK));
        let heals = attack::HEALS.contains(&memory.get(memory.get(attack, attack::ROW), attack::ROW_KIND));
        let fresh = memory.get(record, hit::FLAGS) & hit::APPLIED == 0 && memory.get(record, hit::STAT) == 0 && !heals;
        let Ok(damage @ 1..) = u32::try_from(if fresh { memory.get(record, hit::DAMAGE) } else { 0 }) else {
            return self.original();
        };
        let attackers = attackers(memory, attack);
        let by_player = memory.player().is_some_and(|player| attackers.contains(&player));
        let hit = |enemy| Hit::new(enemy, damage);

        let owned = self.game.with(|state| {
            let mirrored = state.enemies.find(Mode::Mirror, victim).map(|it| it.id);
            if let Some(seat) = state.puppets.seat_of(victim).filter(|_| state.is_forwarded(Mode::Owner, attackers)) {
                state.events.push(ZoneEvent::HitPlayer { victim: seat, damage });
            }
            if let Some(id) = mirrored.flatten().filter(|_| by_player && state.can(Capability::Damage)) {
                state.events.push(ZoneEvent::Hit { hit: hit(id), applied: false });
            }
            if mirrored.is_some()
                || state.puppets.drives(victim)
                || attackers.iter().any(|&it| state.puppets.drives(it))
            {
                memory.set(record, hit::DAMAGE, 0);
            }
            state.enemies.find(Mode::Owner, victim).and_then(|it| it.id).filter(|_| by_player)
        });

        let result = self.original();
        if let Some(id) = owned {
            self.game.with(|state| state.events.push(ZoneEvent::Hit { hit: hit(id), applied: true }));
        }
        result
    }

    /// Where every change of HP ends up. A puppet's and a mirrored enemy's are not this game's to make.
    pub(super) fn add_stat(&self) -> u64 {
        let memory = self.game.memory;
        let actor = self.actor(0);
        let delta = self.call.int[1] as i32;
        let is_hp = self.call.int[2] as i32 == 0;
        let allowed = self.game.with(|state| match () {
            () if state.puppets.drives(actor) || (is_hp && state.enemies.mirrors(actor)) => None,
            () if !is_hp || memory.player() != Some(actor) => Some(delta),
            () if state.held && delta < 0 => None,
            () => state.downed.filter_change(actor.hp(memory).now, delta),
        });
        let Some(delta) = allowed else {
            return actor.hp(memory).now.into();
        };
        let mut call = self.call;
        call.int[1] = (delta as u32).into();
        let result = self.original_with(call);
        self.game.with(|state| state.note_death(memory, actor));
        result
    }
}
