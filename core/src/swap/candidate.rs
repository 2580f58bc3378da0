//! A route before it has been run, and what its gas is worth.

use alloy::primitives::{Address, I256, U256};

use crate::{
    amount::mul_div_down,
    chain::Answer,
    network::Network,
    venue::{self, Hop, Venue},
};

/// These only choose which routes are run. The winner is chosen by the gas that it used.
const TRANSACTION_GAS: u64 = 45_000;
pub(super) const APPROVAL_GAS: u64 = 46_000;
const LEAST_HOP_GAS: u64 = 70_000;

/// Pools in a row, with what the quoters expect of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Strand {
    pub(super) hops: Vec<Hop>,
    pub(super) amount_in: U256,
    pub(super) amount_out: U256,
    /// The smallest of the amounts along it, whose rounding matters most.
    pub(super) coarsest: U256,
    pub(super) gas: u64,
}

/// No strands wrap or unwrap ETH.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Candidate {
    pub(super) strands: Vec<Strand>,
    /// Goes through its family's router, even if its own venue's would take it.
    pub(super) by_family: bool,
}

/// `wei` buy `units` of the output token.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Worth {
    pub(super) wei: U256,
    pub(super) units: U256,
    pub(super) gas_price: U256,
}

impl Strand {
    pub(super) fn start(amount: U256) -> Self {
        Self { hops: Vec::new(), amount_in: amount, amount_out: amount, coarsest: amount, gas: 0 }
    }

    /// Goes on through a pool that gave `answer` for `asked`, at the same rate.
    pub(super) fn through(&self, hop: &Hop, asked: U256, answer: Answer) -> Option<Self> {
        let amount_out = mul_div_down(Hop::filled(answer)?, self.amount_out, asked);
        (!amount_out.is_zero()).then(|| Self {
            hops: [&self.hops[..], std::slice::from_ref(hop)].concat(),
            amount_in: self.amount_in,
            amount_out,
            coarsest: self.coarsest.min(amount_out),
            gas: self.gas + answer.gas.max(LEAST_HOP_GAS),
        })
    }

    pub(super) fn shares_a_pool(&self, other: &[Hop]) -> bool {
        self.hops.iter().any(|hop| other.iter().any(|other| hop.same_pool(other)))
    }
}

impl Candidate {
    pub(super) fn router<'a>(&'a self, network: &'a Network) -> Option<&'a Venue> {
        let router = venue::router_for(
            network,
            &self.strands.iter().map(|strand| &strand.hops[..]).collect::<Vec<_>>(),
        )?;
        Some(if self.by_family { router.family(network) } else { router })
    }

    pub(super) fn amount_out(&self) -> U256 {
        self.strands.iter().fold(U256::ZERO, |sum, strand| sum.saturating_add(strand.amount_out))
    }

    pub(super) fn swap_gas(&self) -> u64 {
        TRANSACTION_GAS + self.strands.iter().map(|strand| strand.gas).sum::<u64>()
    }

    /// What it should leave a trader who has approved nothing.
    pub(super) fn prospect(&self, network: &Network, token_in: Address, worth: Worth) -> I256 {
        let router = self.router(network).filter(|_| !token_in.is_zero());
        let approvals = router.map_or(0, |router| 1 + u64::from(router.as_v4().is_some()));
        worth.less_gas(self.amount_out(), self.swap_gas() + approvals * APPROVAL_GAS)
    }
}

impl Worth {
    pub(super) fn less_gas(self, amount_out: U256, gas: u64) -> I256 {
        self.less_wei(amount_out, self.gas_price.saturating_mul(U256::from(gas)))
    }

    /// Negative if the cost is worth more than the output.
    pub(super) fn less_wei(self, amount_out: U256, wei: U256) -> I256 {
        let signed = |units: U256| I256::try_from(units).unwrap_or(I256::MAX);
        signed(amount_out) - signed(mul_div_down(wei, self.units, self.wei))
    }
}
