//! Keeps text that a token wrote from becoming Markdown or HTML.

/// For text inside a line. Renderers also make links of bare URLs and of mentions, so what would start one is
/// followed by an invisible joiner.
pub(super) fn escape(text: &str) -> String {
    let mut escaped = String::new();
    let mut characters = text.chars().peekable();
    let mut previous = ' ';
    while let Some(character) = characters.next() {
        let next = characters.peek().copied().unwrap_or(' ');
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '!' | '$' => {
                escaped.extend(['\\', character])
            }
            '.' if next.is_alphabetic() || next != ' ' && previous.is_alphabetic() => {
                escaped.push_str(".\u{2060}")
            }
            ':' | '@' if next != ' ' => escaped.extend([character, '\u{2060}']),
            _ if character.is_control() => escaped.push(' '),
            _ => escaped.push(character),
        }
        previous = character;
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_symbol_cannot_become_markup_or_a_link() {
        assert_eq!(escape("[a](b)<img>\n# *c*"), r"\[a\](b)&lt;img&gt; \# \*c\*");
        assert_eq!(escape("https://claim.example"), "https:\u{2060}//claim.\u{2060}example");
        assert_eq!(escape("www.1claim"), "www.\u{2060}1claim");
    }

    #[test]
    fn figures_and_sentences_stay_as_they_are() {
        let sentence = "Realised rate: 1 WETH = 2,991.5 USDC (0.3%).";
        assert_eq!(escape(sentence), sentence);
    }
}
