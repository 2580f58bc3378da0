//! Reads the wallets' USDC out of a receipt, in which many agents' operations may lie.

use alloy::{
    primitives::{Address, Log, U256, address},
    sol_types::SolEvent,
};
use capo_core::{
    chain::{EntryPoint::UserOperationEvent, Receipt},
    token::erc20::Transfer,
};
use croo::wire::{CAP_CORE, CAP_VAULT, USDC};

use crate::{
    journal::{Movement, MovementKind},
    usdc::Usdc,
};

/// Version 0.7, which CROO's wallets use.
const ENTRY_POINT: Address = address!("0x0000000071727De22E5E9d8BAf0edAc6f37da032");
const CROO: [Address; 2] = [CAP_CORE, CAP_VAULT];

/// Of CROO's events it relies only on the order being the first topic, since no real log has confirmed the rest.
pub(super) fn movements(receipt: &Receipt, wallets: &[Address]) -> Vec<Movement> {
    let logs = Vec::from_iter((0..).zip(&receipt.logs));
    let paymasters = Vec::from_iter(receipt.logs.iter().filter_map(operation).map(|it| it.paymaster));
    let mut movements = Vec::new();
    for logs in logs.split_inclusive(|(_, log)| operation(log).is_some()) {
        let order = logs
            .iter()
            .filter(|(_, log)| CROO.contains(&log.address))
            .find_map(|(_, log)| log.topics().get(1));
        let transfers = Vec::from_iter(logs.iter().filter_map(|(place, log)| Some((*place, transfer(log)?))));
        // A paymaster charges last, and may have the money sent anywhere.
        let payer = logs.last().and_then(|(_, log)| operation(log)).filter(|it| !it.paymaster.is_zero());
        let charge = transfers.last().filter(|(_, it)| payer.is_some_and(|payer| payer.sender == it.from));
        for (place, Transfer { from, to, amount }) in &transfers {
            let amount = Usdc::from(*amount);
            for (wallet, other, amount) in [(*from, to, Usdc::ZERO - amount), (*to, from, amount)] {
                let is_charge = wallet == *from && charge.is_some_and(|(last, _)| last == place);
                let kind = match () {
                    () if !wallets.contains(&wallet) || from == to => continue,
                    () if CROO.contains(other) => MovementKind::Escrow,
                    () if is_charge || !other.is_zero() && paymasters.contains(other) => MovementKind::Gas,
                    () => MovementKind::Transfer,
                };
                let is_of_order = is_charge || kind == MovementKind::Escrow;
                movements.push(Movement {
                    hash: receipt.transaction_hash,
                    place: *place,
                    wallet,
                    block: receipt.block_number.cast_signed(),
                    kind,
                    amount,
                    chain_order_id: order
                        .filter(|_| is_of_order)
                        .map(|id| U256::from_be_bytes(id.0).to_string()),
                });
            }
        }
    }
    movements
}

fn operation(log: &Log) -> Option<UserOperationEvent> {
    UserOperationEvent::decode_log_data(Some(log).filter(|log| log.address == ENTRY_POINT)?).ok()
}

fn transfer(log: &Log) -> Option<Transfer> {
    Transfer::decode_log_data(Some(log).filter(|log| log.address == USDC)?).ok()
}

#[cfg(test)]
mod tests {
    use alloy::primitives::B256;

    use super::*;

    const OURS: Address = Address::repeat_byte(1);
    const THEIRS: Address = Address::repeat_byte(2);
    const TREASURY: Address = Address::repeat_byte(3);

    fn sent(address: Address, from: Address, to: Address, amount: u64) -> Log {
        Log { address, data: Transfer { from, to, amount: U256::from(amount) }.encode_log_data() }
    }

    fn about(order: u64) -> Log {
        Log::new_unchecked(CAP_CORE, vec![B256::ZERO, U256::from(order).into()], Default::default())
    }

    fn end(address: Address, sender: Address) -> Log {
        let (zero, paymaster) = (U256::ZERO, Address::repeat_byte(4));
        let event = UserOperationEvent {
            hash: B256::ZERO,
            sender,
            paymaster,
            nonce: zero,
            success: true,
            cost: zero,
            gas: zero,
        };
        Log { address, data: event.encode_log_data() }
    }

    #[test]
    fn each_transfer_in_a_bundle_goes_to_its_own_order_and_no_other_contract_can_forge_one() {
        let logs = [
            vec![
                sent(USDC, THEIRS, CAP_VAULT, 500),
                about(6),
                sent(THEIRS, CAP_VAULT, OURS, 9),
                end(ENTRY_POINT, THEIRS),
            ],
            vec![
                sent(USDC, OURS, CAP_VAULT, 100),
                end(THEIRS, OURS),
                about(7),
                sent(USDC, OURS, TREASURY, 5),
                end(ENTRY_POINT, OURS),
            ],
            vec![sent(USDC, OURS, THEIRS, 900), sent(USDC, OURS, TREASURY, 4), end(ENTRY_POINT, OURS)],
            vec![sent(USDC, CAP_VAULT, OURS, 90), about(8)],
        ];
        let read = movements(&Receipt { logs: logs.concat(), ..Receipt::default() }, &[OURS]);
        assert_eq!(
            Vec::from_iter(read.iter().map(|it| (it.kind.name(), it.amount.0, it.chain_order_id.as_deref()))),
            [
                ("escrow", -100, Some("7")),
                ("gas", -5, Some("7")),
                ("transfer", -900, None),
                ("gas", -4, None),
                ("escrow", 90, Some("8"))
            ]
        );
    }
}
