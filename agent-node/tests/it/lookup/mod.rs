//! The index of CROO's events, and the answers that come from it.

mod answers;
mod indexing;
mod on_croo;

use alloy::primitives::Address;
use capo_devnet::archive::{Archive, Fate, History, Story};
use serde_json::Value;
use tempfile::TempDir;
use tokio::process::Command;

use crate::cli::Output;

const DEPLOYED_AT: u64 = 48_000_123;
const CLEARED: Fate = Fate::Cleared { delivery_seconds: 42 };

/// `capo agents` with a journal of its own.
struct Desk<'a> {
    archive: &'a Archive,
    folder: TempDir,
    database: Option<String>,
}

impl<'a> Desk<'a> {
    fn new(archive: &'a Archive) -> Self {
        let desk = Self { archive, folder: TempDir::new().unwrap(), database: None };
        // The archive has no catalogue, and says so at once.
        desk.configure(archive.url(), "");
        desk
    }

    fn configure(&self, croo_url: &str, lines: &str) {
        let config = format!("rpc_urls = ['{}']\ncroo.url = '{croo_url}'\n{lines}", self.archive.url());
        std::fs::write(self.folder.path().join("capo.toml"), config).unwrap();
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_capo"));
        command.env_clear().envs(self.database.iter().map(|url| ("CAPO_DATABASE_URL", url)));
        command.current_dir(&self.folder).arg("agents").args(arguments).kill_on_drop(true);
        command
    }

    async fn run(&self, arguments: &[&str]) -> Output {
        self.command(arguments).output().await.unwrap().into()
    }

    async fn ask(&self, arguments: &[&str]) -> Value {
        let output = self.run(&[arguments, &["--json"]].concat()).await;
        assert_eq!(output.code, 0, "{}", output.stderr);
        output.json()
    }

    /// All that depends on the chain, and nothing that depends on how it was read.
    async fn market(&self) -> Value {
        let mut answer = self.ask(&["--limit=200"]).await;
        answer["logs"] = answer["freshness"].take()["logs"].take();
        answer
    }
}

fn archive(write: impl FnOnce(&mut History)) -> Archive {
    Archive::start(DEPLOYED_AT, write).unwrap()
}

fn agent(number: u8) -> Address {
    Address::repeat_byte(number)
}

fn story(buyer: u8, provider: u8, fate: Fate) -> Story {
    Story { buyer: agent(buyer), provider: agent(provider), service: "research".into(), price: 250_000, fate }
}
