//! `/verify`: checks an attestation's signature, and recomputes its content from the chain.

mod intake;

use capo_core::notary::{self, Outcome, Part, Verification};
use leptos::prelude::*;

use super::tx::Brief;
use crate::{
    connection::Connection,
    shell::Settings,
    task::Task,
    ui::{Card, CheckRow, Fact, Foreign, Panel, Statement, Tone, set_title},
};
use intake::{Intake, Offered};

enum Stage {
    Checking,
    Checked(Box<Verification>),
    Refused(String),
    NoEndpoint(String),
}

#[component]
pub(crate) fn VerifyPage() -> impl IntoView {
    set_title("Verify an attestation");
    let offered = RwSignal::new(None::<Offered>);
    let stage = RwSignal::new(Stage::Checking);
    let (connection, task) = (Connection::current(), Task::default());
    Effect::new(move || {
        let (Some(file), rpc) = (offered.get(), connection.rpc()) else { return };
        stage.set(Stage::Checking);
        task.start(async move {
            stage.set(match (file, rpc) {
                (Err(reason), _) => Stage::Refused(reason),
                (_, None) => Stage::Checking,
                (_, Some(Err(reason))) => Stage::NoEndpoint(reason),
                (Ok(bytes), Some(Ok(rpc))) => match notary::verify(&rpc, &bytes).await {
                    Ok(verification) => Stage::Checked(verification.into()),
                    Err(error) => Stage::Refused(error.to_string()),
                },
            });
        });
    });

    let statement = Memo::new(move |_| {
        let (tone, title, sentence) = match &*stage.read() {
            _ if offered.read().is_none() => (
                Tone::Note,
                "No attestation yet",
                "The file stays in your browser. Only its transaction is looked up on the chain.".into(),
            ),
            Stage::Checking => (Tone::Busy, "Checking", "Capo is recomputing it from the chain.".into()),
            Stage::Checked(checked) => {
                (tone(checked.outcome), checked.outcome.label(), checked.headline.clone())
            }
            Stage::Refused(reason) => (Tone::Note, "Not an attestation", reason.clone()),
            Stage::NoEndpoint(reason) => (Tone::Note, "Could not read the chain", reason.clone()),
        };
        Statement { tone, title, sentence }
    });
    let details = move || match &*stage.read() {
        Stage::Checked(verification) => Some(details(*verification.clone())),
        _ => None,
    };
    let settings = Settings::current();
    let remedies = move || {
        let lacks_evidence = match &*stage.read() {
            Stage::Checked(checked) => checked.outcome == Outcome::Unknown,
            stage => matches!(stage, Stage::NoEndpoint(_)),
        };
        let again = move |_| {
            connection.reconnect();
            offered.notify();
        };
        lacks_evidence.then(|| {
            view! {
                <div class="actions">
                    <button type="button" class="button" on:click=again>"Try again"</button>
                    {settings.button()}
                </div>
            }
        })
    };

    view! {
        <div class="container report verify">
            <div class="page-head">
                <h1>"Verify an attestation"</h1>
                <p>"Capo checks who signed it, and works out each of its claims again from the chain."</p>
            </div>
            <Intake offered />
            <Panel label="Outcome" statement>{remedies}</Panel>
            {details}
        </div>
    }
}

fn tone(outcome: Outcome) -> Tone {
    match outcome {
        Outcome::Match => Tone::Good,
        Outcome::Unknown => Tone::Unknown,
        Outcome::Mismatch => Tone::Bad,
    }
}

fn details(Verification { transaction, hash, signer, parts, recomputed, .. }: Verification) -> AnyView {
    let row = |Part { id, title, outcome, summary }| {
        view! { <CheckRow id title standing=(tone(outcome), outcome.label())><Foreign text=summary /></CheckRow> }
    };
    let signer = match signer {
        Some(signer) => view! {
            <code>{signer.to_string()}</code><br />
            <span class="hint">"Anyone can sign. Compare this with the address that you expect."</span>
        }
        .into_any(),
        None => "Nobody signed this content".into_any(),
    };
    view! {
        <Card title="The file">
            <dl class="evidence">
                <Fact label="Signer">{signer}</Fact>
                <Fact label="Transaction"><code>{transaction.to_string()}</code></Fact>
                <Fact label="Stated hash"><code>{hash.to_string()}</code></Fact>
            </dl>
            <ul>{parts.into_iter().map(row).collect_view()}</ul>
        </Card>
        {recomputed.map(|attestation| view! { <Card title="What the chain shows"><Brief attestation /></Card> })}
    }
    .into_any()
}
