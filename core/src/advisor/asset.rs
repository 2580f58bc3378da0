//! `asset`: what a token is, its price, and how that was verified.

use alloy::primitives::U256;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{AdvisorError, Desk, Explain, Fact, Section, Sheet, Stance, argument};
use crate::{
    amount::OptionalUnits,
    chain::{BlockRef, Chain, Host},
    price::{Price, Survey},
    safety::Status,
    text::{duration, signed_percent},
    token::{Subject, Token, erc20},
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// An address, a listed symbol such as ETH or USDC, a pool, or a link to one of them
    pub token: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Profile {
    pub token: Token,
    /// What the token says exists of it on this chain, in base units.
    #[serde(with = "OptionalUnits")]
    pub supply: Option<U256>,
    /// The listed token that this one is named like, and is not.
    pub imitates: Option<Token>,
    pub price: Option<Price>,
    /// Why there is no price.
    pub unpriced: Option<String>,
    pub chain_id: u64,
    pub block: BlockRef,
}

pub async fn answer(desk: &impl Desk, input: &Input) -> Result<Profile, AdvisorError> {
    let subject = argument("token", Subject::parse(&input.token, desk.rpc().network()))?;
    let chain = desk.rpc().pin(None).await?;
    let survey = Survey::take(&chain, subject).await??;
    Profile::of(&chain, &survey).await
}

impl Profile {
    pub(super) async fn of(chain: &Chain<'_, impl Host>, survey: &Survey) -> Result<Self, AdvisorError> {
        let token = survey.found.token.clone();
        let supply =
            chain.settle(|reads| reads.call_token(token.address, &erc20::totalSupplyCall {})).await?;
        let imitates = token.imitates(chain.network()).map(Token::from);
        Ok(Self {
            token,
            supply,
            imitates,
            price: survey.price.clone().ok(),
            unpriced: survey.price.as_ref().err().map(ToString::to_string),
            chain_id: chain.id(),
            block: chain.block(),
        })
    }

    pub(super) fn describe_price(&self) -> String {
        let priced = |price: &Price| {
            format!("{} is worth {}. {}", self.token.symbol, price.usd.dollars(), price.basis)
        };
        self.price.as_ref().map(priced).or_else(|| self.unpriced.clone()).unwrap_or_default()
    }

    pub(super) fn describe_disguise(&self) -> Option<String> {
        let Token { symbol, address, .. } = self.imitates.as_ref()?;
        Some(format!("It is named like {symbol}, and is not the real one, which is {address}."))
    }

    fn identity(&self) -> Section {
        let Self { token, supply, .. } = self;
        let (listing, source) = match token.known {
            true => ("Yes", "Capo's registry"),
            false => ("No: its name and symbol are its own claim", "the token"),
        };
        let facts = [
            Fact::new("Address", token.address.to_string(), source),
            Fact::new("Listed", listing, "Capo's registry"),
            Fact::new("Decimals", token.decimals.to_string(), source),
        ];
        let supply = supply.map(|units| Fact::new("Supply", token.amount(units).to_string(), "the token"));
        Section::new("Token", facts.into_iter().chain(supply))
    }

    pub(super) fn pricing(&self) -> Section {
        let mut facts = Vec::new();
        if let Some(Price { oracle, dex, divergence_bps, .. }) = &self.price {
            facts.extend(oracle.as_ref().map(|feed| {
                let value = format!("{}, updated {} ago", feed.usd.dollars(), duration(feed.age_seconds));
                Fact::new("Oracle", value, feed.source())
            }));
            facts.extend(
                dex.as_ref().map(|dex| Fact::new("Deepest pool", dex.usd.dollars(), dex.pool.source())),
            );
            facts.extend(
                divergence_bps.map(|bps| {
                    Fact::new("Pool against oracle", signed_percent(bps), "the feed and the pool")
                }),
            );
        }
        Section::new("Price", facts)
    }
}

impl Explain for Profile {
    fn sheet(&self) -> Sheet {
        let stance = match &self.price {
            _ if self.imitates.is_some() => Stance::verdict("Look-alike", Status::Fail),
            Some(price) if price.verified => Stance::provenance("Verified price", Status::Pass),
            Some(_) => Stance::provenance("Unverified price", Status::Warn),
            None => Stance::provenance("No price", Status::Unknown),
        };
        let price_warnings = self.price.iter().flat_map(|price| price.warnings.clone());
        let paired_with =
            self.price.iter().flat_map(|price| &price.dex).map(|dex| dex.pool.paired_with.clone());
        Sheet {
            title: self.token.title(),
            stance: Some(stance),
            summary: self.describe_price(),
            sections: vec![self.identity(), self.pricing()],
            warnings: self.describe_disguise().into_iter().chain(price_warnings).collect(),
            hostile: self.token.own_words().into_iter().chain(paired_with).collect(),
            chain_id: self.chain_id,
            block: self.block,
        }
    }
}
