//! Turns the routes that were tried into a [`Quote`].

use alloy::primitives::{Address, U256};

use super::{
    Alternative, Cost, Leg, Offer, Order, Quote, RouteHop, Step, StepKind,
    candidate::{Candidate, Strand, Worth},
    fill::Fill,
    funds::balance,
    minimum,
    quote::fee_bps,
    trial::{Trial, Tried},
    warnings::warnings,
};
use crate::{
    amount::{Amount, Figure, share_bps, shortfall_bps},
    chain::{Host, Reads},
    price::{Doubt, Parity, verified_usd},
    text::short_address,
    token::{ETHER, Token},
};

const SIGNIFICANT_DIGITS: u32 = 8;

/// What a quote says of the tokens and the trader, whatever the route.
pub(super) struct Facts {
    pub(super) parity: Result<Parity, Doubt>,
    /// Of the input, the output and ETH.
    usd: [Option<Figure>; 3],
    /// The trader's balance of the input, and of the output.
    pub(super) held: [Option<U256>; 2],
}

pub(super) struct Presenter<'a, H> {
    pub(super) trial: &'a Trial<'a, H>,
    pub(super) order: &'a Order,
    pub(super) worth: Worth,
}

impl<H: Host> Presenter<'_, H> {
    pub(super) fn facts(&self, reads: &Reads<'_>) -> Facts {
        let (sold, bought) = (&self.trial.atlas.token_in, &self.trial.atlas.token_out);
        Facts {
            parity: Parity::read(reads, sold, bought),
            usd: [sold.address, bought.address, ETHER].map(|token| verified_usd(reads, token)),
            held: [sold, bought].map(|token| balance(reads, token.address, self.order.trader?)),
        }
    }

    pub(super) fn legs(&self, reads: &Reads<'_>, route: &Candidate) -> Vec<Leg> {
        let leg = |strand: &Strand| Leg {
            share_bps: share_bps(strand.amount_in, self.trial.amount),
            amount_in: strand.amount_in,
            hops: (strand.hops.iter())
                .map(|hop| RouteHop {
                    venue: hop.venue.name().to_owned(),
                    pool: hop.pool,
                    pool_id: hop.tier.key().map(|key| key.id()),
                    hook: hop.tier.key().and_then(|key| key.hook()),
                    fee_ppm: hop.fee_ppm(reads),
                    token_in: hop.token_in,
                    token_out: hop.token_out,
                    symbol_in: self.symbol(hop.token_in),
                    symbol_out: self.symbol(hop.token_out),
                })
                .collect(),
        };
        route.strands.iter().map(leg).collect()
    }

    /// `losers` are best first.
    pub(super) fn quote(&self, reads: &Reads<'_>, route: &Candidate, fill: &Fill, losers: &[Tried]) -> Quote {
        let (trial, facts, slippage) = (self.trial, self.facts(reads), self.order.slippage);
        let (sold, bought) =
            (trial.atlas.token_in.amount(trial.amount), trial.atlas.token_out.amount(fill.received));
        let legs = self.legs(reads, route);
        let is_wrap = legs.is_empty();
        let parity = facts.parity.as_ref().ok().filter(|_| !is_wrap);
        let oracle = parity
            .and_then(|it| minimum::oracle_check(it, sold.units, bought.units, fee_bps(&legs), slippage));
        let min_out =
            if is_wrap { sold.units } else { minimum::min_out(bought.units, slippage, oracle.as_ref()) };
        let [usd_in, usd_out, usd_cost] = [(&sold, 0), (&bought, 1), (&Amount::ether(fill.bill.cost.wei), 2)]
            .map(|(amount, index)| {
                Some((amount.figure() * facts.usd[index]?).significant(SIGNIFICANT_DIGITS))
            });

        let mut quote = Quote {
            token_in: trial.atlas.token_in.clone(),
            token_out: trial.atlas.token_out.clone(),
            amount_in: sold.units,
            amount_out: bought.units,
            min_out,
            slippage,
            rate: bought
                .figure()
                .checked_div(sold.figure())
                .unwrap_or(Figure::ZERO)
                .significant(SIGNIFICANT_DIGITS),
            usd_in,
            usd_out,
            route: legs,
            price_impact_bps: fill.impact_bps,
            tax_bps: fill.spent.map(|_| shortfall_bps(fill.received, route.amount_out())),
            cost: Cost { usd: usd_cost, ..fill.bill.cost.clone() },
            oracle,
            alternatives: losers.iter().map(|loser| self.alternative(reads, loser, fill)).collect(),
            simulated: fill.spent.is_some(),
            warnings: Vec::new(),
            offer: self
                .order
                .trader
                .filter(|_| min_out <= fill.received)
                .map(|_| self.offer(route, fill, min_out, facts.held[1].unwrap_or_default())),
            chain_id: trial.chain.id(),
            block: reads.block,
        };
        quote.warnings = warnings(&quote, &facts, fill, self.worth);
        quote
    }

    fn offer(&self, route: &Candidate, fill: &Fill, min_out: U256, held: U256) -> Offer {
        let trial = self.trial;
        let (token_in, token_out) = (trial.atlas.token_in.clone(), trial.atlas.token_out.clone());
        let limits = minimum::limits(trial.chain.network(), trial.atlas, route, fill, min_out, held);
        let swap = Step {
            kind: StepKind::Swap,
            summary: format!(
                "Swap {} for at least {}",
                token_in.amount(trial.amount),
                token_out.amount(min_out).at_least()
            ),
            tx: trial.swap(route, limits, trial.trader),
            gas_limit: fill.bill.gas_limit,
        };
        Offer {
            chain_id: trial.chain.id(),
            trader: trial.trader,
            token_in,
            token_out,
            amount_in: trial.amount,
            min_out,
            deadline: trial.deadline(),
            fees: trial.fees,
            steps: fill.bill.approvals.iter().cloned().chain([swap]).collect(),
        }
    }

    fn alternative(&self, reads: &Reads<'_>, loser: &Tried, winner: &Fill) -> Alternative {
        let reason = match &loser.result {
            Ok(fill) if fill.received < winner.received => {
                format!("pays {} less", self.trial.atlas.token_out.amount(winner.received - fill.received))
            }
            Ok(fill) if fill.bill.cost.wei > winner.bill.cost.wei => "costs more in gas than it gains".into(),
            Ok(_) => "pays the same".into(),
            Err(failure) => failure.to_string(),
        };
        let fill = loser.result.as_ref().ok();
        let (amount_out, gas) = (fill.map(|fill| fill.received), fill.map(|fill| fill.bill.cost.gas));
        Alternative { route: self.legs(reads, &loser.route), amount_out, gas, reason }
    }

    fn symbol(&self, address: Address) -> String {
        let (atlas, ether) = (self.trial.atlas, Token::ether());
        let mut read = [&ether, &atlas.token_in, &atlas.token_out].into_iter().chain(&atlas.bases);
        let listed = self.trial.chain.network().known(address).map(|known| &known.symbol);
        let symbol = listed.or_else(|| Some(&read.find(|token| token.address == address)?.symbol));
        symbol.cloned().unwrap_or_else(|| short_address(address))
    }
}
