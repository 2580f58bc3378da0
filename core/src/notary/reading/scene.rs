//! Cuts a receipt into the parts that one account is behind: the whole, or each ERC-4337 user operation.

use alloy::primitives::{Address, B256, Log, U256, address};

use super::signs::{self, EntryPoint};
use crate::chain::Receipt;

/// Versions 0.6 to 0.9. Any other counts only if the transaction calls it, since anyone can emit their events.
const ENTRY_POINTS: [Address; 4] = [
    address!("0x5FF137D4b0FDCD49DcA30c7CF57E578a026d2789"),
    address!("0x0000000071727De22E5E9d8BAf0edAc6f37da032"),
    address!("0x4337084D9E255Ff0702461CF8895CE9E3b5Ff108"),
    address!("0x433709009B8330FDa32311DF1C2AFA402eD8D009"),
];

pub(super) struct Scene<'a> {
    pub logs: &'a [Log],
    /// Where `logs` starts in the receipt.
    pub offset: usize,
    /// The sender, or the operation's account.
    pub principal: Address,
    /// The contract that the sender called.
    pub callee: Option<Address>,
    /// The ETH that the principal sent along, if that is known.
    pub value: Option<U256>,
    pub operation: Option<B256>,
    pub paymaster: Option<Address>,
}

pub(super) fn scenes(receipt: &Receipt, value: Option<U256>) -> Vec<Scene<'_>> {
    let outer = |start: usize, end: usize| Scene {
        logs: &receipt.logs[start..end],
        offset: start,
        principal: receipt.from,
        callee: receipt.to,
        // An account that calls itself keeps its ETH.
        value: value
            .map(|value| if start > 0 || receipt.to == Some(receipt.from) { U256::ZERO } else { value }),
        operation: None,
        paymaster: None,
    };
    let (mut scenes, mut start) = (Vec::new(), 0);
    for (index, log) in receipt.logs.iter().enumerate() {
        if !ENTRY_POINTS.contains(&log.address) && receipt.to != Some(log.address) {
            continue;
        }
        if signs::is::<EntryPoint::BeforeExecution>(log) {
            // Until here operations were validated, which moves tokens only to pay for gas.
            start = index + 1;
        } else if let Some(account) = signs::named::<EntryPoint::UserOperationEvent>(log, 2) {
            let succeeded = signs::word(log, 1).is_some_and(|success| !success.is_zero());
            scenes.extend(succeeded.then(|| Scene {
                principal: account,
                callee: None,
                value: None,
                operation: log.topics().get(1).copied(),
                paymaster: signs::named::<EntryPoint::UserOperationEvent>(log, 3).filter(|by| !by.is_zero()),
                ..outer(start, index)
            }));
            start = index + 1;
        }
    }
    scenes.push(outer(start, receipt.logs.len()));
    scenes
}
