//! A game on a native machine, and the means to write a small plugin for it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::time::Duration;

use kh2_standin::{Body, Call, Command, FUNCTIONS, Game, Machine, Native, Options, Status, Trap};

pub(crate) const START_ROOM: [u16; 6] = [4, 0x0A, 0, 0, 0, 0];
pub(crate) const GARDEN_FIGHT: [u16; 6] = [4, 0x1A, 1, 0, 40, 0];
pub(crate) const START: u16 = 0x8;
pub(crate) const CROSS: u16 = 0x4000;

pub(crate) const MOTION_CONTROLLER: u64 = 0x158;
pub(crate) const STATUS: u64 = 0x5C0;
pub(crate) const POSITION: u64 = 0x670;
pub(crate) const GROUP: u64 = 0x9E8;
pub(crate) const RECORD: u64 = 0x9F0;
pub(crate) const SORA_RECORD: u64 = 0x9A98B0 + 0x24F0;
pub(crate) const MEMBER_OBJECTS: u64 = 0x2A25300;

type Hook = Rc<dyn Fn(&Inside, Call) -> u64>;

/// What a plugin can reach.
pub(crate) struct Inside<'a> {
    pub(crate) native: &'a Native,
    game: &'a Game,
}

fn rva(name: &str) -> u32 {
    FUNCTIONS.iter().find(|function| function.name == name).expect(name).rva
}

impl Inside<'_> {
    pub(crate) fn at(&self, rva: u64) -> u64 {
        self.native.base() + rva
    }

    pub(crate) fn read<const N: usize>(&self, address: u64) -> [u8; N] {
        let mut bytes = [0; N];
        assert!(self.native.read(address, &mut bytes));
        bytes
    }

    pub(crate) fn pointer(&self, address: u64) -> u64 {
        u64::from_le_bytes(self.read(address))
    }

    pub(crate) fn write(&self, address: u64, bytes: &[u8]) {
        assert!(self.native.write(address, bytes));
    }

    pub(crate) fn block(&self, bytes: &[u8]) -> u64 {
        let block = self.native.allocate(bytes.len());
        self.write(block, bytes);
        block
    }

    pub(crate) fn original(&self, name: &str, call: Call) -> u64 {
        self.game.body(rva(name), call)
    }

    pub(crate) fn call(&self, name: &str, arguments: &[u64]) -> u64 {
        self.original(name, Call::with(arguments))
    }

    /// Calls a function as the game would, through any hook on it.
    pub(crate) fn hooked(&self, name: &str, arguments: &[u64]) -> u64 {
        self.native.enter(self.game, rva(name), Call::with(arguments))
    }

    pub(crate) fn call_address(&self, function: u64, arguments: &[u64]) -> u64 {
        self.game.body((function - self.at(0)) as u32, Call::with(arguments))
    }

    pub(crate) fn method(&self, actor: u64, slot: u64) {
        let class = self.decode(self.word(actor));
        self.call_address(self.pointer(self.pointer(class) + slot), &[class, actor]);
    }

    pub(crate) fn word(&self, address: u64) -> u32 {
        u32::from_le_bytes(self.read(address))
    }

    pub(crate) fn decode(&self, handle: u32) -> u64 {
        if handle == 0 {
            return 0;
        }
        let region = u64::from(handle >> 25 & 0x3F);
        self.pointer(self.at(0x2B0D720 + 8 * region)) | u64::from(handle & 0x1FF_FFFF)
    }

    pub(crate) fn text(&self, address: u64) -> String {
        (address..).map(|at| self.read::<1>(at)[0]).take_while(|&byte| byte != 0).map(char::from).collect()
    }

    /// Spawns an object from a record of the plugin's own.
    pub(crate) fn spawn(&self, object: u32) -> u64 {
        let record = self.native.allocate(0x40);
        self.write(record, &object.to_le_bytes());
        self.call("spawn_record", &[record, 0])
    }

    /// Makes an actor leave without dying.
    pub(crate) fn dismiss(&self, actor: u64) {
        self.write(actor + 0xA08, &[0; 8]);
        self.write(actor + 0x9B8, &[0x10]);
    }
}

pub(crate) struct Rig {
    pub(crate) native: Rc<Native>,
    pub(crate) game: Game,
    hooks: Rc<RefCell<HashMap<u32, Hook>>>,
    /// By key.
    callbacks: Rc<RefCell<Vec<Hook>>>,
    frame: Duration,
}

impl Rig {
    /// Settled in the first room.
    pub(crate) fn new() -> Self {
        Self::with(Options::default(), 60)
    }

    pub(crate) fn with(options: Options, frames_per_second: u32) -> Self {
        let native = Native::new(options.seed, kh2_standin_openkh::built_package());
        Self::on(native.clone(), native, options, frames_per_second)
    }

    pub(crate) fn on(native: Rc<Native>, machine: Rc<dyn Machine>, options: Options, frames_per_second: u32) -> Self {
        let hooks: Rc<RefCell<HashMap<u32, Hook>>> = Rc::default();
        let table = hooks.clone();
        let weak = Rc::downgrade(&native);
        native.set_plugin(Rc::new(move |game, rva, call| {
            let hook = table.borrow()[&rva].clone();
            hook(&Inside { native: &weak.upgrade().unwrap(), game }, call)
        }));
        let callbacks: Rc<RefCell<Vec<Hook>>> = Rc::default();
        let list = callbacks.clone();
        let weak = Rc::downgrade(&native);
        native.set_callbacks(Rc::new(move |game, key, call| {
            let callback = list.borrow()[key as usize].clone();
            callback(&Inside { native: &weak.upgrade().unwrap(), game }, call)
        }));
        let frame = Duration::from_secs(1) / frames_per_second;
        let rig = Self { native, game: Game::new(machine, options), hooks, callbacks, frame };
        rig.until(|status| status.settled);
        rig
    }

    /// One game for each order of the frame and the load, at mixed frame rates.
    pub(crate) fn in_every_order() -> impl Iterator<Item = Self> {
        (0..16).map(|seed| {
            let [hits_first, deletes_first, input_last, spawns_late] = [1, 2, 4, 8].map(|bit| seed & bit != 0);
            let options = Options { seed, hits_first, deletes_first, input_last, spawns_late, ..Options::default() };
            Self::with(options, [60, 30, 144, 10, 120][seed as usize % 5])
        })
    }

    /// In the Garden with the whole pack standing still.
    pub(crate) fn facing_the_pack() -> Self {
        let rig = Self::new();
        rig.game.command(Command::Truce(true));
        rig.warp(GARDEN_FIGHT);
        rig.until(|status| status.enemies.len() == 6);
        rig
    }

    pub(crate) fn inside(&self) -> Inside<'_> {
        Inside { native: &self.native, game: &self.game }
    }

    pub(crate) fn hook(&self, name: &str, hook: impl Fn(&Inside, Call) -> u64 + 'static) {
        self.native.hook(rva(name));
        self.hooks.borrow_mut().insert(rva(name), Rc::new(hook));
    }

    /// The address of a function of the plugin's.
    pub(crate) fn callback(&self, function: impl Fn(&Inside, Call) -> u64 + 'static) -> u64 {
        let mut callbacks = self.callbacks.borrow_mut();
        callbacks.push(Rc::new(function));
        self.native.plugin_callback(callbacks.len() as u32 - 1)
    }

    pub(crate) fn unhook(&self, name: &'static str) {
        self.hook(name, move |inside, call| inside.original(name, call));
    }

    pub(crate) fn status(&self) -> Status {
        self.game.status()
    }

    pub(crate) fn player(&self) -> u64 {
        self.status().player.unwrap().address
    }

    #[track_caller]
    pub(crate) fn body(&self, address: u64) -> Body {
        self.status().others.into_iter().find(|other| other.address == address).unwrap()
    }

    /// The objects of everybody but the player and the enemies, by rising id.
    pub(crate) fn company(&self) -> Vec<u32> {
        let mut objects: Vec<u32> = self.status().others.iter().map(|other| other.object).collect();
        objects.sort_unstable();
        objects
    }

    #[track_caller]
    pub(crate) fn visit(&self, index: usize) -> Status {
        let [world, room] = kh2_standin::TOUR[index];
        self.warp([world, room, 0, 0xFFFF, 0xFFFF, 0xFFFF])
    }

    pub(crate) fn enemy(&self) -> u64 {
        self.status().enemies[0].address
    }

    pub(crate) fn run(&self, seconds: u32) -> Status {
        for _ in 0..Duration::from_secs(seconds.into()).div_duration_f32(self.frame) as u32 {
            self.game.frame(self.frame);
        }
        self.status()
    }

    /// Gives a command the time that a few presses need at the lowest frame rate.
    pub(crate) fn play(&self, command: Command) -> Status {
        self.game.command(command);
        self.run(3)
    }

    #[track_caller]
    pub(crate) fn until(&self, done: impl Fn(&Status) -> bool) -> Status {
        for _ in 0..Duration::from_secs(90).div_duration_f32(self.frame) as u32 {
            self.game.frame(self.frame);
            let status = self.status();
            if done(&status) {
                return status;
            }
        }
        panic!("it never happened: {:#?}", self.status());
    }

    #[track_caller]
    pub(crate) fn travel(&self, command: Command) -> Status {
        let loads = self.status().loads;
        self.game.command(command);
        self.until(|status| status.loads > loads)
    }

    #[track_caller]
    pub(crate) fn warp(&self, location: [u16; 6]) -> Status {
        self.travel(Command::Warp(location))
    }

    /// The mistake, or the seconds after it, must end the game with this trap.
    #[track_caller]
    pub(crate) fn expect<T>(&self, trap: Trap, mistake: impl FnOnce(&Inside) -> T) {
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            mistake(&self.inside());
            self.run(5);
        }));
        assert_eq!(self.native.trapped().map(|(trap, _)| trap), Some(trap));
        assert!(outcome.is_err());
    }
}
