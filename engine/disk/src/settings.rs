//! A TOML file that people edit, however their editor has saved it.

use std::fs;
use std::io::{ErrorKind, Read};
use std::path::Path;

use serde::de::DeserializeOwned;
use toml_edit::DocumentMut;

use crate::{DiskError, decode_text, write_private};

const MAX_BYTES: u64 = 64 * 1024;

pub struct SettingsFile {
    /// A file that names none is of the first.
    pub version: i64,
    /// It is written if there is no file yet.
    pub template: &'static str,
}

impl SettingsFile {
    /// `warn` gets each key that means nothing to `T`, and what to tell of it.
    pub fn load<T: DeserializeOwned>(&self, path: &Path, mut warn: impl FnMut(&str, String)) -> Result<T, DiskError> {
        let (text, _) = self.read(path)?;
        let unknown = |key: serde_ignored::Path| {
            let warning = format!("{}: \"{key}\" is no setting, and is ignored. Check its spelling.", path.display());
            warn(&key.to_string(), coop_party::plain(&warning));
        };
        let deserializer = toml_edit::de::Deserializer::parse(text.as_str())
            .map_err(|it| problem(path, &text, it.span(), it.message()))?;
        serde_ignored::deserialize(deserializer, unknown).map_err(|it| problem(path, &text, it.span(), it.message()))
    }

    /// With its comments, to be changed and written back.
    pub fn document(&self, path: &Path) -> Result<DocumentMut, DiskError> {
        self.read(path).map(|(_, document)| document)
    }

    fn read(&self, path: &Path) -> Result<(String, DocumentMut), DiskError> {
        let text = match read_text(path)? {
            Some(text) => text,
            None => write_private(path, self.template.as_bytes()).map(|()| self.template.into())?,
        };
        let document = text.parse::<DocumentMut>().map_err(|it| problem(path, &text, it.span(), it.message()))?;
        match document.get("version").and_then(|version| version.as_integer()) {
            Some(version) if version > self.version => Err(DiskError::Newer(path.into())),
            _ => Ok((text, document)),
        }
    }
}

/// `None` if there is no such file.
pub(crate) fn read_text(path: &Path) -> Result<Option<String>, DiskError> {
    let mut bytes = Vec::new();
    match fs::File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes)) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        other => other.map_err(DiskError::io("read", path))?,
    };
    let refuse = |line, problem: &str| DiskError::Config { path: path.into(), line, problem: problem.into() };
    if bytes.len() as u64 > MAX_BYTES {
        return Err(refuse(None, "it is larger than 64 KiB"));
    }
    let not_text = |line| refuse(Some(line), "this is neither UTF-8 nor UTF-16, so save the file as UTF-8");
    decode_text(&bytes).map(Some).map_err(not_text)
}

/// Counted from 1.
pub(crate) fn line_of(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

fn problem(path: &Path, text: &str, span: Option<std::ops::Range<usize>>, message: &str) -> DiskError {
    let line = span.map(|span| line_of(text, span.start));
    let written = line.and_then(|line| text.lines().nth(line - 1)).unwrap_or_default();
    let hint = match written {
        _ if written.contains(['“', '”', '‘', '’']) => " (use straight quotes, not curly ones)",
        _ if written.contains('\u{a0}') => " (it has a no-break space; type an ordinary one)",
        _ if message.contains("expected i64") => " (write a whole number, with no quotes)",
        _ => "",
    };
    DiskError::Config { path: path.into(), line, problem: format!("{}{hint}", coop_party::plain(message)) }
}
