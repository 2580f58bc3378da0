//! CoinGecko's price of a token, as a second opinion.

use std::{collections::BTreeMap, time::Duration};

use alloy::primitives::Address;
use capo_core::{advisor::research::Opinion, amount::Quantity};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::{environment::variable, host};

/// No answer waits long for an opinion.
const TIMEOUT: Duration = Duration::from_secs(4);
const URL_VARIABLE: &str = "COINGECKO_BASE_URL";
/// For each plan: its key's variable, its key's header, and its URL.
const PLANS: [[&str; 3]; 2] = [
    ["COINGECKO_PRO_API_KEY", "x-cg-pro-api-key", "https://pro-api.coingecko.com/api/v3"],
    ["COINGECKO_API_KEY", "x-cg-demo-api-key", "https://api.coingecko.com/api/v3"],
];

#[derive(Debug, thiserror::Error)]
pub(crate) enum CoinGeckoError {
    #[error("CoinGecko could not be reached in time.")]
    Unreachable,
    #[error("CoinGecko answered with HTTP {0}. Check the key and its plan.")]
    Refused(u16),
    #[error("CoinGecko's reply could not be read.")]
    Malformed,
    #[error("CoinGecko does not list this token.")]
    Unlisted,
}

/// It has no `Debug`, since it holds a key.
pub(crate) struct CoinGecko {
    url: String,
    header: &'static str,
    key: String,
}

#[derive(Deserialize)]
struct Listing {
    /// Kept as text, so that it never passes through a float.
    usd: Option<Box<RawValue>>,
    last_updated_at: Option<u64>,
}

impl CoinGecko {
    pub(crate) fn from_environment() -> Option<Self> {
        PLANS.into_iter().find_map(|[key, header, url]| {
            Some(Self {
                key: variable(key)?,
                header,
                url: variable(URL_VARIABLE).unwrap_or_else(|| url.into()),
            })
        })
    }

    pub(crate) async fn price(&self, token: Address) -> Result<Opinion, CoinGeckoError> {
        let url = format!(
            "{}/simple/token_price/base?contract_addresses={token:#x}&vs_currencies=usd&precision=full&include_last_updated_at=true",
            self.url.trim_end_matches('/')
        );
        let asking = async {
            let request = host::keyed_client()?.get(url).header(self.header, &self.key).timeout(TIMEOUT);
            let response = request.send().await?;
            Ok((response.status(), response.bytes().await?))
        };
        let (status, body) = asking.await.map_err(|_: reqwest::Error| CoinGeckoError::Unreachable)?;
        if !status.is_success() {
            return Err(CoinGeckoError::Refused(status.as_u16()));
        }
        let mut listings: BTreeMap<Address, Listing> =
            serde_json::from_slice(&body).map_err(|_| CoinGeckoError::Malformed)?;
        let Some(Listing { usd: Some(usd), last_updated_at }) = listings.remove(&token) else {
            return Err(CoinGeckoError::Unlisted);
        };
        let usd: Quantity = usd.get().parse().map_err(|_| CoinGeckoError::Malformed)?;
        Ok(Opinion { usd: usd.figure(), updated_at: last_updated_at })
    }
}
