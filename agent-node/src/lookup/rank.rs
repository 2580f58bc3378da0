//! Orders the candidates for a role.

use std::cmp::Reverse;

use capo_core::reputation::{Dossier, UNRATED_RANK};
use croo::Discovery;
use futures::future::join_all;

use crate::journal::{Journal, View};

/// The same services, the best rated first. Those that tie, as all do with no index, keep the operator's order.
pub async fn rank(
    journal: &Journal,
    discovery: &Discovery,
    services: Vec<String>,
) -> Vec<(String, Option<u8>)> {
    let ratings = join_all(services.iter().map(|service| rating(journal, discovery, service))).await;
    let mut ranked = Vec::from_iter(services.into_iter().zip(ratings));
    ranked.sort_by_key(|(_, rating)| Reverse(rating.unwrap_or(UNRATED_RANK)));
    ranked
}

/// A service with no refund stands at least as well as its provider, or its first success would demote it.
async fn rating(journal: &Journal, discovery: &Discovery, service: &str) -> Option<u8> {
    let agent_id = discovery.service(service).await.ok()?.agent_id;
    let wallet = discovery.agent(&agent_id).await.ok()?.wallet_address?;
    let Dossier { figures, services, .. } = journal.view(View::Dossier(wallet)).await.ok()??;
    match services.into_iter().find(|it| it.id == service).map(|it| it.figures) {
        Some(own) if own.refunded > 0 => own.rating,
        own => own.and_then(|own| own.rating).max(figures.rating),
    }
}
