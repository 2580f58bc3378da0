//! `volatility`: how much a token's price has moved over a window.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{AdvisorError, Desk, Explain, Fact, Section, Sheet, Stance, argument};
use crate::{
    chain::{BlockRef, Chain, Host},
    price::{
        Source, Survey,
        history::{History, Point, Realised, Shortfall, Statistics, Window},
    },
    safety::Status,
    text::duration,
    token::{Subject, Token},
};

/// With fewer prices, the estimate's standard error is over an eighth of it.
const AMPLE_PRICES: usize = 30;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// An address, a listed symbol such as ETH or USDC, a pool, or a link to one of them
    pub token: String,
    /// How far to look back, such as 24h, 1w or "30 days". The default is 7 days
    pub window: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Volatility {
    pub token: Token,
    /// What was asked for.
    pub window_seconds: u64,
    /// What was covered, in Unix seconds and in words.
    pub from: u64,
    pub to: u64,
    pub span: String,
    /// Why `from` is later than the window's start.
    pub cut_short: Option<Shortfall>,
    pub realised: Option<Realised>,
    /// Why `realised` is `null`.
    pub unknown: Option<String>,
    /// `null` with only one price.
    pub prices: Option<Statistics>,
    /// How many rounds or samples all figures come from.
    pub readings: usize,
    pub source: Source,
    /// The feed or the pool.
    pub origin: String,
    /// Whether the prices are Chainlink's.
    pub verified: bool,
    pub warnings: Vec<String>,
    pub chain_id: u64,
    pub block: BlockRef,
}

pub async fn answer(desk: &impl Desk, input: &Input) -> Result<Volatility, AdvisorError> {
    let subject = argument("token", Subject::parse(&input.token, desk.rpc().network()))?;
    let window = argument("window", input.window.as_deref().map_or(Ok(Window::default()), str::parse))?;
    let chain = desk.rpc().pin(None).await?;
    Ok(Volatility::of_history(&chain, &History::read(&chain, subject, window).await?))
}

impl Volatility {
    /// A token with no price is [`AdvisorError::Unanswerable`].
    pub async fn of(
        chain: &Chain<'_, impl Host>,
        survey: &Survey,
        window: Window,
    ) -> Result<Self, AdvisorError> {
        Ok(Self::of_history(chain, &History::of(chain, survey, window).await?))
    }

    pub fn of_history(chain: &Chain<'_, impl Host>, history: &History) -> Self {
        let (realised, verified) =
            (Realised::of(&history.points, history.end), history.source != Source::Dex);
        let mut warnings = history.warnings();
        if realised.is_ok() && !verified {
            warnings.push(format!(
                "This is a coarser, unverified estimate from {} of one pool: it misses moves between them, \
                 and trades can move a pool.",
                history.readings()
            ));
        } else if realised.is_ok() && history.points.len() < AMPLE_PRICES {
            warnings.push(format!("With only {}, this is a rough estimate.", history.readings()));
        }
        Self {
            token: history.token.clone(),
            window_seconds: history.window.seconds(),
            from: history.start(),
            to: history.end,
            span: history.span(),
            cut_short: history.shortfall,
            realised: realised.clone().ok(),
            unknown: realised.err().map(|cause| format!("Volatility is unknown: {cause}.")),
            prices: Statistics::of(&history.points),
            readings: history.points.len(),
            source: history.source,
            origin: history.origin.clone(),
            verified,
            warnings,
            chain_id: chain.id(),
            block: chain.block(),
        }
    }

    /// All its figures in two sentences, which quote nothing that the token wrote.
    pub fn summary(&self) -> String {
        let moved =
            self.prices.as_ref().map(|Statistics { low, high, change_percent, max_drawdown, .. }| {
                let change = match (change_percent.size.is_zero(), change_percent.is_loss) {
                    (true, _) => "ended where it began".into(),
                    (false, true) => format!("fell {}", change_percent.size.percent()),
                    (false, false) => format!("rose {}", change_percent.size.percent()),
                };
                let fall =
                    max_drawdown.map(|it| format!(", with a deepest fall of {}", it.percent.percent()));
                let range = match [low, high].map(|end| end.price.dollars()) {
                    [a, b] if a == b => {
                        format!("between ${} and ${}", low.price.significant(8), high.price.significant(8))
                    }
                    [a, b] => format!("between {a} and {b}"),
                };
                match low.price == high.price {
                    true => format!("Over {} the price stayed at {}.", self.span, low.price.dollars()),
                    false => {
                        format!("Over {} the price {change}, {range}{}.", self.span, fall.unwrap_or_default())
                    }
                }
            });
        let realised = self.realised.map(|Realised { annualised_percent: year, daily_percent: day }| {
            format!("Realised volatility is {} a year, or {} a day.", year.percent(), day.percent())
        });
        moved.into_iter().chain(realised).chain(self.unknown.clone()).collect::<Vec<_>>().join(" ")
    }

    pub fn section(&self) -> Section {
        let ago = |point: Point| match self.block.timestamp.saturating_sub(point.time) {
            0 => format!("{}, now", point.price.dollars()),
            age => format!("{}, {} ago", point.price.dollars(), duration(age)),
        };
        let mut facts = match self.realised {
            Some(it) => {
                vec![("Annualised", it.annualised_percent.percent()), ("Daily", it.daily_percent.percent())]
            }
            None => vec![("Annualised", "unknown".into())],
        };
        if let Some(Statistics { first, last, low, high, change_percent, max_drawdown }) = self.prices.clone()
        {
            let from_to =
                |from: Point, to: Point| format!("from {} to {}", from.price.dollars(), to.price.dollars());
            let drawdown =
                max_drawdown.map(|it| format!("{}, {}", it.percent.percent(), from_to(it.peak, it.trough)));
            facts.extend([
                ("Change", format!("{}, {}", change_percent.percent(), from_to(first, last))),
                ("Low", ago(low)),
                ("High", ago(high)),
                ("Maximum drawdown", drawdown.unwrap_or_else(|| "none".into())),
            ]);
        }
        facts.push(("Prices read", crate::text::grouped(&self.readings.to_string())));
        let fact = |(label, value)| Fact::new(label, value, &self.origin);
        Section::new(format!("Volatility over {}", self.span), facts.into_iter().map(fact))
    }
}

impl Explain for Volatility {
    fn sheet(&self) -> Sheet {
        let (label, status) = match (self.realised, self.verified) {
            (None, _) => ("Unknown", Status::Unknown),
            (Some(_), true) => ("Verified history", Status::Pass),
            (Some(_), false) => ("Unverified estimate", Status::Warn),
        };
        Sheet {
            title: self.token.title(),
            stance: Some(Stance::provenance(label, status)),
            summary: self.summary(),
            sections: vec![self.section()],
            warnings: self.warnings.clone(),
            hostile: self.token.own_words(),
            chain_id: self.chain_id,
            block: self.block,
        }
    }
}
