//! Keyblades: actors of their own, which point into files that the game may free or move.
//!
//! Only player-class actors hold one here.

use std::cell::{Cell, RefCell};

use crate::files::{DRIVE_GROUP, KEYBLADE_GROUP};
use crate::layout::{actor, character, scratch};
use crate::memory::{Field, at};
use crate::objects::{self, Kind, Object, SHOW_METHOD, WEAPON_KINDS};
use crate::preload::ANY;
use crate::{Game, Trap, effects, functions, motion, preload, spawn, stats};

const OWNER: Field<u64> = at(0xBF8);
const SIZE: u64 = 0xC10;
const SLOTS: u64 = 2;
/// In a weapon's `STATE_FLAGS`.
const PUT_AWAY: u32 = 0x700;
/// What an actor with no weapons has in their place. Following it to an owner gives the published bad read.
pub(crate) const JUNK: u64 = 0x90;
/// The model, effect and motion files, and the controller's own pointer to the last.
const FILE_POINTERS: [Field<u64>; 4] = [actor::FILES, actor::FILES.nth(1), actor::FILES.nth(2), actor::MOTION_FILE];
/// A motion file's stamp is this plus its weapon kind.
const MOTION_STAMP: u32 = 0x1_0000;
const NAME_SIZE: u64 = 0x40;

// In a motion controller. They point at other controllers.
const FIRST_CHILD: Field<u64> = at(0xD8);
const LAST_CHILD: Field<u64> = at(0xE0);
const NEXT_CHILD: Field<u64> = at(0xE8);

/// The arguments of `weapon_build`.
#[derive(Clone, Copy)]
pub(crate) struct Order {
    pub(crate) memory: u64,
    pub(crate) row: u64,
    pub(crate) owner: u64,
    pub(crate) kind: u32,
    pub(crate) slot: u32,
    pub(crate) group: i32,
}

#[derive(Clone, Copy)]
struct Weapon {
    actor: u64,
    owner: u64,
    /// Where its files were when it was built, as in `FILE_POINTERS`.
    files: [u64; 4],
    /// It has been made a child of its owner's controller.
    linked: bool,
    /// It has let go of its files and its owner, and only waits to be freed.
    released: bool,
}

#[derive(Default)]
pub(crate) struct Weapons {
    built: RefCell<Vec<Weapon>>,
    /// The local player's new Keyblade is being read.
    swapping: Cell<bool>,
}

impl Weapons {
    fn find_weapon(&self, game: &Game, weapon: u64, user: &str) -> Weapon {
        let found = self.built.borrow().iter().copied().find(|built| built.actor == weapon);
        found.unwrap_or_else(|| {
            let trap = if weapon == JUNK { Trap::WeaponOfUnarmedActor } else { Trap::StalePointer };
            game.trap(trap, format_args!("{user} was given {weapon:#x}, where there is no weapon"))
        })
    }

    fn change_weapon(&self, weapon: u64, change: impl FnOnce(&mut Weapon)) {
        if let Some(built) = self.built.borrow_mut().iter_mut().find(|built| built.actor == weapon) {
            change(built);
        }
    }

    fn kind_index(&self, game: &Game, kind: u32) -> usize {
        let index = WEAPON_KINDS.iter().position(|&(known, _)| u32::from(known) == kind);
        index.unwrap_or_else(|| game.trap(Trap::UnknownWeapon, format_args!("there is no weapon kind {kind:#x}")))
    }

    fn check_slot(&self, game: &Game, slot: u32) {
        if u64::from(slot) >= SLOTS {
            game.trap(Trap::UnknownWeapon, format_args!("there is no weapon slot {slot}"));
        }
    }

    /// 0 if this kind of body has no model for the Keyblade.
    pub(crate) fn weapon_object(&self, game: &Game, kind: u32, item: u32) -> u32 {
        self.kind_index(game, kind);
        if !game.items.is_keyblade(game, item) {
            game.trap(Trap::UnknownWeapon, format_args!("item {item} is no Keyblade"));
        }
        objects::keyblade_model(kind as u16, item as u16).map_or(0, |object| object.id)
    }

    /// The weapon object that the working save gives a body's slot; 0 for none.
    pub(crate) fn weapon_pick(&self, game: &Game, row: u64, slot: u32) -> u32 {
        self.check_slot(game, slot);
        let body = objects::object_at(game, row);
        let item = match slot {
            0 => Some(game.get(stats::saved_character(game, 0), character::WEAPON)),
            _ => game.forms.second_keyblade(game, body.form),
        };
        let Some(item) = item.filter(|&item| item != 0 && body.kind == Kind::Player) else { return 0 };
        let kind = body.weapon_kind.into();
        match self.weapon_object(game, kind, item.into()) {
            0 => self.weapon_object(game, kind, crate::KEYBLADES[0].into()),
            object => object,
        }
    }

    fn motion_file(&self, game: &Game, kind: u32) -> String {
        format!("obj/W_EX010{}.mset", WEAPON_KINDS[self.kind_index(game, kind)].1)
    }

    pub(crate) fn weapon_motion_name(&self, game: &Game, kind: u32, slot: u32) -> u64 {
        self.check_slot(game, slot);
        let name = game.address(scratch::WEAPON_NAMES) + self.kind_index(game, kind) as u64 * NAME_SIZE;
        game.write(name, self.motion_file(game, kind).as_bytes());
        name
    }

    fn check_model(&self, game: &Game, object: &Object, kind: u32) {
        if object.kind != Kind::Weapon || u32::from(object.weapon_kind) != kind {
            game.trap(Trap::UnknownWeapon, format_args!("{} is no weapon of kind {kind:#x}", object.model));
        }
    }

    pub(crate) fn weapon_request(&self, game: &Game, kind: u32, slot: u32, id: u32, group: i32) {
        let (object, _) = objects::find(game, id);
        self.check_slot(game, slot);
        self.check_model(game, object, kind);
        game.files.check_loader_is_idle(game);
        for name in &object.files {
            game.files.queue(game, name, id, group);
        }
        game.files.queue(game, &self.motion_file(game, kind), MOTION_STAMP + kind, group);
    }

    /// Each slot of a body that the save fills, with the weapon object for it.
    fn picks(&self, game: &Game, body: &Object) -> Vec<(u64, u32)> {
        if body.kind != Kind::Player {
            return Vec::new();
        }
        let (_, row) = objects::find(game, body.id);
        let picks = (0..SLOTS).map(|slot| (slot, game.call(functions::WEAPON_PICK, &[row, slot]) as u32));
        picks.filter(|&(_, id)| id != 0).collect()
    }

    pub(crate) fn queue_weapons(&self, game: &Game, body: &Object, first_group: i32) {
        for (slot, id) in self.picks(game, body) {
            let group = if slot == 0 { first_group } else { DRIVE_GROUP };
            let arguments = [body.weapon_kind.into(), slot, id.into(), u64::from(group as u32), ANY];
            game.call(functions::WEAPON_REQUEST, &arguments);
        }
    }

    /// Gives a player-class actor the Keyblades of the working save.
    pub(crate) fn arm(&self, game: &Game, owner: u64) {
        let body = game.actors.mind(game, owner).object;
        for (slot, id) in self.picks(game, body) {
            let (object, row) = objects::find(game, id);
            let group = game.files.group(game, &object.files[0]).unwrap_or(KEYBLADE_GROUP);
            let memory = game.call(functions::ACTOR_ALLOCATE, &[SIZE]);
            let arguments = [memory, row, owner, body.weapon_kind.into(), slot, u64::from(group as u32)];
            let weapon = game.call(functions::WEAPON_BUILD, &arguments);
            game.set(owner, actor::WEAPONS.nth(slot), weapon);
            let parent = game.get(owner, actor::CONTROLLER_HANDLE);
            game.call(functions::CONTROLLER_LINK, &[weapon + actor::MOTION_CONTROLLER, parent.into()]);
            objects::call_method(game, weapon, SHOW_METHOD);
        }
    }

    /// The new weapon is hidden, and is in neither its owner's slot nor its owner's controller.
    pub(crate) fn weapon_build(&self, game: &Game, order: Order) -> u64 {
        let Order { memory, row, owner, kind, slot, group } = order;
        let object = objects::object_at(game, row);
        self.check_slot(game, slot);
        self.check_model(game, object, kind);
        let body = game.actors.object_of(game, owner, "weapon_build");
        if body.kind != Kind::Player {
            game.trap(Trap::WeaponOfUnarmedActor, format_args!("{} has no weapon slots", body.model));
        }
        self.check_model(game, object, body.weapon_kind.into());
        if game.files.group(game, &object.files[0]) != Some(group) {
            game.trap(Trap::UnloadedObject, format_args!("{} is not loaded in group {group}", object.model));
        }
        game.actors.occupy_reserved(game, memory, object);
        spawn::set_up_actor(game, memory, object, game.actors.position(game, owner));
        preload::point_at_files(
            game,
            memory,
            object,
            [&object.files[0], &object.files[1], &self.motion_file(game, kind)],
        );
        game.set(memory, OWNER, owner);
        game.actors.change_mind(game, memory, |mind| mind.hidden = true);
        let files = FILE_POINTERS.map(|pointer| game.get(memory, pointer));
        self.built.borrow_mut().push(Weapon { actor: memory, owner, files, linked: false, released: false });
        game.actors.link_in(game, memory);
        memory
    }

    pub(crate) fn controller_link(&self, game: &Game, child: u64, parent_handle: u32) {
        let weapon = self.find_weapon(game, child.wrapping_sub(actor::MOTION_CONTROLLER), "controller_link");
        let parent = game.pointer(parent_handle);
        if parent != weapon.owner + actor::MOTION_CONTROLLER || weapon.linked {
            game.trap(Trap::Fault, format_args!("{child:#x} cannot become a child of {parent:#x}"));
        }
        let mut children = self.children(game, parent);
        children.push(child);
        self.set_children(game, parent, &children);
        self.change_weapon(weapon.actor, |weapon| weapon.linked = true);
    }

    fn children(&self, game: &Game, parent: u64) -> Vec<u64> {
        let present = |controller: u64| (controller != 0).then_some(controller);
        let first = present(game.get(parent, FIRST_CHILD));
        std::iter::successors(first, |&child| present(game.get(child, NEXT_CHILD))).take(16).collect()
    }

    fn set_children(&self, game: &Game, parent: u64, children: &[u64]) {
        let mut next = 0;
        for &child in children.iter().rev() {
            game.set(child, NEXT_CHILD, next);
            next = child;
        }
        game.set(parent, FIRST_CHILD, next);
        game.set(parent, LAST_CHILD, children.last().copied().unwrap_or(0));
    }

    fn stamps(&self, game: &Game, weapon: u64) -> [u32; 4] {
        let object = game.actors.mind(game, weapon).object;
        let motions = MOTION_STAMP + u32::from(object.weapon_kind);
        [object.id, object.id, motions, motions]
    }

    pub(crate) fn weapon_end(&self, game: &Game, weapon: u64) {
        let built = self.find_weapon(game, weapon, "weapon_end");
        if built.released {
            game.trap(Trap::WeaponUnlinkedTwice, format_args!("the weapon {weapon:#x} was ended twice"));
        }
        for (pointer, stamp) in FILE_POINTERS.into_iter().zip(self.stamps(game, weapon)) {
            let data = game.get(weapon, pointer);
            if data != 0 && !game.files.can_release(game, data, stamp) {
                game.trap(Trap::WeaponEndedOnOldPointers, format_args!("no file is placed at {data:#x} any more"));
            }
        }
        let parent = built.owner + actor::MOTION_CONTROLLER;
        let mut children = self.children(game, parent);
        let was_child = children.extract_if(.., |child| *child == weapon + actor::MOTION_CONTROLLER).count() > 0;
        if built.linked && !was_child {
            game.trap(Trap::WeaponUnlinkedTwice, format_args!("the weapon {weapon:#x} had been unlinked by hand"));
        }
        self.set_children(game, parent, &children);
        for slot in (0..SLOTS).map(|slot| actor::WEAPONS.nth(slot)) {
            if game.get(built.owner, slot) == weapon && !game.options.ended_weapon_stays_in_slot {
                game.set(built.owner, slot, 0);
            }
        }
        self.release(game, weapon);
    }

    fn release(&self, game: &Game, weapon: u64) {
        self.change_weapon(weapon, |weapon| weapon.released = true);
        game.actors.mark_torn_down(game, weapon);
    }

    /// Weapons go with their owner.
    pub(crate) fn disarm(&self, game: &Game, owner: u64) {
        let held = |weapon: &&Weapon| weapon.owner == owner && !weapon.released;
        let weapons: Vec<Weapon> = self.built.borrow().iter().filter(held).copied().collect();
        for weapon in weapons {
            self.release(game, weapon.actor);
        }
        self.set_children(game, owner + actor::MOTION_CONTROLLER, &[]);
        for slot in 0..SLOTS {
            game.set(owner, actor::WEAPONS.nth(slot), 0);
        }
    }

    /// A weapon that a plugin ended by hand, through its class, must be out of its owner's controller by now.
    pub(crate) fn free_weapon(&self, game: &Game, weapon: u64) {
        let built = self.find_weapon(game, weapon, "the delete pass");
        self.built.borrow_mut().retain(|other| other.actor != weapon);
        if !built.released
            && self
                .children(game, built.owner + actor::MOTION_CONTROLLER)
                .contains(&(weapon + actor::MOTION_CONTROLLER))
        {
            game.trap(Trap::EndedWeaponStillLinked, format_args!("the weapon {weapon:#x} was freed while linked"));
        }
    }

    /// Such a weapon also reads its files until it is freed.
    pub(crate) fn check_nobody_waits_on(&self, game: &Game, data: u64) {
        for weapon in self.built.borrow().iter() {
            if !weapon.released && game.actors.going_away(game, weapon.actor) && weapon.files.contains(&data) {
                game.trap(Trap::WeaponFilesGoneBeforeFree, format_args!("{:#x} still reads {data:#x}", weapon.actor));
            }
        }
    }

    pub(crate) fn update(&self, game: &Game, weapon: u64) {
        let built = self.find_weapon(game, weapon, "actor_update");
        for (pointer, stamp) in FILE_POINTERS.into_iter().zip(self.stamps(game, weapon)) {
            if game.files.stamp_at(game, game.get(weapon, pointer)) != Some(stamp) {
                game.trap(Trap::WeaponFilesGone, format_args!("the files of {weapon:#x} were freed or moved"));
            }
        }
        game.set(weapon, actor::POSITION, game.actors.position(game, built.owner));
        // Its motion set has every motion of its owner's but one, which is a stand-in choice.
        if game.get(built.owner, actor::MOTION_ID) == motion::ITEM {
            game.raise(weapon, actor::STATE_FLAGS, PUT_AWAY);
        } else {
            game.lower(weapon, actor::STATE_FLAGS, PUT_AWAY);
        }
    }

    /// The weapon in a player-class actor's slot, if there is one.
    pub(crate) fn held_weapon(&self, game: &Game, owner: u64, slot: u64) -> Option<u64> {
        let weapon = game.get(owner, actor::WEAPONS.nth(slot));
        (game.actors.kind(game, owner) == Kind::Player && game.actors.is_live(game, weapon)).then_some(weapon)
    }

    pub(crate) fn check_weapon_slots(&self, game: &Game, owner: u64) {
        for slot in 0..SLOTS {
            let weapon = game.get(owner, actor::WEAPONS.nth(slot));
            if weapon != 0 && self.find_weapon(game, weapon, "a weapon slot").released {
                game.trap(Trap::StalePointer, format_args!("{owner:#x} still holds the ended weapon {weapon:#x}"));
            }
        }
    }

    pub(crate) fn weapon_hide(&self, game: &Game, weapon: u64) {
        self.find_weapon(game, weapon, "weapon_hide");
        game.actors.change_mind(game, weapon, |mind| mind.hidden = true);
    }

    pub(crate) fn weapon_show(&self, game: &Game, weapon: u64) {
        self.find_weapon(game, weapon, "weapon_show");
        if game.actors.mind(game, weapon).hidden {
            game.actors.change_mind(game, weapon, |mind| mind.hidden = false);
            game.effects.play(game, weapon, effects::FLASH);
        }
    }

    /// The main menu's change. It frees the old Keyblade's files at once, whoever else reads them.
    pub(crate) fn weapon_swap(&self, game: &Game, player: u64, item: u32) {
        let body = game.actors.object_of(game, player, "weapon_swap");
        self.weapon_object(game, body.weapon_kind.into(), item);
        game.set(stats::saved_character(game, 0), character::WEAPON, item as u16);
        self.disarm(game, player);
        self.swapping.set(true);
        game.call(functions::FILE_FREE_GROUP, &[KEYBLADE_GROUP as u64]);
        game.files.load(game, || self.queue_weapons(game, body, KEYBLADE_GROUP));
    }

    pub(crate) fn is_swapping(&self) -> bool {
        self.swapping.get()
    }

    pub(crate) fn swap_task(&self, game: &Game) {
        if self.is_swapping() && !game.files.is_reading() {
            self.swapping.set(false);
            if game.actors.is_live(game, game.players.local()) {
                self.arm(game, game.players.local());
            }
        }
    }
}
