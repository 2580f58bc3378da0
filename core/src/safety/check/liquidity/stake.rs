//! A claim on a pool's liquidity, and the transactions that withdraw it.

use alloy::{
    primitives::{Address, Bytes, U256, aliases::I24, keccak256},
    sol,
    sol_types::SolValue,
};

use crate::{
    chain::Tx,
    sim::{Persona, Sim},
    token::{ETHER, erc20},
    venue::Pool,
};

const BURN_POSITION: u8 = 0x03;
const TAKE_PAIR: u8 = 0x11;

sol! {
    interface Pair {
        function burn(address to);
    }
    interface Concentrated {
        function positions(bytes32 key) returns (uint128 liquidity);
        function burn(int24 lower, int24 upper, uint128 liquidity);
        function collect(address to, int24 lower, int24 upper, uint128 most0, uint128 most1);
    }
    interface Manager {
        struct Decrease { uint256 id; uint128 liquidity; uint256 least0; uint256 least1; uint256 deadline; }
        struct Collect { uint256 id; address to; uint128 most0; uint128 most1; }
        function ownerOf(uint256 id) returns (address);
        /// The liquidity is the eighth field.
        function positions(uint256 id) returns (uint256[8] fields);
        function decreaseLiquidity(Decrease decrease);
        function collect(Collect collect);
        function modifyLiquidities(bytes actions, uint256 deadline);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Asset {
    /// The pool's own ERC-20.
    Shares,
    Nft {
        manager: Address,
        id: U256,
    },
    /// A concentrated position that is held directly.
    Range {
        owner: Address,
        lower: I24,
        upper: I24,
    },
}

/// All that one account holds in a pool.
#[derive(Clone, Debug)]
pub(super) struct Stake {
    pub(super) holder: Address,
    pub(super) assets: Vec<Asset>,
}

/// How much of its base token the pool's contract has.
pub(super) fn reserve(sim: &Sim<'_>, pool: &Pool) -> U256 {
    match pool.base {
        ETHER => sim.ether(pool.address),
        base => balance(sim, base, pool.address),
    }
}

pub(super) fn balance(sim: &Sim<'_>, token: Address, holder: Address) -> U256 {
    sim.balance(token, holder).unwrap_or_default()
}

impl Asset {
    pub(super) fn holder(self, sim: &Sim<'_>) -> Option<Address> {
        match self {
            Self::Shares => None,
            Self::Nft { manager, id } => sim.view(manager, manager, &Manager::ownerOfCall { id }),
            Self::Range { owner, .. } => Some(owner),
        }
    }

    /// The contract that records who owns it.
    pub(super) fn registry(self, pool: &Pool) -> Address {
        if let Self::Nft { manager, .. } = self { manager } else { pool.address }
    }

    /// What `transferFrom` takes to move all of it.
    pub(super) fn quantity(self, sim: &Sim<'_>, pool: &Pool, holder: Address) -> Option<U256> {
        match self {
            Self::Shares => Some(balance(sim, pool.address, holder)),
            Self::Nft { id, .. } => Some(id),
            Self::Range { .. } => None,
        }
    }

    /// Sent by `holder`, these pay it what the asset is worth. A range on V4 has none: only its owner's code
    /// can reach it.
    fn withdrawal(self, sim: &Sim<'_>, pool: &Pool, holder: Address) -> Option<Vec<Tx>> {
        let (most0, most1, deadline) = (u128::MAX, u128::MAX, U256::MAX);
        Some(match (self, pool.key()) {
            (Self::Shares, _) if holder == pool.address => {
                vec![Tx::call(pool.address, &Pair::burnCall { to: sim.persona(Persona::Stranger) })]
            }
            (Self::Shares, _) => {
                let amount = Some(balance(sim, pool.address, holder)).filter(|amount| !amount.is_zero())?;
                let transfer = Tx::call(pool.address, &erc20::transferCall { to: pool.address, amount });
                vec![transfer, Tx::call(pool.address, &Pair::burnCall { to: holder })]
            }
            (Self::Nft { manager, id }, None) => {
                let liquidity =
                    sim.view(holder, manager, &Manager::positionsCall { id })?[7].try_into().ok()?;
                let decrease =
                    Manager::Decrease { id, liquidity, least0: U256::ZERO, least1: U256::ZERO, deadline };
                let collect = Manager::Collect { id, to: holder, most0, most1 };
                vec![
                    Tx::call(manager, &Manager::decreaseLiquidityCall { decrease }),
                    Tx::call(manager, &Manager::collectCall { collect }),
                ]
            }
            (Self::Nft { manager, id }, Some(_)) => {
                let burn = (id, U256::ZERO, U256::ZERO, Bytes::new()).abi_encode_params();
                let take = (pool.token.min(pool.base), pool.token.max(pool.base), holder).abi_encode_params();
                let actions = (Bytes::from([BURN_POSITION, TAKE_PAIR]), vec![Bytes::from(burn), take.into()]);
                vec![Tx::call(
                    manager,
                    &Manager::modifyLiquiditiesCall { actions: actions.abi_encode_params().into(), deadline },
                )]
            }
            (Self::Range { lower, upper, .. }, None) => {
                let key = keccak256((holder, lower, upper).abi_encode_packed());
                let liquidity = sim.view(holder, pool.address, &Concentrated::positionsCall { key })?;
                let collect = Concentrated::collectCall { to: holder, lower, upper, most0, most1 };
                vec![
                    Tx::call(pool.address, &Concentrated::burnCall { lower, upper, liquidity }),
                    Tx::call(pool.address, &collect),
                ]
            }
            (Self::Range { .. }, Some(_)) => return None,
        })
    }
}

impl Stake {
    /// Withdraws all that the holder can, and leaves out what fails.
    pub(super) fn withdraw(&self, sim: &mut Sim<'_>, pool: &Pool) {
        // Anyone can send a pool's `burn`, which pays out the shares that the pool itself holds.
        let sender = if self.holder == pool.address { sim.persona(Persona::Stranger) } else { self.holder };
        for asset in &self.assets {
            let mut fork = sim.clone();
            let txs = asset.withdrawal(sim, pool, self.holder);
            if txs.is_some_and(|txs| txs.iter().all(|tx| fork.send(sender, tx).ok)) {
                *sim = fork;
            }
        }
    }
}
