//! The canvas blends light, and a PDF blends sRGB levels. So translucent paint gets another colour and opacity
//! there, with which it looks the same on the colour that most likely lies beneath it.

use crate::canvas::{Blend, Color, encode};
use crate::math::lerp;

/// How paint meets one backdrop.
#[derive(Clone, Copy)]
pub(super) struct Blending {
    pub backdrop: Color,
    pub blend: Blend,
}

impl Blending {
    /// For each channel: the level of paint that would change nothing, and that of opaque paint that would do
    /// what this colour does at this opacity.
    fn levels(self, color: Color, opacity: f32) -> [[f32; 2]; 3] {
        [0, 1, 2].map(|channel| {
            let (under, own) = (self.backdrop.rgb[channel], color.rgb[channel].clamp(0.0, 1.0));
            let screened = |light: f32| match encode(under) {
                0.99.. => encode(own * opacity),
                level => (encode(light.min(1.0)) - level) / (1.0 - level),
            };
            match self.blend {
                Blend::Over => [encode(under), encode(lerp(under, own, opacity))],
                Blend::Multiply => [1.0, encode(lerp(1.0, own, opacity))],
                Blend::Screen => [0.0, screened(under + own * opacity * (1.0 - under))],
                Blend::Add => [0.0, screened(under + own * opacity)],
            }
        })
    }

    /// The opacity in a PDF that keeps a colour nearest to its own.
    pub fn opacity(self, color: Color, opacity: f32) -> f32 {
        if opacity >= 1.0 {
            return 1.0;
        }
        let (mut done, mut whole, mut least) = (1e-5 * opacity, 1e-5, 0.0_f32);
        for ([from, now], [_, to]) in
            self.levels(color, opacity).into_iter().zip(self.levels(color, 1.0))
        {
            done += (now - from) * (to - from);
            whole += (to - from) * (to - from);
            // With less, the colour would have to lie past black or white.
            least = least
                .max((now - from).abs() / if now > from { 1.0 - from } else { from }.max(1e-3));
        }
        (done / whole).max(least).clamp(1e-3, 1.0)
    }

    /// The sRGB levels that do at the opacity `stored` what a colour does on the canvas at its own.
    pub fn color(self, color: Color, opacity: f32, stored: f32) -> [u8; 3] {
        self.levels(color, opacity)
            .map(|[from, now]| (255.0 * (from + (now - from) / stored) + 0.5) as u8)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_blend_to_what_light_does() {
        let mut random = crate::Random::new(1, 0);
        for _ in 0..2000 {
            let [backdrop, color] = [(); 2].map(|()| Color::hex(random.index(1 << 24) as u32));
            let (blending, opacity) = (Blending { backdrop, blend: Blend::Over }, random.unit());
            let stored = blending.opacity(color, opacity);
            let wanted =
                Color::linear([0, 1, 2].map(|i| lerp(backdrop.rgb[i], color.rgb[i], opacity)));
            for (i, level) in blending.color(color, opacity, stored).into_iter().enumerate() {
                let seen = lerp(backdrop.to_rgb8()[i].into(), level.into(), stored);
                assert!(
                    (seen - f32::from(wanted.to_rgb8()[i])).abs() <= 1.01,
                    "{color} on {backdrop}"
                );
            }
            assert_eq!(blending.color(color, 1.0, 1.0), color.to_rgb8());
        }
    }
}
