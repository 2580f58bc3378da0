//! Unicode's decompositions and confusables, as far as they lead to ASCII. `build.rs` extracts them.

use std::sync::LazyLock;

static PLAIN: LazyLock<Table> =
    LazyLock::new(|| Table::read(include_str!(concat!(env!("OUT_DIR"), "/plain.txt"))));
static SKELETON: LazyLock<Table> =
    LazyLock::new(|| Table::read(include_str!(concat!(env!("OUT_DIR"), "/skeleton.txt"))));

/// Without accents, widths or typefaces.
pub(super) fn plain(text: &str) -> String {
    PLAIN.apply(text)
}

/// Equal for two texts that a reader could confuse.
pub(super) fn skeleton(text: &str) -> String {
    SKELETON.apply(text)
}

/// Code points in order, each with its replacement.
struct Table(Vec<(u32, &'static str)>);

impl Table {
    fn read(lines: &'static str) -> Self {
        let mut code = 0;
        let entry = |line: &'static str| {
            let (distance, replacement) = line.split_once(' ')?;
            code += distance.parse::<u32>().ok()?;
            Some((code, replacement))
        };
        Self(lines.lines().filter_map(entry).collect())
    }

    fn apply(&self, text: &str) -> String {
        let mut replaced = String::new();
        for c in text.chars() {
            match self.0.binary_search_by_key(&c.into(), |&(code, _)| code) {
                Ok(index) => replaced += self.0[index].1,
                Err(_) => replaced.push(c),
            }
        }
        replaced
    }
}
