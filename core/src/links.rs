//! The app's pages that other front doors link to.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

pub const SWAP: &str = "/swap";
pub const YIELD: &str = "/yield";

const FROM: &str = "from";
const TO: &str = "to";
const RECEIVE: &str = "receive";
pub const AMOUNT: &str = "amount";
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

/// All that a link can ask of the swap page, as it was written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SwapQuery {
    pub from: Option<String>,
    pub to: Option<String>,
    /// Of `from`, in dollars, or a share of the balance.
    pub amount: Option<String>,
    /// How much of `to` is wanted, in place of an amount.
    pub receive: Option<String>,
}

impl SwapQuery {
    pub fn read(parameter: impl Fn(&str) -> Option<String>) -> Self {
        Self {
            from: parameter(FROM),
            to: parameter(TO),
            amount: parameter(AMOUNT),
            receive: parameter(RECEIVE),
        }
    }

    pub fn page(&self) -> String {
        with_query(
            SWAP.into(),
            &[(FROM, &self.from), (TO, &self.to), (AMOUNT, &self.amount), (RECEIVE, &self.receive)],
        )
    }
}

pub fn yield_page(amount: Option<String>) -> String {
    with_query(YIELD.into(), &[(AMOUNT, &amount)])
}

pub fn with_query(mut path: String, parameters: &[(&str, &Option<String>)]) -> String {
    let mut separator = '?';
    for (name, value) in parameters {
        if let Some(value) = value {
            path += &format!("{separator}{name}={}", utf8_percent_encode(value, RESERVED));
            separator = '&';
        }
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_cannot_add_a_parameter() {
        let query =
            SwapQuery { from: Some("a&to=b#c".into()), amount: Some("$0.5".into()), ..Default::default() };
        assert_eq!(query.page(), "/swap?from=a%26to%3Db%23c&amount=%240.5");
    }
}
