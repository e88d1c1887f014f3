//! Finding a Keyblade's files, and building and ending a clone's weapon.

use crate::features::Handles;
use crate::game::actor::Actor;
use crate::game::files::{self, File};
use crate::game::functions::{
    Allocate, BuildWeapon, EndWeapon, IsHidden, LinkMotion, MissingFiles, OwnWeaponObject, SetMotion, WeaponMotionFile,
};
use crate::game::memory::Memory;
use crate::game::motion;
use crate::game::object::{ObjectRow, ObjectType};
use crate::game::tables::Tables;
use crate::game::weapon::{self, Weapon};
use crate::verify::Unverified;

/// One Keyblade, in the look of one body.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::features) struct Model {
    pub(in crate::features) kind: u32,
    pub(in crate::features) object: u32,
}

/// How a weapon was when it was ended.
#[derive(Clone, Copy, Default)]
pub(super) struct Bearing {
    pub(super) is_hidden: bool,
    is_put_away: bool,
}

pub(super) struct Smith {
    own_weapon_object: OwnWeaponObject,
    set_motion: SetMotion,
    missing_files: MissingFiles,
    weapon_motion_file: WeaponMotionFile,
    allocate: Allocate,
    build_weapon: BuildWeapon,
    link_motion: LinkMotion,
    end_weapon: EndWeapon,
    is_hidden: IsHidden,
    tables: Tables,
}

impl Smith {
    pub(super) fn new(handles: &Handles) -> Result<Self, Unverified> {
        Ok(Self {
            own_weapon_object: handles.get()?,
            set_motion: handles.get()?,
            missing_files: handles.get()?,
            weapon_motion_file: handles.get()?,
            allocate: handles.get()?,
            build_weapon: handles.get()?,
            link_motion: handles.get()?,
            end_weapon: handles.get()?,
            is_hidden: handles.get()?,
            tables: handles.tables()?,
        })
    }

    /// The local player's Keyblade, as `owner` would hold it.
    pub(super) fn local_model(&self, memory: Memory, owner: Actor) -> Model {
        let row = owner.row(memory);
        Model { kind: row.weapon_kind(memory), object: self.own_weapon_object.call(memory, row, weapon::FIRST_SLOT) }
    }

    /// The group that its model is listed in, if all its files are in.
    pub(super) fn group_of(&self, memory: Memory, model: Model) -> Option<i32> {
        let row =
            ObjectRow::find(memory, model.object).filter(|row| row.object_type(memory) == Some(ObjectType::Weapon))?;
        let file = File::loaded(memory, &format!("obj/{}.mdlx", row.model(memory)))?;
        if self.missing_files.call(memory, model.object, row) & !files::OPTIONAL_FILES != 0 {
            return None;
        }
        let motions = self.weapon_motion_file.call(memory, model.kind, weapon::FIRST_SLOT, 0);
        File::loaded(memory, &File::name_at(memory, motions))?;
        Some(file.group(memory))
    }

    pub(super) fn end(&self, memory: Memory, owner: Actor, weapon: Weapon) -> Bearing {
        let bearing =
            Bearing { is_hidden: self.is_hidden.call(memory, weapon.0), is_put_away: weapon.is_put_away(memory) };
        self.end_weapon.call(memory, weapon.0);
        Weapon::take_from(memory, owner);
        bearing
    }

    /// Only in the spawn task, for an owner with no weapon. False if the game had no memory for it.
    pub(super) fn build(&self, memory: Memory, owner: Actor, model: Model, group: i32, bearing: Bearing) -> bool {
        let row = ObjectRow::find(memory, model.object).expect("its group was found by its row");
        let block = self.allocate.call(memory, weapon::SIZE);
        if block.is_null() {
            return false;
        }
        let weapon = Weapon(self.build_weapon.call(memory, block, row, owner, model.kind, weapon::FIRST_SLOT, group));
        weapon.give_to(memory, owner);
        let controller = weapon.0.controller();
        self.link_motion.call(memory, controller, Weapon::motion_link(memory, owner));
        let motion = owner.motion(memory).unwrap_or(motion::IDLE);
        self.set_motion.call(memory, controller, motion.into(), 0.0, owner.motion_frame(memory));
        if !bearing.is_hidden {
            self.tables.show_weapon(memory, weapon.0, true);
        }
        weapon.set_put_away(memory, bearing.is_put_away);
        true
    }
}
