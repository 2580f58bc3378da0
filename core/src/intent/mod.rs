//! Plain English, read as a typed intent with no key and no chain.
//!
//! A trade comes only from a sentence in which every word has its place in a small grammar. Anything else is at most
//! analysis, or gets a question back.

mod analysis;
mod assisted;
mod cursor;
mod lexicon;
mod mentions;
mod numbers;
mod order;
mod quote;
mod sense;
mod swap;
#[cfg(test)]
mod tests;
mod trade;
mod unclear;
mod words;

use alloy::primitives::B256;
use serde::Serialize;

pub use assisted::read_with;
pub use trade::{Coin, Order, Strategy, Sum, Swap, Trigger};
pub use unclear::Unclear;

use crate::{advisor::Question, network::Network};
use sense::{Sense, Term, Topic, has};

/// In characters. It leaves room for a sentence around two links.
pub const MAX_LENGTH: usize = 600;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Intent {
    Analysis(Question),
    /// Of whichever wallet is connected.
    OwnPortfolio,
    /// Never of a share.
    Quote(Swap),
    Attest {
        hash: B256,
    },
    /// To be confirmed on a form.
    Swap(Swap),
    Order(Order),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    MayTrade,
    AnalyzeOnly,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reading {
    pub intent: Intent,
    /// The trade that [`Mode::AnalyzeOnly`] replaced with `intent`, in words.
    pub ruled_out: Option<String>,
    /// How a model put the request, if the parser needed one to.
    pub restated: Option<String>,
}

impl Intent {
    pub fn is_trade(&self) -> bool {
        matches!(self, Self::Swap(_) | Self::Order(_))
    }
}

impl Reading {
    fn new(intent: Intent, mode: Mode) -> Self {
        let (ruled_out, intent) = match (mode, intent) {
            (Mode::AnalyzeOnly, Intent::Swap(swap)) => (Some(swap.to_string()), analysis::weigh(swap)),
            (Mode::AnalyzeOnly, Intent::Order(order)) => {
                (Some(order.to_string()), analysis::weigh(order.swap))
            }
            (_, intent) => (None, intent),
        };
        Self { intent, ruled_out, restated: None }
    }

    /// What the user should know of how they were read.
    pub fn notes(&self) -> Vec<String> {
        let restated = self.restated.iter().map(|words| format!("A model read your words as \"{words}\"."));
        let ruled_out = self.ruled_out.iter().map(|trade| format!("Analysis only, in place of: {trade}."));
        restated.chain(ruled_out).collect()
    }
}

pub fn read(typed: &str, mode: Mode, network: &Network) -> Result<Reading, Unclear> {
    Ok(Reading::new(understand(&terms(typed, network)?, network)?, mode))
}

fn terms(typed: &str, network: &Network) -> Result<Vec<Term>, Unclear> {
    typed.chars().nth(MAX_LENGTH).map_or_else(|| Ok(sense::terms(typed, network)), |_| Err(Unclear::TooLong))
}

fn understand(terms: &[Term], network: &Network) -> Result<Intent, Unclear> {
    let is_command = |sense: &Sense| matches!(sense, Sense::Do(_) | Sense::Named(_) | Sense::Arrow);
    let is_negated = has(terms, |sense| *sense == Sense::Negation);
    let is_musing = has(terms, Sense::is_musing);
    let refusal =
        terms.iter().find_map(|it| if let Sense::Refused(why) = it.sense { Some(why) } else { None });
    let refused = |unclear| refusal.map_or(unclear, Unclear::Refused);
    if is_negated || !has(terms, is_command) || has(terms, |sense| matches!(sense, Sense::Hash(_))) {
        return match refusal {
            Some(why) if !has(terms, |sense| matches!(sense, Sense::About(_))) => Err(Unclear::Refused(why)),
            _ => analysis::read(terms, network).map_err(refused),
        };
    }
    let unclear = match order::read(terms, network) {
        Ok(trade) => return Ok(trade),
        Err(unclear) => refused(unclear),
    };
    let commands = |clause: &[Term]| clause.first().is_some_and(|term| is_command(&term.sense));
    let clauses = || terms.split(|term| term.sense == Sense::And).filter(|clause| !clause.is_empty());
    let is_order = |clause: &[Term]| commands(clause) && !has(clause, Sense::is_musing);
    // A condition has words of a question in it: `if the price is under 2000`.
    let is_conditional = has(terms, |sense| *sense == Sense::If)
        && (commands(terms) || terms[0].sense == Sense::If)
        && !terms.iter().any(|term| term.text == "?" || term.sense == Sense::About(Topic::Advice));
    if !is_musing || is_conditional {
        Err(unclear)
    } else if clauses().any(is_order) && !has(terms, |sense| *sense == Sense::About(Topic::Advice)) {
        Err(Unclear::Several)
    } else {
        analysis::read(terms, network)
    }
}
