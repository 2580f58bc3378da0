use alloy::{
    primitives::{
        Address, Bytes, U160, U256, address,
        aliases::{I24, U24, U48},
        keccak256,
    },
    sol_types::{SolCall, SolValue, eip712_domain},
};
use capo_devnet::{CHAIN_ID, Chain, Devnet, Error, Result, Venue, addresses::*};

use crate::{
    NEVER, TRADER,
    abi::{Aerodrome, Erc20, Permit2, V2, V3, V4},
    units,
};

/// Gives the trader tokens, and lets `spender` take them.
pub(crate) async fn equip(chain: &Chain, token: Address, amount: U256, spender: Address) -> Result<()> {
    chain.fund(token, TRADER, amount).await?;
    chain.write(TRADER, token, Erc20::approveCall { spender, amount }).await.map(drop)
}

/// Swaps what the trader holds on Uniswap V2. Returns the pool's quote, and what arrived.
pub(crate) async fn swap_on_v2(
    chain: &Chain,
    from: Address,
    to: Address,
    amount: U256,
) -> Result<(U256, U256)> {
    let quote = chain.read(V2_ROUTER, V2::getAmountsOutCall::new((amount, vec![from, to]))).await?[1];
    let held = chain.balance_of(to, TRADER).await?;
    chain.write(TRADER, from, Erc20::approveCall { spender: V2_ROUTER, amount }).await?;
    chain.write(TRADER, V2_ROUTER, v2_swap(from, to, amount)).await?;
    Ok((quote, chain.balance_of(to, TRADER).await? - held))
}

pub(crate) fn v2_swap(from: Address, to: Address, amount: U256) -> impl SolCall {
    let arguments = (amount, U256::ZERO, vec![from, to], TRADER, NEVER);
    V2::swapExactTokensForTokensSupportingFeeOnTransferTokensCall::new(arguments)
}

fn route(from: Address, to: Address, stable: bool) -> Aerodrome::Route {
    Aerodrome::Route { from, to, stable, factory: Address::ZERO }
}

async fn aerodrome_quote(chain: &Chain, amount: U256, routes: &[Aerodrome::Route]) -> Result<U256> {
    let amounts = chain.read(AERODROME_ROUTER, Aerodrome::getAmountsOutCall::new((amount, routes.to_vec())));
    Ok(amounts.await?[routes.len()])
}

#[track_caller]
fn assert_fair_for_one_eth(usdc: U256) {
    assert!((units(2_985, 6)..units(3_000, 6)).contains(&usdc), "one ETH fetched {usdc}");
}

#[tokio::test]
async fn pools_sit_at_their_mainnet_addresses() -> Result<()> {
    let devnet = Devnet::start().await?;
    let chain = devnet.chain();

    let v2 = chain.read(V2_FACTORY, V2::getPairCall::new((WETH, USDC))).await?;
    assert_eq!(v2, address!("0x88A43bbDF9D098eEC7bCEda4e2494615dfD9bB9C"));
    let v3 = chain.read(V3_FACTORY, V3::getPoolCall::new((WETH, USDC, U24::from(500)))).await?;
    assert_eq!(v3, address!("0xd0b53D9277642d899DF5C87A3966A349A798F224"));
    let aerodrome = chain.read(AERODROME_FACTORY, Aerodrome::getPoolCall::new((USDC, WETH, false))).await?;
    assert_eq!(aerodrome, address!("0xcDAC0d6c6C59727a65F871236188350531885C43"));
    assert_eq!(chain.read(V3_FACTORY, V3::feeAmountTickSpacingCall { fee: U24::from(100) }).await?, I24::ONE);
    Ok(())
}

#[tokio::test]
async fn uniswap_v2_pays_its_quote() -> Result<()> {
    let devnet = Devnet::start().await?;
    devnet.chain().fund(WETH, TRADER, units(1, 18)).await?;

    let (quote, received) = swap_on_v2(devnet.chain(), WETH, USDC, units(1, 18)).await?;
    assert_eq!(received, quote);
    assert_fair_for_one_eth(received);
    Ok(())
}

#[tokio::test]
async fn uniswap_v3_pays_its_quote() -> Result<()> {
    let devnet = Devnet::start().await?;
    let (chain, amount, fee) = (devnet.chain(), units(1, 18), U24::from(500));
    equip(chain, WETH, amount, SWAP_ROUTER_02).await?;

    let quote = (WETH, USDC, amount, fee, U160::ZERO).into();
    let quote = chain.read(V3_QUOTER, V3::quoteExactInputSingleCall { quote }).await?;
    let swap = (WETH, USDC, fee, TRADER, amount, quote, U160::ZERO).into();
    chain.write(TRADER, SWAP_ROUTER_02, V3::exactInputSingleCall { swap }).await?;

    assert_eq!(chain.balance_of(USDC, TRADER).await?, quote);
    assert_fair_for_one_eth(quote);
    Ok(())
}

#[tokio::test]
async fn uniswap_v4_pays_its_quote_through_the_universal_router() -> Result<()> {
    let devnet = Devnet::start().await?;
    let (chain, amount) = (devnet.chain(), units(1, 18));
    equip(chain, WETH, amount, PERMIT2).await?;
    chain
        .write(TRADER, PERMIT2, Permit2::approveCall::new((WETH, UNIVERSAL_ROUTER, U160::MAX, U48::MAX)))
        .await?;

    for (eth, value) in [(WETH, U256::ZERO), (Address::ZERO, amount)] {
        let key = V4::PoolKey::from((eth, USDC, U24::from(500), I24::unchecked_from(10), Address::ZERO));
        assert_ne!(
            chain.read(V4_STATE_VIEW, V4::getLiquidityCall::new((keccak256(key.abi_encode()),))).await?,
            0
        );
        let quote = (key.clone(), true, amount.to(), Bytes::new()).into();
        let quote = chain.read(V4_QUOTER, V4::quoteExactInputSingleCall { quote }).await?;

        let swap = V4::Swap::from((key, true, amount.to(), quote.to(), Bytes::new()));
        let steps =
            [swap.abi_encode(), (eth, amount).abi_encode(), (USDC, quote).abi_encode()].map(Bytes::from);
        let input = (Bytes::from([0x06, 0x0c, 0x0f]), steps.to_vec()).abi_encode_params();
        let execute = V4::executeCall::new(([0x10].into(), vec![input.into()], NEVER));
        let held = chain.balance_of(USDC, TRADER).await?;
        chain.send(TRADER, UNIVERSAL_ROUTER, value, execute.abi_encode()).await?;

        assert_eq!(chain.balance_of(USDC, TRADER).await? - held, quote);
        assert_fair_for_one_eth(quote);
    }
    Ok(())
}

#[tokio::test]
async fn permit2_signs_for_this_chain_and_address() -> Result<()> {
    let devnet = Devnet::start().await?;
    let domain = eip712_domain! { name: "Permit2", chain_id: CHAIN_ID, verifying_contract: PERMIT2, };
    assert_eq!(devnet.chain().read(PERMIT2, Permit2::DOMAIN_SEPARATORCall).await?, domain.separator());
    Ok(())
}

#[tokio::test]
async fn aerodrome_sends_each_pools_own_fee_out_of_the_pool() -> Result<()> {
    let devnet = Devnet::start().await?;
    let (chain, amount) = (devnet.chain(), units(1, 18));
    let pool = chain.read(AERODROME_FACTORY, Aerodrome::getPoolCall::new((WETH, USDC, false))).await?;
    chain
        .write(GOVERNOR, AERODROME_FACTORY, Aerodrome::setCustomFeeCall { pool, bps: U256::from(20) })
        .await?;

    let routes = vec![route(WETH, USDC, false), route(USDC, DAI, true)];
    let quote = aerodrome_quote(chain, amount, &routes).await?;
    let swap = Aerodrome::swapExactETHForTokensCall::new((quote, routes, TRADER, NEVER));
    chain.send(TRADER, AERODROME_ROUTER, amount, swap.abi_encode()).await?;

    assert_eq!(chain.balance_of(DAI, TRADER).await?, quote);
    assert_fair_for_one_eth(quote / units(1, 12));
    let fee_holder = chain.read(pool, Aerodrome::poolFeesCall).await?;
    assert_eq!(chain.balance_of(WETH, fee_holder).await?, units(2, 15));
    assert_eq!(aerodrome_quote(chain, amount, &[route(WETH, USDT, false)]).await?, U256::ZERO);
    Ok(())
}

#[tokio::test]
async fn aerodrome_stable_pools_pay_their_quote_at_any_size() -> Result<()> {
    let devnet = Devnet::start().await?;
    let chain = devnet.chain();
    // x³y + y³x with a million on each side, after 5 bps; a constant product would give 90,867.
    let flat = aerodrome_quote(chain, units(100_000, 6), &[route(USDC, DAI, true)]).await?;
    assert_eq!(flat / units(1, 18), U256::from(99_900));

    for (from, to, decimals) in [(USDC, DAI, 6), (DAI, USDC, 18)] {
        for dollars in [1, 12_345, 3_000_000] {
            let (amount, routes) = (units(dollars, decimals), vec![route(from, to, true)]);
            equip(chain, from, amount, AERODROME_ROUTER).await?;
            let quote = aerodrome_quote(chain, amount, &routes).await?;
            let held = chain.balance_of(to, TRADER).await?;
            let swap = Aerodrome::swapExactTokensForTokensCall::new((amount, quote, routes, TRADER, NEVER));
            chain.write(TRADER, AERODROME_ROUTER, swap).await?;
            assert_eq!(chain.balance_of(to, TRADER).await? - held, quote);
        }
    }
    Ok(())
}

#[tokio::test]
async fn aerodrome_trades_in_and_out_of_eth_by_every_function() -> Result<()> {
    let devnet = Devnet::start().await?;
    let (chain, token, router) = (devnet.chain(), devnet.token("honest-aero"), AERODROME_ROUTER);
    let (buy, sell) = (vec![route(WETH, token, false)], vec![route(token, WETH, false)]);
    let payee = Address::repeat_byte(0x99);

    let swap = Aerodrome::swapExactETHForTokensSupportingFeeOnTransferTokensCall::new((
        U256::ONE,
        buy,
        TRADER,
        NEVER,
    ));
    chain.send(TRADER, router, units(3, 17), swap.abi_encode()).await?;
    let third = chain.balance_of(token, TRADER).await? / U256::from(3);
    chain.write(TRADER, token, Erc20::approveCall { spender: router, amount: U256::MAX }).await?;

    let greedy = (third, units(1, 18), sell.clone(), payee, NEVER);
    let refused = chain.write(TRADER, router, Aerodrome::swapExactTokensForETHCall::new(greedy)).await;
    assert!(matches!(refused, Err(Error::Reverted { .. })));

    let sale = (third, units(9, 16), sell, payee, NEVER);
    chain.write(TRADER, router, Aerodrome::swapExactTokensForETHCall::new(sale.clone())).await?;
    let taxed_to_eth = Aerodrome::swapExactTokensForETHSupportingFeeOnTransferTokensCall::new(sale.clone());
    chain.write(TRADER, router, taxed_to_eth).await?;
    let taxed_to_weth = Aerodrome::swapExactTokensForTokensSupportingFeeOnTransferTokensCall::new(sale);
    chain.write(TRADER, router, taxed_to_weth).await?;

    let eth: U256 = chain.request("eth_getBalance", serde_json::json!([payee, "latest"])).await?;
    assert_eq!((eth + chain.balance_of(WETH, payee).await?) / units(1, 15), U256::from(298));
    Ok(())
}

#[tokio::test]
async fn a_test_can_launch_its_own_token_on_any_venue() -> Result<()> {
    let devnet = Devnet::start().await?;
    let chain = devnet.chain();
    let arguments = ("Test", "TEST", 9_u16, units(1_000_000, 9)).abi_encode_params();
    let token = chain.deploy("PlainToken", TRADER, &arguments).await?;
    let (tokens, weth) = ((token, units(1_000, 9)), (WETH, units(2, 18)));

    for venue in [
        Venue::UniswapV2,
        Venue::UniswapV3 { fee: 10_000 },
        Venue::UniswapV4 { fee: 3_000, tick_spacing: 60 },
        Venue::Aerodrome { stable: false },
    ] {
        chain.add_liquidity(venue, TRADER, tokens, weth).await?;
        let pool = chain.add_liquidity(venue, TRADER, weth, tokens).await?;
        let pooled = chain.balance_of(token, pool).await?;
        assert!((units(1_999, 9)..=units(2_000, 9)).contains(&pooled), "{venue:?} holds {pooled}");
    }

    let empty = chain.add_liquidity(Venue::UniswapV3 { fee: 500 }, TRADER, (token, U256::ZERO), weth).await;
    assert!(matches!(empty, Err(Error::PriceOutOfRange)));
    Ok(())
}
