//! The KH2 adapter on the stand-in's model, in this process.

use std::cell::{Cell, OnceCell};
use std::ffi::CStr;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use coop_sim::{ChaosGame, SimGame};
use fastrand::Rng;
use kh2_adapter::{
    Address, Body, Call, Capability, Choices, Content, Function, Kh2, MODULE_NAME, Machine, MachineError, Program,
    Roster, Verified, verify,
};
use kh2_files::{ENCOUNTERS, SceneGift};
use kh2_standin::{CROSS, Command, Game, Machine as _, Native, Options, STEAM_USER, Status};
use kh2_standin_openkh::built_package;

use crate::kh2_tour::BODY_CAPABILITIES;

type Plugin = Rc<dyn Fn(&Game, u32, kh2_standin::Call) -> u64>;
type Watcher = OnceCell<Box<dyn Fn()>>;

/// A stand-in, and what has been done to it from outside.
pub struct StandIn {
    pub native: Rc<Native>,
    pub game: Game,
    /// Counts a plugin's writes and hooks.
    pub changes: Rc<Cell<u64>>,
    /// When set, a plugin's next call of this function panics.
    pub planted_panic: Rc<Cell<Option<Function>>>,
    /// When set, it runs whenever a plugin reads the game, calls it or allocates, which is where the game could crash.
    pub watcher: Rc<Watcher>,
}

impl StandIn {
    pub fn new(options: Options) -> Self {
        Self::on(Native::new(options.seed, built_package()), options)
    }

    pub fn on(native: Rc<Native>, options: Options) -> Self {
        let game = Game::new(native.clone(), options);
        Self { game, native, changes: Rc::default(), planted_panic: Rc::default(), watcher: Rc::default() }
    }

    pub fn machine(&self) -> Bridge<'_> {
        let Self { native, game, changes, planted_panic, watcher } = self;
        Bridge { native, game, changes, planted_panic, watcher }
    }

    /// Sends the hooks that `kh2` will install to it.
    pub fn serve(&self, kh2: Arc<Kh2>) {
        let for_scripts = kh2.clone();
        self.serve_with(move |machine, function, call| kh2.on_hook(machine, function, call));
        self.serve_scripts_with(move |machine, key, call| for_scripts.on_script_call(machine, key, call));
    }

    pub fn serve_with(&self, on_hook: impl Fn(&dyn Machine, Function, Call) -> u64 + 'static) {
        self.native.set_plugin(self.bridged(move |machine, rva, call| {
            on_hook(machine, Function::at(rva).expect("only the adapter hooks"), call)
        }));
    }

    pub fn serve_scripts_with(&self, on_call: impl Fn(&dyn Machine, u16, Call) -> u64 + 'static) {
        self.native.set_callbacks(self.bridged(move |machine, key, call| on_call(machine, key as u16, call)));
    }

    fn bridged(&self, handler: impl Fn(&dyn Machine, u32, Call) -> u64 + 'static) -> Plugin {
        let native = Rc::downgrade(&self.native);
        let changes = self.changes.clone();
        let planted_panic = self.planted_panic.clone();
        let watcher = self.watcher.clone();
        Rc::new(move |game, number, call| {
            let native = native.upgrade().expect("the machine is making this call");
            let call = Call { int: call.int, float: call.float, return_address: native.base() + u64::from(call.from) };
            let bridge =
                Bridge { native: &native, game, changes: &changes, planted_panic: &planted_panic, watcher: &watcher };
            handler(&bridge, number, call)
        })
    }

    /// Panics if a trap fires, even one that the adapter's guards have swallowed.
    pub fn frame(&self, dt: Duration) {
        self.game.frame(dt);
        assert_eq!(self.native.trapped(), None, "a trap fired");
    }
}

/// The stand-in as the adapter's [`Machine`].
pub struct Bridge<'a> {
    native: &'a Native,
    game: &'a Game,
    changes: &'a Cell<u64>,
    planted_panic: &'a Cell<Option<Function>>,
    watcher: &'a Watcher,
}

impl Bridge<'_> {
    fn let_the_watcher_look(&self) {
        if let Some(watcher) = self.watcher.get() {
            watcher();
        }
    }
}

impl Machine for Bridge<'_> {
    fn base(&self) -> u64 {
        self.native.base()
    }

    fn read(&self, address: Address, bytes: &mut [u8]) -> bool {
        self.let_the_watcher_look();
        self.native.read(address.get(), bytes)
    }

    fn write(&self, address: Address, bytes: &[u8]) -> bool {
        self.changes.update(|count| count + 1);
        self.native.write(address.get(), bytes)
    }

    fn allocate(&self, length: usize) -> u64 {
        self.let_the_watcher_look();
        self.native.allocate(length as _)
    }

    fn hook(&self, function: Verified) -> Result<(), MachineError> {
        self.changes.update(|count| count + 1);
        self.native.hook(function.rva());
        Ok(())
    }

    fn script_callback(&self, key: u16) -> Result<u64, MachineError> {
        Ok(self.native.plugin_callback(key.into()))
    }

    fn call(&self, function: Verified, call: Call) -> u64 {
        self.let_the_watcher_look();
        if self.planted_panic.get().is_some_and(|planted| planted.rva() == function.rva()) {
            self.planted_panic.set(None);
            panic!("a planted panic");
        }
        self.game.body(function.rva(), kh2_standin::Call { int: call.int, float: call.float, from: 0 })
    }

    fn steam_interface(&self, finder: u64, version: &CStr) -> Result<u64, MachineError> {
        let found = || self.game.find_steam_interface(STEAM_USER, version.to_bytes());
        (finder == self.native.steam_import())
            .then(found)
            .ok_or_else(|| MachineError::new("The import is not Steam's."))
    }

    fn mute(&self, slot: Address) -> Result<(), MachineError> {
        let written = self.write(slot, &Native::IDLE_FUNCTION.to_le_bytes());
        written.then_some(()).ok_or_else(|| MachineError::new("There is no such slot."))
    }
}

pub struct SimKh2 {
    pub stand_in: StandIn,
    pub kh2: Arc<Kh2>,
    options: Options,
    choices: Choices,
    clock: Duration,
    /// The player picks Continue at a Game Over.
    continues: bool,
    /// What the shell keeps beside the last save.
    saved_gifts: Vec<SceneGift>,
}

impl SimKh2 {
    /// A player who fights whatever comes. The seed picks the roster, the body and the stand-in's order of work.
    pub fn new(seed: u64) -> Self {
        let rosters = [Roster::Party, Roster::Trio, Roster::Everywhere, Roster::Everywhere];
        let mut rng = Rng::with_seed(seed);
        let choices =
            Choices { roster: rosters[rng.usize(..rosters.len())], body: any_body(&mut rng), ..Choices::default() };
        let game = Self::with(Self::orders(seed), choices, &[]);
        game.command(Command::Fight);
        game
    }

    /// The same with the default roster. Some have a capability off, or a game that refuses a second body or twin.
    pub fn with_bodies(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let choices = Choices { body: any_body(&mut rng), ..Choices::default() };
        let options =
            Options { second_spawn_refused: rng.u8(..8) == 0, second_twin_fails: rng.bool(), ..Self::orders(seed) };
        let off = rng.choice(BODY_CAPABILITIES).filter(|_| rng.u8(..3) == 0);
        let game = Self { continues: true, ..Self::with(options, choices, off.as_slice()) };
        game.command(Command::Fight);
        game
    }

    /// One way to answer the open questions about the game's order of work.
    pub fn orders(seed: u64) -> Options {
        let [hits_first, deletes_first, input_last, spawns_late, _, _, scenes_end_in_place, continue_rewinds] =
            std::array::from_fn(|bit| seed >> bit & 1 == 1);
        let frame = Options { seed, hits_first, deletes_first, input_last, ..Options::default() };
        Options { spawns_late, scenes_end_in_place, continue_rewinds, ..frame }.with_inferences(seed ^ seed << 8)
    }

    pub fn with(options: Options, choices: Choices, off: &[Capability]) -> Self {
        Self::with_content(options, choices, off, all_content())
    }

    pub fn with_content(options: Options, choices: Choices, off: &[Capability], content: Content) -> Self {
        Self::on(Native::new(options.seed, built_package()), options, choices, off, content)
    }

    /// The same PC after a crash: at the title screen, with nothing but its save file.
    pub fn restarted(&self) -> Self {
        let native = Native::new(self.options.seed + 1, built_package());
        self.stand_in.native.save().inspect(|file| _ = native.write_save(file));
        Self::on(native, Options { title: true, ..self.options.clone() }, self.choices, &[], all_content())
    }

    fn on(native: Rc<Native>, options: Options, choices: Choices, off: &[Capability], content: Content) -> Self {
        let stand_in = StandIn::on(native, options.clone());
        let program = Program { file_name: MODULE_NAME, sha256: "stand-in", trusted_sha256: Some("stand-in") };
        let mut capabilities = verify(&stand_in.machine(), program);
        for &capability in off.iter() {
            capabilities.turn_off(capability, "A test turned it off.");
        }
        let kh2 = Arc::new(Kh2::new(capabilities, choices, content));
        stand_in.serve(kh2.clone());
        kh2.install(&stand_in.machine());
        Self { stand_in, kh2, options, choices, clock: Duration::ZERO, continues: false, saved_gifts: Vec::new() }
    }

    /// From now on the player picks Continue at a Game Over.
    pub fn continuing(self) -> Self {
        Self { continues: true, ..self }
    }

    pub fn command(&self, command: Command) {
        self.stand_in.game.command(command);
    }

    pub fn status(&self) -> Status {
        self.stand_in.game.status()
    }
}

/// Half are Sora.
fn any_body(rng: &mut Rng) -> Body {
    [Body::Sora, Body::Sora, Body::Sora, Body::Roxas, Body::Roxas, Body::Riku][rng.usize(..6)]
}

/// Our encounters, and the stand-in's boss in the table of fights.
pub fn all_content() -> Content {
    Content {
        tiers: ENCOUNTERS.map(|it| it.tier).into(),
        mods: Vec::new(),
        fights: vec![crate::kh2_chapter::boss_row()],
    }
}

impl SimGame for SimKh2 {
    const FIGHT_LENGTH: Duration = Duration::from_secs(15);

    /// The game's frame, and then the start of the callback before its next.
    fn step(&mut self, dt: Duration) {
        let is_new_second = (self.clock + dt).as_secs() > self.clock.as_secs();
        if self.continues && is_new_second && self.status().game_over {
            self.command(Command::Press(CROSS));
        }
        self.clock += dt;
        self.stand_in.frame(dt);
        self.kh2.begin_frame(&self.stand_in.machine(), self.clock);
        if let Some(block) = self.kh2.take_written_save() {
            self.saved_gifts = self.kh2.scene_gifts();
            self.kh2.confirm_save(&block, &self.stand_in.native.save().unwrap_or_default());
        }
        assert!(!self.kh2.take_panic(), "the adapter panicked");
    }

    fn set_truce(&mut self, truce: bool) {
        self.command(Command::Truce(truce));
    }

    /// Drops and EXP are the game's own, and its bots open no chests.
    fn rewards_stored(&self) -> u64 {
        0
    }
}

/// What a PC has between two starts of the game.
#[derive(Clone)]
pub struct Kh2Files {
    options: Options,
    choices: Choices,
    continues: bool,
    save: Option<Vec<u8>>,
    gifts: Vec<SceneGift>,
}

impl ChaosGame for SimKh2 {
    type Files = Kh2Files;

    fn files(&self) -> Kh2Files {
        let save = self.stand_in.native.save();
        let gifts = self.saved_gifts.clone();
        Kh2Files { options: self.options.clone(), choices: self.choices, continues: self.continues, save, gifts }
    }

    /// The player loads their save, or with none begins a new game.
    fn start(seed: u64, files: Kh2Files) -> Self {
        let native = Native::new(seed, built_package());
        let title = files.save.is_some_and(|save| native.write_save(&save));
        let game = Self::on(native, Options { seed, title, ..files.options }, files.choices, &[], all_content());
        game.kh2.set_scene_gifts(&files.gifts);
        let game = Self { continues: files.continues, saved_gifts: files.gifts, ..game };
        if title {
            game.command(Command::Load);
        }
        game.command(Command::Fight);
        game
    }
}

coop_sim::delegate_game!(SimKh2, |game| game.kh2.seam(&game.stand_in.machine()));
