//! The settings of the node. `template.toml` explains each.

use std::{
    collections::{BTreeMap, BTreeSet},
    net::{Ipv4Addr, SocketAddr},
    num::NonZeroU8,
    time::Duration,
};

use capo_core::network::Network;
use serde::Deserialize;

use super::values::{self, Id};
use crate::{journal::Location, services::Offering, usdc::Usdc};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub journal: Location,
    pub agents: Agents,
    pub croo: Croo,
    pub spend: Spend,
    pub work: Work,
    pub api: Api,
    pub alerts: Alerts,
    pub index: Index,
    /// The services that may be hired for each.
    pub roles: BTreeMap<String, Vec<Id>>,
}

/// By the operator's name for each.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "BTreeMap<String, Agent>")]
pub struct Agents(pub BTreeMap<String, Agent>);

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Agent {
    pub id: Id,
    #[serde(default)]
    pub services: BTreeMap<Offering, Id>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Croo {
    pub url: String,
    #[serde(deserialize_with = "values::wait")]
    pub poll: Duration,
    #[serde(deserialize_with = "values::wait")]
    pub patience: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Spend {
    #[serde(deserialize_with = "values::usdc")]
    pub per_order: Usdc,
    #[serde(deserialize_with = "values::usdc")]
    pub per_run: Usdc,
    #[serde(deserialize_with = "values::usdc")]
    pub daily: Usdc,
    #[serde(deserialize_with = "values::usdc")]
    pub gas: Usdc,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Work {
    pub concurrency: NonZeroU8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Api {
    pub listen: SocketAddr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Alerts {
    #[serde(deserialize_with = "values::usdc")]
    pub low_float: Usdc,
    #[serde(deserialize_with = "values::wait")]
    pub dead_socket: Duration,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Index {
    pub enabled: bool,
    pub rpc_urls: Vec<String>,
    pub from_block: Option<u64>,
}

impl Index {
    /// With its own endpoints, if it has any.
    pub fn network(&self, network: &Network) -> Network {
        let rpc_urls = if self.rpc_urls.is_empty() { &network.rpc_urls } else { &self.rpc_urls };
        Network { rpc_urls: rpc_urls.clone(), ..network.clone() }
    }
}

impl Default for Index {
    fn default() -> Self {
        Self { enabled: true, rpc_urls: Vec::new(), from_block: None }
    }
}

impl Default for Croo {
    fn default() -> Self {
        Self {
            url: croo::API_URL.into(),
            poll: croo::Options::default().poll,
            patience: Duration::from_mins(2),
        }
    }
}

impl Default for Spend {
    fn default() -> Self {
        Self {
            per_order: Usdc::cents(200),
            per_run: Usdc::cents(500),
            daily: Usdc::cents(2_500),
            gas: Usdc::cents(1),
        }
    }
}

impl Default for Work {
    fn default() -> Self {
        Self { concurrency: const { NonZeroU8::new(8).expect("it is not zero") } }
    }
}

impl Default for Api {
    fn default() -> Self {
        Self { listen: (Ipv4Addr::LOCALHOST, 8790).into() }
    }
}

impl Default for Alerts {
    fn default() -> Self {
        Self { low_float: Usdc::cents(100), dead_socket: Duration::from_mins(1) }
    }
}

impl TryFrom<BTreeMap<String, Agent>> for Agents {
    type Error = String;

    fn try_from(agents: BTreeMap<String, Agent>) -> Result<Self, String> {
        let (mut ids, mut variables) = (BTreeSet::new(), BTreeSet::new());
        for (name, agent) in &agents {
            let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
            if name.is_empty() || !is_word {
                return Err("an agent's name holds only letters, digits, - and _".into());
            }
            if !variables.insert(key_variable(name)) {
                return Err(format!(
                    "two agents would take their key from {}. Rename one",
                    key_variable(name)
                ));
            }
            if let Some(Id(id)) =
                [&agent.id].into_iter().chain(agent.services.values()).find(|id| !ids.insert(*id))
            {
                return Err(format!("the id {id} is given twice. Each agent and each service has its own"));
            }
        }
        Ok(Self(agents))
    }
}

/// Where an agent's SDK key is.
pub fn key_variable(agent: &str) -> String {
    format!("CROO_{}_KEY", agent.to_ascii_uppercase().replace('-', "_"))
}
