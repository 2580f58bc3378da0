//! Why there is no quote, and why a swap cannot be sent.

use crate::{
    amount::{Amount, AmountError},
    chain::ChainError,
    token::LookupError,
};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum QuoteError {
    #[error(transparent)]
    Chain(#[from] ChainError),
    #[error(transparent)]
    Lookup(#[from] LookupError),
    #[error(transparent)]
    Amount(#[from] AmountError),
    #[error("Enter an amount above zero.")]
    Zero,
    #[error("That amount is more than any pool can take. Enter a smaller one.")]
    TooLarge,
    #[error("Both sides are {0}. Choose two different tokens.")]
    SameToken(String),
    #[error("The amount is in {given}, but the token to sell is {sold}. Give the amount in {sold}.")]
    OtherUnit { given: String, sold: String },
    #[error("{0} has no verified dollar price. Give the amount in {0}.")]
    NoDollarPrice(String),
    #[error(
        "No one router reaches pools that lead from {from} to {to}. Swap in two steps, through ETH or USDC."
    )]
    NoRoute { from: String, to: String },
    #[error(
        "No pool was found for {0}. Check its address. A pool with an unusual hook can be named by its id."
    )]
    NoPool(String),
    #[error("The pools cannot fill {0}: it is more than they can take, or too little to buy anything.")]
    NoFill(Amount),
    #[error("The pools give a price, but no swap through them works: the best one {0}. Check the tokens.")]
    Fails(String),
}

impl QuoteError {
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Chain(error) => error.is_bad_input(),
            _ => !self.is_for_want_of_a_route(),
        }
    }

    /// Whether the chain answered, and its answer is that no swap works.
    pub(crate) fn is_for_want_of_a_route(&self) -> bool {
        matches!(self, Self::NoPool(_) | Self::NoRoute { .. } | Self::NoFill(_) | Self::Fails(_))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotReady {
    #[error(transparent)]
    Chain(#[from] ChainError),
    #[error("This quote is for another chain. Get a new one.")]
    OtherChain,
    #[error("This quote has expired. Get a new one.")]
    Expired,
    #[error("This swap takes {needed}, and the wallet holds {held}. Lower the amount.")]
    Balance { needed: Amount, held: Amount },
    #[error(
        "This swap needs up to {needed} with gas, and the wallet holds {held}. Add ETH, or swap less of it."
    )]
    Gas { needed: Amount, held: Amount },
    #[error("The swap would no longer give the minimum of {}. Get a new quote.", .0.at_least())]
    PriceMoved(Amount),
    #[error("The swap would fail: {0}. Get a new quote.")]
    Fails(String),
}
