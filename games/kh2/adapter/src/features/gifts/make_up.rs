//! A guest who lacks something that the founder's story has given is given it, or told that it cannot be.

use std::sync::Arc;
use std::time::Duration;

use coop_client::{AttributesVersion, Report};
use kh2_files::SceneGift;

use super::{Earned, MAX_GIFTS, Received};
use crate::Capability;
use crate::context::Context;
use crate::features::story::Story;
use crate::features::{Feature, FrameOrders, Handles, On};
use crate::game::actor::Actor;
use crate::game::functions::AddItem;
use crate::game::inventory::{BAG, Belongings, Bonuses, MAGIC_LEVELS};
use crate::game::item::{ItemKind, ItemRow};
use crate::game::story;
use crate::part::Part;
use crate::verify::Unverified;

const INTERVAL: Duration = Duration::from_millis(500);
/// The player has been free for this long, so no scene of their own game's is about to give the same.
const CALM: Duration = Duration::from_secs(2);

#[derive(Default)]
struct State {
    /// As last read in this game, and when.
    own: Option<(Earned, Duration)>,
    founders: Option<Earned>,
    version: AttributesVersion,
    /// Nothing is made up before then.
    next_time: Duration,
    /// How many missed bonuses the player has been told of.
    told_bonuses: u32,
    /// The same of abilities.
    told_abilities: usize,
}

pub(in crate::features) struct MakeUp {
    add_item: AddItem,
    story: Arc<Story>,
    received: Arc<Received>,
    state: Part<State>,
}

impl Feature for MakeUp {
    fn subscribe(on: &mut On<Self>) {
        on.after_player_update(Self::make_up);
        on.report(Self::report);
        on.orders(Self::obey);
        on.leaving(|this| this.state.set(State::default()));
    }
}

impl MakeUp {
    pub(in crate::features) fn new(
        handles: &Handles,
        story: Arc<Story>,
        received: Arc<Received>,
    ) -> Result<Self, Unverified> {
        Ok(Self { add_item: handles.get()?, story, received, state: Part::default() })
    }

    /// How many of `item` the founder has, if that is known.
    pub(super) fn founders_count(&self, item: u16) -> Option<u8> {
        let state = self.state.get();
        Some(state.founders.as_ref()?.items.iter().find(|&&(id, _)| id == item).map_or(0, |&(_, count)| count))
    }

    /// The guests' own scenes give the same a moment later, and go by the founder's count.
    pub(super) fn tell_at_once(&self) {
        self.state.edit().own = None;
    }

    fn report(&self, cx: Context, report: &mut Report) {
        if report.story.is_none() || !cx.room.get().is_playing() {
            return;
        }
        let memory = cx.memory;
        let mut state = self.state.edit();
        let is_in_doubt = self.received.may_go_back();
        let is_stale =
            |(earned, read): &(Earned, Duration)| cx.now() - *read >= INTERVAL || earned.is_in_doubt != is_in_doubt;
        if state.own.as_ref().is_none_or(is_stale) {
            let mut earned = state.own.take().map(|(earned, _)| earned).unwrap_or_default();
            let rows = ItemRow::all(memory).filter(|row| row.is_kept_for_good(memory));
            earned.items.clear();
            earned.items.extend(rows.map(|row| (row.id(memory), row.count(memory))).filter(|&(_, count)| count > 0));
            earned.gifts = self.received.all();
            // The others came from a friend's story, which this one has yet to reach.
            earned.gifts.retain(|gift| gift.progress <= story::progress_now(memory, gift.world));
            earned.gifts.drain(..earned.gifts.len().saturating_sub(MAX_GIFTS));
            earned.bonuses = Bonuses::paid(memory);
            earned.is_in_doubt = is_in_doubt;
            report.set_party_attribute(&earned);
            state.own = Some((earned, cx.now()));
        }
    }

    fn obey(&self, cx: Context, orders: FrameOrders) {
        let mut state = self.state.edit();
        if state.version != orders.all.attributes_version {
            state.version = orders.all.attributes_version;
            state.founders = orders.all.party_attribute().filter(|_| !orders.all.founder);
        }
        let room = cx.room.get();
        let is_calm = room.is_safe() && !room.stays(cx.now()) && orders.all.scene.is_none();
        let is_in_doubt = state.founders.as_ref().is_some_and(|founders| founders.is_in_doubt);
        if !is_calm || is_in_doubt {
            state.next_time = cx.now() + CALM;
        }
    }

    fn make_up(&self, cx: Context, _: Actor) {
        let memory = cx.memory;
        if cx.now() < self.state.get().next_time || !memory.gate_is_open() || !self.story.has_another() {
            return;
        }
        self.state.edit().next_time = cx.now() + CALM;
        let missing = self.missing(cx);
        let given = missing.into_iter().filter(|&row| self.give(cx, row)).count();
        if given > 0 {
            cx.tell(format!(
                "You are given the host's magic, forms, summons, maps and reports that you lacked: {given}."
            ));
        }
        self.make_up_gifts(cx);
        // A fight that is on may be about to pay one.
        if !memory.is_in_battle() {
            self.tell_of_missed_bonuses(cx);
        }
    }

    /// An ability is no item of the bag's, and nobody has published a way to give one.
    fn make_up_gifts(&self, cx: Context) {
        let memory = cx.memory;
        let missed =
            self.missed_gifts().into_iter().filter_map(|gift| Some((gift, ItemRow::with_id(memory, gift.item)?)));
        let ordinary = missed.filter(|(_, row)| !row.is_kept_for_good(memory));
        let (abilities, items): (Vec<_>, Vec<_>) = ordinary.partition(|(_, row)| row.is(memory, ItemKind::Ability));
        let mut given = 0;
        for (gift, row) in items {
            // One that does not fit is tried again.
            if self.give(cx, row) {
                self.received.note(gift, None);
                given += 1;
            }
        }
        if given > 0 {
            cx.tell(format!("You are given the items of scenes that you missed: {given}."));
        }
        if std::mem::replace(&mut self.state.edit().told_abilities, abilities.len()) < abilities.len() {
            cx.tell(format!(
                "You missed scenes whose abilities cannot be made up: {}. You get each when you see that scene.",
                abilities.len()
            ));
        }
    }

    /// Each as often as it is missing. A player whose own story has gone past a scene has had its gifts.
    fn missed_gifts(&self) -> Vec<SceneGift> {
        let state = self.state.get();
        let Some((founders, own_story)) = state.founders.as_ref().zip(self.story.set_aside()) else {
            return Vec::new();
        };
        let mut missed = Vec::new();
        for (index, &gift) in founders.gifts.iter().enumerate().take(MAX_GIFTS) {
            let due = founders.gifts[..=index].iter().filter(|other| other.is_same_as(gift)).count();
            if self.received.count(gift) < due && own_story.progress_in(gift.world) <= gift.progress {
                missed.push(gift);
            }
        }
        missed
    }

    /// False if it did not fit. That the game's function gives more than consumables is inferred, so that is checked.
    fn give(&self, cx: Context, row: ItemRow) -> bool {
        let memory = cx.memory;
        let before = Belongings::read(memory);
        let item = row.id(memory);
        let fits = cx.has(Capability::Gifts) && self.add_item.call(memory, item.into(), BAG, 0);
        if fits && row.is_kept_for_good(memory) && Belongings::read(memory) == before {
            cx.give_up(Capability::Gifts, &format!("The game took item {item}, and the player does not have it."));
            return false;
        }
        fits
    }

    fn tell_of_missed_bonuses(&self, cx: Context) {
        let memory = cx.memory;
        let mut state = self.state.edit();
        let missed = state.founders.as_ref().map_or(0, |founders| founders.bonuses.count_beyond(Bonuses::paid(memory)));
        if std::mem::replace(&mut state.told_bonuses, missed) < missed {
            cx.tell(format!(
                "The host has won fights without you, and their Get Bonus cannot be made up: {missed}. You get each when you win that fight."
            ));
        }
    }

    /// Each item as often as it is to be given. Only this game's own table says what may be.
    fn missing(&self, cx: Context) -> Vec<ItemRow> {
        let memory = cx.memory;
        let mut missing = Vec::new();
        for row in ItemRow::all(memory).filter(|row| row.is_kept_for_good(memory)) {
            let most = if row.is_magic(memory) { MAGIC_LEVELS } else { 1 };
            let wanted = self.founders_count(row.id(memory)).unwrap_or(0).min(most);
            missing.extend(std::iter::repeat_n(row, wanted.saturating_sub(row.count(memory)).into()));
        }
        missing
    }
}
