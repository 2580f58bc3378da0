//! What a trader asks for.

use std::{fmt, str::FromStr};

use alloy::primitives::{Address, U256};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{QuoteError, atlas::Atlas};
use crate::{
    amount::{AmountError, Figure, Quantity, Unit},
    network::Network,
    text::{percent, printable},
    token::{Asset, Token},
};

/// Uniswap V4 counts in an `int128`, and the other pools hold less.
const MAX_AMOUNT_BITS: usize = 127;
/// An amount worked out from dollars is kept short enough to read.
const DOLLAR_DIGITS: u32 = 6;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Order {
    pub from: Asset,
    pub to: Asset,
    /// Of `from`, or in dollars.
    pub amount: Quantity,
    /// Who signs, pays and receives. Without one, a quote has no transactions.
    pub trader: Option<Address>,
    pub slippage: Slippage,
}

/// How far below its quote a swap may fill, in basis points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Slippage(u32);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("\"{0}\" is not a slippage. Give a percentage from 0 to 50 with at most two decimals, such as 0.5.")]
pub struct SlippageError(String);

impl Order {
    /// The amount in base units of the sold token.
    pub(super) fn units(&self, network: &Network, atlas: &Atlas) -> Result<U256, QuoteError> {
        if atlas.token_in.address == atlas.token_out.address {
            return Err(QuoteError::SameToken(atlas.token_in.symbol.clone()));
        }
        units_of(&self.amount, network, &atlas.token_in, atlas.usd_in)
    }
}

/// An amount to sell, in base units. `usd` is the token's price, for an amount in dollars.
pub(crate) fn units_of(
    amount: &Quantity,
    network: &Network,
    sold: &Token,
    usd: Option<Figure>,
) -> Result<U256, QuoteError> {
    let is_dollar = network.is_dollar(sold.address);
    let units = match &amount.unit {
        Unit::Symbol(given) if !given.eq_ignore_ascii_case(&sold.symbol) => {
            return Err(QuoteError::OtherUnit { given: given.clone(), sold: sold.symbol.clone() });
        }
        Unit::Dollars if !is_dollar => {
            let whole = usd.and_then(|usd| amount.figure().checked_div(usd));
            let whole = whole.ok_or_else(|| QuoteError::NoDollarPrice(sold.symbol.clone()))?;
            whole.significant(DOLLAR_DIGITS).to_units_down(sold.decimals).ok_or(AmountError::TooLarge)?
        }
        _ => amount.units(sold.decimals)?,
    };
    match units.bit_len() {
        0 => Err(QuoteError::Zero),
        1..=MAX_AMOUNT_BITS => Ok(units),
        _ => Err(QuoteError::TooLarge),
    }
}

impl Slippage {
    const MAX_BPS: u32 = 5_000;

    pub fn bps(self) -> u32 {
        self.0
    }
}

impl Default for Slippage {
    fn default() -> Self {
        Self(50)
    }
}

/// Reads a percentage, with or without its sign.
impl FromStr for Slippage {
    type Err = SlippageError;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let number: Result<Quantity, AmountError> = typed.trim().trim_end_matches('%').parse();
        let bps = number.ok().filter(|number| number.unit == Unit::Unstated).and_then(|n| n.units(2).ok());
        let bps = bps.and_then(|bps| u32::try_from(bps).ok()).filter(|&bps| bps <= Self::MAX_BPS);
        bps.map(Self).ok_or_else(|| SlippageError(printable(typed, 40)))
    }
}

impl fmt::Display for Slippage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&percent(self.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slippage_is_a_percentage_however_it_is_typed() {
        for (typed, bps) in [("0.5", 50), ("0,5 %", 50), (" 1% ", 100), (".05", 5), ("0", 0), ("50", 5_000)] {
            assert_eq!(typed.parse::<Slippage>().unwrap().bps(), bps, "{typed}");
        }
        for typed in ["", "%", "-1", "50.01", "0.005", "$1", "50 bps", "auto"] {
            assert!(typed.parse::<Slippage>().is_err(), "{typed}");
        }
    }

    #[test]
    fn every_slippage_reads_back_as_it_is_shown() {
        for bps in 0..=Slippage::MAX_BPS {
            assert_eq!(Slippage(bps).to_string().parse(), Ok(Slippage(bps)));
        }
    }
}
