//! Uniswap V2, and forks that keep its interface and its 0.3% fee.

use alloy::{
    primitives::{Address, U256},
    sol,
    sol_types::SolCall,
};
use serde::{Deserialize, Serialize};

use super::{
    Curve, Hop, Listing, Path, Pool, Protocol, Swap, Tier, Trade,
    route::{self, Routing},
};
use crate::{
    chain::{CARRIED, Probe, Reads, Tx},
    token::ETHER,
};

const FEE_PPM: u32 = 3_000;

sol! {
    function getPair(address a, address b) returns (address);
    function getReserves() returns (uint256 first, uint256 second);
    function swapExactTokensForTokensSupportingFeeOnTransferTokens(
        uint256 amountIn, uint256 amountOutMin, address[] path, address to, uint256 deadline
    );
    function swapExactTokensForETHSupportingFeeOnTransferTokens(
        uint256 amountIn, uint256 amountOutMin, address[] path, address to, uint256 deadline
    );
    function swapExactETHForTokensSupportingFeeOnTransferTokens(
        uint256 amountOutMin, address[] path, address to, uint256 deadline
    );
    function getAmountsOut(uint256 amountIn, address[] path) returns (uint256[]);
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

    fn lookups(&self, _: &Reads<'_>, a: Address, b: Address) -> Vec<(Tier, Tx)> {
        vec![(Tier::Volatile, Tx::call(self.factory, &getPairCall { a, b }))]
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

impl Routing for UniswapV2 {
    fn quote(&self, hop: &Hop, gas: u64) -> Option<Probe> {
        let call = getAmountsOutCall { amountIn: CARRIED, path: vec![hop.token_in, hop.token_out] };
        // After the list's offset, its length and the input.
        Some(Probe { tx: Tx::call(self.router, &call), word: 3, gas })
    }

    fn trade(&self, trade: &Trade<'_>) -> Tx {
        let Path { hops, amount_in, min_out } = trade.paths[0];
        let (path, to, deadline) = (route::tokens(hops), trade.recipient, U256::from(trade.deadline));
        let data = match (trade.token_in, trade.token_out) {
            (ETHER, _) => {
                swapExactETHForTokensSupportingFeeOnTransferTokensCall::new((min_out, path, to, deadline))
                    .abi_encode()
            }
            (_, ETHER) => swapExactTokensForETHSupportingFeeOnTransferTokensCall::new((
                amount_in, min_out, path, to, deadline,
            ))
            .abi_encode(),
            _ => swapExactTokensForTokensSupportingFeeOnTransferTokensCall::new((
                amount_in, min_out, path, to, deadline,
            ))
            .abi_encode(),
        };
        Tx::raw(self.router, data)
    }

    fn splits(&self, _: Address) -> bool {
        false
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
