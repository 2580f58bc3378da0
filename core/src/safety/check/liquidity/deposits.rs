//! What a pool's logs say about who put its liquidity there.

use std::collections::BTreeMap;

use alloy::{
    primitives::{Address, B256, I256, U256},
    sol,
    sol_types::SolEvent,
};
use futures::join;
use serde::Deserialize;
use serde_json::json;

use super::{super::history::accounts_in, stake::Asset};
use crate::{
    chain::{Chain, ChainError, Host, Log, LogFilter, LogWindow},
    lean::{OrderBy, join_all},
    token::{erc20, holders},
    venue::{Created, Curve, Pool},
};

const MAX_POSITIONS: usize = 8;
const MAX_HOLDERS: usize = 12;

sol! {
    event Mint(address sender, address indexed owner, int24 indexed lower, int24 indexed upper, uint128 liquidity, uint256 amount0, uint256 amount1);
    event IncreaseLiquidity(uint256 indexed id, uint128 liquidity, uint256 amount0, uint256 amount1);
    event ModifyLiquidity(bytes32 indexed pool, address indexed sender, int24 lower, int24 upper, int256 delta, bytes32 salt);
}

#[derive(Clone, Debug, Default)]
pub(in super::super) struct Deposits {
    /// The largest positions of a concentrated pool.
    pub(super) positions: Vec<Asset>,
    /// Whoever received shares of any other pool.
    pub(super) shareholders: Vec<Address>,
    /// Accounts and small numbers from the transactions that made them: a lock's owner and its id, perhaps.
    pub(super) accounts: Vec<Address>,
    pub(super) numbers: Vec<U256>,
    /// Seconds since the first deposit in the logs, or else since the logs begin.
    pub(super) age: Option<u64>,
    /// The logs reach back to the pool's creation.
    pub(super) complete: bool,
}

#[derive(Deserialize)]
struct Receipt {
    from: Address,
    logs: Vec<Log>,
}

impl Deposits {
    pub(in super::super) async fn read<H: Host>(
        chain: &Chain<'_, H>,
        pool: &Pool,
    ) -> Result<Self, ChainError> {
        let topics = match (pool.id(), pool.curve) {
            (Some(id), _) => vec![vec![ModifyLiquidity::SIGNATURE_HASH, Created::TOPIC], vec![id]],
            (None, Curve::Concentrated { .. }) => vec![vec![Mint::SIGNATURE_HASH]],
            (None, _) => vec![vec![erc20::Transfer::SIGNATURE_HASH]],
        };
        let LogWindow { logs, from_block } = chain.logs(&LogFilter { address: pool.address, topics }).await?;
        let mut shareholders = holders(&logs);
        shareholders.truncate(MAX_HOLDERS);
        let largest = largest_positions(&logs);

        // A locker's id is in the transaction that gave it the shares or the position.
        let paid = |holder: &Address| logs.iter().rfind(|log| log.topics.get(2) == Some(&holder.into_word()));
        let sources = largest.iter().map(|&(_, log)| log).chain(shareholders.iter().take(2).filter_map(paid));
        let mut hashes: Vec<B256> = sources.map(|log| log.transaction_hash).collect();
        hashes.dedup();
        let receipt =
            async |hash| chain.request::<Receipt>("eth_getTransactionReceipt", json!([hash])).await.ok();
        let (receipts, is_new, first_seen, window_start) = join!(
            join_all(hashes.iter().map(receipt)),
            chain.is_newer_than(pool.address, from_block),
            chain.timestamp_of(logs.first().map_or(from_block, |log| log.block_number)),
            chain.timestamp_of(from_block),
        );
        let receipts: Vec<Receipt> = receipts.into_iter().flatten().collect();
        let complete = is_new || logs.iter().any(|log| log.topics.first() == Some(&Created::TOPIC));

        let others =
            || receipts.iter().flat_map(|receipt| &receipt.logs).filter(|log| log.address != pool.address);
        let words = others().flat_map(|log| {
            let topics = log.topics.iter().map(|topic| U256::from_be_bytes(topic.0));
            topics.chain(log.data.chunks_exact(32).take(8).map(U256::from_be_slice))
        });
        Ok(Self {
            positions: largest.into_iter().map(|(asset, log)| as_nft(asset, log, &receipts, pool)).collect(),
            accounts: receipts
                .iter()
                .map(|receipt| receipt.from)
                .chain(others().flat_map(accounts_in))
                .chain(shareholders.clone())
                .collect(),
            numbers: words.filter(|word| (2..=24).contains(&word.bit_len())).take(4).collect(),
            shareholders,
            age: if complete { first_seen } else { window_start }
                .map(|then| chain.block().timestamp.saturating_sub(then)),
            complete,
        })
    }
}

/// With the log that last added to each.
fn largest_positions(logs: &[Log]) -> Vec<(Asset, &Log)> {
    let mut positions: BTreeMap<(Asset, B256), (I256, &Log)> = BTreeMap::new();
    for log in logs {
        let (key, delta) = if let Ok(mint) = Mint::decode_raw_log(&log.topics, &log.data) {
            // A position manager owns many positions with the same ticks, so each deposit stands alone.
            let range = Asset::Range { owner: mint.owner, lower: mint.lower, upper: mint.upper };
            ((range, log.transaction_hash), I256::from_raw(U256::from(mint.liquidity)))
        } else if let Ok(change) = ModifyLiquidity::decode_raw_log(&log.topics, &log.data) {
            (
                (
                    Asset::Range { owner: change.sender, lower: change.lower, upper: change.upper },
                    change.salt,
                ),
                change.delta,
            )
        } else {
            continue;
        };
        let entry = positions.entry(key).or_insert((I256::ZERO, log));
        *entry = (entry.0.saturating_add(delta), if delta.is_positive() { log } else { entry.1 });
    }
    let mut open: Vec<_> =
        positions.into_iter().filter(|(_, (liquidity, _))| liquidity.is_positive()).collect();
    open.order_by(|&(_, (liquidity, _))| std::cmp::Reverse(liquidity));
    open.into_iter().take(MAX_POSITIONS).map(|((asset, _), (_, log))| (asset, log)).collect()
}

/// The NFT that stands for a range, if its owner is a position manager.
fn as_nft(range: Asset, log: &Log, receipts: &[Receipt], pool: &Pool) -> Asset {
    let Asset::Range { owner: manager, .. } = range else { return range };
    let id = if let Ok(change) = ModifyLiquidity::decode_raw_log(&log.topics, &log.data) {
        (pool.venue.position_manager() == Some(manager)).then(|| change.salt.into())
    } else {
        let later = receipts.iter().flat_map(|receipt| &receipt.logs).skip_while(|other| *other != log);
        let mut increases =
            later.filter(|other| other.address == manager && other.transaction_hash == log.transaction_hash);
        increases
            .find_map(|other| IncreaseLiquidity::decode_raw_log(&other.topics, &other.data).ok())
            .map(|increase| increase.id)
    };
    id.map_or(range, |id| Asset::Nft { manager, id })
}
