//! What both databases must do alike.

use std::time::Duration;

use alloy::primitives::Address;
use capo::{
    config::Spend,
    journal::{Delivered, Denial, Hire, Journal, Location, Record, Stage},
    usdc::Usdc,
};
use futures::future::join_all;

use super::rig::Postgres;

async fn purchase(journal: &Journal, id: &str) -> Record {
    let hire = Hire::new("agent", vec!["service".into()], "{}".into(), Duration::from_mins(5));
    journal.add_hire(&hire).await.unwrap();
    let record = Record::new(id.into(), "agent", Address::ZERO, "service", Stage::Negotiating);
    Record { hire: Some(hire.id), escrow: Usdc::cents(98), gas: Usdc::cents(2), ..record }
}

async fn keeps_its_promises(location: Location) {
    let (journal, other) = tokio::try_join!(Journal::open(&location), Journal::open(&location)).unwrap();
    let caps = Spend { daily: Usdc::cents(1_000), ..Spend::default() };

    // Two processes race for ten dollars with thirty purchases of one.
    let racing = (0..30).map(async |index| {
        let journal = [&journal, &other][index % 2];
        let record = purchase(journal, &index.to_string()).await;
        journal.reserve(&record, &caps).await.unwrap().map(|()| record).ok()
    });
    let reserved = Vec::from_iter(join_all(racing).await.into_iter().flatten());
    assert_eq!(reserved.len(), 10);

    let paying = Record { stage: Stage::Paying, sends: 1, ..reserved[0].clone() };
    assert_eq!(journal.reserve(&paying, &caps).await.unwrap(), Ok(()));
    journal.save(&reserved[0]).await.unwrap();
    assert!(journal.save(&Record { id: "twin".into(), ..paying.clone() }).await.is_err());
    assert!(!journal.cancel_hire(paying.hire.as_ref().unwrap()).await.unwrap());
    assert!(journal.cancel_hire(reserved[1].hire.as_ref().unwrap()).await.unwrap());
    assert_eq!(journal.reserve(&reserved[1], &caps).await.unwrap(), Err(Denial::TooLate));

    let delivery = Some(Delivered { text: "'); DROP TABLE deals; --\0 你好".into(), integrity: None });
    journal
        .save(&Record {
            stage: Stage::Completed,
            delivery: delivery.clone(),
            needs_person: true,
            ..paying.clone()
        })
        .await
        .unwrap();
    assert_eq!(other.deal(&paying.id).await.unwrap().unwrap().delivery, delivery);
    assert_eq!(other.find(&paying.hire.unwrap()[..20]).await.unwrap()[0].record.id, paying.id);
    let overview = other.overview(3).await.unwrap();
    assert_eq!((overview.totals.open_orders, overview.orders.len(), overview.needs_person.len()), (9, 3, 1));
    other.dismiss(&paying.id).await.unwrap();
    assert!(journal.troubled().await.unwrap().is_empty());

    journal.add_wallet("agent", Address::ZERO).await.unwrap();
    assert_eq!(journal.reconcile(Address::ZERO, 5, Usdc(5_000_000_000)).await.unwrap(), Usdc::ZERO);
    assert_eq!(other.reconcile(Address::ZERO, 6, Usdc(9_000_000_007)).await.unwrap(), Usdc(4_000_000_007));

    assert!(!other.is_locked("agent").await.unwrap());
    let lock = journal.try_lock("agent").await.unwrap();
    assert!(lock.is_some() && other.try_lock("agent").await.unwrap().is_none());
    assert!(other.is_locked("agent").await.unwrap());
}

#[tokio::test]
async fn sqlite_keeps_the_journals_promises() {
    let folder = tempfile::TempDir::new().unwrap();
    keeps_its_promises(Location::new("my books #1 100%?.db", folder.path())).await;
    assert!(folder.path().join("my books #1 100%?.db").is_file());
}

#[tokio::test]
async fn postgresql_keeps_the_journals_promises() {
    if let Some(postgres) = Postgres::start().await {
        keeps_its_promises(Location::Postgres(postgres.url.clone())).await;
    }
}

/// Stored journals carry their checksums, and refuse to open if one differs.
#[test]
fn no_migration_is_ever_edited() {
    let migrations = [
        include_str!("../../../src/journal/0001_start.sql"),
        include_str!("../../../src/journal/0002_index.sql"),
    ];
    let hashes = migrations.map(|sql| format!("{:#}", alloy::primitives::keccak256(sql)));
    assert_eq!(hashes, ["0x9c26…245f", "0x3d74…1446"]);
}
