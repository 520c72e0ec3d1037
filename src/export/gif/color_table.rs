//! The few colours that a GIF's frame may use, and which of them stands for any other.

pub(super) use super::quantize::Rgb;
use super::quantize::{WEIGHTS, quantize};

/// The entry that leaves a pixel as it is.
pub(super) const CLEAR: u8 = 0;
/// The other entries.
const COLORS: usize = 255;
/// The answers that are remembered number 2 to this power.
const MEMORY_BITS: u32 = 18;

pub(super) fn rgb(&[red, green, blue, _]: &[u8; 4]) -> Rgb {
    [red, green, blue]
}

/// About `count` items, evenly spread. The stride is odd, so that it does not keep to some columns.
pub(super) fn some_of<T>(items: &[T], count: usize) -> impl Iterator<Item = &T> {
    items.iter().step_by((items.len() / count) | 1)
}

fn dot(a: [i32; 3], b: [i32; 3]) -> i32 {
    (0..3).map(|i| WEIGHTS[i] * a[i] * b[i]).sum()
}

fn between(from: Rgb, to: Rgb) -> [i32; 3] {
    [0, 1, 2].map(|i| i32::from(to[i]) - i32::from(from[i]))
}

/// Squared. One level off in every channel comes to 9.
pub(super) fn distance(a: Rgb, b: Rgb) -> i32 {
    dot(between(a, b), between(a, b))
}

/// The background: the commonest of these colours, if it is one in twenty. It sorts them.
pub(super) fn background_of(colors: &mut [Rgb]) -> Option<Rgb> {
    colors.sort_unstable();
    let run = colors.chunk_by(|a, b| a == b).max_by_key(|run| run.len())?;
    (run.len() * 20 >= colors.len()).then_some(run[0])
}

/// How a colour is shown.
#[derive(Clone, Copy, Default)]
pub(super) struct Match {
    pub nearest: u8,
    /// An entry on the colour's other side, and the 255ths of a dither's pixels that take it.
    pub other: u8,
    pub share: u8,
}

pub(super) struct ColorTable {
    /// The first is in the place of [`CLEAR`].
    pub colors: Vec<Rgb>,
    /// The colours by channel, which the search runs through quickly.
    planes: [Vec<f32>; 3],
    known: Vec<Option<(Rgb, Match)>>,
}

impl ColorTable {
    /// A table for these pixels. The background, theirs unless it is given, stays exact.
    pub fn of(mut sample: Vec<Rgb>, background: Option<Rgb>) -> Self {
        let own = background_of(&mut sample);
        let background = background.or(own);
        sample.retain(|&color| Some(color) != background);
        let runs: Vec<&[Rgb]> = sample.chunk_by(|a, b| a == b).collect();
        let with_background =
            |rest: Vec<Rgb>| Self::new(background.into_iter().chain(rest).collect());
        if runs.len() < COLORS {
            return with_background(runs.iter().map(|run| run[0]).collect());
        }
        let rough = quantize(runs.iter().map(|run| (run[0], run.len())).collect(), COLORS - 1);
        with_background(rough).refined(&runs, background)
    }

    fn new(mut colors: Vec<Rgb>) -> Self {
        let planes = [0, 1, 2].map(|i| colors.iter().map(|color| color[i].into()).collect());
        colors.insert(CLEAR.into(), colors[0]);
        Self { colors, planes, known: vec![None; 1 << MEMORY_BITS] }
    }

    /// Each entry moved to the mean of the colours that take it: a round of Lloyd's method.
    fn refined(self, runs: &[&[Rgb]], background: Option<Rgb>) -> Self {
        let mut sums = vec![([0; 3], 0); self.colors.len()];
        for run in runs {
            let (sum, count) = &mut sums[usize::from(self.search(run[0].map(f32::from)))];
            (0..3).for_each(|i| sum[i] += usize::from(run[0][i]) * run.len());
            *count += run.len();
        }
        let moved = |(&old, (sum, count)): (&Rgb, ([usize; 3], usize))| match count {
            1.. if Some(old) != background => sum.map(|sum| ((sum + count / 2) / count) as u8),
            _ => old,
        };
        Self::new(self.colors.iter().zip(sums).skip(1).map(moved).collect())
    }

    fn search(&self, color: [f32; 3]) -> u8 {
        let ([reds, greens, blues], weights) = (&self.planes, WEIGHTS.map(|weight| weight as f32));
        let off = |i: usize, level: f32| weights[i] * (level - color[i]) * (level - color[i]);
        // The distance and the entry make one number, so that the least can be found by vectors.
        let ranked = (1..).zip(reds).zip(greens).zip(blues).map(|(((entry, &r), &g), &b)| {
            (off(0, r) + off(1, g) + off(2, b)).to_bits() as i32 & !255 | entry
        });
        ranked.min().unwrap_or(1) as u8
    }

    /// Without `dither`, only the nearest entry is looked for.
    pub fn find(&mut self, color: Rgb, dither: bool) -> Match {
        let number = u32::from_le_bytes([color[0], color[1], color[2], 0]);
        let slot = (number.wrapping_mul(0x9e37_79b1) >> (32 - MEMORY_BITS)) as usize;
        if let Some((_, found)) = self.known[slot].filter(|known| known.0 == color) {
            return found;
        }
        let mut found = Match { nearest: self.search(color.map(f32::from)), ..Match::default() };
        let from = self.colors[usize::from(found.nearest)];
        let (miss, mut gain) = (between(from, color), 0.0);
        for reach in [1.0, 3.0, 8.0].into_iter().filter(|_| dither && from != color) {
            let other =
                self.search([0, 1, 2].map(|i| f32::from(color[i]) + reach * miss[i] as f32));
            let way = between(from, self.colors[usize::from(other)]);
            let share = (dot(miss, way) as f32 / dot(way, way).max(1) as f32).clamp(0.0, 1.0);
            // How much nearer the mixture is, less a little for its speckle.
            let better = share * (dot(miss, way) as f32 - 0.05 * dot(way, way) as f32);
            if better > gain {
                (gain, found.other, found.share) = (better, other, (share * 255.0) as u8);
            }
        }
        self.known[slot] = Some((color, found));
        found
    }

    /// The mean [`distance`] from these colours to their nearest entries.
    pub fn error(&mut self, sample: &[Rgb], dither: bool) -> f64 {
        let miss = |&color: &Rgb| {
            let nearest = self.find(color, dither).nearest;
            f64::from(distance(color, self.colors[usize::from(nearest)]))
        };
        sample.iter().map(miss).sum::<f64>() / sample.len().max(1) as f64
    }
}
