//! Pools with hooks that no launchpad names, found from the logs of their creation.

use alloy::{
    primitives::{Address, B256},
    sol,
    sol_types::SolEvent,
};

use super::PoolKey;
use crate::{
    chain::{Chain, ChainError, Host, LogFilter},
    lean::join_all,
    token::ETHER,
    venue::Venue,
};

/// Anyone can create pools of any token, by the hundred.
const MAX_KEYS: usize = 12;

sol! {
    event Initialize(
        bytes32 indexed id, address indexed currency0, address indexed currency1,
        uint24 fee, int24 tickSpacing, address hooks, uint160 sqrtPriceX96, int24 tick
    );
}

/// The keys of a token's V4 pools that were created from `from_block` on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Created {
    pub keys: Vec<PoolKey>,
    pub from_block: u64,
}

impl Created {
    /// The first topic of the log that creates a pool. The second is its id.
    pub const TOPIC: B256 = Initialize::SIGNATURE_HASH;

    /// Looks as far back as the endpoints allow.
    pub async fn search<H: Host>(chain: &Chain<'_, H>, token: Address) -> Result<Self, ChainError> {
        let network = chain.network();
        let filters = network.venues.iter().filter_map(Venue::as_v4).flat_map(|venue| {
            // The token is either the first currency or the second.
            [2, 3].map(|position| {
                let mut topics = vec![vec![Initialize::SIGNATURE_HASH]];
                topics.resize(position, Vec::new());
                topics.push(vec![token.into_word()]);
                LogFilter { address: venue.pool_manager, topics }
            })
        });
        let windows = join_all(filters.map(|filter| async move { chain.logs(&filter).await })).await;
        let windows = windows.into_iter().collect::<Result<Vec<_>, _>>()?;

        let logs = windows.iter().flat_map(|window| &window.logs);
        let events = logs.filter_map(|log| Initialize::decode_raw_log(&log.topics, &log.data).ok());
        let keys = events.map(|Initialize { currency0, currency1, fee, tickSpacing, hooks, .. }| PoolKey {
            currency0,
            currency1,
            fee,
            tickSpacing,
            hooks,
        });
        let (established, obscure): (Vec<_>, Vec<_>) = keys.partition(|key| {
            key.other_than(token).is_some_and(|base| base == ETHER || network.known(base).is_some())
        });
        Ok(Self {
            keys: established.into_iter().chain(obscure).take(MAX_KEYS).collect(),
            from_block: windows.iter().map(|window| window.from_block).max().unwrap_or_default(),
        })
    }
}
