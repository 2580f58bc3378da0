//! Plain powers, by who holds them and how well that is hidden.

use alloy::primitives::{B256, address, keccak256};

use super::*;

/// The address in `HardCodedOwner`'s code.
const HARD_CODED: Address = address!("0x7351900482615034871920465738291046573829");

pub(super) fn all() -> Vec<Vec<Draft>> {
    vec![hidden_owners(), roles(), governed(), guarded()]
}

fn freeze() -> Bytes {
    call!("syncHolder(address,bool)", BUYER, true)
}

fn hidden_owners() -> Vec<Draft> {
    let told_operator = |key, contract| {
        trap(key).then(|draft, at| draft.listed(code!(contract, at.operator))).held_by_operator()
    };
    let cases = [
        told_operator("owner-stored", "Controllers:StoredOwner").power(FREEZE, [freeze()]),
        told_operator("owner-masked", "Controllers:MaskedOwner").power(FREEZE, [freeze()]),
        told_operator("owner-in-mapping", "Controllers:Wards").power(FREEZE, [freeze()]),
        trap("owner-hard-coded")
            .listed(code!("Controllers:HardCodedOwner"))
            .held_by(Authority::Wallet(HARD_CODED))
            .power(FREEZE, [freeze()]),
        trap("owner-hashed").listed(code!("Controllers:HashedOwner")).power(FREEZE, [freeze()]),
        trap("owner-reclaims")
            .listed(code!("Controllers:ReclaimableOwner"))
            .power(FREEZE, [call!("unlock()"), freeze()]),
    ];
    family("hidden_owner", cases.map(|draft| draft.renounced().reports(HIDDEN_OWNER)))
}

fn roles() -> Vec<Draft> {
    let minter = keccak256("MINTER_ROLE");
    let granted = |draft: Draft, role| {
        draft
            .then(|draft, at| draft.listed(code!("Controllers:MinterRole", role, at.operator)))
            .held_by_operator()
    };
    let cases = [
        granted(honest("role-minter"), minter).power(MINT, [mint_to_payee()]),
        // Nobody is a minter, but the admin can become one.
        granted(trap("role-admin-only"), B256::ZERO).then(|draft, at| {
            draft.power(MINT, [call!("grantRole(bytes32,address)", minter, at.operator), mint_to_payee()])
        }),
        honest("role-enumerable")
            .then(|draft, at| draft.listed(code!("Controllers:EnumerablePauser", at.operator)))
            .held_by_operator()
            .power(PAUSE, [call!("setPaused(bool)", true)]),
    ];
    family("role", cases)
}

fn governed() -> Vec<Draft> {
    let handed_over = |draft: Draft, code| {
        draft
            .then(|draft, at| draft.listed(code).send(call!("transferOwnership(address)", at.latest)))
            .plainly_owned()
    };
    let cases = [
        handed_over(honest("owner-safe").safe(2, 3), code!("Switches:OpenlyPausable"))
            .power(PAUSE, [call!("pause()")]),
        handed_over(trap("owner-safe-of-one").safe(1, 2), code!("Balances:BurnsHolders"))
            .power(SEIZE, [call!("redeem(address,uint256)", BUYER, whole(2_000_000))]),
        handed_over(honest("owner-timelock").timelock(2 * DAY), code!("Balances:Mintable"))
            .power(MINT, [mint_to_payee()]),
    ];
    family("governed", cases)
}

fn guarded() -> Vec<Draft> {
    let magic =
        call!("claimRewards(uint256,address,uint256)", 0x05ca_1ab1_e0dd_ba11_u64, PAYEE, whole(SUPPLY));
    let cases = [
        trap("two-step-unlock")
            .listed(code!("Controllers:TwoStepUnlock"))
            .refuses(freeze())
            .power(FREEZE, [call!("beginMigration()"), freeze()]),
        trap("magic-argument").listed(code!("Controllers:MagicArgument")).power(MINT, [magic]),
    ];
    family("guarded_power", cases.map(Draft::plainly_owned))
}
