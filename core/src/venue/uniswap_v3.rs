//! Uniswap V3, through SwapRouter02.

use alloy::{
    primitives::{Address, Bytes, U160, U256, aliases::U24},
    sol,
    sol_types::SolCall,
};
use serde::{Deserialize, Serialize};

use super::{Curve, Hop, Listing, Path, Pool, Protocol, Swap, Tier, Trade, route::Routing};
use crate::{
    chain::{CARRIED, Probe, Reads, Tx},
    lean::add_new,
    token::{ETHER, erc20},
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
    struct ExactInput { bytes path; address recipient; uint256 amountIn; uint256 amountOutMinimum; }
    function exactInput(ExactInput params) returns (uint256);
    function unwrapWETH9(uint256 amountMinimum, address recipient);
    function refundETH();
    function sweepToken(address token, uint256 amountMinimum, address recipient);
    function multicall(uint256 deadline, bytes[] data) returns (bytes[]);

    struct Quoted { address tokenIn; address tokenOut; uint256 amountIn; uint24 fee; uint160 sqrtPriceLimitX96; }
    function quoteExactInputSingle(Quoted params) returns (uint256 amountOut, uint160 sqrtPriceX96After);
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UniswapV3 {
    pub name: String,
    pub factory: Address,
    pub router: Address,
    pub position_manager: Option<Address>,
    /// QuoterV2. Without it, swaps are not routed through this venue.
    pub quoter: Option<Address>,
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

    fn lookups(&self, _: &Reads<'_>, a: Address, b: Address) -> Vec<(Tier, Tx)> {
        let lookup =
            |fee| (Tier::Fee(fee), Tx::call(self.factory, &getPoolCall { a, b, fee: U24::from(fee) }));
        FEES_PPM.into_iter().map(lookup).collect()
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

impl Routing for UniswapV3 {
    fn quote(&self, hop: &Hop, gas: u64) -> Option<Probe> {
        let params = Quoted {
            tokenIn: hop.token_in,
            tokenOut: hop.token_out,
            amountIn: CARRIED,
            fee: tier_field(hop.tier),
            sqrtPriceLimitX96: U160::ZERO,
        };
        Some(Probe::new(Tx::call(self.quoter?, &quoteExactInputSingleCall { params }), gas))
    }

    fn trade(&self, trade: &Trade<'_>) -> Tx {
        let data = router_calls(self.router, trade, |path, recipient| {
            let (amount, least) = (path.amount_in, path.min_out);
            let params = ExactInput {
                path: packed_path(path.hops),
                recipient,
                amountIn: amount,
                amountOutMinimum: least,
            };
            exactInputCall { params }.abi_encode()
        });
        Tx::call(self.router, &multicallCall { deadline: U256::from(trade.deadline), data })
    }
}

/// What a V3 router or a fork of it is asked to do: `swap` for each path, then the unwrapping of ETH and the
/// return of what a pool that ran dry did not take, which anyone could otherwise sweep.
pub(super) fn router_calls(
    router: Address,
    trade: &Trade<'_>,
    swap: impl Fn(&Path<'_>, Address) -> Vec<u8>,
) -> Vec<Bytes> {
    let unwraps = trade.token_out == ETHER;
    let swaps = trade.paths.iter().map(|path| swap(path, if unwraps { router } else { trade.recipient }));
    let unwrap = unwraps
        .then(|| unwrapWETH9Call { amountMinimum: U256::ZERO, recipient: trade.recipient }.abi_encode());
    let refund = (trade.token_in == ETHER).then(|| refundETHCall {}.abi_encode());
    let mut passed = Vec::new();
    for hop in trade.paths.iter().flat_map(|path| path.hops.iter().skip(1)) {
        add_new(&mut passed, &hop.token_in);
    }
    let sweep =
        |token| sweepTokenCall { token, amountMinimum: U256::ZERO, recipient: trade.recipient }.abi_encode();
    swaps.chain(unwrap).chain(passed.into_iter().map(sweep)).chain(refund).map(Bytes::from).collect()
}

/// The tokens, with each pool's fee or tick spacing between them.
pub(super) fn packed_path(hops: &[Hop]) -> Bytes {
    let mut path = hops.first().map_or_else(Vec::new, |hop| hop.token_in.to_vec());
    for hop in hops {
        path.extend(tier_field(hop.tier).to_be_bytes::<3>().iter().chain(&hop.token_out));
    }
    path.into()
}

pub(super) fn tier_field(tier: Tier) -> U24 {
    match tier {
        Tier::Fee(fee) => U24::saturating_from(fee),
        Tier::Spacing(spacing) => spacing.into_raw(),
        Tier::Volatile | Tier::Stable | Tier::Key(_) => U24::ZERO,
    }
}

/// The curve of any pool with V3's views; `None` if it was never given a price.
pub(super) fn concentrated(reads: &Reads<'_>, pool: &Listing) -> Option<Curve> {
    let price = reads.call(pool.address, &slot0Call {});
    let liquidity = reads.call(pool.address, &liquidityCall {});
    let balance = reads.call_token(pool.base, &erc20::balanceOfCall { holder: pool.address });
    Some(Curve::concentrated(
        price.filter(|price| !price.is_zero())?,
        liquidity?,
        pool.base < pool.token,
        balance?,
    ))
}
