//! What a deposit in one market would earn, cost and run into.

use alloy::primitives::{Address, U256};
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    market::{Protocol, State},
    rate::{days_to_earn, growth},
};
use crate::{
    amount::{Amount, Change, Figure, share_bps},
    chain::{Reads, Tx},
    price::history::{DAY, YEAR},
    swap::{Cost, Spender},
    text::{percent, short_address},
    token::erc20,
};

const DIGITS: u32 = 8;
/// A deposit of more than this share of a market lowers its rate noticeably.
const DILUTING_BPS: u32 = 100;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Outlook {
    pub name: String,
    pub address: Address,
    /// Of its rates and balances.
    pub source: String,
    /// The supply rate for a year, without compounding.
    pub apr_percent: Figure,
    /// The same, compounded every second.
    pub apy_percent: Figure,
    /// What the amount earns at this rate, in USDC.
    pub earns: Earnings,
    /// Of approving, supplying and withdrawing.
    pub cost: Cost,
    /// The gas of each of those three.
    pub gas: [u64; 3],
    /// Whether `gas` was measured by running them. If not, it is an estimate.
    pub simulated: bool,
    /// Until the earnings have paid for `cost`. `null` if they never do, or if ETH has no price.
    pub break_even_days: Option<Figure>,
    /// A year's earnings less `cost`, in dollars.
    pub net_first_year: Option<Change>,
    pub total_supplied: Option<Amount>,
    /// What can be withdrawn now, by all suppliers together.
    pub liquidity: Option<Amount>,
    /// What the wallet has here already.
    pub supplied: Option<Amount>,
    /// What that earns in a year, in USDC.
    pub supplied_earns: Option<Figure>,
    /// A market with any is never recommended.
    pub obstacles: Vec<Obstacle>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Earnings {
    pub day: Figure,
    /// Thirty days.
    pub month: Figure,
    pub year: Figure,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Obstacle {
    pub kind: ObstacleKind,
    pub summary: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ObstacleKind {
    Paused,
    Frozen,
    SupplyCap,
    Illiquid,
    /// The simulated deposit or withdrawal failed, for none of the other reasons.
    Reverts,
    /// The market did not answer a question.
    Unknown,
}

/// A deposit, as it was run.
pub(super) struct Deposit<'a> {
    pub(super) protocol: Protocol,
    pub(super) amount: &'a Amount,
    pub(super) wallet: Option<Address>,
    pub(super) spender: &'a Spender,
    pub(super) txs: &'a [Tx],
    /// The gas of each transaction that succeeded; `None` if they could not be run.
    pub(super) run: Option<&'a [Option<u64>]>,
}

impl Deposit<'_> {
    /// Or why the market is left out.
    pub(super) fn outlook(&self, reads: &Reads<'_>) -> Result<Outlook, String> {
        let (state, principal) = (self.protocol.read(reads)?, self.amount.figure());
        let usdc = |units| Amount { units, ..self.amount.clone() };
        let gain = |seconds| growth(state.apr, seconds).ok_or("Its rate is too high to be believed.");
        let (apy, earned) = (gain(YEAR)?, |gain: Figure| (gain * principal).significant(DIGITS));
        let earns = Earnings { day: earned(gain(DAY)?), month: earned(gain(30 * DAY)?), year: earned(apy) };

        let measured =
            self.run.and_then(|run| run.iter().copied().collect::<Option<Vec<u64>>>()?.try_into().ok());
        let gas = measured.unwrap_or(self.protocol.estimated_gas());
        let cost = self.spender.cost(reads, self.txs, gas.iter().sum());
        let supplied = supplied(reads, &state, self.wallet).map(usdc);
        let address = self.protocol.address(reads.network);
        Ok(Outlook {
            name: self.protocol.name().into(),
            address,
            source: format!("{} {}", self.protocol.name(), short_address(address)),
            apr_percent: (Figure::magnitude(state.apr) * 100.into()).significant(DIGITS),
            apy_percent: (apy * 100.into()).significant(DIGITS),
            earns,
            gas,
            simulated: measured.is_some(),
            break_even_days: cost
                .usd
                .and_then(|usd| Some(days_to_earn(usd, principal, state.apr)?.significant(4))),
            net_first_year: cost.usd.map(|usd| Change::between(usd, earns.year)),
            cost,
            total_supplied: state.total.map(usdc),
            liquidity: state.liquidity.map(usdc),
            supplied_earns: supplied.as_ref().map(|it| (apy * it.figure()).significant(DIGITS)),
            obstacles: self.obstacles(&state),
            warnings: self.warnings(&state, supplied.as_ref()),
            supplied,
        })
    }

    fn obstacles(&self, state: &State) -> Vec<Obstacle> {
        use ObstacleKind::*;
        let (usdc, wanted) = (|units| Amount { units, ..self.amount.clone() }, self.amount.units);
        let paused = match (state.supply_paused, state.withdrawal_paused) {
            (Some(true), Some(true)) => Some((Paused, "Deposits and withdrawals are paused.")),
            (Some(true), _) => Some((Paused, "Deposits are paused.")),
            (_, Some(true)) => Some((Paused, "Withdrawals are paused.")),
            (Some(false), Some(false)) => None,
            _ => Some((Unknown, "It does not say whether it is paused.")),
        };
        let frozen = state.frozen.then_some((Frozen, "It is frozen, and takes no deposits."));
        let mut found: Vec<_> =
            paused.into_iter().chain(frozen).map(|(kind, text)| (kind, text.into())).collect();
        found.extend(state.room.filter(|&room| room < wanted).map(|room| match room.is_zero() {
            true => (SupplyCap, "Its supply cap is reached.".into()),
            false => (SupplyCap, format!("Its supply cap has room for only {}.", usdc(room))),
        }));
        // Borrowers can take a deposit as soon as it arrives, so it does not count towards its own way out.
        found.extend(match state.liquidity.zip(state.total) {
            Some((free, _)) if free >= wanted => None,
            Some((free, _)) => {
                Some((Illiquid, format!("Only {} is free to withdraw; the rest is lent out.", usdc(free))))
            }
            None => Some((Unknown, "It does not say how much it holds.".into())),
        });
        if found.is_empty() {
            let mut steps =
                ["approval", "deposit", "withdrawal"].into_iter().zip(self.run.unwrap_or_default());
            let failed = steps.find(|(_, gas)| gas.is_none());
            found.extend(failed.map(|(step, _)| (Reverts, format!("A simulated {step} fails."))));
        }
        found.into_iter().map(|(kind, summary)| Obstacle { kind, summary }).collect()
    }

    fn warnings(&self, state: &State, supplied: Option<&Amount>) -> Vec<String> {
        let wanted = self.amount.units;
        let share = state.total.map(|total| share_bps(wanted, total.saturating_add(wanted)));
        let diluting = share.filter(|&bps| bps > DILUTING_BPS).map(|bps| {
            format!("This deposit would be {} of the market, and would lower its rate.", percent(bps))
        });
        let stuck = supplied.filter(|held| state.liquidity.is_some_and(|free| free < held.units));
        let stuck = stuck.map(|held| format!("The wallet's {} cannot all be withdrawn now.", held));
        diluting.into_iter().chain(stuck).collect()
    }
}

pub(super) fn supplied(reads: &Reads<'_>, state: &State, wallet: Option<Address>) -> Option<U256> {
    reads.call(state.receipt, &erc20::balanceOfCall { holder: wallet? })
}
