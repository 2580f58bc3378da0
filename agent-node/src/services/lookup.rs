//! Reputations and the order graph.

use capo_core::reputation::Measure;
use croo::wire::{Requirements, SchemaField};
use serde_json::Value;

use super::{Listing, Service, Tools, Unserved, is_blank};
use crate::{
    field::fields,
    lookup::{Input, LookupError, Question},
};

const RANKING_WORDS: [&str; 8] =
    ["top", "best", "rank", "ranking", "ranked", "leaderboard", "fastest", "providers"];
const GRAPH_WORDS: [&str; 5] = ["graph", "hires", "hired", "buyers", "partners"];

pub(super) struct Lookup;

impl Service for Lookup {
    type Request = Question;

    fn listing() -> Listing {
        let schema =
            fields(&schemars::schema_for!(Input)).into_iter().map(|it| SchemaField::string(it.name, it.help));
        Listing::new(
            "Capo Lookup",
            "Who delivers on CROO? A provider's record, a ranking, or who hires whom, from the escrow's own events on \
             Base. Self-orders and rings earn no rating, and every answer has its transactions.",
            schema.collect(),
            "JSON with `kind`, the block that it is of, and the figures",
        )
    }

    fn read(requirements: Requirements, _: &Tools) -> Result<Question, Unserved> {
        let input = match requirements {
            Requirements::Words(words) => understand(&words),
            Requirements::Fields(mut given) => {
                given.retain(|_, value| !is_blank(value));
                given
                    .values_mut()
                    .filter(|value| value.is_number())
                    .for_each(|value| *value = value.to_string().into());
                serde_json::from_value(Value::from(given))
                    .map_err(|error| Unserved::never(format!("The fields do not fit: {error}.")))?
            }
        };
        Ok(input.question()?)
    }

    async fn serve(question: Question, tools: &Tools) -> Result<String, Unserved> {
        let answer = question.answer(&tools.journal).await?;
        match answer.freshness() {
            freshness if freshness.is_current => serde_json::to_string(&answer).map_err(Unserved::never),
            _ => Err(Unserved::NotNow(
                "This agent's index of the chain is not up to date. Try again later.".into(),
            )),
        }
    }
}

/// A wallet or an id anywhere in the words names the agent. Otherwise they ask for a ranking, or are its name.
fn understand(text: &str) -> Input {
    let words = Vec::from_iter(
        text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').filter(|it| !it.is_empty()),
    );
    let says = |some: &[&str]| words.iter().any(|word| some.contains(&&*word.to_lowercase()));
    let agent = words.iter().find(|word| word.len() >= 36).map(|word| word.to_string());
    if agent.is_some() {
        return Input { agent, kind: says(&GRAPH_WORDS).then(|| "graph".into()), ..Input::default() };
    }
    if !says(&RANKING_WORDS) {
        return Input { agent: Some(text.into()), ..Input::default() };
    }
    let sort = Measure::ALL
        .map(|it| it.names().0)
        .into_iter()
        .find(|name| says(&[name]))
        .or(says(&["fastest"]).then_some("speed"));
    let limit = words.iter().find(|word| word.parse::<u32>().is_ok()).map(|word| word.to_string());
    Input { sort: sort.map(String::from), limit, ..Input::default() }
}

impl From<LookupError> for Unserved {
    fn from(error: LookupError) -> Self {
        match error {
            LookupError::Journal(_) => Self::NotNow("This agent cannot read its index just now.".into()),
            error => Self::never(error),
        }
    }
}
