//! What a buyer asks for, in the forms in which it really arrives.

use serde_json::{Map, Value, json};

/// The store's wrapper, and a string around that.
const MAX_WRAPPERS: usize = 3;

/// A negotiation's requirements, without the wrappers that stores and SDKs put around them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Requirements {
    /// A JSON object, which is empty if nothing was asked.
    Fields(Map<String, Value>),
    /// Anything else.
    Words(String),
}

impl Requirements {
    /// Reads an object, a JSON string, bare words, or any of them in the store's `{"text": …}`.
    ///
    /// The store sometimes wraps under another key. So an object's only field is a wrapper if it holds a string and
    /// its name is none of the service's own `fields`.
    ///
    /// ```
    /// use croo::wire::Requirements;
    ///
    /// let read = |text| Requirements::read(text, &["token"]);
    /// assert_eq!(read(r#"{"text": "is it safe?"}"#), Requirements::Words("is it safe?".into()));
    /// assert_eq!(read(r#"{"input": "{\"token\": \"ETH\"}"}"#), read(r#"{"token": "ETH"}"#));
    /// ```
    pub fn read(text: &str, fields: &[&str]) -> Self {
        let mut text = text.to_owned();
        for _ in 0..=MAX_WRAPPERS {
            text = match serde_json::from_str(trimmed(&text)) {
                Ok(Value::String(inner)) => inner,
                Ok(Value::Null) => String::new(),
                Ok(Value::Object(object)) => match object.iter().next() {
                    Some((name, Value::String(inner))) if object.len() == 1 && !fields.contains(&&**name) => {
                        inner.clone()
                    }
                    _ => return Self::Fields(object),
                },
                _ => break,
            };
        }
        match trimmed(&text) {
            "" => Self::Fields(Map::new()),
            words => Self::Words(words.to_owned()),
        }
    }

    /// As CROO wants them: always JSON, with words wrapped as its store does.
    pub fn to_wire(&self) -> String {
        match self {
            Self::Fields(fields) => json!(fields),
            Self::Words(words) => json!({ "text": words }),
        }
        .to_string()
    }
}

fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_one_request_reads_the_same() {
        let read = |text: &str| Requirements::read(text, &["token"]);
        for words in
            ["price of eth", "\"price of eth\"", r#"{"text":" price of eth\r\n"}"#, r#"{"q":"price of eth"}"#]
        {
            assert_eq!(read(words), Requirements::Words("price of eth".into()));
        }
        let object = r#"{"token":"eth"}"#;
        for fields in [json!(object), json!({ "text": object }), json!(json!({ "text": object }).to_string())]
        {
            assert_eq!(read(&fields.to_string()).to_wire(), object);
        }
        for nothing in ["", " ", "null", "{}", "\"\"", r#"{"text":""}"#] {
            assert_eq!(read(nothing), Requirements::Fields(Map::new()));
        }
    }
}
