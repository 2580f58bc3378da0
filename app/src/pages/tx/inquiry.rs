//! The life of a transaction's check: asking the Notary, and asking again while the transaction waits.

use std::{cmp::Ordering, time::Duration};

use alloy::primitives::B256;
use capo_browser_host::BrowserHost;
use capo_core::{
    chain::{Host, Rpc},
    notary::{self, AttestError, Attestation, Verdict},
    venue,
};
use gloo_timers::future::sleep;
use leptos::prelude::*;

use crate::{
    connection::{ChainStatus, Connection},
    task::Task,
    ui::{Statement, Tone},
};

/// The pause grows by the first with each look, up to the second, so that the looks span a quarter of an hour.
const PAUSE: (Duration, Duration) = (Duration::from_millis(500), Duration::from_secs(8));
const MOST_LOOKS: u32 = 120;
const SECOND_LOOKS: [Duration; 2] = [Duration::from_millis(2_500), Duration::from_secs(5)];
/// Long enough for a clock that is somewhat off.
const FRESH_SECONDS: u64 = 120;
const UNREAD: &str = "Could not read the chain";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    /// It may be wrong, or a pool's id.
    Pasted,
    /// The app saw it mined, so an endpoint that lacks it is only behind.
    Mined,
}

pub(super) enum Stage {
    Reading,
    /// It is being looked for again.
    Waiting(AttestError),
    Attested(Box<Attestation>),
    Ended(AttestError),
    NoEndpoint(String),
    /// The hash is the id of a Uniswap V4 pool.
    Pool,
}

#[derive(Clone, Copy)]
pub(super) struct Inquiry {
    pub(super) stage: RwSignal<Stage>,
    hash: B256,
    origin: Origin,
    again: Trigger,
    connection: Connection,
}

impl Inquiry {
    /// Checks `hash` now, and again whenever the endpoints change.
    pub(super) fn start(hash: B256, origin: Origin) -> Self {
        let (stage, connection) = (RwSignal::new(Stage::Reading), Connection::current());
        let inquiry = Self { stage, hash, origin, again: Trigger::new(), connection };
        let task = Task::default();
        Effect::new(move || {
            inquiry.again.track();
            stage.set(Stage::Reading);
            let rpc = connection.rpc();
            task.start(async move {
                match rpc {
                    None => {}
                    Some(Ok(rpc)) => {
                        stage.set(inquiry.pursue(&rpc).await);
                        inquiry.widen(&rpc).await;
                    }
                    Some(Err(reason)) => stage.set(Stage::NoEndpoint(reason)),
                }
            });
        });
        inquiry
    }

    pub(super) fn check_again(self) {
        self.connection.reconnect();
        self.again.notify();
    }

    pub(super) fn blames_endpoint(self) -> bool {
        use AttestError::{Chain, NoReceipt};
        matches!(
            *self.stage.read(),
            Stage::NoEndpoint(_)
                | Stage::Waiting(NoReceipt { .. })
                | Stage::Ended(Chain(_) | NoReceipt { .. })
        )
    }

    pub(super) fn statement(self) -> Memo<Statement> {
        Memo::new(move |_| {
            let (tone, title, sentence) = match &*self.stage.read() {
                Stage::Attested(attestation) => return verdict(attestation),
                Stage::Reading | Stage::Pool => {
                    (Tone::Busy, "Checking", "Capo is rebuilding this transaction from its logs.".into())
                }
                Stage::Waiting(_) if self.origin == Origin::Mined => (
                    Tone::Busy,
                    "Checking",
                    "The endpoint does not have this swap yet. Capo keeps looking.".into(),
                ),
                Stage::Waiting(error) => {
                    (Tone::Busy, title_of(error), format!("{error} Capo keeps looking."))
                }
                // Neither a revert nor a failure of ours is an accusation.
                Stage::Ended(error) => (Tone::Note, title_of(error), error.to_string()),
                Stage::NoEndpoint(reason) => (Tone::Note, UNREAD, reason.clone()),
            };
            Statement { tone, title, sentence }
        })
    }

    async fn pursue(self, rpc: &Rpc<BrowserHost>) -> Stage {
        let mut looks = 0;
        loop {
            let error = match notary::attest(rpc, self.hash).await {
                Ok(attestation) => {
                    // An endpoint may serve a receipt and no block, which leaves the app thinking it offline.
                    let chain = ChainStatus::of(attestation.chain_id);
                    self.connection.chain.maybe_update(|shown| std::mem::replace(shown, chain) != chain);
                    return Stage::Attested(attestation.into());
                }
                Err(error) => error,
            };
            looks += 1;
            match error {
                AttestError::Unknown if looks == 1 && self.is_pool(rpc).await => return Stage::Pool,
                _ if looks == MOST_LOOKS => return Stage::Ended(error),
                AttestError::Pending | AttestError::Unknown | AttestError::NoReceipt { .. } => {
                    self.stage.set(Stage::Waiting(error));
                }
                // One failed look does not end a wait.
                AttestError::Chain(_) if looks > 1 => {}
                _ => return Stage::Ended(error),
            }
            sleep((PAUSE.0 * looks).min(PAUSE.1)).await;
        }
    }

    /// A fresh swap has no blocks after it yet, and a back-run may still land in them.
    async fn widen(self, rpc: &Rpc<BrowserHost>) {
        let scanned_if_early = || match &*self.stage.read_untracked() {
            Stage::Attested(shown) if is_early(shown) => Some(shown.scan.blocks.len()),
            _ => None,
        };
        for pause in SECOND_LOOKS {
            let Some(scanned) = scanned_if_early() else { return };
            sleep(pause).await;
            if let Ok(wider) = notary::attest(rpc, self.hash).await
                && wider.scan.blocks.len() > scanned
            {
                self.stage.set(Stage::Attested(wider.into()));
            }
        }
    }

    async fn is_pool(self, rpc: &Rpc<BrowserHost>) -> bool {
        let key = async { rpc.pin(None).await?.settle(|reads| venue::key_of(reads, self.hash)).await };
        self.origin == Origin::Pasted && matches!(key.await, Ok(Some(_)))
    }
}

/// Whether the swap is fresh, and its scan reaches less far after it than before.
fn is_early(Attestation { transaction, scan, .. }: &Attestation) -> bool {
    let side = |side| scan.blocks.iter().filter(|block| transaction.block_number.cmp(block) == side).count();
    let age = transaction.timestamp.map(|mined| BrowserHost.now().as_secs().saturating_sub(mined));
    side(Ordering::Less) < side(Ordering::Greater) && age.is_some_and(|age| age < FRESH_SECONDS)
}

fn title_of(error: &AttestError) -> &'static str {
    match error {
        AttestError::Pending => "Pending",
        AttestError::Reverted { .. } => "Reverted",
        AttestError::Unknown => "Not found",
        AttestError::NoReceipt { .. } => "No receipt yet",
        AttestError::TooLarge => "Too large to check",
        AttestError::Chain(_) => UNREAD,
    }
}

pub(super) fn verdict(attestation: &Attestation) -> Statement {
    let tone = match attestation.verdict {
        Verdict::Pass => Tone::Good,
        Verdict::Fail => Tone::Bad,
        Verdict::Inconclusive => Tone::Unknown,
    };
    Statement { tone, title: attestation.verdict.label(), sentence: attestation.headline.clone() }
}
