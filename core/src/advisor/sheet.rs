//! An answer in words, ready for a terminal, a page or a prompt.

use crate::{chain::BlockRef, safety::Status};

/// Every answer of the Advisor words itself once, and the front doors only lay that out.
pub trait Explain {
    fn sheet(&self) -> Sheet;
}

/// All of it is plain text, and may quote a token.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sheet {
    pub title: String,
    pub stance: Option<Stance>,
    /// The answer in a few sentences.
    pub summary: String,
    pub sections: Vec<Section>,
    /// What to beware of, and what was not looked at.
    pub warnings: Vec<String>,
    /// Each symbol and name in the sheet that an unlisted token chose. No model is shown these.
    pub hostile: Vec<String>,
    pub chain_id: u64,
    pub block: BlockRef,
}

/// The answer in a word or two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stance {
    pub label: &'static str,
    pub status: Status,
    /// Whether it is a verdict, and not a pass.
    pub is_adverse: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    pub title: String,
    pub facts: Vec<Fact>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fact {
    pub label: String,
    pub value: String,
    /// Set where the fact is a test, passed or not.
    pub status: Option<Status>,
    /// Where it was read, such as `Chainlink feed 0x5001…3a8b`.
    pub source: String,
}

impl Stance {
    /// Such as `No-go`.
    pub fn verdict(label: &'static str, status: Status) -> Self {
        Self { label, status, is_adverse: status != Status::Pass }
    }

    /// Says only how well the figures are known, such as `Unverified price`.
    pub fn provenance(label: &'static str, status: Status) -> Self {
        Self { label, status, is_adverse: false }
    }
}

impl Section {
    pub fn new(title: impl Into<String>, facts: impl IntoIterator<Item = Fact>) -> Self {
        Self { title: title.into(), facts: facts.into_iter().collect() }
    }

    /// The source of all its facts, if they have only one.
    pub fn shared_source(&self) -> Option<&str> {
        let first = &self.facts.first()?.source;
        self.facts.iter().all(|fact| fact.source == *first).then_some(first)
    }
}

impl Fact {
    pub fn new(label: impl Into<String>, value: impl Into<String>, source: impl Into<String>) -> Self {
        Self { label: label.into(), value: value.into(), status: None, source: source.into() }
    }

    pub fn judged(self, status: Status) -> Self {
        Self { status: Some(status), ..self }
    }
}
