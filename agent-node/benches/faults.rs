//! The fault run at its full size. `CAPO_SEED` picks another, and `CAPO_FAULTS_ON_POSTGRES=1` the other database.

#![allow(clippy::unwrap_used)]

#[path = "../tests/it/node/rig/mod.rs"]
mod rig;

use std::env;

use rig::{
    Postgres,
    faults::{self, Plan, SPEED},
};

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let seed = env::var("CAPO_SEED").map_or(8453, |seed| seed.parse().unwrap());
    let postgres = match env::var_os("CAPO_FAULTS_ON_POSTGRES") {
        Some(_) => Some(Postgres::start().await.unwrap()),
        None => None,
    };
    let findings =
        faults::run(Plan { orders: 1_000, kills: 100, seed, timings: rig::timings(SPEED), postgres }).await;
    eprintln!("{findings:#?}");
    println!("{}", serde_json::json!(findings));
}
