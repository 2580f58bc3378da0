//! Runs sales from the holder's address, many to a call.

use alloy::primitives::{Address, Bytes, U256, keccak256};

use super::way::Way;
use crate::{
    chain::{Chain, Host, Tx},
    swap::{
        Fees,
        approvals::Approvals,
        rehearsal::{AMPLE_GAS, MODEST_GAS, Outcome, Script, rehearse_remotely},
    },
    token::Token,
    venue::{self, Path, Trade},
};

/// With these limits for a swap and for each other step, a script stays under Base's cap on gas.
const SALES_PER_SCRIPT: usize = 10;
const SHARED_SWAP_GAS: u64 = 1_000_000;
const SHARED_STEP_GAS: u64 = 150_000;
const DEADLINE_SECONDS: u64 = 600;

pub(super) enum Run {
    /// In the first listed token on the way.
    Paid(U256),
    /// With what the router reverted with, or `None` if the swap went through and delivered nothing.
    Refused(Option<Bytes>),
    /// It may have failed for sharing its gas, and is owed a call of its own.
    Starved,
    /// With why, to follow "because".
    Skipped(&'static str),
}

pub(super) struct Attempt<'a> {
    pub(super) token: &'a Token,
    pub(super) units: U256,
    pub(super) way: &'a Way,
}

impl Attempt<'_> {
    fn is_alone(&self) -> bool {
        matches!(self.way.run, Some(Run::Starved))
    }

    /// Whether one could change what the other pays.
    fn clashes(&self, other: &Self) -> bool {
        let shares_a_pool = |hop| other.way.exposed().iter().any(|other| other.same_pool(hop));
        self.is_alone()
            || other.is_alone()
            || self.token.address == other.token.address
            || self.way.exposed().iter().any(shares_a_pool)
    }

    /// The approvals, the swap, and a reading of what arrived. `None` if no one router trades its pools.
    fn txs<H: Host>(&self, chain: &Chain<'_, H>) -> Option<Vec<(Tx, u64)>> {
        let (network, hops) = (chain.network(), self.way.exposed());
        let router = venue::router_for(network, &[hops])?;
        if hops.iter().any(|hop| hop.venue.family(network) != router.family(network)) {
            return None;
        }
        // Nobody could have known this address in time to fund it.
        let recipient =
            Address::from_word(keccak256([&chain.block().hash[..], &self.token.address[..]].concat()));
        let (token_out, deadline) =
            (hops.last()?.token_out, chain.block().timestamp.saturating_add(DEADLINE_SECONDS));
        let swap = router.trade(&Trade {
            token_in: self.token.address,
            token_out,
            paths: vec![Path { hops, amount_in: self.units, min_out: U256::ZERO }],
            recipient,
            least_balance: None,
            deadline,
        });
        let (swap_gas, step_gas) =
            if self.is_alone() { (AMPLE_GAS, MODEST_GAS) } else { (SHARED_SWAP_GAS, SHARED_STEP_GAS) };
        let approvals = Approvals { router: Some(router), token: self.token, amount: self.units, deadline };
        let approvals = approvals.all().into_iter().map(|step| (step.tx, step_gas));
        let arrived = Tx::balance_of(network.multicall, token_out, recipient);
        Some(approvals.chain([(swap, swap_gas), (arrived, step_gas)]).collect())
    }

    fn judge(&self, txs: &[(Tx, u64)], outcomes: &[Outcome]) -> Run {
        // Not every way of simulating tells the gas of a call that failed.
        let is_starved = |(outcome, (_, limit)): (&Outcome, &(Tx, u64))| {
            !outcome.ok && !(1..limit / 2).contains(&outcome.gas)
        };
        let [.., swap, arrived] = outcomes else { return Run::Skipped(UNSERVED) };
        match arrived.word() {
            Some(paid) if !paid.is_zero() => Run::Paid(paid),
            _ if !self.is_alone() && outcomes.iter().zip(txs).any(is_starved) => Run::Starved,
            _ if !swap.ok => Run::Refused(Some(swap.output.clone())),
            Some(_) => Run::Refused(None),
            None => Run::Skipped("what arrived could not be read"),
        }
    }
}

const UNSERVED: &str = "the endpoint would not simulate it";

/// What came of each attempt, in one round trip.
pub(super) async fn all<H: Host>(
    chain: &Chain<'_, H>,
    fees: Fees,
    holder: Address,
    attempts: &[Attempt<'_>],
) -> Vec<Run> {
    let txs: Vec<_> = attempts.iter().map(|attempt| attempt.txs(chain).unwrap_or_default()).collect();
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (index, attempt) in attempts.iter().enumerate().filter(|&(index, _)| !txs[index].is_empty()) {
        let admits = |group: &&mut Vec<usize>| {
            group.len() < SALES_PER_SCRIPT && !group.iter().any(|&other| attempt.clashes(&attempts[other]))
        };
        match groups.iter_mut().find(admits) {
            Some(group) => group.push(index),
            None => groups.push(vec![index]),
        }
    }
    let script = |group: &Vec<usize>| {
        let txs = group.iter().flat_map(|&index| txs[index].clone()).collect();
        Script { sender: holder, txs, payee: None, storage: Vec::new() }
    };
    let scripts: Vec<Script> = groups.iter().map(script).collect();
    let outcomes = rehearse_remotely(chain, fees, &scripts).await.unwrap_or_default();

    let skipped =
        |txs: &Vec<_>| Run::Skipped(if txs.is_empty() { "no one router trades its pools" } else { UNSERVED });
    let mut runs: Vec<Run> = txs.iter().map(skipped).collect();
    for (group, outcomes) in groups.iter().zip(&outcomes) {
        let mut outcomes = &outcomes[..];
        for &index in group {
            let own = outcomes.split_off(..txs[index].len()).unwrap_or_default();
            runs[index] = attempts[index].judge(&txs[index], own);
        }
    }
    runs
}
