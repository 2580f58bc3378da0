//! The optional TOML file that changes Base's defaults.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use alloy::primitives::Address;
use capo_core::{
    network::{KnownToken, Network},
    venue::Venue,
};
use serde::Deserialize;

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
}

pub fn load(path: &Path) -> Result<Network, ConfigError> {
    let text = fs::read_to_string(path).map_err(|source| ConfigError::Read { path: path.into(), source })?;
    let file: File = toml::from_str(&text).map_err(|error| ConfigError::Invalid {
        path: path.into(),
        line: 1 + text
            .bytes()
            .take(error.span().map_or(0, |span| span.start))
            .filter(|&byte| byte == b'\n')
            .count(),
        message: error.message().to_owned(),
    })?;
    let base = Network::default();
    Ok(Network {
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
    })
}

fn overlay<T, K: PartialEq>(mut defaults: Vec<T>, given: Vec<T>, key: impl Fn(&T) -> K) -> Vec<T> {
    for item in given {
        defaults.retain(|default| key(default) != key(&item));
        defaults.push(item);
    }
    defaults
}
