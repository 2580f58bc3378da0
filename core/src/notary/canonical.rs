//! The one way to write an attestation, and its hash.
//!
//! It is the JSON without `hash` and `signature`, with the keys of every object in order and no white space. For
//! the keys, strings and integers of an attestation, that is RFC 8785.

use alloy::primitives::{B256, keccak256};
use serde_json::Value;

use super::Attestation;
use crate::lean::OrderBy;

const UNHASHED: [&str; 2] = ["hash", "signature"];

impl Attestation {
    pub(super) fn to_json(&self) -> Value {
        // Only a map with keys that are not strings could fail.
        serde_json::to_value(self).unwrap_or_default()
    }
}

/// It takes the JSON as it stands, so that a field that Capo does not know changes the hash too.
pub(super) fn hash(attestation: &Value) -> B256 {
    let mut text = String::new();
    write(attestation, &UNHASHED, &mut text);
    keccak256(text)
}

fn write(value: &Value, without: &[&str], text: &mut String) {
    let separator = |index| if index == 0 { "" } else { "," };
    match value {
        Value::Array(items) => {
            text.push('[');
            for (index, item) in items.iter().enumerate() {
                text.push_str(separator(index));
                write(item, &[], text);
            }
            text.push(']');
        }
        Value::Object(fields) => {
            // Any crate in a build can make `serde_json` keep the order of insertion.
            let mut fields: Vec<_> =
                fields.iter().filter(|(key, _)| !without.contains(&key.as_str())).collect();
            fields.order_by(|&(key, _)| key);
            text.push('{');
            for (index, (key, value)) in fields.into_iter().enumerate() {
                text.push_str(&format!("{}{}:", separator(index), Value::from(key.as_str())));
                write(value, &[], text);
            }
            text.push('}');
        }
        scalar => text.push_str(&scalar.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn keys_are_ordered_and_only_the_outer_hash_is_left_out() {
        let value =
            json!({ "b": [1, null, "é\"\n"], "hash": "0x", "a": { "hash": true }, "signature": null });
        assert_eq!(hash(&value), keccak256(r#"{"a":{"hash":true},"b":[1,null,"é\"\n"]}"#));
    }
}
