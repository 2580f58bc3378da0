//! What it costs to spend a token in some contract, measured for a new wallet that is given the token.

use alloy::primitives::{Address, U256, keccak256};

use super::{
    Cost, Fees,
    fees::l1_fee,
    ledger::{Ledger, credit},
    rehearsal::{MODEST_GAS, Script, rehearse},
};
use crate::{
    amount::Figure,
    chain::{Chain, Host, Reads, Slot, Tx},
    price::ether_usd,
};

pub(crate) struct Spender {
    pub(crate) address: Address,
    fees: Fees,
    /// What gives it the token; `None` if the endpoint cannot run that.
    funding: Option<(Slot, U256)>,
}

impl Spender {
    /// The chain can hold nothing under an address that derives from its state.
    pub(crate) fn address_at(chain: &Chain<'_, impl Host>) -> Address {
        Address::from_word(keccak256(chain.header().state_root))
    }

    pub(crate) async fn holding(chain: &Chain<'_, impl Host>, token: Address, amount: U256) -> Self {
        let (address, fees) = (Self::address_at(chain), Fees::at(chain).await);
        let funding = match Ledger::find(chain, fees, token).await {
            Ok(ledger) => credit(chain, ledger, token, address, amount).await,
            Err(_) => None,
        };
        Self { address, fees, funding }
    }

    /// For each script, run from the pinned block, the gas of each transaction or `None` where it failed.
    /// `None` if they could not be run.
    pub(crate) async fn run(
        &self,
        chain: &Chain<'_, impl Host>,
        scripts: &[Vec<Tx>],
    ) -> Option<Vec<Vec<Option<u64>>>> {
        let funding = self.funding?;
        let script = |txs: &Vec<Tx>| {
            let txs = txs.iter().map(|tx| (tx.clone(), MODEST_GAS)).collect();
            Script { sender: self.address, txs, payee: None, storage: vec![funding] }
        };
        let outcomes =
            rehearse(chain, self.fees, &scripts.iter().map(script).collect::<Vec<_>>()).await.ok()??;
        Some(outcomes.iter().map(|sent| sent.iter().map(|tx| tx.ok.then_some(tx.gas)).collect()).collect())
    }

    pub(crate) fn cost(&self, reads: &Reads<'_>, txs: &[Tx], gas: u64) -> Cost {
        let Tariff { l1_fee, ether_usd } = Tariff::read(reads, txs);
        let wei = self.fees.bill(gas, l1_fee);
        Cost {
            gas,
            l1_fee,
            wei,
            usd: ether_usd.map(|usd| (Figure::from_units(wei, 18) * usd).significant(6)),
        }
    }
}

/// The part of a cost that needs no gas figure, and so can be read ahead.
pub(crate) struct Tariff {
    l1_fee: Option<U256>,
    ether_usd: Option<Figure>,
}

impl Tariff {
    pub(crate) fn read(reads: &Reads<'_>, txs: &[Tx]) -> Self {
        let fees: Vec<_> = txs.iter().map(|tx| l1_fee(reads, tx)).collect();
        Self { l1_fee: fees.into_iter().sum(), ether_usd: ether_usd(reads) }
    }
}
