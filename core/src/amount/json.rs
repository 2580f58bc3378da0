//! Amounts in JSON are decimal text, which JavaScript cannot round.

use std::borrow::Cow;

use alloy::primitives::U256;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::{Change, Figure};

/// For `#[serde(with)]` on base units. It is a type and not a module, so that it gives the field's schema too.
pub struct Units;

/// The same, with `null` for what is not known.
pub struct OptionalUnits;

#[derive(Serialize, Deserialize)]
struct Present(#[serde(with = "Units")] U256);

impl Units {
    pub fn serialize<S: Serializer>(units: &U256, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(units)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<U256, D::Error> {
        U256::from_str_radix(&String::deserialize(deserializer)?, 10).map_err(D::Error::custom)
    }
}

impl OptionalUnits {
    pub fn serialize<S: Serializer>(units: &Option<U256>, serializer: S) -> Result<S::Ok, S::Error> {
        units.map(Present).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<U256>, D::Error> {
        Ok(Option::<Present>::deserialize(deserializer)?.map(|Present(units)| units))
    }
}

macro_rules! text_schema {
    ($type:ident, $json_type:tt, $pattern:literal) => {
        impl JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({ "type": $json_type, "pattern": $pattern })
            }
        }
    };
}

text_schema!(Units, "string", "^[0-9]+$");
text_schema!(OptionalUnits, ["string", "null"], "^[0-9]+$");
text_schema!(Figure, "string", r"^[0-9]+(\.[0-9]+)?$");
text_schema!(Change, "string", r"^-?[0-9]+(\.[0-9]+)?$");
