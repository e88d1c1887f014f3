//! A friend's spell is cast again by their clone, as its particles and its sound come from a script on the caster.
//!
//! What it does was decided in the friend's own game, so here it hits nobody and heals nobody.

use std::sync::Arc;
use std::time::Duration;

use coop_client::{Audience, Report, Signal, SignalKind};
use serde::{Deserialize, Serialize};

use super::private_hp::PrivateHp;
use super::puppets::{Puppets, SHORTEST_CAST};
use super::{Feature, FrameOrders, Handles, Hook, On};
use crate::bodies::{Animator, FriendBody, PerBody, ScriptAttacks};
use crate::context::Context;
use crate::game::actor::Actor;
use crate::game::attack::Attack;
use crate::game::functions::{AddStat, CanHit, CastRelease, CastSpell, NewAttack};
use crate::game::memory::Memory;
use crate::game::spell::{self, Cast};
use crate::game::weapon::Weapon;
use crate::game::{effects, object, script};
use crate::part::Part;
use crate::verify::Unverified;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Spell {
    id: u16,
    is_finisher: bool,
}

impl Signal for Spell {
    const NAME: &'static str = "spell";
    const KIND: SignalKind = SignalKind::WithPose;
}

#[derive(Clone, Copy, Default)]
struct Caster {
    /// It waits for the frame callback, and for the last cast's motion. A newer one takes its place.
    due: Option<Spell>,
    last_cast: Option<Duration>,
    /// Its motion has yet to release it.
    unreleased: Option<Cast>,
}

pub(super) struct Spells {
    cast_spell: CastSpell,
    puppets: Arc<Puppets>,
    private_hp: Arc<PrivateHp>,
    unsent: Part<Vec<Spell>>,
    casters: Part<PerBody<Caster>>,
    /// Those that the clones' scripts have made.
    harmless: ScriptAttacks,
}

impl Feature for Spells {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<CastSpell>(Self::cast_spell);
        on.hook::<CastRelease>(Self::cast_release);
        on.hook::<NewAttack>(Self::new_attack);
        on.hook::<CanHit>(Self::can_hit);
        on.hook::<AddStat>(Self::add_stat);
        on.frame(Self::cast_due);
        on.report(Self::report);
        on.orders(Self::obey);
    }
}

impl Spells {
    pub(super) fn new(
        handles: &Handles,
        puppets: Arc<Puppets>,
        private_hp: Arc<PrivateHp>,
    ) -> Result<Self, Unverified> {
        Ok(Self {
            cast_spell: handles.get()?,
            puppets,
            private_hp,
            unsent: Part::default(),
            casters: Part::default(),
            harmless: ScriptAttacks::default(),
        })
    }

    fn cast_spell(&self, hook: &Hook, (caster, id, is_finisher): (Actor, i32, bool)) -> u64 {
        let result = hook.proceed();
        let is_mine = hook.cx.party().is_active && caster == hook.cx.memory.player_pointer();
        if let Ok(id) = u16::try_from(id)
            && is_mine
            && result != 0
        {
            self.unsent.edit().push(Spell { id, is_finisher });
        }
        result
    }

    fn report(&self, _: Context, report: &mut Report) {
        for spell in self.unsent.edit().drain(..) {
            report.send(Audience::Zone, &spell);
        }
    }

    fn obey(&self, cx: Context, orders: FrameOrders) {
        for (seat, spell) in orders.all.signals() {
            if let Some(shown) = cx.bodies.get().shown().find(|shown| shown.seat == seat && shown.body.is_clone()) {
                self.casters.edit().entry(&cx.bodies.get(), shown.body.id).due = Some(spell);
            }
        }
    }

    fn cast_due(&self, cx: Context) {
        let clones = cx.bodies.get().clones();
        for clone in clones {
            let mut caster = self.casters.get().get(clone.id).copied().unwrap_or_default();
            let is_rested = caster.last_cast.is_none_or(|last| cx.now() - last >= SHORTEST_CAST);
            let Some(spell) = caster.due.take_if(|_| is_rested) else {
                continue;
            };
            if let Some(cast) = self.cast(cx, clone, spell) {
                caster.last_cast = Some(cx.now());
                caster.unreleased = Some(cast);
            }
            *self.casters.edit().entry(&cx.bodies.get(), clone.id) = caster;
        }
    }

    /// `None` if it is left out.
    fn cast(&self, cx: Context, clone: FriendBody, spell: Spell) -> Option<Cast> {
        let memory = cx.memory;
        if !cx.room.get().is_safe() || !self.is_able(memory, clone) {
            return None;
        }
        if !spell::is_loaded(memory, spell.id) || effects::is_large_pool_half_full(memory) {
            return None;
        }
        let call = || self.cast_spell.call(memory, clone.actor, spell.id.into(), spell.is_finisher);
        let cast = Some(Animator::let_through(cx, clone.actor, call)).filter(|cast| cast.has_begun())?;
        cast.make_pending(memory, clone.actor);
        self.puppets.note_cast(cx, clone);
        Some(cast)
    }

    fn is_able(&self, memory: Memory, clone: FriendBody) -> bool {
        // Roxas has no motions for magic.
        clone.object != object::ROXAS
            && self.private_hp.is_private(clone.id)
            && Weapon::of(memory, clone.actor).is_some()
            && !clone.actor.is_held_by_script(memory)
            && !clone.actor.is_going_away(memory)
    }

    /// Lets a clone release the spell that we gave it, once.
    fn cast_release(&self, hook: &Hook, cast: Cast) -> u64 {
        let cx = hook.cx;
        let is_ours =
            |clone: &FriendBody| self.casters.get().get(clone.id).is_some_and(|it| it.unreleased == Some(cast));
        let Some(clone) = cx.bodies.get().clones().find(is_ours) else {
            return hook.proceed();
        };
        // The entry of a cast that was cut short may be another's by now.
        if !cast.is_listed(cx.memory) || cast.caster(cx.memory) != clone.actor {
            return hook.proceed();
        }
        self.casters.edit().entry(&cx.bodies.get(), clone.id).unreleased = None;
        hook.original(hook.call())
    }

    fn new_attack(&self, hook: &Hook, (): ()) -> u64 {
        self.harmless.note(hook, |maker| hook.cx.bodies.get().is_clone(maker))
    }

    fn can_hit(&self, hook: &Hook, (attack, _): (Attack, Actor)) -> u64 {
        let is_harmless = hook.cx.bodies.get().has_clones() && self.harmless.has(attack);
        hook.proceed_unless(is_harmless)
    }

    fn add_stat(&self, hook: &Hook, (actor, ..): (Actor, i32, i32, i32)) -> u64 {
        if is_in_a_clones_script(hook.cx) {
            return actor.hp(hook.cx.memory).now.into();
        }
        hook.proceed()
    }
}

fn is_in_a_clones_script(cx: Context) -> bool {
    let bodies = cx.bodies.get();
    bodies.has_clones() && bodies.is_clone(script::running_owner(cx.memory))
}
