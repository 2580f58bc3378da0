use alloy::primitives::{Address, Bytes};
use capo_core::{
    safety::{self, Finding, FindingKind, Options, Status, Verdict, VetError},
    token::{LookupError, Subject},
};
use capo_devnet::{
    Venue,
    addresses::{
        MULTICALL3, TOKEN_DEPLOYER, USDC_ADMIN, USDC_BLACKLISTER, USDC_MASTER_MINTER, USDC_PAUSER, V2_ROUTER,
        WETH,
    },
};

use crate::{
    replay::replay,
    support::{Base, check, kinds, units, vet},
};

#[tokio::test]
async fn untaxed_tokens_sell_on_every_venue_for_the_pools_fee() {
    let base = Base::start().await;
    for key in ["usdc", "weth", "dai", "honest", "honest-v3", "honest-aero", "usdc-paired"] {
        let report = base.vet(key).await;
        assert_eq!(check(&report, "sell").status, Status::Pass, "{key}");
        assert_eq!([report.buy_tax_bps, report.sell_tax_bps, report.transfer_tax_bps], [Some(0); 3], "{key}");
        let trip = report.round_trip.unwrap();
        assert!(trip.loss_bps.abs_diff(2 * trip.pool.fee_bps) <= 1, "{key}: {trip:?}");
    }
}

#[tokio::test]
async fn a_tax_is_reported_apart_from_the_pools_fee() {
    let report = Base::start().await.vet("tax5").await;
    assert_eq!(report.verdict, Verdict::Caution);
    assert_eq!(
        [report.buy_tax_bps, report.sell_tax_bps, report.transfer_tax_bps],
        [Some(500), Some(500), Some(0)]
    );
    assert_eq!(report.round_trip.unwrap().pool.fee_bps, 30);
}

#[tokio::test]
async fn a_token_that_cannot_be_sold_is_a_scam_even_if_it_watches_for_simulators() {
    let base = Base::start().await;
    for key in ["honeypot", "sim-aware"] {
        let report = base.vet(key).await;
        assert_eq!((report.verdict, report.score), (Verdict::Scam, 0), "{key}");
        assert_eq!(kinds(&report)[0], FindingKind::CannotSell, "{key}");
        assert_eq!(report.round_trip.unwrap().loss_bps, 10_000, "{key}");
    }
}

#[tokio::test]
async fn usdc_is_sellable_and_its_issuers_powers_are_proved() {
    let base = Base::start().await;
    base.devnet.stop_heartbeat();
    let report = base.vet("usdc").await;
    assert_eq!((report.verdict, report.score), (Verdict::Controlled, 80));
    assert!(report.headline.contains("its issuer can"), "{}", report.headline);
    for (kind, holder) in [
        (FindingKind::Freeze, USDC_BLACKLISTER),
        (FindingKind::Pause, USDC_PAUSER),
        (FindingKind::Mint, USDC_MASTER_MINTER),
        (FindingKind::Upgrade, USDC_ADMIN),
    ] {
        let held = |finding: &&Finding| finding.controller.as_ref().is_some_and(|by| by.address == holder);
        let finding = report.findings.iter().filter(held).find(|finding| finding.kind == kind).unwrap();
        assert_eq!(
            replay(base.devnet.chain(), report.block, finding.witness.as_ref().unwrap()).await,
            Ok(())
        );
    }
}

#[tokio::test]
async fn weth_has_no_powers() {
    let report = Base::start().await.vet("weth").await;
    assert_eq!((check(&report, "powers").status, kinds(&report)), (Status::Pass, Vec::new()));
}

#[tokio::test]
async fn without_logs_nothing_is_safe_and_the_headline_says_why() {
    let report = Base::start().await.vet("honest").await;
    assert_eq!((report.verdict, check(&report, "holders").status), (Verdict::Caution, Status::Unknown));
    assert!(
        report.headline.contains("Not checked: its holders") && report.headline.contains("logs"),
        "{}",
        report.headline
    );
}

#[tokio::test]
async fn a_sale_that_cannot_be_tested_is_unknown() {
    let base = Base::start().await;
    for (key, reason) in [("no-pool", "No pool"), ("b20", "B20")] {
        let report = base.vet(key).await;
        assert_eq!((report.verdict, report.buy_tax_bps, report.sell_tax_bps), (Verdict::Unknown, None, None));
        assert!(report.headline.contains(reason), "{}", report.headline);
    }
}

#[tokio::test]
async fn what_is_not_a_token_gets_an_error_that_says_so() {
    let base = Base::start().await;
    let (wallet, delegated) = (Address::repeat_byte(0x11), Address::repeat_byte(0x22));
    base.devnet.chain().set_code(delegated, [&[0xef, 1, 0], &MULTICALL3[..]].concat()).await.unwrap();
    for (address, error) in [
        (wallet, LookupError::Wallet(wallet)),
        (delegated, LookupError::Wallet(delegated)),
        (V2_ROUTER, LookupError::NotAToken(V2_ROUTER)),
    ] {
        assert_eq!(vet(&base.rpc(), address).await, Err(VetError::Lookup(error)));
    }
}

#[tokio::test]
async fn a_pool_stands_for_its_token() {
    let base = Base::start().await;
    for key in ["tax5", "honest-v3", "honest-aero", "weth"] {
        let pool = base.vet(key).await.pools[0].address;
        let report = vet(&base.rpc(), pool).await.unwrap();
        assert_eq!((report.token.address, report.via_pool), (base.devnet.token(key), Some(pool.to_string())));
    }
}

#[tokio::test]
async fn a_token_paired_only_with_another_coin_is_reached_through_it() {
    let base = Base::start().await;
    let (token, coin) = (base.devnet.token("no-pool"), base.devnet.token("aero"));
    let deposits = ((token, units(10_000, 18)), (coin, units(50_000, 18)));
    base.devnet
        .chain()
        .add_liquidity(Venue::UniswapV2, TOKEN_DEPLOYER, deposits.0, deposits.1)
        .await
        .unwrap();
    let report = base.vet("no-pool").await;
    assert_eq!(report.price.unwrap().usd.significant(3).to_string(), "6");
    assert_eq!((report.sell_tax_bps, report.round_trip.unwrap().spent.token), (Some(0), coin));
}

#[tokio::test]
async fn a_chain_without_multicall_gives_the_same_taxes() {
    let base = Base::start().await;
    base.devnet.chain().set_code(MULTICALL3, Bytes::new()).await.unwrap();
    assert_eq!(base.vet("tax5").await.sell_tax_bps, Some(500));
}

#[tokio::test]
async fn checks_are_reported_as_they_finish_and_the_sale_takes_few_round_trips() {
    let base = Base::start().await;
    let mut seen = Vec::new();
    let subject = Subject::Address(base.devnet.token("tax5"));
    let options = Options { size: "0.5 eth".parse().unwrap(), block: None };
    let progress = |report: &safety::Report| {
        seen.push((
            check(report, "price").status,
            check(report, "sell").status,
            base.proxy.stats().round_trips,
        ));
    };
    let report = safety::vet(&base.rpc(), subject, options, progress).await.unwrap();
    assert_eq!((seen[0].0, seen[0].1), (Status::Warn, Status::Pending));
    let (.., round_trips) = seen.iter().find(|(_, sell, _)| *sell != Status::Pending).unwrap();
    assert!(*round_trips <= 9, "{round_trips}");
    let spent = report.round_trip.unwrap().spent;
    assert_eq!((spent.token, spent.units), (WETH, units(5, 17)));
}
