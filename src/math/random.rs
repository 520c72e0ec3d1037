use std::ops::Range;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::{Point, lerp};

/// A stream of random numbers that is the same for one seed and key, on every machine and in
/// every release.
///
/// ```
/// use flowfield::Random;
///
/// let mut random = Random::new(7, 0);
/// let radius = random.range(10.0..20.0);
/// assert!((10.0..20.0).contains(&radius));
/// assert_eq!(radius, Random::new(7, 0).range(10.0..20.0));
/// ```
#[derive(Debug, Clone)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    /// The stream for a seed and a key. Streams with different keys are independent.
    pub fn new(seed: u32, key: u64) -> Self {
        let mut state = [0; 32];
        let start = hash(seed.into(), key);
        for (word, bytes) in (0..).zip(state.chunks_exact_mut(8)) {
            bytes.copy_from_slice(&hash(start, word).to_le_bytes());
        }
        Self(Xoshiro256PlusPlus::from_seed(state))
    }

    /// A number from 0 up to but not including 1.
    pub fn unit(&mut self) -> f32 {
        unit((self.0.next_u64() >> 32) as u32)
    }

    /// A number spread evenly over a range.
    pub fn range(&mut self, range: Range<f32>) -> f32 {
        lerp(range.start, range.end, self.unit())
    }

    /// A whole number below `count`, or 0 if `count` is 0.
    pub fn index(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    /// An index into `weights`, each as likely as its weight. 0 if no weight is positive.
    pub fn weighted(&mut self, weights: &[f32]) -> usize {
        let target = self.unit() * weights.iter().map(|w| w.max(0.0)).sum::<f32>();
        let mut total = 0.0;
        let passes = |weight: &f32| {
            total += weight.max(0.0);
            total > target
        };
        weights.iter().position(passes).unwrap_or(0)
    }

    /// A number from the bell curve with mean 0 and standard deviation 1.
    pub fn gaussian(&mut self) -> f32 {
        // Box and Muller, 1958.
        let radius = (-2.0 * libm::logf(1.0 - self.unit())).sqrt();
        radius * Point::from_turns(self.unit()).x
    }

    /// A point anywhere between the origin and `size`.
    pub fn point(&mut self, size: Point) -> Point {
        Point::new(self.unit() * size.x, self.unit() * size.y)
    }
}

/// Scrambles two numbers into one, with the finaliser of SplitMix64.
#[inline(always)]
pub(crate) const fn hash(a: u64, b: u64) -> u64 {
    const fn mix(z: u64) -> u64 {
        let z = z.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }
    mix(mix(a) ^ b)
}

/// The top 24 of these bits as a number from 0 up to but not including 1.
#[inline(always)]
pub(crate) fn unit(bits: u32) -> f32 {
    (bits >> 8) as f32 / (1 << 24) as f32
}
