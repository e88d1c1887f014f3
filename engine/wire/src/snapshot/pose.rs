//! The fields with which every row begins.

use glam::Vec3;

use crate::Stamp;

pub const X: usize = 0;
pub const Y: usize = 1;
pub const Z: usize = 2;
/// From 0 to 255.
pub const FACING: usize = 3;
pub const MOTION: usize = 4;
/// A motion travels as the time at which it began, which does not change while it plays.
pub const START: usize = 5;
pub const ACTION: usize = 6;
pub const POSE_FIELDS: usize = 7;

/// No coordinate is further from 0.
pub const REACH: i32 = 1_000_000;
/// A motion's start travels in steps of 16 ms, which is about a frame.
const START_SHIFT: u32 = 4;

#[derive(Clone, Copy)]
pub struct PoseRow(pub [i32; POSE_FIELDS]);

impl PoseRow {
    #[inline]
    pub fn of(row: &[i32]) -> Self {
        Self(*row.first_chunk().expect("every row starts with a pose"))
    }

    #[inline]
    pub fn motion_start(self) -> Stamp {
        Stamp(self.0[START] << START_SHIFT)
    }

    /// The field for a motion that began `at`.
    #[inline]
    pub fn start_field(at: Stamp) -> i32 {
        let half_a_step = 1 << (START_SHIFT - 1);
        at.0.wrapping_add(half_a_step) >> START_SHIFT
    }

    #[inline]
    pub fn position(self) -> Vec3 {
        vector_from([self.0[X], self.0[Y], self.0[Z]])
    }
}

/// Any numbers give a vector within [`REACH`].
#[inline]
pub fn vector_from(fields: [i32; 3]) -> Vec3 {
    Vec3::from_array(fields.map(|value| value.clamp(-REACH, REACH) as f32))
}
