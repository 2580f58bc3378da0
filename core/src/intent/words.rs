//! Cuts a sentence into words. Whatever is not plain punctuation stays, so that nothing goes unnoticed.

use crate::text::is_hidden;

/// Stands for any punctuation that only separates.
pub(super) const PAUSE: &str = ",";
pub(super) const HYPHEN: &str = "-";
const ARROW: &str = "->";

const ARROWS: [&str; 8] = ["-->", "==>", "->", "=>", ">>", "→", "⇒", "➡"];
const SEPARATORS: &str = ",.;:!\"'()[]“”«»…–—-*";

pub(super) fn split(typed: &str) -> Vec<String> {
    let text: String = (typed.chars())
        .filter(|&c| c.is_whitespace() || !(is_hidden(c) || c == '\u{fe0f}'))
        .map(|c| if "’‘`´ʼ′＇".contains(c) { '\'' } else { c })
        .collect();
    let mut words = Vec::new();
    for chunk in text.split_whitespace() {
        if is_link(chunk) {
            let link = chunk.trim_end_matches(|c| c == '?' || SEPARATORS.contains(c));
            words.push(link.to_owned());
            scan(&chunk[link.len()..], &mut words);
        } else {
            scan(chunk, &mut words);
        }
    }
    words
}

pub(super) fn is_link(chunk: &str) -> bool {
    let ends_in_a_domain = |host: &str| {
        host.rsplit_once('.').is_some_and(|(_, top)| top.len() > 1 && top.chars().all(char::is_alphabetic))
    };
    chunk.contains("://") || chunk.split_once('/').is_some_and(|(host, _)| ends_in_a_domain(host))
}

pub(super) fn is_hex(word: &str) -> bool {
    word.starts_with("0x")
        || word.starts_with("0X")
        || word.len() >= 40 && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn scan(mut rest: &str, words: &mut Vec<String>) {
    let mut follows_a_letter = false;
    while let Some(first) = rest.chars().next() {
        let run = length(rest, |c| c.is_alphanumeric());
        let number = if follows_a_letter { 0 } else { number_length(rest) };
        let (length, word) = if let Some(arrow) = ARROWS.iter().find(|arrow| rest.starts_with(**arrow)) {
            (arrow.len(), Some(ARROW))
        } else if is_hex(&rest[..run]) {
            (length(rest, |c| c.is_alphanumeric() || c == '…'), None)
        } else if number > 0 {
            (number, None)
        } else if run > 0 || first == '$' && rest[1..].starts_with(char::is_alphabetic) {
            let tail = &rest[first.len_utf8()..];
            (first.len_utf8() + length(tail, |c| c.is_alphanumeric() || c == '\''), None)
        } else if rest.starts_with("<=") || rest.starts_with(">=") {
            (2, None)
        } else {
            (first.len_utf8(), (first != '-' && SEPARATORS.contains(first)).then_some(PAUSE))
        };
        words.push(word.unwrap_or(&rest[..length]).to_owned());
        follows_a_letter = rest[..length].ends_with(char::is_alphabetic);
        rest = &rest[length..];
    }
}

fn length(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

/// Of the number that `text` starts with, sign, separators and exponent included. Zero if there is none.
pub(super) fn number_length(text: &str) -> usize {
    let digits_after = |at: usize, marks: &[&str]| {
        marks.iter().find_map(|mark| {
            let digits = length(text[at..].strip_prefix(mark)?, |c| c.is_ascii_digit());
            (digits > 0).then_some(at + mark.len() + digits)
        })
    };
    let Some(mut end) = digits_after(0, &["", ".", "-", "−", "-.", "-$"]) else { return 0 };
    while let Some(further) = digits_after(end, &[".", ",", "'", "_", "/", "e", "E", "e-", "E-"]) {
        end = further;
    }
    end
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_part_where_a_reader_would_part_them() {
        for (typed, words) in [
            ("Swap 50usdc->ETH!", "Swap 50 usdc -> ETH ,"),
            ("$1,000.50, .5 or -2.5E-3%", "$ 1,000.50 , .5 or -2.5E-3 %"),
            ("do\u{200b}n’t stop-loss $pepe", "don't stop - loss $pepe"),
            ("(basescan.org/token/0x1?a=b)? 1/2 eth/usdc", "(basescan.org/token/0x1?a=b , ? 1/2 eth / usdc"),
        ] {
            assert_eq!(split(typed).join(" "), words);
        }
    }
}
