//! What logs tell about a token: who has held it, and who else has been named.

use alloy::{
    primitives::{Address, B256, U256},
    sol,
    sol_types::SolEvent,
};
use futures::join;
use serde_json::json;

use super::search::{accounts_in_code, as_account, distinct, is_dead};
use crate::{
    chain::{Chain, ChainError, Host, Log, LogFilter, LogWindow, Transaction},
    token::{erc20, holders},
};

/// Constructor arguments are at the end of a deployment's input.
const ARGUMENT_BYTES: usize = 32 * 24;

sol! {
    event Approval(address indexed holder, address indexed spender, uint256 amount);
    event RoleGranted(bytes32 indexed role, address indexed account, address indexed sender);
}

#[derive(Clone, Debug)]
pub(super) struct History {
    /// The logs reach back to before the token existed.
    pub(super) complete: bool,
    pub(super) from_block: u64,
    /// By what the logs say they received and kept, most first.
    pub(super) holders: Vec<Address>,
    /// Who was paid by whom, newest first.
    pub(super) payments: Vec<(Address, Address)>,
    /// Accounts that may hold a role: the deployer, and whoever is named by events other than transfers.
    pub(super) suspects: Vec<Address>,
    /// Who was granted a role, once for each grant.
    pub(super) grantees: Vec<Address>,
    /// Every holder of a role would be among `suspects`.
    pub(super) lists_roles: bool,
}

impl History {
    pub(super) async fn read<H: Host>(chain: &Chain<'_, H>, token: Address) -> Result<Self, ChainError> {
        let LogWindow { logs, from_block } =
            chain.logs(&LogFilter { address: token, topics: Vec::new() }).await?;
        let first = async {
            let hash = logs.first()?.transaction_hash;
            chain.request::<Transaction>("eth_getTransactionByHash", json!([hash])).await.ok()
        };
        let (first, complete) = join!(first, chain.is_newer_than(token, from_block));

        let (mut suspects, mut hard_coded) = (Vec::new(), Vec::new());
        if let Some(Transaction { from, input, .. }) = first.filter(|_| complete) {
            let arguments = input[input.len().saturating_sub(ARGUMENT_BYTES)..].rchunks_exact(32);
            suspects.push(from);
            suspects.extend(arguments.map(U256::from_be_slice).filter_map(as_account));
            hard_coded = accounts_in_code(&input);
        }
        let is_payment = |log: &&Log| {
            [erc20::Transfer::SIGNATURE_HASH, Approval::SIGNATURE_HASH].contains(&signature(log))
        };
        suspects.extend(logs.iter().filter(|log| !is_payment(log)).flat_map(accounts_in));
        suspects.extend(logs.iter().filter(is_payment).take(4).flat_map(accounts_in));
        let holders = holders(&logs);
        suspects.extend(holders.iter().take(4));
        let suspects = distinct([suspects, hard_coded].concat());

        let grants = logs.iter().filter(|log| signature(log) == RoleGranted::SIGNATURE_HASH);
        let lists_roles = complete && grants.clone().next().is_some();
        let grantees = grants.filter_map(|log| log.topics.get(2).copied().map(Address::from_word)).collect();
        let transfers =
            logs.iter().rev().filter_map(|log| erc20::Transfer::decode_raw_log(&log.topics, &log.data).ok());
        let payments = transfers.map(|transfer| (transfer.to, transfer.from)).collect();
        Ok(Self { complete, from_block, holders, payments, suspects, grantees, lists_roles })
    }
}

fn signature(log: &Log) -> B256 {
    log.topics.first().copied().unwrap_or_default()
}

pub(super) fn accounts_in(log: &Log) -> impl Iterator<Item = Address> + '_ {
    // A topic is seldom an amount, so even a small one may be an account.
    let topics = log
        .topics
        .iter()
        .skip(1)
        .filter(|topic| topic[..12] == [0; 12])
        .map(|&topic| Address::from_word(topic));
    let data = log.data.chunks_exact(32).take(32).map(U256::from_be_slice).filter_map(as_account);
    topics.filter(|&account| !is_dead(account)).chain(data)
}
