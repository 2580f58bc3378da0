//! One check of a report, with the findings that it leads to.

use alloy::primitives::Address;

use super::{Check, Controller, Evidence, Finding, FindingKind, Severity, Status, Witness};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Topic {
    Identity,
    Price,
    Pools,
    Buy,
    Transfer,
    Sell,
    Later,
    Others,
    Code,
    Powers,
    Liquidity,
    Holders,
}

impl Topic {
    pub(super) const ALL: [Self; 12] = [
        Self::Identity,
        Self::Price,
        Self::Pools,
        Self::Buy,
        Self::Transfer,
        Self::Sell,
        Self::Later,
        Self::Others,
        Self::Code,
        Self::Powers,
        Self::Liquidity,
        Self::Holders,
    ];

    pub(super) fn id(self) -> &'static str {
        self.names().0
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Identity => ("identity", "Name"),
            Self::Price => ("price", "Price"),
            Self::Pools => ("pools", "Pools"),
            Self::Buy => ("buy", "Buying"),
            Self::Transfer => ("transfer", "Sending to another wallet"),
            Self::Sell => ("sell", "Selling"),
            Self::Later => ("later", "Selling later"),
            Self::Others => ("others", "Other buyers and sizes"),
            Self::Holders => ("holders", "Its holders"),
            Self::Code => ("code", "Whose code it runs"),
            Self::Powers => ("powers", "Who can stop a sale"),
            Self::Liquidity => ("liquidity", "Who can pull the liquidity"),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Section {
    pub(super) check: Check,
    pub(super) findings: Vec<Finding>,
}

impl Section {
    pub(super) fn new(topic: Topic, status: Status, summary: &str) -> Self {
        let (id, title) = topic.names();
        let check = Check {
            id: id.into(),
            title: title.into(),
            status,
            summary: summary.into(),
            evidence: Vec::new(),
        };
        Self { check, findings: Vec::new() }
    }

    pub(super) fn unknown(topic: Topic, reason: &impl ToString) -> Self {
        Self::new(topic, Status::Unknown, &reason.to_string())
    }

    pub(super) fn fact(mut self, label: &str, value: impl ToString) -> Self {
        self.check.evidence.push(Evidence { label: label.into(), value: value.to_string(), address: None });
        self
    }

    pub(super) fn fact_about(mut self, label: &str, value: impl ToString, address: Address) -> Self {
        self.check.evidence.push(Evidence {
            label: label.into(),
            value: value.to_string(),
            address: Some(address),
        });
        self
    }

    pub(super) fn account(self, label: &str, address: Address) -> Self {
        self.fact_about(label, address, address)
    }

    /// Adds a finding, and lowers the status to match it.
    pub(super) fn finding(mut self, kind: FindingKind, severity: Severity, summary: &str) -> Self {
        self.check.status = match (severity, self.check.status) {
            (Severity::Scam, _) => Status::Fail,
            (Severity::Caution | Severity::Controlled, Status::Pass) => Status::Warn,
            (_, status) => status,
        };
        self.findings.push(Finding {
            kind,
            severity,
            summary: summary.into(),
            controller: None,
            witness: None,
        });
        self
    }

    /// Gives the last finding its proof.
    pub(super) fn proved(mut self, witness: Option<Witness>, controller: Option<Controller>) -> Self {
        if let Some(finding) = self.findings.last_mut() {
            (finding.witness, finding.controller) = (witness, controller);
        }
        self
    }
}
