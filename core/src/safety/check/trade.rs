//! One wallet's trades in the simulator, measured by what balances do and not by what the token says.

use alloy::primitives::{Address, U256};

use super::charges::Charges;
use crate::{
    amount::{Figure, portion_down},
    chain::Tx,
    price::Market,
    sim::{Receipt, Sim},
    token::{ETHER, erc20},
    venue::{Pool, Swap},
};

/// What the wallet has besides the purchase: 0.0137 ETH. A fortune would give the simulator away.
const SPARE_WEI: u64 = 13_700_000_000_000_000;
const DEADLINE_SECONDS: u64 = 1_200;

#[derive(Clone, Copy, Debug)]
pub(super) struct Trader {
    pub(super) wallet: Address,
    pub(super) weth: Address,
}

#[derive(Clone, Debug)]
pub(super) struct Fill {
    /// What left the wallet, and what reached it.
    pub(super) paid: U256,
    pub(super) received: U256,
    /// What the token kept between the pool and the wallet.
    pub(super) tax_bps: u32,
    /// What the pool and its hook kept.
    pub(super) fee_bps: u32,
    pub(super) receipt: Receipt,
}

/// Why a trade did not happen, as a clause: `the token reverts with "paused"`.
#[derive(Clone, Debug)]
pub(super) struct Refusal(pub(super) String);

impl Trader {
    pub(super) fn balance(self, sim: &Sim<'_>, token: Address) -> U256 {
        sim.balance(token, self.wallet).unwrap_or_default()
    }

    /// Starts with `wei`, swaps it for the market's base token, and spends that.
    pub(super) fn buy(self, sim: &mut Sim<'_>, market: &Market, wei: U256) -> Result<Fill, Refusal> {
        sim.fund(self.wallet, wei.saturating_add(U256::from(SPARE_WEI)));
        if let Some(wrap) = self.wrap(market, wei) {
            sim.send(self.wallet, &wrap);
        }
        let mut amount = wei;
        for pool in market.funding.iter().flatten() {
            let unfunded =
                |Refusal(why)| Refusal(format!("{} cannot be bought first: {why}", market.base.symbol));
            amount = self.swap(sim, pool, pool.base, amount).map_err(unfunded)?.received;
        }
        self.swap(sim, &market.pool, market.pool.base, amount)
    }

    pub(super) fn sell(self, sim: &mut Sim<'_>, pool: &Pool, amount: U256) -> Result<Fill, Refusal> {
        self.swap(sim, pool, pool.token, amount)
    }

    /// The transactions of a purchase and a sale, with amounts guessed low, for the endpoint to rehearse.
    pub(super) fn outline(self, market: &Market, wei: U256, timestamp: u64) -> Vec<Tx> {
        let mut txs = Vec::from_iter(self.wrap(market, wei));
        let mut amount = wei;
        let purchases = market.funding.iter().flatten().chain([&market.pool]).map(|pool| (pool, pool.base));
        for (pool, token_in) in purchases.chain([(&market.pool, market.pool.token)]) {
            txs.extend(pool.venue.approvals(token_in, amount));
            txs.push(pool.swap(&self.order(pool, token_in, amount, timestamp)));
            let spot =
                pool.spot_price(0, 0).and_then(|price| Figure::from_units(amount, 0).checked_div(price));
            amount = portion_down(spot.and_then(|units| units.to_units_down(0)).unwrap_or_default(), 5_000);
        }
        txs
    }

    /// `None` if the first pool on the way takes native ETH.
    pub(super) fn wrap(self, market: &Market, wei: U256) -> Option<Tx> {
        let first = market.funding.iter().flatten().next().unwrap_or(&market.pool);
        (first.base != ETHER).then(|| Tx::call(self.weth, &erc20::depositCall {}).paying(wei))
    }

    /// What [`Self::sell`] sends.
    pub(super) fn sale_txs(self, sim: &Sim<'_>, pool: &Pool, amount: U256) -> Vec<Tx> {
        let swap = pool.swap(&self.order(pool, pool.token, amount, sim.timestamp()));
        pool.venue.approvals(pool.token, amount).into_iter().chain([swap]).collect()
    }

    pub(super) fn order(self, pool: &Pool, token_in: Address, amount_in: U256, timestamp: u64) -> Swap {
        let token_out = if token_in == pool.token { pool.base } else { pool.token };
        let deadline = timestamp.saturating_add(DEADLINE_SECONDS);
        Swap { token_in, token_out, amount_in, min_out: U256::ZERO, recipient: self.wallet, deadline }
    }

    /// A swap that is refused leaves `sim` as it was.
    fn swap(self, sim: &mut Sim<'_>, pool: &Pool, token_in: Address, amount: U256) -> Result<Fill, Refusal> {
        let mut fork = sim.clone();
        let order = self.order(pool, token_in, amount, fork.timestamp());
        let (had_in, had_out) = (self.balance(&fork, token_in), self.balance(&fork, order.token_out));
        // A refused approval may be needless: some tokens fix Permit2's allowance at infinity.
        let approvals = pool.venue.approvals(token_in, amount);
        let refusals: Vec<Refusal> =
            approvals.iter().filter_map(|approval| self.approve(&mut fork, approval).err()).collect();
        let receipt = fork.send(self.wallet, &pool.swap(&order));
        if !receipt.ok {
            let unapproved = refusals.into_iter().find(|_| self.lacked_allowance(&fork, &order, &receipt));
            return Err(unapproved.unwrap_or_else(|| self.explain(&fork, pool, &order, &receipt)));
        }
        let paid = had_in.saturating_sub(self.balance(&fork, token_in));
        let received = self.balance(&fork, order.token_out).saturating_sub(had_out);
        if received.is_zero() {
            return Err(Refusal("the swap goes through but delivers nothing".into()));
        }
        let charges = Charges { pool, order: &order, receipt: &receipt };
        let (tax_bps, fee_bps) = (charges.tax_bps(paid, received), charges.fee_bps());
        *sim = fork;
        Ok(Fill { paid, received, tax_bps, fee_bps, receipt })
    }

    fn approve(self, sim: &mut Sim<'_>, approval: &Tx) -> Result<(), Refusal> {
        let receipt = sim.send(self.wallet, approval);
        let Some(frame) = receipt.frames.first().filter(|frame| !frame.ok) else { return Ok(()) };
        // Some tokens change an allowance only from zero.
        if let Some(erc20::approveCall { spender, .. }) = frame.decode() {
            let (mut fork, reset) = (sim.clone(), erc20::approveCall { spender, amount: U256::ZERO });
            if fork.send(self.wallet, &Tx::call(frame.to, &reset)).ok && fork.send(self.wallet, approval).ok {
                *sim = fork;
                return Ok(());
            }
        }
        Err(Refusal(format!("the approval {}", frame.failure())))
    }

    /// Whether a failed swap asked for more than the wallet had allowed.
    fn lacked_allowance(self, sim: &Sim<'_>, order: &Swap, receipt: &Receipt) -> bool {
        let mut calls = receipt.frames.iter().filter(|frame| frame.to == order.token_in);
        let pull =
            calls.find_map(|frame| Some((frame.from, frame.decode::<erc20::transferFromCall>()?.amount)));
        pull.is_some_and(|(spender, amount)| {
            let allowance = erc20::allowanceCall { holder: self.wallet, spender };
            sim.view(self.wallet, order.token_in, &allowance).is_some_and(|allowed| allowed < amount)
        })
    }

    /// Routers replace the token's own words with theirs, so this looks inside the failed swap.
    fn explain(self, sim: &Sim<'_>, pool: &Pool, order: &Swap, receipt: &Receipt) -> Refusal {
        let token_calls = || receipt.frames.iter().filter(|frame| frame.to == pool.token);
        let hook_calls = || receipt.frames.iter().filter(|frame| Some(frame.to) == pool.hook());
        let pull = token_calls().find(|frame| frame.decode::<erc20::transferFromCall>().is_some());
        Refusal(if receipt.ran_out_of_gas() {
            "it runs out of gas, even at Base's limit for a transaction".into()
        } else if self.lacked_allowance(sim, order, receipt) {
            "the approval goes through but grants nothing".into()
        } else if let Some(frame) = token_calls().find(|frame| !frame.ok) {
            format!("the token {}", frame.failure())
        } else if let Some(frame) = hook_calls().find(|frame| !frame.ok) {
            format!("the pool's hook {}", frame.failure())
        } else if pull.is_some_and(|frame| frame.returned() == Some(U256::ZERO)) {
            "the token returns false".into()
        } else {
            let failure = receipt.frames.first().map_or_else(|| "is invalid".into(), |frame| frame.failure());
            let short =
                ["\"IIA\"", "INSUFFICIENT_INPUT_AMOUNT"].iter().any(|reason| failure.contains(reason));
            match pull.is_some() && short {
                true => format!(
                    "the token gives the pool less than it takes from the seller, so the swap {failure}"
                ),
                false => format!("the swap {failure}"),
            }
        })
    }
}
