//! `safety`: is this trade sound right now?

mod checks;

use alloy::primitives::Address;
use futures::try_join;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{AdvisorError, Desk, Explain, Fact, Section, Sheet, Stance, argument};
use crate::{
    amount::{Amount, Figure},
    chain::{BlockRef, Chain, Host, Reads},
    price::{Survey, ether_usd, verified_usd},
    safety::Status,
    swap::{Order, Purchase, Quote, Quoter, Slippage, units_of},
    token::{Asset, Subject, Token},
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// How much to sell, in whole tokens or in dollars, such as 0.5 or $50
    pub amount: String,
    /// The token to sell: ETH, a listed symbol, an address or a link
    pub from: String,
    /// The token to buy
    pub to: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Soundness {
    pub verdict: Signal,
    pub reasons: Vec<Reason>,
    pub token_in: Token,
    pub token_out: Token,
    /// `null` if no swap works.
    pub trade: Option<Trade>,
    pub chain_id: u64,
    pub block: BlockRef,
    /// The symbols that its tokens, and those in the token check, chose.
    #[serde(skip)]
    hostile: Vec<String>,
}

/// It is `no-go` if any reason has the status `fail`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "TradeVerdict")]
pub enum Signal {
    Go,
    NoGo,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Reason {
    /// One of `sequencer`, `feed`, `route`, `divergence`, `impact`, `tax`, `gas` and `token`.
    pub id: &'static str,
    pub status: Status,
    pub summary: String,
    pub source: String,
}

/// From the quote that `capo quote` would give at this block.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Trade {
    pub paid: Amount,
    pub received: Amount,
    /// Whether the swap was run. If not, `received` ignores taxes.
    pub simulated: bool,
    /// The size of the trade.
    pub usd: Option<Figure>,
    /// `null` unless a healthy feed prices what is received.
    pub received_usd: Option<Figure>,
    pub gas_usd: Option<Figure>,
    pub price_impact_bps: Option<u32>,
    /// How much more (positive) or less than Chainlink's rate the pools pay, apart from fees and impact.
    pub divergence_bps: Option<i64>,
}

pub async fn answer(desk: &impl Desk, input: &Input) -> Result<Soundness, AdvisorError> {
    let network = desk.rpc().network();
    let order = Order {
        amount: argument("amount", input.amount.parse())?,
        from: argument("from", Asset::parse(&input.from, network))?,
        to: argument("to", Asset::parse(&input.to, network))?,
        trader: None,
        slippage: Slippage::default(),
    };
    let chain = desk.rpc().pin(None).await?;
    let checking = async |side: usize| {
        let Some(purchase) = chain.settle(|reads| unlisted(reads, &order)[side]).await? else {
            return Ok(None);
        };
        let report = desk.vet_purchase(purchase, chain.block()).await;
        Ok(Some((purchase, report)))
    };
    let (mut soundness, sold, bought) =
        try_join!(Soundness::of_market(&chain, &order), checking(0), checking(1))?;
    if soundness.trade.is_some() {
        let reports = [&sold, &bought].into_iter().flatten().flat_map(|(_, report)| report);
        soundness.hostile.extend(reports.flat_map(|report| report.sheet().hostile));
        soundness.reasons.extend(sold.and_then(|(_, report)| checks::sold_token(&report.ok()?)));
        soundness.reasons.extend(bought.map(|(purchase, report)| checks::bought_token(purchase, &report)));
        soundness.verdict = Signal::of(&soundness.reasons);
    }
    Ok(soundness)
}

/// What to check of the token sold and of the one bought. It is sized without the quote, to run beside that.
fn unlisted(reads: &Reads<'_>, order: &Order) -> [Option<Purchase>; 2] {
    let tokens = [order.from, order.to].map(|asset| asset.look_up(reads).ok().map(|found| found.token));
    let verified = order.from.address().and_then(|token| verified_usd(reads, token));
    let usd = tokens[0].as_ref().and_then(|sold| {
        let amount = sold.amount(units_of(&order.amount, reads.network, sold, verified).ok()?);
        Some(amount.figure() * verified.or_else(|| price(reads, sold.address))?)
    });
    tokens.map(|token| Purchase::of(&token.filter(|token| !token.known)?, usd, reads.network))
}

/// Verified or not.
fn price(reads: &Reads<'_>, token: Address) -> Option<Figure> {
    Some(Survey::read(reads, Subject::Address(reads.network.wrapped(token))).ok()?.price.ok()?.usd)
}

impl Signal {
    fn of(reasons: &[Reason]) -> Self {
        if reasons.iter().any(|reason| reason.status == Status::Fail) { Self::NoGo } else { Self::Go }
    }
}

impl Soundness {
    /// All but the token check.
    pub(super) async fn of_market(chain: &Chain<'_, impl Host>, order: &Order) -> Result<Self, AdvisorError> {
        let quoting = async {
            match Quoter::quote_at(chain, order).await {
                Err(error) if !error.is_for_want_of_a_route() => Err(AdvisorError::from(error)),
                quote => Ok(quote),
            }
        };
        let read = |reads: &Reads<'_>| {
            let [sold, bought] =
                [order.from, order.to].map(|asset| asset.look_up(reads).map(|found| found.token));
            let (sequencer, tokens) = (checks::sequencer(reads), [sold?, bought?]);
            let feeds = tokens.iter().map(|token| checks::feed(reads, token));
            Ok::<_, AdvisorError>(([sequencer].into_iter().chain(feeds).collect::<Vec<_>>(), tokens))
        };
        let (quote, (mut reasons, [token_in, token_out])) =
            try_join!(quoting, async { chain.settle(read).await? })?;
        reasons.dedup();

        let hostile = [token_in.own_words(), token_out.own_words()].concat();
        let trade = match &quote {
            Ok(quote) => {
                let trade = Trade::of(chain, quote).await?;
                reasons.extend(checks::of_quote(quote, &trade));
                Some(trade)
            }
            Err(error) => {
                reasons.push(checks::no_route(error));
                None
            }
        };
        let verdict = Signal::of(&reasons);
        Ok(Self {
            verdict,
            reasons,
            token_in,
            token_out,
            trade,
            chain_id: chain.id(),
            block: chain.block(),
            hostile,
        })
    }

    /// Its reasons of one status, as sentences.
    pub(super) fn told(&self, status: Status) -> String {
        let reasons = self.reasons.iter().filter(|reason| reason.status == status);
        reasons.map(|reason| reason.summary.as_str()).collect::<Vec<_>>().join(" ")
    }
}

impl Trade {
    /// Where no feed values the trade or its gas, pools do.
    async fn of(chain: &Chain<'_, impl Host>, quote: &Quote) -> Result<Self, AdvisorError> {
        let (paid, received) =
            (quote.token_in.amount(quote.amount_in), quote.token_out.amount(quote.amount_out));
        let value = |reads: &Reads<'_>, amount: &Amount| {
            Some((amount.figure() * price(reads, amount.token)?).significant(8))
        };
        let read = |reads: &Reads<'_>| {
            let usd =
                quote.usd_in.or(quote.usd_out).or_else(|| value(reads, &paid).or(value(reads, &received)));
            let gas = Amount::ether(quote.cost.wei).figure();
            (usd, quote.cost.usd.or_else(|| Some((gas * ether_usd(reads)?).significant(8))))
        };
        let (usd, gas_usd) = chain.settle(read).await?;
        Ok(Self {
            paid,
            received,
            simulated: quote.simulated,
            usd,
            received_usd: quote.usd_out,
            gas_usd,
            price_impact_bps: quote.price_impact_bps,
            divergence_bps: quote.divergence_bps(),
        })
    }
}

impl Explain for Soundness {
    fn sheet(&self) -> Sheet {
        let (cautions, gaps) = (self.told(Status::Warn), self.told(Status::Unknown));
        let (label, status, summary) = match (self.verdict, &self.trade) {
            (Signal::Go, Some(Trade { paid, received, .. })) => {
                let status = if cautions.is_empty() && gaps.is_empty() { Status::Pass } else { Status::Warn };
                let opening = format!("Nothing that was checked stands against it: {paid} gives {received}.");
                let sentences = [opening, cautions, gaps].into_iter().filter(|text| !text.is_empty());
                ("Go", status, sentences.collect::<Vec<_>>().join(" "))
            }
            _ => ("No-go", Status::Fail, self.told(Status::Fail)),
        };
        let paid =
            self.trade.as_ref().map_or_else(|| self.token_in.symbol.clone(), |trade| trade.paid.to_string());
        Sheet {
            title: format!("Swapping {paid} for {}", self.token_out.symbol),
            stance: Some(Stance::verdict(label, status)),
            summary,
            sections: vec![Section::new("Reasons", self.reasons.iter().map(Reason::fact))],
            warnings: Vec::new(),
            hostile: self.hostile.clone(),
            chain_id: self.chain_id,
            block: self.block,
        }
    }
}

impl Reason {
    fn fact(&self) -> Fact {
        let (initial, rest) = self.id.split_at(1);
        Fact::new(initial.to_uppercase() + rest, &self.summary, &self.source).judged(self.status)
    }
}
