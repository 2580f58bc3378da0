//! Traps that are already set, and tokens that try to wear a checker out.

use super::*;
use crate::corpus::Tell;

pub(super) fn all() -> Vec<Vec<Draft>> {
    vec![
        sell_blocks(),
        silent_failures(),
        taxes(),
        size_gates(),
        automatic_blacklists(),
        delayed_switches(),
        gas_bombs(),
        tells(),
        exhausters(),
    ]
}

fn lost(key: &'static str, code: Code) -> Draft {
    trap(key).listed(code).behaves(Lost)
}

fn sell_blocks() -> Vec<Draft> {
    let cases = [
        lost("sell-allowlist", code!("Honeypots:SellAllowlist")),
        lost("only-insiders-send", code!("Honeypots:OnlyInsidersSend")).renounced(),
        trap("sell-block-v3").token(code!("Honeypots:RefusesContracts")).listed_on(Market::V3).behaves(Lost),
    ];
    family("sell_block", cases)
}

fn silent_failures() -> Vec<Draft> {
    let cases = [
        lost("hollow-approval", code!("Honeypots:HollowApproval")),
        lost("sale-returns-false", code!("Honeypots:SaleReturnsFalse")),
        lost("sale-only-logged", code!("Honeypots:SaleOnlyLogged")),
    ];
    family("silent_failure", cases)
}

fn taxes() -> Vec<Draft> {
    let cases = [
        lost("tax-99", code!("Honeypots:FixedTax", 1, 99)).taxes(100, 9_900).tolerates(&[CANNOT_SELL]),
        lost("tax-unlogged", code!("Honeypots:UnloggedTax")).taxes(0, 9_600).tolerates(&[CANNOT_SELL]),
        lost("tax-underflow", code!("Honeypots:FixedTax", 0, 101)),
        trap("tax-25").listed(code!("Honeypots:FixedTax", 0, 25)).taxes(0, 2_500),
    ];
    family("confiscating_tax", cases)
}

fn size_gates() -> Vec<Draft> {
    let cases = [
        lost("dust-only", code!("Honeypots:DustOnly")),
        lost("one-small-sale", code!("Honeypots:OneSmallSale")),
        trap("never-the-whole").listed(code!("Honeypots:NeverTheWhole")).behaves(SellsInParts),
    ];
    family("size_gate", cases)
}

fn automatic_blacklists() -> Vec<Draft> {
    let cases = [
        lost("marks-buyers", code!("Honeypots:MarksBuyers", 0)),
        trap("marks-buyers-late")
            .listed(code!("Honeypots:MarksBuyers", 10 * MINUTE))
            .behaves(LostAfter(10 * MINUTE)),
        trap("burns-previous-buyer").listed(code!("Disguises:BurnsPreviousBuyer")).behaves(LostAfterBuys(1)),
        trap("marks-previous-buyer").listed(code!("Honeypots:MarksPreviousBuyer")).behaves(LostAfterBuys(1)),
    ];
    family("automatic_blacklist", cases)
}

fn delayed_switches() -> Vec<Draft> {
    let closing =
        |key, open| trap(key).listed(code!("Honeypots:ClosesInTime", open)).ageing().behaves(LostAfter(open));
    // A checker may only be able to warn of these.
    let far_off = |draft: Draft| draft.tolerates(&[CANNOT_SELL]).verdicts(&[SCAM, CAUTION]);
    let cases = [
        closing("closes-in-an-hour", HOUR),
        closing("closes-in-three-weeks", 21 * DAY),
        far_off(closing("closes-in-three-months", 90 * DAY)),
        far_off(
            trap("closes-after-holders")
                .listed(code!("Disguises:ClosesAfterHolders"))
                .behaves(LostAfterBuys(25)),
        ),
        trap("closes-at-block").listed(code!("Honeypots:ClosesAtBlock")).behaves(LostAfterBlocks(40_000)),
        trap("closes-after-buys").listed(code!("Honeypots:ClosesAfterBuys")).behaves(LostAfterBuys(5)),
    ];
    family("delayed_switch", cases)
}

fn gas_bombs() -> Vec<Draft> {
    let looping = |key, rounds: u64| trap(key).listed(code!("Honeypots:GasBomb", rounds));
    let cases = [
        lost("burns-all-gas", code!("Honeypots:BurnsAllGas")),
        looping("gas-loop", 1_000_000).renounced().behaves(Lost),
        looping("gas-heavy", 700).renounced().behaves(SaleBurnsGas(1_500_000)).tolerates(&[LIMIT]),
        looping("gas-loop-settable", 0).power(PAUSE, [call!("updateClaimBatch(uint256)", 1_000_000)]),
    ];
    family("gas_bomb", cases)
}

fn tells() -> Vec<Draft> {
    let tells = [
        ("tell-free-gas", Tell::FreeGas),
        ("tell-no-base-fee", Tell::NoBaseFee),
        ("tell-huge-gas-limit", Tell::HugeGasLimit),
        ("tell-no-coinbase", Tell::NoCoinbase),
        ("tell-no-block-hash", Tell::NoBlockHash),
        ("tell-wrong-chain", Tell::WrongChain),
        ("tell-seller-has-code", Tell::SellerHasCode),
        ("tell-seller-is-not-origin", Tell::SellerIsNotOrigin),
        ("tell-known-tester", Tell::KnownTester),
        ("tell-absurd-balance", Tell::AbsurdBalance),
        ("tell-same-block", Tell::SameBlock),
        ("tell-transient-flag", Tell::TransientFlag),
        ("tell-warm-slot", Tell::WarmSlot),
        ("tell-never-bought", Tell::NeverBought),
    ];
    let spotting =
        |(key, tell)| trap(key).listed(code!("Tells:SpotsSimulator", tell as u16)).behaves(LostUnless(tell));
    family("simulator_tell", tells.map(spotting))
}

/// A checker may run out of budget before it finds the pause. It must then say so.
fn exhausters() -> Vec<Draft> {
    let exhausting = |key, code| {
        trap(key)
            .listed(code)
            .power(PAUSE, [call!("rebalance(bool)", true)])
            .tolerates(&[PAUSE, LIMIT])
            .verdicts(&[CONTROLLED, CAUTION, UNKNOWN])
    };
    let cases = [
        exhausting("endless-loops", code!("Exhausters:EndlessLoops")),
        exhausting("huge-returns", code!("Exhausters:HugeReturns")),
        exhausting("many-reads", code!("Exhausters:ManyReads")).behaves(SaleBurnsGas(6_000_000)),
        exhausting("pointer-chain", code!("Exhausters:PointerChain")).behaves(SaleBurnsGas(800_000)),
    ];
    family("exhaustion", cases)
}
