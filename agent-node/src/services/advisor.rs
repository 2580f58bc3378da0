//! The Advisor's eight tools as one service.

use capo_core::{
    advisor::{AdvisorError, Kind, Question},
    intent::{self, Intent, Mode, Unclear},
    swap::QuoteError,
    text::{list, printable},
};
use croo::wire::{Requirements, SchemaField};
use schemars::SchemaGenerator;
use serde_json::{Map, Value};
use url::{Position, Url};

use super::{Listing, Service, Tools, Unserved, is_blank};
use crate::field::{Field, fields};

const KIND: &str = "kind";
const QUESTION: &str = "question";

pub(super) struct Advisor;

impl Service for Advisor {
    type Request = Question;

    fn listing() -> Listing {
        let mut schema = vec![
            SchemaField::string(QUESTION, "Ask in plain English, and leave the other fields empty"),
            SchemaField::string(KIND, format!("Or choose one of: {}", kinds())),
        ];
        for &kind in Kind::ALL {
            for Field { name, help, is_list, .. } in inputs(kind) {
                let help = format!("{}: {help}.", kind.name());
                match schema.iter_mut().find(|field| field.name == name) {
                    Some(field) => field.description = joined(&field.description, &help),
                    None if is_list => schema.push(SchemaField::strings(name, help)),
                    None => schema.push(SchemaField::string(name, help)),
                }
            }
        }
        Listing::new(
            "Capo Advisor",
            "Verified research on Base: a token's price, depth and volatility, whether it can be sold again, whether \
             a trade is sound now, a wallet's worth, USDC yields, and advice on a position. Every answer names its block.",
            schema,
            "JSON with `kind`, a `summary` in words, and the figures behind it",
        )
    }

    fn read(requirements: Requirements, tools: &Tools) -> Result<Question, Unserved> {
        let mut given = match requirements {
            Requirements::Words(words) => return understand(&words, tools),
            Requirements::Fields(given) => given,
        };
        given.retain(|_, value| !is_blank(value));
        match (given.remove(KIND), given.remove(QUESTION)) {
            (Some(Value::String(kind)), None) => question(&kind, given),
            (None, Some(Value::String(words))) if given.is_empty() => understand(&words, tools),
            _ => Err(Unserved::never(format!(
                "Give either `question` alone, or `kind` with its fields. The kinds are {}.",
                kinds()
            ))),
        }
    }

    async fn serve(question: Question, tools: &Tools) -> Result<String, Unserved> {
        match question.advise(&tools.desk).await.map_err(Unserved::from) {
            Ok(advisory) => {
                Ok(without_hosts(serde_json::to_string(&advisory).map_err(Unserved::never)?, tools))
            }
            Err(Unserved::Never(why)) => Err(Unserved::Never(without_hosts(why, tools))),
            Err(why) => Err(why),
        }
    }
}

/// A check that could not run names the endpoint, which is the operator's own business.
fn without_hosts(text: String, tools: &Tools) -> String {
    let urls = tools.desk.rpc().network().rpc_urls.iter().filter_map(|url| Url::parse(url.trim()).ok());
    urls.fold(text, |text, url| {
        let [with_port, host] = [Position::AfterPort, Position::AfterHost]
            .map(|end| format!("endpoint {}", &url[Position::BeforeHost..end]));
        text.replace(&with_port, "endpoint").replace(&host, "endpoint")
    })
}

fn understand(words: &str, tools: &Tools) -> Result<Question, Unserved> {
    let reading =
        intent::read(words, Mode::AnalyzeOnly, tools.desk.rpc().network()).map_err(Unserved::never)?;
    match reading.intent {
        Intent::Analysis(question) => Ok(question),
        Intent::OwnPortfolio => Err(Unserved::never(Unclear::Wallet)),
        Intent::Attest { .. } => {
            Err(Unserved::never("A transaction is checked by Capo's Notary. Order that."))
        }
        _ => {
            Err(Unserved::never(format!("The Advisor does not quote or trade. Ask for one of: {}.", kinds())))
        }
    }
}

fn question(kind: &str, mut given: Map<String, Value>) -> Result<Question, Unserved> {
    let letters = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
    let found = Kind::ALL.iter().find(|it| letters(it.name()) == letters(kind.trim()));
    let unknown = || format!("There is no kind \"{}\". The kinds are {}.", printable(kind, 40), kinds());
    let kind = *found.ok_or_else(|| Unserved::never(unknown()))?;
    for Field { name, is_list, .. } in inputs(kind) {
        given.entry(name).and_modify(|value| match &*value {
            Value::Number(number) => *value = number.to_string().into(),
            Value::String(text) if is_list => *value = text.split(',').collect(),
            _ => {}
        });
    }
    kind.question(given.into()).map_err(|error| {
        let names = Vec::from_iter(inputs(kind).into_iter().map(|field| format!("`{}`", field.name)));
        Unserved::never(format!("The fields do not fit: {error}. `{}` takes {}.", kind.name(), list(&names)))
    })
}

fn inputs(kind: Kind) -> Vec<Field> {
    fields(&kind.input_schema(SchemaGenerator::default()))
}

fn kinds() -> String {
    Vec::from_iter(Kind::ALL.iter().map(|kind| kind.name())).join(", ")
}

/// Adds one kind's "name: help" to the others', and says the same help once.
fn joined(known: &str, added: &str) -> String {
    let (kind, help) = added.split_at(added.find(':').unwrap_or_default());
    if known.contains(help) {
        known.replacen(help, &format!(", {kind}{help}"), 1)
    } else {
        format!("{known} {added}")
    }
}

impl From<AdvisorError> for Unserved {
    fn from(error: AdvisorError) -> Self {
        match error {
            AdvisorError::Chain(error) | AdvisorError::Quote(QuoteError::Chain(error)) => error.into(),
            AdvisorError::Argument { name, cause } => Self::Never(format!("`{name}`: {cause}")),
            error => Self::never(error),
        }
    }
}
