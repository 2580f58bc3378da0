//! What becomes of a `schema` delivery.

use std::collections::BTreeMap;

use serde_json::{Value, value::RawValue};

use super::refusal::{Outcome, Refusal};

/// Holds `json` against the listed fields, and gives it as CROO returns it.
pub(super) fn stored(json: &str, listed: &[Value]) -> Outcome<String> {
    let invalid = |message: String| Refusal::bad("INVALID_DELIVERABLE", message);
    let payload: Value = serde_json::from_str(json).map_err(|error| invalid(error.to_string()))?;
    for field in listed {
        let name = field["name"].as_str().unwrap_or_default();
        let kind = match &payload[name] {
            Value::String(text) if !text.is_empty() => "string",
            Value::Array(items) if !items.is_empty() => "array",
            Value::Number(_) => "number",
            Value::Bool(_) => "boolean",
            Value::Object(_) => "object",
            _ if field["required"] == true => return Err(invalid(format!("{name}: missing_required"))),
            _ => continue,
        };
        if field["type"] != kind {
            return Err(invalid(format!("{name}: type_mismatch")));
        }
    }
    serde_json::from_str(json).map(jsonb).map_err(|error| invalid(error.to_string()))
}

/// As PostgreSQL prints it: keys by length and then bytes, with a space after each separator.
fn jsonb(json: &RawValue) -> String {
    if let Ok(fields) = serde_json::from_str::<BTreeMap<String, &RawValue>>(json.get()) {
        let mut fields = Vec::from_iter(fields);
        fields.sort_by_key(|(name, _)| name.len());
        let fields =
            fields.into_iter().map(|(name, value)| format!("{}: {}", Value::from(name), jsonb(value)));
        format!("{{{}}}", Vec::from_iter(fields).join(", "))
    } else if let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(json.get()) {
        format!("[{}]", Vec::from_iter(items.into_iter().map(jsonb)).join(", "))
    } else {
        serde_json::from_str::<String>(json.get())
            .map_or_else(|_| json.get().into(), |it| Value::from(it).to_string())
    }
}
