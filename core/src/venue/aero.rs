//! Aero's basic volatile and stable pools, through its Metarouter.

use alloy::{
    primitives::{Address, U256},
    sol,
    sol_types::SolValue,
};
use serde::{Deserialize, Serialize};

use super::{
    Curve, Hop, Listing, PPM, Pool, Protocol, Swap, Tier, Trade, commands::Commands, ppm_of_bps,
    route::Routing, uniswap_v2::reserves,
};
use crate::{
    chain::{CARRIED, Probe, Reads, Tx},
    token::ETHER,
};

const CONCENTRATED_EXACT_IN: u8 = 0x00;
const BASIC_EXACT_IN: u8 = 0x08;
const WRAP: u8 = 0x0b;
const UNWRAP: u8 = 0x0c;
const BALANCE_CHECK: u8 = 0x0e;

const SPEND_AMOUNT: u8 = 0;
const SPEND_MILLIONTHS: u8 = 1;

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
    function getAmountOutWithTotalFee(uint256 amountIn, address tokenIn) returns (uint256);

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
    /// The factories of the concentrated pools that the Metarouter also trades.
    #[serde(default)]
    pub reaches: Vec<Address>,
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

    fn lookups(&self, _: &Reads<'_>, a: Address, b: Address) -> Vec<(Tier, Tx)> {
        let lookup = |tier| (tier, Tx::call(self.factory(tier), &getPoolCall { a, b }));
        [Tier::Volatile, Tier::Stable].map(lookup).into()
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
        let mut commands = Commands::default();
        commands.push(BASIC_EXACT_IN, input.abi_encode());
        commands.execute(self.router, swap.deadline)
    }
}

impl Routing for Aero {
    fn quote(&self, hop: &Hop, gas: u64) -> Option<Probe> {
        let call = getAmountOutWithTotalFeeCall { amountIn: CARRIED, tokenIn: hop.token_in };
        Some(Probe::new(Tx::call(hop.pool, &call), gas))
    }

    fn trade(&self, trade: &Trade<'_>) -> Tx {
        let all_held = || Spend { mode: SPEND_MILLIONTHS, value: U256::from(PPM) };
        let (wraps, unwraps) = (trade.token_in == ETHER, trade.token_out == ETHER);
        let mut commands = Commands::default();
        if wraps {
            commands.push(WRAP, all_held().abi_encode());
        }
        for path in &trade.paths {
            let runs: Vec<&[Hop]> = path.hops.chunk_by(|a, b| a.venue == b.venue).collect();
            for (index, run) in runs.iter().enumerate() {
                let (is_first, is_last) = (index == 0, index + 1 == runs.len());
                let input = ExactIn {
                    pools: run.iter().map(|hop| hop.pool).collect(),
                    tokenIn: run[0].token_in,
                    amountIn: if is_first {
                        Spend { mode: SPEND_AMOUNT, value: path.amount_in }
                    } else {
                        all_held()
                    },
                    payerIsUser: is_first && !wraps,
                    minAmountOut: if is_last { path.min_out } else { U256::ZERO },
                    recipient: if is_last && !unwraps { trade.recipient } else { self.router },
                };
                let command = if run[0].is_concentrated() { CONCENTRATED_EXACT_IN } else { BASIC_EXACT_IN };
                commands.push(command, input.abi_encode());
            }
        }
        if unwraps {
            commands.push(UNWRAP, (trade.recipient, all_held()).abi_encode_params());
        }
        if let Some(least) = trade.least_balance {
            commands.push(BALANCE_CHECK, (trade.token_out, trade.recipient, least).abi_encode_params());
        }
        commands.execute(self.router, trade.deadline)
    }

    fn reaches(&self) -> &[Address] {
        &self.reaches
    }
}
