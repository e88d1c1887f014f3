//! Area scripts, from their text.

use crate::Mistake;
use crate::bar::tag;

const END: [u8; 4] = [0xFF, 0xFF, 0, 0];
const PARTY_ROWS: [&str; 2] = ["NO_FRIEND", "DEFAULT"];

/// `script` with the programs of `text`: each replaces the one with its number, or is appended.
pub(crate) fn merge(mut script: &[u8], text: &str) -> Result<Vec<u8>, Mistake> {
    let mut programs = Vec::new();
    while let Some(&[a, b, c, d]) = script.first_chunk().filter(|&&head| head != END) {
        let (program, rest) = script.split_at(u16::from_le_bytes([c, d]).into());
        programs.push((u16::from_le_bytes([a, b]), program[4..].to_vec()));
        script = rest;
    }
    for (id, commands) in compile(text)? {
        match programs.iter_mut().find(|(old, _)| *old == id) {
            Some(old) => old.1 = commands,
            None => programs.push((id, commands)),
        }
    }
    let framed = programs.into_iter().flat_map(|(id, commands)| {
        [&id.to_le_bytes()[..], &(commands.len() as u16 + 4).to_le_bytes(), &commands].concat()
    });
    Ok(framed.chain(END).collect())
}

fn compile(text: &str) -> Result<Vec<(u16, Vec<u8>)>, Mistake> {
    let mut programs = Vec::<(u16, Vec<u8>)>::new();
    for line in text.lines().filter_map(|line| line.split('#').next()).filter(|line| !line.trim().is_empty()) {
        let wrong = || Mistake::Script(line.into());
        let (command, argument) = line.trim().split_once(' ').ok_or_else(wrong)?;
        let number =
            argument.strip_prefix("0x").map_or_else(|| argument.parse(), |hex| u32::from_str_radix(hex, 16)).ok();
        let (opcode, value) = match command {
            "Program" => {
                programs.push((number.and_then(|id| id.try_into().ok()).ok_or_else(wrong)?, Vec::new()));
                continue;
            }
            "Spawn" => {
                (0x00, argument.strip_prefix('"').and_then(|it| tag(it.strip_suffix('"')?)).map(u32::from_le_bytes))
            }
            "Unk06" => (0x06, number),
            "Party" => (0x0F, PARTY_ROWS.iter().position(|&row| row == argument).map(|row| row as u32)),
            "BattleLevel" => (0x1E, number),
            _ => return Err(wrong()),
        };
        let value = value.ok_or_else(wrong)?;
        programs.last_mut().ok_or_else(wrong)?.1.extend([[opcode, 0, 1, 0], value.to_le_bytes()].concat());
    }
    if programs.is_empty() { Err(Mistake::EmptyScript) } else { Ok(programs) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_published_example_gives_its_published_bytes() {
        let bytes = super::merge(&[], "Program 0x00\nParty DEFAULT\nUnk06 0\nBattleLevel 10\nSpawn \"b_c0\"").unwrap();
        let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(hex, "000024000f0001000100000006000100000000001e0001000a00000000000100625f6330ffff0000");
    }
}
