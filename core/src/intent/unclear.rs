//! The questions that Capo asks back.

use super::MAX_LENGTH;
use crate::{amount::AmountError, search::SearchError, token::InputError};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unclear {
    #[error("That is over {MAX_LENGTH} characters. Can you ask in one sentence?")]
    TooLong,
    #[error(
        "What do you want to know or do? Try \"price of ETH\", \"is 0x… safe\" or \"swap 50 USDC to ETH\"."
    )]
    Unread,
    #[error(
        "Capo cannot place \"{0}\" in this trade, and will not guess. Can you say it like \"swap 50 USDC to ETH\"?"
    )]
    Word(String),
    #[error("Nothing will be traded. Is there something that you want to know, such as a price or a quote?")]
    Negated,
    #[error("That is more than one request. Which one comes first?")]
    Several,
    #[error("{0}")]
    Refused(&'static str),
    /// Holds a verb.
    #[error("Which token do you want to {0}? Give a listed symbol such as ETH, or its address.")]
    Token(&'static str),
    #[error("Capo looks at one token at a time. Do you mean {0} or {1}?")]
    WhichOf(String, String),
    #[error("{typed} itself is not on Base. Do you mean {symbol}? If so, say {symbol}.")]
    Nickname { typed: String, symbol: &'static str },
    #[error("Which token do you want for your {0}? Add it, as in \"for ETH\".")]
    Target(String),
    #[error("Which token do you want to pay with for {0}? Add it, as in \"with ETH\".")]
    Source(String),
    #[error("Which token do you pay, and which do you get? Say it like \"swap 50 USDC to ETH\".")]
    Sides,
    #[error("Both sides are {0}. Which other token do you mean?")]
    SameToken(String),
    #[error("How much {0}? Give an amount such as 0.5, $50, half or all.")]
    HowMuch(String),
    #[error("How much do you want to spend on {0}? Give an amount such as $50, or \"with 0.1 ETH\".")]
    Budget(String),
    #[error(
        "Which figure is the amount? A swap takes one, as in \"sell 1 ETH\". A price follows \"at\", as in \"at $4,000\"."
    )]
    TwoAmounts,
    #[error("Is that amount in dollars or in tokens? Write it like $50, or like 0.1 ETH.")]
    Unit,
    #[error("How much? The amount must be above zero.")]
    Zero,
    #[error("Which share? Give one from 0.01% to 100%.")]
    Share,
    #[error(
        "On what condition? Give one, such as \"if it drops under $2,000\" or \"every week\". Nothing will be traded now."
    )]
    Condition,
    #[error("How often? Add it, as in \"every week\".")]
    Schedule,
    #[error("Which transaction? Paste its hash, or a link to it.")]
    Transaction,
    #[error("Which wallet? Add its address, as in \"portfolio of 0x…\".")]
    Wallet,
    #[error(transparent)]
    Amount(#[from] AmountError),
    #[error(transparent)]
    Named(#[from] SearchError),
}

impl Unclear {
    /// Whether other words for the same thing might be understood. No wording supplies what is missing.
    pub fn is_wording(&self) -> bool {
        use Unclear::*;
        matches!(
            self,
            Unread | Word(_) | Sides | Condition | Named(SearchError::Token(InputError::UnknownSymbol(_)))
        )
    }
}

impl From<InputError> for Unclear {
    fn from(error: InputError) -> Self {
        Self::Named(SearchError::Token(error))
    }
}
