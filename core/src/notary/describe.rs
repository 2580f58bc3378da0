//! An attestation's parts in words, for the page, the terminal and Scribe. All of it is plain text, and may
//! quote a token's symbol.

use alloy::primitives::{Address, B256, U256};

use super::{Attestation, Difference, DifferenceKind, Fill, Hop, Oracle, PoolStanding, Sandwich, Witness};
use crate::{
    amount::{Amount, Figure},
    text::{count, grouped, list, percent, short_address},
    token::Token,
};

impl Attestation {
    pub fn token(&self, address: Address) -> Option<&Token> {
        self.tokens.iter().find(|token| token.address == address)
    }

    pub fn standing(&self, pool: Address, id: Option<B256>) -> Option<&PoolStanding> {
        self.pools.iter().find(|standing| (standing.pool, standing.pool_id) == (pool, id))
    }

    /// Anyone can copy a symbol, so that of a token that Capo does not know comes with its address.
    pub fn symbol(&self, address: Address) -> String {
        match self.token(address) {
            Some(token) if token.known => token.symbol.clone(),
            Some(token) => format!("{} ({})", token.symbol, short_address(address)),
            None => short_address(address),
        }
    }

    /// `1,234.57 USDC`, or base units if the token's decimals could not be read.
    pub fn amount(&self, token: Option<Address>, units: U256) -> String {
        match (token, token.and_then(|token| self.figure(token, units))) {
            (Some(token), Some(figure)) => format!("{} {}", figure.brief(), self.symbol(token)),
            (Some(token), None) => format!("{} units of {}", grouped(&units.to_string()), self.symbol(token)),
            (None, _) => format!("{} units of an unnamed token", grouped(&units.to_string())),
        }
    }

    pub fn describe_paid(&self, fill: &Fill) -> String {
        self.side(fill.token_in, fill.amount_in, fill.seen_in)
    }

    pub fn describe_received(&self, fill: &Fill) -> String {
        self.side(fill.token_out, fill.amount_out, fill.seen_out)
    }

    /// `0x7264…b3f1 paid 100 USDC for 0.0333 WETH.`
    pub fn describe_fill(&self, fill: &Fill) -> String {
        let other = fill.recipient.filter(|&recipient| recipient != fill.trader);
        let sent = other.map(|other| format!(", sent to {}", short_address(other))).unwrap_or_default();
        let (paid, received) = (self.describe_paid(fill), self.describe_received(fill));
        format!("{} paid {paid} for {received}{sent}.", short_address(fill.trader))
    }

    /// Whole tokens received for each one paid. An amount that the chain does not show counts as seen.
    pub fn rate(&self, fill: &Fill) -> Option<Figure> {
        if fill.shared && fill.amount_in.zip(fill.amount_out).is_none() {
            return None;
        }
        let received = self.figure(fill.token_out, fill.amount_out.or(fill.seen_out)?)?;
        received.checked_div(self.figure(fill.token_in, fill.traded()?)?)
    }

    /// How far the rate lies above (positive) or below Chainlink's.
    pub fn deviation_bps(&self, fill: &Fill) -> Option<i64> {
        let Oracle::Scored(score) = &fill.oracle else { return None };
        self.rate(fill)?.deviation_bps(score.usd_in.checked_div(score.usd_out)?)
    }

    /// `1 WETH = 2,991 USDC, 0.3% worse than Chainlink`, with the dearer token first.
    pub fn describe_rate(&self, fill: &Fill) -> Option<String> {
        let rate = self.rate(fill)?;
        let (one, many, rate) = match Figure::ONE.checked_div(rate).filter(|_| rate < Figure::ONE) {
            Some(inverse) => (fill.token_out, fill.token_in, inverse),
            None => (fill.token_in, fill.token_out, rate),
        };
        let scored = self.deviation_bps(fill).map(|bps| format!(", {}", against_chainlink(bps)));
        let (one, many) = (self.symbol(one), self.symbol(many));
        Some(format!("1 {one} = {} {many}{}", rate.brief(), scored.unwrap_or_default()))
    }

    /// `2 witnesses: the tokens' Transfer logs and the pools' Swap events`
    pub fn describe_witnesses(&self, fill: &Fill) -> String {
        let name = |witness: &Witness| match witness {
            Witness::TransferLogs => "the tokens' Transfer logs",
            Witness::SwapEvents => "the pools' Swap events",
            Witness::EtherBalance => "the trader's ETH balance",
        };
        let names: Vec<_> = fill.witnesses.iter().map(name).collect();
        format!("{} witness{}: {}", names.len(), if names.len() == 1 { "" } else { "es" }, list(&names))
    }

    /// `Uniswap V3 pool 0xd0b5…f224: 0.1 WETH for 299.85 USDC`
    pub fn describe_hop(&self, hop: &Hop) -> String {
        let place = match hop.has_event {
            true => self.pool_name(hop.pool, hop.pool_id),
            false => format!("{}, with no Swap event that Capo reads", short_address(hop.pool)),
        };
        let (paid, got) =
            (self.amount(hop.token_in, hop.amount_in), self.amount(hop.token_out, hop.amount_out));
        format!("{place}: {paid} for {got}")
    }

    pub fn describe_difference(&self, difference: &Difference) -> String {
        let share = match difference.share_bps {
            0 => "under 0.01%".into(),
            bps => percent(bps),
        };
        let amount = format!("{} ({share})", self.amount(difference.token, difference.amount));
        let account = difference.account.map_or_else(|| "an account that no log names".into(), short_address);
        match difference.kind {
            DifferenceKind::Tax => format!("The token took {amount} as a tax, to {account}."),
            DifferenceKind::Fee => format!("{amount} went to {account} as a fee."),
            DifferenceKind::TaxOrFee => {
                format!("{amount} went to {account}, as a token's tax or an app's fee.")
            }
            DifferenceKind::PoolFee => format!("Pool {account} set aside {amount} as its own fee."),
            DifferenceKind::Gas => format!("{amount} went to paymaster {account} for gas."),
            DifferenceKind::Kept => format!("{account} kept {amount} on the way."),
            DifferenceKind::Supplied => format!("{account} added {amount} of its own."),
            DifferenceKind::Untraded => format!("{amount} was sent but not traded: a refund or a fee."),
            DifferenceKind::Hook => {
                format!("A V4 pool's event and its transfers differ by {amount}, as when a hook takes a fee.")
            }
            DifferenceKind::Unlogged => {
                format!(
                    "Pool {account} and the token's logs differ by {amount}, as when a token taxes or reflects without logging it."
                )
            }
            DifferenceKind::Rounding => format!("{amount} was lost to the token's rounding."),
            DifferenceKind::Unexplained => {
                format!(
                    "{amount} is unexplained: what {account} took and gave is not what the logs account for."
                )
            }
        }
    }

    pub fn describe_sandwich(&self, sandwich: &Sandwich) -> String {
        let (attacker, pool) =
            (short_address(sandwich.attacker), self.pool_name(sandwich.pool, sandwich.pool_id));
        let others = match sandwich.victims.saturating_sub(1) {
            0 => String::new(),
            others => format!(" and {}", count(others.into(), "other")),
        };
        let gain = match sandwich.gain {
            Some(gain) => format!("gaining {} before gas", self.amount(sandwich.token, gain)),
            None => "at a loss".into(),
        };
        let loss =
            sandwich.loss_bps.map(|bps| format!(" The pool paid this swap {} less for it.", percent(bps)));
        format!(
            "{attacker} traded ahead of this swap{others} in {pool}, and back again after, {gain}.{} That is the \
             pattern of a sandwich, though not proof of intent.",
            loss.unwrap_or_default()
        )
    }

    /// What was searched, as the object of a sentence: `blocks 7 to 11`. `None` if nothing was.
    pub fn describe_scan(&self) -> Option<String> {
        let whole = match self.scan.blocks[..] {
            [] => None,
            [only] => Some(format!("block {only}")),
            [first, .., last] if last.abs_diff(first) == self.scan.blocks.len() as u64 - 1 => {
                Some(format!("blocks {first} to {last}"))
            }
            ref blocks => {
                Some(format!("blocks {}", list(&blocks.iter().map(u64::to_string).collect::<Vec<_>>())))
            }
        };
        let own = self.transaction.block_number;
        let part =
            self.scan.partial.map(|(first, last)| format!("transactions {first} to {last} of block {own}"));
        let parts: Vec<String> = part.into_iter().chain(whole).collect();
        (!parts.is_empty()).then(|| list(&parts))
    }

    pub fn describe_cost(&self) -> String {
        let priced = |wei: U256| {
            let ether = Amount::ether(wei);
            let usd = self.cost.ether_usd.map(|usd| format!(" ({})", (ether.figure() * usd).dollars()));
            format!("{ether}{}", usd.unwrap_or_default())
        };
        let sender = short_address(self.transaction.sender);
        match (self.cost.total, self.cost.execution, self.cost.l1_fee) {
            (Some(U256::ZERO), ..) => "No gas was paid on this chain.".into(),
            (Some(total), _, Some(l1_fee)) => {
                format!(
                    "{sender} paid {} for gas, of which {} was the L1 fee.",
                    priced(total),
                    Amount::ether(l1_fee)
                )
            }
            (_, Some(execution), _) => {
                format!(
                    "{sender} paid {} for gas, plus any L1 fee: the receipt states none.",
                    priced(execution)
                )
            }
            _ => "The receipt does not say what gas cost.".into(),
        }
    }

    pub(super) fn pool_name(&self, pool: Address, id: Option<B256>) -> String {
        let name = id.map_or_else(|| short_address(pool), |id| format!("{id:#}"));
        match self.standing(pool, id).and_then(|standing| standing.venue.as_ref()) {
            Some(venue) => format!("{venue} pool {name}"),
            None => format!("unverified pool {name}"),
        }
    }

    fn side(&self, token: Address, shown: Option<U256>, seen: Option<U256>) -> String {
        match (shown, seen) {
            (Some(units), _) => self.amount(Some(token), units),
            (None, Some(units)) => format!("about {}", self.amount(Some(token), units)),
            (None, None) => format!("an unknown amount of {}", self.symbol(token)),
        }
    }

    fn figure(&self, token: Address, units: U256) -> Option<Figure> {
        Some(Figure::from_units(units, self.token(token)?.decimals))
    }
}

impl Fill {
    /// What was paid for the output. Gas is not, and ETH that was not traded may have come back.
    fn traded(&self) -> Option<U256> {
        let apart = self.differences.iter().filter(|difference| {
            matches!(difference.kind, DifferenceKind::Gas | DifferenceKind::Untraded)
                && difference.token == Some(self.token_in)
        });
        Some(apart.fold(self.amount_in.or(self.seen_in)?, |paid, part| paid.saturating_sub(part.amount)))
    }
}

pub(super) fn against_chainlink(bps: i64) -> String {
    let distance = percent(u32::try_from(bps.unsigned_abs()).unwrap_or(u32::MAX));
    match bps {
        0 => "level with Chainlink".into(),
        1.. => format!("{distance} better than Chainlink"),
        _ => format!("{distance} worse than Chainlink"),
    }
}
