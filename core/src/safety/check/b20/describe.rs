//! Puts a B20 token's trades into words, where they differ from any other token's.

use super::{
    super::{
        FindingKind::{BadPool, CannotSell, Limit},
        Severity::{Caution, Scam},
        Status,
        describe::pool_name,
        exit::Exit,
        section::{Section, Topic},
    },
    trade::Outing,
};
use crate::{
    amount::shortfall_bps,
    text::{duration, percent},
    token::Token,
};

/// A fall in proceeds that rounding does not explain.
const NOTICEABLE_BPS: u32 = 200;

impl Outing {
    pub(super) fn selling(&self, token: &Token) -> Section {
        let (market, exit) = (&self.trial.position.market, &self.trial.exit);
        if !exit.is_out() {
            let summary = format!("It can be bought but not {}.", exit.stuck());
            return Section::new(Topic::Sell, Status::Fail, &summary)
                .finding(CannotSell, Scam, &summary)
                .proved(exit.witness(), None)
                .fact_about("Pool", pool_name(market), market.pool.address);
        }
        let section = self.trial.selling(token);
        let Some((bad, exit)) = &self.bad_pool else { return section };
        let summary = format!(
            "A buyer in its {} loses the position. Trade it in its {}.",
            pool_name(bad),
            pool_name(market)
        );
        section.finding(BadPool, Caution, &summary).proved(exit.witness(), None)
    }

    pub(super) fn selling_later(&self) -> Section {
        let lost = |exit: &Exit| shortfall_bps(exit.returned(), self.trial.exit.returned());
        match self.later.iter().find(|(_, exit)| lost(exit) >= NOTICEABLE_BPS) {
            Some((wait, exit)) => {
                let summary =
                    format!("After {}, a sale returns {} less.", duration(*wait), percent(lost(exit)));
                limited(Topic::Later, &summary, exit)
            }
            None => {
                Section::new(Topic::Later, Status::Pass, "It still sells after an hour, a day and a month.")
            }
        }
    }

    pub(super) fn others(&self) -> Section {
        if !self.second.is_out() {
            limited(Topic::Others, "A second holder cannot sell what the buyer sends to it.", &self.second)
        } else if self.trial.position.market.pool.hook().is_some() {
            Section::unknown(Topic::Others, &"Its pool's hook may treat other buyers and sizes differently.")
        } else {
            let summary = "A second holder gets out with half as much, and B20 has no rule about size.";
            Section::new(Topic::Others, Status::Pass, summary)
        }
    }
}

fn limited(topic: Topic, summary: &str, exit: &Exit) -> Section {
    Section::new(topic, Status::Warn, summary).finding(Limit, Caution, summary).proved(exit.witness(), None)
}
