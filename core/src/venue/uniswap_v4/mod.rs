//! Uniswap V4, through Universal Router 2.0. It has no index of pools: a key is guessed, or told.

mod created;
mod key;
mod launchpad;
mod router;
mod state;

use alloy::{
    primitives::{Address, B256, Bytes, FixedBytes, U256, aliases::U48},
    sol,
};
use serde::{Deserialize, Serialize};

pub use created::Created;
pub use key::PoolKey;
pub(super) use state::glimpse;

use super::{Curve, Hop, Listing, Pool, Protocol, Swap, Tier, Trade, commands::Commands, route::Routing};
use crate::{
    chain::{CARRIED, Probe, Reads, Tx},
    token::{ETHER, erc20},
};

/// The fees and tick spacings that Uniswap's app offers.
const USUAL_TIERS: [(u32, u16); 4] = [(100, 1), (500, 10), (3_000, 60), (10_000, 200)];

/// In a key's fee: the hook sets the fee.
pub(super) const DYNAMIC_FEE: u32 = 0x80_0000;

sol! {
    /// Permit2's.
    function approve(address token, address spender, uint160 amount, uint48 expiration);

    function extsload(bytes32 slot) returns (uint256);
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
    /// Without it, swaps are not routed through V4 pools.
    pub quoter: Option<Address>,
    /// The V2 and V3 factories whose pools the router also trades.
    #[serde(default)]
    pub reaches: Vec<Address>,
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

    /// Has Permit2 let the router take `amount`, until `expiration`.
    pub(crate) fn permit(&self, token: Address, amount: U256, expiration: U48) -> Tx {
        let call = approveCall { token, spender: self.router, amount: amount.saturating_to(), expiration };
        Tx::call(self.permit2, &call)
    }

    /// The pools without a hook that two tokens may have, each with a call that reads its price.
    pub(super) fn usual_pools(&self, a: Address, b: Address) -> Vec<(Tier, Tx)> {
        let price =
            |key: PoolKey| Tx::call(self.pool_manager, &extsloadCall { slot: state::start_of(&key).into() });
        usual_keys(a, b).map(|key| (Tier::Key(key), price(key))).into()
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

    fn lookups(&self, _: &Reads<'_>, _: Address, _: Address) -> Vec<(Tier, Tx)> {
        Vec::new()
    }

    fn state(&self, reads: &Reads<'_>, pool: &Listing) -> Option<(u32, Curve)> {
        let Tier::Key(key) = &pool.tier else { return None };
        state::read(reads, self.pool_manager, key, pool.token)
    }

    fn swap(&self, pool: &Pool, swap: &Swap) -> Tx {
        let funds = router::Funds { token: swap.token_in, amount: swap.amount_in, in_wallet: true };
        let mut commands = Commands::default();
        commands.push(
            router::V4_SWAP,
            router::v4_swap(funds, pool.key().as_slice(), swap.min_out, swap.recipient),
        );
        let value = if swap.token_in == ETHER { swap.amount_in } else { U256::ZERO };
        commands.execute(self.router, swap.deadline).paying(value)
    }

    fn approvals(&self, token: Address, amount: U256) -> Vec<Tx> {
        if token == ETHER {
            return Vec::new();
        }
        // The swap uses up the amount, so the permit needs no expiry.
        vec![
            Tx::call(token, &erc20::approveCall { spender: self.permit2, amount }),
            self.permit(token, amount, U48::MAX),
        ]
    }
}

impl Routing for UniswapV4 {
    fn quote(&self, hop: &Hop, gas: u64) -> Option<Probe> {
        let key = hop.tier.key()?;
        let (down, amount) = (hop.token_in == key.currency0, CARRIED.saturating_to());
        let params = key::Quoted { key, zeroForOne: down, exactAmount: amount, hookData: Bytes::new() };
        Some(Probe::new(Tx::call(self.quoter?, &key::quoteExactInputSingleCall { params }), gas))
    }

    fn trade(&self, trade: &Trade<'_>) -> Tx {
        router::commands(self.router, trade).execute(self.router, trade.deadline)
    }

    fn reaches(&self) -> &[Address] {
        &self.reaches
    }
}

pub(super) fn usual_keys(a: Address, b: Address) -> [PoolKey; 4] {
    USUAL_TIERS.map(|(fee, spacing)| PoolKey::new(a, b, fee, spacing, Address::ZERO))
}
