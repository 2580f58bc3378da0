//! A report while its checks are running.

use std::cell::RefCell;

use super::{
    FindingKind, Report, Severity, Size, Status, Verdict,
    section::{Section, Topic},
    verdict,
};
use crate::{
    chain::{Chain, Host},
    lean::OrderBy,
    price::{Market, Survey},
};

/// Checks run side by side, so they share this and add to it as each finishes.
pub(super) struct Draft<'a>(RefCell<Inner<'a>>);

struct Inner<'a> {
    report: Report,
    /// By topic, so that the order of findings does not depend on which check finished first.
    sections: Vec<Section>,
    lacks_logs: bool,
    progress: &'a mut dyn FnMut(&Report),
}

impl<'a> Draft<'a> {
    pub(super) fn new<H: Host>(
        chain: &Chain<'_, H>,
        survey: &Survey,
        size: Size,
        progress: &'a mut dyn FnMut(&Report),
    ) -> Self {
        let report = Report {
            complete: false,
            verdict: Verdict::Unknown,
            score: 0,
            headline: String::new(),
            token: survey.found.token.clone(),
            via_pool: survey.found.via_pool.as_ref().map(|(pool, _)| pool.to_string()),
            chain_id: chain.id(),
            block: chain.block(),
            size,
            price: survey.price.clone().ok(),
            buy_tax_bps: None,
            sell_tax_bps: None,
            transfer_tax_bps: None,
            round_trip: None,
            pools: survey.markets.iter().map(Market::summary).collect(),
            findings: Vec::new(),
            checks: Vec::new(),
        };
        let sections = Topic::ALL.map(|topic| Section::new(topic, Status::Pending, "")).into();
        Self(RefCell::new(Inner { report, sections, lacks_logs: false, progress }))
    }

    pub(super) fn edit(&self, change: impl FnOnce(&mut Report)) {
        change(&mut self.0.borrow_mut().report);
    }

    pub(super) fn add(&self, finished: impl IntoIterator<Item = Section>) {
        let inner = &mut *self.0.borrow_mut();
        for section in finished {
            if let Some(slot) = inner.sections.iter_mut().find(|slot| slot.check.id == section.check.id) {
                *slot = section;
            }
        }
        inner.report.checks = inner.sections.iter().map(|section| section.check.clone()).collect();
        inner.report.findings = inner.sections.iter().flat_map(|section| section.findings.clone()).collect();
        // Once an upgrade is proved, that the code may be replaceable is no separate worry.
        if inner.report.findings.iter().any(|finding| finding.kind == FindingKind::Upgrade) {
            let proxies =
                inner.report.findings.iter_mut().filter(|finding| finding.kind == FindingKind::Proxy);
            proxies.for_each(|proxy| proxy.severity = Severity::Note);
        }
        inner.report.findings.order_by(|finding| (std::cmp::Reverse(finding.severity), finding.kind));
        (inner.progress)(&inner.report);
    }

    /// Marks checks that will not run, with the reason.
    pub(super) fn skip(&self, topics: &[Topic], why: &str) {
        self.add(topics.iter().map(|&topic| Section::unknown(topic, &why)));
    }

    /// Whether the token's logs were wanted and could not be had.
    pub(super) fn set_lacks_logs(&self, lacks_logs: bool) {
        self.0.borrow_mut().lacks_logs = lacks_logs;
    }

    pub(super) fn finish(self) -> Report {
        let Inner { mut report, lacks_logs, .. } = self.0.into_inner();
        verdict::conclude(&mut report, lacks_logs);
        report
    }
}
