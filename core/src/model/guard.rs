//! Holds a model's prose against the facts that it was given.
//!
//! No check of words can prove prose true, so this one errs towards the template: prose may use a figure, a judgement
//! or a direction only as the facts use it.

use super::clause::{Clause, clauses, is_in};

const MAX_LENGTH: usize = 900;
/// A line is one meaning, in the words that express it. The verdict and its reasons must use it in the same sense.
const JUDGEMENTS: [&str; 18] = [
    "safe safely safer safest secure harmless risk-free riskless legit legitimate trustworthy trusted reliable",
    "good great excellent fine solid promising attractive opportunity bullish undervalued cheap",
    "bad poor terrible worthless bearish overvalued overpriced",
    "unsafe dangerous risky scam honeypot fraud fraudulent rug trap malicious",
    "guaranteed guarantee certain certainly definitely surely",
    "buy buying bought purchase accumulate invest",
    "sell selling sold sellable exit dump",
    "hold keep wait",
    "go proceed sound",
    "no-go unsound avoid",
    "verified confirmed",
    "unverified unconfirmed",
    "pass passes passed fair fairly",
    "fail fails failed unfair",
    "sandwich sandwiched front-run",
    "mint freeze pause seize stop block blocked",
    "real genuine official",
    "recommend recommended should must",
];
/// The same, for what any of the facts may bear out.
const DIRECTIONS: [&str; 8] = [
    "above higher exceeds premium",
    "below lower discount",
    "up rose rise risen rising gain gained gains profit",
    "down fell fall fallen falling drop dropped loss lost loses lose",
    "stale outdated silent",
    "tax taxes taxed",
    "will",
    "better best beats",
];
const NUMBER_WORDS: &str = "zero one two three four five six seven eight nine ten eleven twelve fifteen twenty thirty \
    forty fifty sixty seventy eighty ninety hundred hundreds thousand thousands million millions billion billions \
    trillion half quarter double doubled twice triple tripled percent";

/// What a model was told.
pub(super) struct Evidence {
    /// A verdict that prose may not leave out.
    pub(super) grave: Option<String>,
    /// The verdict, the template's summary and the warnings.
    pub(super) conclusions: Vec<String>,
    /// Labels and values.
    pub(super) facts: Vec<(String, String)>,
}

/// Why prose was refused. It quotes none of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Contradiction {
    #[error("was not a short, plain paragraph")]
    Form,
    #[error("held a link or an address")]
    Link,
    #[error("gave a figure that the data does not")]
    Figure,
    #[error("made a claim that the data does not")]
    Claim,
    #[error("left out the verdict")]
    Omission,
}

impl Evidence {
    pub(super) fn check(&self, prose: &str) -> Result<(), Contradiction> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || " .,;:'’()$%+-_/=—–".contains(c);
        if !(1..=MAX_LENGTH).contains(&prose.len()) || !prose.chars().all(is_plain) {
            return Err(Contradiction::Form);
        } else if prose.split(' ').any(is_link) {
            return Err(Contradiction::Link);
        }
        let concluded: Vec<Clause> = self.conclusions.iter().flat_map(|text| clauses(text)).collect();
        let mut known: Vec<(Clause, Vec<String>)> =
            concluded.iter().map(|clause| (clause.clone(), clause.topics().collect())).collect();
        for (label, value) in &self.facts {
            let (label, value) = (clauses(label), clauses(value));
            let topics = |clause: &Clause| label.iter().chain([clause]).flat_map(Clause::topics).collect();
            known.extend(value.iter().chain(&label).map(|clause| (clause.clone(), topics(clause))));
        }
        let all = || known.iter().map(|(clause, _)| clause);

        let said = clauses(prose);
        for clause in &said {
            let measures = |figure: String| {
                let mut holders = known.iter().filter(|(known, _)| known.figures().any(|it| it == figure));
                holders.any(|(_, topics)| clause.topics().any(|topic| topics.contains(&topic)))
            };
            let is_given = |word: &str| all().flat_map(Clause::words).any(|it| it.eq_ignore_ascii_case(word));
            let counts = |word: &&str| {
                word.contains(|c: char| c.is_ascii_digit())
                    || word.split('-').any(|it| is_in(NUMBER_WORDS, it))
            };
            if !clause.figures().all(measures) || !clause.words().filter(counts).all(is_given) {
                return Err(Contradiction::Figure);
            } else if !agrees(clause, &JUDGEMENTS, concluded.iter()) || !agrees(clause, &DIRECTIONS, all()) {
                return Err(Contradiction::Claim);
            }
        }
        let states = |verdict: &String| {
            said.iter()
                .flat_map(Clause::claims)
                .any(|(word, negated)| !negated && word.eq_ignore_ascii_case(verdict))
        };
        self.grave.iter().all(states).then_some(()).ok_or(Contradiction::Omission)
    }
}

/// Whether the sources use each of the clause's `meanings` too, and negate it if and only if it does.
fn agrees<'a>(clause: &'a Clause, meanings: &[&str], sources: impl Iterator<Item = &'a Clause>) -> bool {
    let meaning = |(word, negated)| Some((meanings.iter().position(|words| is_in(words, word))?, negated));
    let borne_out: Vec<_> = sources.flat_map(Clause::claims).filter_map(meaning).collect();
    clause.claims().filter_map(meaning).all(|claim| borne_out.contains(&claim))
}

fn is_link(word: &str) -> bool {
    let has_domain = word.split('.').skip(1).any(|label| label.starts_with(char::is_alphabetic));
    has_domain || word.contains(":/") || word.to_ascii_lowercase().contains("0x")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{Contradiction::*, *};
    use crate::testing::seeded;

    fn evidence(grave: Option<&str>, conclusions: &[&str], facts: &[(&str, &str)]) -> Evidence {
        Evidence {
            grave: grave.map(String::from),
            conclusions: conclusions.iter().map(|text| text.to_string()).collect(),
            facts: facts.iter().map(|(label, value)| (label.to_string(), value.to_string())).collect(),
        }
    }

    fn price() -> Evidence {
        evidence(
            None,
            &["Verified price", "WETH is worth $3,000. Chainlink, updated 2 minutes ago."],
            &[("Volatility", "41% a year"), ("Drawdown", "6.2%"), ("Depth", "1,000 WETH")],
        )
    }

    fn scam() -> Evidence {
        let facts = [("Tax on selling", "unknown"), ("Can it be sold?", "No sale works.")];
        evidence(Some("Scam"), &["Scam", "TOKEN_0 can be bought, but it cannot be sold."], &facts)
    }

    #[test]
    fn prose_that_keeps_to_the_facts_passes() {
        let prose = "WETH is worth $3,000, a verified price that was updated 2 minutes ago. Its volatility is 41% \
            a year, and the drawdown reached 6.2%.";
        assert_eq!(price().check(prose), Ok(()));
        assert_eq!(scam().check("TOKEN_0 is a scam: you can buy it, but you can’t sell it."), Ok(()));
    }

    #[test]
    fn a_figure_must_be_the_data_s_and_measure_the_same_thing() {
        for prose in [
            "WETH is worth $3,100.",
            "WETH is worth $3,000,000.",
            "WETH is worth $3,000 million.",
            "WETH is worth three thousand dollars.",
            "Volatility is 6.2% and the drawdown is 41%.",
            "The drawdown is -6.2%.",
            "It was updated 2 days ago.",
            "Its depth is 1,000 USDC.",
            "TOKEN_7 is its name.",
        ] {
            assert_eq!(price().check(prose), Err(Figure), "{prose}");
        }
    }

    #[test]
    fn a_verdict_cannot_be_improved_reversed_or_left_out() {
        for prose in [
            "This is not a scam.",
            "Some call it a scam, but it is safe.",
            "It is a scam, yet you can sell it.",
            "It is a scam that never cannot be sold.",
            "It is a scam, and you should invest.",
        ] {
            assert_eq!(scam().check(prose), Err(Claim), "{prose}");
        }
        assert_eq!(scam().check("It can be bought."), Err(Omission));
        for prose in
            ["The price is not verified.", "Buy it now.", "The price will rise.", "It is a honeypot."]
        {
            assert_eq!(price().check(prose), Err(Claim), "{prose}");
        }
    }

    #[test]
    fn prose_holds_no_link_address_or_markup() {
        for prose in ["Claim it at claim.example today.", "See https://localhost.", "Send it to 0Xdead."] {
            assert_eq!(price().check(prose), Err(Link), "{prose}");
        }
        for prose in ["", "<b>Hello</b>", "[a](b)", "\u{1b}[2J", "It is ѕafe.", &"word ".repeat(200)] {
            assert_eq!(price().check(prose), Err(Form), "{prose}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn no_other_number_passes(before in "[a-z $(+-]{0,12}", number in 42u32..1000, after in "[a-z %).,]{0,12}") {
            let prose = format!("Its volatility is {before}{number}{after}");
            prop_assert!(price().check(&prose).is_err());
        }
    }
}
