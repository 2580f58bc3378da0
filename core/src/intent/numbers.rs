//! Joins the words of an amount into one term: `$ 2 k`, `two and a half`, `three quarters`, `25 %`.

use super::{
    Unclear,
    sense::{Link, Sense, Sense::*, Term},
    words::HYPHEN,
};
use crate::amount::{AmountError, BPS, Figure, Quantity};

/// More than any token that trades has.
const FINEST_DECIMALS: u8 = 36;

const ROUGH: [&str; 6] = ["about", "around", "roughly", "approximately", "like", "~"];

/// A number with no unit. What it counts decides how it reads: `2,000` is a clear price, and a doubtful amount.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Number {
    pub(super) tokens: Result<Figure, AmountError>,
    pub(super) dollars: Result<Figure, AmountError>,
}

impl Number {
    fn read(text: &str) -> Self {
        Self { tokens: exact(text), dollars: exact(&format!("${text}")) }
    }

    /// As a count of days or of fills.
    pub(super) fn whole(&self) -> Option<u64> {
        self.tokens.as_ref().ok()?.to_string().parse().ok().filter(|&count| count > 0)
    }
}

/// Refuses what a [`Figure`] would round.
fn exact(text: &str) -> Result<Figure, AmountError> {
    let quantity: Quantity = text.parse()?;
    let units = quantity.units(FINEST_DECIMALS).map_err(|_| AmountError::TooLarge)?;
    let figure = quantity.figure();
    (figure.to_units_down(FINEST_DECIMALS) == Some(units)).then_some(figure).ok_or(AmountError::TooLarge)
}

pub(super) fn assemble(mut rest: &[Term]) -> Vec<Term> {
    let mut terms = Vec::new();
    while let [first, others @ ..] = rest {
        let (length, sense) = fraction(rest).or_else(|| amount(rest)).unwrap_or_else(|| {
            let is_worth = first.is("worth");
            let is_rough = ROUGH.iter().any(|word| first.is(word));
            let follows_token = matches!(terms.last(), Some(Term { sense: Token(_) | Holding | It, .. }));
            let sense = match (&first.sense, sense(others, 0)) {
                // `sell my ETH around 4000` names a price, and `sell around 4 ETH` an amount.
                (_, Currency | Digits | Numeral(_)) if is_rough && follows_token => At,
                (_, Currency | Digits | Numeral(_)) if is_rough => Filler,
                (A | Slash, Span(_)) => Every,
                (A, Token(_)) => Number(Number::read("1")),
                (At, Token(_)) => Joins(Link::On),
                // `ETH worth $50` and `$50 worth ETH`
                (About(_), Currency | Digits | Numeral(_)) if is_worth => Filler,
                (About(_), Token(_)) if is_worth => Of,
                (Slash, _) => Joins(Link::To),
                (Scale(_) | Point | Percent, _) => Unknown,
                (sense, _) => sense.clone(),
            };
            (1, sense)
        });
        let words: Vec<&str> = rest[..length].iter().map(|term| &*term.text).collect();
        terms.push(Term { sense, text: words.join(" ") });
        rest = &rest[length..];
    }
    terms
}

fn sense(terms: &[Term], at: usize) -> &Sense {
    terms.get(at).map_or(&Pause, |term| &term.sense)
}

/// `half my ETH` is a share, and `half an ETH` is 0.5.
fn fraction(terms: &[Term]) -> Option<(usize, Sense)> {
    let (length, above, below) = match (sense(terms, 0), sense(terms, 1)) {
        (Part(below), _) => (1, 1, *below),
        (Numeral(above), Part(below)) => (2, *above as u32, *below),
        (Digits, _) => {
            let (above, below) = terms[0].text.split_once('/')?;
            (1, above.parse::<u8>().ok()?.into(), below.parse::<u8>().ok()?.into())
        }
        _ => return None,
    };
    let bps = (above * BPS).checked_div(below)?;
    let article = length + usize::from(*sense(terms, length) == Of);
    let number = || Number(Number::read(&format!("{bps}e-4")));
    Some(match (sense(terms, article), sense(terms, length)) {
        (A, _) => (article + 1, number()),
        (_, Token(_)) if terms[0].sense == Digits => (length, number()),
        _ => (length, Share(bps)),
    })
}

fn amount(terms: &[Term]) -> Option<(usize, Sense)> {
    let start = usize::from(terms[0].is("$") || terms[0].is("usd"));
    let (length, text) = digits(&terms[start..]).or_else(|| spelled(&terms[start..]))?;
    let (end, number) = (start + length, Number::read(&text));
    let faulty = |error| Faulty(Unclear::Amount(error));
    Some(match sense(terms, end) {
        Currency => (end + 1, number.dollars.map_or_else(faulty, Dollars)),
        _ if start == 1 => (end, number.dollars.map_or_else(faulty, Dollars)),
        Percent => {
            let bps = text.parse::<Quantity>().ok().and_then(|it| it.units(2).ok()?.try_into().ok());
            (end + 1, bps.map_or(Faulty(Unclear::Share), Share))
        }
        _ => (end, Number(number)),
    })
}

fn digits(terms: &[Term]) -> Option<(usize, String)> {
    let mut text = terms.first().filter(|term| term.sense == Digits)?.text.clone();
    let mut length = 1;
    // `1 000`. Any other neighbour makes it a fault, as it should.
    while *sense(terms, length) == Digits {
        text = format!("{text} {}", terms[length].text);
        length += 1;
    }
    if let Scale(power) = sense(terms, length) {
        return Some((length + 1, format!("{text}e{power}")));
    }
    Some((length, text))
}

fn spelled(terms: &[Term]) -> Option<(usize, String)> {
    // `room` bounds the next numeral, so that "two three" is not five.
    let (mut total, mut group, mut room, mut at) = (0u64, 0u64, 100, 0);
    let mut last_power = u32::MAX;
    loop {
        match (sense(terms, at), sense(terms, at + 1)) {
            (A, Scale(_)) if at == 0 => group = 1,
            (Numeral(value), _) if *value < room => {
                group += value;
                room = if *value >= 20 { 10 } else { 0 };
            }
            (Scale(2), _) if (1..100).contains(&group) => (group, room) = (group * 100, 100),
            (Scale(power @ 3..), _) if group > 0 && *power < last_power => {
                (total, group, room, last_power) = (total + group * 10u64.pow(*power), 0, 100, *power);
            }
            (And, Numeral(_)) if at > 0 && room == 100 => {}
            (Pause, Numeral(_)) if room == 10 && terms[at].text == HYPHEN => {}
            _ => break,
        }
        at += 1;
    }
    let whole = total + group;
    match [0, 1, 2].map(|ahead| sense(terms, at + ahead)) {
        [Point, Numeral(0..10), _] => {
            let digit =
                |term: &Term| if let Numeral(digit @ 0..10) = term.sense { Some(digit) } else { None };
            let places: String = terms[at + 1..].iter().map_while(digit).map(|it| it.to_string()).collect();
            Some((at + 1 + places.len(), format!("{whole}.{places}")))
        }
        _ if at == 0 => None,
        [And, A, Part(2)] => Some((at + 3, format!("{whole}.5"))),
        _ => Some((at, whole.to_string())),
    }
}
