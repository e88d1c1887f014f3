//! Typed reads and writes that cannot fault: a bad pointer reads as zero, and a write to it does nothing.

use super::table::{DATA, HANDLE_REGIONS, IMAGE_SIZE};
use crate::{Address, Machine};

/// Our one block of memory that the game is shown.
pub(crate) const OWN_BYTES: usize = 0x1000;
const LARGEST_VALUE: usize = super::layout::status::SIZE;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ptr {
    pub(crate) address: u64,
    /// The game has just passed it to a hook, so it may point anywhere, such as to the stack.
    vouched: bool,
}

impl Ptr {
    pub(crate) const NULL: Self = Self::new(0);

    /// It is followed only into the image or our own block.
    pub(crate) const fn new(address: u64) -> Self {
        Self { address, vouched: false }
    }

    /// For a hook's argument or a call's result, and only until our callback returns.
    pub(crate) fn argument(address: u64) -> Self {
        Self { address, vouched: address != 0 }
    }

    pub(crate) fn is_null(self) -> bool {
        self.address == 0
    }

    pub(crate) fn plus(self, offset: u64) -> Self {
        Self { address: self.address.wrapping_add(offset), ..self }
    }
}

/// The game's 32-bit form of a pointer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Handle(pub(crate) u32);

/// A `T` at a fixed offset.
#[derive(Clone, Copy)]
pub(crate) struct Field<T>(u64, std::marker::PhantomData<T>);

impl<T> Field<T> {
    pub(crate) const fn at(offset: u64) -> Self {
        Self(offset, std::marker::PhantomData)
    }

    pub(crate) fn of(self, base: Ptr) -> Ptr {
        base.plus(self.0)
    }
}

/// For a copy that we hold, which must be long enough.
impl<T: Stored> Field<T> {
    pub(crate) fn read(self, copy: &[u8]) -> T {
        T::load(&copy[self.0 as usize..][..T::SIZE])
    }

    pub(crate) fn write(self, copy: &mut [u8], value: T) {
        value.store(&mut copy[self.0 as usize..][..T::SIZE]);
    }
}

/// A value as the game stores it.
pub(crate) trait Stored: Copy {
    const SIZE: usize;
    fn load(bytes: &[u8]) -> Self;
    fn store(self, bytes: &mut [u8]);
}

macro_rules! stored {
    ($($type:ty as $raw:ty: $load:expr, $store:expr;)*) => {$(
        impl Stored for $type {
            const SIZE: usize = size_of::<$raw>();

            fn load(bytes: &[u8]) -> Self {
                $load(<$raw>::from_le_bytes(bytes.try_into().unwrap_or_default()))
            }

            fn store(self, bytes: &mut [u8]) {
                bytes.copy_from_slice(&<$raw>::to_le_bytes($store(self)));
            }
        }
    )*};
}

stored! {
    u8 as u8: u8::from, u8::from;
    u16 as u16: u16::from, u16::from;
    u32 as u32: u32::from, u32::from;
    i32 as i32: i32::from, i32::from;
    u64 as u64: u64::from, u64::from;
    f32 as f32: f32::from, f32::from;
    Ptr as u64: Ptr::new, |it: Ptr| it.address;
    Handle as u32: Handle, |it: Handle| it.0;
}

impl<T: Stored, const N: usize> Stored for [T; N] {
    const SIZE: usize = T::SIZE * N;

    fn load(bytes: &[u8]) -> Self {
        std::array::from_fn(|index| T::load(&bytes[index * T::SIZE..][..T::SIZE]))
    }

    fn store(self, bytes: &mut [u8]) {
        for (value, bytes) in self.into_iter().zip(bytes.chunks_mut(T::SIZE)) {
            value.store(bytes);
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Memory<'a> {
    pub(crate) machine: &'a dyn Machine,
    pub(crate) image: Ptr,
    /// Null until something needs it.
    pub(crate) own: Ptr,
}

impl<'a> Memory<'a> {
    pub(crate) fn new(machine: &'a dyn Machine, own: Ptr) -> Self {
        Self { machine, image: Ptr::new(machine.base()), own }
    }

    pub(crate) fn get<T: Stored>(self, at: Ptr, field: Field<T>) -> T {
        // Most values are small, and the large buffer would cost more to clear than they do to read.
        let (mut small, mut large);
        let bytes = if T::SIZE <= 32 {
            small = [0; 32];
            &mut small[..T::SIZE]
        } else {
            large = [0; LARGEST_VALUE];
            &mut large[..T::SIZE]
        };
        if !self.read(at.plus(field.0), bytes) {
            bytes.fill(0);
        }
        T::load(bytes)
    }

    pub(crate) fn set<T: Stored>(self, at: Ptr, field: Field<T>, value: T) {
        let bytes = &mut [0; LARGEST_VALUE][..T::SIZE];
        value.store(bytes);
        self.write(at.plus(field.0), bytes);
    }

    /// For more than a field can hold. False if they could not be read.
    pub(crate) fn read(self, at: Ptr, bytes: &mut [u8]) -> bool {
        self.allows(at, bytes.len(), 0..IMAGE_SIZE.into()) && self.machine.read(Address(at.address), bytes)
    }

    /// A copy of the save block at `at`, all zero if it cannot be read.
    pub(crate) fn read_block(self, at: Ptr) -> Vec<u8> {
        let mut block = vec![0; super::layout::save::SIZE];
        self.read(at, &mut block);
        block
    }

    /// Has `edit` change a copy of the save block at `at`, and writes that back.
    pub(crate) fn edit_block(self, at: Ptr, edit: impl FnOnce(&mut [u8])) {
        let mut block = vec![0; super::layout::save::SIZE];
        if self.read(at, &mut block) {
            edit(&mut block);
            self.write(at, &block);
        }
    }

    pub(crate) fn write(self, at: Ptr, bytes: &[u8]) {
        if self.allows(at, bytes.len(), DATA) {
            self.machine.write(Address(at.address), bytes);
        }
    }

    pub(crate) fn update<T: Stored>(self, at: Ptr, field: Field<T>, change: impl FnOnce(T) -> T) {
        self.set(at, field, change(self.get(at, field)));
    }

    pub(crate) fn global<T: Stored>(self, field: Field<T>) -> T {
        self.get(self.image, field)
    }

    pub(crate) fn decode(self, Handle(handle): Handle) -> Ptr {
        match self.get(self.image.plus(u64::from(handle >> 25 & 0x3F) * 8), HANDLE_REGIONS) {
            region if handle == 0 || region == u64::MAX => Ptr::NULL,
            region => Ptr::new(region | u64::from(handle & 0x1FF_FFFF)),
        }
    }

    fn allows(self, at: Ptr, length: usize, part_of_image: std::ops::Range<u64>) -> bool {
        let within = |start: u64, size: u64| {
            at.address.checked_sub(start).is_some_and(|offset| offset.saturating_add(length as u64) <= size)
        };
        at.vouched
            || within(self.image.address + part_of_image.start, part_of_image.end - part_of_image.start)
            || (!self.own.is_null() && within(self.own.address, OWN_BYTES as u64))
    }
}

/// What lies where in our own block.
pub(crate) mod own {
    /// For arguments that the game copies at once.
    pub(crate) const SCRATCH: u64 = 0;
    pub(crate) const MESSAGE: u64 = 0x40;
    pub(crate) const MESSAGE_BYTES: usize = 0xC0;
    /// Each clone has a pad, then a character record, then a status record.
    pub(crate) const CLONES: [u64; 2] = [0x100, 0x600];
    pub(crate) const CHARACTER: u64 = 0x80;
    pub(crate) const STATUS: u64 = 0x200;
}
