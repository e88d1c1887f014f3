//! What a mistyped command was meant to be.

/// Of `usages`, such as "/kick NAME", the one that a player who typed `word` most likely meant, if any is near.
/// Of two that are as near, it is the later.
pub fn nearest_command<'a>(word: &str, usages: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    /// The share of letters that must be right. It lets one of three be wrong.
    const NEAR: f64 = 0.65;
    let likeness = |usage: &str| {
        let command = usage.trim_start_matches('/').split(' ').next().unwrap_or_default();
        strsim::normalized_damerau_levenshtein(word, command)
    };
    let scored = usages.into_iter().map(|usage| (usage, likeness(usage)));
    scored.filter(|&(_, score)| score >= NEAR).max_by(|one, other| one.1.total_cmp(&other.1)).map(|(usage, _)| usage)
}
