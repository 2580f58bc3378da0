use std::{process::Stdio, time::Duration};

use capo::{
    journal::{Outcome, Stage},
    usdc::Usdc,
};
use capo_devnet::croo::{Conduct, GAS, Offer, Quirks, Settings, Timings};
use rustix::process::Signal;
use serde_json::Value;

use super::{
    rig,
    rig::{BRISK, DOLLAR, Rig, outcome, settled, signal, until, was_paid},
    run,
};
use crate::{cli::Output, support::real_data};

async fn hire(rig: &Rig, arguments: &[&str]) -> Output {
    run(rig.capo(&["hire", "--as", "buyer"]).args(arguments)).await
}

fn payments(rig: &Rig) -> usize {
    rig.croo.deals(|deals| deals.iter().filter(|deal| was_paid(deal)).count())
}

#[tokio::test]
async fn a_hire_tells_its_steps_and_prints_a_delivery_that_cannot_drive_the_terminal() {
    let rig = Rig::start(Settings { timings: Timings::typical(100), ..Settings::default() }).await;
    let service = rig.rival_who(Conduct::DeliversText("one\n  two \u{1b}[2J\0".into())).await;
    let output = hire(&rig, &[&service]).await;
    assert_eq!((output.code, &*output.stdout), (0, "one\n  two \u{fffd}[2J\u{fffd}\n"), "{}", output.stderr);
    assert!(
        output.stderr.ends_with("Rival: Delivered, and its content hash matches.\n"),
        "{}",
        output.stderr
    );

    let totals = &run(&mut rig.capo(&["orders", "--json"])).await.json()["totals"];
    assert_eq!([&totals["hires"], &totals["gas"], &totals["netProfit"]], ["100000", "11376", "-111376"]);
}

#[tokio::test]
async fn the_rosters_real_deliveries_are_read_in_both_kinds() {
    let Some(roster) = real_data("croo/roster-deliveries.json") else { return };
    let rig = rig().await;
    for capture in serde_json::from_str::<Vec<Value>>(&roster).unwrap() {
        let body = capture["body"].as_str().unwrap().to_owned();
        let is_text = capture["deliverableType"] == "text";
        let service = rig
            .rival_who(if is_text { Conduct::DeliversText(body) } else { Conduct::DeliversSchema(body) })
            .await;
        // The local CROO rewrites a payload as the real one did, so it comes back unchanged.
        assert_eq!(hire(&rig, &[&service, "--json"]).await.json()["delivery"]["text"], capture["body"]);
    }
}

#[tokio::test]
async fn a_hire_is_rerouted_past_every_provider_that_fails_before_payment() {
    let rig = rig().await;
    let (withdrawn, offline) = (rig.rival_who(Conduct::Echoes).await, rig.advisor.clone());
    rig.croo.withdraw(&withdrawn);
    let fund = rig.rival(Offer { transfers_funds: true, ..Offer::new("Fund") }).await;
    let dear = rig.rival(Offer { price: 500_001, ..Offer::new("Dear") }).await;
    let mut services = vec![withdrawn, offline, fund, dear];
    for conduct in [Conduct::Strict, Conduct::NeverAnswers, Conduct::RaisesPrice, Conduct::Echoes] {
        services.push(rig.rival_who(conduct).await);
    }

    let output = hire(
        &rig,
        &[&services[0], "hello", "--json", "--max-price=$0.50"]
            .into_iter()
            .chain(services[1..].iter().flat_map(|id| ["--or", id]))
            .collect::<Vec<_>>(),
    )
    .await;
    let report = output.json();
    let notes =
        Vec::from_iter(report["attempts"].as_array().unwrap().iter().map(|it| it["note"].as_str().unwrap()));
    let expected = [
        "CROO lists no service with this id. It may have been withdrawn.",
        "The provider is offline.",
        "This service transfers funds, which a hire never does.",
        "It costs 0.500001 USDC, and the hire allows 0.50 USDC.",
        "The provider declined: unknown field text",
        "The provider did not answer.",
        "The order costs 0.20 USDC, and 0.10 USDC was listed.",
        "",
    ];
    assert_eq!(notes, expected);
    assert_eq!(report["delivery"]["text"], r#"You asked: {"text":"hello"}"#);
    assert_eq!(rig.usdc(rig.buyer.wallet).await, 100 * DOLLAR - 100_000 - 3 * GAS);
}

#[tokio::test]
async fn a_hire_that_was_paid_is_never_repeated_however_it_ends() {
    let rig = rig().await;
    let (_node, journal, fallback) =
        (rig.serve().await, rig.journal().await, rig.rival_who(Conduct::Echoes).await);
    let cases = [
        (Conduct::RejectsAfterPayment, Outcome::Refunded),
        (Conduct::NeverDelivers, Outcome::Refunded),
        (Conduct::Altered, Outcome::Spoiled),
    ];
    for (conduct, expected) in cases {
        let sla = Duration::from_secs(if conduct == Conduct::NeverDelivers { 1 } else { 300 });
        let hire = rig.hire(&[&rig.rival(Offer { conduct, sla, ..Offer::new("Rival") }).await, &fallback]);
        journal.add_hire(&hire).await.unwrap();
        assert_eq!(outcome(&journal, &hire).await.outcome, expected);
    }
    assert_eq!((payments(&rig), settled(&journal).await.hires), (3, Usdc::cents(10)));

    let troubled = run(&mut rig.capo(&["orders"])).await.stdout;
    assert!(
        troubled.contains("Needs a person") && troubled.contains("does not match its content hash"),
        "{troubled}"
    );
    let id = &journal.troubled().await.unwrap()[0];
    assert!(run(&mut rig.capo(&["orders", &id[..8], "--dismiss"])).await.stdout.contains("You asked"));
    assert!(journal.troubled().await.unwrap().is_empty());
}

#[tokio::test]
async fn hires_negotiate_together_and_pay_in_turn() {
    let rig = Rig::start(Settings { timings: Timings::typical(100), ..Settings::default() }).await;
    let (journal, service) = (rig.journal().await, rig.rival_who(Conduct::Echoes).await);
    let hires = [(); 8].map(|()| rig.hire(&[&service]));
    for hire in &hires {
        journal.add_hire(hire).await.unwrap();
    }
    rig.croo.record();
    let _node = rig.serve().await;
    for hire in &hires {
        assert_eq!(outcome(&journal, hire).await.outcome, Outcome::Delivered);
    }
    let writes = rig.croo.record().requests.into_iter().filter(|request| request.method == "POST");
    let actions = Vec::from_iter(writes.map(|request| request.path.rsplit('/').next().unwrap().to_owned()));
    // A payment out of turn would have failed on its nonce, and been sent again.
    assert_eq!(actions.iter().filter(|action| *action == "pay").count(), 8);
    assert_eq!(actions[..2], ["negotiate"; 2]);
}

#[tokio::test]
async fn each_cap_holds_across_restarts_and_counts_gas() {
    let rig = rig().await;
    rig.configure(&format!("{BRISK}spend = {{ per_order = 0.2, per_run = 0.23, daily = 0.35 }}"));
    let (cheap, dear) = (
        rig.rival_who(Conduct::Echoes).await,
        rig.rival(Offer { price: 190_000, ..Offer::new("Dear") }).await,
    );
    let last_line =
        async |arguments: &[&str]| hire(&rig, arguments).await.stderr.lines().last().unwrap().to_owned();

    assert_eq!(
        last_line(&[&dear]).await,
        "capo: It would cost 0.21 USDC with gas, and `spend.per_order` leaves 0.20 USDC of its 0.20 USDC."
    );
    assert_eq!(hire(&rig, &[&cheap, "--run=a"]).await.code, 0);
    assert!(last_line(&[&cheap, "--run=a"]).await.contains("`spend.per_run` leaves 0.11 USDC"));
    assert_eq!(hire(&rig, &[&cheap]).await.code, 0);
    assert!(last_line(&[&cheap]).await.contains("`spend.daily` leaves 0.11 USDC"));
    assert_eq!(rig.croo.deals(<[_]>::len), 2);
}

#[tokio::test]
async fn a_kill_between_a_payment_and_its_reply_pays_once() {
    let rig = Rig::start(Settings { timings: Timings::typical(50), ..Settings::default() }).await;
    let (mut node, journal, service) =
        (rig.serve().await, rig.journal().await, rig.rival_who(Conduct::Echoes).await);
    let hire = rig.hire(&[&service, &service]);
    tokio::join!(rig.croo.next_payment(), async { journal.add_hire(&hire).await.unwrap() });
    node.process.kill().await.unwrap();
    assert_eq!(journal.deals_of(&hire.id).await.unwrap()[0].stage, Stage::Paying);

    let _node = rig.serve().await;
    assert_eq!(outcome(&journal, &hire).await.outcome, Outcome::Delivered);
    assert_eq!((rig.croo.repeated_payments(), rig.usdc(rig.buyer.wallet).await), (0, 100 * DOLLAR - 111_376));
}

#[tokio::test]
async fn a_write_whose_reply_is_lost_is_found_and_not_made_again() {
    let rig = rig().await;
    rig.croo.set_quirks(Quirks { lost_replies: 100, ..Quirks::default() });
    assert_eq!(hire(&rig, &[&rig.rival_who(Conduct::Echoes).await]).await.code, 0);
    assert_eq!((rig.croo.deals(<[_]>::len), rig.croo.repeated_payments()), (1, 0));
}

#[tokio::test]
async fn an_interrupted_hire_is_not_paid_by_a_later_node() {
    let rig = Rig::start(Settings {
        timings: Timings::typical(10),
        pay_window: Duration::from_secs(1),
        ..Settings::default()
    })
    .await;
    let service = rig.rival_who(Conduct::Echoes).await;
    let hiring = rig.capo(&["hire", "--as=buyer", &service]).stderr(Stdio::piped()).spawn().unwrap();
    let id = until("it has negotiated", async || {
        rig.croo.deals(|deals| Some(deals.first()?.negotiation_id.clone()))
    })
    .await;
    signal(&hiring, Signal::INT);
    let output = Output::from(hiring.wait_with_output().await.unwrap());
    assert!(output.code == 1 && output.stderr.contains("cancelled"), "{}", output.stderr);

    let _node = rig.serve().await;
    assert!(!was_paid(&rig.ended(&id).await));
    assert_eq!(settled(&rig.journal().await).await.net_profit, Usdc(-5_688));
}

#[tokio::test]
async fn a_hire_hands_over_to_a_node_that_starts_and_a_second_node_is_refused() {
    let rig = Rig::start(Settings { timings: Timings::typical(30), ..Settings::default() }).await;
    let service = rig.rival_who(Conduct::Echoes).await;
    let arguments = [&*service];
    let serving = async {
        until("the hire is online", async || rig.croo.is_online(&rig.buyer).then_some(())).await;
        rig.serve().await
    };
    let (output, node) = tokio::join!(hire(&rig, &arguments), serving);
    assert_eq!((output.code, payments(&rig)), (0, 1), "{}", output.stderr);
    until("the node has ended the hire", async || node.logged("the hire has ended").pop()).await;

    let second = run(&mut rig.capo(&["serve", "--only=buyer", "--no-api"])).await;
    assert!(
        second.code == 1 && second.stderr.contains("Another `capo serve` runs the agent `buyer`"),
        "{}",
        second.stderr
    );
}

#[tokio::test]
async fn a_stale_read_after_a_payment_does_not_send_it_again() {
    let rig = rig().await;
    rig.configure("croo.poll = '500ms'");
    rig.croo.set_quirks(Quirks { stale_reads: Duration::from_secs(1), ..Quirks::default() });
    assert_eq!(hire(&rig, &[&rig.rival_who(Conduct::Echoes).await]).await.code, 0);
    assert_eq!(rig.croo.repeated_payments(), 0);
}

#[tokio::test]
async fn the_same_command_follows_a_hire_that_was_killed_and_pays_nothing_more() {
    let rig = Rig::start(Settings { timings: Timings::typical(50), ..Settings::default() }).await;
    let service = rig.rival_who(Conduct::Echoes).await;
    let mut first = rig.capo(&["hire", "--as=buyer", &service]).stderr(Stdio::null()).spawn().unwrap();
    rig.croo.next_payment().await;
    first.kill().await.unwrap();
    assert_eq!((hire(&rig, &[&service]).await.code, rig.croo.deals(<[_]>::len)), (0, 1));
}

#[tokio::test]
async fn a_hire_ends_with_the_cause_if_croo_keeps_failing() {
    let rig = rig().await;
    rig.configure("croo.poll = '50ms'\ncroo.patience = '200ms'");
    let service = rig.rival_who(Conduct::Echoes).await;
    rig.croo.set_quirks(Quirks { server_errors: 100, ..Quirks::default() });
    assert!(hire(&rig, &[&service]).await.stderr.contains("CROO does not answer"));

    rig.journal().await.add_wallet(&rig.buyer.id, rig.buyer.wallet).await.unwrap();
    let output = hire(&rig, &[&service]).await;
    assert!(
        output.code == 1 && output.stderr.contains("capo: Its listing cannot be read. CROO answered 500"),
        "{}",
        output.stderr
    );
}
