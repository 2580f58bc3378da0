//! The parts of the app that load on demand, as `xtask/splitter` lists them.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use crate::error::{IoContext, Result};

/// Where `public/index.html` takes the links, for `public/boot.js` to choose from.
const SLOT: &str = r#"<template id="on-demand">"#;

/// Each part's name, and its chunks as paths under `/pkg`. Parts may share a chunk.
#[derive(Default)]
pub(crate) struct Parts(pub(crate) BTreeMap<String, BTreeSet<String>>);

impl Parts {
    pub(crate) fn read(list: &Path) -> Result<Self> {
        Ok(Self::parse(&fs::read_to_string(list).on("read", list)?))
    }

    fn parse(list: &str) -> Self {
        let parts = list.lines().filter_map(|line| {
            let mut words = line.split_whitespace().map(String::from);
            // A part that is named like a keyword ends in an underscore.
            Some((words.next()?.trim_end_matches('_').to_owned(), words.collect()))
        });
        Self(parts.collect())
    }

    pub(crate) fn link_from(&self, page: &str) -> String {
        let mut filled = SLOT.to_owned();
        for (part, chunks) in &self.0 {
            for chunk in chunks {
                filled += &format!(
                    r#"<link data-part="{part}" rel="preload" href="/pkg/{chunk}" as="fetch" crossorigin />"#
                );
            }
        }
        page.replacen(SLOT, &filled, 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_page_links_every_chunk_of_every_part() {
        let parts = Parts::parse("swap b/shared.wasm b/swap.wasm\ntx b/shared.wasm");
        let page = parts.link_from(include_str!("../../public/index.html"));
        for (part, chunk) in [("swap", "shared"), ("swap", "swap"), ("tx", "shared")] {
            assert!(
                page.contains(&format!(r#"data-part="{part}" rel="preload" href="/pkg/b/{chunk}.wasm""#))
            );
        }
        assert_eq!(page.matches("data-part").count(), 3);
    }
}
