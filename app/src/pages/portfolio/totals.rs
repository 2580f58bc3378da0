//! The two totals, which are never added.

use std::sync::Arc;

use capo_core::{advisor::portfolio::Portfolio, links::yield_page, swap::SaleStatus, text::count};
use leptos::prelude::*;

use super::chart::{Allocation, SLICES};
use crate::ui::{Card, Foreign, Notice, Tone};

#[component]
pub(super) fn Totals(portfolio: Arc<Portfolio>) -> impl IntoView {
    let (verified, unverified) = (portfolio.verified, portfolio.unverified);
    let caution = |text| view! { <Notice tone=Tone::Caution><Foreign text /></Notice> };
    let cash = portfolio.holdings.iter().find(|holding| holding.sale.status == SaleStatus::Cash);
    let idle = cash.map(|cash| {
        let href = yield_page(Some(cash.amount().exact()));
        view! { <p class="hint"><a href=href>"See what " {cash.amount().to_string()} " would earn"</a></p> }
    });
    let about_verified = match verified.holdings {
        0 => "Nothing here has a price that Chainlink stands behind.".into(),
        _ => format!("At Chainlink’s prices. Selling it brings {}.", verified.proceeds()),
    };
    let (headline, about_unverified) = match (unverified.holdings - unverified.unsold, unverified.unsold) {
        (0, 0) => ("None".into(), "No holding is priced by a pool alone.".into()),
        (0, unsold) => {
            ("Unknown".into(), format!("{} with no working sale.", count(unsold as u64, "holding")))
        }
        (_, unsold) => {
            let mut about = "What selling brings.".to_owned();
            if !unverified.value_usd.is_zero() {
                let quoted = unverified.value_usd.dollars();
                about += &format!(" Those with a price come to {quoted} by pools that anyone can move.");
            }
            if unsold > 0 {
                about += &format!(" This leaves out {} with no sale.", count(unsold as u64, "holding"));
            }
            (unverified.sale_usd.dollars(), about)
        }
    };
    let [verified_slices, unverified_slices] = [true, false].map(|kind| portfolio.allocation(kind, SLICES));
    view! {
        <div class="pair">
            <Card title="Verified value">
                <p class="total">{verified.value_usd.dollars()}</p>
                <p class="hint">{about_verified}</p>
                <Allocation label="Verified allocation" slices=verified_slices />
                {idle}
            </Card>
            <Card title="Unverified value">
                <p class="total">{headline}</p>
                <p class="hint">{about_unverified}</p>
                <Allocation label="Unverified allocation" slices=unverified_slices />
            </Card>
        </div>
        {portfolio.cautions().into_iter().map(caution).collect_view()}
    }
    .into_any()
}
