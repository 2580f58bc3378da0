//! The site's one page, and its one stylesheet.

use std::{fs, path::PathBuf};

use crate::{
    error::{IoContext, Result},
    files::{self, root, target},
    parts::Parts,
    process::CommandRun,
    tools::NpmPackage,
};

const STYLESHEET: [&str; 2] = [r#"<link rel="stylesheet" href="/"#, r#"" />"#];

/// Writes the `index.html` that links to this build's chunks, and joins the stylesheets that it names, which halves
/// their size. Gives the folder of both, and the stylesheets that they replace.
pub(crate) fn write(parts: &Parts) -> Result<(PathBuf, Vec<PathBuf>)> {
    let (public, folder, joined) =
        (root().join("public"), target("bundles/index"), target("bundles/styles.css"));
    let read = |path: &PathBuf| fs::read_to_string(path).on("read", path);
    let ([before, after], mut page, mut sheets) = (STYLESHEET, String::new(), Vec::new());
    for line in parts.link_from(&read(&public.join("index.html"))?).lines() {
        match line.trim().strip_prefix(before).and_then(|rest| rest.strip_suffix(after)) {
            Some(sheet) => {
                page.extend(sheets.is_empty().then(|| line.replace(sheet, "styles.css") + "\n"));
                sheets.push(public.join(sheet));
            }
            None => page.extend([line, "\n"]),
        }
    }
    files::write(&folder.join("index.html"), page.as_bytes())?;
    files::write(&joined, sheets.iter().map(read).collect::<Result<String>>()?.as_bytes())?;
    let output = format!("--outfile={}", folder.join("styles.css").display());
    NpmPackage::install("xtask")?
        .program("esbuild")
        .arg(joined)
        .args(["--minify", "--log-level=warning", &output])
        .run()?;
    Ok((folder, sheets))
}
