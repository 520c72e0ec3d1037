//! Poisson's equation on a grid whose links each have their own conductance, by conjugate gradients with a
//! modified incomplete Cholesky factor. After Bridson, "Fluid Simulation for Computer Graphics" (2008).

/// The share of the first residual at which the solution is good enough, and the most iterations.
const TOLERANCE: f64 = 1e-3;
const MAX_ITERATIONS: usize = 400;

/// The nodes on the border are held at 0.
pub(super) struct Poisson {
    columns: usize,
    /// The conductance from each node to the next in its row, and to the next in its column.
    right: Vec<f64>,
    down: Vec<f64>,
    diagonal: Vec<f64>,
    /// One over the factor's diagonal. It is 0 where a node is held, or has no links.
    factor: Vec<f64>,
}

impl Poisson {
    pub fn new(columns: usize, right: Vec<f64>, down: Vec<f64>) -> Self {
        let [mut diagonal, mut factor] = [(); 2].map(|()| vec![0.0; right.len()]);
        let is_inner = |node: &usize| !node.is_multiple_of(columns) && node % columns < columns - 1;
        for node in (columns..right.len() - columns).filter(is_inner) {
            let (left, up) = (node - 1, node - columns);
            // The small excess pins a region that is closed off from the border.
            diagonal[node] = (right[left] + right[node] + down[up] + down[node]) * (1.0 + 1e-7);
            let lost = |link: f64, other: f64, factor: f64| link * (link + 0.95 * other) * factor;
            let left_over = diagonal[node]
                - lost(right[left], down[left], factor[left])
                - lost(down[up], right[up], factor[up]);
            let pivot = if left_over < 0.25 * diagonal[node] { diagonal[node] } else { left_over };
            factor[node] = if pivot > 0.0 { 1.0 / pivot } else { 0.0 };
        }
        Self { columns, right, down, diagonal, factor }
    }

    /// The potential at which as much flows out of each node as `sources` puts in.
    pub fn solve(&self, sources: &[f64]) -> Vec<f64> {
        let free = |(source, factor): (&f64, &f64)| if *factor > 0.0 { *source } else { 0.0 };
        let mut residual: Vec<_> = sources.iter().zip(&self.factor).map(free).collect();
        let [mut solution, mut search, mut other] = [(); 3].map(|()| vec![0.0; sources.len()]);
        self.precondition(&residual, &mut search);
        let mut size = dot(&residual, &search);
        let enough = size * TOLERANCE * TOLERANCE;
        for _ in 0..MAX_ITERATIONS {
            if size <= enough {
                break;
            }
            self.outflow(&search, &mut other);
            let length = size / dot(&search, &other);
            solution.iter_mut().zip(&search).for_each(|(own, by)| *own += length * by);
            residual.iter_mut().zip(&other).for_each(|(own, by)| *own -= length * by);
            self.precondition(&residual, &mut other);
            let before = std::mem::replace(&mut size, dot(&residual, &other));
            search.iter_mut().zip(&other).for_each(|(own, new)| *own = new + size / before * *own);
        }
        solution
    }

    /// Where each row starts, but for the first and the last.
    fn inner_rows(&self) -> impl DoubleEndedIterator<Item = usize> + use<> {
        (self.columns..self.right.len() - self.columns).step_by(self.columns)
    }

    fn outflow(&self, potential: &[f64], out: &mut [f64]) {
        let (columns, count) = (self.columns, out.len() - 2 * self.columns);
        let [up, left, own, right, down] = [0, columns - 1, columns, columns + 1, 2 * columns]
            .map(|from| &potential[from..][..count]);
        let [to_up, to_down] = [0, columns].map(|from| &self.down[from..][..count]);
        let [to_left, to_right] = [columns - 1, columns].map(|from| &self.right[from..][..count]);
        let diagonal = &self.diagonal[columns..][..count];
        for (i, out) in out[columns..][..count].iter_mut().enumerate() {
            let across = to_left[i] * left[i] + to_right[i] * right[i];
            let flow = diagonal[i] * own[i] - across - (to_up[i] * up[i] + to_down[i] * down[i]);
            *out = if diagonal[i] > 0.0 { flow } else { 0.0 };
        }
    }

    /// Each node waits for its neighbour in the row, so that is kept to one product and one sum.
    fn precondition(&self, residual: &[f64], out: &mut [f64]) {
        let columns = self.columns;
        for start in self.inner_rows() {
            let (above, row) = out[start - columns..start + columns].split_at_mut(columns);
            let [residual, factor, to_left, to_up] = [
                &residual[start..],
                &self.factor[start..],
                &self.right[start - 1..],
                &self.down[start - columns..],
            ]
            .map(|own| &own[..columns]);
            let mut last = 0.0;
            for i in 0..columns {
                last =
                    (residual[i] + to_up[i] * above[i]) * factor[i] + to_left[i] * factor[i] * last;
                row[i] = last;
            }
        }
        for start in self.inner_rows().rev() {
            let (row, below) = out[start..start + 2 * columns].split_at_mut(columns);
            let [factor, to_right, to_down] =
                [&self.factor, &self.right, &self.down].map(|own| &own[start..][..columns]);
            let mut last = 0.0;
            for i in (0..columns).rev() {
                last = row[i] + to_down[i] * below[i] * factor[i] + to_right[i] * factor[i] * last;
                row[i] = last;
            }
        }
    }
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}
