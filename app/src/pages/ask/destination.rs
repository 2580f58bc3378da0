//! The requests that have a page of their own.

use capo_core::{advisor::Question, intent::Intent, links::yield_page, network::Network, token::Subject};

use crate::links::{self, TokenQuery};

pub(super) struct Destination {
    pub(super) path: String,
    pub(super) title: String,
    /// What a link to it says.
    pub(super) action: &'static str,
}

impl Destination {
    pub(super) fn of(intent: &Intent) -> Option<Self> {
        let (path, title, action) = match intent {
            Intent::Swap(swap) => (swap.page(), format!("{swap}."), "Open the swap form"),
            Intent::Attest { hash } => (links::tx_page(*hash), format!("Check the swap {hash}."), "Check it"),
            Intent::OwnPortfolio => (links::PORTFOLIO.into(), "Show your portfolio.".into(), "Open it"),
            Intent::Analysis(Question::Portfolio(input)) => (
                format!("{}/{}", links::PORTFOLIO, input.wallet),
                format!("Show what {} holds.", input.wallet),
                "Open it",
            ),
            Intent::Analysis(Question::Yield(input)) if input.wallet.is_none() => {
                (yield_page(input.amount.clone()), "Compare what idle USDC earns.".into(), "Compare")
            }
            Intent::Analysis(Question::TokenSafety(input)) => {
                let subject = Subject::parse(&input.token, &Network::default()).ok()?;
                let path = TokenQuery { size: input.size.clone(), block: None }.page(subject);
                (path, format!("Check the token {}.", input.token), "Check it")
            }
            Intent::Analysis(_) | Intent::Quote(_) | Intent::Order(_) => return None,
        };
        Some(Self { path, title, action })
    }
}
