//! Labelled tokens to test a token checker with: traps, and honest tokens that look like them.
//! `docs/corpus.md` describes them, and `tests/it/corpus` confirms each label by execution.

mod case;
mod cases;
mod control;
mod draft;
mod market;
mod step;

use std::{collections::BTreeSet, convert::Infallible, time::Duration};

use alloy::primitives::{U64, U256};
use futures::{StreamExt, TryStreamExt, stream};
use serde_json::json;
use tokio::time::sleep;

pub use case::{BUYER, Behaviour, Case, Controller, PAYEE, Power, Tell, kind, verdict};
use draft::Draft;
pub use market::Market;
pub use step::{Code, Step};

use crate::{Chain, Error, Result};

/// Launches that run together share blocks, which keeps the whole history inside one window of logs.
/// With many more, a block could pass its gas target and lift the base fee above what transactions offer.
const CONCURRENT_LAUNCHES: usize = 24;
const BATCH_PAUSE: Duration = Duration::from_millis(10);
/// In wei: 100 ETH, more than any launch spends.
const LAUNCH_FUNDS: u128 = 100 * 10_u128.pow(18);

/// Every case. Their addresses are the same in every run.
pub fn cases() -> Vec<Case> {
    cases::all().into_iter().map(Draft::into_case).collect()
}

/// Launches the cases that do not age, and so can be cached.
pub(crate) async fn launch_timeless(chain: &Chain) -> Result<()> {
    launch(chain, cases::all().iter().filter(|draft| !draft.ages).collect()).await
}

/// Launches the cases whose deadlines count from now.
pub(crate) async fn launch_ageing(chain: &Chain) -> Result<()> {
    launch(chain, cases::all().iter().filter(|draft| draft.ages).collect()).await
}

async fn launch(chain: &Chain, drafts: Vec<&Draft>) -> Result<()> {
    // A cheat edits the head block, so all of them come before anything runs concurrently.
    let steps: Vec<_> = drafts.iter().flat_map(|draft| &draft.steps).collect();
    for account in steps.iter().filter_map(|step| step.sender()).collect::<BTreeSet<_>>() {
        chain.rpc("anvil_setBalance", json!([account, U256::from(LAUNCH_FUNDS)])).await?;
    }
    for step in steps.into_iter().filter(|step| step.is_cheat()) {
        step.run(chain).await?;
    }

    let launches: Vec<_> = drafts.into_iter().map(|draft| transact(chain, draft)).collect();
    chain.rpc("evm_setAutomine", json!([false])).await?;
    tokio::select! {
        launched = stream::iter(launches).buffer_unordered(CONCURRENT_LAUNCHES).try_collect::<()>() => launched?,
        Err(error) = mine_in_batches(chain) => return Err(error),
    }
    chain.rpc("evm_setAutomine", json!([true])).await.map(drop)
}

/// Mines whenever transactions are waiting and no more arrive.
async fn mine_in_batches(chain: &Chain) -> Result<Infallible> {
    let mut waiting = U64::ZERO;
    loop {
        sleep(BATCH_PAUSE).await;
        let before = waiting;
        waiting = serde_json::from_value(chain.rpc("txpool_status", json!([])).await?["pending"].take())?;
        if waiting == before && !waiting.is_zero() {
            chain.mine().await?;
            waiting = U64::ZERO;
        }
    }
}

async fn transact(chain: &Chain, draft: &Draft) -> Result<()> {
    for step in draft.steps.iter().filter(|step| !step.is_cheat()) {
        let failed = |source| Error::Launch { key: draft.key(), source: Box::new(source) };
        step.run(chain).await.map_err(failed)?;
    }
    Ok(())
}
