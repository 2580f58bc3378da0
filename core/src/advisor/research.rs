//! `research`: a token's price, the oracle against its pools, their depth, and what trades of several sizes cost.

use alloy::primitives::{Address, U256};
use futures::{join, try_join};
use schemars::JsonSchema;
use serde::Serialize;

pub use super::asset::Input;
use super::{AdvisorError, Desk, Explain, Fact, Section, Sheet, argument, asset::Profile};
use crate::{
    amount::{Amount, Figure},
    chain::{Chain, Host},
    network::Network,
    price::{Leads, Market, PoolSummary, Survey},
    swap::{Ladder, Rung},
    text::{count, duration, list, percent, signed_percent},
    token::{Subject, Token},
};

const SIZES_USD: [u64; 5] = [100, 1_000, 10_000, 100_000, 1_000_000];
/// A size that moves the price by less than this is one that the market takes easily.
const EASY_IMPACT_BPS: u32 = 100;
/// CoinGecko averages exchanges and lags by a minute, so a smaller gap means nothing.
const DISAGREEMENT_BPS: u64 = 300;
const MAX_POOLS: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Research {
    #[serde(flatten)]
    pub profile: Profile,
    /// The most that sellers can take out of all its pools, in dollars.
    pub depth_usd: Option<Figure>,
    pub pool_count: usize,
    /// The deepest of them.
    pub pools: Vec<PoolSummary>,
    /// Empty if the token has no price or no pool.
    pub sizes: Vec<Sizing>,
    /// Only if the node is configured for it. No other figure depends on it.
    pub cross_check: Option<CrossCheck>,
}

/// Buying and selling `usd` worth. A side is `null` if no path of pools can take that much.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Sizing {
    pub usd: Figure,
    pub buy: Option<Execution>,
    pub sell: Option<Execution>,
}

/// What the best single path pays, before gas and any tax of the token.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Execution {
    pub paid: Amount,
    pub received: Amount,
    /// What is lost by moving the pools' prices, apart from their fees.
    pub price_impact_bps: Option<u32>,
    /// The venues whose quoters said so, in the order of the path.
    pub venues: Vec<String>,
}

/// A price from outside the chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opinion {
    pub usd: Figure,
    /// Unix seconds.
    pub updated_at: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CrossCheck {
    pub source: &'static str,
    pub usd: Option<Figure>,
    pub age_seconds: Option<u64>,
    /// How far it lies above (positive) or below the chain's price.
    pub deviation_bps: Option<i64>,
    /// Why it gave no price.
    pub problem: Option<String>,
}

pub async fn answer(desk: &impl Desk, input: &Input) -> Result<Research, AdvisorError> {
    let subject = argument("token", Subject::parse(&input.token, desk.rpc().network()))?;
    let chain = desk.rpc().pin(None).await?;
    let survey = Survey::take(&chain, subject).await??;
    let (research, opinion) =
        join!(Research::of(&chain, &survey), desk.coingecko(survey.found.token.address));
    let research = research?;
    Ok(Research {
        cross_check: opinion.map(|opinion| CrossCheck::of(&research.profile, opinion)),
        ..research
    })
}

impl Research {
    pub(super) async fn of(chain: &Chain<'_, impl Host>, survey: &Survey) -> Result<Self, AdvisorError> {
        let (profile, sizes) = try_join!(Profile::of(chain, survey), sizes(chain, survey))?;
        let depths: Vec<Figure> = survey.markets.iter().filter_map(Market::depth_usd).collect();
        Ok(Self {
            profile,
            depth_usd: (!depths.is_empty()).then(|| depths.into_iter().sum::<Figure>().significant(8)),
            pool_count: survey.markets.len(),
            pools: survey.markets.iter().take(MAX_POOLS).map(Market::summary).collect(),
            sizes,
            cross_check: None,
        })
    }

    pub(super) fn describe_depth(&self) -> String {
        let Some(depth) = self.depth_usd else { return "No pool with a known value was found.".into() };
        let is_easy = |sizing: &&Sizing| {
            sizing
                .sell
                .as_ref()
                .and_then(|sale| sale.price_impact_bps)
                .is_some_and(|bps| bps < EASY_IMPACT_BPS)
        };
        let (depth, pools, limit) =
            (depth.dollars(), count(self.pool_count as u64, "pool"), percent(EASY_IMPACT_BPS));
        let ease = match (self.sizes.iter().take_while(is_easy).last(), self.sizes.first()) {
            (Some(easy), _) => format!(" A sale of {} has a price impact under {limit}.", easy.label()),
            (None, Some(least)) if least.sell.is_none() => {
                format!(" No route takes a sale of {}.", least.label())
            }
            (None, Some(least)) => {
                format!(" Not even a sale of {} has a price impact under {limit}.", least.label())
            }
            (None, None) => String::new(),
        };
        format!("Its depth is {depth}, in {pools}.{ease}")
    }

    fn impacts(&self, title: &str, side: fn(&Sizing) -> Option<&Execution>) -> Section {
        let fact = |sizing: &Sizing| match side(sizing) {
            Some(Execution { paid, received, price_impact_bps, venues }) => {
                let impact = price_impact_bps.map_or_else(|| "unknown".into(), percent);
                let value = format!("price impact {impact}: {paid} gives {received}");
                Fact::new(sizing.label(), value, format!("quoted by {}", list(venues)))
            }
            None => Fact::new(sizing.label(), "No path of pools can fill this", "the venues' quoters"),
        };
        Section::new(title, self.sizes.iter().map(fact))
    }
}

/// Of WETH and USDC, the one that is fewer pools away from the token.
pub(super) fn money(network: &Network, survey: &Survey) -> Address {
    let leads_to_usdc = |deepest: &Market| {
        deepest.base.address == network.usdc
            || deepest.funding.iter().flatten().any(|pool| pool.token == network.usdc)
    };
    match survey.found.token.address {
        token if token == network.usdc => network.weth,
        token if token == network.weth || survey.markets.first().is_some_and(leads_to_usdc) => network.usdc,
        _ => network.weth,
    }
}

async fn sizes(chain: &Chain<'_, impl Host>, survey: &Survey) -> Result<Vec<Sizing>, AdvisorError> {
    let (network, token) = (chain.network(), &survey.found.token);
    let (Ok(price), false) = (&survey.price, survey.markets.is_empty()) else { return Ok(Vec::new()) };
    let money = money(network, survey);
    let (money, selling) = try_join!(
        async { Ok(Survey::take(chain, Subject::Address(money)).await??) },
        Ladder::between(chain, [token.address, money], Leads::of(&survey.markets))
    )?;
    let Ok(money_price) = &money.price else { return Ok(Vec::new()) };
    let money = &money.found.token;

    let amounts = |token: &Token, usd: Figure| {
        let units =
            |size: u64| Figure::from(size).checked_div(usd)?.significant(6).to_units_down(token.decimals);
        SIZES_USD.map(|size| units(size).unwrap_or(U256::MAX))
    };
    let (to_sell, to_spend, buying) =
        (amounts(token, price.usd), amounts(money, money_price.usd), selling.reversed());
    let (sales, purchases) = try_join!(selling.climb(&to_sell), buying.climb(&to_spend))?;
    let execution = |paid: Amount, bought: &Token, Rung { amount_out, impact_bps, venues }: Rung| Execution {
        paid,
        received: bought.amount(amount_out),
        price_impact_bps: impact_bps,
        venues,
    };
    let sizing = |(index, (sale, purchase)): (usize, (Option<Rung>, Option<Rung>))| Sizing {
        usd: SIZES_USD[index].into(),
        buy: purchase.map(|rung| execution(money.amount(to_spend[index]), token, rung)),
        sell: sale.map(|rung| execution(token.amount(to_sell[index]), money, rung)),
    };
    Ok(sales.into_iter().zip(purchases).enumerate().map(sizing).collect())
}

impl Sizing {
    fn label(&self) -> String {
        format!("${}", self.usd.brief())
    }
}

impl CrossCheck {
    fn of(profile: &Profile, opinion: Result<Opinion, String>) -> Self {
        let known = opinion.as_ref().ok();
        Self {
            source: "CoinGecko",
            usd: known.map(|it| it.usd),
            age_seconds: known.and_then(|it| Some(profile.block.timestamp.saturating_sub(it.updated_at?))),
            deviation_bps: known
                .zip(profile.price.as_ref())
                .and_then(|(it, price)| it.usd.deviation_bps(price.usd)),
            problem: opinion.err(),
        }
    }

    fn fact(&self) -> Fact {
        let parts = [
            self.problem.clone(),
            self.usd.map(Figure::dollars),
            self.deviation_bps.map(|bps| format!("{} against the chain", signed_percent(bps))),
            self.age_seconds.map(|age| format!("{} old", duration(age))),
        ];
        Fact::new("Cross-check only", parts.into_iter().flatten().collect::<Vec<_>>().join(", "), self.source)
    }

    fn warning(&self) -> Option<String> {
        let gap = self.deviation_bps.filter(|bps| bps.unsigned_abs() > DISAGREEMENT_BPS)?;
        Some(format!("{} differs by {}. Trades follow the chain's price.", self.source, signed_percent(gap)))
    }
}

impl Explain for Research {
    fn sheet(&self) -> Sheet {
        let (mut sheet, mut pricing) = (self.profile.sheet(), self.profile.pricing());
        pricing.facts.extend(self.cross_check.as_ref().map(CrossCheck::fact));
        let pool = |pool: &PoolSummary| {
            let depth = pool.depth_usd.map_or_else(|| "unknown".into(), Figure::dollars);
            let fee = if pool.hook.is_some() { "up to its hook".into() } else { percent(pool.fee_bps) };
            let value = format!("depth {depth}, fee {fee}");
            Fact::new(format!("Against {}", pool.paired_with), value, pool.source())
        };
        sheet.summary = format!("{} {}", sheet.summary, self.describe_depth());
        sheet.sections = vec![
            pricing,
            Section::new("Deepest pools", self.pools.iter().map(pool)),
            self.impacts("Buying, by the best single path", |sizing| sizing.buy.as_ref()),
            self.impacts("Selling, by the best single path", |sizing| sizing.sell.as_ref()),
        ];
        sheet.warnings.extend(self.cross_check.as_ref().and_then(CrossCheck::warning));
        if !self.profile.token.known && !self.sizes.is_empty() {
            let caveat =
                "Quoters ignore a token's taxes and traps. Only the token check shows that a sale works.";
            sheet.warnings.push(caveat.into());
        }
        sheet.hostile.extend(self.pools.iter().map(|pool| pool.paired_with.clone()));
        sheet
    }
}
