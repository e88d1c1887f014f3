//! BAR archives.

pub(crate) const SPAWN: u16 = 12;
pub(crate) const SCRIPT: u16 = 13;

#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) kind: u16,
    pub(crate) name: [u8; 4],
    pub(crate) data: Vec<u8>,
}

impl Entry {
    pub(crate) fn new(kind: u16, name: &str, data: impl Into<Vec<u8>>) -> Self {
        Self { kind, name: tag(name).expect("the name is short"), data: data.into() }
    }
}

/// A name as archives and scripts hold it, if it fits.
pub(crate) fn tag(name: &str) -> Option<[u8; 4]> {
    let mut tag = [0; 4];
    tag.get_mut(..name.len())?.copy_from_slice(name.as_bytes());
    Some(tag)
}

/// Only for archives that [`write`] made.
pub(crate) fn read(bytes: &[u8]) -> Vec<Entry> {
    let four = |at: usize| <[u8; 4]>::try_from(&bytes[at..at + 4]).expect("four bytes");
    let number = |at| u32::from_le_bytes(four(at)) as usize;
    let entry = |row: usize| Entry {
        kind: number(row) as u16,
        name: four(row + 4),
        data: bytes[number(row + 8)..][..number(row + 12)].into(),
    };
    (1..=number(4)).map(|index| entry(index * 16)).collect()
}

pub(crate) fn write(entries: &[Entry]) -> Vec<u8> {
    let mut head = [*b"BAR\x01", (entries.len() as u32).to_le_bytes(), [0; 4], [0; 4]].concat();
    let mut body = Vec::new();
    for entry in entries {
        let offset = 16 * (entries.len() + 1) + body.len();
        let [kind, offset, size] = [entry.kind.into(), offset, entry.data.len()].map(|it| (it as u32).to_le_bytes());
        head.extend([kind, entry.name, offset, size].concat());
        body.extend(&entry.data);
        body.resize(body.len().next_multiple_of(4), 0);
    }
    [head, body].concat()
}
