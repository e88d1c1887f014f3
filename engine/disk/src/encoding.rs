//! Text files as editors really save them.

/// Reads UTF-8 or UTF-16, with or without a byte-order mark, and gives every line a plain line
/// feed. The error is the number of the first line that is neither.
pub fn decode_text(bytes: &[u8]) -> Result<String, usize> {
    let line_after = |text: &str| text.matches('\n').count() + 1;
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks();
        let mut text = String::new();
        for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
            text.push(character.map_err(|_| line_after(&text))?);
        }
        if odd.is_empty() { Ok(text) } else { Err(line_after(&text)) }
    };
    let text = match bytes {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => utf16(u16::from_le_bytes)?,
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => utf16(u16::from_be_bytes)?,
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(error) => return Err(line_after(&String::from_utf8_lossy(&bytes[..error.valid_up_to()]))),
        },
    };
    // 0x1A is the end-of-file mark that some Windows tools still append.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_bytes_are_text_or_name_one_of_their_lines(bytes in prop::collection::vec(any::<u8>(), 0..40)) {
            match decode_text(&bytes) {
                Ok(text) => prop_assert!(!text.contains('\r')),
                Err(line) => prop_assert!((1..=bytes.len()).contains(&line)),
            }
        }
    }
}
