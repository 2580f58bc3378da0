//! Uniswap V4, through Universal Router 2.0. It has no index of pools: a key is guessed, or told.

mod created;
mod key;
mod launchpad;
mod state;

use alloy::{
    primitives::{Address, B256, Bytes, FixedBytes, U256, aliases::U48},
    sol,
    sol_types::SolValue,
};
use serde::{Deserialize, Serialize};

pub use created::Created;
pub use key::PoolKey;

use super::{Curve, Listing, Pool, Protocol, Swap, Tier};
use crate::{
    chain::{Reads, Tx},
    token::{ETHER, erc20},
};

/// The fees and tick spacings that Uniswap's app offers.
const USUAL_TIERS: [(u32, u16); 4] = [(100, 1), (500, 10), (3_000, 60), (10_000, 200)];

const V4_SWAP: u8 = 0x10;
const SWAP_EXACT_IN_SINGLE: u8 = 0x06;
const SETTLE: u8 = 0x0b;
const TAKE: u8 = 0x0e;
const TAKE_ALL: u8 = 0x0f;
/// As an amount: all that the PoolManager owes.
const OPEN_DELTA: u128 = 0;

sol! {
    /// Permit2's.
    function approve(address token, address spender, uint160 amount, uint48 expiration);

    struct ExactInputSingle { PoolKey key; bool zeroForOne; uint128 amountIn; uint128 minOut; bytes hookData; }
    function execute(bytes commands, bytes[] inputs, uint256 deadline);
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UniswapV4 {
    pub name: String,
    pub pool_manager: Address,
    pub position_manager: Address,
    /// Universal Router 2.0. From 2.1.1 on, its swaps take another field.
    pub router: Address,
    pub permit2: Address,
    #[serde(default)]
    pub clanker_factories: Vec<Address>,
}

impl UniswapV4 {
    /// The keys of the pools that `token` was launched in, as far as a launchpad or the token itself says.
    pub fn launch_keys(&self, reads: &Reads<'_>, token: Address) -> Vec<PoolKey> {
        let clanker = self.clanker_factories.iter().map(|&factory| launchpad::clanker(reads, factory, token));
        let keys = clanker.chain([launchpad::self_declared(reads, token)]).flatten();
        keys.filter(|key| key.other_than(token).is_some()).collect()
    }

    /// The key behind an id, if a position in that pool was ever minted through the position manager.
    pub fn key_of(&self, reads: &Reads<'_>, id: B256) -> Option<PoolKey> {
        let call = key::poolKeysCall { idPrefix: FixedBytes::from_slice(&id[..25]) };
        reads.call(self.position_manager, &call).filter(|key| key.id() == id)
    }
}

impl Protocol for UniswapV4 {
    fn name(&self) -> &str {
        &self.name
    }

    fn router(&self) -> Address {
        self.router
    }

    fn position_manager(&self) -> Option<Address> {
        Some(self.position_manager)
    }

    fn listed(&self, _: &Reads<'_>, a: Address, b: Address) -> Vec<(Address, Tier)> {
        let keys = USUAL_TIERS.map(|(fee, spacing)| PoolKey::new(a, b, fee, spacing, Address::ZERO));
        keys.map(|key| (self.pool_manager, Tier::Key(key))).into()
    }

    fn state(&self, reads: &Reads<'_>, pool: &Listing) -> Option<(u32, Curve)> {
        let Tier::Key(key) = &pool.tier else { return None };
        state::read(reads, self.pool_manager, key, pool.token)
    }

    /// Pays first and swaps what arrived, so that a taxed token works. A pool that runs dry returns the rest.
    fn swap(&self, pool: &Pool, swap: &Swap) -> Tx {
        let key = pool.key().unwrap_or_else(|| PoolKey::new(pool.token, pool.base, 0, 0, Address::ZERO));
        let exchange = ExactInputSingle {
            key,
            zeroForOne: swap.token_in == key.currency0,
            amountIn: OPEN_DELTA,
            minOut: swap.min_out.saturating_to(),
            hookData: Bytes::new(),
        };
        let payer_is_user = true;
        let steps = [
            (SETTLE, (swap.token_in, swap.amount_in, payer_is_user).abi_encode_params()),
            (SWAP_EXACT_IN_SINGLE, exchange.abi_encode()),
            (TAKE, (swap.token_out, swap.recipient, OPEN_DELTA).abi_encode_params()),
            (TAKE_ALL, (swap.token_in, U256::ZERO).abi_encode_params()),
        ];
        let (actions, params): (Vec<u8>, Vec<Bytes>) =
            steps.into_iter().map(|(action, params)| (action, params.into())).unzip();
        let inputs = vec![(Bytes::from(actions), params).abi_encode_params().into()];
        let call = executeCall { commands: [V4_SWAP].into(), inputs, deadline: U256::from(swap.deadline) };
        Tx::call(self.router, &call).paying(if swap.token_in == ETHER { swap.amount_in } else { U256::ZERO })
    }

    fn approvals(&self, token: Address, amount: U256) -> Vec<Tx> {
        if token == ETHER {
            return Vec::new();
        }
        // The swap uses up the amount, so the permit needs no expiry.
        let permit =
            approveCall { token, spender: self.router, amount: amount.saturating_to(), expiration: U48::MAX };
        vec![
            Tx::call(token, &erc20::approveCall { spender: self.permit2, amount }),
            Tx::call(self.permit2, &permit),
        ]
    }
}
