//! `mods-KH2.txt`, edited so that every line but ours keeps its bytes.

#[derive(Clone, Copy, Debug, PartialEq)]
enum Encoding {
    /// UTF-8, or anything else that has ASCII in it.
    Bytes,
    Utf16Le,
    Utf16Be,
}

const CR: u16 = b'\r' as u16;
const LF: u16 = b'\n' as u16;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct List {
    encoding: Encoding,
    mark: Vec<u8>,
    /// Each in code units, with its own ending.
    lines: Vec<Vec<u16>>,
    /// Half a code unit.
    rest: Vec<u8>,
}

impl List {
    pub(super) fn parse(bytes: &[u8]) -> Self {
        let (encoding, mark) = match bytes {
            [0xEF, 0xBB, 0xBF, ..] => (Encoding::Bytes, 3),
            [0xFF, 0xFE, ..] => (Encoding::Utf16Le, 2),
            [0xFE, 0xFF, ..] => (Encoding::Utf16Be, 2),
            [1..=0x7F, 0, ..] => (Encoding::Utf16Le, 0),
            [0, 1..=0x7F, ..] => (Encoding::Utf16Be, 0),
            _ => (Encoding::Bytes, 0),
        };
        let (mark, body) = bytes.split_at(mark);
        let (pairs, odd) = body.as_chunks();
        let (units, rest): (Vec<_>, &[u8]) = match encoding {
            Encoding::Bytes => (body.iter().copied().map(u16::from).collect(), &[]),
            Encoding::Utf16Le => (pairs.iter().copied().map(u16::from_le_bytes).collect(), odd),
            Encoding::Utf16Be => (pairs.iter().copied().map(u16::from_be_bytes).collect(), odd),
        };
        let lines = units.chunk_by(|&one, &next| one != LF && (one != CR || next == LF)).map(Vec::from).collect();
        Self { encoding, mark: mark.into(), lines, rest: rest.into() }
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let units = self.lines.iter().flatten();
        let body: Vec<_> = match self.encoding {
            Encoding::Bytes => units.map(|&unit| unit as u8).collect(),
            Encoding::Utf16Le => units.flat_map(|unit| unit.to_le_bytes()).collect(),
            Encoding::Utf16Be => units.flat_map(|unit| unit.to_be_bytes()).collect(),
        };
        [&self.mark[..], &body, &self.rest].concat()
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.lines.iter().any(|line| self.name_on(line) == fold(name))
    }

    pub(super) fn without(&self, names: &[String]) -> Self {
        let kept = self.lines.iter().filter(|line| !self.is_one_of(line, names));
        Self { lines: kept.cloned().collect(), ..self.clone() }
    }

    /// Puts `name`, which is ASCII, in place of the first of `names`, or else at the top. The rest of them go.
    pub(super) fn with(&self, name: &str, names: &[String]) -> Self {
        let place = self.lines.iter().position(|line| self.is_one_of(line, names));
        let usual = self.lines.first().map(|line| ending(line)).filter(|it| !it.is_empty()).unwrap_or(&[CR, LF]);
        let ending = place.map_or(usual, |place| ending(&self.lines[place]));
        let mut list = self.without(names);
        list.lines.insert(place.unwrap_or(0), name.encode_utf16().chain(ending.iter().copied()).collect());
        list
    }

    fn is_one_of(&self, line: &[u16], names: &[String]) -> bool {
        let name = self.name_on(line);
        names.iter().any(|it| fold(it) == name)
    }

    fn name_on(&self, line: &[u16]) -> String {
        fold(&match self.encoding {
            Encoding::Bytes => String::from_utf8_lossy(&Vec::from_iter(line.iter().map(|&unit| unit as u8))).into(),
            _ => String::from_utf16_lossy(line),
        })
    }
}

fn ending(line: &[u16]) -> &[u16] {
    &line[line.iter().position(|unit| [CR, LF].contains(unit)).unwrap_or(line.len())..]
}

/// A name is a path on Windows.
fn fold(name: &str) -> String {
    name.trim_end_matches('\u{1a}').trim().replace('\\', "/").to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ways_to_save(text: &str) -> Vec<Vec<u8>> {
        let endings = ["\n", "\r\n", "\r"].map(|ending| text.replace('\n', ending));
        let texts = endings.into_iter().flat_map(|text| [format!("\u{feff}{text}"), text]);
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        texts.flat_map(|it| [utf16(&it, u16::to_le_bytes), utf16(&it, u16::to_be_bytes), it.into_bytes()]).collect()
    }

    #[test]
    fn our_line_comes_first_and_goes_without_a_trace() {
        let text = "a/Мод\n\n  b";
        let ours = ["kh2coop".into()];
        for (before, after) in ways_to_save(text).into_iter().zip(ways_to_save(&format!("kh2coop\n{text}"))) {
            assert_eq!(List::parse(&before).with("kh2coop", &ours).to_bytes(), after);
            assert_eq!(List::parse(&after).without(&ours).to_bytes(), before);
        }
    }

    #[test]
    fn an_update_takes_the_place_of_the_first_copy() {
        let ours = ["kh2coop".into(), "me/Кооп".into()];
        for (before, after) in
            ways_to_save("a\nME\\кооп \nb\nKH2coop\n").into_iter().zip(ways_to_save("a\nkh2coop\nb\n"))
        {
            assert_eq!(List::parse(&before).with("kh2coop", &ours).to_bytes(), after);
        }
    }

    #[test]
    fn bytes_that_are_no_text_are_kept_too() {
        assert_eq!(List::parse(b"caf\xE9").with("kh2coop", &[]).to_bytes(), b"kh2coop\r\ncaf\xE9");
        assert_eq!(List::parse(b"\xFF\xFEa\0b").with("k", &[]).to_bytes(), b"\xFF\xFEk\0\r\0\n\0a\0b");
    }
}
