//! What the machine must have, and the pinned tools that are installed inside the project.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
    process::Command,
};

use crate::{
    error::{Error, IoContext, Result},
    files::{self, root, target},
    process::CommandRun,
    progress,
};

pub(crate) const WASM_TARGET: &str = "wasm32-unknown-unknown";
/// The oldest that every pinned npm package supports.
const OLDEST_NODE: (u32, u32) = (20, 19);
const CHROMIUM_NAMES: [&str; 4] = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/// Fails at once on what cannot be installed from here, and adds Rust's wasm target.
pub(crate) fn check_prerequisites() -> Result {
    find_on_path(&["node"], "install Node.js 20.19 or newer")?;
    find_on_path(&["npm"], "install it along with Node.js")?;
    check_node_version(&Command::new("node").arg("--version").read_lines()?.concat())?;

    let libraries =
        Command::new("rustc").args(["--print=target-libdir", "--target", WASM_TARGET]).read_lines()?;
    if !Path::new(&libraries.concat()).exists() {
        find_on_path(&["rustup"], "install it, or add Rust's wasm32-unknown-unknown target another way")?;
        progress::step("Adding Rust's wasm target");
        Command::new("rustup").args(["target", "add", WASM_TARGET]).run()?;
    }
    Ok(())
}

fn check_node_version(found: &str) -> Result {
    let mut numbers = found.trim_start_matches('v').split('.').map(|number| number.parse().unwrap_or(0));
    if (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0)) < OLDEST_NODE {
        let (major, minor) = OLDEST_NODE;
        return Err(Error::OldNode { found: found.to_owned(), major, minor });
    }
    Ok(())
}

pub(crate) fn chromium() -> Result<PathBuf> {
    match env::var_os("CAPO_CHROMIUM").map(PathBuf::from) {
        Some(path) if path.is_file() => std::path::absolute(&path).on("resolve", &path),
        Some(path) => Err(Error::BadChromiumSetting(path)),
        None => find_on_path(&CHROMIUM_NAMES, "install it, or set CAPO_CHROMIUM to a Chrome executable"),
    }
}

fn find_on_path(names: &[&str], fix: &'static str) -> Result<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    names
        .iter()
        .flat_map(|name| env::split_paths(&path).map(move |folder| folder.join(name)))
        .find(|candidate| candidate.is_file())
        .ok_or_else(|| Error::Missing { program: names[0].to_owned(), fix })
}

pub(crate) fn cargo(subcommand: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.arg(subcommand).current_dir(root()).env("CARGO_TARGET_DIR", target(""));
    // `cargo run` describes xtask in these. Build scripts that watch them would rebuild each time
    // that cargo is run by hand in between.
    for (name, _) in env::vars_os() {
        if name
            .to_str()
            .is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
        {
            command.env_remove(name);
        }
    }
    command
}

/// The wasm-bindgen command, which must be of the same version as the library in the lockfile.
pub(crate) fn wasm_bindgen() -> Result<PathBuf> {
    let lockfile = root().join("Cargo.lock");
    let lockfile = fs::read_to_string(&lockfile).on("read", &lockfile)?;
    let version = locked_version(&lockfile, "wasm-bindgen")?;
    let folder = target(format!("tools/wasm-bindgen-{version}"));
    let program = folder.join("bin/wasm-bindgen");
    if !program.exists() {
        progress::step(format!("Installing wasm-bindgen {version} (about a minute, once)"));
        // Optimising it would cost minutes, to save seconds. Quiet, as cargo's advice on PATH does not apply.
        cargo("install")
            .args(["wasm-bindgen-cli", "--quiet", "--version", version, "--locked", "--no-default-features"])
            .args(["--bin=wasm-bindgen", "--debug", "--config=profile.dev.debug=false", "--root"])
            .arg(&folder)
            .env_remove("CARGO_TARGET_DIR")
            .run()?;
    }
    Ok(program)
}

fn locked_version<'a>(lockfile: &'a str, package: &'static str) -> Result<&'a str> {
    let name = format!("name = \"{package}\"");
    let version_line = lockfile.lines().skip_while(|line| *line != name).nth(1);
    version_line.and_then(|line| line.split('"').nth(1)).ok_or(Error::NotLocked(package))
}

/// A folder with a `package-lock.json`, whose packages are installed.
pub(crate) struct NpmPackage {
    pub(crate) folder: PathBuf,
}

impl NpmPackage {
    pub(crate) fn install(name: &str) -> Result<Self> {
        let package = Self { folder: root().join(name) };
        files::unless_fresh(&package.folder.join("node_modules"), &[package.lockfile()], (), || {
            progress::step(format!("Installing the npm packages of {name}/"));
            package.npm().args(["ci", "--include=dev", "--no-audit", "--no-fund", "--loglevel=error"]).run()
        })?;
        Ok(package)
    }

    pub(crate) fn lockfile(&self) -> PathBuf {
        self.folder.join("package-lock.json")
    }

    pub(crate) fn run_script(&self, name: &str) -> Result {
        self.npm().args(["run", "--silent", name]).run()
    }

    /// A program of one of its dependencies.
    pub(crate) fn program(&self, name: &str) -> Command {
        let mut command = Command::new(self.folder.join("node_modules/.bin").join(name));
        command.current_dir(&self.folder);
        command
    }

    fn npm(&self) -> Command {
        let mut command = Command::new("npm");
        command.current_dir(&self.folder).env("npm_config_update_notifier", "false").stdout(io::stderr());
        command
    }
}

/// wrangler, set to make no connection of its own and to keep its files under `target/`.
pub(crate) fn wrangler() -> Result<Command> {
    let mut command = NpmPackage::install("xtask")?.program("wrangler");
    command
        .current_dir(root().join("edge-worker"))
        .env("WRANGLER_SEND_METRICS", "false")
        .env("WRANGLER_SEND_ERROR_REPORTS", "false")
        // The banner is what checks for updates.
        .env("WRANGLER_HIDE_BANNER", "true")
        .env("CLOUDFLARE_CF_FETCH_ENABLED", "false")
        .env("WRANGLER_LOG_PATH", target("wrangler/logs"))
        .env("WRANGLER_REGISTRY_PATH", target("wrangler/registry"))
        .stdout(io::stderr());
    Ok(command)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn node_versions_compare_as_numbers() {
        for new_enough in ["v20.19.0", "v20.100.1", "v22.0.0"] {
            assert!(check_node_version(new_enough).is_ok(), "{new_enough}");
        }
        for too_old in ["v20.9.0", "v18.20.4", ""] {
            assert!(check_node_version(too_old).is_err(), "{too_old}");
        }
    }

    #[test]
    fn a_locked_version_is_found_by_its_whole_name() {
        let lockfile = "name = \"a-macro\"\nversion = \"1.0.0\"\n\nname = \"a\"\nversion = \"0.2.3\"\n";
        assert_eq!(locked_version(lockfile, "a").unwrap(), "0.2.3");
        assert!(locked_version(lockfile, "b").is_err());
    }
}
