//! Aerodrome's classic volatile and stable pools.

use alloy::{
    primitives::{Address, U256},
    sol,
};
use serde::{Deserialize, Serialize};

use super::{Curve, Listing, Pool, Protocol, Swap, Tier, existing, ppm_of_bps, uniswap_v2::reserves};
use crate::chain::{Reads, Tx};

sol! {
    function getPool(address a, address b, bool stable) returns (address);
    function getFee(address pool, bool stable) returns (uint256 bps);

    struct Route { address from; address to; bool stable; address factory; }
    function swapExactTokensForTokensSupportingFeeOnTransferTokens(
        uint256 amountIn, uint256 amountOutMin, Route[] routes, address to, uint256 deadline
    );
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Aerodrome {
    pub name: String,
    pub factory: Address,
    pub router: Address,
}

impl Protocol for Aerodrome {
    fn name(&self) -> &str {
        &self.name
    }

    fn router(&self) -> Address {
        self.router
    }

    fn listed(&self, reads: &Reads<'_>, a: Address, b: Address) -> Vec<(Address, Tier)> {
        let pool = |tier| {
            existing(reads.call(self.factory, &getPoolCall { a, b, stable: tier == Tier::Stable }), tier)
        };
        [Tier::Volatile, Tier::Stable].into_iter().filter_map(pool).collect()
    }

    fn state(&self, reads: &Reads<'_>, pool: &Listing) -> Option<(u32, Curve)> {
        let bps =
            reads.call(self.factory, &getFeeCall { pool: pool.address, stable: pool.tier == Tier::Stable });
        bps.map(ppm_of_bps).zip(reserves(reads, pool))
    }

    fn swap(&self, pool: &Pool, swap: &Swap) -> Tx {
        let stable = pool.tier == Tier::Stable;
        let call = swapExactTokensForTokensSupportingFeeOnTransferTokensCall {
            amountIn: swap.amount_in,
            amountOutMin: swap.min_out,
            routes: vec![Route { from: swap.token_in, to: swap.token_out, stable, factory: self.factory }],
            to: swap.recipient,
            deadline: U256::from(swap.deadline),
        };
        Tx::call(self.router, &call)
    }
}
