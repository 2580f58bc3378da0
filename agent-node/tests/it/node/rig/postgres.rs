//! A PostgreSQL server of its own.

use std::{env, fs, net::TcpListener, os::unix::fs::chown, path::PathBuf, process::Stdio};

use capo::journal::{Journal, Location};
use rustix::process::{Signal, getuid};
use tempfile::TempDir;
use tokio::process::{Child, Command};

use super::{signal, until};

/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65_534;

pub(crate) struct Postgres {
    pub(crate) url: String,
    server: Child,
    _folder: TempDir,
}

impl Postgres {
    /// `None`, with a notice, if it is not installed.
    pub(crate) async fn start() -> Option<Self> {
        let Some(programs) = programs() else {
            assert!(env::var_os("CAPO_REQUIRE_POSTGRES").is_none(), "PostgreSQL's server is required");
            eprintln!("skipped: PostgreSQL's server is not installed");
            return None;
        };
        let (folder, user) = (TempDir::new().unwrap(), getuid().is_root().then_some(NOBODY));
        chown(&folder, user, None).unwrap();
        let command = |program: &str| {
            let mut command = Command::new(programs.join(program));
            user.map(|user| command.uid(user).gid(user));
            command.current_dir(&folder).args(["-D", "data"]).stdout(Stdio::null());
            command
        };
        let made = command("initdb")
            .args(["--auth=trust", "--username=capo", "--no-sync", "--no-locale", "--encoding=UTF8"])
            .status();
        assert!(made.await.unwrap().success());
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
        let server = command("postgres")
            .args(["-h", "127.0.0.1", "-k", "", "-p", &port])
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let url = format!("postgres://capo:hunter2@127.0.0.1:{port}/postgres");
        let postgres = Self { url, server, _folder: folder };
        until("PostgreSQL answers", async || {
            Journal::open(&Location::Postgres(postgres.url.clone())).await.ok()
        })
        .await;
        Some(postgres)
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        signal(&self.server, Signal::QUIT);
    }
}

/// Debian keeps them off the path.
fn programs() -> Option<PathBuf> {
    let debian =
        fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten().map(|it| it.path().join("bin"));
    env::split_paths(&env::var_os("PATH")?).chain(debian).find(|folder| folder.join("initdb").exists())
}
