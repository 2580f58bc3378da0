//! Contract reads that share round trips.
//!
//! Code that reads contracts is synchronous. A read that has not been fetched yet gives `None` and is noted;
//! [`Chain::settle`] fetches all such reads through Multicall3 and runs the code again, until nothing is
//! missing. So independent reads cost one round trip however many modules make them.

mod past;

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    sync::{MutexGuard, PoisonError},
};

use alloy::{
    primitives::{Address, Bytes},
    sol,
    sol_types::SolCall,
};
use serde_json::json;

use super::{BlockRef, Call, Chain, ChainError, Host, Reply};
use crate::{lean::add_new, network::Network};

/// Keeps one `aggregate3` well inside the gas that endpoints give an `eth_call`.
const CALLS_PER_MULTICALL: usize = 250;
/// Three million: plenty for a getter, and too little to return a reply of megabytes.
const UNTRUSTED_GAS: &str = "0x2dc6c0";
const MAX_ROUNDS: usize = 32;

sol! {
    struct Call3 { address target; bool allowFailure; bytes callData; }
    struct Result3 { bool success; bytes returnData; }
    function aggregate3(Call3[] calls) returns (Result3[] results);
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Read {
    Code(Address),
    /// A contract that we do not trust may burn all the gas of a multicall, so it gets one of its own, in the
    /// order in which it was asked.
    Call {
        to: Address,
        data: Bytes,
        trusted: bool,
    },
}

/// What has been read at the pinned block. A call that failed is `None`.
#[derive(Clone, Default)]
pub(super) struct Memo(pub(super) BTreeMap<Read, Option<Bytes>>);

/// The reads that a run lacked.
pub(crate) struct Missing(pub(super) Vec<Read>);

impl Missing {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

pub struct Reads<'a> {
    pub network: &'a Network,
    pub block: BlockRef,
    /// See [`Chain::head_age`].
    pub head_age: Option<u64>,
    memo: &'a Memo,
    missing: RefCell<Vec<Read>>,
    misses: Cell<usize>,
}

impl Reads<'_> {
    /// Calls one of the network's own contracts, or a pool that one of them made. `None` if the call fails or
    /// the address has no code.
    pub fn call<C: SolCall>(&self, to: Address, call: &C) -> Option<C::Return> {
        C::abi_decode_returns(&self.raw(to, call.abi_encode().into())?).ok()
    }

    pub fn raw(&self, to: Address, data: Bytes) -> Option<Bytes> {
        self.get(Read::Call { to, data, trusted: true })
    }

    /// Calls a contract that anyone could have written. Make the calls that matter most first.
    pub fn call_untrusted<C: SolCall>(&self, to: Address, call: &C) -> Option<C::Return> {
        C::abi_decode_returns(&self.raw_untrusted(to, call.abi_encode().into())?).ok()
    }

    /// Calls a token. The known ones are trusted, and so share one multicall.
    pub(crate) fn call_token<C: SolCall>(&self, token: Address, call: &C) -> Option<C::Return> {
        if self.network.known(token).is_some() {
            self.call(token, call)
        } else {
            self.call_untrusted(token, call)
        }
    }

    pub fn raw_untrusted(&self, to: Address, data: Bytes) -> Option<Bytes> {
        self.get(Read::Call { to, data, trusted: false })
    }

    pub fn code(&self, address: Address) -> Option<Bytes> {
        self.get(Read::Code(address))
    }

    /// The result of `step` once all that it reads has been fetched, and `None` until then. A costly fallback
    /// goes behind this, or it would be fetched on every first run.
    pub fn settled<T>(&self, step: impl FnOnce() -> T) -> Option<T> {
        let before = self.misses.get();
        let result = step();
        (self.misses.get() == before).then_some(result)
    }

    fn get(&self, read: Read) -> Option<Bytes> {
        self.memo.0.get(&read).cloned().unwrap_or_else(|| {
            self.missing.borrow_mut().push(read);
            self.misses.set(self.misses.get() + 1);
            None
        })
    }
}

impl<H: Host> Chain<'_, H> {
    /// Runs `job` until it misses nothing, and gives that run's result.
    pub async fn settle<T>(&self, job: impl Fn(&Reads<'_>) -> T) -> Result<T, ChainError> {
        for _ in 0..MAX_ROUNDS {
            match self.attempt(&job) {
                (result, missing) if missing.is_empty() => return Ok(result),
                (_, missing) => self.fetch(missing).await?,
            }
        }
        Err(ChainError::TooManyReads)
    }

    /// Runs `job` once, on what has been fetched so far.
    pub(crate) fn attempt<T>(&self, job: impl FnOnce(&Reads<'_>) -> T) -> (T, Missing) {
        let reads = Reads {
            network: self.network(),
            block: self.block(),
            head_age: self.head_age(),
            memo: &self.memo(),
            missing: RefCell::default(),
            misses: Cell::new(0),
        };
        (job(&reads), Missing(reads.missing.into_inner()))
    }

    pub(super) fn memo(&self) -> MutexGuard<'_, Memo> {
        self.memo.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) async fn fetch(&self, Missing(missing): Missing) -> Result<(), ChainError> {
        let mut bundles = bundle(missing);
        while !bundles.is_empty() {
            let mut calls: Vec<Call> = bundles.iter().map(|bundle| self.encode(bundle)).collect();
            calls.iter_mut().for_each(|call| call.brief = self.brief);
            let replies = self.rpc.send(&calls).await;
            let mut singly = Vec::new();
            for (bundle, reply) in bundles.into_iter().zip(replies) {
                match decode(reply, bundle.len())? {
                    Some(results) => self.memo().0.extend(bundle.into_iter().zip(results)),
                    None => singly.extend(bundle.into_iter().map(|read| vec![read])),
                }
            }
            bundles = singly;
        }
        Ok(())
    }

    fn encode(&self, bundle: &[Read]) -> Call {
        let (to, data) = match bundle {
            [Read::Code(address)] => return Call::new("eth_getCode", json!([address, self.tag()])),
            [Read::Call { to, data, .. }] => (*to, data.clone()),
            _ => {
                let calls = bundle.iter().filter_map(|read| match read {
                    Read::Call { to, data, .. } => {
                        Some(Call3 { target: *to, allowFailure: true, callData: data.clone() })
                    }
                    Read::Code(_) => None,
                });
                (self.network().multicall, aggregate3Call { calls: calls.collect() }.abi_encode().into())
            }
        };
        let mut call = json!({ "to": to, "data": data });
        if matches!(bundle, [Read::Call { trusted: false, .. }, ..]) {
            call["gas"] = UNTRUSTED_GAS.into();
        }
        Call::new("eth_call", json!([call, self.tag()]))
    }
}

/// Groups reads into those that can travel in one call.
fn bundle(missing: Vec<Read>) -> Vec<Vec<Read>> {
    let mut seen = Vec::new();
    let mut bundles = Vec::new();
    let mut calls: BTreeMap<Option<Address>, Vec<Read>> = BTreeMap::new();
    for read in missing.into_iter().filter(|read| add_new(&mut seen, read)) {
        match read {
            Read::Code(_) => bundles.push(vec![read]),
            Read::Call { to, trusted, .. } => calls.entry((!trusted).then_some(to)).or_default().push(read),
        }
    }
    bundles.extend(calls.values().flat_map(|reads| reads.chunks(CALLS_PER_MULTICALL)).map(<[Read]>::to_vec));
    bundles
}

/// `None` if a multicall failed as a whole, for lack of gas or of Multicall3 itself.
fn decode(reply: Reply, count: usize) -> Result<Option<Vec<Option<Bytes>>>, ChainError> {
    let output = match reply.decode::<Bytes>() {
        Ok(output) => Some(output),
        Err(ChainError::Reverted(_)) => None,
        Err(error) => return Err(error),
    };
    if count == 1 {
        return Ok(Some(vec![output]));
    }
    let results = output.and_then(|output| aggregate3Call::abi_decode_returns(&output).ok());
    Ok(results.filter(|results| results.len() == count).map(|results| {
        results.into_iter().map(|result| result.success.then_some(result.returnData)).collect()
    }))
}
