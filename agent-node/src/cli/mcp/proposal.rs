//! `prepare-swap`: a swap for the user to sign, behind the same token check as the app's.

use capo_core::{
    advisor::Desk,
    links::SwapQuery,
    safety::Verdict,
    swap::{
        self, Offer, Passage, Purchase, Quote,
        WarningKind::{CostExceedsOutput, HighImpact},
    },
    token::{Asset, Token},
};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    cli::{failure::Failure, quote},
    desk::NativeDesk,
};

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Proposal {
    /// The swap form, filled in. The user reviews a fresh quote there and signs it. `null` for a scam.
    link: Option<String>,
    /// The unsigned transactions, to be sent in order from `trader` before the deadline.
    offer: Option<Offer>,
    /// Why there is no `offer`.
    withheld: Option<String>,
    /// Of the token that is bought, unless it is a listed one.
    token_check: Option<TokenCheck>,
    quote: Quote,
}

#[derive(Debug, Serialize, JsonSchema)]
struct TokenCheck {
    verdict: Verdict,
    headline: String,
}

pub(super) async fn propose(
    desk: &NativeDesk,
    order: &quote::Arguments,
    app_url: &str,
) -> Result<Proposal, Failure> {
    let quote = order.answer(desk.rpc()).await?;
    let purchase =
        Purchase::of(&quote.token_out, quote.usd_in, desk.rpc().network()).filter(|_| !quote.token_out.known);
    let (mut passage, mut token_check) = (Passage::Open, None);
    if let Some(purchase) = purchase {
        let report = desk.vet_purchase(purchase, quote.block).await?;
        passage = purchase.passage(report.verdict);
        token_check = Some(TokenCheck { verdict: report.verdict, headline: report.headline });
    }

    let is_disguised = quote.token_out.imitates(desk.rpc().network()).is_some();
    let offer = match (passage, &quote.offer) {
        (Passage::Blocked, _) => {
            Err("The token check says that this token is a scam. Capo will not buy it.".into())
        }
        _ if passage != Passage::Open || is_disguised => {
            Err("The token check shows a risk that only the user can accept. Give them the link.".into())
        }
        _ if quote.warnings.iter().any(|it| matches!(it.kind, HighImpact | CostExceedsOutput)) => {
            Err("This swap makes a loss that only the user can accept. Give them the warnings and the link."
                .into())
        }
        (_, None) if quote.min_out > quote.amount_out => {
            Err("The pools pay less than the oracle allows, so this swap would revert. See the warnings."
                .into())
        }
        (_, None) => {
            Err("Transactions need `trader`, the address that will sign. The link works without it.".into())
        }
        (_, Some(offer)) => {
            let steps = swap::prepare(desk.rpc(), offer).await;
            steps.map(|steps| Offer { steps, ..offer.clone() }).map_err(|why| why.to_string())
        }
    };
    let side = |token: &Token| Some(Asset::from(token.address).to_string());
    let amount = Some(quote.token_in.amount(quote.amount_in).exact());
    let form = SwapQuery { from: side(&quote.token_in), to: side(&quote.token_out), amount, receive: None };
    Ok(Proposal {
        link: (passage != Passage::Blocked).then(|| format!("{app_url}{}", form.page())),
        withheld: offer.as_ref().err().cloned(),
        offer: offer.ok(),
        token_check,
        quote,
    })
}
