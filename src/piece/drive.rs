//! Drives: formulas that set a number parameter at each step.

use std::sync::Arc;

use super::Piece;
use crate::error::{Error, Result};
use crate::formula::{Input, Program};
use crate::sketch::Value;

impl Piece {
    /// Has a formula set a number parameter at each step, as `--drive` does. An empty one ends that.
    ///
    /// # Errors
    ///
    /// If there is no such number, changing it restarts the sketch, or the formula is wrong.
    pub fn set_drive(&mut self, name: &str, formula: &str) -> Result<(), Error> {
        let index = self.sketch.index_of(name)?;
        self.drive(index, self.sketch.specs[index].parse_drive(formula)?);
        Ok(())
    }

    pub(crate) fn drive(&mut self, index: usize, drive: Option<Arc<Program>>) {
        match drive {
            Some(drive) => self.drives.insert(index, drive),
            None => self.drives.remove(&index),
        };
    }

    /// A parameter whose drive or formula reads one of these inputs.
    pub(crate) fn reader_of(&self, inputs: &[Input]) -> Option<&'static str> {
        let changes = self.changes().map(|(index, value)| (*index, value));
        let formulas = self.values.iter().enumerate().chain(changes).filter_map(
            |(index, value)| match value {
                Value::Formula(formula) => Some((index, formula.program()?)),
                _ => None,
            },
        );
        let mut all = self.drives.iter().map(|(index, drive)| (*index, drive)).chain(formulas);
        let (index, _) =
            all.find(|(_, program)| inputs.iter().any(|&input| program.reads(input)))?;
        Some(self.sketch.specs[index].name)
    }
}
