//! Runs the checks, side by side where they can, and reports each as it finishes.

use alloy::primitives::{Address, U256};
use futures::{
    FutureExt,
    future::{LocalBoxFuture, OptionFuture},
    join,
};

use super::{
    Report, Size,
    context::Context,
    describe,
    draft::Draft,
    history::History,
    identity,
    liquidity::Deposits,
    proxy::{self, Hop},
    section::{Section, Topic},
    trade::{Refusal, Trader},
    trial::Trial,
    verdict::NO_LOGS,
};
use crate::{
    amount::Figure,
    chain::{Chain, ChainError, Host, Rpc, Wanted},
    lean::join_all,
    price::{Market, Survey, ether_usd},
    sim::{Lab, Persona, World},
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

/// Checks whether a token can be sold again, and who can stop that. `progress` gets the report so far,
/// whenever it grows. Dropping the future cancels the check.
pub async fn vet<H: Host>(
    rpc: &Rpc<H>,
    subject: Subject,
    options: Options,
    mut progress: impl FnMut(&Report),
) -> Result<Report, VetError> {
    let chain = rpc.pin(options.block).await?;
    let lab = Lab::new(&chain);
    let survey = chain.settle(|reads| {
        let survey = Survey::read(reads, subject)?;
        let address = survey.found.token.address;
        let runs_in_node = reads.code(address).is_some_and(|code| is_b20(address, &code));
        Ok::<_, LookupError>((survey, runs_in_node, ether_usd(reads)))
    });
    let (survey, _) = join!(survey, lab.expect(first_state(&chain, subject)));
    let (survey, runs_in_node, ether_usd) = survey??;
    let survey = survey.widen(&chain).await;

    let token = &survey.found.token;
    let draft = Draft::new(&chain, &survey, options.size, &mut progress);
    draft.add([
        identity::section(token, chain.network()),
        describe::price(&survey.price),
        describe::pools(&survey),
    ]);
    let trader = Trader { wallet: lab.persona(Persona::Buyer), weth: chain.network().weth };
    let context = Context { chain: &chain, lab: &lab, token, markets: &survey.markets, trader };
    let wei = wei_of(options.size, ether_usd);
    let examination = match runs_in_node {
        true => context.examine_b20(&draft, wei).boxed_local(),
        false => context.examine(&draft, wei).boxed_local(),
    };
    examination.await;
    Ok(draft.finish())
}

impl<H: Host> Context<'_, H> {
    async fn examine(&self, draft: &Draft<'_>, wei: U256) {
        // A listed token has far too many logs to read.
        let reads_logs = !self.token.known;
        let history = OptionFuture::from(reads_logs.then(|| History::read(self.chain, self.token.address)));
        let deepest = self.markets.first();
        let deposits = deepest.filter(|_| reads_logs).map(|market| Deposits::read(self.chain, &market.pool));
        let now = async {
            let trial = self.trade(draft, wei).await;
            (self.code(draft).await, trial)
        };
        let ((hops, trial), history, deposits) = join!(now, history, OptionFuture::from(deposits));
        draft.set_lacks_logs(matches!(history, Some(Err(_))));
        let position = trial.as_ref().map(|trial| trial.sellable.as_ref().unwrap_or(&trial.position));
        let sellable = trial.as_ref().and_then(|trial| trial.sellable.as_ref());
        let known_history = history.as_ref().and_then(|history| history.as_ref().ok());

        let no_sale = "There was no sale to compare with.";
        let conditions = async {
            let Some(position) = sellable else { return draft.skip(&[Topic::Later, Topic::Others], no_sale) };
            join!(async { draft.add([self.later(position).await]) }, async {
                draft.add([self.others(position).await])
            });
        };
        let powers = async {
            let holding = position.map(|position| (position, sellable.is_some()));
            draft.add([self.powers(holding, &hops, known_history).await]);
        };
        let listed = "Not read for a token on Capo's list, whose logs are too many.";
        let liquidity = async {
            let suspects = known_history.map_or(&[][..], |history| &history.suspects);
            draft.add([match deepest.zip(deposits.as_ref()) {
                Some((market, deposits)) => self.liquidity(market, position, deposits, suspects).await,
                None => Section::unknown(Topic::Liquidity, &deepest.map_or("There is no pool.", |_| listed)),
            }]);
        };
        let holders = async {
            draft.add([match (&history, sellable) {
                (None, _) => Section::unknown(Topic::Holders, &listed),
                (Some(Err(error)), _) => Section::unknown(Topic::Holders, &format!("{NO_LOGS} {error}")),
                (Some(Ok(history)), Some(position)) => self.holders(position, history).await,
                (Some(Ok(_)), None) => Section::unknown(Topic::Holders, &no_sale),
            }]);
        };
        // Boxed, or they compile into one vast function, which compresses badly.
        let checks: [LocalBoxFuture<'_, ()>; 4] =
            [Box::pin(conditions), Box::pin(powers), Box::pin(liquidity), Box::pin(holders)];
        join_all(checks).await;
    }

    async fn trade(&self, draft: &Draft<'_>, wei: U256) -> Option<Trial> {
        let trial = self
            .try_trade(wei)
            .await
            .map_err(|why| draft.skip(&[Topic::Buy, Topic::Transfer, Topic::Sell], &why))
            .ok()?;
        self.report_figures(draft, &trial);
        draft.add([trial.buying(self.token), trial.sending(), trial.selling(self.token)]);
        Some(trial)
    }

    pub(super) fn report_figures(&self, draft: &Draft<'_>, trial: &Trial) {
        draft.edit(|report| {
            (report.buy_tax_bps, report.sell_tax_bps) = (Some(trial.buy_tax_bps()), trial.sell_tax_bps());
            report.transfer_tax_bps = trial.transfer_tax_bps();
            let trip = report.round_trip.insert(trial.round_trip(self.token));
            // A hook's fee is known only from a swap.
            let traded =
                report.pools.iter_mut().filter(|pool| pool.hook.is_some() && pool.id == trip.pool.id);
            traded.for_each(|pool| pool.fee_bps = trip.pool.fee_bps);
        });
    }

    /// The main trial, or why there was none.
    async fn try_trade(&self, wei: U256) -> Result<Trial, String> {
        let reachable: Vec<Market> = self.reachable().cloned().collect();
        let deepest = self.deepest_reachable()?;
        let mut contracts = Wanted::default();
        contracts.accounts.extend([deepest.pool.address, deepest.pool.venue.router(), deepest.pool.token]);
        let stand_in = Trader { wallet: self.chain.network().multicall, ..self.trader };
        self.lab.rehearse(&stand_in.outline(deepest, wei, self.chain.block().timestamp), contracts).await;
        match self.lab.settle(&World::default(), |sim| Trial::run(&sim, self.trader, &reachable, wei)).await {
            Ok(Ok(trial)) => Ok(trial),
            Ok(Err(Refusal(why))) => {
                Err(format!("It could not be bought, so no sale could be tested: {why}."))
            }
            Err(gap) => Err(format!("No sale could be tested. {gap}")),
        }
    }

    async fn code(&self, draft: &Draft<'_>) -> Vec<Hop> {
        let hops = self.lab.settle(&World::default(), |sim| proxy::hops(&sim, self.token.address)).await;
        draft.add([hops
            .as_ref()
            .map_or_else(|gap| Section::unknown(Topic::Code, gap), |hops| proxy::section(hops))]);
        hops.unwrap_or_default()
    }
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
