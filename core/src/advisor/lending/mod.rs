//! `yield`: what idle USDC would earn in Aave V3 and in Compound III, after gas.

mod market;
mod outlook;
mod rate;
mod words;

use alloy::primitives::{Address, U256};
use futures::join;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use outlook::{Earnings, Obstacle, ObstacleKind, Outlook};
pub use words::CAVEAT;

use super::{AdvisorError, Desk, argument};
use crate::{
    amount::{Amount, AmountError, Quantity, Unit},
    chain::{BlockRef, Chain, ChainError, Host, Reads},
    swap::{Spender, Tariff},
    token::{erc20, parse_wallet},
};
use market::Protocol;
use outlook::Deposit;

const USDC_DECIMALS: u8 = 6;
const EXAMPLE_UNITS: u64 = 1_000_000_000;
/// A trillion USDC.
const MAX_UNITS: u64 = 10_u64.pow(18);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// How much USDC, such as 2500 or $10k. The default is the wallet's, or else 1000 as an example
    pub amount: Option<String>,
    /// An address whose idle USDC, and what it has already supplied, are looked up
    pub wallet: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    /// What is compared.
    pub amount: Amount,
    pub basis: Basis,
    pub wallet: Option<Address>,
    /// The USDC in the wallet.
    pub idle: Option<Amount>,
    pub markets: Vec<Outlook>,
    pub skipped: Vec<Skipped>,
    /// The market with no obstacle that leaves the most after a year and its gas, if that is a gain.
    pub best: Option<String>,
    pub warnings: Vec<String>,
    pub chain_id: u64,
    pub block: BlockRef,
}

/// Where the amount comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    Stated,
    Wallet,
    Example,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Skipped {
    pub name: String,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotADeposit {
    #[error(transparent)]
    Number(#[from] AmountError),
    #[error("Only USDC is compared. Give an amount of it, such as 2500.")]
    OtherToken,
    #[error("Enter an amount above zero, and of at most a trillion USDC.")]
    OutOfRange,
}

/// Reads an amount of USDC, in base units. A dollar counts as one USDC.
pub fn parse_amount(typed: &str) -> Result<U256, NotADeposit> {
    let quantity: Quantity = typed.parse()?;
    if matches!(&quantity.unit, Unit::Symbol(symbol) if symbol != "USDC") {
        return Err(NotADeposit::OtherToken);
    }
    let units = quantity.units(USDC_DECIMALS)?;
    (U256::ONE..=U256::from(MAX_UNITS)).contains(&units).then_some(units).ok_or(NotADeposit::OutOfRange)
}

pub async fn answer(desk: &impl Desk, input: &Input) -> Result<Comparison, AdvisorError> {
    let amount = argument("amount", input.amount.as_deref().map(parse_amount).transpose())?;
    let wallet = argument("wallet", input.wallet.as_deref().map(parse_wallet).transpose())?;
    Ok(Comparison::of(&desk.rpc().pin(None).await?, amount, wallet).await?)
}

impl Comparison {
    /// `stated` is in USDC's base units.
    pub async fn of(
        chain: &Chain<'_, impl Host>,
        stated: Option<U256>,
        wallet: Option<Address>,
    ) -> Result<Self, ChainError> {
        let network = chain.network();
        let usdc =
            |units| Amount { token: network.usdc, symbol: "USDC".into(), decimals: USDC_DECIMALS, units };
        let idle = |reads: &Reads<'_>| reads.call(network.usdc, &erc20::balanceOfCall { holder: wallet? });
        let choose = |idle: Option<U256>| match (stated, idle.filter(|idle| !idle.is_zero())) {
            (Some(units), _) => (units, Basis::Stated),
            (None, Some(units)) => (units, Basis::Wallet),
            (None, None) => (U256::from(EXAMPLE_UNITS), Basis::Example),
        };
        let supplier = Spender::address_at(chain);
        let round_trips = |units| Protocol::ALL.map(|protocol| protocol.round_trip(network, supplier, units));

        // All that the outlooks read is fetched while the simulation is set up.
        let reading = chain.settle(|reads| {
            let idle = idle(reads);
            for (protocol, txs) in Protocol::ALL.into_iter().zip(round_trips(choose(idle).0)) {
                Tariff::read(reads, &txs);
                _ = protocol.read(reads).map(|state| outlook::supplied(reads, &state, wallet));
            }
            idle
        });
        let (idle, spender) = join!(reading, Spender::holding(chain, network.usdc, U256::from(MAX_UNITS)));
        let idle = idle?;
        let (units, basis) = choose(idle);
        let (amount, scripts) = (usdc(units), round_trips(units));
        let runs = spender.run(chain, &scripts).await.unwrap_or_default();

        let (mut markets, mut skipped) = (Vec::new(), Vec::new());
        for (index, (protocol, txs)) in Protocol::ALL.into_iter().zip(&scripts).enumerate() {
            let run = runs.get(index).map(Vec::as_slice);
            let deposit = Deposit { protocol, amount: &amount, wallet, spender: &spender, txs, run };
            match chain.settle(|reads| deposit.outlook(reads)).await? {
                Ok(outlook) => markets.push(outlook),
                Err(reason) => skipped.push(Skipped { name: protocol.name().into(), reason }),
            }
        }
        let (best, idle) = (best(&markets).map(|best| best.name.clone()), idle.map(usdc));
        let (chain_id, block, warnings) = (chain.id(), chain.block(), Vec::new());
        let compared =
            Self { amount, basis, wallet, idle, markets, skipped, best, warnings, chain_id, block };
        Ok(Self { warnings: compared.caveats(), ..compared })
    }
}

fn best(markets: &[Outlook]) -> Option<&Outlook> {
    let gain = |market: &Outlook| match market.net_first_year {
        Some(net) => Some(net.size).filter(|_| !net.is_loss),
        None => Some(market.earns.year),
    };
    let open = markets.iter().filter(|market| market.obstacles.is_empty());
    open.filter(|market| gain(market).is_some_and(|gain| !gain.is_zero())).max_by_key(|market| gain(market))
}
