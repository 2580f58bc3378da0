//! The fields of a tool's input, read from its schema.

use schemars::Schema;
use serde_json::Value;

pub(crate) struct Field {
    pub(crate) name: String,
    pub(crate) help: String,
    pub(crate) is_required: bool,
    pub(crate) is_list: bool,
}

/// In the order of their declaration.
pub(crate) fn fields(schema: &Schema) -> Vec<Field> {
    let schema = schema.as_value();
    let field = |(name, field): (&String, &Value)| Field {
        name: name.clone(),
        help: field["description"].as_str().unwrap_or_default().replace('\n', " "),
        is_required: schema["required"].as_array().into_iter().flatten().any(|required| required == name),
        is_list: field["type"] == "array",
    };
    schema["properties"].as_object().into_iter().flatten().map(field).collect()
}
