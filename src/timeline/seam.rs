//! What would make a loop jump where it starts again.

use super::track::{Track, rate};
use super::{Time, Timeline};
use crate::flow::{Field, STEPS_PER_SECOND};
use crate::formula::Input;
use crate::math::Point;
use crate::sketch::{Kind, Value};

/// A parameter that ends a loop on another value than it starts on.
pub(crate) struct Jump {
    pub index: usize,
    /// The seconds, or the phase.
    pub cause: Input,
    /// The value that it ends on, unless it is a formula.
    pub last: Option<Value>,
}

impl Timeline {
    /// The name of a parameter whose keyframes do not bring it back by the end of the loop.
    pub(crate) fn unclosed(&self, length: u32) -> Option<&'static str> {
        let differs = |track: &Track| track.eased(0.0) != track.eased(length.into());
        Some(self.sketch.specs[self.tracks.iter().position(differs)?].name)
    }

    /// The drives and formulas that `t` or `phase` does not bring back by the end of the loop.
    pub(crate) fn jumps(&self, length: u32) -> Vec<Jump> {
        let start = self.driven(0);
        let jump = |index: usize, cause: Input, end: f32| {
            let last = match &start[index] {
                Value::Formula(formula) => {
                    let [first, last] = [0.0, end].map(|number| {
                        let input = |input| match input == cause {
                            true => number,
                            false => self.input(input, Time::START, |of| start[of].clone()),
                        };
                        formula.bind(input).field(self.noise(index, Time::START))
                    });
                    self.flows_differ(&first, &last).then_some(None)?
                }
                Value::Point(first) if self.drives.contains_key(&index) => {
                    let last = self.drive(index, Time::START, Some((cause, end)));
                    let is_far =
                        matches!(last, Value::Point(end) if end.units.distance(first.units) > 0.05);
                    is_far.then_some(Some(last))?
                }
                // A drift goes round its circle at any rate.
                _ if self.sketch.specs[index].kind == Kind::Drift && cause == Input::Phase => {
                    return None;
                }
                _ if self.drives.contains_key(&index) => {
                    let (first, last) =
                        (rate(&start[index]), self.drive(index, Time::START, Some((cause, end))));
                    let [least, most] = self.sketch.specs[index].range;
                    let slight = 1e-3 * first.abs().max(1e-3 * (most - least).min(1e3));
                    ((first - rate(&last)).abs() > slight).then_some(Some(last))?
                }
                _ => return None,
            };
            Some(Jump { index, cause, last })
        };
        let ends = [(Input::Seconds, length as f32 / STEPS_PER_SECOND as f32), (Input::Phase, 1.0)];
        let each = |index| ends.into_iter().filter_map(move |(cause, end)| jump(index, cause, end));
        (0..start.len()).flat_map(each).collect()
    }

    /// In their vectors or their colours, at a few places.
    fn flows_differ(&self, one: &impl Field, other: &impl Field) -> bool {
        let [width, height] = self.canvas.map(|side| side as f32);
        [[0.13, 0.29], [0.83, 0.19], [0.47, 0.56], [0.31, 0.91]].iter().any(|[x, y]| {
            let point = Point::new(x * width, y * height);
            let (one, other) = (one.at(point), other.at(point));
            one.vector.distance(other.vector) > 0.01 || (one.value - other.value).abs() > 0.01
        })
    }
}
