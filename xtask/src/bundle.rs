//! Turns a compiled wasm binary into the files that are served.

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
};

use crate::{
    build::{APP, Profile, WORKER},
    error::Result,
    files::{self, root, target},
    pack,
    parts::Parts,
    process::CommandRun,
    progress,
    tools::{self, NpmPackage, WASM_TARGET, cargo},
};

const SPLITTER: &str = "capo-splitter";

/// Rebuilds the control flow, which takes a second pass to tidy. It would slow the simulator by a tenth.
const APP_PASSES: &[&str] = &["--flatten", "--rereloop", "-Os", "-Os"];
const SIMULATOR_PASSES: &[&str] = &["-Os", "--skip-pass=coalesce-locals", "--coalesce-locals-learning"];

/// Chosen by the size after Brotli, which likes small, similar functions side by side.
const WASM_OPT_FLAGS: [&str; 8] = [
    "--skip-pass=local-cse",
    "--skip-pass=code-folding",
    "--one-caller-inline-max-function-size=30",
    "--reorder-functions-by-name",
    "--low-memory-unused",
    "--zero-filled-memory",
    "--strip-debug",
    "--strip-producers",
];

pub(crate) struct Bundler {
    npm: NpmPackage,
    wasm_bindgen: PathBuf,
    profile: Profile,
}

impl Bundler {
    pub(crate) fn new(profile: Profile) -> Result<Self> {
        Ok(Self { npm: NpmPackage::install("xtask")?, wasm_bindgen: tools::wasm_bindgen()?, profile })
    }

    /// Makes `NAME.js`, `NAME_bg.wasm` and any chunks, and gives their folder.
    pub(crate) fn bundle(&self, name: &str) -> Result<PathBuf> {
        let compiled = target(WASM_TARGET).join(self.profile.folder()).join(format!("{name}.wasm"));
        let (bindings, bundle) = (self.folder(name, "bindings"), self.folder(name, "bundle"));
        let mut inputs = vec![compiled.clone(), self.npm.lockfile()];
        let module = if self.splits(name) {
            inputs.extend(
                ["Cargo.lock", "xtask/splitter/src/main.rs", "xtask/src/pack.rs", "xtask/src/pack.js"]
                    .map(|path| root().join(path)),
            );
            bindings.join(format!("{name}.wasm"))
        } else {
            compiled.clone()
        };
        let mut steps = self.steps(name, &module, &bindings, &bundle);

        files::unless_fresh(&bundle, &inputs, format!("{steps:?}"), || {
            progress::step(format!("Bundling {name}"));
            files::clear(&bindings)?;
            files::clear(&bundle)?;
            if self.splits(name) {
                self.split(&compiled, &files::fingerprint(&inputs, ())?, &bindings, &bundle)?;
            }
            steps.iter_mut().try_for_each(CommandRun::run)
        })?;
        Ok(bundle)
    }

    /// What the app's bundle loads on demand.
    pub(crate) fn parts(&self) -> Result<Parts> {
        if !self.splits(APP) {
            return Ok(Parts::default());
        }
        Parts::read(&self.folder(APP, "bindings").join("parts.txt"))
    }

    fn folder(&self, name: &str, stage: &str) -> PathBuf {
        target("bundles").join(self.profile.folder()).join(name).join(stage)
    }

    /// `app/build.rs` makes the same choice.
    fn splits(&self, name: &str) -> bool {
        name == APP && self.profile == Profile::Release
    }

    /// Leaves the main module and its loader in `bindings`, and the finished chunks in `bundle/BUILD`.
    fn split(&self, compiled: &Path, build: &str, bindings: &Path, bundle: &Path) -> Result {
        cargo("run").args(["--quiet", "-p", SPLITTER, "--"]).args([compiled, bindings]).arg(build).run()?;
        let finished = bundle.join(build);
        files::clear(&finished)?;
        let shrink = |chunk: &PathBuf| {
            let mut shrink = self.shrink(APP, chunk, &finished.join(chunk.file_name().unwrap_or_default()));
            // wasm-opt warns of a harmless list of names in every chunk, so it is heard only if it fails.
            shrink.stderr(Stdio::null()).run().or_else(|_| shrink.stderr(Stdio::inherit()).run())
        };
        let chunks = files::walk(&bindings.join(build), &[])?;
        let cores = thread::available_parallelism().map_or(1, usize::from);
        thread::scope(|scope| {
            let share = |core| chunks.iter().skip(core).step_by(cores);
            let jobs: Vec<_> =
                (0..cores).map(|core| scope.spawn(move || share(core).try_for_each(shrink))).collect();
            jobs.into_iter()
                .try_for_each(|job| job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })?;
        pack::tiny_chunks(build, bindings, bundle)
    }

    fn steps(&self, name: &str, compiled: &Path, bindings: &Path, bundle: &Path) -> [Command; 3] {
        let (script, module) = (format!("{name}.js"), format!("{name}_bg.wasm"));

        let mut bind = Command::new(&self.wasm_bindgen);
        bind.arg(compiled).args(["--target=web", "--no-typescript", "--out-dir"]).arg(bindings);
        if name == WORKER {
            // With this, the request after a panic gets a fresh instance and not a broken one.
            bind.arg("--force-enable-abort-handler");
        }
        if self.splits(name) {
            // The chunks import the main module's table and stack pointer.
            bind.arg("--keep-lld-exports");
        }

        let mut minify = self.npm.program("esbuild");
        minify
            .arg(bindings.join(&script))
            .args(["--bundle", "--minify", "--format=esm", "--log-level=warning"])
            // wasm-bindgen names the loader's module once for each part.
            .arg("--log-override:duplicate-object-key=silent")
            .arg(format!("--outfile={}", bundle.join(&script).display()));

        let (bound, finished) = (bindings.join(&module), bundle.join(&module));
        // No browser downloads the Worker, so shrinking it is not worth the wait.
        let finish = if self.profile == Profile::Release && name != WORKER {
            self.shrink(name, &bound, &finished)
        } else {
            let mut keep = Command::new("mv");
            keep.args([bound, finished]);
            keep
        };

        [bind, minify, finish]
    }

    fn shrink(&self, name: &str, module: &Path, output: &Path) -> Command {
        let mut shrink = self.npm.program("wasm-opt");
        let passes = if name == APP { APP_PASSES } else { SIMULATOR_PASSES };
        shrink.arg(module).args(passes).args(WASM_OPT_FLAGS).arg("-o").arg(output);
        shrink
    }
}
