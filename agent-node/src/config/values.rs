//! Values in the node's settings. No message quotes an id, since a key may stand in its place.

use std::{fmt::Display, str::FromStr, time::Duration};

use jiff::SignedDuration;
use serde::{Deserialize, Deserializer, de::Error};
use toml::Value;

use crate::usdc::Usdc;

const LONGEST_WAIT: Duration = Duration::from_hours(24);
const MAX_ID_LENGTH: usize = 64;

/// The id of an agent or a service on CROO.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Id(pub String);

#[derive(Debug, thiserror::Error)]
pub enum ValueError {
    #[error("that is an SDK key, and not an id. A key goes in the environment")]
    Key,
    #[error(
        "an id that starts with svc-new- is the dashboard's draft. Save the service there, and copy its real id"
    )]
    Draft,
    #[error("copy the id from CROO's dashboard, such as 1db8e904-4974-43f3-b3c6-c5ee774ad215")]
    Id,
    #[error("give a time with its unit, such as \"2s\" or \"10m\", from 10ms to 24h")]
    Wait,
}

impl FromStr for Id {
    type Err = ValueError;

    fn from_str(typed: &str) -> Result<Self, ValueError> {
        let id = typed.trim().to_ascii_lowercase();
        let is_word = id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        match () {
            () if id.starts_with("croo_sk_") => Err(ValueError::Key),
            () if id.starts_with("svc-new-") => Err(ValueError::Draft),
            () if is_word && (1..=MAX_ID_LENGTH).contains(&id.len()) => Ok(Self(id)),
            () => Err(ValueError::Id),
        }
    }
}

impl TryFrom<String> for Id {
    type Error = ValueError;

    fn try_from(typed: String) -> Result<Self, ValueError> {
        typed.parse()
    }
}

pub(crate) fn parse_wait(typed: &str) -> Result<Duration, ValueError> {
    let wait = typed.trim().parse::<SignedDuration>().ok().and_then(|wait| Duration::try_from(wait).ok());
    wait.filter(|wait| (Duration::from_millis(10)..=LONGEST_WAIT).contains(wait)).ok_or(ValueError::Wait)
}

pub(super) fn wait<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    typed(deserializer, parse_wait)
}

pub(super) fn usdc<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Usdc, D::Error> {
    typed(deserializer, str::parse)
}

/// Reads a string, or a number as it was written.
fn typed<'de, D: Deserializer<'de>, T, E: Display>(
    deserializer: D,
    parse: fn(&str) -> Result<T, E>,
) -> Result<T, D::Error> {
    let text = match Value::deserialize(deserializer)? {
        Value::String(text) => text,
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        _ => String::new(),
    };
    parse(&text).map_err(D::Error::custom)
}
