//! Fingerprints this crate's source, so that a cached chain never outlives the code that built it.

use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    io,
};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src");
    // The folders of the proxy and of CROO are left out: they do not shape the cached chain.
    fingerprint("SOURCE_FINGERPRINT", &["src"])?;
    fingerprint("CORPUS_FINGERPRINT", &["src/corpus", "src/corpus/cases"])
}

/// Sets `variable` to a hash of the files directly inside `folders`.
fn fingerprint(variable: &str, folders: &[&str]) -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for folder in folders {
        let mut files =
            fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        files.sort();
        for file in files.iter().filter(|path| path.is_file()) {
            fs::read(file)?.hash(&mut hasher);
        }
    }
    println!("cargo::rustc-env={variable}={:016x}", hasher.finish());
    Ok(())
}
