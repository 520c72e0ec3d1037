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

    /// One of a family of streams that are quick to start, for a few numbers from each of very many.
    #[inline]
    pub(crate) fn member(family: u64, index: u64) -> Self {
        let first = mix(family.wrapping_add(index.wrapping_mul(GOLDEN)));
        let other = first.rotate_left(32).wrapping_mul(GOLDEN);
        // The state may not be all zeros, and the odd word lets the compiler see that it is not.
        let words = [first | 1, other.rotate_left(21), first.wrapping_mul(other), other];
        let mut state = [0; 32];
        for (word, bytes) in words.iter().zip(state.as_chunks_mut().0) {
            *bytes = word.to_le_bytes();
        }
        Self(Xoshiro256PlusPlus::from_seed(state))
    }

    /// A number from 0 up to but not including 1.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        unit((self.0.next_u64() >> 32) as u32)
    }

    /// A number spread evenly over a range.
    #[inline]
    pub fn range(&mut self, range: Range<f32>) -> f32 {
        lerp(range.start, range.end, self.unit())
    }

    /// A whole number below `count`, or 0 if `count` is 0.
    pub fn index(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    /// An index into `weights`, each as likely as its weight. 0 if no weight is positive.
    pub fn weighted(&mut self, weights: &[f32]) -> usize {
        self.by_weight(weights.iter().copied())
    }

    /// One of these, each as likely as the next.
    ///
    /// ```
    /// let mut random = flowfield::Random::new(7, 0);
    /// let sides = *random.pick(&[3, 4, 6]);
    /// let metal = *random.pick_weighted(&[("tin", 9.0), ("gold", 1.0), ("air", 0.0)]);
    /// assert!(12 % sides == 0 && metal != "air" && random.chance(1.0));
    /// ```
    ///
    /// # Panics
    ///
    /// If there are none.
    #[track_caller]
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        items.get(self.index(items.len())).expect("there is nothing to pick from")
    }

    /// One of these, each as likely as the weight beside it. The first if no weight is positive.
    ///
    /// # Panics
    ///
    /// If there are none.
    #[track_caller]
    pub fn pick_weighted<'a, T>(&mut self, items: &'a [(T, f32)]) -> &'a T {
        let index = self.by_weight(items.iter().map(|item| item.1));
        &items.get(index).expect("there is nothing to pick from").0
    }

    /// True with this probability: never at 0, and always at 1.
    #[inline]
    pub fn chance(&mut self, probability: f32) -> bool {
        self.unit() < probability
    }

    fn by_weight(&mut self, weights: impl Iterator<Item = f32> + Clone) -> usize {
        let mut weights = weights.map(|weight| weight.max(0.0));
        let target = self.unit() * weights.clone().sum::<f32>();
        let mut total = 0.0;
        let passes = |weight| {
            total += weight;
            total > target
        };
        weights.position(passes).unwrap_or(0)
    }

    /// A number from the bell curve with mean 0 and standard deviation 1.
    pub fn gaussian(&mut self) -> f32 {
        // Box and Muller, 1958.
        let radius = (-2.0 * libm::logf(1.0 - self.unit())).sqrt();
        radius * Point::from_turns(self.unit()).x
    }

    /// A point anywhere between the origin and `size`.
    pub fn point(&mut self, size: impl Into<Point>) -> Point {
        let size = size.into();
        Point::new(self.unit() * size.x, self.unit() * size.y)
    }
}

/// 2⁶⁴ divided by the golden ratio.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// The finaliser of SplitMix64.
#[inline(always)]
const fn mix(z: u64) -> u64 {
    let z = z.wrapping_add(GOLDEN);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// Scrambles two numbers into one.
#[inline(always)]
pub(crate) const fn hash(a: u64, b: u64) -> u64 {
    mix(mix(a) ^ b)
}

/// The top 24 of these bits as a number from 0 up to but not including 1.
#[inline(always)]
pub(crate) fn unit(bits: u32) -> f32 {
    (bits >> 8) as f32 / (1 << 24) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn picks_and_chances_come_as_often_as_they_should() {
        let share = |happens: fn(&mut Random) -> bool| {
            let mut random = Random::new(1, 0);
            (0..20_000).filter(|_| happens(&mut random)).count() as f32 / 20_000.0
        };
        const WEIGHTED: [(char, f32); 4] = [('a', -1.0), ('b', 3.0), ('c', f32::NAN), ('d', 1.0)];
        for (found, wanted) in [
            (share(|random| *random.pick(&[1, 2, 3, 4, 5]) == 5), 0.2),
            (share(|random| *random.pick_weighted(&WEIGHTED) == 'b'), 0.75),
            (share(|random| *random.pick_weighted(&WEIGHTED) == 'd'), 0.25),
            (share(|random| random.chance(0.1)), 0.1),
        ] {
            assert!((found - wanted).abs() < 0.01, "{found} for {wanted}");
        }
        assert_eq!(share(|random| random.chance(0.0) || !random.chance(1.0)), 0.0);
    }
}
