//! Looks: seeds and values that are kept in a piece to be recalled. Only a recall reaches a picture.

use std::sync::Arc;

use super::Piece;
use crate::sketch::{Value, is_same};
use crate::timeline::Changes;

/// What a piece calls each.
pub(crate) const LOOKS: [&str; 9] = ["1", "2", "3", "4", "5", "6", "7", "8", "9"];
/// The keys of a look's table that are not parameters. Either of the last two may hold those.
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
        self.values.iter().find(|change| change.0 == index).map(|change| &change.1)
    }
}

impl Piece {
    /// What a look has for a parameter that its text leaves out.
    pub(super) fn implied(&self, index: usize) -> Option<&Value> {
        let moves = self.trait_of(index).is_some() || !self.keys(index).is_empty();
        (!moves).then(|| &self.values[index])
    }

    /// The look that has these values, and the piece's own for the rest.
    pub(super) fn complete(&self, seed: Option<u32>, given: Changes) -> Arc<Look> {
        let given = Look { seed, values: given };
        let value = |index| Some((index, given.value(index).or(self.implied(index))?.clone()));
        Look { seed, values: (0..self.values.len()).filter_map(value).collect() }.into()
    }

    /// Hears that a parameter is to have another value. Looks that had the piece's own keep up with it.
    pub(super) fn move_looks(&mut self, index: usize, value: &Value) {
        for look in self.looks.iter_mut().flatten() {
            if look.value(index).is_none_or(|own| is_same(own, &self.values[index])) {
                let values = &mut Arc::make_mut(look).values;
                values.retain(|change| change.0 != index);
                values.insert(
                    values.partition_point(|change| change.0 < index),
                    (index, value.clone()),
                );
            }
        }
    }

    /// The looks of `live`, but for those that were edited between `old` and this piece.
    pub(crate) fn looks_over(&self, live: &Self, old: &Self) -> Looks {
        std::array::from_fn(|slot| {
            let source = if self.looks[slot] == old.looks[slot] { live } else { self };
            source.looks[slot].clone()
        })
    }

    /// A look as a piece of its own.
    pub(crate) fn in_look(&self, look: &Look) -> Self {
        let mut piece = Self { looks: Looks::default(), ..self.as_left_at(0) };
        piece.set_seed(look.seed.unwrap_or(piece.seed));
        look.values.iter().for_each(|(index, value)| piece.assign(*index, value.clone()));
        piece
    }
}
