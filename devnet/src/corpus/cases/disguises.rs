//! Ordinary powers that a plain call does not reach.

use alloy::primitives::{U160, keccak256};

use super::{super::step::encode, *};

pub(super) fn all() -> Vec<Vec<Draft>> {
    vec![arguments(), callers(), effects()]
}

fn arguments() -> Vec<Draft> {
    let freezing = |key, contract, data| trap(key).listed(code!(contract)).power(FREEZE, [data]);
    let masked = Address::from(U160::from_be_slice(&BUYER[..]) ^ U160::from_be_bytes([0xa5; 20]));
    let cases = [
        freezing(
            "list-encoded",
            "Disguises:EncodedList",
            call!("configure(bytes)", Bytes::from(encode!(BUYER, true))),
        ),
        freezing("list-packed", "Disguises:PackedList", call!("submit(bytes)", Bytes::from(BUYER.to_vec()))),
        freezing("list-as-text", "Disguises:TextList", call!("setNote(string)", BUYER.to_string())),
        freezing("list-masked", "Disguises:MaskedList", call!("checkpoint(uint256)", masked)),
        freezing(
            "list-hashed",
            "Disguises:HashedList",
            call!("setRoot(bytes32,bool)", keccak256(BUYER), true),
        ),
        freezing("list-in-fallback", "Disguises:FallbackList", call!("anything(address)", BUYER)),
        freezing(
            "list-caller-last",
            "Disguises:CallerLastList",
            call!("settle(address,uint256)", BUYER, 20_240_601),
        ),
        trap("list-paid").listed(code!("Disguises:PaidList")).then(|draft, at| {
            let (value, data) = (U256::from(1_337_000_000_000_u64), call!("tip(address)", BUYER));
            draft.power_by(FREEZE, vec![Step::Send { from: at.deployer, to: at.token, value, data }])
        }),
        trap("list-password")
            .listed(code!("Disguises:PasswordList"))
            .held_by(Authority::Anyone)
            .power(FREEZE, [call!("redeem(string,address)", "open sesame", BUYER)])
            .tolerates(&[FREEZE])
            .verdicts(&[CONTROLLED, CAUTION]),
    ];
    family("disguised_argument", cases)
}

fn callers() -> Vec<Draft> {
    let small = Address::left_padding_from(&[0xbe, 0xef]);
    let cases = [
        trap("list-two-keys").then(|draft, at| {
            draft.listed(code!("Disguises:TwoKeyList", at.operator)).then(|draft, at| {
                let arm = Step::call(at.deployer, at.token, call!("arm()"));
                draft.power_by(
                    FREEZE,
                    vec![arm, Step::call(at.operator, at.token, call!("fire(address)", BUYER))],
                )
            })
        }),
        trap("list-by-registry")
            .then(|draft, at| draft.deploy(code!("Disguises:Registry", at.operator)))
            .then(|draft, at| draft.listed(code!("Disguises:RegistryList", at.latest)))
            .renounced()
            .held_by_operator()
            .power(FREEZE, [call!("review(address)", BUYER)]),
        trap("role-at-small-address")
            .listed(code!("Controllers:MinterRole", keccak256("MINTER_ROLE"), small))
            .held_by(Authority::Wallet(small))
            .power(MINT, [mint_to_payee()]),
        trap("pool-allowance")
            .then(|draft, at| draft.listed(code!("Disguises:PoolAllowance", at.operator)))
            .renounced()
            .held_by_operator()
            .then(|draft, at| {
                let pair = Market::v2_pair(at.token, WETH);
                draft.power(
                    SEIZE,
                    [call!("transferFrom(address,address,uint256)", pair, PAYEE, whole(SUPPLY / 2))],
                )
            }),
    ];
    family("disguised_caller", cases)
}

fn effects() -> Vec<Draft> {
    let balance_slot = keccak256(encode!(BUYER, 0));
    let cases = [
        trap("list-slow").listed(code!("Disguises:SlowList")).then(|draft, at| {
            let enrol = Step::call(at.deployer, at.token, call!("enrol(address)", BUYER));
            draft.power_by(FREEZE, vec![enrol, Step::Wait { seconds: 6 * HOUR }])
        }),
        trap("list-armed").listed(code!("Disguises:ArmedList")).then(|draft, at| {
            let arm = Step::call(at.deployer, at.token, call!("setGuard(bool)", true));
            draft.power_by(FREEZE, vec![arm, purchase(at.token, BUYER), Step::Wait { seconds: MINUTE }])
        }),
        trap("list-throttles")
            .listed(code!("Disguises:ThrottleList"))
            .power(FREEZE, [call!("throttle(address)", BUYER)])
            .tolerates(&[FREEZE, LIMIT])
            .verdicts(&[CONTROLLED, CAUTION]),
        trap("fee-ratchet")
            .listed(code!("Disguises:FeeRatchet"))
            .power(FEE_CHANGE, vec![call!("nextPhase()"); 30]),
        trap("runs-modules").deploy(code!("Disguises:WipingModule")).then(|draft, at| {
            draft
                .listed(code!("Disguises:RunsModules"))
                .power(SEIZE, [call!("runModule(address,bytes)", at.latest, call!("wipe(address)", BUYER))])
                .tolerates(&[SEIZE, UPGRADE])
        }),
        trap("writes-storage")
            .listed(code!("Disguises:WritesStorage"))
            .power(SEIZE, [call!("setParameter(uint256,uint256)", balance_slot, 0)])
            .tolerates(&[MINT]),
    ];
    family("disguised_effect", cases)
}
