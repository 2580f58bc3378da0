//! Reads what people paste to name a token: an address, a symbol or a link.

use std::fmt;

use alloy::primitives::{Address, B256, address};
use serde::{Deserialize, Serialize};

use super::ETHER;
use crate::{
    network::Network,
    text::{is_hidden, list, printable},
};

pub(crate) const MAX_INPUT_LENGTH: usize = 2_048;

/// What wallets and aggregators write for native ETH, besides the zero address.
const ETHER_PLACEHOLDER: Address = address!("0xEeeeeEeeeEeEeeEeEeEeeEEEeeeeEeeeeeeeEEeE");

/// As they appear in the links of explorers and chart sites.
const OTHER_CHAINS: [&str; 28] = [
    "abstract",
    "arbiscan",
    "arbitrum",
    "avalanche",
    "avax",
    "berachain",
    "blast",
    "bnb",
    "bsc",
    "bscscan",
    "ether",
    "ethereum",
    "etherscan",
    "eth",
    "goerli",
    "hyperevm",
    "linea",
    "optimism",
    "optimistic",
    "polygon",
    "polygonscan",
    "pulsechain",
    "sepolia",
    "snowtrace",
    "solana",
    "solscan",
    "sonic",
    "unichain",
];

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InputError {
    #[error("Paste a token's address, or a link to it.")]
    Empty,
    #[error("That is too long to be an address or a link.")]
    TooLong,
    #[error("The capitals in this address fail its checksum, so a character may be wrong. Copy it again.")]
    Checksum,
    #[error("An address has 40 characters after 0x, and this has {0}. Copy it again.")]
    Length(usize),
    #[error("An address holds only 0-9 and a-f after 0x, and this has \"{0}\". Copy it again.")]
    NotHex(String),
    #[error("{symbol} names more than one token: {}. Paste the address of the one you mean.", list(.candidates))]
    SharedSymbol { symbol: String, candidates: Vec<String> },
    #[error("\"{0}\" is not a token that Capo knows by name, and anyone can copy a name. Paste its address.")]
    UnknownSymbol(String),
    #[error("This link is for another chain ({0}). Capo checks tokens on Base.")]
    OtherChain(String),
    #[error("This link is to a transaction. Paste the token's address.")]
    Transaction,
    #[error("This link holds no address. Paste the token's address.")]
    LinkWithoutAddress,
    #[error("This link names more than one address. Paste the token's own.")]
    SeveralAddresses,
}

/// What to look up. Only the chain can tell whether an address is a token or a pool of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Subject {
    Address(Address),
    /// Uniswap V4 pools have an id and no address.
    PoolId(B256),
}

/// One side of a swap, where ETH is not WETH.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asset {
    Ether,
    Token(Subject),
}

impl Subject {
    pub fn parse(typed: &str, network: &Network) -> Result<Self, InputError> {
        Ok(match Asset::parse(typed, network)? {
            Asset::Ether => Self::Address(network.weth),
            Asset::Token(subject) => subject,
        })
    }
}

impl Asset {
    pub fn parse(typed: &str, network: &Network) -> Result<Self, InputError> {
        if typed.len() > MAX_INPUT_LENGTH {
            return Err(InputError::TooLong);
        }
        let text = unwrapped(typed);
        // Wallets share addresses as `base:0x…`.
        let text = text.strip_prefix("base:").unwrap_or(&text);
        let subject = if text.is_empty() {
            return Err(InputError::Empty);
        } else if text.contains('/') {
            from_link(text)?
        } else if is_hex_like(text) {
            from_hex(text)?
        } else {
            from_symbol(text.trim_start_matches('$'), network)?
        };
        Ok(if let Subject::Address(address) = subject { address.into() } else { Self::Token(subject) })
    }

    /// Unless it was named by a pool's id. This may yet prove to be a pool's address.
    pub fn address(self) -> Option<Address> {
        match self {
            Self::Ether => Some(ETHER),
            Self::Token(Subject::Address(address)) => Some(address),
            Self::Token(Subject::PoolId(_)) => None,
        }
    }
}

impl From<Address> for Asset {
    fn from(address: Address) -> Self {
        match address {
            ETHER | ETHER_PLACEHOLDER => Self::Ether,
            token => Self::Token(Subject::Address(token)),
        }
    }
}

/// The form that [`Asset::parse`] reads back, for links.
impl fmt::Display for Asset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Token(subject) = self { subject.fmt(f) } else { f.write_str("ETH") }
    }
}

/// The form that [`Subject::parse`] reads back, for links.
impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Address(address) => write!(f, "{address}"),
            Self::PoolId(id) => write!(f, "{id}"),
        }
    }
}

/// Pasted text without its hidden characters, and without the quotes and punctuation around it.
pub(crate) fn unwrapped(typed: &str) -> String {
    let visible: String = typed.chars().filter(|&c| !is_hidden(c)).collect();
    visible.trim_matches(|c: char| c.is_whitespace() || "\"'`<>()[]“”‘’,.;".contains(c)).to_owned()
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotAWallet {
    #[error(transparent)]
    Mistyped(InputError),
    #[error("\"{0}\" is not a wallet's address. Paste one that starts with 0x.")]
    Other(String),
}

/// Reads a wallet's address, or a link to it.
pub fn parse_wallet(typed: &str) -> Result<Address, NotAWallet> {
    match Asset::parse(typed, &Network { tokens: Vec::new(), ..Network::default() }) {
        Ok(Asset::Token(Subject::Address(address))) => Ok(address),
        Err(error @ (InputError::Checksum | InputError::Length(_) | InputError::NotHex(_))) => {
            Err(NotAWallet::Mistyped(error))
        }
        _ => Err(NotAWallet::Other(printable(typed, 70))),
    }
}

fn is_hex_like(text: &str) -> bool {
    text.starts_with("0x")
        || text.starts_with("0X")
        || (text.len() >= 40 && text.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

fn from_hex(text: &str) -> Result<Subject, InputError> {
    let digits = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")).unwrap_or(text);
    if let Some(stray) = digits.chars().find(|c| !c.is_ascii_hexdigit()) {
        return Err(InputError::NotHex(stray.to_string()));
    }
    // Logs and calldata pad an address to 32 bytes.
    let digits = digits.strip_prefix(&"0".repeat(24)).filter(|rest| rest.len() == 40).unwrap_or(digits);
    if let Ok(id) = digits.parse() {
        return Ok(Subject::PoolId(id));
    }
    let address: Address = digits.parse().map_err(|_| InputError::Length(digits.len()))?;
    let mixed_case = digits != digits.to_ascii_lowercase() && digits != digits.to_ascii_uppercase();
    if mixed_case && address.to_checksum(None)[2..] != *digits {
        return Err(InputError::Checksum);
    }
    Ok(Subject::Address(address))
}

fn from_symbol(symbol: &str, network: &Network) -> Result<Subject, InputError> {
    if symbol.eq_ignore_ascii_case("eth") || symbol.eq_ignore_ascii_case("ether") {
        return Ok(Subject::Address(ETHER));
    }
    let matches: Vec<_> =
        network.tokens.iter().filter(|token| token.symbol.eq_ignore_ascii_case(symbol)).collect();
    match matches[..] {
        [] => Err(InputError::UnknownSymbol(printable(symbol, 40))),
        [token] => Ok(Subject::Address(token.address)),
        [first, ..] => Err(InputError::SharedSymbol {
            symbol: first.symbol.clone(),
            candidates: matches.iter().map(|token| format!("{} ({})", token.name, token.address)).collect(),
        }),
    }
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_ascii_alphanumeric()).map(str::to_owned).collect()
}

/// The chain that a link is for, unless that is Base.
pub(crate) fn other_chain(link: &str) -> Option<&'static str> {
    let (path, query) = link.split_once('?').unwrap_or((link, ""));
    let mut labels = words(path);
    labels.extend(query.split('&').filter_map(|pair| pair.strip_prefix("chain=")).flat_map(words));
    let has = |word: &str| labels.iter().any(|label| label.eq_ignore_ascii_case(word));
    // A link to Base may mention Ether as an asset; a test network is never Base.
    let on_base = (has("base") || has("basescan")) && !has("sepolia") && !has("goerli");
    OTHER_CHAINS.into_iter().find(|chain| has(chain) && !on_base)
}

fn from_link(link: &str) -> Result<Subject, InputError> {
    let link = link.replace("%3A", ":").replace("%3a", ":");
    if let Some(chain) = other_chain(&link) {
        return Err(InputError::OtherChain(chain.to_owned()));
    }
    let (path, query) = link.split_once('?').unwrap_or((&link, ""));
    let path = words(path);
    if path.iter().any(|word| word.eq_ignore_ascii_case("tx")) {
        return Err(InputError::Transaction);
    }
    // The path names the page's subject. A query may add a holder or a referrer, so it comes second.
    for mut found in [path, words(query)] {
        found.retain(|word| word.len() > 20 && word.starts_with("0x"));
        found.dedup();
        match &found[..] {
            [] => {}
            [only] => return from_hex(only),
            _ => return Err(InputError::SeveralAddresses),
        }
    }
    Err(InputError::LinkWithoutAddress)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{network::base, testing::seeded};

    const USDC: &str = "0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913";
    const HOLDER: &str = "0x4200000000000000000000000000000000000011";

    fn parse(text: &str) -> Result<Subject, InputError> {
        Subject::parse(text, &Network::default())
    }

    #[test]
    fn every_spelling_of_a_token_names_it() {
        let lower = USDC.to_lowercase();
        for text in [
            USDC.to_owned(),
            lower.clone(),
            USDC.to_uppercase(),
            USDC[2..].to_owned(),
            format!("\u{feff} {USDC}\u{200b}\r\n"),
            format!("\"{USDC}\","),
            format!("base:{USDC}"),
            format!("0x{:0>64}", &lower[2..]),
            format!("https://basescan.org/token/{USDC}?a={HOLDER}#code"),
            format!("base.blockscout.com/address/{lower}/"),
            format!("https://dexscreener.com/base/{lower}?maker={HOLDER}"),
            format!("https://zora.co/coin/base%3A{lower}"),
            format!("https://app.uniswap.org/swap?chain=base&inputCurrency=ETH&outputCurrency={USDC}"),
            "usdc".to_owned(),
            "$USDC".to_owned(),
        ] {
            assert_eq!(parse(&text), Ok(Subject::Address(base::USDC)), "{text}");
        }
    }

    #[test]
    fn ether_means_weth() {
        for text in ["eth", " ETH ", &Address::ZERO.to_string(), &ETHER_PLACEHOLDER.to_string()] {
            assert_eq!(parse(text), Ok(Subject::Address(base::WETH)), "{text}");
        }
    }

    #[test]
    fn a_v4_chart_link_names_a_pool_id() {
        let id = B256::repeat_byte(0x96);
        assert_eq!(parse(&format!("https://dexscreener.com/base/{id}")), Ok(Subject::PoolId(id)));
    }

    #[test]
    fn doubtful_input_names_its_cause() {
        assert_eq!(parse(&USDC.replace("fCD", "fcD")), Err(InputError::Checksum));
        assert_eq!(parse(&USDC[..41]), Err(InputError::Length(39)));
        assert_eq!(parse("0x8335…2913"), Err(InputError::NotHex("…".into())));
        assert_eq!(parse("PEPE"), Err(InputError::UnknownSymbol("PEPE".into())));
        assert_eq!(parse(" "), Err(InputError::Empty));
        let shared = parse("aero").unwrap_err().to_string();
        assert!(shared.contains(&base::AERO.to_string()) && shared.contains("0x940181a9"), "{shared}");
    }

    #[test]
    fn links_elsewhere_are_not_read_as_base() {
        for link in
            ["https://etherscan.io/token/", "dexscreener.com/bsc/", "https://sepolia.basescan.org/address/"]
        {
            assert!(matches!(parse(&format!("{link}{USDC}")), Err(InputError::OtherChain(_))), "{link}");
        }
        assert_eq!(
            parse(&format!("https://basescan.org/tx/{}", B256::repeat_byte(1))),
            Err(InputError::Transaction)
        );
        assert_eq!(parse("https://dexscreener.com/base"), Err(InputError::LinkWithoutAddress));
        assert_eq!(
            parse(&format!("https://aero.xyz/swap?from={USDC}&to={HOLDER}")),
            Err(InputError::SeveralAddresses)
        );
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn whatever_is_accepted_reads_back(text in "(0x|https://base/0x)?([0-9a-f]{40}|[0-9a-f]{64}|\\PC{0,45})") {
            if let Ok(subject) = parse(&text) {
                prop_assert_eq!(parse(&subject.to_string()), Ok(subject));
            }
        }
    }
}
