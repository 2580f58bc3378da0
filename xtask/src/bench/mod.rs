//! The benchmarks. Each gives figures, which are printed last and held to their targets.

mod advisor;
mod history;
mod index;
mod node;
mod portfolio;
mod quote;
mod vet;

use std::{
    fmt, fs,
    process::Stdio,
    time::{Duration, Instant},
};

use clap::ValueEnum;
use serde_json::Value;

use crate::{
    build::{self, Profile},
    check::playwright,
    error::{Error, IoContext, Result},
    files::target,
    process::CommandRun,
    servers::Devnet,
    size,
    tools::{self, cargo},
};

const DEVNET_START_TARGET: Duration = Duration::from_secs(3);
const DEMO_START_TARGET: Duration = Duration::from_secs(15);
const DEMO_PATIENCE: Duration = Duration::from_secs(600);
const TIMED_RUNS: usize = 3;

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Bench {
    /// What the first page load, the simulator and each part that loads on demand weigh
    Size,
    /// How long the devnet takes to start from its cached state
    Devnet,
    /// How long `cargo xtask demo` takes to print its URL when all is built
    Demo,
    /// Four of the Advisor's tools, through the command line and through MCP
    Advisor,
    /// The token check, natively and in Chromium, beside `anvil --fork-url`
    Vet,
    /// A quote, natively and in Chromium, beside running its route on `anvil --fork-url`
    Quote,
    /// A wallet of 200 tokens, beside a client that uses Multicall3
    Portfolio,
    /// A feed's history, beside walking its rounds as clients usually do
    History,
    /// What the node adds to a response with 200 orders in flight, and its memory, beside the official SDK
    Node,
    /// 1,000 orders through CROO's misbehaviours and 100 kills of the node
    Faults,
    /// The backfill of CROO's events beside Ponder, and its time, memory and queries at a million events
    Index,
}

impl Bench {
    fn measure(self) -> Result<Vec<Figure>> {
        match self {
            Self::Size => size::measure(),
            Self::Devnet => devnet_start(),
            Self::Demo => demo_start(),
            Self::Advisor => advisor::measure(),
            Self::Vet => vet::measure(),
            Self::Quote => quote::measure(),
            Self::Portfolio => portfolio::measure(),
            Self::History => history::measure(),
            Self::Node => node::measure(),
            Self::Faults => node::faults(),
            Self::Index => index::measure(),
        }
    }
}

pub(crate) fn run(benches: &[Bench]) -> Result {
    let mut figures = Vec::new();
    for bench in benches {
        figures.extend(bench.measure()?);
    }
    for figure in &figures {
        println!("{figure}");
    }
    judge(&figures)
}

fn judge(figures: &[Figure]) -> Result {
    let missed: Vec<_> =
        figures.iter().filter(|figure| figure.value > figure.limit).map(Figure::to_string).collect();
    if missed.is_empty() { Ok(()) } else { Err(Error::MissedTarget(missed.join("; "))) }
}

fn devnet_start() -> Result<Vec<Figure>> {
    build::devnet()?;
    let time = median_start_time(|| Devnet::start(0))?;
    Ok(vec![Figure::time("devnet start from its cache", time, DEVNET_START_TARGET)])
}

fn demo_start() -> Result<Vec<Figure>> {
    build::site_and_worker(Profile::Release)?;
    build::devnet_and_cli()?;
    let time = median_start_time(|| {
        let mut demo = cargo("xtask").args(["demo", "--port=0"]).stdout(Stdio::piped()).start()?;
        let lines = demo.lines();
        demo.wait_until(DEMO_PATIENCE, || lines.try_recv().ok())?;
        Ok(demo)
    })?;
    Ok(vec![Figure::time("demo start when built", time, DEMO_START_TARGET)])
}

/// Times `start` after one run that fills its caches. Stopping what it started is not timed.
fn median_start_time<Running>(start: impl Fn() -> Result<Running>) -> Result<Duration> {
    drop(start()?);
    let mut times = [Duration::ZERO; TIMED_RUNS];
    for time in &mut times {
        let started = Instant::now();
        let _running = start()?;
        *time = started.elapsed();
    }
    times.sort();
    Ok(times[TIMED_RUNS / 2])
}

/// Runs one of the CLI's benchmarks.
fn native_figures(name: &str) -> Result<Value> {
    parse(cargo("bench").args(["-p", "capo", "--bench", name]).read_lines()?.concat())
}

/// Runs one of the specs in `e2e/bench`, on a devnet with these switches at 50 ms a request.
fn browser_figures(name: &str, switches: &[&str]) -> Result<Value> {
    let (chromium, path) = (tools::chromium()?, target(format!("bench-{name}.json")));
    build::site_and_worker(Profile::Release)?;
    build::devnet()?;
    let devnet = Devnet::start_with(0, &[switches, &["--delay-ms=50"]].concat())?;
    playwright(
        &chromium,
        &devnet,
        None,
        &["--config=bench".into(), format!("{name}.spec")],
        &[("CAPO_FIGURES", &path)],
    )?;
    parse(fs::read_to_string(&path).doing("read the browser's figures")?)
}

fn parse(output: String) -> Result<Value> {
    serde_json::from_str(&output).map_err(|_| Error::UnexpectedOutput {
        program: "the benchmark",
        output,
        expected: "JSON",
    })
}

/// A figure that is missing must not pass for a good one.
fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or(u64::from(u32::MAX))
}

/// A measurement and the most that it may be, both in thousandths of `unit`.
pub(crate) struct Figure {
    name: String,
    unit: &'static str,
    value: u128,
    limit: u128,
}

impl Figure {
    pub(crate) fn bytes(name: &str, value: u64, limit: u64) -> Self {
        Self { name: name.into(), unit: "kB", value: value.into(), limit: limit.into() }
    }

    fn count(name: &str, unit: &'static str, value: u64, limit: u64) -> Self {
        Self { name: name.into(), unit, value: u128::from(value) * 1000, limit: u128::from(limit) * 1000 }
    }

    fn share_of_fork(name: &str, ours: &Value, fork: &Value, percent: u64) -> Self {
        let fork = fork["milliseconds"].as_u64().unwrap_or(0).max(1);
        let value = u128::from(number(&ours["milliseconds"]) * 100_000 / fork);
        Self { value, ..Self::count(name, "% of the fork's time", 0, percent) }
    }

    fn time(name: &str, value: Duration, limit: Duration) -> Self {
        Self { name: name.into(), unit: "s", value: value.as_millis(), limit: limit.as_millis() }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, unit, value, limit } = self;
        // Rounded up, so that a miss never reads as equal to its target.
        let tenths = value.div_ceil(100);
        let fraction = if tenths % 10 == 0 { String::new() } else { format!(".{}", tenths % 10) };
        write!(formatter, "{name}: {}{fraction} {unit} (at most {} {unit})", tenths / 10, limit / 1000)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_byte_over_misses_the_target() {
        let at_limit = || Figure::bytes("page", 300_000, 300_000);
        assert!(judge(&[at_limit()]).is_ok());

        let error = judge(&[at_limit(), Figure::bytes("simulator", 400_001, 400_000)]).unwrap_err();
        assert_eq!(error.to_string(), "missed its target: simulator: 400.1 kB (at most 400 kB)");
    }
}
