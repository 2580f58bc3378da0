//! How far to look back, as people type it.

use std::{fmt, str::FromStr};

use rust_decimal::{Decimal, prelude::ToPrimitive};

use crate::text::{count, printable};

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
pub const DAY: u64 = 24 * HOUR;
pub const YEAR: u64 = 365 * DAY;

const UNITS: [(&[&str], u64); 6] = [
    (&["min", "minute"], MINUTE),
    (&["h", "hr", "hour"], HOUR),
    (&["d", "day"], DAY),
    (&["w", "wk", "week"], 7 * DAY),
    (&["mo", "month"], 30 * DAY),
    (&["y", "yr", "year"], YEAR),
];

/// A span of time that ends at the pinned block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window(u64);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WindowError {
    #[error("\"{0}\" is not a span of time. Write it like 24h, 7d or 30 days.")]
    NotASpan(String),
    #[error("\"{0}m\" could mean minutes or months. Write {0}min or {0}mo.")]
    Ambiguous(Decimal),
    #[error("A window lasts from a minute to a year.")]
    OutOfRange,
}

impl Window {
    pub const DAY: Self = Self(DAY);
    pub const WEEK: Self = Self(7 * DAY);
    pub const MONTH: Self = Self(30 * DAY);

    pub fn seconds(self) -> u64 {
        self.0
    }
}

impl Default for Window {
    fn default() -> Self {
        Self::WEEK
    }
}

impl FromStr for Window {
    type Err = WindowError;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let not_a_span = || WindowError::NotASpan(printable(typed, 40));
        let lower = printable(typed, 40).to_lowercase();
        let is_filler = |word: &&str| ["the", "last", "past", "a", "an", "one"].contains(word);
        let text = lower.split_whitespace().skip_while(is_filler).collect::<Vec<_>>().join(" ");
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).ok_or_else(not_a_span)?);
        let number = match number.trim_end_matches([' ', '-']) {
            "" => Decimal::ONE,
            digits => digits.parse().map_err(|_| not_a_span())?,
        };
        if unit == "m" {
            return Err(WindowError::Ambiguous(number));
        }
        let singular = unit.strip_suffix('s').unwrap_or(unit);
        let (_, size) = UNITS.iter().find(|(names, _)| names.contains(&singular)).ok_or_else(not_a_span)?;
        let minutes = number.checked_mul((size / MINUTE).into()).and_then(|minutes| minutes.round().to_u64());
        let minutes = minutes.filter(|minutes| (1..=YEAR / MINUTE).contains(minutes));
        minutes.map(|minutes| Self(minutes * MINUTE)).ok_or(WindowError::OutOfRange)
    }
}

/// Exactly: `24 hours`, `7 days`, `90 minutes`.
impl fmt::Display for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (size, unit) = match self.0 {
            seconds if seconds > DAY && seconds.is_multiple_of(DAY) => (DAY, "day"),
            seconds if seconds.is_multiple_of(HOUR) => (HOUR, "hour"),
            _ => (MINUTE, "minute"),
        };
        f.write_str(&count(self.0 / size, unit))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn windows_are_read_as_people_type_them() {
        for (typed, meant) in [
            ("24h", "24 hours"),
            ("1D", "24 hours"),
            (" 30 days\n", "30 days"),
            ("1w", "7 days"),
            ("7-day", "7 days"),
            ("the last 2 weeks", "14 days"),
            ("a month", "30 days"),
            ("1.5 hrs", "90 minutes"),
            ("1y", "365 days"),
        ] {
            assert_eq!(typed.parse::<Window>().unwrap().to_string(), meant, "{typed}");
        }
    }

    #[test]
    fn what_is_no_window_is_refused_with_its_cause() {
        let error = |typed: &str| typed.parse::<Window>().unwrap_err();
        assert_eq!(error("3m"), WindowError::Ambiguous(3.into()));
        for typed in ["0d", "-7d", "366d", "79228162514264337593543950335y"] {
            assert_eq!(error(typed), WindowError::OutOfRange, "{typed}");
        }
        for typed in ["", "7", "soon", "7 blocks", "1d 2h", "1 2d", "500ms"] {
            assert!(matches!(error(typed), WindowError::NotASpan(_)), "{typed}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_window_reads_back_and_no_text_panics(minutes in 1..1_000u64, text: String) {
            let window = Window(minutes * MINUTE);
            prop_assert_eq!(window.to_string().parse(), Ok(window));
            let _ = text.parse::<Window>();
        }
    }
}
