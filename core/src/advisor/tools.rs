//! The one list of the Advisor's tools. The CLI, the MCP server and the app derive from it.

use schemars::{Schema, SchemaGenerator};
use serde::Serialize;
use serde_json::Value;

use super::{AdvisorError, Advisory, Desk, Explain, Sheet};

/// A tool is a module with an `Input`, whose fields are text as people type it, and `answer(desk, &input)`.
macro_rules! tools {
    ($($kind:ident $name:literal => $module:ident -> $output:ty, $about:literal;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {
            $($kind),+
        }

        #[derive(Clone, Debug, PartialEq, Eq, Serialize)]
        #[serde(tag = "tool", content = "input")]
        pub enum Question {
            $(#[serde(rename = $name)] $kind(super::$module::Input)),+
        }

        #[derive(Clone, Debug, Serialize)]
        #[serde(untagged)]
        pub enum Answer {
            $($kind(Box<$output>)),+
        }

        impl Kind {
            pub const ALL: &[Self] = &[$(Self::$kind),+];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => $name),+
                }
            }

            pub fn about(self) -> &'static str {
                match self {
                    $(Self::$kind => $about),+
                }
            }

            pub fn input_schema(self, generator: SchemaGenerator) -> Schema {
                match self {
                    $(Self::$kind => generator.into_root_schema_for::<super::$module::Input>()),+
                }
            }

            pub fn output_schema(self, generator: SchemaGenerator) -> Schema {
                match self {
                    $(Self::$kind => generator.into_root_schema_for::<Advisory<$output>>()),+
                }
            }

            /// Reads an input that follows [`Self::input_schema`].
            pub fn question(self, input: Value) -> serde_json::Result<Question> {
                match self {
                    $(Self::$kind => serde_json::from_value(input).map(Question::$kind)),+
                }
            }
        }

        impl Question {
            pub fn kind(&self) -> Kind {
                match self {
                    $(Self::$kind(_) => Kind::$kind),+
                }
            }

            pub async fn answer(&self, desk: &impl Desk) -> Result<Answer, AdvisorError> {
                Ok(match self {
                    $(Self::$kind(input) => Answer::$kind(Box::new(Box::pin(super::$module::answer(desk, input)).await?))),+
                })
            }
        }

        impl Explain for Answer {
            fn sheet(&self) -> Sheet {
                match self {
                    $(Self::$kind(output) => output.sheet()),+
                }
            }
        }
    };
}

tools! {
    Asset "asset" => asset -> super::asset::Profile,
        "Show what a token is, its price, and how that price was verified";

    Research "research" => research -> super::research::Research,
        "Show a token's price, the oracle against its pools, their depth, and the price impact at several sizes";

    Safety "safety" => trade_safety -> super::trade_safety::Soundness,
        "Say go or no-go to a trade right now, from the sequencer, the feeds, divergence, impact, gas and the token check";

    TokenSafety "token-safety" => token_safety -> crate::safety::Report,
        "Find out whether a token can be sold again, and who can stop that, by running its code";

    Portfolio "portfolio" => portfolio -> super::portfolio::Portfolio,
        "Value a wallet's ETH and tokens, verified and unverified apart, and show what selling each would bring";

    Volatility "volatility" => volatility -> super::volatility::Volatility,
        "Measure a token's realised volatility, range, change and maximum drawdown over a window";

    Yield "yield" => lending -> super::lending::Comparison,
        "Compare what idle USDC would earn in Aave V3 and in Compound III, and how soon its gas is earned back";

    Advice "advice" => advice -> super::advice::Advice,
        "Weigh buying, selling or holding a position, from what the other tools find. It forecasts no price";
}

impl Kind {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name)
    }
}
