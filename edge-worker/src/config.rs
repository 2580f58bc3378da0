//! The app's configuration: Base's, unless the Worker's variables say otherwise.

use capo_core::edge::AppConfig;
use serde::de::DeserializeOwned;
use worker::{
    Env,
    js_sys::{JSON, Reflect},
};

#[derive(Debug, thiserror::Error)]
pub(crate) enum ConfigError {
    #[error("the variable {name} is malformed ({source}): set it to a JSON array, or remove it")]
    Malformed { name: &'static str, source: serde_json::Error },
    #[error("the variable RPC_URLS is empty: list an endpoint, or remove it")]
    NoEndpoint,
}

pub(crate) fn load(env: &Env) -> Result<AppConfig, ConfigError> {
    from_vars(|name| json_var(env, name))
}

/// A variable as JSON text. `--var` gives text and `wrangler.toml` can give an array, which
/// `Env::var` would report just as it does an unset variable.
fn json_var(env: &Env, name: &str) -> Option<String> {
    let value = Reflect::get(env, &name.into()).ok()?;
    value.as_string().or_else(|| JSON::stringify(&value).ok()?.as_string())
}

fn from_vars(var: impl Fn(&str) -> Option<String>) -> Result<AppConfig, ConfigError> {
    let base = AppConfig::default();
    let config = AppConfig {
        rpc_urls: parse("RPC_URLS", &var)?.unwrap_or(base.rpc_urls),
        examples: parse("EXAMPLES", &var)?.unwrap_or(base.examples),
        demo_node_url: var("DEMO_NODE_URL"),
    };
    if config.rpc_urls.is_empty() {
        return Err(ConfigError::NoEndpoint);
    }
    Ok(config)
}

fn parse<T: DeserializeOwned>(
    name: &'static str,
    var: impl Fn(&str) -> Option<String>,
) -> Result<Option<T>, ConfigError> {
    let parsed = var(name).map(|text| serde_json::from_str(&text));
    parsed.transpose().map_err(|source| ConfigError::Malformed { name, source })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_var(name: &str, value: &str) -> Result<AppConfig, ConfigError> {
        from_vars(|wanted| (wanted == name).then(|| value.to_owned()))
    }

    #[test]
    fn without_variables_the_app_uses_base() {
        assert_eq!(from_vars(|_| None).unwrap(), AppConfig::default());
    }

    #[test]
    fn a_variable_replaces_only_its_own_field() {
        let expected = AppConfig { rpc_urls: vec!["http://127.0.0.1:1".into()], ..AppConfig::default() };
        assert_eq!(with_var("RPC_URLS", r#"["http://127.0.0.1:1"]"#).unwrap(), expected);
    }

    #[test]
    fn a_bad_variable_is_named_and_never_replaced_by_base() {
        for (name, value) in [("RPC_URLS", "http://127.0.0.1:1"), ("RPC_URLS", "[]"), ("EXAMPLES", "[{}]")] {
            let message = with_var(name, value).unwrap_err().to_string();
            assert!(message.contains(name), "{message}");
        }
    }
}
