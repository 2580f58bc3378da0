//! The trades on either side of a victim's.

use capo_core::{
    notary::{Attestation, Sandwich, Trade},
    text::grouped,
};
use leptos::prelude::*;

use crate::{
    links,
    ui::{Account, Card, Fact, Foreign, Notice, Tone},
};

pub(super) fn card(attestation: &Attestation) -> Option<AnyView> {
    let sandwich = attestation.sandwich.as_ref()?;
    let (text, chain_id, own) =
        (attestation.describe_sandwich(sandwich), attestation.chain_id, &attestation.transaction);
    let Sandwich { attacker, pool, verified, front_run, back_run, .. } = sandwich.clone();
    let place = |block: u64, index| format!("Transaction {index} of block {}", grouped(&block.to_string()));
    let leg = |label: &'static str, Trade { transaction, block_number, index, .. }| {
        let place = place(block_number, index);
        view! { <Fact label>{place}<br /><a href=links::tx_page(transaction)><code>{transaction.to_string()}</code></a></Fact> }
    };
    let (front_run, victim, back_run) =
        (leg("Front-run", front_run), place(own.block_number, own.index), leg("Back-run", back_run));
    let doubt = (!verified).then(|| {
        view! { <Notice tone=Tone::Unknown>"This pool is unverified, and any contract can write such events."</Notice> }
    });
    Some(
        view! {
            <Card title="The sandwich">
                <p><Foreign text /></p>
                {doubt}
                <dl class="evidence sandwich">
                    {front_run}
                    <Fact label="This swap">{victim}</Fact>
                    {back_run}
                    <Fact label="Traded by"><Account address=attacker chain_id /></Fact>
                    <Fact label="Pool"><Account address=pool chain_id /></Fact>
                </dl>
            </Card>
        }
        .into_any(),
    )
}
