//! Typed reads and writes that cannot fault: a bad pointer reads as zero, and a write to it does nothing.

use super::build::{Addresses, Symbol};
use crate::{Address, Machine};

const LARGEST_VALUE: usize = super::status::SIZE;

#[derive(Clone, Copy, Debug, Default, Eq)]
pub(crate) struct Ptr {
    address: u64,
    /// The game has just passed it to a hook, so it may point anywhere, such as to the stack.
    vouched: bool,
}

impl PartialEq for Ptr {
    fn eq(&self, other: &Self) -> bool {
        self.address == other.address
    }
}

impl Ptr {
    pub(crate) const NULL: Self = Self::new(0);

    /// It is followed only into the image or our own block.
    pub(crate) const fn new(address: u64) -> Self {
        Self { address, vouched: false }
    }

    /// For a hook's argument or a call's result until our callback returns, and for a block that we have allocated.
    pub(crate) fn vouched(address: u64) -> Self {
        Self { address, vouched: address != 0 }
    }

    pub(crate) fn address(self) -> u64 {
        self.address
    }

    /// How far it lies into the `size` bytes from `start`, if it does.
    pub(crate) fn offset_in(self, start: Self, size: u64) -> Option<u64> {
        self.address.checked_sub(start.address).filter(|&offset| offset < size)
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
pub(crate) struct Handle(pub(super) u32);

impl Handle {
    pub(crate) const NULL: Self = Self(0);
}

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

/// A `T` at a fixed offset from one of the game's globals.
#[derive(Clone, Copy)]
pub(crate) struct Global<T>(Symbol, Field<T>);

impl<T> Global<T> {
    pub(super) const fn at(symbol: Symbol) -> Self {
        Self::within(symbol, 0)
    }

    pub(super) const fn within(symbol: Symbol, offset: u64) -> Self {
        Self(symbol, Field::at(offset))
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
    i16 as i16: i16::from, i16::from;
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
    pub(crate) addresses: &'static Addresses,
    pub(super) image: Ptr,
    /// Our one block that the game keeps pointers into. It is null until the hooks are in.
    pub(super) own: Ptr,
}

impl<'a> Memory<'a> {
    pub(crate) fn new(machine: &'a dyn Machine, addresses: &'static Addresses, own: Ptr) -> Self {
        Self { machine, addresses, image: Ptr::new(machine.base()), own }
    }

    /// A zeroed block that is never freed. Each one may take one of the game's 64 handle regions, so keep them few.
    pub(crate) fn allocate(self, length: usize) -> Ptr {
        Ptr::vouched(self.machine.allocate(length))
    }

    pub(super) fn find(self, symbol: Symbol) -> Ptr {
        self.image.plus(self.addresses.global(symbol))
    }

    /// Whether `address` is in the section that has the game's globals and heaps.
    pub(crate) fn is_in_data(self, address: u64) -> bool {
        self.addresses.data.contains(&self.rva_of(address))
    }

    /// Where `address` is in the image.
    pub(crate) fn rva_of(self, address: u64) -> u64 {
        address.wrapping_sub(self.image.address)
    }

    /// Puts `value` where the game can read it, for an argument that it copies at once.
    pub(crate) fn lend<T: Stored>(self, value: T) -> Ptr {
        const { assert!(T::SIZE as u64 <= own::MESSAGE - own::SCRATCH) };
        let scratch = self.own.plus(own::SCRATCH);
        self.set(scratch, Field::at(0), value);
        scratch
    }

    pub(crate) fn get<T: Stored>(self, at: Ptr, field: Field<T>) -> T {
        // Most values are small, and the large buffer would cost more to clear than they do to read.
        let mut small;
        let mut large;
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
        self.allows(at, bytes.len(), 0..self.addresses.image_size.into())
            && self.machine.read(Address(at.address), bytes)
    }

    pub(crate) fn write(self, at: Ptr, bytes: &[u8]) {
        if self.allows(at, bytes.len(), self.addresses.data.clone()) {
            self.machine.write(Address(at.address), bytes);
        }
    }

    pub(crate) fn update<T: Stored>(self, at: Ptr, field: Field<T>, change: impl FnOnce(T) -> T) {
        self.set(at, field, change(self.get(at, field)));
    }

    pub(crate) fn global<T: Stored>(self, Global(symbol, field): Global<T>) -> T {
        self.get(self.find(symbol), field)
    }

    pub(crate) fn set_global<T: Stored>(self, Global(symbol, field): Global<T>, value: T) {
        self.set(self.find(symbol), field, value);
    }

    pub(crate) fn decode(self, Handle(handle): Handle) -> Ptr {
        match self.global(Global::<u64>::within(Symbol::HandleRegions, u64::from(handle >> 25 & 0x3F) * 8)) {
            region if handle == 0 || region == u64::MAX => Ptr::NULL,
            region => Ptr::new(region | u64::from(handle & 0x1FF_FFFF)),
        }
    }

    /// The entries of a list, each of which has the handle of the `next`. It may have no end.
    pub(super) fn list(self, first: Ptr, next: Field<Handle>) -> impl Iterator<Item = Ptr> {
        let entries = std::iter::successors(Some(first), move |&entry| Some(self.decode(self.get(entry, next))));
        entries.take_while(|entry| !entry.is_null())
    }

    fn allows(self, at: Ptr, length: usize, part_of_image: std::ops::Range<u64>) -> bool {
        let within = |start: u64, size: u64| {
            at.address.checked_sub(start).is_some_and(|offset| offset.saturating_add(length as u64) <= size)
        };
        at.vouched
            || within(self.image.address + part_of_image.start, part_of_image.end - part_of_image.start)
            || (!self.own.is_null() && within(self.own.address, own::BYTES as u64))
    }
}

/// The game's strings end in zero.
pub(super) fn text(bytes: &[u8]) -> String {
    let before_zero = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    String::from_utf8_lossy(before_zero).into()
}

/// What lies where in our own block.
pub(crate) mod own {
    pub(crate) const BYTES: usize = 0x3000;
    pub(in crate::game) const SCRATCH: u64 = 0;
    pub(in crate::game) const MESSAGE: u64 = 0x40;
    pub(in crate::game) const MESSAGE_BYTES: usize = 0xC0;
    /// Each clone has the five things that follow.
    pub(in crate::game) const CLONES: [u64; 2] = [0x100, 0x600];
    pub(in crate::game) const PAD: u64 = 0;
    pub(in crate::game) const CHARACTER: u64 = 0x80;
    pub(in crate::game) const STATUS: u64 = 0x200;
    pub(in crate::game) const SPAWN_RECORD: u64 = 0x480;
    pub(in crate::game) const REACTION_TARGET: u64 = 0x4C0;
    /// For the script calls that we make.
    pub(in crate::game) const SCRIPT_ARGUMENTS: u64 = 0xB00;
    pub(in crate::game) const SCRIPT_VECTOR: u64 = 0xB40;
    pub(in crate::game) const SCRIPT_NAME: u64 = 0xB60;
    /// The local player, while the game's own pointer is lent to a clone.
    pub(in crate::game) const REAL_PLAYER: u64 = 0xB80;
    /// Each gauge has a made-up actor, and then its status record.
    pub(in crate::game) const GAUGES: [u64; 2] = [0x1000, 0x2000];
    pub(in crate::game) const GAUGE_STATUS: u64 = 0x9C0;
}

/// One clone's part of our own block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CloneSlot(usize);

impl CloneSlot {
    pub(crate) const ALL: [Self; 2] = [Self(0), Self(1)];

    pub(super) fn part(self, memory: Memory, offset: u64) -> Ptr {
        memory.own.plus(own::CLONES[self.0] + offset)
    }
}
