//! From a formula's text to its numbers, names and signs.

use std::ops::Range;

use super::Mistake;

/// The most characters in a formula.
pub(super) const LONGEST: usize = 1000;

/// Each way to write a sign, and the sign. A longer one comes before any that it starts with.
#[rustfmt::skip]
const SIGNS: [(&str, &str); 32] = [
    ("**", "^"), ("<=", "<="), (">=", ">="), ("==", "=="), ("!=", "!="), ("&&", "&&"), ("||", "||"),
    ("+", "+"), ("-", "-"), ("*", "*"), ("/", "/"), ("%", "%"), ("^", "^"), ("<", "<"), (">", ">"),
    ("!", "!"), ("(", "("), (")", ")"), ("[", "["), ("]", "]"), (",", ","), (";", ";"), ("=", "="),
    // As pages and word processors set them.
    ("−", "-"), ("–", "-"), ("×", "*"), ("·", "*"), ("⋅", "*"), ("÷", "/"), ("≤", "<="), ("≥", ">="),
    ("≠", "!="),
];

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Word {
    Number(f32),
    Name(String),
    Sign(&'static str),
    End,
}

#[derive(Debug, Clone)]
pub(super) struct Token {
    pub word: Word,
    /// In characters.
    pub place: Range<usize>,
}

/// The last token is the end.
pub(super) fn tokens(text: &str) -> Result<Vec<Token>, Mistake> {
    let all: Vec<char> = text.chars().take(LONGEST + 1).collect();
    if all.len() > LONGEST {
        let problem = format!("a formula may have at most {LONGEST} characters");
        return Err(Mistake::new(&(LONGEST..LONGEST + 1), problem));
    }
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(&first) = all.get(start) {
        let rest = &all[start..];
        let text = |length: usize| rest.iter().take(length).collect::<String>();
        let (word, length) = if first.is_whitespace() {
            start += 1;
            continue;
        } else if first.is_ascii_digit() || first == '.' {
            let length = number_length(rest);
            let number = text(length).parse().ok().filter(|number: &f32| number.is_finite());
            let problem = format!("{} is not a number that can be used", text(length));
            (Word::Number(number.ok_or(Mistake::new(&(start..start + length), problem))?), length)
        } else if first.is_alphabetic() || first == '_' {
            let is_part = |c: &&char| c.is_alphabetic() || c.is_ascii_digit() || "_.".contains(**c);
            let length = rest.iter().take_while(is_part).count();
            (Word::Name(text(length)), length)
        } else {
            let (spelling, sign) = (SIGNS.into_iter().find(|sign| text(2).starts_with(sign.0)))
                .ok_or_else(|| Mistake::new(&(start..start + 1), stray(first)))?;
            (Word::Sign(sign), spelling.chars().count())
        };
        tokens.push(Token { word, place: start..start + length });
        start += length;
    }
    tokens.push(Token { word: Word::End, place: start..start });
    Ok(tokens)
}

fn number_length(text: &[char]) -> usize {
    let digits =
        |from: usize| text[from..].iter().take_while(|c| c.is_ascii_digit() || **c == '.').count();
    let whole = digits(0);
    match text[whole..] {
        ['e' | 'E', '0'..='9', ..] => whole + 1 + digits(whole + 1),
        ['e' | 'E', '+' | '-' | '−', '0'..='9', ..] => whole + 2 + digits(whole + 2),
        _ => whole,
    }
}

fn stray(sign: char) -> String {
    let advice = match sign {
        '?' | ':' => "; write if(test, then, else)",
        '²' | '³' => "; write a power as in x^2",
        '|' => "; write abs(x), or || for either of two tests",
        '&' => "; write && for both of two tests",
        '{' | '}' => "; use ( and )",
        '"' | '\'' | '“' | '”' | '‘' | '’' => "; leave the quotes out",
        '°' => "; angles are in radians, and headings in turns",
        _ => "",
    };
    format!("{sign:?} has no meaning in a formula{advice}")
}
