//! What a question mentions: its tokens, its amount and the trade that it has in mind. Words between are ignored.

use super::{
    Coin, Swap, Unclear,
    sense::{self, Link, Sense, Term, Verb, has},
    swap::Draft,
};
use crate::{amount::Figure, network::Network, token::InputError};

pub(super) struct Mentions<'a> {
    pub(super) terms: &'a [Term],
    network: &'a Network,
    /// Each token once, with where it first stands.
    pub(super) coins: Vec<(usize, Coin)>,
}

impl<'a> Mentions<'a> {
    pub(super) fn of(terms: &'a [Term], network: &'a Network) -> Self {
        let mut coins: Vec<(usize, Coin)> = Vec::new();
        for (at, term) in terms.iter().enumerate() {
            let sense = match term.sense {
                Sense::Nickname(symbol) => sense::named(symbol, network),
                _ => term.sense.clone(),
            };
            if let Sense::Token(coin) = sense
                && coins.iter().all(|(_, seen)| *seen != coin)
            {
                coins.push((at, coin));
            }
        }
        Self { terms, network, coins }
    }

    fn before(&self, at: usize) -> Option<&'a Sense> {
        self.terms[..at].iter().map(|term| &term.sense).rfind(|sense| !matches!(sense, Sense::My | Sense::Of))
    }

    /// The last one, since a story comes before its question.
    pub(super) fn verb(&self) -> Option<Verb> {
        self.terms.iter().rev().find_map(|term| match term.sense {
            Sense::Do(verb) | Sense::Did(verb) | Sense::Doing(verb) => Some(verb),
            _ => None,
        })
    }

    /// The first figure that is neither a price nor a length of time, with where it stands.
    pub(super) fn amount(&self) -> Option<(usize, &'a Sense)> {
        self.terms.iter().map(|term| &term.sense).enumerate().find(|&(at, sense)| {
            let is_time = matches!(self.terms.get(at + 1), Some(Term { sense: Sense::Span(_), .. }));
            let is_price = matches!(self.before(at), Some(Sense::At | Sense::Beyond(_) | Sense::Moves(_)));
            sense.is_amount() && *sense != Sense::Vague && !is_time && !is_price
        })
    }

    /// The `1,800` of `at 1,800`.
    pub(super) fn price(&self) -> Option<Figure> {
        self.terms.windows(2).find_map(|pair| match (&pair[0].sense, &pair[1].sense) {
            (Sense::At | Sense::Joins(Link::From), Sense::Dollars(usd)) => Some(*usd),
            (Sense::At | Sense::Joins(Link::From), Sense::Number(number)) => number.dollars.clone().ok(),
            _ => None,
        })
    }

    /// The one token that the question is about. A stablecoin beside another is only its measure.
    pub(super) fn subject(&self, verb: &'static str) -> Result<Coin, Unclear> {
        let mut coins: Vec<&Coin> = self.coins.iter().map(|(_, coin)| coin).collect();
        if coins.iter().any(|coin| !coin.is_dollar(self.network)) {
            coins.retain(|coin| !coin.is_dollar(self.network));
        }
        if self.verb().is_some() && coins.iter().any(|coin| coin.symbol.is_none()) {
            coins.retain(|coin| coin.symbol.is_none());
        }
        match coins[..] {
            [only] => Ok(only.clone()),
            [first, second, ..] => Err(Unclear::WhichOf(first.to_string(), second.to_string())),
            [] => Err(self.unlisted().unwrap_or(Unclear::Token(verb))),
        }
    }

    /// A lone unknown word, where a token is lacking, is taken for a symbol.
    fn unlisted(&self) -> Option<Unclear> {
        let mut unknown = self.terms.iter().filter(|term| term.sense == Sense::Unknown);
        let only = unknown.next().filter(|_| unknown.next().is_none())?;
        Some(InputError::UnknownSymbol(only.text.clone()).into())
    }

    /// `assumed` stands in for an amount that was not given.
    pub(super) fn swap(&self, assumed: Option<&Sense>) -> Result<Swap, Unclear> {
        if self.coins.len() < 2 && self.names_another_token() {
            return Err(self.unlisted().unwrap_or(Unclear::Token("trade")));
        }
        self.known_swap(assumed)
    }

    /// As [`Self::swap`], from the known tokens alone.
    pub(super) fn known_swap(&self, assumed: Option<&Sense>) -> Result<Swap, Unclear> {
        let (amount, verb) = (self.amount(), self.verb());
        let is_purchase = matches!(verb, Some(Verb::Buy | Verb::Enter));
        if self.coins.is_empty() {
            return Err(self.unlisted().unwrap_or(Unclear::Token("trade")));
        }
        // The token that the amount counts, or else the first.
        let counted = amount.and_then(|(at, _)| {
            let next =
                self.terms[at + 1..].iter().position(|it| !matches!(it.sense, Sense::Of | Sense::My))?;
            self.coins.iter().position(|(place, _)| *place == at + 1 + next)
        });
        let (place, coin) = self.coins[counted.unwrap_or(0)].clone();
        let other = self.coins.iter().map(|(_, it)| it.clone()).find(|it| *it != coin);
        let lead = self.before(amount.filter(|_| counted.is_some()).map_or(place, |(at, _)| at));
        let measures_another = matches!(self.terms.get(place + 1), Some(Term { sense: Sense::Of, .. }));
        let is_bought = match lead {
            Some(Sense::Do(Verb::Buy) | Sense::Did(Verb::Buy) | Sense::Doing(Verb::Buy)) => !measures_another,
            Some(Sense::Joins(Link::To | Link::On) | Sense::Arrow) => true,
            Some(Sense::Joins(Link::For)) => {
                counted > Some(0) && matches!(verb, Some(Verb::Sell | Verb::Swap))
            }
            // `how much ETH for $50`
            _ if counted.is_none() && amount.is_some() => is_purchase || verb.is_none() && other.is_none(),
            _ => false,
        };
        let (paid, received) = if is_bought { (other, Some(coin)) } else { (Some(coin), other) };
        let sense = amount.map(|(_, sense)| sense).or(assumed);
        let draft =
            Draft { paid, received, amount: sense.map(|sense| (sense, is_bought && counted.is_some())) };
        let verb = verb.filter(|verb| matches!(verb, Verb::Wrap | Verb::Unwrap));
        draft.complete(verb.unwrap_or(if is_bought { Verb::Buy } else { Verb::Sell }), self.network)
    }

    /// Whether an unknown word stands where the other side would, so that USDC must not be assumed.
    fn names_another_token(&self) -> bool {
        let leads_to_a_token = |sense: &Sense| {
            matches!(sense, Sense::Joins(_) | Sense::Arrow | Sense::Do(_) | Sense::About(sense::Topic::Quote))
                || sense.is_amount()
        };
        let is_unknown = |at: usize| self.terms[at].sense == Sense::Unknown;
        (0..self.terms.len()).any(|at| is_unknown(at) && self.before(at).is_some_and(leads_to_a_token))
    }

    pub(super) fn has(&self, is_sought: impl Fn(&Sense) -> bool) -> bool {
        has(self.terms, is_sought)
    }
}
