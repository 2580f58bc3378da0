//! Runs the finalists through their routers, at the pinned block and from the trader's address.

use alloy::primitives::{Address, I256, U256, keccak256};
use futures::try_join;

use super::{
    Cost, Fees, Step, StepKind,
    approvals::Approvals,
    atlas::Atlas,
    candidate::{APPROVAL_GAS, Candidate, Strand, Worth},
    fees::{approval_gas_limit, l1_fee, swap_gas_limit},
    funds::balance_call,
    impact, quoters,
    rehearsal::{AMPLE_GAS, Outcome, Script, rehearse},
};
use crate::{
    chain::{Chain, ChainError, Host, Reads, Slot, Tx},
    text::revert,
    token::{ETHER, erc20},
    venue::{Path, Trade},
};

/// How long a signed swap may wait.
const DEADLINE_SECONDS: u64 = 20 * 60;

/// How the trader comes by the input.
#[derive(Clone, Copy)]
pub(super) enum Means {
    Held,
    Credited((Slot, U256)),
    /// They do not, so nothing can be run.
    Lacking,
}

/// What all routes are tried under.
pub(super) struct Trial<'a, H> {
    pub(super) chain: &'a Chain<'a, H>,
    pub(super) fees: Fees,
    pub(super) atlas: &'a Atlas,
    pub(super) amount: U256,
    pub(super) trader: Address,
    pub(super) means: Means,
}

pub(super) struct Tried {
    /// With the quoters' amounts at the pinned block.
    pub(super) route: Candidate,
    /// Or why it cannot be used.
    pub(super) result: Result<Fill, String>,
}

pub(super) struct Fill {
    pub(super) received: U256,
    /// `None` if the swap could not be run, and `received` is the quoters' word.
    pub(super) measured: Option<Measured>,
    pub(super) impact_bps: Option<u32>,
    /// Those that the trader still needs.
    pub(super) approvals: Vec<Step>,
    pub(super) gas_limit: Option<u64>,
    pub(super) cost: Cost,
}

#[derive(Clone, Copy)]
pub(super) struct Measured {
    /// Of the output token, before the swap.
    pub(super) held: U256,
    pub(super) spent: U256,
}

/// The steps that a route could need, with the L1 fee of those that the trader does.
type Needs = Vec<(Step, Option<Option<U256>>)>;

impl Fill {
    pub(super) fn net(&self, worth: Worth) -> I256 {
        worth.less_wei(self.received, self.cost.wei)
    }
}

impl<H: Host> Trial<'_, H> {
    pub(super) fn deadline(&self) -> u64 {
        self.chain.block().timestamp.saturating_add(DEADLINE_SECONDS)
    }

    /// The swap along `route`, with a minimum for each of its strands.
    pub(super) fn swap(
        &self,
        route: &Candidate,
        minimums: &[U256],
        recipient: Address,
        least_balance: Option<U256>,
    ) -> Tx {
        let (network, token_in, token_out) =
            (self.chain.network(), self.atlas.token_in.address, self.atlas.token_out.address);
        let Some(router) = route.router(network) else {
            return match token_in {
                ETHER => Tx::call(network.weth, &erc20::depositCall {}).paying(self.amount),
                _ => Tx::call(network.weth, &erc20::withdrawCall { amount: self.amount }),
            };
        };
        let paths = route.strands.iter().zip(minimums);
        let paths =
            paths.map(|(strand, &min_out)| Path { hops: &strand.hops, amount_in: strand.amount_in, min_out });
        let deadline = self.deadline();
        router.trade(&Trade {
            token_in,
            token_out,
            paths: paths.collect(),
            recipient,
            least_balance,
            deadline,
        })
    }

    /// In one round trip, in which `also` is read too.
    pub(super) async fn run(
        &self,
        routes: Vec<Candidate>,
        also: impl Fn(&Reads<'_>, &Candidate),
    ) -> Result<Vec<Tried>, ChainError> {
        let steps: Vec<Vec<Step>> = routes.iter().map(|route| self.steps(route)).collect();
        let scripts: Vec<Script> = steps.iter().filter_map(|steps| self.script(steps)).collect();
        let strands = routes.iter().flat_map(|route| &route.strands);
        let sizes =
            strands.flat_map(|it| [it.amount_in, impact::small_size(it)].map(|size| (size, &it.hops[..])));
        let sizes: Vec<_> = sizes.collect();
        let needs = |reads: &Reads<'_>| -> Vec<Needs> {
            routes.iter().for_each(|route| also(reads, route));
            routes.iter().zip(&steps).map(|(route, steps)| self.needs(reads, route, steps)).collect()
        };
        let (outcomes, quoted, needs) = try_join!(
            rehearse(self.chain, self.fees, &scripts),
            quoters::follow(self.chain, self.fees, &sizes),
            self.chain.settle(needs),
        )?;

        let (mut outcomes, mut quoted) = (outcomes.into_iter().flatten(), quoted.as_chunks().0);
        let judge = |(route, needs): (Candidate, Needs)| {
            let (outcomes, quoted) =
                (outcomes.next(), quoted.split_off(..route.strands.len()).unwrap_or_default());
            match quoted.iter().map(|[whole, _]| whole.clone()).collect::<Option<Vec<Strand>>>() {
                Some(strands) => {
                    let route = Candidate { strands };
                    Tried { result: self.fill(&route, needs, outcomes, impact::bps(quoted)), route }
                }
                None => Tried { route, result: Err("cannot take the whole amount".into()) },
            }
        };
        Ok(routes.into_iter().zip(needs).map(judge).collect())
    }

    fn approvals<'a>(&'a self, route: &'a Candidate) -> Approvals<'a> {
        let router = route.router(self.chain.network());
        Approvals { router, token: &self.atlas.token_in, amount: self.amount, deadline: self.deadline() }
    }

    /// ETH goes to a stranger, since gas would blur the trader's own balance.
    fn payee(&self) -> Address {
        if self.atlas.token_out.address == ETHER {
            Address::from_word(keccak256(self.trader))
        } else {
            self.trader
        }
    }

    /// Every approval, and the swap with no minimum.
    fn steps(&self, route: &Candidate) -> Vec<Step> {
        let tx = self.swap(route, &vec![U256::ZERO; route.strands.len()], self.payee(), None);
        let swap = Step { kind: StepKind::Swap, summary: String::new(), tx, gas_limit: None };
        self.approvals(route).all().into_iter().chain([swap]).collect()
    }

    /// Both balances, the steps, and both balances again.
    fn script(&self, steps: &[Step]) -> Option<Script> {
        let (network, token_in) = (self.chain.network(), self.atlas.token_in.address);
        let storage = match self.means {
            Means::Held => Vec::new(),
            Means::Credited(write) => vec![write],
            Means::Lacking => return None,
        };
        let balances = [
            balance_call(network, token_in, self.trader),
            balance_call(network, self.atlas.token_out.address, self.payee()),
        ];
        let txs =
            balances.iter().chain(steps.iter().map(|step| &step.tx)).chain(&balances).cloned().collect();
        let payee = Some(self.payee()).filter(|&payee| payee != self.trader);
        Some(Script { sender: self.trader, txs, gas: AMPLE_GAS, payee, storage })
    }

    fn needs(&self, reads: &Reads<'_>, route: &Candidate, steps: &[Step]) -> Needs {
        let lacking = self.approvals(route).lacking(reads, self.trader);
        let need = |step: &Step| {
            (step.clone(), Some(l1_fee(reads, &step.tx)).filter(|_| lacking.contains(&step.kind)))
        };
        steps.iter().map(need).collect()
    }

    fn fill(
        &self,
        route: &Candidate,
        needs: Needs,
        outcomes: Option<Vec<Outcome>>,
        impact_bps: Option<u32>,
    ) -> Result<Fill, String> {
        let is_wrap = route.strands.is_empty();
        let (mut received, mut measured, mut used) =
            (if is_wrap { self.amount } else { route.amount_out() }, None, None);
        if let Some([had, held, steps @ .., has, holds]) = outcomes.as_deref() {
            if let Some(swap) = steps.last().filter(|swap| !swap.ok) {
                return Err(revert(&swap.output));
            }
            let [had, held, has, holds] = [had, held, has, holds].map(|read| read.word().unwrap_or_default());
            let spent =
                if self.atlas.token_in.address == ETHER { self.amount } else { had.saturating_sub(has) };
            let arrived = if is_wrap { self.amount } else { holds.saturating_sub(held) };
            if arrived.is_zero() {
                return Err("delivers nothing".into());
            } else if route.strands.len() > 1 && arrived < received {
                return Err("loses a part to a tax, which leaves its legs without safe minimums".into());
            }
            (received, measured, used) = (arrived, Some(Measured { held, spent }), Some(steps));
        }

        let (mut approvals, mut gas_limit) = (Vec::new(), None);
        let (mut gas, mut l1_fee) = (0u64, Some(U256::ZERO));
        for (index, (step, fee)) in needs.into_iter().enumerate() {
            let outcome = used.and_then(|outcomes| outcomes.get(index));
            // The swap worked, so it does not need an approval that the token refused.
            let Some(fee) = fee.filter(|_| outcome.is_none_or(|outcome| outcome.ok)) else { continue };
            let used = outcome.map(|outcome| outcome.gas);
            l1_fee = l1_fee.zip(fee).map(|(sum, fee)| sum.saturating_add(fee));
            if step.kind == StepKind::Swap {
                gas = gas.saturating_add(used.unwrap_or_else(|| route.swap_gas()));
                gas_limit = used.map(swap_gas_limit);
            } else {
                gas = gas.saturating_add(used.unwrap_or(APPROVAL_GAS));
                approvals.push(Step { gas_limit: used.map(approval_gas_limit), ..step });
            }
        }
        let wei =
            self.fees.gas_price().saturating_mul(U256::from(gas)).saturating_add(l1_fee.unwrap_or_default());
        Ok(Fill {
            received,
            measured,
            impact_bps,
            approvals,
            gas_limit,
            cost: Cost { gas, l1_fee, wei, usd: None },
        })
    }
}
