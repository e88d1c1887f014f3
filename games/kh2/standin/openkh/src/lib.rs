//! A test double for OpenKH's Mod Manager, from its published behaviour. It shares no code with `kh2-files`.
//!
//! The real patcher passes over most mistakes in a mod without a word. This one stops at each, with a [`Mistake`],
//! unless it is asked to be lenient. It knows only the methods and script commands that our package uses.

mod bar;
mod manager;
mod patcher;
mod script;
mod spawn;

use std::collections::BTreeMap;
use std::sync::LazyLock;

pub use manager::{Manager, Moved, Version, read_folder};
pub use patcher::{Mistake, patch};

/// The contents of a folder, by paths with `/`.
pub type Files = BTreeMap<String, Vec<u8>>;

macro_rules! package_files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../package/", $name)))),*] };
}

/// Our package, with these bytes as its DLL.
pub fn package(dll: &[u8]) -> Files {
    let texts = package_files![
        "mod.yml",
        "hb26/btl.script",
        "hb26/shadows.yml",
        "hb26/knights.yml",
        "hb26/neoshadows.yml",
        "hb38/btl.script",
        "hb38/last-stand.yml"
    ];
    // The package is the same from a checkout that has Windows line ends.
    let texts = texts.into_iter().map(|(name, text)| (name.into(), text.replace("\r\n", "\n").into()));
    texts.chain([("kh2coop.dll".into(), dll.into())]).collect()
}

/// A made-up extraction in one language. Each room has a spawn entry and a map script, and the second a battle script.
pub fn extraction(region: &str) -> Files {
    let script = |text| script::merge(&[], text).expect("the text is sound");
    let garden = vec![
        bar::Entry::new(bar::SPAWN, "m_00", format!("\x02\0\0\0\0\0\0\0{region}")),
        bar::Entry::new(bar::SCRIPT, "map", script("Program 0\nSpawn \"m_00\"")),
    ];
    let boss = bar::Entry::new(bar::SCRIPT, "btl", script("Program 0\nProgram 120\nBattleLevel 70"));
    let station = [garden.clone(), vec![boss]].concat();
    [(26, garden), (38, station)]
        .map(|(room, entries)| (format!("ard/{region}/hb{room}.ard"), bar::write(&entries)))
        .into()
}

/// What a player has who has built our package and nothing else.
pub fn built_package() -> &'static Files {
    static BUILD: LazyLock<Files> = LazyLock::new(|| {
        let mut build = Files::new();
        patch(&package(b"a DLL"), &extraction("us"), &mut build).expect("the package has no mistake");
        build
    });
    &BUILD
}
