//! Raw accounts and storage, for the simulator.
//!
//! With state overrides, any number of them take two calls: tiny readers stand in for the contracts' code.
//! Without, each takes a call of its own, and the answers are the same.

use std::{collections::BTreeSet, sync::PoisonError};

use alloy::{
    hex,
    primitives::{Address, B256, Bytes, U256, address},
    sol,
    sol_types::SolCall,
};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Call, Chain, ChainError, Host, OVERRIDES, Reply, Slot, Tx};

const SLOTS_PER_CALL: usize = 1_500;
const ACCOUNTS_PER_CALL: usize = 64;

/// Holds no code, so an endpoint that ignores overrides returns nothing from it.
const SCRATCH: Address = address!("0x00000000000000000000000000000000ca90ca90");

/// `return sload(calldataload(0))`
const SLOT_READER: &[u8] = &hex!("5f 35 54 5f 52 6020 5f f3");

/// For each `(account, slot)` in calldata, appends what the account's [`SLOT_READER`] returns.
const SLOT_COLLECTOR: &[u8] = &hex!(
    "5f"                        // i = 0
    "5b 36 81 10 600d 57"       // loop: if i < calldatasize, go to body
    "6001 1c 5f f3"             // return memory[0 .. i / 2]
    "5b 6020 81 6001 1c"        // body: out = i / 2
    "82 6020 01 35 81 52"       // memory[out] = calldata[i + 32]
    "6020 81 84 35 5a fa"       // staticcall(calldata[i]), in and out at memory[out]
    "6026 57 fe"                // fail if it failed
    "5b 6040 01 6001 56"        // i += 64
);

/// For each `(account, hash)` in calldata, appends its balance, its code's hash, a size and that much of its
/// code: none, if the hash is the one given.
const ACCOUNT_COLLECTOR: &[u8] = &hex!(
    "5f 5f"                     // end = 0, i = 0
    "5b 36 81 10 600c 57"       // loop: if i < calldatasize, go to body
    "50 5f f3"                  // return memory[0 .. end]
    "5b 80 35"                  // body: account = calldata[i]
    "80 31 83 52"               // memory[end] = balance
    "80 3f 80 84 6020 01 52"    // memory[end + 32] = hash
    "82 6020 01 35 14 15"       // is_new = hash != calldata[i + 32]
    "81 3b 02 80 84 6040 01 52" // memory[end + 64] = size = is_new * codesize
    "80 5f 85 6060 01 84 3c"    // memory[end + 96 ..] = code
    "90 50 82 01 6060 01 91 50" // end += 96 + size
    "6040 01 6002 56"           // i += 64
);

sol! {
    struct Call3Value { address target; bool allowFailure; uint256 value; bytes callData; }
    function aggregate3Value(Call3Value[] calls);
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Wanted {
    pub(crate) accounts: BTreeSet<Address>,
    pub(crate) slots: BTreeSet<Slot>,
}

#[derive(Debug, Default)]
pub(crate) struct Fetched {
    /// With balance and code.
    pub(crate) accounts: Vec<(Address, U256, Bytes)>,
    pub(crate) slots: Vec<(Slot, U256)>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct AccessList {
    access_list: Vec<Access>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Access {
    address: Address,
    storage_keys: Vec<U256>,
}

impl Wanted {
    pub(crate) fn is_empty(&self) -> bool {
        self.accounts.is_empty() && self.slots.is_empty()
    }

    pub(crate) fn merge(&mut self, other: Self) {
        self.accounts.extend(other.accounts);
        self.slots.extend(other.slots);
    }
}

impl<H: Host> Chain<'_, H> {
    /// `None` if the endpoints cannot read in bulk.
    pub(crate) async fn state_in_bulk(&self, wanted: &Wanted) -> Option<Fetched> {
        let cache = || self.rpc.code.lock().unwrap_or_else(PoisonError::into_inner);
        let accounts: Vec<_> =
            wanted.accounts.iter().map(|&account| (account, cache().last_seen(account))).collect();
        let slots: Vec<Slot> = wanted.slots.iter().copied().collect();
        let account_calls = accounts.chunks(ACCOUNTS_PER_CALL).map(|accounts| {
            let input = accounts
                .iter()
                .flat_map(|&(account, (hash, _))| [account.into_word(), hash])
                .flatten()
                .collect();
            self.collect(ACCOUNT_COLLECTOR, input, Map::new())
        });
        let slot_calls = slots.chunks(SLOTS_PER_CALL).map(|slots| {
            let input = slots
                .iter()
                .flat_map(|&(account, key)| [account.into_word(), key.into()])
                .flatten()
                .collect();
            let readers = slots.iter().map(|(account, _)| (account.to_string(), code(SLOT_READER))).collect();
            self.collect(SLOT_COLLECTOR, input, readers)
        });
        let replies = self.rpc.send(&account_calls.chain(slot_calls).collect::<Vec<_>>()).await;
        let outputs: Vec<Bytes> = replies.into_iter().map(Reply::decode).collect::<Result<_, _>>().ok()?;

        let output = outputs.concat();
        let mut rest = &output[..];
        let word = |rest: &mut &[u8]| rest.split_off(..32).map(U256::from_be_slice);
        let mut fetched = Fetched::default();
        for (account, (cached_hash, cached)) in accounts {
            let (balance, hash, size) =
                (word(&mut rest)?, word(&mut rest)?.into(), word(&mut rest)?.try_into().ok()?);
            let sent = Bytes::copy_from_slice(rest.split_off(..size)?);
            cache().remember(account, hash, &sent);
            fetched.accounts.push((account, balance, if hash == cached_hash { cached } else { sent }));
        }
        for slot in slots {
            fetched.slots.push((slot, word(&mut rest)?));
        }
        rest.is_empty().then_some(fetched)
    }

    fn collect(&self, collector: &[u8], input: Bytes, mut overrides: Map<String, Value>) -> Call {
        overrides.insert(SCRATCH.to_string(), code(collector));
        Call::new("eth_call", json!([{ "to": SCRATCH, "data": input }, self.tag(), overrides]))
            .relying_on(OVERRIDES)
    }

    pub(crate) async fn state_singly(&self, wanted: &Wanted) -> Result<Fetched, ChainError> {
        let account_calls = wanted.accounts.iter().flat_map(|account| {
            ["eth_getBalance", "eth_getCode"].map(|method| Call::new(method, json!([account, self.tag()])))
        });
        let slot_calls = (wanted.slots.iter()).map(|&(account, key)| {
            Call::new("eth_getStorageAt", json!([account, B256::from(key), self.tag()]))
        });
        let mut replies =
            self.rpc.send(&account_calls.chain(slot_calls).collect::<Vec<_>>()).await.into_iter();
        let mut next = || replies.next().ok_or(ChainError::Malformed { method: "a batch" });
        let mut fetched = Fetched::default();
        for &account in &wanted.accounts {
            fetched.accounts.push((account, next()?.decode()?, next()?.decode()?));
        }
        for &slot in &wanted.slots {
            fetched.slots.push((slot, next()?.decode()?));
        }
        Ok(fetched)
    }

    /// What Multicall3 would touch by sending `txs` in turn, if the endpoint can tell. That is no realistic
    /// trader, so this is a hint and never evidence.
    pub(crate) async fn touched_by(&self, txs: &[Tx]) -> Wanted {
        let calls = txs.iter().filter_map(|tx| {
            Some(Call3Value {
                target: tx.to?,
                allowFailure: true,
                value: tx.value,
                callData: tx.data.clone(),
            })
        });
        let data: Bytes = aggregate3ValueCall { calls: calls.collect() }.abi_encode().into();
        let value = txs.iter().fold(U256::ZERO, |sum, tx| sum.saturating_add(tx.value));
        // Not every node takes overrides here, so the sender is an account that already has the ETH.
        let (from, to) = (self.network().weth, self.network().multicall);
        let tx = json!({ "from": from, "to": to, "value": value, "data": data, "gas": "0x7a1200" });
        let params = json!([tx, self.tag()]);
        let reply = self
            .rpc
            .send(&[Call::new("eth_createAccessList", params).relying_on("access lists")])
            .await
            .pop();

        let mut wanted = Wanted::default();
        for Access { address, storage_keys } in reply
            .and_then(|reply| reply.decode::<AccessList>().ok())
            .into_iter()
            .flat_map(|list| list.access_list)
        {
            wanted.accounts.insert(address);
            wanted.slots.extend(storage_keys.into_iter().map(|key| (address, key)));
        }
        wanted
    }
}

fn code(code: &[u8]) -> Value {
    json!({ "code": hex::encode_prefixed(code) })
}
