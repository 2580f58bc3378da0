//! The grammar of a trade: a swap, and at most one condition. What is not taken as the condition goes to the swap's
//! grammar, which refuses any word of one, so a condition is never dropped.

use super::{
    Coin, Intent, Order, Strategy, Swap, Trigger, Unclear,
    cursor::{Cursor, take},
    sense::{Direction, Link, Sense, Term, Topic, Verb},
    swap,
};
use crate::{
    amount::{BPS, Figure},
    network::Network,
    token::Asset,
};

const WEEK: u64 = 7 * 86_400;

/// A condition as it was stated.
enum Clause {
    Price {
        watched: Option<Coin>,
        direction: Option<Direction>,
        level: Level,
    },
    /// `when it hits 2000`, from whichever side.
    Reaches {
        watched: Option<Coin>,
        usd: Result<Figure, Unclear>,
    },
    Schedule(Trigger),
}

enum Level {
    Usd(Result<Figure, Unclear>),
    Bps(u32),
    BpsFromPeak(u32),
}

pub(super) fn read(terms: &[Term], network: &Network) -> Result<Intent, Unclear> {
    let mut rest = terms.to_vec();
    rest.retain(|term| !term.is("today"));
    let mut clause = cut(&mut rest, |cursor| schedule(cursor).or_else(|| price(cursor, network)));
    let named = cut(&mut rest, |cursor| name(cursor, &mut clause));
    let is_limit = cut(&mut rest, |cursor| cursor.skip(&Sense::Limit).then_some(())).is_some();
    let Some(clause) = clause else {
        if named.is_some() || is_limit {
            return Err(if named == Some(Strategy::Dca) { Unclear::Schedule } else { Unclear::Condition });
        }
        return swap::read(&rest, None, network).map(|(_, swap)| Intent::Swap(swap));
    };
    // `if … then sell`, and `a stop loss on my ETH`.
    let mut cursor = Cursor(&rest);
    cursor.skip(&Sense::And);
    take!(cursor, Sense::Joins(Link::On | Link::For) if named.is_some_and(|it| it != Strategy::Dca) => ());
    let mut rest = cursor.0.to_vec();
    // `if ETH drops under 2000, sell half of it`
    if let Clause::Price { watched: Some(coin), .. } | Clause::Reaches { watched: Some(coin), .. } = &clause {
        let is_named = rest.iter().any(|term| term.sense == Sense::Token(coin.clone()));
        let after_amount = rest.iter().position(|term| term.sense.is_amount()).map(|at| at + 1);
        match rest.iter().position(|term| term.sense == Sense::It) {
            Some(at) => rest[at].sense = Sense::Token(coin.clone()),
            None if !is_named && after_amount == Some(rest.len()) => {
                rest.push(Term { sense: Sense::Token(coin.clone()), text: coin.to_string() });
            }
            None => {}
        }
    }
    let implied = named.map(|named| if named == Strategy::Dca { Verb::Enter } else { Verb::Sell });
    let (verb, swap) = swap::read(&rest, implied, network)?;
    order(swap, verb, clause, named, network).map(Intent::Order)
}

/// Removes the first run of terms that `read` takes.
fn cut<T>(terms: &mut Vec<Term>, mut read: impl FnMut(&mut Cursor) -> Option<T>) -> Option<T> {
    let (start, left, value) = (0..terms.len()).find_map(|start| {
        let mut cursor = Cursor(&terms[start..]);
        read(&mut cursor).map(|value| (start, cursor.0.len(), value))
    })?;
    terms.drain(start..terms.len() - left);
    Some(value)
}

/// `stop loss`, or with its level if there is no other: `with a 10% trailing stop`, `stop loss of $2000`.
fn name(cursor: &mut Cursor, clause: &mut Option<Clause>) -> Option<Strategy> {
    cursor.skip(&Sense::Joins(Link::With));
    let before = take!(cursor, Sense::Share(bps) if clause.is_none() => Level::Bps(*bps));
    let named = take!(cursor, Sense::Named(named) => *named)?;
    if clause.is_none() && named != Strategy::Dca {
        let mut after = *cursor;
        after.skip(&Sense::Of);
        let level = before.or_else(|| {
            let level = level(&mut after)?;
            // In `stop loss 50% of my ETH` the figure is an amount.
            let is_level = matches!(after.peek(), None | Some(Sense::Joins(_)));
            is_level.then(|| *cursor = after).map(|()| level)
        });
        *clause = level.map(|level| Clause::Price { watched: None, direction: None, level });
    }
    Some(named)
}

/// `if the price of ETH drops under 2,000`, `when it is up 20%`, `at $4000 or more`
fn price(original: &mut Cursor, network: &Network) -> Option<Clause> {
    let mut cursor = *original;
    let (mut watched, mut directions) = (None, Vec::new());
    let has_if = cursor.skip(&Sense::If);
    if has_if {
        cursor.skip(&Sense::It);
        _ = cursor.skip(&Sense::About(Topic::Price)) && cursor.skip(&Sense::Of);
        watched = take!(cursor, Sense::Token(coin) => coin.clone()).or_else(|| {
            let asset = take!(cursor, Sense::Nickname(symbol) => Asset::parse(symbol, network))?;
            Some(Coin::new(asset.ok()?, network))
        });
        cursor.skip(&Sense::About(Topic::Price));
        if cursor.0.first().is_some_and(|term| term.is("is")) {
            cursor.skip(&Sense::Asking);
            cursor.skip(&Sense::About(Topic::Price));
        }
        if let Some(bps) = take!(cursor, Sense::Gains(bps) => *bps) {
            *original = cursor;
            return Some(Clause::Price { watched, direction: Some(Direction::Up), level: Level::Bps(bps) });
        }
        while let Some(direction) = take!(cursor, Sense::Moves(direction) => *direction) {
            directions.extend(direction);
        }
        take!(cursor, Sense::Joins(Link::To) | Sense::By => ());
    }
    let has_at = cursor.skip(&Sense::At);
    let beyond = take!(cursor, Sense::Beyond(direction) | Sense::OrBeyond(direction) => *direction);
    let level = level(&mut cursor).filter(|_| has_if || has_at || beyond.is_some())?;
    if matches!(level, Level::Usd(_)) {
        // A price in a stablecoin is one in dollars. Before any other token, the figure is an amount.
        take!(cursor, Sense::Token(coin) if coin.is_dollar(network) => ());
        if matches!(cursor.peek(), Some(Sense::Token(_) | Sense::Of)) {
            return None;
        }
    }
    // In `falls more than 10%` it is the fall that is more.
    let is_a_move = !directions.is_empty() && !matches!(level, Level::Usd(_));
    let bounds = beyond.into_iter().chain(take!(cursor, Sense::OrBeyond(direction) => *direction));
    directions.extend(bounds.filter(|&bound| !(is_a_move && bound == Direction::Up)));
    let direction = directions.first().copied();
    directions.iter().all(|&other| Some(other) == direction).then(|| *original = cursor)?;
    Some(match (direction, level) {
        (None, Level::Usd(usd)) if has_if => Clause::Reaches { watched, usd },
        (_, level) => Clause::Price { watched, direction, level },
    })
}

fn level(cursor: &mut Cursor) -> Option<Level> {
    if let Some(bps) = take!(cursor, Sense::Share(bps) => *bps) {
        return Some(if cursor.skip(&Sense::Peak) { Level::BpsFromPeak(bps) } else { Level::Bps(bps) });
    }
    let usd = take!(cursor, Sense::Dollars(usd) => Ok(*usd));
    usd.or_else(|| take!(cursor, Sense::Number(number) => number.dollars.clone().map_err(Unclear::from)))
        .map(Level::Usd)
}

/// `weekly`, `every 3 days for a month`, `each Monday, 10 times`
fn schedule(original: &mut Cursor) -> Option<Clause> {
    let (mut cursor, mut weekday) = (*original, None);
    let seconds = take!(cursor, Sense::Cadence(seconds) => *seconds).or_else(|| {
        cursor.skip(&Sense::Every).then_some(())?;
        let day = cursor.0.first()?.text.clone();
        weekday = cursor.skip(&Sense::Weekday).then_some(day);
        weekday.as_ref().map(|_| WEEK).or_else(|| span(&mut cursor))
    })?;
    *original = cursor;
    let lasts = cursor.skip(&Sense::Joins(Link::For));
    let mut counted = cursor;
    let times = take!(counted, Sense::Number(number) => number.whole()).flatten();
    let times = match times.filter(|_| counted.skip(&Sense::Times)) {
        Some(times) => Some((times, counted)),
        None => {
            cursor.skip(&Sense::Every);
            span(&mut cursor).filter(|&span| lasts && span >= seconds).map(|span| (span / seconds, cursor))
        }
    };
    *original = times.map_or(*original, |(_, after)| after);
    Some(Clause::Schedule(Trigger::Every { seconds, weekday, times: times.map(|(times, _)| times) }))
}

/// `week`, `3 days`, in seconds.
pub(super) fn span(cursor: &mut Cursor) -> Option<u64> {
    let count = take!(cursor, Sense::Number(number) => number.whole()).unwrap_or(Some(1))?;
    take!(cursor, Sense::Span(seconds) => *seconds)?.checked_mul(count)
}

fn order(
    swap: Swap,
    verb: Verb,
    clause: Clause,
    named: Option<Strategy>,
    network: &Network,
) -> Result<Order, Unclear> {
    use {Direction::*, Strategy::*};
    let is_purchase = verb == Verb::Buy || verb != Verb::Sell && swap.from.is_dollar(network);
    let traded = || if is_purchase { &swap.to } else { &swap.from }.clone();
    let (strategy, trigger) = match clause {
        Clause::Reaches { watched, usd } if named.is_some() || usd.clone()?.is_zero() => {
            return order(
                swap,
                verb,
                Clause::Price { watched, direction: None, level: Level::Usd(usd) },
                named,
                network,
            );
        }
        Clause::Reaches { watched, usd } => {
            (Conditional, Trigger::Reaches { token: watched.unwrap_or_else(traded), usd: usd? })
        }
        Clause::Schedule(trigger) => (Dca, trigger),
        Clause::Price { watched, direction, level } => {
            let token = watched.unwrap_or_else(traded);
            let (sells, buys) = (token == swap.from, token == swap.to);
            let direction = match (direction, named, &level) {
                (Some(direction), ..) => direction,
                (_, Some(Stop | TrailingStop), _) => Down,
                (_, Some(TakeProfit), _) => Up,
                // A limit: no worse than this price.
                (_, _, Level::Usd(_)) if sells => Up,
                (_, _, Level::Usd(_)) if buys => Down,
                _ => return Err(Unclear::Condition),
            };
            let trigger = match (level, direction) {
                (Level::Usd(usd), _) if usd.clone()?.is_zero() => return Err(Unclear::Condition),
                (Level::Usd(usd), Down) => Trigger::Below { token, usd: usd? },
                (Level::Usd(usd), Up) => Trigger::Above { token, usd: usd? },
                (Level::Bps(bps @ 1..BPS), Down) if named != Some(TrailingStop) => {
                    Trigger::Falls { token, bps }
                }
                (Level::Bps(bps @ 1..BPS) | Level::BpsFromPeak(bps @ 1..BPS), Down) => {
                    Trigger::Trails { token, bps }
                }
                (Level::Bps(bps @ 1..), Up) => Trigger::Rises { token, bps },
                _ => return Err(Unclear::Condition),
            };
            let strategy = match (&trigger, direction) {
                (Trigger::Trails { .. }, _) if sells => TrailingStop,
                (_, Down) if sells => Stop,
                (_, Up) if sells => TakeProfit,
                (_, Down) if buys => LimitBuy,
                _ => Conditional,
            };
            (strategy, trigger)
        }
    };
    match named {
        Some(named) if named != strategy && is_purchase => Err(Unclear::Several),
        Some(named) if named != strategy => Err(Unclear::Condition),
        _ => Ok(Order { strategy, swap, trigger }),
    }
}
