//! How scripts call the game: banks of entries, each a function that takes tagged words and answers in the first.
//!
//! The banks are writable, so an entry can be pointed at us with no change to the game's code.

use super::actor::Actor;
use super::build::Symbol;
use super::functions::PointerToHandle;
use super::handle::{enter, pointer_type};
use super::memory::{Field, Global, Handle, Memory, Ptr, own};
use super::script_calls::{MAX_ARGUMENTS, ScriptCall};
use super::status::Status;
use crate::{Call, Verified};

const BANKS: Symbol = Symbol::ScriptBanks;
const ENTRY_SIZE: u64 = 16;
const FUNCTION: Field<u64> = Field::at(0);
const FLAGS: Field<u32> = Field::at(8);
const ARGUMENT_COUNT: u32 = 0xFFFF;
const ANSWERS: u32 = 1 << 30;

const INT_TAG: u32 = 0x544E_4940;
const FLOAT_TAG: u32 = 0x544C_4640;
const HANDLE_TAG: u32 = 0x5244_4140;
/// As a float, anything less would be too small to mean anything.
const LEAST_FLOAT_BITS: u32 = 1 << 23;

/// In whatever an actor argument points to, which may be the actor itself.
const ACTOR_OF_ARGUMENT: Field<Handle> = Field::at(4);
const RUNNING_THREAD: Global<Ptr> = Global::at(Symbol::RunningThread);
const THREAD_OWNER: Field<Ptr> = Field::at(0x60);

pub(crate) const NAME_BYTES: usize = 32;

pub(crate) const DAMAGE_EVENT: u32 = 6;
/// A motion's frames raise these, and scripts answer with effects, attacks and grabs.
pub(crate) const MOTION_EVENTS: [u32; 2] = [0x10, 0x11];

/// The actor whose script is running just now. It is null if none is.
pub(crate) fn running_owner(memory: Memory) -> Actor {
    Thread(memory.global(RUNNING_THREAD)).owner(memory)
}

pointer_type!(Thread);

impl Thread {
    /// It is null for a mission's or a Limit's.
    pub(crate) fn owner(self, memory: Memory) -> Actor {
        Actor(memory.get(self.0, THREAD_OWNER))
    }
}

/// One argument or answer: a value, and above it a tag.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Word(u64);

/// Making one.
impl Word {
    pub(crate) fn int(value: i32) -> Self {
        Self::tagged(INT_TAG, value as u32)
    }

    pub(crate) fn float(value: f32) -> Self {
        Self::tagged(FLOAT_TAG, value.to_bits())
    }

    pub(crate) fn handle(handle: Handle) -> Self {
        Self::tagged(HANDLE_TAG, handle.0)
    }

    pub(crate) fn actor(memory: Memory, actor: Actor) -> Self {
        Self::handle(actor.handle(memory))
    }

    fn tagged(tag: u32, value: u32) -> Self {
        Self(u64::from(tag) << 32 | u64::from(value))
    }
}

/// Reading one.
impl Word {
    pub(crate) fn as_int(self) -> i32 {
        self.0 as i32
    }

    pub(crate) fn as_float(self) -> f32 {
        f32::from_bits(self.0 as u32)
    }

    pub(crate) fn as_handle(self) -> Handle {
        Handle(self.0 as u32)
    }

    /// A value from a script's own memory has no tag, and is judged by its size.
    pub(crate) fn is_float(self) -> bool {
        match (self.0 >> 32) as u32 {
            FLOAT_TAG => true,
            INT_TAG => false,
            _ => self.0 as u32 >= LEAST_FLOAT_BITS,
        }
    }

    /// One with no tag is taken for a handle if it points into the game's data.
    pub(crate) fn is_handle(self, memory: Memory) -> bool {
        match (self.0 >> 32) as u32 {
            HANDLE_TAG => true,
            INT_TAG | FLOAT_TAG => false,
            _ => self.as_int() < 0 && memory.is_in_data(self.pointer(memory).address()),
        }
    }

    pub(crate) fn as_actor(self, memory: Memory) -> Actor {
        Actor(memory.decode(memory.get(self.pointer(memory), ACTOR_OF_ARGUMENT)))
    }

    pub(crate) fn as_status(self, memory: Memory) -> Status {
        Status(self.pointer(memory))
    }

    pub(crate) fn as_vector(self, memory: Memory) -> [f32; 4] {
        memory.get(self.pointer(memory), Field::at(0))
    }

    pub(crate) fn as_name(self, memory: Memory) -> String {
        super::memory::text(&memory.get(self.pointer(memory), Field::<[u8; NAME_BYTES]>::at(0)))
    }

    fn pointer(self, memory: Memory) -> Ptr {
        memory.decode(self.as_handle())
    }
}

/// Words that point to something. Each vector or name takes the place of the last.
impl PointerToHandle {
    pub(crate) fn status(self, memory: Memory, status: Status) -> Word {
        Word::handle(self.call(memory, status.0))
    }

    pub(crate) fn vector(self, memory: Memory, vector: [f32; 4]) -> Word {
        let copy = memory.own.plus(own::SCRIPT_VECTOR);
        memory.set(copy, Field::at(0), vector);
        Word::handle(self.call(memory, copy))
    }

    pub(crate) fn name(self, memory: Memory, name: &[u8]) -> Word {
        let copy = memory.own.plus(own::SCRIPT_NAME);
        memory.write(copy, &[0; NAME_BYTES]);
        memory.write(copy, &name[..name.len().min(NAME_BYTES - 1)]);
        Word::handle(self.call(memory, copy))
    }
}

pointer_type! {
    /// What a script has passed to a call. The call's answer replaces the first word.
    Arguments
}

impl Arguments {
    pub(crate) fn get(self, memory: Memory, index: usize) -> Word {
        Word(memory.get(self.0, Field::at(8 * index as u64)))
    }

    /// Those beyond the call's own are zero.
    pub(crate) fn all(self, memory: Memory, call: ScriptCall) -> [Word; MAX_ARGUMENTS] {
        let mut bytes = [0; 8 * MAX_ARGUMENTS];
        memory.read(self.0, &mut bytes[..8 * call.arguments().len()]);
        let (words, _) = bytes.as_chunks();
        std::array::from_fn(|index| Word(u64::from_le_bytes(words[index])))
    }

    pub(crate) fn answer(self, memory: Memory, word: Word) {
        memory.set(self.0, Field::at(0), word.0);
    }
}

/// The game's own function for each call whose entry is as published.
pub(crate) struct Scripts(Vec<Option<Verified>>);

impl Scripts {
    /// Call it before any entry is pointed at us.
    pub(crate) fn read(memory: Memory) -> Self {
        Self(ScriptCall::ALL.iter().map(|&call| verify(memory, call)).collect())
    }

    pub(crate) fn original(&self, call: ScriptCall) -> Option<Verified> {
        self.0[call as usize]
    }

    /// From now on scripts that make `call` reach the function at `address`.
    pub(crate) fn redirect(&self, memory: Memory, call: ScriptCall, address: u64) {
        memory.set(entry(memory, call), FUNCTION, address);
    }

    /// Whether its entry leads out of the game's code.
    pub(crate) fn is_redirected(&self, memory: Memory, call: ScriptCall) -> bool {
        self.original(call).is_some() && verify(memory, call).is_none()
    }

    /// Runs the game's own function, past any feature of ours, and returns its answer.
    pub(crate) fn run(&self, memory: Memory, call: ScriptCall, words: &[Word]) -> Option<Word> {
        assert_eq!(words.len(), call.arguments().len(), "{call:?} takes another number of arguments");
        let function = self.original(call)?;
        let arguments = Arguments(memory.own.plus(own::SCRIPT_ARGUMENTS));
        let padded: [u64; MAX_ARGUMENTS] = std::array::from_fn(|index| words.get(index).map_or(0, |word| word.0));
        memory.set(arguments.0, Field::at(0), padded);
        let mut registers = Call::default();
        registers.int[0] = arguments.0.address();
        enter(memory, function, registers);
        Some(arguments.get(memory, 0))
    }
}

fn entry(memory: Memory, call: ScriptCall) -> Ptr {
    let (bank, index) = call.number();
    memory.global(Global::<Ptr>::within(BANKS, 8 * u64::from(bank))).plus(ENTRY_SIZE * u64::from(index))
}

/// Another mod may have taken the entry, and then it points outside the game's code.
fn verify(memory: Memory, call: ScriptCall) -> Option<Verified> {
    let entry = entry(memory, call);
    let flags = memory.get(entry, FLAGS);
    let rva = memory.rva_of(memory.get(entry, FUNCTION));
    let has_its_shape = (flags & ARGUMENT_COUNT) as usize == call.arguments().len()
        && (flags & ANSWERS != 0) == call.answer().is_some();
    (has_its_shape && memory.addresses.code.contains(&rva)).then_some(Verified::unlisted(rva))
}
