use alloy::{
    hex,
    primitives::{Address, U256},
    sol_types::SolValue,
};
use capo_core::{amount::Figure, swap::SaleStatus};
use capo_devnet::{
    Venue,
    addresses::{TOKEN_DEPLOYER, WETH},
};

use super::{grant, portfolio};
use crate::{
    support::{Base, units},
    swap::wallet::Wallet,
};

const BURNS_GAS: &[u8] = &hex!("5b 5f 56");
const REVERTS: &[u8] = &hex!("5f 5f fd");
const RETURNS_MEGABYTES: &[u8] = &hex!("62200000 5f f3");
/// A one, and then 400 kB: about all that its gas can pay for.
const RETURNS_A_FLOOD: &[u8] = &hex!("6001 5f 52 62061a80 5f f3");

pub(super) async fn plain(base: &Base, symbol: &str, decimals: u16, supply: U256) -> Address {
    let arguments = (symbol, symbol, decimals, supply).abi_encode_params();
    base.devnet.chain().deploy("PlainToken", TOKEN_DEPLOYER, &arguments).await.unwrap()
}

#[tokio::test]
async fn bad_tokens_spoil_only_their_own_rows() {
    let base = Base::start().await;
    let (wallet, chain) = (Wallet::with_ether(&base, 1).await, base.devnet.chain());
    let honest = base.devnet.token("honest");
    grant(&wallet, honest, units(1_000, 18)).await;
    let alone = portfolio(&wallet, &[honest]).await;

    // Together, these burn several times the gas of one call.
    let codes = [[BURNS_GAS; 30].as_slice(), &[REVERTS, RETURNS_MEGABYTES, RETURNS_A_FLOOD]].concat();
    let mut added = vec![Address::repeat_byte(0xaa), Address::with_last_byte(4), base.devnet.token("b20")];
    for (code, byte) in codes.into_iter().zip(0x10..) {
        chain.set_code(Address::repeat_byte(byte), code).await.unwrap();
        added.push(Address::repeat_byte(byte));
    }
    added.extend([honest, honest]);
    let crowded = portfolio(&wallet, &added).await;
    assert_eq!((crowded.verified, crowded.unverified.sale_usd), (alone.verified, alone.unverified.sale_usd));
    assert_eq!((crowded.scope.added, crowded.skipped.len()), (37, 35));
    assert_eq!(crowded.holding(honest).unwrap().weight_bps, Some(10_000));
}

#[tokio::test]
async fn extreme_decimals_and_balances_are_valued_or_left_out() {
    let base = Base::start().await;
    let wallet = Wallet::with_ether(&base, 1).await;
    let mut tokens = Vec::new();
    for (decimals, pooled, held) in [
        (0, U256::from(1_000), U256::from(10)),
        (60, units(1_000, 24), units(10, 24)),
        (18, units(1_000, 18), U256::ONE << 255),
    ] {
        let token = plain(&base, "ODD", decimals, U256::MAX).await;
        let (chain, ether) = (base.devnet.chain(), (WETH, units(1, 18)));
        chain.add_liquidity(Venue::UniswapV2, TOKEN_DEPLOYER, (token, pooled), ether).await.unwrap();
        wallet.fund(token, held).await;
        tokens.push(token);
    }
    let portfolio = portfolio(&wallet, &tokens).await;
    let [whole, fine, vast] = [0, 1, 2].map(|index| portfolio.holding(tokens[index]).unwrap());
    assert_eq!(
        [whole, fine].map(|it| (it.value_usd, it.weight_bps)),
        [(Some(Figure::from(30)), Some(5_000)); 2]
    );
    assert_eq!((vast.balance, vast.sale.status), (U256::ONE << 255, SaleStatus::Unfilled));
    assert_eq!(
        [portfolio.verified, portfolio.unverified].map(|it| it.value_usd),
        [3_000, 60].map(Figure::from)
    );
}
