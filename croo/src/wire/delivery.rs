//! What a provider delivers, and what its hash proves.

use std::collections::BTreeMap;

use alloy_primitives::{B256, keccak256};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::value::RawValue;

use super::DeliveryStatus;

/// What a provider hands in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "deliverableType", rename_all = "lowercase")]
pub enum Deliverable {
    /// It comes back byte for byte, so the buyer can check its hash.
    Text {
        /// Any text, JSON included.
        #[serde(rename = "deliverableText")]
        text: String,
    },
    /// CROO checks it against the listing and then rewrites it.
    Schema {
        /// A JSON object, as text.
        #[serde(rename = "deliverableSchema")]
        json: String,
        /// Words to go with it.
        #[serde(rename = "deliverableText", skip_serializing_if = "Option::is_none")]
        text: Option<String>,
    },
}

object! {
    /// What the buyer gets.
    #[serde(rename_all = "camelCase")]
    #[allow(missing_docs, reason = "the fields are CROO's, and only those with a catch are described")]
    pub struct Delivery {
        pub delivery_id: String,
        pub order_id: String,
        pub provider_agent_id: String,
        /// `text` or `schema`.
        pub deliverable_type: String,
        /// The payload as JSON, and not a schema.
        pub deliverable_schema: String,
        pub deliverable_text: String,
        pub content_hash: Option<B256>,
        pub status: DeliveryStatus,
        pub submitted_at: Option<Timestamp>,
        pub verified_at: Option<Timestamp>,
        pub created_time: Option<Timestamp>,
        pub updated_time: Option<Timestamp>,
    }
}

/// What a delivery's content hash shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Integrity {
    /// The content is what was hashed.
    Verified,
    /// There is no hash, or the bytes that were hashed cannot be rebuilt.
    Unverifiable,
    /// The text is not what was hashed.
    Mismatch,
}

impl Delivery {
    /// The payload, from whichever field holds it.
    pub fn body(&self) -> &str {
        match (self.has_payload(), self.deliverable_text.is_empty()) {
            (true, true) => &self.deliverable_schema,
            (true, false) if self.deliverable_type != "text" => &self.deliverable_schema,
            _ => &self.deliverable_text,
        }
    }

    /// Checks [`Self::body`] against the content hash.
    ///
    /// CROO hashes a `schema` delivery as it was sent and returns it rewritten. So that kind verifies only if it was
    /// sent compact, with its keys sorted, and is never called a mismatch.
    pub fn integrity(&self) -> Integrity {
        let Some(hash) = self.content_hash else { return Integrity::Unverifiable };
        let body = self.body();
        let rebuilt = || compact(serde_json::from_str(body).ok()?, MAX_DEPTH);
        if keccak256(body) == hash {
            Integrity::Verified
        } else if !self.has_payload() && self.deliverable_type != "schema" {
            Integrity::Mismatch
        } else if rebuilt().is_some_and(|json| keccak256(json) == hash) {
            Integrity::Verified
        } else {
            Integrity::Unverifiable
        }
    }

    /// An unset `jsonb` column may come back as any of these.
    fn has_payload(&self) -> bool {
        !matches!(self.deliverable_schema.trim(), "" | "null" | "{}" | "[]")
    }
}

/// Each level is parsed again, so this bounds the work.
const MAX_DEPTH: usize = 16;

/// With sorted keys and no spaces. Numbers and strings keep their spelling.
fn compact(json: &RawValue, depth: usize) -> Option<String> {
    let inner = |value: &RawValue| compact(value, depth.checked_sub(1)?);
    Some(match json.get().as_bytes().first()? {
        b'{' => {
            let fields: BTreeMap<String, &RawValue> = serde_json::from_str(json.get()).ok()?;
            let field = |(name, value): (&String, &&RawValue)| {
                Some(format!("{}:{}", serde_json::to_string(name).ok()?, inner(value)?))
            };
            format!("{{{}}}", fields.iter().map(field).collect::<Option<Vec<_>>>()?.join(","))
        }
        b'[' => {
            let items: Vec<&RawValue> = serde_json::from_str(json.get()).ok()?;
            format!("[{}]", items.into_iter().map(inner).collect::<Option<Vec<_>>>()?.join(","))
        }
        _ => json.get().to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn delivery(kind: &str, schema: &str, text: &str, hashed: &str) -> Delivery {
        Delivery {
            deliverable_type: kind.into(),
            deliverable_schema: schema.into(),
            deliverable_text: text.into(),
            content_hash: Some(keccak256(hashed)),
            ..Delivery::default()
        }
    }

    #[test]
    fn only_text_can_be_a_mismatch() {
        assert_eq!(delivery("text", "", "yes", "yes").integrity(), Integrity::Verified);
        assert_eq!(delivery("text", "{}", "no", "yes").integrity(), Integrity::Mismatch);
        let rewritten = r#"{"b": 1.50, "aa": [1, {"z": null}]}"#;
        let sent = r#"{"aa":[1,{"z":null}],"b":1.50}"#;
        assert_eq!(delivery("schema", rewritten, "", sent).integrity(), Integrity::Verified);
        assert_eq!(delivery("schema", rewritten, "", "{ }").integrity(), Integrity::Unverifiable);
    }

    #[test]
    fn a_hash_of_the_words_does_not_vouch_for_the_payload() {
        let both = delivery("schema", r#"{"a": 1}"#, "words", "words");
        assert_eq!((both.body(), both.integrity()), (r#"{"a": 1}"#, Integrity::Unverifiable));
    }
}
