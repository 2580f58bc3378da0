//! The app's configuration: Base's, unless the Worker's variables say otherwise.

use capo_core::edge::AppConfig;
use serde::de::DeserializeOwned;
use serde_json::Value;
use worker::Env;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ConfigError {
    #[error("the variable {name} is malformed ({source}): set it to a JSON array, or remove it")]
    Malformed { name: &'static str, source: serde_json::Error },
    #[error("the variable RPC_URLS is empty: list an endpoint, or remove it")]
    NoEndpoint,
}

pub(crate) fn load(env: &Env) -> Result<AppConfig, ConfigError> {
    from_vars(|name| env.object_var(name).ok())
}

fn from_vars(var: impl Fn(&str) -> Option<Value>) -> Result<AppConfig, ConfigError> {
    let base = AppConfig::default();
    let config = AppConfig {
        rpc_urls: parse("RPC_URLS", &var)?.unwrap_or(base.rpc_urls),
        examples: parse("EXAMPLES", &var)?.unwrap_or(base.examples),
    };
    if config.rpc_urls.is_empty() {
        return Err(ConfigError::NoEndpoint);
    }
    Ok(config)
}

/// A variable is structured when it comes from `wrangler.toml`, and JSON text when from `--var`.
fn parse<T: DeserializeOwned>(
    name: &'static str,
    var: impl Fn(&str) -> Option<Value>,
) -> Result<Option<T>, ConfigError> {
    let parsed = var(name).map(|value| match value {
        Value::String(text) => serde_json::from_str(&text),
        structured => serde_json::from_value(structured),
    });
    parsed.transpose().map_err(|source| ConfigError::Malformed { name, source })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn with_vars(vars: &Value) -> Result<AppConfig, ConfigError> {
        from_vars(|name| vars.get(name).cloned())
    }

    #[test]
    fn without_variables_the_app_uses_base() {
        assert_eq!(with_vars(&json!({})).unwrap(), AppConfig::default());
    }

    #[test]
    fn a_variable_replaces_only_its_own_field() {
        let expected = AppConfig { rpc_urls: vec!["http://127.0.0.1:1".into()], ..AppConfig::default() };
        for urls in [json!(["http://127.0.0.1:1"]), json!(r#"["http://127.0.0.1:1"]"#)] {
            assert_eq!(with_vars(&json!({ "RPC_URLS": urls })).unwrap(), expected);
        }
    }

    #[test]
    fn a_bad_variable_is_named_and_never_replaced_by_base() {
        for (name, value) in [("RPC_URLS", "http://127.0.0.1:1"), ("RPC_URLS", "[]"), ("EXAMPLES", "[{}]")] {
            let message = with_vars(&json!({ name: value })).unwrap_err().to_string();
            assert!(message.contains(name), "{message}");
        }
    }
}
