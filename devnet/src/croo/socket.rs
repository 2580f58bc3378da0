//! Each agent's one socket, and the events on it.

use std::{collections::HashMap, time::Instant};

use axum::{
    extract::{
        Query, State, WebSocketUpgrade,
        ws::{CloseFrame, Message, WebSocket, close_code},
    },
    response::Response,
};
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::{
    SentEvent,
    api::{Server, bad_key},
    market::{Market, Shared},
    refusal::Outcome,
};

const REPLAYED_EVENTS: usize = 20;

pub(super) enum Line {
    Free,
    /// Dropping the sender breaks the connection.
    Open(mpsc::UnboundedSender<Value>),
    /// The connection broke, and the server has not let go of it.
    Held,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Event {
    NegotiationCreated,
    NegotiationRejected,
    NegotiationExpired,
    OrderCreated,
    OrderPaid,
    OrderCompleted,
    OrderRejected,
    OrderExpired,
}

impl Event {
    /// Its name, and whether it goes to the requester and to the provider.
    fn route(self) -> (&'static str, bool, bool) {
        match self {
            Self::NegotiationCreated => ("order_negotiation_created", false, true),
            Self::NegotiationRejected => ("order_negotiation_rejected", true, false),
            Self::NegotiationExpired => ("order_negotiation_expired", true, false),
            Self::OrderCreated => ("order_created", true, true),
            Self::OrderPaid => ("order_paid", false, true),
            Self::OrderCompleted => ("order_completed", true, false),
            Self::OrderRejected => ("order_rejected", true, true),
            Self::OrderExpired => ("order_expired", true, true),
        }
    }
}

impl Market {
    pub(super) fn announce(&mut self, place: usize, event: Event) {
        let (deal, (kind, to_requester, to_provider)) = (&self.deals[place], event.route());
        let (requester, provider) = (deal.requester, deal.provider);
        let (negotiation_id, order_id) =
            (deal.negotiation_id.clone(), deal.order.as_ref().map(|it| it.id.clone()));
        // No more than each is known to carry.
        let frame = match (event, order_id) {
            (_, None) => {
                json!({ "type": kind, "negotiation_id": negotiation_id, "service_id": deal.service_id })
            }
            (Event::OrderCreated | Event::OrderPaid, Some(id)) => {
                json!({ "type": kind, "order_id": id, "negotiation_id": negotiation_id })
            }
            (_, Some(id)) => json!({ "type": kind, "order_id": id }),
        };
        if let Some(traffic) = &mut self.traffic {
            traffic.events.push(SentEvent { at: Instant::now(), kind, negotiation_id });
        }
        let is_unreliable = matches!(event, Event::OrderCreated | Event::OrderCompleted);
        if to_requester && !(is_unreliable && self.chance(|it| it.lost_requester_events)) {
            self.tell(requester, frame.clone());
        }
        if to_provider {
            self.tell(provider, frame);
        }
        self.cue(place, event);
    }

    fn tell(&mut self, agent: usize, event: Value) {
        let (is_lost, breaks) = (self.chance(|it| it.lost_events), self.chance(|it| it.dropped_sockets));
        let frame = if self.settings.quirks.enveloped_events { json!({ "data": event }) } else { event };
        let agent = &mut self.agents[agent];
        match &agent.line {
            Line::Open(_) if breaks => agent.line = Line::Held,
            Line::Open(line) if !is_lost => drop(line.send(frame.clone())),
            _ => return,
        }
        agent.events.push_front(frame);
        agent.events.truncate(REPLAYED_EVENTS);
    }

    /// `None` if the key's place is taken.
    fn connect(&mut self, agent: usize) -> Option<mpsc::UnboundedReceiver<Value>> {
        let agent = Some(&mut self.agents[agent]).filter(|agent| !agent.is_online())?;
        let (line, frames) = mpsc::unbounded_channel();
        if self.settings.quirks.replayed_events {
            agent.events.iter().rev().for_each(|frame| drop(line.send(frame.clone())));
        }
        (agent.line, agent.was_online) = (Line::Open(line), true);
        Some(frames)
    }

    fn disconnect(&mut self, agent: usize, was_clean: bool) {
        self.agents[agent].line = if was_clean { Line::Free } else { Line::Held };
        if !was_clean {
            self.after(self.settings.quirks.held_socket, move |market| {
                market.agents[agent].line = Line::Free
            });
        }
    }
}

pub(super) async fn upgrade(
    State(Server { market, .. }): State<Server>,
    Query(query): Query<HashMap<String, String>>,
    upgrade: WebSocketUpgrade,
) -> Outcome<Response> {
    let key = query.get("key");
    let agent =
        key.and_then(|key| market.lock().agent_with_key(key)).ok_or_else(|| bad_key(key.is_some()))?;
    Ok(upgrade.on_upgrade(move |socket| serve(market, agent, socket)))
}

async fn serve(market: Shared, agent: usize, mut socket: WebSocket) {
    let Some(mut frames) = market.lock().connect(agent) else {
        let taken =
            CloseFrame { code: close_code::POLICY, reason: "key already has an active connection".into() };
        let _ = socket.send(Message::Close(Some(taken))).await;
        // Closing with unread bytes would reset the connection, and lose the frame.
        while let Some(Ok(_)) = socket.recv().await {}
        return;
    };
    let was_clean = loop {
        tokio::select! {
            frame = frames.recv() => match frame {
                Some(frame) => drop(socket.send(Message::text(frame.to_string())).await),
                None => break false,
            },
            message = socket.recv() => match message {
                Some(Ok(Message::Close(_))) => break true,
                Some(Ok(_)) => {}
                _ => break false,
            },
        }
    };
    market.lock().disconnect(agent, was_clean);
    if was_clean {
        // This sends the answering close.
        socket.recv().await;
    }
}
