//! Slipstream, and Aero's concentrated pools, which keep its calls.

use alloy::{
    primitives::{
        Address, U160, U256,
        aliases::{I24, U24},
    },
    sol,
    sol_types::SolCall,
};
use serde::{Deserialize, Serialize};

use super::{
    Curve, Hop, Listing, Pool, Protocol, Swap, Tier, Trade,
    route::Routing,
    uniswap_v3::{concentrated, packed_path, router_calls, tier_field},
};
use crate::{
    chain::{CARRIED, Probe, Reads, Tx},
    token::ETHER,
};

sol! {
    function tickSpacings() returns (int24[]);
    function getPool(address a, address b, int24 tickSpacing) returns (address);
    function fee() returns (uint32);

    struct ExactInputSingle {
        address tokenIn; address tokenOut; int24 tickSpacing; address recipient; uint256 deadline;
        uint256 amountIn; uint256 amountOutMinimum; uint160 sqrtPriceLimitX96;
    }
    function exactInputSingle(ExactInputSingle params) returns (uint256);
    struct ExactInput { bytes path; address recipient; uint256 deadline; uint256 amountIn; uint256 amountOutMinimum; }
    function exactInput(ExactInput params) returns (uint256);
    function multicall(bytes[] data) returns (bytes[]);

    struct Quoted { address tokenIn; address tokenOut; uint256 amountIn; int24 tickSpacing; uint160 sqrtPriceLimitX96; }
    function quoteExactInputSingle(Quoted params) returns (uint256 amountOut, uint160 sqrtPriceX96After);
    /// The Metaquoter's.
    function quoteExactInputSingleV3(address pool, address tokenIn, uint256 amountIn, uint160 sqrtPriceLimitX96)
        returns (uint256 amountOut, uint160 sqrtPriceX96After);
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Slipstream {
    pub name: String,
    pub factory: Address,
    /// Each router serves only its own factory.
    pub router: Address,
    pub position_manager: Option<Address>,
    /// Slipstream's kind of quoter, or Aero's. With neither, swaps are not routed through this venue.
    pub quoter: Option<Address>,
    pub metaquoter: Option<Address>,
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

    fn lookups(&self, reads: &Reads<'_>, a: Address, b: Address) -> Vec<(Tier, Tx)> {
        let expected =
            || self.tick_spacings.iter().map(|&spacing| I24::from_raw(U24::from(spacing))).collect();
        let spacings = reads.call(self.factory, &tickSpacingsCall {}).unwrap_or_else(expected);
        let lookup = |spacing| {
            (Tier::Spacing(spacing), Tx::call(self.factory, &getPoolCall { a, b, tickSpacing: spacing }))
        };
        spacings.into_iter().map(lookup).collect()
    }

    fn state(&self, reads: &Reads<'_>, pool: &Listing) -> Option<(u32, Curve)> {
        reads.call(pool.address, &feeCall {}).zip(concentrated(reads, pool))
    }

    fn swap(&self, pool: &Pool, swap: &Swap) -> Tx {
        let params = ExactInputSingle {
            tokenIn: swap.token_in,
            tokenOut: swap.token_out,
            tickSpacing: I24::from_raw(tier_field(pool.tier)),
            recipient: swap.recipient,
            deadline: U256::from(swap.deadline),
            amountIn: swap.amount_in,
            amountOutMinimum: swap.min_out,
            sqrtPriceLimitX96: U160::ZERO,
        };
        Tx::call(self.router, &exactInputSingleCall { params })
    }
}

impl Routing for Slipstream {
    fn quote(&self, hop: &Hop, gas: u64) -> Option<Probe> {
        if let Some(quoter) = self.metaquoter {
            let call = quoteExactInputSingleV3Call::new((hop.pool, hop.token_in, CARRIED, U160::ZERO));
            return Some(Probe::new(Tx::call(quoter, &call), gas));
        }
        let params = Quoted {
            tokenIn: hop.token_in,
            tokenOut: hop.token_out,
            amountIn: CARRIED,
            tickSpacing: I24::from_raw(tier_field(hop.tier)),
            sqrtPriceLimitX96: U160::ZERO,
        };
        Some(Probe::new(Tx::call(self.quoter?, &quoteExactInputSingleCall { params }), gas))
    }

    fn trade(&self, trade: &Trade<'_>) -> Tx {
        let data = router_calls(self.router, trade, |path, recipient| {
            let params = ExactInput {
                path: packed_path(path.hops),
                recipient,
                deadline: U256::from(trade.deadline),
                amountIn: path.amount_in,
                amountOutMinimum: path.min_out,
            };
            exactInputCall { params }.abi_encode()
        });
        Tx::call(self.router, &multicallCall { data })
    }

    /// Its router refunds all ETH after each swap, and would pay for the next with the trader's WETH.
    fn splits(&self, token_in: Address) -> bool {
        token_in != ETHER
    }
}
