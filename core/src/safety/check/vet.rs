//! Runs the checks in order, and reports each as it finishes.

use alloy::primitives::{Address, U256};
use futures::join;

use super::{
    Report, RoundTrip, Size, Status, Verdict, describe, proxy,
    section::{Section, Topic},
    trade::{Refusal, Trader},
    trial::Trial,
    verdict,
};
use crate::{
    amount::Figure,
    chain::{Chain, ChainError, Host, Rpc, Wanted},
    price::{Market, PoolSummary, Survey, ether_usd},
    sim::{Lab, Persona},
    token::{LookupError, Subject, is_b20},
};

/// Sizes a purchase in dollars on a chain that has no price for ETH. No dollar figure is reported then.
const NOMINAL_ETHER_USD: u64 = 3_000;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub size: Size,
    /// The latest block if `None`.
    pub block: Option<u64>,
}

/// Why there is no report at all. Once the token is found, a failure only makes its check unknown.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum VetError {
    #[error(transparent)]
    Chain(#[from] ChainError),
    #[error(transparent)]
    Lookup(#[from] LookupError),
}

impl VetError {
    /// Whether what was asked is at fault, so that asking again cannot help.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Chain(error) => error.is_bad_input(),
            Self::Lookup(_) => true,
        }
    }
}

/// Checks whether a token can be sold again. `progress` gets the report so far, whenever it grows.
pub async fn vet<H: Host>(
    rpc: &Rpc<H>,
    subject: Subject,
    options: Options,
    progress: impl FnMut(&Report),
) -> Result<Report, VetError> {
    let chain = rpc.pin(options.block).await?;
    let mut lab = Lab::new(&chain);
    let survey = chain.settle(|reads| {
        let survey = Survey::read(reads, subject)?;
        let native = reads
            .code(survey.found.token.address)
            .is_some_and(|code| is_b20(survey.found.token.address, &code));
        Ok::<_, LookupError>((survey, native, ether_usd(reads)))
    });
    let (survey, _) = join!(survey, lab.expect(first_state(&chain, subject)));
    let (survey, runs_in_node, ether_usd) = survey??;
    let survey = survey.widen(&chain).await;

    let mut draft = Draft::new(&chain, &survey, progress);
    draft.add([describe::price(&survey.price), describe::pools(&survey)]);
    if runs_in_node {
        let why =
            "No sale was simulated: this is a B20 token, which runs inside Base's node and not in an EVM.";
        return Ok(draft.finish(why));
    }

    let token = &survey.found.token;
    let trader = Trader { wallet: lab.persona(Persona::Buyer), weth: chain.network().weth };
    match trade(&chain, &mut lab, trader, &survey.markets, wei_of(options.size, ether_usd)).await {
        Ok(trial) => {
            let report = &mut draft.report;
            (report.buy_tax_bps, report.sell_tax_bps) = (Some(trial.buy_tax_bps()), trial.sell_tax_bps());
            (report.transfer_tax_bps, report.round_trip) =
                (trial.transfer_tax_bps(), Some(trial.round_trip(token)));
            // A hook's fee is known only from a swap.
            if let Some(RoundTrip { pool: traded, .. }) = &report.round_trip {
                let same = |pool: &&mut PoolSummary| pool.hook.is_some() && pool.id == traded.id;
                report.pools.iter_mut().filter(same).for_each(|pool| pool.fee_bps = traded.fee_bps);
            }
            draft.add([trial.buying(token), trial.sending(), trial.selling(token)]);
        }
        Err(why) => {
            draft.add([Topic::Buy, Topic::Transfer, Topic::Sell].map(|topic| Section::unknown(topic, &why)))
        }
    }

    let hops = lab.settle(&lab.world(), |sim| proxy::hops(&sim, token.address)).await;
    draft.add([hops.map_or_else(|gap| Section::unknown(Topic::Code, &gap), |hops| proxy::section(&hops))]);
    Ok(draft.finish("Capo does not test this yet."))
}

/// What any check will read, fetched while the pools are sought.
fn first_state<H: Host>(chain: &Chain<'_, H>, subject: Subject) -> Wanted {
    let mut wanted = Wanted::default();
    wanted.accounts.extend([chain.network().weth, chain.header().miner, Address::ZERO]);
    if let Subject::Address(token) = subject {
        wanted.accounts.insert(token);
        wanted.slots.extend(proxy::STANDARD_SLOTS.map(|key| (token, key)));
    }
    wanted
}

fn wei_of(size: Size, ether_usd: Option<Figure>) -> U256 {
    let ether = match size {
        Size::Eth(ether) => Some(ether),
        Size::Usd(usd) => usd.checked_div(ether_usd.unwrap_or(NOMINAL_ETHER_USD.into())),
    };
    ether.and_then(|ether| ether.to_units_down(18)).unwrap_or_default()
}

/// The main trial, or why there was none.
async fn trade<H: Host>(
    chain: &Chain<'_, H>,
    lab: &mut Lab<'_, H>,
    trader: Trader,
    markets: &[Market],
    wei: U256,
) -> Result<Trial, String> {
    let reachable: Vec<Market> = markets.iter().filter(|market| market.funding.is_some()).cloned().collect();
    let deepest = reachable.first().ok_or(match markets {
        [] => "No pool was found, so no sale could be tested.",
        _ => "No route leads from ETH to its pools, so no sale could be tested.",
    })?;
    let mut contracts = Wanted::default();
    contracts.accounts.extend([deepest.pool.address, deepest.pool.venue.router(), deepest.pool.token]);
    let stand_in = Trader { wallet: chain.network().multicall, ..trader };
    lab.rehearse(&stand_in.outline(deepest, wei, chain.block().timestamp), contracts).await;
    match lab.settle(&lab.world(), |sim| Trial::run(&sim, trader, &reachable, wei)).await {
        Ok(Ok(trial)) => Ok(trial),
        Ok(Err(Refusal(why))) => Err(format!("It could not be bought, so no sale could be tested: {why}.")),
        Err(gap) => Err(format!("No sale could be tested. {gap}")),
    }
}

struct Draft<F> {
    report: Report,
    progress: F,
}

impl<F: FnMut(&Report)> Draft<F> {
    fn new<H: Host>(chain: &Chain<'_, H>, survey: &Survey, progress: F) -> Self {
        let report = Report {
            complete: false,
            verdict: Verdict::Unknown,
            score: 0,
            headline: String::new(),
            token: survey.found.token.clone(),
            via_pool: survey.found.via_pool.map(|(pool, _)| pool.to_string()),
            chain_id: chain.id(),
            block: chain.block(),
            price: survey.price.clone().ok(),
            buy_tax_bps: None,
            sell_tax_bps: None,
            transfer_tax_bps: None,
            round_trip: None,
            pools: survey.markets.iter().map(Market::summary).collect(),
            findings: Vec::new(),
            checks: Topic::ALL.map(|topic| Section::new(topic, Status::Pending, "").check).into(),
        };
        Self { report, progress }
    }

    fn add(&mut self, sections: impl IntoIterator<Item = Section>) {
        for Section { check, findings } in sections {
            self.report.findings.extend(findings);
            if let Some(slot) = self.report.checks.iter_mut().find(|slot| slot.id == check.id) {
                *slot = check;
            }
        }
        (self.progress)(&self.report);
    }

    /// Concludes, with `why` as the reason for every check that did not run.
    fn finish(mut self, why: &str) -> Report {
        for check in self.report.checks.iter_mut().filter(|check| check.status == Status::Pending) {
            (check.status, check.summary) = (Status::Unknown, why.to_owned());
        }
        verdict::conclude(&mut self.report);
        self.report
    }
}
