use crate::math::Point3;
use crate::noise::{Drift, Noise};
use crate::parallel::InParallel;

/// The points whose noise is sampled together.
const BATCH: usize = 32;
/// The most steps of one line.
const MAX_STEPS: usize = 1 << 16;
/// Where in the noise each of the three potentials lies, in cells: far enough apart to be unrelated.
const POTENTIALS: [[f32; 3]; 3] = [[0.31, 0.57, 0.19], [11.73, -7.21, 5.43], [-9.37, 6.83, -12.61]];

/// A flow in space with no sinks or sources: the curl of three noises.
///
/// After Bridson, Hourihan and Nordenstam, "Curl-Noise for Procedural Fluid Flow" (2007).
/// Vectors have a length of about 1 on average. One or two octaves give the smoothest lines.
///
/// ```
/// use flowfield::{Curl3, Noise, Point3};
///
/// let curl = Curl3::new(Noise::new(7).octaves(2)).scale(1.5);
/// let line = curl.trace([0.1, 0.0, 0.2], 70);
/// assert_eq!((line.len(), line[0]), (71, Point3::new(0.1, 0.0, 0.2)));
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Curl3 {
    noise: Noise,
    scale: f32,
    step: f32,
}

impl Curl3 {
    /// The curl of this noise, at scale 1 and with steps of 0.015.
    pub fn new(noise: Noise) -> Self {
        Self { noise, scale: 1.0, step: 0.015 }
    }

    /// Sets the noise cells to a unit of space. Smaller values give wider eddies.
    pub fn scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Sets how far a step of a line goes where the flow has length 1. Below 0, lines run upstream.
    pub fn step(self, length: f32) -> Self {
        Self { step: length, ..self }
    }

    /// Lets the field change over time. In a loop it returns to where it began.
    pub fn drift(self, drift: Drift) -> Self {
        Self { noise: self.noise.drift(drift), ..self }
    }

    /// The flow at a point.
    pub fn at(&self, point: impl Into<Point3>) -> Point3 {
        self.flows(&[point.into()])[0]
    }

    /// The streamline from a root: the root, and a point for each step, of which there are at most
    /// 65,536. For many roots, [`trace_all`](Self::trace_all) is several times faster.
    pub fn trace(&self, root: impl Into<Point3>, steps: usize) -> Vec<Point3> {
        self.trace_batch(&[root.into()], steps, &|_, flow| flow).swap_remove(0)
    }

    /// The line that [`trace`](Self::trace) gives for each root, worked out in parallel.
    pub fn trace_all(&self, roots: &[Point3], steps: usize) -> Vec<Vec<Point3>> {
        self.trace_steered(roots, steps, |_, flow| flow)
    }

    /// As [`trace_all`](Self::trace_all), but the lines follow what `steer` makes of a point and the flow there.
    ///
    /// ```
    /// # use flowfield::prelude::*;
    /// # fn lines(curl: &Curl3, roots: &[Point3]) {
    /// let outward = curl.trace_steered(roots, 70, |at, flow| flow + at.normalize());
    /// # }
    /// ```
    pub fn trace_steered(
        &self,
        roots: &[Point3],
        steps: usize,
        steer: impl Fn(Point3, Point3) -> Point3 + Sync,
    ) -> Vec<Vec<Point3>> {
        self.trace_batches(roots, steps, &steer)
    }

    fn trace_batches(&self, roots: &[Point3], steps: usize, steer: &Steer) -> Vec<Vec<Point3>> {
        let trace = |roots| self.trace_batch(roots, steps, steer);
        roots.chunks(BATCH).in_parallel().map(trace).into_iter().flatten().collect()
    }

    /// The two-step method of Adams and Bashforth, which is of second order and samples once a step.
    fn trace_batch(&self, roots: &[Point3], steps: usize, steer: &Steer) -> Vec<Vec<Point3>> {
        let steps = steps.min(MAX_STEPS);
        let mut lines: Vec<_> = roots.iter().map(|&root| vec![root; steps + 1]).collect();
        let (mut tips, mut earlier) = (roots.to_vec(), [None; BATCH]);
        for step in 0..steps {
            let flows = self.flows(&tips);
            for (i, (tip, line)) in tips.iter_mut().zip(&mut lines).enumerate() {
                let flow = steer(*tip, flows[i]);
                let before = earlier[i].replace(flow).unwrap_or(flow);
                *tip += (flow * 1.5 - before * 0.5) * self.step;
                line[step + 1] = *tip;
            }
        }
        lines
    }

    /// The flow at up to [`BATCH`] points, by central differences.
    fn flows(&self, points: &[Point3]) -> [Point3; BATCH] {
        let (len, reach) = (points.len(), self.noise.gradient_step());
        let [mut xs, mut ys, mut zs, mut values] = [[0.0; 12 * BATCH]; 4];
        // A potential is sampled on both sides along each of the two axes that are not its own.
        for sample in 0..12 {
            let (potential, axis) = (sample / 4, (sample / 4 + 1 + sample / 2 % 2) % 3);
            let mut shift = POTENTIALS[potential];
            shift[axis] += [reach, -reach][sample % 2];
            for (i, &point) in (sample * len..).zip(points) {
                [xs[i], ys[i], zs[i]] = (point * self.scale + shift.into()).into();
            }
        }
        let count = 12 * len;
        self.noise.fill([&xs[..count], &ys[..count], &zs[..count]], &mut values[..count]);
        // The curl has six slopes in it, where a gradient in a plane has two.
        let gain = 0.5 / (reach * self.noise.steepness() * 3f32.sqrt());
        let mut flows = [Point3::ZERO; BATCH];
        for (i, flow) in flows[..len].iter_mut().enumerate() {
            let rise = |pair: usize| values[2 * pair * len + i] - values[(2 * pair + 1) * len + i];
            *flow = Point3::new(rise(5) - rise(2), rise(1) - rise(4), rise(3) - rise(0)) * gain;
        }
        flows
    }
}

type Steer<'a> = dyn Fn(Point3, Point3) -> Point3 + Sync + 'a;
