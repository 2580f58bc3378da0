//! The `capo` command.

mod advisor;
mod agents;
mod ask;
mod attest;
mod failure;
mod mcp;
mod node;
mod quote;
mod render;
mod sheet;
mod verify;
mod wording;

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use capo_core::{
    chain::{Rpc, check_url},
    network::Network,
    price,
    safety::{self, Size},
    token::Subject,
};
use clap::{Args, Parser, Subcommand};
use serde::Serialize;

use crate::{attestation, config, desk::NativeDesk, host::NativeHost, lookup, model::NativeModel};
use failure::Failure;

/// Where `cargo xtask serve` puts it.
const LOCAL_APP: &str = "http://127.0.0.1:8787";

/// A copilot for trading on Base. Read-only commands need no key and no configuration.
#[derive(Debug, Parser)]
#[command(
    version,
    after_help = "Exits 0 when it gave an answer, whatever the verdict, 1 when it could not, and 2 on bad input."
)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    /// A JSON-RPC endpoint to use in place of the defaults. Repeat it to add fallbacks
    #[arg(long, value_name = "URL", global = true)]
    rpc_url: Vec<String>,
    /// A TOML file of endpoints, tokens, venues and a node's settings. A node's commands default to capo.toml
    #[arg(long, value_name = "FILE", global = true)]
    config: Option<PathBuf>,
    /// Print the answer as JSON
    #[arg(long, global = true)]
    json: bool,
    /// Use no language model, even if a key for one is set
    #[arg(long, global = true)]
    no_model: bool,
    /// Where Capo's app is served, for links to it
    #[arg(long, value_name = "URL", global = true, env = "CAPO_APP_URL", default_value = LOCAL_APP, value_parser = app_url)]
    app_url: String,
}

#[derive(Debug, Subcommand)]
enum Command {
    #[command(flatten)]
    Read(Reading),
    #[command(about = lookup::ABOUT)]
    Agents(lookup::Input),
    #[command(flatten)]
    Node(node::Command),
}

/// What needs no key, and changes nothing.
#[derive(Debug, Subcommand)]
enum Reading {
    /// Say what you want in plain English. A trade is only described, with a link to its form
    Ask(ask::Arguments),
    /// Find out whether a token can be sold again, and who can stop that, by running its code
    Vet {
        #[command(flatten)]
        target: Target,
        /// What the simulated buyer spends, such as '$50' or '0.1 ETH' [default: $100]
        #[arg(long, value_name = "AMOUNT", allow_hyphen_values = true)]
        size: Option<String>,
    },
    /// Show what a token is worth in dollars, and whether that is verified
    Price(Target),
    #[command(about = quote::ABOUT)]
    Quote(quote::Arguments),
    #[command(about = attest::ABOUT)]
    Attest(attest::Arguments),
    /// Check a saved attestation's hash and signature, and recompute it from the chain
    Verify(verify::Arguments),
    #[command(flatten)]
    Advisor(advisor::Asked),
    /// Serve these tools to an assistant, over MCP on standard input and output
    Mcp,
}

#[derive(Debug, Args)]
struct Target {
    /// An address, a known symbol, a pool, or a link to one of them
    token: String,
    /// Read this block and not the latest
    #[arg(long, value_name = "NUMBER")]
    block: Option<u64>,
}

impl Cli {
    pub async fn run(self) -> ExitCode {
        // A reader that closed the pipe has had all it wanted, so errors in writing are dropped.
        match self.answer().await {
            Ok(answer) if answer.is_empty() => ExitCode::SUCCESS,
            Ok(answer) => {
                let _ = writeln!(anstream::stdout(), "{answer}");
                ExitCode::SUCCESS
            }
            Err(failure) => {
                let _ = match &failure {
                    Failure::Reported { answer, .. } if !answer.is_empty() => {
                        writeln!(anstream::stdout(), "{answer}")
                    }
                    _ if self.json && !matches!(self.command, Command::Read(Reading::Mcp)) => {
                        writeln!(io::stdout(), "{}", failure.to_json())
                    }
                    _ => Ok(()),
                };
                let _ = writeln!(io::stderr(), "capo: {failure}");
                failure.exit_code()
            }
        }
    }

    async fn answer(&self) -> Result<String, Failure> {
        match &self.command {
            Command::Read(reading) => self.read(reading).await,
            Command::Agents(input) => self
                .present(&agents::with_progress(&node::library(self, true)?, input).await?, agents::render),
            Command::Node(command) => command.answer(self).await,
        }
    }

    async fn read(&self, reading: &Reading) -> Result<String, Failure> {
        let config = self.config.as_deref().map(config::load).transpose()?;
        let desk = self.desk(config.map_or_else(Network::default, |config| config.network))?;
        let (rpc, network) = (desk.rpc(), desk.rpc().network());
        match reading {
            Reading::Ask(arguments) => arguments.answer(self, &desk).await,
            Reading::Vet { target, size } => {
                let subject = Subject::parse(&target.token, network)?;
                let size = size.as_deref().map_or_else(|| Ok(Size::default()), str::parse)?;
                let report =
                    safety::vet(rpc, subject, safety::Options { size, block: target.block }, |_| {}).await?;
                self.present(&report, render::vet)
            }
            Reading::Price(target) => {
                let report = price::price(rpc, Subject::parse(&target.token, network)?, target.block).await?;
                self.present(&report, render::price)
            }
            Reading::Quote(arguments) => self.present(&arguments.answer(rpc).await?, quote::render),
            Reading::Attest(arguments) => match (self.json, arguments.markdown) {
                (true, true) => Err(Failure::TwoFormats),
                (true, false) => Ok(attestation::json(&arguments.answer(rpc).await?)?),
                (false, true) => Ok(wording::scribe(&arguments.answer(rpc).await?, self.model()).await),
                (false, false) => Ok(attest::render(&arguments.answer(rpc).await?)),
            },
            Reading::Verify(arguments) => self.present(&arguments.answer(rpc).await?, verify::render),
            Reading::Advisor(advisor::Asked(question)) => self.present(
                &wording::advisory(question.advise(&desk).await?, self.model()).await,
                sheet::advisory,
            ),
            Reading::Mcp => {
                let library = node::library(self, self.config.is_some())?;
                Ok(mcp::serve(desk, library, self.app_url.clone()).await.map(|()| String::new())?)
            }
        }
    }

    fn network(&self, network: Network) -> Network {
        if self.rpc_url.is_empty() { network } else { Network { rpc_urls: self.rpc_url.clone(), ..network } }
    }

    fn desk(&self, network: Network) -> Result<NativeDesk, Failure> {
        Ok(NativeDesk::new(Rpc::new(NativeHost::new()?, &self.network(network))?))
    }

    fn model(&self) -> Option<NativeModel> {
        let model = if self.no_model { Ok(None) } else { NativeModel::from_environment() };
        model.unwrap_or_else(|error| wording::fall_back(&error))
    }

    fn present<T: Serialize>(&self, answer: &T, render: fn(&T) -> String) -> Result<String, Failure> {
        Ok(if self.json { serde_json::to_string_pretty(answer)? } else { render(answer) })
    }
}

fn app_url(typed: &str) -> Result<String, &'static str> {
    let url = check_url(typed).map_err(|_| "give a URL that starts with https:// or http://")?;
    Ok(url.trim_end_matches('/').to_owned())
}
