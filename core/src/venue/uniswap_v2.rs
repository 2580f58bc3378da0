//! Uniswap V2, and forks that keep its interface and its 0.3% fee.

use alloy::{
    primitives::{Address, U256},
    sol,
};
use serde::{Deserialize, Serialize};

use super::{Curve, Listing, Pool, Protocol, Swap, Tier, existing};
use crate::chain::{Reads, Tx};

const FEE_PPM: u32 = 3_000;

sol! {
    function getPair(address a, address b) returns (address);
    function getReserves() returns (uint256 first, uint256 second);
    function swapExactTokensForTokensSupportingFeeOnTransferTokens(
        uint256 amountIn, uint256 amountOutMin, address[] path, address to, uint256 deadline
    );
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UniswapV2 {
    pub name: String,
    pub factory: Address,
    pub router: Address,
}

impl Protocol for UniswapV2 {
    fn name(&self) -> &str {
        &self.name
    }

    fn router(&self) -> Address {
        self.router
    }

    fn listed(&self, reads: &Reads<'_>, a: Address, b: Address) -> Vec<(Address, Tier)> {
        existing(reads.call(self.factory, &getPairCall { a, b }), Tier::Volatile).into_iter().collect()
    }

    fn state(&self, reads: &Reads<'_>, pool: &Listing) -> Option<(u32, Curve)> {
        Some((FEE_PPM, reserves(reads, pool)?))
    }

    fn swap(&self, _: &Pool, swap: &Swap) -> Tx {
        let call = swapExactTokensForTokensSupportingFeeOnTransferTokensCall {
            amountIn: swap.amount_in,
            amountOutMin: swap.min_out,
            path: vec![swap.token_in, swap.token_out],
            to: swap.recipient,
            deadline: U256::from(swap.deadline),
        };
        Tx::call(self.router, &call)
    }
}

/// The curve of any pool that answers `getReserves()`; `None` if it is empty.
pub(super) fn reserves(reads: &Reads<'_>, pool: &Listing) -> Option<Curve> {
    let reserves = reads.call(pool.address, &getReservesCall {})?;
    let (token, base) = pool.oriented(reserves.first, reserves.second);
    let curve = if pool.tier == Tier::Stable {
        Curve::Stable { token, base }
    } else {
        Curve::Product { token, base }
    };
    (!token.is_zero() && !base.is_zero()).then_some(curve)
}
