//! USDC's lending markets: their rates, what would stop a deposit or a withdrawal, and the transactions.

use alloy::{
    primitives::{Address, U256, uint},
    sol,
};
use rust_decimal::Decimal;

use crate::{
    amount::mul_div_down,
    chain::{Reads, Tx},
    network::Network,
    price::history::YEAR,
    token::erc20,
};

/// Aave's unit.
const RAY: U256 = uint!(1_000_000_000_000_000_000_000_000_000_U256);

mod aave {
    alloy::sol! {
        function getReserveData(address asset) returns (uint256[15]);
        function getVirtualUnderlyingBalance(address asset) returns (uint256);
        function supply(address asset, uint256 amount, address onBehalfOf, uint16 referralCode);
        function withdraw(address asset, uint256 amount, address to);
    }
}

sol! {
    function baseToken() returns (address);
    function getUtilization() returns (uint256);
    function getSupplyRate(uint256 utilization) returns (uint64);
    function isSupplyPaused() returns (bool);
    function isWithdrawPaused() returns (bool);
    function supply(address asset, uint256 amount);
    function withdraw(address asset, uint256 amount);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Protocol {
    Aave,
    Compound,
}

/// A market at the pinned block. What it did not tell is `None`.
pub(super) struct State {
    /// What a supplier earns in a year without compounding, as a share of one.
    pub(super) apr: Decimal,
    pub(super) total: Option<U256>,
    /// What is not lent out.
    pub(super) liquidity: Option<U256>,
    /// What the supply cap still lets in, if there is one.
    pub(super) room: Option<U256>,
    pub(super) supply_paused: Option<bool>,
    pub(super) withdrawal_paused: Option<bool>,
    pub(super) frozen: bool,
    /// The token whose balance is what a wallet has supplied.
    pub(super) receipt: Address,
}

impl Protocol {
    pub(super) const ALL: [Self; 2] = [Self::Aave, Self::Compound];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Aave => "Aave V3",
            Self::Compound => "Compound III",
        }
    }

    pub(super) fn address(self, network: &Network) -> Address {
        match self {
            Self::Aave => network.aave_pool,
            Self::Compound => network.compound_usdc,
        }
    }

    /// Or why the market is left out.
    pub(super) fn read(self, reads: &Reads<'_>) -> Result<State, String> {
        let address = self.address(reads.network);
        let state = match self {
            Self::Aave => read_aave(reads, address),
            Self::Compound => read_compound(reads, address),
        };
        state.ok_or_else(|| match reads.code(address).is_some_and(|code| code.is_empty()) {
            true => format!("There is no contract at {address} on this chain."),
            false => format!("The contract at {address} gives no rate for USDC."),
        })
    }

    /// Approving, supplying `amount`, and withdrawing all.
    pub(super) fn round_trip(self, network: &Network, supplier: Address, amount: U256) -> Vec<Tx> {
        let (market, asset) = (self.address(network), network.usdc);
        let approval = Tx::call(asset, &erc20::approveCall { spender: market, amount });
        match self {
            Self::Aave => vec![
                approval,
                Tx::call(market, &aave::supplyCall { asset, amount, onBehalfOf: supplier, referralCode: 0 }),
                Tx::call(market, &aave::withdrawCall { asset, amount: U256::MAX, to: supplier }),
            ],
            Self::Compound => vec![
                approval,
                Tx::call(market, &supplyCall { asset, amount }),
                Tx::call(market, &withdrawCall { asset, amount: U256::MAX }),
            ],
        }
    }

    /// For [`Self::round_trip`] where it cannot be run. These err high.
    pub(super) fn estimated_gas(self) -> [u64; 3] {
        match self {
            Self::Aave => [60_000, 250_000, 250_000],
            Self::Compound => [60_000, 150_000, 130_000],
        }
    }
}

fn read_aave(reads: &Reads<'_>, pool: Address) -> Option<State> {
    let asset = reads.network.usdc;
    // Since version 3.1, USDC that was merely sent to the market cannot be withdrawn.
    let accounted = reads.call(pool, &aave::getVirtualUnderlyingBalanceCall { asset });
    let [settings, index, rate, _, _, _, _, _, receipt, _, _, _, treasury_shares, ..] =
        reads.call(pool, &aave::getReserveDataCall { asset })?;
    let receipt = Some(Address::from_word(receipt.into())).filter(|receipt| !receipt.is_zero())?;
    let total = reads.call(receipt, &erc20::totalSupplyCall {});
    let held = reads.call(asset, &erc20::balanceOfCall { holder: receipt });

    let field = |from: usize, bits: usize| (settings >> from) & (U256::MAX >> (256 - bits));
    let (is_active, frozen, is_paused) = (settings.bit(56), settings.bit(57), settings.bit(60));
    let cap = field(116, 36).saturating_mul(U256::from(10).saturating_pow(field(48, 8)));
    let counted = total.unwrap_or_default().saturating_add(mul_div_down(treasury_shares, index, RAY));
    Some(State {
        // Yearly, scaled by 10²⁷.
        apr: Decimal::try_from_i128_with_scale(rate.try_into().ok()?, 27).ok()?,
        total,
        liquidity: held.map(|held| accounted.map_or(held, |accounted| held.min(accounted))),
        room: (!cap.is_zero()).then(|| cap.saturating_sub(counted)),
        supply_paused: Some(is_paused || !is_active),
        withdrawal_paused: Some(is_paused || !is_active),
        frozen,
        receipt,
    })
}

/// Its base token has no supply cap.
fn read_compound(reads: &Reads<'_>, comet: Address) -> Option<State> {
    let asset = reads.network.usdc;
    let is_another_tokens = reads.call(comet, &baseTokenCall {}).is_some_and(|base| base != asset);
    let total = reads.call(comet, &erc20::totalSupplyCall {});
    let liquidity = reads.call(asset, &erc20::balanceOfCall { holder: comet });
    let supply_paused = reads.call(comet, &isSupplyPausedCall {});
    let withdrawal_paused = reads.call(comet, &isWithdrawPausedCall {});
    let utilization = reads.call(comet, &getUtilizationCall {}).filter(|_| !is_another_tokens)?;
    // Per second, scaled by 10¹⁸.
    let rate = reads.call(comet, &getSupplyRateCall { utilization })?;
    let apr = Decimal::try_from_i128_with_scale(i128::from(rate) * i128::from(YEAR), 18).ok()?;
    Some(State {
        apr,
        total,
        liquidity,
        room: None,
        supply_paused,
        withdrawal_paused,
        frozen: false,
        receipt: comet,
    })
}
