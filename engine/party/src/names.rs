//! Telling players apart by name.
//!
//! Two names are alike if a reader could take one for the other: by Unicode's confusable characters (UTS 39), whatever
//! the case, the spacing and any invisible characters. No two in a party are alike, and a command never guesses.

use std::collections::BTreeMap;

use coop_wire::{ChatLine, Name, PlayerKey};
use icu_properties::CodePointSetData;
use icu_properties::props::DefaultIgnorableCodePoint;
use unicode_normalization::UnicodeNormalization;

/// Stands in for a name that shows nothing.
const NAMELESS: &str = "Player";
/// Unicode counts it as a symbol, but it is drawn as nothing.
const BLANK_BRAILLE: char = '\u{2800}';

/// Why a typed name picks no player.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum NameError {
    /// Nobody goes by this name.
    Nobody(ChatLine),
    /// It fits each of these.
    Several(Vec<(PlayerKey, Name)>),
}

/// Whether `name` has nothing in it that can be seen, but for the `@` that may go before any name.
pub fn is_blank(name: &str) -> bool {
    visible(name).trim_start_matches('@').is_empty()
}

/// Returns `wanted`. If it looks like a name in `taken`, adds the first free number from `first_number` up.
pub(crate) fn distinct(wanted: &Name, taken: &[&Name], first_number: usize) -> Name {
    let wanted = if is_blank(wanted.as_str()) { Name::shortened(NAMELESS) } else { wanted.clone() };
    let numbered = (first_number..).map(|number| wanted.numbered(number));
    let is_free = |name: &Name| taken.iter().all(|other| !are_alike(name.as_str(), other.as_str()));
    [wanted.clone()].into_iter().chain(numbered).find(is_free).expect("few names are taken, and there are many numbers")
}

/// The one of `players` whom `typed` means: by their exact name or the start of their key, or else by a name like it.
///
/// An `@` may go before a name.
pub fn pick_player(typed: &str, players: &[(PlayerKey, &str)]) -> Result<PlayerKey, NameError> {
    for way in [Match::Exact, Match::AfterAt, Match::Alike] {
        let Some(&(first, _)) = players.iter().find(|(key, name)| way.fits(typed, *key, name)) else {
            continue;
        };
        let candidates = players.iter().filter(|(key, name)| way.fits(typed, *key, name) || way.may_mean(typed, name));
        let candidates = BTreeMap::from_iter(candidates.copied());
        if candidates.len() == 1 {
            return Ok(first);
        }
        let named = candidates.into_iter().map(|(key, name)| (key, Name::shortened(name)));
        return Err(NameError::Several(named.collect()));
    }
    Err(NameError::Nobody(ChatLine::shortened(typed)))
}

/// A way in which typed words can name a player.
#[derive(Clone, Copy)]
enum Match {
    Exact,
    AfterAt,
    Alike,
}

impl Match {
    fn fits(self, typed: &str, key: PlayerKey, name: &str) -> bool {
        match self {
            Self::Exact => name == typed || key.starts_with(typed),
            Self::AfterAt => typed.strip_prefix('@') == Some(name),
            Self::Alike => are_alike(name, typed),
        }
    }

    /// A player who was given a number may still be thought of by the name that they chose.
    fn may_mean(self, typed: &str, name: &str) -> bool {
        match self {
            Self::Exact => false,
            Self::AfterAt => without_number(name) == typed,
            Self::Alike => are_alike(without_number(name), typed),
        }
    }
}

fn are_alike(one: &str, other: &str) -> bool {
    likenesses(one).into_iter().zip(likenesses(other)).any(|(one, other)| one == other)
}

/// Two names are alike if their first likenesses are the same, or their second.
///
/// A capital I looks like an l, and is also an i. So case is dropped before shapes are compared, and also after.
pub fn likenesses(name: &str) -> [String; 2] {
    let skeleton = |text: &str| String::from_iter(unicode_security::skeleton(text));
    let name = visible(name);
    let name = name.trim_start_matches('@');
    [skeleton(&name.to_lowercase()), skeleton(name).to_lowercase()]
}

fn visible(text: &str) -> String {
    let ignorable = CodePointSetData::new::<DefaultIgnorableCodePoint>();
    text.nfkc().filter(|&c| !c.is_whitespace() && !ignorable.contains(c) && c != BLANK_BRAILLE).collect()
}

fn without_number(name: &str) -> &str {
    match name.rsplit_once(' ') {
        Some((start, number)) if number.parse::<u8>().is_ok() => start,
        _ => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The names that players get who ask for these, in order.
    fn seat(wanted: &[&str]) -> Vec<String> {
        let mut names = Vec::<Name>::new();
        for (seat, name) in wanted.iter().enumerate() {
            let name = distinct(&Name::new(name).unwrap(), &Vec::from_iter(&names), seat + 1);
            names.push(name);
        }
        names.iter().map(Name::to_string).collect()
    }

    fn pick(typed: &str, names: &[&str]) -> Result<u8, NameError> {
        let players = Vec::from_iter((0..).zip(names).map(|(number, &name)| (PlayerKey([number; 32]), name)));
        pick_player(typed, &players).map(|key| key.0[0])
    }

    #[test]
    fn a_name_that_looks_like_another_gets_a_number() {
        for (first, second) in [
            ("Kai", "kai"),
            ("Kai", "KAI"),
            ("Bo", "@Bo"),
            ("Ash", "\u{410}sh"),
            ("Ian", "lan"),
            ("Bo", "B\u{200d}o"),
            ("Bo", "Ｂｏ"),
            ("Zoë", "Zoe\u{308}"),
            ("Big Al", "Big  Al"),
        ] {
            assert_eq!(seat(&[first, second]), [first.to_owned(), format!("{second} 2")]);
        }
        assert_eq!(seat(&["Kai", "Kay", "ソラ", "リク"]), ["Kai", "Kay", "ソラ", "リク"]);
    }

    #[test]
    fn a_number_that_is_taken_is_passed_over() {
        assert_eq!(seat(&["Player", "Player 3", "Player"]), ["Player", "Player 3", "Player 4"]);
    }

    #[test]
    fn a_name_that_shows_nothing_is_replaced() {
        assert_eq!(seat(&["\u{3164}", "\u{2800}", "\u{200d}\u{fe0f}"]), ["Player", "Player 2", "Player 3"]);
    }

    #[test]
    fn a_name_that_fits_two_picks_neither() {
        for (typed, names) in [
            ("01010101", ["01010101", "Bo"]),
            ("KAI", ["Kai", "kai 2"]),
            ("@Bo", ["Bo", "@Bo 2"]),
            ("Player 2", ["Player 2"; 2]),
        ] {
            assert!(matches!(pick(typed, &names), Err(NameError::Several(_))), "{typed}");
        }
        assert_eq!(pick("Axel", &["Kai"]), Err(NameError::Nobody(ChatLine::shortened("Axel"))));
        assert_eq!(
            pick("Kai", &["Kai 2"]),
            Err(NameError::Nobody(ChatLine::shortened("Kai"))),
            "Kai may just have left"
        );
    }

    #[test]
    fn an_exact_name_a_key_or_the_only_one_like_it_picks_a_player() {
        assert_eq!(pick("Kai", &["Kai", "kai 2"]), Ok(0));
        assert_eq!(pick("@Kai", &["Kai", "Kai 2"]), Ok(0));
        assert_eq!(pick("KAI 2", &["Kai", "kai 2"]), Ok(1));
        assert_eq!(pick("@kai", &["Bo", "Kai"]), Ok(1));
        assert_eq!(pick("01010101", &["Kai", "Bo"]), Ok(1));
    }
}
