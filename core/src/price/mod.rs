//! What a token is worth, from the most trustworthy source that answers.
//!
//! A dollar stablecoin is $1 while its feed agrees. Then comes Chainlink, and last a pool, unverified.

mod counterparts;
pub mod history;
mod market;
pub(crate) mod oracle;
mod parity;
mod reading;

use alloy::primitives::Address;
use futures::join;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use market::{Leads, MEANINGFUL_DEPTH_USD, Market, ether_usd, markets};
pub use oracle::Doubt;
pub use parity::{Parity, verified_usd};
pub use reading::{DexReading, OracleReading, PoolSummary, Price, Source};

use crate::{
    amount::Figure,
    chain::{BlockRef, Chain, ChainError, Host, Reads, Rpc},
    text::{duration, percent},
    token::{Found, LookupError, Subject, Token},
    venue::Created,
};

/// A healthy dollar feed may be off by its 0.3% deviation threshold.
const PEG_TOLERANCE_BPS: u64 = 50;
/// More than a pool's fee and a feed's deviation explain.
const DIVERGENCE_WARNING_BPS: u64 = 200;
const SIGNIFICANT_DIGITS: u32 = 12;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PriceError {
    #[error(transparent)]
    Chain(#[from] ChainError),
    #[error(transparent)]
    Lookup(#[from] LookupError),
    #[error(transparent)]
    Unpriced(#[from] Unpriced),
}

/// Why a token has no price.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unpriced {
    #[error("There is no price: no trusted feed answers, and no pool was found.")]
    NoPool,
    #[error("There is no price: no trusted feed answers, and what its pools pay out has no known value.")]
    NoAnchor,
    #[error(
        "There is no price: no trusted feed answers, and its deepest pool holds only {}. A price needs {}.",
        .0.dollars(), Figure::from(MEANINGFUL_DEPTH_USD).dollars()
    )]
    TooShallow(Figure),
}

/// The answer of `capo price`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PriceReport {
    #[serde(flatten)]
    pub price: Price,
    pub token: Token,
    /// The pool that was named in the token's place.
    pub via_pool: Option<String>,
    pub chain_id: u64,
    pub block: BlockRef,
}

/// A token with its pools and its price.
pub struct Survey {
    pub found: Found,
    /// Deepest first.
    pub markets: Vec<Market>,
    pub price: Result<Price, Unpriced>,
    /// If the logs were searched for V4 pools with unknown hooks: from which block on, or why that failed.
    pub hooks_sought: Option<Result<u64, ChainError>>,
}

pub async fn price<H: Host>(
    rpc: &Rpc<H>,
    subject: Subject,
    block: Option<u64>,
) -> Result<PriceReport, PriceError> {
    let chain = rpc.pin(block).await?;
    let Survey { found, price, .. } = Survey::take(&chain, subject).await??;
    let via_pool = found.via_pool.map(|(pool, _)| pool.to_string());
    Ok(PriceReport {
        price: price?,
        token: found.token,
        via_pool,
        chain_id: chain.id(),
        block: chain.block(),
    })
}

impl Survey {
    /// Looks further afield only if that is needed for a price.
    pub async fn take<H: Host>(
        chain: &Chain<'_, H>,
        subject: Subject,
    ) -> Result<Result<Self, LookupError>, ChainError> {
        Ok(match chain.settle(|reads| Self::read(reads, subject)).await? {
            Ok(survey) if survey.price.is_err() => Ok(survey.widen(chain).await),
            other => other,
        })
    }

    pub fn read(reads: &Reads<'_>, subject: Subject) -> Result<Self, LookupError> {
        let found = Found::look_up(reads, subject);
        if let Subject::Address(address) = subject
            && reads.code(address).is_none()
        {
            // The address is most likely a token, so its pools can be sought while that is confirmed.
            markets(reads, address, &Leads::default());
            let _ = oracle::read(reads, address);
        }
        Ok(Self::of(reads, found?, Leads::default()))
    }

    /// As [`Self::take`] on an endpoint that serves no logs.
    pub(crate) fn of_token(reads: &Reads<'_>, token: Token) -> Self {
        let bases = if token.known { Vec::new() } else { counterparts::named(reads, token.address) };
        let found = Found { token, via_pool: None, key: None };
        let survey = reads.settled(|| Self::of(reads, found.clone(), Leads::default()));
        match survey {
            Some(survey) if survey.price.is_ok() || bases.is_empty() => survey,
            Some(_) => Self::of(reads, found, Leads { bases, keys: Vec::new() }),
            None => Self { found, markets: Vec::new(), price: Err(Unpriced::NoPool), hooks_sought: None },
        }
    }

    /// Starts on what [`Self::of_token`] needs, before `address` is known to be a token.
    pub(crate) fn read_ahead(reads: &Reads<'_>, address: Address) {
        markets(reads, address, &Leads::default());
        let _ = oracle::read(reads, address);
        if reads.network.known(address).is_none() {
            counterparts::named(reads, address);
        }
    }

    /// If no meaningful pool was found, looks for V4 pools with unknown hooks and pools against unlisted coins.
    pub async fn widen<H: Host>(self, chain: &Chain<'_, H>) -> Self {
        if self.markets.iter().any(Market::is_meaningful) || self.found.token.known {
            return self;
        }
        let (leads, from_block) = Leads::from_logs(chain, self.found.token.address).await;
        match chain.settle(|reads| Self::of(reads, self.found.clone(), leads.clone())).await {
            Ok(survey) => Self { hooks_sought: Some(from_block), ..survey },
            Err(error) => Self { hooks_sought: Some(Err(error)), ..self },
        }
    }

    fn of(reads: &Reads<'_>, found: Found, mut leads: Leads) -> Self {
        let oracle = oracle::read(reads, found.token.address);
        leads.keys.extend(found.key);
        leads.bases.extend(found.via_pool.map(|(_, other)| other));
        let markets = markets(reads, found.token.address, &leads);
        let dollar = reads.network.is_dollar(found.token.address);
        let price = choose(dollar, oracle, dex_reading(&found.token, &markets), found.token.known);
        Self { found, markets, price, hooks_sought: None }
    }
}

impl Leads {
    /// Leads to pools that have already been found.
    pub fn of(markets: &[Market]) -> Self {
        let unlisted = markets.iter().filter(|market| !market.base.known);
        Self {
            bases: unlisted.map(|market| market.base.address).collect(),
            keys: markets.iter().filter_map(|market| market.pool.key()).collect(),
        }
    }

    /// Also tells from which block on V4 pools were sought, or why they could not be.
    pub async fn from_logs<H: Host>(chain: &Chain<'_, H>, token: Address) -> (Self, Result<u64, ChainError>) {
        let (created, bases) = join!(Created::search(chain, token), counterparts::search(chain, token));
        let keys = created.as_ref().map(|created| created.keys.clone()).unwrap_or_default();
        (Self { bases, keys }, created.map(|created| created.from_block))
    }
}

fn dex_reading(token: &Token, markets: &[Market]) -> Result<DexReading, Unpriced> {
    let deepest = markets.first().ok_or(Unpriced::NoPool)?;
    let depth = deepest.depth_usd().ok_or(Unpriced::NoAnchor)?;
    let usd =
        deepest.usd(token.decimals).filter(|_| deepest.is_meaningful()).ok_or(Unpriced::TooShallow(depth))?;
    Ok(DexReading { usd: usd.significant(SIGNIFICANT_DIGITS), pool: deepest.summary() })
}

fn choose(
    dollar: bool,
    oracle: Result<OracleReading, Doubt>,
    dex: Result<DexReading, Unpriced>,
    known: bool,
) -> Result<Price, Unpriced> {
    let off_peg =
        |usd: Figure, bps| usd.deviation_bps(Figure::ONE).is_none_or(|off| off.unsigned_abs() > bps);
    let mut warnings = Vec::new();
    let (usd, source, basis) = match (&oracle, &dex) {
        (Ok(feed), _) if dollar && !off_peg(feed.usd, PEG_TOLERANCE_BPS) => {
            (Figure::ONE, Source::Stablecoin, "A dollar stablecoin, and its Chainlink feed agrees.".into())
        }
        (Ok(feed), _) => {
            (feed.usd, Source::Chainlink, format!("Chainlink, updated {} ago.", duration(feed.age_seconds)))
        }
        (Err(_), Ok(DexReading { usd, pool })) if !dollar || off_peg(*usd, DIVERGENCE_WARNING_BPS) => {
            let basis =
                format!("From the {} pool against {}, which trades can move.", pool.venue, pool.paired_with);
            (*usd, Source::Dex, basis)
        }
        (Err(_), Err(unpriced)) if !dollar => return Err(unpriced.clone()),
        (Err(_), _) => {
            (Figure::ONE, Source::Stablecoin, "A dollar stablecoin, with no feed to confirm it.".into())
        }
    };
    if dollar && source != Source::Stablecoin {
        warnings.push(format!("This stablecoin is off its peg, at {}.", usd.dollars()));
    }
    if let Err(doubt) = &oracle
        && (known || *doubt != Doubt::NoFeed)
    {
        warnings.push(doubt.to_string());
    }
    let (oracle, dex) = (oracle.ok(), dex.ok());
    let divergence_bps =
        oracle.as_ref().zip(dex.as_ref()).and_then(|(feed, dex)| dex.usd.deviation_bps(feed.usd));
    if let Some(bps) = divergence_bps.filter(|bps| bps.unsigned_abs() > DIVERGENCE_WARNING_BPS) {
        let size = percent(u32::try_from(bps.unsigned_abs()).unwrap_or(u32::MAX));
        warnings.push(format!(
            "Its deepest pool is {size} {} Chainlink.",
            if bps > 0 { "above" } else { "below" }
        ));
    }
    Ok(Price { usd, source, verified: oracle.is_some(), basis, oracle, dex, divergence_bps, warnings })
}
