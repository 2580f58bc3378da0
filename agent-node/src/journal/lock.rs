//! Locks among the processes that share a journal. The system frees one however its holder dies.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::Path,
};

use alloy::primitives::keccak256;
use sqlx::AnyConnection;

use super::{Journal, Location, Result};

/// Held until it is dropped.
pub enum Lock {
    File(File),
    Session(AnyConnection),
}

impl Journal {
    /// `None` if another holds it.
    pub async fn try_lock(&self, name: &str) -> Result<Option<Lock>> {
        match &self.location {
            Location::File(journal) => {
                let file = lock_file(journal, name)?;
                match file.try_lock() {
                    Ok(()) => Ok(Some(Lock::File(file))),
                    Err(TryLockError::WouldBlock) => Ok(None),
                    Err(TryLockError::Error(error)) => Err(error.into()),
                }
            }
            Location::Postgres(_) => {
                let key = i64::from_be_bytes(keccak256(name).first_chunk().copied().unwrap_or_default());
                let mut session = self.pool.acquire().await?;
                let is_ours: bool = sqlx::query_scalar("SELECT pg_try_advisory_lock($1)")
                    .bind(key)
                    .fetch_one(&mut *session)
                    .await?;
                Ok(is_ours.then(|| Lock::Session(session.detach())))
            }
        }
    }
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
