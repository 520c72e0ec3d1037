//! Stepping many agents at once, each with random numbers of its own.

use crate::flow::Context;
use crate::math::{Point, Random};
use crate::parallel::InParallel;

/// The agents that a thread takes at a time.
const JOB: usize = 1024;

/// Something with a place on the canvas, which a [`Grid`](crate::Grid) can take a deposit from. A
/// [`Point`] is one, and so is a pair of a point and anything else.
///
/// ```
/// use flowfield::prelude::*;
///
/// struct Ant {
///     at: Point,
///     load: f32,
/// }
///
/// impl Located for Ant {
///     fn place(&self) -> Point {
///         self.at
///     }
///     fn weight(&self) -> f32 {
///         self.load
///     }
/// }
///
/// let mut scent = Grid::new(&Context::new(0, [8, 8], 0), 1.0);
/// scent.deposit(&[Ant { at: Point::new(2.5, 3.5), load: 3.0 }], 2.0);
/// assert_eq!(scent.nearest([2.5, 3.5]), 6.0);
/// ```
pub trait Located: Sync {
    /// Where it is, in canvas units.
    fn place(&self) -> Point;

    /// What its deposit is multiplied by.
    #[inline]
    fn weight(&self) -> f32 {
        1.0
    }
}

impl Located for Point {
    #[inline]
    fn place(&self) -> Point {
        *self
    }
}

impl<T: Sync> Located for (Point, T) {
    #[inline]
    fn place(&self) -> Point {
        self.0
    }
}

impl Context {
    /// Calls `act` on every agent, in parallel. Each agent gets a random stream of its own, which
    /// follows from the seed, the step, its index and the number of calls before this one in the step.
    /// So the result is the same on any number of threads, provided that the calls come one after another.
    ///
    /// ```
    /// use flowfield::prelude::*;
    ///
    /// let cx = Context::new(7, [800, 600], 0);
    /// let mut walkers = vec![cx.center(); 1000];
    /// cx.each(&mut walkers, |at, random| *at += Point::from_turns(random.unit()));
    /// assert_ne!(walkers[0], walkers[1]);
    /// ```
    pub fn each<T: Send>(&self, agents: &mut [T], act: impl Fn(&mut T, &mut Random) + Sync) {
        let family = self.next_family();
        agents.chunks_mut(JOB).enumerate().in_parallel().for_each(|(job, agents)| {
            for (index, agent) in ((job * JOB) as u64..).zip(agents) {
                act(agent, &mut Random::member(family, index));
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const COUNT: usize = 20_000;

    fn draws(cx: &Context) -> Vec<[f32; 6]> {
        let mut agents = vec![[0.0; 6]; COUNT];
        cx.each(&mut agents, |agent, random| agent.fill_with(|| random.unit()));
        agents
    }

    /// Pairs of independent numbers fill a square evenly: Pearson's test, with 99 degrees of freedom.
    fn assert_independent(pairs: impl Iterator<Item = (f32, f32)>) {
        let mut counts = [0.0; 100];
        pairs.for_each(|(a, b)| counts[(a * 10.0) as usize * 10 + (b * 10.0) as usize] += 1.0);
        let mean = counts.iter().sum::<f32>() / 100.0;
        let misfit: f32 = counts.iter().map(|count| (count - mean) * (count - mean) / mean).sum();
        assert!((50.0..165.0).contains(&misfit), "{misfit}");
    }

    #[test]
    fn streams_are_independent_across_agents_draws_calls_steps_and_seeds() {
        let at = |seed, step| Context::new(seed, [9, 9], step);
        let cx = at(1, 5);
        let first = draws(&cx);
        assert_eq!(first, draws(&at(1, 5)));
        for other in [draws(&cx), draws(&at(1, 6)), draws(&at(2, 5)), first[1..].to_vec()] {
            assert_independent(first.iter().zip(other).map(|(a, b)| (a[0], b[0])));
        }
        for (i, j) in (0..6).flat_map(|i| (0..i).map(move |j| (i, j))) {
            assert_independent(first.iter().map(|agent| (agent[i], agent[j])));
        }
    }
}
