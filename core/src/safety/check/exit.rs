//! How a determined holder gets out: all at once, or else in parts, or else later.

use alloy::primitives::U256;

use super::{
    Witness,
    proof::Proof,
    trade::{Fill, Refusal, Trader},
};
use crate::{
    amount::{BPS, portion_down, share_bps},
    lean::OrderBy,
    sim::Sim,
    text::{count, duration, percent},
    venue::Pool,
};

pub(super) const MINUTE: u64 = 60;
pub(super) const HOUR: u64 = 60 * MINUTE;
pub(super) const DAY: u64 = 24 * HOUR;
pub(super) const MONTH: u64 = 30 * DAY;
/// How long to wait for a cooldown or a launch guard, in turn.
pub(super) const WAITS: [u64; 7] = [0, MINUTE, 10 * MINUTE, HOUR, DAY, 7 * DAY, MONTH];

/// Shares of the balance to offer, in turn.
pub(super) const PARTS_BPS: [u32; 8] = [BPS, 9_900, 9_000, 5_000, 2_500, 1_000, 500, 100];
/// More sales than this is not a practical way out.
const MAX_SALES: usize = 25;
/// Rounding in a reflecting or rebasing token leaves crumbs.
const CRUMBS_BPS: u32 = 10;
/// A holder who can sell this much has got out.
const OUT_BPS: u32 = 8_500;

#[derive(Clone, Debug, Default)]
pub(super) struct Exit {
    pub(super) sales: Vec<Fill>,
    /// Why the whole balance could not be sold at once.
    pub(super) refusal: Option<Refusal>,
    /// Seconds spent waiting between attempts.
    pub(super) waited: u64,
    /// The share of the balance that was sold.
    pub(super) sold_bps: u32,
    /// The share of the purchase that had gone before any was sold.
    pub(super) shrunk_bps: u32,
    /// The first attempt, to sell everything.
    first: Option<Proof>,
}

impl Exit {
    pub(super) fn attempt(sim: &mut Sim<'_>, trader: Trader, pool: &Pool) -> Self {
        let held = trader.balance(sim, pool.token);
        let mut exit = Self::default();
        let start = sim.clone();
        if held.is_zero() {
            exit.refusal = Some(Refusal("the balance has vanished".into()));
        }
        let (mut wait, mut waited) = (0, 0);
        let mut left = held;
        while left > portion_down(held, CRUMBS_BPS) && exit.sales.len() < MAX_SALES && waited <= 2 * MONTH {
            match exit.sell_most(sim, trader, pool, left) {
                Some(fill) => {
                    exit.sales.push(fill);
                    exit.waited = waited;
                    exit.sold_bps = BPS - share_bps(trader.balance(sim, pool.token), held);
                }
                None if exit.is_out() || sim.is_guessing() || wait + 1 == WAITS.len() => break,
                None => wait += 1,
            }
            // A cooldown is likely to apply again, so the last wait that helped is kept.
            sim.wait(WAITS[wait]);
            waited += WAITS[wait];
            left = trader.balance(sim, pool.token);
        }
        let is_plain =
            exit.refusal.is_none() && exit.sales.iter().all(|sale| sale.tax_bps == 0 && sale.fee_bps <= 100);
        exit.first = (!is_plain || exit.sales.is_empty()).then(|| Proof::of_sale(&start, trader, pool, held));
        exit
    }

    /// One attempt to sell everything, and no other.
    pub(super) fn at_once(sale: Result<Fill, Refusal>, proof: Proof) -> Self {
        let tried = Self { first: Some(proof), ..Self::default() };
        match sale {
            Ok(fill) => Self { sales: vec![fill], sold_bps: BPS, ..tried },
            Err(refusal) => Self { refusal: Some(refusal), ..tried },
        }
    }

    /// `None` if the exit was free of obstacles and charges.
    pub(super) fn witness(&self) -> Option<Witness> {
        let effect = match (&self.refusal, self.sales.first()) {
            (Some(Refusal(why)), _) => format!("Selling the whole balance fails: {why}."),
            (None, Some(sale)) => {
                format!(
                    "The token keeps {} of the sale, and the pool {}.",
                    percent(sale.tax_bps),
                    percent(sale.fee_bps)
                )
            }
            (None, None) => return None,
        };
        self.first.as_ref()?.witness(&effect)
    }

    fn sell_most(&mut self, sim: &mut Sim<'_>, trader: Trader, pool: &Pool, balance: U256) -> Option<Fill> {
        let mut amounts = PARTS_BPS.map(|bps| portion_down(balance, bps)).to_vec();
        amounts.extend(self.sales.last().map(|sale| sale.paid.min(balance)));
        amounts.order_by(|&amount| std::cmp::Reverse(amount));
        amounts.dedup();
        if sim.is_guessing() {
            amounts.truncate(1);
        }
        amounts.into_iter().filter(|amount| !amount.is_zero()).find_map(|amount| {
            let sale = trader.sell(sim, pool, amount);
            sale.map_err(|refusal| self.refusal.get_or_insert(refusal).clone()).ok()
        })
    }

    pub(super) fn is_out(&self) -> bool {
        self.sold_bps >= OUT_BPS
    }

    pub(super) fn returned(&self) -> U256 {
        self.sales.iter().fold(U256::ZERO, |sum, sale| sum.saturating_add(sale.received))
    }

    /// What the pool and its hook kept of the first sale.
    pub(super) fn fee_bps(&self) -> Option<u32> {
        self.sales.first().map(|sale| sale.fee_bps)
    }

    /// To follow "takes": `3 sales and up to 1 hour`.
    pub(super) fn effort(&self) -> String {
        let sales = count(self.sales.len() as u64, "sale");
        if self.waited == 0 { sales } else { format!("{sales} and up to {}", duration(self.waited)) }
    }

    /// To follow "it cannot be" or "but not".
    pub(super) fn stuck(&self) -> String {
        let why = self.refusal.as_ref().map_or("the balance does not fall", |Refusal(why)| why);
        match self.sold_bps {
            0 => format!("sold: {why}"),
            sold => format!("sold, beyond {} of it: {why}", percent(sold)),
        }
    }

    /// Of the first and largest sale.
    pub(super) fn tax_bps(&self) -> Option<u32> {
        self.sales.first().map(|sale| sale.tax_bps)
    }
}

/// The least value in `low + 1..=high` for which `holds`, given that it holds at `high` and not at `low`.
pub(super) fn first_where(mut low: u64, mut high: u64, holds: impl Fn(u64) -> bool) -> u64 {
    // To within 1%: finer than the wording shows.
    while high - low > 1.max(high / 100) {
        let middle = low + (high - low) / 2;
        if holds(middle) { high = middle } else { low = middle }
    }
    high
}
