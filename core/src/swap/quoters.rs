//! Asks the venues' quoters, many pools and sizes at a time.

use alloy::primitives::U256;
use serde_json::json;

use super::{Fees, candidate::Strand};
use crate::{
    chain::{Answer, Chain, ChainError, Host, Relay},
    network::Network,
    venue::Hop,
};

/// A pool with no liquidity can use any amount of gas to say so. This crosses about a hundred ticks.
const QUOTE_GAS: u64 = 3_000_000;
/// For a detour through a listed token. Those have the most empty pools, and cannot win by crossing many ticks.
const DETOUR_GAS: u64 = 800_000;
const QUOTES_PER_CALL: usize = 100;

/// An amount to carry through stages, in each of which the best pool's output goes on.
pub(super) type Question<'a> = (U256, Vec<&'a [Hop]>);

/// For each question, an answer for each of its pools in order.
pub(super) async fn ask<H: Host>(
    chain: &Chain<'_, H>,
    fees: Fees,
    questions: &[Question<'_>],
) -> Result<Vec<Vec<Option<Answer>>>, ChainError> {
    let network = chain.network();
    let relay = |(amount, stages): &Question<'_>| {
        let stage = |(index, hops): (usize, &&[Hop])| {
            let is_inner = [index > 0, index + 1 < stages.len()];
            hops.iter().filter_map(|hop| hop.quote(gas_for(network, hop, is_inner))).collect()
        };
        Relay::new(*amount, stages.iter().enumerate().map(stage).collect())
    };
    let mut hops = questions.iter().flat_map(|(_, stages)| stages).copied().flatten();
    // A gas price needs a sender who could pay it.
    let sender = if hops.any(|hop| hop.taxes_tips(network)) { fees.paid_by(network.weth) } else { json!({}) };
    chain.probe(&questions.iter().map(relay).collect::<Vec<_>>(), QUOTES_PER_CALL, &sender).await
}

/// `is_inner` tells which of the hop's tokens the path only passes through.
fn gas_for(network: &Network, hop: &Hop, is_inner: [bool; 2]) -> u64 {
    let tokens = [hop.token_in, hop.token_out].map(|token| network.wrapped(token));
    let is_detour =
        tokens.into_iter().zip(is_inner).any(|(token, is_inner)| is_inner && !network.is_hub(token));
    if is_detour && tokens.iter().all(|&token| network.known(token).is_some()) {
        DETOUR_GAS
    } else {
        QUOTE_GAS
    }
}

/// What each path pays for its amount, if it can take all of it.
pub(super) async fn follow<H: Host>(
    chain: &Chain<'_, H>,
    fees: Fees,
    paths: &[(U256, &[Hop])],
) -> Result<Vec<Option<Strand>>, ChainError> {
    let questions: Vec<_> = paths.iter().map(|&(amount, hops)| (amount, hops.chunks(1).collect())).collect();
    let strand = |(&(amount, hops), answers): (&(U256, &[Hop]), Vec<Option<Answer>>)| {
        let mut steps = hops.iter().zip(answers);
        steps.try_fold(Strand::start(amount), |so_far, (hop, answer)| {
            so_far.through(hop, so_far.amount_out, answer?)
        })
    };
    Ok(paths.iter().zip(ask(chain, fees, &questions).await?).map(strand).collect())
}
