//! Gathers the evidence for one transaction. Only its receipt is needed; the rest adds what it can.

use alloy::primitives::{B256, U64, U256};
use futures::join;
use serde_json::json;

use super::{
    AttestError, Attestation, Cost, Mined, Oracle, Scan, VERSION, Verdict, ether,
    reading::{self, Reading},
    sandwich,
    scan::Surroundings,
    state,
};
use crate::{
    chain::{BlockRef, Call, Host, Lookup, Outline, Receipt, Rpc},
    network::Network,
};

/// What the transaction swapped, and whether that was fair. The answer is unsigned.
pub async fn attest<H: Host>(rpc: &Rpc<H>, hash: B256) -> Result<Attestation, AttestError> {
    Ok(Evidence::gather(rpc, hash).await?.attestation)
}

pub(super) struct Evidence {
    pub receipt: Receipt,
    pub surroundings: Surroundings,
    pub attestation: Attestation,
}

impl Evidence {
    pub(super) async fn gather<H: Host>(rpc: &Rpc<H>, hash: B256) -> Result<Self, AttestError> {
        let (chain_id, receipt, value) = mined(rpc, hash).await?;
        let (mut attestation, readings) = draft(rpc.network(), chain_id, &receipt, value)?;
        let Mined { block_number: number, block_hash: hash, .. } = attestation.transaction;
        let at = |timestamp| rpc.revisit(chain_id, BlockRef { number, hash, timestamp });
        // Only a feed's age depends on the time, so only the prices wait for it.
        let timeless = at(0);
        let prices = async {
            let Some(timestamp) = timestamp(rpc, &attestation.transaction).await else { return (None, None) };
            (Some(timestamp), state::prices(&at(timestamp), &attestation.fills).await)
        };
        let ((timestamp, prices), tokens, pools, ether, surroundings) = join!(
            prices,
            state::tokens(&timeless, &attestation),
            state::pools(&timeless, &attestation),
            ether::amounts(rpc, &attestation),
            Surroundings::fetch(rpc, &receipt, &readings),
        );

        attestation.transaction.timestamp = timestamp;
        attestation.tokens.extend(tokens.unwrap_or_default());
        if let Some(pools) = pools {
            attestation.pools = pools;
        }
        if let Some((ether_usd, oracles)) = prices {
            attestation.cost.ether_usd = ether_usd;
            attestation.cost.ether_feed = ether_usd.and(state::ether_feed(rpc.network()));
            attestation.fills.iter_mut().zip(oracles).for_each(|(fill, oracle)| fill.oracle = oracle);
        }
        attestation.fills.iter_mut().zip(ether).for_each(|(fill, amount)| fill.confirm_ether(amount));
        attestation.scan = surroundings.scan.clone();
        attestation.sandwich = sandwich::find(
            rpc.network(),
            &receipt,
            &readings,
            &surroundings.within(&attestation.scan, number),
        );
        attestation.conclude();
        Ok(Self { receipt, surroundings, attestation })
    }
}

/// The chain's id, the receipt and the ETH sent along, of a transaction that succeeded.
pub(super) async fn mined<H: Host>(
    rpc: &Rpc<H>,
    hash: B256,
) -> Result<(u64, Receipt, Option<U256>), AttestError> {
    match rpc.look_up(hash).await? {
        Lookup::Unknown => Err(AttestError::Unknown),
        Lookup::Pending => Err(AttestError::Pending),
        Lookup::NoReceipt { block } => Err(AttestError::NoReceipt { block }),
        Lookup::Mined { receipt, .. } if receipt.reverted() => {
            Err(AttestError::Reverted { block: receipt.block_number })
        }
        Lookup::Mined { chain_id, receipt, value } => Ok((chain_id, *receipt, value)),
    }
}

/// All that the receipt and the configuration tell, with no conclusion yet.
pub(super) fn draft(
    network: &Network,
    chain_id: u64,
    receipt: &Receipt,
    value: Option<U256>,
) -> Result<(Attestation, Vec<Reading>), AttestError> {
    let readings = reading::read(network, receipt, value)?;
    let mut fills: Vec<_> = readings.iter().map(|reading| reading.fill.clone()).collect();
    fills
        .iter_mut()
        .filter(|fill| !state::has_feeds(network, fill))
        .for_each(|fill| fill.oracle = Oracle::NoFeed);
    let gas_used = receipt.gas_used.map(|gas| gas.to());
    let execution =
        gas_used.zip(receipt.effective_gas_price).and_then(|(gas, price)| price.checked_mul(U256::from(gas)));
    // A deposit is paid for on Ethereum.
    let (execution, l1_fee) =
        if receipt.is_deposit() { (Some(U256::ZERO), Some(U256::ZERO)) } else { (execution, receipt.l1_fee) };
    let mut attestation = Attestation {
        version: VERSION,
        verdict: Verdict::Inconclusive,
        headline: String::new(),
        chain_id,
        transaction: Mined {
            hash: receipt.transaction_hash,
            block_number: receipt.block_number,
            block_hash: receipt.block_hash.unwrap_or_default(),
            index: receipt.transaction_index,
            timestamp: None,
            sender: receipt.from,
            value,
        },
        pools: state::unread_pools(network, &fills),
        tokens: state::listed_tokens(network, &fills),
        fills,
        sandwich: None,
        scan: Scan::default(),
        checks: Vec::new(),
        cost: Cost { gas_used, execution, l1_fee, total: None, ether_usd: None, ether_feed: None },
        hash: B256::ZERO,
        signature: None,
    };
    attestation.cost.add_up();
    Ok((attestation, readings))
}

impl Cost {
    pub(super) fn add_up(&mut self) {
        self.total =
            self.execution.zip(self.l1_fee).and_then(|(execution, l1_fee)| execution.checked_add(l1_fee));
    }
}

pub(super) async fn timestamp<H: Host>(rpc: &Rpc<H>, mined: &Mined) -> Option<u64> {
    let call = Call::new("eth_getBlockByNumber", json!([U64::from(mined.block_number), false])).brief();
    let outline = rpc.send(&[call]).await.pop()?.decode::<Outline>().ok()?;
    (outline.hash == mined.block_hash).then_some(outline.timestamp)
}
