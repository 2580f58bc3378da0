//! Each agent's key, wallet and listings.

use capo_core::{chain::Rpc, safety::Status};
use croo::{
    Endpoint,
    wire::{self, Filter, Refusal, Side},
};
use futures::future::join_all;

use super::Finding;
use crate::{
    config::{Agent, Id, Settings, key_variable},
    host::NativeHost,
    node::{NodeError, books, setup, task::note},
    services::{MAX_DELIVERIES, Offering},
    usdc::Usdc,
};

pub(super) async fn examine(settings: &Settings, rpc: &Rpc<NativeHost>) -> Vec<Finding> {
    let endpoint =
        settings.chosen(&[]).and_then(|_| Endpoint::new(&settings.croo.url).map_err(NodeError::Url));
    match &endpoint {
        Ok(endpoint) => {
            let each =
                settings.agents.0.iter().map(|(name, agent)| one(settings, rpc, endpoint, name, agent));
            join_all(each).await.into_iter().flatten().collect()
        }
        Err(error) => vec![Finding::new("Agents", Status::Fail, error)],
    }
}

async fn one(
    settings: &Settings,
    rpc: &Rpc<NativeHost>,
    endpoint: &Endpoint,
    name: &str,
    agent: &Agent,
) -> Vec<Finding> {
    let discovery = endpoint.discovery();
    let (key, profile) = tokio::join!(key(endpoint, name, &agent.id), discovery.agent(&agent.id.0));
    let mut findings = vec![Finding::of(format!("{name}: key"), key, Status::Fail)];
    let profile = match profile {
        Ok(profile @ wire::Agent { wallet_address: Some(_), .. }) => profile,
        Err(error) if !error.is(Refusal::is_not_found) => {
            findings.push(Finding::new(format!("{name}: id"), Status::Fail, format!("{error}.")));
            return findings;
        }
        _ => {
            findings.push(Finding::new(
                format!("{name}: id"),
                Status::Fail,
                NodeError::UnknownAgent(name.into()),
            ));
            return findings;
        }
    };
    findings.push(Finding::new(
        format!("{name}: id"),
        Status::Pass,
        format!("CROO knows it as \"{}\".", note(&profile.name)),
    ));

    let wallet = profile.wallet_address.unwrap_or_default();
    let (status, summary) = match books::float(rpc, wallet).await {
        Ok((_, float)) if float >= settings.alerts.low_float => {
            (Status::Pass, format!("{wallet} holds {float}."))
        }
        Ok((_, float)) => {
            let status =
                if float < settings.spend.gas * MAX_DELIVERIES { Status::Fail } else { Status::Warn };
            (status, format!("{wallet} holds {float}, and gas is paid from it. Send it USDC on Base."))
        }
        Err(error) => (Status::Unknown, error.to_string()),
    };
    findings.push(Finding::new(format!("{name}: float"), status, summary));

    for (offering, Id(id)) in &agent.services {
        let listing = profile.services.iter().find(|listing| listing.service_id == *id);
        findings.push(Finding::of(
            format!("{name}: {}", offering.key()),
            service(settings, *offering, listing),
            Status::Fail,
        ));
    }
    let is_served = |listing: &&wire::Listing| agent.services.values().any(|id| id.0 == listing.service_id);
    findings.extend(profile.services.iter().filter(|listing| !is_served(listing)).map(|listing| {
        let summary = format!(
            "\"{}\" is listed, and is not in the config, so its orders are declined.",
            note(&listing.name)
        );
        Finding::new(format!("{name}: other listing"), Status::Warn, summary)
    }));
    findings
}

/// CROO does not say whose a key is, but its orders do.
async fn key(endpoint: &Endpoint, name: &str, Id(id): &Id) -> Result<&'static str, String> {
    let client = setup::client(endpoint, name).map_err(|error| error.to_string())?;
    let [sold, bought] = [Side::Provider, Side::Buyer].map(Filter::new);
    let (sold, bought) =
        tokio::try_join!(client.orders(&sold, 1, 1), client.orders(&bought, 1, 1)).map_err(|error| {
            if error.is(Refusal::is_unauthorized) {
                NodeError::RefusedKey(name.into()).to_string()
            } else {
                format!("{error}.")
            }
        })?;
    let mut owners =
        sold.iter().map(|it| &it.provider_agent_id).chain(bought.iter().map(|it| &it.requester_agent_id));
    match owners.find(|owner| !owner.is_empty()) {
        Some(owner) if owner != id => {
            Err(format!("{} holds the key of another agent, {}.", key_variable(name), note(owner)))
        }
        Some(_) => Ok("CROO accepts it, and it is this agent's."),
        None => Ok("CROO accepts it. Whose it is shows only once it has an order."),
    }
}

fn service(
    settings: &Settings,
    offering: Offering,
    listing: Option<&wire::Listing>,
) -> Result<String, String> {
    let listing =
        listing.ok_or("This agent lists no service with that id. Copy the id from the dashboard.")?;
    let (name, price) = (note(&listing.name), Usdc::from(listing.price.unwrap_or_default()));
    let net = offering.listing().margin(price, settings.spend.gas).net;
    if listing.require_fund_transfer {
        Err(format!(
            "\"{name}\" is listed as a fund transfer, and takes no funds. Change that on the dashboard."
        ))
    } else if listing.deliverable_type == "schema" {
        Err(format!(
            "\"{name}\" is listed as delivering a schema, and delivers text. Change that on the dashboard."
        ))
    } else if net < Usdc::ZERO {
        Err(format!(
            "\"{name}\" costs {price} and could lose {}, so its orders are declined. Raise its price.",
            Usdc::ZERO - net
        ))
    } else {
        Ok(format!("\"{name}\" costs {price}, and leaves at least {net}."))
    }
}
