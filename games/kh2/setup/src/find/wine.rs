//! A Proton prefix: its drives, its registry and which DLLs it prefers.

use std::path::{Path, PathBuf};

use kh2_adapter::MODULE_NAME;

use super::{read_lossy, under};

const PROFILE: &str = r"C:\users\steamuser";
/// The system DLL that Panacea stands in for.
const PROXY: &str = "version";

pub(super) struct Prefix {
    folder: PathBuf,
    registry: String,
}

impl Prefix {
    pub(super) fn open(folder: PathBuf) -> Self {
        Self { registry: read_lossy(&folder.join("user.reg")).unwrap_or_default(), folder }
    }

    /// `name` is the registry's name for it, and `usual` its place in the user's profile.
    pub(super) fn user_folder(&self, name: &str, usual: &str) -> PathBuf {
        let moved = self.value(r"Software\Microsoft\Windows\CurrentVersion\Explorer\User Shell Folders", name);
        let path = moved.map_or_else(|| format!(r"{PROFILE}\{usual}"), |it| it.replace("%USERPROFILE%", PROFILE));
        translate(&path, Some(self), &self.folder)
    }

    /// What `winecfg` set for the game wins over what it set for all programs.
    pub(super) fn loads_panacea(&self) -> bool {
        let keys =
            [format!(r"Software\Wine\AppDefaults\{MODULE_NAME}\DllOverrides"), r"Software\Wine\DllOverrides".into()];
        let order = |key: &String| self.value(key, PROXY).or_else(|| self.value(key, &format!("*{PROXY}")));
        keys.iter().find_map(order).is_some_and(|order| is_native_first(&order))
    }

    fn value(&self, key: &str, name: &str) -> Option<String> {
        let is_key = |line: &str| {
            let header = line.strip_prefix('[').and_then(|line| line.rsplit_once(']'));
            header.is_some_and(|(it, _)| unescape(it).eq_ignore_ascii_case(key))
        };
        let lines = self.registry.lines().skip_while(|line| !is_key(line)).skip(1);
        let mut values = lines.take_while(|line| !line.starts_with('[')).filter_map(|line| line.split_once('='));
        let (_, value) = values.find(|(it, _)| it.trim_matches('"').eq_ignore_ascii_case(name))?;
        Some(unescape(value.split_once('"')?.1.strip_suffix('"')?))
    }
}

/// What a value of `WINEDLLOVERRIDES` says of Panacea, if anything.
pub(super) fn overrides_load_panacea(overrides: &str) -> Option<bool> {
    let is_proxy = |name: &str| name.to_lowercase().trim_start_matches('*').trim_end_matches(".dll") == PROXY;
    let mut rules = overrides.rsplit(';').filter_map(|rule| rule.split_once('='));
    rules.find(|(names, _)| names.split([',', ' ']).any(is_proxy)).map(|(_, order)| is_native_first(order))
}

fn is_native_first(order: &str) -> bool {
    order.trim_start().starts_with(['n', 'N'])
}

/// Where a path that a Windows program wrote leads on this system. One that is relative starts at `base`.
pub(super) fn translate(path: &str, prefix: Option<&Prefix>, base: &Path) -> PathBuf {
    if cfg!(windows) {
        return base.join(path);
    }
    match path.strip_prefix(r"\\?\").unwrap_or(path).split_once(':') {
        Some((letter, rest)) if letter.len() == 1 => under(&drive(&letter.to_lowercase(), prefix), rest),
        _ if path.starts_with(['/', '\\']) => under(Path::new("/"), path),
        _ => under(base, path),
    }
}

fn drive(letter: &str, prefix: Option<&Prefix>) -> PathBuf {
    let link = prefix.map(|prefix| prefix.folder.join(format!("dosdevices/{letter}:")));
    match (link.and_then(|link| link.canonicalize().ok()), letter, prefix) {
        (Some(target), ..) => target,
        (None, "z", _) => "/".into(),
        (None, "c", Some(prefix)) => prefix.folder.join("drive_c"),
        // It leads nowhere, and a message shows it as it was written.
        _ => format!("{}:", letter.to_uppercase()).into(),
    }
}

/// Wine doubles each backslash, and writes what is not ASCII as `\x` and up to four digits of UTF-16.
fn unescape(mut text: &str) -> String {
    let mut units = Vec::new();
    while let Some((before, after)) = text.split_once('\\') {
        units.extend(before.encode_utf16());
        let digits =
            after.strip_prefix('x').map_or(0, |it| it.bytes().take(4).take_while(u8::is_ascii_hexdigit).count());
        let (escaped, rest) = after.split_at(after.ceil_char_boundary(1 + digits));
        match escaped.strip_prefix('x').and_then(|digits| u16::from_str_radix(digits, 16).ok()) {
            Some(unit) => units.push(unit),
            None => units.extend(escaped.encode_utf16()),
        }
        text = rest;
    }
    String::from_utf16_lossy(&units) + text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_override_counts_only_if_it_names_the_dll_and_puts_ours_first() {
        for (overrides, expected) in [
            ("version,dinput8=n,b", Some(true)),
            ("dxgi=b;LuaBackend, VERSION.dll=native", Some(true)),
            ("version=n;version=b,n", Some(false)),
            ("version=", Some(false)),
            ("dinput8,versions=n,b", None),
        ] {
            assert_eq!(overrides_load_panacea(overrides), expected, "{overrides}");
        }
    }

    #[test]
    fn the_registrys_escapes_are_undone() {
        assert_eq!(unescape(r#"D:\\x1\\\x41c\x043e1 \"\я\"#), r#"D:\x1\Мо1 "я"#);
    }
}
