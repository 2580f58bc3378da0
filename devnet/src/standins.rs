//! Places the stand-ins for the exchanges, launchpads and system contracts that npm does not ship.

use alloy::{primitives::Address, sol_types::SolValue};

use crate::{Chain, Result, addresses::*};

/// Tick spacings, each with its fee in millionths.
const SLIPSTREAM_TIERS: [(i32, u32); 6] =
    [(1, 100), (50, 500), (100, 500), (200, 3_000), (2_000, 10_000), (10, 500)];
const AERO_TIERS: [(i32, u32); 7] =
    [(1, 100), (10, 500), (50, 3_000), (100, 10_000), (150, 15_000), (200, 20_000), (250, 25_000)];

pub(crate) async fn place(chain: &Chain) -> Result<()> {
    let concentrated = |pool: Address, tiers: &[(i32, u32)]| (pool, tiers).abi_encode_params();
    let aero_factories = [AERO_CL_FACTORY, AERO_VOLATILE_FACTORY, AERO_STABLE_FACTORY];
    let aero_pool = chain.deploy("AeroPool", GOVERNOR, &[]).await?;
    let zora_coin = chain.deploy("ZoraCoin", GOVERNOR, &[]).await?;

    let contracts = [
        (GAS_PRICE_ORACLE, "GasPriceOracle", Vec::new()),
        (AERODROME_POOL_IMPLEMENTATION, "AerodromePool", Vec::new()),
        (AERODROME_FACTORY, "AerodromeFactory", AERODROME_POOL_IMPLEMENTATION.abi_encode()),
        (AERODROME_ROUTER, "AerodromeRouter", (AERODROME_FACTORY, WETH).abi_encode()),
        (SLIPSTREAM_POOL_IMPLEMENTATION, "SlipstreamPool", Vec::new()),
        (
            SLIPSTREAM_FACTORY,
            "SlipstreamFactory",
            concentrated(SLIPSTREAM_POOL_IMPLEMENTATION, &SLIPSTREAM_TIERS),
        ),
        (SLIPSTREAM_ROUTER, "SlipstreamRouter", (SLIPSTREAM_FACTORY, WETH).abi_encode()),
        (SLIPSTREAM_QUOTER, "SlipstreamQuoter", SLIPSTREAM_FACTORY.abi_encode()),
        (AERO_CL_POOL_IMPLEMENTATION, "SlipstreamPool", Vec::new()),
        (AERO_CL_FACTORY, "SlipstreamFactory", concentrated(AERO_CL_POOL_IMPLEMENTATION, &AERO_TIERS)),
        (AERO_CL_ROUTER, "SlipstreamRouter", (AERO_CL_FACTORY, WETH).abi_encode()),
        (AERO_VOLATILE_FACTORY, "AeroFactory", (aero_pool, false).abi_encode()),
        (AERO_STABLE_FACTORY, "AeroFactory", (aero_pool, true).abi_encode()),
        (AERO_METAROUTER, "Metarouter", (aero_factories, WETH).abi_encode()),
        (AERO_METAQUOTER, "Metaquoter", aero_factories.abi_encode()),
        (CLANKER_HOOK, "ClankerHook", (V4_POOL_MANAGER, CLANKER_FACTORY).abi_encode()),
        (CLANKER_LOCKER, "ClankerLocker", (V4_POSITION_MANAGER, CLANKER_FACTORY).abi_encode()),
        (CLANKER_FACTORY, "ClankerFactory", (CLANKER_HOOK, CLANKER_LOCKER).abi_encode()),
        (ZORA_HOOK, "ZoraHook", (V4_POOL_MANAGER, ZORA_FACTORY).abi_encode()),
        (ZORA_FACTORY, "ZoraFactory", (zora_coin, ZORA_HOOK).abi_encode()),
    ];
    for (address, name, arguments) in contracts {
        chain.deploy_at(address, name, GOVERNOR, &arguments).await?;
    }
    Ok(())
}
