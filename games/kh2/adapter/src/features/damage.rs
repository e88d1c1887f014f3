//! Whose hit counts where.
//!
//! | Attacker | Victim | |
//! |---|---|---|
//! | The local player | A mirrored enemy | Becomes a claim |
//! | A puppet | An enemy | Makes it flinch, and does no damage |
//! | A puppet | Anyone else | Refused |
//! | An enemy known to fight hand to hand | A player | Decided in the victim's own game |
//! | Any other shared enemy | A player | Decided in the owner's game, and forwarded |

use coop_client::{ActorId, Claim, Hit, ZoneEvent};

use super::enemies::report_if_dead;
use super::{Feature, FrameOrders, Handles, Hook, On};
use crate::bodies::{Mode, ScriptAttacks, Tracked};
use crate::context::Context;
use crate::game::actor::Actor;
use crate::game::attack::{Attack, HitRecord};
use crate::game::functions::{AddStat, ApplyHit, CanHit, NewAttack, RecordAttacker};
use crate::game::status::HP_STAT;
use crate::part::Part;
use crate::room::RoomEvent;
use crate::verify::Unverified;

pub(super) struct Damage {
    add_stat: AddStat,
    record_attacker: RecordAttacker,
    /// The others' hits on the enemies that this game runs.
    claims: Part<Vec<Claim>>,
    /// What the owner's game has dealt to this player.
    wounds: Part<Vec<u32>>,
    own_spells: ScriptAttacks,
}

impl Feature for Damage {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<NewAttack>(|this, hook, ()| {
            this.own_spells.note(hook, |maker| maker == hook.cx.memory.player_pointer())
        });
        on.hook::<CanHit>(Self::can_hit);
        on.hook::<ApplyHit>(Self::apply_hit);
        on.after_update(Self::apply_claims);
        on.after_player_update(Self::take_wounds);
        on.room(Self::follow_room);
        on.orders(Self::obey);
        on.leaving(|this| this.claims.edit().clear());
    }
}

impl Damage {
    pub(super) fn new(handles: &Handles) -> Result<Self, Unverified> {
        Ok(Self {
            add_stat: handles.get()?,
            record_attacker: handles.get()?,
            claims: Part::default(),
            wounds: Part::default(),
            own_spells: ScriptAttacks::default(),
        })
    }

    fn follow_room(&self, _: Context, event: RoomEvent) {
        if event == RoomEvent::Leaving {
            self.claims.edit().clear();
            self.wounds.edit().clear();
        }
    }

    fn obey(&self, cx: Context, orders: FrameOrders) {
        let room = cx.room.get();
        let mut claims = self.claims.edit();
        claims.clear();
        let Some(zone) = orders.zone else {
            return;
        };
        // Those that come during a menu are dropped, rather than saved up for its end.
        if room.is_safe() && !cx.party().is_held {
            self.wounds.edit().extend(&zone.wounds);
        }
        for &claim in zone.claims.iter().filter(|_| room.is_shared()) {
            if room.is_playing() && cx.enemies.get().has(claim.hit.enemy) {
                claims.push(claim);
            } else {
                cx.report_in_zone(ZoneEvent::Settled(claim.id));
            }
        }
    }

    fn apply_claims(&self, cx: Context, actor: Actor) {
        let memory = cx.memory;
        if self.claims.get().is_empty() {
            return;
        }
        let Some(id) = cx.enemies.get().find(Mode::Owner, actor).and_then(|enemy| enemy.id) else {
            return;
        };
        while let Some(claim) = self.next_claim_on(id) {
            let body = cx.bodies.get().shown().find(|shown| shown.seat == claim.id.attacker).map(|it| it.body.actor);
            // While a Drive changes the player's body there may be no attacker to name. The hit counts all the same.
            if actor.can_die(memory) {
                if let Some(attacker) = body.or(memory.player()) {
                    self.record_attacker.call(memory, actor, attacker);
                }
                let damage = claim.hit.damage.min(actor.hp(memory).now);
                self.add_stat.call(memory, actor, -(damage as i32), HP_STAT, 0);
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

    fn take_wounds(&self, cx: Context, player: Actor) {
        let memory = cx.memory;
        for damage in self.wounds.take() {
            if player.is_invulnerable(memory) || player.is_in_limit(memory) || player.is_dead(memory) {
                return;
            }
            let hp = player.hp(memory).now;
            let delta = cx.player.edit().filter_change(hp, -(damage.min(hp) as i32));
            if let Some(delta) = delta {
                self.add_stat.call(memory, player, delta, HP_STAT, 0);
            }
        }
    }

    /// A player whom the owner has no body for is out of reach of forwarded attacks.
    fn can_hit(&self, hook: &Hook, (attack, victim): (Attack, Actor)) -> u64 {
        let cx = hook.cx;
        let is_owners_to_decide = victim == cx.memory.player_pointer()
            && cx.enemies.get().forwards(Mode::Mirror, attack.attackers(cx.memory));
        hook.proceed_unless(is_owners_to_decide)
    }

    fn apply_hit(&self, hook: &Hook, (victim, hit): (Actor, HitRecord)) -> u64 {
        let cx = hook.cx;
        let memory = cx.memory;
        let Some(damage) = hit.damage(memory) else {
            return hook.proceed();
        };
        let attack = hit.attack(memory);
        let attackers = attack.attackers(memory);
        let is_by_player =
            self.own_spells.has(attack) || memory.player().is_some_and(|player| attackers.contains(&player));
        let hit_on = |enemy: Tracked| Some(Hit::new(enemy.id.filter(|_| is_by_player)?, damage));

        if let Some(shown) = cx.bodies.get().shown_by(victim)
            && cx.enemies.get().forwards(Mode::Owner, attackers)
        {
            cx.report_in_zone(ZoneEvent::HitPlayer { victim: shown.seat, damage });
        }
        if let Some(mirrored) = cx.enemies.get().find(Mode::Mirror, victim) {
            hit.make_harmless(memory);
            if let Some(hit) = hit_on(mirrored) {
                cx.report_in_zone(ZoneEvent::Hit { hit, applied: false });
            }
        }
        let own_hit = cx.enemies.get().find(Mode::Owner, victim).and_then(hit_on);
        let result = hook.proceed();
        if let Some(hit) = own_hit {
            cx.report_in_zone(ZoneEvent::Hit { hit, applied: true });
        }
        result
    }
}
