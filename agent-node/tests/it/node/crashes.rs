use super::rig::{
    Postgres,
    faults::{self, Faults, Plan, SPEED},
    timings,
};

async fn short_run(seed: u64, postgres: Option<Postgres>) {
    let findings =
        faults::run(Plan { orders: 100, kills: 12, seed, timings: timings(SPEED), postgres }).await;
    assert_eq!(findings.faults, Faults::default(), "{findings:?}");
    assert!(findings.paid_sales >= 10 && findings.paid_hires >= 10, "{findings:?}");
}

#[tokio::test]
async fn no_fault_or_kill_costs_money_on_sqlite() {
    short_run(1, None).await;
}

#[tokio::test]
async fn no_fault_or_kill_costs_money_on_postgresql() {
    if let Some(postgres) = Postgres::start().await {
        short_run(2, Some(postgres)).await;
    }
}

#[tokio::test]
async fn a_node_stops_when_postgresql_takes_its_lock_away() {
    let mut rig = super::rig().await;
    rig.postgres = Postgres::start().await;
    if rig.postgres.is_some() {
        let mut node = rig.serve().await;
        super::rig::until("it runs", async || node.logged("the node is running").pop()).await;
        rig.postgres = None;
        assert_eq!(node.process.wait().await.unwrap().code(), Some(1));
        assert!(node.log().contains("lost its lock"), "{}", node.log());
    }
}
