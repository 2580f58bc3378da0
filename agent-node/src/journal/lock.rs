//! Locks among the processes that share a journal. The system frees one however its holder dies.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::Path,
    time::Duration,
};

use alloy::primitives::keccak256;
use sqlx::{AnyConnection, Connection};
use tokio::time::{sleep, timeout};

use super::{Journal, Location, Result};

const PING: Duration = Duration::from_secs(1);
const PING_PATIENCE: Duration = Duration::from_secs(15);

/// Held until it is dropped.
pub enum Lock {
    File(File),
    Session(AnyConnection),
}

impl Lock {
    /// Resolves if it is lost, as it is when the server restarts.
    pub async fn lost(&mut self) {
        let Self::Session(session) = self else { return std::future::pending().await };
        while matches!(timeout(PING_PATIENCE, session.ping()).await, Ok(Ok(()))) {
            sleep(PING).await;
        }
    }
}

impl Journal {
    /// `None` if another holds it, or is asking whether anyone does.
    pub async fn try_lock(&self, name: &str) -> Result<Option<Lock>> {
        if let Location::File(journal) = &self.location {
            let file = lock_file(journal, name)?;
            return Ok(was_free(file.try_lock())?.then_some(Lock::File(file)));
        }
        let mut session = self.pool.acquire().await?;
        let query = sqlx::query_scalar("SELECT pg_try_advisory_lock($1)").bind(key(name));
        let is_ours: bool = query.fetch_one(&mut *session).await?;
        Ok(is_ours.then(|| Lock::Session(session.detach())))
    }

    /// Those who ask at once do not take each other for its holder.
    pub async fn is_locked(&self, name: &str) -> Result<bool> {
        if let Location::File(journal) = &self.location {
            return Ok(!was_free(lock_file(journal, name)?.try_lock_shared())?);
        }
        let query = sqlx::query_scalar("SELECT NOT pg_try_advisory_xact_lock_shared($1)");
        Ok(query.bind(key(name)).fetch_one(&self.pool).await?)
    }
}

fn was_free(tried: Result<(), TryLockError>) -> io::Result<bool> {
    match tried {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

fn key(name: &str) -> i64 {
    i64::from_be_bytes(keccak256(name).first_chunk().copied().unwrap_or_default())
}

impl Location {
    /// Two processes must not migrate one file at once. On PostgreSQL, sqlx sees to that.
    pub(super) async fn lock_setup(&self) -> io::Result<Option<File>> {
        let Self::File(journal) = self else { return Ok(None) };
        let file = lock_file(journal, "setup")?;
        tokio::task::spawn_blocking(move || file.lock().map(|()| Some(file))).await?
    }
}

fn lock_file(journal: &Path, name: &str) -> io::Result<File> {
    if journal.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let folder = journal.with_added_extension("locks");
    fs::create_dir_all(&folder)?;
    File::create(folder.join(name))
}
