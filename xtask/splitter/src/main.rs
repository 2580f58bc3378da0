//! `capo-splitter COMPILED FOLDER BUILD` cuts the app at its `on_demand!` points. It is apart from xtask so that
//! only a release build waits for its dependencies.
//!
//! It fills `FOLDER` with the main module, the script that loads the others, `BUILD/*.wasm`, and `parts.txt`, which
//! has a line for each part: its name, then the chunks that it needs.
//!
//! A chunk is full of addresses in the main module, so it must never meet that of another build. `BUILD` is in
//! the chunks' URLs, and in the name by which the main module imports the script that holds those URLs.

use std::{collections::BTreeMap, env, error::Error, fs, path::Path};

use wasm_split_cli_support::{Options, transform};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [compiled, folder, build] = &arguments[..] else {
        return Err("usage: capo-splitter COMPILED FOLDER BUILD".into());
    };
    let (compiled, folder) = (Path::new(compiled), Path::new(folder));
    let name = compiled.file_stem().ok_or("COMPILED must name a file")?.display();

    let wasm = fs::read(compiled)?;
    let main = folder.join(format!("{name}.wasm"));
    let (bindings, loader) = (format!("./{name}.js"), format!("./{build}.js"));
    let mut options = Options::new(&wasm);
    options.output_dir = folder;
    options.main_out_path = &main;
    options.main_module = &bindings;
    options.link_name = &loader;
    let split = transform(options)?;

    let mut script = fs::read_to_string(folder.join(&loader))?;
    fs::create_dir_all(folder.join(build))?;
    for chunk in &split.split_modules {
        let file = chunk.file_name().unwrap_or_default().display();
        fs::rename(chunk, folder.join(format!("{build}/{file}")))?;
        script = script.replace(&format!("\"./{file}\""), &format!("\"./{build}/{file}\""));
    }
    fs::write(folder.join(&loader), script)?;

    let parts: Vec<_> = BTreeMap::from_iter(split.prefetch_map)
        .into_iter()
        .map(|(part, chunks)| chunks.iter().fold(part, |line, chunk| format!("{line} {build}/{chunk}.wasm")))
        .collect();
    Ok(fs::write(folder.join("parts.txt"), parts.join("\n"))?)
}
