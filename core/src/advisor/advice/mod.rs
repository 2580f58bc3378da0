//! `advice`: buy, sell or hold, for a stated position. Every figure in it is another tool's.

mod dossier;
mod position;
mod reasons;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::{dossier::Dossier, position::Stated};
use super::{AdvisorError, Desk, Explain, Fact, Section, Sheet, Stance};
use crate::{
    amount::{Amount, Change, Figure},
    chain::BlockRef,
    safety::Status,
    token::Token,
};

/// For `held`, when the amount is not known.
pub const SOME: &str = "some";
const GUESS: &str =
    "No amount was given, so a holding of $100 was weighed. A larger one may be harder to sell.";
const SCOPE: &str =
    "This weighs only risks that the chain shows. Capo forecasts no price, and knows nothing of your aims.";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// An address, a listed symbol such as ETH or USDC, a pool, or a link to one of them
    pub token: String,
    /// How much of it is held, in whole tokens or in dollars; `some` stands for $100 worth. The default is the wallet's balance, or none
    pub held: Option<String>,
    /// What would be spent on more, such as $500 or 0.1 ETH. With nothing held, the default is $100
    pub spend: Option<String>,
    /// The dollars that were paid for one whole token
    pub entry: Option<String>,
    /// The wallet that holds it, to weigh the position against the rest
    pub wallet: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Advice {
    /// With nothing held, `hold` means not to buy.
    pub action: Action,
    /// What the action rests on, in a sentence.
    pub headline: String,
    pub reasons: Vec<Reason>,
    pub token: Token,
    pub held: Option<Amount>,
    /// Whether `held` only stands in for an amount that was not given.
    pub held_is_example: bool,
    /// What is held, at the price of `research`.
    pub value_usd: Option<Figure>,
    /// What selling all of it would bring before gas, by `safety`.
    pub proceeds_usd: Option<Figure>,
    /// Those proceeds, less what was paid.
    pub profit_usd: Option<Change>,
    /// The purchase that was weighed.
    pub spend_usd: Option<Figure>,
    pub chain_id: u64,
    pub block: BlockRef,
    #[serde(skip)]
    hostile: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Buy,
    Sell,
    Hold,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Reason {
    pub topic: &'static str,
    pub bearing: Bearing,
    pub summary: String,
    /// The tool that found it.
    pub source: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Bearing {
    /// A reason not to own it.
    AgainstOwning,
    AgainstBuying,
    /// A reason not to sell it all now.
    AgainstSelling,
    /// Worth knowing, and no part of the decision.
    Context,
}

pub async fn answer(desk: &impl Desk, input: &Input) -> Result<Advice, AdvisorError> {
    let stated = Stated::parse(input, desk.rpc().network())?;
    let chain = desk.rpc().pin(None).await?;
    let dossier = Dossier::compile(desk, &chain, &stated).await?;
    let reasons = reasons::of(&dossier);
    let (action, headline) = reasons::decide(&dossier, &reasons);
    Ok(Advice {
        action,
        headline: headline.into(),
        reasons,
        value_usd: dossier.value_usd(),
        proceeds_usd: dossier.proceeds_usd(),
        profit_usd: dossier.profit_usd(),
        spend_usd: dossier.spend_usd,
        hostile: dossier.hostile(),
        token: dossier.token,
        held: dossier.held,
        held_is_example: stated.is_example,
        chain_id: chain.id(),
        block: chain.block(),
    })
}

impl Explain for Advice {
    fn sheet(&self) -> Sheet {
        let bearing_on = |bearing| self.reasons.iter().filter(move |reason| reason.bearing == bearing);
        let is_endangered = bearing_on(Bearing::AgainstOwning).next().is_some();
        let (label, status) = match self.action {
            Action::Buy => ("Buy", Status::Pass),
            Action::Sell => ("Sell", Status::Fail),
            Action::Hold if self.held.is_none() => ("Do not buy", Status::Warn),
            Action::Hold if is_endangered || self.spend_usd.is_some() => ("Hold", Status::Warn),
            Action::Hold => ("Hold", Status::Pass),
        };
        let section = |(title, bearing)| {
            let fact = |it: &Reason| Fact::new(it.topic, &it.summary, format!("capo {}", it.source));
            Section::new(title, bearing_on(bearing).map(fact))
        };
        let weightiest = bearing_on(Bearing::AgainstOwning).chain(bearing_on(Bearing::AgainstBuying)).next();
        let titles = [
            ("Against owning it", Bearing::AgainstOwning),
            ("Against buying now", Bearing::AgainstBuying),
            ("Against selling all of it now", Bearing::AgainstSelling),
            ("Worth knowing", Bearing::Context),
        ];
        let holding = self.held.as_ref().map(|held| format!("Holding {held}"));
        let buying = self.spend_usd.map(|usd| format!("{} of {}", usd.dollars(), self.token.symbol));
        Sheet {
            title: match (holding, buying) {
                (Some(holding), Some(buying)) => format!("{holding}, and buying another {buying}"),
                (holding, buying) => {
                    holding.unwrap_or_else(|| format!("Buying {}", buying.unwrap_or_default()))
                }
            },
            stance: Some(Stance::verdict(label, status)),
            summary: weightiest
                .map_or_else(|| self.headline.clone(), |it| format!("{} {}", self.headline, it.summary)),
            sections: titles.map(section).into(),
            warnings: self
                .held_is_example
                .then_some(GUESS)
                .into_iter()
                .chain([SCOPE])
                .map(String::from)
                .collect(),
            hostile: self.hostile.clone(),
            chain_id: self.chain_id,
            block: self.block,
        }
    }
}
