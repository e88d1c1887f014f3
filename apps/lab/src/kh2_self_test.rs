//! A player who does what "Test co-op on this PC" asks. The in-process tests and the Wine tests share it.

use kh2_adapter::{Capability, TestStep};
use kh2_standin::{Command, FIRE, Flaw, KEYBLADES, Options, Status};

const START: [u16; 2] = [4, 0x0A];
/// It leads to a room whose enemies come only when they are approached.
const DOOR_TO_THE_HALL: usize = 1;

/// Each flaw that only the test can find, with the capability that it breaks.
pub const PLANTED: [(Flaw, Capability); 5] = [
    (Flaw::NoSpellsForClones, Capability::Spells),
    (Flaw::NoAttacksForClones, Capability::Attacks),
    (Flaw::GaugesReadTheList, Capability::Gauges),
    (Flaw::ClonesStayInView, Capability::Hiding),
    (Flaw::FixedEffectPool, Capability::EffectPool),
];

/// Its enemies last until the echo has hit them too.
pub fn options(flaw: Option<Flaw>) -> Options {
    Options { flaw, toughness: 100, ..Options::default() }
}

/// Ask about once a second.
pub fn next_move(step: TestStep, game: &Status) -> Command {
    let x = game.player.as_ref().map_or(0.0, |player| player.position[0]);
    match step {
        TestStep::Door if game.location[..2] == START => Command::Door(DOOR_TO_THE_HALL),
        TestStep::Door | TestStep::WayBack => Command::Idle,
        TestStep::Walk => Command::WalkTo([if x > -450.0 { -500.0 } else { 0.0 }, 0.0]),
        TestStep::Attack => Command::Attack,
        TestStep::Cast => Command::Cast(FIRE),
        TestStep::Keyblade if game.keyblade_changes == 0 => Command::Equip(KEYBLADES[1]),
        TestStep::Keyblade => Command::Idle,
        TestStep::Fight if game.location[..2] == START => Command::Door(DOOR_TO_THE_HALL),
        TestStep::Fight => Command::Fight,
        TestStep::Save if game.enemies.is_empty() => Command::Save,
        TestStep::Save => Command::Fight,
    }
}
