use std::time::Duration;

use alloy::primitives::{Address, U256};
use capo_core::{
    chain::{Call, ChainError, LogFilter},
    safety::{self, Options, Verdict, VetError},
    token::Subject,
};
use capo_devnet::{Devnet, Fault, Lag, Logs, Overrides, Policy, RateLimit, Schedule, addresses::WETH};
use serde_json::{Value, json};

use crate::support::{Base, dead_url, rpc, vet};

#[tokio::test]
async fn a_batch_limit_is_learned_once() {
    let base = Base::behind_proxy(Devnet::bare().await.unwrap()).await;
    let rpc = base.rpc();
    let tag = |index: usize| format!("{:#x}", index % 30);
    // A few calls go in tens from the start. Many try larger batches, until those are refused.
    for (count, expected_requests) in [(29, 3), (100, 12), (100, 10)] {
        let calls: Vec<Call> =
            (0..count).map(|index| Call::new("eth_getBlockByNumber", json!([tag(index), false]))).collect();
        base.proxy.reset_stats();
        for (index, reply) in rpc.send(&calls).await.into_iter().enumerate() {
            assert_eq!(reply.decode::<Value>().unwrap()["number"], tag(index));
        }
        assert_eq!(base.proxy.stats().requests, expected_requests);
    }
}

#[tokio::test]
async fn the_report_is_the_same_through_every_kind_of_endpoint() {
    let base = Base::start().await;
    let expected = base.vet("tax5").await;
    let public = Policy::base_public;
    let faulty = |fault| Policy { faults: vec![(fault, Schedule::EveryNth(3))], ..public() };
    let throttled = Some(RateLimit { calls: 12, window: Duration::from_millis(200) });
    for policy in [
        Policy { overrides: Overrides::Refused, access_lists: false, ..public() },
        Policy { overrides: Overrides::Ignored, ..public() },
        Policy { max_batch: Some(1), ..public() },
        Policy { rate_limit: throttled, overrides: Overrides::Refused, ..public() },
        Policy { lag: Some(Lag { blocks: 20, when: Schedule::EveryNth(3) }), ..public() },
        faulty(Fault::ServerError),
        faulty(Fault::Garbage),
        faulty(Fault::Disconnect),
        faulty(Fault::Throttle),
        faulty(Fault::ShuffledBatch),
    ] {
        base.proxy.set_policy(policy.clone());
        let options = Options { block: Some(expected.block.number), ..Options::default() };
        let report =
            safety::vet(&base.rpc(), Subject::Address(expected.token.address), options, |_| {}).await;
        assert_eq!(report.as_ref(), Ok(&expected), "{policy:?}");
    }
}

#[tokio::test]
async fn a_dead_endpoint_gives_way_to_the_next() {
    let base = Base::start().await;
    let broken = Policy { faults: vec![(Fault::BadGateway, Schedule::Always)], ..Policy::base_public() };
    let broken = base.devnet.proxy(broken).await;
    let report =
        vet(&rpc(&[&dead_url(), broken.url(), base.proxy.url()]), base.devnet.token("honeypot")).await;
    assert_eq!(report.unwrap().verdict, Verdict::Scam);
}

#[tokio::test]
async fn an_endpoint_that_fails_midway_gives_no_verdict() {
    let base = Base::start().await;
    let dying = Policy { faults: vec![(Fault::Disconnect, Schedule::Always)], ..Policy::base_public() };
    let subject = Subject::Address(base.devnet.token("honest"));
    let report =
        safety::vet(&base.rpc(), subject, Options::default(), |_| base.proxy.set_policy(dying.clone())).await;
    let report = report.unwrap();
    assert_eq!((report.verdict, report.sell_tax_bps), (Verdict::Unknown, None));
    assert!(report.headline.contains("could not be reached"), "{}", report.headline);
}

#[tokio::test]
async fn another_chain_is_refused_unless_it_has_bases_addresses() {
    let (other, base) = (Devnet::bare().await.unwrap(), Base::start().await);
    other.chain().rpc("anvil_setChainId", json!([1])).await.unwrap();
    let refusal = vet(&rpc(&[other.anvil_url()]), base.devnet.token("usdc")).await.unwrap_err();
    assert!(
        matches!(refusal, VetError::Chain(ChainError::WrongChain { found: 1, expected: 8453, .. })),
        "{refusal}"
    );

    base.devnet.chain().rpc("anvil_setChainId", json!([777])).await.unwrap();
    assert_eq!(base.vet("honeypot").await.chain_id, 777);
}

#[tokio::test]
async fn a_fallback_on_another_chain_is_never_believed() {
    let (other, base) =
        (Devnet::bare().await.unwrap(), Base::behind_proxy(Devnet::bare().await.unwrap()).await);
    other.chain().rpc("anvil_setChainId", json!([1])).await.unwrap();
    let rpc = rpc(&[base.proxy.url(), other.anvil_url()]);
    rpc.pin(None).await.unwrap();
    // Base's endpoint refuses logs, so only the fallback could answer.
    let logs = rpc.request::<Value>("eth_getLogs", json!([{}])).await;
    assert!(matches!(logs, Err(ChainError::WrongChain { found: 1, expected: 31337, .. })), "{logs:?}");
}

#[tokio::test]
async fn logs_come_from_the_endpoint_that_serves_them_in_ranges_that_it_allows() {
    let base = Base::start().await;
    let narrow =
        base.devnet.proxy(Policy { logs: Logs::Served { max_range: 4 }, ..Policy::public_node() }).await;
    base.devnet.chain().fund(WETH, Address::repeat_byte(0x11), U256::ONE).await.unwrap();
    let filter = LogFilter { address: WETH, topics: Vec::new() };

    let both = rpc(&[base.proxy.url(), narrow.url()]);
    let chain = both.pin(None).await.unwrap();
    let window = chain.logs(&filter).await.unwrap();
    assert_eq!((window.logs.len(), window.from_block), (1, chain.block().number - 19));

    let refusal = base.rpc().pin(None).await.unwrap().logs(&filter).await;
    assert!(matches!(refusal, Err(ChainError::Refused { method: "eth_getLogs", .. })), "{refusal:?}");
}
