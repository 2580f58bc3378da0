//! The same reads at many past blocks.

use alloy::sol;

use super::{Missing, Reads, bundle, decode};
use crate::chain::{BlockRef, Chain, Host};

/// A job that needs more is given up.
const MAX_ROUNDS: usize = 4;

sol! {
    function getCurrentBlockTimestamp() returns (uint64);
}

impl<H: Host> Chain<'_, H> {
    /// As [`Self::settle`] at each of `blocks`, in shared round trips. Gives each block's timestamp with the
    /// result, or `None` if its state could not be read. No header is fetched: Multicall3 tells the time.
    pub(crate) async fn settle_past<T>(
        &self,
        blocks: &[u64],
        job: impl Fn(&Reads<'_>) -> T,
    ) -> Vec<Option<(u64, T)>> {
        let clock = |reads: &Reads<'_>| reads.call(reads.network.multicall, &getCurrentBlockTimestampCall {});
        let visit = |&number| Some(self.rpc.revisit(self.id(), BlockRef { number, ..self.block() }));
        let mut chains: Vec<_> = blocks.iter().map(visit).collect();
        let mut results: Vec<_> = blocks.iter().map(|_| None).collect();
        for _ in 0..MAX_ROUNDS {
            let (mut bundles, mut calls) = (Vec::new(), Vec::new());
            for (index, slot) in chains.iter_mut().enumerate() {
                let Some(chain) = slot else { continue };
                if let (Some(time), _) = chain.attempt(clock) {
                    chain.header.timestamp = time;
                }
                let ((time, result), Missing(missing)) = chain.attempt(|reads| (clock(reads), job(reads)));
                if missing.is_empty() {
                    (results[index], *slot) = (time.map(|time| (time, result)), None);
                    continue;
                }
                for reads in bundle(missing) {
                    calls.push(chain.encode(&reads).brief());
                    bundles.push((index, reads));
                }
            }
            for ((index, reads), reply) in bundles.into_iter().zip(self.send(&calls).await) {
                match (decode(reply, reads.len()), &chains[index]) {
                    (Ok(Some(outputs)), Some(chain)) => chain.memo().0.extend(reads.into_iter().zip(outputs)),
                    _ => chains[index] = None,
                }
            }
        }
        results
    }
}
