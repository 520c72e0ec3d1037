//! Typed expressions: reading one, checking its names, and running it on one point or on batches.

mod field;
mod functions;
mod mistake;
mod op;
mod parse;
mod program;
#[cfg(test)]
mod tests;
mod tile;
mod token;

use std::fmt::{self, Display};
use std::sync::Arc;

pub use field::FormulaField;
pub(crate) use mistake::Mistake;
pub(crate) use parse::{Purpose, Scope};
pub(crate) use program::{Input, Program};

use crate::noise::Noise;
use program::Node;

/// A parameter that is typed as an expression, such as `[-v, u]` or `noise(x*scale, y*scale) * turns`.
///
/// It can name the place, the time, the sound and any of the sketch's numbers. The sketch gets it
/// with all but the place filled in for the step. The manual's page on formulas has the language.
///
/// ```
/// use flowfield::prelude::*;
///
/// params! {
///     pub struct Params {
///         swirl: f32 = 1.0, 0.0..=4.0;
///         wind: Formula = "[1, 0] + swirl * [-v, u]";
///         /// The radius of a dot, in canvas units.
///         radius: Formula = "2 + 6 * noise(u, v)";
///     }
/// }
///
/// fn update(particles: &mut Particles, cx: &Context, p: &Params) {
///     particles.advance(cx, &p.wind.field(cx.noise()));
/// }
///
/// fn draw(particles: &Particles, cx: &Context, p: &Params, canvas: &mut Canvas) {
///     let Some(radius) = p.radius.field(cx.noise()) else { return };
///     for dot in particles.iter() {
///         canvas.circle(dot.position, radius.number(dot.position), WHITE);
///     }
/// }
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Formula {
    program: Option<Arc<Program>>,
    /// The program's nodes with one step's numbers in place of its inputs. A piece holds none.
    bound: Vec<Node>,
}

impl Formula {
    /// The formula as a field, with this noise behind its `noise` and `curl`; or `None` if it is
    /// empty. An `Option` of a field is a field too, in which `None` is still air.
    pub fn field(&self, noise: Noise) -> Option<FormulaField> {
        let program = self.program.as_ref().filter(|_| !self.bound.is_empty())?;
        Some(FormulaField::new(&self.bound, program.outputs, noise))
    }

    /// Text with nothing but spaces is the empty formula.
    pub(crate) fn parse(text: &str, scope: &Scope, purpose: Purpose) -> Result<Self, Mistake> {
        let program = (!text.trim().is_empty()).then(|| parse::parse(text, scope, purpose));
        Ok(Self { program: program.transpose()?.map(Arc::new), bound: Vec::new() })
    }

    pub(crate) fn program(&self) -> Option<&Arc<Program>> {
        self.program.as_ref()
    }

    /// The formula at a moment at which its inputs have these values.
    pub(crate) fn bind(&self, input: impl Fn(Input) -> f32) -> Self {
        let bound = self.program.as_ref().map(|program| program.bind(input));
        Self { program: self.program.clone(), bound: bound.unwrap_or_default() }
    }
}

/// The text as it was typed.
impl Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.program.as_ref().map_or("", |program| &program.text))
    }
}
