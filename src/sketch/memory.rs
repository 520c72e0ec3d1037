use crate::flow::looped_lifetime;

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
}

/// What earlier steps are to a picture.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub(crate) enum Past {
    Gone,
    Fades,
    Stays,
}

impl Memory {
    /// Each step is a whole picture of its own. The canvas is cleared before each `draw`.
    pub const NONE: Self = Self::steps(0);

    /// Anything since the first step may still matter.
    pub const UNKNOWN: Self = Self(Reach::Endless(
        "the sketch's memory is `Memory::UNKNOWN`; have its `fn memory` return `Memory::NONE`, \
         `Memory::trails(lifetime, fade)` or `Memory::steps(n)`",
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
        use Reach::{Bounded, Endless, Unfading};
        Self(match (self.0, other.0) {
            (Bounded { lifetime: a, settling: b }, Bounded { lifetime, settling }) => {
                Bounded { lifetime: a.max(lifetime), settling: b.max(settling) }
            }
            (Endless(_) | Unfading { .. }, _) => self.0,
            (Bounded { .. }, _) => other.0,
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
        }
    }

    /// For trails: their lifetime, and the share of all the fading that they need which one step does.
    pub(crate) fn fading(self) -> Option<(u32, f64)> {
        match self.0 {
            Reach::Bounded { lifetime: 0, .. } | Reach::Endless(_) => None,
            Reach::Bounded { lifetime, settling } => Some((lifetime, 1.0 / settling.max(1) as f64)),
            Reach::Unfading { lifetime } => Some((lifetime, 0.0)),
        }
    }
}
