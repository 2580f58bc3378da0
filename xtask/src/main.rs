//! The project's commands. `docs/development.md` is their manual.

mod bench;
mod build;
mod bundle;
mod check;
mod error;
mod files;
mod node;
mod pack;
mod page;
mod parts;
mod process;
mod progress;
mod serve;
mod servers;
mod size;
mod tools;

use std::process::ExitCode;

use clap::{Args, Parser, ValueEnum};

use crate::{
    bench::Bench,
    build::Profile,
    error::{Error, Result},
};

/// What a shell reports for a command ended by Ctrl-C.
const INTERRUPTED: u8 = 130;

/// Builds, runs, tests and measures Capo. Each command installs the tools that it lacks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run the app on a local demo chain
    Demo(ServeOptions),
    /// Run the app against Base
    Serve(ServeOptions),
    /// Build the site and the Worker into target/site and target/worker
    Build(BuildOptions),
    /// Run every test
    Test,
    /// Run only the browser tests
    E2e {
        #[command(flatten)]
        build: BuildOptions,
        /// Passed on to `playwright test`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        playwright_args: Vec<String>,
    },
    /// Run the formatter's check and every linter
    Lint,
    /// Check what a visitor downloads against its budgets
    Size,
    /// Run one benchmark, or all of them
    Bench { name: Option<Bench> },
}

#[derive(Args)]
struct ServeOptions {
    /// The port to serve the app on; 0 picks a free one
    #[arg(long, default_value_t = 8787)]
    port: u16,
    #[command(flatten)]
    build: BuildOptions,
}

#[derive(Args)]
struct BuildOptions {
    /// Skip optimisation, for quick rebuilds
    #[arg(long)]
    dev: bool,
}

impl BuildOptions {
    fn profile(&self) -> Profile {
        if self.dev { Profile::Dev } else { Profile::Release }
    }
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Error::Interrupted) => ExitCode::from(INTERRUPTED),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(task: Task) -> Result {
    process::catch_signals()?;
    tools::check_prerequisites()?;
    match task {
        Task::Demo(options) => serve::demo(options.port, options.build.profile()),
        Task::Serve(options) => serve::base(options.port, options.build.profile()),
        Task::Build(options) => build::site_and_worker(options.profile()).map(drop),
        Task::Test => check::test(),
        Task::E2e { build, playwright_args } => check::e2e(build.profile(), &playwright_args),
        Task::Lint => check::lint(),
        Task::Size => bench::run(&[Bench::Size]),
        Task::Bench { name: Some(bench) } => bench::run(&[bench]),
        Task::Bench { name: None } => bench::run(Bench::value_variants()),
    }
}
