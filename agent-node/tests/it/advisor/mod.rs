//! The Advisor's tools, through the command line.

mod advice;
mod lending;
mod models;
pub(crate) mod provider;
mod research;
mod trade_safety;
mod volatility;

use serde_json::Value;

use crate::{cli::capo, support::Base};

/// The JSON of a command that must answer.
async fn answer(base: &Base, arguments: &[&str]) -> Value {
    let output = capo(base.proxy.url(), &[arguments, &["--json"]].concat()).await;
    assert_eq!(output.code, 0, "{}", output.stderr);
    output.json()
}

/// A decimal string of an answer, to compare with what a test works out in floats.
fn number(value: &Value) -> f64 {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text")).parse().unwrap()
}

#[track_caller]
#[expect(clippy::float_arithmetic)]
fn assert_near(value: &Value, expected: f64, tolerance: f64) {
    assert!((number(value) / expected - 1.0).abs() <= tolerance, "{value} is not {expected}");
}

fn address(base: &Base, key: &str) -> String {
    base.devnet.token(key).to_string()
}
