//! Cure reaches the friends who stand near its caster, and an item for the whole party all who are in the room.
//!
//! A clone is not in the party, so the game heals none. The friend is told, and their own game heals them.

use coop_client::{Audience, Report, Signal};
use serde::{Deserialize, Serialize};

use super::{Feature, FrameOrders, Handles, Hook, On};
use crate::context::Context;
use crate::game::actor::Actor;
use crate::game::attack::HitRecord;
use crate::game::effects;
use crate::game::functions::{AddMp, AddStat, ApplyHit, FindItemRow, ItemLands, StartEffect};
use crate::game::item::{ItemUse, PartyItem};
use crate::game::memory::Memory;
use crate::game::object::ObjectType;
use crate::game::status::HP_STAT;
use crate::part::Part;
use crate::verify::Unverified;

/// Another mod's estimate of Cure's reach.
const CURE_RANGE: f32 = 500.0;
/// For heals that wait for the player's next update.
const MAX_WAITING: usize = 16;

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Heal {
    /// Of the maximum.
    Cure { percentage: u8 },
    /// How much it gives is by the receiver's own table.
    Item(u32),
}

impl Signal for Heal {
    const NAME: &'static str = "heal";
}

pub(super) struct Healing {
    add_stat: AddStat,
    find_item_row: FindItemRow,
    add_mp: AddMp,
    start_effect: StartEffect,
    /// The player's own Cure is landing on them.
    is_curing: Part<bool>,
    unsent: Part<Vec<(Audience, Heal)>>,
    received: Part<Vec<Heal>>,
}

impl Feature for Healing {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<ApplyHit>(Self::apply_hit);
        on.hook::<AddStat>(Self::add_stat);
        on.hook::<ItemLands>(Self::item_lands);
        on.after_player_update(Self::heal);
        on.report(Self::report);
        on.orders(Self::obey);
        on.leaving(|this| this.received.edit().clear());
    }
}

/// Giving.
impl Healing {
    pub(super) fn new(handles: &Handles) -> Result<Self, Unverified> {
        Ok(Self {
            add_stat: handles.get()?,
            find_item_row: handles.get()?,
            add_mp: handles.get()?,
            start_effect: handles.get()?,
            is_curing: Part::default(),
            unsent: Part::default(),
            received: Part::default(),
        })
    }

    /// Cure lands as a hit, which items and orbs do not.
    fn apply_hit(&self, hook: &Hook, (victim, hit): (Actor, HitRecord)) -> u64 {
        let memory = hook.cx.memory;
        let attack = hit.attack(memory);
        let is_a_companions = attack.attackers(memory).into_iter().any(|it| it.is(memory, ObjectType::PartyMember));
        self.is_curing.set(victim == memory.player_pointer() && attack.heals(memory) && !is_a_companions);
        let result = hook.proceed();
        self.is_curing.set(false);
        result
    }

    fn add_stat(&self, hook: &Hook, (actor, delta, stat, _): (Actor, i32, i32, i32)) -> u64 {
        if *self.is_curing.get() && stat == HP_STAT && delta > 0 {
            self.share_cure(hook.cx, actor, delta as u32);
        }
        hook.proceed()
    }

    fn share_cure(&self, cx: Context, player: Actor, amount: u32) {
        let max = player.hp(cx.memory).max.max(1);
        let percentage = (u64::from(amount.min(max)) * 100 / u64::from(max)) as u8;
        let centre = player.position(cx.memory);
        for friend in cx.bodies.get().friends() {
            if friend.avatar.is_some_and(|avatar| avatar.pose.position.distance(centre) <= CURE_RANGE) {
                self.unsent.edit().push((Audience::Player(friend.seat), Heal::Cure { percentage }));
            }
        }
    }

    fn item_lands(&self, hook: &Hook, item_use: ItemUse) -> u64 {
        let item = item_use.item(hook.cx.memory);
        if hook.cx.party().is_active && PartyItem::of(item).is_some() {
            self.unsent.edit().push((Audience::Zone, Heal::Item(item)));
        }
        hook.proceed()
    }

    fn report(&self, _: Context, report: &mut Report) {
        for (audience, heal) in self.unsent.edit().drain(..) {
            report.send(audience, &heal);
        }
    }
}

/// Receiving.
impl Healing {
    fn obey(&self, cx: Context, orders: FrameOrders) {
        for (seat, heal) in orders.all.signals() {
            let is_here = cx.bodies.get().friends().iter().any(|friend| friend.seat == seat && friend.is_companion);
            if is_here && self.received.get().len() < MAX_WAITING {
                self.received.edit().push(heal);
            }
        }
    }

    /// Only a friend's hand gets a fallen player up.
    fn heal(&self, cx: Context, player: Actor) {
        let memory = cx.memory;
        for heal in self.received.take() {
            if cx.player.get().is_down() || player.is_dead(memory) {
                return;
            }
            match heal {
                Heal::Cure { percentage } => self.give_hp(memory, player, percentage.into()),
                Heal::Item(item) => self.give_item(memory, player, item),
            }
        }
    }

    fn give_item(&self, memory: Memory, player: Actor, item: u32) {
        let Some(gift) = PartyItem::of(item) else {
            return;
        };
        let row = self.find_item_row.call(memory, item);
        if !row.exists() {
            return;
        }
        if gift.gives_hp {
            self.give_hp(memory, player, row.percentage(memory));
        }
        if gift.gives_mp {
            let status = player.status(memory);
            self.add_mp.call(memory, status, share(status.mp(memory).max, row.percentage(memory)), 0);
        }
        if !effects::is_pool_crowded(memory) {
            self.start_effect.sparkle(memory, row.effect(memory), player);
        }
    }

    fn give_hp(&self, memory: Memory, player: Actor, percentage: u32) {
        self.add_stat.call(memory, player, share(player.hp(memory).max, percentage), HP_STAT, 0);
    }
}

fn share(max: u32, percentage: u32) -> i32 {
    (u64::from(max) * u64::from(percentage.min(100)) / 100) as i32
}
