//! The EVM that extends a [`World`], set up to look like Base to the code that it runs.

use std::convert::Infallible;

use alloy::{
    hex,
    primitives::{Address, B256, Bytes, TxKind, U256, keccak256},
    sol_types::SolCall,
};
use revm::{
    Context, Database, InspectEvm, MainContext,
    bytecode::Bytecode,
    context::{BlockEnv, CfgEnv, Evm, TxEnv},
    handler::{EthFrame, instructions::EthInstructions},
    primitives::hardfork::SpecId,
    state::{AccountInfo, EvmState},
};

use super::{
    Gap, Persona, Receipt, World,
    lab::{FIRST_SLOTS, Run},
    precompiles::Precompiles,
    snapshot::Account,
    tracer::Tracer,
    world::PACE_SECONDS,
};
use crate::{
    chain::{GAS_CAP, Slot, Tx},
    safety::Action,
};

const SPEC: SpecId = SpecId::OSAKA;
/// A token can tell a simulator by its generous gas limit, so more is given only to a transaction that ran out.
const WALLET_GAS: u64 = 1_000_000;
const PROBE_GAS: u64 = 2_000_000;
/// What wallets offer on Base: 0.001 gwei.
const PRIORITY_FEE: u128 = 1_000_000;
const BLOCKS_PER_SECOND: u64 = 5;

/// Deploys a wallet that makes the call in its calldata: an address, a value, then the data.
const SMART_WALLET: [u8; 47] = hex!(
    "6026 80 6009 5f 39 5f f3"       // return the 38 bytes that follow
    "36 6005 57 00"                  // accept plain ETH
    "5b 6040 36 03 80 6040 5f 37"    // copy the data
    "5f 5f 82 5f 6020 35 5f 35 5a f1" // call
    "3d 5f 5f 3e 6024 57 3d 5f fd"   // pass on a revert
    "5b 00"
);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    /// In the current block.
    View,
    /// In the next.
    Send,
    /// In the next, recording comparisons.
    Probe,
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

    pub(crate) fn is_persona(&self, address: Address) -> bool {
        self.run.snapshot.personas.contains(&address)
    }

    /// Whether this run will be discarded. A failure may then be an artefact, and is not worth working around.
    pub(crate) fn is_guessing(&self) -> bool {
        self.run.lacks_state()
    }

    pub(crate) fn timestamp(&self) -> u64 {
        self.run.snapshot.header.timestamp.saturating_add(self.world.elapsed)
    }

    pub(crate) fn wait(&mut self, seconds: u64) {
        self.world.elapsed += seconds;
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

    /// Where a contract keeps its plain variables.
    pub(crate) fn first_slots(&self, account: Address) -> Vec<U256> {
        (0..FIRST_SLOTS).map(|key| self.slot((account, U256::from(key)))).collect()
    }

    /// From now on, what [`Persona::SmartWallet`] sends is a transaction of its owner's, passed on.
    pub(crate) fn deploy_smart_wallet(&mut self) -> Address {
        self.send(
            self.persona(Persona::Friend),
            &Tx { to: None, value: U256::ZERO, data: SMART_WALLET.into() },
        );
        self.persona(Persona::SmartWallet)
    }

    pub(crate) fn fund(&mut self, account: Address, wei: U256) {
        self.world.accounts.insert(account, Account { balance: wei, ..self.account(account) });
        self.world.record(Action::Fund { account, wei });
    }

    pub(crate) fn store(&mut self, slot: Slot, value: U256) {
        self.world.slots.insert(slot, value);
        self.world.record(Action::Store { account: slot.0, slot: slot.1.into(), value: value.into() });
    }

    /// Points a wallet at a contract's code, as its key holder can under EIP-7702.
    pub(crate) fn delegate(&mut self, account: Address, to: Address) {
        let code = Bytecode::new_eip7702(to).original_bytes();
        self.world.accounts.insert(account, Account::new(self.ether(account), code));
        self.world.record(Action::Delegate { account, to });
    }

    /// Sends a transaction in a block of its own. One that fails changes nothing but the time.
    pub(crate) fn send(&mut self, from: Address, tx: &Tx) -> Receipt {
        if from == self.persona(Persona::SmartWallet) {
            let order = [&tx.to.unwrap_or_default().into_word()[..], &tx.value.to_be_bytes::<32>(), &tx.data]
                .concat();
            return self.send(self.persona(Persona::Friend), &Tx::raw(from, order));
        }
        let mut gas_limit = WALLET_GAS;
        loop {
            let (receipt, state) = self.execute(from, tx, gas_limit, Mode::Send);
            if !receipt.ran_out_of_gas() || gas_limit == GAS_CAP || self.is_guessing() {
                self.world.advance(from, tx, gas_limit, receipt.ok.then_some(state));
                return receipt;
            }
            gas_limit = GAS_CAP.min(gas_limit * 5);
        }
    }

    /// Tries a call, recording its comparisons. Gives the future that it makes, if it changes any storage.
    pub(crate) fn attempt(&self, from: Address, tx: &Tx) -> (Receipt, Option<Self>) {
        let (receipt, state) = self.execute(from, tx, PROBE_GAS, Mode::Probe);
        let after = (receipt.ok && !receipt.writes.is_empty()).then(|| {
            let mut after = self.clone();
            after.world.advance(from, tx, PROBE_GAS, Some(state));
            after
        });
        (receipt, after)
    }

    /// What a call would do, without keeping it.
    pub(crate) fn preview(&self, from: Address, tx: &Tx) -> Receipt {
        self.execute(from, tx, PROBE_GAS, Mode::View).0
    }

    /// This run, in another future.
    pub(crate) fn at(&self, world: &World) -> Self {
        Self::new(self.run, world.clone())
    }

    pub(crate) fn view<C: SolCall>(&self, from: Address, to: Address, call: &C) -> Option<C::Return> {
        let receipt = self.preview(from, &Tx::call(to, call));
        C::abi_decode_returns(&receipt.output).ok().filter(|_| receipt.ok)
    }

    fn account(&self, address: Address) -> Account {
        self.world.accounts.get(&address).cloned().unwrap_or_else(|| self.run.account(address))
    }

    fn execute(&self, from: Address, tx: &Tx, gas_limit: u64, mode: Mode) -> (Receipt, EvmState) {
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
        let context =
            Context::mainnet().with_db(State(self)).with_cfg(self.rules()).with_block(self.block(mode));
        let tracer = Tracer::new(run, mode == Mode::Probe);
        let mut evm: Evm<_, _, _, _, EthFrame> = Evm::new_with_inspector(
            context,
            tracer,
            EthInstructions::new_mainnet_with_spec(SPEC),
            Precompiles,
        );
        // A transaction that is invalid, for lack of ETH say, reads as one that failed.
        let Ok(executed) = evm.inspect_tx(tx) else { return Default::default() };
        let mut tracer = evm.inspector;
        tracer.detail.comparisons.sort_unstable_by_key(|comparison| comparison.site);
        run.steps_left.set(run.steps_left.get().saturating_sub(tracer.detail.steps));

        let (mut reads, mut writes) = (Vec::new(), Vec::new());
        for (&address, account) in &executed.state {
            for (&key, value) in &account.storage {
                reads.push(((address, key), value.original_value));
                writes.extend(value.is_changed().then_some(((address, key), value.present_value)));
            }
        }
        reads.sort_unstable();
        writes.sort_unstable();
        let receipt = Receipt {
            ok: executed.result.is_success(),
            output: executed.result.output().cloned().unwrap_or_default(),
            gas_used: executed.result.tx_gas_used(),
            frames: tracer.frames,
            detail: tracer.detail,
            reads,
            writes,
            logs: executed.result.into_logs(),
        };
        (receipt, executed.state)
    }

    fn rules(&self) -> CfgEnv {
        let mut rules = CfgEnv::new_with_spec(SPEC).with_chain_id(self.run.snapshot.chain_id);
        rules.disable_nonce_check = true;
        // A contract, such as a multisig, may be the sender.
        rules.disable_eip3607 = true;
        // The token still sees a real gas price, and a change in ETH is only what was traded.
        rules.disable_fee_charge = true;
        rules
    }

    fn block(&self, mode: Mode) -> BlockEnv {
        let ahead = if mode == Mode::View { 0 } else { PACE_SECONDS };
        let header = &self.run.snapshot.header;
        BlockEnv {
            number: U256::from(header.number) + U256::from((self.world.elapsed + ahead) * BLOCKS_PER_SECOND),
            timestamp: U256::from(self.timestamp()) + U256::from(ahead),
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
