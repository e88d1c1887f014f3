//! A [`Machine`] in ordinary memory, for running the model on any system.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::{DerefMut, Range};
use std::path::PathBuf;
use std::rc::Rc;

use memmap2::MmapMut;

use crate::{Call, FUNCTIONS, Game, IMAGE_SIZE, Machine, TIMESTAMP, Trap};

type Build = BTreeMap<String, Vec<u8>>;
type Plugin = Rc<dyn Fn(&Game, u32, Call) -> u64>;

type Locator = Box<dyn Fn() -> PathBuf>;

const LOWEST_BASE: u64 = 0x7FF6_0000_0000;
const BASE_ALIGNMENT: u64 = 0x1_0000;
const FIRST_BLOCK: u64 = 0x1F3_4000_0000;
/// Unmapped bytes after each block, so that an overrun faults.
const BLOCK_GAP: u64 = 0x100;
/// A block this large is mapped, as the image is, so that only its touched pages cost anything.
const LARGE_BLOCK: usize = 0x1_0000;

struct Block {
    address: u64,
    bytes: Box<dyn DerefMut<Target = [u8]>>,
}

/// An image, a plugin's blocks and a save file, all of them in this process's memory.
pub struct Native {
    base: u64,
    /// Mapped, so that the pages which are never touched, nearly all, cost nothing under any allocator.
    image: RefCell<MmapMut>,
    blocks: RefCell<Vec<Block>>,
    hooks: RefCell<Vec<u32>>,
    plugin: RefCell<Option<Plugin>>,
    callbacks: RefCell<Option<Plugin>>,
    build: &'static Build,
    save: RefCell<Option<Vec<u8>>>,
    save_path: RefCell<Option<Locator>>,
    trapped: RefCell<Option<(Trap, String)>>,
}

impl Native {
    /// The address of a function of a plugin's that does nothing.
    pub const IDLE_FUNCTION: u64 = 0x7FFA_0000_1000;
    const FIRST_CALLBACK: u64 = 0x7FF8_0000_0000;
    const STEAM_IMPORT: u64 = 0x7FFB_0000_2000;

    /// The seed chooses where the image is relocated to. `build` has the files of the mods.
    pub fn new(seed: u64, build: &'static Build) -> Rc<Self> {
        Rc::new(Self {
            build,
            base: LOWEST_BASE + fastrand::Rng::with_seed(seed).u64(..0x1_0000) * BASE_ALIGNMENT,
            image: RefCell::new(image()),
            blocks: RefCell::default(),
            hooks: RefCell::default(),
            plugin: RefCell::default(),
            callbacks: RefCell::default(),
            save: RefCell::default(),
            save_path: RefCell::default(),
            trapped: RefCell::default(),
        })
    }

    /// From now on the plugin gets the calls to this function.
    pub fn hook(&self, rva: u32) {
        self.hooks.borrow_mut().push(rva);
    }

    /// The plugin reaches an original through [`Game::body`].
    pub fn set_plugin(&self, plugin: Plugin) {
        self.plugin.replace(Some(plugin));
    }

    /// An address outside the image, for a plugin to put in one of the game's tables.
    pub fn plugin_callback(&self, key: u32) -> u64 {
        Self::FIRST_CALLBACK + u64::from(key)
    }

    /// From now on this gets each call to a [`Self::plugin_callback`], with its key.
    pub fn set_callbacks(&self, callbacks: Plugin) {
        self.callbacks.replace(Some(callbacks));
    }

    /// A zeroed block, aligned to 16 bytes and far from the image, as a DLL's memory is.
    pub fn allocate(&self, len: usize) -> u64 {
        let mut blocks = self.blocks.borrow_mut();
        let address = blocks
            .last()
            .map_or(FIRST_BLOCK, |last| (last.address + last.bytes.len() as u64 + BLOCK_GAP).next_multiple_of(16));
        let bytes: Box<dyn DerefMut<Target = [u8]>> = if len < LARGE_BLOCK {
            Box::new(vec![0; len])
        } else {
            Box::new(MmapMut::map_anon(len).expect("there is memory for a block"))
        };
        blocks.push(Block { address, bytes });
        address
    }

    /// The first trap that fired, even if somebody caught its panic.
    pub fn trapped(&self) -> Option<(Trap, String)> {
        self.trapped.borrow().clone()
    }

    /// From now on the save file is on disk, wherever `locate` says at each use.
    pub fn keep_save_at(&self, locate: impl Fn() -> PathBuf + 'static) {
        self.save_path.replace(Some(Box::new(locate)));
    }

    /// The save file, if there is one.
    pub fn save(&self) -> Option<Vec<u8>> {
        match &*self.save_path.borrow() {
            Some(locate) => std::fs::read(locate()).ok(),
            None => self.save.borrow().clone(),
        }
    }

    fn access(&self, address: u64, len: usize, access: impl FnOnce(&mut [u8])) -> bool {
        if let Some(range) = within(self.base, IMAGE_SIZE as usize, address, len) {
            access(&mut self.image.borrow_mut()[range]);
            return true;
        }
        let mut blocks = self.blocks.borrow_mut();
        let Some(index) = blocks.partition_point(|block| block.address <= address).checked_sub(1) else { return false };
        let block = &mut blocks[index];
        let Some(range) = within(block.address, block.bytes.len(), address, len) else { return false };
        access(&mut block.bytes[range]);
        true
    }
}

impl Machine for Native {
    fn base(&self) -> u64 {
        self.base
    }

    fn read(&self, address: u64, bytes: &mut [u8]) -> bool {
        self.access(address, bytes.len(), |memory| bytes.copy_from_slice(memory))
    }

    fn write(&self, address: u64, bytes: &[u8]) -> bool {
        self.access(address, bytes.len(), |memory| memory.copy_from_slice(bytes))
    }

    fn enter(&self, game: &Game, rva: u32, call: Call) -> u64 {
        let hooked = self.hooks.borrow().contains(&rva);
        let plugin = if hooked { self.plugin.borrow().clone() } else { None };
        match plugin {
            Some(plugin) => plugin(game, rva, call),
            None => game.body(rva, call),
        }
    }

    fn enter_plugin(&self, game: &Game, address: u64, call: Call) -> u64 {
        if address == Self::IDLE_FUNCTION {
            return 1;
        }
        let callbacks = self.callbacks.borrow().clone();
        match (callbacks, u32::try_from(address.wrapping_sub(Self::FIRST_CALLBACK))) {
            (Some(callbacks), Ok(key)) => callbacks(game, key, call),
            _ => self.trap(Trap::Fault, &format!("call to {address:#x}, where there is no function")),
        }
    }

    fn steam_import(&self) -> u64 {
        Self::STEAM_IMPORT
    }

    fn read_file(&self, path: &str) -> Option<Vec<u8>> {
        self.build.get(path).cloned()
    }

    fn read_save(&self) -> Option<Vec<u8>> {
        self.save()
    }

    fn write_save(&self, bytes: &[u8]) -> bool {
        if let Some(locate) = &*self.save_path.borrow() {
            return std::fs::write(locate(), bytes).is_ok();
        }
        self.save.replace(Some(bytes.to_vec()));
        true
    }

    fn trap(&self, trap: Trap, detail: &str) -> ! {
        self.trapped.borrow_mut().get_or_insert_with(|| (trap, detail.to_owned()));
        panic!("the stand-in trapped: {trap:?}: {detail}");
    }
}

fn within(start: u64, size: usize, address: u64, len: usize) -> Option<Range<usize>> {
    let from = usize::try_from(address.checked_sub(start)?).ok()?;
    let to = from.checked_add(len)?;
    (to <= size).then_some(from..to)
}

/// The system zeroes an allocation of this size page by page, so only what is touched costs anything.
fn image() -> MmapMut {
    const PE: usize = 0x80;
    const OPTIONAL: usize = PE + 24;
    const AMD64: u16 = 0x8664;
    const OPTIONAL_SIZE: u16 = 0xF0;
    const PE32_PLUS: u16 = 0x20B;

    let mut image = MmapMut::map_anon(IMAGE_SIZE as usize).expect("there is memory for an image");
    let mut put = |at: usize, bytes: &[u8]| image[at..at + bytes.len()].copy_from_slice(bytes);
    put(0, b"MZ");
    put(0x3C, &(PE as u32).to_le_bytes());
    put(PE, b"PE\0\0");
    put(PE + 4, &AMD64.to_le_bytes());
    put(PE + 8, &TIMESTAMP.to_le_bytes());
    put(PE + 20, &OPTIONAL_SIZE.to_le_bytes());
    put(OPTIONAL, &PE32_PLUS.to_le_bytes());
    put(OPTIONAL + 56, &IMAGE_SIZE.to_le_bytes());
    for function in FUNCTIONS {
        for (index, byte) in function.first_bytes.split_whitespace().enumerate() {
            put(function.rva as usize + index, &[u8::from_str_radix(byte, 16).expect("first bytes are hexadecimal")]);
        }
    }
    image
}
