use std::any::{Any, TypeId};

use crate::flow::looped_lifetime;

/// A copy of a simulation's state.
pub(crate) type Snapshot = Box<dyn Any + Send + Sync>;

/// Copies a sketch of one type.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Copier {
    pub of: TypeId,
    /// It panics for any other type.
    pub copy: fn(&dyn Any) -> Snapshot,
}

impl PartialEq for Copier {
    fn eq(&self, other: &Self) -> bool {
        self.of == other.of
    }
}

impl Eq for Copier {}

/// After how many steps a sketch's past stops mattering; see [`Sketch::memory`](super::Sketch::memory).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Memory(Reach);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Reach {
    Bounded {
        lifetime: u32,
        settling: u64,
    },
    /// Particles that are reborn, and whose ink stays.
    Unfading {
        lifetime: u32,
    },
    /// With what to tell someone who asks for a loop.
    Endless(&'static str),
    /// With the bits of the fade, if its ink stays from step to step.
    Simulation {
        copier: Copier,
        fade: Option<u32>,
    },
}

/// What earlier steps are to a picture.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub(crate) enum Past {
    Gone,
    Fades,
    /// It stays, but a new player finds it in a checkpoint.
    Checkpointed,
    Stays,
}

impl Memory {
    /// Each step is a whole picture of its own. The canvas is cleared before each `draw`.
    pub const NONE: Self = Self::steps(0);

    /// Anything since the first step may still matter.
    pub const UNKNOWN: Self = Self(Reach::Endless(
        "the sketch's memory is `Memory::UNKNOWN`; have its `fn memory` return `Memory::NONE`, \
         `Memory::trails(lifetime, fade)`, `Memory::steps(n)` or `Memory::checkpoints::<Self>()`",
    ));

    /// Nothing older than this many steps affects the state or the picture.
    pub const fn steps(steps: u32) -> Self {
        Self(Reach::Bounded { lifetime: 0, settling: steps as u64 })
    }

    /// For [`Particles`](crate::Particles) that live `lifetime` steps, on a canvas that fades by
    /// `fade` each step.
    pub fn trails(lifetime: u32, fade: f32) -> Self {
        if lifetime == 0 {
            return Self(Reach::Endless(
                "with lifetime=0 particles never return to where they began; try --set lifetime=90",
            ));
        }
        let kept = f64::from(1.0 - fade.min(1.0));
        if kept >= 1.0 || kept.is_nan() {
            return Self(Reach::Unfading { lifetime });
        }
        // Ink that weighs more than 2⁻⁴⁸ can still tip the rounding of a 16-bit pixel.
        let settling = (-48.0 / libm::log2(kept)).ceil() as u64;
        Self(Reach::Bounded { lifetime, settling })
    }

    /// For a simulation: a sketch whose past never stops mattering, and whose state is all that `draw` needs.
    /// The player keeps copies of that state, and reaches any step from the nearest one. `S` is the sketch itself.
    ///
    /// The canvas is cleared before each `draw`, which is called only for the steps that show.
    ///
    /// ```
    /// use flowfield::prelude::*;
    ///
    /// #[derive(Clone)]
    /// struct Walker(Point);
    ///
    /// impl Sketch for Walker {
    ///     const NAME: &str = "walker";
    ///     type Params = ();
    ///
    ///     fn new(cx: &Context, _: &()) -> Self {
    ///         Self(cx.center())
    ///     }
    ///
    ///     fn update(&mut self, cx: &Context, _: &()) {
    ///         self.0 += Point::from_turns(cx.step_random(0).unit());
    ///     }
    ///
    ///     fn draw(&self, _: &Context, _: &(), canvas: &mut Canvas) {
    ///         canvas.circle(self.0, 5.0, WHITE);
    ///     }
    ///
    ///     fn memory(_: &()) -> Memory {
    ///         Memory::checkpoints::<Self>()
    ///     }
    /// }
    /// ```
    pub fn checkpoints<S: Clone + Send + Sync + 'static>() -> Self {
        let copy = |sketch: &dyn Any| -> Snapshot {
            Box::new(sketch.downcast_ref::<S>().expect("the player checks the type").clone())
        };
        let copier = Copier { of: TypeId::of::<S>(), copy };
        Self(Reach::Simulation { copier, fade: None })
    }

    /// For [`checkpoints`](Self::checkpoints): the canvas is not cleared, and `draw` fades it by `fade` each step.
    /// A seek then draws as many steps as the ink takes to disappear. Any other memory stays as it is.
    #[must_use]
    pub fn with_trails(self, fade: f32) -> Self {
        match self.0 {
            Reach::Simulation { copier, .. } => {
                Self(Reach::Simulation { copier, fade: Some(fade.to_bits()) })
            }
            _ => self,
        }
    }

    /// What copies the sketch, if it is a simulation.
    pub(crate) fn copier(self) -> Option<Copier> {
        if let Reach::Simulation { copier, .. } = self.0 { Some(copier) } else { None }
    }

    /// The memory of the canvas alone, where a simulation's state is had from elsewhere.
    pub(crate) fn without_state(self) -> Self {
        match self.0 {
            Reach::Simulation { fade: None, .. } => Self::NONE,
            Reach::Simulation { fade: Some(fade), .. } => Self::trails(1, f32::from_bits(fade)),
            _ => self,
        }
    }

    /// The memory of a step that had this one declared, moved particles with this lifetime, and
    /// faded by this much. Particles that never die and ink that never fades count only for trails:
    /// any other sketch that declares a memory renews them in a way of its own.
    pub(crate) fn as_seen(self, lifetime: Option<u32>, fade: Option<f32>) -> Self {
        let is_trails = self.fading().is_some();
        let fade = fade.filter(|&fade| self != Self::NONE && (fade > 0.0 || is_trails));
        let lifetime = lifetime.filter(|&lifetime| lifetime > 0 || is_trails);
        let settling = fade.map_or(Self::NONE, |fade| match Self::trails(1, fade).0 {
            Reach::Bounded { settling, .. } => Self(Reach::Bounded { lifetime: 0, settling }),
            _ => Self(Reach::Endless("its trails never fade; call `canvas.fade` in `draw`")),
        });
        let living = lifetime.map_or(Self::NONE, |lifetime| match lifetime {
            0 => Self(Reach::Endless("its particles live for ever; give them a `lifetime`")),
            _ => Self(Reach::Bounded { lifetime, settling: 0 }),
        });
        self.max(settling).max(living)
    }

    /// The longer lifetime of the two, and the slower fade.
    pub(crate) fn max(self, other: Self) -> Self {
        use Reach::Bounded;
        Self(match (self.0, other.0) {
            (Bounded { lifetime: a, settling: b }, Bounded { lifetime, settling }) => {
                Bounded { lifetime: a.max(lifetime), settling: b.max(settling) }
            }
            (Bounded { .. }, _) => other.0,
            _ => self.0,
        })
    }

    /// For trails, only as long as their ink can be seen: until it is down to 2⁻²⁰ of its strength.
    pub(crate) fn visible(self) -> Self {
        match self.0 {
            Reach::Bounded { lifetime: lifetime @ 1.., settling } => {
                Self(Reach::Bounded { lifetime, settling: (20 * settling).div_ceil(48) })
            }
            _ => self,
        }
    }

    /// Without the steps that only let the particles be born.
    pub(crate) fn of_ink(self) -> Self {
        match self.0 {
            Reach::Bounded { settling, .. } => Self(Reach::Bounded { lifetime: 0, settling }),
            _ => self,
        }
    }

    /// With some to spare, so that a fade that keeps slowing is not corrected at every step.
    pub(crate) fn with_slack(self) -> Self {
        match self.0 {
            Reach::Bounded { lifetime, settling } => {
                Self(Reach::Bounded { lifetime, settling: settling + settling / 4 })
            }
            _ => self,
        }
    }

    /// The number of steps, in a loop of the given length if there is one, or why there is none.
    pub(crate) fn length(self, loop_steps: Option<u32>) -> Result<u64, &'static str> {
        match self.0 {
            Reach::Bounded { lifetime: 0, settling } => Ok(settling),
            Reach::Bounded { lifetime, settling } => {
                Ok(u64::from(looped_lifetime(lifetime, loop_steps)) + settling)
            }
            Reach::Unfading { .. } => {
                Err("with fade=0 trails pile up for ever; try --set fade=0.05")
            }
            Reach::Endless(advice) => Err(advice),
            Reach::Simulation { .. } => Err("the sketch becomes a simulation only after its start"),
        }
    }

    /// For trails: their lifetime, and the share of all the fading that they need which one step does.
    pub(crate) fn fading(self) -> Option<(u32, f64)> {
        match self.0 {
            Reach::Bounded { lifetime: 0, .. } | Reach::Endless(_) | Reach::Simulation { .. } => {
                None
            }
            Reach::Bounded { lifetime, settling } => Some((lifetime, 1.0 / settling.max(1) as f64)),
            Reach::Unfading { lifetime } => Some((lifetime, 0.0)),
        }
    }
}
