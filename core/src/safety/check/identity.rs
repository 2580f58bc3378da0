//! Whether a token passes itself off as a known one. It may trade perfectly and still be fake.

use super::{
    FindingKind, Severity, Status,
    lookalike::confusable,
    section::{Section, Topic},
};
use crate::{
    network::{KnownToken, Network},
    token::Token,
};

pub(super) fn section(token: &Token, network: &Network) -> Section {
    if token.known {
        return Section::new(
            Topic::Identity,
            Status::Pass,
            &format!("This address is the real {}.", token.symbol),
        );
    }
    if let Some(real) = imitated(token, network) {
        let summary = format!("It is named like {}, and is not the real one.", real.symbol);
        return Section::new(Topic::Identity, Status::Warn, &summary)
            .finding(FindingKind::Impersonation, Severity::Caution, &summary)
            .account(&format!("The real {}", real.symbol), real.address);
    }
    if [&token.symbol, &token.name].into_iter().any(|text| has_hidden(text)) {
        let summary = "Its name holds invisible characters, which can be used to copy another token's.";
        return Section::new(Topic::Identity, Status::Warn, summary).finding(
            FindingKind::Quirk,
            Severity::Caution,
            summary,
        );
    }
    Section::new(
        Topic::Identity,
        Status::Pass,
        "Its name copies no token on Capo's list. Anyone can choose any name.",
    )
}

fn imitated<'a>(token: &Token, network: &'a Network) -> Option<&'a KnownToken> {
    network.tokens.iter().find(|known| {
        let ether = (known.address == network.weth).then_some(["ETH", "Ether", "Ethereum"]);
        let mut names = [&*known.symbol, &known.name].into_iter().chain(ether.into_iter().flatten());
        names.any(|name| looks_like(&token.symbol, name) || looks_like(&token.name, name))
    })
}

/// Cleaning for display left this mark in place of each.
fn has_hidden(text: &str) -> bool {
    text.contains(char::REPLACEMENT_CHARACTER)
}

fn looks_like(text: &str, real: &str) -> bool {
    // A direction mark shows its text backwards.
    confusable(text, real) || has_hidden(text) && confusable(&text.chars().rev().collect::<String>(), real)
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
