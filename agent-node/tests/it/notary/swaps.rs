use alloy::{
    primitives::{Address, B256, address},
    sol_types::SolValue,
};
use capo::host::NativeHost;
use capo_core::{
    chain::Rpc,
    notary::{self, Attestation, DifferenceKind, Verdict, Witness},
    report,
    safety::Status::{Fail, Pass, Unknown, Warn},
    token::{ETHER, erc20},
    venue::{self, PoolKey, Swap},
};
use capo_devnet::{Venue, addresses::*};
use serde_json::{Value, json};

use super::{attest, market::*, statuses};
use crate::{
    cli::capo,
    support::{Base, rpc, units},
    swap::wallet::Wallet,
};

async fn still() -> Base {
    let base = Base::start().await;
    base.devnet.stop_heartbeat();
    base
}

/// Swaps as the app does, and holds the attestation against what the wallet's balances did.
async fn swapped(wallet: &Wallet<'_>, amount: &str, from: Address, to: Address) -> Attestation {
    let quote = wallet.swap(amount, from, to).await;
    let block: Value =
        wallet.base.devnet.chain().rpc("eth_getBlockByNumber", json!(["latest", false])).await.unwrap();
    let hash: B256 = serde_json::from_value(block["transactions"][0].clone()).unwrap();
    let attestation = attest(wallet.base.proxy.url(), hash).await;
    let fills: Vec<_> = attestation
        .fills
        .iter()
        .map(|fill| (fill.trader, fill.token_in, fill.amount_in, fill.token_out, fill.amount_out))
        .collect();
    assert_eq!(
        fills,
        [(wallet.address, from, Some(quote.amount_in), to, Some(quote.amount_out))],
        "{attestation:#?}"
    );
    attestation
}

#[tokio::test]
async fn capos_own_swaps_pass_on_every_venue() {
    let base = still().await;
    let wallet = Wallet::with_ether(&base, 500).await;
    let keys = [
        "honest",
        "honest-v3",
        "honest-aero",
        "honest-v4",
        "honest-v4-weth",
        "honest-slipstream",
        "honest-aero-cl",
        "honest-aero-basic",
    ];
    for key in keys.into_iter().chain(["clanker", "zora-post", "usdc-paired", "tax5", "usdc"]) {
        let token = base.devnet.token(key);
        let (bought, sold) =
            (swapped(&wallet, "0.1", ETHER, token).await, swapped(&wallet, "20", token, ETHER).await);
        assert_eq!([bought.verdict, sold.verdict], [Verdict::Pass; 2], "{key}: {bought:#?} {sold:#?}");
        assert!(sold.fills[0].witnesses.contains(&Witness::EtherBalance), "{key}");
        let is_taxed = |attestation: &Attestation| {
            attestation.fills[0].differences.iter().any(|found| {
                matches!(found.kind, DifferenceKind::Tax | DifferenceKind::TaxOrFee) && found.share_bps == 500
            })
        };
        assert_eq!([is_taxed(&bought), is_taxed(&sold)], [key == "tax5"; 2], "{key}: {sold:#?}");
    }
    let split = swapped(&wallet, "100", ETHER, USDC).await;
    assert!(split.fills[0].route.len() > 1 && statuses(&split)[..2] == [Pass; 2], "{split:#?}");
}

#[tokio::test]
async fn a_hook_explains_what_it_takes() {
    const HOOK: Address = address!("0x7011000000000000000000000000000000000044");
    let base = still().await;
    let (wallet, chain, token) =
        (Wallet::with_ether(&base, 5).await, base.devnet.chain(), base.devnet.token("no-pool"));
    chain
        .deploy_at(HOOK, "TollHook", TOKEN_DEPLOYER, &(V4_POOL_MANAGER, token, 300).abi_encode())
        .await
        .unwrap();
    let venue = Venue::UniswapV4Hooked { fee: 3_000, tick_spacing: 60, hook: HOOK };
    chain
        .add_liquidity(venue, TOKEN_DEPLOYER, (token, units(1_000_000, 18)), (WETH, units(10, 18)))
        .await
        .unwrap();
    wallet.fund(token, units(1_000, 18)).await;

    let key = PoolKey {
        currency0: token.min(WETH),
        currency1: token.max(WETH),
        fee: "3000".parse().unwrap(),
        tickSpacing: "60".parse().unwrap(),
        hooks: HOOK,
    };
    let rpc = base.rpc();
    let pools =
        rpc.pin(None).await.unwrap().settle(|reads| venue::pools(reads, token, WETH, &[key])).await.unwrap();
    let (amount_in, recipient) = (units(1_000, 18), wallet.address);
    let swap = Swap {
        token_in: token,
        token_out: WETH,
        amount_in,
        min_out: units(0, 0),
        recipient,
        deadline: u64::MAX,
    };
    let mut hash = B256::ZERO;
    for tx in pools[0].venue.approvals(token, amount_in).into_iter().chain([pools[0].swap(&swap)]) {
        hash = chain.send(recipient, tx.to.unwrap(), tx.value, tx.data).await.unwrap().transaction_hash;
    }
    let attestation = attest(base.proxy.url(), hash).await;
    let taken = &attestation.fills[0].differences[0];
    assert_eq!(
        (attestation.verdict, taken.kind, taken.share_bps),
        (Verdict::Pass, DifferenceKind::Hook, 300)
    );
    assert_eq!(attestation.pools[0].hook, Some(HOOK));
}

#[tokio::test]
async fn the_rate_is_scored_as_of_its_block() {
    let market = Market::open().await;
    let (chain, order) = (market.0.devnet.chain(), (ALICE, units(1, 18), WETH, USDC));
    let fair = market.block(&[order]).await[0];
    market.pause().await;
    let before = attest(market.url(), fair).await;
    assert_eq!((statuses(&before), before.deviation_bps(&before.fills[0])), (vec![Pass; 4], Some(-40)));

    for (dollars, age, status, verdict) in [
        (3_060, 0, Warn, Verdict::Inconclusive),
        (3_300, 0, Fail, Verdict::Fail),
        (3_300, 9_000, Unknown, Verdict::Inconclusive),
    ] {
        chain.set_feed(ETH_USD_FEED, dollars * 100_000_000, age).await.unwrap();
        let later = attest(market.url(), market.block(&[order]).await[0]).await;
        assert_eq!((statuses(&later)[2], later.verdict), (status, verdict));
    }
    assert_eq!(attest(market.url(), fair).await, before);
}

#[tokio::test]
async fn a_pool_of_an_unknown_factory_gives_a_fill_and_no_pass() {
    let market = Market::open().await;
    let hash = market.block(&[(ALICE, units(1, 18), WETH, USDC)]).await[0];
    let mut network = rpc(&[market.url()]).network().clone();
    network.venues.retain(|venue| venue.name() != "Uniswap V2");
    let rpc = Rpc::new(NativeHost::new().unwrap(), &network).unwrap();
    let attestation = notary::attest(&rpc, hash).await.unwrap();
    assert_eq!(
        (statuses(&attestation), attestation.verdict),
        (vec![Pass, Warn, Pass, Pass], Verdict::Inconclusive)
    );
    assert_eq!(attestation.pools[0].verified, Some(false));
}

#[tokio::test]
async fn a_tokens_symbol_stays_text_in_every_form() {
    let market = Market::open().await;
    let chain = market.0.devnet.chain();
    let arguments = ("Evil", "[a](//x.io)<b>\n#\u{1b}[2J", 18u16, units(1_000_000, 18)).abi_encode_params();
    let token = chain.deploy("PlainToken", TOKEN_DEPLOYER, &arguments).await.unwrap();
    chain
        .add_liquidity(Venue::UniswapV2, TOKEN_DEPLOYER, (token, units(1_000, 18)), (WETH, units(10, 18)))
        .await
        .unwrap();
    let hash = market.block(&[(ALICE, units(1, 17), WETH, token)]).await[0];

    let markdown = capo(market.url(), &["attest", &hash.to_string(), "--markdown"]).await.stdout;
    assert_eq!(markdown.trim_end(), report::markdown(&attest(market.url(), hash).await));
    assert!(
        markdown.contains(r"\[a\](//x.")
            && !markdown.contains(['<', '\u{1b}'])
            && !markdown.contains("basescan"),
        "{markdown}"
    );
    let claims: Vec<&str> = markdown.lines().filter(|line| line.starts_with("- ")).collect();
    assert!(
        claims.len() > 7
            && claims.iter().all(|claim| claim.contains("](/tx/0x") || claim.contains("](/block/")),
        "{markdown}"
    );
    let text = capo(market.url(), &["attest", &hash.to_string()]).await.stdout;
    assert!(text.starts_with("PASS\n") && text.contains("0.1 WETH") && !text.contains('\u{1b}'), "{text}");
}

#[tokio::test]
async fn a_transfer_is_an_answer_with_no_fills_and_a_bad_hash_is_bad_input() {
    let market = Market::open().await;
    let sent = market
        .0
        .devnet
        .chain()
        .write(ALICE, USDC, erc20::transferCall { to: BOB, amount: units(1, 6) })
        .await
        .unwrap();
    let output = capo(market.url(), &["attest", &sent.transaction_hash.to_string(), "--json"]).await;
    assert_eq!(
        (output.code, &output.json()["fills"], &output.json()["verdict"]),
        (0, &json!([]), &json!("inconclusive"))
    );
    assert_eq!(capo(market.url(), &["attest", &USDC.to_string()]).await.code, 2);
}
