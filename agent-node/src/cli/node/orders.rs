//! `capo orders`

use capo_core::text::{count, printable};
use clap::Args;

use super::UsageError;
use crate::{
    cli::{
        Cli,
        failure::Failure,
        render::{BOLD, DIM, YELLOW, paint, row, titled},
    },
    config::Settings,
    journal::{Journal, Line, Overview, Record, Totals, Wallet},
    usdc::Usdc,
};

const SHORT_ID: usize = 8;
const SERVICE_WIDTH: usize = 22;

#[derive(Debug, Args)]
pub(in crate::cli) struct Arguments {
    /// The start of the id of an order or a hire, to show it in full with its delivery
    id: Option<String>,
    /// How many of the newest to list
    #[arg(long, value_name = "NUMBER", default_value_t = 20, conflicts_with = "id")]
    limit: u32,
    /// Record that a person has seen to it
    #[arg(long, requires = "id")]
    dismiss: bool,
}

impl Arguments {
    pub(super) async fn answer(&self, cli: &Cli, settings: &Settings) -> Result<String, Failure> {
        let journal = Journal::open(&settings.journal).await?;
        let answer = match &self.id {
            Some(id) => self.show(cli, &journal, &id.trim().to_lowercase()).await,
            None => {
                let overview = journal.overview(self.limit).await?;
                Ok(if cli.json {
                    serde_json::to_string_pretty(&overview)?
                } else {
                    render(&overview, settings)
                })
            }
        };
        journal.close().await;
        answer
    }

    async fn show(&self, cli: &Cli, journal: &Journal, id: &str) -> Result<String, Failure> {
        let lines = journal.find(id).await?;
        let Line { record: first, .. } = lines.first().ok_or(UsageError::NoSuchOrder)?;
        // The attempts of one hire belong together, and so do both ends of an order between two of our agents.
        let belongs = |it: &Record| {
            it.hire.is_some() && it.hire == first.hire || it.negotiation_id == first.negotiation_id
        };
        if !lines.iter().all(|line| belongs(&line.record)) {
            return Err(UsageError::WhichOrder.into());
        }
        for line in lines.iter().filter(|_| self.dismiss) {
            journal.dismiss(&line.record.id).await?;
        }
        cli.present(&lines, |lines| Vec::from_iter(lines.iter().map(detail)).join("\n\n"))
    }
}

fn render(Overview { totals, wallets, needs_person, orders }: &Overview, settings: &Settings) -> String {
    let mut paragraphs = vec![profit(totals)];
    if !wallets.is_empty() {
        paragraphs.push(titled(
            "Wallets, as the node last read them",
            wallets.iter().map(|it| wallet(it, settings, totals)),
        ));
    }
    if !needs_person.is_empty() {
        let lines =
            needs_person.iter().map(|it| format!("{}\n    {}", line(it), paint(YELLOW, &it.record.note)));
        let hint = paint(DIM, "  `capo orders ID --dismiss` takes one off this list.");
        paragraphs.push(titled("Needs a person", lines.chain([hint])));
    }
    let (all, open) = (count(totals.orders.unsigned_abs(), "order"), totals.open_orders);
    let title = format!("The newest {} of {all}, with {open} open", orders.len());
    paragraphs.push(if totals.orders == 0 {
        "There are no orders yet.".into()
    } else {
        titled(&title, orders.iter().map(line))
    });
    paragraphs.join("\n\n")
}

fn profit(Totals { earned, hires, gas, net_profit, unbooked, .. }: &Totals) -> String {
    let mut lines = vec![
        paint(BOLD, &format!("Net profit: {net_profit}")),
        format!(
            "Earned {} after CROO's fee, and paid {} for hires and {} for gas.",
            earned.number(),
            hires.number(),
            gas.number()
        ),
    ];
    lines.extend(
        (*unbooked > 0)
            .then(|| format!("Not yet counted: {}.", count(unbooked.unsigned_abs(), "transaction"))),
    );
    lines.join("\n")
}

fn wallet(
    Wallet { agent, address, balance, unexplained }: &Wallet,
    settings: &Settings,
    totals: &Totals,
) -> String {
    let name = settings.agents.0.iter().find(|(_, it)| it.id.0 == *agent).map_or(agent, |(name, _)| name);
    let balance = balance.map_or("not read yet".into(), |balance| balance.to_string());
    let gap = unexplained.filter(|gap| *gap != Usdc::ZERO).map(|gap| {
        let causes = if totals.open_orders > 0 {
            "orders in flight, a deposit or a withdrawal"
        } else {
            "a deposit or a withdrawal"
        };
        format!(", of which {} is not in the books, such as {causes}", gap.number())
    });
    row(name, &format!("{address}  {balance}{}", gap.unwrap_or_default()))
}

fn line(Line { record, net }: &Line) -> String {
    let (id, service) = (printable(&record.id, usize::MAX), printable(&record.service, SERVICE_WIDTH - 1));
    let (time, stage) = (record.created_at.strftime("%F %R UTC"), record.stage.name());
    format!(
        "  {id:.SHORT_ID$}  {time}  {:4}  {service:SERVICE_WIDTH$}  {stage:11}  {:>10}",
        side(record),
        net.number()
    )
}

fn detail(Line { record, net }: &Line) -> String {
    let rows = [
        ("Stage", Some(record.stage.name().to_owned())),
        ("Note", Some(record.note.clone()).filter(|note| !note.is_empty())),
        ("Service", Some(format!("{} ({})", record.service, record.service_id))),
        ("With", Some(record.counterparty.clone()).filter(|agent| !agent.is_empty())),
        ("Hire", record.hire.clone()),
        ("Order", record.order_id.clone()),
        ("On chain", record.chain_order_id.clone()),
        ("Price", Some(record.price.to_string())),
        ("Net", Some(net.to_string())),
    ];
    let rows =
        rows.into_iter().filter_map(|(label, value)| Some(row(label, &printable(&value?, usize::MAX))));
    let delivery = record.delivery.iter().map(|delivery| format!("\n{}", foreign(&delivery.text)));
    titled(&format!("{} {}", side(record), printable(&record.id, usize::MAX)), rows.chain(delivery))
}

fn side(record: &Record) -> &'static str {
    if record.hire.is_some() { "hire" } else { "sale" }
}

/// Another agent's text with its lines and indents, and with nothing that a terminal would obey.
pub(super) fn foreign(text: &str) -> String {
    let line = |line: &str| {
        let line = line.replace('\t', "    ");
        " ".repeat(line.len() - line.trim_start_matches(' ').len()) + &printable(&line, usize::MAX)
    };
    Vec::from_iter(text.lines().map(line)).join("\n")
}
