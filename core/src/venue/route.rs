//! Trades through several pools: what each would pay, and which router can string them together.

use alloy::{
    primitives::{Address, U256, keccak256, uint},
    sol_types::{Revert, SolError},
};

use super::{Listing, Tier, Venue, uniswap_v4};
use crate::{
    chain::{Answer, Probe, Reads, Tx},
    network::Network,
    token::ETHER,
};

/// Where a concentrated pool's price stops when its liquidity ends before the input does.
const PRICE_LIMITS: [U256; 2] =
    [uint!(4295128740_U256), uint!(1461446703485210103287273052203988822378723970341_U256)];

/// How routers say that a minimum was not met: in words, or with an error.
const TOO_LITTLE_WORDS: [&str; 2] = ["Too little received", "INSUFFICIENT_OUTPUT_AMOUNT"];
const TOO_LITTLE_ERRORS: [&str; 7] = [
    "V2TooLittleReceived()",
    "V3TooLittleReceived()",
    "V4TooLittleReceived(uint256,uint256)",
    "BalanceTooLow()",
    "InsufficientOutputAmount()",
    "TooLittleReceived(uint256,uint256)",
    "InsufficientBalance(address)",
];

/// A pool, in one direction. On V4, either token may be [`ETHER`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hop {
    pub pool: Address,
    pub tier: Tier,
    pub token_in: Address,
    pub token_out: Address,
    pub venue: Venue,
}

/// One transaction. Its paths share no pool.
#[derive(Clone, Debug)]
pub struct Trade<'a> {
    /// Either may be [`ETHER`], whatever the pools trade.
    pub token_in: Address,
    pub token_out: Address,
    pub paths: Vec<Path<'a>>,
    pub recipient: Address,
    /// What the recipient must hold at the end, for the routers that can check it.
    pub least_balance: Option<U256>,
    pub deadline: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Path<'a> {
    pub hops: &'a [Hop],
    pub amount_in: U256,
    /// Held against what the last pool reports if it is concentrated, and otherwise against what arrives.
    pub min_out: U256,
}

/// Apart from [`super::Protocol`], so that the token check's download does not carry it.
pub(super) trait Routing {
    /// Asks what `hop` pays for [`crate::chain::CARRIED`]. `None` without a quoter.
    fn quote(&self, hop: &Hop, gas: u64) -> Option<Probe>;

    fn trade(&self, trade: &Trade<'_>) -> Tx;

    /// Whether its router takes several paths at once from this token.
    fn splits(&self, _token_in: Address) -> bool {
        true
    }

    /// The factories of other venues whose pools its router trades too.
    fn reaches(&self) -> &[Address] {
        &[]
    }
}

impl Venue {
    fn routing(&self) -> &dyn Routing {
        match self {
            Self::UniswapV2(venue) => venue,
            Self::UniswapV3(venue) => venue,
            Self::UniswapV4(venue) => venue,
            Self::Aerodrome(venue) => venue,
            Self::Slipstream(venue) => venue,
            Self::Aero(venue) => venue,
        }
    }

    /// The call to this venue's router.
    pub fn trade(&self, trade: &Trade<'_>) -> Tx {
        let amounts = trade.paths.iter().map(|path| path.amount_in).filter(|_| trade.token_in == ETHER);
        self.routing().trade(trade).paying(amounts.sum())
    }

    pub(crate) fn splits(&self, token_in: Address) -> bool {
        self.routing().splits(token_in)
    }

    /// Whether its router honours [`Trade::least_balance`].
    pub(crate) fn checks_balance(&self) -> bool {
        matches!(self, Self::UniswapV4(_) | Self::Aero(_))
    }

    /// The venue whose router can combine this one's pools with the most others.
    pub(crate) fn family<'a>(&'a self, network: &'a Network) -> &'a Self {
        let factory = match self {
            Self::UniswapV2(venue) => venue.factory,
            Self::UniswapV3(venue) => venue.factory,
            Self::Slipstream(venue) => venue.factory,
            Self::UniswapV4(_) | Self::Aerodrome(_) | Self::Aero(_) => return self,
        };
        network.venues.iter().find(|venue| venue.routing().reaches().contains(&factory)).unwrap_or(self)
    }

    /// The pools that it may have for two tokens, each with a call that answers zero if it does not.
    pub(crate) fn possible_pools(&self, reads: &Reads<'_>, a: Address, b: Address) -> Vec<(Tier, Tx)> {
        match self.as_v4() {
            Some(venue) => venue.usual_pools(a, b),
            None if [a, b].contains(&ETHER) => Vec::new(),
            None => self.protocol().lookups(reads, a, b),
        }
    }
}

/// The venue whose router takes `paths`, all of one family. A venue's own needs the fewest approvals.
pub fn router_for<'a>(network: &'a Network, paths: &[&'a [Hop]]) -> Option<&'a Venue> {
    let Hop { venue: own, token_in, .. } = paths.first()?.first()?;
    let is_enough = paths.iter().copied().flatten().all(|hop| hop.venue == *own)
        && (paths.len() == 1 || own.splits(*token_in));
    Some(if is_enough { own } else { own.family(network) })
}

/// Whether a router reverted with `output` because the swap would have given too little.
pub(crate) fn is_below_minimum(output: &[u8]) -> bool {
    match Revert::abi_decode(output) {
        Ok(revert) => TOO_LITTLE_WORDS.iter().any(|words| revert.reason.contains(words)),
        // The Universal Router wraps some errors in another.
        Err(_) => TOO_LITTLE_ERRORS
            .iter()
            .any(|error| output.chunks(4).any(|chunk| *chunk == keccak256(error)[..4])),
    }
}

impl Hop {
    pub fn reversed(&self) -> Self {
        Self { token_in: self.token_out, token_out: self.token_in, ..self.clone() }
    }

    pub fn same_pool(&self, other: &Self) -> bool {
        (self.pool, self.tier) == (other.pool, other.tier)
    }

    pub fn is_concentrated(&self) -> bool {
        !matches!(self.tier, Tier::Volatile | Tier::Stable)
    }

    /// Whether the pool refuses a payment that a tax has made smaller.
    pub(crate) fn wants_whole_input(&self) -> bool {
        matches!(self.tier, Tier::Fee(_) | Tier::Spacing(_))
    }

    /// Whether its fee can depend on the transaction's priority fee.
    pub(crate) fn taxes_tips(&self, network: &Network) -> bool {
        matches!(self.venue.family(network), Venue::Aero(_))
    }

    pub(crate) fn quote(&self, gas: u64) -> Option<Probe> {
        self.venue.routing().quote(self, gas)
    }

    pub(crate) fn has_quoter(&self) -> bool {
        self.quote(0).is_some()
    }

    /// The output in a quoter's answer, unless it covers only a part of the input.
    pub(crate) fn filled(answer: Answer) -> Option<U256> {
        (!PRICE_LIMITS.contains(&answer.next)).then_some(answer.word)
    }

    /// In millionths; `None` where a hook sets it.
    pub(crate) fn fee_ppm(&self, reads: &Reads<'_>) -> Option<u32> {
        match self.tier {
            Tier::Fee(fee) => Some(fee),
            Tier::Key(key) => Some(key.fee.to()).filter(|&fee| fee != uniswap_v4::DYNAMIC_FEE),
            tier => {
                let listing =
                    Listing { address: self.pool, tier, token: self.token_in, base: self.token_out };
                Some(self.venue.protocol().state(reads, &listing)?.0)
            }
        }
    }
}

/// The tokens that `hops` pass through, in order.
pub(super) fn tokens(hops: &[Hop]) -> Vec<Address> {
    hops.first().map(|hop| hop.token_in).into_iter().chain(hops.iter().map(|hop| hop.token_out)).collect()
}
