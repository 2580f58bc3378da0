//! The Chainlink stand-ins: their answers, their history and their heartbeat.

use alloy::{
    primitives::{Address, I256, U256, aliases::I192, keccak256},
    sol,
    sol_types::{SolCall, SolValue},
};

use crate::{Chain, Result, Round, addresses::*, artifacts, rounds::Walk};

sol! {
    function publish(int192 answer);
    function publishAt(int192 answer, uint64 updatedAt);
    function refresh();
    function setHistory(address tape, uint256 firstWord, uint256[] rounds);
    function setStatus(bool up, uint64 changedAt);

    struct Call3 { address target; bool allowFailure; bytes callData; }
    function aggregate3(Call3[] calls);
}

struct Feed {
    address: Address,
    description: &'static str,
    decimals: u16,
    hundredths: i128,
    walk: Walk,
}

const FEEDS: [Feed; 8] = [
    feed(ETH_USD_FEED, "ETH / USD", 8, 300_000, Walk::ETHER),
    feed(CBBTC_USD_FEED, "cbBTC / USD", 8, 9_000_000, Walk::BITCOIN),
    feed(CBETH_USD_FEED, "CBETH / USD", 8, 330_000, Walk::ETHER),
    feed(WSTETH_ETH_FEED, "WSTETH / ETH", 18, 120, Walk::STAKED),
    feed(USDC_USD_FEED, "USDC / USD", 8, 100, Walk::DOLLAR),
    feed(USDT_USD_FEED, "USDT / USD", 8, 100, Walk::DOLLAR),
    feed(EURC_USD_FEED, "EURC / USD", 8, 110, Walk::EURO),
    feed(DAI_USD_FEED, "DAI / USD", 8, 100, Walk::DOLLAR),
];

const SEQUENCER_UPTIME: u64 = 30 * 86_400;

const fn feed(
    address: Address,
    description: &'static str,
    decimals: u16,
    hundredths: i128,
    walk: Walk,
) -> Feed {
    Feed { address, description, decimals, hundredths, walk }
}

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

    /// Replaces a feed's rounds with these phases, each oldest first. It is not refreshed.
    pub async fn set_feed_history(&self, feed: Address, phases: Vec<Vec<Round>>) -> Result<()> {
        let calls = self.tape(&[(feed, phases)]).await?;
        self.write(ORACLE, MULTICALL3, aggregate3Call { calls }).await.map(drop)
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

    /// Gives every feed a month of rounds that ends now. The cache cannot hold these: they would age.
    pub(crate) async fn start_feeds(&self) -> Result<()> {
        let now = self.timestamp().await?;
        let mut calls =
            self.tape(&FEEDS.map(|feed| (feed.address, feed.walk.phases(feed.answer(), now)))).await?;
        calls.extend(FEEDS.iter().map(|feed| feed.call(publishCall { answer: int192(feed.answer()) })));
        self.write(ORACLE, MULTICALL3, aggregate3Call { calls }).await?;
        self.set_sequencer(true, SEQUENCER_UPTIME).await
    }

    /// Places rounds as code, a word for each, and gives the calls that make their feeds play them.
    async fn tape(&self, histories: &[(Address, Vec<Vec<Round>>)]) -> Result<Vec<Call3>> {
        // A first word of zeros makes it code that stops.
        let (mut code, mut starts) = (vec![0; 32], Vec::new());
        for (_, phases) in histories {
            starts.push(U256::from(code.len() / 32));
            for round in phases.iter().flatten() {
                code.extend_from_slice(&I256::unchecked_from(round.answer).to_be_bytes::<32>()[8..]);
                code.extend_from_slice(&round.updated_at.to_be_bytes());
            }
        }
        let tape = Address::from_word(keccak256(&code));
        self.set_code(tape, code).await?;
        let call = |((feed, phases), start): (&(Address, Vec<Vec<Round>>), U256)| {
            let rounds = phases.iter().map(|phase| U256::from(phase.len())).collect();
            let data = setHistoryCall { tape, firstWord: start, rounds }.abi_encode();
            Call3 { target: *feed, allowFailure: false, callData: data.into() }
        };
        Ok(histories.iter().zip(starts).map(call).collect())
    }

    pub(crate) async fn refresh_feeds(&self) -> Result<()> {
        // A test may have replaced a feed's code, which must not stop the others.
        let calls = FEEDS.iter().map(|feed| Call3 { allowFailure: true, ..feed.call(refreshCall) }).collect();
        self.write(ORACLE, MULTICALL3, aggregate3Call { calls }).await.map(drop)
    }
}

impl Feed {
    fn answer(&self) -> i128 {
        self.hundredths * 10_i128.pow(u32::from(self.decimals) - 2)
    }

    fn call(&self, call: impl SolCall) -> Call3 {
        Call3 { target: self.address, allowFailure: false, callData: call.abi_encode().into() }
    }
}

fn int192(value: i128) -> I192 {
    I192::unchecked_from(value)
}
