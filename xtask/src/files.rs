//! Where things are, and how to skip work whose inputs have not changed.

use std::{
    collections::BTreeMap,
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
};

use crate::error::{IoContext, Result};

pub(crate) fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask)
}

/// A path under `target/`, which holds all that is built.
pub(crate) fn target(path: impl AsRef<Path>) -> PathBuf {
    root().join("target").join(path)
}

/// Every file under `folder`, sorted. It leaves out hidden entries and those named in `skip`.
pub(crate) fn walk(folder: &Path, skip: &[&str]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).on("list", folder)? {
        let entry = entry.on("list", folder)?;
        let name = entry.file_name().display().to_string();
        if name.starts_with('.') || skip.contains(&name.as_str()) {
            continue;
        }
        let path = entry.path();
        if path.is_dir() {
            files.extend(walk(&path, skip)?);
        } else {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

/// Runs `make` unless it last succeeded with the same `recipe` and the same contents of `inputs`.
///
/// The record is kept in `output`, the folder that `make` fills, so deleting that starts it afresh.
pub(crate) fn unless_fresh(
    output: &Path,
    inputs: &[PathBuf],
    recipe: impl Hash,
    make: impl FnOnce() -> Result,
) -> Result {
    let fingerprint = fingerprint(inputs, (recipe, inputs))?;
    let record = output.join(".fingerprint");
    if fs::read_to_string(&record).is_ok_and(|recorded| recorded == fingerprint) {
        return Ok(());
    }
    // A half-made output must not pass for the previous one.
    if record.exists() {
        fs::remove_file(&record).on("remove", &record)?;
    }
    make()?;
    write(&record, fingerprint.as_bytes())
}

/// Sixteen hex digits that change with `recipe` and with the contents of `inputs`.
pub(crate) fn fingerprint(inputs: &[PathBuf], recipe: impl Hash) -> Result<String> {
    let mut hasher = DefaultHasher::new();
    recipe.hash(&mut hasher);
    for input in inputs {
        fs::read(input).on("read", input)?.hash(&mut hasher);
    }
    Ok(format!("{:016x}", hasher.finish()))
}

/// Leaves `folder` there, and empty.
pub(crate) fn clear(folder: &Path) -> Result {
    if folder.exists() {
        fs::remove_dir_all(folder).on("remove", folder)?;
    }
    fs::create_dir_all(folder).on("create", folder)
}

/// Makes `destination` hold exactly the files of `sources`, each a folder and where it goes. Of two
/// files with one path, the later wins.
///
/// Files that are already right are left alone, so that a running server does not reload.
pub(crate) fn mirror(sources: &[(PathBuf, &str)], left_out: &[PathBuf], destination: &Path) -> Result {
    let mut wanted = BTreeMap::new();
    for (folder, prefix) in sources {
        for file in walk(folder, &[])?.into_iter().filter(|file| !left_out.contains(file)) {
            let relative = file.strip_prefix(folder).unwrap_or(&file);
            wanted.insert(destination.join(prefix).join(relative), fs::read(&file).on("read", &file)?);
        }
    }
    for (path, contents) in &wanted {
        if !fs::read(path).is_ok_and(|present| present == *contents) {
            write(path, contents)?;
        }
    }
    for stale in walk(destination, &[])?.iter().filter(|path| !wanted.contains_key(*path)) {
        fs::remove_file(stale).on("remove", stale)?;
        // This fails unless the folder is now empty.
        _ = stale.parent().map(fs::remove_dir);
    }
    Ok(())
}

pub(crate) fn write(path: &Path, contents: &[u8]) -> Result {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).on("create", folder)?;
    }
    fs::write(path, contents).on("write", path)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Error;

    fn scratch(name: &str) -> PathBuf {
        let folder = target("tmp/xtask").join(name);
        let _ = fs::remove_dir_all(&folder);
        folder
    }

    #[test]
    fn work_is_repeated_only_after_a_change_or_a_failure() {
        let folder = scratch("fresh");
        let (inputs, output) = ([folder.join("input")], folder.join("output"));
        let runs = |contents: &str, recipe: &str, outcome: Result| {
            write(&inputs[0], contents.as_bytes()).unwrap();
            let mut ran = false;
            let _ = unless_fresh(&output, &inputs, recipe, || {
                ran = true;
                outcome
            });
            ran
        };

        assert!(runs("a", "-O1", Ok(())));
        assert!(!runs("a", "-O1", Ok(())));
        assert!(runs("b", "-O1", Ok(())));
        assert!(runs("b", "-O2", Ok(())));
        assert!(runs("c", "-O2", Err(Error::Interrupted)));
        assert!(runs("b", "-O2", Ok(())), "the failed run may have spoiled the output");
    }

    #[test]
    fn a_mirror_updates_adds_and_removes() {
        let folder = scratch("mirror");
        let site = folder.join("site");
        for (path, contents) in [
            ("public/index.html", "new"),
            ("bundle/app.js", "app"),
            ("bundle/.fingerprint", "1"),
            ("site/index.html", "old"),
            ("site/pkg/gone.js", "gone"),
        ] {
            write(&folder.join(path), contents.as_bytes()).unwrap();
        }

        mirror(&[(folder.join("public"), ""), (folder.join("bundle"), "pkg")], &[], &site).unwrap();

        assert_eq!(walk(&site, &[]).unwrap(), [site.join("index.html"), site.join("pkg/app.js")]);
        assert_eq!(fs::read_to_string(site.join("index.html")).unwrap(), "new");
        assert!(!site.join("pkg/.fingerprint").exists());
    }
}
