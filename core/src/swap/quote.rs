//! A quote, as the app shows it and `capo quote --json` prints it.

use std::fmt;

use alloy::primitives::{Address, B256, U256};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Slippage;
use crate::{
    amount::{BPS, Figure, OptionalUnits, Units},
    chain::{BlockRef, Tx},
    token::Token,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Quote {
    pub token_in: Token,
    pub token_out: Token,
    #[serde(with = "Units")]
    pub amount_in: U256,
    /// What reaches the trader, after every fee and tax.
    #[serde(with = "Units")]
    pub amount_out: U256,
    /// The swap reverts below this. It exceeds `amount_out` if the pools pay less than the oracle allows.
    #[serde(with = "Units")]
    pub min_out: U256,
    #[serde(rename = "slippageBps")]
    pub slippage: Slippage,
    /// Whole `token_out` for one whole `token_in`.
    pub rate: Figure,
    /// What each side is worth by its Chainlink feed.
    pub usd_in: Option<Figure>,
    pub usd_out: Option<Figure>,
    /// More than one leg is a split. Wrapping or unwrapping ETH has none.
    pub route: Vec<Leg>,
    /// What is lost by moving the pools' prices, apart from their fees and the tokens' taxes.
    pub price_impact_bps: Option<u32>,
    /// What the tokens keep of what the pools would have paid.
    pub tax_bps: Option<u32>,
    /// Of the swap and the approvals that it still needs.
    pub cost: Cost,
    pub oracle: Option<OracleCheck>,
    /// The routes that lost, best first.
    pub alternatives: Vec<Alternative>,
    /// Whether the swap itself was run. If not, `amount_out` is the quoters' word, which ignores taxes.
    pub simulated: bool,
    pub warnings: Vec<Warning>,
    /// What to sign. `None` without a trader, or if `min_out` cannot be met. It stays out of the JSON,
    /// since a purchase must pass the token check first.
    #[serde(skip)]
    pub offer: Option<Offer>,
    pub chain_id: u64,
    pub block: BlockRef,
}

impl Quote {
    /// How much more (positive) or less than Chainlink's rate the pools would pay, with no fee, tax or impact.
    pub(crate) fn divergence_bps(&self) -> Option<i64> {
        let mut fair = Figure::from_units(self.oracle.as_ref()?.fair_out, 0);
        for lost in [fee_bps(&self.route), self.tax_bps.unwrap_or_default(), self.price_impact_bps?] {
            fair = fair * Figure::from_units(U256::from(BPS.saturating_sub(lost)), 4);
        }
        Figure::from_units(self.amount_out, 0).deviation_bps(fair)
    }
}

/// The pools' fees along a route, as a share of the whole input, rounded up.
pub(super) fn fee_bps(legs: &[Leg]) -> u32 {
    let ppm = |leg: &Leg| leg.hops.iter().filter_map(|hop| hop.fee_ppm).map(u64::from).sum::<u64>();
    let weighted: u64 = legs.iter().map(|leg| ppm(leg) * u64::from(leg.share_bps)).sum();
    weighted.div_ceil(100 * u64::from(BPS)).try_into().unwrap_or(u32::MAX)
}

/// One path of a route, with its part of the input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Leg {
    pub share_bps: u32,
    #[serde(with = "Units")]
    pub amount_in: U256,
    pub hops: Vec<RouteHop>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RouteHop {
    pub venue: String,
    /// On Uniswap V4 this is the PoolManager, and `pool_id` names the pool.
    pub pool: Address,
    pub pool_id: Option<B256>,
    pub hook: Option<Address>,
    /// In millionths. A hook may charge more.
    pub fee_ppm: Option<u32>,
    pub token_in: Address,
    pub token_out: Address,
    pub symbol_in: String,
    pub symbol_out: String,
}

/// `USDC → WETH (Uniswap V3 0.05%) → DEGEN (Uniswap V2 0.3%)`
impl fmt::Display for Leg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.hops.first().map_or("", |hop| &hop.symbol_in))?;
        self.hops.iter().try_for_each(|hop| write!(f, " → {} ({})", hop.symbol_out, hop.pool_name()))
    }
}

impl RouteHop {
    /// Its venue and its fee.
    pub fn pool_name(&self) -> String {
        let fee = self.fee_ppm.map(|ppm| format!(" {}%", Figure::from_units(U256::from(ppm), 4)));
        format!(
            "{}{}{}",
            self.venue,
            fee.unwrap_or_default(),
            if self.hook.is_some() { " with a hook" } else { "" }
        )
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Cost {
    pub gas: u64,
    /// `None` if the chain does not tell it.
    #[serde(with = "OptionalUnits")]
    pub l1_fee: Option<U256>,
    /// Gas and the L1 fee together.
    #[serde(with = "Units")]
    pub wei: U256,
    pub usd: Option<Figure>,
}

/// The quote against Chainlink, where both tokens have a healthy feed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OracleCheck {
    /// What the input is worth in `token_out`.
    #[serde(with = "Units")]
    pub fair_out: U256,
    /// `fair_out` less pool fees, the feeds' deviation and the slippage. `min_out` is never lower.
    #[serde(with = "Units")]
    pub floor: U256,
    /// How far `amount_out` lies above (positive) or below `fair_out`.
    pub deviation_bps: i64,
    pub feeds: Vec<Address>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Alternative {
    pub route: Vec<Leg>,
    /// `None` if the route failed when it was run.
    #[serde(with = "OptionalUnits")]
    pub amount_out: Option<U256>,
    pub gas: Option<u64>,
    /// Why it lost, in a few words.
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Warning {
    pub kind: WarningKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum WarningKind {
    /// The pools pay less than the oracle's floor, so there is nothing to sign.
    BelowOracle,
    HighImpact,
    Taxed,
    /// A token has a feed that cannot be trusted now.
    NoOracle,
    NotSimulated,
    /// The trader holds less than `amount_in`.
    ShortBalance,
    /// Gas costs more than the output is worth.
    CostExceedsOutput,
}

/// A swap with its amounts fixed. Accepting a quote means keeping this, whatever later quotes say.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Offer {
    pub chain_id: u64,
    /// Sends every step, and receives the output.
    pub trader: Address,
    pub token_in: Token,
    pub token_out: Token,
    #[serde(with = "Units")]
    pub amount_in: U256,
    #[serde(with = "Units")]
    pub min_out: U256,
    /// Unix seconds.
    pub deadline: u64,
    pub fees: Fees,
    /// Any approvals, then the swap.
    pub steps: Vec<Step>,
}

/// What a quote assumed for gas, in wei. Aero charges more of a swap that tips more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Fees {
    #[serde(with = "Units")]
    pub max_fee_per_gas: U256,
    #[serde(with = "Units")]
    pub max_priority_fee_per_gas: U256,
}

/// One transaction to sign.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub kind: StepKind,
    /// What it does, such as "Let Permit2 take 100 USDC".
    pub summary: String,
    #[serde(flatten)]
    pub tx: Tx,
    /// `None` if it could not be measured, which leaves it to the wallet.
    pub gas_limit: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum StepKind {
    /// Sets an allowance to zero, as some tokens want before another is set.
    Reset,
    Approve,
    /// Permit2's own allowance, to the router.
    Permit,
    Swap,
}
