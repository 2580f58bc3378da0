//! Aerodrome's classic volatile and stable pools.

use alloy::{
    primitives::{Address, U256},
    sol,
    sol_types::SolCall,
};
use serde::{Deserialize, Serialize};

use super::{
    Curve, Hop, Listing, Path, Pool, Protocol, Swap, Tier, Trade, ppm_of_bps, route::Routing,
    uniswap_v2::reserves,
};
use crate::{
    chain::{CARRIED, Probe, Reads, Tx},
    token::ETHER,
};

sol! {
    function getPool(address a, address b, bool stable) returns (address);
    function getFee(address pool, bool stable) returns (uint256 bps);

    struct Route { address from; address to; bool stable; address factory; }
    function swapExactTokensForTokensSupportingFeeOnTransferTokens(
        uint256 amountIn, uint256 amountOutMin, Route[] routes, address to, uint256 deadline
    );
    function swapExactTokensForETHSupportingFeeOnTransferTokens(
        uint256 amountIn, uint256 amountOutMin, Route[] routes, address to, uint256 deadline
    );
    function swapExactETHForTokensSupportingFeeOnTransferTokens(
        uint256 amountOutMin, Route[] routes, address to, uint256 deadline
    );
    function getAmountOut(uint256 amountIn, address tokenIn) returns (uint256);
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Aerodrome {
    pub name: String,
    pub factory: Address,
    pub router: Address,
}

impl Aerodrome {
    fn route(&self, from: Address, to: Address, tier: Tier) -> Route {
        Route { from, to, stable: tier == Tier::Stable, factory: self.factory }
    }
}

impl Protocol for Aerodrome {
    fn name(&self) -> &str {
        &self.name
    }

    fn router(&self) -> Address {
        self.router
    }

    fn lookups(&self, _: &Reads<'_>, a: Address, b: Address) -> Vec<(Tier, Tx)> {
        let lookup =
            |tier| (tier, Tx::call(self.factory, &getPoolCall { a, b, stable: tier == Tier::Stable }));
        [Tier::Volatile, Tier::Stable].map(lookup).into()
    }

    fn state(&self, reads: &Reads<'_>, pool: &Listing) -> Option<(u32, Curve)> {
        let bps =
            reads.call(self.factory, &getFeeCall { pool: pool.address, stable: pool.tier == Tier::Stable });
        bps.map(ppm_of_bps).zip(reserves(reads, pool))
    }

    fn swap(&self, pool: &Pool, swap: &Swap) -> Tx {
        let call = swapExactTokensForTokensSupportingFeeOnTransferTokensCall {
            amountIn: swap.amount_in,
            amountOutMin: swap.min_out,
            routes: vec![self.route(swap.token_in, swap.token_out, pool.tier)],
            to: swap.recipient,
            deadline: U256::from(swap.deadline),
        };
        Tx::call(self.router, &call)
    }
}

impl Routing for Aerodrome {
    fn quote(&self, hop: &Hop, gas: u64) -> Option<Probe> {
        Some(Probe::new(
            Tx::call(hop.pool, &getAmountOutCall { amountIn: CARRIED, tokenIn: hop.token_in }),
            gas,
        ))
    }

    fn trade(&self, trade: &Trade<'_>) -> Tx {
        let Path { hops, amount_in, min_out } = trade.paths[0];
        let (routes, to, deadline) = (
            hops.iter().map(|hop| self.route(hop.token_in, hop.token_out, hop.tier)).collect(),
            trade.recipient,
            U256::from(trade.deadline),
        );
        let data = match (trade.token_in, trade.token_out) {
            (ETHER, _) => {
                swapExactETHForTokensSupportingFeeOnTransferTokensCall::new((min_out, routes, to, deadline))
                    .abi_encode()
            }
            (_, ETHER) => swapExactTokensForETHSupportingFeeOnTransferTokensCall::new((
                amount_in, min_out, routes, to, deadline,
            ))
            .abi_encode(),
            _ => swapExactTokensForTokensSupportingFeeOnTransferTokensCall::new((
                amount_in, min_out, routes, to, deadline,
            ))
            .abi_encode(),
        };
        Tx::raw(self.router, data)
    }

    fn splits(&self, _: Address) -> bool {
        false
    }
}
