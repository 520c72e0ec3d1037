//! Chooses a few colours to stand for many, by the rule of Wu, "Efficient statistical computations for
//! optimal color quantization" (1991): cut a box of colours in two wherever that lowers the error most.
//!
//! Wu sorts the colours into coarse bins first. These are kept exact, so a dim picture loses no levels.

use std::ops::Range;

pub(super) type Rgb = [u8; 3];

/// How much an error in each channel shows.
pub(super) const WEIGHTS: [i32; 3] = [3, 4, 2];

/// How many pixels there are, and the sum of each of their channels.
#[derive(Clone, Copy, Default)]
struct Moments {
    count: f64,
    sums: [f64; 3],
}

impl Moments {
    /// With `other` this many times more.
    fn plus(self, times: f64, other: Self) -> Self {
        let sums = [0, 1, 2].map(|i| self.sums[i] + times * other.sums[i]);
        Self { count: self.count + times * other.count, sums }
    }

    /// How much less their squared error is from their mean than from black.
    fn explained(self) -> f64 {
        (0..3).map(|i| f64::from(WEIGHTS[i]) * self.sums[i] * self.sums[i]).sum::<f64>()
            / self.count
    }
}

/// Colours up to `level` in `channel` go to one side.
#[derive(Clone, Copy, Default)]
struct Cut {
    channel: usize,
    level: u8,
    /// By how much the error falls. It is 0 for a box of one colour.
    gain: f64,
}

struct ColorBox {
    members: Range<usize>,
    whole: Moments,
    best: Cut,
}

impl ColorBox {
    fn new(colors: &[(Rgb, usize)], members: Range<usize>) -> Self {
        let (mut whole, mut levels) = (Moments::default(), [[Moments::default(); 256]; 3]);
        for &(color, count) in &colors[members.clone()] {
            let pixel = Moments { count: 1.0, sums: color.map(f64::from) };
            whole = whole.plus(count as f64, pixel);
            for (levels, level) in levels.iter_mut().zip(color) {
                levels[usize::from(level)] = levels[usize::from(level)].plus(count as f64, pixel);
            }
        }
        let mut best = Cut::default();
        for (channel, levels) in levels.iter().enumerate() {
            let mut below = Moments::default();
            for (level, own) in (0..=u8::MAX).zip(levels).filter(|(_, own)| own.count > 0.0) {
                below = below.plus(1.0, *own);
                let above = whole.plus(-1.0, below);
                let gain = below.explained() + above.explained() - whole.explained();
                if above.count > 0.0 && gain > best.gain {
                    best = Cut { channel, level, gain };
                }
            }
        }
        Self { members, whole, best }
    }

    fn halves(self, colors: &mut [(Rgb, usize)]) -> [Self; 2] {
        let mut middle = self.members.start;
        for index in self.members.clone() {
            if colors[index].0[self.best.channel] <= self.best.level {
                colors.swap(index, middle);
                middle += 1;
            }
        }
        [self.members.start..middle, middle..self.members.end].map(|half| Self::new(colors, half))
    }
}

/// At most `most` colours for these, of which there must be some. Each comes with its number of pixels.
pub(super) fn quantize(mut colors: Vec<(Rgb, usize)>, most: usize) -> Vec<Rgb> {
    let mut boxes = vec![ColorBox::new(&colors, 0..colors.len())];
    while boxes.len() < most {
        let gains = boxes.iter().map(|own| own.best.gain).enumerate().filter(|own| own.1 > 0.0);
        let Some((worst, _)) = gains.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
        let halves = boxes.swap_remove(worst).halves(&mut colors);
        boxes.extend(halves);
    }
    let mean = |own: &ColorBox| own.whole.sums.map(|sum| (sum / own.whole.count).round() as u8);
    boxes.iter().map(mean).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sorted(colors: &[(Rgb, usize)], most: usize) -> Vec<Rgb> {
        let mut chosen = quantize(colors.to_vec(), most);
        chosen.sort_unstable();
        chosen
    }

    #[test]
    fn each_cluster_gets_the_mean_of_its_pixels() {
        let colors =
            [([200, 9, 0], 1), ([0, 0, 0], 3), ([9, 0, 255], 2), ([4, 8, 0], 1), ([200, 3, 0], 2)];
        assert_eq!(sorted(&colors, 3), [[1, 2, 0], [9, 0, 255], [200, 5, 0]]);
    }

    #[test]
    fn colours_one_level_apart_stay_apart_while_there_is_room() {
        let colors: Vec<_> = (0..27)
            .map(|i| ([i / 9, 253 + i / 3 % 3, i % 3], 1 + 5000 * usize::from(i % 2)))
            .collect();
        assert!(sorted(&colors, 254).iter().eq(colors.iter().map(|own| &own.0)));
    }
}
