//! Buys a service at its listed price, and prints the delivery. On CROO itself this spends real USDC.
//!
//! `CROO_URL=https://api.croo.network CROO_SDK_KEY=croo_sk_… cargo run --example hire SERVICE_ID 'some words'`

use std::{env, error::Error, future::pending};

use croo::{
    Client, Endpoint, Options, PaymentQueue, State, Tracker,
    wire::{OrderStatus, Proposal, Requirements, Side, Terms, USDC},
};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let (service_id, words) =
        env::args().nth(1).zip(env::args().nth(2)).ok_or("give a service's id and some words")?;
    let endpoint = Endpoint::new(&env::var("CROO_URL")?)?;
    let client = Client::new(&endpoint, env::var("CROO_SDK_KEY")?)?;
    let tracker = Tracker::new(client.clone(), Options::default());
    tokio::spawn(tracker.clone().run(pending()));
    tracker.online().await;

    let price = endpoint.discovery().service(&service_id).await?.price.ok_or("the listing has no price")?;
    let terms = Terms { service_id: service_id.clone(), price, token: USDC, fund: None };
    let requirements = Some(Requirements::Words(words).to_wire());
    let negotiation = client.negotiate(&Proposal { service_id, requirements, ..Proposal::default() }).await?;

    let (mut deal, queue) =
        (tracker.follow(Side::Buyer, &negotiation.negotiation_id, None), PaymentQueue::default());
    let mut state = deal.look().await?;
    loop {
        state = match state {
            State::Ordered(order) if order.status.is_payable() => {
                queue.prepare(&mut deal, &order, &terms).await?.send().await?;
                deal.look().await?
            }
            State::Ordered(order) if order.status == OrderStatus::Completed => {
                let delivery = client.delivery(&order.order_id).await?;
                println!("{} ({:?})", delivery.body().escape_debug(), delivery.integrity());
                return Ok(());
            }
            state if state.is_final() => return Err("it was rejected, or it expired".into()),
            _ => deal.next().await?,
        };
    }
}
