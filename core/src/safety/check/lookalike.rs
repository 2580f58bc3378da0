//! Unicode's confusables, as far as they lead to ASCII. `build.rs` extracts them.

use std::sync::LazyLock;

/// Code points in order, each with its three readings between spaces.
static TABLE: LazyLock<Vec<(u32, &str)>> = LazyLock::new(|| {
    let mut code = 0;
    let entry = |line: &'static str| {
        let (distance, readings) = line.split_once(' ')?;
        code += distance.parse::<u32>().ok()?;
        Some((code, readings))
    };
    include_str!(concat!(env!("OUT_DIR"), "/lookalikes.txt")).lines().filter_map(entry).collect()
});

/// Whether a reader could take one text for the other, whatever their accents, spacing, typeface and case.
pub(super) fn confusable(a: &str, b: &str) -> bool {
    // Folding case first would hide that `l` looks like `I`, and folding it last that `m` is `M`.
    readings(a).iter().zip(&readings(b)).any(|(a, b)| a == b)
}

/// As it stands, in upper case and in lower case.
fn readings(text: &str) -> [String; 3] {
    let mut readings = [const { String::new() }; 3];
    for c in text.chars() {
        match TABLE.binary_search_by_key(&c.into(), |&(code, _)| code) {
            Ok(index) => {
                readings.iter_mut().zip(TABLE[index].1.split(' ')).for_each(|(text, more)| *text += more)
            }
            Err(_) => readings.iter_mut().for_each(|text| text.push(c)),
        }
    }
    readings
}
