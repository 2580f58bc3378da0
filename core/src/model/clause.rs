//! Text cut into clauses, as far as that is needed to hold prose against the facts.

const NEGATIONS: &str = "no not never none nothing nobody cannot can't isn't aren't wasn't doesn't don't \
    didn't won't shouldn't couldn't without neither nor unable hardly";
const CONJUNCTIONS: &str = "and but while whereas although though so yet because";
/// Words that say nothing of what a figure measures.
const FILLERS: &str = "about after also are around been can currently does each for from has have into its just \
    more most much only over right roughly some than that the their them then there these they this token under very \
    was were what when which will with would you your";

#[derive(Clone, Debug, Default)]
pub(super) struct Clause {
    /// In their own case, with no punctuation around them.
    words: Vec<String>,
    /// The stems of the words that say what it is about. With none, as in `or 2% a day`, those of the clause before.
    pub(super) topics: Vec<String>,
}

pub(super) fn is_in(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}

pub(super) fn is_negation(word: &str) -> bool {
    is_in(NEGATIONS, word)
}

pub(super) fn clauses(text: &str) -> Vec<Clause> {
    let mut clauses = vec![Vec::new()];
    for written in text.replace('’', "'").replace(['—', '–'], ", ").split_whitespace() {
        let word = written
            .trim_start_matches(|c: char| !c.is_alphanumeric() && !"$+-".contains(c))
            .trim_end_matches(|c: char| !c.is_alphanumeric() && c != '%');
        let is_conjunction = is_in(CONJUNCTIONS, word);
        if let Some(words) = clauses.last_mut().filter(|_| !word.is_empty() && !is_conjunction) {
            words.push(word.to_owned());
        }
        if is_conjunction || written.ends_with([',', '.', ';', ':', '!', '?']) {
            clauses.push(Vec::new());
        }
    }
    let mut topics = Vec::new();
    let clause = |words: Vec<String>| {
        let own: Vec<String> = words.iter().filter_map(|word| topic(word)).collect();
        if !own.is_empty() {
            topics = own;
        }
        Clause { words, topics: topics.clone() }
    };
    clauses.into_iter().filter(|words| !words.is_empty()).map(clause).collect()
}

fn topic(word: &str) -> Option<String> {
    let tells =
        word.chars().all(char::is_alphabetic) && word.len() > 2 && !is_unit(word) && !is_in(FILLERS, word);
    tells.then(|| word.to_lowercase().chars().take(4).collect())
}

impl Clause {
    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(String::as_str)
    }

    /// Each word, and whether a negation comes before it.
    pub(super) fn claims(&self) -> impl Iterator<Item = (&str, bool)> {
        self.words().scan(false, |negated, word| {
            let claim = (word, *negated);
            *negated ^= is_negation(word);
            Some(claim)
        })
    }

    /// Each number as it is written, with the symbol or the unit of time that follows it.
    pub(super) fn figures(&self) -> impl Iterator<Item = String> {
        self.words.iter().enumerate().filter(|(_, word)| is_number(word)).map(|(index, number)| {
            let unit = self.words.get(index + 1).filter(|word| is_unit(word));
            format!("{number} {}", unit.map_or("", |unit| unit.trim_end_matches('s')))
        })
    }
}

fn is_number(word: &str) -> bool {
    word.trim_start_matches(['$', '+', '-']).starts_with(|c: char| c.is_ascii_digit())
}

fn is_unit(word: &str) -> bool {
    let is_symbol = word.chars().skip(1).any(char::is_uppercase);
    is_symbol || is_in("second minute hour day week month year", word.trim_end_matches('s'))
}
