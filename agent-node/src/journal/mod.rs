//! What the node has done and is about to do, in SQLite or PostgreSQL through the same queries.

#[macro_use]
mod columns;

mod books;
mod deals;
mod guard;
mod hires;
mod index;
mod location;
mod lock;
mod overview;
mod record;

use sqlx::{
    AnyPool, Executor, SqlStr,
    any::AnyPoolOptions,
    migrate::{MigrateError, Migration, MigrationType, Migrator},
};
use tokio::sync::mpsc;

pub use self::{
    books::{Movement, MovementKind, Wallet},
    guard::Denial,
    hires::{Hire, Outcome},
    index::{Batch, Checkpoint, IndexState, Listed, Sums, View},
    location::Location,
    lock::Lock,
    overview::{Line, Overview, Totals},
    record::{Delivered, Record, Stage},
};

/// In order. The nth is format version n.
const MIGRATIONS: [(&str, &str); 2] =
    [("start", include_str!("0001_start.sql")), ("index", include_str!("0002_index.sql"))];
/// A commit is on the disk before it returns, since a payment follows it.
const SQLITE_SETUP: &str =
    "PRAGMA busy_timeout = 30000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL";
const POSTGRES_CONNECTIONS: u32 = 4;

/// It is cheap to clone.
#[derive(Clone)]
pub struct Journal {
    location: Location,
    pool: AnyPool,
    writer: mpsc::UnboundedSender<deals::Write>,
}

#[derive(Debug, thiserror::Error)]
pub enum JournalError {
    #[error(
        "Cannot open the journal, {location}: {cause}. Check `journal` in the config, or CAPO_DATABASE_URL."
    )]
    Open { location: Location, cause: String },
    #[error("The journal is of format {0}, which a later Capo wrote. Update Capo.")]
    Newer(i64),
    #[error("The journal failed: {0}. Check its disk or its server.")]
    Query(#[from] sqlx::Error),
    #[error("Cannot lock the journal: {0}. Check that its folder can be written.")]
    Lock(#[from] std::io::Error),
}

pub type Result<T, E = JournalError> = std::result::Result<T, E>;

impl Journal {
    /// Creates it, or brings it up to date, if need be.
    pub async fn open(location: &Location) -> Result<Self> {
        let failed = |cause: &dyn ToString| JournalError::Open {
            location: location.clone(),
            cause: cause.to_string(),
        };
        sqlx::any::install_default_drivers();
        let _setting_up = location.lock_setup().await.map_err(|error| failed(&error))?;
        let options = match location {
            Location::Postgres(_) => AnyPoolOptions::new().max_connections(POSTGRES_CONNECTIONS),
            Location::File(_) => {
                AnyPoolOptions::new().max_connections(1).test_before_acquire(false).after_connect(
                    |connection, _| Box::pin(async { connection.execute(SQLITE_SETUP).await.map(drop) }),
                )
            }
        };
        // A pool would keep trying, and then report only that it timed out.
        let url = location.url().map_err(|error| failed(&error))?;
        location.probe(&url).await.map_err(|error| failed(&error))?;
        let pool = options.connect(&url).await.map_err(|error| failed(&error))?;
        migrator().run(&pool).await.map_err(|error| match error {
            MigrateError::VersionMissing(version) => JournalError::Newer(version),
            error => failed(&error),
        })?;
        let (writer, writes) = mpsc::unbounded_channel();
        tokio::spawn(deals::write_in_groups(pool.clone(), writes));
        Ok(Self { location: location.clone(), pool, writer })
    }

    /// Fails if it cannot be written.
    pub async fn probe(&self) -> Result<()> {
        Ok(self.take_turn().await?.commit().await?)
    }

    pub async fn is_reachable(&self) -> bool {
        self.pool.execute("SELECT turns FROM guard").await.is_ok()
    }

    /// Leaves a SQLite journal whole in its one file.
    pub async fn close(&self) {
        self.pool.close().await;
    }
}

fn migrator() -> Migrator {
    let migration = |((name, sql), version): ((&'static str, &'static str), i64)| {
        Migration::new(version, name.into(), MigrationType::Simple, SqlStr::from_static(sql), false)
    };
    Migrator::with_migrations(MIGRATIONS.into_iter().zip(1..).map(migration).collect())
}
