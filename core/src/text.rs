//! Wording that every front door shares, and the cleaning of text that others wrote.

use alloy::{
    primitives::{Address, Bytes},
    sol_types::{Panic, Revert, SolError},
};
use rust_decimal::Decimal;

/// Makes text from a token or an endpoint fit to show: at most `limit` characters, on one line, with every
/// character that could hide, reorder or restyle its neighbours made visible as U+FFFD.
pub fn printable(raw: &str, limit: usize) -> String {
    let raw = raw.trim();
    let mut shown: String =
        raw.chars().take(limit).map(|c| if is_hidden(c) { char::REPLACEMENT_CHARACTER } else { c }).collect();
    if raw.chars().nth(limit).is_some() {
        shown.push('…');
    }
    shown
}

/// Control, direction and zero-width characters.
pub(crate) fn is_hidden(c: char) -> bool {
    c.is_control()
        || matches!(c,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}'
            | '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{3164}' | '\u{feff}' | '\u{ffa0}' | '\u{e0000}'..='\u{e0fff}')
}

/// `0x8335…2913`
pub fn short_address(address: Address) -> String {
    format!("{address:#}")
}

/// `500` basis points as `5%`.
pub fn percent(bps: u32) -> String {
    format!("{}%", Decimal::new(bps.into(), 2).normalize())
}

/// `-250` basis points as `-2.5%`, and `250` as `+2.5%`.
pub fn signed_percent(bps: i64) -> String {
    format!("{}{}%", if bps > 0 { "+" } else { "" }, Decimal::new(bps, 2).normalize())
}

/// A span of seconds in its largest whole unit, rounded to the nearest: `3 hours`.
pub fn duration(seconds: u64) -> String {
    let (size, unit) = [(86_400, "day"), (3_600, "hour"), (60, "minute")]
        .into_iter()
        .find(|(size, _)| seconds >= *size)
        .unwrap_or((1, "second"));
    count(seconds.saturating_add(size / 2) / size, unit)
}

/// `1 pool`, `2 pools`
pub fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(&number.to_string()), if number == 1 { "" } else { "s" })
}

/// Decimal digits in groups of three: `1,234,567`.
pub fn grouped(digits: &str) -> String {
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `a`, `a and b`, `a, b and c`
pub fn list(items: &[impl AsRef<str>]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, [])) => (*last).to_owned(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
        None => String::new(),
    }
}

/// How a call that gave `output` failed, to follow a subject: `reverts with "paused"`.
pub fn revert(output: &[u8]) -> String {
    if let Ok(revert) = Revert::abi_decode(output) {
        format!("reverts with \"{}\"", printable(&revert.reason.replace('"', "'"), 80))
    } else if let Ok(panic) = Panic::abi_decode(output) {
        format!("panics ({})", panic.kind().map_or("unknown code", |kind| kind.as_str()))
    } else if let Some(selector) = output.get(..4) {
        format!("reverts with error {}", Bytes::copy_from_slice(selector))
    } else {
        "reverts".into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hostile_text_cannot_restyle_a_terminal_or_reorder_a_line() {
        assert_eq!(printable("\u{1b}[2JUS\u{202e}CD\nsafe", 40), "\u{fffd}[2JUS\u{fffd}CD\u{fffd}safe");
        assert_eq!(printable(&"é".repeat(100), 3), "ééé…");
    }

    #[test]
    fn figures_read_naturally() {
        assert_eq!([percent(500), percent(5), percent(10_000)], ["5%", "0.05%", "100%"]);
        assert_eq!([duration(1), duration(3_600), duration(172_000)], ["1 second", "1 hour", "2 days"]);
        assert_eq!([grouped("123"), grouped("1234567")], ["123", "1,234,567"]);
        assert_eq!(list(&["a", "b", "c"]), "a, b and c");
    }
}
