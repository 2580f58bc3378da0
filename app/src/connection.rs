//! Which endpoints the app reads, and which chain they turn out to serve.

use capo_browser_host::{BrowserHost, request_deadline};
use capo_core::{
    chain::{self, ChainError, Rpc},
    edge::AppConfig,
    network::{BASE_CHAIN_ID, DEMO_CHAIN_ID, Network},
};
use gloo_net::http::Request;
use leptos::{prelude::*, task::spawn_local};

use crate::storage::{self, Unavailable};

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error(
    "Capo could not load its configuration, so it does not know which chain to read. \
     Check your connection and try again, or set an RPC URL."
)]
pub(crate) struct ConfigError;

/// `None` while it loads.
type Loading<T> = Option<Result<T, ConfigError>>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ChainStatus {
    Connecting,
    Offline,
    Base,
    Demo,
    Other(u64),
}

impl ChainStatus {
    pub(crate) fn of(chain_id: u64) -> Self {
        match chain_id {
            BASE_CHAIN_ID => Self::Base,
            DEMO_CHAIN_ID => Self::Demo,
            other => Self::Other(other),
        }
    }

    pub(crate) fn id(self) -> Option<u64> {
        match self {
            Self::Connecting | Self::Offline => None,
            Self::Base => Some(BASE_CHAIN_ID),
            Self::Demo => Some(DEMO_CHAIN_ID),
            Self::Other(id) => Some(id),
        }
    }

    pub(crate) fn label(self) -> String {
        match self {
            Self::Connecting => "Connecting".into(),
            Self::Offline => "Offline".into(),
            Self::Base => "Base".into(),
            Self::Demo => "Demo chain".into(),
            Self::Other(id) => format!("Chain {id}"),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Connection {
    pub(crate) config: RwSignal<Loading<AppConfig>>,
    /// The user's own endpoint, which replaces the configured ones.
    pub(crate) custom_url: RwSignal<Option<String>>,
    pub(crate) rpc_urls: Memo<Loading<Vec<String>>>,
    pub(crate) chain: RwSignal<ChainStatus>,
}

impl Connection {
    pub(crate) fn open() -> Self {
        let config: RwSignal<Loading<AppConfig>> = RwSignal::new(None);
        let custom_url = RwSignal::new(storage::RPC_URL.get().and_then(|url| chain::check_url(&url).ok()));
        let rpc_urls = Memo::new(move |_| match custom_url.get() {
            Some(url) => Some(Ok(vec![url])),
            None => config.get().map(|config| config.map(|config| config.rpc_urls)),
        });
        let connection = Self { config, custom_url, rpc_urls, chain: RwSignal::new(ChainStatus::Connecting) };
        connection.load_config();
        Effect::new(move || connection.identify_chain(rpc_urls.get()));
        connection
    }

    pub(crate) fn current() -> Self {
        expect_context()
    }

    /// A client of the endpoints in use, or why there is none. `None` until they are known.
    pub(crate) fn rpc(self) -> Option<Result<Rpc<BrowserHost>, String>> {
        let urls = self.rpc_urls.get()?.map_err(|error| error.to_string());
        Some(urls.and_then(|urls| client(urls).map_err(|error| error.to_string())))
    }

    pub(crate) fn load_config(self) {
        self.config.set(None);
        spawn_local(async move { self.config.set(Some(fetch_config().await.map_err(|_| ConfigError))) });
    }

    /// Tries again whatever left the app offline.
    pub(crate) fn reconnect(self) {
        match (self.rpc_urls.get_untracked(), self.chain.get_untracked()) {
            (Some(Err(ConfigError)), _) => self.load_config(),
            (urls, ChainStatus::Offline) => self.identify_chain(urls),
            _ => {}
        }
    }

    /// `None` goes back to the defaults. The change applies even if it cannot be stored.
    pub(crate) fn set_custom_url(self, url: Option<String>) -> Result<(), Unavailable> {
        let stored = storage::RPC_URL.set(url.as_deref());
        self.custom_url.set(url);
        stored
    }

    fn identify_chain(self, asked: Loading<Vec<String>>) {
        self.chain.set(match asked {
            Some(Err(ConfigError)) => ChainStatus::Offline,
            _ => ChainStatus::Connecting,
        });
        let Some(Ok(urls)) = asked.clone() else { return };
        spawn_local(async move {
            let found = probe(urls).await.map_or(ChainStatus::Offline, |head| head.chain);
            // The endpoints may have changed meanwhile, or a report may have named the chain first.
            if self.rpc_urls.get_untracked() == asked && self.chain.get_untracked() == ChainStatus::Connecting
            {
                self.chain.set(found);
            }
        });
    }
}

/// The newest block that some endpoints serve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Head {
    pub(crate) chain: ChainStatus,
    pub(crate) block: u64,
}

fn client(rpc_urls: Vec<String>) -> Result<Rpc<BrowserHost>, ChainError> {
    Rpc::new(BrowserHost, &Network { rpc_urls, ..Network::default() })
}

pub(crate) async fn probe(rpc_urls: Vec<String>) -> Result<Head, ChainError> {
    let rpc = client(rpc_urls)?;
    let chain = rpc.pin(None).await?;
    Ok(Head { chain: ChainStatus::of(chain.id()), block: chain.block().number })
}

async fn fetch_config() -> Result<AppConfig, gloo_net::Error> {
    Request::get("/api/config").abort_signal(Some(&request_deadline())).send().await?.json().await
}
