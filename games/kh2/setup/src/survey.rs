//! Where our byte patterns match in an executable, for someone who wants to add its build. Nothing reads the result.

use std::path::Path;
use std::{fs, io};

use kh2_adapter::{Build, Function, MODULE_NAME};

use crate::Pc;
use crate::exe::Exe;
use crate::find::{FindError, Game};
use crate::shown::shown;

/// Of a pattern's many matches, those nearest to the supported build's address are listed.
const MAX_LISTED: usize = 8;

#[derive(Debug, thiserror::Error)]
pub enum SurveyError {
    #[error(transparent)]
    Find(#[from] FindError),
    #[error("{MODULE_NAME} cannot be read: {0}.")]
    Read(io::Error),
    #[error("{MODULE_NAME} is damaged or cut off, so it cannot be surveyed.")]
    Damaged,
    #[error("{path} could not be written: {error}. Give the name of a new file, in a folder that you may write to.")]
    Write { path: String, error: io::Error },
}

/// Writes the survey of the game's executable to `file`, which must be new. Returns what to tell the player.
pub fn write_survey(pc: &Pc, file: &Path) -> Result<String, SurveyError> {
    let bytes = fs::read(Game::find(pc)?.exe).map_err(SurveyError::Read)?;
    let exe = Exe::parse(&bytes).ok_or(SurveyError::Damaged)?;
    let mut text = format!(
        "# A survey of {}, by kh2coop {}.\n# SHA-256: {}\n\
         # A match is only a candidate: confirm each in a disassembler before it goes into a build's data file.\n\n\
         [functions]\n",
        Build::of(&exe),
        env!("CARGO_PKG_VERSION"),
        exe.sha256()
    );
    let sections = exe.code_sections();
    let mut single = 0;
    for function in Function::ALL.iter().copied() {
        let pattern = parse(function.first_bytes());
        let matches: Vec<_> = sections.iter().flat_map(|&(start, code)| find(&pattern, start, code)).collect();
        single += usize::from(matches.len() == 1);
        text += &line(function, matches);
    }
    let written = fs::File::create_new(file).and_then(|mut it| io::Write::write_all(&mut it, text.as_bytes()));
    written.map_err(|error| SurveyError::Write { path: shown(file), error })?;
    Ok(format!(
        "Wrote {}: {single} of {} functions match in exactly one place. It changes nothing in the game.",
        shown(file),
        Function::ALL.len()
    ))
}

fn line(function: Function, mut matches: Vec<u32>) -> String {
    let known = format!("{:#X} in {}", function.rva(), Build::published());
    match matches[..] {
        [] if function.first_bytes().is_empty() => format!("# {function:?}: no published pattern ({known})\n"),
        [] => format!("# {function:?}: no match ({known})\n"),
        [only] => format!("{function:?} = {{ at = {only:#X}, starts = \"{}\" }}\n", function.first_bytes()),
        _ => {
            matches.sort_by_key(|rva| rva.abs_diff(function.rva()));
            let nearest: Vec<_> = matches.iter().take(MAX_LISTED).map(|rva| format!("{rva:#X}")).collect();
            format!("# {function:?}: {} matches, the nearest first: {} ({known})\n", matches.len(), nearest.join(", "))
        }
    }
}

/// `None` stands for any byte.
fn parse(pattern: &str) -> Vec<Option<u8>> {
    pattern.split_whitespace().map(|byte| u8::from_str_radix(byte, 16).ok()).collect()
}

/// The addresses at which `pattern` matches in a section that is loaded at `start`.
fn find(pattern: &[Option<u8>], start: u32, code: &[u8]) -> Vec<u32> {
    let Some((anchor, Some(anchor_byte))) = pattern.iter().copied().enumerate().find(|(_, byte)| byte.is_some()) else {
        return Vec::new();
    };
    let fits = |bytes: &[u8]| pattern.iter().zip(bytes).all(|(wanted, &byte)| wanted.is_none_or(|it| it == byte));
    let candidates = memchr::memchr_iter(anchor_byte, code).filter_map(|offset| offset.checked_sub(anchor));
    let offsets = candidates.filter(|&offset| code.get(offset..offset + pattern.len()).is_some_and(fits));
    offsets.filter_map(|offset| start.checked_add(u32::try_from(offset).ok()?)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_with_wildcards_and_never_past_the_end() {
        assert_eq!(find(&parse("?? 53 ?? 01"), 0x1000, &[0x53, 0x53, 9, 1, 0x53, 0, 1, 0x53]), [0x1000, 0x1003]);
        assert!(find(&parse(""), 0, &[1, 2]).is_empty());
    }

    #[test]
    fn only_a_single_match_is_written_as_a_setting() {
        let single = line(Function::ActorUpdate, vec![0x3BFA70]);
        assert!(single.starts_with("ActorUpdate = { at = 0x3BFA70, starts = \"40 53 "), "{single}");
        assert!(line(Function::ActorUpdate, vec![]).starts_with("# ActorUpdate: no match"));
        let ambiguous = line(Function::ActorUpdate, vec![0x1000, 0x3BFA70]);
        assert!(ambiguous.starts_with("# ActorUpdate: 2 matches, the nearest first: 0x3BFA70, 0x1000"), "{ambiguous}");
    }
}
