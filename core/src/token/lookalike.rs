//! Names that pass for a listed token's. `build.rs` extracts Unicode's confusables, as far as they lead to ASCII.

use std::sync::LazyLock;

use super::Token;
use crate::network::{KnownToken, Network};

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

impl Token {
    /// The listed token that this unlisted one is named like.
    pub fn imitates<'a>(&self, network: &'a Network) -> Option<&'a KnownToken> {
        network.tokens.iter().filter(|_| !self.known).find(|known| {
            let ether = (known.address == network.weth).then_some(["ETH", "Ether", "Ethereum"]);
            let mut names = [&*known.symbol, &known.name].into_iter().chain(ether.into_iter().flatten());
            names.any(|name| looks_like(&self.symbol, name) || looks_like(&self.name, name))
        })
    }
}

/// Cleaning for display left this mark in place of each.
pub(crate) fn has_hidden(text: &str) -> bool {
    text.contains(char::REPLACEMENT_CHARACTER)
}

fn looks_like(text: &str, real: &str) -> bool {
    // A direction mark shows its text backwards.
    confusable(text, real) || has_hidden(text) && confusable(&text.chars().rev().collect::<String>(), real)
}

/// Whether a reader could take one text for the other, whatever their accents, spacing, typeface and case.
fn confusable(a: &str, b: &str) -> bool {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::printable;

    #[test]
    fn disguises_are_seen_through() {
        for fake in [
            "USDC",
            "usdc",
            "USD\u{421}",
            "ＵＳＤＣ",
            "𝐔𝐒𝐃𝐂",
            "U\u{200b}SDC",
            "\u{202e}CDSU",
            "ÚSDC",
            "U S D C",
            "$USDC",
            "USDC…",
            "u\u{455}d\u{441}",
            "USDC\u{301}",
        ] {
            assert!(looks_like(&printable(fake, 24), "USDC"), "{fake}");
        }
        assert!(looks_like("DAl", "DAI") && looks_like("Z0RA", "ZORA"));
        for other in ["USDT", "aUSDC", "CDSU", "USDC币", ""] {
            assert!(!looks_like(other, "USDC"), "{other}");
        }
    }
}
