use std::time::Duration;

use alloy::primitives::Address;
use serde_json::json;
use tokio::{task::JoinHandle, time::sleep};

use crate::{
    Chain, Policy, Proxy, Result,
    anvil::Anvil,
    background,
    cache::{self, World},
    corpus::{self, Case},
    tokens,
};

/// Slower than Base's 200 ms, because anvil copies its whole state for each block.
const BLOCK_TIME: Duration = Duration::from_secs(1);
/// A quarter of the shortest heartbeat on Base.
const FEED_REFRESH_SECONDS: u64 = 300;
/// A loaded chain has no past states, and a lagging node needs some to answer from.
const WARM_UP_BLOCKS: u32 = 32;

/// A running local Base. Dropping it stops anvil.
#[derive(Debug)]
pub struct Devnet {
    anvil: Anvil,
    heartbeat: JoinHandle<()>,
}

impl Devnet {
    /// Starts the full chain: venues, tokens, pools and feeds.
    pub async fn start() -> Result<Self> {
        Self::load(World::Default).await
    }

    /// Starts the full chain, with the labelled tokens of [`corpus`] as well.
    pub async fn with_corpus() -> Result<(Self, Vec<Case>)> {
        Ok((Self::load(World::WithCorpus).await?, corpus::cases()))
    }

    async fn load(world: World) -> Result<Self> {
        let (anvil, state) = tokio::try_join!(Anvil::start(), cache::state(world))?;
        let chain = anvil.chain();
        chain.rpc("anvil_loadState", json!([state])).await?;
        chain.follow_wall_clock().await?;
        chain.start_feeds().await?;
        if world == World::WithCorpus {
            corpus::launch_ageing(chain).await?;
        }
        Self::run(anvil).await
    }

    /// Starts a chain with Base's rules and none of its contracts.
    pub async fn bare() -> Result<Self> {
        let anvil = Anvil::start().await?;
        anvil.chain().follow_wall_clock().await?;
        Self::run(anvil).await
    }

    /// Leaves only transactions to make blocks. Needed before `evm_revert`, which races with mining.
    pub fn stop_heartbeat(&self) {
        self.heartbeat.abort();
    }

    /// anvil itself, which refuses nothing. Clients belong behind [`Self::proxy`].
    pub fn anvil_url(&self) -> &str {
        self.chain().url()
    }

    pub fn chain(&self) -> &Chain {
        self.anvil.chain()
    }

    /// Starts a proxy for this chain on a free port.
    ///
    /// # Panics
    /// If the system has no free port. [`Proxy::start`] returns that as an error.
    pub async fn proxy(&self, policy: Policy) -> Proxy {
        Proxy::start(self.anvil_url(), 0, policy).unwrap_or_else(|error| panic!("{error}"))
    }

    /// The address of one of [`tokens()`].
    ///
    /// # Panics
    /// If no token has that key.
    #[track_caller]
    pub fn token(&self, key: &str) -> Address {
        let tokens = tokens();
        match tokens.get(key) {
            Some(address) => *address,
            None => panic!("no devnet token is called `{key}`: use one of {:?}", tokens.keys()),
        }
    }

    async fn run(anvil: Anvil) -> Result<Self> {
        let chain = anvil.chain().clone();
        for _ in 0..WARM_UP_BLOCKS {
            chain.mine().await?;
        }
        let refreshed_at = chain.timestamp().await?;
        Ok(Self { anvil, heartbeat: background::spawn(keep_alive(chain, refreshed_at)) })
    }
}

impl Drop for Devnet {
    fn drop(&mut self) {
        self.heartbeat.abort();
    }
}

/// Mines blocks and refreshes the feeds. A beat that fails is reported once, and tried again.
async fn keep_alive(chain: Chain, mut refreshed_at: u64) {
    let mut healthy = true;
    loop {
        sleep(BLOCK_TIME).await;
        let outcome = beat(&chain, &mut refreshed_at).await;
        if healthy && let Err(error) = &outcome {
            eprintln!("the devnet could not mine a block: {error}");
        }
        healthy = outcome.is_ok();
    }
}

/// Goes by the chain's clock, which jumps when a laptop wakes or a test sets it.
async fn beat(chain: &Chain, refreshed_at: &mut u64) -> Result<()> {
    chain.mine().await?;
    let now = chain.timestamp().await?;
    if now.abs_diff(*refreshed_at) >= FEED_REFRESH_SECONDS {
        chain.refresh_feeds().await?;
        *refreshed_at = now;
    }
    Ok(())
}
