//! Events that say what kind of thing happened. None of them sets an amount of a fill.

use std::sync::LazyLock;

use alloy::{
    primitives::{Address, B256, Log, U256, keccak256},
    sol,
    sol_types::SolEvent,
};

sol! {
    interface Weth {
        event Deposit(address indexed to, uint256 amount);
        event Withdrawal(address indexed from, uint256 amount);
    }
    interface EntryPoint {
        event BeforeExecution();
        event UserOperationEvent(bytes32 indexed hash, address indexed sender, address indexed paymaster, uint256 nonce, bool success, uint256 cost, uint256 gas);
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

/// Deposits and loans. Their tokens move both ways as a swap's do, but are not sold.
const DEPOSITS: [&str; 20] = [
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
];

pub(super) fn is_liquidity(log: &Log) -> bool {
    static TOPICS: LazyLock<Vec<B256>> = LazyLock::new(|| LIQUIDITY.iter().map(keccak256).collect());
    log.topics().first().is_some_and(|topic| TOPICS.contains(topic))
}

pub(super) fn is_custody(log: &Log) -> bool {
    static TOPICS: LazyLock<Vec<B256>> = LazyLock::new(|| DEPOSITS.iter().map(keccak256).collect());
    is_liquidity(log) || log.topics().first().is_some_and(|topic| TOPICS.contains(topic))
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
