//! `token-safety`: the token check.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{AdvisorError, Desk, Explain, Fact, Section, Sheet, Stance, argument};
use crate::{
    safety::{Check, Finding, Report, Severity, Size, Status, Verdict},
    text::percent,
    token::Subject,
};

pub(super) const SOURCE: &str = "the token's code, run in an EVM";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// An address, a listed symbol such as ETH or USDC, a pool, or a link to one of them
    pub token: String,
    /// What the simulated buyer spends, such as $50 or 0.1 ETH. The default is $100
    pub size: Option<String>,
}

pub async fn answer(desk: &impl Desk, input: &Input) -> Result<Report, AdvisorError> {
    let subject = argument("token", Subject::parse(&input.token, desk.rpc().network()))?;
    let size = argument("size", input.size.as_deref().map_or_else(|| Ok(Size::default()), str::parse))?;
    desk.vet(subject, size, None).await
}

impl Report {
    /// Whether an ordinary buyer's sale fails today, and not only later.
    pub(super) fn found_no_way_out(&self) -> bool {
        self.verdict == Verdict::Scam
            && self.checks.iter().any(|it| it.id == "sell" && it.status == Status::Fail)
    }

    pub(super) fn in_brief(&self) -> String {
        format!("The token check says {}. {}", self.verdict.label().to_lowercase(), self.headline)
    }
}

impl Explain for Report {
    fn sheet(&self) -> Sheet {
        let score = (self.verdict != Verdict::Unknown).then(|| ("Score", format!("{}/100", self.score)));
        let trip = self.round_trip.as_ref().map(|trip| {
            let loss = percent(trip.loss_bps);
            ("Buying and selling", format!("{} returns {}, a loss of {loss}", trip.spent, trip.returned))
        });
        let taxes = [("Tax on buying", self.buy_tax_bps), ("Tax on selling", self.sell_tax_bps)]
            .map(|(label, bps)| (label, bps.map_or_else(|| "unknown".into(), percent)));
        let figures = score.into_iter().chain(trip).chain(taxes);
        Sheet {
            title: self.token.title(),
            stance: Some(Stance::verdict(self.verdict.label(), status(self.verdict))),
            summary: self.headline.clone(),
            sections: vec![
                Section::new("Result", figures.map(|(label, value)| Fact::new(label, value, SOURCE))),
                Section::new("Findings", self.findings.iter().map(finding)),
                Section::new("Checks", self.checks.iter().map(check)),
            ],
            warnings: Vec::new(),
            hostile: [
                self.token.own_words(),
                self.pools.iter().map(|pool| pool.paired_with.clone()).collect(),
            ]
            .concat(),
            chain_id: self.chain_id,
            block: self.block,
        }
    }
}

pub(super) fn status(verdict: Verdict) -> Status {
    match verdict {
        Verdict::Safe => Status::Pass,
        Verdict::Caution | Verdict::Controlled => Status::Warn,
        Verdict::Scam => Status::Fail,
        Verdict::Unknown => Status::Unknown,
    }
}

fn finding(finding: &Finding) -> Fact {
    let label = match finding.severity {
        Severity::Note => "Note",
        Severity::Caution => "Caution",
        Severity::Controlled => "Controlled",
        Severity::Scam => "Scam",
    };
    Fact::new(label, &finding.summary, SOURCE)
}

fn check(check: &Check) -> Fact {
    Fact::new(&check.title, &check.summary, SOURCE).judged(check.status)
}
