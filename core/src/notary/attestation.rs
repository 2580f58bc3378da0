//! An attestation, as the app shows it and `capo attest --json` prints it.
//!
//! Every field but `hash` and `signature` is hashed, so a change to the form or to the rules is a new
//! [`VERSION`].

use alloy::primitives::{Address, B256, Bytes, U256};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    amount::{Figure, OptionalUnits, Units},
    safety::Status,
    token::Token,
};

/// Of the form, and of the rules that fill it.
pub const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Attestation {
    pub version: u32,
    pub verdict: Verdict,
    /// The verdict's reason, in a sentence.
    pub headline: String,
    pub chain_id: u64,
    pub transaction: Mined,
    /// None if the transaction holds no swap.
    pub fills: Vec<Fill>,
    /// Set only if this transaction is the victim.
    pub sandwich: Option<Sandwich>,
    pub scan: Scan,
    pub checks: Vec<Check>,
    pub cost: Cost,
    /// Every pool of the fills' routes.
    pub pools: Vec<PoolStanding>,
    /// Those whose symbol and decimals could be read.
    pub tokens: Vec<Token>,
    /// The keccak256 of the canonical form.
    pub hash: B256,
    pub signature: Option<Signature>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Pass,
    Fail,
    Inconclusive,
}

impl Verdict {
    pub fn label(self) -> &'static str {
        match self {
            Self::Pass => "Pass",
            Self::Fail => "Fail",
            Self::Inconclusive => "Inconclusive",
        }
    }
}

/// A transaction, and its place in the chain.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Mined {
    pub hash: B256,
    pub block_number: u64,
    pub block_hash: B256,
    pub index: u64,
    /// Unix seconds, if the endpoint served the block.
    pub timestamp: Option<u64>,
    /// It need not be a trader.
    pub sender: Address,
    /// The ETH sent along. `None` if the endpoint served only the receipt.
    #[serde(with = "OptionalUnits")]
    pub value: Option<U256>,
}

/// One trader's swap, end to end. Native ETH is the zero address.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Fill {
    pub trader: Address,
    pub token_in: Address,
    /// All that left the trader, fees included. `None` if the chain does not show it.
    #[serde(with = "OptionalUnits")]
    pub amount_in: Option<U256>,
    pub token_out: Address,
    /// What reached the recipient. `None` if the chain does not show it.
    #[serde(with = "OptionalUnits")]
    pub amount_out: Option<U256>,
    /// Usually the trader. `None` for ETH whose payee the chain does not show.
    pub recipient: Option<Address>,
    /// The nearest that the logs come to an amount that they do not show, such as the ETH that was wrapped.
    /// `None` where they do show it.
    #[serde(with = "OptionalUnits")]
    pub seen_in: Option<U256>,
    #[serde(with = "OptionalUnits")]
    pub seen_out: Option<U256>,
    /// The hash of its ERC-4337 user operation.
    pub operation: Option<B256>,
    /// Whether other trades share its route, so that the pools' amounts are not its own.
    pub shared: bool,
    pub witnesses: Vec<Witness>,
    pub route: Vec<Hop>,
    /// Where the trader's amounts and the pools' part.
    pub differences: Vec<Difference>,
    pub oracle: Oracle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Witness {
    TransferLogs,
    SwapEvents,
    /// The trader's ETH before and after the block.
    EtherBalance,
}

/// One exchange on a fill's way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Hop {
    /// A pool, Uniswap V4's PoolManager, or any account that took one token and gave another.
    pub pool: Address,
    pub pool_id: Option<B256>,
    /// Whether a Swap event gives the amounts. If not, they are the Transfer logs'.
    pub has_event: bool,
    /// `None` for a token that no Transfer names, such as one that never left the PoolManager.
    pub token_in: Option<Address>,
    #[serde(with = "Units")]
    pub amount_in: U256,
    pub token_out: Option<Address>,
    #[serde(with = "Units")]
    pub amount_out: U256,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Difference {
    pub kind: DifferenceKind,
    pub token: Option<Address>,
    #[serde(with = "Units")]
    pub amount: U256,
    /// Of what passed that point.
    pub share_bps: u32,
    /// Who got it or gave it, or the pool that it concerns.
    pub account: Option<Address>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum DifferenceKind {
    Tax,
    Fee,
    /// The logs of the two can be the same.
    TaxOrFee,
    /// What an Aerodrome pool sets aside for its liquidity providers.
    PoolFee,
    /// Paid to an ERC-4337 paymaster.
    Gas,
    /// Left with a router.
    Kept,
    /// Added from another account's own balance.
    Supplied,
    /// ETH that was sent and not traded. No log tells a refund from a fee.
    Untraded,
    /// Between a V4 pool's event and its transfers. Only a hook explains it.
    Hook,
    /// Between a pool's event and an unlisted token's transfers, in the shape of a tax or a reflection.
    Unlogged,
    Rounding,
    Unexplained,
}

/// A fill's rate against Chainlink, as of its block.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "status", rename_all = "camelCase")]
pub enum Oracle {
    Scored(Score),
    /// One of the tokens has none.
    NoFeed,
    /// A feed was stale or invalid, or the sequencer was down.
    Untrusted,
    /// The endpoint does not serve that block's state.
    Unread,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Score {
    /// Dollars for one whole token.
    pub usd_in: Figure,
    pub usd_out: Figure,
    pub feeds: Vec<Address>,
    /// How far the feeds together may be off while healthy.
    pub feed_deviation_bps: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PoolStanding {
    pub pool: Address,
    pub pool_id: Option<B256>,
    /// Whether a known factory made it. `None` if that could not be checked.
    pub verified: Option<bool>,
    pub venue: Option<String>,
    /// A V4 pool's hook, or the zero address for none. `None` if its key could not be read.
    pub hook: Option<Address>,
}

/// One actor traded ahead of the victim in the same pool and direction, and back again after it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Sandwich {
    pub pool: Address,
    pub pool_id: Option<B256>,
    /// Whether a known factory made the pool.
    pub verified: bool,
    pub attacker: Address,
    pub victim: Address,
    pub front_run: Trade,
    pub back_run: Trade,
    /// The transactions between the two that traded the same way, this one included.
    pub victims: u32,
    /// What the attacker started and ended with.
    pub token: Option<Address>,
    /// Before gas. `None` if it lost.
    #[serde(with = "OptionalUnits")]
    pub gain: Option<U256>,
    /// How much less the pool paid the victim than it would have, where its reserves tell.
    pub loss_bps: Option<u32>,
}

/// A swap in another transaction, as the pool recorded it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Trade {
    pub transaction: B256,
    pub block_number: u64,
    pub index: u64,
    #[serde(with = "Units")]
    pub amount_in: U256,
    #[serde(with = "Units")]
    pub amount_out: U256,
}

/// How much was searched for a sandwich.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Scan {
    /// The blocks that were searched whole, in order.
    pub blocks: Vec<u64>,
    /// The first and last index searched in the transaction's own block, if that is not among them.
    pub partial: Option<(u64, u64)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Check {
    /// `witnesses`, `pools`, `rate` or `sandwich`.
    pub id: String,
    pub title: String,
    pub status: Status,
    /// The answer in a sentence or, if the status is `unknown`, why there is none.
    pub summary: String,
}

/// What the sender paid for the whole transaction, in wei.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Cost {
    pub gas_used: Option<u64>,
    /// Gas used times its price.
    #[serde(with = "OptionalUnits")]
    pub execution: Option<U256>,
    /// `None` if the receipt leaves it out, which does not make it zero.
    #[serde(with = "OptionalUnits")]
    pub l1_fee: Option<U256>,
    /// `None` unless every part is known.
    #[serde(with = "OptionalUnits")]
    pub total: Option<U256>,
    /// Dollars for one ETH, by Chainlink as of the block.
    pub ether_usd: Option<Figure>,
    /// The feed that gave it.
    pub ether_feed: Option<Address>,
}

/// An EIP-712 signature of the attestation's hash.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Signature {
    /// A claim, until [`super::verify`] has recovered it.
    pub signer: Address,
    /// `r`, `s` and `v`.
    #[schemars(with = "String")]
    pub bytes: Bytes,
}
