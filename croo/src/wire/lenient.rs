//! Reads a field in whichever form the server wrote it.

use alloy_primitives::{Address, B256, U256};
use jiff::{Timestamp, civil::DateTime, tz::TimeZone};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// As seconds this is the year 5138, and as milliseconds 1973.
const LEAST_MILLISECONDS: i64 = 100_000_000_000;

/// A type that has a value for any JSON, if only an empty one.
pub(super) trait Lenient {
    fn read(json: Value) -> Self;
}

pub(super) fn field<'de, D: Deserializer<'de>, T: Lenient>(deserializer: D) -> Result<T, D::Error> {
    Value::deserialize(deserializer).map(T::read)
}

/// Declares a struct whose every field is [`Lenient`].
macro_rules! object {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[$field_meta:meta])* pub $field:ident: $kind:ty,)+ }) => {
        #[derive(Clone, Debug, Default, PartialEq, serde::Deserialize)]
        #[serde(default)]
        $(#[$meta])*
        #[non_exhaustive]
        pub struct $name {
            $($(#[$field_meta])* #[serde(deserialize_with = "crate::wire::lenient::field")] pub $field: $kind,)+
        }

        impl crate::wire::lenient::Lenient for $name {
            fn read(json: serde_json::Value) -> Self {
                serde_json::from_value(json).unwrap_or_default()
            }
        }
    };
}

/// Declares an enum of the names that are known, which keeps any other.
macro_rules! names {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$doc])* $variant,)+
            /// One that this crate does not know, or none at all.
            Other(String),
        }

        impl $name {
            /// Its name on the wire.
            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$variant => $text,)+
                    Self::Other(name) => name,
                }
            }
        }

        impl From<&str> for $name {
            fn from(name: &str) -> Self {
                match name.to_ascii_lowercase().as_str() {
                    $($text => Self::$variant,)+
                    _ => Self::Other(name.to_owned()),
                }
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::Other(String::new())
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.as_str())
            }
        }

        impl crate::wire::lenient::Lenient for $name {
            fn read(json: serde_json::Value) -> Self {
                String::read(json).as_str().into()
            }
        }
    };
}

/// JSON that should have come as text, and did not, becomes that text.
impl Lenient for String {
    fn read(json: Value) -> Self {
        match json {
            Value::Null => Self::new(),
            Value::String(text) => text,
            other => other.to_string(),
        }
    }
}

impl Lenient for bool {
    fn read(json: Value) -> Self {
        json == true || json == "true"
    }
}

impl<T: Lenient> Lenient for Vec<T> {
    fn read(json: Value) -> Self {
        match json {
            Value::Array(items) => items.into_iter().map(T::read).collect(),
            // Schemas are arrays inside strings.
            Value::String(text) => {
                serde_json::from_str(&text).map(Value::Array).map(Self::read).unwrap_or_default()
            }
            _ => Self::new(),
        }
    }
}

/// A whole number, also as `"100000.00000000"`. A true fraction is not rounded.
impl Lenient for Option<U256> {
    fn read(json: Value) -> Self {
        let text = String::read(json);
        let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
        let is_whole = !whole.is_empty()
            && whole.bytes().all(|digit| digit.is_ascii_digit())
            && fraction.bytes().all(|digit| digit == b'0');
        U256::from_str_radix(whole, 10).ok().filter(|_| is_whole)
    }
}

impl Lenient for Option<u64> {
    fn read(json: Value) -> Self {
        Option::<U256>::read(json)?.try_into().ok()
    }
}

impl Lenient for Option<Address> {
    fn read(json: Value) -> Self {
        json.as_str()?.parse().ok()
    }
}

impl Lenient for Option<B256> {
    fn read(json: Value) -> Self {
        json.as_str()?.parse().ok().filter(|hash| *hash != B256::ZERO)
    }
}

/// RFC 3339, the same with no offset for UTC, or a Unix time. Go's zero time means that there is none.
impl Lenient for Option<Timestamp> {
    fn read(json: Value) -> Self {
        let text = String::read(json);
        let in_utc = |_| text.parse::<DateTime>().and_then(|time| TimeZone::UTC.to_timestamp(time));
        let time = match text.parse::<i64>() {
            Ok(milliseconds @ LEAST_MILLISECONDS..) => Timestamp::from_millisecond(milliseconds),
            Ok(seconds) => Timestamp::from_second(seconds),
            Err(_) => text.parse().or_else(in_utc),
        };
        time.ok().filter(|time| *time > Timestamp::UNIX_EPOCH)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use serde_json::json;

    use super::*;
    use crate::wire::{Order, OrderStatus};

    #[test]
    fn a_time_is_read_in_each_form() {
        let read = Option::<Timestamp>::read;
        let forms = [
            json!("2026-07-06T07:49:53Z"),
            json!("2026-07-06T15:49:53+08:00"),
            json!("2026-07-06 07:49:53"),
            json!("1783324193"),
            json!(1_783_324_193_000_u64),
        ];
        for form in forms {
            assert_eq!(read(form), Timestamp::from_second(1_783_324_193).ok());
        }
        for none in [json!(""), json!(null), json!("0"), json!("0001-01-01T00:00:00Z"), json!("soon")] {
            assert_eq!(read(none), None);
        }
    }

    #[test]
    fn an_amount_is_exact_or_absent() {
        let read = Option::<U256>::read;
        for form in [json!("100000"), json!(100_000), json!("100000.00000000")] {
            assert_eq!(read(form), Some(U256::from(100_000)));
        }
        for none in
            [json!(""), json!("0.1"), json!("-1"), json!("1_0"), json!("0x10"), json!(".0"), json!([])]
        {
            assert_eq!(read(none), None);
        }
    }

    #[test]
    fn an_order_keeps_a_status_that_is_new() {
        let order: Order =
            serde_json::from_value(json!({ "status": "disputed", "deliveryWindow": "300", "novel": [1] }))
                .unwrap();
        assert_eq!((order.status, order.delivery_window), (OrderStatus::Other("disputed".into()), Some(300)));
    }

    fn any_json() -> impl Strategy<Value = Value> {
        let leaf = prop_oneof![
            Just(Value::Null),
            any::<bool>().prop_map(Value::from),
            any::<i64>().prop_map(Value::from),
            "[0-9.x\\[\\]-]{0,80}".prop_map(Value::from),
            ".*".prop_map(Value::from),
        ];
        leaf.prop_recursive(2, 8, 3, |inner| prop::collection::vec(inner, 0..3).prop_map(Value::from))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8453), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn no_value_in_one_field_costs_the_others(odd in any_json()) {
            for name in ["price", "status", "paymentToken", "payTxHash", "slaDeadline", "deliveryWindow", "serviceId"] {
                let order: Order = serde_json::from_value(json!({ "orderId": "o", name: odd })).unwrap();
                prop_assert_eq!(order.order_id, "o");
            }
        }
    }
}
