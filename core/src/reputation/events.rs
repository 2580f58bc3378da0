//! The events of CAPCore and CAPVault. They come from one builder's transcription, and no real log has confirmed them.

use alloy::{
    primitives::{Address, B256, U256},
    sol,
    sol_types::SolEvent,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::printable;

/// A UUID is 36 characters.
const MAX_SERVICE_ID: usize = 100;

sol! {
    event OrderCreated(
        uint256 indexed orderId, address indexed requestor, address indexed provider, uint256 budget,
        address paymentToken, uint256 deliveryWindow, string serviceId, bool isFundOrder, bool needEvaluation,
        bytes fundParams
    );
    event OrderPaid(uint256 indexed orderId);
    event OrderDelivered(uint256 indexed orderId, bytes deliveryData, uint256 deliveredAt);
    event OrderCleared(uint256 indexed orderId, bytes deliveryData);
    event OrderRejected(uint256 indexed orderId, address rejectedBy, string reason);
    event OrderExpired(uint256 indexed orderId);
    event EscrowLocked(uint256 indexed orderId, address token, uint256 amount);
    event PaymentReleased(uint256 indexed orderId, address provider, uint256 providerAmount, address treasury, uint256 platformFee);
    event EscrowRefunded(uint256 indexed orderId, address requestor, uint256 amount);
}

/// What a log says of its order. The vault's events say the same as the core's, so either alone is enough.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Created(Terms),
    Paid,
    Delivered,
    Ended(Ending),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terms {
    pub buyer: Address,
    pub provider: Address,
    pub service: String,
    pub token: Address,
    pub price: U256,
}

/// The more that one tells, the greater it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    /// By a rejection or an expiry.
    Refunded,
    Rejected,
    Expired,
    Cleared,
}

impl Ending {
    pub fn name(self) -> &'static str {
        match self {
            Self::Refunded => "refunded",
            Self::Rejected => "rejected",
            Self::Expired => "expired",
            Self::Cleared => "cleared",
        }
    }
}

impl Event {
    /// With its order's id. `None` for any other log.
    pub fn decode(topics: &[B256], data: &[u8]) -> Option<(i64, Self)> {
        let event = match (*topics.first()?, topics.len()) {
            (OrderCreated::SIGNATURE_HASH, 4) => {
                let it = OrderCreated::decode_raw_log(topics, data).ok()?;
                let service = printable(&it.serviceId, MAX_SERVICE_ID);
                Self::Created(Terms {
                    buyer: it.requestor,
                    provider: it.provider,
                    service,
                    token: it.paymentToken,
                    price: it.budget,
                })
            }
            (OrderPaid::SIGNATURE_HASH | EscrowLocked::SIGNATURE_HASH, 2..) => Self::Paid,
            (OrderDelivered::SIGNATURE_HASH, 2..) => Self::Delivered,
            (OrderCleared::SIGNATURE_HASH | PaymentReleased::SIGNATURE_HASH, 2..) => {
                Self::Ended(Ending::Cleared)
            }
            (OrderRejected::SIGNATURE_HASH, 2..) => Self::Ended(Ending::Rejected),
            (OrderExpired::SIGNATURE_HASH, 2..) => Self::Ended(Ending::Expired),
            (EscrowRefunded::SIGNATURE_HASH, 2..) => Self::Ended(Ending::Refunded),
            _ => return None,
        };
        Some((U256::from_be_bytes(topics.get(1)?.0).try_into().ok()?, event))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn the_same_signature_with_other_indexed_fields_is_not_misread() {
        assert_eq!(Event::decode(&[OrderPaid::SIGNATURE_HASH], &[0; 32]), None);
        assert_eq!(Event::decode(&[OrderCreated::SIGNATURE_HASH, B256::ZERO], &[0; 320]), None);
        assert_eq!(Event::decode(&[OrderPaid::SIGNATURE_HASH, B256::repeat_byte(1)], &[]), None);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_creation_keeps_its_terms_and_no_data_panics(service in ".{0,200}", id in 0..i64::MAX, cut in 0..400_usize) {
            let (zero, token) = (U256::ZERO, Address::repeat_byte(3));
            let log = OrderCreated {
                orderId: U256::from(id), requestor: Address::repeat_byte(1), provider: Address::repeat_byte(2),
                budget: U256::MAX, paymentToken: token, deliveryWindow: zero, serviceId: service.clone(),
                isFundOrder: false, needEvaluation: true, fundParams: Default::default(),
            }.encode_log_data();
            let terms = Terms {
                buyer: Address::repeat_byte(1), provider: Address::repeat_byte(2), token, price: U256::MAX,
                service: printable(&service, MAX_SERVICE_ID),
            };
            let whole = Some((id, Event::Created(terms)));
            prop_assert_eq!(&Event::decode(log.topics(), &log.data), &whole);
            prop_assert!([None, whole].contains(&Event::decode(log.topics(), &log.data[..cut.min(log.data.len())])));
        }
    }
}
