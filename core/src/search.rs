//! Reads what people paste into the one search field: a token or a transaction, unless it is plain English.

use alloy::primitives::B256;

use crate::{
    network::Network,
    notary::{HashError, parse_hash},
    token::{InputError, Subject},
};

/// Halfway from the digits of an address to those of a hash.
const LONGEST_BROKEN_ADDRESS: usize = 52;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sought {
    Token(Subject),
    /// Thirty-two bare bytes may also be a Uniswap V4 pool's id, which only the chain can tell.
    Transaction(B256),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SearchError {
    #[error("Paste a token's address, a transaction's hash, or a link to either.")]
    Empty,
    #[error(transparent)]
    Token(InputError),
    #[error(transparent)]
    Transaction(HashError),
}

impl Sought {
    pub fn parse(typed: &str, network: &Network) -> Result<Self, SearchError> {
        let transaction = || parse_hash(typed).map(Self::Transaction).map_err(SearchError::Transaction);
        match Subject::parse(typed, network) {
            Ok(Subject::PoolId(id)) if !typed.contains('/') => Ok(Self::Transaction(id)),
            Ok(subject) => Ok(Self::Token(subject)),
            Err(InputError::Empty) => Err(SearchError::Empty),
            Err(InputError::Transaction) => transaction(),
            Err(InputError::OtherChain(_)) if typed.contains("/tx/") => transaction(),
            Err(InputError::Length(digits)) if digits > LONGEST_BROKEN_ADDRESS => transaction(),
            Err(error) => Err(SearchError::Token(error)),
        }
    }
}

/// Whether this is for [`crate::intent`] to read. A lone word is a token or a hash, with the errors of one.
pub fn is_sentence(typed: &str) -> bool {
    let is_one_of = |words: &[&str]| words.iter().any(|word| typed.trim().eq_ignore_ascii_case(word));
    // A pasted address may have been broken over two lines.
    let is_hex = typed.bytes().all(|byte| byte.is_ascii_hexdigit() || b"xX \t\r\n".contains(&byte));
    let has_words = typed.trim().contains(char::is_whitespace) || typed.contains("->") || typed.contains('→');
    has_words && !is_hex || is_one_of(&["portfolio", "yield"])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::network::base::USDC;

    const HASH: B256 = B256::repeat_byte(0x4a);

    fn parse(typed: impl AsRef<str>) -> Result<Sought, SearchError> {
        Sought::parse(typed.as_ref(), &Network::default())
    }

    #[test]
    fn a_link_says_what_its_bytes_are_and_bare_bytes_are_a_hash() {
        assert_eq!(parse(format!(" {HASH:x}\n")), Ok(Sought::Transaction(HASH)));
        assert_eq!(parse(format!("https://basescan.org/tx/{HASH}#eventlog")), Ok(Sought::Transaction(HASH)));
        assert_eq!(
            parse(format!("https://dexscreener.com/base/{HASH}")),
            Ok(Sought::Token(Subject::PoolId(HASH)))
        );
        assert_eq!(parse(USDC.into_word().to_string()), Ok(Sought::Token(Subject::Address(USDC))));
    }

    #[test]
    fn only_words_are_left_to_the_parser() {
        for typed in ["sell 5 basescan.org/token/0x1", "eth->usdc", "Portfolio"] {
            assert!(is_sentence(typed), "{typed}");
        }
        for typed in ["", " pepe\n", "0x8335 89fc", "https://basescan.org/token/0x1"] {
            assert!(!is_sentence(typed), "{typed}");
        }
    }

    #[test]
    fn a_mistake_is_told_as_one_in_what_it_most_resembles() {
        assert_eq!(parse(&HASH.to_string()[..65]), Err(SearchError::Transaction(HashError::Length(63))));
        assert_eq!(parse(&HASH.to_string()[..43]), Err(SearchError::Token(InputError::Length(41))));
        assert_eq!(parse("https://basescan.org/tx/0x4a"), Err(SearchError::Transaction(HashError::Link)));
        let elsewhere = parse(format!("https://etherscan.io/tx/{HASH}"));
        assert!(matches!(elsewhere, Err(SearchError::Transaction(HashError::OtherChain(_)))));
    }
}
