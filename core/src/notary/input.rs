//! Reads what people paste to name a transaction: its hash, or a link to it.

use alloy::primitives::B256;

use crate::{
    text::printable,
    token::{MAX_INPUT_LENGTH, other_chain, unwrapped},
};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum HashError {
    #[error("Paste a transaction's hash, or a link to it.")]
    Empty,
    #[error("That is too long to be a hash or a link.")]
    TooLong,
    #[error("This is an address. Paste a transaction's hash, which has 64 characters after 0x.")]
    Address,
    #[error("A transaction's hash has 64 characters after 0x, and this has {0}. Copy it again.")]
    Length(usize),
    #[error("A transaction's hash holds only 0-9 and a-f after 0x, and this has \"{0}\". Copy it again.")]
    NotHex(String),
    #[error("This link is for another chain ({0}). Capo checks transactions on Base.")]
    OtherChain(String),
    #[error("This link does not name one transaction. Paste the transaction's hash.")]
    Link,
}

pub fn parse_hash(typed: &str) -> Result<B256, HashError> {
    if typed.len() > MAX_INPUT_LENGTH {
        return Err(HashError::TooLong);
    }
    let text = unwrapped(typed).to_ascii_lowercase();
    if text.is_empty() {
        Err(HashError::Empty)
    } else if text.contains('/') {
        from_link(&text)
    } else {
        from_hex(&text)
    }
}

fn from_hex(text: &str) -> Result<B256, HashError> {
    let digits = text.strip_prefix("0x").unwrap_or(text);
    match digits.chars().find(|c| !c.is_ascii_hexdigit()) {
        Some(stray) => Err(HashError::NotHex(printable(&stray.to_string(), 1))),
        None if digits.len() == 40 => Err(HashError::Address),
        None => digits.parse().map_err(|_| HashError::Length(digits.len())),
    }
}

fn from_link(link: &str) -> Result<B256, HashError> {
    if let Some(chain) = other_chain(link) {
        return Err(HashError::OtherChain(chain.into()));
    }
    let words = || link.split(|c: char| !c.is_ascii_alphanumeric());
    let mut hashes = words().filter_map(|word| word.strip_prefix("0x")?.parse::<B256>().ok());
    let is_of_something_else = words().any(|word| matches!(word, "block" | "pool" | "pools"));
    let first = hashes.next().filter(|_| !is_of_something_else).ok_or(HashError::Link)?;
    hashes.all(|hash| hash == first).then_some(first).ok_or(HashError::Link)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    const HASH: &str = "0x4a5eb8fac7ef1d6637ff1d54e67791e4a5a49effb141f30e5af90f5aba5d48a5";

    #[test]
    fn a_hash_is_read_however_it_was_copied() {
        for typed in [
            format!(" \"{HASH}\"\r\n"),
            format!("\u{feff}{HASH}\u{200b}."),
            HASH.to_uppercase(),
            HASH[2..].to_owned(),
            format!("https://basescan.org/tx/{HASH}#eventlog"),
            format!("base.blockscout.com/tx/{HASH}?tab=logs"),
            format!("http://localhost:8787/tx/{HASH}/"),
        ] {
            assert_eq!(parse_hash(&typed), Ok(HASH.parse().unwrap()), "{typed}");
        }
    }

    #[test]
    fn what_is_not_a_hash_is_told_why() {
        assert_eq!(parse_hash(" "), Err(HashError::Empty));
        assert_eq!(parse_hash(&HASH[..42]), Err(HashError::Address));
        assert_eq!(parse_hash(&HASH[..65]), Err(HashError::Length(63)));
        assert_eq!(parse_hash("0x4a5e…48a5"), Err(HashError::NotHex("…".into())));
        assert_eq!(parse_hash(&format!("https://basescan.org/block/{HASH}")), Err(HashError::Link));
        let elsewhere = parse_hash(&format!("https://etherscan.io/tx/{HASH}"));
        assert_eq!(elsewhere, Err(HashError::OtherChain("etherscan".into())));
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_hash_is_never_invented(typed in "\\PC{0,80}") {
            if let Ok(hash) = parse_hash(&typed) {
                prop_assert!(typed.to_lowercase().contains(&hash.to_string()[2..]));
            }
        }
    }
}
