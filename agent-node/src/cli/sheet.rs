//! An answer of the Advisor, laid out for a terminal.

use capo_core::{
    advisor::{Advisory, Author, Explain, Fact, Section, Sheet, Stance},
    safety::Status,
};

use super::render::{BOLD, DIM, GREEN, RED, YELLOW, paint, provenance, status, titled};

pub(super) fn advisory(advisory: &Advisory) -> String {
    let mut sheet = advisory.sheet();
    if advisory.summary_by == Author::Model {
        sheet.summary += &paint(DIM, " (Worded by a model.)");
    }
    render(&sheet)
}

pub(super) fn render(sheet: &Sheet) -> String {
    let answer = sheet.stance.map(stance).into_iter().chain([sheet.summary.clone()]);
    let mut paragraphs = vec![paint(BOLD, &sheet.title), answer.collect::<Vec<_>>().join("\n")];
    paragraphs.extend(sheet.sections.iter().filter(|section| !section.facts.is_empty()).map(section));
    let warnings = sheet.warnings.iter().map(|warning| format!("{} {warning}", paint(YELLOW, "Warning:")));
    paragraphs.extend([warnings.collect::<Vec<_>>().join("\n"), provenance(sheet.chain_id, sheet.block)]);
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join("\n\n")
}

fn stance(Stance { label, status, .. }: Stance) -> String {
    let style = match status {
        Status::Pass => GREEN,
        Status::Warn => YELLOW,
        Status::Fail => RED,
        Status::Pending | Status::Unknown => BOLD,
    };
    paint(style, &label.to_uppercase())
}

fn section(section: &Section) -> String {
    let cite = |source: &str| paint(DIM, &format!("  [{source}]"));
    let (shared, width) =
        (section.shared_source(), section.facts.iter().map(|it| it.label.chars().count()).max());
    let line = |fact: &Fact| {
        let mark = fact.status.map(|it| status(it) + "  ").unwrap_or_default();
        let source = if shared.is_some() { String::new() } else { cite(&fact.source) };
        format!("  {mark}{:<width$}  {}{source}", fact.label, fact.value, width = width.unwrap_or_default())
    };
    titled(&(section.title.clone() + &shared.map(cite).unwrap_or_default()), section.facts.iter().map(line))
}
