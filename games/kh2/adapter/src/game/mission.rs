//! A forced fight's mission: its file, its counters and gauges, and its timer.

use super::build::Symbol;
use super::memory::{Field, Global, Memory, Ptr};

const CURRENT: Global<Ptr> = Global::at(Symbol::Mission);
const FLAGS: Field<u32> = Field::at(4);
const IS_OVER: u32 = 0x14;
const HEADER: Field<Ptr> = Field::at(8);
const HEADER_BONUS: Field<u8> = Field::at(0xD);
const PATH: Field<[u8; 64]> = Field::at(0x40);

pub(crate) const SLOTS: usize = 3;
const COUNTERS: u64 = 0x160;
const COUNTER_SIZE: u64 = 0x50;
const GAUGES: u64 = 0x250;
const GAUGE_SIZE: u64 = 0x48;
const SLOT_FLAGS: Field<u32> = Field::at(0x18);
const IN_USE: u32 = 1;
const SWITCHED_OFF: u32 = 0x10;
const COUNT: Field<i32> = Field::at(0x38);
const LEVEL: Field<f32> = Field::at(0x38);

const TIMER: Symbol = Symbol::MissionTimer;
const CLOCK: Field<u32> = Field::at(0);
const PAUSE_BITS: Field<u32> = Field::at(4);
const START: Field<u32> = Field::at(8);
const DURATION: Field<u32> = Field::at(0xC);
const STATE: Field<u32> = Field::at(0x14);
const RUNNING: u32 = 2;
const MODE: Field<u8> = Field::at(0x18);
const COUNTS_DOWN: u8 = 1;

const GAME_OVER_STEP: Field<u32> = Field::at(0x10);
const GAME_OVER_MENU: u32 = 6;

/// For `GameOverChoice`.
pub(crate) const CONTINUE: u32 = 2;
/// For `MissionChoice`.
pub(crate) const RETRY: u32 = 3;
pub(crate) const QUIT: u32 = 4;

/// The object is static, and a retry uses it again. Its header is freed in a load, so use it only while a room is played.
#[derive(Clone, Copy)]
pub(crate) struct Mission(Ptr);

impl Mission {
    /// One that has neither ended nor failed.
    pub(crate) fn running(memory: Memory) -> Option<Self> {
        let mission = memory.global(CURRENT);
        (!mission.is_null() && memory.get(mission, FLAGS) & IS_OVER == 0).then_some(Self(mission))
    }

    /// It may have ended or failed.
    pub(crate) fn exists(memory: Memory) -> bool {
        !memory.global(CURRENT).is_null()
    }

    /// Its file's, in capitals, without the folder, which is the language's.
    pub(crate) fn name(self, memory: Memory) -> String {
        let path = super::memory::text(&memory.get(self.0, PATH));
        let file = path.rsplit('/').next().unwrap_or_default();
        file.split('.').next().unwrap_or_default().to_ascii_uppercase()
    }

    /// The Get Bonus that its ending pays; 0 for none.
    pub(crate) fn bonus(self, memory: Memory) -> u8 {
        memory.get(memory.get(self.0, HEADER), HEADER_BONUS)
    }

    pub(crate) fn cancel_bonus(self, memory: Memory) {
        memory.set(memory.get(self.0, HEADER), HEADER_BONUS, 0);
    }

    pub(crate) fn counters(self, memory: Memory) -> [Option<i32>; SLOTS] {
        self.slots(memory, COUNTERS, COUNTER_SIZE).map(|slot| Some(memory.get(slot?, COUNT)))
    }

    pub(crate) fn gauges(self, memory: Memory) -> [Option<f32>; SLOTS] {
        self.slots(memory, GAUGES, GAUGE_SIZE).map(|slot| Some(memory.get(slot?, LEVEL)))
    }

    /// Those that are in use.
    fn slots(self, memory: Memory, first: u64, size: u64) -> [Option<Ptr>; SLOTS] {
        std::array::from_fn(|index| {
            let slot = self.0.plus(first + size * index as u64);
            (memory.get(slot, SLOT_FLAGS) & (IN_USE | SWITCHED_OFF) == IN_USE).then_some(slot)
        })
    }
}

/// The mission's timer while it runs. Moving one that is paused would run it down to 0.
#[derive(Clone, Copy)]
pub(crate) struct Timer(Ptr);

impl Timer {
    pub(crate) fn running(memory: Memory) -> Option<Self> {
        let timer = memory.find(TIMER);
        (memory.get(timer, STATE) == RUNNING && memory.get(timer, PAUSE_BITS) == 0).then_some(Self(timer))
    }

    /// In frames, as all here is.
    pub(crate) fn clock(self, memory: Memory) -> u32 {
        memory.get(self.0, CLOCK)
    }

    pub(crate) fn elapsed(self, memory: Memory) -> u32 {
        self.clock(memory).wrapping_sub(memory.get(self.0, START))
    }

    pub(crate) fn set_elapsed(self, memory: Memory, frames: u32) {
        memory.set(self.0, START, self.clock(memory).wrapping_sub(frames));
    }

    pub(crate) fn duration(self, memory: Memory) -> u32 {
        memory.get(self.0, DURATION)
    }

    pub(crate) fn counts_down(self, memory: Memory) -> bool {
        memory.get(self.0, MODE) == COUNTS_DOWN
    }
}

impl Memory<'_> {
    /// Game Over waits for the player's choice.
    pub(crate) fn shows_game_over_menu(self) -> bool {
        self.get(self.global(super::field::GAME_OVER), GAME_OVER_STEP) == GAME_OVER_MENU
    }
}
