//! Who holds a case's powers, and the transactions that it takes them to make a call.

use alloy::{
    primitives::{Address, B256, Bytes, U256},
    sol,
    sol_types::{SolStruct, eip712_domain},
};

use super::{
    Controller, Step,
    draft::Draft,
    step::{call, code},
};
use crate::CHAIN_ID;

const SAFE: &str = "@safe-global/safe-contracts/build/artifacts/contracts/Safe.sol/Safe";
const SAFE_PROXY: &str =
    "@safe-global/safe-contracts/build/artifacts/contracts/proxies/SafeProxy.sol/SafeProxy";
const TIMELOCK: &str = "@openzeppelin/contracts/build/contracts/TimelockController";
const NOBODY: Address = Address::ZERO;

sol! {
    #[derive(Default)]
    struct SafeTx {
        address to; uint256 value; bytes data; uint8 operation; uint256 safeTxGas; uint256 baseGas;
        uint256 gasPrice; address gasToken; address refundReceiver; uint256 nonce;
    }
}

pub(super) enum Authority {
    Anyone,
    Wallet(Address),
    /// A contract whose calls are sent in its name.
    Contract(Address),
    /// `owners` are in ascending order, as a Safe wants its signatures.
    Safe {
        safe: Address,
        owners: Vec<Address>,
        threshold: usize,
    },
    Timelock {
        timelock: Address,
        proposer: Address,
        delay: u64,
    },
}

impl Draft {
    /// Deploys a Safe to hold the powers.
    pub(super) fn safe(self, threshold: usize, owners: u8) -> Self {
        let mut owners = self.wallets(owners);
        owners.sort();
        let setup = call!(
            "setup(address[],uint256,address,bytes,address,address,uint256,address)",
            owners.clone(),
            threshold as u64,
            NOBODY,
            Bytes::new(),
            NOBODY,
            NOBODY,
            0,
            NOBODY
        );
        self.deploy(code!(SAFE)).then(|draft, at| draft.deploy(code!(SAFE_PROXY, at.latest))).then(
            |draft, at| {
                draft.send_to(at.latest, setup).held_by(Authority::Safe {
                    safe: at.latest,
                    owners,
                    threshold,
                })
            },
        )
    }

    /// Deploys a timelock, run by the operator, to hold the powers.
    pub(super) fn timelock(self, delay: u64) -> Self {
        let proposer = self.at.operator;
        self.deploy(code!(TIMELOCK, delay, vec![proposer], vec![proposer], NOBODY))
            .then(|draft, at| draft.held_by(Authority::Timelock { timelock: at.latest, proposer, delay }))
    }
}

impl Authority {
    pub(super) fn controller(&self) -> Option<(Address, Controller)> {
        Some(match *self {
            Self::Anyone => return None,
            Self::Wallet(wallet) => (wallet, Controller::Wallet),
            Self::Contract(contract) => (contract, Controller::Contract),
            Self::Safe { safe, ref owners, threshold } => {
                (safe, Controller::Multisig { threshold: threshold as u64, owners: owners.len() as u64 })
            }
            Self::Timelock { timelock, delay, .. } => (timelock, Controller::Timelock { delay }),
        })
    }

    pub(super) fn execute(&self, to: Address, calls: impl IntoIterator<Item = Bytes>) -> Vec<Step> {
        let steps = |(nonce, data): (usize, Bytes)| match *self {
            Self::Anyone => vec![Step::call(super::PAYEE, to, data)],
            Self::Wallet(from) | Self::Contract(from) => vec![Step::call(from, to, data)],
            Self::Safe { safe, ref owners, threshold } => {
                let transaction = SafeTx { to, data, nonce: U256::from(nonce), ..SafeTx::default() };
                through_safe(safe, &owners[..threshold], transaction)
            }
            Self::Timelock { timelock, proposer, delay } => {
                through_timelock(timelock, proposer, delay, to, data)
            }
        };
        calls.into_iter().enumerate().flat_map(steps).collect()
    }
}

/// The first signer sends the transaction, which counts as its approval. The others approve on chain.
fn through_safe(safe: Address, signers: &[Address], transaction: SafeTx) -> Vec<Step> {
    const APPROVED_ON_CHAIN: u8 = 1;
    let hash =
        transaction.eip712_signing_hash(&eip712_domain! { chain_id: CHAIN_ID, verifying_contract: safe, });
    let signature = |signer: &Address| [&signer.into_word()[..], &[0; 32], &[APPROVED_ON_CHAIN]].concat();
    let signatures: Bytes = signers.iter().flat_map(signature).collect();
    let execute = call!(
        "execTransaction(address,uint256,bytes,uint8,uint256,uint256,uint256,address,address,bytes)",
        transaction.to,
        0,
        transaction.data,
        0,
        0,
        0,
        0,
        NOBODY,
        NOBODY,
        signatures
    );
    let approvals =
        signers[1..].iter().map(|signer| Step::call(*signer, safe, call!("approveHash(bytes32)", hash)));
    approvals.chain([Step::call(signers[0], safe, execute)]).collect()
}

fn through_timelock(timelock: Address, proposer: Address, delay: u64, to: Address, data: Bytes) -> Vec<Step> {
    let none = B256::ZERO;
    let schedule = call!(
        "schedule(address,uint256,bytes,bytes32,bytes32,uint256)",
        to,
        0,
        data.clone(),
        none,
        none,
        delay
    );
    let execute = call!("execute(address,uint256,bytes,bytes32,bytes32)", to, 0, data, none, none);
    vec![
        Step::call(proposer, timelock, schedule),
        Step::Wait { seconds: delay },
        Step::call(proposer, timelock, execute),
    ]
}
