use alloy::primitives::{Address, Bytes, U256, address};
use capo_devnet::{Devnet, Launch, Launchpad, Result, addresses::*};
use serde_json::json;

use crate::{
    FRIEND, TRADER,
    abi::{Clanker, Zora},
    units,
};

const SUPERCHAIN_BRIDGE: Address = address!("0x4200000000000000000000000000000000000028");

#[tokio::test]
async fn a_launch_fee_falls_to_its_lasting_rate() -> Result<()> {
    let devnet = Devnet::start().await?;
    let (chain, amount) = (devnet.chain(), U256::from(1_000_000));
    chain.fund(WETH, TRADER, amount * U256::from(4)).await?;
    // Time stands still but for the warps, however slowly the test runs.
    chain.rpc("anvil_setBlockTimestampInterval", json!([0])).await?;

    // At tick zero a coin costs one wei, so what a small purchase gets is what the fees leave.
    for (pad, window, at_launch, lasting) in
        [(Launchpad::Clanker, 120, 168_000, 988_020), (Launchpad::Zora, 10, 10_000, 990_000)]
    {
        let launch = Launch { pad, name: "Fresh", symbol: "FRESH", paired: WETH, tick: 0 };
        let coin = chain.launch(&launch, FRIEND).await?;
        for expected in [at_launch, lasting] {
            let held = chain.balance_of(coin, TRADER).await?;
            chain.buy_launched(&launch, coin, TRADER, amount).await?;
            let bought = chain.balance_of(coin, TRADER).await? - held;
            assert!(bought.abs_diff(U256::from(expected)) < U256::from(3), "{pad:?}: {bought}");
            chain.rpc("evm_mine", json!([chain.timestamp().await? + window])).await?;
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_clankers_position_is_locked_and_only_the_bridge_mints_it() -> Result<()> {
    let devnet = Devnet::start().await?;
    let (chain, token) = (devnet.chain(), devnet.token("clanker"));
    let info = chain.read(CLANKER_FACTORY, Clanker::tokenDeploymentInfoCall { token }).await?;
    assert_eq!((info.token, info.hook), (token, CLANKER_HOOK));
    assert_eq!(chain.balance_of(V4_POSITION_MANAGER, info.locker).await?, U256::ONE);

    let edit = Clanker::updateImageCall { url: "ipfs://robot".into() };
    assert!(chain.write(FRIEND, token, edit.clone()).await.is_err());
    chain.write(TOKEN_DEPLOYER, token, edit).await?;

    let mint = Clanker::crosschainMintCall { to: FRIEND, amount: units(1, 18) };
    assert!(chain.write(TOKEN_DEPLOYER, token, mint.clone()).await.is_err());
    chain.write(SUPERCHAIN_BRIDGE, token, mint).await?;
    assert_eq!(chain.balance_of(token, FRIEND).await?, units(1, 18));
    Ok(())
}

#[tokio::test]
async fn zora_coins_are_clones_that_name_their_backing() -> Result<()> {
    let devnet = Devnet::start().await?;
    let (chain, creator) = (devnet.chain(), devnet.token("zora-creator"));
    for (coin, backing) in [(devnet.token("zora-post"), creator), (creator, ZORA)] {
        let key = chain.read(coin, Zora::getPoolKeyCall).await?;
        assert_eq!(
            (key.currency0, key.currency1, key.hooks),
            (coin.min(backing), coin.max(backing), ZORA_HOOK)
        );
        assert_eq!(chain.request::<Bytes>("eth_getCode", json!([coin, "latest"])).await?.len(), 45);
    }
    Ok(())
}
