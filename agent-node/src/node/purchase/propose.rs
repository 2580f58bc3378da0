//! Opens a purchase's negotiation, once.

use croo::wire::{Filter, Negotiation, Proposal, Refusal, Side};
use serde_json::json;

use super::Purchase;
use crate::{
    journal::Denial,
    node::{
        error::Setback,
        task::{Next, until},
    },
};

/// A new negotiation may be slow to show in its list.
const SEARCHES: u32 = 3;
/// Each may have opened a negotiation whose order costs gas.
const MAX_LOST_PROPOSALS: u32 = 2;

/// Of proposals that got no clear answer.
pub(super) struct Doubt {
    lost: u32,
    /// Still to be made for the last.
    searches: u32,
}

impl Doubt {
    pub(super) fn new(may_be_proposed: bool) -> Self {
        Self { lost: 0, searches: SEARCHES * u32::from(may_be_proposed) }
    }
}

impl Purchase {
    pub(super) async fn propose(&mut self) -> Result<Next, Setback> {
        if self.doubt.searches > 0 {
            return match self.find().await {
                Ok(Some(negotiation)) => Ok(self.begin(negotiation)),
                Ok(None) => {
                    self.doubt.searches -= 1;
                    Ok(Next::Soon)
                }
                Err(error) => self.bear(error),
            };
        }
        if self.doubt.lost >= MAX_LOST_PROPOSALS {
            let next = self.close_unpaid("CROO kept failing to open the negotiation.", true);
            self.entry.record.gas = self.context.node.settings.spend.gas * self.doubt.lost.into();
            return Ok(next);
        }
        if until(self.hire.deadline).is_zero() {
            return Ok(self.close_unpaid(Denial::TooLate, false));
        }
        let proposal = Proposal {
            service_id: self.entry.record.service_id.clone(),
            requirements: Some(self.hire.requirements.clone()),
            metadata: Some(json!({ "purchase": self.entry.record.id }).to_string()),
            ..Proposal::default()
        };
        let is_patient = !until(self.started + self.context.node.settings.croo.patience).is_zero();
        match self.context.agent.tracker.client().negotiate(&proposal).await {
            Ok(negotiation) => Ok(self.begin(negotiation)),
            Err(error) if error.may_have_acted() && !error.is(Refusal::is_provider_offline) => {
                self.doubt = Doubt { lost: self.doubt.lost + 1, searches: SEARCHES };
                Err(error.into())
            }
            Err(error) if error.is(Refusal::is_provider_offline) => {
                Ok(self.close_unpaid("The provider is offline.", true))
            }
            Err(error) if error.is_transient() && is_patient => Err(error.into()),
            Err(error) => Ok(self.close_unpaid(format!("{error}."), error.is_transient())),
        }
    }

    async fn find(&self) -> Result<Option<Negotiation>, croo::Error> {
        let (record, client) = (&self.entry.record, self.context.agent.tracker.client());
        let recent = client.all_negotiations(&Filter::new(Side::Buyer), Some(record.created_at)).await?;
        Ok(recent.into_iter().find(|negotiation| negotiation.metadata.contains(&record.id)))
    }

    fn begin(&mut self, Negotiation { negotiation_id, .. }: Negotiation) -> Next {
        self.deal = Some(self.context.agent.tracker.follow(Side::Buyer, &negotiation_id, None));
        self.entry.record.negotiation_id = Some(negotiation_id);
        Next::Again
    }
}
