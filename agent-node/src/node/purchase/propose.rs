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

impl Purchase {
    pub(super) async fn propose(&mut self) -> Result<Next, Setback> {
        if self.may_be_proposed {
            if let Some(negotiation) = self.find().await? {
                return Ok(self.begin(negotiation));
            }
            self.may_be_proposed = false;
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
            Err(error) if error.may_have_acted() || error.is_transient() && is_patient => {
                self.may_be_proposed = error.may_have_acted();
                Err(error.into())
            }
            Err(error) if error.is(Refusal::is_provider_offline) => {
                Ok(self.close_unpaid("The provider is offline.", true))
            }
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
