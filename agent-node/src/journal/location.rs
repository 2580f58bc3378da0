//! Where a journal is kept.

use std::{
    fmt, io,
    path::{Path, PathBuf},
    time::Duration,
};

use sqlx::{AnyConnection, Connection};
use url::Url;

const CONNECT_PATIENCE: Duration = Duration::from_secs(15);

/// It prints without its password.
#[derive(Clone, PartialEq, Eq)]
pub enum Location {
    File(PathBuf),
    Postgres(String),
}

impl Location {
    /// A server's URL, or a file's path from `folder`.
    pub fn new(typed: &str, folder: &Path) -> Self {
        let typed = typed.trim();
        if typed.contains("://") { Self::Postgres(typed.into()) } else { Self::File(folder.join(typed)) }
    }

    pub(super) fn url(&self) -> io::Result<String> {
        match self {
            Self::Postgres(url) if url.starts_with("postgres") => Ok(url.clone()),
            Self::Postgres(_) => Err(io::Error::other("its URL must start with postgres://")),
            Self::File(path) => {
                let url = Url::from_file_path(std::path::absolute(path)?)
                    .map_err(|()| io::ErrorKind::InvalidFilename)?;
                Ok(format!("sqlite://{}?mode=rwc", url.path()))
            }
        }
    }

    pub(super) async fn probe(&self, url: &str) -> sqlx::Result<()> {
        let connecting = tokio::time::timeout(CONNECT_PATIENCE, AnyConnection::connect(url));
        connecting.await.map_err(io::Error::from)??.close().await
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            Self::Postgres(_) => f.write_str("on PostgreSQL"),
        }
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
