//! Puts the tiny chunks into one file.
//!
//! The splitter makes a chunk for each set of parts that share code, so most hold a function or two. Served singly,
//! they would cost a page a hundred requests, and compress badly.

use std::{fs, path::Path};

use crate::{
    error::{Error, IoContext, Result},
    files,
};

/// Every part downloads the whole pack, so packing larger ones would cost more than it saves.
const TINY_BYTES: usize = 1_000;

/// The chunks are in `bundle/BUILD`, and their loader and `parts.txt` in `bindings`.
pub(crate) fn tiny_chunks(build: &str, bindings: &Path, bundle: &Path) -> Result {
    let (loader, list) = (bindings.join(format!("{build}.js")), bindings.join("parts.txt"));
    let read = |path: &Path| fs::read_to_string(path).on("read", path);
    let (mut script, mut parts, mut pack) = (read(&loader)?, read(&list)?, Vec::new());
    // Its extension makes servers compress it.
    let pack_name = format!("{build}/pack.wasm");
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
        script = script.replace(&fetch, &format!("fromPack({}, {})", pack.len(), pack.len() + chunk.len()));
        parts = parts.replace(&name, &pack_name);
        pack.extend(chunk);
        fs::remove_file(&path).on("remove", &path)?;
    }
    files::write(&bundle.join(&pack_name), &pack)?;
    files::write(&loader, (script + &include_str!("pack.js").replace("PACK", &pack_name)).as_bytes())?;
    files::write(&list, parts.as_bytes())
}
