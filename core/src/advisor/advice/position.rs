//! A position, as it was stated.

use alloy::primitives::Address;

use super::{Input, SOME};
use crate::{
    advisor::{AdvisorError, argument},
    amount::{AmountError, Figure, Quantity, Unit},
    network::Network,
    safety::Size,
    token::{Asset, parse_wallet},
};

pub(super) struct Stated {
    pub(super) asset: Asset,
    pub(super) held: Option<Quantity>,
    pub(super) is_example: bool,
    pub(super) spend: Option<Size>,
    pub(super) entry_usd: Option<Figure>,
    pub(super) wallet: Option<Address>,
}

impl Stated {
    pub(super) fn parse(input: &Input, network: &Network) -> Result<Self, AdvisorError> {
        let is_example = input.held.as_ref().is_some_and(|held| held.trim().eq_ignore_ascii_case(SOME));
        let held = if is_example { Some("$100") } else { input.held.as_deref() };
        Ok(Self {
            is_example,
            asset: argument("token", Asset::parse(&input.token, network))?,
            held: argument("held", held.map(str::parse).transpose())?,
            spend: argument("spend", input.spend.as_deref().map(str::parse).transpose())?,
            entry_usd: argument("entry", input.entry.as_deref().map(price).transpose())?,
            wallet: argument("wallet", input.wallet.as_deref().map(parse_wallet).transpose())?,
        })
    }
}

/// A price is in dollars, so `2,000` is two thousand.
fn price(typed: &str) -> Result<Figure, String> {
    let quantity = match typed.parse::<Quantity>() {
        Err(AmountError::Ambiguous { .. }) if !typed.contains('$') => format!("${typed}").parse(),
        other => other,
    };
    match quantity.map_err(|error| error.to_string())? {
        Quantity { unit: Unit::Symbol(symbol), .. } => {
            Err(format!("Give the entry price in dollars, not in {symbol}."))
        }
        quantity => Ok(quantity.figure()),
    }
}
