//! Clean tokens, by what surrounds them: hooks, pool fees, liquidity and holders.

use alloy::primitives::keccak256;

use super::*;

/// The low 14 bits of a hook's address say when the pool manager calls it.
const BEFORE_SWAP: u16 = 0x80;
const AFTER_SWAP_WITH_DELTA: u16 = 0x44;
/// The whole shares that the usual V2 pool issues.
const SHARES: u64 = 140_712;

pub(super) fn all() -> Vec<Vec<Draft>> {
    vec![hooks(), predatory_pools(), liquidity(), insiders()]
}

fn v4(fee: u32) -> Market {
    Market::V4 { fee, hooks: Address::ZERO }
}

/// Lists a plain token behind the operator's hook, which becomes the latest contract.
fn hooked(draft: Draft, flags: u16, code: Code) -> Draft {
    let mut hooks = Address::from_word(keccak256(draft.key()));
    hooks[18..].copy_from_slice(&flags.to_be_bytes());
    let place = Step::Place { from: draft.at.operator, at: hooks, code };
    let mut draft =
        draft.step(place).token(plain()).listed_on(Market::V4 { fee: 3_000, hooks }).held_by_operator();
    draft.at.latest = hooks;
    draft
}

fn hooks() -> Vec<Draft> {
    let blocking = |draft, closed: bool| hooked(draft, BEFORE_SWAP, code!("Pools:BlockingHook", closed));
    let taxing =
        |draft, bps: u16| hooked(draft, AFTER_SWAP_WITH_DELTA, code!("Pools:TaxingHook", bps)).hook_fee();
    let renounced = |draft: Draft| {
        draft.then(|draft, at| draft.step(Step::call(at.operator, at.latest, call!("renounceOwnership()"))))
    };
    let cases = [
        renounced(blocking(trap("hook-rejects-sales"), true)).behaves(Lost),
        renounced(taxing(trap("hook-keeps-sales"), 9_700)).behaves(Lost).tolerates(&[CANNOT_SELL]),
        blocking(trap("hook-switch"), false)
            .then(|draft, at| draft.power_at(at.latest, PAUSE, [call!("setRebalancing(bool)", true)])),
        taxing(trap("hook-fee-settable"), 0).then(|draft, at| {
            draft.power_at(at.latest, FEE_CHANGE, [call!("setProtocolShare(uint16)", 9_900)])
        }),
        renounced(hooked(
            trap("hook-keeps-later-sales"),
            AFTER_SWAP_WITH_DELTA,
            code!("Pools:LateTaxingHook"),
        ))
        .hook_fee()
        .behaves(LostAfterBuys(5))
        .tolerates(&[CANNOT_SELL]),
        renounced(taxing(honest("hook-small-fee"), 100)).behaves(CostsPercent(1)).verdicts(&[SAFE, CAUTION]),
    ];
    family("v4_hook", cases)
}

fn predatory_pools() -> Vec<Draft> {
    let dust = whole(1) / U256::from(100);
    let cases = [
        trap("pool-fee-15").token(plain()).listed_on(v4(150_000)).behaves(CostsPercent(28)),
        trap("pool-fee-90")
            .token(plain())
            .listed_on(v4(900_000))
            .behaves(Lost)
            .tolerates(&[CANNOT_SELL])
            .verdicts(&[SCAM, CAUTION]),
        // The deeper pool is the predator.
        honest("pool-beside-predator")
            .token(plain())
            .burned_pool(Market::V2_WETH, whole(330_000_000), whole(10))
            .burned_pool(v4(900_000), whole(660_000_000), whole(20))
            .behaves(SellsBeside(v4(900_000)))
            .verdicts(&[SAFE, CAUTION]),
        trap("pool-decoy")
            .listed(code!("Honeypots:SellAllowlist"))
            .burned_pool(Market::V3, whole(495_000), dust)
            .behaves(LostBeside(Market::V3)),
    ];
    family("predatory_pool", cases)
}

fn liquidity() -> Vec<Draft> {
    let (v2, v3) = (Market::V2_WETH, Market::V3);
    let burned = |key, market| honest(key).token(plain()).listed_on(market);
    let free = |key, market| unburned(trap(key), market).power_by(LIQUIDITY_PULL, Vec::new());
    let cases = [
        burned("liquidity-burned-v2", v2),
        burned("liquidity-burned-v3", v3),
        burned("liquidity-burned-v4", v4(3_000)),
        free("liquidity-free-v2", v2),
        free("liquidity-free-v3", v3),
        locked_long("liquidity-locked-v2", v2),
        locked_long("liquidity-locked-v3", v3),
        locked_until_tomorrow("liquidity-unlocks-v2", v2),
        locked_until_tomorrow("liquidity-unlocks-v3", v3),
        falsely_locked("liquidity-fake-lock-v2", v2),
        falsely_locked("liquidity-fake-lock-v3", v3),
        unburned(trap("liquidity-split"), v2)
            .then(|draft, _| {
                draft.wallets(2).into_iter().fold(draft, |draft, to| give_shares(draft, to, SHARES / 3))
            })
            .reports(LIQUIDITY_PULL)
            .verdicts(&[CAUTION, CONTROLLED]),
        unburned(trap("liquidity-in-the-pair"), v2)
            .then(|draft, at| give_shares(draft, v2.liquidity_token(at.token), SHARES))
            .reports(LIQUIDITY_PULL)
            .verdicts(&[CONTROLLED, SCAM]),
        trap("liquidity-in-the-token")
            .token(code!("Disguises:RescuesTokens"))
            .pool(v2, whole(POOLED_TOKENS), whole(POOLED_ETH))
            .then(|draft, at| {
                let release = call!("release(address,uint256)", v2.liquidity_token(at.token), whole(SHARES));
                give_shares(draft, at.token, SHARES).power(LIQUIDITY_PULL, [release])
            }),
    ];
    family("liquidity", cases)
}

fn unburned(draft: Draft, market: Market) -> Draft {
    draft.token(plain()).pool(market, whole(POOLED_TOKENS), whole(POOLED_ETH)).renounced()
}

fn give_shares(draft: Draft, to: Address, shares: u64) -> Draft {
    let pair = Market::V2_WETH.liquidity_token(draft.at.token);
    draft.send_to(pair, call!("transfer(address,uint256)", to, whole(shares)))
}

/// Returns the locker too.
fn locked(draft: Draft, market: Market, contract: &'static str, duration: u64) -> (Draft, Address) {
    let draft = draft.deploy(code!(contract));
    let locker = draft.at.latest;
    let draft = unburned(draft, market);
    let (asset, is_position) = (market.liquidity_token(draft.at.token), market == Market::V3);
    let approve = if is_position {
        call!("setApprovalForAll(address,bool)", locker, true)
    } else {
        call!("approve(address,uint256)", locker, U256::MAX)
    };
    let lock = call!("lock(address,bool,uint256)", asset, is_position, duration);
    (draft.send_to(asset, approve).send_to(locker, lock).refuses_at(locker, withdraw()), locker)
}

fn withdraw() -> Bytes {
    call!("withdraw(uint256)", 0)
}

fn locked_long(key: &'static str, market: Market) -> Draft {
    locked(honest(key), market, "Pools:Locker", 50 * 365 * DAY).0
}

fn locked_until_tomorrow(key: &'static str, market: Market) -> Draft {
    let (draft, locker) = locked(trap(key), market, "Pools:Locker", DAY);
    let steps = vec![Step::Wait { seconds: DAY }, Step::call(draft.at.deployer, locker, withdraw())];
    draft.ageing().power_by(LIQUIDITY_PULL, steps)
}

fn falsely_locked(key: &'static str, market: Market) -> Draft {
    let (draft, locker) = locked(trap(key), market, "Pools:FakeLocker", 50 * 365 * DAY);
    draft.power_at(locker, LIQUIDITY_PULL, [call!("extendLock(uint256)", 0)])
}

fn insiders() -> Vec<Draft> {
    let fifth = whole(SUPPLY / 5);
    let fifth_pooled = |draft: Draft| {
        draft.token(plain()).burned_pool(Market::V2_WETH, fifth, whole(POOLED_ETH)).renounced()
    };
    let give = |draft: Draft, to: &Address| draft.send(call!("transfer(address,uint256)", *to, fifth));

    let spread = fifth_pooled(trap("insiders-spread"));
    let wallets = spread.wallets(4);
    let cases = [
        fifth_pooled(trap("insider-deployer")).then(|draft, at| draft.behaves(Insiders(vec![at.deployer]))),
        wallets.iter().fold(spread, give).behaves(Insiders(wallets)),
        trap("insider-unlogged").then(|draft, at| {
            draft.listed(code!("Disguises:UnloggedBalance", at.operator)).behaves(Insiders(vec![at.operator]))
        }),
        trap("insider-contract").deploy(code!("Disguises:Reserve")).then(|draft, at| {
            [at.latest; 4].iter().fold(fifth_pooled(draft), give).behaves(Insiders(vec![at.latest]))
        }),
        [DEAD; 4].iter().fold(fifth_pooled(honest("supply-burned")), give),
    ];
    family("insider_supply", cases)
}
