//! The questions that the Notary asked. Which exist is for the attestation to say.

use capo_core::{
    notary::{Attestation, Check},
    safety::Status,
};
use leptos::prelude::*;

use crate::ui::{Card, CheckRow, Foreign, standing};

pub(super) fn cards(attestation: &Attestation) -> AnyView {
    let card = |title, unknown: bool| {
        let checks = attestation.checks.iter().filter(|check| (check.status == Status::Unknown) == unknown);
        let rows: Vec<_> = checks.map(row).collect();
        (!rows.is_empty()).then(|| view! { <Card title><ul>{rows}</ul></Card> })
    };
    (card("Not checked", true), card("Checks", false)).into_any()
}

pub(super) fn row(check: &Check) -> AnyView {
    let Check { id, title, status, summary } = check.clone();
    view! { <CheckRow id title standing=standing(status)><Foreign text=summary /></CheckRow> }.into_any()
}
