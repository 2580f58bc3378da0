//! What the transaction cost, where it lies, and the ways to take the attestation away.

use alloy::primitives::U256;
use capo_core::{
    amount::Amount,
    notary::{Attestation, Cost, Mined},
    report,
    text::grouped,
};
use leptos::prelude::*;
use wasm_bindgen::UnwrapThrowExt;

use crate::{
    connection::ChainStatus,
    download,
    ui::{Account, BlockLink, Card, Command, CopyButton, Fact, Icon, local_time},
};

const NOT_STATED: &str = "Not in the receipt";

pub(super) fn cost(attestation: &Attestation) -> AnyView {
    let Cost { gas_used, execution, l1_fee, total, ether_usd, .. } = attestation.cost.clone();
    let priced = |wei: U256| {
        let ether = Amount::ether(wei);
        let dollars = ether_usd.map(|usd| format!(" ({})", (ether.figure() * usd).dollars()));
        format!("{ether}{}", dollars.unwrap_or_default())
    };
    let rows = [
        ("Gas used", gas_used.map_or(NOT_STATED.into(), |gas| grouped(&gas.to_string()))),
        ("Execution", execution.map_or(NOT_STATED.into(), priced)),
        ("L1 fee", l1_fee.map_or(NOT_STATED.into(), priced)),
        ("Total", total.map_or("Unknown".into(), priced)),
    ];
    let (address, chain_id) = (attestation.transaction.sender, attestation.chain_id);
    view! {
        <Card title="Cost">
            <dl class="ledger">{rows.map(|(label, value)| view! { <Fact label>{value}</Fact> })}</dl>
            <p class="hint payer">"For the whole transaction, paid by its sender " <Account address chain_id /></p>
        </Card>
    }
    .into_any()
}

pub(super) fn place(attestation: &Attestation) -> AnyView {
    let (Mined { block_number, block_hash, index, timestamp, .. }, chain_id) =
        (attestation.transaction.clone(), attestation.chain_id);
    let scan = attestation.describe_scan().unwrap_or_else(|| "Not run".into());
    view! {
        <Card title="Mined at">
            <dl class="ledger">
                <Fact label="Chain">{ChainStatus::of(chain_id).label()}</Fact>
                <Fact label="Block"><BlockLink number=block_number chain_id /></Fact>
                <Fact label="Position">{index}</Fact>
                <Fact label="Time">{timestamp.map_or_else(|| "Unknown".into(), local_time)}</Fact>
                <Fact label="Hash"><code class="hash">{block_hash.to_string()}</code></Fact>
                <Fact label="Sandwich scan"><span class="sentence">{scan}</span></Fact>
            </dl>
        </Card>
    }
    .into_any()
}

pub(super) fn take_away(attestation: &Attestation) -> AnyView {
    let (hash, transaction) = (attestation.hash.to_string(), attestation.transaction.hash);
    // The bytes that `capo attest` prints.
    let json = serde_json::to_string_pretty(attestation).expect_throw("an attestation is plain data") + "\n";
    let markdown = report::markdown(attestation) + "\n";
    let save = move |label: &'static str, extension: &str, text: String| {
        let name = format!("capo-{transaction}.{extension}");
        view! {
            <button type="button" class="button" on:click=move |_| _ = download::save(&name, &text)>
                <Icon name="download" />{label}
            </button>
        }
    };
    let (save_json, save_markdown) =
        (save("Download JSON", "json", json), save("Save report", "md", markdown.clone()));
    view! {
        <Card title="Attestation">
            <p class="hint">"Its keccak256 hash. It was worked out in your browser, so nobody has signed it."</p>
            <div class="snippet">
                <code>{hash.clone()}</code>
                <CopyButton label="Copy attestation hash" icon="copy" text=hash compact=true />
            </div>
            <div class="actions even">{save_json}<a class="button" href="/verify">"Verify a file"</a></div>
            <p class="hint">"A short report in Markdown, with a link for each claim."</p>
            <div class="actions even"><CopyButton label="Copy report" icon="copy" text=markdown />{save_markdown}</div>
        </Card>
        <Card title="Check it yourself">
            <Command gives="the same attestation, from endpoints that answer alike" parts=vec![format!("capo attest {transaction}")] />
        </Card>
    }
    .into_any()
}
