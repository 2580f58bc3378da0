//! What a route gave when it was run, and what that cost.

use alloy::primitives::{Bytes, I256, U256};

use super::{
    Cost, Fees, Step, StepKind,
    candidate::{APPROVAL_GAS, Candidate, Worth},
    fees::{approval_gas_limit, swap_gas_limit},
    rehearsal::Outcome,
};
use crate::text::revert;

/// Why a route cannot be used, to follow its name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Failure {
    #[error("cannot take the whole amount")]
    Partial,
    #[error("{}", revert(.0))]
    Reverts(Bytes),
    #[error("delivers nothing")]
    Nothing,
    #[error("spends the wallet's WETH in place of its ETH")]
    SpendsWeth,
    #[error("loses a part to a tax, which leaves its legs without safe minimums")]
    TaxedSplit,
    #[error("cannot be held to a minimum without a simulation, which this endpoint does not offer")]
    Unguarded,
}

pub(super) struct Fill {
    /// The quoters' word, unless `spent` is known.
    pub(super) received: U256,
    /// What left the wallet, if the swap could be run.
    pub(super) spent: Option<U256>,
    pub(super) impact_bps: Option<u32>,
    pub(super) bill: Bill,
}

pub(super) struct Bill {
    /// Those that the trader still needs.
    pub(super) approvals: Vec<Step>,
    /// The swap's.
    pub(super) gas_limit: Option<u64>,
    pub(super) cost: Cost,
}

/// A step that a route could need.
pub(super) struct Need {
    pub(super) step: Step,
    pub(super) is_lacking: bool,
    pub(super) l1_fee: Option<U256>,
}

impl Fill {
    pub(super) fn net(&self, worth: Worth) -> I256 {
        worth.less_wei(self.received, self.bill.cost.wei)
    }
}

impl Bill {
    /// `outcomes` has one for each need, or none if they were not run.
    pub(super) fn of(route: &Candidate, needs: Vec<Need>, outcomes: &[Outcome], fees: Fees) -> Self {
        let (mut approvals, mut gas_limit) = (Vec::new(), None);
        let (mut gas, mut l1_fee) = (0u64, Some(U256::ZERO));
        for (index, need) in needs.into_iter().enumerate() {
            let outcome = outcomes.get(index);
            // The swap worked, so it does not need an approval that the token refused.
            if !need.is_lacking || outcome.is_some_and(|outcome| !outcome.ok) {
                continue;
            }
            let used = outcome.map(|outcome| outcome.gas);
            l1_fee = l1_fee.zip(need.l1_fee).map(|(sum, fee)| sum.saturating_add(fee));
            if need.step.kind == StepKind::Swap {
                gas = gas.saturating_add(used.unwrap_or_else(|| route.swap_gas()));
                gas_limit = used.map(swap_gas_limit);
            } else {
                gas = gas.saturating_add(used.unwrap_or(APPROVAL_GAS));
                approvals.push(Step { gas_limit: used.map(approval_gas_limit), ..need.step });
            }
        }
        let wei = fees.bill(gas, l1_fee);
        Self { approvals, gas_limit, cost: Cost { gas, l1_fee, wei, usd: None } }
    }
}
