//! Text that people type, kept safe to print.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One line of 1 to `MAX` characters, with nothing that steers a terminal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Text<const MAX: usize>(String);

/// A display name. It is only a label.
pub type Name = Text<24>;
pub type ChatLine = Text<280>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TextError {
    #[error("it is empty")]
    Empty,
    #[error("it is longer than {0} characters")]
    TooLong(usize),
}

/// `text` on one line, without control characters or changes of writing direction.
pub fn plain(text: &str) -> String {
    let steers = |c: char| {
        c.is_control() || matches!(c, '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
    };
    let line: String = text.chars().map(|c| if c.is_whitespace() { ' ' } else { c }).filter(|&c| !steers(c)).collect();
    line.trim().to_owned()
}

impl<const MAX: usize> Text<MAX> {
    pub const MAX_CHARACTERS: usize = MAX;

    pub fn new(text: &str) -> Result<Self, TextError> {
        let text = plain(text);
        match text.chars().count() {
            0 => Err(TextError::Empty),
            count if count > MAX => Err(TextError::TooLong(MAX)),
            _ => Ok(Self(text)),
        }
    }

    /// For a label that must be shown somehow: what is too long is cut, and nothing becomes a question mark.
    pub fn shortened(text: &str) -> Self {
        Self::new(&plain(text).chars().take(MAX).collect::<String>()).unwrap_or_else(|_| Self("?".into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The same with a number at the end, shortened to make room for it.
    pub fn numbered(&self, number: usize) -> Self {
        let suffix = format!(" {number}");
        Self(self.0.chars().take(MAX - suffix.len()).chain(suffix.chars()).collect())
    }
}

impl<const MAX: usize> TryFrom<String> for Text<MAX> {
    type Error = TextError;

    fn try_from(text: String) -> Result<Self, TextError> {
        Self::new(&text)
    }
}

impl<const MAX: usize> fmt::Display for Text<MAX> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_line_breaks_do_not_survive() {
        assert_eq!(ChatLine::new(" a\x1b[2J\r\nb\u{202e}ü ").unwrap().as_str(), "a[2J  bü");
    }

    #[test]
    fn the_limit_counts_characters() {
        assert!(Name::new(&"я".repeat(24)).is_ok());
        assert_eq!(Name::new(&"я".repeat(25)), Err(TextError::TooLong(24)));
        assert_eq!(Name::new("\u{feff} "), Err(TextError::Empty));
    }
}
