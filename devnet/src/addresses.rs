//! Where things are on the devnet. Contracts sit at their Base addresses.

use alloy::primitives::{Address, address};

pub const WETH: Address = address!("0x4200000000000000000000000000000000000006");
pub const USDC: Address = address!("0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913");
pub const CBBTC: Address = address!("0xcbB7C0000aB88B473b1f5aFd9ef808440eed33Bf");
pub const CBETH: Address = address!("0x2Ae3F1Ec7F1F5012CFEab0185bfc7aa3cf0DEc22");
pub const WSTETH: Address = address!("0xc1CBa3fCea344f92D9239c08C0568f6F2F0ee452");
pub const EURC: Address = address!("0x60a3E35Cc302bFA44Cb288Bc5a4F316Fdb1adb42");
pub const DAI: Address = address!("0x50c5725949A6F0c72E6C4a641F24049A917DB0Cb");
pub const USDBC: Address = address!("0xd9aAEc86B65D86f6A7B5B1b0c42FFA531710b6CA");
pub const USDT: Address = address!("0xfde4C96c8593536E31F229EA8f37b2ADa2699bb2");
pub const AERO: Address = address!("0x3f5bF3EdAc59d650D8fDf9657a71F2f904A3a4Ee");
pub const AERO_LEGACY: Address = address!("0x940181a94A35A4569E4529A3CDfB74e38FD98631");
pub const ZORA: Address = address!("0x1111111111166b7FE7bd91427724B487980aFc69");

pub const MULTICALL3: Address = address!("0xcA11bde05977b3631167028862bE2a173976CA11");
pub const PERMIT2: Address = address!("0x000000000022D473030F116dDEE9F6B43aC78BA3");
pub const GAS_PRICE_ORACLE: Address = address!("0x420000000000000000000000000000000000000F");
pub const B20_FACTORY: Address = address!("0xB20f000000000000000000000000000000000000");
pub const B20_POLICY_REGISTRY: Address = address!("0x8453000000000000000000000000000000000002");
/// Every block's coinbase.
pub const FEE_VAULT: Address = address!("0x4200000000000000000000000000000000000011");

pub const ETH_USD_FEED: Address = address!("0x50015f8b17fb2C290Dde41fDc246ed0dcEE93a8b");
pub const CBBTC_USD_FEED: Address = address!("0x07DA0E54543a844a80ABE69c8A12F22B3aA59f9D");
pub const CBETH_USD_FEED: Address = address!("0xd7818272B9e248357d13057AAb0B417aF31E817d");
pub const WSTETH_ETH_FEED: Address = address!("0x43a5C292A453A3bF3606fa856197f09D7B74251a");
pub const USDC_USD_FEED: Address = address!("0x7e860098F58bBFC8648a4311b374B1D669a2bc6B");
pub const USDT_USD_FEED: Address = address!("0xf19d560eB8d2ADf07BD6D13ed03e1D11215721F9");
pub const EURC_USD_FEED: Address = address!("0xDAe398520e2B67cd3f27aeF9Cf14D93D927f8250");
pub const DAI_USD_FEED: Address = address!("0x591e79239a7d679378eC8c847e5038150364C78F");
pub const SEQUENCER_FEED: Address = address!("0xBCF85224fc0756B9Fa45aA7892530B47e10b6433");

pub const AAVE_POOL: Address = address!("0xA238Dd80C259a72e81d7e4664a9801593F98d1c5");
pub const AAVE_PROVIDER: Address = address!("0xe20fCBdBfFC4Dd138cE8b2E6FBb6CB49777ad64D");
pub const AAVE_USDC: Address = address!("0x4e65fE4DbA92790696d040ac24Aa414708F5c0AB");
pub const COMPOUND_USDC: Address = address!("0xb125E6687d4313864e53df431d5425969c15Eb2F");

pub const AERODROME_FACTORY: Address = address!("0x420DD381b31aEf6683db6B902084cB0FFECe40Da");
pub const AERODROME_POOL_IMPLEMENTATION: Address = address!("0xA4e46b4f701c62e14DF11B48dCe76A7d793CD6d7");
pub const AERODROME_ROUTER: Address = address!("0xcF77a3Ba9A5CA399B7c97c74d54e5b1Beb874E43");

pub const SLIPSTREAM_FACTORY: Address = address!("0x5e7BB104d84c7CB9B682AaC2F3d509f5F406809A");
pub const SLIPSTREAM_POOL_IMPLEMENTATION: Address = address!("0xeC8E5342B19977B4eF8892e02D8DAEcfa1315831");
pub const SLIPSTREAM_ROUTER: Address = address!("0xBE6D8f0d05cC4be24d5167a3eF062215bE6D18a5");
pub const SLIPSTREAM_QUOTER: Address = address!("0x254cF9E1E6e233aa1AC962CB9B05b2cfeAaE15b0");

pub const AERO_CL_FACTORY: Address = address!("0x9CB220581b91b0C83223012FE69688b92aD07a76");
pub const AERO_CL_POOL_IMPLEMENTATION: Address = address!("0x1642634C8CB1C9f1B84c9a1a08534F8c3F4E89f8");
pub const AERO_CL_ROUTER: Address = address!("0x9Ee35Bf1bd69a03c6F0393582030fCe8Bb93D418");
pub const AERO_VOLATILE_FACTORY: Address = address!("0x8E6a9FCd1d638CC760Ffba397605Fe3355dE76D2");
pub const AERO_STABLE_FACTORY: Address = address!("0x78589E876edcEbdce72ee3436ab3c9AD3a7cEF2D");
pub const AERO_METAROUTER: Address = address!("0x0fEf9e88A7b76BCDBF451780C6774FE32965Ee98");
pub const AERO_METAQUOTER: Address = address!("0x1dDfeC5058180C207F55BB77D95AcDd0d8227868");

pub const V2_FACTORY: Address = address!("0x8909Dc15e40173Ff4699343b6eB8132c65e18eC6");
pub const V2_ROUTER: Address = address!("0x4752ba5DBc23f44D87826276BF6Fd6b1C372aD24");
pub const V3_FACTORY: Address = address!("0x33128a8fC17869897dcE68Ed026d694621f6FDfD");
pub const V3_QUOTER: Address = address!("0x3d4e44Eb1374240CE5F1B871ab261CD16335B76a");
pub const V3_POSITION_MANAGER: Address = address!("0x03a520b32C04BF3bEEf7BEb72E919cf822Ed34f1");
pub const SWAP_ROUTER_02: Address = address!("0x2626664c2603336E57B271c5C0b26F421741e481");
pub const V4_POOL_MANAGER: Address = address!("0x498581fF718922c3f8e6A244956aF099B2652b2b");
pub const V4_STATE_VIEW: Address = address!("0xA3c0c9b65baD0b08107Aa264b0f3dB444b867A71");
pub const V4_QUOTER: Address = address!("0xE1A6C5803e3c44368b171BD680c7D32dfc92CA47");
pub const V4_POSITION_MANAGER: Address = address!("0x7C5f5A4bBd8fD63184577525326123B519429bDc");
pub const UNIVERSAL_ROUTER: Address = address!("0x6fF5693b99212Da76ad316178A184AB56D299b43");

pub const CLANKER_FACTORY: Address = address!("0xE85A59c628F7d27878ACeB4bf3b35733630083a9");
pub const ZORA_FACTORY: Address = address!("0x777777751622c0d3258f214F9DF38E35BF45baF3");

pub const CAP_CORE: Address = address!("0xaD46f1Eba2fe9cBB689D2874a52039192F2ac821");
pub const CAP_VAULT: Address = address!("0x33ECdcC8dD32330ec5a62AB1986F25ED5B5D170d");
/// ERC-4337's, version 0.7.
pub const ENTRY_POINT: Address = address!("0x0000000071727De22E5E9d8BAf0edAc6f37da032");

// These three are not at Base's addresses. The last 14 bits of a hook's say when V4 calls it.
pub const CLANKER_HOOK: Address = address!("0xc1a00000000000000000000000000000000020cc");
pub const CLANKER_LOCKER: Address = address!("0xc1a0000000000000000000000000000000000001");
pub const ZORA_HOOK: Address = address!("0x2042000000000000000000000000000000002080");

// The accounts below exist only on the devnet. Nobody has their keys: anvil impersonates them.

/// Deploys and governs the venues, and provides the WETH/USDC liquidity.
pub const GOVERNOR: Address = address!("0xde00000000000000000000000000000000000001");
/// Deploys every stand-in and demo token, holds what is not pooled, and owns those with an owner.
pub const TOKEN_DEPLOYER: Address = address!("0xde00000000000000000000000000000000000002");
/// Sends the feeds' updates.
pub const ORACLE: Address = address!("0xde00000000000000000000000000000000000003");
/// Deploys and governs the lending markets, and is their one supplier and borrower.
pub const LENDER: Address = address!("0xde00000000000000000000000000000000000004");
pub const USDC_ADMIN: Address = address!("0xde00000000000000000000000000000000000011");
pub const USDC_OWNER: Address = address!("0xde00000000000000000000000000000000000012");
pub const USDC_PAUSER: Address = address!("0xde00000000000000000000000000000000000013");
pub const USDC_BLACKLISTER: Address = address!("0xde00000000000000000000000000000000000014");
pub const USDC_MASTER_MINTER: Address = address!("0xde00000000000000000000000000000000000015");
pub const USDC_MINTER: Address = address!("0xde00000000000000000000000000000000000016");
/// Sends the operations of CROO's agents.
pub const CROO_BUNDLER: Address = address!("0xde00000000000000000000000000000000000021");
/// Takes their gas.
pub const CROO_PAYMASTER: Address = address!("0xde00000000000000000000000000000000000022");
/// Takes CROO's fee.
pub const CROO_TREASURY: Address = address!("0xde00000000000000000000000000000000000023");
/// CROO's own wallet, which clears and expires orders.
pub const CROO_EVALUATOR: Address = address!("0xde00000000000000000000000000000000000024");
/// Holds burned liquidity.
pub const DEAD: Address = address!("0x000000000000000000000000000000000000dEaD");
