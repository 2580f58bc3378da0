//! Lets the model, if there is one, word an answer.

use std::{
    fmt::Display,
    io::{self, Write},
};

use capo_core::{
    advisor::{Advisory, Author, Explain},
    model,
    notary::Attestation,
    report,
};

use crate::model::NativeModel;

pub(super) async fn advisory(advisory: Advisory, model: Option<NativeModel>) -> Advisory {
    match prose(&advisory, model).await {
        Some(summary) => Advisory { summary, summary_by: Author::Model, ..advisory },
        None => advisory,
    }
}

pub(super) async fn scribe(attestation: &Attestation, model: Option<NativeModel>) -> String {
    match prose(attestation, model).await {
        Some(prose) => report::worded_markdown(attestation, &prose),
        None => report::markdown(attestation),
    }
}

async fn prose(answer: &impl Explain, model: Option<NativeModel>) -> Option<String> {
    let (model, sheet) = (model?, Some(answer.sheet()).filter(model::may_word)?);
    model::word(&model, &sheet).await.map_or_else(|why| fall_back(&why), Some)
}

/// Says on standard error why the model plays no part.
pub(super) fn fall_back<T>(why: &dyn Display) -> Option<T> {
    let _ = writeln!(io::stderr(), "capo: {why} Going on without the model.");
    None
}
