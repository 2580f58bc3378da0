//! What to check, and the messages between a page and the Web Worker that checks it.

use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Report;
use crate::{
    amount::{AmountError, Figure, Quantity, Unit},
    token::Subject,
};

/// How much the simulated buyer spends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Size {
    Usd(Figure),
    Eth(Figure),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SizeError {
    #[error(transparent)]
    Amount(#[from] AmountError),
    #[error("Give the size in dollars or ETH, such as $50 or 0.1 ETH, not in {0}.")]
    Unit(String),
    #[error("Give a size from $0.01 to $100,000,000, or from 0.00001 to 10,000 ETH.")]
    OutOfRange,
}

impl Default for Size {
    fn default() -> Self {
        Self::Usd(100.into())
    }
}

/// Exact, in the form that is read back.
impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            // `$1.125` would be taken for a thousand and more.
            Self::Usd(usd) if usd.to_string().rsplit_once('.').is_some_and(|(_, cents)| cents.len() == 3) => {
                write!(f, "${usd}0")
            }
            Self::Usd(usd) => write!(f, "${usd}"),
            Self::Eth(ether) => write!(f, "{ether} ETH"),
        }
    }
}

/// A bare number is dollars.
impl FromStr for Size {
    type Err = SizeError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let quantity: Quantity = text.parse()?;
        let figure = quantity.figure();
        let (size, inverse_least, most) = match &quantity.unit {
            Unit::Unstated | Unit::Dollars => (Self::Usd(figure), 100, 100_000_000),
            Unit::Symbol(symbol) if symbol == "ETH" || symbol == "WETH" => {
                quantity.units(18)?;
                (Self::Eth(figure), 100_000, 10_000)
            }
            Unit::Symbol(symbol) => return Err(SizeError::Unit(symbol.clone())),
        };
        let in_range = figure * inverse_least.into() >= Figure::ONE && figure <= most.into();
        in_range.then_some(size).ok_or(SizeError::OutOfRange)
    }
}

/// From the page to its simulator.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    pub rpc_urls: Vec<String>,
    pub subject: Subject,
    pub size: Size,
    /// The latest block if `None`.
    pub block: Option<u64>,
}

/// From the simulator to its page.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Update {
    /// The report so far; the last one is `complete`.
    Report(Box<Report>),
    /// No report can be made. `retry` tells a failure of the endpoint from a subject that is no token.
    Failed { message: String, retry: bool },
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_is_dollars_unless_it_says_eth() {
        assert_eq!("250".parse(), Ok(Size::Usd(250.into())));
        assert_eq!("$1,000".parse(), Ok(Size::Usd(1_000.into())));
        assert_eq!("0,5 eth".parse(), Ok(Size::Eth("0.5".parse().unwrap())));
        for text in ["$100", "$1.1250", "0.125 ETH"] {
            assert_eq!(text.parse::<Size>().unwrap().to_string(), text);
        }
        assert_eq!("5 btc".parse::<Size>(), Err(SizeError::Unit("BTC".into())));
        assert_eq!("0".parse::<Size>(), Err(SizeError::OutOfRange));
        assert_eq!("1e30".parse::<Size>(), Err(SizeError::OutOfRange));
    }
}
