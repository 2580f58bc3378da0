//! Amounts as people type them.

use std::str::FromStr;

use alloy::primitives::U256;

use super::Figure;
use crate::text::{is_hidden, printable};

/// A `U256` has 78 digits; this leaves room for separators and a symbol.
const MAX_LENGTH: usize = 160;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AmountError {
    #[error("Enter an amount, such as 0.5 or $50.")]
    Empty,
    #[error("\"{0}\" is not a number. Write it like 1000.25.")]
    NotANumber(String),
    #[error("An amount cannot be negative.")]
    Negative,
    #[error("\"{text}\" could mean {grouped} or {fractional}. Write the one that you mean.")]
    Ambiguous { text: String, grouped: String, fractional: String },
    #[error("The separators in \"{0}\" do not mark groups of three digits. Write it like 1000.25.")]
    Grouping(String),
    #[error("This token has {allowed} decimals, and the amount has {given}. Drop the extra digits.")]
    TooManyDecimals { allowed: u8, given: u32 },
    #[error("That amount is larger than any token can hold.")]
    TooLarge,
}

/// What a typed number counts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unit {
    Unstated,
    Dollars,
    /// The symbol that followed the number, in upper case.
    Symbol(String),
}

/// An exact number with its unit: `1,000.25`, `0,5 eth`, `1 000`, `$50`, `1e3`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quantity {
    /// With no trailing zero.
    digits: String,
    power: i32,
    pub unit: Unit,
}

impl Quantity {
    pub fn figure(&self) -> Figure {
        Figure::from_digits(&self.digits, self.power)
    }

    /// In base units, exactly.
    pub fn units(&self, decimals: u8) -> Result<U256, AmountError> {
        if self.digits.is_empty() {
            return Ok(U256::ZERO);
        }
        let shift = u32::try_from(self.power + i32::from(decimals)).map_err(|_| {
            AmountError::TooManyDecimals { allowed: decimals, given: self.power.unsigned_abs() }
        })?;
        U256::from_str_radix(&self.digits, 10)
            .ok()
            .and_then(|integer| integer.checked_mul(U256::from(10).checked_pow(U256::from(shift))?))
            .ok_or(AmountError::TooLarge)
    }
}

impl FromStr for Quantity {
    type Err = AmountError;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        if typed.len() > MAX_LENGTH {
            return Err(AmountError::TooLarge);
        }
        let shown = printable(typed, 40);
        let text: String = typed.chars().filter(|&c| c.is_whitespace() || !is_hidden(c)).collect();
        if text.trim().is_empty() {
            return Err(AmountError::Empty);
        }
        if text.trim_start_matches(|c: char| c == '$' || c.is_whitespace()).starts_with(['-', '−']) {
            return Err(AmountError::Negative);
        }
        let text = text.to_ascii_uppercase();
        let not_a_number = || AmountError::NotANumber(shown.clone());
        let (number, unit) = split_unit(text.trim()).ok_or_else(not_a_number)?;
        let (number, exponent) = match (number.split_once('E'), number.strip_suffix('K')) {
            (Some((number, exponent)), _) => (number, exponent.parse::<i16>().map_err(|_| not_a_number())?),
            (None, Some(number)) => (number, 3),
            (None, None) => (number, 0),
        };
        let (whole, fraction) = split_point(number, &unit, &shown)?;
        let digits = format!("{whole}{fraction}");
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(not_a_number());
        }
        let significant = digits.trim_end_matches('0');
        let power = i32::from(exponent) + (digits.len() - significant.len()) as i32 - fraction.len() as i32;
        Ok(Self { digits: significant.to_owned(), power, unit })
    }
}

/// `None` if two units disagree, as in `$5 ETH`.
fn split_unit(text: &str) -> Option<(&str, Unit)> {
    let unsigned = text.strip_prefix('$').or_else(|| text.strip_suffix('$'));
    let text = unsigned.unwrap_or(text).trim();
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    // A lone `K` multiplies; it is not a symbol.
    let (number, word) = match &text[number.len()..] {
        "K" => (text, ""),
        word => (number.trim_end(), word),
    };
    match (unsigned.is_some(), word) {
        (true, "") | (_, "USD") => Some((number, Unit::Dollars)),
        (true, _) => None,
        (false, "") => Some((number, Unit::Unstated)),
        (false, symbol) => Some((number, Unit::Symbol(symbol.to_owned()))),
    }
}

/// The digits before and after the decimal mark, with group separators checked and dropped.
fn split_point<'a>(number: &'a str, unit: &Unit, shown: &str) -> Result<(String, &'a str), AmountError> {
    let is_separator = |c: char| c.is_whitespace() || matches!(c, '.' | ',' | '\'' | '’' | '_');
    if !number.chars().all(|c| c.is_ascii_digit() || is_separator(c)) {
        return Err(AmountError::NotANumber(shown.to_owned()));
    }
    let marks: Vec<(usize, char)> = number.char_indices().filter(|&(_, c)| is_separator(c)).collect();
    let point = match marks[..] {
        [(at, mark @ ('.' | ','))] => {
            let (whole, fraction) = (&number[..at], &number[at + 1..]);
            let could_group =
                (1..=3).contains(&whole.len()) && !whole.starts_with('0') && fraction.len() == 3;
            // Dollars have two decimals, so `$1,000` is a thousand and `$1.000` is the doubtful one.
            match (could_group, mark, unit == &Unit::Dollars) {
                (true, ',', true) => None,
                (true, ',', false) | (true, '.', true) => {
                    let fractional = Figure::from_digits(&format!("{whole}{fraction}"), -3).to_string();
                    let grouped = format!("{whole}{fraction}");
                    return Err(AmountError::Ambiguous { text: shown.to_owned(), grouped, fractional });
                }
                _ => Some(at),
            }
        }
        [.., (_, before), (at, mark @ ('.' | ','))] if before != mark => Some(at),
        _ => None,
    };
    let (whole, fraction) = point.map_or((number, ""), |at| (&number[..at], &number[at + 1..]));
    let groups: Vec<&str> = whole.split(is_separator).collect();
    if let [first, rest @ ..] = &groups[..]
        && !rest.is_empty()
    {
        let kind = |&(_, mark): &(usize, char)| if mark.is_whitespace() { ' ' } else { mark };
        let one_kind = marks[..rest.len()].iter().all(|mark| kind(mark) == kind(&marks[0]));
        let in_threes = (1..=3).contains(&first.len()) && rest.iter().all(|group| group.len() == 3);
        if !one_kind || !in_threes || first.starts_with('0') {
            return Err(AmountError::Grouping(shown.to_owned()));
        }
    }
    Ok((groups.concat(), fraction))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        testing::{any_units, seeded},
        text::grouped,
    };

    fn read(text: &str) -> Result<(String, Unit), AmountError> {
        text.parse::<Quantity>().map(|quantity| (quantity.figure().to_string(), quantity.unit))
    }

    #[test]
    fn numbers_read_as_their_writers_meant() {
        for (text, value) in [
            ("1,000.25", "1000.25"),
            ("1.000,25", "1000.25"),
            ("0,5", "0.5"),
            ("0,500", "0.5"),
            ("1234,567", "1234.567"),
            ("1.234", "1.234"),
            ("1 000", "1000"),
            ("1\u{202f}000,250", "1000.25"),
            ("1'000'000", "1000000"),
            ("1,000,000", "1000000"),
            ("1.000.000", "1000000"),
            ("1e3", "1000"),
            ("2.5E-3", "0.0025"),
            ("1.5k", "1500"),
            (" .5\r\n", "0.5"),
            ("\u{feff}5.", "5"),
            ("0", "0"),
        ] {
            assert_eq!(read(text), Ok((value.into(), Unit::Unstated)), "{text}");
        }
    }

    #[test]
    fn units_are_kept_apart_from_numbers() {
        for text in ["$50", "50$", "$ 50", "50 usd", "$50 USD"] {
            assert_eq!(read(text), Ok(("50".into(), Unit::Dollars)), "{text}");
        }
        assert_eq!(read("$1,000"), Ok(("1000".into(), Unit::Dollars)));
        assert_eq!(read("$2k"), Ok(("2000".into(), Unit::Dollars)));
        assert_eq!(read("0,1eth"), Ok(("0.1".into(), Unit::Symbol("ETH".into()))));
    }

    #[test]
    fn doubtful_input_names_its_cause() {
        assert_eq!(
            read("1,000").unwrap_err().to_string(),
            "\"1,000\" could mean 1000 or 1. Write the one that you mean."
        );
        assert!(matches!(read("$1.000"), Err(AmountError::Ambiguous { .. })));
        for text in ["1,00,0", "1 5", "1.2.3", "1,000 000.5", "0,000,001"] {
            assert!(matches!(read(text), Err(AmountError::Grouping(_))), "{text}");
        }
        for text in ["lots", "0x10", "1e3.5", "$5 eth", "$", ".", "1/2", "50%"] {
            assert!(matches!(read(text), Err(AmountError::NotANumber(_))), "{text}");
        }
        assert_eq!(read("-1"), Err(AmountError::Negative));
        assert_eq!(read("  "), Err(AmountError::Empty));
    }

    #[test]
    fn base_units_are_exact_or_refused() {
        let units = |text: &str, decimals| text.parse::<Quantity>().unwrap().units(decimals);
        assert_eq!(units("1.5000000000", 6), Ok(U256::from(1_500_000)));
        assert_eq!(units("0.0000001", 6), Err(AmountError::TooManyDecimals { allowed: 6, given: 7 }));
        assert_eq!(units("1e77", 6), Err(AmountError::TooLarge));
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn any_amount_survives_every_notation(units in any_units(), style in 0..3usize) {
            let padded = format!("{units:0>7}");
            let (whole, fraction) = padded.split_at(padded.len() - 6);
            let (group, point) = [(",", "."), (".", ","), (" ", ",")][style];
            let text = format!("{}{point}{fraction}", grouped(whole).replace(',', group));
            prop_assert_eq!(text.parse::<Quantity>().unwrap().units(6), Ok(units));
        }

        #[test]
        fn no_text_panics(text in "[0-9.,' $ekE\u{a0}’é+-]{0,14}", decimals: u8) {
            if let Ok(quantity) = text.parse::<Quantity>()
                && let Ok(units) = quantity.units(decimals)
            {
                prop_assert_eq!(Figure::from_units(units, decimals), quantity.figure());
            }
        }
    }
}
