//! What a visitor downloads, against its budgets.

use std::{collections::BTreeSet, path::PathBuf, process::Command};

use crate::{
    bench::Figure,
    build::{self, Profile, SIMULATOR},
    error::{Error, Result},
    files::{self, target},
    process::CommandRun,
};

const FIRST_LOAD_BUDGET: u64 = 300_000;
const SIMULATOR_BUDGET: u64 = 400_000;
/// About a second on a slow 4G connection.
const PART_BUDGET: u64 = 200_000;
/// Parts that need more: the Advisor's tools with the router, and the portfolio with the sale of each holding.
const LARGER_BUDGETS: [(&str, u64); 2] = [("answers", 340_000), ("portfolio", 220_000)];
/// The parts that a swap loads, from the form to the check of its fill. Parts alone would hide their sum.
const SWAP_PARTS: [&str; 4] = ["swap", "quoting", "signing", "fill"];
const SWAP_BUDGET: u64 = 400_000;

/// Node has Brotli built in, at quality 11 by default. Each file is compressed alone, as it is served.
const BROTLI_TOTAL: &str = "console.log(String(process.argv.slice(1)
    .reduce((total, file) => total + zlib.brotliCompressSync(fs.readFileSync(file)).length, 0)))";

/// Everything in the site counts towards the first load, but for the simulator's bundle and the parts' files. A part is
/// charged for every chunk that it needs, shared or not.
pub(crate) fn measure() -> Result<Vec<Figure>> {
    let mut parts = build::site_and_worker(Profile::Release)?.0;
    for (name, files) in &mut parts {
        // A part may link to a stylesheet of its own.
        files.extend(
            Some(format!("../styles/parts/{name}.css")).filter(|it| target("site/pkg").join(it).exists()),
        );
    }
    let path = |file: &String| {
        file.strip_prefix("../").map_or(target("site/pkg").join(file), |it| target("site").join(it))
    };
    let paths = |files: &BTreeSet<String>| files.iter().map(path).collect::<Vec<_>>();
    let on_demand: Vec<_> = parts.values().flat_map(paths).collect();
    let (simulator, first_load): (Vec<_>, Vec<_>) = files::walk(&target("site"), &[])?
        .into_iter()
        .filter(|path| !on_demand.contains(path))
        .partition(|path| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(SIMULATOR)));

    let mut figures = vec![
        Figure::bytes("first page load with Brotli", brotli_total(&first_load)?, FIRST_LOAD_BUDGET),
        Figure::bytes("simulator with Brotli", brotli_total(&simulator)?, SIMULATOR_BUDGET),
    ];
    for (name, chunks) in &parts {
        let size = brotli_total(&paths(chunks))?;
        let budget = LARGER_BUDGETS.iter().find(|(part, _)| part == name).map_or(PART_BUDGET, |it| it.1);
        figures.push(Figure::bytes(&format!("{name}, on demand, with Brotli"), size, budget));
    }
    let swap = parts.iter().filter(|(name, _)| SWAP_PARTS.contains(&name.as_str()));
    let swap = Vec::from_iter(swap.flat_map(|(_, chunks)| paths(chunks)).collect::<BTreeSet<_>>());
    figures.push(Figure::bytes(
        "all that a swap loads on demand, with Brotli",
        brotli_total(&swap)?,
        SWAP_BUDGET,
    ));
    Ok(figures)
}

fn brotli_total(files: &[PathBuf]) -> Result<u64> {
    let output = Command::new("node").args(["--eval", BROTLI_TOTAL]).args(files).read_lines()?.concat();
    output.parse().map_err(|_| Error::UnexpectedOutput { program: "node", output, expected: "a number" })
}
