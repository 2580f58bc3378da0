//! Tells the operator, once, of each thing that needs them.

use std::{collections::HashSet, time::Duration};

use capo_core::{chain::check_url, text::duration};
use secrecy::{ExposeSecret, SecretString};
use serde_json::json;
use tokio::time::sleep;

use super::{Node, NodeError, agent::Agent, task::note};
use crate::{environment::variable, host};

const WEBHOOK_PATIENCE: Duration = Duration::from_secs(10);
const WATCH_POLLS: u32 = 5;

pub(crate) struct Webhook {
    /// A chat service's holds its token.
    url: SecretString,
    client: reqwest::Client,
}

struct Alert {
    kind: &'static str,
    /// An agent's name, or a deal's id.
    subject: String,
    text: String,
}

impl Webhook {
    pub(crate) fn from_environment() -> Result<Option<Self>, NodeError> {
        let Some(url) = variable("CAPO_WEBHOOK_URL") else { return Ok(None) };
        let (url, client) = check_url(&url).ok().zip(host::keyed_client().ok()).ok_or(NodeError::Webhook)?;
        Ok(Some(Self { url: url.into(), client }))
    }

    /// Slack reads `text`, and Discord `content`.
    async fn post(&self, Alert { kind, subject, text }: &Alert) -> reqwest::Result<()> {
        let body = json!({ "kind": kind, "subject": subject, "text": text, "content": text });
        let sent =
            self.client.post(self.url.expose_secret()).timeout(WEBHOOK_PATIENCE).json(&body).send().await;
        sent.and_then(reqwest::Response::error_for_status).map(drop).map_err(reqwest::Error::without_url)
    }
}

/// An alert is sent again only after its cause has gone and come back.
pub(super) async fn watch(node: &Node, webhook: Option<Webhook>) {
    let (mut logged, mut posted) = (HashSet::new(), HashSet::new());
    loop {
        sleep(WATCH_POLLS * node.poll()).await;
        let of_journal = match tokio::try_join!(node.journal.probe(), node.journal.troubled()) {
            Ok(((), troubled)) => troubled.into_iter().map(needs_person).collect(),
            Err(error) => vec![Alert {
                kind: "journal",
                subject: String::new(),
                text: format!("Capo's node takes no orders. {error}"),
            }],
        };
        let of_agents =
            node.agents.iter().flat_map(|agent| [low_float(node, agent), dead_socket(node, agent)]);
        let alerts = Vec::from_iter(of_agents.flatten().chain(of_journal));
        let current = HashSet::<_>::from_iter(alerts.iter().map(Alert::key));
        logged.retain(|key| current.contains(key));
        posted.retain(|key| current.contains(key));
        for alert in alerts.iter().filter(|alert| logged.insert(alert.key())) {
            tracing::warn!(kind = alert.kind, subject = alert.subject, "{}", alert.text);
        }
        let Some(webhook) = &webhook else { continue };
        for alert in alerts {
            if !posted.contains(&alert.key()) {
                if let Err(cause) = webhook.post(&alert).await {
                    tracing::warn!(%cause, "the webhook failed, and will be tried again");
                    break;
                }
                posted.insert(alert.key());
            }
        }
    }
}

impl Alert {
    fn key(&self) -> (&'static str, String) {
        (self.kind, self.subject.clone())
    }
}

fn low_float(node: &Node, Agent { name, wallet, float, .. }: &Agent) -> Option<Alert> {
    let float = float.get().filter(|float| *float < node.settings.alerts.low_float)?;
    let text =
        format!("Capo's agent {name} has {float} left for gas and hires. Send USDC on Base to {wallet}.");
    Some(Alert { kind: "low_float", subject: name.clone(), text })
}

fn dead_socket(node: &Node, Agent { name, tracker, .. }: &Agent) -> Option<Alert> {
    let health = tracker.health().borrow().clone();
    let down =
        Some(health.offline_since?.elapsed()).filter(|down| *down >= node.settings.alerts.dead_socket)?;
    let cause = health.loss.unwrap_or(croo::Loss::Unreachable);
    let text = format!("Capo's agent {name} has been offline for {}: {cause}.", duration(down.as_secs()));
    Some(Alert { kind: "dead_socket", subject: name.clone(), text })
}

fn needs_person(id: String) -> Alert {
    Alert {
        kind: "needs_person",
        text: format!("An order of Capo's needs a person. See `capo orders {}`.", note(&id)),
        subject: id,
    }
}
