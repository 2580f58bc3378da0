//! Aero's basic volatile and stable pools, through its Metarouter.

use alloy::{
    primitives::{Address, U256},
    sol,
    sol_types::SolValue,
};
use serde::{Deserialize, Serialize};

use super::{Curve, Listing, Pool, Protocol, Swap, Tier, existing, ppm_of_bps, uniswap_v2::reserves};
use crate::chain::{Reads, Tx};

const BASIC_EXACT_IN: u8 = 0x08;
/// The other mode spends a share of a balance.
const SPEND_AMOUNT: u8 = 0;

sol! {
    function getPool(address a, address b) returns (address);
    function getBaseFee(
        address pool, address caller, uint256 in0, uint256 in1, uint256 reserve0, uint256 reserve1
    ) returns (uint256 bps);
    function defaultFee() returns (uint256 bps);

    struct Spend { uint8 mode; uint256 value; }
    struct ExactIn {
        address[] pools; address tokenIn; Spend amountIn; bool payerIsUser; uint256 minAmountOut; address recipient;
    }
    function execute(bytes commands, bytes[] inputs, uint256 deadline);

    /// A swap needs gas to spare for the pool's modules, so the gas that it uses is too low a limit.
    error InsufficientGasForCall();
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Aero {
    pub name: String,
    pub volatile_factory: Address,
    pub stable_factory: Address,
    /// The Metarouter.
    pub router: Address,
}

impl Aero {
    fn factory(&self, tier: Tier) -> Address {
        if tier == Tier::Stable { self.stable_factory } else { self.volatile_factory }
    }
}

impl Protocol for Aero {
    fn name(&self) -> &str {
        &self.name
    }

    fn router(&self) -> Address {
        self.router
    }

    fn listed(&self, reads: &Reads<'_>, a: Address, b: Address) -> Vec<(Address, Tier)> {
        let pool = |tier| existing(reads.call(self.factory(tier), &getPoolCall { a, b }), tier);
        [Tier::Volatile, Tier::Stable].into_iter().filter_map(pool).collect()
    }

    /// The fee leaves out the tax on a high priority fee, which depends on the transaction.
    fn state(&self, reads: &Reads<'_>, pool: &Listing) -> Option<(u32, Curve)> {
        let (factory, none) = (self.factory(pool.tier), U256::ZERO);
        let base_fee = getBaseFeeCall {
            pool: pool.address,
            caller: self.router,
            in0: none,
            in1: none,
            reserve0: none,
            reserve1: none,
        };
        let bps = reads.call(factory, &base_fee).or_else(|| reads.call(factory, &defaultFeeCall {}));
        bps.map(ppm_of_bps).zip(reserves(reads, pool))
    }

    fn swap(&self, pool: &Pool, swap: &Swap) -> Tx {
        let input = ExactIn {
            pools: vec![pool.address],
            tokenIn: swap.token_in,
            amountIn: Spend { mode: SPEND_AMOUNT, value: swap.amount_in },
            payerIsUser: true,
            minAmountOut: swap.min_out,
            recipient: swap.recipient,
        };
        let call = executeCall {
            commands: [BASIC_EXACT_IN].into(),
            inputs: vec![input.abi_encode().into()],
            deadline: U256::from(swap.deadline),
        };
        Tx::call(self.router, &call)
    }
}
