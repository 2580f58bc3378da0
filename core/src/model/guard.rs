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
/// At the start of a clause these are orders, which only a verdict may give.
const ORDERS: &str = "buy sell swap trade hold keep invest dump exit send sign approve claim visit";
const NUMBER_WORDS: &str = "zero one two three four five six seven eight nine ten eleven twelve fifteen twenty thirty \
    forty fifty sixty seventy eighty ninety hundred hundreds thousand thousands million millions billion billions \
    trillion half quarter double doubled twice triple tripled percent";

/// What a model was told.
pub(super) struct Evidence {
    /// The verdict, the template's summary and the warnings.
    pub(super) conclusions: Vec<String>,
    /// Each with its section, its label and its value.
    pub(super) facts: Vec<[String; 3]>,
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
        let known = [concluded.clone(), self.facts.iter().flat_map(in_context).collect()].concat();
        let sections: Vec<String> = self.facts.iter().flat_map(|[section, ..]| topics(section)).collect();
        let verdict = self.conclusions.first().map_or("", String::as_str);

        for clause in clauses(prose) {
            // A clause that names a section, such as one market of two, may give only that section's figures.
            let is_about = |known: &Clause| {
                let mut named = clause.topics.iter().filter(|topic| sections.contains(topic));
                let is_shared = |topic| known.topics.contains(topic);
                clause.topics.iter().any(is_shared) && named.all(is_shared)
            };
            let measures =
                |figure| known.iter().any(|it| it.figures().any(|known| known == figure) && is_about(it));
            let is_given =
                |word: &str| known.iter().flat_map(Clause::words).any(|it| it.eq_ignore_ascii_case(word));
            let counts = |word: &&str| {
                word.contains(|c: char| c.is_ascii_digit())
                    || word.split('-').any(|it| is_in(NUMBER_WORDS, it))
            };
            let orders = clause.words().take(1).any(|first| is_in(ORDERS, first) && !is_in(verdict, first));
            if !clause.figures().all(measures) || !clause.words().filter(counts).all(is_given) {
                return Err(Contradiction::Figure);
            } else if orders
                || !agrees(&clause, &JUDGEMENTS, &concluded)
                || !agrees(&clause, &DIRECTIONS, &known)
            {
                return Err(Contradiction::Claim);
            }
        }
        Ok(())
    }
}

/// A fact's clauses, each of which is also about its section and its label.
fn in_context(fact: &[String; 3]) -> Vec<Clause> {
    let mut clauses: Vec<Clause> = fact.iter().flat_map(|text| clauses(text)).collect();
    clauses
        .iter_mut()
        .for_each(|clause| clause.topics.extend(fact[..2].iter().flat_map(|text| topics(text))));
    clauses
}

fn topics(text: &str) -> impl Iterator<Item = String> {
    clauses(text).into_iter().flat_map(|clause| clause.topics)
}

/// Whether the sources use each of the clause's `meanings` too, and negate it if and only if it does.
fn agrees<'a>(clause: &'a Clause, meanings: &[&str], sources: &'a [Clause]) -> bool {
    let meaning = |(word, negated)| Some((meanings.iter().position(|words| is_in(words, word))?, negated));
    let borne_out: Vec<_> = sources.iter().flat_map(Clause::claims).filter_map(meaning).collect();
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

    fn evidence(conclusions: &[&str], facts: &[[&str; 3]]) -> Evidence {
        Evidence {
            conclusions: conclusions.iter().map(|text| text.to_string()).collect(),
            facts: facts.iter().map(|fact| fact.map(String::from)).collect(),
        }
    }

    fn price() -> Evidence {
        evidence(
            &["Verified price", "WETH is worth $3,000. Chainlink, updated 2 minutes ago."],
            &[
                ["Risk", "Volatility", "41% a year, or 2% a day"],
                ["Risk", "Drawdown", "6.2%"],
                ["Pools", "Depth", "1,000 WETH"],
            ],
        )
    }

    #[test]
    fn prose_that_keeps_to_the_facts_passes() {
        let prose = "WETH is worth $3,000, a verified price that was updated 2 minutes ago. Its volatility is 41% \
            a year, or 2% a day, and the drawdown reached 6.2%.";
        assert_eq!(price().check(prose), Ok(()));
    }

    #[test]
    fn a_figure_stays_with_its_market() {
        let rates = evidence(
            &["Worth the gas", "It earns $458 a year in Aave V3, at 4.58% APY. Compound III pays 4.08%."],
            &[["Aave V3", "Rate", "4.58% APY"], ["Compound III", "Rate", "4.08% APY"]],
        );
        assert_eq!(rates.check("Aave V3 pays 4.58% APY, and Compound III pays 4.08%."), Ok(()));
        for prose in [
            "Aave V3 pays 4.08%.",
            "It earns $458 a year in Compound III.",
            "Use Compound III, at 4.58% APY.",
        ] {
            assert_eq!(rates.check(prose), Err(Figure), "{prose}");
        }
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
    fn a_verdict_cannot_be_reversed_and_gives_the_only_orders() {
        let safe = evidence(&["Safe", "It can be sold, and no account was found that can stop that."], &[]);
        assert_eq!(safe.check("The check says safe: you can sell it, and nobody can stop that."), Ok(()));
        for prose in [
            "It is not safe.",
            "You can’t sell it.",
            "An account can stop you.",
            "Sell it now.",
            "You should buy.",
        ] {
            assert_eq!(safe.check(prose), Err(Claim), "{prose}");
        }
        assert_eq!(evidence(&["Hold", "Nothing is a reason to sell."], &[]).check("Hold it."), Ok(()));
        for prose in ["The price is not verified.", "Swap now.", "The price will rise.", "It is a honeypot."]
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
