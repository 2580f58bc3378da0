//! `capo ask`: a request in plain English. Analysis runs at once, and a trade is only ever described.

use capo_core::{
    intent::{self, Intent, Mode, Order, Reading, Unclear},
    notary,
};
use clap::Args;
use serde::Serialize;
use serde_json::json;

use super::{
    Cli, attest,
    failure::Failure,
    quote,
    render::{BOLD, DIM, paint},
    sheet, wording,
};
use crate::desk::NativeDesk;

#[derive(Debug, Args)]
pub(super) struct Arguments {
    /// What you want to know or do. Put it in single quotes if it holds $, ? or ->
    #[arg(required = true, allow_negative_numbers = true)]
    words: Vec<String>,
    /// Rule out any trade, and analyse it in its place
    #[arg(long)]
    analyze: bool,
}

#[derive(Serialize)]
struct Reply<'a, T> {
    #[serde(flatten)]
    reading: &'a Reading,
    answer: &'a T,
}

impl Arguments {
    pub(super) async fn answer(&self, cli: &Cli, desk: &NativeDesk) -> Result<String, Failure> {
        let (typed, rpc) = (self.words.join(" "), desk.rpc());
        let mode = if self.analyze { Mode::AnalyzeOnly } else { Mode::MayTrade };
        let model = cli.model();
        let reading = match &model {
            Some(model) => intent::read_with(model, &typed, mode, rpc.network()).await?,
            None => intent::read(&typed, mode, rpc.network())?,
        };
        match &reading.intent {
            Intent::Analysis(question) => {
                let advisory = wording::advisory(question.advise(desk).await?, model).await;
                present(cli, &reading, &advisory, sheet::advisory(&advisory))
            }
            Intent::OwnPortfolio => Err(Unclear::Wallet.into()),
            Intent::Quote(swap) => {
                let quote = swap.quote(rpc).await?;
                present(cli, &reading, &quote, quote::render(&quote))
            }
            Intent::Attest { hash } => {
                let attestation = notary::attest(rpc, *hash).await?;
                present(cli, &reading, &attestation, attest::render(&attestation))
            }
            Intent::Swap(swap) => {
                let (understood, link) = (format!("{swap}."), format!("{}{}", cli.app_url, swap.page()));
                let text = format!(
                    "{}\nNothing was traded. To review and sign it, open:\n{link}",
                    paint(BOLD, &understood)
                );
                present(cli, &reading, &json!({ "understood": understood, "link": link }), text)
            }
            Intent::Order(order) => {
                let understood = format!("{}: {order}.", order.strategy.label());
                let text = format!("{}\n{}", paint(BOLD, &understood), Order::NOT_RUN);
                present(
                    cli,
                    &reading,
                    &json!({ "understood": understood, "link": null, "note": Order::NOT_RUN }),
                    text,
                )
            }
        }
    }
}

fn present(cli: &Cli, reading: &Reading, answer: &impl Serialize, text: String) -> Result<String, Failure> {
    if cli.json {
        return Ok(serde_json::to_string_pretty(&Reply { reading, answer })?);
    }
    Ok(reading.notes().iter().map(|note| paint(DIM, note)).chain([text]).collect::<Vec<_>>().join("\n\n"))
}
