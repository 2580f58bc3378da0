//! Only one process at a time acts for an agent. `capo serve` has the first claim, and `capo hire` yields to it.

use std::time::Duration;

use tokio::time::sleep;

use super::{NodeError, Setup};
use crate::journal::{Journal, JournalError, Lock};

const RETRY: Duration = Duration::from_millis(50);
/// A claim is held for an instant by whoever asks if it is taken, and PostgreSQL is slow to see a death.
const CLAIM_TRIES: usize = 40;

/// Claims each agent for `capo serve`, and waits for any `capo hire` to let go of it.
pub(crate) async fn claim(setup: &Setup, journal: &Journal) -> Result<Vec<Lock>, NodeError> {
    let mut locks = Vec::new();
    for member in &setup.members {
        let (id, taken) = (&member.config.id.0, || NodeError::Taken(member.name.clone()));
        locks.push(lock(journal, &claim_of(id), CLAIM_TRIES).await?.ok_or_else(taken)?);
        locks.extend(lock(journal, &reins_of(id), usize::MAX).await?);
    }
    Ok(locks)
}

pub(crate) async fn is_claimed(journal: &Journal, agent_id: &str) -> Result<bool, JournalError> {
    journal.is_locked(&claim_of(agent_id)).await
}

/// The right to act for an agent, if nobody else has it or a claim to it.
pub(crate) async fn borrow(journal: &Journal, agent_id: &str) -> Result<Option<Lock>, JournalError> {
    if is_claimed(journal, agent_id).await? { Ok(None) } else { journal.try_lock(&reins_of(agent_id)).await }
}

async fn lock(journal: &Journal, name: &str, tries: usize) -> Result<Option<Lock>, JournalError> {
    for _ in 0..tries {
        if let Some(lock) = journal.try_lock(name).await? {
            return Ok(Some(lock));
        }
        sleep(RETRY).await;
    }
    Ok(None)
}

fn claim_of(agent_id: &str) -> String {
    format!("claim-{agent_id}")
}

fn reins_of(agent_id: &str) -> String {
    format!("reins-{agent_id}")
}
