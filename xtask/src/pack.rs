//! Puts the tiny chunks into a few files.
//!
//! The splitter makes a chunk for each set of parts that share code, so most hold a function or two. Served singly,
//! they would cost a page a hundred requests, and compress badly.

use std::{collections::BTreeMap, fs, path::Path};

use crate::{
    error::{Error, IoContext, Result},
    files,
    parts::Parts,
};

/// A part downloads whole packs, so packing larger ones would cost more than it saves.
const TINY_BYTES: usize = 1_500;

/// The chunks are in `bundle/BUILD`, and their loader and `parts.txt` in `bindings`.
pub(crate) fn tiny_chunks(build: &str, bindings: &Path, bundle: &Path) -> Result {
    let (loader, list) = (bindings.join(format!("{build}.js")), bindings.join("parts.txt"));
    let read = |path: &Path| fs::read_to_string(path).on("read", path);
    let (mut script, mut parts) = (read(&loader)?, read(&list)?);
    let (users, mut packs) = (Parts::read(&list)?.0, BTreeMap::<String, Vec<u8>>::new());
    for path in files::walk(&bundle.join(build), &[])? {
        let chunk = fs::read(&path).on("read", &path)?;
        if chunk.len() >= TINY_BYTES {
            continue;
        }
        let name = format!("{build}/{}", path.file_name().unwrap_or_default().display());
        let fetch = format!("fetch(new URL(\"./{name}\", import.meta.url))");
        if !script.contains(&fetch) {
            return Err(Error::UnexpectedOutput {
                program: "capo-splitter",
                output: name,
                expected: "a fetch of it",
            });
        }
        // Chunks go with the last part that needs them, which spares each part much that only others need.
        let last_user = users.iter().rfind(|(_, chunks)| chunks.contains(&name)).map_or("", |(part, _)| part);
        // Its extension makes servers compress it.
        let pack_name = format!("{build}/pack_{last_user}.wasm");
        let pack = packs.entry(pack_name.clone()).or_default();
        let (start, end) = (pack.len(), pack.len() + chunk.len());
        script = script.replace(&fetch, &format!("fromPack(\"{last_user}\", {start}, {end})"));
        parts = parts.replace(&name, &pack_name);
        pack.extend(chunk);
        fs::remove_file(&path).on("remove", &path)?;
    }
    packs.iter().try_for_each(|(name, pack)| files::write(&bundle.join(name), pack))?;
    files::write(&loader, (script + &include_str!("pack.js").replace("BUILD", build)).as_bytes())?;
    files::write(&list, parts.as_bytes())
}
