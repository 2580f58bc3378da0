//! What the chain's state at a fill's block says of its tokens, its pools and its rate. Each is read on its own,
//! so that an endpoint that cannot serve one still serves the others.

use std::collections::BTreeSet;

use alloy::primitives::Address;

use super::{Attestation, DifferenceKind, Fill, Hop, Oracle, PoolStanding, Score};
use crate::{
    amount::Figure,
    chain::{Chain, Host, Reads},
    network::{BASE_CHAIN_ID, DEMO_CHAIN_ID, Network},
    price::{Doubt, Parity, verified_usd},
    token::{ETHER, Token},
    venue::{self, Venue},
};

/// How many tokens, and how many pools, are looked up. Any more stay unknown.
const MAX_LOOKUPS: usize = 40;

/// ETH, and the tokens that the configuration lists. A verifier learns from them how the logs were read.
pub(super) fn listed_tokens(network: &Network, fills: &[Fill]) -> Vec<Token> {
    let listed = |address| match address {
        ETHER => Some(Token::ether()),
        _ => network.known(address).map(Token::from),
    };
    named_tokens(fills).into_iter().filter_map(listed).collect()
}

/// Those that are not listed.
pub(super) async fn tokens<H: Host>(chain: &Chain<'_, H>, draft: &Attestation) -> Option<Vec<Token>> {
    let mut wanted = named_tokens(&draft.fills);
    wanted.retain(|&token| draft.token(token).is_none());
    wanted.truncate(MAX_LOOKUPS);
    wanted.first()?;
    read(chain, |reads| wanted.iter().filter_map(|&token| Token::read(reads, token).ok()).collect()).await
}

/// A V4 pool's event needs no factory: only the PoolManager can emit one from its address.
pub(super) fn unread_pools(network: &Network, fills: &[Fill]) -> Vec<PoolStanding> {
    let mut seen = BTreeSet::new();
    let hops = fills
        .iter()
        .flat_map(|fill| &fill.route)
        .filter(|hop| hop.has_event && seen.insert((hop.pool, hop.pool_id)));
    let standing = |&Hop { pool, pool_id, .. }: &Hop| {
        let is_manager =
            |venue: &&Venue| pool_id.is_some() && venue.as_v4().is_some_and(|v4| v4.pool_manager == pool);
        let venue = network.venues.iter().find(is_manager).map(|venue| venue.name().to_owned());
        PoolStanding { pool, pool_id, verified: pool_id.map(|_| venue.is_some()), venue, hook: None }
    };
    hops.map(standing).collect()
}

pub(super) async fn pools<H: Host>(chain: &Chain<'_, H>, draft: &Attestation) -> Option<Vec<PoolStanding>> {
    draft.pools.first()?;
    read(chain, |reads| {
        let mut pools = draft.pools.clone();
        for standing in pools.iter_mut().take(MAX_LOOKUPS) {
            let is_its = |hop: &&Hop| (hop.pool, hop.pool_id) == (standing.pool, standing.pool_id);
            let hops = draft
                .fills
                .iter()
                .flat_map(|fill| fill.route.iter().filter(is_its).map(move |hop| (fill, hop)));
            if let Some((fill, hop)) = hops.collect::<Vec<_>>().first() {
                look_up(reads, standing, fill, hop);
            }
        }
        pools
    })
    .await
}

/// The factories are asked for the tokens that moved, so a pool cannot lend its name to other tokens' logs.
fn look_up(reads: &Reads<'_>, standing: &mut PoolStanding, fill: &Fill, hop: &Hop) {
    match (hop.pool_id, hop.token_in.zip(hop.token_out)) {
        (None, Some(pair)) => {
            standing.venue = venue::maker_of(reads, hop.pool, pair).map(|venue| venue.name().to_owned());
            standing.verified = Some(standing.venue.is_some());
        }
        (Some(id), _) if standing.verified == Some(true) => {
            let Some(listed) = reads.settled(|| venue::key_of(reads, id)) else { return };
            let is_needed = fill.differences.iter().any(|difference| difference.kind == DifferenceKind::Hook);
            let tokens =
                [fill.token_in, fill.token_out].into_iter().filter(|&token| is_needed && token != ETHER);
            let launched = || {
                tokens.flat_map(|token| venue::launch_keys(reads, token)).filter(|key| key.id() == id).last()
            };
            standing.hook = listed.or_else(launched).map(|key| key.hooks);
        }
        _ => {}
    }
}

pub(super) fn has_feeds(network: &Network, fill: &Fill) -> bool {
    fed(network, fill.token_in).is_some() && fed(network, fill.token_out).is_some()
}

/// The price of ETH, and each fill's feeds.
pub(super) async fn prices<H: Host>(
    chain: &Chain<'_, H>,
    fills: &[Fill],
) -> Option<(Option<Figure>, Vec<Oracle>)> {
    read(chain, |reads| (verified_usd(reads, ETHER), fills.iter().map(|fill| oracle(reads, fill)).collect()))
        .await
}

fn oracle(reads: &Reads<'_>, fill: &Fill) -> Oracle {
    let Some((sold, bought)) = fed(reads.network, fill.token_in).zip(fed(reads.network, fill.token_out))
    else {
        return Oracle::NoFeed;
    };
    match Parity::read(reads, &sold, &bought) {
        Ok(Parity { sold, bought, deviation_bps, .. }) => Oracle::Scored(Score {
            usd_in: sold.usd,
            usd_out: bought.usd,
            feeds: vec![sold.feed, bought.feed],
            feed_deviation_bps: deviation_bps,
        }),
        Err(Doubt::NoFeed) => Oracle::NoFeed,
        Err(_) => Oracle::Untrusted,
    }
}

pub(super) fn ether_feed(network: &Network) -> Option<Address> {
    Some(network.known(network.weth)?.feed?.address)
}

fn fed(network: &Network, token: Address) -> Option<Token> {
    network.known(network.wrapped(token)).filter(|known| known.feed.is_some()).map(Token::from)
}

/// `None` if the endpoint has no such state, or what it has is not Base's.
async fn read<H: Host, T>(chain: &Chain<'_, H>, job: impl Fn(&Reads<'_>) -> T) -> Option<T> {
    let settled = chain.settle(|reads| {
        // Other OP Stack chains share WETH's address, but not USDC's.
        let landmark = if is_base(chain.id()) { reads.network.weth } else { reads.network.usdc };
        let has_landmark = reads.code(landmark).map(|code| !code.is_empty());
        (has_landmark != Some(false)).then(|| job(reads)).filter(|_| has_landmark.is_some())
    });
    settled.await.ok().flatten()
}

fn is_base(chain_id: u64) -> bool {
    [BASE_CHAIN_ID, DEMO_CHAIN_ID].contains(&chain_id)
}

/// The fills' own tokens come first.
pub(super) fn named_tokens(fills: &[Fill]) -> Vec<Address> {
    let traded = fills.iter().flat_map(|fill| [fill.token_in, fill.token_out]);
    let passed =
        fills.iter().flat_map(|fill| &fill.route).flat_map(|hop| [hop.token_in, hop.token_out]).flatten();
    let lost = fills.iter().flat_map(|fill| &fill.differences).filter_map(|difference| difference.token);
    let mut seen = BTreeSet::new();
    traded.chain(passed).chain(lost).chain([ETHER]).filter(|&token| seen.insert(token)).collect()
}
