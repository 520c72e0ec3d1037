//! From a formula's text to its numbers, names and signs.

use std::ops::Range;

use super::Mistake;

/// The most characters in a formula.
pub(super) const LONGEST: usize = 1000;

/// Each way to write a sign, and the sign. A longer one comes before any that it starts with.
#[rustfmt::skip]
const SIGNS: [(&str, &str); 38] = [
    ("+=", "+="), ("-=", "-="), ("*=", "*="), ("/=", "/="), ("{", "{"), ("}", "}"),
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
        } else if let Some(length) = comment_length(rest) {
            start += length;
            continue;
        } else if first.is_ascii_digit() || first == '.' {
            let length = number_length(rest);
            let number = text(length).parse().ok().filter(|number: &f32| number.is_finite());
            let problem = match rest {
                ['.', 'x' | 'y', ..] => "only a name has parts; write a = …; and then a.x".into(),
                _ => format!("{} is not a number that can be used", text(length)),
            };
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

fn comment_length(text: &[char]) -> Option<usize> {
    let end = match text {
        ['/', '/', ..] => text.iter().position(|&letter| letter == '\n'),
        ['/', '*', rest @ ..] => {
            rest.windows(2).position(|pair| pair == ['*', '/']).map(|end| end + 4)
        }
        _ => return None,
    };
    Some(end.unwrap_or(text.len()))
}

/// Takes away a GLSL function around the tokens, as in `vec2 field(vec2 p) { … }`, and returns the
/// name of its argument. Braces mean nothing else.
pub(super) fn unwrap_function(tokens: &mut Vec<Token>) -> Result<Option<String>, Mistake> {
    use Word::{End, Name, Sign};

    let words: Vec<_> = tokens.iter().map(|token| &token.word).collect();
    let is_closed = matches!(words[..], [.., Sign("}"), End]);
    let argument = match words[..] {
        [Name(_), Name(_), Sign("("), Name(_), Name(name), Sign(")"), Sign("{"), ..] => {
            is_closed.then(|| name.clone())
        }
        _ => None,
    };
    if argument.is_some() {
        tokens.remove(tokens.len() - 2);
        tokens.drain(..7);
    }
    let brace = |token: &Token| match token.word {
        Sign(brace @ ("{" | "}")) => Some(Mistake::new(&token.place, stray(brace.chars().next()?))),
        _ => None,
    };
    tokens.iter().find_map(brace).map_or(Ok(argument), Err)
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
