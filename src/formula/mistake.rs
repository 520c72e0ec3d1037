use std::fmt::Display;
use std::ops::Range;

use crate::error::Error;

/// What is wrong with a formula, and where.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Mistake {
    /// In characters from the start. It is empty where something is missing.
    pub place: Range<usize>,
    pub problem: String,
}

impl Mistake {
    pub(super) fn new(place: &Range<usize>, problem: impl Display) -> Self {
        Self { place: place.clone(), problem: problem.to_string() }
    }

    /// As an error that gives its place in `text`.
    pub fn within(self, text: &str) -> Error {
        let before: String = text.chars().take(self.place.start).collect();
        let column = 1 + before.chars().rev().take_while(|&c| c != '\n').count();
        Error::usage(self.problem).at(match before.matches('\n').count() {
            0 => format!("column {column}"),
            breaks => format!("its line {}, column {column}", breaks + 1),
        })
    }
}
