//! Runs the indexer beside the node.

use tokio::runtime::Handle;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use super::Node;
use crate::index::Indexer;

/// On a thread of its own, so that a backfill never holds up an order. Dropping it stops that.
pub(super) async fn run(node: &Node, is_wanted: bool, threads: &TaskTracker) {
    if is_wanted && node.settings.index.enabled {
        let (journal, network, settings) =
            (node.journal.clone(), node.workshop.rpc().network().clone(), node.settings.clone());
        let (runtime, stop) = (Handle::current(), CancellationToken::new());
        let _stop_on_drop = stop.clone().drop_guard();
        let following = threads.spawn_blocking(move || {
            Indexer::new(journal, &network, &settings)
                .map(|indexer| runtime.block_on(stop.run_until_cancelled(indexer.follow())))
        });
        let cause = following
            .await
            .map_or_else(|error| Some(error.to_string()), |it| it.err().map(|error| error.to_string()));
        tracing::error!(cause, "the indexer has stopped");
    }
    std::future::pending().await
}
