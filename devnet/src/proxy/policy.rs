//! How a proxy treats its clients.

use std::time::Duration;

use alloy::primitives::{U256, keccak256};

/// Start from a preset and change what the test is about: `Policy { proofs: false, ..Policy::base_public() }`.
#[derive(Clone, Debug)]
pub struct Policy {
    /// The most calls in one batch.
    pub max_batch: Option<usize>,
    pub rate_limit: Option<RateLimit>,
    pub logs: Logs,
    /// The most gas that an `eth_call` gets.
    pub call_gas: u64,
    /// State and block overrides in `eth_call`, `eth_estimateGas` and `eth_createAccessList`.
    pub overrides: Overrides,
    /// Whether `eth_createAccessList` is served.
    pub access_lists: bool,
    /// Whether `eth_getProof` is served.
    pub proofs: bool,
    /// Whether `eth_simulateV1` is served.
    pub simulate: bool,
    /// Whether `eth_getBlockReceipts` is served.
    pub block_receipts: bool,
    /// Added to every HTTP request.
    pub delay: Duration,
    pub lag: Option<Lag>,
    /// The first fault that is due applies.
    pub faults: Vec<(Fault, Schedule)>,
}

impl Policy {
    /// `mainnet.base.org`: no logs, batches of ten, throttling.
    pub fn base_public() -> Self {
        Self {
            max_batch: Some(10),
            rate_limit: Some(RateLimit::GENEROUS),
            logs: Logs::Refused,
            // reth's default. Base publishes none.
            call_gas: 50_000_000,
            overrides: Overrides::Honoured,
            access_lists: true,
            proofs: true,
            simulate: true,
            block_receipts: true,
            delay: Duration::ZERO,
            lag: None,
            faults: Vec::new(),
        }
    }

    /// `base-rpc.publicnode.com`: logs of named addresses, in the narrower of the ranges it has allowed.
    pub fn public_node() -> Self {
        Self { max_batch: None, logs: Logs::Served { max_range: 2_000 }, ..Self::base_public() }
    }
}

/// At most `calls` in each `window`, counted inside batches. The rest get HTTP 429.
#[derive(Clone, Copy, Debug)]
pub struct RateLimit {
    pub calls: usize,
    pub window: Duration,
}

impl RateLimit {
    /// Base publishes no rate. This one stops only a runaway client.
    pub const GENEROUS: Self = Self { calls: 2_000, window: Duration::from_secs(1) };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Logs {
    Refused,
    /// Served for a filter that names an address and spans at most `max_range` blocks.
    Served {
        max_range: u64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overrides {
    Honoured,
    Refused,
    /// The call runs without them, and nothing says so.
    Ignored,
}

/// Answers as a node that has not yet seen the last `blocks` blocks.
#[derive(Clone, Copy, Debug)]
pub struct Lag {
    pub blocks: u64,
    pub when: Schedule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// HTTP 500 with an HTML page.
    ServerError,
    /// HTTP 502 with an HTML page.
    BadGateway,
    /// HTTP 200 with a body that is not JSON.
    Garbage,
    /// The connection closes before the reply is complete.
    Disconnect,
    /// No reply, ever.
    Hang,
    /// HTTP 429, whatever the rate.
    Throttle,
    /// Correct replies in reverse order, which JSON-RPC allows.
    ShuffledBatch,
}

/// Picks HTTP requests by their number, counted from 1 since the policy was set.
#[derive(Clone, Copy, Debug)]
pub enum Schedule {
    Always,
    First(u64),
    EveryNth(u64),
    /// The same seed always picks the same requests.
    Random {
        percent: u8,
        seed: u64,
    },
}

impl Schedule {
    pub(super) fn picks(self, request: u64) -> bool {
        match self {
            Self::Always => true,
            Self::First(count) => request <= count,
            Self::EveryNth(n) => request.is_multiple_of(n),
            Self::Random { percent, seed } => {
                let roll: U256 = keccak256([seed.to_be_bytes(), request.to_be_bytes()].as_flattened()).into();
                roll % U256::from(100) < U256::from(percent)
            }
        }
    }
}
