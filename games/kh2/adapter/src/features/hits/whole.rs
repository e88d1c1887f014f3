//! A friend's hit is landed whole, as their body's own attack. So the game applies its finisher rule, adds revenge, and
//! runs the script that drives a boss's phases and staggers.

use std::collections::BTreeSet;

use coop_client::{AttackData, Blob};

use super::{STRIKE_CALLS, StrikeCheck, strike};
use crate::Capability;
use crate::bodies::{Class, Mode};
use crate::context::Context;
use crate::features::{Feature, Hook, On};
use crate::game::actor::Actor;
use crate::game::attack::{Attack, AttackId, HitRecord};
use crate::game::functions::{ApplyHit, NewAttack};
use crate::game::handle::Register;
use crate::game::memory::Memory;
use crate::game::script::{self, Arguments, Word};
use crate::game::script_calls::ScriptCall;
use crate::game::status::CHANNEL_COUNT;
use crate::part::Part;

const IS_FINISHER: u8 = 1;
const HAS_ATTACK: u8 = 2;

/// What a claim says of its hit.
#[derive(Clone, Copy)]
pub(super) struct Blow {
    /// `None` for a Limit's, which cannot be landed outside that Limit.
    attack: Option<AttackId>,
    channel: u8,
    damage: u32,
    pub(super) is_finisher: bool,
}

impl Blow {
    pub(super) fn of(memory: Memory, hit: HitRecord, damage: u32) -> Self {
        let attack = hit.attack(memory);
        Self {
            attack: attack.id(memory).filter(|_| !attack.is_of_a_limit(memory)),
            channel: hit.channel(memory),
            damage,
            is_finisher: attack.is_finisher(memory),
        }
    }

    pub(super) fn data(self) -> AttackData {
        let flags = IS_FINISHER * u8::from(self.is_finisher) + HAS_ATTACK * u8::from(self.attack.is_some());
        let [a, b] = self.attack.map_or(0, |attack| attack.0).to_le_bytes();
        let [c, d, e, f] = self.damage.to_le_bytes();
        Blob::new([flags, self.channel, a, b, c, d, e, f])
    }

    pub(super) fn read(data: AttackData) -> Option<Self> {
        let [flags, channel, a, b, damage @ ..] = <[u8; 8]>::try_from(data.bytes()).ok()?;
        let attack = (flags & HAS_ATTACK != 0).then_some(AttackId(u16::from_le_bytes([a, b])));
        let blow = Self { attack, channel, damage: u32::from_le_bytes(damage), is_finisher: flags & IS_FINISHER != 0 };
        (usize::from(channel) < CHANNEL_COUNT).then_some(blow)
    }
}

#[derive(Default)]
pub(in crate::features) struct WholeHits {
    /// Every id that this game has been seen to have. Any other could crash it.
    seen: Part<BTreeSet<AttackId>>,
    /// Of those, the ones that a friend's claim may name.
    usable: Part<BTreeSet<AttackId>>,
    /// The one that the game is building a hit for.
    landing: Part<Option<Blow>>,
    /// The enemy whose last hit must start no reaction.
    unmoved: Part<Option<Actor>>,
    check: Part<StrikeCheck>,
}

impl Feature for WholeHits {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<NewAttack>(Self::new_attack);
        on.hook::<ApplyHit>(Self::apply_hit);
        on.script_calls([ScriptCall::IsReaction], Self::is_reaction);
        on.makes_script_calls(STRIKE_CALLS);
    }
}

impl WholeHits {
    /// False if it cannot be landed so.
    pub(super) fn land(&self, cx: Context, body: Actor, blow: Blow, victim: Actor) -> bool {
        let attack = blow.attack.filter(|attack| cx.has(Capability::WholeHits) && self.usable.get().contains(attack));
        let Some(attack) = attack else {
            return false;
        };
        let _inside = cx.trail.enter(Capability::WholeHits);
        let is_protected = victim.is_unhittable(cx.memory) || cx.memory.is_mission_locked();
        self.landing.set(Some(blow));
        let has_landed = strike(cx, body, attack, victim);
        let has_made_a_hit = self.landing.take().is_none();
        if has_landed && !is_protected {
            self.check.edit().note(cx, Capability::WholeHits, has_made_a_hit);
        }
        has_landed
    }

    fn new_attack(&self, hook: &Hook, (): ()) -> u64 {
        let result = hook.proceed();
        let memory = hook.cx.memory;
        let attack = Attack::from_register(result);
        if attack.id(memory).is_some_and(|id| !self.seen.get().contains(&id)) {
            for row in attack.rows_of_its_table(memory) {
                self.seen.edit().insert(row.id(memory));
                if row.is_plain_damage(memory) {
                    self.usable.edit().insert(row.id(memory));
                }
            }
        }
        result
    }

    /// It is the last to see a hit, so the claim's damage stands.
    fn apply_hit(&self, hook: &Hook, (victim, hit): (Actor, HitRecord)) -> u64 {
        let cx = hook.cx;
        let memory = cx.memory;
        let Some(enemy) = cx.enemies.get().find(Mode::Owner, victim) else {
            return hook.proceed();
        };
        let claimed = self.landing.take();
        if let Some(blow) = claimed {
            hit.set_channel(memory, blow.channel);
            hit.set_damage(memory, blow.damage);
        }
        // A boss that dies or flinches while it holds someone never lets go, unless the hit is a part of that hold.
        // A claim never is: it was on its way when its player was grabbed.
        let is_a_part = |held| claimed.is_none() && hit.attack(memory).attackers(memory).contains(&held);
        let interrupts = enemy.class == Class::Boss && cx.held_player().is_some_and(|held| !is_a_part(held));
        if interrupts {
            hit.cancel_reaction(memory);
            if let Some(damage) = hit.damage(memory).filter(|_| hit.takes_hp(memory)) {
                hit.set_damage(memory, damage.min(victim.status(memory).survivable_damage(memory)));
            }
        }
        self.unmoved.set(interrupts.then_some(victim));
        hook.proceed()
    }

    /// A damage callback asks this, and may not go by the hit's own flag.
    fn is_reaction(&self, hook: &Hook, _: ScriptCall, arguments: Arguments) -> u64 {
        let cx = hook.cx;
        let result = hook.proceed();
        let asker = script::running_owner(cx.memory);
        let is_shared = || cx.enemies.get().find(Mode::Owner, asker).is_some();
        if *self.unmoved.get() == Some(asker) && is_shared() && cx.held_player().is_some() {
            arguments.answer(cx.memory, Word::int(0));
        }
        result
    }
}
