//! Events that say what kind of thing happened. None of them sets an amount of a fill.

use std::sync::LazyLock;

use alloy::{
    primitives::{Address, B256, Log, U256, keccak256},
    sol,
    sol_types::SolEvent,
};

pub(super) use crate::chain::EntryPoint;

sol! {
    interface Weth {
        event Deposit(address indexed to, uint256 amount);
        event Withdrawal(address indexed from, uint256 amount);
    }
    interface Cow {
        event Trade(address indexed owner, address sold, address bought, uint256 paid, uint256 got, uint256 fee, bytes order);
    }
    interface UniswapX {
        event Fill(bytes32 indexed order, address indexed filler, address indexed swapper, uint256 nonce);
    }
    interface Safe {
        event ExecutionSuccess(bytes32 hash, uint256 payment);
        event ExecutionFromModuleSuccess(address indexed module);
    }
    interface V4 {
        event ModifyLiquidity(bytes32 indexed id, address indexed sender, int24 lower, int24 upper, int256 delta, bytes32 salt);
    }
}

/// A pool's liquidity was added or removed.
const LIQUIDITY: [&str; 6] = [
    "Mint(address,uint256,uint256)",
    "Burn(address,uint256,uint256,address)",
    "Burn(address,address,uint256,uint256)",
    "Mint(address,address,int24,int24,uint128,uint256,uint256)",
    "Burn(address,int24,int24,uint128,uint256,uint256)",
    "Collect(address,address,int24,int24,uint128,uint128)",
];

/// Deposits, loans and claims. Their tokens move both ways as a swap's do, but are not sold.
const DEPOSITS: [&str; 26] = [
    // Vaults, gauges and staking.
    "Deposit(address,address,uint256,uint256)",
    "Withdraw(address,address,address,uint256,uint256)",
    "Deposit(address,uint256)",
    "Deposit(address,address,uint256)",
    "Deposit(address,uint256,uint256)",
    "Withdraw(address,uint256,uint256)",
    "Withdraw(address,uint256)",
    "Staked(address,uint256)",
    // Morpho.
    "Supply(bytes32,address,address,uint256,uint256)",
    "SupplyCollateral(bytes32,address,address,uint256)",
    "Borrow(bytes32,address,address,address,uint256,uint256)",
    "Repay(bytes32,address,address,uint256,uint256)",
    "Liquidate(bytes32,address,address,uint256,uint256,uint256,uint256,uint256)",
    // Aave.
    "Supply(address,address,address,uint256,uint16)",
    "Borrow(address,address,address,uint256,uint8,uint256,uint16)",
    "LiquidationCall(address,address,address,uint256,uint256,address,bool)",
    // Compound and its forks.
    "Supply(address,address,uint256)",
    "SupplyCollateral(address,address,address,uint256)",
    "Redeem(address,uint256,uint256)",
    "RepayBorrow(address,address,uint256,uint256,uint256)",
    // Airdrops and rewards, which may charge a fee in ETH.
    "Claim(address,uint256)",
    "Claimed(address,uint256)",
    "Claimed(uint256,address,uint256)",
    "TokensClaimed(address,uint256)",
    "RewardClaimed(address,uint256)",
    "RewardPaid(address,uint256)",
];

/// Swaps whose amounts Capo does not read.
const OTHER_SWAPS: [&str; 13] = [
    // Curve.
    "TokenExchange(address,int128,uint256,int128,uint256)",
    "TokenExchange(address,uint256,uint256,uint256,uint256)",
    "TokenExchange(address,uint256,uint256,uint256,uint256,uint256,uint256)",
    // Balancer V2 and V3, Fluid and PancakeSwap Infinity.
    "Swap(bytes32,address,address,uint256,uint256)",
    "Swap(address,address,address,uint256,uint256,uint256,uint256)",
    "Swap(bool,uint256,uint256,address)",
    "Swap(bytes32,address,int128,int128,uint160,uint128,int24,uint24,uint16)",
    // KyberSwap, OKX, Odos, 0x, LI.FI and MetaMask.
    "Swapped(address,address,address,address,uint256,uint256)",
    "OrderRecord(address,address,address,uint256,uint256)",
    "Swap(address,uint256,address,uint256,address,int256,uint32)",
    "TransformedERC20(address,address,address,uint256,uint256)",
    "LiFiGenericSwapCompleted(bytes32,string,string,address,address,address,uint256,uint256)",
    "Swap(string,address)",
];

/// 1inch's signed orders, in versions 5 and 6 of its router.
const LIMIT_ORDERS: [&str; 2] = ["OrderFilled(address,bytes32,uint256)", "OrderFilled(bytes32,uint256)"];

type Topics = LazyLock<Vec<B256>>;

pub(super) fn is_liquidity(log: &Log) -> bool {
    static TOPICS: Topics = LazyLock::new(|| hashed(&LIQUIDITY));
    is_among(log, &TOPICS)
}

pub(super) fn is_custody(log: &Log) -> bool {
    static TOPICS: Topics = LazyLock::new(|| hashed(&DEPOSITS));
    is_liquidity(log) || is_among(log, &TOPICS)
}

pub(super) fn is_other_swap(log: &Log) -> bool {
    static TOPICS: Topics = LazyLock::new(|| hashed(&OTHER_SWAPS));
    is_among(log, &TOPICS)
}

pub(super) fn is_limit_order(log: &Log) -> bool {
    static TOPICS: Topics = LazyLock::new(|| hashed(&LIMIT_ORDERS));
    is_among(log, &TOPICS)
}

fn hashed(signatures: &[&str]) -> Vec<B256> {
    signatures.iter().map(keccak256).collect()
}

fn is_among(log: &Log, topics: &[B256]) -> bool {
    log.topics().first().is_some_and(|topic| topics.contains(topic))
}

pub(super) fn is<E: SolEvent>(log: &Log) -> bool {
    log.topics().first() == Some(&E::SIGNATURE_HASH)
}

pub(super) fn is_of_a_wallet(log: &Log) -> bool {
    is::<Safe::ExecutionSuccess>(log) || is::<Safe::ExecutionFromModuleSuccess>(log)
}

/// The account in topic `index`, if `log` is an `E`.
pub(super) fn named<E: SolEvent>(log: &Log, index: usize) -> Option<Address> {
    log.topics().get(index).filter(|_| is::<E>(log)).copied().map(Address::from_word)
}

pub(in crate::notary) fn word(log: &Log, index: usize) -> Option<U256> {
    log.data.data.get(32 * index..32 * (index + 1)).map(U256::from_be_slice)
}
