//! Each clone holds its own player's Keyblade.
//!
//! The files go into a spare group. A request of the game's own would join a file that is there, and the player's weapon
//! would then move with that group. So the group is emptied before the menu or a Drive asks for a Keyblade.

use std::sync::Arc;
use std::time::Duration;

use coop_client::{Attribute, Report, Seat};
use serde::{Deserialize, Serialize};

use super::weapons::{Model, Weapons};
use super::{Feature, FrameOrders, Handles, Hook, On};
use crate::Capability;
use crate::bodies::{FriendBody, PerBody};
use crate::context::Context;
use crate::game::actor::Actor;
use crate::game::character::Character;
use crate::game::command::{Command, CommandType};
use crate::game::functions::{
    CommandRun, FilePass, FindItemRow, FreeFileGroup, LoaderBusy, RequestWeapon, SpawnTask, WeaponObject,
};
use crate::game::item::ItemKind;
use crate::game::memory::{Memory, Ptr};
use crate::game::object::{ObjectRow, ObjectType};
use crate::game::weapon::{self, Weapon};
use crate::game::{files, motion};
use crate::part::Part;
use crate::room::RoomEvent;
use crate::verify::Unverified;

/// Files that have not come by then are not waited for.
const LONGEST_LOAD: Duration = Duration::from_secs(15);
/// The file heap is small, so with this many in the group it is emptied before the next.
const MAX_MODELS: usize = 4;
/// A Drive has asked for its own files by then.
const DRIVE_TIME: Duration = Duration::from_secs(2);
const PAUSE_BETWEEN_BUILDS: Duration = Duration::from_secs(1);

/// An item id.
#[derive(Serialize, Deserialize)]
struct Keyblade(u16);

impl Attribute for Keyblade {
    const NAME: &'static str = "keyblade";
}

/// What a clone's item was last found to be.
#[derive(Clone, Copy, Default)]
struct Lookup {
    item: u16,
    /// `None` if this game lacks it.
    model: Option<Model>,
}

#[derive(Default)]
struct State {
    /// Each friend's.
    items: Vec<(Seat, u16)>,
    lookups: PerBody<Lookup>,
    /// How many have been requested since the group was empty.
    requested: usize,
    last_drive: Option<Duration>,
    /// The one request that may be under way, and since when.
    request: Option<(Model, Duration)>,
    /// Those whose files did not come, in this room.
    given_up: Vec<Model>,
}

pub(super) struct Keyblades {
    find_item_row: FindItemRow,
    file_pass: FilePass,
    weapon_object: WeaponObject,
    request_weapon: RequestWeapon,
    loader_busy: LoaderBusy,
    weapons: Arc<Weapons>,
    state: Part<State>,
}

impl Feature for Keyblades {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<SpawnTask>(Self::spawn_task);
        on.hook::<FreeFileGroup>(Self::free_file_group);
        on.hook::<CommandRun>(Self::command_run);
        on.room(Self::follow_room);
        on.report(Self::report);
        on.orders(Self::obey);
        on.leaving(|this| this.state.edit().items.clear());
    }
}

impl Keyblades {
    pub(super) fn new(handles: &Handles, weapons: Arc<Weapons>) -> Result<Self, Unverified> {
        Ok(Self {
            find_item_row: handles.get()?,
            file_pass: handles.get()?,
            weapon_object: handles.get()?,
            request_weapon: handles.get()?,
            loader_busy: handles.get()?,
            weapons,
            state: Part::default(),
        })
    }

    /// Trying Keyblades on in the menu is no news.
    fn report(&self, cx: Context, report: &mut Report) {
        if !cx.memory.has_menu() {
            report.set_player_attribute(&Keyblade(Character::of_this_game(cx.memory).keyblade));
        }
    }

    fn obey(&self, cx: Context, orders: FrameOrders) {
        let items = &mut self.state.edit().items;
        items.clear();
        for friend in cx.bodies.get().friends() {
            if let Some(Keyblade(item)) = orders.all.player_attribute(friend.seat) {
                items.push((friend.seat, item));
            }
        }
    }

    fn follow_room(&self, _: Context, event: RoomEvent) {
        if event == RoomEvent::Leaving {
            let mut state = self.state.edit();
            state.request = None;
            state.requested = 0;
            state.given_up.clear();
        }
    }

    fn free_file_group(&self, hook: &Hook, group: i32) -> u64 {
        let result = hook.proceed();
        if group == files::KEYBLADE_GROUP {
            self.empty_group(hook.cx);
        }
        result
    }

    fn command_run(&self, hook: &Hook, (actor, command): (Actor, Command)) -> u64 {
        let cx = hook.cx;
        if actor == cx.memory.player_pointer() && command.command_type(cx.memory) == CommandType::Drive {
            self.empty_group(cx);
            self.state.edit().last_drive = Some(cx.now());
        }
        hook.proceed()
    }

    /// False if it cannot be, as the player's own weapon has come to read from it.
    fn empty_group(&self, cx: Context) -> bool {
        let memory = cx.memory;
        if self.state.get().requested == 0 {
            return true;
        }
        let mut own_files = Weapon::all_of(memory, memory.player_pointer()).flat_map(|weapon| weapon.files(memory));
        if own_files.any(|file| file.group(memory) == files::SPARE_GROUP) {
            return false;
        }
        self.weapons.free_group(cx, files::SPARE_GROUP);
        let mut state = self.state.edit();
        state.requested = 0;
        state.request = None;
        true
    }

    /// Returns whether a request is still under way. One that never ends would crash the next Drive, so it is freed.
    fn follow_request(&self, cx: Context) -> bool {
        let Some((model, since)) = self.state.get().request else {
            return false;
        };
        if files::are_settled(cx.memory) {
            self.state.edit().request = None;
        } else if cx.now() - since >= LONGEST_LOAD {
            tracing::info!("the files of weapon {:#x} did not come", model.object);
            self.state.edit().given_up.push(model);
            self.state.edit().request = None;
            self.empty_group(cx);
        }
        self.state.get().request.is_some()
    }

    fn spawn_task(&self, hook: &Hook, (): ()) -> u64 {
        let result = hook.proceed();
        let cx = hook.cx;
        if !cx.room.get().is_safe() || self.follow_request(cx) {
            return result;
        }
        let limit = if cx.has(Capability::SecondKeyblade) { 2 } else { 1 };
        let clones = cx.bodies.get().clones();
        for clone in clones.take(limit) {
            if let Some(model) = self.model_for(cx, clone) {
                self.bring(cx, clone, model);
            }
        }
        result
    }

    fn model_for(&self, cx: Context, clone: FriendBody) -> Option<Model> {
        let seat = cx.bodies.get().shown_by(clone.actor)?.seat;
        let &(_, item) = self.state.get().items.iter().find(|(owner, _)| *owner == seat)?;
        if let Some(known) = self.state.get().lookups.get(clone.id).filter(|known| known.item == item) {
            return known.model;
        }
        let model = self.look_up(cx.memory, clone, item);
        *self.state.edit().lookups.entry(&cx.bodies.get(), clone.id) = Lookup { item, model };
        model
    }

    /// The game faults on an item that is no Keyblade.
    fn look_up(&self, memory: Memory, clone: FriendBody, item: u16) -> Option<Model> {
        if !self.find_item_row.call(memory, item.into()).is(memory, ItemKind::Keyblade) {
            return None;
        }
        let kind = clone.actor.row(memory).weapon_kind(memory);
        let object = self.weapon_object.call(memory, kind, item.into());
        let is_weapon = ObjectRow::find(memory, object)?.object_type(memory) == Some(ObjectType::Weapon);
        is_weapon.then_some(Model { kind, object })
    }

    /// Takes the next step towards the clone's holding `model`.
    fn bring(&self, cx: Context, clone: FriendBody, model: Model) {
        let memory = cx.memory;
        let held = Weapon::of(memory, clone.actor).map(|weapon| weapon.0.object(memory));
        if held == Some(model.object) || self.state.get().given_up.contains(&model) {
            return;
        }
        if !files::are_settled(memory) || self.loader_busy.call(memory) || clone.actor.is_going_away(memory) {
            return;
        }
        if !self.weapons.is_loaded(memory, model) {
            return self.request(cx, model);
        }
        if held.is_none() || self.is_quiet(cx, clone) {
            self.weapons.arm(cx, clone, model);
        }
    }

    fn request(&self, cx: Context, model: Model) {
        let is_driving = self.state.get().last_drive.is_some_and(|drive| cx.now() - drive < DRIVE_TIME);
        let is_full = self.state.get().requested >= MAX_MODELS;
        if is_driving || (is_full && !self.empty_group(cx)) {
            return;
        }
        self.state.edit().requested += 1;
        self.state.edit().request = Some((model, cx.now()));
        self.request_weapon.call(cx.memory, model.kind, weapon::FIRST_SLOT, model.object, files::SPARE_GROUP, -1);
        self.file_pass.call(cx.memory, Ptr::NULL);
    }

    /// No trail or spell of the old weapon's is playing then.
    fn is_quiet(&self, cx: Context, clone: FriendBody) -> bool {
        let memory = cx.memory;
        let is_on_foot = clone.actor.motion(memory).is_some_and(|id| id <= motion::RUN);
        let has_rested = self.weapons.last_built(clone.id).is_none_or(|built| cx.now() - built >= PAUSE_BETWEEN_BUILDS);
        is_on_foot && has_rested && !clone.actor.is_held_by_script(memory)
    }
}
