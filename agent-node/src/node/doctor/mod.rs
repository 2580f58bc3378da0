//! Finds what would stop a node from earning, without opening a socket or spending anything.

mod agents;
mod chain;

use capo_core::{chain::Rpc, safety::Status};
use serde::Serialize;

use super::{Api, NodeError, Webhook};
use crate::{attestation, config::Settings, host::NativeHost, journal::Journal, services::Offering};

#[derive(Debug, Serialize)]
pub(crate) struct Finding {
    pub(crate) subject: String,
    pub(crate) status: Status,
    pub(crate) summary: String,
}

impl Finding {
    fn new(subject: impl Into<String>, status: Status, summary: impl ToString) -> Self {
        Self { subject: subject.into(), status, summary: summary.to_string() }
    }

    /// A pass with the words of `outcome`, or else `otherwise` with those of its error.
    fn of(
        subject: impl Into<String>,
        outcome: Result<impl ToString, impl ToString>,
        otherwise: Status,
    ) -> Self {
        match outcome {
            Ok(summary) => Self::new(subject, Status::Pass, summary),
            Err(error) => Self::new(subject, otherwise, error),
        }
    }
}

pub(crate) async fn examine(settings: &Settings, rpc: &Rpc<NativeHost>) -> Vec<Finding> {
    let (own, agents, chain) =
        tokio::join!(own(settings), agents::examine(settings, rpc), chain::examine(rpc));
    own.into_iter().chain(agents).chain(chain).collect()
}

async fn own(settings: &Settings) -> Vec<Finding> {
    let journal = match Journal::open(&settings.journal).await {
        Ok(journal) => {
            journal.close().await;
            Ok(format!("It opens, {}.", settings.journal))
        }
        Err(error) => Err(error),
    };
    let mut findings = vec![
        Finding::of("Journal", journal, Status::Fail),
        Finding::of("API secret", Api::secret_hash().map(|_| "It is set."), Status::Warn),
        match Webhook::from_environment() {
            Ok(None) => Finding::new(
                "Webhook",
                Status::Warn,
                "CAPO_WEBHOOK_URL is not set, so alerts are only logged.",
            ),
            webhook => Finding::of("Webhook", webhook.map(|_| "It is set."), Status::Fail),
        },
    ];
    if settings.agents.0.values().any(|agent| agent.services.contains_key(&Offering::Notary)) {
        let key =
            attestation::key(None).map_err(NodeError::from).and_then(|key| key.ok_or(NodeError::NoNotaryKey));
        findings.push(Finding::of(
            "Notary key",
            key.map(|key| format!("It signs as {}.", key.address())),
            Status::Fail,
        ));
    }
    findings
}
