use std::time::{SystemTime, UNIX_EPOCH};

use alloy::primitives::{Address, U64, U256};
use capo_devnet::{BASE_FEE, Devnet, Error, Result, addresses::*};
use serde_json::json;

use crate::{FRIEND, TRADER, eventually, until_closed};

#[tokio::test]
async fn blocks_look_like_bases_and_keep_coming() -> Result<()> {
    let started = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs();
    let devnet = Devnet::start().await?;
    let chain = devnet.chain();
    let first = chain.timestamp().await?;
    assert!(first.abs_diff(started) < 600, "the chain's clock reads {first} at {started}");

    eventually(async || chain.timestamp().await.unwrap() > first + 1).await;
    let head = chain.rpc("eth_getBlockByNumber", json!(["latest", false])).await?;
    assert_eq!(head["miner"], json!(FEE_VAULT));
    assert_eq!(head["baseFeePerGas"], json!(U64::from(BASE_FEE)));
    assert_eq!(chain.rpc("eth_chainId", json!([])).await?, "0x7a69");

    let oversized = json!([{ "from": GOVERNOR, "to": FRIEND, "gas": U64::from((1 << 24) + 1) }]);
    let refused = chain.rpc("eth_sendTransaction", oversized).await;
    assert!(matches!(&refused, Err(Error::Rpc { message, .. }) if message.contains("gas")), "{refused:?}");
    Ok(())
}

#[tokio::test]
async fn a_pinned_block_keeps_its_state() -> Result<()> {
    let devnet = Devnet::bare().await?;
    let chain = devnet.chain();
    chain.send(TRADER, FRIEND, U256::from(1), []).await?;
    let pinned = chain.rpc("eth_blockNumber", json!([])).await?;

    chain.send(TRADER, FRIEND, U256::from(2), []).await?;
    chain.set_balance(FRIEND, U256::from(9)).await?;
    chain.set_code(FRIEND, [0x00]).await?;
    chain.set_storage(FRIEND, U256::ZERO, U256::from(7)).await?;

    assert_eq!(chain.rpc("eth_getBalance", json!([FRIEND, pinned])).await?, "0x1");
    assert_eq!(chain.rpc("eth_getBalance", json!([FRIEND, "latest"])).await?, "0x9");
    assert_eq!(chain.rpc("eth_getCode", json!([FRIEND, "latest"])).await?, "0x00");
    assert_eq!(chain.request::<U256>("eth_getStorageAt", json!([FRIEND, "0x0", "latest"])).await?, 7);
    assert_eq!(chain.rpc("eth_getCode", json!([WETH, "latest"])).await?, "0x");
    Ok(())
}

#[tokio::test]
async fn a_cheat_leaves_earlier_blocks_alone() -> Result<()> {
    let devnet = Devnet::bare().await?;
    let chain = devnet.chain();
    let pinned = chain.rpc("eth_blockNumber", json!([])).await?;

    chain.set_code(FRIEND, [0x00]).await?;
    assert_eq!(chain.rpc("eth_getCode", json!([FRIEND, pinned])).await?, "0x");
    Ok(())
}

#[tokio::test]
async fn the_cached_chain_keeps_its_logs() -> Result<()> {
    let devnet = Devnet::start().await?;
    let filter = json!([{ "address": V3_POSITION_MANAGER, "fromBlock": "0x0" }]);
    let logs = devnet.chain().rpc("eth_getLogs", filter).await?;
    let minted_to = |owner: Address| {
        logs.as_array().unwrap().iter().any(|log| log["topics"][2] == json!(owner.into_word()))
    };
    assert!(minted_to(GOVERNOR) && minted_to(TOKEN_DEPLOYER));
    Ok(())
}

#[tokio::test]
async fn dropping_the_devnet_stops_anvil() -> Result<()> {
    let devnet = Devnet::bare().await?;
    let url = devnet.anvil_url().to_owned();
    drop(devnet);
    until_closed(&url).await;
    Ok(())
}

#[tokio::test]
async fn a_missing_contract_names_the_fix() -> Result<()> {
    let error = Devnet::bare().await?.chain().deploy("Unwritten", TRADER, &[]).await.unwrap_err();
    assert!(
        error.to_string().ends_with("is missing: run `npm ci && npm run build` in contracts/"),
        "{error}"
    );
    Ok(())
}
