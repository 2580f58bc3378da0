//! The records hold code and no storage, so this writes what a constructor would have: an owner and a supply.

use alloy::{
    primitives::{Address, Bytes, U256, address, keccak256},
    sol_types::SolValue,
};
use capo_devnet::Chain;
use evmole::{ContractInfoArgs, contract_info};
use serde::Deserialize;
use serde_json::json;

use crate::support::units;

const OWNER: Address = address!("0x7c1f5e02b9d84a36c5e7f1908d2b6a43e5c9d710");
const OTHER: Address = address!("0x3e8a47d1c06b92f5e1a8d73c4b05f69e2d7c81a4");

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Trace {
    failed: bool,
    struct_logs: Vec<Instruction>,
}

#[derive(Deserialize)]
struct Instruction {
    op: String,
    stack: Vec<U256>,
}

pub(super) struct Contract<'a> {
    pub(super) chain: &'a Chain,
    pub(super) address: Address,
}

fn getter(signature: &str) -> Vec<u8> {
    keccak256(signature)[..4].to_vec()
}

impl Contract<'_> {
    /// Makes `owner()`, `totalSupply()` and the owner's balance answer, and lifts any cap above the supply.
    pub(super) async fn seed_getters(&self) {
        for signature in ["owner()", "getOwner()"] {
            self.make_return(getter(signature), OWNER.into_word().into()).await;
        }
        let decimals = self.word(getter("decimals()")).await.unwrap_or_default().saturating_to::<u8>();
        let supply = units(1_000_000, decimals.clamp(6, 18));
        self.make_return(getter("totalSupply()"), supply).await;
        self.make_return([getter("balanceOf(address)"), OWNER.abi_encode()].concat(), supply).await;
        for signature in ["cap()", "hardCap()", "maxSupply()"] {
            self.make_return(getter(signature), supply * U256::from(100)).await;
        }
    }

    /// Many keep their owner private, or under another name, or as a role. For each function that turns the
    /// owner away, this fills the last empty slot that it read, if that lets in the owner and nobody else.
    pub(super) async fn seed_private_owner(&self, code: &[u8]) {
        let balance = [getter("balanceOf(address)"), OWNER.abi_encode()].concat();
        let balances = self.trace(OWNER, &balance).await.slots();
        for function in contract_info(ContractInfoArgs::new(code).with_arguments()).functions.unwrap() {
            let ones = vec![U256::ONE; function.arguments.unwrap().len()];
            let call = [&function.selector[..], &ones.abi_encode_packed()].concat();
            let refused = self.trace(OWNER, &call).await;
            let Some(&slot) = refused.slots().last().filter(|slot| !balances.contains(slot)) else {
                continue;
            };
            if !refused.has("CALLER") || refused.has("SSTORE") {
                continue;
            }
            let stranger = self.trace(OTHER, &call).await;
            let before = self.slot(slot).await;
            let owner = U256::from_be_slice(OWNER.as_slice());
            let values: Vec<U256> = match stranger.slots().contains(&slot) {
                true => (0..=96usize)
                    .step_by(8)
                    .map(|shift| owner << shift)
                    .filter(|&value| (before & value).is_zero())
                    .collect(),
                // An entry that also depends on the arguments is an allowance, and no role.
                false if refused.failed && self.trace(OWNER, &twos(&call)).await.slots().contains(&slot) => {
                    vec![U256::ONE]
                }
                false => continue,
            };
            let mut admitted = false;
            for value in values {
                self.chain.set_storage(self.address, slot, before | value).await.unwrap();
                let (ours, theirs) = (self.trace(OWNER, &call).await, self.trace(OTHER, &call).await);
                admitted = theirs.struct_logs.len() == stranger.struct_logs.len()
                    && ours.struct_logs.len() != refused.struct_logs.len()
                    && (ours.has("SSTORE")
                        || ours.slots().len() > refused.slots().len()
                        || !ones.is_empty() && refused.failed);
                if admitted {
                    break;
                }
            }
            if !admitted {
                self.chain.set_storage(self.address, slot, before).await.unwrap();
            }
        }
    }

    /// Writes `value` into a slot that the getter reads. An address may share its slot with smaller variables.
    async fn make_return(&self, getter: Vec<u8>, value: U256) {
        if self.word(getter.clone()).await != Some(U256::ZERO) {
            return;
        }
        for slot in self.trace(OWNER, &getter).await.slots() {
            let before = self.slot(slot).await;
            for shift in (0..=value.leading_zeros().min(96)).step_by(8) {
                self.chain.set_storage(self.address, slot, before | value << shift).await.unwrap();
                if self.word(getter.clone()).await == Some(value) {
                    return;
                }
            }
            self.chain.set_storage(self.address, slot, before).await.unwrap();
        }
    }

    async fn word(&self, call: Vec<u8>) -> Option<U256> {
        U256::try_from_be_slice(self.chain.call(self.address, call).await.ok()?.get(..32)?)
    }

    async fn slot(&self, slot: U256) -> U256 {
        self.chain.request("eth_getStorageAt", json!([self.address, slot, "latest"])).await.unwrap()
    }

    async fn trace(&self, from: Address, data: &[u8]) -> Trace {
        let call = json!({ "from": from, "to": self.address, "data": Bytes::copy_from_slice(data), "gas": "0x30000" });
        self.chain
            .request("debug_traceCall", json!([call, "latest", { "disableStorage": true }]))
            .await
            .unwrap()
    }
}

/// The same call, with 2 for each argument.
fn twos(call: &[u8]) -> Vec<u8> {
    [&call[..4], &call[4..].iter().map(|byte| byte * 2).collect::<Vec<_>>()].concat()
}

impl Trace {
    fn has(&self, op: &str) -> bool {
        self.struct_logs.iter().any(|instruction| instruction.op == op)
    }

    fn slots(&self) -> Vec<U256> {
        let loads = self.struct_logs.iter().filter(|instruction| instruction.op == "SLOAD");
        loads.filter_map(|load| load.stack.last().copied()).collect()
    }
}
