//! Keeps the built chain in `target/devnet`, so that it is built once and not at every start.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use alloy::{hex, primitives::keccak256};
use serde_json::json;

use crate::{Error, Result, anvil::Anvil, artifacts, background, corpus, genesis};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum World {
    Default,
    WithCorpus,
}

/// The chain's state as anvil dumps it, built first if no run has yet.
pub(crate) async fn state(world: World) -> Result<String> {
    let folder = artifacts::workspace().join("target/devnet");
    let path = folder.join(format!("{}.state", key(world)?));

    // Of several tests that start at once, one builds while the others wait here.
    let lock_path = path.with_extension("lock");
    let _lock = background::unblock(move || lock(&lock_path)).await.map_err(Error::file(folder))?;
    match fs::read_to_string(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        cached => return cached.map_err(Error::file(path)),
    }

    let state = build(world).await?;
    // A run that is killed while writing must not leave half a state under the real name.
    let partial = path.with_extension("partial");
    fs::write(&partial, &state).and_then(|()| fs::rename(&partial, &path)).map_err(Error::file(path))?;
    Ok(state)
}

async fn build(world: World) -> Result<String> {
    let anvil = Anvil::start().await?;
    genesis::build(anvil.chain()).await?;
    if world == World::WithCorpus {
        corpus::launch_timeless(anvil.chain()).await?;
    }
    anvil.chain().request("anvil_dumpState", json!([])).await
}

fn lock(path: &Path) -> io::Result<File> {
    path.parent().map(fs::create_dir_all).transpose()?;
    let file = File::create(path)?;
    file.lock()?;
    Ok(file)
}

/// A hash of all that shapes the chain: this crate, the installed packages and our compiled contracts.
fn key(world: World) -> Result<String> {
    let compiled = artifacts::installed("out")?;
    let mut files = files_under(&compiled).map_err(Error::file(compiled))?;
    files.retain(|file| world == World::WithCorpus || !is_corpus_artifact(file));
    files.sort();
    // npm's record of what it installed, which can differ from the lockfile until the next `npm ci`.
    files.push(artifacts::installed("node_modules/.package-lock.json")?);

    // Hashed in one call: a streaming hasher is compiled into this crate, unoptimised, and takes seconds.
    let mut inputs = Vec::from(env!("SOURCE_FINGERPRINT"));
    if world == World::WithCorpus {
        inputs.extend(env!("CORPUS_FINGERPRINT").as_bytes());
    }
    for file in files {
        inputs.extend(fs::read(&file).map_err(Error::file(file))?);
    }
    Ok(hex::encode(&keccak256(inputs)[..8]))
}

/// forge names each folder of artifacts after its source file.
fn is_corpus_artifact(file: &Path) -> bool {
    let source = file.parent().and_then(Path::file_name);
    source.is_some_and(|name| artifacts::workspace().join("contracts/src/corpus").join(name).exists())
}

fn files_under(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() { files.extend(files_under(&path)?) } else { files.push(path) }
    }
    Ok(files)
}
