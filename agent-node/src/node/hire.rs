//! One hire: it tries its services in turn until one is paid, and then never another.

use croo::wire::{Integrity, Listing, Refusal};
use jiff::Timestamp;

use super::{
    books,
    error::Setback,
    purchase::Purchase,
    task::{Context, Entry, Next, Task, note, until},
};
use crate::{
    journal::{Denial, Hire, Outcome, Record, Stage},
    usdc::Usdc,
};

/// How often a service is tried, if its failures may pass.
const MAX_TRIES: usize = 2;

struct Hiring {
    context: Context,
    id: String,
    /// Since when the next service's listing could not be read.
    unread_since: Option<Timestamp>,
}

pub(super) async fn run(context: Context, id: String) {
    context.node.clone().drive(&mut Hiring { context, id, unread_since: None }).await;
}

impl Task for Hiring {
    async fn step(&mut self) -> Result<Next, Setback> {
        let journal = &self.context.node.journal;
        let (hire, deals) = (journal.hire(&self.id).await?, journal.deals_of(&self.id).await?);
        let is_live = |deal: &&Record| deal.stage.is_open() && deal.stage != Stage::Abandoned;
        if hire.outcome != Outcome::Open || self.context.node.draining.is_cancelled() {
            Ok(Next::Done)
        } else if let Some(live) = deals.iter().find(is_live) {
            Ok(self.pursue(&hire, Entry::loaded(live.clone()), false).await)
        } else if let Some(paid) = deals.iter().find(|deal| deal.sends > 0) {
            self.end(outcome_of(paid), &paid.note).await
        } else if let Some(service_id) =
            next_service(&hire, &deals).filter(|_| !until(hire.deadline).is_zero())
        {
            self.approach(&hire, service_id).await
        } else {
            self.end(
                Outcome::Unpaid,
                &deals.last().map_or(Denial::TooLate.to_string(), |deal| deal.note.clone()),
            )
            .await
        }
    }

    /// A hire waits only inside its purchase.
    async fn changed(&mut self) {}
}

impl Hiring {
    /// Reserves a purchase's money, or records why there will be none.
    async fn approach(&mut self, hire: &Hire, service_id: &str) -> Result<Next, Setback> {
        let Context { node, agent } = &self.context.clone();
        let (listing, float) =
            tokio::join!(self.listing(service_id), books::float(node.workshop.rpc(), agent.wallet));
        let caps = &node.settings.spend;
        let id = uuid::Uuid::new_v4().to_string();
        let mut record = Record::new(id, &agent.id, agent.wallet, service_id, Stage::Negotiating);
        record.hire = Some(hire.id.clone());
        let since = self.unread_since.take().unwrap_or_else(Timestamp::now);
        let listing = match listing {
            Ok(listing) => listing,
            Err(error) if error.is_transient() && !until(since + node.settings.croo.patience).is_zero() => {
                self.unread_since = Some(since);
                return Err(error.into());
            }
            Err(error) => {
                let (note, may_retry) =
                    (note(format!("Its listing cannot be read. {error}.")), error.is_transient());
                Entry::new(Record { stage: Stage::Unpaid, note, may_retry, ..record }).save(node).await?;
                return Ok(Next::Again);
            }
        };
        if let Some(Listing { name, agent_id, price, .. }) = &listing {
            (record.service, record.counterparty) = (note(name), note(agent_id));
            record.price = price.map(Usdc::from).unwrap_or_default();
        }
        // For the order's creation, which the buyer pays, and for the payment.
        let wanted = Record { escrow: record.price, gas: caps.gas * 2, ..record.clone() };
        let objection = match objection(hire, listing.as_ref(), &wanted, float.ok().map(|(_, float)| float)) {
            Some(objection) => objection,
            None => match node.journal.reserve(&wanted, caps).await? {
                Ok(()) => return Ok(self.pursue(hire, Entry::new(wanted), true).await),
                Err(denial) => denial.to_string(),
            },
        };
        Entry::new(Record { stage: Stage::Unpaid, note: objection, ..record }).save(node).await?;
        Ok(Next::Again)
    }

    /// `None` if it is not in the catalogue. Its agent's page is the one that tells of a fund transfer.
    async fn listing(&self, service_id: &str) -> Result<Option<Listing>, croo::Error> {
        let discovery = &self.context.node.discovery;
        let reading = async {
            let brief = discovery.service(service_id).await?;
            let mut offered = discovery.agent(&brief.agent_id).await?.services.into_iter();
            let mut listing = offered.find(|it| it.service_id == service_id).unwrap_or_else(|| brief.clone());
            listing.agent_id = brief.agent_id;
            Ok::<_, croo::Error>(listing)
        };
        match reading.await {
            Err(error) if error.is(|it| Refusal::is_not_found(it) || it.status == 400) => Ok(None),
            listing => listing.map(Some),
        }
    }

    async fn pursue(&self, hire: &Hire, entry: Entry, is_new: bool) -> Next {
        let mut purchase = Purchase::new(self.context.clone(), hire.clone(), entry, is_new);
        if self.context.node.drive(&mut purchase).await { Next::Again } else { Next::Done }
    }

    async fn end(&self, outcome: Outcome, note: &str) -> Result<Next, Setback> {
        self.context.node.journal.end_hire(&self.id, outcome, note).await?;
        tracing::info!(outcome = outcome.name(), "the hire has ended");
        Ok(Next::Done)
    }
}

/// Why a purchase should not even be negotiated. An unknown `float` is left for CROO to judge.
fn objection(hire: &Hire, listing: Option<&Listing>, wanted: &Record, float: Option<Usdc>) -> Option<String> {
    let (price, cost) = (wanted.price, wanted.escrow + wanted.gas);
    Some(match (listing, hire.max_price, float) {
        (None, ..) => "CROO lists no service with this id. It may have been withdrawn.".into(),
        (Some(listing), ..) if listing.require_fund_transfer => {
            "This service transfers funds, which a hire never does.".into()
        }
        (Some(listing), ..) if listing.price.is_none() => "The service's listing has no price.".into(),
        (_, Some(most), _) if price > most => format!("It costs {price}, and the hire allows {most}."),
        (.., Some(float)) if float < cost => {
            format!("It costs up to {cost} with gas, and the wallet {} holds {float}.", wanted.wallet)
        }
        _ => return None,
    })
}

/// The first of those that were tried least, and have not refused for good.
fn next_service<'a>(hire: &'a Hire, deals: &[Record]) -> Option<&'a str> {
    let tries = |id: &'a String| deals.iter().filter(move |deal| deal.service_id == *id);
    let open = hire
        .services
        .iter()
        .filter(|id| tries(id).all(|deal| deal.may_retry) && tries(id).count() < MAX_TRIES);
    open.min_by_key(|id| tries(id).count()).map(String::as_str)
}

fn outcome_of(paid: &Record) -> Outcome {
    match (paid.stage, &paid.delivery) {
        (Stage::Completed, Some(delivery)) if delivery.integrity != Some(Integrity::Mismatch) => {
            Outcome::Delivered
        }
        (Stage::Completed, _) => Outcome::Spoiled,
        (Stage::Refunded, _) => Outcome::Refunded,
        _ => Outcome::Unpaid,
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use alloy::primitives::Address;
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8453), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn each_service_is_tried_in_turn_and_again_only_if_its_failure_may_pass(may_pass in prop::collection::vec(any::<bool>(), 1..6)) {
            let services = Vec::from_iter((0..may_pass.len()).map(|index| index.to_string()));
            let hire = Hire::new("agent", services.clone(), "{}".into(), Duration::ZERO);
            let mut deals: Vec<Record> = Vec::new();
            while let Some(id) = next_service(&hire, &deals) {
                let record = Record::new(String::new(), "agent", Address::ZERO, id, Stage::Unpaid);
                deals.push(Record { may_retry: may_pass[id.parse::<usize>().unwrap()], ..record });
            }
            let retried = services.iter().zip(&may_pass).filter(|(_, may_pass)| **may_pass).map(|(id, _)| id);
            prop_assert!(deals.iter().map(|deal| &deal.service_id).eq(services.iter().chain(retried)));
        }
    }
}
