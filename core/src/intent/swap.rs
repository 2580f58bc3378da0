//! The grammar of a swap. It takes every term or gives a question, and it knows no negation, question or condition.

use super::{
    Coin, Sum, Swap, Unclear,
    cursor::{Cursor, take},
    sense::{Link, Sense, Term, Verb, has},
};
use crate::{
    amount::Share,
    network::Network,
    token::{Asset, InputError},
};

/// `half of my ETH`, `for USDC`, `with $50`
struct Phrase<'a> {
    link: Option<Link>,
    amount: Option<&'a Sense>,
    coin: Option<Coin>,
    /// The `ETH` of `50 USDC worth of ETH`.
    worth_of: Option<Coin>,
    amount_trails: bool,
}

/// A swap as far as it was stated.
#[derive(Default)]
pub(super) struct Draft<'a> {
    pub(super) paid: Option<Coin>,
    pub(super) received: Option<Coin>,
    /// With whether it is of what is received.
    pub(super) amount: Option<(&'a Sense, bool)>,
}

/// `implied` is the verb of a sentence that has none.
pub(super) fn read(
    terms: &[Term],
    implied: Option<Verb>,
    network: &Network,
) -> Result<(Verb, Swap), Unclear> {
    let (mut cursor, mut verb, mut phrases) = (Cursor(terms), None, Vec::new());
    while let Some(next) = cursor.0.first() {
        // `use 50 USDC to buy ETH`
        if matches!(cursor.0, [_, Term { sense: Sense::Do(_), .. }, ..]) {
            cursor.skip(&Sense::Joins(Link::To));
        }
        let may_lead = verb.is_none() && phrases.iter().all(|it: &Phrase| it.link.is_some());
        if let Some(found) = take!(cursor, Sense::Do(found) if may_lead => *found) {
            verb = Some(found);
        } else if next.sense == Sense::Unknown && !phrases.is_empty() {
            return Err(stray(next));
        } else {
            phrases
                .push(phrase(&mut cursor, network)?.ok_or_else(|| stray(cursor.0.first().unwrap_or(next)))?);
        }
    }
    let has_arrow = has(terms, |sense| *sense == Sense::Arrow);
    let verb = verb.or(implied).or(has_arrow.then_some(Verb::Swap)).ok_or(Unclear::Unread)?;
    let has_target = phrases.iter().any(|it| matches!(it.link, Some(Link::To | Link::In | Link::On)));
    let verb = match verb {
        Verb::Enter if has_target => Verb::Spend,
        Verb::Enter => Verb::Buy,
        verb => verb,
    };
    let mut draft = Draft::default();
    for phrase in phrases {
        draft.add(verb, phrase)?;
    }
    Ok((verb, draft.complete(verb, network)?))
}

/// `None` leaves the cursor on a term that has no place in a swap.
fn phrase<'a>(cursor: &mut Cursor<'a>, network: &Network) -> Result<Option<Phrase<'a>>, Unclear> {
    let link = take!(cursor, Sense::Joins(link) => *link).or_else(|| take!(cursor, Sense::Arrow => Link::To));
    cursor.skip(&Sense::My);
    let leading = take!(cursor, amount if amount.is_amount() => amount);
    if matches!(leading, Some(Sense::Number(_)))
        && cursor.0.first().is_some_and(|it| it.is("worth") || it.is("worth of"))
    {
        return Err(Unclear::Unit);
    }
    if leading.is_some() {
        // `everything I have in ETH`
        _ = cursor.skip(&Sense::Holding) && cursor.skip(&Sense::Joins(Link::In));
        cursor.skip(&Sense::Of);
        cursor.skip(&Sense::My);
    }
    let coin = coin(cursor, network)?;
    let mut phrase = Phrase { link, amount: leading, coin, worth_of: None, amount_trails: false };
    if phrase.coin.is_some() {
        while cursor.skip(&Sense::Holding) {}
        if leading.is_none() {
            phrase.amount = take!(cursor, amount if amount.is_amount() => amount);
            phrase.amount_trails = phrase.amount.is_some();
        } else if cursor.skip(&Sense::Of) {
            phrase.worth_of = Some(self::coin(cursor, network)?.ok_or(Unclear::Token("buy"))?);
        }
    }
    Ok((phrase.amount.is_some() || phrase.coin.is_some()).then_some(phrase))
}

fn coin(cursor: &mut Cursor, network: &Network) -> Result<Option<Coin>, Unclear> {
    match cursor.0 {
        [Term { sense: Sense::Nickname(symbol), text }, ..] => {
            Err(Unclear::Nickname { typed: text.clone(), symbol })
        }
        [Term { sense: Sense::Faulty(fault), .. }, ..] => Err(fault.clone()),
        // A word where only a token could stand.
        [Term { sense: Sense::Unknown, text }, rest @ ..]
            if matches!(Cursor(rest).peek(), None | Some(Sense::Joins(_) | Sense::Arrow)) =>
        {
            Err(InputError::UnknownSymbol(text.clone()).into())
        }
        _ => Ok(take!(cursor, Sense::Token(coin) => coin.clone())
            .or_else(|| take!(cursor, Sense::Currency => Coin::usdc(network)))),
    }
}

fn stray(term: &Term) -> Unclear {
    match &term.sense {
        Sense::Faulty(fault) => fault.clone(),
        Sense::It => Unclear::Token("trade"),
        Sense::And | Sense::Do(_) => Unclear::Several,
        sense if sense.is_condition() => Unclear::Condition,
        _ => Unclear::Word(term.text.clone()),
    }
}

impl<'a> Draft<'a> {
    fn add(&mut self, verb: Verb, phrase: Phrase<'a>) -> Result<(), Unclear> {
        use {Link::*, Verb::*};
        let Phrase { link, amount, coin, worth_of, amount_trails } = phrase;
        let lacks_its_token = matches!(self.amount, Some((Sense::Dollars(_), _)))
            && self.paid.is_none()
            && self.received.is_none();
        let is_received = match (verb, link) {
            (Buy, None) => true,
            (Buy, Some(In | On)) if lacks_its_token => true,
            (Buy, Some(With | From | For)) => false,
            (Buy, _) => return Err(Unclear::Sides),
            (Sell, Some(In)) if lacks_its_token => false,
            (Swap, Some(With)) if self.paid.is_some() && amount.is_none() => true,
            (Swap, None) if self.paid.is_some() && amount.is_none() => true,
            (Sell, Some(On)) => return Err(Unclear::Sides),
            (_, None | Some(With | From)) => false,
            (_, Some(To | For | In | On)) => true,
        };
        // The amount is of the other side.
        if let Some(measured) = worth_of {
            self.set_coin(is_received, Some(measured))?;
            self.set_coin(!is_received, coin)?;
            return self.set_amount(!is_received, amount);
        }
        match amount {
            Some(Sense::Vague) if is_received && coin.is_some() => return self.set_coin(true, coin),
            // `sell ETH for $3000` may name a price, and `swap ETH to USDC 5` may count either token.
            Some(_) if is_received && verb != Buy && coin.is_none() => return Err(Unclear::TwoAmounts),
            Some(Sense::Number(_)) if amount_trails && link.is_some() => return Err(Unclear::Sides),
            _ => {}
        }
        self.set_coin(is_received, coin)?;
        self.set_amount(is_received, amount)
    }

    fn set_coin(&mut self, is_received: bool, coin: Option<Coin>) -> Result<(), Unclear> {
        let side = if is_received { &mut self.received } else { &mut self.paid };
        coin.and_then(|coin| side.replace(coin)).map_or(Ok(()), |_| Err(Unclear::Sides))
    }

    fn set_amount(&mut self, is_received: bool, amount: Option<&'a Sense>) -> Result<(), Unclear> {
        let earlier = amount.and_then(|amount| self.amount.replace((amount, is_received)));
        earlier.map_or(Ok(()), |_| Err(Unclear::TwoAmounts))
    }

    /// The side that a purchase or a sale leaves unsaid is USDC.
    pub(super) fn complete(self, verb: Verb, network: &Network) -> Result<Swap, Unclear> {
        let [ether, weth] = [Asset::Ether, network.weth.into()].map(|asset| Coin::new(asset, network));
        let usdc = Coin::usdc(network);
        let in_dollars = matches!(self.amount, Some((Sense::Dollars(_), _)));
        let counts_the_payment = matches!(self.amount, Some((Sense::Number(_) | Sense::Share(_), false)));
        let (from, to) = match (verb, self.paid, self.received) {
            (Verb::Wrap | Verb::Unwrap, paid, received) => {
                let (from, to) = if verb == Verb::Wrap { (ether, weth) } else { (weth, ether) };
                let fits = paid.is_none_or(|it| it == from) && received.is_none_or(|it| it == to);
                fits.then_some((from, to)).ok_or(Unclear::Sides)?
            }
            (_, Some(from), Some(to)) => (from, to),
            (Verb::Sell, Some(from), None) if from != usdc => (from, usdc),
            (_, Some(from), None) => return Err(Unclear::Target(from.to_string())),
            (Verb::Buy, None, None) => return Err(Unclear::Token("buy")),
            (_, None, Some(to)) if verb != Verb::Sell => {
                if counts_the_payment || to == usdc || verb != Verb::Buy && !in_dollars {
                    return Err(Unclear::Source(to.to_string()));
                }
                (usdc, to)
            }
            (_, None, _) => return Err(Unclear::Token("sell")),
        };
        if from == to {
            return Err(Unclear::SameToken(from.to_string()));
        }
        let amount = match self.amount {
            Some((Sense::Dollars(usd), _)) => Sum::Dollars(*usd),
            Some((Sense::Number(number), false)) => Sum::Pay(number.tokens.clone()?),
            Some((Sense::Number(number), true)) => Sum::Receive(number.tokens.clone()?),
            Some((Sense::Share(bps), false)) => {
                Sum::Share(Share::from_bps(*bps).map_err(|_| Unclear::Share)?)
            }
            _ if verb == Verb::Buy => return Err(Unclear::Budget(to.to_string())),
            _ => return Err(Unclear::HowMuch(from.to_string())),
        };
        match amount {
            Sum::Pay(figure) | Sum::Dollars(figure) | Sum::Receive(figure) if figure.is_zero() => {
                Err(Unclear::Zero)
            }
            _ => Ok(Swap { from, to, amount }),
        }
    }
}
