//! A token's past dollar price, from the past state of the pool that is its deepest now.

use super::sampler::{Sample, Sampler};
use crate::{
    amount::Figure,
    chain::{Chain, ChainError, Host, Reads},
    price::{
        Leads, Market,
        market::{self, anchor_usd},
    },
    token::Token,
};

pub(super) const MAX_WAVES: usize = 8;

pub(super) async fn read(
    chain: &Chain<'_, impl Host>,
    token: &Token,
    deepest: &Market,
    since: u64,
) -> Result<Sampler, ChainError> {
    let route = chain.settle(|reads| route(reads, token, deepest)).await?;
    let mut sampler = Sampler::new(chain.block().number, since);
    for _ in 0..MAX_WAVES {
        let blocks = sampler.wanted();
        let samples = chain.settle_past(&blocks, |reads| usd(reads, token, &route)).await;
        sampler.record(blocks.into_iter().zip(samples.into_iter().map(Sample::of)));
    }
    Ok(sampler)
}

/// The pools that lead from `token` to one whose dollar price needs no pool.
fn route(reads: &Reads<'_>, token: &Token, deepest: &Market) -> Vec<Market> {
    let (mut route, mut path) = (vec![deepest.clone()], vec![token.address]);
    while let Some(base) = route.last().map(|market| reads.network.wrapped(market.base.address))
        && reads.settled(|| anchor_usd(reads, base)) == Some(None)
        && let Some(backing) = market::search(reads, &path, base, &Leads::default()).into_iter().next()
    {
        path.push(base);
        route.push(backing);
    }
    route
}

/// The price of `token` through `route`, as its pools and the feed at its end stand in `reads`.
fn usd(reads: &Reads<'_>, token: &Token, route: &[Market]) -> Option<Figure> {
    let Some((market, rest)) = route.split_first() else {
        return anchor_usd(reads, reads.network.wrapped(token.address));
    };
    let (pool, base_usd) = (market.pool.glimpse(reads), usd(reads, &market.base, rest));
    let then = market.restated(pool?, base_usd?);
    then.usd(token.decimals).filter(|_| then.is_meaningful())
}
