use alloy::{
    primitives::{Address, U256, address, aliases::I24},
    sol,
    sol_types::SolValue,
};
use capo_core::{
    amount::{portion_down, shortfall_bps},
    swap::{Order, QuoteError, Quoter, WarningKind},
    token::{ETHER, erc20},
};
use capo_devnet::{Policy, Venue, addresses::*};

use super::wallet::{Wallet, pool, warnings, whole};
use crate::support::{Base, rpc, units};

sol! {
    function setPriorityFeeTax(uint256 threshold, uint256 bpsPerGwei);
    function setModuleGasLimit(uint256 limit);
    function setWeiPerByte(uint256 weiPerByte);
    function modifyPosition(int24 lower, int24 upper, int128 change);
    function liquidity() returns (uint128);
    function slot0() returns (uint160 price, int24 tick);
    function sync();
}

/// Moves all of a stand-in pool's liquidity to within about 5% of its price.
async fn narrow(base: &Base, pool: Address, token: Address) {
    let chain = base.devnet.chain();
    let (all, tick) = (
        chain.read(pool, liquidityCall).await.unwrap() as i128,
        chain.read(pool, slot0Call).await.unwrap().tick,
    );
    let near = tick.as_i32().div_euclid(200) * 200;
    for (lower, upper, change) in [(-887_200, 887_200, -all), (near - 400, near + 600, all)] {
        let (lower, upper) = (I24::unchecked_from(lower), I24::unchecked_from(upper));
        for token in [token, WETH] {
            chain
                .write(TOKEN_DEPLOYER, token, erc20::approveCall { spender: pool, amount: U256::MAX })
                .await
                .unwrap();
        }
        chain.write(TOKEN_DEPLOYER, pool, modifyPositionCall { lower, upper, change }).await.unwrap();
    }
}

#[tokio::test]
async fn a_manipulated_pool_cannot_set_its_own_floor() {
    let base = Base::start().await;
    let (chain, wallet) = (base.devnet.chain(), Wallet::with_ether(&base, 5).await);
    let deposits = ((CBETH, units(1_000, 18)), (WETH, units(1_100, 18)));
    let pair = chain.add_liquidity(Venue::UniswapV2, TOKEN_DEPLOYER, deposits.0, deposits.1).await.unwrap();
    let fair = wallet.swap("0.1", ETHER, CBETH).await;
    assert_eq!(fair.min_out, portion_down(fair.amount_out, 9_950), "a fee alone does not raise the minimum");

    let shove = async |ether| {
        chain.fund(WETH, GOVERNOR, units(ether, 18)).await.unwrap();
        chain
            .write(GOVERNOR, WETH, erc20::transferCall { to: pair, amount: units(ether, 18) })
            .await
            .unwrap();
        chain.write(GOVERNOR, pair, syncCall).await.unwrap();
        wallet.quote("0.1", ETHER, CBETH).await
    };
    // 0.3% for the pool, 0.3% for the two feeds, and then 0.5% of slippage.
    let floor = portion_down(portion_down(fair.oracle.unwrap().fair_out, 9_940), 9_950);
    let nudged = shove(6).await;
    assert!(
        nudged.offer.is_some() && nudged.min_out == floor && floor > portion_down(nudged.amount_out, 9_950)
    );
    let shoved = shove(50).await;
    assert_eq!(
        (shoved.min_out, warnings(&shoved), &shoved.offer),
        (floor, vec![WarningKind::BelowOracle], &None)
    );

    chain.set_feed(CBETH_USD_FEED, 330_000_000_000, 7_200).await.unwrap();
    let stale = wallet.quote("0.1", ETHER, CBETH).await;
    assert_eq!((warnings(&stale), stale.oracle), (vec![WarningKind::NoOracle], None));
}

#[tokio::test]
async fn a_pool_that_runs_dry_is_not_quoted_for_more() {
    for venue in [Venue::Slipstream { tick_spacing: 200 }, Venue::AeroCl { tick_spacing: 200 }] {
        let base = Base::start().await;
        let (wallet, token) = (Wallet::with_ether(&base, 50).await, base.devnet.token("no-pool"));
        let pool = pool(&base, venue, token, WETH, 100).await;
        narrow(&base, pool, token).await;
        let error = wallet.ask(&wallet.order("20", ETHER, token)).await.unwrap_err();
        assert!(matches!(error, QuoteError::NoFill(_)), "{error}");
        wallet.swap("1", ETHER, token).await;
    }
}

#[tokio::test]
async fn empty_pools_that_burn_gas_hide_no_route() {
    let base = Base::start().await;
    let (chain, wallet) = (base.devnet.chain(), Wallet::with_ether(&base, 5).await);
    sol! { function createAndInitializePoolIfNecessary(address a, address b, uint24 fee, uint160 price); }
    // At a spacing of one, a quoter walks thousands of empty words.
    for token in [CBBTC, CBETH, WSTETH, EURC, DAI, USDT, USDBC, AERO, AERO_LEGACY, ZORA] {
        for hub in [WETH, USDC] {
            let (a, b, price) = (token.min(hub), token.max(hub), (U256::ONE << 96usize).to());
            let create = createAndInitializePoolIfNecessaryCall { a, b, fee: U256::from(100).to(), price };
            chain.write(GOVERNOR, V3_POSITION_MANAGER, create).await.unwrap();
        }
    }
    let stingy = base.devnet.proxy(Policy { call_gas: 10_000_000, ..Policy::base_public() }).await;
    for (from, to) in [(ETHER, USDC), (USDC, CBBTC), (ETHER, ZORA)] {
        let order = wallet.order("1", from, to);
        let (usual, starved) = (
            wallet.ask(&order).await.unwrap(),
            Quoter::default().quote(&rpc(&[stingy.url()]), &order).await.unwrap(),
        );
        assert_eq!((usual.amount_out, usual.route), (starved.amount_out, starved.route));
    }
    let quote = wallet.swap("1", ETHER, USDC).await;
    assert_eq!((whole(quote.amount_out, 6), quote.alternatives.len()), ("2998".into(), 5));
}

#[tokio::test]
async fn aeros_tax_on_tips_is_quoted_and_its_spare_gas_is_given() {
    let base = Base::start().await;
    let (chain, wallet, token) =
        (base.devnet.chain(), Wallet::with_ether(&base, 5).await, base.devnet.token("no-pool"));
    pool(&base, Venue::Aero { stable: false }, token, WETH, 100).await;
    let untaxed = wallet.quote("0.01", ETHER, token).await;

    let tax = setPriorityFeeTaxCall { threshold: units(5, 8), bpsPerGwei: U256::from(400) };
    chain.write(GOVERNOR, AERO_VOLATILE_FACTORY, tax).await.unwrap();
    chain
        .write(GOVERNOR, AERO_VOLATILE_FACTORY, setModuleGasLimitCall { limit: U256::from(2_000_000) })
        .await
        .unwrap();
    let taxed = wallet.swap("0.01", ETHER, token).await;
    assert!(shortfall_bps(taxed.amount_out, untaxed.amount_out) > 150);
    assert_eq!((taxed.tax_bps, taxed.price_impact_bps), (Some(0), Some(1)), "it is the pool's fee");
}

#[tokio::test]
async fn the_l1_fee_counts_against_a_long_transaction() {
    let base = Base::start().await;
    let wallet = Wallet::with_ether(&base, 200).await;
    assert!(wallet.quote("30", ETHER, USDC).await.route.len() > 1);
    base.devnet
        .chain()
        .write(GOVERNOR, GAS_PRICE_ORACLE, setWeiPerByteCall { weiPerByte: units(1, 15) })
        .await
        .unwrap();
    let quote = wallet.quote("30", ETHER, USDC).await;
    assert!(quote.route.len() == 1 && quote.cost.l1_fee > Some(units(1, 17)), "{quote:#?}");

    base.devnet.chain().set_code(GAS_PRICE_ORACLE, []).await.unwrap();
    assert_eq!(wallet.quote("30", ETHER, USDC).await.cost.l1_fee, None);
}

#[tokio::test]
async fn price_impact_leaves_out_the_fees_of_pool_and_hook() {
    let base = Base::start().await;
    let wallet = Wallet::with_ether(&base, 50).await;
    // The pool holds 100 ETH.
    let large = wallet.quote("10", ETHER, base.devnet.token("honest")).await;
    assert_eq!((large.price_impact_bps, warnings(&large)), (Some(907), vec![WarningKind::HighImpact]));
    assert_eq!(wallet.quote("0.0001", ETHER, base.devnet.token("clanker")).await.price_impact_bps, Some(0));
}

#[tokio::test]
async fn a_pool_with_an_unknown_hook_is_found_from_logs() {
    let base = Base::start().await;
    let (wallet, token) = (Wallet::with_ether(&base, 5).await, base.devnet.token("no-pool"));
    let hook = address!("0x7011000000000000000000000000000000000044");
    let arguments = (V4_POOL_MANAGER, token, 2_000).abi_encode();
    base.devnet.chain().deploy_at(hook, "TollHook", TOKEN_DEPLOYER, &arguments).await.unwrap();
    pool(&base, Venue::UniswapV4Hooked { fee: 3_000, tick_spacing: 60, hook }, token, ETHER, 100).await;
    wallet.fund(token, units(100, 18)).await;

    let order = wallet.order("100", token, USDC);
    assert!(matches!(wallet.ask(&order).await, Err(QuoteError::NoPool(_))));
    let logs = base.devnet.proxy(Policy::public_node()).await;
    let quote = Quoter::default().quote(&rpc(&[base.proxy.url(), logs.url()]), &order).await.unwrap();
    assert_eq!(
        (quote.route[0].hops[0].hook, quote.tax_bps, whole(quote.amount_out, 6)),
        (Some(hook), Some(0), "238.9".into())
    );
    wallet.fill(&quote).await;
}

#[tokio::test]
async fn ether_is_wrapped_and_unwrapped_without_a_pool() {
    let base = Base::start().await;
    let wallet = Wallet::with_ether(&base, 5).await;
    for (from, to) in [(ETHER, WETH), (WETH, ETHER)] {
        let quote = wallet.swap("2", from, to).await;
        assert_eq!((quote.amount_out, quote.min_out, quote.route.len()), (units(2, 18), units(2, 18), 0));
    }
}

#[tokio::test]
async fn what_a_pool_that_ran_dry_did_not_take_comes_back() {
    let base = Base::start().await;
    let (chain, wallet, token) =
        (base.devnet.chain(), Wallet::with_ether(&base, 50).await, base.devnet.token("no-pool"));
    let venue = Venue::Slipstream { tick_spacing: 200 };
    narrow(&base, pool(&base, venue, token, WETH, 100).await, token).await;
    chain
        .add_liquidity(venue, GOVERNOR, (WETH, units(1_000, 18)), (USDC, units(3_000_000, 6)))
        .await
        .unwrap();
    wallet.fund(USDC, units(3_000, 6)).await;
    let order = Order { slippage: "50".parse().unwrap(), ..wallet.order("3000", USDC, token) };
    let offer = wallet.ask(&order).await.unwrap().offer.unwrap();

    while wallet.ask(&wallet.order("0.9", ETHER, token)).await.is_ok() {
        wallet.swap("0.2", ETHER, token).await;
    }
    wallet.send_all(&offer, &offer.steps).await.unwrap();
    assert!(!wallet.balance(WETH).await.is_zero());
    assert_eq!(chain.balance_of(WETH, SLIPSTREAM_ROUTER).await.unwrap(), U256::ZERO);
}

#[tokio::test]
async fn a_split_of_ether_never_spends_the_wallets_weth() {
    let (narrow, wide) = (1, 200);
    for (venues, router, legs) in [
        ([narrow, wide].map(|tick_spacing| Venue::Slipstream { tick_spacing }), SLIPSTREAM_ROUTER, 1),
        ([narrow, wide].map(|tick_spacing| Venue::AeroCl { tick_spacing }), AERO_CL_ROUTER, 2),
    ] {
        let base = Base::start().await;
        let (wallet, token) = (Wallet::with_ether(&base, 50).await, base.devnet.token("no-pool"));
        for venue in venues {
            pool(&base, venue, token, WETH, 100).await;
        }
        wallet.fund(WETH, units(20, 18)).await;
        base.devnet
            .chain()
            .write(wallet.address, WETH, erc20::approveCall { spender: router, amount: U256::MAX })
            .await
            .unwrap();
        assert_eq!(wallet.swap("10", ETHER, token).await.route.len(), legs);
        assert_eq!(wallet.balance(WETH).await, units(20, 18));
        assert_eq!(wallet.swap("20", WETH, token).await.route.len(), 2);
    }
}
