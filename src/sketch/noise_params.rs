use crate::flow::Context;
use crate::noise::{Basis, Drift, Noise};

crate::params! {
    /// The usual parameters of noise, as a group for [`params!`](crate::params).
    ///
    /// ```
    /// use flowfield::prelude::*;
    ///
    /// params! {
    ///     pub struct Params {
    ///         noise: NoiseParams { octaves = 2; };
    ///     }
    /// }
    ///
    /// fn field(cx: &Context, p: &Params) -> AngleField {
    ///     AngleField::new(p.noise.drifting(cx)).scale(p.noise.scale)
    /// }
    /// ```
    #[derive(Debug, Clone, Copy, PartialEq)]
    #[non_exhaustive]
    pub struct NoiseParams {
        /// Smaller values give wider swirls.
        scale: f32 = 0.004, 0.0005..=0.05, log;
        /// How quickly the picture changes.
        drift: Drift = 0.002, 0.0..=0.05;
        /// The kind of noise. Simplex is busier, and p5 is blockier.
        basis: Basis = Basis::Perlin;
        /// More octaves add ever finer detail.
        octaves: u32 = 4, 1..=16;
        /// How strong the fine detail is.
        falloff: f32 = 0.25, 0.0..=1.0, when("octaves!=1");
    }
}

impl NoiseParams {
    /// The piece's noise with these settings, [changing in place](Noise::drift). `scale` is for
    /// whatever samples it.
    pub fn drifting(&self, cx: &Context) -> Noise {
        self.fixed(cx).drift(self.drift)
    }

    /// The noise with these settings, [sliding by](Noise::slide) as the drift adds up.
    pub fn sliding(&self, cx: &Context) -> Noise {
        self.fixed(cx).slide(self.drift)
    }

    fn fixed(&self, cx: &Context) -> Noise {
        cx.noise().basis(self.basis).octaves(self.octaves).falloff(self.falloff)
    }
}
