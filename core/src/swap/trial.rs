//! Runs the finalists through their routers, at the pinned block and from the trader's address.

use alloy::primitives::{Address, U256, keccak256};
use futures::try_join;

use super::{
    Fees, Step, StepKind,
    approvals::Approvals,
    atlas::Atlas,
    candidate::{Candidate, Strand},
    fees::l1_fee,
    fill::{Bill, Failure, Fill, Need},
    impact,
    minimum::{self, Limits},
    quoters,
    rehearsal::{AMPLE_GAS, Outcome, Script, around, rehearse},
};
use crate::{
    chain::{Chain, ChainError, Host, Reads, Slot, Tx},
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
    pub(super) result: Result<Fill, Failure>,
}

impl<H: Host> Trial<'_, H> {
    pub(super) fn deadline(&self) -> u64 {
        self.chain.block().timestamp.saturating_add(DEADLINE_SECONDS)
    }

    pub(super) fn swap(
        &self,
        route: &Candidate,
        Limits { minimums, least_balance }: Limits,
        recipient: Address,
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
            paths.map(|(strand, min_out)| Path { hops: &strand.hops, amount_in: strand.amount_in, min_out });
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
        let needs = |reads: &Reads<'_>| -> Vec<Vec<Need>> {
            routes.iter().for_each(|route| also(reads, route));
            routes.iter().zip(&steps).map(|(route, steps)| self.needs(reads, route, steps)).collect()
        };
        let (outcomes, quoted, needs) = try_join!(
            rehearse(self.chain, self.fees, &scripts),
            quoters::follow(self.chain, self.fees, &sizes),
            self.chain.settle(needs),
        )?;

        let (mut outcomes, mut quoted) = (outcomes.into_iter().flatten(), quoted.as_chunks().0);
        let judge = |(route, needs): (Candidate, Vec<Need>)| {
            let (outcomes, quoted) =
                (outcomes.next(), quoted.split_off(..route.strands.len()).unwrap_or_default());
            match quoted.iter().map(|[whole, _]| whole.clone()).collect::<Option<Vec<Strand>>>() {
                Some(strands) => {
                    let route = Candidate { strands, ..route };
                    Tried { result: self.fill(&route, needs, outcomes, impact::bps(quoted)), route }
                }
                None => Tried { route, result: Err(Failure::Partial) },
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
        let least_balance = minimum::is_exposed(self.atlas, route).then_some(U256::ZERO);
        let tx = self.swap(
            route,
            Limits { minimums: vec![U256::ZERO; route.strands.len()], least_balance },
            self.payee(),
        );
        let swap = Step { kind: StepKind::Swap, summary: String::new(), tx, gas_limit: None };
        self.approvals(route).all().into_iter().chain([swap]).collect()
    }

    /// The steps, between readings of both balances. A payment in ETH should leave the trader's WETH alone.
    fn script(&self, steps: &[Step]) -> Option<Script> {
        let (network, token_in) = (self.chain.network(), self.atlas.token_in.address);
        let storage = match self.means {
            Means::Held => Vec::new(),
            Means::Credited(write) => vec![write],
            Means::Lacking => return None,
        };
        let balances = [
            Tx::balance_of(network.multicall, network.wrapped(token_in), self.trader),
            Tx::balance_of(network.multicall, self.atlas.token_out.address, self.payee()),
        ];
        let txs = around(&balances, steps, AMPLE_GAS);
        let payee = Some(self.payee()).filter(|&payee| payee != self.trader);
        Some(Script { sender: self.trader, txs, payee, storage })
    }

    fn needs(&self, reads: &Reads<'_>, route: &Candidate, steps: &[Step]) -> Vec<Need> {
        let lacking = self.approvals(route).lacking(reads, self.trader);
        let need = |step: &Step| Need {
            step: step.clone(),
            is_lacking: lacking.contains(&step.kind),
            l1_fee: l1_fee(reads, &step.tx),
        };
        steps.iter().map(need).collect()
    }

    fn fill(
        &self,
        route: &Candidate,
        needs: Vec<Need>,
        outcomes: Option<Vec<Outcome>>,
        impact_bps: Option<u32>,
    ) -> Result<Fill, Failure> {
        let is_wrap = route.strands.is_empty();
        let quoted = if is_wrap { self.amount } else { route.amount_out() };
        let Some([had, held, steps @ .., has, holds]) = outcomes.as_deref() else {
            let checks_balance =
                route.router(self.chain.network()).is_some_and(|router| router.checks_balance());
            // A trader who lacks the input has nothing to lose yet, and is simulated once they have it.
            if minimum::is_exposed(self.atlas, route)
                && !checks_balance
                && !matches!(self.means, Means::Lacking)
            {
                return Err(Failure::Unguarded);
            }
            return Ok(Fill {
                received: quoted,
                spent: None,
                impact_bps,
                bill: Bill::of(route, needs, &[], self.fees),
            });
        };
        if let Some(swap) = steps.last().filter(|swap| !swap.ok) {
            return Err(Failure::Reverts(swap.output.clone()));
        }

        let [had, held, has, holds] = [had, held, has, holds].map(|read| read.word().unwrap_or_default());
        let pays_ether = self.atlas.token_in.address == ETHER;
        let spent = Some(if pays_ether { self.amount } else { had.saturating_sub(has) });
        match if is_wrap { quoted } else { holds.saturating_sub(held) } {
            _ if pays_ether && has < had => Err(Failure::SpendsWeth),
            U256::ZERO => Err(Failure::Nothing),
            received if received < quoted && route.strands.len() > 1 => Err(Failure::TaxedSplit),
            received => {
                Ok(Fill { received, spent, impact_bps, bill: Bill::of(route, needs, steps, self.fees) })
            }
        }
    }
}
