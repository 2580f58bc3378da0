//! What each word or phrase of a sentence means.

use alloy::primitives::B256;

use super::{
    Coin, Strategy, Unclear,
    lexicon::{LEXICON, NO_SENDING, ONES, TENS},
    numbers::{self, Number},
    words::{self, PAUSE},
};
use crate::{
    amount::Figure,
    network::Network,
    search::Sought,
    text::printable,
    token::{Asset, InputError},
};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Term {
    pub(super) sense: Sense,
    /// As it was typed, fit to show.
    pub(super) text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Sense {
    Filler,
    /// Makes a request of what ends in a question mark.
    Polite,
    Negation,
    Asking,
    /// A common word, and so no token's symbol.
    Glue,
    About(Topic),
    /// Something that Capo does not do, with what to say to it.
    Refused(&'static str),
    Unknown,

    Do(Verb),
    Did(Verb),
    Doing(Verb),
    Joins(Link),
    Arrow,
    Of,
    My,
    And,
    Holding,

    Number(Number),
    Dollars(Figure),
    /// In basis points.
    Share(u32),
    Vague,
    Token(Coin),
    /// An everyday name for what a listed token only stands for.
    Nickname(&'static str),
    Hash(B256),
    /// A token, hash or amount that cannot be used.
    Faulty(Unclear),

    If,
    It,
    Moves(Option<Direction>),
    /// `doubles`, in basis points.
    Gains(u32),
    Beyond(Direction),
    OrBeyond(Direction),
    At,
    By,
    Peak,
    Named(Strategy),
    Limit,
    Every,
    /// This and `Span` are in seconds.
    Cadence(u64),
    Span(u64),
    Weekday,
    Times,
    /// A time or a condition that no order can have.
    Later,

    // What the others are built from.
    Pause,
    A,
    Slash,
    Alias(&'static str),
    Digits,
    Numeral(u64),
    Scale(u32),
    Point,
    Part(u32),
    Percent,
    Currency,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Verb {
    Buy,
    Sell,
    Swap,
    Spend,
    /// Spends what it names if a token to buy follows, and otherwise buys it.
    Enter,
    Wrap,
    Unwrap,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Link {
    To,
    For,
    With,
    From,
    In,
    On,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Direction {
    Down,
    Up,
}

/// Of several in a sentence, the first here is its topic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Topic {
    Yield,
    Advice,
    Volatility,
    Safety,
    Portfolio,
    Research,
    Quote,
    Price,
    Attest,
    Check,
}

impl Term {
    pub(super) fn is(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }
}

impl Sense {
    pub(super) fn is_amount(&self) -> bool {
        matches!(self, Self::Number(_) | Self::Dollars(_) | Self::Share(_) | Self::Vague)
    }

    /// Whether it puts a trade off until some price or time.
    pub(super) fn is_condition(&self) -> bool {
        use Sense::*;
        matches!(self, If | Moves(_) | Gains(_) | Beyond(_) | OrBeyond(_) | At | By | Peak | Named(_) | Limit)
            || matches!(self, Every | Cadence(_) | Span(_) | Weekday | Times | Later)
    }

    /// Whether it belongs to a question, a supposition or a story.
    pub(super) fn is_musing(&self) -> bool {
        matches!(self, Self::Asking | Self::About(_) | Self::Did(_) | Self::Doing(_))
    }
}

pub(super) fn has(terms: &[Term], is_sought: impl Fn(&Sense) -> bool) -> bool {
    terms.iter().any(|term| is_sought(&term.sense))
}

/// The terms of a sentence, without its filler.
pub(super) fn terms(typed: &str, network: &Network) -> Vec<Term> {
    let words = words::split(typed);
    let keys: Vec<String> = words.iter().map(|word| word.to_lowercase().replace('\'', "")).collect();
    let is_shouted = !typed.split_whitespace().any(|word| word.chars().all(char::is_lowercase));
    let (mut terms, mut at) = (Vec::new(), 0);
    while at < words.len() {
        let (length, sense) = match phrase(&keys[at..]) {
            Some((length, Sense::Alias(symbol))) => (length, named(symbol, network)),
            Some((length, sense)) => (length, sense.clone()),
            None => (1, single(&words[at], &keys[at], is_shouted, network)),
        };
        terms.push(Term { sense, text: words[at..at + length].join(" ") });
        at += length;
    }
    let mut terms = numbers::assemble(&terms);
    reread_verbs(&mut terms);
    if has(&terms, |sense| *sense == Sense::Polite) {
        terms.retain(|term| term.text != "?");
    }
    terms.retain(|term| !matches!(term.sense, Sense::Filler | Sense::Polite | Sense::Pause | Sense::A));
    terms.into_iter().map(|term| Term { text: printable(&term.text, 40), ..term }).collect()
}

/// To close an order is to cancel it, and to pay or move to an unlisted address is to send.
fn reread_verbs(terms: &mut [Term]) {
    let names_an_order = terms.iter().any(|term| term.is("order"));
    let names_a_payee = terms.windows(2).any(|pair| {
        pair[0].sense == Sense::Joins(Link::To)
            && matches!(pair[1].sense, Sense::Token(Coin { symbol: None, .. }))
    });
    for term in terms {
        if names_an_order && (term.is("close") || term.is("exit")) {
            term.sense = Sense::Negation;
        } else if names_a_payee && (term.is("pay") || term.is("move")) {
            term.sense = Sense::Refused(NO_SENDING);
        }
    }
}

/// The longest phrase that `keys` start with, and how many of them it takes.
fn phrase(keys: &[String]) -> Option<(usize, &'static Sense)> {
    let taken = |phrase: &str| {
        let mut at = 0;
        for word in phrase.split(' ') {
            // A hyphen may join the words of a phrase.
            at += usize::from(at > 0 && keys.get(at)? == words::HYPHEN);
            at += (keys.get(at)? == word).then_some(1)?;
        }
        Some(at)
    };
    let phrases = LEXICON.iter().flat_map(|(sense, all)| all.split('|').map(move |phrase| (phrase, sense)));
    let candidates = phrases.filter(|(phrase, _)| phrase.starts_with(&keys[0]));
    candidates.filter_map(|(phrase, sense)| Some((taken(phrase)?, sense))).max_by_key(|(length, _)| *length)
}

fn single(word: &str, key: &str, is_shouted: bool, network: &Network) -> Sense {
    let place = |list: &str| list.split(' ').zip(0..).find(|(name, _)| *name == key).map(|(_, place)| place);
    if word == PAUSE || word == words::HYPHEN {
        Sense::Pause
    } else if words::is_link(word) || words::is_hex(word) {
        match Sought::parse(word, network) {
            Ok(Sought::Transaction(hash)) => Sense::Hash(hash),
            Ok(Sought::Token(_)) => named(word, network),
            Err(error) => Sense::Faulty(error.into()),
        }
    } else if words::number_length(word) > 0 {
        Sense::Digits
    } else if let Some(value) = place(ONES).or_else(|| place(TENS).map(|tens| 20 + 10 * tens)) {
        Sense::Numeral(value)
    } else {
        let symbol = word.strip_suffix("'s").unwrap_or(word);
        let is_capitals = symbol.len() > 1 && symbol.bytes().all(|byte| byte.is_ascii_uppercase());
        let is_ticker = symbol.starts_with('$') || is_capitals && !is_shouted;
        match Asset::parse(symbol, network) {
            Err(InputError::UnknownSymbol(_) | InputError::Empty) if !is_ticker => Sense::Unknown,
            _ => named(symbol, network),
        }
    }
}

pub(super) fn named(name: &str, network: &Network) -> Sense {
    match Asset::parse(name, network) {
        Ok(asset) => Sense::Token(Coin::new(asset, network)),
        Err(error) => Sense::Faulty(error.into()),
    }
}
