//! What can be asked, as people type it.

use capo_core::reputation::Measure;
use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;

use super::LookupError;

const USUAL_LIMIT: u32 = 20;
const MAX_LIMIT: u32 = 200;

#[derive(Clone, Debug, Default, Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// An agent's wallet, id or name. Without one, providers are ranked
    pub agent: Option<String>,
    /// ranking, record or graph. With an agent the default is record
    #[arg(long)]
    pub kind: Option<String>,
    /// What to rank by: rating (the default), cleared, clear-rate, buyers, volume or speed
    #[arg(long, value_name = "MEASURE")]
    pub sort: Option<String>,
    /// How many providers or orders to list, up to 200. The default is 20
    #[arg(long, value_name = "NUMBER")]
    pub limit: Option<String>,
    /// List only orders with a lower id than this
    #[arg(long, value_name = "ORDER")]
    pub before: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question {
    Ranking { measure: Measure, limit: u32 },
    Record { agent: String, limit: u32, before: Option<u64> },
    Graph { agent: String },
}

impl Input {
    pub fn question(&self) -> Result<Question, LookupError> {
        let given = |field: &Option<String>| {
            field.as_deref().map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned)
        };
        let word =
            |field: &Option<String>| given(field).map(|word| word.to_lowercase().replace(['_', ' '], "-"));
        let bad = |name: &'static str, cause: &str| LookupError::Argument { name, cause: cause.into() };

        let limit = given(&self.limit).map_or(Some(USUAL_LIMIT), |limit| limit.parse().ok());
        let limit = limit
            .filter(|it| (1..=MAX_LIMIT).contains(it))
            .ok_or_else(|| bad("limit", "Give a whole number from 1 to 200."))?;
        let before = given(&self.before).map(|id| id.trim_start_matches('#').parse());
        let before = before.transpose().map_err(|_| bad("before", "Give the number of an order."))?;
        let measure = word(&self.sort)
            .map(|word| Measure::ALL.into_iter().find(|it| it.names().0 == word).ok_or(()))
            .transpose();
        let measure = measure
            .map_err(|()| bad("sort", "Give rating, cleared, clear-rate, buyers, volume or speed."))?;

        match (word(&self.kind).as_deref(), given(&self.agent)) {
            (None | Some("ranking"), None) => {
                Ok(Question::Ranking { measure: measure.unwrap_or_default(), limit })
            }
            (None | Some("record"), Some(agent)) => Ok(Question::Record { agent, limit, before }),
            (Some("graph"), Some(agent)) => Ok(Question::Graph { agent }),
            (Some("ranking"), Some(_)) => {
                Err(bad("agent", "A ranking is of all providers, so leave this out."))
            }
            (Some("record" | "graph"), None) => Err(bad("agent", "Give an agent's wallet, id or name.")),
            _ => Err(bad("kind", "Give ranking, record or graph.")),
        }
    }
}
