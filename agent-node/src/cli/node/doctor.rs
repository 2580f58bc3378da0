//! `capo doctor`

use capo_core::{safety::Status, text::count};
use serde::Serialize;

use crate::{
    cli::{
        Cli,
        failure::Failure,
        render::{BOLD, paint, status},
    },
    config::Config,
    node::doctor::{self, Finding},
};

#[derive(Serialize)]
struct Report {
    ok: bool,
    checks: Vec<Finding>,
}

pub(super) async fn answer(cli: &Cli, Config { network, node }: Config) -> Result<String, Failure> {
    let checks = doctor::examine(&node, cli.desk(network)?.rpc()).await;
    let failed = checks.iter().filter(|check| check.status == Status::Fail).count();
    let answer = cli.present(&Report { ok: failed == 0, checks }, render)?;
    match failed {
        0 => Ok(answer),
        _ => Err(Failure::Reported { answer, why: format!("{} failed.", count(failed as u64, "check")) }),
    }
}

fn render(report: &Report) -> String {
    let line = |it: &Finding| {
        format!("{}  {}  {}", status(it.status), paint(BOLD, &format!("{:24}", it.subject)), it.summary)
    };
    Vec::from_iter(report.checks.iter().map(line)).join("\n")
}
