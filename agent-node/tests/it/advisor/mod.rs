//! The Advisor's tools, through the command line.

mod models;
pub(crate) mod provider;
mod research;
mod trade_safety;

use serde_json::Value;

use crate::{cli::capo, support::Base};

/// The JSON of a command that must answer.
async fn answer(base: &Base, arguments: &[&str]) -> Value {
    let output = capo(base.proxy.url(), &[arguments, &["--json"]].concat()).await;
    assert_eq!(output.code, 0, "{}", output.stderr);
    output.json()
}

fn address(base: &Base, key: &str) -> String {
    base.devnet.token(key).to_string()
}
