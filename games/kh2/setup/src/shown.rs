//! Paths in messages, which players paste into chats and bug reports.

use std::path::{MAIN_SEPARATOR, Path};

pub(crate) const ACCOUNT: &str = "(account)";

/// On one line, and without any folder name that is a Steam or Epic account id.
pub(crate) fn shown(path: &Path) -> String {
    let path = path.to_string_lossy();
    let mut text = String::new();
    let mut before = "";
    for piece in path.split_inclusive(['/', '\\', MAIN_SEPARATOR]) {
        let name = piece.trim_end_matches(['/', '\\']);
        let is_number = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit());
        let is_steam = is_number && (name.len() == 17 || before.eq_ignore_ascii_case("userdata"));
        let is_epic = name.len() == 32 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
        text.extend([if is_steam || is_epic { ACCOUNT } else { name }, &piece[name.len()..]]);
        before = name;
    }
    coop_client::plain(&text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn account_ids_and_escapes_are_left_out() {
        let path = "C:\\Steam/76561198000000042/userdata\\39734314/2552430/0123456789abcdef0123456789abcdef/Я\x1b";
        assert_eq!(shown(Path::new(path)), "C:\\Steam/(account)/userdata\\(account)/2552430/(account)/Я");
    }
}
