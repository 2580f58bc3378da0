//! The fields of a tool's input, read from its schema.

use schemars::Schema;
use serde_json::Value;

pub(super) struct Field {
    pub(super) name: String,
    pub(super) help: String,
    pub(super) is_required: bool,
    pub(super) is_list: bool,
}

/// In the order of their declaration.
pub(super) fn fields(schema: &Schema) -> Vec<Field> {
    let schema = schema.as_value();
    let field = |(name, field): (&String, &Value)| Field {
        name: name.clone(),
        help: field["description"].as_str().unwrap_or_default().replace('\n', " "),
        is_required: schema["required"].as_array().into_iter().flatten().any(|required| required == name),
        is_list: field["type"] == "array",
    };
    schema["properties"].as_object().into_iter().flatten().map(field).collect()
}
