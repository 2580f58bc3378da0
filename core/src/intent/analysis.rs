//! Reads a question by its cue words. It can afford to be lenient, since nothing here gives a trade.

use super::{
    Coin, Intent, Strategy, Sum, Swap, Unclear,
    cursor::Cursor,
    mentions::Mentions,
    numbers::Number,
    order,
    sense::{Sense, Term, Topic, Verb, has},
};
use crate::{
    advisor::{
        Question, advice, asset, lending, portfolio, research, token_safety, trade_safety, volatility,
    },
    amount::Figure,
    network::Network,
    safety::Size,
    token::{Asset, Subject},
};

const ONLY_USDC: &str = "Capo compares lending rates for USDC only. Do you want to know what USDC earns?";

pub(super) fn read(terms: &[Term], network: &Network) -> Result<Intent, Unclear> {
    let mut hashes =
        terms.iter().filter_map(|it| if let Sense::Hash(hash) = it.sense { Some(hash) } else { None });
    if let Some(hash) = hashes.next() {
        return hashes.all(|other| other == hash).then_some(Intent::Attest { hash }).ok_or(Unclear::Several);
    }
    if let Some(Term { sense: Sense::Faulty(fault), .. }) =
        terms.iter().find(|it| matches!(it.sense, Sense::Faulty(_)))
    {
        let is_refusal = has(terms, |sense| *sense == Sense::Negation) && !has(terms, Sense::is_musing);
        return Err(if is_refusal { Unclear::Negated } else { fault.clone() });
    }
    let has_topic = |clause: &&[Term]| has(clause, |sense| matches!(sense, Sense::About(_)));
    let clauses = terms.split(|term| term.sense == Sense::And).filter(has_topic);
    let mut asked = clauses.filter_map(|clause| one(clause, network).ok());
    if asked.next().is_some_and(|first| asked.any(|other| is_another(&first, &other))) {
        return Err(Unclear::Several);
    }
    one(terms, network)
}

/// `compare Aave and Compound` is one request.
fn is_another(first: &Intent, second: &Intent) -> bool {
    first != second && ![first, second].iter().all(|it| matches!(it, Intent::Analysis(Question::Yield(_))))
}

fn one(terms: &[Term], network: &Network) -> Result<Intent, Unclear> {
    let said = Mentions::of(terms, network);
    let token = |verb| said.subject(verb).map(|coin| coin.to_string());
    let is_trade = said.amount().is_some() && (said.verb().is_some() || said.coins.len() > 1);
    Ok(Intent::Analysis(match topic(&said)? {
        Topic::Attest => return Err(Unclear::Transaction),
        Topic::Yield => lending(&said, network)?,
        Topic::Advice => advice(&said)?,
        Topic::Volatility => {
            Question::Volatility(volatility::Input { token: token("look at")?, window: window(terms) })
        }
        Topic::Safety | Topic::Check | Topic::Research if is_trade => return Ok(weigh(said.swap(None)?)),
        Topic::Safety | Topic::Check => {
            let size =
                if let Some((_, Sense::Dollars(usd))) = said.amount() { Some(dollars(*usd)) } else { None };
            Question::TokenSafety(token_safety::Input { token: token("check")?, size })
        }
        Topic::Portfolio => match wallet(&said) {
            Some(wallet) => Question::Portfolio(portfolio::Input { wallet, tokens: Vec::new() }),
            None => return Ok(Intent::OwnPortfolio),
        },
        Topic::Research => Question::Research(research::Input { token: token("research")? }),
        Topic::Quote | Topic::Price => return quote(&said, network),
    }))
}

fn topic(said: &Mentions) -> Result<Topic, Unclear> {
    let stated = said
        .terms
        .iter()
        .filter_map(|it| if let Sense::About(topic) = it.sense { Some(topic) } else { None });
    let stated = stated.min();
    let has = |sense: Sense| said.has(|it| *it == sense);
    let says = |word| said.terms.iter().any(|term| term.is(word));
    let (verb, amount) = (said.verb(), said.amount());
    // `what does 0x… hold`, but not `what is my 0x… position worth`.
    let is_of_a_wallet =
        has(Sense::Holding) && verb.is_none() && amount.is_none() && has(Sense::My) != wallet(said).is_some();
    Ok(match stated {
        _ if is_of_a_wallet && stated.is_none_or(|topic| topic > Topic::Portfolio) => Topic::Portfolio,
        Some(Topic::Attest) if !said.coins.is_empty() && amount.is_some() => Topic::Safety,
        Some(Topic::Price) if window(said.terms).is_some() && !says("today") => Topic::Volatility,
        Some(Topic::Safety) if says("risky") && window(said.terms).is_some() && verb.is_none() => {
            Topic::Volatility
        }
        Some(topic) => topic,
        None if has(Sense::Negation) && !says("?") && !says("why") => return Err(Unclear::Negated),
        None if said.has(|it| matches!(it, Sense::Did(_) | Sense::Named(_))) => Topic::Advice,
        None if verb.is_some() && amount.is_some() && says("what") => Topic::Quote,
        None if verb.is_some() && amount.is_some() => Topic::Safety,
        // `can I sell 0x…`
        None if verb == Some(Verb::Sell) && wallet(said).is_some() => Topic::Safety,
        None if verb.is_some() || has(Sense::Holding) && !said.coins.is_empty() => Topic::Advice,
        None if said.coins.is_empty() => return Err(Unclear::Unread),
        None if window(said.terms).is_some() && has(Sense::Asking) => Topic::Volatility,
        None if said.terms.len() == 1 => Topic::Check,
        None if has(Sense::Asking) || !has(Sense::Unknown) => Topic::Price,
        None => return Err(Unclear::Unread),
    })
}

/// The analysis that stands in for a trade.
pub(super) fn weigh(swap: Swap) -> Intent {
    let (from, to) = (swap.from.to_string(), swap.to.to_string());
    match (swap.amount.payment(), swap.amount) {
        (Some(amount), _) => Intent::Analysis(Question::Safety(trade_safety::Input { amount, from, to })),
        (None, Sum::Receive(_)) => Intent::Quote(swap),
        // A share has no size until a wallet gives it one.
        (None, _) => {
            let is_purchase = swap.from.symbol.as_deref() == Some("USDC");
            let (token, held) = if is_purchase { (to, None) } else { (from, Some(advice::SOME.into())) };
            Intent::Analysis(Question::Advice(advice::Input { token, held, ..Default::default() }))
        }
    }
}

fn quote(said: &Mentions, network: &Network) -> Result<Intent, Unclear> {
    let one = Sense::Number(Number { tokens: Ok(Figure::ONE), dollars: Ok(Figure::ONE) });
    let is_of_a_trade = said.verb().is_some() && said.has(|it| *it == Sense::About(Topic::Quote));
    let is_one_token = said.coins.len() < 2 && !is_of_a_trade;
    let is_usdc = matches!(&said.coins[..], [(_, only)] if *only == Coin::usdc(network));
    if is_one_token && (said.amount().is_none() || is_usdc && !said.has(|it| *it == Sense::Unknown)) {
        return Ok(Intent::Analysis(Question::Asset(asset::Input {
            token: said.subject("price")?.to_string(),
        })));
    }
    let swap = said.swap((!is_of_a_trade).then_some(&one))?;
    Ok(if matches!(swap.amount, Sum::Share(_)) { weigh(swap) } else { Intent::Quote(swap) })
}

fn advice(said: &Mentions) -> Result<Question, Unclear> {
    let wallet =
        wallet(said).filter(|_| said.has(|it| *it == Sense::About(Topic::Portfolio)) && said.coins.len() > 1);
    let mut coins = said.coins.iter().map(|(_, coin)| coin).filter(|coin| Some(coin.to_string()) != wallet);
    let swap = said.known_swap(None).ok().filter(|_| wallet.is_none());
    let coin = match (said.subject("weigh up"), &swap) {
        _ if wallet.is_some() => coins.next().cloned().ok_or(Unclear::Token("weigh up"))?,
        (Err(Unclear::WhichOf(..)), Some(swap)) => swap.from.clone(),
        (subject, _) => subject?,
    };
    let did = |verb| said.has(|it| *it == Sense::Did(verb));
    let mut input = advice::Input { token: coin.to_string(), wallet, ..Default::default() };
    if did(Verb::Buy) || said.has(|it| *it == Sense::Holding) || said.verb().is_none() {
        input.entry = said.price().map(dollars);
    }
    match swap.filter(|_| !did(Verb::Sell) && !did(Verb::Swap)) {
        Some(Swap { amount: Sum::Receive(tokens), .. }) if did(Verb::Buy) => {
            input.held = Some(tokens.to_string())
        }
        Some(Swap { amount: Sum::Pay(tokens), from, .. }) if from == coin => {
            input.held = Some(tokens.to_string())
        }
        Some(Swap { amount: Sum::Dollars(usd), to, .. }) if to == coin && !did(Verb::Buy) => {
            input.spend = Some(dollars(usd));
        }
        Some(Swap { amount: Sum::Pay(usd), from, .. })
            if from.symbol.as_deref() == Some("USDC") && !did(Verb::Buy) =>
        {
            input.spend = Some(dollars(usd));
        }
        _ => {}
    }
    // With nothing held, advice would weigh a purchase.
    let owns = |it: &Sense| {
        matches!(
            it,
            Sense::Do(Verb::Sell)
                | Sense::Doing(Verb::Sell)
                | Sense::Did(Verb::Buy)
                | Sense::Named(Strategy::TakeProfit)
        ) || matches!(it, Sense::Holding | Sense::My)
    };
    let buys = said.has(|it| matches!(it, Sense::Do(Verb::Buy | Verb::Enter) | Sense::Doing(Verb::Buy)));
    if [&input.held, &input.spend, &input.wallet].iter().all(|it| it.is_none()) && said.has(owns) && !buys {
        input.held = Some(advice::SOME.into());
    }
    Ok(Question::Advice(input))
}

fn lending(said: &Mentions, network: &Network) -> Result<Question, Unclear> {
    if said.coins.iter().any(|(_, coin)| coin.symbol.is_some() && *coin != Coin::usdc(network)) {
        return Err(Unclear::Refused(ONLY_USDC));
    }
    let amount = match said.amount() {
        Some((_, Sense::Dollars(usd))) => Some(usd.to_string()),
        Some((_, Sense::Number(number))) => Some(number.tokens.clone()?.to_string()),
        _ => None,
    };
    Ok(Question::Yield(lending::Input { amount, wallet: wallet(said) }))
}

/// The last address that is no listed token's.
fn wallet(said: &Mentions) -> Option<String> {
    let is_address =
        |coin: &&Coin| coin.symbol.is_none() && matches!(coin.asset, Asset::Token(Subject::Address(_)));
    said.coins.iter().map(|(_, coin)| coin).rfind(is_address).map(Coin::to_string)
}

fn window(terms: &[Term]) -> Option<String> {
    let seconds = (0..terms.len()).find_map(|at| order::span(&mut Cursor(&terms[at..])))?;
    let hours = seconds.div_ceil(3_600);
    Some(if hours.is_multiple_of(24) { format!("{}d", hours / 24) } else { format!("{hours}h") })
}

fn dollars(usd: Figure) -> String {
    Size::Usd(usd).to_string()
}
