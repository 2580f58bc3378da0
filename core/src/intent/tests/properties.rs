use proptest::{prelude::*, sample::select, strategy::Strategy};

use super::*;
use crate::testing::seeded;

const NEGATIONS: [&str; 14] = [
    "don't",
    "don’t",
    "DONT",
    "do not",
    "do\u{200b}n`t",
    "not",
    "never",
    "no",
    "no need to",
    "stop selling",
    "cancel",
    "without",
    "won't",
    "🚫",
];
const DOUBTS: [&str; 7] = ["should I", "what if", "maybe", "yesterday", "how much", "zzyzx", "tomorrow"];
const CONDITIONS: [&str; 8] = [
    "if it drops under 2,000",
    "at $4000",
    "weekly",
    "when gas is low",
    "if",
    "under 5",
    "in 2 days",
    "unless it pumps",
];

fn trades() -> impl Iterator<Item = String> {
    phrasings().map(|(typed, _)| typed).filter(|typed| intent(typed).is_some_and(|intent| intent.is_trade()))
}

fn intent(typed: &str) -> Option<Intent> {
    parse(typed, Mode::MayTrade).ok().map(|reading| reading.intent)
}

/// Every trade of the tables, with each of `insertions` between each two words and at either end.
fn altered(insertions: &[&str]) -> Vec<String> {
    let mut sentences = Vec::new();
    for trade in trades() {
        let words: Vec<&str> = trade.split(' ').collect();
        for (before, after) in (0..=words.len()).map(|at| words.split_at(at)) {
            sentences
                .extend(insertions.iter().map(|&inserted| [before, &[inserted], after].concat().join(" ")));
        }
    }
    assert!(sentences.len() > 500 * insertions.len());
    sentences
}

#[test]
fn a_negation_a_doubt_or_an_unknown_word_anywhere_in_a_trade_leaves_none() {
    for typed in altered(&[&NEGATIONS[..], &DOUBTS].concat()) {
        assert!(!intent(&typed).is_some_and(|intent| intent.is_trade()), "{typed}");
    }
}

#[test]
fn a_condition_anywhere_in_a_trade_never_leaves_a_swap_for_now() {
    for typed in altered(&CONDITIONS) {
        assert!(!matches!(intent(&typed), Some(Intent::Swap(_))), "{typed}");
    }
}

#[test]
fn a_swap_reads_back_as_it_is_shown() {
    for typed in trades() {
        if let Some(Intent::Swap(swap)) = intent(&typed) {
            assert_eq!(intent(&swap.to_string().replace("your", "my")), Some(Intent::Swap(swap)), "{typed}");
        }
    }
}

/// Sentences of the parser's own words, which reach much further into it than noise does.
fn jumble() -> impl Strategy<Value = String> {
    let known: Vec<&str> = lexicon::LEXICON.iter().flat_map(|(_, all)| all.split('|').take(2)).collect();
    let common =
        ["eth", "usdc", "buy", "sell", "for", "{T}", "{H}", "2", "0", "1/0", "1,000", "1e99", "ninety", "-"];
    prop::collection::vec(prop_oneof![select(known), select(common.to_vec())], 0..9)
        .prop_map(|words| words.join(" "))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5_000, ..seeded() })]

    #[test]
    fn no_text_panics_or_reaches_a_terminal_raw(typed in prop_oneof![jumble(), ".{0,40}", "[0-9$%.,/'ekx →−-]{0,16}"]) {
        let read = parse(&format!("sell {typed}"), Mode::MayTrade);
        prop_assert!(!brief(&read).chars().any(crate::text::is_hidden));
        prop_assert!(!parse(&typed, Mode::AnalyzeOnly).is_ok_and(|reading| reading.intent.is_trade()));
    }

    #[test]
    fn what_is_bought_by_number_is_never_what_is_paid(number in 1..1_000_000u32, token in select(vec!["eth", "dai", "{T}"])) {
        let Some(Intent::Swap(swap)) = intent(&format!("buy {number} {token}")) else { panic!("it is a swap") };
        prop_assert_eq!(swap.amount, Sum::Receive(u64::from(number).into()));
        prop_assert_eq!(swap.to.to_string().to_lowercase(), spelled_out(token));
    }
}
