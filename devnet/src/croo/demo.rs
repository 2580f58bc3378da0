//! The agents of the demo.

use std::{collections::BTreeMap, time::Duration};

use serde::Serialize;

use super::{Account, Conduct, Croo, Offer};
use crate::Result;

const FLOAT: u64 = 25_000_000;

/// Who is on the demo's CROO.
#[derive(Debug, Serialize)]
pub struct Cast {
    pub url: String,
    /// For a node to run.
    pub agents: Vec<Role>,
    /// The ids of scripted providers' services, by name.
    pub rivals: BTreeMap<&'static str, String>,
}

#[derive(Debug, Serialize)]
pub struct Role {
    #[serde(flatten)]
    pub account: Account,
    pub services: BTreeMap<&'static str, String>,
}

impl Croo {
    pub async fn cast_demo(&self) -> Result<Cast> {
        let mut cast = Cast { url: self.url().into(), agents: Vec::new(), rivals: BTreeMap::new() };
        for (name, services) in
            [("advisor", &["advisor"][..]), ("notary", &["notary", "scribe"]), ("trader", &[])]
        {
            let account = self.agent(name, FLOAT).await?;
            let services =
                services.iter().map(|&service| (service, self.list(&account, Offer::new(service)))).collect();
            cast.agents.push(Role { account, services });
        }
        let rival = self.scripted_agent("Rival", FLOAT).await?;
        for (name, conduct) in
            [("echo", Conduct::Echoes), ("silent", Conduct::NeverAnswers), ("idle", Conduct::NeverDelivers)]
        {
            cast.rivals.insert(
                name,
                self.list(&rival, Offer { conduct, sla: Duration::from_secs(30), ..Offer::new(name) }),
            );
        }
        Ok(cast)
    }
}
