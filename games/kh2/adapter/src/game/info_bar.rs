//! The information bar at the top of the screen.

use super::build::Symbol;
use super::functions::InfoBar;
use super::memory::{Global, Memory, Ptr, own};

const WIDGET: Global<Ptr> = Global::at(Symbol::InfoBar);
/// A guess.
const LINE_LETTERS: usize = 48;
const DIGITS: [&str; 10] = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];

const SPACE: u8 = 1;
const NEW_LINE: u8 = 2;
const CAPITAL_A: u8 = 0x2E;
const SMALL_A: u8 = 0x9A;

pub(crate) fn exists(memory: Memory) -> bool {
    !memory.global(WIDGET).is_null()
}

impl InfoBar {
    pub(crate) fn show(self, memory: Memory, text: &str) {
        let buffer = memory.own.plus(own::MESSAGE);
        memory.write(buffer, &encode(text));
        self.call(memory, buffer);
    }
}

/// Only the codes of letters, the space and the new line are published. Digits are spelt, and all else is a gap.
fn encode(text: &str) -> [u8; own::MESSAGE_BYTES] {
    let spell = |c: char| c.to_digit(10).map_or(c.into(), |digit| format!(" {} ", DIGITS[digit as usize]));
    let spelt: String = text.chars().filter(|&c| c != '\'').map(spell).collect();
    let mut codes = Vec::new();
    let mut line_length = 0;
    for word in spelt.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty()) {
        let wraps = line_length + word.len() >= LINE_LETTERS;
        if wraps {
            line_length = 0;
        }
        if !codes.is_empty() {
            codes.push(if wraps { NEW_LINE } else { SPACE });
        }
        codes.extend(word.bytes().map(code_of));
        line_length += word.len() + 1;
    }
    codes.truncate(own::MESSAGE_BYTES - 1);
    std::array::from_fn(|index| codes.get(index).copied().unwrap_or(0))
}

fn code_of(letter: u8) -> u8 {
    if letter.is_ascii_uppercase() { letter - b'A' + CAPITAL_A } else { letter - b'a' + SMALL_A }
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
