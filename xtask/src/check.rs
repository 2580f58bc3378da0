//! `lint`, `test` and `e2e`.

use std::path::Path;

use crate::{
    bench::{self, Bench},
    build::{self, Profile, WASM_PACKAGES},
    error::Result,
    files::{root, target},
    node::{self, Node},
    process::CommandRun,
    progress,
    servers::{Devnet, Worker, free_port},
    tools::{self, NpmPackage, WASM_TARGET, cargo},
};

const DENY_WARNINGS: [&str; 4] = ["--all-targets", "--", "--deny", "warnings"];

pub(crate) fn lint() -> Result {
    progress::step("rustfmt");
    cargo("fmt").args(["--all", "--check"]).run()?;
    for name in ["contracts", "e2e"] {
        let package = NpmPackage::install(name)?;
        progress::step(format!("Linting {name}/"));
        package.run_script("lint")?;
    }
    progress::step("clippy, native");
    cargo("clippy").arg("--workspace").args(DENY_WARNINGS).run()?;
    progress::step("clippy, wasm32");
    WASM_PACKAGES
        .iter()
        .try_for_each(|packages| cargo("clippy").args(*packages).args(DENY_WARNINGS).run())?;
    let wire_types = ["--target", WASM_TARGET, "-p", "croo", "--no-default-features"];
    cargo("clippy").args(wire_types).args(["--", "--deny", "warnings"]).run()?;
    progress::step("The croo crate by itself");
    cargo("doc").args(["-p", "croo", "--no-deps"]).env("RUSTDOCFLAGS", "--deny warnings").run()?;
    cargo("package").args(["-p", "croo", "--allow-dirty"]).run()
}

pub(crate) fn test() -> Result {
    let chromium = tools::chromium()?;
    build::contracts()?;
    // The Rust tests run the official CROO SDK from there.
    NpmPackage::install("e2e")?;
    progress::step("Rust tests");
    // This also builds the devnet's binary. Building that alone would select other features, and so
    // compile its dependencies again.
    cargo("test").args(["--workspace", "--no-fail-fast"]).run()?;
    bench::run(&[Bench::Size])?;
    progress::step("Checking that the Worker can be deployed");
    tools::wrangler()?.args(["deploy", "--dry-run"]).run()?;
    browser_tests(&chromium, &[])?;

    // Last, so that it is seen: cargo hides what a passing test prints.
    if !root().join("../shared/data").is_dir() {
        progress::step("NOTICE: ../shared/data is absent, so the tests on real Base data were skipped");
    }
    Ok(())
}

pub(crate) fn e2e(profile: Profile, playwright_args: &[String]) -> Result {
    let chromium = tools::chromium()?;
    build::site_and_worker(profile)?;
    build::devnet_and_cli()?;
    browser_tests(&chromium, playwright_args)
}

fn browser_tests(chromium: &Path, playwright_args: &[String]) -> Result {
    // The market's history is made up, and apart from the chain that the other tests change.
    let devnet = Devnet::start_with(0, &["--croo", "--archive=2000"])?;
    let node = node::start(&devnet, "e2e-node", free_port(0)?)?;
    let (cli, config) = (target("debug/capo"), node.folder.join("capo.toml"));
    playwright(
        chromium,
        &devnet,
        Some(&node),
        playwright_args,
        &[("CAPO_CLI", &cli), ("CAPO_NODE_CONFIG", &config)],
    )
}

/// Runs Playwright against the built Worker and `devnet`.
pub(crate) fn playwright(
    chromium: &Path,
    devnet: &Devnet,
    node: Option<&Node>,
    playwright_args: &[String],
    env: &[(&str, &Path)],
) -> Result {
    let package = NpmPackage::install("e2e")?;
    let worker = Worker::start(0, Some(devnet), node)?;
    progress::step("Browser tests");
    package
        .program("playwright")
        .arg("test")
        .args(playwright_args)
        .env("CAPO_URL", &worker.url)
        .env("CAPO_DEVNET", devnet.description.to_string())
        .env("CAPO_CHROMIUM", chromium)
        .envs(env.iter().copied())
        .run()
}
