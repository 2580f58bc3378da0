//! The node, as its operator and its counterparts meet it.

mod crashes;
mod hiring;
mod journal;
mod official;
mod operating;
pub(crate) mod rig;
mod selling;
mod services;

use capo_devnet::croo::{Deal, Settings};
use tokio::process::Command;

use self::rig::Rig;
use crate::cli::Output;

async fn rig() -> Rig {
    Rig::start(Settings::default()).await
}

async fn run(command: &mut Command) -> Output {
    command.output().await.unwrap().into()
}

fn delivered(deal: &Deal) -> &str {
    assert_eq!(rig::status(deal), "completed", "{}", deal.reject_reason);
    &deal.order.as_ref().unwrap().delivery.as_ref().unwrap().text
}

/// The reason, for a request that never became an order.
fn declined(deal: &Deal) -> &str {
    assert_eq!((deal.status, deal.order.is_none()), ("rejected", true), "{}", deal.requirements);
    &deal.reject_reason
}
