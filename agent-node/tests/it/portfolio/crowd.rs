use std::time::Duration;

use capo_core::{advisor::portfolio::Portfolio, amount::Figure, swap::SaleStatus};
use capo_devnet::{Policy, addresses::TOKEN_DEPLOYER};

use super::{assert_sells_as_told, grant, hostile::plain};
use crate::{
    support::{Base, rpc, units},
    swap::wallet::Wallet,
};

/// Requests that were sent together must all arrive before the first is answered, even on a busy machine.
const DELAY: Duration = Duration::from_secs(1);

#[tokio::test]
async fn two_hundred_tokens_take_five_round_trips_at_most() {
    let base = Base::start().await;
    base.devnet.stop_heartbeat();
    let wallet = Wallet::with_ether(&base, 2).await;
    let mut tokens = base.devnet.chain().crowd(wallet.address, 200).await.unwrap();
    // These take the most reads: no pool, a shallow one, a failing sale, and a coin that is backed by a coin.
    for key in ["no-pool", "dust-pool", "honeypot"] {
        grant(&wallet, base.devnet.token(key), units(1_000, 18)).await;
        tokens.push(base.devnet.token(key));
    }
    wallet.swap("0.01", capo_core::token::ETHER, base.devnet.token("zora-post")).await;
    tokens.push(base.devnet.token("zora-post"));

    let slow = base.devnet.proxy(Policy { delay: DELAY, ..Policy::base_public() }).await;
    let portfolio = Portfolio::latest(&rpc(&[slow.url()]), wallet.address, &tokens).await.unwrap();
    let stats = slow.stats();
    assert!(stats.round_trips <= 5 && stats.calls <= 60, "{stats:?}");

    assert_eq!((portfolio.verified.holdings, portfolio.unverified.holdings), (1, 204));
    for (token, number) in tokens[..200].iter().zip(1..) {
        let holding = portfolio.holding(*token).unwrap();
        assert_eq!(
            (&holding.token.symbol, holding.balance),
            (&format!("C{number}"), units(100 * number, 18))
        );
        assert_eq!(holding.value_usd.unwrap().significant(6), Figure::from(30 * number));
        assert_eq!(holding.sale.status, SaleStatus::Simulated, "{holding:#?}");
    }
    // The largest on each venue, which lose a sixth of their value to price impact.
    for token in &tokens[192..200] {
        assert_sells_as_told(&wallet, portfolio.holding(*token).unwrap()).await;
    }

    let stingy = base.devnet.proxy(Policy { call_gas: 8_000_000, ..Policy::base_public() }).await;
    let again = Portfolio::latest(&rpc(&[stingy.url()]), wallet.address, &tokens).await.unwrap();
    assert_eq!(again.unverified, portfolio.unverified);
}

#[tokio::test]
async fn so_do_two_hundred_with_no_pool_which_are_sought_against_every_listed_token() {
    let base = Base::start().await;
    base.devnet.stop_heartbeat();
    let mut tokens = Vec::new();
    for _ in 0..200 {
        tokens.push(plain(&base, "DROP", 18, units(1, 18)).await);
    }
    let slow = base.devnet.proxy(Policy { delay: DELAY, ..Policy::base_public() }).await;
    let portfolio = Portfolio::latest(&rpc(&[slow.url()]), TOKEN_DEPLOYER, &tokens).await.unwrap();
    assert!(slow.stats().round_trips <= 5 && slow.stats().calls <= 60, "{:?}", slow.stats());
    assert!(tokens.iter().all(|&token| portfolio.holding(token).unwrap().sale.status == SaleStatus::NoRoute));
}
