//! One sketch in a piece, with its own values.

use std::sync::Arc;

use crate::sketch::{Entry, Value};
use crate::timeline::Drives;

/// Events, keyframes, traits and looks belong to the piece, and name a layer's parameters by their positions.
#[derive(Debug, Clone)]
pub(crate) struct Layer {
    pub sketch: Arc<Entry>,
    /// One for each of the sketch's parameters.
    pub values: Vec<Value>,
    /// Where each drift parameter starts, by the parameter's position.
    pub origins: Vec<f32>,
    pub drives: Drives,
}

impl Layer {
    /// A sketch with its defaults.
    pub fn new(sketch: &Arc<Entry>) -> Self {
        Self {
            sketch: sketch.clone(),
            values: sketch.specs.iter().map(|spec| spec.default.clone()).collect(),
            origins: vec![0.0; sketch.specs.len()],
            drives: Drives::new(),
        }
    }
}
