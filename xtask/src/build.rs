//! Builds the site (`target/site`), the Worker (`target/worker`), the contracts and the devnet.

use std::{env, path::PathBuf, thread};

use crate::{
    bundle::Bundler,
    error::Result,
    files::{self, root, target},
    page,
    parts::Parts,
    process::CommandRun,
    progress,
    tools::{NpmPackage, WASM_TARGET, cargo},
};

pub(crate) const APP: &str = "capo-app";
pub(crate) const SIMULATOR: &str = "capo-simulator";
/// A library, so its file has an underscore where its package has a hyphen.
pub(crate) const WORKER: &str = "capo_edge";

/// Selects the packages that ship as wasm, in two groups. Cargo gives all of one group the same features, and the
/// simulator's would put an EVM in the app.
pub(crate) const WASM_PACKAGES: [&[&str]; 2] =
    [&["--target", WASM_TARGET, "-p", APP, "-p", "capo-edge"], &["--target", WASM_TARGET, "-p", SIMULATOR]];

const RUSTC_SIZE_FLAGS: [&str; 8] = [
    // Leptos then compiles a view once for each kind of element, and not for each shape of tree.
    "--cfg=erase_components",
    // A value moves by one instruction, and not by a load and a store for every eight bytes.
    "-Cllvm-args=-max-store-memcpy=1",
    "-Cllvm-args=-max-store-memmove=1",
    "-Cllvm-args=-max-store-memset=1",
    "-Ctarget-feature=+simd128",
    // LLVM's usual costs for `opt-level = "z"`, divided by five. Its fixed allowance for a function with one
    // caller then covers evmole's entry point, and the analyses that Capo never asks for fall away.
    "-Cllvm-args=-inline-instr-cost=1",
    "-Cllvm-args=-inline-call-penalty=5",
    "-Cllvm-args=-inline-threshold=1",
];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Profile {
    /// What ships.
    Release,
    /// Quick to rebuild, and many times larger.
    Dev,
}

impl Profile {
    /// Cargo's folder for it.
    pub(crate) fn folder(self) -> &'static str {
        match self {
            Self::Release => "wasm",
            Self::Dev => "debug",
        }
    }
}

/// Gives the parts of the site that load on demand.
pub(crate) fn site_and_worker(profile: Profile) -> Result<Parts> {
    let bundler = Bundler::new(profile)?;

    progress::step("Compiling the app, the simulator and the Worker");
    for packages in WASM_PACKAGES {
        let mut compile = cargo("build");
        compile.args(packages);
        if profile == Profile::Release {
            compile.args(["--profile", "wasm", "--config", &release_flags()]);
        }
        compile.run()?;
    }

    // wasm-opt works on one core, so the bundles are made side by side.
    let bundler = &bundler;
    let [app, simulator, worker] = thread::scope(|scope| {
        [APP, SIMULATOR, WORKER]
            .map(|name| scope.spawn(move || bundler.bundle(name)))
            .map(|job| job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    let (app, public) = (app?, root().join("public"));
    let parts = bundler.parts()?;
    let (index, joined) = page::write(&parts)?;
    files::mirror(&[(public, ""), (index, ""), (app, "pkg"), (simulator?, "pkg")], &joined, &target("site"))?;
    files::mirror(&[(worker?, "")], &[], &target("worker"))?;
    Ok(parts)
}

/// Cargo configuration for a small wasm, with none of this machine's folders in its panic messages.
fn release_flags() -> String {
    let home = env::home_dir();
    let cargo_home =
        env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(home.as_ref()?.join(".cargo")));
    // The last match wins.
    let folders = [(home, "~"), (cargo_home, "cargo"), (Some(root().to_owned()), "capo")];
    let flags: serde_json::Value = folders
        .into_iter()
        .filter_map(|(folder, name)| Some(format!("--remap-path-prefix={}={name}", folder?.display())))
        .chain(RUSTC_SIZE_FLAGS.map(String::from))
        .collect();
    // A JSON array of strings is also a TOML one.
    format!("target.{WASM_TARGET}.rustflags={flags}")
}

pub(crate) fn contracts() -> Result {
    let package = NpmPackage::install("contracts")?;
    let sources = files::walk(&package.folder, &["node_modules", "out", "cache"])?;
    files::unless_fresh(&package.folder.join("out"), &sources, (), || {
        progress::step("Compiling the contracts");
        package.run_script("build")
    })
}

pub(crate) fn devnet() -> Result {
    contracts()?;
    progress::step("Compiling the devnet");
    cargo("build").args(["-p", "capo-devnet"]).run()
}

/// The demo runs a node, and the browser tests compare the app's answers with the CLI's.
pub(crate) fn devnet_and_cli() -> Result {
    contracts()?;
    progress::step("Compiling the devnet and the CLI");
    cargo("build").args(["-p", "capo-devnet", "-p", "capo"]).run()
}
