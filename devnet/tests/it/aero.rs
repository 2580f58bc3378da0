use alloy::{
    primitives::{Address, Bytes, U64, U160, U256, address, aliases::I24},
    sol_types::{SolCall, SolError, SolValue},
};
use capo_devnet::{Chain, Devnet, Result, Venue, addresses::*};
use serde_json::json;

use crate::{
    NEVER, TRADER,
    abi::{Aero, Slipstream},
    units,
    venues::equip,
};

fn metarouter_swap(command: u8, pool: Address, amount: U256, least: U256) -> Aero::executeCall {
    let input = Aero::ExactIn::from((vec![pool], WETH, (0, amount).into(), true, least, TRADER));
    Aero::executeCall::new(([command].into(), vec![input.abi_encode().into()], NEVER))
}

async fn basic_pool(chain: &Chain, token: Address) -> Result<Address> {
    chain.read(AERO_VOLATILE_FACTORY, Aero::getPoolCall::new((token, WETH))).await
}

#[tokio::test]
async fn slipstream_pays_its_quote_along_a_path() -> Result<()> {
    let devnet = Devnet::start().await?;
    let (chain, token, amount) = (devnet.chain(), devnet.token("honest-slipstream"), units(300, 6));
    let (venue, ether, dollars) =
        (Venue::Slipstream { tick_spacing: 100 }, units(100, 18), units(300_000, 6));
    let pool = chain.add_liquidity(venue, GOVERNOR, (WETH, ether), (USDC, dollars)).await?;
    assert_eq!(pool, address!("0xb2cc224c1c9feE385f8ad6a55b4d94E92359DC59"));
    assert_eq!(chain.call(pool, Slipstream::slot0Call.abi_encode()).await?.len(), 6 * 32);

    let single = async |from, to, amount, spacing| {
        let quote = (from, to, amount, I24::unchecked_from(spacing), U160::ZERO).into();
        chain.read(SLIPSTREAM_QUOTER, Slipstream::quoteExactInputSingleCall { quote }).await
    };
    let quote = single(WETH, token, single(USDC, WETH, amount, 100).await?, 200).await?;
    let path = Bytes::from([&USDC[..], &[0, 0, 100], &WETH[..], &[0, 0, 200], &token[..]].concat());
    let along_path = Slipstream::quoteExactInputCall::new((path.clone(), amount));
    assert_eq!(chain.read(SLIPSTREAM_QUOTER, along_path).await?, quote);

    equip(chain, USDC, amount, SLIPSTREAM_ROUTER).await?;
    let swap =
        |least| Slipstream::exactInputCall { swap: (path.clone(), TRADER, NEVER, amount, least).into() };
    assert!(chain.write(TRADER, SLIPSTREAM_ROUTER, swap(quote + U256::ONE)).await.is_err());
    chain.write(TRADER, SLIPSTREAM_ROUTER, swap(quote)).await?;
    assert_eq!(chain.balance_of(token, TRADER).await?, quote);
    Ok(())
}

#[tokio::test]
async fn the_metarouter_pays_the_metaquoters_quote_on_both_kinds_of_pool() -> Result<()> {
    let devnet = Devnet::start().await?;
    let (chain, amount) = (devnet.chain(), units(1, 18));
    let (concentrated, basic) = (devnet.token("honest-aero-cl"), devnet.token("honest-aero-basic"));
    let find = Slipstream::getPoolCall::new((concentrated, WETH, I24::unchecked_from(50)));
    let pools = [
        (0x00, concentrated, chain.read(AERO_CL_FACTORY, find).await?),
        (0x08, basic, basic_pool(chain, basic).await?),
    ];

    for (command, token, pool) in pools {
        equip(chain, WETH, amount, AERO_METAROUTER).await?;
        let quote =
            chain.read(AERO_METAQUOTER, Aero::quoteExactInputCall::new((vec![pool], WETH, amount))).await?;
        let too_much = metarouter_swap(command, pool, amount, quote + U256::ONE);
        assert!(chain.write(TRADER, AERO_METAROUTER, too_much).await.is_err());
        chain.write(TRADER, AERO_METAROUTER, metarouter_swap(command, pool, amount, quote)).await?;
        assert_eq!(chain.balance_of(token, TRADER).await?, quote);
    }
    Ok(())
}

#[tokio::test]
async fn a_basic_pool_taxes_a_high_priority_fee_and_wants_gas_to_spare() -> Result<()> {
    let devnet = Devnet::start().await?;
    let (chain, amount) = (devnet.chain(), units(1, 18));
    let pool = basic_pool(chain, devnet.token("honest-aero-basic")).await?;
    chain.set_balance(TRADER, amount).await?;
    let call = async |data: Vec<u8>, gwei: u64, gas: u64| {
        let (data, price, gas) = (Bytes::from(data), units(gwei, 9), U64::from(gas));
        let call = json!({ "from": TRADER, "to": pool, "data": data, "gasPrice": price, "gas": gas });
        chain.request::<U256>("eth_call", json!([call, "latest"])).await
    };
    let plain = Aero::getAmountOutCall::new((amount, WETH)).abi_encode();
    let total = Aero::getAmountOutWithTotalFeeCall::new((amount, WETH)).abi_encode();

    let untaxed = call(plain, 5, 1_000_000).await?;
    assert_eq!(call(total.clone(), 1, 1_000_000).await?, untaxed);
    assert!(call(total.clone(), 5, 1_000_000).await? < untaxed);
    let starved = call(total, 1, 200_000).await.unwrap_err().to_string();
    assert!(starved.contains(&Bytes::from(Aero::InsufficientGasForCall::SELECTOR).to_string()), "{starved}");
    Ok(())
}
