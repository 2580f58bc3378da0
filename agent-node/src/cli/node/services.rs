//! `capo services`

use capo_core::text::count;
use croo::wire::SchemaField;
use serde::Serialize;

use crate::{
    cli::{
        Cli,
        failure::Failure,
        render::{BOLD, DIM, paint, row, titled},
    },
    config::Settings,
    services::{Listing, MAX_DELIVERIES, Margin, Offering},
};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    /// Its key in the config.
    service: Offering,
    #[serde(flatten)]
    listing: Listing,
    requirement_type: &'static str,
    deliverable_type: &'static str,
    worst_margin: Margin,
}

pub(super) fn answer(cli: &Cli, settings: &Settings) -> Result<String, Failure> {
    let entries = Offering::ALL.map(|service| {
        let listing = service.listing();
        let worst_margin = listing.margin(listing.price, settings.spend.gas);
        Entry { service, listing, requirement_type: "schema", deliverable_type: "text", worst_margin }
    });
    cli.present(&entries, |entries| entries.each_ref().map(render).join("\n\n"))
}

fn render(Entry { service, listing, worst_margin: Margin { fee, hires, gas, net }, .. }: &Entry) -> String {
    let costs =
        format!("CROO's fee of {}, hires of {} and gas of {}", fee.number(), hires.number(), gas.number());
    let lines = [
        row("About", listing.description),
        row("Price", &listing.price.to_string()),
        row("Margin", &format!("{net} at worst, after {costs} for {MAX_DELIVERIES} tries")),
        row("SLA", &count(listing.sla_minutes, "minute")),
        row("Delivers", &format!("Text: {}", listing.deliverable_text)),
        row("In config", &format!("services.{} = \"its id\"", service.key())),
        row("Requires", "A schema of these fields:"),
    ];
    titled(listing.name, lines.into_iter().chain(listing.requirement_schema.iter().map(field)))
}

fn field(SchemaField { name, kind, item_type, required, description, .. }: &SchemaField) -> String {
    let kind = if item_type.is_empty() { kind.clone() } else { format!("{kind} of {item_type}") };
    let shape = format!("({kind}, {})", if *required { "required" } else { "optional" });
    format!("    {} {}  {description}", paint(BOLD, name), paint(DIM, &shape))
}
