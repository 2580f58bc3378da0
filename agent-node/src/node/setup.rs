//! What a node needs before it can run: keys, sockets and wallets.

use std::collections::BTreeMap;

use alloy::primitives::Address;
use backon::{ConstantBuilder, Retryable};
use capo_core::{notary::Key, text::list};
use croo::{
    Client, Endpoint, Inbox, Options, SocketTiming, Tracker,
    wire::{Filter, Refusal, Side},
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tracing::Instrument;

use super::{Api, NodeError, Webhook};
use crate::{
    attestation,
    config::{self, Settings, key_variable},
    environment::variable,
    journal::Journal,
    services::Offering,
};

/// Polls for which an agent may be missing from the catalogue.
const LISTING_PATIENCE: usize = 5;

pub(crate) struct Setup {
    pub(crate) settings: Settings,
    pub(crate) endpoint: Endpoint,
    pub(crate) members: Vec<Member>,
}

/// An agent that this process hosts.
#[derive(Clone)]
pub(crate) struct Member {
    pub(crate) name: String,
    pub(crate) config: config::Agent,
    pub(super) client: Client,
}

/// A member whose socket is being kept open.
pub(super) struct Line {
    pub(super) member: Member,
    pub(super) tracker: Tracker,
    pub(super) inbox: Option<Inbox>,
}

/// What selling needs besides.
#[derive(Default)]
pub(crate) struct Counter {
    pub(crate) notary_key: Option<Key>,
    pub(crate) api: Option<Api>,
    pub(crate) webhook: Option<Webhook>,
}

impl Setup {
    /// For the agents with these names, or for all if there are none.
    pub(crate) fn new(settings: Settings, only: &[String]) -> Result<Self, NodeError> {
        let endpoint = Endpoint::new(&settings.croo.url).map_err(NodeError::Url)?;
        let mut members: Vec<Member> = Vec::new();
        let only_indexes = settings.agents.0.is_empty() && only.is_empty() && settings.index.enabled;
        for name in if only_indexes { Vec::new() } else { settings.chosen(only)? } {
            let twin = members
                .iter()
                .find(|other| variable(&key_variable(&other.name)) == variable(&key_variable(name)));
            if let Some(twin) = twin {
                return Err(NodeError::SharedKey(twin.name.clone(), name.into()));
            }
            let config = settings.agents.0[name].clone();
            members.push(Member { name: name.into(), config, client: client(&endpoint, name)? });
        }
        Ok(Self { settings, endpoint, members })
    }

    pub(crate) fn notary_key(&self) -> Result<Option<Key>, NodeError> {
        let is_needed =
            self.members.iter().any(|member| member.config.services.contains_key(&Offering::Notary));
        match attestation::key(None)? {
            None if is_needed => Err(NodeError::NoNotaryKey),
            key => Ok(key),
        }
    }

    /// Fails on a key that CROO refuses. One that cannot be tried just now passes.
    pub(crate) async fn try_keys(&self) -> Result<(), NodeError> {
        for Member { name, client, .. } in &self.members {
            let filter = Filter::new(Side::Buyer);
            let tried = tokio::time::timeout(self.settings.croo.poll, client.orders(&filter, 1, 1)).await;
            if tried.is_ok_and(|tried| tried.is_err_and(|error| error.is(Refusal::is_unauthorized))) {
                return Err(NodeError::RefusedKey(name.clone()));
            }
        }
        Ok(())
    }

    pub(super) fn connect(&self, sells: bool, sockets: &TaskTracker, stop: &CancellationToken) -> Vec<Line> {
        let poll = self.settings.croo.poll;
        let options = Options { poll, socket: SocketTiming { retry: poll / 2, ..SocketTiming::default() } };
        let connect = |member: &Member| {
            let (tracker, inbox) = if sells {
                let (tracker, inbox) = Tracker::providing(member.client.clone(), options);
                (tracker, Some(inbox))
            } else {
                (Tracker::new(member.client.clone(), options), None)
            };
            let running = tracker.clone().run(stop.clone().cancelled_owned());
            sockets.spawn(running.instrument(tracing::info_span!("tracker", agent = member.name)));
            Line { member: member.clone(), tracker, inbox }
        };
        self.members.iter().map(connect).collect()
    }

    /// By agent id. The journal remembers them, so that a restart does not wait for CROO's catalogue.
    pub(super) async fn wallets(&self, journal: &Journal) -> Result<BTreeMap<String, Address>, NodeError> {
        let mut wallets =
            BTreeMap::from_iter(journal.wallets().await?.into_iter().map(|it| (it.agent, it.address)));
        for Member { name, config: config::Agent { id, .. }, .. } in &self.members {
            if !wallets.contains_key(&id.0) {
                let wallet =
                    self.wallet_of(&id.0).await.ok_or_else(|| NodeError::UnknownAgent(name.clone()))?;
                journal.add_wallet(&id.0, wallet).await?;
                wallets.insert(id.0.clone(), wallet);
            }
        }
        Ok(wallets)
    }

    /// Waits for as long as CROO is unreachable.
    async fn wallet_of(&self, agent_id: &str) -> Option<Address> {
        let (discovery, pace) =
            (self.endpoint.discovery(), ConstantBuilder::new().with_delay(self.settings.croo.poll));
        let ask = || {
            (|| discovery.agent(agent_id))
                .retry(pace.without_max_times())
                .when(croo::Error::is_transient)
                .notify(|error, _| tracing::warn!(cause = %error, "waiting for CROO"))
        };
        let asking = ask.retry(pace.with_max_times(LISTING_PATIENCE));
        asking.when(|error| error.is(Refusal::is_not_found)).await.ok()?.wallet_address
    }
}

pub(super) fn client(endpoint: &Endpoint, name: &str) -> Result<Client, NodeError> {
    let key = variable(&key_variable(name)).ok_or_else(|| NodeError::NoKey(name.into()))?;
    Client::new(endpoint, key).map_err(|_| NodeError::BadKey(name.into()))
}

impl Settings {
    /// The names of the agents in `only`, or of all if it is empty.
    pub(crate) fn chosen(&self, only: &[String]) -> Result<Vec<&str>, NodeError> {
        let all = Vec::from_iter(self.agents.0.keys().map(String::as_str));
        let is_meant = |typed: &String, name: &str| typed.trim().eq_ignore_ascii_case(name);
        if all.is_empty() {
            Err(NodeError::NoAgents)
        } else if only.iter().any(|typed| all.iter().all(|name| !is_meant(typed, name))) {
            Err(NodeError::NoSuchAgent(list(&all)))
        } else {
            Ok(all
                .into_iter()
                .filter(|name| only.is_empty() || only.iter().any(|it| is_meant(it, name)))
                .collect())
        }
    }
}
