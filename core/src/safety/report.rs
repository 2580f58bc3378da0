//! The answer of a token check, as the app shows it and `capo vet --json` prints it.

use alloy::primitives::Address;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Controller, Size, Witness};
use crate::{
    amount::{Amount, Figure},
    chain::BlockRef,
    price::{PoolSummary, Price},
    token::Token,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// Until this is set, checks are still running and `verdict`, `score` and `headline` mean nothing.
    pub complete: bool,
    pub verdict: Verdict,
    /// From 0 to 100; high is safe. It says little beside an `unknown` verdict.
    pub score: u8,
    /// The verdict and its main reason, in one sentence.
    pub headline: String,
    pub token: Token,
    /// The pool that was named in the token's place.
    pub via_pool: Option<String>,
    pub chain_id: u64,
    pub block: BlockRef,
    /// What was asked. With the block, it reproduces the report.
    pub size: Size,
    pub price: Option<Price>,
    /// The token's own charges, apart from any pool fee. `None` where they could not be measured.
    pub buy_tax_bps: Option<u32>,
    pub sell_tax_bps: Option<u32>,
    pub transfer_tax_bps: Option<u32>,
    pub round_trip: Option<RoundTrip>,
    /// Deepest first.
    pub pools: Vec<PoolSummary>,
    /// Gravest first.
    pub findings: Vec<Finding>,
    pub checks: Vec<Check>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// Nothing found at this block, size and pool. Never a promise.
    Safe,
    /// A measured cost or limit, a suspicious dependency, or a gap in the check.
    Caution,
    /// It sells today, and a named account can stop that or take value.
    Controlled,
    /// An ordinary buyer loses the position as things stand, or by waiting.
    Scam,
    /// No sale could be tested.
    Unknown,
}

impl Verdict {
    pub fn label(self) -> &'static str {
        match self {
            Self::Safe => "Safe",
            Self::Caution => "Caution",
            Self::Controlled => "Controlled",
            Self::Scam => "Scam",
            Self::Unknown => "Unknown",
        }
    }
}

/// A purchase, and the sale of all that it bought.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RoundTrip {
    pub pool: PoolSummary,
    pub spent: Amount,
    pub spent_usd: Option<Figure>,
    pub bought: Amount,
    /// Zero if the sale failed.
    pub returned: Amount,
    pub returned_usd: Option<Figure>,
    /// All that was lost to taxes and fees. Gas is not counted.
    pub loss_bps: u32,
    /// How much less the purchase got than the pool's price promised, for moving that price. Selling straight
    /// back undoes it, so it is not in `loss_bps`; selling after others have sold does not.
    pub price_impact_bps: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub kind: FindingKind,
    pub severity: Severity,
    /// One plain sentence.
    pub summary: String,
    /// Set for a power.
    pub controller: Option<Controller>,
    pub witness: Option<Witness>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    CannotSell,
    /// A power to stop everyone selling, by any means.
    Pause,
    /// A power to stop one holder selling.
    Freeze,
    /// A power to take from a holder or from the pool.
    Seize,
    LiquidityPull,
    Mint,
    Upgrade,
    FeeChange,
    /// A power is held by someone other than `owner()`.
    HiddenOwner,
    Impersonation,
    Tax,
    Limit,
    /// Balances change by themselves.
    Rebase,
    /// One of its pools is a trap, and another is not.
    BadPool,
    PoolFee,
    ThinLiquidity,
    InsiderSupply,
    /// A harmful function is reserved for an account that could not be identified.
    UnknownController,
    /// Transfers rely on another contract.
    Dependency,
    Proxy,
    /// A departure from what tokens usually do.
    Quirk,
}

/// The verdict that a finding calls for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Caution,
    Controlled,
    Scam,
}

/// One question that was asked, with its answer and evidence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Check {
    /// A stable name, such as `sell`.
    pub id: String,
    pub title: String,
    pub status: Status,
    /// The answer in a sentence or, if the status is `unknown`, why there is none. Empty while pending.
    pub summary: String,
    pub evidence: Vec<Evidence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pending,
    Pass,
    Warn,
    Fail,
    Unknown,
}

/// A labelled fact. `value` may quote the token, so it is shown as text only.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
    pub label: String,
    pub value: String,
    /// The account that the fact is about, for a link.
    pub address: Option<Address>,
}
