use std::process::Stdio;

use alloy::primitives::{B256, LogData};
use capo::journal::{Journal, Location};
use capo_devnet::archive::{Archive, BLOCKS_A_SECOND, Fate, Limits, Provider};
use serde_json::json;

use super::{CLEARED, DEPLOYED_AT, Desk, agent, archive, story};
use crate::node::rig::{Postgres, until};

fn busy(logs: usize) -> Archive {
    archive(|history| history.trade(40, logs, 3))
}

/// What a new index makes of the chain as it is now, with an endpoint that has no fault.
async fn truth(archive: &Archive) -> serde_json::Value {
    archive.set_limits(Limits::default());
    let market = Desk::new(archive).market().await;
    assert_eq!(
        (&market["logs"], &market["totals"]["orders"]),
        (&json!(archive.history(|it| it.logs)), &json!(archive.history(|it| it.orders)))
    );
    market
}

#[tokio::test]
async fn every_kind_of_endpoint_gives_the_same_index_in_few_requests() {
    let archive = busy(3_000);
    let (expected, blocks) = (truth(&archive).await, archive.history(|history| history.head) - DEPLOYED_AT);
    let only = |provider| Limits { provider, ..Limits::default() };
    let cases = [
        (only(Provider::PublicNode { range: 2_000 }), blocks / 2_000),
        (only(Provider::Alchemy { range: 10 }), blocks / 10),
        (only(Provider::Drpc), blocks / 24),
        (only(Provider::Infura), 0),
        (only(Provider::Reth { results: 200 }), 100),
        (Limits { throttles_every: Some(5), ..only(Provider::PublicNode { range: 500 }) }, blocks / 50),
        (Limits { no_log_times: true, ..Limits::default() }, 200),
        (Limits { no_old_state: true, ..only(Provider::Reth { results: 20_000 }) }, 0),
    ];
    for (limits, needed) in cases {
        archive.set_limits(limits.clone());
        archive.take_requests();
        assert_eq!(Desk::new(&archive).market().await, expected, "{limits:?}");
        let requests = archive.take_requests();
        assert!(requests <= needed + 60, "{requests} requests with {limits:?}");
    }
}

#[tokio::test]
async fn it_starts_at_the_block_of_the_deployment_or_the_one_configured() {
    let archive = busy(100);
    let desk = Desk::new(&archive);
    assert_eq!(desk.ask(&[]).await["freshness"]["fromBlock"], DEPLOYED_AT);
    desk.configure(archive.url(), &format!("index.from_block = {}", archive.history(|history| history.head)));
    let late = desk.ask(&[]).await;
    assert_eq!(late["totals"]["orders"], 0);
}

#[tokio::test]
async fn an_endpoint_that_refuses_logs_is_named_with_the_fix_and_the_next_is_used() {
    let (refusing, serving) = (busy(100), busy(100));
    for provider in [Provider::BasePublic, Provider::PublicNodeWithoutArchive] {
        refusing.set_limits(Limits { provider, ..Limits::default() });
        let desk = Desk::new(&refusing);
        let output = desk.run(&[]).await;
        assert!(
            output.code == 1
                && output.stderr.contains("refuses the logs")
                && output.stderr.contains("`index.rpc_urls`"),
            "{}",
            output.stderr
        );
        desk.configure(
            refusing.url(),
            &format!("index.rpc_urls = ['{}', '{}']", refusing.url(), serving.url()),
        );
        assert_eq!(desk.market().await, truth(&serving).await);
    }
}

#[tokio::test]
async fn it_resumes_after_a_kill_and_says_how_far_it_is_until_then() {
    let archive = busy(6_000);
    let (desk, halfway) =
        (Desk::new(&archive), DEPLOYED_AT.midpoint(archive.history(|history| history.head)));
    archive.set_limits(Limits {
        provider: Provider::PublicNode { range: 500 },
        fails_from: Some(halfway),
        ..Limits::default()
    });
    let journal = Journal::open(&Location::new("capo.db", desk.folder.path())).await.unwrap();
    let mut first = desk.command(&[]).stdout(Stdio::null()).spawn().unwrap();
    until("it has read something", async || journal.cursor().await.unwrap()).await;
    first.kill().await.unwrap();

    let partial = desk.ask(&[]).await["freshness"].take();
    assert_eq!(partial["isCurrent"], false);
    assert!(
        partial["warnings"].to_string().contains("% of the blocks, so its figures are not whole"),
        "{partial}"
    );
    let expected = truth(&archive).await;
    assert_eq!(desk.market().await, expected);
}

async fn undoes_reorgs(postgres: Option<&Postgres>) {
    let archive = busy(600);
    let desk = Desk { database: postgres.map(|it| it.url.clone()), ..Desk::new(&archive) };
    desk.market().await;
    // Each takes back another number of an order's steps, and the last goes behind every checkpoint.
    for depth in [1, 151, 400, 520, 2_000] {
        archive.history(|history| history.tell(&story(1, 2, CLEARED)));
        desk.market().await;
        archive.history(|history| {
            history.reorganise(history.head + 1 - depth);
            history.tell(&story(3, 4, Fate::Rejected));
        });
        assert_eq!(desk.market().await, truth(&archive).await, "{depth} blocks");
        let wallet = agent(2).to_string();
        assert_eq!(desk.ask(&[&wallet]).await["orders"], Desk::new(&archive).ask(&[&wallet]).await["orders"]);
    }
}

#[tokio::test]
async fn a_reorg_of_any_depth_is_undone_on_sqlite() {
    undoes_reorgs(None).await;
}

#[tokio::test]
async fn a_reorg_of_any_depth_is_undone_on_postgresql() {
    if let Some(postgres) = Postgres::start().await {
        undoes_reorgs(Some(&postgres)).await;
    }
}

#[tokio::test]
async fn a_lagging_nodes_empty_reply_leaves_no_gap() {
    for splits_batches in [false, true] {
        let archive = busy(300);
        let desk = Desk::new(&archive);
        let before = desk.market().await;
        archive.history(|history| history.tell(&story(1, 2, Fate::Open)));
        archive.set_limits(Limits { lag: 200, splits_batches, ..Limits::default() });
        assert_eq!(desk.market().await, before);

        archive.history(|history| history.head += 300 * BLOCKS_A_SECOND);
        let expected = truth(&archive).await;
        assert_eq!(desk.market().await, expected, "split: {splits_batches}");
    }
}

#[tokio::test]
async fn logs_that_cannot_be_decoded_are_kept_and_reported_and_never_pass_for_an_empty_market() {
    let strange = LogData::new_unchecked(vec![B256::repeat_byte(7), B256::ZERO], vec![1, 2, 3].into());
    let archive = archive(|history| (0..3).for_each(|_| history.emit(strange.clone())));
    let desk = Desk::new(&archive);
    let text = desk.run(&[]).await.stdout;
    assert!(
        text.contains("this is not an empty market")
            && text.contains(&format!("{}  3 logs", B256::repeat_byte(7))),
        "{text}"
    );
    assert!(!text.contains("0 orders"), "{text}");

    archive.history(|history| history.tell(&story(1, 2, CLEARED)));
    let freshness = desk.ask(&[]).await["freshness"].take();
    assert_eq!(
        freshness["warnings"],
        json!(["3 logs of 9 could not be decoded, and no figure includes them."])
    );
    assert_eq!((&freshness["undecodedLogs"], &freshness["isCurrent"]), (&json!(3), &json!(true)));
}

#[tokio::test]
async fn an_endpoint_that_has_stopped_following_the_chain_is_passed_over() {
    let (frozen, live) = (busy(1_000), busy(1_000));
    frozen.history(|history| history.head -= 3_000);
    let desk = Desk::new(&frozen);
    desk.configure(frozen.url(), &format!("index.rpc_urls = ['{}', '{}']", frozen.url(), live.url()));
    assert_eq!(desk.market().await, truth(&live).await);
}
