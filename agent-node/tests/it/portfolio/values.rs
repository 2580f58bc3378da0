use alloy::primitives::Address;
use capo_core::{advisor::portfolio::Portfolio, amount::Figure, swap::SaleStatus, token::ETHER};
use capo_devnet::{
    Overrides, Policy, Venue,
    addresses::{ETH_USD_FEED, TOKEN_DEPLOYER, USDC},
};
use serde_json::json;

use super::{assert_sells_as_told, grant, hostile::plain, portfolio};
use crate::{
    cli::capo,
    support::{Base, rpc, units},
    swap::wallet::Wallet,
};

const SELLABLE: [&str; 10] = [
    "cbbtc",
    "dai",
    "aero",
    "honest-v4",
    "honest-v4-weth",
    "usdc-paired",
    "tax5",
    "clanker",
    "zora-creator",
    "zora-post",
];

async fn holding_each<'a>(base: &'a Base, keys: &[&str]) -> (Wallet<'a>, Vec<Address>) {
    let wallet = Wallet::with_ether(base, 3).await;
    let tokens: Vec<Address> = keys.iter().map(|key| base.devnet.token(key)).collect();
    for &token in &tokens {
        grant(&wallet, token, units(10_000, 18)).await;
    }
    (wallet, tokens)
}

#[tokio::test]
async fn prices_are_those_of_capo_price_and_sales_bring_what_was_told() {
    let base = Base::start().await;
    base.devnet.stop_heartbeat();
    let wallet = Wallet::with_ether(&base, 3).await;
    let tokens = SELLABLE.map(|key| base.devnet.token(key));
    for token in tokens {
        wallet.swap("0.05", ETHER, token).await;
    }
    let portfolio = portfolio(&wallet, &tokens).await;
    for (key, token) in SELLABLE.into_iter().zip(tokens) {
        let holding = portfolio.holding(token).unwrap();
        assert_eq!(holding.price, Some(base.price(key).await.unwrap().price));
        assert_eq!(holding.sale.tax_bps, Some(if key == "tax5" { 500 } else { 0 }), "{key}");
    }
    let client = base.rpc();
    let pinned = client.pin(Some(portfolio.block.number)).await.unwrap();
    assert_eq!(Portfolio::at(&pinned, wallet.address, &tokens).await.unwrap(), portfolio);
    for token in tokens {
        assert_sells_as_told(&wallet, portfolio.holding(token).unwrap()).await;
    }
}

#[tokio::test]
async fn a_token_that_trades_only_against_a_listed_coin_is_priced_and_sold_through_it() {
    let base = Base::start().await;
    base.devnet.stop_heartbeat();
    let (wallet, aero) = (Wallet::with_ether(&base, 1).await, base.devnet.token("aero"));
    let token = plain(&base, "SIDE", 18, units(1_000_000, 18)).await;
    let deposits = ((token, units(20_000, 18)), (aero, units(10_000, 18)));
    base.devnet
        .chain()
        .add_liquidity(Venue::UniswapV2, TOKEN_DEPLOYER, deposits.0, deposits.1)
        .await
        .unwrap();
    wallet.fund(token, units(20_000, 18)).await;

    let portfolio = portfolio(&wallet, &[token]).await;
    let holding = portfolio.holding(token).unwrap();
    assert_eq!(holding.value_usd, Some(Figure::from(12_000)));
    // Half of the pool's AERO, less two fees and the impact on AERO's own pool.
    assert_eq!(holding.sale.usd.unwrap().significant(3), Figure::from(5_960));
}

#[tokio::test]
async fn what_cannot_be_sold_or_priced_is_a_stated_fact_and_counts_in_no_total() {
    let base = Base::start().await;
    let (wallet, tokens) = holding_each(&base, &["honeypot", "no-pool", "dust-pool", "honest"]).await;
    wallet.fund(USDC, units(1_000, 6)).await;
    let portfolio = portfolio(&wallet, &tokens).await;
    let [honeypot, poolless, dust, honest] =
        [0, 1, 2, 3].map(|index| portfolio.holding(tokens[index]).unwrap());

    assert_eq!(
        (honeypot.sale.status, honeypot.sale.usd, honeypot.weight_bps),
        (SaleStatus::Refused, None, None)
    );
    assert!(honeypot.value_usd.is_some() && honeypot.sale.basis.contains("the sale reverts"));
    assert_eq!((poolless.sale.status, poolless.value_usd), (SaleStatus::NoRoute, None));
    assert_eq!(dust.unpriced, Some(base.price("dust-pool").await.unwrap_err().to_string()));

    assert_eq!(portfolio.verified.value_usd, Figure::from(10_000));
    assert_eq!([ETHER, USDC].map(|it| portfolio.holding(it).unwrap().weight_bps), [Some(9_000), Some(1_000)]);
    assert_eq!((portfolio.unverified.value_usd, portfolio.unverified.unsold), (honest.value_usd.unwrap(), 2));
    assert_eq!(portfolio.unverified.sale_usd, honest.sale.usd.unwrap() + dust.sale.usd.unwrap());

    base.devnet.chain().set_feed(ETH_USD_FEED, 300_000_000_000, 7_200).await.unwrap();
    let stale = super::portfolio(&wallet, &[]).await;
    assert_eq!((stale.verified.value_usd, stale.unverified.holdings), (Figure::from(1_000), 1));
    assert!(stale.cautions()[0].starts_with("ETH: Its Chainlink feed has been silent"));
}

#[tokio::test]
async fn an_endpoint_that_cannot_simulate_gives_quotes_and_says_so() {
    let base = Base::start().await;
    let (wallet, tokens) = holding_each(&base, &["tax5", "honeypot"]).await;
    let through = async |overrides| {
        let proxy = base.devnet.proxy(Policy { simulate: false, overrides, ..Policy::base_public() }).await;
        Portfolio::latest(&rpc(&[proxy.url()]), wallet.address, &tokens).await.unwrap()
    };
    let sales = |portfolio: &Portfolio| {
        [0, 1]
            .map(|index| &portfolio.holding(tokens[index]).unwrap().sale)
            .map(|sale| (sale.status, sale.tax_bps))
    };
    let overridden = through(Overrides::Honoured).await;
    assert_eq!(sales(&overridden), [(SaleStatus::Simulated, Some(500)), (SaleStatus::Refused, None)]);
    for overrides in [Overrides::Refused, Overrides::Ignored] {
        let quoted = through(overrides).await;
        assert_eq!(sales(&quoted), [(SaleStatus::Quoted, None); 2]);
        assert!(quoted.cautions()[0].contains("only quoters could be asked"));
    }
}

#[tokio::test]
async fn the_command_answers_in_json_and_words_and_refuses_a_mistyped_token() {
    let base = Base::start().await;
    let (wallet, tokens) = holding_each(&base, &["tax5"]).await;
    let (address, token) = (wallet.address.to_string(), tokens[0].to_string());
    let run = async |rest: &[&str]| capo(base.proxy.url(), &[&["portfolio", &address], rest].concat()).await;

    let answer = run(&["--tokens", &format!("{token},{},usdc", token.to_lowercase()), "--json"]).await.json();
    assert_eq!([&answer["verified"]["valueUsd"], &answer["unverified"]["valueUsd"]], ["9000", "30"]);
    assert_eq!(answer["holdings"][1]["balance"], "10000000000000000000000");
    assert_eq!(answer["scope"]["added"], json!(1));

    let words = run(&["--tokens", &token]).await.stdout;
    assert!(words.contains("$9,000 at verified prices") && words.contains("5% lost to a tax"), "{words}");
    let refused = run(&["--tokens", &token[..41]]).await;
    assert!(refused.code == 2 && refused.stderr.contains("this has 39"), "{}", refused.stderr);
}
