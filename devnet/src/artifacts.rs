//! Bytecode from `contracts/`: our own, as forge built it, and other projects', as npm installed it.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use alloy::{hex, primitives::Address};
use serde::Deserialize;

use crate::{Error, Result};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Artifact {
    bytecode: Bytecode,
    /// Hardhat's: where each library's address goes, by its file and its name.
    #[serde(default)]
    link_references: BTreeMap<String, BTreeMap<String, Vec<Place>>>,
}

#[derive(Deserialize)]
struct Place {
    start: usize,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Bytecode {
    Hardhat(String),
    Forge { object: String },
}

pub(crate) fn workspace() -> &'static Path {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.parent().unwrap_or(package)
}

/// A path under `contracts/` that must exist.
pub(crate) fn installed(relative: &str) -> Result<PathBuf> {
    let path = workspace().join("contracts").join(relative);
    if path.exists() { Ok(path) } else { Err(Error::NotInstalled(path)) }
}

/// The creation code of a contract in `contracts/src`, whose file has the same name.
pub(crate) fn own(name: &str) -> Result<Vec<u8>> {
    own_in(name, name)
}

/// Like [`own`], for one of several contracts in a file.
pub(crate) fn own_in(file: &str, name: &str) -> Result<Vec<u8>> {
    creation_code(installed(&format!("out/{file}.sol/{name}.json"))?, &[])
}

/// The creation code in an npm package's artifact, given without `.json`.
pub(crate) fn packaged(artifact: &str) -> Result<Vec<u8>> {
    creation_code(installed(&format!("node_modules/{artifact}.json"))?, &[])
}

/// Like [`packaged`], for a contract that calls libraries, each given by its name.
pub(crate) fn linked(artifact: &str, libraries: &[(&str, Address)]) -> Result<Vec<u8>> {
    creation_code(installed(&format!("node_modules/{artifact}.json"))?, libraries)
}

/// The first quoted hex string after `marker`, for packages that ship bytecode inside a source file.
pub(crate) fn literal(file: &str, marker: &str) -> Result<Vec<u8>> {
    let path = installed(&format!("node_modules/{file}"))?;
    let source = fs::read_to_string(&path).map_err(Error::file(&path))?;
    source
        .split_once(marker)
        .and_then(|(_, rest)| rest.split(['"', '\'']).nth(1))
        .and_then(|digits| hex::decode(digits).ok())
        .ok_or(Error::BadArtifact(path))
}

fn creation_code(path: PathBuf, libraries: &[(&str, Address)]) -> Result<Vec<u8>> {
    let json = fs::read(&path).map_err(Error::file(&path))?;
    let Ok(Artifact {
        bytecode: Bytecode::Hardhat(mut digits) | Bytecode::Forge { object: mut digits },
        link_references,
    }) = serde_json::from_slice(&json)
    else {
        return Err(Error::BadArtifact(path));
    };
    for (name, address) in libraries {
        for Place { start } in link_references.values().filter_map(|file| file.get(*name)).flatten() {
            let from = "0x".len() + 2 * start;
            digits.replace_range(from..from + 2 * address.len(), &hex::encode(address));
        }
    }
    hex::decode(digits).ok().filter(|code| !code.is_empty()).ok_or(Error::BadArtifact(path))
}
