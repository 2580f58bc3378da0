//! A possible future of the chain, and the EVM that extends it.

use std::convert::Infallible;

use alloy::{
    primitives::{Address, B256, Bytes, TxKind, U256, keccak256, map::HashMap},
    sol_types::SolCall,
};
use revm::{
    Context, Database, InspectEvm, MainBuilder, MainContext,
    bytecode::Bytecode,
    context::{BlockEnv, CfgEnv, TxEnv},
    primitives::hardfork::SpecId,
    state::{AccountInfo, EvmState},
};

use super::{Gap, Persona, Receipt, lab::Run, snapshot::Account, tracer::Tracer};
use crate::chain::{Header, Slot, Tx};

/// Base's limit for one transaction.
const GAS_CAP: u64 = 1 << 24;
/// A token can tell a simulator by its generous gas limit, so more is given only to a transaction that ran out.
const GAS_LIMITS: [u64; 3] = [1_000_000, 4_000_000, GAS_CAP];
const VIEW_GAS: u64 = 2_000_000;
/// What wallets offer on Base: 0.001 gwei.
const PRIORITY_FEE: u128 = 1_000_000;
const BLOCKS_PER_SECOND: u64 = 5;
/// Between one transaction and the next.
const PACE_SECONDS: u64 = 2;

/// What has changed since the pinned block. Cloning it forks the future.
#[derive(Clone, Debug)]
pub(crate) struct World {
    accounts: HashMap<Address, Account>,
    slots: HashMap<Slot, U256>,
    number: u64,
    timestamp: u64,
}

impl World {
    pub(super) fn at(header: &Header) -> Self {
        let (accounts, slots) = Default::default();
        Self { accounts, slots, number: header.number, timestamp: header.timestamp }
    }

    fn apply(&mut self, state: EvmState) {
        for (address, account) in state.into_iter().filter(|(_, account)| account.is_touched()) {
            let changed = account.changed_storage_slots();
            self.slots.extend(changed.map(|(&key, value)| ((address, key), value.present_value)));
            let AccountInfo { balance, nonce, code_hash, ref code, .. } = account.info;
            let after = Account { balance, nonce, code_hash, code: code.clone().unwrap_or_default() };
            self.accounts
                .insert(address, if account.is_selfdestructed() { Account::default() } else { after });
        }
    }
}

/// A [`World`] within a run.
#[derive(Clone)]
pub(crate) struct Sim<'a> {
    run: &'a Run<'a>,
    pub(crate) world: World,
}

impl<'a> Sim<'a> {
    pub(super) fn new(run: &'a Run<'a>, world: World) -> Self {
        Self { run, world }
    }

    pub(crate) fn persona(&self, persona: Persona) -> Address {
        self.run.snapshot.personas[persona as usize]
    }

    /// Whether this run will be discarded. A failure may then be an artefact, and is not worth working around.
    pub(crate) fn is_guessing(&self) -> bool {
        self.run.lacks_state()
    }

    pub(crate) fn timestamp(&self) -> u64 {
        self.world.timestamp
    }

    pub(crate) fn wait(&mut self, seconds: u64) {
        self.world.timestamp = self.world.timestamp.saturating_add(seconds);
        self.world.number = self.world.number.saturating_add(seconds * BLOCKS_PER_SECOND);
    }

    pub(crate) fn ether(&self, address: Address) -> U256 {
        self.account(address).balance
    }

    pub(crate) fn code(&self, address: Address) -> Bytes {
        self.account(address).code.original_bytes()
    }

    pub(crate) fn slot(&self, slot: Slot) -> U256 {
        self.world.slots.get(&slot).copied().unwrap_or_else(|| self.run.slot(slot))
    }

    pub(crate) fn fund(&mut self, address: Address, balance: U256) {
        self.world.accounts.insert(address, Account { balance, ..self.account(address) });
    }

    /// Sends a transaction in a block of its own. One that fails changes nothing but the time.
    pub(crate) fn send(&mut self, from: Address, tx: &Tx) -> Receipt {
        self.wait(PACE_SECONDS);
        let mut attempt = Default::default();
        for gas_limit in GAS_LIMITS {
            attempt = self.execute(from, tx, gas_limit);
            if !attempt.0.ran_out_of_gas() || self.is_guessing() {
                break;
            }
        }
        let (receipt, state) = attempt;
        if receipt.ok {
            self.world.apply(state);
        }
        receipt
    }

    /// What a call would do, without keeping it.
    pub(crate) fn preview(&self, from: Address, tx: &Tx) -> Receipt {
        self.execute(from, tx, VIEW_GAS).0
    }

    pub(crate) fn view<C: SolCall>(&self, from: Address, to: Address, call: &C) -> Option<C::Return> {
        let receipt = self.preview(from, &Tx::call(to, call));
        C::abi_decode_returns(&receipt.output).ok().filter(|_| receipt.ok)
    }

    fn account(&self, address: Address) -> Account {
        self.world.accounts.get(&address).cloned().unwrap_or_else(|| self.run.account(address))
    }

    fn execute(&self, from: Address, tx: &Tx, gas_limit: u64) -> (Receipt, EvmState) {
        let run = self.run;
        if run.steps_left.get() == 0 {
            run.give_up(Gap::Budget("instructions"));
            return Default::default();
        } else if (run.out_of_time)() {
            run.give_up(Gap::Budget("time"));
            return Default::default();
        }
        let tx = TxEnv {
            caller: from,
            kind: tx.to.map_or(TxKind::Create, TxKind::Call),
            value: tx.value,
            data: tx.data.clone(),
            gas_limit,
            gas_price: u128::from(run.snapshot.header.base_fee_per_gas) + PRIORITY_FEE,
            chain_id: Some(run.snapshot.chain_id),
            ..TxEnv::default()
        };
        let context = Context::mainnet().with_db(State(self)).with_cfg(self.rules()).with_block(self.block());
        let mut evm = context.build_mainnet_with_inspector(Tracer::new(run));
        // A transaction that is invalid, for lack of ETH say, reads as one that failed.
        let Ok(executed) = evm.inspect_tx(tx) else { return Default::default() };
        let tracer = evm.inspector;
        run.steps_left.set(run.steps_left.get().saturating_sub(tracer.steps));

        let slots = executed.state.iter().flat_map(|(&address, account)| {
            account.storage.iter().map(move |(&key, value)| ((address, key), value.original_value))
        });
        let mut reads: Vec<(Slot, U256)> = slots.collect();
        reads.sort_unstable();
        let receipt = Receipt {
            ok: executed.result.is_success(),
            output: executed.result.output().cloned().unwrap_or_default(),
            gas_used: executed.result.tx_gas_used(),
            frames: tracer.frames,
            reads,
            logs: executed.result.into_logs(),
        };
        (receipt, executed.state)
    }

    fn rules(&self) -> CfgEnv {
        let mut rules = CfgEnv::new_with_spec(SpecId::OSAKA).with_chain_id(self.run.snapshot.chain_id);
        rules.disable_nonce_check = true;
        // A contract, such as a multisig, may be the sender.
        rules.disable_eip3607 = true;
        // The token still sees a real gas price, and a change in ETH is only what was traded.
        rules.disable_fee_charge = true;
        rules
    }

    fn block(&self) -> BlockEnv {
        let header = &self.run.snapshot.header;
        BlockEnv {
            number: U256::from(self.world.number),
            timestamp: U256::from(self.world.timestamp),
            beneficiary: header.miner,
            gas_limit: header.gas_limit.max(GAS_CAP),
            basefee: header.base_fee_per_gas,
            prevrandao: Some(header.mix_hash),
            ..BlockEnv::default()
        }
    }
}

struct State<'a, 'run>(&'a Sim<'run>);

impl Database for State<'_, '_> {
    type Error = Infallible;

    fn basic(&mut self, address: Address) -> Result<Option<AccountInfo>, Infallible> {
        let Account { balance, nonce, code, code_hash } = self.0.account(address);
        Ok(Some(AccountInfo::new(balance, nonce, code_hash, code)))
    }

    /// Never asked: `basic` gives the code.
    fn code_by_hash(&mut self, _: B256) -> Result<Bytecode, Infallible> {
        Ok(Bytecode::new())
    }

    fn storage(&mut self, address: Address, key: U256) -> Result<U256, Infallible> {
        Ok(self.0.slot((address, key)))
    }

    /// Blocks that do not exist yet get a made-up hash, since an empty one would give the simulator away.
    fn block_hash(&mut self, number: u64) -> Result<B256, Infallible> {
        let header = &self.0.run.snapshot.header;
        Ok(match header.number.checked_sub(number) {
            Some(0) => header.hash,
            Some(1) => header.parent_hash,
            _ => keccak256([&header.state_root[..], &number.to_be_bytes()].concat()),
        })
    }
}
