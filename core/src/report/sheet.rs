//! An attestation's findings, for a model to word.

use crate::{
    advisor::{Explain, Fact, Section, Sheet, Stance},
    chain::BlockRef,
    notary::{Attestation, Verdict},
    safety::Status,
    token::Token,
};

impl Explain for Attestation {
    fn sheet(&self) -> Sheet {
        let fact = |label: &str, value: String| Fact::new(label, value, "the transaction");
        let fills = self.fills.iter().flat_map(|fill| {
            let rate = self.describe_rate(fill).map(|rate| fact("Realised rate", rate));
            [fact("Swapped", self.describe_fill(fill))].into_iter().chain(rate)
        });
        let checks =
            self.checks.iter().map(|check| fact(&check.title, check.summary.clone()).judged(check.status));
        let status = match self.verdict {
            Verdict::Pass => Status::Pass,
            Verdict::Fail => Status::Fail,
            Verdict::Inconclusive => Status::Unknown,
        };
        let mined = &self.transaction;
        Sheet {
            title: "Swap report".into(),
            stance: Some(Stance::verdict(self.verdict.label(), status)),
            summary: self.headline.clone(),
            sections: vec![Section::new(
                "Findings",
                fills.chain(checks).chain([fact("Cost", self.describe_cost())]),
            )],
            warnings: Vec::new(),
            hostile: self.tokens.iter().flat_map(Token::own_words).collect(),
            chain_id: self.chain_id,
            block: BlockRef {
                number: mined.block_number,
                hash: mined.block_hash,
                timestamp: mined.timestamp.unwrap_or_default(),
            },
        }
    }
}
