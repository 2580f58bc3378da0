//! Agents that the local CROO plays itself: other people's providers, and buyers from its store.

use std::time::Duration;

use serde_json::Value;

use super::{market::Market, orders::Submission, refusal::Outcome, socket::Event};

/// Between a scripted agent's tries.
const RETRY: Duration = Duration::from_millis(25);
/// A scripted agent learns of an empty wallet from the chain.
const UNCHECKED: u64 = u64::MAX;

/// How a scripted provider treats its orders.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Conduct {
    /// Delivers the requirements as text.
    Echoes,
    DeliversText(String),
    /// Delivers this JSON as a `schema`, with no text, and with the objects in its arrays flattened to strings.
    DeliversSchema(String),
    /// Echoes, but rejects anything other than an object of its listed fields, and ignores one that lacks a required one.
    Strict,
    NeverAnswers,
    NeverDelivers,
    RejectsAfterPayment,
    /// Doubles its price between the negotiation and its acceptance.
    RaisesPrice,
    /// Its text comes back changed, under the hash of the original.
    Altered,
}

impl Market {
    /// Lets the scripted parties of a deal react to an event.
    pub(super) fn cue(&mut self, deal: usize, event: Event) {
        let super::Deal { requester, provider, timing, .. } = self.deals[deal];
        match event {
            Event::NegotiationCreated if self.agents[provider].is_scripted => {
                self.after(timing.accept, move |market| drop(market.consider(deal)));
            }
            Event::OrderCreated if self.agents[requester].is_scripted => self.keep_paying(deal),
            Event::OrderPaid if self.agents[provider].is_scripted => self.keep_serving(deal),
            _ => {}
        }
    }

    fn consider(&mut self, place: usize) -> Outcome {
        let deal = &self.deals[place];
        let (provider, service) = (deal.provider, deal.service);
        let payee = deal.fund.map(|_| self.agents[provider].account.wallet.to_string()).unwrap_or_default();
        let offer = &mut self.services[service].offer;
        let (price, listed) = (offer.price, &offer.requirement_schema);
        match offer.conduct {
            Conduct::NeverAnswers => return Ok(()),
            Conduct::RaisesPrice => offer.price *= 2,
            Conduct::Strict => {
                let Ok(Value::Object(given)) = serde_json::from_str(&deal.requirements) else {
                    return self.decline(provider, place, "requirements must be a JSON object");
                };
                if let Some(name) =
                    given.keys().find(|name| listed.iter().all(|field| field["name"] != **name))
                {
                    return self.decline(provider, place, &format!("unknown field {name}"));
                }
                let is_missing = |field: &Value| given.keys().all(|name| field["name"] != *name);
                if listed.iter().any(|field| field["required"] == true && is_missing(field)) {
                    return Ok(());
                }
            }
            _ => {}
        }
        let accepted = self.accept(provider, place, &payee);
        self.services[service].offer.price = price;
        accepted
    }

    fn keep_paying(&mut self, deal: usize) {
        let order = self.order(deal);
        if order.paid_at.is_some() || order.has_ended() {
            return;
        }
        if order.awaits_payment() {
            drop(self.pay(self.deals[deal].requester, deal, UNCHECKED));
        }
        self.after(RETRY, move |market| market.keep_paying(deal));
    }

    fn keep_serving(&mut self, deal: usize) {
        let conduct = self.services[self.deals[deal].service].offer.conduct.clone();
        let order = self.order(deal);
        if order.delivered_at.is_some() || order.has_ended() || conduct == Conduct::NeverDelivers {
            return;
        }
        if order.awaits_delivery() {
            drop(self.serve(deal, conduct));
        }
        self.after(RETRY, move |market| market.keep_serving(deal));
    }

    fn serve(&mut self, deal: usize, conduct: Conduct) -> Outcome {
        let (provider, is_altered) = (self.deals[deal].provider, conduct == Conduct::Altered);
        let (kind, deliverable_text, deliverable_schema) = match conduct {
            Conduct::RejectsAfterPayment => {
                return self.reject(provider, deal, "upstream failed", UNCHECKED).map(drop);
            }
            Conduct::DeliversSchema(json) => ("schema", String::new(), flattened(json)),
            Conduct::DeliversText(text) => ("text", text, String::new()),
            _ => ("text", format!("You asked: {}", self.deals[deal].requirements), String::new()),
        };
        let submission = Submission { deliverable_type: kind.into(), deliverable_text, deliverable_schema };
        drop(self.deliver(provider, deal, submission, UNCHECKED)?);
        if is_altered && let Some(delivery) = &mut self.order(deal).delivery {
            delivery.text.push('!');
        }
        Ok(())
    }
}

/// JSON with nothing to flatten keeps its bytes.
fn flattened(json: String) -> String {
    let Ok(Value::Object(mut fields)) = serde_json::from_str(&json) else { return json };
    let mut objects =
        fields.values_mut().filter_map(Value::as_array_mut).flatten().filter(|it| it.is_object()).peekable();
    if objects.peek().is_none() {
        return json;
    }
    objects.for_each(|object| *object = object.to_string().into());
    Value::from(fields).to_string()
}
