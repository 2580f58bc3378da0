//! Runs the devnet until it is interrupted.

use std::{error::Error, process::ExitCode, time::Duration};

use capo_devnet::{
    CHAIN_ID, Devnet, Fault, Lag, Overrides, Policy, Proxy, RateLimit, Schedule,
    croo::{Croo, Quirks, Settings, Timings},
};
use clap::Parser;
use serde_json::json;
use tokio::signal::unix::{SignalKind, signal};

const CROO_SPEED: u32 = 20;

/// A local Base behind a proxy that behaves like its public endpoint.
///
/// Prints one line of JSON with its URLs and tokens when it is ready.
#[derive(Parser)]
#[command(version)]
struct Options {
    /// Port of the restricted proxy; 0 picks a free one
    #[arg(long, default_value_t = 8545)]
    port: u16,
    /// Hold every request to either proxy for this long
    #[arg(long, default_value_t = 0, value_name = "MS")]
    delay_ms: u64,
    /// Answer as a node this many blocks behind
    #[arg(long, value_name = "BLOCKS")]
    lag: Option<u64>,
    /// Answer every Nth request with HTTP 502
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    fail_every: Option<u64>,
    /// Calls allowed each second before HTTP 429
    #[arg(long, value_name = "CALLS", default_value_t = RateLimit::GENEROUS.calls)]
    rate_limit: usize,
    /// Refuse state overrides in eth_call
    #[arg(long)]
    no_overrides: bool,
    /// Refuse eth_createAccessList
    #[arg(long)]
    no_access_lists: bool,
    /// Add the labelled tokens of the test corpus
    #[arg(long)]
    corpus: bool,
    /// Add a local CROO with a few agents, 20 times quicker than the real one
    #[arg(long)]
    croo: bool,
    /// Let it misbehave in every reported way
    #[arg(long, requires = "croo")]
    quirks: bool,
    /// Have scripted agents trade on it
    #[arg(long, requires = "croo")]
    bustle: bool,
    /// Add an endpoint with a made-up history of this many of its agents
    #[arg(long, requires = "croo", value_name = "AGENTS", value_parser = clap::value_parser!(u16).range(10..))]
    archive: Option<u16>,
}

impl Options {
    fn delay(&self) -> Duration {
        Duration::from_millis(self.delay_ms)
    }

    fn croo_settings(&self) -> Settings {
        let quirks = if self.quirks { Quirks::all(CROO_SPEED) } else { Quirks::default() };
        Settings { quirks, timings: Timings::typical(CROO_SPEED), ..Settings::default() }
    }

    fn policy(&self) -> Policy {
        Policy {
            delay: self.delay(),
            lag: self.lag.map(|blocks| Lag { blocks, when: Schedule::Always }),
            faults: Vec::from_iter(self.fail_every.map(|n| (Fault::BadGateway, Schedule::EveryNth(n)))),
            rate_limit: Some(RateLimit { calls: self.rate_limit, ..RateLimit::GENEROUS }),
            overrides: if self.no_overrides { Overrides::Refused } else { Overrides::Honoured },
            access_lists: !self.no_access_lists,
            ..Policy::base_public()
        }
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    match run(Options::parse()).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

async fn run(options: Options) -> Result<(), Box<dyn Error>> {
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    tokio::select! {
        outcome = serve(options) => Ok(outcome?),
        _ = interrupt.recv() => Ok(()),
        _ = terminate.recv() => Ok(()),
    }
}

async fn serve(options: Options) -> capo_devnet::Result<()> {
    let listener = Proxy::listen(options.port)?;
    eprintln!("Starting the devnet");
    let (devnet, cases) =
        if options.corpus { Devnet::with_corpus().await? } else { (Devnet::start().await?, Vec::new()) };
    let restricted = Proxy::serve(listener, devnet.anvil_url(), options.policy())?;
    let logs = Policy { delay: options.delay(), ..Policy::public_node() };
    let logs = restricted.beside(logs)?;

    let (croo, cast) = if options.croo {
        let croo = Croo::start(devnet.chain(), options.croo_settings()).await?;
        let cast = croo.cast_demo().await?;
        (Some(croo), Some(cast))
    } else {
        (None, None)
    };

    let archive =
        croo.as_ref().zip(options.archive).map(|(croo, agents)| croo.archive(agents.into())).transpose()?;

    let mut tokens = capo_devnet::tokens();
    tokens.extend(cases.iter().map(|case| (case.key, case.token)));
    let ready = json!({
        "chainId": CHAIN_ID,
        "rpcUrl": restricted.url(),
        "logsUrl": logs.url(),
        "anvilUrl": devnet.anvil_url(),
        "tokens": tokens,
        "cases": cases,
        "croo": cast,
        "archiveUrl": archive.as_ref().map(|archive| archive.url()),
        "examples": capo_devnet::examples(),
    });
    println!("{ready}");
    if let Some(croo) = croo.as_ref().filter(|_| options.bustle) {
        croo.bustle().await?;
    }
    std::future::pending().await
}
