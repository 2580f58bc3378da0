//! The operator's commands.

mod doctor;
mod hire;
mod orders;
mod serve;
mod services;

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
};

use clap::Subcommand;
use serde_json::json;
use tokio::signal::unix::{SignalKind, signal};

use super::{Cli, agents::Library, failure::Failure};
use crate::{
    config::{self, Config, ConfigError, ValueError},
    environment::variable,
    journal::Location,
};

const USUAL_CONFIG: &str = "capo.toml";

#[derive(Debug, Subcommand)]
pub(super) enum Command {
    /// Write a commented config for a node, to capo.toml or the file that --config names
    Init,
    /// Print each service's listing for CROO's dashboard, and what a sale of it leaves
    Services,
    /// Check a node's keys, listings, wallets, endpoints and contracts. Exits 1 if a check fails
    Doctor,
    /// Sell services on CROO, and carry out hires, until SIGTERM or Ctrl-C
    Serve(serve::Arguments),
    /// Buy one delivery from another agent on CROO. This spends USDC
    Hire(hire::Arguments),
    /// Show the node's orders, its net profit and anything that needs a person
    Orders(orders::Arguments),
}

#[derive(Debug, thiserror::Error)]
pub(super) enum UsageError {
    #[error("{} exists, and was left as it is. Move it away, or name another file with --config.", .0.display())]
    Exists(PathBuf),
    #[error("Cannot write {}: {source}.", .path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("There is no {USUAL_CONFIG} here. Run `capo init`, or name a file with --config.")]
    NoConfig,
    #[error("The requirements start like JSON, and are not: {0}. Check that your shell kept their quotes.")]
    Requirements(serde_json::Error),
    #[error("SERVICE is neither a role of the config nor an id: {0}.")]
    Service(ValueError),
    #[error("The role `{0}` has no services. List some under [roles] in the config.")]
    EmptyRole(String),
    #[error("No order's id starts with that. `capo orders` lists them.")]
    NoSuchOrder,
    #[error("Several orders have an id that starts with that. Give more of it.")]
    WhichOrder,
}

impl Command {
    pub(super) async fn answer(&self, cli: &Cli) -> Result<String, Failure> {
        match self {
            Self::Init => init(cli),
            Self::Services => match load(cli) {
                Err(Failure::Usage(UsageError::NoConfig)) => {
                    services::answer(cli, &config::defaults(Path::new("")).node)
                }
                config => services::answer(cli, &config?.node),
            },
            Self::Doctor => doctor::answer(cli, load(cli)?).await,
            Self::Serve(arguments) => arguments.run(cli, load(cli)?).await.map(|()| String::new()),
            Self::Hire(arguments) => arguments.answer(cli, load(cli)?).await,
            Self::Orders(arguments) => arguments.answer(cli, &load(cli)?.node).await,
        }
    }
}

fn path(cli: &Cli) -> &Path {
    cli.config.as_deref().unwrap_or(Path::new(USUAL_CONFIG))
}

fn load(cli: &Cli) -> Result<Config, Failure> {
    let mut config = match config::load(path(cli)) {
        Err(ConfigError::Read { source, .. })
            if cli.config.is_none() && source.kind() == io::ErrorKind::NotFound =>
        {
            return Err(UsageError::NoConfig.into());
        }
        config => config?,
    };
    if !cli.rpc_url.is_empty() {
        config.node.index.rpc_urls.clear();
    }
    if let Some(url) = variable("CAPO_DATABASE_URL") {
        config.node.journal = Location::Postgres(url);
    }
    Ok(config)
}

/// The node's own index if there is a config that it `may_load`, and otherwise the user's.
pub(super) fn library(cli: &Cli, may_load: bool) -> Result<Library, Failure> {
    let loaded = match may_load.then(|| load(cli)) {
        None | Some(Err(Failure::Usage(UsageError::NoConfig))) => None,
        Some(config) => Some(config?),
    };
    let (has_journal, Config { network, node }) =
        (loaded.is_some(), loaded.unwrap_or_else(|| config::defaults(Path::new(""))));
    Ok(Library { config: Config { network: cli.network(network), node }, has_journal })
}

fn init(cli: &Cli) -> Result<String, Failure> {
    let path = path(cli);
    File::create_new(path).and_then(|mut file| file.write_all(config::TEMPLATE.as_bytes())).map_err(
        |source| match source.kind() {
            io::ErrorKind::AlreadyExists => UsageError::Exists(path.into()),
            _ => UsageError::Write { path: path.into(), source },
        },
    )?;
    Ok(match cli.json {
        true => json!({ "config": path.to_string_lossy() }).to_string(),
        false => format!("Wrote {}. Next: `capo services`, and then `capo doctor`.", path.display()),
    })
}

/// Resolves at SIGTERM or Ctrl-C. Both are caught from this call on.
fn stop_signal() -> impl Future<Output = ()> {
    let signals =
        signal(SignalKind::terminate()).and_then(|first| Ok((first, signal(SignalKind::interrupt())?)));
    async {
        match signals {
            Ok((mut terminate, mut interrupt)) => tokio::select! {
                _ = terminate.recv() => {}
                _ = interrupt.recv() => {}
            },
            // They then end the process at once, which the journal allows for.
            Err(_) => std::future::pending().await,
        }
    }
}
