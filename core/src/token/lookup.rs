//! Finds the token that a [`Subject`] names, and reads what it says about itself.

use alloy::{
    primitives::{Address, B256, Bytes, U256},
    sol_types::SolCall,
};

use super::{Asset, ETHER, Subject, Token, erc20};
use crate::{
    chain::Reads,
    text::{printable, short_address},
    venue::{self, PoolKey},
};

/// The code of an EIP-7702 account starts with this, and is otherwise only an address.
const DELEGATION_PREFIX: [u8; 3] = [0xef, 0x01, 0x00];

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LookupError {
    #[error(
        "This address is a wallet, or has no contract on this chain. Paste the address of a token on Base."
    )]
    Wallet(Address),
    #[error("This address is a contract, but not an ERC-20 token. Paste the token's address.")]
    NotAToken(Address),
    #[error(
        "This is not a pool that Capo can look up; it may be a transaction hash. Paste the token's address."
    )]
    UnknownPool(B256),
    #[error("This pool trades {0} against {1}. Paste the address of the one you mean.")]
    AmbiguousPool(Address, Address),
}

/// A token, and how it was named.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    pub token: Token,
    /// The pool that was named in its place, and the token on that pool's other side.
    pub via_pool: Option<(Subject, Address)>,
    /// That pool's key, if it is a V4 pool.
    pub key: Option<PoolKey>,
}

impl Found {
    pub fn look_up(reads: &Reads<'_>, subject: Subject) -> Result<Self, LookupError> {
        let (pair, key) = match subject {
            Subject::Address(address) => {
                let token = Token::read(reads, address);
                let is_token = token.is_ok();
                // Anything can answer `token0()`. A token that does so to pass itself off as a pool of a better
                // one must still be checked itself, so that takes a factory's word.
                match venue::pair_of(reads, address)
                    .filter(|&pair| !is_token || venue::vouches(reads, address, pair))
                {
                    Some(pair) => (pair, None),
                    None => return Ok(Self { token: token?, via_pool: None, key: None }),
                }
            }
            Subject::PoolId(id) => {
                let key = venue::key_of(reads, id).ok_or(LookupError::UnknownPool(id))?;
                let first = if key.currency0 == ETHER { reads.network.weth } else { key.currency0 };
                ((first, key.currency1), Some(key))
            }
        };
        let (address, other) = subject_of_pair(reads, pair)?;
        Ok(Self { token: Token::read(reads, address)?, via_pool: Some((subject, other)), key })
    }
}

/// A pool is named for its less established side: `BRETT/WETH` means BRETT, and `WETH/USDC` means WETH.
fn subject_of_pair(reads: &Reads<'_>, (a, b): (Address, Address)) -> Result<(Address, Address), LookupError> {
    let network = reads.network;
    let standing = |address| match network.known(address) {
        _ if address == network.usdc => 4,
        Some(known) if known.dollar => 3,
        _ if address == network.weth => 2,
        known => u8::from(known.is_some()),
    };
    match standing(a).cmp(&standing(b)) {
        std::cmp::Ordering::Less => Ok((a, b)),
        std::cmp::Ordering::Greater => Ok((b, a)),
        std::cmp::Ordering::Equal => Err(LookupError::AmbiguousPool(a, b)),
    }
}

impl Asset {
    pub fn look_up(self, reads: &Reads<'_>) -> Result<Found, LookupError> {
        match self {
            Self::Ether => Ok(Found { token: Token::ether(), via_pool: None, key: None }),
            Self::Token(subject) => Found::look_up(reads, subject),
        }
    }
}

impl Token {
    pub fn read(reads: &Reads<'_>, address: Address) -> Result<Self, LookupError> {
        let code = reads.code(address).unwrap_or_default();
        if let Some(known) = reads.network.known(address).filter(|_| !code.is_empty()) {
            return Ok(known.into());
        }
        let balance = reads.call_untrusted(address, &erc20::balanceOfCall { holder: address });
        let decimals = reads.call_untrusted(address, &erc20::decimalsCall {});
        let allowance =
            reads.call_untrusted(address, &erc20::allowanceCall { holder: address, spender: address });
        let supply = reads.call_untrusted(address, &erc20::totalSupplyCall {});
        let symbol = reads.raw_untrusted(address, erc20::symbolCall {}.abi_encode().into()).and_then(text_of);
        let name = reads.raw_untrusted(address, erc20::nameCall {}.abi_encode().into()).and_then(text_of);
        // An NFT has a balance and may have a supply, but neither allowances nor decimals.
        let fungible = (balance.is_some() || supply.is_some()) && (allowance.is_some() || decimals.is_some());
        if code.is_empty() || !(fungible || is_b20(address, &code)) {
            let wallet = code.is_empty() || delegate_of(&code).is_some();
            return Err(if wallet { LookupError::Wallet(address) } else { LookupError::NotAToken(address) });
        }
        let symbol = symbol.map_or_else(|| short_address(address), |symbol| printable(&symbol, 24));
        let name = name.map_or_else(|| symbol.clone(), |name| printable(&name, 64));
        // Without usable decimals, a whole token is one base unit.
        let decimals = decimals.unwrap_or(U256::ZERO).try_into().unwrap_or(0);
        Ok(Self { address, symbol, name, decimals, known: false })
    }
}

/// Old tokens return `bytes32` for their name and symbol.
fn text_of(output: Bytes) -> Option<String> {
    let text = match output.len() {
        32 => String::from_utf8_lossy(&output).trim_end_matches('\0').to_owned(),
        _ => erc20::nameCall::abi_decode_returns(&output).ok()?,
    };
    (!text.trim().is_empty()).then_some(text)
}

/// The contract whose code a wallet with this code runs.
pub(crate) fn delegate_of(code: &[u8]) -> Option<Address> {
    code.strip_prefix(&DELEGATION_PREFIX)?.try_into().ok()
}

/// A B20 token runs inside Base's node, where no other EVM can follow it.
pub(crate) fn is_b20(address: Address, code: &[u8]) -> bool {
    code == [0xef] && address[0] == 0xb2 && address[1..10] == [0; 9]
}
