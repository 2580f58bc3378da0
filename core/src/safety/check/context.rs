//! What every experiment on one token shares.

use alloy::primitives::Address;

use super::trade::Trader;
use crate::{
    chain::{Chain, Host},
    price::Market,
    sim::Lab,
    token::Token,
};

pub(super) struct Context<'a, H> {
    pub(super) chain: &'a Chain<'a, H>,
    pub(super) lab: &'a Lab<'a, H>,
    pub(super) token: &'a Token,
    /// Deepest first.
    pub(super) markets: &'a [Market],
    pub(super) trader: Trader,
}

impl<H: Host> Context<'_, H> {
    /// The markets where ETH can buy the token, deepest first.
    pub(super) fn reachable(&self) -> impl Iterator<Item = &Market> {
        self.markets.iter().filter(|market| market.funding.is_some())
    }

    pub(super) fn deepest_reachable(&self) -> Result<&Market, &'static str> {
        self.reachable().next().ok_or(match self.markets {
            [] => "No pool was found, so no sale could be tested.",
            _ => "No route leads from ETH to its pools, so no sale could be tested.",
        })
    }

    /// Contracts that do only what their well-known code says, and so control nothing.
    pub(super) fn machinery(&self) -> Vec<Address> {
        let network = self.chain.network();
        let mut machinery = vec![network.multicall];
        machinery.extend(
            network.tokens.iter().map(|token| token.address).filter(|&known| known != self.token.address),
        );
        machinery.extend(network.venues.iter().flat_map(|venue| venue.contracts()));
        let pools =
            self.markets.iter().flat_map(|market| market.funding.iter().flatten().chain([&market.pool]));
        machinery.extend(
            pools.flat_map(|pool| [pool.address, pool.base]).filter(|&part| part != self.token.address),
        );
        machinery
    }
}
