use alloy::{
    primitives::{Address, U256, address, aliases::U48, hex},
    sol,
};
use capo_core::{
    swap::allowances::{MAX_EXTRA_TOKENS, Survey, revocations},
    token::erc20,
};
use capo_devnet::addresses::*;

use crate::support::{Base, units};

sol! {
    function approve(address token, address spender, uint160 amount, uint48 expiration);
}

const OWNER: Address = address!("0xa110000000000000000000000000000000000001");

async fn start() -> Base {
    let base = Base::start().await;
    base.devnet.chain().set_balance(OWNER, units(1, 18)).await.unwrap();
    base
}

async fn survey(base: &Base, extra: &[Address]) -> Survey {
    let rpc = base.rpc();
    rpc.pin(None).await.unwrap().settle(|reads| Survey::take(reads, OWNER, extra)).await.unwrap()
}

async fn allow(base: &Base, token: Address, spender: Address, amount: U256) {
    base.devnet.chain().write(OWNER, token, erc20::approveCall { spender, amount }).await.unwrap();
}

async fn permit(base: &Base, token: Address, amount: U256, expiration: u64) {
    let (amount, expiration) = (amount.saturating_to(), U48::saturating_from(expiration));
    let call = approveCall { token, spender: UNIVERSAL_ROUTER, amount, expiration };
    base.devnet.chain().write(OWNER, PERMIT2, call).await.unwrap();
}

#[tokio::test]
async fn live_allowances_are_listed_and_revoked() {
    let base = start().await;
    let (chain, lantern) = (base.devnet.chain(), base.devnet.token("honest"));
    let now = chain.timestamp().await.unwrap();
    allow(&base, USDC, AERO_METAROUTER, units(25, 6)).await;
    allow(&base, USDC, PERMIT2, U256::MAX - U256::from(5)).await;
    allow(&base, lantern, V2_ROUTER, (U256::ONE << 96) - U256::ONE).await;
    allow(&base, USDC, DEAD, U256::MAX).await;
    permit(&base, WETH, U256::MAX, u64::MAX).await;
    permit(&base, USDC, units(7, 6), now + 3_600).await;
    permit(&base, DAI, U256::MAX, now - 1).await;

    let found = survey(&base, &[lantern, USDC, lantern]).await;
    let rows: Vec<_> = (found.allowances.iter())
        .map(|row| (&*row.token.symbol, &*row.spender.name, row.unlimited, row.expires))
        .collect();
    assert_eq!(
        rows,
        [
            ("WETH", "Universal Router, through Permit2", true, None),
            ("USDC", "Permit2", true, None),
            ("LANTERN", "Uniswap V2 router", true, None),
            ("USDC", "Aero router", false, None),
            ("USDC", "Universal Router, through Permit2", false, Some(now + 3_600)),
        ]
    );
    assert_eq!(found.unread, []);

    let steps = revocations(&found.allowances);
    assert_eq!(steps.len(), 4, "Permit2's two share a transaction");
    for tx in steps {
        chain.send(OWNER, tx.to.unwrap(), tx.value, tx.data).await.unwrap();
    }
    assert_eq!(survey(&base, &[lantern]).await.allowances, []);
}

#[tokio::test]
async fn a_survey_takes_two_round_trips_at_most() {
    let base = start().await;
    let rpc = base.rpc();
    let chain = rpc.pin(None).await.unwrap();
    let (extra, before) =
        (["honest", "tax5"].map(|key| base.devnet.token(key)), base.proxy.stats().round_trips);

    let found = chain.settle(|reads| Survey::take(reads, OWNER, &extra)).await.unwrap();

    assert!(found.tokens.iter().any(|token| token.symbol == "TROLL"));
    assert!(base.proxy.stats().round_trips - before <= 2, "{:?}", base.proxy.stats());
}

#[tokio::test]
async fn what_cannot_be_read_is_named_and_hides_nothing_else() {
    let base = start().await;
    allow(&base, USDC, V2_ROUTER, U256::ONE).await;
    let spinner = Address::repeat_byte(0x51);
    // JUMPDEST PUSH0 JUMP, and REVERT.
    base.devnet.chain().set_code(spinner, hex!("5b5f56")).await.unwrap();
    base.devnet.chain().set_code(DAI, hex!("5f5ffd")).await.unwrap();
    let wallets = (1..=MAX_EXTRA_TOKENS).map(|index| Address::left_padding_from(&[0x77, index as u8]));
    let extra: Vec<_> = [spinner].into_iter().chain(wallets).collect();

    let found = survey(&base, &extra).await;

    assert_eq!(found.allowances.len(), 1);
    let unread: Vec<_> = found.unread.iter().map(|unread| unread.address).collect();
    assert_eq!(unread, [&[DAI], &extra[..]].concat());
    assert!(found.unread.last().unwrap().reason.starts_with("Only the latest 50"));
}

#[tokio::test]
async fn an_allowance_that_the_token_fixes_is_not_offered_for_revoking() {
    let base = start().await;
    let token = Address::repeat_byte(0x50);
    // Answers 2^256 - 1 if its second argument is Permit2, as Solady's `allowance` does, and otherwise zero.
    let code = [&hex!("60243573")[..], PERMIT2.as_slice(), &hex!("145f035f5260205ff3")].concat();
    base.devnet.chain().set_code(token, code).await.unwrap();

    let found = survey(&base, &[token]).await;

    assert!(matches!(&found.allowances[..], [only] if only.built_in && only.unlimited), "{found:#?}");
    assert_eq!(revocations(&found.allowances), []);
}
