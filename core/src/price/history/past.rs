//! One price of the past, for an endpoint that has forgotten that block's state.

use alloy::primitives::Address;

use super::rounds;
use crate::{
    amount::Figure,
    chain::{Chain, ChainError, Host},
    price::oracle,
};

/// A listed token's dollar price at `time`, by its feed's rounds. `None` if no fresh answer was in force.
pub(crate) async fn usd_at(
    chain: &Chain<'_, impl Host>,
    token: Address,
    time: u64,
) -> Result<Option<Figure>, ChainError> {
    let Some((own, ether)) = chain.network().dollar_feeds(token) else { return Ok(None) };
    let mut usd = Figure::ONE;
    for feed in [own].into_iter().chain(ether) {
        match rounds::in_force(chain, feed.address, time).await? {
            Some(answer) if !oracle::is_overdue(feed, time - answer.time) => usd = usd * answer.price,
            _ => return Ok(None),
        }
    }
    Ok(Some(usd))
}
