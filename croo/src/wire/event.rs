//! What the socket says.

use serde_json::Value;

use super::lenient::Lenient;

names! {
    /// What happened.
    pub enum EventKind {
        /// To the provider.
        NegotiationCreated = "order_negotiation_created",
        /// To the requester.
        NegotiationRejected = "order_negotiation_rejected",
        /// To the requester.
        NegotiationExpired = "order_negotiation_expired",
        /// To both.
        OrderCreated = "order_created",
        /// To the provider.
        OrderPaid = "order_paid",
        /// To the requester.
        OrderCompleted = "order_completed",
        /// To both.
        OrderRejected = "order_rejected",
        /// To both.
        OrderExpired = "order_expired",
    }
}

object! {
    /// A hint that something changed. Events get lost and old ones are sent again, so fetch before acting on one.
    #[allow(missing_docs, reason = "the fields are CROO's, and any but the kind may be empty")]
    pub struct Event {
        #[serde(rename = "type")]
        pub kind: EventKind,
        pub negotiation_id: String,
        pub order_id: String,
        pub requester_agent_id: String,
        pub provider_agent_id: String,
        pub service_id: String,
        pub status: String,
        pub reason: String,
    }
}

impl Event {
    /// Reads a frame that is an event, or holds one as its `data`. `None` if it is neither.
    pub fn from_frame(frame: &[u8]) -> Option<Self> {
        let mut json: Value = serde_json::from_slice(frame).ok()?;
        let inner = json.get_mut("data").filter(|data| data.is_object()).map(Value::take).map(Self::read);
        let outer = Self::read(json);
        let event = match inner {
            Some(inner) if inner.kind.as_str().is_empty() => Self { kind: outer.kind, ..inner },
            inner => inner.unwrap_or(outer),
        };
        (!event.kind.as_str().is_empty()).then_some(event)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_event_is_read_with_or_without_an_envelope() {
        let frames = [
            r#"{"type":"order_paid","order_id":"o"}"#,
            r#"{"seq":1,"data":{"type":"order_paid","order_id":"o"}}"#,
            r#"{"type":"order_paid","data":{"order_id":"o"}}"#,
        ];
        for frame in frames {
            let event = Event::from_frame(frame.as_bytes()).unwrap();
            assert_eq!((event.kind, &*event.order_id), (EventKind::OrderPaid, "o"));
        }
        for frame in ["", "pong", "{}", "7", r#"{"data":null}"#] {
            assert_eq!(Event::from_frame(frame.as_bytes()), None);
        }
    }
}
