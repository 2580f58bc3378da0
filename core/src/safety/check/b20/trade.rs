//! Buys, transfers and sells a B20 token on the node.

use alloy::{
    primitives::{Address, U256},
    sol_types::{SolCall, SolEvent},
};

use super::{
    super::{
        Purpose,
        context::Context,
        exit::{DAY, Exit, HOUR, MINUTE, MONTH},
        trade::{Fill, Refusal, Trader},
        trial::{Position, Transfer, Trial},
    },
    rules::{Party, Rules},
    script::{Run, Script},
};
use crate::{
    amount::shortfall_bps,
    chain::{ChainError, Host, Tx},
    price::Market,
    sim::{Persona, Receipt, World},
    token::erc20,
    venue::Pool,
};

const OTHER_POOLS: usize = 2;
const BUYER: &str = "an ordinary buyer";
const POOL: &str = "the pool";

/// Why there is no trial. None of it is evidence against the token.
#[derive(Debug, thiserror::Error)]
pub(super) enum Untested {
    #[error("No sale was simulated: only the node can run a B20 token. {0}")]
    Chain(#[from] ChainError),
    #[error("{0}")]
    NoMarket(&'static str),
    #[error("It could not be bought, so no sale could be tested: {0}.")]
    Purchase(String),
    #[error("A sale fails on the node, and none of this B20 token's rules explains why.")]
    Sale,
}

pub(super) struct Outing {
    pub(super) trial: Trial,
    /// Up to the purchase.
    pub(super) bought: Script,
    /// The same sale, after so many seconds.
    pub(super) later: Vec<(u64, Exit)>,
    /// Of half, by a second holder.
    pub(super) second: Exit,
    /// A deeper pool, where the buyer lost the position.
    pub(super) bad_pool: Option<(Market, Exit)>,
}

impl Outing {
    pub(super) fn is_ruinous(&self) -> bool {
        self.trial.position.is_ruined_by(&self.trial.exit)
    }
}

impl<H: Host> Context<'_, H> {
    /// Trades in the deepest pool. A loss there may be that pool's fault, or a launch fee's.
    pub(super) async fn outing(&self, rules: &Rules, wei: U256) -> Result<Outing, Untested> {
        let deepest = self.deepest_reachable().map_err(Untested::NoMarket)?;
        let mut first = self.attempt(rules, deepest, wei, 0).await?;
        if !first.is_ruinous() {
            return Ok(first);
        }
        let others = self.reachable().skip(1).filter(|market| market.is_meaningful()).take(OTHER_POOLS);
        let waits = [10 * MINUTE, DAY].into_iter().filter(|_| first.trial.exit.is_out());
        let retries: Vec<_> =
            others.map(|market| (market, 0)).chain(waits.map(|wait| (deepest, wait))).collect();
        for (market, wait) in retries {
            match self.attempt(rules, market, wei, wait).await {
                Ok(fair) if !fair.is_ruinous() && wait == 0 => {
                    return Ok(Outing { bad_pool: Some((deepest.clone(), first.trial.exit)), ..fair });
                }
                Ok(fair) if !fair.is_ruinous() => {
                    first.trial.eases_after = Some(wait);
                    break;
                }
                Err(unreachable @ Untested::Chain(_)) => return Err(unreachable),
                _ => {}
            }
        }
        Ok(first)
    }

    async fn attempt(
        &self,
        rules: &Rules,
        market: &Market,
        wei: U256,
        wait: u64,
    ) -> Result<Outing, Untested> {
        let (bought, purchase) = self.purchase(rules, market, wei, wait).await?;
        let (pool, buyer, friend) = (&market.pool, self.trader.wallet, self.lab.persona(Persona::Friend));
        let (held, half) = (purchase.received, purchase.received.div_ceil(U256::from(2)));
        let sale =
            |script, seller, amount| self.swap(script, Purpose::Test, seller, pool, pool.token, amount);
        let gift = [Tx::call(pool.token, &erc20::transferCall { to: friend, amount: half })];
        let given = bought.clone().sending(Purpose::Setup, buyer, &gift);
        let [now, hour, day, month] =
            [0, HOUR, DAY, MONTH].map(|wait| sale(bought.clone().after(wait), buyer, held));
        let sent = given.clone().watching(&[(pool.token, friend)]);
        let [now, hour, day, month, sent, second] =
            self.play_each([now, hour, day, month, sent, sale(given, friend, half)]).await?;

        let exit = |run: &Run, seller, why: &str| {
            let fill = fill(run, seller, pool, pool.token).ok_or_else(|| Refusal(why.into()));
            Exit::at_once(fill, run.proof())
        };
        let mut why = "the swap fails".to_owned();
        if fill(&now, buyer, pool, pool.token).is_none() {
            why = self.sale_obstacle(rules, pool).await?.ok_or(Untested::Sale)?;
        }
        let transfer = match sent.success() {
            Some(_) => {
                Transfer::Moved { tax_bps: shortfall_bps(sent.gain((pool.token, friend)), half), waited: 0 }
            }
            None => {
                let parties = [(buyer, BUYER), (friend, "a new wallet"), (buyer, BUYER)];
                Transfer::Refused(Refusal(
                    self.obstacle(rules, parties).await?.unwrap_or("the transfer fails".into()),
                ))
            }
        };
        let position = Position {
            holds: 0,
            trader: self.trader,
            market: market.clone(),
            wei,
            purchase,
            world: World::default(),
            refusal: None,
            waited: wait,
        };
        let later =
            [(HOUR, hour), (DAY, day), (MONTH, month)].map(|(wait, run)| (wait, exit(&run, buyer, &why)));
        let (second, exit) = (exit(&second, friend, &why), exit(&now, buyer, &why));
        let trial = Trial { position, transfer, exit, other_exit: None, eases_after: None, sellable: None };
        Ok(Outing { trial, bought, later: later.into(), second, bad_pool: None })
    }

    /// Each pool on the way takes a round trip, since what it pays out is what the next swap spends.
    async fn purchase(
        &self,
        rules: &Rules,
        market: &Market,
        wei: U256,
        wait: u64,
    ) -> Result<(Script, Fill), Untested> {
        let buyer = self.trader.wallet;
        let wrap = Vec::from_iter(self.trader.wrap(market, wei));
        let mut script = Script::funding(buyer, wei).after(wait).sending(Purpose::Setup, buyer, &wrap);
        let (mut amount, mut last) = (wei, None);
        for pool in market.funding.iter().flatten().chain([&market.pool]) {
            let [run] =
                self.play_each([self.swap(script, Purpose::Setup, buyer, pool, pool.base, amount)]).await?;
            last = fill(&run, buyer, pool, pool.base);
            script = run.script;
            let Some(fill) = &last else { break };
            amount = fill.received;
        }
        if let Some(purchase) = last {
            return Ok((script, purchase));
        }
        let pool = (market.pool.address, POOL);
        let why = self.obstacle(rules, [pool, (buyer, BUYER), pool]).await?;
        Err(Untested::Purchase(why.unwrap_or("a swap fails on the node".into())))
    }

    /// `script`, followed by a swap and its approvals.
    pub(super) fn swap(
        &self,
        script: Script,
        purpose: Purpose,
        wallet: Address,
        pool: &Pool,
        token_in: Address,
        amount: U256,
    ) -> Script {
        let trader = Trader { wallet, ..self.trader };
        let order = trader.order(
            pool,
            token_in,
            amount,
            self.chain.block().timestamp.saturating_add(script.elapsed()),
        );
        let mut txs = pool.venue.approvals(token_in, amount);
        txs.push(pool.swap(&order));
        script.sending(purpose, wallet, &txs).watching(&[(pool.token, wallet), (pool.base, wallet)])
    }

    /// The rule that forbids the buyer's sale.
    pub(super) async fn sale_obstacle(
        &self,
        rules: &Rules,
        pool: &Pool,
    ) -> Result<Option<String>, ChainError> {
        self.obstacle(
            rules,
            [(self.trader.wallet, BUYER), (pool.address, POOL), (spender(pool), "the router")],
        )
        .await
    }

    async fn obstacle(&self, rules: &Rules, parties: [Party; 3]) -> Result<Option<String>, ChainError> {
        self.chain.settle(|reads| rules.obstacle(reads, parties)).await
    }
}

/// Who takes a seller's tokens: the router, or Permit2 for it.
pub(super) fn spender(pool: &Pool) -> Address {
    let approvals = pool.venue.approvals(pool.token, U256::ONE);
    let approval = approvals.first().and_then(|tx| erc20::approveCall::abi_decode(&tx.data).ok());
    approval.map_or(pool.venue.router(), |approval| approval.spender)
}

/// The swap that `run` ends with, if it delivered anything.
fn fill(run: &Run, wallet: Address, pool: &Pool, token_in: Address) -> Option<Fill> {
    let (swap, sells) = (run.success()?, token_in == pool.token);
    let paid = run.loss((token_in, wallet));
    let received = run.gain((if sells { pool.base } else { pool.token }, wallet));
    // The node gives no trace, so what passed to or from the pool is taken from the token's own record.
    let route = if sells { (wallet, pool.address) } else { (pool.address, wallet) };
    let transfers = swap.logs.iter().filter(|log| log.address == pool.token);
    let mut transfers = transfers.filter_map(|log| erc20::Transfer::decode_log_data(log).ok());
    let tax_bps = match transfers.find(|transfer| (transfer.from, transfer.to) == route) {
        Some(moved) if sells => shortfall_bps(moved.amount, paid),
        Some(moved) => shortfall_bps(received, moved.amount),
        None => 0,
    };
    let hooked = swap.logs.iter().find_map(|log| pool.v4_swap(log));
    let fee_bps = hooked.map_or(pool.fee_bps(), |swap| swap.fee_ppm.div_ceil(100));
    let receipt = Receipt { ok: true, gas_used: swap.gas_used, ..Receipt::default() };
    (!received.is_zero()).then_some(Fill { paid, received, tax_bps, fee_bps, receipt })
}
