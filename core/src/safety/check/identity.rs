//! Whether a token passes itself off as a known one. It may trade perfectly and still be fake.

use super::{
    FindingKind, Severity, Status,
    section::{Section, Topic},
};
use crate::{
    network::Network,
    token::{Token, lookalike::has_hidden},
};

pub(super) fn section(token: &Token, network: &Network) -> Section {
    if token.known {
        return Section::new(
            Topic::Identity,
            Status::Pass,
            &format!("This address is the real {}.", token.symbol),
        );
    }
    if let Some(real) = token.imitates(network) {
        let summary = format!("It is named like {}, and is not the real one.", real.symbol);
        return Section::new(Topic::Identity, Status::Warn, &summary)
            .finding(FindingKind::Impersonation, Severity::Caution, &summary)
            .account(&format!("The real {}", real.symbol), real.address);
    }
    if [&token.symbol, &token.name].into_iter().any(|text| has_hidden(text)) {
        let summary = "Its name holds invisible characters, which can be used to copy another token's.";
        return Section::new(Topic::Identity, Status::Warn, summary).finding(
            FindingKind::Quirk,
            Severity::Caution,
            summary,
        );
    }
    Section::new(
        Topic::Identity,
        Status::Pass,
        "Its name copies no token on Capo's list. Anyone can choose any name.",
    )
}
