//! Fetches the transactions around one, by the best means that the endpoint has: whole blocks of receipts, the
//! pools' logs, or receipts one by one.

use std::collections::BTreeSet;

use alloy::primitives::{Address, B256, U64};
use futures::join;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::{Scan, reading::Reading};
use crate::{
    chain::{Call, Host, Outline, Receipt, Rpc},
    lean::{OrderBy, join_all},
    venue::SwapEvent,
};

/// How many blocks on each side are searched.
const NEIGHBOURS: u64 = 2;
/// How many receipts are fetched one by one.
const MAX_RECEIPTS: usize = 120;
/// As many as go in one wave of batches that every endpoint takes.
const WAVE: usize = 60;

#[derive(Default)]
pub(super) struct Surroundings {
    pub scan: Scan,
    /// Among them is every transaction within `scan` that swapped in one of the pools.
    receipts: Vec<Receipt>,
}

impl Surroundings {
    pub(super) async fn fetch<H: Host>(rpc: &Rpc<H>, own: &Receipt, readings: &[Reading]) -> Self {
        let swaps: Vec<SwapEvent> =
            readings.iter().flat_map(|reading| &reading.swaps).map(|&(_, swap)| swap).collect();
        if swaps.is_empty() {
            return Self::default();
        }
        let numbers: Vec<u64> = (own.block_number.saturating_sub(NEIGHBOURS)
            ..=own.block_number.saturating_add(NEIGHBOURS))
            .collect();
        let headers = numbers.iter().map(|&number| json!([U64::from(number), false])).collect();
        // A block's receipts can be megabytes, so each has a request of its own.
        let blocks = numbers.iter().map(|&number| {
            ask::<_, Vec<Receipt>>(rpc, "eth_getBlockReceipts", vec![json!([U64::from(number)])])
        });
        let (outlines, blocks) =
            join!(ask::<_, Outline>(rpc, "eth_getBlockByNumber", headers), join_all(blocks));
        let outlines = outlines
            .into_iter()
            .zip(&numbers)
            .filter_map(|(outline, &number)| outline.filter(|outline| outline.number == number));
        let outlines: Vec<Outline> = outlines.collect();

        let blocks =
            numbers.iter().zip(blocks).filter_map(|(&number, mut reply)| Some((number, reply.pop()??)));
        if let Some(found) = Self::of_blocks(own, &outlines, blocks) {
            found
        } else if let Some(found) = Self::by_logs(rpc, own, &outlines, &swaps).await {
            found
        } else {
            Self::one_by_one(rpc, own, &outlines).await
        }
    }

    /// The receipts that lie within `scan`, in order.
    pub(super) fn within(&self, scan: &Scan, own_block: u64) -> Vec<&Receipt> {
        let is_within = |receipt: &&Receipt| {
            let (block, index) = receipt.position();
            scan.blocks.contains(&block)
                || block == own_block
                    && scan.partial.is_some_and(|(first, last)| (first..=last).contains(&index))
        };
        let mut receipts: Vec<&Receipt> = self.receipts.iter().filter(is_within).collect();
        receipts.order_by(|receipt| receipt.position());
        receipts
    }

    /// Whether all of `scan` was searched here too.
    pub(super) fn covers(&self, scan: &Scan, own_block: u64) -> bool {
        let has_part = |(first, last)| {
            self.scan.blocks.contains(&own_block)
                || self.scan.partial.is_some_and(|own| own.0 <= first && last <= own.1)
        };
        scan.blocks.iter().all(|block| self.scan.blocks.contains(block)) && scan.partial.is_none_or(has_part)
    }

    /// `None` unless the transaction's own block is among them. An answer that lacks receipts is no whole block.
    fn of_blocks(
        own: &Receipt,
        outlines: &[Outline],
        blocks: impl Iterator<Item = (u64, Vec<Receipt>)>,
    ) -> Option<Self> {
        let mut found = Self::default();
        for (number, mut receipts) in blocks {
            receipts.retain(|receipt| receipt.block_number == number);
            let indices = || receipts.iter().map(|receipt| receipt.transaction_index);
            let listed = outlines
                .iter()
                .find(|outline| outline.number == number)
                .map(|outline| outline.transactions.len());
            let has_no_gap = indices().max().is_none_or(|last| last < receipts.len() as u64);
            if has_no_gap && receipts.len() >= listed.unwrap_or(1) {
                found.scan.blocks.push(number);
            } else if number == own.block_number {
                found.scan.partial = indices().min().zip(indices().max());
            }
            found.receipts.extend(receipts);
        }
        found.receipts.iter().any(|receipt| receipt.transaction_hash == own.transaction_hash).then_some(found)
    }

    async fn by_logs<H: Host>(
        rpc: &Rpc<H>,
        own: &Receipt,
        outlines: &[Outline],
        swaps: &[SwapEvent],
    ) -> Option<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Entry {
            transaction_hash: B256,
            address: Address,
            topics: Vec<B256>,
        }
        let numbers = || outlines.iter().map(|outline| outline.number).chain([own.block_number]);
        let (first, last) = (numbers().min()?, numbers().max()?);
        let mut pools = BTreeSet::new();
        pools.extend(swaps.iter().map(|swap| swap.pool));
        let filter = json!({ "address": pools, "topics": [SwapEvent::TOPICS], "fromBlock": U64::from(first), "toBlock": U64::from(last) });
        let entries = ask::<_, Vec<Entry>>(rpc, "eth_getLogs", vec![json!([filter])]).await.pop()??;
        let is_in_a_pool = |entry: &&Entry| {
            swaps.iter().any(|swap| {
                swap.pool == entry.address && swap.id().is_none_or(|id| entry.topics.get(1) == Some(&id))
            })
        };
        let mut hashes = BTreeSet::new();
        hashes.extend(entries.iter().filter(is_in_a_pool).map(|entry| entry.transaction_hash));
        // Logs that lack the transaction's own swap are not all there are.
        if !hashes.remove(&own.transaction_hash) || hashes.len() > MAX_RECEIPTS {
            return None;
        }
        let receipts = receipts(rpc, &Vec::from_iter(hashes)).await.into_iter().collect::<Option<_>>()?;
        Some(Self { scan: Scan { blocks: (first..=last).collect(), partial: None }, receipts })
    }

    /// The nearest of its own block, and then whole blocks while the limit allows.
    async fn one_by_one<H: Host>(rpc: &Rpc<H>, own: &Receipt, outlines: &[Outline]) -> Self {
        let is_own = |hash: &B256| *hash == own.transaction_hash;
        let home = outlines
            .iter()
            .find_map(|outline| Some((outline, outline.transactions.iter().position(is_own)?)));
        let Some((home, place)) = home else { return Self::default() };
        let start =
            place.saturating_sub(MAX_RECEIPTS / 2).min(home.transactions.len().saturating_sub(MAX_RECEIPTS));
        let mut hashes: Vec<B256> = home.transactions[start..].iter().take(MAX_RECEIPTS).copied().collect();
        let mut spans = vec![(home, 0..hashes.len())];
        let mut others: Vec<&Outline> =
            outlines.iter().filter(|outline| outline.number != home.number).collect();
        others.order_by(|outline| outline.number.abs_diff(home.number));
        for outline in others {
            if hashes.len() + outline.transactions.len() <= MAX_RECEIPTS {
                spans.push((outline, hashes.len()..hashes.len() + outline.transactions.len()));
                hashes.extend(&outline.transactions);
            }
        }

        let receipts = receipts(rpc, &hashes).await;
        let mut scan = Scan::default();
        spans.order_by(|(outline, _)| outline.number);
        for (outline, span) in spans {
            let served = &receipts[span];
            if served.iter().flatten().count() == outline.transactions.len() {
                scan.blocks.push(outline.number);
            } else if outline.number == home.number {
                let (before, after) = served.split_at(place - start);
                let before = before.iter().rev().map_while(Option::as_ref).count();
                let after = after.iter().skip(1).map_while(Option::as_ref).count();
                scan.partial =
                    (before + after > 0).then_some(((place - before) as u64, (place + after) as u64));
            }
        }
        Self { scan, receipts: receipts.into_iter().flatten().collect() }
    }
}

async fn receipts<H: Host>(rpc: &Rpc<H>, hashes: &[B256]) -> Vec<Option<Receipt>> {
    let wave = |hashes: &[B256]| {
        ask(rpc, "eth_getTransactionReceipt", hashes.iter().map(|hash| json!([hash])).collect())
    };
    let replies: Vec<Vec<Option<Receipt>>> = join_all(hashes.chunks(WAVE).map(wave)).await;
    let checked = |(receipt, hash): (Option<Receipt>, &B256)| {
        receipt.filter(|receipt| receipt.transaction_hash == *hash)
    };
    replies.into_iter().flatten().zip(hashes).map(checked).collect()
}

/// One answer for each of `params`, or `None` where there is none.
async fn ask<H: Host, T: DeserializeOwned>(
    rpc: &Rpc<H>,
    method: &'static str,
    params: Vec<Value>,
) -> Vec<Option<T>> {
    let calls: Vec<Call> = params.into_iter().map(|params| Call::new(method, params).brief()).collect();
    rpc.send(&calls).await.into_iter().map(|reply| reply.decode().ok()).collect()
}
