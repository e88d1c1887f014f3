//! Messages on the game's own information bar, for when there is no overlay.

use std::collections::VecDeque;
use std::time::Duration;

use coop_client::Hud;

use super::MenuView;
use crate::game::memory::{Field, own};
use crate::game::table::INFO_BAR_READY;
use crate::kh2::Context;
use crate::{Capability, Function};

const TIME_TO_READ: Duration = Duration::from_secs(3);
const MAX_WAITING: usize = 8;
const LINE_LETTERS: usize = 48;
const DIGITS: [&str; 10] = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];

#[derive(Default)]
pub(super) struct InfoBar {
    waiting: VecDeque<String>,
    free_at: Duration,
}

impl InfoBar {
    pub(super) fn queue(&mut self, text: String) {
        self.waiting.push_back(text);
        self.waiting.drain(..self.waiting.len().saturating_sub(MAX_WAITING));
    }

    /// Shows it ahead of the rest, without waiting for the last to be read.
    pub(super) fn interrupt(&mut self, text: String) {
        self.waiting.push_front(text);
        self.free_at = Duration::ZERO;
    }

    /// From the frame callback. The gate has been open for some frames, so no load is starting and no menu closing.
    pub(super) fn show_next(&mut self, game: Context, now: Duration) {
        let allowed = game
            .with(|state| state.capabilities.has(Capability::InfoBar) && state.room.is_safe() && !state.may_warp_now());
        if !allowed || now < self.free_at || game.memory.global(INFO_BAR_READY).is_null() {
            return;
        }
        if let Some(text) = self.waiting.pop_front() {
            let buffer = game.memory.own.plus(own::MESSAGE);
            game.memory.set(buffer, Field::at(0), encode(&text));
            game.call(Function::InfoBar, [buffer.address]);
            self.free_at = now + TIME_TO_READ;
        }
    }
}

/// What the player should see at once.
pub(super) fn prompt(hud: &Hud, menu: Option<&MenuView>) -> Option<String> {
    let scene = hud.scene.as_ref().filter(|scene| !scene.watching).map(|scene| &scene.by);
    let wait = hud.paused_by.as_ref().or(scene).map(|name| format!("Waiting for {name}"));
    let wait = hud.reconnecting.then(|| "Reconnecting to the party".into()).or(wait);
    let revive = hud.revive.as_ref().map(|it| format!("Hold Triangle to revive {}", it.name));
    menu.map(|menu| format!("Coop menu {}", menu.items[menu.cursor])).or(wait).or(revive)
}

/// Only the codes of letters, the space and the new line are published. Digits are spelt, and all else is a gap.
fn encode(text: &str) -> [u8; own::MESSAGE_BYTES] {
    let spelt: String = text
        .chars()
        .filter(|&c| c != '\'')
        .map(|c| c.to_digit(10).map_or(c.into(), |digit| format!(" {} ", DIGITS[digit as usize])))
        .collect();
    let mut codes = Vec::new();
    let mut line = 0;
    for word in spelt.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty()) {
        let wraps = line + word.len() >= LINE_LETTERS;
        codes.extend((!codes.is_empty()).then_some(if wraps { 2 } else { 1 }));
        line = word.len() + 1 + if wraps { 0 } else { line };
        codes.extend(
            word.bytes()
                .map(|letter| if letter.is_ascii_uppercase() { letter - b'A' + 0x2E } else { letter - b'a' + 0x9A }),
        );
    }
    codes.truncate(own::MESSAGE_BYTES - 1);
    std::array::from_fn(|index| codes.get(index).copied().unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_published_codes_come_out_and_there_is_always_an_end() {
        assert_eq!(encode("Az: я\u{7}1!")[..8], [0x2E, 0xB3, 1, 0xA8, 0xA7, 0x9E, 0, 0]);
        assert_eq!(encode(&"word ".repeat(500)).last(), Some(&0));
    }
}
