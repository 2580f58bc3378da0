//! A portfolio as CSV, which no spreadsheet can run.

use alloy::primitives::U256;
use csv::{Terminator, WriterBuilder};

use super::{Entry, Holding, Portfolio};
use crate::{amount::Figure, safety::Verdict};

/// Without it, Excel reads UTF-8 in the system's code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// What starts a formula. Excel takes the full-width forms too.
const TRIGGERS: &str = "=+-@＝＋－＠";
/// Where a spreadsheet may start a cell. Many locales split at semicolons, inside quotes or not.
const SEPARATORS: &str = ",;\t\r\n";

const HEADER: [&str; 22] = [
    "symbol",
    "name",
    "address",
    "listed",
    "amount",
    "base_units",
    "verified",
    "price_usd",
    "price_source",
    "value_usd",
    "weight_percent",
    "sale",
    "sale_usd",
    "sale_basis",
    "verdict",
    "entry_price_usd",
    "entry_amount",
    "cost_usd",
    "profit_usd",
    "wallet",
    "chain_id",
    "block",
];

/// What a front door knows of a holding besides.
#[derive(Clone, Copy, Debug, Default)]
pub struct Remarks {
    pub verdict: Option<Verdict>,
    pub entry: Option<Entry>,
}

impl Portfolio {
    /// A row for each holding, with every digit. What is unknown is an empty cell.
    pub fn to_csv(&self, remarks: impl Fn(&Holding) -> Remarks) -> Result<String, csv::Error> {
        let mut writer = WriterBuilder::new().terminator(Terminator::CRLF).from_writer(Vec::new());
        writer.write_record(HEADER)?;
        for holding in &self.holdings {
            writer.write_record(self.row(holding, remarks(holding)))?;
        }
        writer.flush()?;
        Ok(format!("{BYTE_ORDER_MARK}{}", String::from_utf8_lossy(writer.get_ref())))
    }

    fn row(&self, holding: &Holding, Remarks { verdict, entry }: Remarks) -> [String; HEADER.len()] {
        let Holding { token, sale, .. } = holding;
        let number = |figure: Option<Figure>| figure.map(|figure| figure.to_string()).unwrap_or_default();
        let flag = |is_so: bool| if is_so { "yes" } else { "no" }.to_owned();
        [
            inert(&token.symbol),
            inert(&token.name),
            token.address.to_string(),
            flag(token.known),
            holding.amount().exact(),
            holding.balance.to_string(),
            flag(holding.verified),
            number(holding.price.as_ref().map(|price| price.usd)),
            inert(&holding.price_source().unwrap_or_default()),
            number(holding.value_usd),
            number(holding.weight_bps.map(|bps| Figure::from_units(U256::from(bps), 2))),
            sale.status.label().into(),
            number(sale.usd),
            inert(&sale.basis),
            verdict.map(Verdict::label).unwrap_or_default().into(),
            number(entry.map(|entry| entry.price)),
            entry.map(|entry| token.amount(entry.covered).exact()).unwrap_or_default(),
            number(entry.map(|entry| entry.cost)),
            entry.and_then(|entry| entry.profit).map(|profit| profit.to_string()).unwrap_or_default(),
            self.wallet.to_string(),
            self.chain_id.to_string(),
            self.block.number.to_string(),
        ]
    }
}

/// Puts an apostrophe wherever a spreadsheet could see a formula start.
fn inert(text: &str) -> String {
    let (mut cell, mut is_at_start) = (String::new(), true);
    for c in text.chars() {
        if is_at_start && TRIGGERS.contains(c) {
            cell.push('\'');
        }
        is_at_start = SEPARATORS.contains(c) || is_at_start && (c.is_whitespace() || c == '"');
        cell.push(c);
    }
    cell
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        advisor::portfolio::testing::{holding, portfolio},
        amount::Change,
        testing::seeded,
    };

    fn export(holding: Holding, remarks: Remarks) -> String {
        portfolio(vec![holding]).to_csv(|_| remarks).unwrap()
    }

    #[test]
    fn amounts_are_exact_and_a_loss_stays_a_number() {
        let mut holding = holding("=HYPERLINK(\"x\",\"é\")", 0, Some(3));
        (holding.balance, holding.token.decimals) = (U256::MAX, 60);
        let profit = Some(Change::between(Figure::from(10), "2.5".parse().unwrap()));
        let entry =
            Entry { price: Figure::ONE, covered: U256::ONE, cost: Figure::ONE, profit, profit_bps: None };
        let text = export(holding, Remarks { verdict: None, entry: Some(entry) });
        assert!(text.starts_with("\u{feff}symbol,name,") && text.ends_with(",8453,9\r\n"));

        let row = csv::Reader::from_reader(text.as_bytes()).records().next().unwrap().unwrap();
        let cell = |name| &row[HEADER.iter().position(|&column| column == name).unwrap()];
        assert_eq!(cell("symbol"), "'=HYPERLINK(\"x\",\"é\")");
        assert_eq!(
            cell("amount"),
            "115792089237316195.423570985008687907853269984665640564039457584007913129639935"
        );
        assert_eq!(["profit_usd", "price_usd", "weight_percent"].map(cell), ["-7.5", "", "100"]);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn no_cell_starts_a_formula_however_the_file_is_split(name in "[=+@＝,;\"' \t\r\na1-]{1,12}") {
            let text = export(holding(&name, 1, None), Remarks::default());
            for cell in text.split([',', ';', '\t', '\n', '\r']) {
                let cell = cell.trim_start_matches(['"', ' ']);
                prop_assert!(!cell.starts_with(['=', '+', '-', '@', '＝']), "{text}");
            }
        }
    }
}
