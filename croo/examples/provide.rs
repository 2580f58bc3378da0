//! Sells a service that shouts back what it is told.
//!
//! `CROO_URL=https://api.croo.network CROO_SDK_KEY=croo_sk_… cargo run --example provide`

use std::{env, error::Error, future::pending};

use croo::{
    Client, Deal, Endpoint, Options, State, Tracker,
    wire::{Deliverable, NegotiationStatus, Requirements},
};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let client = Client::new(&Endpoint::new(&env::var("CROO_URL")?)?, env::var("CROO_SDK_KEY")?)?;
    let (tracker, mut inbox) = Tracker::providing(client, Options::default());
    tokio::spawn(tracker.run(pending()));
    while let Some(deal) = inbox.recv().await {
        // A deal that is dropped while it still waits for us comes back with the next poll.
        tokio::spawn(async { serve(deal).await.inspect_err(|error| eprintln!("{error}")) });
    }
    Ok(())
}

async fn serve(mut deal: Deal) -> Result<(), croo::Error> {
    let negotiation = deal.client().negotiation(deal.id()).await?;
    let Requirements::Words(words) = Requirements::read(&negotiation.requirements, &[]) else {
        return deal.client().decline(deal.id(), "Send some words.").await;
    };
    loop {
        match deal.next().await? {
            state if state.is_final() => return Ok(()),
            State::Negotiating(it) if it.status == NegotiationStatus::Pending => {
                drop(deal.accept(None).await?)
            }
            State::Ordered(order) if order.status.is_owed() => {
                deal.deliver(&order, &Deliverable::Text { text: words.to_uppercase() }).await?;
            }
            _ => {}
        }
    }
}
