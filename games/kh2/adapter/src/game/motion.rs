//! Motion ids, as Sora has them.

use std::ops::RangeInclusive;

/// Motion time is in these a second.
pub(crate) const FRAMES_PER_SECOND: f32 = 60.0;

pub(crate) const IDLE: u16 = 0;
pub(crate) const RUN: u16 = 2;
pub(crate) const FALL: u16 = 4;
/// The game blends between these. Landings and attacks start at once.
pub(crate) const BLENDED: RangeInclusive<u16> = IDLE..=FALL;
pub(crate) const BLEND_FRAMES: f32 = 8.0;
/// Up to here, a party member can show the player's.
pub(crate) const LAST_LOCOMOTION: u16 = 8;
pub(crate) const DAMAGE: RangeInclusive<u16> = 10..=40;
/// Their shine ends only with the body that the Drive replaces.
pub(crate) const CHANGE_OF_FORM: RangeInclusive<u16> = 52..=53;
pub(crate) const COLLAPSE: u16 = 54;
/// The collapse loops; at this frame the body lies still.
pub(crate) const LYING_FRAME: f32 = 18.0;
pub(crate) const CASTS: RangeInclusive<u16> = 56..=71;
/// From here an id means something else for each character.
pub(crate) const FIRST_PERSONAL: u16 = 96;
/// These may follow themselves, with the same id.
pub(crate) const ATTACKS: RangeInclusive<u16> = 150..=199;
/// From here they belong to Limits and reaction commands.
pub(crate) const FIRST_FOREIGN: u16 = 252;

/// In a pose's action: its motion id belongs to another's set, and means nothing on a copy of this body.
pub(crate) const FOREIGN: u16 = 1;
