//! Base mainnet, as of November 2026.

use alloy::primitives::{Address, address};

use super::{Feed, KnownToken, Network};
use crate::venue::{Aero, Aerodrome, Slipstream, UniswapV2, UniswapV3, UniswapV4, Venue};

/// Base's own endpoint, then PublicNode, which also serves logs.
pub const RPC_URLS: [&str; 2] = ["https://mainnet.base.org", "https://base-rpc.publicnode.com"];
pub const EXPLORER_URL: &str = "https://basescan.org";

pub const WETH: Address = address!("0x4200000000000000000000000000000000000006");
pub const USDC: Address = address!("0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913");
pub const CBBTC: Address = address!("0xcbB7C0000aB88B473b1f5aFd9ef808440eed33Bf");
pub const AERO: Address = address!("0x3f5bF3EdAc59d650D8fDf9657a71F2f904A3a4Ee");
pub const ZORA: Address = address!("0x1111111111166b7FE7bd91427724B487980aFc69");

const V2_FACTORY: Address = address!("0x8909Dc15e40173Ff4699343b6eB8132c65e18eC6");
const V3_FACTORY: Address = address!("0x33128a8fC17869897dcE68Ed026d694621f6FDfD");
const AERO_CL_FACTORY: Address = address!("0x9CB220581b91b0C83223012FE69688b92aD07a76");

const SLIPSTREAM_SPACINGS: &[u16] = &[1, 10, 50, 100, 200, 2_000];
const AERO_SPACINGS: &[u16] = &[1, 10, 50, 100, 150, 200, 250];

const TWENTY_MINUTES: u64 = 1_200;
const DAY: u64 = 86_400;

pub(super) fn network() -> Network {
    Network {
        rpc_urls: RPC_URLS.map(String::from).into(),
        weth: WETH,
        usdc: USDC,
        multicall: address!("0xcA11bde05977b3631167028862bE2a173976CA11"),
        sequencer_feed: address!("0xBCF85224fc0756B9Fa45aA7892530B47e10b6433"),
        gas_price_oracle: address!("0x420000000000000000000000000000000000000F"),
        aave_pool: address!("0xA238Dd80C259a72e81d7e4664a9801593F98d1c5"),
        compound_usdc: address!("0xb125E6687d4313864e53df431d5425969c15Eb2F"),
        tokens: tokens(),
        venues: venues(),
    }
}

fn venues() -> Vec<Venue> {
    vec![
        Venue::UniswapV2(UniswapV2 {
            name: "Uniswap V2".into(),
            factory: V2_FACTORY,
            router: address!("0x4752ba5DBc23f44D87826276BF6Fd6b1C372aD24"),
        }),
        Venue::UniswapV3(UniswapV3 {
            name: "Uniswap V3".into(),
            factory: V3_FACTORY,
            router: address!("0x2626664c2603336E57B271c5C0b26F421741e481"),
            position_manager: Some(address!("0x03a520b32C04BF3bEEf7BEb72E919cf822Ed34f1")),
            quoter: Some(address!("0x3d4e44Eb1374240CE5F1B871ab261CD16335B76a")),
        }),
        Venue::UniswapV4(UniswapV4 {
            name: "Uniswap V4".into(),
            pool_manager: address!("0x498581fF718922c3f8e6A244956aF099B2652b2b"),
            position_manager: address!("0x7C5f5A4bBd8fD63184577525326123B519429bDc"),
            router: address!("0x6fF5693b99212Da76ad316178A184AB56D299b43"),
            permit2: address!("0x000000000022D473030F116dDEE9F6B43aC78BA3"),
            quoter: Some(address!("0xE1A6C5803e3c44368b171BD680c7D32dfc92CA47")),
            reaches: vec![V2_FACTORY, V3_FACTORY],
            clanker_factories: vec![address!("0xE85A59c628F7d27878ACeB4bf3b35733630083a9")],
        }),
        Venue::Aerodrome(Aerodrome {
            name: "Aerodrome".into(),
            factory: address!("0x420DD381b31aEf6683db6B902084cB0FFECe40Da"),
            router: address!("0xcF77a3Ba9A5CA399B7c97c74d54e5b1Beb874E43"),
        }),
        slipstream(
            "Slipstream",
            address!("0x5e7BB104d84c7CB9B682AaC2F3d509f5F406809A"),
            address!("0xBE6D8f0d05cC4be24d5167a3eF062215bE6D18a5"),
            address!("0x254cF9E1E6e233aa1AC962CB9B05b2cfeAaE15b0"),
        ),
        slipstream(
            "Slipstream 2",
            address!("0xaDe65c38CD4849aDBA595a4323a8C7DdfE89716a"),
            address!("0xcbBb8035cAc7D4B3Ca7aBb74cF7BdF900215Ce0D"),
            address!("0x3d4C22254F86f64B7eC90ab8F7aeC1FBFD271c6C"),
        ),
        slipstream(
            "Slipstream 3",
            address!("0xf8f2eB4940CFE7d13603DDDD87f123820Fc061Ef"),
            address!("0x698Cb2b6dd822994581fEa6eA4Fc755d1363A92F"),
            address!("0x514c8B5f54112481E28028F1166Bd78501089259"),
        ),
        Venue::Slipstream(Slipstream {
            name: "Aero CL".into(),
            factory: AERO_CL_FACTORY,
            router: address!("0x9Ee35Bf1bd69a03c6F0393582030fCe8Bb93D418"),
            position_manager: None,
            quoter: None,
            metaquoter: Some(address!("0x1dDfeC5058180C207F55BB77D95AcDd0d8227868")),
            tick_spacings: AERO_SPACINGS.into(),
        }),
        Venue::Aero(Aero {
            name: "Aero".into(),
            volatile_factory: address!("0x8E6a9FCd1d638CC760Ffba397605Fe3355dE76D2"),
            stable_factory: address!("0x78589E876edcEbdce72ee3436ab3c9AD3a7cEF2D"),
            router: address!("0x0fEf9e88A7b76BCDBF451780C6774FE32965Ee98"),
            reaches: vec![AERO_CL_FACTORY],
        }),
    ]
}

fn slipstream(name: &str, factory: Address, router: Address, quoter: Address) -> Venue {
    Venue::Slipstream(Slipstream {
        name: name.into(),
        factory,
        router,
        position_manager: None,
        quoter: Some(quoter),
        metaquoter: None,
        tick_spacings: SLIPSTREAM_SPACINGS.into(),
    })
}

fn tokens() -> Vec<KnownToken> {
    vec![
        token(WETH, "WETH", "Wrapped Ether", 18).fed_by(
            address!("0x50015f8b17fb2C290Dde41fDc246ed0dcEE93a8b"),
            TWENTY_MINUTES,
            15,
        ),
        token(USDC, "USDC", "USD Coin", 6)
            .fed_by(address!("0x7e860098F58bBFC8648a4311b374B1D669a2bc6B"), DAY, 30)
            .dollar(),
        token(CBBTC, "cbBTC", "Coinbase Wrapped BTC", 8).fed_by(
            address!("0x07DA0E54543a844a80ABE69c8A12F22B3aA59f9D"),
            TWENTY_MINUTES,
            30,
        ),
        token(
            address!("0x2Ae3F1Ec7F1F5012CFEab0185bfc7aa3cf0DEc22"),
            "cbETH",
            "Coinbase Wrapped Staked ETH",
            18,
        )
        .fed_by(address!("0xd7818272B9e248357d13057AAb0B417aF31E817d"), TWENTY_MINUTES, 15),
        token(address!("0xc1CBa3fCea344f92D9239c08C0568f6F2F0ee452"), "wstETH", "Wrapped Staked Ether", 18)
            .fed_by(address!("0x43a5C292A453A3bF3606fa856197f09D7B74251a"), DAY, 50)
            .fed_in_eth(),
        token(address!("0x60a3E35Cc302bFA44Cb288Bc5a4F316Fdb1adb42"), "EURC", "Euro Coin", 6).fed_by(
            address!("0xDAe398520e2B67cd3f27aeF9Cf14D93D927f8250"),
            DAY,
            50,
        ),
        token(address!("0x50c5725949A6F0c72E6C4a641F24049A917DB0Cb"), "DAI", "Dai Stablecoin", 18)
            .fed_by(address!("0x591e79239a7d679378eC8c847e5038150364C78F"), DAY, 50)
            .dollar(),
        token(address!("0xfde4C96c8593536E31F229EA8f37b2ADa2699bb2"), "USDT", "Tether USD", 6)
            .fed_by(address!("0xf19d560eB8d2ADf07BD6D13ed03e1D11215721F9"), DAY, 50)
            .dollar(),
        // Bridged, so USDC's feed would miss a failure of the bridge.
        token(address!("0xd9aAEc86B65D86f6A7B5B1b0c42FFA531710b6CA"), "USDbC", "USD Base Coin", 6).dollar(),
        // Which of the two the AERO/USD feed follows is unconfirmed, so neither takes its price.
        token(AERO, "AERO", "Aero", 18),
        token(address!("0x940181a94A35A4569E4529A3CDfB74e38FD98631"), "AERO", "Aerodrome, legacy", 18),
        // Virtuals' agents trade against it.
        token(address!("0x0b3e328455c4059EEb9e3f84b5543F74E24e7E1b"), "VIRTUAL", "Virtual Protocol", 18),
        token(ZORA, "ZORA", "Zora", 18),
    ]
}

fn token(address: Address, symbol: &str, name: &str, decimals: u8) -> KnownToken {
    KnownToken { address, symbol: symbol.into(), name: name.into(), decimals, dollar: false, feed: None }
}

impl KnownToken {
    fn fed_by(self, address: Address, heartbeat_seconds: u64, deviation_bps: u16) -> Self {
        Self { feed: Some(Feed { address, heartbeat_seconds, in_eth: false, deviation_bps }), ..self }
    }

    fn fed_in_eth(self) -> Self {
        Self { feed: self.feed.map(|feed| Feed { in_eth: true, ..feed }), ..self }
    }

    fn dollar(self) -> Self {
        Self { dollar: true, ..self }
    }
}
