//! Typed access to the machine's memory, and handles.

use std::marker::PhantomData;

use glam::Vec3;

use crate::layout::global::HANDLE_REGIONS;
use crate::{Game, IMAGE_SIZE, Trap, functions};

pub(crate) const FREED_FILL: u32 = 0xEFAC_CAFE;

const REGIONS: u64 = 64;
const REGION_BITS: u32 = 25;
const REGION_MASK: u64 = (1 << REGION_BITS) - 1;
const UNUSED_REGION: u64 = u64::MAX;
const HANDLE_MARK: u32 = 1 << 31;

/// A value that is stored as its little-endian bytes.
pub(crate) trait Plain: Copy {
    type Bytes: Default + AsRef<[u8]> + AsMut<[u8]>;
    fn decode(bytes: Self::Bytes) -> Self;
    fn encode(self) -> Self::Bytes;
}

macro_rules! plain_numbers {
    ($($number:ty)*) => {$(
        impl Plain for $number {
            type Bytes = [u8; size_of::<$number>()];
            fn decode(bytes: Self::Bytes) -> Self {
                Self::from_le_bytes(bytes)
            }
            fn encode(self) -> Self::Bytes {
                self.to_le_bytes()
            }
        }
    )*};
}
plain_numbers!(u8 u16 u32 u64 i32 f32);

impl<const N: usize> Plain for [u8; N]
where
    Self: Default,
{
    type Bytes = Self;
    fn decode(bytes: Self) -> Self {
        bytes
    }
    fn encode(self) -> Self {
        self
    }
}

impl Plain for Vec3 {
    type Bytes = [u8; 12];
    fn decode(bytes: Self::Bytes) -> Self {
        let (axes, _) = bytes.as_chunks();
        Self::from_array(std::array::from_fn(|axis| f32::from_le_bytes(axes[axis])))
    }
    fn encode(self) -> Self::Bytes {
        let mut bytes = [0; 12];
        bytes.copy_from_slice(self.to_array().map(f32::to_le_bytes).as_flattened());
        bytes
    }
}

/// A `T` at an offset in some structure.
#[derive(Clone, Copy)]
pub(crate) struct Field<T>(u64, PhantomData<T>);

pub(crate) const fn at<T>(offset: u64) -> Field<T> {
    Field(offset, PhantomData)
}

impl<T> Field<T> {
    /// An element of the array that starts here.
    pub(crate) const fn nth(self, index: u64) -> Self {
        at(self.0 + index * size_of::<T>() as u64)
    }

    pub(crate) const fn of(self, structure: u64) -> u64 {
        structure.wrapping_add(self.0)
    }
}

/// A `T` at an RVA.
#[derive(Clone, Copy)]
pub(crate) struct Global<T>(Field<T>);

pub(crate) const fn rva<T>(rva: u32) -> Global<T> {
    Global(at(rva as u64))
}

impl<T> Global<T> {
    pub(crate) const fn nth(self, index: u64) -> Self {
        Self(self.0.nth(index))
    }
}

impl Game {
    pub(crate) fn address(&self, rva: u32) -> u64 {
        self.base + u64::from(rva)
    }

    pub(crate) fn read(&self, address: u64, bytes: &mut [u8]) {
        if !self.machine.read(address, bytes) {
            self.trap(Trap::Fault, format_args!("read of {} bytes at {address:#x}", bytes.len()));
        }
    }

    pub(crate) fn write(&self, address: u64, bytes: &[u8]) {
        if !self.machine.write(address, bytes) {
            self.trap(Trap::Fault, format_args!("write of {} bytes at {address:#x}", bytes.len()));
        }
    }

    pub(crate) fn fill(&self, address: u64, len: u64, word: u32) {
        self.write(address, &word.to_le_bytes().repeat(len as usize / 4));
    }

    pub(crate) fn get<T: Plain>(&self, structure: u64, field: Field<T>) -> T {
        let mut bytes = T::Bytes::default();
        self.read(field.of(structure), bytes.as_mut());
        T::decode(bytes)
    }

    pub(crate) fn set<T: Plain>(&self, structure: u64, field: Field<T>, value: T) {
        self.write(field.of(structure), value.encode().as_ref());
    }

    pub(crate) fn change<T: Plain>(&self, structure: u64, field: Field<T>, change: impl FnOnce(T) -> T) -> T {
        let value = change(self.get(structure, field));
        self.set(structure, field, value);
        value
    }

    /// Whether any of the mask's bits is set.
    pub(crate) fn has(&self, structure: u64, flags: Field<u32>, mask: u32) -> bool {
        self.get(structure, flags) & mask != 0
    }

    pub(crate) fn raise(&self, structure: u64, flags: Field<u32>, mask: u32) {
        self.change(structure, flags, |flags| flags | mask);
    }

    pub(crate) fn lower(&self, structure: u64, flags: Field<u32>, mask: u32) {
        self.change(structure, flags, |flags| flags & !mask);
    }

    pub(crate) fn global<T: Plain>(&self, global: Global<T>) -> T {
        self.get(self.base, global.0)
    }

    pub(crate) fn set_global<T: Plain>(&self, global: Global<T>, value: T) {
        self.set(self.base, global.0, value);
    }

    /// Puts a position where a function can be pointed at it.
    pub(crate) fn vector(&self, place: u32, position: Vec3) -> u64 {
        let address = self.address(place);
        self.set(address, at(0), position);
        self.set(address, at(0).nth(3), 1.0_f32);
        address
    }

    pub(crate) fn write_handle_regions(&self) {
        for region in 0..REGIONS {
            self.set_global(HANDLE_REGIONS.nth(region), UNUSED_REGION);
        }
        for rva in [0, IMAGE_SIZE / 2, IMAGE_SIZE - 1] {
            self.ptr_to_handle(self.address(rva));
        }
    }

    pub(crate) fn ptr_to_handle(&self, pointer: u64) -> u32 {
        if pointer == 0 {
            return 0;
        }
        let start = pointer & !REGION_MASK;
        let found = (0..REGIONS).find(|&at| [start, UNUSED_REGION].contains(&self.global(HANDLE_REGIONS.nth(at))));
        if let Some(region) = found {
            self.set_global(HANDLE_REGIONS.nth(region), start);
        }
        // With the table full, the handle is published to decode through the first region.
        HANDLE_MARK | (found.unwrap_or(0) << REGION_BITS | pointer & REGION_MASK) as u32
    }

    /// Encodes as the game's other functions do, by a call.
    pub(crate) fn handle(&self, pointer: u64) -> u32 {
        self.call(functions::PTR_TO_HANDLE, &[pointer]) as u32
    }

    pub(crate) fn pointer(&self, handle: u32) -> u64 {
        if handle == 0 {
            return 0;
        }
        let region = u64::from(handle >> REGION_BITS) % REGIONS;
        self.global(HANDLE_REGIONS.nth(region)) | u64::from(handle) & REGION_MASK
    }

    /// The pointer that a field's handle stands for.
    pub(crate) fn follow(&self, structure: u64, handle: Field<u32>) -> u64 {
        self.pointer(self.get(structure, handle))
    }
}
