//! The devnet's own tokens: plain stand-ins for Base's known ones, and the demo tokens.

use std::collections::BTreeMap;

use alloy::primitives::{Address, address};
use serde::Serialize;

use crate::{Launch, Launchpad, Venue, addresses::*};

pub(crate) struct Token {
    pub key: &'static str,
    pub address: Address,
    /// A contract in `contracts/src/tokens`.
    pub contract: &'static str,
    pub name: &'static str,
    pub symbol: &'static str,
    pub decimals: u8,
    /// In whole tokens.
    pub supply: u64,
    pub pool: Option<Pool>,
    /// Whether the deployer gives up ownership.
    pub renounced: bool,
    /// Whether the deployer burns the pool's shares, if it has any.
    pub burns_shares: bool,
    /// What the home page says of it, if it is an example there.
    pub note: Option<&'static str>,
}

pub(crate) struct Pool {
    pub venue: Venue,
    /// In whole tokens.
    pub tokens: u64,
    /// WETH, USDC or, on V4, the zero address for ETH.
    pub quote: Address,
    /// What each side is worth.
    pub dollars: u64,
}

/// A token that a launchpad makes.
pub(crate) struct Coin {
    pub key: &'static str,
    pub address: Address,
    pub launch: Launch,
    /// In whole tokens of the other side.
    pub first_purchase: u64,
}

/// A token to offer on the home page.
#[derive(Clone, Debug, Serialize)]
pub struct Example {
    pub address: Address,
    pub label: &'static str,
    pub note: &'static str,
}

/// Shaped like a B20 asset: `0xB2`, nine zero bytes, variant 0, then nine bytes of its own.
pub(crate) const B20: Address = address!("0xb2000000000000000000005d1c7e93a4f0682b17");

const V2: Venue = Venue::UniswapV2;
const V4: Venue = Venue::UniswapV4 { fee: 3_000, tick_spacing: 60 };
const VOLATILE: Venue = Venue::Aerodrome { stable: false };

pub(crate) const TOKENS: [Token; 26] = [
    Token { decimals: 8, supply: 50_000, ..plain("cbbtc", CBBTC, "Coinbase Wrapped BTC", "cbBTC") }.pooled(
        Venue::UniswapV3 { fee: 500 },
        50,
        WETH,
        4_500_000,
    ),
    plain("cbeth", CBETH, "Coinbase Wrapped Staked ETH", "cbETH"),
    plain("wsteth", WSTETH, "Wrapped liquid staked Ether 2.0", "wstETH"),
    Token { decimals: 6, ..plain("eurc", EURC, "EURC", "EURC") },
    plain("dai", DAI, "Dai Stablecoin", "DAI").pooled(
        Venue::Aerodrome { stable: true },
        1_000_000,
        USDC,
        1_000_000,
    ),
    Token { decimals: 6, ..plain("usdt", USDT, "Tether USD", "USDT") },
    Token { decimals: 6, ..plain("usdbc", USDBC, "USD Base Coin", "USDbC") },
    plain("aero", AERO, "Aero", "AERO").pooled(VOLATILE, 2_000_000, USDC, 2_400_000),
    plain("aero-legacy", AERO_LEGACY, "Aerodrome", "AERO"),
    plain("zora", ZORA, "Zora", "ZORA").pooled(Venue::UniswapV3 { fee: 3_000 }, 40_000_000, USDC, 2_000_000),
    plain("honest", address!("0x7a3e51c09bd4f86217e0c5a9d38b64f12c9e07d5"), "Paper Lantern", "LANTERN")
        .pooled(V2, 20_000_000, WETH, 300_000)
        .launched_fairly()
        .example("Nobody controls it"),
    plain("honest-v3", address!("0x1f84c6b27e05d93a48b1f7062cd9e3a5b7408c16"), "Copper Kettle", "KETTLE")
        .pooled(Venue::UniswapV3 { fee: 3_000 }, 1_000_000, WETH, 450_000),
    plain("honest-aero", address!("0xa92d07e4c1b8563f90d2a7e6b415c83f0d6e29b4"), "Tin Zeppelin", "TINZ")
        .pooled(VOLATILE, 3_000_000, WETH, 240_000),
    plain("honest-v4", address!("0x84d1b6e09a3c57f2d8e4106b9c75a3f08e2d41b7"), "Brass Compass", "COMPASS")
        .pooled(V4, 6_000_000, Address::ZERO, 360_000),
    plain("honest-v4-weth", address!("0x29c7e4a1f05b83d6c9127e0a4d68b5f31c90e7a2"), "Cork Anchor", "ANCHOR")
        .pooled(V4, 700_000, WETH, 210_000),
    plain(
        "honest-slipstream",
        address!("0xb35a08d7c2e941f6a7d30c58e1b49f26d7a05c83"),
        "Silk Rudder",
        "RUDDER",
    )
    .pooled(Venue::Slipstream { tick_spacing: 200 }, 2_000_000, WETH, 270_000),
    plain("honest-aero-cl", address!("0x0e6f93b2d48a17c5e0b9264f7a3d81c5b06e92f4"), "Amber Glider", "GLIDER")
        .pooled(Venue::AeroCl { tick_spacing: 50 }, 1_500_000, WETH, 330_000),
    plain("honest-aero-basic", address!("0xd7092c5e8b14a6f3d0c7851e9a2b64f08c3d17e5"), "Linen Kite", "KITE")
        .pooled(Venue::Aero { stable: false }, 5_000_000, WETH, 195_000),
    plain("usdc-paired", address!("0x5c60b9f3a27d41e8c5960b3d7f2a84e1c03b95d7"), "Velvet Teapot", "TEAPOT")
        .pooled(V2, 100_000, USDC, 250_000),
    plain("tax5", address!("0x3b17e8a05f92c4d6710e9b58a3c2f64d8e07a1c9"), "Toll Troll", "TROLL")
        .built_from("TaxToken")
        .pooled(V2, 50_000_000, WETH, 150_000)
        .launched_fairly()
        .example("5% tax"),
    plain("honeypot", address!("0xc48f2a61d9037be5a8c41f92e60d7b35a9182e4f"), "Moon Marmot", "MARMOT")
        .built_from("HoneypotToken")
        .owned()
        .pooled(V2, 300_000_000, WETH, 120_000)
        .example("Cannot be sold"),
    plain("sim-aware", address!("0x96e0d5b38c7a12f4e9b6035d81c7f2a40b5e63d8"), "Mirror Moth", "MOTH")
        .built_from("SimulatorAwareToken")
        .owned()
        .pooled(V2, 75_000_000, WETH, 90_000)
        .example("Fools checkers"),
    plain("blacklist", address!("0x2d75a9c4e83f60b1d7a25e98c04b3f61e7d98a20"), "Glacier Goose", "GOOSE")
        .built_from("BlacklistToken")
        .owned()
        .pooled(V2, 9_000_000, WETH, 180_000)
        .launched_fairly()
        .example("Can freeze you"),
    plain("impostor", address!("0x8335d1c47e0b92a6f5183d7c04e9b6a2f71c2913"), "USD Coin", "USD\u{421}")
        .pooled(V2, 60_000, WETH, 60_000)
        .launched_fairly(),
    plain("no-pool", address!("0xe1a64f08b5d29c73e4f80a16d92b57c38f04e6a3"), "Dry Dock Duck", "DRYDUCK"),
    plain("dust-pool", address!("0x68b3f1d72a0e954c6b8d13f7a52e09c4d7b61f85"), "Pocket Lint", "LINT")
        .pooled(V2, 1_000_000, WETH, 3),
];

/// In the order of their launches, which gives them their addresses.
pub(crate) fn coins() -> [Coin; 3] {
    use Launchpad::{Clanker, Zora};
    let creator = ZORA_FACTORY.create(1);
    [
        Coin {
            key: "clanker",
            address: CLANKER_FACTORY.create(1),
            launch: Launch {
                pad: Clanker,
                name: "Rusty Robot",
                symbol: "RUSTY",
                paired: WETH,
                tick: -230_400,
            },
            first_purchase: 20,
        },
        Coin {
            key: "zora-creator",
            address: creator,
            launch: Launch { pad: Zora, name: "Inkwell", symbol: "INKWELL", paired: ZORA, tick: -76_000 },
            first_purchase: 1_000_000,
        },
        Coin {
            key: "zora-post",
            address: ZORA_FACTORY.create(2),
            launch: Launch {
                pad: Zora,
                name: "First Sketch",
                symbol: "SKETCH",
                paired: creator,
                tick: -37_000,
            },
            first_purchase: 50_000_000,
        },
    ]
}

/// Every token on the devnet, by key.
pub fn tokens() -> BTreeMap<&'static str, Address> {
    let own = TOKENS.iter().map(|token| (token.key, token.address));
    let launched = coins().map(|coin| (coin.key, coin.address));
    own.chain(launched)
        .chain([("weth", WETH), ("usdc", USDC), ("b20", B20), ("b20-issued", crate::b20::ISSUED)])
        .collect()
}

pub fn examples() -> Vec<Example> {
    let usdc = Example { address: USDC, label: "USDC", note: "Dollar stablecoin" };
    let own = TOKENS
        .iter()
        .filter_map(|token| Some(Example { address: token.address, label: token.symbol, note: token.note? }));
    [usdc].into_iter().chain(own).collect()
}

const fn plain(key: &'static str, address: Address, name: &'static str, symbol: &'static str) -> Token {
    Token {
        key,
        address,
        contract: "PlainToken",
        name,
        symbol,
        decimals: 18,
        supply: 1_000_000_000,
        pool: None,
        renounced: true,
        burns_shares: true,
        note: None,
    }
}

impl Token {
    const fn built_from(self, contract: &'static str) -> Self {
        Self { contract, ..self }
    }

    const fn owned(self) -> Self {
        Self { renounced: false, burns_shares: false, ..self }
    }

    const fn pooled(self, venue: Venue, tokens: u64, quote: Address, dollars: u64) -> Self {
        Self { pool: Some(Pool { venue, tokens, quote, dollars }), ..self }
    }

    /// The whole supply goes into the pool for good, so a report shows only what the token's code does.
    const fn launched_fairly(self) -> Self {
        let Some(Pool { tokens, .. }) = self.pool else { panic!("a fair launch needs a pool") };
        Self { supply: tokens, burns_shares: true, ..self }
    }

    const fn example(self, note: &'static str) -> Self {
        Self { note: Some(note), ..self }
    }
}
