//! A hit on a shared enemy: the attacker's game claims it, and the owner's lands it.

use std::sync::Arc;

use coop_client::{ActorId, Claim, Hit, ZoneEvent};

use super::WholeHits;
use super::whole::Blow;
use crate::bodies::{Class, Mode, ScriptAttacks, Tracked};
use crate::context::Context;
use crate::features::enemies::report_if_dead;
use crate::features::{Feature, FrameOrders, Handles, Hook, On};
use crate::game::actor::Actor;
use crate::game::attack::HitRecord;
use crate::game::functions::{AddStat, ApplyHit, NewAttack, RecordAttacker};
use crate::game::status::HP_STAT;
use crate::part::Part;
use crate::room::RoomEvent;
use crate::verify::Unverified;

pub(in crate::features) struct Claims {
    add_stat: AddStat,
    record_attacker: RecordAttacker,
    whole_hits: Arc<WholeHits>,
    /// The others' hits on the enemies that this game runs.
    claims: Part<Vec<Claim>>,
    own_spells: ScriptAttacks,
}

impl Feature for Claims {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<NewAttack>(|this, hook, ()| {
            this.own_spells.note(hook, |maker| maker == hook.cx.memory.player_pointer())
        });
        on.hook::<ApplyHit>(Self::apply_hit);
        on.after_update(Self::land_claims);
        on.room(Self::follow_room);
        on.orders(Self::obey);
        on.leaving(|this| this.claims.edit().clear());
    }
}

/// The attacker's game.
impl Claims {
    pub(in crate::features) fn new(handles: &Handles, whole_hits: Arc<WholeHits>) -> Result<Self, Unverified> {
        Ok(Self {
            add_stat: handles.get()?,
            record_attacker: handles.get()?,
            whole_hits,
            claims: Part::default(),
            own_spells: ScriptAttacks::default(),
        })
    }

    fn apply_hit(&self, hook: &Hook, (victim, hit): (Actor, HitRecord)) -> u64 {
        let cx = hook.cx;
        let memory = cx.memory;
        let mode = cx.enemies.get().mode();
        let enemy = cx.enemies.get().find(mode, victim).filter(|_| mode != Mode::Native);
        let Some((enemy, raw_damage)) = enemy.zip(hit.damage(memory)) else {
            return hook.proceed();
        };
        let damage = enemy.soften(raw_damage);
        let claim = self.claim_for(cx, &enemy, hit, damage);
        hit.set_damage(memory, if mode == Mode::Owner { damage } else { 0 });
        let result = hook.proceed();
        if let Some(hit) = claim {
            cx.report_in_zone(ZoneEvent::Hit { hit, applied: mode == Mode::Owner });
        }
        result
    }

    /// `None` unless it is the local player's. While a boss holds them, their body in the owner's game does the hitting.
    fn claim_for(&self, cx: Context, enemy: &Tracked, hit: HitRecord, damage: u32) -> Option<Hit> {
        let memory = cx.memory;
        let attack = hit.attack(memory);
        let is_by_player = self.own_spells.has(attack) || attack.attackers(memory).contains(&memory.player_pointer());
        if !is_by_player || cx.player.get().is_grabbed() {
            return None;
        }
        let takes_hp = hit.takes_hp(memory) && enemy.base_hp > 0;
        let mut claim = Hit::new(enemy.id?, if takes_hp { damage } else { 0 });
        claim.data = Blow::of(memory, hit, damage).data();
        Some(claim)
    }
}

/// The owner's game.
impl Claims {
    fn follow_room(&self, _: Context, event: RoomEvent) {
        if event == RoomEvent::Leaving {
            self.claims.edit().clear();
        }
    }

    fn obey(&self, cx: Context, orders: FrameOrders) {
        let room = cx.room.get();
        let mut claims = self.claims.edit();
        claims.clear();
        for &claim in orders.zone.iter().flat_map(|zone| &zone.claims).filter(|_| room.is_shared()) {
            if room.is_playing() && cx.enemies.get().has(claim.hit.enemy) {
                claims.push(claim);
            } else {
                cx.report_in_zone(ZoneEvent::Settled(claim.id));
            }
        }
    }

    fn land_claims(&self, cx: Context, actor: Actor) {
        if self.claims.get().is_empty() {
            return;
        }
        let Some(enemy) = cx.enemies.get().find(Mode::Owner, actor) else {
            return;
        };
        while let Some(claim) = enemy.id.and_then(|id| self.next_claim_on(id)) {
            if actor.can_die(cx.memory) {
                self.land(cx, &enemy, claim);
                report_if_dead(cx, actor);
            }
            cx.report_in_zone(ZoneEvent::Settled(claim.id));
        }
    }

    fn next_claim_on(&self, enemy: ActorId) -> Option<Claim> {
        let mut claims = self.claims.edit();
        let index = claims.iter().position(|claim| claim.hit.enemy == enemy)?;
        Some(claims.remove(index))
    }

    fn land(&self, cx: Context, enemy: &Tracked, claim: Claim) {
        let memory = cx.memory;
        let body = cx.bodies.get().body_of(claim.id.attacker).map(|body| body.actor);
        let blow = Blow::read(claim.hit.data);
        if body.zip(blow).is_some_and(|(body, blow)| self.whole_hits.land(cx, body, blow, enemy.actor)) {
            return;
        }
        // What is left is a plain change of HP, which knows nothing of finishers and holds.
        let status = enemy.actor.status(memory);
        let may_kill = blow.is_none_or(|blow| blow.is_finisher) && cx.held_player().is_none();
        let most = if enemy.class == Class::Boss && !may_kill { status.survivable_damage(memory) } else { u32::MAX };
        let damage = claim.hit.damage.min(status.hp(memory).now).min(most);
        if damage == 0 || !status.is_in_pool(memory) {
            return;
        }
        // While a Drive changes the player's body there may be no attacker to name. The hit counts all the same.
        if let Some(attacker) = body.or(memory.player()).filter(|_| enemy.class != Class::Prop) {
            self.record_attacker.call(memory, enemy.actor, attacker);
        }
        self.add_stat.call(memory, enemy.actor, -(damage as i32), HP_STAT, 0);
    }
}
