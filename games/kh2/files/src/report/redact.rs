//! Blanking what must not be posted in public. In doubt it blanks too much.

use std::path::Path;

const CODE_PREFIX: &str = "kh2coop-";
/// Longer than the word after the prefix in any of our file names, such as `kh2coop-staging`.
const MIN_CODE_LETTERS: usize = 8;
/// An Epic account id has this many characters. Keys, and invite codes without their prefix, have more.
const MIN_SECRET_LETTERS: usize = 32;
const STEAM_ID_DIGITS: usize = 17;
const SHA256_DIGITS: usize = 64;

pub(super) fn redact(text: &str, home: Option<&Path>) -> String {
    let home = home.map(Path::to_string_lossy).unwrap_or_default();
    let mut redacted = String::new();
    for line in text.lines() {
        let line = without_invite_code(line);
        let line = without_home(line, &home);
        let line = without_personal_folders(&line);
        redacted.push_str(&without_ids(&line));
        redacted.push('\n');
    }
    redacted
}

/// A code can be in pieces, so the rest of its line goes with it.
fn without_invite_code(line: &str) -> String {
    for (start, _) in line.to_ascii_lowercase().match_indices(CODE_PREFIX) {
        let letters = line[start + CODE_PREFIX.len()..].bytes().take_while(u8::is_ascii_alphanumeric).count();
        if letters >= MIN_CODE_LETTERS {
            return format!("{}(invite code)", &line[..start]);
        }
    }
    line.to_owned()
}

/// A log can spell it with either slash, or with its backslashes doubled.
fn without_home(mut line: String, home: &str) -> String {
    let home = home.replace('\\', "/");
    if home.trim_matches('/').is_empty() {
        return line;
    }
    for slash in ["/", "\\", "\\\\"] {
        line = line.replace(&home.replace('/', slash), "(home)");
    }
    line
}

/// Folders that are named for a user or an account are known by the folder that they are in.
fn without_personal_folders(line: &str) -> String {
    let mut redacted = String::new();
    let mut parent = String::new();
    for piece in line.split_inclusive(['/', '\\']) {
        let name = piece.trim_end_matches(['/', '\\']);
        let slash = &piece[name.len()..];
        if !name.is_empty() {
            redacted.push_str(match parent.as_str() {
                "users" | "home" => "(user)",
                "userdata" | "save data" | "epic games store" => "(account)",
                _ => name,
            });
            parent = name.to_lowercase();
        }
        redacted.push_str(slash);
    }
    redacted
}

fn without_ids(line: &str) -> String {
    let is_separator = |letter: char| !letter.is_ascii_alphanumeric();
    let mut redacted = String::new();
    for piece in line.split_inclusive(is_separator) {
        let word = piece.trim_end_matches(is_separator);
        let is_number = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
        if is_number && (word.len() == STEAM_ID_DIGITS || redacted.ends_with("[U:1:")) {
            redacted.push_str("(account)");
        } else if word.len() >= MIN_SECRET_LETTERS && !is_labelled_sha256(&redacted, word) {
            redacted.push_str("(id)");
        } else {
            redacted.push_str(word);
        }
        redacted.push_str(&piece[word.len()..]);
    }
    redacted
}

fn is_labelled_sha256(before: &str, word: &str) -> bool {
    let is_hash = word.len() == SHA256_DIGITS && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_hash && before.to_ascii_lowercase().replace('-', "").contains("sha256")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_keys_accounts_and_homes_are_blanked() {
        let key = "ab12".repeat(16);
        for (line, expected) in [
            ("/join KH2COOP-aebagbaf aydq qcik", "/join (invite code)"),
            (&format!("peer={key}, next"), "peer=(id), next"),
            ("Steam\\76561198000000042\\KHIIFM_WW.png", "Steam\\(account)\\KHIIFM_WW.png"),
            ("friend [U:1:39734314]", "friend [U:1:(account)]"),
            ("Steam/userdata/39734314/config", "Steam/userdata/(account)/config"),
            ("epic 0123456789abcdef0123456789abcdef.", "epic (id)."),
            (r#""C:\\Users\\Даша К.\\AppData""#, r#""C:\\Users\\(user)\\AppData""#),
            (r"Z:\home\deck\OpenKH", r"Z:\home\(user)\OpenKH"),
            (r"Z:\srv\ash\KH and /srv/ash/KH", r"Z:(home)\KH and (home)/KH"),
        ] {
            assert_eq!(redact(line, Some(Path::new("/srv/ash"))), format!("{expected}\n"));
        }
    }

    #[test]
    fn what_a_fix_needs_is_kept() {
        let text = format!("SHA-256: {}\nkh2coop-windows.zip 1.0.0.10 at 0x7ff6a03bfd30, ソラ\n", "ab12".repeat(16));
        assert_eq!(redact(&text, Some(Path::new("/"))), text);
    }
}
