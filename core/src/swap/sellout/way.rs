//! One way from a token to USDC.

use alloy::primitives::U256;

use super::run::Run;
use crate::{
    amount::mul_div_down,
    chain::Answer,
    network::Network,
    price::Market,
    token::ETHER,
    venue::{Hop, Pool},
};

pub(super) struct Way {
    /// To USDC or to ETH.
    hops: Vec<Hop>,
    /// From ETH on, the best of these.
    exits: Vec<Hop>,
    /// How many hops it takes to reach a listed token. Only those can hold a trap, and only they are run: the
    /// later pools are shared by many holdings, whose sales would move each other's prices.
    exposed: usize,
    /// `None` if the pools cannot take the whole amount.
    pub(super) quote: Option<Quoted>,
    pub(super) run: Option<Run>,
}

#[derive(Clone, Copy)]
pub(super) struct Quoted {
    /// What the exposed hops pay.
    pub(super) listed: U256,
    pub(super) usdc: U256,
    exit: Option<usize>,
}

pub(super) fn selling(pool: &Pool) -> Hop {
    let venue = pool.venue.clone();
    Hop { pool: pool.address, tier: pool.tier, token_in: pool.token, token_out: pool.base, venue }
}

impl Way {
    /// `None` if what the market pays out leads nowhere.
    pub(super) fn through(network: &Network, market: &Market, exits: &[Hop]) -> Option<Self> {
        let pools = [&market.pool].into_iter().chain(market.funding.iter().flatten().rev());
        let mut hops: Vec<Hop> = pools.map(selling).collect();
        hops.truncate(1 + hops.iter().position(|hop| network.is_hub(hop.token_out))?);
        let is_listed = |hop: &Hop| hop.token_out == ETHER || network.known(hop.token_out).is_some();
        let exposed = hops.iter().position(is_listed).map_or(hops.len(), |last| last + 1);
        let has_arrived = hops.last()?.token_out == network.usdc;
        let exits = if has_arrived { Vec::new() } else { exits.to_vec() };
        (hops.iter().all(Hop::has_quoter) && (has_arrived || !exits.is_empty())).then_some(Self {
            hops,
            exits,
            exposed,
            quote: None,
            run: None,
        })
    }

    pub(super) fn exposed(&self) -> &[Hop] {
        &self.hops[..self.exposed]
    }

    /// The question for the quoters.
    pub(super) fn stages(&self) -> Vec<&[Hop]> {
        self.hops.chunks(1).chain((!self.exits.is_empty()).then_some(&self.exits[..])).collect()
    }

    /// Takes their answers.
    pub(super) fn hear(&mut self, answers: &[Option<Answer>]) {
        let mut paid = answers.iter().map(|answer| answer.and_then(Hop::filled));
        let along: Option<Vec<U256>> = paid.by_ref().take(self.hops.len()).collect();
        self.quote = along.and_then(|along| {
            let exit = paid.enumerate().filter_map(|(index, usdc)| Some((usdc?, index))).max();
            let usdc = if self.exits.is_empty() { *along.last()? } else { exit?.0 };
            Some(Quoted { listed: *along.get(self.exposed - 1)?, usdc, exit: exit.map(|(_, index)| index) })
        });
    }

    /// The USDC that it pays, if it has been run. That is never more than the quote, whatever a token adds to a
    /// simulation or an earlier sale in it has done to the pool.
    pub(super) fn proved(&self) -> Option<U256> {
        let (Some(quote), Some(Run::Paid(listed))) = (self.quote, &self.run) else { return None };
        Some(mul_div_down(quote.usdc, quote.listed.min(*listed), quote.listed))
    }

    pub(super) fn route(&self) -> impl Iterator<Item = &Hop> {
        self.hops.iter().chain(self.quote.and_then(|quote| self.exits.get(quote.exit?)))
    }
}
