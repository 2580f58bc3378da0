//! `portfolio`: what a wallet holds, what that is worth, and what selling it would bring.
//!
//! Value that a Chainlink feed vouches for is never added to value that only a pool does: anyone can send a
//! wallet a token and open a pool that prices it at a fortune.

mod appraisal;
mod cost;
mod export;
mod holdings;
#[cfg(test)]
mod testing;
mod words;

use alloy::primitives::Address;
use futures::join;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use cost::{Entry, Position};
pub use export::Remarks;
pub use holdings::{Holding, Portfolio, Scope, Skipped, Slice, Total};

use super::{AdvisorError, Desk, argument};
use crate::{
    chain::{Chain, ChainError, Host, Rpc, Sweep},
    lean::add_new,
    network::Network,
    swap::Sellout,
    text::{grouped, printable},
    token::{Asset, InputError, parse_wallet},
};
use appraisal::Appraisal;

/// How many tokens may be added to the listed ones.
pub const MAX_TOKENS: usize = 1_000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// The wallet's address
    pub wallet: String,
    /// Addresses of tokens to look at besides ETH and the listed ones, up to 1,000
    #[serde(default)]
    pub tokens: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TokensError {
    #[error("A portfolio takes at most {} added tokens. Add fewer.", grouped(&MAX_TOKENS.to_string()))]
    TooMany,
    #[error("\"{typed}\" cannot be added. {cause}")]
    Mistyped { typed: String, cause: InputError },
    #[error("\"{0}\" is a pool's id or a transaction's hash. Paste the token's address.")]
    NotAnAddress(String),
}

pub async fn answer(desk: &impl Desk, input: &Input) -> Result<Portfolio, AdvisorError> {
    let wallet = argument("wallet", parse_wallet(&input.wallet))?;
    let added = argument("tokens", parse_tokens(&input.tokens, desk.rpc().network()))?;
    Ok(Portfolio::latest(desk.rpc(), wallet, &added).await?)
}

/// Each text may name several tokens, with commas or spaces between. One that is named twice counts once.
pub fn parse_tokens(texts: &[impl AsRef<str>], network: &Network) -> Result<Vec<Address>, TokensError> {
    let words =
        texts.iter().flat_map(|text| text.as_ref().split(|c: char| c.is_whitespace() || ",;".contains(c)));
    let mut tokens = Vec::new();
    for word in words.filter(|word| !word.is_empty()) {
        let typed = || printable(word, 70);
        let asset =
            Asset::parse(word, network).map_err(|cause| TokensError::Mistyped { typed: typed(), cause })?;
        add_new(&mut tokens, &asset.address().ok_or_else(|| TokensError::NotAnAddress(typed()))?);
        if tokens.len() > MAX_TOKENS {
            return Err(TokensError::TooMany);
        }
    }
    Ok(tokens)
}

impl Portfolio {
    /// At the latest block. The search for pools starts while that is pinned, which saves a round trip.
    pub async fn latest(
        rpc: &Rpc<impl Host>,
        wallet: Address,
        added: &[Address],
    ) -> Result<Self, ChainError> {
        let (scout, appraisal) = (rpc.scout(), Appraisal::new(rpc.network(), wallet, added)?);
        let mut sweep = Sweep::new(&scout);
        let (_, missing) = sweep.attempt(|reads| appraisal.read(reads));
        // What the scout fails to learn is asked again.
        let (_, chain) = Sellout::prepare(&scout, async { join!(sweep.fetch(missing), rpc.pin(None)) }).await;
        let chain = chain?;
        appraisal.finish(&chain, sweep.pinned_to(&chain)).await
    }

    /// At a block that other answers share.
    pub async fn at(
        chain: &Chain<'_, impl Host>,
        wallet: Address,
        added: &[Address],
    ) -> Result<Self, ChainError> {
        Appraisal::new(chain.network(), wallet, added)?.finish(chain, Sweep::new(chain)).await
    }
}

#[cfg(test)]
mod tests {
    use alloy::primitives::U256;

    use super::*;
    use crate::{network::base::USDC, token::ETHER};

    fn parse(texts: &[&str]) -> Result<Vec<Address>, TokensError> {
        parse_tokens(texts, &Network::default())
    }

    #[test]
    fn a_pasted_list_is_split_and_each_token_counts_once() {
        let lower = USDC.to_string().to_lowercase();
        assert_eq!(parse(&[&format!("usdc, {USDC};\n{lower}"), "", " ETH "]), Ok(vec![USDC, ETHER]));
    }

    #[test]
    fn a_mistyped_token_is_named() {
        let error = parse(&["usdc 0x1234"]).unwrap_err().to_string();
        assert!(error.starts_with("\"0x1234\" cannot be added. An address has 40 characters"), "{error}");
        assert!(matches!(parse(&[&format!("0x{}", "ab".repeat(32))]), Err(TokensError::NotAnAddress(_))));
    }

    #[test]
    fn the_limit_counts_distinct_tokens() {
        let many = |count: usize| -> Vec<String> {
            (1..=count).chain([1]).map(|n| Address::from_word(U256::from(n).into()).to_string()).collect()
        };
        assert_eq!(parse_tokens(&many(MAX_TOKENS), &Network::default()).unwrap().len(), MAX_TOKENS);
        assert_eq!(parse_tokens(&many(MAX_TOKENS + 1), &Network::default()), Err(TokensError::TooMany));
    }
}
