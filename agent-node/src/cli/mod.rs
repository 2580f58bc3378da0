//! The `capo` command.

mod advisor;
mod attest;
mod failure;
mod quote;
mod render;
mod sheet;
mod verify;

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use capo_core::{
    advisor::Explain,
    chain::Rpc,
    network::Network,
    price, report,
    safety::{self, Size},
    token::Subject,
};
use clap::{Args, Parser, Subcommand};
use serde::Serialize;

use crate::{config, desk::NativeDesk, host::NativeHost};
use failure::Failure;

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
    /// A TOML file of endpoints, tokens and venues
    #[arg(long, value_name = "FILE", global = true)]
    config: Option<PathBuf>,
    /// Print the answer as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Debug, Subcommand)]
enum Command {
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
    /// Find the best way to swap, and what it would really give
    Quote(quote::Arguments),
    /// Show what a transaction swapped, and whether that was fair
    Attest(attest::Arguments),
    /// Check a saved attestation's hash and signature, and recompute it from the chain
    Verify(verify::Arguments),
    #[command(flatten)]
    Advisor(advisor::Asked),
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
            Ok(answer) => {
                let _ = writeln!(anstream::stdout(), "{answer}");
                ExitCode::SUCCESS
            }
            Err(failure) => {
                if self.json {
                    let _ = writeln!(io::stdout(), "{}", failure.to_json());
                }
                let _ = writeln!(io::stderr(), "capo: {failure}");
                failure.exit_code()
            }
        }
    }

    async fn answer(&self) -> Result<String, Failure> {
        let mut network = self.config.as_deref().map_or_else(|| Ok(Network::default()), config::load)?;
        if !self.rpc_url.is_empty() {
            network.rpc_urls.clone_from(&self.rpc_url);
        }
        let desk = NativeDesk::new(Rpc::new(NativeHost::new()?, &network)?);
        let rpc = desk.rpc();
        match &self.command {
            Command::Vet { target, size } => {
                let subject = Subject::parse(&target.token, &network)?;
                let size = size.as_deref().map_or_else(|| Ok(Size::default()), str::parse)?;
                let report =
                    safety::vet(rpc, subject, safety::Options { size, block: target.block }, |_| {}).await?;
                self.present(&report, render::vet)
            }
            Command::Price(target) => {
                let report =
                    price::price(rpc, Subject::parse(&target.token, &network)?, target.block).await?;
                self.present(&report, render::price)
            }
            Command::Quote(arguments) => self.present(&arguments.answer(rpc).await?, quote::render),
            Command::Attest(arguments) => match (self.json, arguments.markdown) {
                (true, true) => Err(Failure::TwoFormats),
                (true, false) => Ok(attest::json(&arguments.answer(rpc).await?)?),
                (false, true) => Ok(report::markdown(&arguments.answer(rpc).await?)),
                (false, false) => Ok(attest::render(&arguments.answer(rpc).await?)),
            },
            Command::Verify(arguments) => self.present(&arguments.answer(rpc).await?, verify::render),
            Command::Advisor(advisor::Asked(question)) => {
                self.present(&question.answer(&desk).await?, |answer| sheet::render(&answer.sheet()))
            }
        }
    }

    fn present<T: Serialize>(&self, answer: &T, render: fn(&T) -> String) -> Result<String, Failure> {
        Ok(if self.json { serde_json::to_string_pretty(answer)? } else { render(answer) })
    }
}
