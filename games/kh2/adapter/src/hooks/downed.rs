//! Down instead of dead: a lethal blow leaves 1 HP while a friend is in the room.
//!
//! A real death would stop the room's packs and bring up Game Over. When everyone in the room is down, one of them has
//! one: the leader, or in free travel the room's owner.

use coop_client::{Orders, Outcome, Role, Travel, ZoneOrders};

use super::motion::Playing;
use crate::game::actor::Actor;
use crate::game::layout::{FRAMES_PER_SECOND, actor, motion};
use crate::game::memory::Memory;
use crate::kh2::{Context, State};
use crate::{Call, Capability, Function};

const SAFE_FRAMES: f32 = 120.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Stance {
    #[default]
    Standing,
    /// With the motion that has been set, once it has.
    Lying(Option<Playing>),
    /// To get up at the next update, with this share of full HP.
    Rising(f32),
    /// To die for real at the next update.
    Dying,
}

#[derive(Default)]
pub(crate) struct Downed {
    stance: Stance,
    /// Somebody is here who could help.
    has_company: bool,
    /// Damage that the owner's game has decided.
    wounds: Vec<u32>,
    /// The last orders had everyone down.
    wiped: bool,
}

impl Downed {
    pub(crate) fn is_down(&self) -> bool {
        matches!(self.stance, Stance::Lying(_) | Stance::Dying)
    }

    pub(crate) fn rise(&mut self) {
        self.has_company = false;
        self.rise_with(0.5);
    }

    /// A player who was carried into a new room gets up rested, as the leader does after Continue.
    pub(super) fn note_arrival(&mut self) {
        self.wounds.clear();
        self.rise_with(1.0);
    }

    /// What is left of a change to the player's HP; `None` for nothing at all.
    pub(super) fn filter_change(&mut self, hp: u32, delta: i32) -> Option<i32> {
        if self.is_down() {
            return None;
        }
        if self.has_company && hp > 0 && i64::from(hp) + i64::from(delta) <= 0 {
            self.stance = Stance::Lying(None);
            return Some(1 - hp as i32);
        }
        Some(delta)
    }

    fn rise_with(&mut self, share: f32) {
        if self.is_down() {
            self.stance = Stance::Rising(share);
        }
    }
}

impl State {
    pub(crate) fn follow_knock_outs(&mut self, memory: Memory, orders: &Orders, zone: Option<&ZoneOrders>) {
        let can_revive = self.can(Capability::Revive);
        let takes_wounds = self.can(Capability::Damage) && self.room.is_safe() && !self.held;
        let downed = &mut self.downed;
        downed.has_company =
            can_revive && self.room.is_shared() && !orders.puppets.is_empty() && !memory.is_transformed();
        // Those that come during a menu are dropped, rather than saved up for its end.
        downed.wounds.extend(zone.iter().filter(|_| takes_wounds).flat_map(|zone| &zone.wounds));
        // It is decided once: the room passes to the next owner when this one continues.
        let wiped = zone.is_some_and(|zone| zone.outcome == Some(Outcome::Wiped));
        let just_wiped = !std::mem::replace(&mut downed.wiped, wiped) && wiped;
        let owns = zone.is_some_and(|zone| matches!(zone.role, Role::Owner { .. }));
        if orders.get_up || !self.room.is_shared() {
            downed.rise_with(0.5);
        } else if downed.is_down() && just_wiped && if orders.travel == Travel::Free { owns } else { orders.leads } {
            downed.stance = Stance::Dying;
        }
    }
}

impl Context<'_> {
    /// Only just after `player`'s own update.
    pub(super) fn drive_player(self, player: Actor) {
        let memory = self.memory;
        if self.with(|state| state.downed.stance == Stance::Standing && state.downed.wounds.is_empty()) {
            return;
        }
        while let Some(damage) = self.with(|state| state.downed.wounds.pop()) {
            let hp = player.hp(memory).now;
            let exposed = memory.get(player.0, actor::INVULNERABLE) <= 0.0 && !player.is_dead(memory);
            if let Some(delta) =
                exposed.then(|| self.with(|state| state.downed.filter_change(hp, -(damage.min(hp) as i32)))).flatten()
            {
                self.change_hp(player, delta);
            }
        }
        let lying = Playing { motion: motion::COLLAPSE, time: Some(motion::LYING_FRAME / FRAMES_PER_SECOND) };
        let stance = self.with(|state| {
            let next = if matches!(state.downed.stance, Stance::Lying(_)) {
                Stance::Lying(Some(lying))
            } else {
                Stance::Standing
            };
            std::mem::replace(&mut state.downed.stance, next)
        });
        let hp = player.hp(memory);
        match stance {
            Stance::Standing => {}
            Stance::Lying(before) => self.play(player, before, lying, motion::IDLE),
            Stance::Dying => self.change_hp(player, -(hp.now as i32)),
            Stance::Rising(share) => {
                self.change_hp(player, ((hp.max as f32 * share) as i32 - hp.now as i32).max(0));
                self.call_with(
                    Function::SetInvulnerable,
                    Call { float: [0.0, SAFE_FRAMES, 0.0, 0.0], ..Call::of([player.address()]) },
                );
                self.play(player, None, Playing::free(motion::IDLE), motion::IDLE);
            }
        }
    }
}
