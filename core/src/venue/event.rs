//! The Swap events of every kind of pool. Any contract can emit one, so an event alone proves nothing.

use alloy::{
    primitives::{Address, B256, Log, U256},
    sol,
    sol_types::SolEvent,
};

sol! {
    interface Constant {
        event Swap(address indexed sender, uint256 in0, uint256 in1, uint256 out0, uint256 out1, address indexed to);
    }
    interface Solidly {
        event Swap(address indexed sender, address indexed to, uint256 in0, uint256 in1, uint256 out0, uint256 out1);
    }
    interface Concentrated {
        event Swap(address indexed sender, address indexed to, int256 amount0, int256 amount1, uint160 price, uint128 liquidity, int24 tick);
    }
    #[allow(clippy::too_many_arguments, reason = "the event has nine fields")]
    interface Pancake {
        event Swap(address indexed sender, address indexed to, int256 amount0, int256 amount1, uint160 price, uint128 liquidity, int24 tick, uint128 fee0, uint128 fee1);
    }
    #[allow(clippy::too_many_arguments, reason = "the event has eight fields")]
    interface Singleton {
        event Swap(bytes32 indexed id, address indexed sender, int128 amount0, int128 amount1, uint160 price, uint128 liquidity, int24 tick, uint24 fee);
    }
}

/// A swap as its pool recorded it. Amounts are in the pool's order of tokens, which is by address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SwapEvent {
    /// The emitter: on Uniswap V4, the PoolManager.
    pub pool: Address,
    pub dialect: Dialect,
    /// Who called the pool.
    pub sender: Address,
    pub paid_in: [U256; 2],
    pub paid_out: [U256; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Uniswap V2 and its forks.
    Constant,
    /// Aerodrome classic and Aero basic.
    Solidly,
    /// Uniswap V3, Slipstream, Aero CL and PancakeSwap V3.
    Concentrated,
    /// Uniswap V4, without what a hook takes before or after.
    Singleton { id: B256, fee_ppm: u32 },
}

impl SwapEvent {
    pub const TOPICS: [B256; 5] = [
        Constant::Swap::SIGNATURE_HASH,
        Solidly::Swap::SIGNATURE_HASH,
        Concentrated::Swap::SIGNATURE_HASH,
        Pancake::Swap::SIGNATURE_HASH,
        Singleton::Swap::SIGNATURE_HASH,
    ];

    /// Read word by word, as five generated decoders would cost the browser kilobytes.
    pub fn decode(log: &Log) -> Option<Self> {
        let &[topic, first, second] = log.topics() else { return None };
        let word = |index: usize| log.data.data.get(32 * index..32 * (index + 1)).map(U256::from_be_slice);
        let amounts = [word(0)?, word(1)?];
        let positive = amounts.map(|amount| if amount.bit(255) { U256::ZERO } else { amount });
        let negative = amounts.map(|amount| if amount.bit(255) { amount.wrapping_neg() } else { U256::ZERO });
        let (dialect, sender, paid_in, paid_out) =
            match Self::TOPICS.iter().position(|&known| known == topic)? {
                0 => (Dialect::Constant, first, amounts, [word(2)?, word(3)?]),
                1 => (Dialect::Solidly, first, amounts, [word(2)?, word(3)?]),
                2 | 3 => (Dialect::Concentrated, first, positive, negative),
                // V4 gives the trader's view: what went in is negative.
                _ => (
                    Dialect::Singleton { id: first, fee_ppm: word(5)?.saturating_to() },
                    second,
                    negative,
                    positive,
                ),
            };
        Some(Self { pool: log.address, dialect, sender: Address::from_word(sender), paid_in, paid_out })
    }

    /// A V4 pool's id.
    pub fn id(&self) -> Option<B256> {
        if let Dialect::Singleton { id, .. } = self.dialect { Some(id) } else { None }
    }

    /// Which of the two tokens was sold. `None` for a flash loan, or a swap that a hook took over.
    pub fn sold(&self) -> Option<usize> {
        let gains = |side: usize| self.paid_in[side] > self.paid_out[side];
        let loses = |side: usize| self.paid_in[side] < self.paid_out[side];
        (0..2).find(|&side| gains(side) && loses(1 - side))
    }

    /// What went in and what came out.
    pub fn amounts(&self) -> Option<(U256, U256)> {
        self.sold().map(|side| (self.paid_in[side], self.paid_out[1 - side]))
    }
}
