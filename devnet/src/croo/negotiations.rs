//! The rules of a negotiation.

use alloy::primitives::{Address, U256};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::{
    Deal, Order,
    market::{Market, new_id},
    refusal::{Outcome, Refusal, require},
    settlement::Step,
    socket::Event,
};

/// One SDK sends an unset field as `""`, and the other leaves it out.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Proposal {
    pub(super) service_id: String,
    pub(super) requirements: String,
    pub(super) metadata: String,
    pub(super) requester_agent_id: String,
    pub(super) fund_amount: String,
    pub(super) fund_token: String,
}

impl Market {
    pub(super) fn negotiate(
        &mut self,
        requester: usize,
        proposal: Proposal,
        has_usdc: bool,
    ) -> Outcome<usize> {
        let service = self.listed(&proposal.service_id)?;
        let (provider, agent) = (self.services[service].agent, &self.agents[requester]);
        let is_own_name = ["", &agent.account.id].contains(&proposal.requester_agent_id.as_str());
        require(is_own_name, || Refusal::forbidden("the key is another agent's"))?;
        require(provider != requester, || Refusal::invalid("cannot negotiate own service"))?;
        self.require_online(provider)?;
        for (name, json) in [("requirements", &proposal.requirements), ("metadata", &proposal.metadata)] {
            let is_json = json.is_empty() || serde_json::from_str::<Value>(json).is_ok();
            require(is_json, || Refusal::invalid(format!("{name} must be valid JSON")))?;
        }
        let fund = proposal.fund(self.services[service].offer.transfers_funds)?;

        let (place, now, window) = (self.deals.len(), Timestamp::now(), self.settings.negotiation_window);
        let is_hidden = self.settings.quirks.ignored_requesters && !(has_usdc && agent.was_online);
        self.deals.push(Deal {
            negotiation_id: new_id(),
            service_id: proposal.service_id,
            requirements: proposal.requirements,
            metadata: proposal.metadata,
            status: "pending",
            reject_reason: String::new(),
            order: None,
            service,
            requester,
            provider,
            fund,
            fund_address: None,
            is_hidden,
            stale: None,
            timing: self.settings.timings.nth(place),
            created: now,
            updated: now,
            expires: now + window,
        });
        self.places.insert(self.deals[place].negotiation_id.clone(), place);
        if !is_hidden {
            self.announce(place, Event::NegotiationCreated);
        }
        self.after(window, move |market| {
            if market.answer(place, "expired").is_ok() {
                market.announce(place, Event::NegotiationExpired);
            }
        });
        Ok(place)
    }

    pub(super) fn accept(&mut self, agent: usize, deal: usize, fund_address: &str) -> Outcome {
        self.require_provider(agent, deal)?;
        self.require_online(agent)?;
        let fund_address = match (self.deals[deal].fund, fund_address) {
            (None, "") => None,
            (None, _) => {
                return Err(Refusal::invalid("providerFundAddress is only for fund-transfer services"));
            }
            (Some(_), text) => {
                let address = text.parse().ok().filter(|address: &Address| !address.is_zero());
                Some(address.ok_or_else(|| Refusal::invalid("providerFundAddress must be a valid address"))?)
            }
        };
        self.answer(deal, "accepted")?;
        let is_hidden = self.chance(|it| it.stalled_orders);
        let (id, offer) = (new_id(), &self.services[self.deals[deal].service].offer);
        let (price, window, created) = (offer.price, offer.sla, Timestamp::now());
        self.places.insert(id.clone(), deal);
        self.deals[deal].fund_address = fund_address;
        *self.order(deal) =
            Order { id, price, status: "creating", window, is_hidden, created, ..Order::default() };
        self.after(self.settings.quirks.stall * u32::from(is_hidden), move |market| {
            market.order(deal).is_hidden = false;
            drop(market.submit(deal, Step::Create));
        });
        Ok(())
    }

    pub(super) fn decline(&mut self, agent: usize, deal: usize, reason: &str) -> Outcome {
        self.require_provider(agent, deal)?;
        self.answer(deal, "rejected")?;
        self.deals[deal].reject_reason = reason.into();
        self.announce(deal, Event::NegotiationRejected);
        Ok(())
    }

    pub(super) fn require_provider(&self, agent: usize, deal: usize) -> Outcome {
        require(agent == self.deals[deal].provider, || Refusal::forbidden("only the provider may do this"))
    }

    fn require_online(&self, provider: usize) -> Outcome {
        require(self.agents[provider].is_online(), || {
            Refusal::bad("PROVIDER_NOT_ACCEPTING_ORDERS", "provider is not accepting new orders")
        })
    }

    fn answer(&mut self, deal: usize, status: &'static str) -> Outcome {
        let deal = &mut self.deals[deal];
        require(deal.status == "pending", || Refusal::bad("INVALID_STATUS", "negotiation is not pending"))?;
        (deal.status, deal.updated) = (status, Timestamp::now());
        Ok(())
    }
}

impl Proposal {
    fn fund(&self, is_needed: bool) -> Outcome<Option<(U256, Address)>> {
        if !is_needed {
            let is_absent = self.fund_amount.is_empty() && self.fund_token.is_empty();
            return require(is_absent, || Refusal::invalid("service does not transfer funds")).map(|()| None);
        }
        let amount = U256::from_str_radix(&self.fund_amount, 10).ok().filter(|amount| !amount.is_zero());
        let fund = amount.zip(self.fund_token.parse().ok());
        fund.map(Some).ok_or_else(|| Refusal::invalid("fundAmount above zero and fundToken are required"))
    }
}
