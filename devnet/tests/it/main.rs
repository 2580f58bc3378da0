//! The devnet, tested as its clients use it.
#![expect(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

mod abi;
mod aero;
mod binary;
mod chain;
mod corpus;
mod feeds;
mod launchpads;
mod proxy;
mod tokens;
mod venues;

use std::time::Duration;

use alloy::primitives::{Address, U256};
use tokio::{
    net::TcpStream,
    time::{sleep, timeout},
};

const TRADER: Address = Address::repeat_byte(0x71);
const FRIEND: Address = Address::repeat_byte(0x72);
const NEVER: U256 = U256::MAX;

fn units(whole: u64, decimals: u32) -> U256 {
    U256::from(whole) * U256::from(10_u64.pow(decimals))
}

/// Waits for something that happens in the background. The limit only keeps a failure from hanging.
async fn eventually(condition: impl AsyncFn() -> bool) {
    let wait = async {
        while !condition().await {
            sleep(Duration::from_millis(50)).await;
        }
    };
    timeout(Duration::from_secs(120), wait).await.expect("the condition never held");
}

async fn until_closed(url: &str) {
    eventually(async || TcpStream::connect(url.trim_start_matches("http://")).await.is_err()).await;
}
