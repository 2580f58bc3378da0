//! One wallet's side of a swap and its dollar value then, without the cost of judging it.

use alloy::primitives::{Address, B256, U256};
use futures::join;
use serde::{Deserialize, Serialize};

use super::{
    AttestError, Fill, Mined,
    attest::{draft, mined, timestamp},
    ether,
};
use crate::{
    amount::{Figure, OptionalUnits},
    chain::{BlockRef, ChainError, Host, Rpc},
    network::KnownToken,
    price::{history::usd_at, verified_usd},
};

/// Native ETH is the zero address. The app stores this form.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Deal {
    pub block: u64,
    /// Its transaction's, in the block.
    pub index: u64,
    pub token_in: Address,
    /// `None` if the chain does not show it.
    #[serde(with = "OptionalUnits")]
    pub amount_in: Option<U256>,
    pub token_out: Address,
    #[serde(with = "OptionalUnits")]
    pub amount_out: Option<U256>,
    /// What was paid or, failing that, what was received, by Chainlink. `None` if neither side had a price.
    pub usd: Option<Figure>,
}

impl Deal {
    /// Stands in for a swap whose amounts have yet to be read. It counts as the last of its block.
    pub fn unread(block: u64, token_in: Address, token_out: Address) -> Self {
        Self { block, index: u64::MAX, token_in, amount_in: None, token_out, amount_out: None, usd: None }
    }

    /// The swaps of `wallet` in a transaction.
    pub async fn read(rpc: &Rpc<impl Host>, hash: B256, wallet: Address) -> Result<Vec<Self>, AttestError> {
        let (chain_id, receipt, value) = mined(rpc, hash).await?;
        let (mut draft, _) = draft(rpc.network(), chain_id, &receipt, value)?;
        draft.fills.retain(|fill| fill.trader == wallet && fill.recipient.is_none_or(|to| to == wallet));
        let (time, ether) = join!(timestamp(rpc, &draft.transaction), ether::amounts(rpc, &draft));
        let Mined { block_number: number, block_hash: hash, index, .. } = draft.transaction;
        let timestamp = time.ok_or(ChainError::Malformed { method: "eth_getBlockByNumber" })?;

        let mut deals = Vec::new();
        for (mut fill, ether) in draft.fills.into_iter().zip(ether) {
            fill.confirm_ether(ether);
            let Fill { token_in, token_out, .. } = fill;
            let (amount_in, amount_out) =
                (fill.amount_in.or(fill.seen_in), fill.amount_out.or(fill.seen_out));
            let sides = [(token_in, amount_in), (token_out, amount_out)];
            let usd = value_of(rpc, chain_id, BlockRef { number, hash, timestamp }, sides).await?;
            deals.push(Self { block: number, index, token_in, amount_in, token_out, amount_out, usd });
        }
        Ok(deals)
    }
}

/// By the first side that has a price.
async fn value_of(
    rpc: &Rpc<impl Host>,
    chain_id: u64,
    block: BlockRef,
    sides: [(Address, Option<U256>); 2],
) -> Result<Option<Figure>, ChainError> {
    let network = rpc.network();
    let listed = |(token, units): (Address, Option<U256>)| {
        let known = network.known(network.wrapped(token))?;
        Some((known, Figure::from_units(units?, known.decimals)))
    };
    let sides: Vec<(&KnownToken, Figure)> = sides.into_iter().filter_map(listed).collect();
    let then = rpc.revisit(chain_id, block);
    for &(known, amount) in sides.iter().filter(|(known, _)| known.feed.is_some()) {
        let usd = match then.settle(|reads| verified_usd(reads, known.address)).await {
            Ok(usd) => usd,
            // Endpoints forget old state, and a feed keeps its rounds.
            Err(_) => usd_at(&rpc.pin(None).await?, known.address, block.timestamp).await?,
        };
        if let Some(usd) = usd {
            return Ok(Some(amount * usd));
        }
    }
    Ok(sides.iter().find(|(known, _)| known.dollar).map(|&(_, amount)| amount))
}
