use std::f64::consts::TAU;

/// A moment in the life of a noise field.
///
/// As a parameter, a `Drift` is a rate to the user: how far the noise moves each step. The sketch
/// gets what that rate has added up to, so a change of rate never makes the field jump, and in a
/// loop the field returns to where it began. Hand it to [`Noise::drift`](super::Noise::drift) or
/// to a field.
///
/// ```
/// use flowfield::{Drift, Noise};
///
/// let at = |phase| Noise::new(1).drift(Drift::at(0.5).looping(2.0, phase)).get([0.1, 0.2]);
/// assert_eq!(at(0.0), Noise::new(1).get([0.1, 0.2, 0.5]));
/// assert_eq!(at(1.0), at(0.0));
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Drift {
    z: f32,
    /// How far the field has turned into its independent twin, in the units of `z`.
    pub(super) turn: f32,
}

impl Drift {
    /// The moment `z` cells into the noise.
    pub fn at(z: f32) -> Self {
        Self { z, turn: 0.0 }
    }

    /// The moment `phase` (0 to 1) of the way round a loop that starts here and is `length` cells
    /// long. The field changes as fast as if `z` had simply grown by `length`.
    #[must_use]
    pub fn looping(self, length: f32, phase: f32) -> Self {
        let radius = f64::from(length) / TAU;
        let (sin, cos) = libm::sincos(f64::from(phase - phase.floor()) * TAU);
        Self { z: self.z + (radius * sin) as f32, turn: self.turn + (radius * (1.0 - cos)) as f32 }
    }

    /// The depth into the noise. In a loop it swings out and back.
    pub fn z(self) -> f32 {
        self.z
    }
}
