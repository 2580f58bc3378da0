//! The keys of launchpads' pools, whose hooks cannot be guessed.

use alloy::primitives::Address;

use super::{
    DYNAMIC_FEE,
    key::{PoolKey, getPoolKeyCall, tokenDeploymentInfoCall, tokenRewardsCall},
};
use crate::chain::Reads;

const CLANKER_TICK_SPACING: u16 = 200;

/// The key that a Clanker factory's locker keeps for `token`. The usual one stands in until that is read,
/// which saves a round trip, and for a locker that does not tell.
pub(super) fn clanker(reads: &Reads<'_>, factory: Address, token: Address) -> Option<PoolKey> {
    let launch =
        reads.call(factory, &tokenDeploymentInfoCall { token }).filter(|info| info.token == token)?;
    let kept = reads.call(launch.locker, &tokenRewardsCall { token }).filter(|kept| kept.token == token);
    let usual = PoolKey::new(token, reads.network.weth, DYNAMIC_FEE, CLANKER_TICK_SPACING, launch.hook);
    Some(kept.map_or(usual, |kept| kept.key))
}

/// The key that a Zora coin gives for itself. Any token can answer this, with any key, so it is only a place
/// to look and never a reason to trust the token or the hook.
pub(super) fn self_declared(reads: &Reads<'_>, token: Address) -> Option<PoolKey> {
    reads.call_untrusted(token, &getPoolKeyCall {})
}
