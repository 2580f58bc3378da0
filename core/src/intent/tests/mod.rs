//! The parser against tables of phrasings, and what must hold of any sentence.

mod assisted;
mod properties;

use serde_json::{Value, json};

use super::*;

const TOKEN: &str = "0x1111111111111111111111111111111111111111";
const WALLET: &str = "0x2222222222222222222222222222222222222222";
const HASH: &str = "0x3333333333333333333333333333333333333333333333333333333333333333";
const NAMES: [(&str, &str); 3] = [("{T}", TOKEN), ("{W}", WALLET), ("{H}", HASH)];

/// Lines of `PHRASING ==> READING`.
const TABLES: [&str; 3] =
    [include_str!("trades.txt"), include_str!("questions.txt"), include_str!("wild.txt")];

fn spelled_out(typed: &str) -> String {
    NAMES.iter().fold(typed.to_owned(), |text, (name, value)| text.replace(name, value))
}

fn phrasings() -> impl Iterator<Item = (String, &'static str)> {
    let lines =
        TABLES.into_iter().flat_map(str::lines).filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| line.rsplit_once(" ==> ").unwrap()).map(|(typed, read)| (spelled_out(typed), read))
}

fn parse(typed: &str, mode: Mode) -> Result<Reading, Unclear> {
    read(&spelled_out(typed), mode, &Network::default())
}

/// In the notation of the tables.
fn brief(read: &Result<Reading, Unclear>) -> String {
    let text = match read.as_ref().map(|reading| &reading.intent) {
        Ok(Intent::Analysis(question)) => {
            let json = json!(question);
            let mut fields: Vec<_> = json["input"].as_object().unwrap().iter().collect();
            fields.sort_by_key(|(name, _)| (*name != "token", *name));
            let fields =
                fields.into_iter().filter_map(|(name, value)| Some(format!(" {name}={}", value.as_str()?)));
            question.kind().name().to_owned() + &fields.collect::<String>().replace("token=", "")
        }
        Ok(Intent::OwnPortfolio) => "portfolio".into(),
        Ok(Intent::Quote(swap)) => format!("quote: {swap}"),
        Ok(Intent::Attest { hash }) => format!("attest {hash}"),
        Ok(Intent::Swap(swap)) => swap.to_string(),
        Ok(Intent::Order(order)) => format!("{}: {order}", order.strategy.label()),
        Err(unclear) => format!("? {unclear}"),
    };
    NAMES.iter().fold(text, |text, (name, value)| text.replace(value, name))
}

/// After `?` a table gives only some words of the question.
fn agrees(read: &str, expected: &str) -> bool {
    expected
        .strip_prefix('?')
        .map_or(read == expected, |words| read.starts_with('?') && read.contains(words.trim()))
}

#[test]
fn every_phrasing_reads_as_its_table_says() {
    let misread = |(typed, expected): (String, &str)| {
        let read = brief(&parse(&typed, Mode::MayTrade));
        (!agrees(&read, expected)).then(|| format!("{typed}\n    read {read}\n    not  {expected}"))
    };
    let misread: Vec<String> = phrasings().filter_map(misread).collect();
    assert!(
        misread.is_empty(),
        "{} of {} misread:\n{}",
        misread.len(),
        phrasings().count(),
        misread.join("\n")
    );
}

#[test]
fn analyze_only_answers_each_trade_with_its_analysis() {
    for (typed, _) in phrasings() {
        let [free, bound] = [Mode::MayTrade, Mode::AnalyzeOnly].map(|mode| parse(&typed, mode));
        match (free, bound) {
            (Ok(free), Ok(bound)) if free.intent.is_trade() => {
                assert!(!bound.intent.is_trade() && bound.ruled_out.is_some(), "{typed}");
            }
            (free, bound) => assert_eq!(free, bound, "{typed}"),
        }
    }
    for (typed, expected) in [
        ("swap 50 usdc to eth", "safety amount=50 from=USDC to=ETH"),
        ("buy $1.1250 of eth daily", "safety amount=$1.1250 from=USDC to=ETH"),
        ("buy 2 eth", "quote: Buy 2 ETH with USDC"),
        ("sell half my eth", "advice ETH held=some"),
    ] {
        assert_eq!(brief(&parse(typed, Mode::AnalyzeOnly)), expected);
    }
}

#[test]
fn an_intent_is_plain_json() {
    let intent = |typed| -> Value { json!(parse(typed, Mode::MayTrade).unwrap().intent) };
    let ether = json!({ "symbol": "ETH", "address": "0x0000000000000000000000000000000000000000" });
    assert_eq!(
        intent("swap half my eth for {T} if it drops under 2,000"),
        json!({
            "kind": "order",
            "strategy": "stop",
            "swap": { "from": ether, "to": { "symbol": null, "address": TOKEN }, "amount": { "shareBps": 5000 } },
            "trigger": { "when": "below", "token": ether, "usd": "2000" },
        })
    );
    assert_eq!(
        intent("eth price"),
        json!({ "kind": "analysis", "tool": "asset", "input": { "token": "ETH" } })
    );
}

#[test]
fn a_link_to_the_form_keeps_which_side_the_amount_is_of() {
    for (typed, query) in [
        ("sell 2 eth for {T}", "from=ETH&to={T}&amount=2"),
        ("buy 2 eth with {T}", "from={T}&to=ETH&receive=2"),
        ("buy $2k of eth with {T}", "from={T}&to=ETH&amount=%242000"),
        ("buy {T} with a third of my eth", "from=ETH&to={T}&amount=33.33%25"),
    ] {
        let Intent::Swap(swap) = parse(typed, Mode::MayTrade).unwrap().intent else { panic!("{typed}") };
        assert_eq!(swap.page(), spelled_out(&format!("/swap?{query}")));
    }
}

#[test]
fn a_long_text_is_refused_unread() {
    let padded = |length| format!("{:é<length$}", "eth price ");
    assert!(parse(&padded(MAX_LENGTH), Mode::MayTrade).is_ok());
    assert_eq!(parse(&padded(MAX_LENGTH + 1), Mode::MayTrade), Err(Unclear::TooLong));
}

#[test]
fn no_phrase_has_two_senses() {
    let mut phrases: Vec<&str> = lexicon::LEXICON.iter().flat_map(|(_, all)| all.split('|')).collect();
    phrases.sort_unstable();
    assert_eq!(phrases.windows(2).filter(|pair| pair[0] == pair[1]).collect::<Vec<_>>(), [[""; 2]; 0]);
}
