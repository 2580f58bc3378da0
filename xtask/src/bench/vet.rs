//! The token check, natively and in Chromium, beside the same trades on a forked anvil.

use std::fs;

use serde_json::Value;

use super::Figure;
use crate::{
    build::{self, Profile},
    check::playwright,
    error::{Error, IoContext, Result},
    files::target,
    process::CommandRun,
    progress,
    servers::Devnet,
    tools::{self, cargo},
};

/// Three times as fast.
const SHARE_OF_FORK_PERCENT: u64 = 33;

pub(super) fn measure() -> Result<Vec<Figure>> {
    let chromium = tools::chromium()?;
    build::site_and_worker(Profile::Release)?;
    build::devnet()?;

    progress::step("Timing the native check and the fork");
    let native = parse(cargo("bench").args(["-p", "capo", "--bench", "vet"]).read_lines()?.concat())?;

    let path = target("bench-vet.json");
    let devnet = Devnet::start_with(0, &["--corpus", "--delay-ms=50"])?;
    playwright(&chromium, &devnet, &["--config=bench".into()], &[("CAPO_FIGURES", &path)])?;
    let browser = parse(fs::read_to_string(&path).doing("read the browser's figures")?)?;

    // A figure that is missing must not pass for a good one.
    let number = |value: &Value| value.as_u64().unwrap_or(u64::from(u32::MAX));
    let fork = native["fork"]["milliseconds"].as_u64().unwrap_or(0).max(1);
    let share = |name, sale: &Value| Figure {
        value: u128::from(number(&sale["milliseconds"]) * 100_000 / fork),
        ..Figure::count(name, "% of the fork's time", 0, SHARE_OF_FORK_PERCENT)
    };
    let count = |name, unit, value: &Value, limit| Figure::count(name, unit, number(value), limit);
    Ok(vec![
        share("buy and sell, native", &native["sale"]),
        share("buy and sell, Chromium", &browser["sale"]),
        count("buy and sell", "round trips", &native["sale"]["roundTrips"], 9),
        count("whole check, native", "round trips", &native["whole"]["roundTrips"], 25),
        count("whole check, native", "calls", &native["whole"]["calls"], 100),
        count("whole check, Chromium", "round trips", &browser["whole"]["roundTrips"], 25),
        count("whole check, Chromium", "calls", &browser["whole"]["calls"], 100),
        count("page blocked", "ms", &browser["longestBlockMilliseconds"], 49),
        count("tab's own memory", "MB", &number(&browser["memoryBytes"]).div_ceil(1_000_000).into(), 199),
    ])
}

fn parse(output: String) -> Result<Value> {
    serde_json::from_str(&output).map_err(|_| Error::UnexpectedOutput {
        program: "the benchmark",
        output,
        expected: "JSON",
    })
}
