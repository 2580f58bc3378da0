//! What names a V4 pool, and the calls that tell it or take it.

use alloy::{
    primitives::{
        Address, B256,
        aliases::{I24, U24},
        keccak256,
    },
    sol,
    sol_types::SolValue,
};

sol! {
    /// The zero address is native ETH as a currency, and no hook as a hook.
    #[derive(Copy, Debug, PartialEq, Eq)]
    struct PoolKey { address currency0; address currency1; uint24 fee; int24 tickSpacing; address hooks; }

    /// The position manager's.
    function poolKeys(bytes25 idPrefix) returns (PoolKey);
    /// A Zora coin's.
    function getPoolKey() returns (PoolKey);
    /// Clanker's factory's and locker's: the first fields of structs that end in arrays, so an offset leads.
    function tokenDeploymentInfo(address token) returns (uint256 offset, address token, address hook, address locker);
    function tokenRewards(address token) returns (uint256 offset, address token, PoolKey key);

    /// The quoter's.
    struct Quoted { PoolKey key; bool zeroForOne; uint128 exactAmount; bytes hookData; }
    function quoteExactInputSingle(Quoted params) returns (uint256 amountOut);
}

impl PoolKey {
    pub(super) fn new(a: Address, b: Address, fee: u32, tick_spacing: u16, hooks: Address) -> Self {
        let (fee, spacing) = (U24::saturating_from(fee), I24::from_raw(U24::from(tick_spacing)));
        Self { currency0: a.min(b), currency1: a.max(b), fee, tickSpacing: spacing, hooks }
    }

    pub fn id(&self) -> B256 {
        keccak256(self.abi_encode())
    }

    pub fn hook(&self) -> Option<Address> {
        Some(self.hooks).filter(|hook| !hook.is_zero())
    }

    /// What the pool trades `token` against; `None` if it does not trade it.
    pub fn other_than(&self, token: Address) -> Option<Address> {
        match (self.currency0 == token, self.currency1 == token) {
            (true, false) => Some(self.currency1),
            (false, true) => Some(self.currency0),
            _ => None,
        }
    }
}
