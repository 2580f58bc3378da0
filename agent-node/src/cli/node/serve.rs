//! `capo serve`

use std::{io, pin::pin};

use clap::Args;
use futures::{StreamExt, stream::FuturesUnordered};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::{filter::Targets, layer::SubscriberExt, util::SubscriberInitExt};

use super::stop_signal;
use crate::{
    cli::{Cli, failure::Failure},
    config::Config,
    journal::{Journal, Lock},
    node::{self, Api, Counter, NodeError, Setup, Webhook, tenancy},
};

#[derive(Debug, Args)]
pub(in crate::cli) struct Arguments {
    /// Run only these agents of the config
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    only: Vec<String>,
    /// Serve no health, metrics or orders over HTTP
    #[arg(long)]
    no_api: bool,
    /// The least that is logged: error, warn or info
    #[arg(long, value_name = "LEVEL", env = "CAPO_LOG", default_value = "info")]
    log: LevelFilter,
}

impl Arguments {
    pub(super) async fn run(
        &self,
        cli: &Cli,
        Config { network, node: settings }: Config,
    ) -> Result<(), Failure> {
        let mut stop = pin!(stop_signal());
        let (desk, setup) = (cli.desk(network)?, Setup::new(settings, &self.only)?);
        let (notary_key, webhook) = (setup.notary_key()?, Webhook::from_environment()?);
        let secret_hash = (!self.no_api).then(Api::secret_hash).transpose()?;
        self.start_logs();
        if setup.members.is_empty() {
            tracing::warn!("the config has no agents, so this node only keeps the index");
        }

        let journal = Journal::open(&setup.settings.journal).await?;
        let (mut claims, ()) = tokio::select! {
            claims = async { tokio::try_join!(tenancy::claim(&setup, &journal), setup.try_keys()) } => claims?,
            () = &mut stop => return Ok(()),
        };
        let api = match secret_hash {
            Some(secret_hash) => Some(Api::bind(setup.settings.api.listen, secret_hash).await?),
            None => None,
        };
        let mut outcome = Ok(());
        let stop = async {
            let mut losses = FuturesUnordered::from_iter(claims.iter_mut().map(Lock::lost));
            tokio::select! {
                () = stop => {}
                Some(()) = losses.next() => outcome = Err(NodeError::LockLost),
            }
        };
        node::run(&setup, &journal, desk, Some(Counter { notary_key, api, webhook }), stop).await?;
        journal.close().await;
        tracing::info!("stopped");
        Ok(outcome?)
    }

    /// Only our own, since a library may log a URL, and the socket's holds a key.
    fn start_logs(&self) {
        let ours = Targets::new().with_target("capo", self.log).with_target("croo", self.log);
        let lines = tracing_subscriber::fmt::layer().json().flatten_event(true).with_span_list(false);
        tracing_subscriber::registry()
            .with(lines.with_target(false).with_writer(io::stderr))
            .with(ours)
            .init();
    }
}
