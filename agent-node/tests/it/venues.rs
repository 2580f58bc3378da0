use std::time::Duration;

use alloy::{
    primitives::{
        Address, B256, U256, address,
        aliases::{I24, U24},
        hex,
    },
    sol,
    sol_types::SolValue,
};
use capo_core::{
    amount::Figure,
    chain::Tx,
    price::Survey,
    safety::{self, FindingKind, Options, Report, Status, Verdict, VetError},
    token::{ETHER, LookupError, Subject},
    venue::{PoolKey, Swap},
};
use capo_devnet::{Launch, Launchpad, Policy, Venue, addresses::*};
use serde_json::json;

use crate::support::{Base, check, kinds, rpc, units, vet};

sol! {
    function setModuleGasLimit(uint256 limit);
    function enableTickSpacing(int24 spacing, uint24 fee);
    function setToll(int128 bps);
}

const V4: Venue = Venue::UniswapV4 { fee: 3_000, tick_spacing: 60 };
const TOLL_HOOK: Address = address!("0x7011000000000000000000000000000000000044");
const FRESH_CLANKER: Launch =
    Launch { pad: Launchpad::Clanker, name: "Fresh", symbol: "FRESH", paired: WETH, tick: -230_400 };

fn depth(report: &Report) -> String {
    report.pools[0].depth_usd.unwrap().significant(3).to_string()
}

#[track_caller]
fn assert_sells_untaxed(report: &Report, fee_bps: u32) {
    assert_eq!(check(report, "sell").status, Status::Pass, "{report:#?}");
    assert_eq!([report.buy_tax_bps, report.sell_tax_bps], [Some(0); 2], "{report:#?}");
    let trip = report.round_trip.as_ref().unwrap();
    assert_eq!(trip.pool.fee_bps, fee_bps, "{trip:?}");
    assert!(trip.loss_bps.abs_diff(2 * fee_bps) <= 3, "{trip:?}");
}

/// Gives `no-pool` a pool with 10 ETH, which is $30,000.
async fn pool_against(base: &Base, venue: Venue, ether: Address) -> Address {
    let token = base.devnet.token("no-pool");
    let deposits = ((token, units(1_000_000, 18)), (ether, units(10, 18)));
    base.devnet.chain().add_liquidity(venue, TOKEN_DEPLOYER, deposits.0, deposits.1).await.unwrap();
    token
}

async fn pool_with_toll(base: &Base, bps: i128) -> Address {
    let (chain, token) = (base.devnet.chain(), base.devnet.token("no-pool"));
    let arguments = (V4_POOL_MANAGER, token, bps).abi_encode();
    chain.deploy_at(TOLL_HOOK, "TollHook", TOKEN_DEPLOYER, &arguments).await.unwrap();
    pool_against(base, Venue::UniswapV4Hooked { fee: 3_000, tick_spacing: 60, hook: TOLL_HOOK }, ETHER).await
}

async fn vet_id(base: &Base, id: B256) -> Result<Report, VetError> {
    safety::vet(&base.rpc(), Subject::PoolId(id), Options::default(), |_| {}).await
}

/// The report, and the round trips until the sale was known.
async fn vet_counted(base: &Base, token: Address) -> (Report, u64) {
    // Without a delay, one of two requests sent together can end before the other begins.
    let proxy =
        base.devnet.proxy(Policy { delay: Duration::from_millis(200), ..Policy::base_public() }).await;
    let mut round_trips = None;
    let progress = |report: &Report| {
        if check(report, "sell").status != Status::Pending {
            round_trips.get_or_insert(proxy.stats().round_trips);
        }
    };
    let report =
        safety::vet(&rpc(&[proxy.url()]), Subject::Address(token), Options::default(), progress).await;
    (report.unwrap(), round_trips.unwrap())
}

#[tokio::test]
async fn a_swap_pays_its_recipient_and_holds_its_minimum_and_deadline() {
    let base = Base::start().await;
    let (chain, rpc) = (base.devnet.chain(), base.rpc());
    let (payer, recipient, amount_in) =
        (Address::repeat_byte(0x71), Address::repeat_byte(0x72), units(10, 18));
    for key in ["honest-v4", "honest-v4-weth", "honest-slipstream", "honest-aero-cl", "honest-aero-basic"] {
        let (token, pinned) = (base.devnet.token(key), rpc.pin(None).await.unwrap());
        let survey = pinned.settle(|reads| Survey::read(reads, Subject::Address(token))).await.unwrap();
        let pool = survey.unwrap().markets.remove(0).pool;
        let send = async |tx: Tx| chain.send(payer, tx.to.unwrap(), tx.value, tx.data).await;
        let held = async || match pool.base {
            ETHER => chain.request("eth_getBalance", json!([recipient, "latest"])).await.unwrap(),
            base => chain.balance_of(base, recipient).await.unwrap(),
        };
        chain.fund(token, payer, amount_in).await.unwrap();
        for approval in pool.venue.approvals(token, amount_in) {
            send(approval).await.unwrap();
        }

        let (before, min_out) = (held().await, units(1, 14));
        let swap =
            Swap { token_in: token, token_out: pool.base, amount_in, min_out, recipient, deadline: u64::MAX };
        assert!(send(pool.swap(&Swap { min_out: units(1, 18), ..swap })).await.is_err(), "{key}");
        assert!(send(pool.swap(&Swap { deadline: 1, ..swap })).await.is_err(), "{key}");
        send(pool.swap(&swap)).await.unwrap();
        assert!(held().await >= before + min_out, "{key}");
    }
}

#[tokio::test]
async fn every_kind_of_pool_is_found_measured_and_traded_in_few_round_trips() {
    let base = Base::start().await;
    for (key, venue, paired_with, dollars, fee_bps, most_round_trips) in [
        ("honest", "Uniswap V2", "WETH", "300000", 30, 5),
        ("usdc-paired", "Uniswap V2", "USDC", "250000", 30, 5),
        ("honest-v4", "Uniswap V4", "ETH", "360000", 30, 5),
        ("honest-v4-weth", "Uniswap V4", "WETH", "210000", 30, 5),
        ("honest-slipstream", "Slipstream", "WETH", "270000", 30, 5),
        ("honest-aero-cl", "Aero CL", "WETH", "330000", 30, 5),
        ("honest-aero-basic", "Aero", "WETH", "195000", 30, 5),
        // A launch pool holds only what its one buyer paid in, less fees.
        ("clanker", "Uniswap V4", "WETH", "59300", 120, 5),
        ("zora-creator", "Uniswap V4", "ZORA", "49500", 100, 6),
        ("zora-post", "Uniswap V4", "INKWELL", "10400", 100, 7),
    ] {
        let (report, round_trips) = vet_counted(&base, base.devnet.token(key)).await;
        let pool = &report.pools[0];
        assert_eq!((&*pool.venue, &*pool.paired_with, &*depth(&report)), (venue, paired_with, dollars));
        assert_sells_untaxed(&report, fee_bps);
        assert!(round_trips <= most_round_trips, "{key}: {round_trips}");
    }
}

#[tokio::test]
async fn a_pool_id_stands_for_its_token() {
    let base = Base::start().await;
    for (key, hook) in [("honest-v4", None), ("clanker", Some(CLANKER_HOOK))] {
        let pool = base.vet(key).await.pools.remove(0);
        assert_eq!((pool.address, pool.hook), (V4_POOL_MANAGER, hook));
        assert_eq!(vet_id(&base, pool.id.unwrap()).await.unwrap().token.address, base.devnet.token(key));
    }
    let unknown = B256::repeat_byte(7);
    assert_eq!(vet_id(&base, unknown).await, Err(LookupError::UnknownPool(unknown).into()));
}

#[tokio::test]
async fn a_launch_fee_is_neither_a_tax_nor_a_scam() {
    let base = Base::start().await;
    let chain = base.devnet.chain();
    let coin = chain.launch(&FRESH_CLANKER, TOKEN_DEPLOYER).await.unwrap();
    let (report, round_trips) = vet_counted(&base, coin).await;
    assert!(round_trips <= 9, "{round_trips}");
    assert_ne!(report.verdict, Verdict::Scam, "{report:#?}");
    assert_eq!([report.buy_tax_bps, report.sell_tax_bps], [Some(0); 2]);
    assert!(kinds(&report).contains(&FindingKind::PoolFee), "{report:#?}");
    assert!(report.pools[0].depth_usd.unwrap() < Figure::ONE, "nobody has paid in yet");

    // The pool now stores a launch fee, and keeps it until the next swap.
    chain.fund(WETH, TOKEN_DEPLOYER, units(10, 18)).await.unwrap();
    chain.buy_launched(&FRESH_CLANKER, coin, TOKEN_DEPLOYER, units(10, 18)).await.unwrap();
    chain.warp(120).await.unwrap();
    let report = vet(&base.rpc(), coin).await.unwrap();
    assert_sells_untaxed(&report, 120);
    assert_eq!(report.pools[0].fee_bps, 120);
    assert!(!kinds(&report).contains(&FindingKind::PoolFee), "{report:#?}");
}

#[tokio::test]
async fn a_launch_pools_depth_is_what_was_paid_in_whichever_currency_comes_first() {
    let base = Base::start().await;
    let chain = base.devnet.chain();
    let mut orders = Vec::new();
    for paired in [base.devnet.token("honest-aero-cl"), base.devnet.token("honest-aero-basic")] {
        for pad in [Launchpad::Clanker, Launchpad::Zora] {
            let launch = Launch { pad, paired, tick: -100_000, ..FRESH_CLANKER };
            let coin = chain.launch(&launch, TOKEN_DEPLOYER).await.unwrap();
            chain.warp(120).await.unwrap();
            chain.buy_launched(&launch, coin, TOKEN_DEPLOYER, units(100_000, 18)).await.unwrap();
            let report = vet(&base.rpc(), coin).await.unwrap();
            let held = check(&report, "pools").evidence.iter().find(|fact| fact.label == "It holds").unwrap();
            let after_fees = if pad == Launchpad::Clanker { "98,80" } else { "99,000" };
            assert!(held.value.starts_with(after_fees), "{pad:?}: {}", held.value);
            assert_eq!(report.sell_tax_bps, Some(0));
            orders.push((pad, coin < paired));
        }
    }
    assert!(orders.contains(&(Launchpad::Zora, true)) && orders.contains(&(Launchpad::Zora, false)));
}

#[tokio::test]
async fn an_unknown_hook_is_found_from_logs_and_its_toll_is_no_tax() {
    let base = Base::start().await;
    let token = pool_with_toll(&base, 2_000).await;
    let without_logs = vet(&base.rpc(), token).await.unwrap();
    assert_eq!(without_logs.verdict, Verdict::Unknown);
    assert!(check(&without_logs, "pools").evidence[0].value.starts_with("Not sought"));

    let logs = base.devnet.proxy(Policy::public_node()).await;
    let with_logs = async || vet(&rpc(&[base.proxy.url(), logs.url()]), token).await.unwrap();
    let report = with_logs().await;
    assert_eq!((report.pools[0].hook, report.sell_tax_bps), (Some(TOLL_HOOK), Some(0)));
    let fee = report.findings.iter().find(|finding| finding.kind == FindingKind::PoolFee).unwrap();
    assert!(fee.summary.contains("20.24% on a sale"), "{}", fee.summary);

    base.devnet.chain().write(TOKEN_DEPLOYER, TOLL_HOOK, setTollCall { bps: 10_000 }).await.unwrap();
    let report = with_logs().await;
    assert_eq!(report.verdict, Verdict::Scam);
    assert!(report.findings[0].summary.contains("hook reverts with \"sales are closed\""), "{report:?}");
    assert_eq!(report.headline, "It can be bought but not sold.", "a contract cannot write the headline");
}

#[tokio::test]
async fn a_pasted_id_reaches_an_unknown_hook_without_logs() {
    let base = Base::start().await;
    let token = pool_with_toll(&base, 0).await;
    let report = vet_id(&base, key(ETHER, token, 60, TOLL_HOOK).id()).await.unwrap();
    assert_eq!((report.token.address, &*depth(&report)), (token, "30000"));
    assert_sells_untaxed(&report, 30);
}

fn key(currency0: Address, currency1: Address, spacing: i32, hooks: Address) -> PoolKey {
    PoolKey { currency0, currency1, fee: U24::from(3_000), tickSpacing: I24::unchecked_from(spacing), hooks }
}

#[tokio::test]
async fn a_key_that_a_token_makes_up_gives_it_no_pool() {
    let base = Base::start().await;
    let (liar, none) = (Address::repeat_byte(0x99), Address::ZERO);
    for claim in [
        key(ETHER, base.devnet.token("honest-v4"), 60, none),
        key(liar, liar, 60, none),
        key(WETH, liar, 0, TOLL_HOOK),
        key(WETH, liar, -8_388_608, TOLL_HOOK),
        key(WETH, liar, 32_767, TOLL_HOOK),
        key(Address::repeat_byte(0x98), liar, 1, TOLL_HOOK),
    ] {
        // Answers every call with the 160 bytes that follow its code.
        let code = [&hex!("60a0 600a 5f 39 60a0 5f f3")[..], &claim.abi_encode()].concat();
        base.devnet.chain().set_code(liar, code).await.unwrap();
        let report = vet(&base.rpc(), liar).await.unwrap();
        assert_eq!((report.verdict, report.pools.len()), (Verdict::Unknown, 0), "{claim:?}");
    }
}

#[tokio::test]
async fn a_pool_is_no_deeper_than_the_one_that_backs_it() {
    let base = Base::start().await;
    let chain = base.devnet.chain();
    let paired = pool_against(&base, V4, ETHER).await;
    let launch = Launch { pad: Launchpad::Zora, paired, tick: 0, ..FRESH_CLANKER };
    let coin = chain.launch(&launch, TOKEN_DEPLOYER).await.unwrap();
    chain.warp(10).await.unwrap();
    // $15 million at the backing coin's price, of which its own pool could pay $30,000.
    chain.buy_launched(&launch, coin, TOKEN_DEPLOYER, units(500_000_000, 18)).await.unwrap();
    let report = vet(&base.rpc(), coin).await.unwrap();
    assert_eq!(depth(&report), "30000");
    assert_sells_untaxed(&report, 100);
}

#[tokio::test]
async fn a_tax_on_v4_is_told_from_the_fees_of_pool_and_hook() {
    let base = Base::start().await;
    let chain = base.devnet.chain();
    let arguments = ("Levy", "LEVY", 18u16, units(1_000_000, 18), V4_POOL_MANAGER).abi_encode_params();
    let token = chain.deploy("PoolTaxToken", TOKEN_DEPLOYER, &arguments).await.unwrap();
    let hook = (V4_POOL_MANAGER, token, 1_000).abi_encode();
    chain.deploy_at(TOLL_HOOK, "TollHook", TOKEN_DEPLOYER, &hook).await.unwrap();
    let venue = Venue::UniswapV4Hooked { fee: 3_000, tick_spacing: 60, hook: TOLL_HOOK };
    chain
        .add_liquidity(venue, TOKEN_DEPLOYER, (token, units(1_000, 18)), (ETHER, units(10, 18)))
        .await
        .unwrap();

    let report = vet_id(&base, key(ETHER, token, 60, TOLL_HOOK).id()).await.unwrap();
    assert_eq!([report.buy_tax_bps, report.sell_tax_bps], [Some(500); 2], "{report:#?}");
    let fee = check(&report, "sell").evidence.iter().find(|fact| fact.label == "Pool's fee").unwrap();
    assert_eq!(fee.value, "10.27%");
}

#[tokio::test]
async fn an_aero_pool_gets_the_spare_gas_that_it_asks_for() {
    let base = Base::start().await;
    let demand = setModuleGasLimitCall { limit: U256::from(2_000_000) };
    base.devnet.chain().write(GOVERNOR, AERO_VOLATILE_FACTORY, demand).await.unwrap();
    assert_sells_untaxed(&base.vet("honest-aero-basic").await, 30);
}

#[tokio::test]
async fn an_aero_stable_pool_is_priced_on_its_own_curve() {
    let base = Base::start().await;
    let deposits = ((base.devnet.token("no-pool"), units(110_000, 18)), (USDC, units(100_000, 6)));
    let venue = Venue::Aero { stable: true };
    base.devnet.chain().add_liquidity(venue, TOKEN_DEPLOYER, deposits.0, deposits.1).await.unwrap();
    let report = base.vet("no-pool").await;
    assert_sells_untaxed(&report, 5);
    assert_eq!(report.price.unwrap().usd.significant(3).to_string(), "1");
}

#[tokio::test]
async fn a_tick_spacing_added_later_is_read_from_the_factory() {
    let base = Base::start().await;
    let tier = enableTickSpacingCall { spacing: I24::unchecked_from(500), fee: U24::from(7_000) };
    base.devnet.chain().write(GOVERNOR, SLIPSTREAM_FACTORY, tier).await.unwrap();
    pool_against(&base, Venue::Slipstream { tick_spacing: 500 }, WETH).await;
    assert_sells_untaxed(&base.vet("no-pool").await, 70);
}
