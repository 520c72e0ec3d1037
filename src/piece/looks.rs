//! Looks: seeds and values that are kept in a piece to be recalled. Only a recall reaches a picture.

use std::sync::Arc;

use crate::sketch::Value;
use crate::timeline::{Changes, value_in};

/// The name of each look in a piece.
pub(crate) const LOOKS: [&str; 9] = ["1", "2", "3", "4", "5", "6", "7", "8", "9"];
/// The keys of a look's table that are not parameters. `set` and `params` are tables of parameters.
pub(super) const OWN_KEYS: [&str; 3] = ["seed", "set", "params"];

pub(crate) type Looks = [Option<Arc<Look>>; LOOKS.len()];

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Look {
    /// Without one, the seed stays as it is.
    pub seed: Option<u32>,
    /// In order, for every parameter but those that are left to a trait or to keyframes.
    pub values: Changes,
}

impl Look {
    pub fn value(&self, index: usize) -> Option<&Value> {
        value_in(&self.values, index)
    }
}
