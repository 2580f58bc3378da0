//! Uniswap V3, through SwapRouter02.

use alloy::{
    primitives::{Address, U160, U256, aliases::U24},
    sol,
    sol_types::SolCall,
};
use serde::{Deserialize, Serialize};

use super::{Curve, Listing, Pool, Protocol, Swap, Tier, existing};
use crate::{
    chain::{Reads, Tx},
    token::erc20,
};

/// The usual four tiers and three small ones. A factory answers with no pool for one that it has not enabled.
const FEES_PPM: [u32; 7] = [100, 200, 300, 400, 500, 3_000, 10_000];

sol! {
    function getPool(address a, address b, uint24 fee) returns (address);
    /// Only the first field: forks differ in the rest.
    function slot0() returns (uint256 sqrtPriceX96);
    function liquidity() returns (uint256);

    struct ExactInputSingle {
        address tokenIn; address tokenOut; uint24 fee; address recipient;
        uint256 amountIn; uint256 amountOutMinimum; uint160 sqrtPriceLimitX96;
    }
    function exactInputSingle(ExactInputSingle params) returns (uint256);
    function multicall(uint256 deadline, bytes[] data) returns (bytes[]);
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UniswapV3 {
    pub name: String,
    pub factory: Address,
    pub router: Address,
    pub position_manager: Option<Address>,
}

impl Protocol for UniswapV3 {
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
        let pool = |fee| {
            existing(reads.call(self.factory, &getPoolCall { a, b, fee: U24::from(fee) }), Tier::Fee(fee))
        };
        FEES_PPM.into_iter().filter_map(pool).collect()
    }

    fn state(&self, reads: &Reads<'_>, pool: &Listing) -> Option<(u32, Curve)> {
        let Tier::Fee(fee) = pool.tier else { return None };
        Some((fee, concentrated(reads, pool)?))
    }

    fn swap(&self, pool: &Pool, swap: &Swap) -> Tx {
        let params = ExactInputSingle {
            tokenIn: swap.token_in,
            tokenOut: swap.token_out,
            fee: U24::saturating_from(pool.fee_ppm),
            recipient: swap.recipient,
            amountIn: swap.amount_in,
            amountOutMinimum: swap.min_out,
            sqrtPriceLimitX96: U160::ZERO,
        };
        // This router takes a deadline only through `multicall`.
        let data = vec![exactInputSingleCall { params }.abi_encode().into()];
        Tx::call(self.router, &multicallCall { deadline: U256::from(swap.deadline), data })
    }
}

/// The curve of any pool with V3's views; `None` if it was never given a price.
pub(super) fn concentrated(reads: &Reads<'_>, pool: &Listing) -> Option<Curve> {
    let price = reads.call(pool.address, &slot0Call {});
    let liquidity = reads.call(pool.address, &liquidityCall {});
    let holdings = erc20::balanceOfCall { holder: pool.address };
    let balance = match reads.network.known(pool.base) {
        Some(_) => reads.call(pool.base, &holdings),
        None => reads.call_untrusted(pool.base, &holdings),
    };
    Some(Curve::concentrated(
        price.filter(|price| !price.is_zero())?,
        liquidity?,
        pool.base < pool.token,
        balance?,
    ))
}
