//! Settings that hold secrets, and so come from the environment.

/// `None` if it is unset or blank. An env file often leaves quotes or a carriage return around a value.
pub(crate) fn variable(name: &str) -> Option<String> {
    let value = std::env::var(name).ok()?;
    let value = value.trim_matches(|c: char| c.is_whitespace() || c == '"' || c == '\'');
    (!value.is_empty()).then(|| value.to_owned())
}
