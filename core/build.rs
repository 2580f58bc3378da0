//! Cuts Unicode's decompositions, cases and confusables down to what can pass for ASCII, for
//! `token::lookalike`. The whole tables would be a sixth of the simulator's download.

use std::{env, fs, io, iter, path::PathBuf};

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};
use unicode_security::skeleton;

/// What a reader passes over in a name. U+FFFD stands for a hidden character.
const FILLERS: &str = "\u{fffd}.$";

/// A line for each character: its distance from the one before, which compresses far better than the
/// character would, then its three readings.
fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let (mut table, mut previous) = (String::new(), 0);
    for c in char::MIN..=char::MAX {
        if let Some(readings) = readings(c) {
            table += &format!("{} {}\n", u32::from(c) - previous, readings.join(" "));
            previous = c.into();
        }
    }
    fs::write(PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).join("lookalikes.txt"), table)
}

/// What `c` is confused with as it stands, in upper case and in lower case, if any of those is made of
/// ASCII letters and digits.
fn readings(c: char) -> Option<[String; 3]> {
    let counts = |&c: &char| !is_combining_mark(c) && !c.is_whitespace() && !FILLERS.contains(c);
    let letters: String = iter::once(c).nfkd().filter(counts).collect();
    let cases = [letters.clone(), letters.to_uppercase(), letters.to_lowercase()];
    let readings = cases.map(|text| skeleton(&text).collect::<String>());
    let is_plain = |reading: &String| reading.chars().all(|c| c.is_ascii_alphanumeric());
    let shorten = |reading: String| if is_plain(&reading) { reading } else { "¿".into() };
    readings.iter().any(is_plain).then(|| readings.map(shorten))
}
