//! A token's dollar price over a window: from Chainlink's rounds, or else from its pool's past state.

mod past;
mod plot;
mod pool;
mod rounds;
mod sampler;
mod statistics;
mod walker;
mod window;

use futures::{future::OptionFuture, join};
use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use past::usd_at;
pub use plot::{Axis, thin};
pub use rounds::MAX_ROUNDS;
pub use statistics::{Drawdown, Realised, Statistics};
pub use window::{DAY, Window, WindowError, YEAR};

use super::{Doubt, PriceError, Source, Survey, Unpriced, oracle};
use crate::{
    amount::Figure,
    chain::{Chain, ChainError, Host},
    network::Feed,
    text::{count, duration, short_address},
    token::{Subject, Token},
};

/// A price, and since when it held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Point {
    /// Unix seconds.
    pub time: u64,
    #[serde(rename = "usd")]
    pub price: Figure,
}

/// Why a history starts after its window does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Shortfall {
    FeedBegins,
    RoundLimit,
    PoolBegins,
    StateForgotten,
    NoEarlierBlock,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct History {
    pub token: Token,
    pub window: Window,
    /// Oldest first, and never empty. None is dated before the window's start.
    pub points: Vec<Point>,
    /// Until when the last price is known to have held.
    pub end: u64,
    /// [`Source::Chainlink`] or [`Source::Dex`].
    pub source: Source,
    /// The feed or the pool, such as `Chainlink feed 0x5001…3a8b`.
    pub origin: String,
    pub shortfall: Option<Shortfall>,
    /// What is wrong with its feed or its samples.
    pub doubts: Vec<String>,
}

impl History {
    pub async fn read(
        chain: &Chain<'_, impl Host>,
        subject: Subject,
        window: Window,
    ) -> Result<Self, PriceError> {
        // A listed token's feed needs no search for pools.
        if let Subject::Address(address) = subject
            && let Some(known) = chain.network().known(address)
            && let Some(history) = Self::from_feed(chain, &known.into(), window).await?
        {
            return Ok(history);
        }
        Self::of(chain, &Survey::take(chain, subject).await??, window).await
    }

    /// For a token that has been surveyed at this block.
    pub async fn of(
        chain: &Chain<'_, impl Host>,
        survey: &Survey,
        window: Window,
    ) -> Result<Self, PriceError> {
        let token = &survey.found.token;
        if let Some(history) = Self::from_feed(chain, token, window).await? {
            return Ok(history);
        }
        let dex = super::dex_reading(token, &survey.markets)?;
        let (end, deepest) = (chain.block().timestamp, survey.markets.first().ok_or(Unpriced::NoPool)?);
        let since = end.saturating_sub(window.seconds());
        let sampler = pool::read(chain, token, deepest, since).await?;
        let (mut points, mut shortfall) = sampler.finish();
        if points.is_empty() {
            shortfall = Some(Shortfall::StateForgotten);
        }
        if points.last().is_none_or(|last| last.time < end) {
            points.push(Point { time: end, price: dex.usd });
        }
        for point in &mut points {
            (point.time, point.price) =
                (point.time.max(since), point.price.significant(super::SIGNIFICANT_DIGITS));
        }
        let doubt = chain.settle(|reads| oracle::read(reads, token.address)).await?.err();
        let holes =
            Some(count(sampler.holes() as u64, "sample")).filter(|_| sampler.holes() > 0).map(|samples| {
                format!(
                    "The pool was nearly empty or could not be read for {samples}, so a crash may be missing."
                )
            });
        let doubts =
            doubt.filter(|doubt| *doubt != Doubt::NoFeed).iter().map(Doubt::to_string).chain(holes).collect();
        let (source, origin) = (Source::Dex, dex.pool.source());
        Ok(Self { token: token.clone(), window, points, end, source, origin, shortfall, doubts })
    }

    /// `None` if no feed tells a price in the window.
    async fn from_feed(
        chain: &Chain<'_, impl Host>,
        token: &Token,
        window: Window,
    ) -> Result<Option<Self>, ChainError> {
        let (network, now) = (chain.network(), chain.block().timestamp);
        let Some((feed, ether)) = network.dollar_feeds(token.address) else { return Ok(None) };
        let since = now.saturating_sub(window.seconds());
        let answers = |feed: Feed| rounds::read(chain, feed.address, since);
        let (own, of_ether) = join!(answers(feed), OptionFuture::from(ether.map(answers)));

        let (mut end, mut doubts) = (now, Vec::new());
        let (mut points, mut shortfall) = (vec![Point { time: since, price: Figure::ONE }], None);
        for (feed, answers) in [(feed, own)].into_iter().chain(ether.zip(of_ether)) {
            let rounds::Answers { points: answers, shortfall: cause } = answers?;
            let (Some(first), Some(last)) = (answers.first(), answers.last()) else { return Ok(None) };
            if points.first().is_some_and(|start| first.time > start.time) {
                shortfall = Some(cause);
            }
            let silence =
                answers.windows(2).map(|pair| pair[1].time - pair[0].time).max().unwrap_or_default();
            if oracle::is_overdue(feed, silence) {
                doubts.push(format!(
                    "Its feed was silent for {}, and moves in that time are missed.",
                    duration(silence)
                ));
            }
            if oracle::is_overdue(feed, now - last.time) {
                end = end.min(last.time);
                doubts.push(
                    Doubt::Stale { age: now - last.time, heartbeat: feed.heartbeat_seconds }.to_string(),
                );
            }
            points = product(&points, &answers);
        }
        points.retain(|point| point.time <= end);
        let feeds: Vec<_> = [feed].into_iter().chain(ether).map(|feed| short_address(feed.address)).collect();
        let (source, origin) = (Source::Chainlink, format!("Chainlink feed {}", feeds.join(" × ")));
        let history = Self { token: token.clone(), window, points, end, source, origin, shortfall, doubts };
        Ok(Some(history).filter(|history| !history.points.is_empty()))
    }

    pub fn start(&self) -> u64 {
        self.points.first().map_or(self.end, |point| point.time)
    }

    /// The time that it covers: the window's own words, unless that was cut short.
    pub fn span(&self) -> String {
        let seconds = self.end.saturating_sub(self.start());
        let is_whole = self.shortfall.is_none() && seconds >= self.window.seconds() / 10 * 9;
        if is_whole { self.window.to_string() } else { duration(seconds) }
    }

    /// `1,712 rounds`, `49 samples`
    pub fn readings(&self) -> String {
        count(self.points.len() as u64, if self.source == Source::Dex { "sample" } else { "round" })
    }

    /// What a reader must know to weigh it.
    pub fn warnings(&self) -> Vec<String> {
        let cut = self.shortfall.map(|shortfall| {
            let cause = match shortfall {
                Shortfall::FeedBegins => "the feed has no earlier round".into(),
                Shortfall::RoundLimit => {
                    format!("Capo reads at most {} of a feed", count(MAX_ROUNDS, "round"))
                }
                Shortfall::PoolBegins => {
                    "before that the pool did not exist, or had no meaningful price".into()
                }
                Shortfall::StateForgotten => {
                    "the endpoint gave no older state, which an archive node keeps".into()
                }
                Shortfall::NoEarlierBlock => "no earlier block was found in the window".into(),
            };
            format!("This covers only {} of the {}: {cause}.", self.span(), self.window)
        });
        cut.into_iter().chain(self.doubts.clone()).collect()
    }
}

/// The product of two prices at each change of either, from when both are known.
fn product<'a>(mut left: &'a [Point], mut right: &'a [Point]) -> Vec<Point> {
    let (mut points, mut factors) = (Vec::new(), [None; 2]);
    while let Some(time) = left.first().into_iter().chain(right.first()).map(|point| point.time).min() {
        for (series, factor) in [&mut left, &mut right].into_iter().zip(&mut factors) {
            if series.first().is_some_and(|next| next.time == time) {
                *factor = series.split_off_first().map(|next| next.price);
            }
        }
        if let [Some(left), Some(right)] = factors {
            points.push(Point { time, price: left * right });
        }
    }
    points
}
