use alloy::{
    primitives::{Address, Bytes},
    sol_types::SolValue,
};
use capo_core::{
    swap::{NotReady, Order, QuoteError, Quoter, WarningKind, prepare},
    token::ETHER,
};
use capo_devnet::{Overrides, Policy, Venue, addresses::*};
use serde_json::json;

use super::wallet::{Wallet, pool, venues, warnings};
use crate::support::{Base, rpc, units};

const V4: Venue = Venue::UniswapV4 { fee: 3_000, tick_spacing: 60 };

/// Burns 5% of what enters or leaves `pool`.
async fn taxed_token(base: &Base, pool: Address) -> Address {
    let arguments = ("Levy", "LEVY", 18u16, units(1_000_000, 18), pool).abi_encode_params();
    base.devnet.chain().deploy("PoolTaxToken", TOKEN_DEPLOYER, &arguments).await.unwrap()
}

#[tokio::test]
async fn a_tax_is_in_the_quote_whether_or_not_the_trader_holds_the_token() {
    let base = Base::start().await;
    let (wallet, token) = (Wallet::with_ether(&base, 5).await, base.devnet.token("tax5"));
    let bought = wallet.swap("1", ETHER, token).await;
    assert_eq!((bought.tax_bps, warnings(&bought)), (Some(500), vec![WarningKind::Taxed]));

    let anyone = wallet.ask(&Order { trader: None, ..wallet.order("5000", token, ETHER) }).await.unwrap();
    let too_much = wallet.quote("5000000", token, ETHER).await;
    assert!(
        anyone.offer.is_none()
            && too_much.simulated
            && warnings(&too_much).contains(&WarningKind::ShortBalance)
    );
    assert_eq!(wallet.swap("5000", token, ETHER).await.amount_out, anyone.amount_out);
}

#[tokio::test]
async fn the_minimum_of_a_taxed_token_holds_for_what_arrives() {
    let base = Base::start().await;
    let (wallet, token) = (Wallet::with_ether(&base, 20).await, taxed_token(&base, V4_POOL_MANAGER).await);
    pool(&base, V4, token, ETHER, 100).await;
    wallet.swap("1", ETHER, base.devnet.token("tax5")).await;

    for (amount, from) in [("0.1", ETHER), ("50000", base.devnet.token("tax5"))] {
        let quote = wallet.quote(amount, from, token).await;
        let offer = quote.offer.as_ref().unwrap();
        // Another buyer moves the price by 2%: less than the tax, and more than the slippage.
        let rival = Wallet { base: &base, address: Address::repeat_byte(0x7e) };
        base.devnet.chain().set_balance(rival.address, units(2, 18)).await.unwrap();
        rival.swap("1", ETHER, token).await;
        assert!(wallet.send_all(offer, &offer.steps).await.is_none(), "{quote:#?}");
        wallet
            .fill(
                &wallet
                    .ask(&Order { slippage: "0".parse().unwrap(), ..wallet.order(amount, from, token) })
                    .await
                    .unwrap(),
            )
            .await;
    }
    wallet.swap("10", token, USDC).await;
}

#[tokio::test]
async fn a_quoter_that_ignores_a_tax_does_not_win_by_it() {
    let base = Base::start().await;
    let (wallet, token) = (Wallet::with_ether(&base, 5).await, taxed_token(&base, V4_POOL_MANAGER).await);
    pool(&base, Venue::UniswapV4 { fee: 500, tick_spacing: 10 }, token, ETHER, 300).await;
    pool(&base, Venue::UniswapV3 { fee: 10_000 }, token, WETH, 100).await;
    let quote = wallet.swap("2", ETHER, token).await;
    assert_eq!((venues(&quote), quote.tax_bps), (vec!["Uniswap V3"], Some(0)));
    assert!(quote.alternatives.iter().any(|lost| lost.route[0].hops[0].venue == "Uniswap V4"));
}

#[tokio::test]
async fn a_token_that_cannot_be_sold_gets_no_quote() {
    let base = Base::start().await;
    let wallet = Wallet::with_ether(&base, 5).await;
    for key in ["honeypot", "sim-aware"] {
        wallet.swap("0.1", ETHER, base.devnet.token(key)).await;
        let error = wallet.ask(&wallet.order("1000", base.devnet.token(key), ETHER)).await.unwrap_err();
        assert!(matches!(error, QuoteError::Fails(_)), "{key}: {error}");
    }
}

#[tokio::test]
async fn a_tax_that_appears_after_the_quote_stops_the_swap() {
    for (venue, ether, router_sees_it) in [(V4, ETHER, true), (Venue::UniswapV3 { fee: 3_000 }, WETH, false)]
    {
        let base = Base::start().await;
        let (chain, wallet) = (base.devnet.chain(), Wallet::with_ether(&base, 5).await);
        let token = taxed_token(&base, Address::repeat_byte(1)).await;
        let pool = pool(&base, venue, token, ether, 100).await;
        let offer = wallet.quote("1", ETHER, token).await.offer.unwrap();

        let taxing =
            chain.request::<Bytes>("eth_getCode", json!([taxed_token(&base, pool).await, "latest"])).await;
        chain.set_code(token, taxing.unwrap()).await.unwrap();
        assert!(matches!(prepare(&base.rpc(), &offer).await, Err(NotReady::PriceMoved(_))), "{venue:?}");
        assert_eq!(wallet.send_all(&offer, &offer.steps).await.is_none(), router_sees_it);
        wallet.swap("1", ETHER, token).await;
    }
}

#[tokio::test]
async fn a_swap_that_cannot_be_simulated_goes_through_a_router_that_checks_what_arrives() {
    let base = Base::start().await;
    // No local EVM can run a B20 token.
    let (wallet, token) = (Wallet::with_ether(&base, 20).await, base.devnet.token("b20-issued"));
    let deposits = ((token, wallet.swap("10", ETHER, token).await.amount_out), (WETH, units(5, 18)));
    base.devnet
        .chain()
        .add_liquidity(Venue::UniswapV3 { fee: 500 }, wallet.address, deposits.0, deposits.1)
        .await
        .unwrap();
    let plain = Policy { simulate: false, overrides: Overrides::Refused, ..Policy::base_public() };
    let proxy = base.devnet.proxy(plain).await;
    let rpc = rpc(&[proxy.url()]);

    let quote = Quoter::default().quote(&rpc, &wallet.order("0.1", ETHER, token)).await.unwrap();
    assert_eq!((venues(&quote), warnings(&quote)), (vec!["Uniswap V3"], vec![WarningKind::NotSimulated]));
    let offer = quote.offer.as_ref().unwrap();
    let steps = prepare(&rpc, offer).await.unwrap();
    assert_eq!(steps[0].tx.to, Some(UNIVERSAL_ROUTER));
    assert_eq!(wallet.send_all(offer, &steps).await.unwrap().received, quote.amount_out);
}
