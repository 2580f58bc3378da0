//! The Chainlink stand-ins: their answers, their history and their heartbeat.

use alloy::{
    primitives::{Address, aliases::I192},
    sol,
    sol_types::{SolCall, SolValue},
};

use crate::{Chain, Result, addresses::*, artifacts};

sol! {
    function publish(int192 answer);
    function publishAt(int192 answer, uint64 updatedAt);
    function refresh();
    function startPhase();
    function setStatus(bool up, uint64 changedAt);

    struct Call3 { address target; bool allowFailure; bytes callData; }
    function aggregate3(Call3[] calls);
}

struct Feed {
    address: Address,
    description: &'static str,
    decimals: u16,
    hundredths: i128,
}

const FEEDS: [Feed; 8] = [
    Feed { address: ETH_USD_FEED, description: "ETH / USD", decimals: 8, hundredths: 300_000 },
    Feed { address: CBBTC_USD_FEED, description: "cbBTC / USD", decimals: 8, hundredths: 9_000_000 },
    Feed { address: CBETH_USD_FEED, description: "CBETH / USD", decimals: 8, hundredths: 330_000 },
    Feed { address: WSTETH_ETH_FEED, description: "WSTETH / ETH", decimals: 18, hundredths: 120 },
    Feed { address: USDC_USD_FEED, description: "USDC / USD", decimals: 8, hundredths: 100 },
    Feed { address: USDT_USD_FEED, description: "USDT / USD", decimals: 8, hundredths: 100 },
    Feed { address: EURC_USD_FEED, description: "EURC / USD", decimals: 8, hundredths: 110 },
    Feed { address: DAI_USD_FEED, description: "DAI / USD", decimals: 8, hundredths: 100 },
];

const HOUR: u64 = 3_600;
/// How far each past hour's answer lies from the present one, oldest first. Each list is one phase.
const HISTORY_BPS: [[i128; 12]; 2] =
    [[-18, -12, -15, -6, 2, 9, 4, 13, 20, 16, 7, 11], [5, -3, -9, -14, -8, -1, 6, 12, 8, 3, -4, -2]];
const SEQUENCER_UPTIME: u64 = 30 * 24 * HOUR;

impl Chain {
    /// Publishes `answer`, dated `age` seconds before the latest block. An answer of age 0 is kept fresh
    /// from then on. An older one stays the latest until the next call.
    pub async fn set_feed(&self, feed: Address, answer: i128, age: u64) -> Result<()> {
        if age == 0 {
            return self.write(ORACLE, feed, publishCall { answer: int192(answer) }).await.map(drop);
        }
        self.set_feed_at(feed, answer, self.timestamp().await?.saturating_sub(age)).await
    }

    /// Publishes `answer` with any timestamp, zero and the future included. It is not refreshed.
    pub async fn set_feed_at(&self, feed: Address, answer: i128, timestamp: u64) -> Result<()> {
        self.write(ORACLE, feed, publishAtCall { answer: int192(answer), updatedAt: timestamp })
            .await
            .map(drop)
    }

    /// Reports the sequencer as up or down for the last `seconds`.
    pub async fn set_sequencer(&self, up: bool, seconds: u64) -> Result<()> {
        let changed_at = self.timestamp().await?.saturating_sub(seconds);
        self.write(ORACLE, SEQUENCER_FEED, setStatusCall { up, changedAt: changed_at }).await.map(drop)
    }

    pub(crate) async fn place_feeds(&self) -> Result<()> {
        let code = artifacts::own("PriceFeed")?;
        for feed in &FEEDS {
            let arguments = (feed.description, feed.decimals).abi_encode_params();
            self.place(feed.address, ORACLE, [code.as_slice(), &arguments].concat()).await?;
        }
        self.place(SEQUENCER_FEED, ORACLE, artifacts::own("SequencerFeed")?).await
    }

    /// Gives every feed a day of rounds that ends now. The cache cannot hold these: they would age.
    pub(crate) async fn start_feeds(&self) -> Result<()> {
        let now = self.timestamp().await?;
        let calls = FEEDS.iter().flat_map(|feed| feed.history(now)).collect();
        self.write(ORACLE, MULTICALL3, aggregate3Call { calls }).await?;
        self.set_sequencer(true, SEQUENCER_UPTIME).await
    }

    pub(crate) async fn refresh_feeds(&self) -> Result<()> {
        // A test may have replaced a feed's code, which must not stop the others.
        let calls = FEEDS.iter().map(|feed| Call3 { allowFailure: true, ..feed.call(refreshCall) }).collect();
        self.write(ORACLE, MULTICALL3, aggregate3Call { calls }).await.map(drop)
    }
}

impl Feed {
    fn history(&self, now: u64) -> Vec<Call3> {
        let answer = self.hundredths * 10_i128.pow(u32::from(self.decimals) - 2);
        let mut hours_ago = HISTORY_BPS.as_flattened().len() as u64;
        let mut calls = Vec::new();
        for (index, phase) in HISTORY_BPS.iter().enumerate() {
            if index > 0 {
                calls.push(self.call(startPhaseCall));
            }
            for bps in phase {
                let answer = int192(answer + answer * bps / 10_000);
                calls.push(self.call(publishAtCall { answer, updatedAt: now - hours_ago * HOUR }));
                hours_ago -= 1;
            }
        }
        calls.push(self.call(publishCall { answer: int192(answer) }));
        calls
    }

    fn call(&self, call: impl SolCall) -> Call3 {
        Call3 { target: self.address, allowFailure: false, callData: call.abi_encode().into() }
    }
}

fn int192(value: i128) -> I192 {
    I192::unchecked_from(value)
}
