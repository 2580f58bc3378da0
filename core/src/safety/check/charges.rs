//! Who kept what of a swap: the token's tax apart from the fees of the pool and its hook.

use alloy::{
    primitives::{Address, U256},
    sol,
};

use crate::{
    amount::{mul_div_down, shortfall_bps},
    sim::{Frame, Receipt},
    token::erc20,
    venue::{PPM, Pool, Swap},
};

sol! {
    /// The V4 PoolManager's.
    function settle() returns (uint256 paid);
    function take(address currency, address to, uint256 amount);
}

/// A swap that went through.
pub(super) struct Charges<'a> {
    pub(super) pool: &'a Pool,
    pub(super) order: &'a Swap,
    pub(super) receipt: &'a Receipt,
}

impl Charges<'_> {
    /// What the token kept between the pool and a wallet that `paid` and `received` so much.
    pub(super) fn tax_bps(&self, paid: U256, received: U256) -> u32 {
        match self.order.token_in == self.pool.token {
            true => self.pool_got().map_or(0, |got| shortfall_bps(got, paid)),
            false => self.pool_sent().map_or(0, |sent| shortfall_bps(received, sent)),
        }
    }

    /// What the pool and its hook kept. A hook can change the fee at each swap, so it is measured.
    pub(super) fn fee_bps(&self) -> u32 {
        self.measured_fee_bps().unwrap_or(self.pool.fee_bps())
    }

    fn measured_fee_bps(&self) -> Option<u32> {
        let router = self.pool.hook().map(|_| self.pool.venue.router())?;
        let mut swaps = self.receipt.logs.iter().filter_map(|log| self.pool.v4_swap(log));
        // A hook that fills the order by itself leaves the pool's record empty.
        let swap = swaps.find(|swap| swap.sender == router && !swap.amount_out.is_zero())?;
        let passed_on = [
            (swap.amount_in, self.pool_got()?),
            (U256::from(PPM.saturating_sub(swap.fee_ppm)), U256::from(PPM)),
            (self.taken(self.order.token_out), swap.amount_out),
        ];
        let whole = U256::from(PPM * 1_000);
        let left = passed_on.into_iter().fold(whole, |left, (part, of)| mul_div_down(left, part, of));
        Some(shortfall_bps(left, whole))
    }

    fn pool_got(&self) -> Option<U256> {
        if self.pool.key().is_none() {
            // A token may sell its collected fees first, so the trader's swap is the last.
            let mut counted = self.receipt.logs.iter().rev().filter_map(|log| self.pool.swapped_in(log));
            return counted.find(|sum| !sum.is_zero());
        }
        // The swap's own record would leave out what a hook takes first.
        let settlement = self.router_calls().find(|frame| frame.decode::<settleCall>().is_some())?;
        Some(settlement.returned()?.saturating_sub(self.taken(self.order.token_in)))
    }

    fn pool_sent(&self) -> Option<U256> {
        let (pool, frames) = (self.pool, self.receipt.frames.iter());
        let payouts = frames.filter(|frame| frame.from == pool.address && frame.to == pool.token);
        let mut transfers = payouts.filter_map(|frame| frame.decode::<erc20::transferCall>());
        transfers.find(|call| call.to == self.order.recipient).map(|call| call.amount)
    }

    /// What the router drew out of the V4 PoolManager for the trader.
    fn taken(&self, currency: Address) -> U256 {
        let mut takes = self.router_calls().filter_map(|frame| frame.decode::<takeCall>());
        takes.find(|take| take.currency == currency).map_or(U256::ZERO, |take| take.amount)
    }

    fn router_calls(&self) -> impl Iterator<Item = &Frame> {
        let (router, pool) = (self.pool.venue.router(), self.pool.address);
        self.receipt.frames.iter().filter(move |frame| frame.from == router && frame.to == pool)
    }
}
