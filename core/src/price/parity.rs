//! What one token is worth in another, by Chainlink alone.

use alloy::primitives::{Address, U256};

use super::{
    OracleReading,
    oracle::{self, Doubt},
};
use crate::{amount::Figure, chain::Reads, token::Token};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parity {
    pub sold: OracleReading,
    pub bought: OracleReading,
    /// How far the feeds together may be off while healthy.
    pub deviation_bps: u32,
    decimals: (u8, u8),
}

impl Parity {
    /// Either token may be native ETH.
    pub fn read(reads: &Reads<'_>, sold: &Token, bought: &Token) -> Result<Self, Doubt> {
        let network = reads.network;
        let tokens = [sold, bought].map(|token| network.wrapped(token.address));
        let decimals = (sold.decimals, bought.decimals);
        match tokens.map(|token| oracle::read(reads, token)) {
            [Err(Doubt::NoFeed), _] | [_, Err(Doubt::NoFeed)] => Err(Doubt::NoFeed),
            [sold, bought] => {
                let deviation_bps = tokens.into_iter().map(|token| deviation_bps(reads, token)).sum();
                Ok(Self { sold: sold?, bought: bought?, deviation_bps, decimals })
            }
        }
    }

    /// The base units of the bought token that `units` of the sold one are worth, rounded down.
    pub fn fair_out(&self, units: U256) -> Option<U256> {
        let value = Figure::from_units(units, self.decimals.0) * self.sold.usd;
        value.checked_div(self.bought.usd)?.to_units_down(self.decimals.1)
    }
}

/// The dollar price of a token or of native ETH, if a healthy feed gives it.
pub fn verified_usd(reads: &Reads<'_>, token: Address) -> Option<Figure> {
    oracle::read(reads, reads.network.wrapped(token)).ok().map(|reading| reading.usd)
}

fn deviation_bps(reads: &Reads<'_>, token: Address) -> u32 {
    let feed = |token| reads.network.feed(token);
    let ether = feed(token).filter(|feed| feed.in_eth).and_then(|_| feed(reads.network.weth));
    feed(token).into_iter().chain(ether).map(|feed| u32::from(feed.deviation_bps)).sum()
}
