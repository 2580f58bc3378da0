//! The TOML file that changes Base's defaults and sets up the node.

mod node;
mod values;

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use alloy::primitives::Address;
use capo_core::{
    network::{KnownToken, Network},
    venue::Venue,
};
use serde::Deserialize;

pub(crate) use self::values::parse_wait;
pub use self::{
    node::{Agent, Agents, Alerts, Api, Croo, Index, Settings, Spend, Work, key_variable},
    values::{Id, ValueError},
};
use crate::journal::Location;

/// What `capo init` writes.
pub const TEMPLATE: &str = include_str!("template.toml");
const USUAL_JOURNAL: &str = "capo.db";

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("Cannot read {}: {source}. It must be a TOML file, saved as UTF-8.", .path.display())]
    Read { path: PathBuf, source: io::Error },
    /// The line itself is not quoted, since it may hold an API key.
    #[error("{}, line {line}: {message}.", .path.display())]
    Invalid { path: PathBuf, line: usize, message: String },
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    rpc_urls: Option<Vec<String>>,
    weth: Option<Address>,
    usdc: Option<Address>,
    multicall: Option<Address>,
    sequencer_feed: Option<Address>,
    gas_price_oracle: Option<Address>,
    aave_pool: Option<Address>,
    compound_usdc: Option<Address>,
    /// Each replaces the default with its address, or is added.
    tokens: Vec<KnownToken>,
    /// Each replaces the default with its name, or is added.
    venues: Vec<Venue>,
    journal: Option<String>,
    agents: Agents,
    croo: Croo,
    spend: Spend,
    work: Work,
    api: Api,
    alerts: Alerts,
    index: Index,
    roles: BTreeMap<String, Vec<Id>>,
}

/// What a file sets, over the defaults.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    pub network: Network,
    pub node: Settings,
}

pub fn load(path: &Path) -> Result<Config, ConfigError> {
    let text = fs::read_to_string(path).map_err(|source| ConfigError::Read { path: path.into(), source })?;
    parse(&text, path)
}

/// As if `path` were empty.
pub fn defaults(path: &Path) -> Config {
    resolve(File::default(), path)
}

fn parse(text: &str, path: &Path) -> Result<Config, ConfigError> {
    let invalid = |error: &toml::de::Error, key: String| {
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        let message = error.message().trim_end_matches('.');
        // serde quotes a string that stands where something else should.
        let expected =
            message.strip_prefix("invalid type: string").and_then(|rest| rest.rsplit_once(", expected"));
        let message = &expected
            .map_or(message.into(), |(_, expected)| format!("found a string, and expected{expected}"));
        ConfigError::Invalid {
            path: path.into(),
            line: 1 + before.filter(|&byte| byte == b'\n').count(),
            message: match key.is_empty() || message.starts_with("unknown field") {
                true => message.to_owned(),
                false => format!("`{key}`: {message}"),
            },
        }
    };
    let document = toml::Deserializer::parse(text).map_err(|error| invalid(&error, String::new()))?;
    let file = serde_path_to_error::deserialize(document);
    Ok(resolve(file.map_err(|error| invalid(error.inner(), error.path().to_string()))?, path))
}

fn resolve(file: File, path: &Path) -> Config {
    let File { journal, agents, croo, spend, work, api, alerts, index, roles, .. } = file;
    let journal = Location::new(journal.as_deref().unwrap_or(USUAL_JOURNAL), path.parent().unwrap_or(path));
    let base = Network::default();
    let network = Network {
        rpc_urls: file.rpc_urls.unwrap_or(base.rpc_urls),
        weth: file.weth.unwrap_or(base.weth),
        usdc: file.usdc.unwrap_or(base.usdc),
        multicall: file.multicall.unwrap_or(base.multicall),
        sequencer_feed: file.sequencer_feed.unwrap_or(base.sequencer_feed),
        gas_price_oracle: file.gas_price_oracle.unwrap_or(base.gas_price_oracle),
        aave_pool: file.aave_pool.unwrap_or(base.aave_pool),
        compound_usdc: file.compound_usdc.unwrap_or(base.compound_usdc),
        tokens: overlay(base.tokens, file.tokens, |token| token.address),
        venues: overlay(base.venues, file.venues, |venue| venue.name().to_lowercase()),
    };
    Config { network, node: Settings { journal, agents, croo, spend, work, api, alerts, index, roles } }
}

fn overlay<T, K: PartialEq>(mut defaults: Vec<T>, given: Vec<T>, key: impl Fn(&T) -> K) -> Vec<T> {
    for item in given {
        defaults.retain(|default| key(default) != key(&item));
        defaults.push(item);
    }
    defaults
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::usdc::Usdc;

    fn read(text: &str) -> Result<Config, String> {
        parse(text, Path::new("capo.toml")).map_err(|error| error.to_string())
    }

    #[test]
    fn the_template_shows_the_real_defaults() {
        let shown = TEMPLATE
            .lines()
            .filter(|line| line.starts_with('[') || line.starts_with("# ") && line.contains(" = "));
        let uncommented = Vec::from_iter(shown.map(|line| line.trim_start_matches("# ")));
        assert_eq!(uncommented.len(), 20);
        assert_eq!(read(&uncommented.join("\n")), Ok(defaults(Path::new("capo.toml"))));
        assert_eq!(read(TEMPLATE), read(""));
    }

    #[test]
    fn a_cap_is_the_same_however_it_is_written() {
        for cap in ["0.125", "\"0.125\"", "\"$0.125\"", "\"0,125 USDC\""] {
            assert_eq!(
                read(&format!("spend.daily = {cap}")).unwrap().node.spend.daily,
                Usdc(125_000),
                "{cap}"
            );
        }
    }

    #[test]
    fn a_bad_key_or_value_is_named_with_its_line_and_no_secret_is_quoted() {
        let cases = [
            ("[spend]\ndialy = 5", "line 2: unknown field `dialy`"),
            ("[spend]\ndaily = -5", "line 2: `spend.daily`: An amount cannot be negative."),
            ("[croo]\n\npoll = 2", "line 3: `croo.poll`: give a time with its unit"),
            ("rpc_urls = 'https://host/secret'", "`rpc_urls`: found a string, and expected a sequence"),
            ("[work]\nconcurrency = 0", "line 2: `work.concurrency`"),
            ("[agents.a]\nid = 'croo_sk_secret'", "line 2: `agents.a.id`: that is an SDK key"),
            ("[agents.a]\nid = 'a'\nkey = 'croo_sk_secret'", "line 3: unknown field `key`"),
            (
                "[agents.a]\nid = 'a'\nservices.notary = 'svc-new-17'",
                "`agents.a.services.notary`: an id that starts",
            ),
            ("[agents.a]\nid = 'a'\nservices.notray = 'b'", "there is no service `notray`"),
            ("[agents.a]\nid = 'a'\n[agents.b]\nid = 'a'", "the id a is given twice"),
        ];
        for (text, expected) in cases {
            let message = read(text).unwrap_err();
            assert!(message.contains(expected) && !message.contains("secret"), "{message}");
        }
    }
}
