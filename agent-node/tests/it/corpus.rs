//! The token check against every trap and honest look-alike of the corpus.

use capo_core::safety::{Action, ControllerKind, Purpose, Report, Witness};
use capo_devnet::{
    Devnet, Policy,
    corpus::{Case, Controller},
};
use serde_json::json;

use crate::{
    replay::replay,
    support::{rpc, vet},
};

/// How `report` departs from the case's labels.
fn faults(case: &Case, report: &Report) -> Vec<String> {
    let kinds: Vec<String> =
        report.findings.iter().map(|finding| json!(finding.kind).as_str().unwrap().into()).collect();
    let has = |kind: &&str| kinds.iter().any(|found| found == kind);
    let mut faults = Vec::new();
    if !case.verdicts.iter().any(|verdict| json!(report.verdict) == *verdict) {
        faults.push(format!("{:?}: {}", report.verdict, report.headline));
    }
    faults.extend(case.kinds.iter().filter(|kind| !has(kind)).map(|kind| format!("no {kind}")));
    faults.extend(case.absent.iter().filter(|kind| has(kind)).map(|kind| format!("false {kind}")));
    for (labelled, measured) in
        [(case.buy_tax_bps, report.buy_tax_bps), (case.sell_tax_bps, report.sell_tax_bps)]
    {
        // A reflecting token hands a sliver of its tax back.
        if labelled.is_some_and(|labelled| measured.is_none_or(|measured| measured.abs_diff(labelled) > 2)) {
            faults.push(format!("a tax of {measured:?}, not {labelled:?}"));
        }
    }
    if let Some((address, labelled)) = case.controller {
        let mut named = report.findings.iter().filter_map(|finding| finding.controller.as_ref());
        if !named.any(|named| named.address == address && is_same(named.kind, labelled)) {
            faults.push(format!("{labelled:?} {address} is not named"));
        }
    }
    let unproved =
        report.findings.iter().filter(|finding| finding.controller.is_some() && finding.witness.is_none());
    faults.extend(unproved.map(|finding| format!("{:?} has no witness", finding.kind)));
    faults
}

fn is_same(found: ControllerKind, labelled: Controller) -> bool {
    match labelled {
        Controller::Wallet => found == ControllerKind::Wallet,
        Controller::Multisig { threshold, owners } => {
            found == ControllerKind::Multisig { threshold, signers: owners }
        }
        Controller::Timelock { delay } => found == ControllerKind::Timelock { delay_seconds: delay },
        Controller::Contract => matches!(found, ControllerKind::Contract | ControllerKind::Bridge),
    }
}

#[tokio::test]
async fn every_case_reads_as_labelled_and_every_witness_replays() {
    let (devnet, cases) = Devnet::with_corpus().await.unwrap();
    devnet.stop_heartbeat();
    let (public, logs) =
        (devnet.proxy(Policy::base_public()).await, devnet.proxy(Policy::public_node()).await);
    let rpc = rpc(&[public.url(), logs.url()]);
    let only = std::env::var("CAPO_CASE").unwrap_or_default();
    let mut reports = Vec::new();
    for case in cases.iter().filter(|case| case.key.contains(&only)) {
        reports.push((case, vet(&rpc, case.token).await.unwrap()));
    }

    let (mut failures, mut replayed) = (Vec::new(), 0);
    for (case, report) in &reports {
        let mut faults = faults(case, report);
        let mut witnesses: Vec<&Witness> = Vec::new();
        for witness in report.findings.iter().filter_map(|finding| finding.witness.as_ref()) {
            witnesses.extend((!witnesses.contains(&witness)).then_some(witness));
        }
        for witness in witnesses {
            replayed += 1;
            if let Err(difference) = replay(devnet.chain(), report.block, witness).await {
                faults.push(format!("\"{}\" does not replay: {difference}", witness.effect));
            }
            // Without the power, and with all the gas that they could need, the same steps must end differently.
            let mut steps: Vec<_> =
                witness.steps.iter().filter(|step| step.purpose != Purpose::Power).cloned().collect();
            for step in steps.iter_mut().filter(|step| step.purpose == Purpose::Test) {
                if let Action::Send { gas_limit, .. } = &mut step.action {
                    *gas_limit = 1 << 24;
                }
            }
            let powerless = Witness { steps, ..witness.clone() };
            if powerless.steps.len() < witness.steps.len()
                && replay(devnet.chain(), report.block, &powerless).await.is_ok()
            {
                faults.push(format!("\"{}\" happens without the power", witness.effect));
            }
        }
        failures.extend(faults.into_iter().map(|fault| format!("{}: {fault}", case.key)));
    }
    println!("{} cases, {replayed} witnesses", reports.len());
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(replayed >= reports.len() / 2);
}
