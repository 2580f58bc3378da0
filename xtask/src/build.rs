//! Builds the site (`target/site`), the Worker (`target/worker`), the contracts and the devnet.

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
    thread,
};

use crate::{
    error::Result,
    files::{self, root, target},
    process::CommandRun,
    progress,
    tools::{self, NpmPackage, WASM_TARGET, cargo},
};

pub(crate) const APP: &str = "capo-app";
pub(crate) const SIMULATOR: &str = "capo-simulator";
/// A library, so its file has an underscore where its package has a hyphen.
const WORKER: &str = "capo_edge";

/// Selects every package that ships as wasm. Naming them together compiles what they share once.
pub(crate) const WASM_PACKAGES: [&str; 8] =
    ["--target", WASM_TARGET, "-p", APP, "-p", SIMULATOR, "-p", "capo-edge"];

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

/// Chosen by the size after Brotli, which likes small, similar functions side by side.
const WASM_OPT_FLAGS: [&str; 9] = [
    "-Os",
    "--skip-pass=local-cse",
    "--skip-pass=code-folding",
    "--one-caller-inline-max-function-size=30",
    "--reorder-functions-by-name",
    "--low-memory-unused",
    "--zero-filled-memory",
    "--strip-debug",
    "--strip-producers",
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
    fn folder(self) -> &'static str {
        match self {
            Self::Release => "wasm",
            Self::Dev => "debug",
        }
    }
}

pub(crate) fn site_and_worker(profile: Profile) -> Result {
    let bundler =
        Bundler { npm: NpmPackage::install("xtask")?, wasm_bindgen: tools::wasm_bindgen()?, profile };

    progress::step("Compiling the app, the simulator and the Worker");
    let mut compile = cargo("build");
    compile.args(WASM_PACKAGES);
    if profile == Profile::Release {
        compile.args(["--profile", "wasm", "--config", &release_flags()]);
    }
    compile.run()?;

    // wasm-opt works on one core, so the bundles are made side by side.
    let bundler = &bundler;
    let [app, simulator, worker] = thread::scope(|scope| {
        [APP, SIMULATOR, WORKER]
            .map(|name| scope.spawn(move || bundler.bundle(name)))
            .map(|job| job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    files::mirror(&[(root().join("public"), ""), (app?, "pkg"), (simulator?, "pkg")], &target("site"))?;
    files::mirror(&[(worker?, "")], &target("worker"))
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

struct Bundler {
    npm: NpmPackage,
    wasm_bindgen: PathBuf,
    profile: Profile,
}

impl Bundler {
    /// Turns a compiled binary into `NAME.js` and `NAME_bg.wasm`, and gives their folder.
    fn bundle(&self, name: &str) -> Result<PathBuf> {
        let compiled = target(WASM_TARGET).join(self.profile.folder()).join(format!("{name}.wasm"));
        let folder = target("bundles").join(self.profile.folder()).join(name);
        let (bindings, bundle) = (folder.join("bindings"), folder.join("bundle"));
        let mut steps = self.steps(name, &compiled, &bindings, &bundle);

        files::unless_fresh(&bundle, &[compiled, self.npm.lockfile()], format!("{steps:?}"), || {
            progress::step(format!("Bundling {name}"));
            steps.iter_mut().try_for_each(CommandRun::run)
        })?;
        Ok(bundle)
    }

    fn steps(&self, name: &str, compiled: &Path, bindings: &Path, bundle: &Path) -> [Command; 3] {
        let (script, module) = (format!("{name}.js"), format!("{name}_bg.wasm"));

        let mut bind = Command::new(&self.wasm_bindgen);
        bind.arg(compiled).args(["--target=web", "--no-typescript", "--out-dir"]).arg(bindings);
        if name == WORKER {
            // With this, the request after a panic gets a fresh instance and not a broken one.
            bind.arg("--force-enable-abort-handler");
        }

        let mut minify = self.npm.program("esbuild");
        minify
            .arg(bindings.join(&script))
            .args(["--bundle", "--minify", "--format=esm", "--log-level=warning"])
            .arg(format!("--outfile={}", bundle.join(&script).display()));

        // No browser downloads the Worker, so shrinking it is not worth the wait.
        let mut shrink;
        if self.profile == Profile::Release && name != WORKER {
            shrink = self.npm.program("wasm-opt");
            shrink.arg(bindings.join(&module)).args(WASM_OPT_FLAGS).arg("-o");
        } else {
            shrink = Command::new("mv");
            shrink.arg(bindings.join(&module));
        }
        shrink.arg(bundle.join(&module));

        [bind, minify, shrink]
    }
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

/// The browser tests compare the app's answers with the CLI's.
pub(crate) fn devnet_and_cli() -> Result {
    contracts()?;
    progress::step("Compiling the devnet and the CLI");
    cargo("build").args(["-p", "capo-devnet", "-p", "capo"]).run()
}
