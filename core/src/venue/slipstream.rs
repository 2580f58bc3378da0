//! Slipstream, and Aero's concentrated pools, which keep its calls.

use alloy::{
    primitives::{
        Address, U160, U256,
        aliases::{I24, U24},
    },
    sol,
};
use serde::{Deserialize, Serialize};

use super::{Curve, Listing, Pool, Protocol, Swap, Tier, existing, uniswap_v3::concentrated};
use crate::chain::{Reads, Tx};

sol! {
    function tickSpacings() returns (int24[]);
    function getPool(address a, address b, int24 tickSpacing) returns (address);
    function fee() returns (uint32);

    struct ExactInputSingle {
        address tokenIn; address tokenOut; int24 tickSpacing; address recipient; uint256 deadline;
        uint256 amountIn; uint256 amountOutMinimum; uint160 sqrtPriceLimitX96;
    }
    function exactInputSingle(ExactInputSingle params) returns (uint256);
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Slipstream {
    pub name: String,
    pub factory: Address,
    /// Each router serves only its own factory.
    pub router: Address,
    pub position_manager: Option<Address>,
    /// Tried while the factory's own list is read, which saves a round trip.
    #[serde(default)]
    pub tick_spacings: Vec<u16>,
}

impl Protocol for Slipstream {
    fn name(&self) -> &str {
        &self.name
    }

    fn router(&self) -> Address {
        self.router
    }

    fn position_manager(&self) -> Option<Address> {
        self.position_manager
    }

    fn listed(&self, reads: &Reads<'_>, a: Address, b: Address) -> Vec<(Address, Tier)> {
        let expected =
            || self.tick_spacings.iter().map(|&spacing| I24::from_raw(U24::from(spacing))).collect();
        let spacings = reads.call(self.factory, &tickSpacingsCall {}).unwrap_or_else(expected);
        let pool = |spacing| {
            existing(
                reads.call(self.factory, &getPoolCall { a, b, tickSpacing: spacing }),
                Tier::Spacing(spacing),
            )
        };
        spacings.into_iter().filter_map(pool).collect()
    }

    fn state(&self, reads: &Reads<'_>, pool: &Listing) -> Option<(u32, Curve)> {
        reads.call(pool.address, &feeCall {}).zip(concentrated(reads, pool))
    }

    fn swap(&self, pool: &Pool, swap: &Swap) -> Tx {
        let params = ExactInputSingle {
            tokenIn: swap.token_in,
            tokenOut: swap.token_out,
            tickSpacing: if let Tier::Spacing(spacing) = pool.tier { spacing } else { I24::ZERO },
            recipient: swap.recipient,
            deadline: U256::from(swap.deadline),
            amountIn: swap.amount_in,
            amountOutMinimum: swap.min_out,
            sqrtPriceLimitX96: U160::ZERO,
        };
        Tx::call(self.router, &exactInputSingleCall { params })
    }
}
