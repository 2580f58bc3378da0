//! `capo hire`. The hire goes into the journal, and this process carries it out only if no node runs its agent.

use std::{
    io::{self, Write},
    pin::pin,
    time::Duration,
};

use capo_core::{network::Network, text::list};
use clap::Args;
use croo::wire::{Integrity, Requirements};
use futures::future::OptionFuture;
use indicatif::ProgressBar;
use serde::Serialize;
use serde_json::Value;
use tokio::time::sleep;

use super::{UsageError, orders::foreign, stop_signal};
use crate::{
    cli::{Cli, failure::Failure},
    config::{Config, Id, Settings, parse_wait},
    journal::{Delivered, Hire, Journal, JournalError, Lock, Outcome, Record, Stage},
    lookup,
    node::{self, NodeError, Setup, tenancy},
    usdc::Usdc,
};

const TICK: Duration = Duration::from_millis(100);

#[derive(Debug, Args)]
pub(in crate::cli) struct Arguments {
    /// The service's id on CROO, or a role of the config
    service: String,
    /// What to ask of it: plain words, or JSON
    #[arg(allow_negative_numbers = true)]
    requirements: Vec<String>,
    /// The agent of the config that pays, if it has several
    #[arg(long = "as", value_name = "NAME")]
    agent: Option<String>,
    /// A service to try if those before it fail before any payment. Repeat it for more
    #[arg(long = "or", value_name = "SERVICE")]
    fallbacks: Vec<Id>,
    /// The most to pay, in USDC and without gas. The caps under [spend] hold too
    #[arg(long, value_name = "USDC")]
    max_price: Option<Usdc>,
    /// Hires that share this name share `spend.per_run`
    #[arg(long, value_name = "NAME")]
    run: Option<String>,
    /// Pay nothing once this much time has passed
    #[arg(long, value_name = "TIME", default_value = "30m", value_parser = parse_wait)]
    within: Duration,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    hire: Hire,
    delivery: Option<Delivered>,
    attempts: Vec<Record>,
}

/// Tells of a hire's steps on standard error.
struct Watcher<'a> {
    journal: &'a Journal,
    id: &'a str,
    spinner: ProgressBar,
    /// The last line for each attempt.
    told: Vec<String>,
}

impl Arguments {
    pub(super) async fn answer(
        &self,
        cli: &Cli,
        Config { network, node: settings }: Config,
    ) -> Result<String, Failure> {
        let (stop, payer) = (stop_signal(), settings.chosen(self.agent.as_slice())?);
        if payer.len() > 1 {
            return Err(NodeError::WhichAgent(list(&payer)).into());
        }
        let setup = Setup::new(settings, self.agent.as_slice())?;
        let mut hire = self.hire(&setup.members[0].config.id)?;
        let (candidates, is_role) = self.candidates(&setup.settings)?;
        cli.desk(network.clone())?;
        setup.try_keys().await?;
        let journal = Journal::open(&setup.settings.journal).await?;
        let candidates = if is_role { ranked(&journal, &setup, candidates).await } else { candidates };
        hire.services.splice(..0, candidates);
        match journal.twin_of(&hire).await? {
            Some(id) => {
                let _ = writeln!(
                    io::stderr(),
                    "The same hire is under way, so this follows it and pays nothing more."
                );
                hire.id = id;
            }
            None => journal.add_hire(&hire).await?,
        }

        let mut watcher = Watcher {
            journal: &journal,
            id: &hire.id,
            spinner: ProgressBar::new_spinner(),
            told: Vec::new(),
        };
        let seen = watcher.see_through(cli, &setup, &network, stop).await;
        watcher.spinner.finish_and_clear();
        // Nobody is waiting any more, so a node that starts later must not pay for it.
        let is_unpaid =
            journal.hire(&hire.id).await?.outcome == Outcome::Open && journal.cancel_hire(&hire.id).await?;
        seen?;
        let (hire, mut attempts) = (journal.hire(&hire.id).await?, journal.deals_of(&hire.id).await?);
        journal.close().await;

        let why = match hire.outcome {
            Outcome::Delivered => None,
            Outcome::Open if is_unpaid => Some("The hire was cancelled, and its price was not paid.".into()),
            Outcome::Open => Some(format!(
                "A payment has been sent. `capo serve` sees it through, and `capo orders {}` shows its delivery.",
                hire.id
            )),
            _ => Some(hire.note.clone()),
        };
        let delivery = attempts.iter_mut().find_map(|it| it.delivery.take()).filter(|_| why.is_none());
        let answer = cli.present(&Report { hire, delivery, attempts }, |report| {
            report.delivery.as_ref().map(|delivery| foreign(&delivery.text)).unwrap_or_default()
        })?;
        why.map_or(Ok(answer.clone()), |why| Err(Failure::Reported { answer, why }))
    }

    /// The services that come before any `--or`, and whether they are a role's.
    fn candidates(&self, settings: &Settings) -> Result<(Vec<String>, bool), UsageError> {
        match settings.roles.iter().find(|(name, _)| name.eq_ignore_ascii_case(self.service.trim())) {
            Some((name, ids)) if ids.is_empty() => Err(UsageError::EmptyRole(name.clone())),
            Some((_, ids)) => Ok((ids.iter().map(|id| id.0.clone()).collect(), true)),
            None => Ok((vec![self.service.parse::<Id>().map_err(UsageError::Service)?.0], false)),
        }
    }

    /// With only its fallbacks.
    fn hire(&self, Id(agent): &Id) -> Result<Hire, UsageError> {
        let words = self.requirements.join(" ");
        let requirements = match words.trim() {
            "" => "{}".into(),
            json if json.starts_with('{') => {
                serde_json::from_str::<Value>(json).map_err(UsageError::Requirements)?;
                json.into()
            }
            words => Requirements::Words(words.into()).to_wire(),
        };
        let services = self.fallbacks.iter().map(|id| id.0.clone()).collect();
        let hire = Hire::new(agent, services, requirements, self.within);
        Ok(Hire { max_price: self.max_price, run: self.run.clone().unwrap_or(hire.run.clone()), ..hire })
    }
}

async fn ranked(journal: &Journal, setup: &Setup, services: Vec<String>) -> Vec<String> {
    let ranked = lookup::rank(journal, &setup.endpoint.discovery(), services).await;
    let shown = ranked
        .iter()
        .map(|(id, rating)| format!("{id} ({})", rating.map_or("unrated".into(), |it| it.to_string())));
    let _ = writeln!(io::stderr(), "By rating: {}.", Vec::from_iter(shown).join(", "));
    ranked.into_iter().map(|(id, _)| id).collect()
}

impl Watcher<'_> {
    /// Returns when the hire has ended, or at `stop`.
    async fn see_through(
        &mut self,
        cli: &Cli,
        setup: &Setup,
        network: &Network,
        stop: impl Future<Output = ()>,
    ) -> Result<(), Failure> {
        let (journal, agent, mut stop) = (self.journal, &setup.members[0].config.id.0, pin!(stop));
        let mut is_over = false;
        while !is_over {
            let mut reins = tenancy::borrow(journal, agent).await?;
            let (acts, mut watched) = (reins.is_some(), Ok(false));
            let watching = async {
                watched = tokio::select! {
                    ended = self.watch(acts.then_some(agent)) => ended,
                    Some(()) = OptionFuture::from(reins.as_mut().map(Lock::lost)) => Ok(false),
                    () = &mut stop => journal.cancel_hire(self.id).await.map(|_| true),
                };
            };
            if acts {
                node::run(setup, journal, cli.desk(network.clone())?, None, watching).await?;
            } else {
                watching.await;
            }
            is_over = watched?;
        }
        Ok(())
    }

    /// True if the hire has ended. While we act for `agent` it watches until a node claims that, and else for a tick.
    async fn watch(&mut self, agent: Option<&str>) -> Result<bool, JournalError> {
        loop {
            let has_ended = self.journal.hire(self.id).await?.outcome != Outcome::Open;
            for (index, record) in self.journal.deals_of(self.id).await?.iter().enumerate() {
                self.tell(index, describe(record));
            }
            if has_ended {
                return Ok(true);
            }
            self.spinner.tick();
            sleep(TICK).await;
            match agent {
                Some(agent) if !tenancy::is_claimed(self.journal, agent).await? => {}
                _ => return Ok(false),
            }
        }
    }

    fn tell(&mut self, attempt: usize, line: String) {
        self.told.resize(self.told.len().max(attempt + 1), String::new());
        if self.told[attempt] != line {
            let _ = self.spinner.suspend(|| writeln!(io::stderr(), "{line}"));
            self.told[attempt] = line;
        }
    }
}

fn describe(Record { service, service_id, stage, price, note, delivery, .. }: &Record) -> String {
    let words = match (stage, delivery.as_ref().and_then(|delivery| delivery.integrity)) {
        (Stage::Negotiating, _) => format!("Asking the provider, at {price}."),
        (Stage::Accepted, _) => "Accepted. Waiting for the order to be mined.".into(),
        (Stage::Paying, _) => format!("Paying {price}. {note}"),
        (Stage::Paid, _) => format!("Paid {price}. Waiting for the delivery."),
        (Stage::Completed, Some(Integrity::Verified)) => "Delivered, and its content hash matches.".into(),
        (Stage::Completed, Some(Integrity::Unverifiable)) => {
            "Delivered, in a form whose hash cannot be checked.".into()
        }
        _ => note.clone(),
    };
    format!("{}: {}", if service.is_empty() { service_id } else { service }, words.trim_end())
}
