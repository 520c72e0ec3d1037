//! Drives: formulas that set a number parameter at each step.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::{Piece, Spec, Value};
use crate::error::{Error, Result};
use crate::formula::{Formula, Input, Program, Purpose};

/// By the positions of the parameters that they set.
pub(crate) type Drives = BTreeMap<usize, Arc<Program>>;

impl Spec {
    pub(crate) fn takes_drive(&self) -> bool {
        self.is_number() && !self.restart
    }

    /// The same as [`Spec::parse`], with advice for a drive that stands in the place of a value.
    pub(super) fn parse_setting(&self, text: &str, folder: &Path) -> Result<Value> {
        let is_drive =
            || text.trim().parse::<f64>().is_err() && matches!(self.parse_drive(text), Ok(Some(_)));
        self.parse(text, folder).map_err(|error| match is_drive() {
            true => error.and("a formula goes after --drive, or under [drive]"),
            false => error,
        })
    }

    /// The drive that this text stands for. An empty one is none.
    pub(crate) fn parse_drive(&self, text: &str) -> Result<Option<Arc<Program>>> {
        if !self.takes_drive() {
            let why = if self.is_number() { "it restarts the sketch" } else { "only numbers can" };
            return Err(Error::usage(format!("{} cannot be driven, as {why}", self.name)));
        }
        let drive = Formula::parse(text, &self.scope, Purpose::Drive);
        Ok(drive.map_err(|mistake| mistake.within(text).at(self.name))?.program().cloned())
    }
}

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
