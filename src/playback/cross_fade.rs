//! Mixing finished pictures, for the fades that no piece can hold. They are mixed in linear light, as
//! the player mixes a piece's scenes, so that both kinds of fade look the same.

use std::sync::LazyLock;

use super::renderer::Picture;
use crate::canvas::{encode, srgb_lights};
use crate::parallel::InParallel;

/// White, as a whole number of light. It is fine enough to keep the darkest sRGB levels apart.
const WHITE: u16 = 1 << 14;

static LIGHTS: LazyLock<Vec<f32>> = LazyLock::new(|| srgb_lights(u8::MAX.into()));
static LEVELS: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let level = |light| (255.0 * encode(f32::from(light) / f32::from(WHITE))).round() as u8;
    (0..=WHITE).map(level).collect()
});

/// The sum of some pictures' light, each times its share, and in the middle of a black picture that holds them all.
pub(crate) fn mix(parts: &[(&Picture, f32)]) -> Picture {
    let size = [0, 1].map(|axis| parts.iter().map(|part| part.0.size[axis]).max().unwrap_or(1));
    let weighed = |&(_, share): &(_, f32)| -> [u16; 256] {
        std::array::from_fn(|level| (LIGHTS[level] * share * f32::from(WHITE)).round() as u16)
    };
    let (lights, levels): (Vec<_>, _) = (parts.iter().map(weighed).collect(), &LEVELS[..]);
    let stride = 4 * size[0] as usize;
    let mut pixels = vec![0; stride * size[1] as usize];
    let rows = pixels.chunks_mut(stride).enumerate();
    rows.in_parallel().for_each_init(Vec::new, |sums: &mut Vec<u16>, (y, row)| {
        sums.clear();
        sums.resize(stride, 0);
        for ((Picture { size: own, pixels, .. }, _), lights) in parts.iter().zip(&lights) {
            let [left, top] = [0, 1].map(|axis| (size[axis] - own[axis]) as usize / 2);
            let mut rows = pixels.chunks(4 * own[0] as usize);
            let own_row = y.checked_sub(top).and_then(|y| rows.nth(y)).unwrap_or_default();
            for (sum, &level) in sums[4 * left..].iter_mut().zip(own_row) {
                *sum += lights[usize::from(level)];
            }
        }
        for (pixel, sums) in row.as_chunks_mut::<4>().0.iter_mut().zip(sums.as_chunks::<4>().0) {
            let level = |channel: usize| levels[usize::from(sums[channel].min(WHITE))];
            *pixel = [level(0), level(1), level(2), u8::MAX];
        }
    });
    Picture { size, pixels: pixels.into(), ..parts[parts.len() - 1].0.clone() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sketch::Past;

    #[test]
    fn a_fade_keeps_what_both_pictures_share_and_mixes_the_rest_as_light() {
        let ramp = |blue: u8| {
            let pixels: Vec<u8> = (0..=255).flat_map(|level| [level, level, blue, 255]).collect();
            Picture {
                size: [256, 1],
                pixels: pixels.into(),
                stirs: false,
                past: Past::Gone,
                arrows: Vec::new(),
            }
        };
        // Half of white's light is level 188, where mixing the levels would give 128.
        assert_eq!(mix(&[(&ramp(0), 0.5), (&ramp(255), 0.5)]).pixels, ramp(188).pixels);
    }
}
