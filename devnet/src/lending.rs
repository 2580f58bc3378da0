//! USDC's lending markets: the real Aave V3, and a stand-in for Compound III.

use alloy::{
    primitives::{Address, B256, Bytes, U256},
    sol,
    sol_types::SolValue,
};

use crate::{Chain, Result, addresses::*, artifacts::linked};

mod provider {
    alloy::sol! {
        function setAddress(bytes32 id, address holder);
    }
}

mod tokens {
    alloy::sol! {
        function initialize(
            address pool, address treasury, address asset, address rewards,
            uint8 decimals, string name, string symbol, bytes parameters
        );
        function initialize(
            address pool, address asset, address rewards, uint8 decimals, string name, string symbol, bytes parameters
        );
    }
}

mod pool {
    alloy::sol! {
        struct Configuration { uint256 bits; }
        function initialize(address provider);
        function initReserve(address asset, address aToken, address stableDebt, address variableDebt, address rates);
        function setConfiguration(address asset, Configuration configuration);
        function supply(address asset, uint256 amount, address onBehalfOf, uint16 referral);
        function borrow(address asset, uint256 amount, uint256 rateMode, uint16 referral, address onBehalfOf);
    }
}

sol! {
    function approve(address spender, uint256 amount);
    function supply(address asset, uint256 amount);
    function borrow(uint256 amount);
    function setPaused(bool supplying, bool withdrawing);
}

const DOLLAR: u64 = 1_000_000;
const VARIABLE_RATE: u8 = 2;
/// For constructor arguments and libraries that lending and borrowing do not reach.
const ABSENT: Address = Address::ZERO;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lender {
    Aave,
    Compound,
}

/// What Aave's governance can set for USDC.
#[derive(Clone, Copy, Debug, Default)]
pub struct AaveReserve {
    pub paused: bool,
    pub frozen: bool,
    /// In whole USDC. Zero is no cap.
    pub supply_cap: u64,
}

impl Chain {
    /// Gives `supplier` this much USDC, which it then supplies.
    pub async fn lend(&self, lender: Lender, supplier: Address, amount: U256) -> Result<()> {
        let spender = if lender == Lender::Aave { AAVE_POOL } else { COMPOUND_USDC };
        self.fund(USDC, supplier, amount).await?;
        self.write(supplier, USDC, approveCall { spender, amount }).await?;
        match lender {
            Lender::Aave => {
                self.write(supplier, spender, pool::supplyCall::from((USDC, amount, supplier, 0))).await
            }
            Lender::Compound => self.write(supplier, spender, supplyCall { asset: USDC, amount }).await,
        }
        .map(drop)
    }

    /// Takes USDC out of a market, which raises its rate. Aave lends against what [`LENDER`] has supplied.
    pub async fn borrow(&self, lender: Lender, amount: U256) -> Result<()> {
        let loan = pool::borrowCall::from((USDC, amount, U256::from(VARIABLE_RATE), 0, LENDER));
        match lender {
            Lender::Aave => self.write(LENDER, AAVE_POOL, loan).await,
            Lender::Compound => self.write(LENDER, COMPOUND_USDC, borrowCall { amount }).await,
        }
        .map(drop)
    }

    pub async fn set_aave_reserve(&self, reserve: AaveReserve) -> Result<()> {
        // Each field with its first bit.
        let fields = [
            (8_500, 0_usize), // loan to value
            (9_000, 16),      // liquidation threshold
            (6, 48),          // decimals
            (1, 56),          // active
            (reserve.frozen.into(), 57),
            (1, 58), // borrowing enabled
            (reserve.paused.into(), 60),
            (1_000, 64), // the treasury's share of interest
            (reserve.supply_cap, 116),
        ];
        let bits = fields.into_iter().map(|(value, first_bit)| U256::from(value) << first_bit).sum();
        let call = pool::setConfigurationCall { asset: USDC, configuration: pool::Configuration { bits } };
        self.write(LENDER, AAVE_POOL, call).await.map(drop)
    }

    pub async fn pause_compound(&self, supplying: bool, withdrawing: bool) -> Result<()> {
        self.write(LENDER, COMPOUND_USDC, setPausedCall { supplying, withdrawing }).await.map(drop)
    }
}

pub(crate) async fn place(chain: &Chain) -> Result<()> {
    place_aave(chain).await?;
    chain.deploy_at(COMPOUND_USDC, "Comet", LENDER, &USDC.abi_encode()).await?;
    for (lender, supplied, borrowed) in
        [(Lender::Aave, 50_000_000, 40_000_000), (Lender::Compound, 12_000_000, 10_000_000)]
    {
        chain.lend(lender, LENDER, U256::from(supplied * DOLLAR)).await?;
        chain.borrow(lender, U256::from(borrowed * DOLLAR)).await?;
    }
    Ok(())
}

/// With no proxies, and with [`LENDER`] in place of the configurator.
async fn place_aave(chain: &Chain) -> Result<()> {
    let code = |path: &str, libraries: &[(&str, Address)], arguments: Vec<u8>| {
        let name = path.rsplit('/').next().unwrap_or(path);
        let artifact = format!("@aave/core-v3/artifacts/contracts/{path}.sol/{name}");
        linked(&artifact, libraries).map(|code| [code, arguments].concat())
    };
    let create = async |path: &str, arguments| chain.create(LENDER, code(path, &[], arguments)?).await;

    let provider =
        code("protocol/configuration/PoolAddressesProvider", &[], ("Base", LENDER).abi_encode_params())?;
    chain.place(AAVE_PROVIDER, LENDER, provider).await?;
    // USDC is the only asset, so it is the oracle's unit.
    let none = Vec::<Address>::new;
    let oracle = (AAVE_PROVIDER, none(), none(), ABSENT, USDC, U256::from(100_000_000)).abi_encode_params();
    for (role, holder) in
        [("POOL_CONFIGURATOR", LENDER), ("PRICE_ORACLE", create("misc/AaveOracle", oracle).await?)]
    {
        let id = B256::right_padding_from(role.as_bytes());
        chain.write(LENDER, AAVE_PROVIDER, provider::setAddressCall { id, holder }).await?;
    }

    let mut libraries = Vec::new();
    for name in ["SupplyLogic", "BorrowLogic", "PoolLogic"] {
        libraries.push((name, create(&format!("protocol/libraries/logic/{name}"), Vec::new()).await?));
    }
    libraries.extend(
        ["BridgeLogic", "EModeLogic", "FlashLoanLogic", "LiquidationLogic"].map(|name| (name, ABSENT)),
    );
    chain
        .place(AAVE_POOL, LENDER, code("protocol/pool/Pool", &libraries, AAVE_PROVIDER.abi_encode())?)
        .await?;
    chain.write(LENDER, AAVE_POOL, pool::initializeCall { provider: AAVE_PROVIDER }).await?;

    chain
        .place(AAVE_USDC, LENDER, code("protocol/tokenization/AToken", &[], AAVE_POOL.abi_encode())?)
        .await?;
    let receipt =
        (AAVE_POOL, LENDER, USDC, ABSENT, 6, "Aave Base USDC".into(), "aBasUSDC".into(), Bytes::new());
    chain.write(LENDER, AAVE_USDC, tokens::initialize_0Call::from(receipt)).await?;
    let debt = async |name: &str| {
        let token = create(&format!("protocol/tokenization/{name}"), AAVE_POOL.abi_encode()).await?;
        let terms = (AAVE_POOL, USDC, ABSENT, 6, name.into(), name.into(), Bytes::new());
        chain.write(LENDER, token, tokens::initialize_1Call::from(terms)).await.map(|_| token)
    };
    let (stable, variable) = (debt("StableDebtToken").await?, debt("VariableDebtToken").await?);

    // Borrowers pay up to 7% until 90% is lent out, and up to 60% more beyond that. Stable rates are unused.
    let curve = [90, 0, 7, 60, 0, 0, 0, 0, 20].map(|percent: u128| U256::from(percent * 10_u128.pow(25)));
    let rates =
        create("protocol/pool/DefaultReserveInterestRateStrategy", (AAVE_PROVIDER, curve).abi_encode());
    let reserve = pool::initReserveCall::from((USDC, AAVE_USDC, stable, variable, rates.await?));
    chain.write(LENDER, AAVE_POOL, reserve).await?;
    chain.set_aave_reserve(AaveReserve::default()).await
}
