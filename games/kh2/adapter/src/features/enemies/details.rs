//! What a pose and one HP do not say of an enemy: its parts, its floor, its toughness, and a turn about three axes.

use std::time::Duration;

use coop_client::{ActorId, Attribute, Report};
use serde::{Deserialize, Serialize};

use crate::bodies::{Class, Mode, Tracked};
use crate::context::Context;
use crate::features::{Feature, FrameOrders, Handles, On};
use crate::game::actor::Actor;
use crate::game::functions::{HpBarGain, HpBarLoss};
use crate::game::memory::Memory;
use crate::game::status::{CHANNEL_COUNT, Channel};
use crate::part::Part;
use crate::verify::Unverified;

const INTERVAL: Duration = Duration::from_millis(100);

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Detail {
    floor: u32,
    /// By channel.
    parts: Vec<(u8, Channel)>,
    /// Beyond 100.
    toughness: u16,
    angles: Option<[f32; 3]>,
}

impl Attribute for Detail {
    const NAME: &'static str = "detail";
}

impl Detail {
    fn of(memory: Memory, enemy: &Tracked) -> Self {
        let status = enemy.actor.status(memory);
        let channels = (0..).zip(status.channels(memory));
        Self {
            floor: status.floor(memory),
            parts: channels.skip(1).filter(|(_, part)| part.max > 0).collect(),
            toughness: enemy.toughness.saturating_sub(100) as u16,
            angles: enemy.actor.angles(memory),
        }
    }
}

pub(in crate::features) struct Details {
    hp_bar_loss: HpBarLoss,
    hp_bar_gain: HpBarGain,
    next_time: Part<Duration>,
    /// Each waits for its mirror's next update.
    unwritten: Part<Vec<(ActorId, Detail)>>,
}

impl Feature for Details {
    fn subscribe(on: &mut On<Self>) {
        on.report(Self::report);
        on.orders(Self::obey);
        on.after_update(Self::write);
    }
}

impl Details {
    pub(in crate::features) fn new(handles: &Handles) -> Result<Self, Unverified> {
        Ok(Self {
            hp_bar_loss: handles.get()?,
            hp_bar_gain: handles.get()?,
            next_time: Part::default(),
            unwritten: Part::default(),
        })
    }

    fn is_due(&self, cx: Context, mode: Mode) -> bool {
        let is_due = cx.enemies.get().mode() == mode && cx.room.get().is_playing() && cx.now() >= *self.next_time.get();
        if is_due {
            self.next_time.set(cx.now() + INTERVAL);
        }
        is_due
    }

    fn report(&self, cx: Context, report: &mut Report) {
        let Some(zone) = report.zones.first_mut().filter(|_| self.is_due(cx, Mode::Owner)) else {
            return;
        };
        for enemy in cx.enemies.get().living() {
            let detail = Detail::of(cx.memory, enemy);
            // Most roaming enemies have none, and are not worth an attribute.
            if let Some(id) = enemy.id.filter(|_| enemy.class != Class::Roaming || detail != Detail::default()) {
                zone.set_enemy_attribute(id, &detail);
            }
        }
    }

    fn obey(&self, cx: Context, orders: FrameOrders) {
        let Some(zone) = orders.zone.filter(|_| self.is_due(cx, Mode::Mirror)) else {
            return;
        };
        let mut unwritten = self.unwritten.edit();
        unwritten.clear();
        unwritten.extend(zone.enemies.iter().filter_map(|told| Some((told.id, zone.enemy_attribute(told.id)?))));
    }

    fn write(&self, cx: Context, actor: Actor) {
        let memory = cx.memory;
        let Some(detail) = self.take_for(cx, actor) else {
            return;
        };
        if let Some(enemy) = cx.enemies.edit().entry(actor) {
            enemy.toughness = 100 + u32::from(detail.toughness);
        }
        actor.set_angles(memory, detail.angles);
        let status = actor.status(memory);
        if !status.is_in_pool(memory) {
            return;
        }
        status.write_floor(memory, detail.floor.min(actor.hp(memory).now));
        let before = status.channels(memory);
        for &(index, part) in detail.parts.iter().take(CHANNEL_COUNT) {
            let Some(shown) = before.get(usize::from(index)).filter(|&&shown| index > 0 && shown != part) else {
                continue;
            };
            status.write_part(memory, index, part);
            let now = part.now.clamp(0, part.max.max(1)) as u32;
            if part.now < shown.now {
                self.hp_bar_loss.call(memory, actor, index.into(), now);
            } else {
                self.hp_bar_gain.call(memory, actor, index.into(), now);
            }
        }
    }

    fn take_for(&self, cx: Context, actor: Actor) -> Option<Detail> {
        let mut unwritten = self.unwritten.edit();
        if unwritten.is_empty() {
            return None;
        }
        let id = cx.enemies.get().find(Mode::Mirror, actor)?.id?;
        let index = unwritten.iter().position(|&(enemy, _)| enemy == id)?;
        Some(unwritten.swap_remove(index).1)
    }
}
