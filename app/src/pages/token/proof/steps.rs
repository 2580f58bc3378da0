//! A proof's steps: each is a sentence that opens to the exact transaction.

use alloy::primitives::{Address, Bytes};
use alloy::sol_types::SolCall;
use capo_core::{
    chain::Tx,
    safety::{Action, Purpose, Step},
    text::{count, duration, grouped},
    token::{ETHER, erc20},
};
use leptos::prelude::*;

use super::{Calldata, Cast};
use crate::ui::{Account, Fact, Foreign, Icon, Tone};

/// Anything shorter is only the passing of blocks.
const NOTABLE_WAIT_SECONDS: u64 = 300;

pub(super) fn by_purpose(steps: &[Step], cast: &Cast<'_>) -> AnyView {
    let mut narrator = Narrator { cast, approved: None, clock: 0 };
    let mut numbers = 1..;
    let act = |steps: &[Step]| {
        let rows =
            steps.iter().zip(&mut numbers).map(|(step, number)| row(number, step, narrator.tell(step), cast));
        let rows = view! { <ol>{rows.collect_view()}</ol> };
        let title = match steps.first().map(|step| step.purpose) {
            Some(Purpose::Power) => "The power is used",
            Some(Purpose::Test) => "What a holder then meets",
            // The longest part and the least telling, so it starts closed.
            Some(Purpose::Setup) | None => {
                let length = count(steps.len() as u64, "step");
                return view! {
                    <details class="act">
                        <summary><h4>"Setting the scene"</h4><span class="hint">{length}</span><Icon name="chevron" /></summary>
                        {rows}
                    </details>
                }
                .into_any();
            }
        };
        view! { <div class="act"><h4>{title}</h4>{rows}</div> }.into_any()
    };
    steps.chunk_by(|a, b| a.purpose == b.purpose).map(act).collect_view().into_any()
}

fn row(number: u32, step: &Step, sentence: String, cast: &Cast<'_>) -> AnyView {
    let chain_id = cast.report.chain_id;
    let text = |label: &'static str, text: String| view! { <Fact label>{text}</Fact> }.into_any();
    let word = |label: &'static str, hex: String| view! { <Fact label><code>{hex}</code></Fact> }.into_any();
    let account =
        |label: &'static str, address| view! { <Fact label><Account address chain_id /></Fact> }.into_any();

    let mut facts = match step.action.clone() {
        Action::Send { from, tx: Tx { to, value, data }, gas_limit, .. } => vec![
            account("From", from),
            to.map_or_else(|| text("To", "A new contract".into()), |to| account("To", to)),
            text("Value", format!("{value} wei")),
            text("Gas limit", grouped(&gas_limit.to_string())),
            view! { <Fact label="Data"><Calldata data /></Fact> }.into_any(),
        ],
        Action::Fund { account: wallet, wei } => {
            vec![account("Account", wallet), text("Balance", format!("{wei} wei"))]
        }
        Action::Store { account: contract, slot, value } => {
            vec![
                account("Contract", contract),
                word("Slot", slot.to_string()),
                word("Value", value.to_string()),
            ]
        }
        Action::Delegate { account: wallet, to } => vec![account("Wallet", wallet), account("Code of", to)],
    };
    facts.push(text(
        "Time",
        format!("{} s after the report’s block", grouped(&step.after_seconds.to_string())),
    ));

    let failed = matches!(step.action, Action::Send { succeeds: false, .. });
    let outcome = failed.then(|| view! { " " <span class="badge" data-tone=Tone::Bad.name()>"Fails"</span> });
    view! {
        <li>
            <details>
                <summary><span class="step-number">{number}</span>" "<Foreign text=sentence />{outcome}<Icon name="chevron" /></summary>
                <dl class="evidence">{facts}</dl>
            </details>
        </li>
    }
    .into_any()
}

/// Puts steps into words, in their order.
struct Narrator<'a> {
    cast: &'a Cast<'a>,
    /// The token of the last approval, which is what the next swap spends.
    approved: Option<Address>,
    clock: u64,
}

impl Narrator<'_> {
    fn tell(&mut self, step: &Step) -> String {
        let cast = self.cast;
        let sentence = match &step.action {
            Action::Send { from, tx, .. } => {
                format!("{} {}", cast.subject(*from), self.deed(tx, step.purpose))
            }
            Action::Fund { account, wei } => {
                format!("{} starts with {}", cast.subject(*account), cast.amount(ETHER, *wei))
            }
            Action::Store { account, .. } => format!("A balance is written into {}", cast.contract(*account)),
            Action::Delegate { account, to } => {
                format!("{} takes on the code of {} (EIP-7702)", cast.subject(*account), cast.contract(*to))
            }
        };
        match step.after_seconds.saturating_sub(std::mem::replace(&mut self.clock, step.after_seconds)) {
            wait @ NOTABLE_WAIT_SECONDS.. => format!("{sentence}, {} later", duration(wait)),
            _ => sentence,
        }
    }

    fn deed(&mut self, tx: &Tx, purpose: Purpose) -> String {
        let cast = self.cast;
        let Some(to) = tx.to else { return "deploys a contract".into() };
        let (target, selector) = (cast.contract(to), tx.data.first_chunk::<4>().copied());
        match (cast.exchange(to), selector) {
            (Some(exchange), _) if purpose == Purpose::Power => format!("calls the router of {exchange}"),
            (Some(exchange), _) => match self.approved.take().unwrap_or(ETHER) {
                spent if spent == cast.report.token.address => {
                    format!("sells {} on {exchange}", cast.contract(spent))
                }
                spent => format!("buys with {} on {exchange}", cast.contract(spent)),
            },
            (_, Some(erc20::approveCall::SELECTOR)) => {
                self.approved = Some(to);
                format!("approves the spending of its {target}")
            }
            _ if cast.is_permit2(to) => "confirms that with Permit2".into(),
            (_, Some(erc20::transferCall::SELECTOR)) => format!("transfers {target}"),
            (_, Some(erc20::depositCall::SELECTOR)) if cast.is_weth(to) => {
                format!("wraps {}", cast.amount(ETHER, tx.value))
            }
            (_, Some(selector)) => format!("calls function {} of {target}", Bytes::from(selector)),
            (_, None) => format!("calls {target}"),
        }
    }
}
