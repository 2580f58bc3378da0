//! Funds accounts and pools, through the same contracts as on Base.

use alloy::{
    primitives::{
        Address, Bytes, U160, U256, U512,
        aliases::{I24, U24, U48},
    },
    sol,
    sol_types::{SolCall, SolValue},
};

use crate::{Chain, Error, Result, addresses::*};

sol! {
    interface Token {
        function approve(address spender, uint256 amount);
        function transfer(address to, uint256 amount);
        function balanceOf(address holder) returns (uint256);
        function deposit();
        function mint(address to, uint256 amount);
    }

    interface V2 {
        function getPair(address a, address b) returns (address);
        function createPair(address a, address b);
        function mint(address to);
    }

    interface Aerodrome {
        function getPool(address a, address b, bool stable) returns (address);
        function createPool(address a, address b, bool stable);
    }

    interface Aero {
        function getPool(address a, address b) returns (address);
        function createPool(address a, address b);
    }

    interface Slipstream {
        function getPool(address a, address b, int24 spacing) returns (address);
        function createPool(address a, address b, int24 spacing, uint160 price);
        function modifyPosition(int24 lower, int24 upper, int128 change);
    }

    interface V3 {
        struct Position {
            address token0; address token1; uint24 fee; int24 tickLower; int24 tickUpper;
            uint256 amount0; uint256 amount1; uint256 amount0Min; uint256 amount1Min;
            address recipient; uint256 deadline;
        }
        function getPool(address a, address b, uint24 fee) returns (address);
        function feeAmountTickSpacing(uint24 fee) returns (int24);
        function createAndInitializePoolIfNecessary(address token0, address token1, uint24 fee, uint160 price);
        function mint(Position position);
    }

    interface V4 {
        struct PoolKey { address currency0; address currency1; uint24 fee; int24 tickSpacing; address hooks; }
        function initializePool(PoolKey key, uint160 price);
        function modifyLiquidities(bytes actions, uint256 deadline);
    }

    interface Permit2 {
        function approve(address token, address spender, uint160 amount, uint48 expiration);
    }
}

const MAX_TICK: i32 = 887_272;
const V4_MINT_POSITION: u8 = 0x02;
const V4_SETTLE_PAIR: u8 = 0x0d;
const V4_SWEEP: u8 = 0x14;

/// A token, and an amount of it in base units. On V4 the zero address is native ETH.
pub type Deposit = (Address, U256);

/// A kind of pool. Fees are in millionths, and concentrated positions span the whole price range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Venue {
    UniswapV2,
    UniswapV3 {
        fee: u16,
    },
    UniswapV4 {
        fee: u16,
        tick_spacing: i16,
    },
    /// The last 14 bits of the hook's address say when it is called. A fee of `0x80_0000` lets it set the fee.
    UniswapV4Hooked {
        fee: u32,
        tick_spacing: i16,
        hook: Address,
    },
    Aerodrome {
        stable: bool,
    },
    Slipstream {
        tick_spacing: i16,
    },
    Aero {
        stable: bool,
    },
    AeroCl {
        tick_spacing: i16,
    },
}

impl Chain {
    /// Gives `to` WETH by wrapping, USDC by minting, or any other devnet token from its deployer.
    pub async fn fund(&self, token: Address, to: Address, amount: U256) -> Result<()> {
        match token {
            WETH => self.send(to, WETH, amount, Token::depositCall.abi_encode()).await,
            USDC => self.write(USDC_MINTER, USDC, Token::mintCall { to, amount }).await,
            _ => self.write(TOKEN_DEPLOYER, token, Token::transferCall { to, amount }).await,
        }
        .map(drop)
    }

    pub async fn balance_of(&self, token: Address, holder: Address) -> Result<U256> {
        self.read(token, Token::balanceOfCall { holder }).await
    }

    /// Adds liquidity that `provider` then owns, creating the pool at the deposits' price if need be.
    /// The provider is given the ETH, WETH or USDC, and must already hold any other token.
    ///
    /// Returns the pool, or on V4 the pool manager.
    pub async fn add_liquidity(
        &self,
        venue: Venue,
        provider: Address,
        a: Deposit,
        b: Deposit,
    ) -> Result<Address> {
        let sorted = if a.0 < b.0 { [a, b] } else { [b, a] };
        for (token, amount) in sorted {
            if token == WETH || token == USDC {
                self.fund(token, provider, amount).await?;
            }
        }

        let (a, b) = (a.0, b.0);
        match venue {
            Venue::UniswapV2 => {
                let (find, create) = (V2::getPairCall { a, b }, V2::createPairCall { a, b });
                self.add_to_pair(V2_FACTORY, find, create, provider, sorted).await
            }
            Venue::Aerodrome { stable } => {
                let find = Aerodrome::getPoolCall { a, b, stable };
                let create = Aerodrome::createPoolCall { a, b, stable };
                self.add_to_pair(AERODROME_FACTORY, find, create, provider, sorted).await
            }
            Venue::Aero { stable } => {
                let factory = if stable { AERO_STABLE_FACTORY } else { AERO_VOLATILE_FACTORY };
                let (find, create) = (Aero::getPoolCall { a, b }, Aero::createPoolCall { a, b });
                self.add_to_pair(factory, find, create, provider, sorted).await
            }
            Venue::UniswapV3 { fee } => self.add_to_v3(U24::from(fee), provider, sorted).await,
            Venue::UniswapV4 { fee, tick_spacing } => {
                self.add_to_v4(pool_key(a, b, fee.into(), tick_spacing, Address::ZERO), provider, sorted)
                    .await
            }
            Venue::UniswapV4Hooked { fee, tick_spacing, hook } => {
                self.add_to_v4(pool_key(a, b, fee, tick_spacing, hook), provider, sorted).await
            }
            Venue::Slipstream { tick_spacing } => {
                self.add_to_slipstream(SLIPSTREAM_FACTORY, tick_spacing, provider, sorted).await
            }
            Venue::AeroCl { tick_spacing } => {
                self.add_to_slipstream(AERO_CL_FACTORY, tick_spacing, provider, sorted).await
            }
        }
    }

    /// V2 pairs and basic pools all mint shares for whatever they have been sent.
    async fn add_to_pair(
        &self,
        factory: Address,
        find: impl SolCall<Return = Address> + Clone,
        create: impl SolCall,
        provider: Address,
        deposits: [Deposit; 2],
    ) -> Result<Address> {
        let pool = self.find_or_create(factory, find, create, provider).await?;
        for (token, amount) in deposits {
            self.write(provider, token, Token::transferCall { to: pool, amount }).await?;
        }
        self.write(provider, pool, V2::mintCall { to: provider }).await?;
        Ok(pool)
    }

    async fn find_or_create(
        &self,
        factory: Address,
        find: impl SolCall<Return = Address> + Clone,
        create: impl SolCall,
        creator: Address,
    ) -> Result<Address> {
        if self.read(factory, find.clone()).await?.is_zero() {
            self.write(creator, factory, create).await?;
        }
        self.read(factory, find).await
    }

    async fn add_to_slipstream(
        &self,
        factory: Address,
        spacing: i16,
        provider: Address,
        deposits: [Deposit; 2],
    ) -> Result<Address> {
        let ([(a, amount0), (b, amount1)], spacing) = (deposits, I24::unchecked_from(spacing));
        let create = Slipstream::createPoolCall { a, b, spacing, price: sqrt_price_x96(amount0, amount1)? };
        let pool =
            self.find_or_create(factory, Slipstream::getPoolCall { a, b, spacing }, create, provider).await?;
        for (token, amount) in deposits {
            self.write(provider, token, Token::approveCall { spender: pool, amount }).await?;
        }
        let (edge, change) = (last_tick(spacing), full_range_liquidity(amount0, amount1).saturating_to());
        self.write(provider, pool, Slipstream::modifyPositionCall { lower: -edge, upper: edge, change })
            .await?;
        Ok(pool)
    }

    async fn add_to_v3(&self, fee: U24, provider: Address, deposits: [Deposit; 2]) -> Result<Address> {
        let [(token0, amount0), (token1, amount1)] = deposits;
        let price = sqrt_price_x96(amount0, amount1)?;
        let create = V3::createAndInitializePoolIfNecessaryCall { token0, token1, fee, price };
        self.write(provider, V3_POSITION_MANAGER, create).await?;
        for (token, amount) in deposits {
            self.write(provider, token, Token::approveCall { spender: V3_POSITION_MANAGER, amount }).await?;
        }

        let edge = last_tick(self.read(V3_FACTORY, V3::feeAmountTickSpacingCall { fee }).await?);
        let position = V3::Position {
            token0,
            token1,
            fee,
            tickLower: -edge,
            tickUpper: edge,
            amount0,
            amount1,
            amount0Min: U256::ZERO,
            amount1Min: U256::ZERO,
            recipient: provider,
            deadline: U256::MAX,
        };
        self.write(provider, V3_POSITION_MANAGER, V3::mintCall { position }).await?;
        self.read(V3_FACTORY, V3::getPoolCall { a: token0, b: token1, fee }).await
    }

    async fn add_to_v4(
        &self,
        key: V4::PoolKey,
        provider: Address,
        deposits: [Deposit; 2],
    ) -> Result<Address> {
        let [(currency0, amount0), (currency1, amount1)] = deposits;
        let price = sqrt_price_x96(amount0, amount1)?;
        // Unlike the pool manager's `initialize`, this one accepts a pool that exists.
        self.write(provider, V4_POSITION_MANAGER, V4::initializePoolCall { key: key.clone(), price }).await?;
        for deposit in deposits.into_iter().filter(|(token, _)| !token.is_zero()) {
            self.permit(provider, deposit, V4_POSITION_MANAGER).await?;
        }

        let (edge, liquidity) = (last_tick(key.tickSpacing), full_range_liquidity(amount0, amount1));
        let mint =
            (key, -edge, edge, liquidity, amount0, amount1, provider, Bytes::new()).abi_encode_params();
        let settle = (currency0, currency1).abi_encode_params();
        let sweep = (currency0, provider).abi_encode_params();
        let actions = Bytes::from([V4_MINT_POSITION, V4_SETTLE_PAIR, V4_SWEEP]);
        let actions = (actions, [mint, settle, sweep].map(Bytes::from).to_vec()).abi_encode_params().into();

        let eth = if currency0.is_zero() { amount0 } else { U256::ZERO };
        let call = V4::modifyLiquiditiesCall { actions, deadline: U256::MAX };
        self.send(provider, V4_POSITION_MANAGER, eth, call.abi_encode()).await?;
        Ok(V4_POOL_MANAGER)
    }

    /// Lets `spender` take a holder's tokens through Permit2.
    pub(crate) async fn permit(
        &self,
        holder: Address,
        (token, amount): Deposit,
        spender: Address,
    ) -> Result<()> {
        self.write(holder, token, Token::approveCall { spender: PERMIT2, amount: U256::MAX }).await?;
        let permit =
            Permit2::approveCall { token, spender, amount: amount.saturating_to(), expiration: U48::MAX };
        self.write(holder, PERMIT2, permit).await.map(drop)
    }
}

pub(crate) fn pool_key(a: Address, b: Address, fee: u32, spacing: i16, hooks: Address) -> V4::PoolKey {
    (a.min(b), a.max(b), U24::saturating_from(fee), I24::unchecked_from(spacing), hooks).into()
}

/// A pool rounds what it charges up, so this is a hair less than the amounts would buy.
fn full_range_liquidity(amount0: U256, amount1: U256) -> U256 {
    let exact = amount0.saturating_mul(amount1).root(2);
    exact - exact / U256::from(1_000_000)
}

fn sqrt_price_x96(amount0: U256, amount1: U256) -> Result<U160> {
    (U512::from(amount1) << 192_usize)
        .checked_div(U512::from(amount0))
        .and_then(|price| U160::checked_from_limbs_slice(price.root(2).as_limbs()))
        .filter(|price| !price.is_zero())
        .ok_or(Error::PriceOutOfRange)
}

/// The highest tick that a position can use.
fn last_tick(spacing: I24) -> I24 {
    I24::unchecked_from(MAX_TICK - MAX_TICK.checked_rem(spacing.as_i32()).unwrap_or_default())
}
