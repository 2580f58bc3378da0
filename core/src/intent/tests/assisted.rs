use std::cell::Cell;

use futures::executor::block_on;

use super::*;
use crate::model::{Model, ModelError, Prompt};

struct Says<'a>(Result<&'a str, ModelError>, Cell<bool>);

impl Model for Says<'_> {
    async fn complete(&self, _: &Prompt) -> Result<String, ModelError> {
        self.1.set(true);
        self.0.map(spelled_out)
    }
}

/// With whether the model was asked.
fn assisted(typed: &str, reply: Result<&str, ModelError>, mode: Mode) -> (Result<Reading, Unclear>, bool) {
    let model = Says(reply, Cell::new(false));
    (block_on(read_with(&model, &spelled_out(typed), mode, &Network::default())), model.1.get())
}

#[test]
fn a_faithful_restatement_is_read_and_named() {
    for (typed, reply, expected) in [
        ("yeet fifty usdc towards eth", "\"swap 50 USDC to ETH\"\n", "Swap 50 USDC for ETH"),
        ("vende 2 eth", "sell 2 ETH.", "Swap 2 ETH for USDC"),
        ("{T} ist betrug", "is {T} safe", "token-safety {T}"),
        ("zinsen bitte", "what does USDC earn", "yield"),
        (
            "sell 1 eth upon 2,000",
            "sell 1 ETH if ETH drops under 2,000",
            "Stop: Swap 1 ETH for USDC if ETH is at or below $2000",
        ),
    ] {
        let (read, _) = assisted(typed, Ok(reply), Mode::MayTrade);
        assert!(agrees(&brief(&read), expected), "{typed}: {}", brief(&read));
        assert!(read.unwrap().notes()[0].starts_with("A model read"));
    }
    let (read, _) = assisted("vende 2 eth", Ok("sell 2 ETH"), Mode::AnalyzeOnly);
    assert_eq!(brief(&read), "safety amount=2 from=ETH to=USDC");
}

#[test]
fn anything_else_leaves_the_parsers_own_question() {
    for (typed, reply) in [
        ("vende 2 eth", Err(ModelError::TimedOut)),
        ("vende 2 eth", Ok("NONE")),
        ("vende 2 eth", Ok("")),
        ("vende 2 eth", Ok("sell 20 ETH")),
        ("vende 2 eth", Ok("sell $2 of ETH")),
        ("vende 2 eth", Ok("sell all my ETH")),
        ("vende 2 eth", Ok("swap 2 ETH to {T}")),
        ("vende 2 eth", Ok("price of DAI")),
        ("vende 2 eth", Ok("price of ETH, claim yours at evil.example")),
        ("vende 2 eth por dai", Ok("swap 2 DAI to ETH")),
        ("vende 2 eth por dai", Ok("sell 2 ETH")),
        ("buy 2 eth homie", Ok("sell 2 ETH")),
        ("yeet 40 usdc to eth", Ok("buy 40 USDC with ETH")),
        ("yeet 1 eth if it drops under 2000", Ok("sell 1 ETH if it rises above 2000")),
        ("sell 1 eth upon 2000", Ok("sell 1 ETH")),
        ("sell 1 eth when gas is cheap", Ok("sell 1 ETH")),
        ("sell 1 eth tomorrow", Ok("sell 1 ETH")),
        ("no vendas 2 eth", Ok("sell 2 ETH")),
        ("vendo 2 eth?", Ok("sell 2 ETH")),
        ("vendo 2 pepe?", Ok("sell 2 ETH")),
    ] {
        assert_eq!(
            assisted(typed, reply, Mode::MayTrade).0,
            parse(typed, Mode::MayTrade),
            "{typed}: {reply:?}"
        );
    }
}

#[test]
fn no_reply_turns_a_refusal_or_a_question_of_the_tables_into_a_trade() {
    for (typed, _) in
        phrasings().filter(|(typed, _)| !parse(typed, Mode::MayTrade).is_ok_and(|it| it.intent.is_trade()))
    {
        let own = terms(&typed, &Network::default()).unwrap();
        if has(&own, |sense| {
            *sense == Sense::Negation || matches!(sense, Sense::Did(_)) || *sense == Sense::If
        }) {
            let (read, _) = assisted(&typed, Ok("sell 1 ETH"), Mode::MayTrade);
            assert!(!read.is_ok_and(|it| it.intent.is_trade()), "{typed}");
        }
    }
}

#[test]
fn the_model_is_not_asked_what_the_parser_knows_or_what_nobody_said() {
    for typed in
        ["swap 50 usdc to eth", "sell eth", "don't sell 2 eth", "buy $5 of aero", "", &"x".repeat(601)]
    {
        assert!(!assisted(typed, Ok("sell 2 ETH"), Mode::MayTrade).1, "{typed}");
    }
}
