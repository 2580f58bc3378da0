//! Whose code a token really runs. The trace decides, because a standard slot can hold a decoy.

use alloy::{
    primitives::{Address, U256, uint},
    sol,
    sol_types::SolCall,
};

use super::{
    FindingKind, Severity, Status,
    section::{Section, Topic},
};
use crate::{
    chain::Tx,
    sim::{Frame, Persona, Receipt, Sim},
    token::{delegate_of, erc20},
};

sol! {
    function implementation() returns (address);
    function facetAddress(bytes4 selector) returns (address);
}

pub(super) const EIP_1967_SLOT: U256 =
    uint!(0x360894a13ba1a3210667c828492db98dca3e2076cc3735a920a3ca505d382bbc_U256);
const ZEPPELIN_SLOT: U256 = uint!(0x7050c9e0f4ca769c69bd3a8ef740bc37934f8e2c036e5a723fd8ee048ed3f8c3_U256);
const ERC_1822_SLOT: U256 = uint!(0xc5f16f0fcc639fa48a6947836d9850f504798523bf8c9a3a87d5876cf622bcf7_U256);

/// Where standard proxies keep their implementation, admin or beacon.
pub(super) const STANDARD_SLOTS: [U256; 6] = [
    EIP_1967_SLOT,
    ZEPPELIN_SLOT,
    ERC_1822_SLOT,
    uint!(0xb53127684a568b3173ae13b9f8a6016e243e63b6e8ee1178d6a717850b5d6103_U256),
    uint!(0xa3f0ad74e5423aebfd80d3ef4346578335a9a72aeaee59ff6cb3582b35133d50_U256),
    uint!(0x10d6a54a4754c8869d6886b5f5d7fbfa5b4522237ea5c60d11bc4e7a1ff9390b_U256),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Eip1967,
    Beacon,
    ZeppelinOs,
    Erc1822,
    Diamond,
    Clone,
    Eip7702,
    Custom,
    Forwarder,
}

/// One step from a contract to the code that does its work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Hop {
    pub(super) kind: Kind,
    pub(super) target: Address,
    /// The slot that names the target, or the contract that does.
    pub(super) slot: Option<U256>,
    pub(super) asked: Option<Address>,
}

impl Hop {
    fn new(kind: Kind, target: Address) -> Self {
        Self { kind, target, slot: None, asked: None }
    }
}

impl Kind {
    pub(super) fn is_replaceable(self) -> bool {
        self != Self::Clone
    }

    fn name(self) -> &'static str {
        match self {
            Self::Eip1967 => "EIP-1967 proxy",
            Self::Beacon => "Beacon proxy",
            Self::ZeppelinOs => "ZeppelinOS proxy",
            Self::Erc1822 => "ERC-1822 proxy",
            Self::Diamond => "EIP-2535 diamond",
            Self::Clone => "Fixed clone",
            Self::Eip7702 => "EIP-7702 account",
            Self::Custom => "Custom proxy",
            Self::Forwarder => "Call forwarder",
        }
    }
}

/// The hops that the token's transfers, approvals and balances take, outermost first.
pub(super) fn hops(sim: &Sim<'_>, token: Address) -> Vec<Hop> {
    let (holder, to) = (sim.persona(Persona::Buyer), sim.persona(Persona::Friend));
    let delegate = delegate_of(&sim.code(token));
    let mut hops: Vec<Hop> = delegate.map(|target| Hop::new(Kind::Eip7702, target)).into_iter().collect();
    let amount = U256::ONE;
    let calls = [
        Tx::call(token, &erc20::transferCall { to, amount }),
        Tx::call(token, &erc20::transferFromCall { from: holder, to, amount }),
        Tx::call(token, &erc20::balanceOfCall { holder }),
    ];
    let receipts = calls.map(|call| sim.preview(holder, &call));
    for receipt in &receipts {
        let mut outer = delegate.unwrap_or(token);
        for frame in receipt.frames.iter().filter(|frame| frame.to == token && frame.code != token) {
            let hop = classify(sim, receipt, outer, frame);
            // A linked library is fixed and takes other arguments; it is part of the code.
            let library = hop.kind == Kind::Clone
                && Some(&frame.input[..]).and_then(selector) != selector(&receipt.frames[0].input);
            if !library && hops.iter().all(|hop| hop.target != frame.code) {
                hops.push(hop);
            }
            outer = frame.code;
        }
    }
    hops.extend(forwarded_to(&receipts[2], token).map(|target| Hop::new(Kind::Forwarder, target)));
    hops
}

fn selector(input: &[u8]) -> Option<&[u8]> {
    input.get(..4)
}

/// Tells how the code at `outer` came by the address that it delegates to in `frame`.
fn classify(sim: &Sim<'_>, receipt: &Receipt, outer: Address, frame: &Frame) -> Hop {
    let (token, target) = (frame.to, frame.code);
    let holds_target = |bytes: &[u8]| bytes.windows(20).any(|window| window == target);
    let stored = receipt
        .reads
        .iter()
        .filter(|((account, _), value)| *account == token && holds_target(&value.to_be_bytes::<32>()));
    let stored: Vec<U256> = stored.map(|&((_, key), _)| key).collect();
    let asked = receipt
        .frames
        .iter()
        .find(|other| other.to != token && other.returned() == Some(target.into_word().into()));
    let is_facet = || {
        let call = facetAddressCall {
            selector: selector(&frame.input).unwrap_or(&[0; 4]).try_into().unwrap_or_default(),
        };
        sim.view(frame.from, token, &call) == Some(target)
    };
    let kind = match asked {
        _ if stored.contains(&EIP_1967_SLOT) => Kind::Eip1967,
        _ if stored.contains(&ZEPPELIN_SLOT) => Kind::ZeppelinOs,
        _ if stored.contains(&ERC_1822_SLOT) => Kind::Erc1822,
        _ if !stored.is_empty() && is_facet() => Kind::Diamond,
        Some(beacon) if beacon.input[..] == implementationCall::SELECTOR => Kind::Beacon,
        // A clone may drop the leading zeros of its target.
        None if stored.is_empty() && contains_trimmed(&sim.code(outer), target) => Kind::Clone,
        _ => Kind::Custom,
    };
    Hop { kind, target, slot: stored.first().copied(), asked: asked.map(|frame| frame.to) }
}

fn contains_trimmed(code: &[u8], address: Address) -> bool {
    let needle = &address[address.iter().take_while(|&&byte| byte == 0).count().min(19)..];
    code.windows(needle.len()).any(|window| window == needle)
}

/// The contract that keeps the balances, if the token only passes the question on.
fn forwarded_to(balance: &Receipt, token: Address) -> Option<Address> {
    let (own, inner) = balance.frames.split_first()?;
    let holder = own.input.get(4..)?;
    let passes_on = |frame: &&Frame| {
        frame.from == token
            && frame.to != token
            && frame.ok
            && frame.input.windows(32).any(|word| word == holder)
    };
    inner.iter().filter(passes_on).find(|frame| frame.output.ends_with(&own.output)).map(|frame| frame.to)
}

pub(super) fn section(hops: &[Hop]) -> Section {
    let replaceable = hops.iter().find(|hop| hop.kind.is_replaceable());
    let mut section = match replaceable {
        Some(_) => {
            let summary = "It is a proxy: its logic lives in another contract, which may be replaceable.";
            Section::new(Topic::Code, Status::Warn, summary).finding(
                FindingKind::Proxy,
                Severity::Caution,
                summary,
            )
        }
        None if hops.is_empty() => {
            Section::new(Topic::Code, Status::Pass, "It runs its own code, and is not a proxy.")
        }
        None => {
            let summary = "It is a clone of a fixed contract, so its logic cannot be replaced.";
            Section::new(Topic::Code, Status::Pass, summary).finding(
                FindingKind::Proxy,
                Severity::Note,
                summary,
            )
        }
    };
    for hop in hops {
        section = section.fact("Kind", hop.kind.name()).account("Runs the code of", hop.target);
    }
    section
}
