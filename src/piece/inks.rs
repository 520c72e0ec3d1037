//! The spot inks of a print, as they are typed.

use std::fmt::{self, Display};

use super::pens::list_items;
use crate::canvas::Color;
use crate::error::{Error, Result};

/// The most inks of one print.
pub(crate) const MAX_INKS: usize = 8;
/// The name that gives the paper's colour, and is no ink.
const PAPER: &str = "paper";
const LONGEST_NAME: usize = 40;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Inks {
    /// There is at least one. No two share a name, in any letter case, or a colour.
    pub all: Vec<SpotInk>,
    pub paper: Option<Color>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct SpotInk {
    /// It is safe as a part of a file's name.
    pub name: String,
    pub color: Color,
}

impl Inks {
    /// A list such as `blue=#0078bf, pink=#ff48b0, paper=#f5f0e1`.
    pub fn parse(text: &str) -> Result<Self> {
        let mut all: Vec<SpotInk> = Vec::new();
        for item in list_items(text) {
            let ink = SpotInk::parse(item)?;
            let is_paper = |ink: &SpotInk| ink.name.eq_ignore_ascii_case(PAPER);
            for known in &all {
                if known.name.to_lowercase() == ink.name.to_lowercase() {
                    return Err(Error::usage(format!("{:?} is named twice", ink.name)));
                }
                if known.color == ink.color && !is_paper(known) && !is_paper(&ink) {
                    return Err(Error::usage(format!(
                        "{:?} and {:?} are both {}; name each ink once",
                        known.name, ink.name, ink.color
                    )));
                }
            }
            all.push(ink);
        }
        let paper = all.iter().position(|ink| ink.name.eq_ignore_ascii_case(PAPER));
        let paper = paper.map(|index| all.remove(index).color);
        if !(1..=MAX_INKS).contains(&all.len()) {
            return Err(Error::usage(format!(
                "expected 1 to {MAX_INKS} inks, as in \"blue=#0078bf, pink=#ff48b0\", and not {}",
                all.len()
            )));
        }
        Ok(Self { all, paper })
    }

    /// Each entry of the list, as it is typed.
    pub fn items(&self) -> impl Iterator<Item = String> {
        let inks = self.all.iter().map(|ink| format!("{}={}", ink.name, ink.color));
        inks.chain(self.paper.map(|color| format!("{PAPER}={color}")))
    }
}

impl Display for Inks {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.items().collect::<Vec<_>>().join(", "))
    }
}

impl SpotInk {
    /// `NAME=COLOUR`, or a colour alone, which then names itself.
    fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        let Some((name, color)) = text.split_once('=') else {
            let color: Color = text.parse().map_err(|_| {
                Error::usage(format!(
                    "unknown ink {text:?}; give each a name and a colour, as in \"blue=#0078bf, pink=#ff48b0\""
                ))
            })?;
            let is_word = text.chars().all(char::is_alphabetic);
            let name = if is_word { text.into() } else { color.to_string().replace('#', "") };
            return Ok(Self { name, color });
        };
        let name = name.trim();
        let is_safe = |letter: char| letter.is_alphanumeric() || " -_".contains(letter);
        if !((1..=LONGEST_NAME).contains(&name.chars().count()) && name.chars().all(is_safe)) {
            return Err(Error::usage(format!(
                "{name:?} cannot name an ink, as it becomes part of a file's name; \
                 use up to {LONGEST_NAME} letters, digits, spaces, - and _"
            )));
        }
        if color.contains('=') {
            return Err(Error::usage(format!("{text:?} is two inks; put a comma between them")));
        }
        let color = color.trim().parse().map_err(|error: Error| error.at(name))?;
        Ok(Self { name: name.into(), color })
    }
}
