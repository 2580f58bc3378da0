//! The anvil process.

use std::{
    env::consts,
    io::{self, BufRead, BufReader},
    path::PathBuf,
    process::{Child, Command, Stdio},
    thread,
};

use serde_json::json;

use crate::{BASE_FEE, CHAIN_ID, Chain, Error, Result, addresses::FEE_VAULT, artifacts, background};

/// Becomes anvil, leaving behind a subshell that kills it when our end of its stdin closes. The system
/// closes that end however this process dies, so not even SIGKILL leaves an anvil behind.
const DIE_WITH_PARENT: &str = r#"exec 3<&0; (read -r _ <&3; kill -KILL $$) >/dev/null 2>&1 & exec "$@""#;

/// Mid-2025. The cached chain is built at this time, so that it lies in every later run's past.
const GENESIS_TIMESTAMP: u64 = 1_750_000_000;
/// Each is a copy in memory of the whole state and of every block hash so far, so more is costly.
const READABLE_STATES: u32 = 256;
const BLOCK_GAS_LIMIT: u64 = 375_000_000;

#[derive(Debug)]
pub(crate) struct Anvil {
    process: Child,
    chain: Chain,
}

impl Anvil {
    /// Starts an empty chain with Base's rules, on a free port.
    pub(crate) async fn start() -> Result<Self> {
        let binary = binary()?;
        let genesis = [format!("--base-fee={BASE_FEE}"), format!("--timestamp={GENESIS_TIMESTAMP}")];
        let anvil =
            background::unblock(move || Self::spawn(binary, genesis)).await.map_err(Error::AnvilStart)?;
        anvil.chain.rpc("anvil_setCoinbase", json!([FEE_VAULT])).await?;
        Ok(anvil)
    }

    /// Starts a chain that fetches its state from `url` as it needs it, with nothing cached.
    pub(crate) async fn fork(url: &str) -> Result<Self> {
        let binary = binary()?;
        let fork = ["--no-storage-caching".into(), "--no-rate-limit".into(), format!("--fork-url={url}")];
        background::unblock(move || Self::spawn(binary, fork)).await.map_err(Error::AnvilStart)
    }

    pub(crate) fn chain(&self) -> &Chain {
        &self.chain
    }

    fn spawn(binary: PathBuf, origin: impl IntoIterator<Item = String>) -> io::Result<Self> {
        let mut process = Command::new("sh")
            .args(["-c", DIE_WITH_PARENT, "sh"])
            .arg(binary)
            .args(["--host=127.0.0.1", "--port=0", "--hardfork=osaka", "--enable-tx-gas-limit"])
            .args(["--auto-impersonate", "--no-request-size-limit", "--color=never"])
            .arg(format!("--chain-id={CHAIN_ID}"))
            .arg(format!("--gas-limit={BLOCK_GAS_LIMIT}"))
            .args(origin)
            .arg(format!("--prune-history={READABLE_STATES}"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;

        let mut output = BufReader::new(process.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        let url = (&mut output)
            .lines()
            .map_while(Result::ok)
            .find_map(|line| line.strip_prefix("Listening on ").map(|socket| format!("http://{socket}")))
            .ok_or_else(|| io::Error::other("it exited before it listened"))?;
        // anvil logs every call, and would block on a full pipe.
        thread::spawn(move || io::copy(&mut output, &mut io::sink()));
        Ok(Self { process, chain: Chain::new(url) })
    }
}

impl Drop for Anvil {
    fn drop(&mut self) {
        // `wait` first closes stdin, which is the signal to die. It fails only if anvil is already gone.
        let _ = self.process.wait();
    }
}

/// The binary itself: npm's launcher would put a Node process between us and anvil.
fn binary() -> Result<PathBuf> {
    let os = if consts::OS == "macos" { "darwin" } else { consts::OS };
    let arch = if consts::ARCH == "aarch64" { "arm64" } else { "amd64" };
    artifacts::installed(&format!("node_modules/@foundry-rs/anvil-{os}-{arch}/bin/anvil"))
}
