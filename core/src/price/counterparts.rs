//! Factories list pools by pair, so a pool against an unlisted coin is found from the token's side.

use alloy::{primitives::Address, sol, sol_types::SolEvent};
use futures::join;

use crate::{
    chain::{Chain, Host, LogFilter, Reads},
    token::{erc20, holders},
    venue,
};

/// A token's pools are among its largest holders.
const MAX_HOLDERS: usize = 4;

sol! {
    /// What most tokens that know their pool call it.
    function uniswapV2Pair() returns (address);
    function pair() returns (address);
}

/// Tokens that `token` may trade against. These are leads: only a factory's word makes a pool of one.
pub(super) async fn search<H: Host>(chain: &Chain<'_, H>, token: Address) -> Vec<Address> {
    let named = chain.settle(|reads| named(reads, token));
    let held = async {
        let filter = LogFilter { address: token, topics: vec![vec![erc20::Transfer::SIGNATURE_HASH]] };
        let holders = holders(&chain.logs(&filter).await?.logs);
        let sides = |reads: &Reads<'_>| {
            holders.iter().take(MAX_HOLDERS).filter_map(|&pool| other_side(reads, token, pool)).collect()
        };
        chain.settle::<Vec<Address>>(sides).await
    };
    let (named, held) = join!(named, held);
    named.into_iter().chain(held).flatten().collect()
}

/// Those in the pools that `token` names itself, which takes no logs.
pub(super) fn named(reads: &Reads<'_>, token: Address) -> Vec<Address> {
    let pools =
        [reads.call_untrusted(token, &uniswapV2PairCall {}), reads.call_untrusted(token, &pairCall {})];
    pools.into_iter().flatten().filter_map(|pool| other_side(reads, token, pool)).collect()
}

fn other_side(reads: &Reads<'_>, token: Address, pool: Address) -> Option<Address> {
    match venue::pair_of(reads, pool)? {
        (first, other) | (other, first) if first == token => Some(other),
        _ => None,
    }
}
