//! One number for each of the water's cells, and the loop in which stencils run over them.
//!
//! A stencil runs over all but the first row as if they were one long row. What it
//! gives in the first and the last column means nothing, and is masked by weights that are zero there.

/// Numbers, row by row, and then a row of zeros for a stencil to find below the last.
#[derive(Clone, Default)]
pub(super) struct Plane {
    pub columns: usize,
    pub values: Vec<f32>,
}

impl Plane {
    pub fn zeros(columns: usize, rows: usize) -> Self {
        Self { columns, values: vec![0.0; columns * (rows + 1)] }
    }

    pub fn from_fn(columns: usize, rows: usize, value: &dyn Fn(usize, usize) -> f32) -> Self {
        let cells = (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y)));
        let values = cells.map(|(x, y)| value(x, y)).chain(std::iter::repeat_n(0.0, columns));
        Self { columns, values: values.collect() }
    }

    /// Zeros of the same size.
    pub fn blank(&self) -> Self {
        Self::zeros(self.columns, self.rows())
    }

    pub fn rows(&self) -> usize {
        self.values.len() / self.columns - 1
    }

    #[inline]
    pub fn get(&self, x: usize, y: usize) -> f32 {
        self.values[y * self.columns + x]
    }

    #[inline]
    pub fn row(&self, y: usize) -> &[f32] {
        &self.values[y * self.columns..][..self.columns]
    }

    /// For each cell of a stencil's run, its own number. The next four give a neighbour's.
    #[inline]
    pub fn own(&self) -> &[f32] {
        &self.values[self.columns..]
    }

    #[inline]
    pub fn left(&self) -> &[f32] {
        &self.values[self.columns - 1..]
    }

    #[inline]
    pub fn right(&self) -> &[f32] {
        &self.values[self.columns + 1..]
    }

    #[inline]
    pub fn above(&self) -> &[f32] {
        &self.values
    }

    #[inline]
    pub fn below(&self) -> &[f32] {
        &self.values[2 * self.columns..]
    }

    /// Runs a stencil, which gets a cell's old number and its inputs. The compiler vectorises the loop.
    #[inline(always)]
    pub fn update<const N: usize>(
        &mut self,
        mut inputs: [&[f32]; N],
        stencil: impl Fn(f32, [f32; N]) -> f32,
    ) {
        let count = self.values.len() - 2 * self.columns;
        let out = &mut self.values[self.columns..][..count];
        for input in &mut inputs {
            *input = &input[..count];
        }
        for i in 0..count {
            let mut given = [0.0; N];
            for k in 0..N {
                given[k] = inputs[k][i];
            }
            out[i] = stencil(out[i], given);
        }
    }

    /// The sum of the products. It is added up in sixteen lanes, whatever the SIMD level.
    pub fn dot(&self, other: &Self) -> f32 {
        let ((ours, our_rest), (theirs, their_rest)) =
            (self.values.as_chunks::<16>(), other.values.as_chunks::<16>());
        let mut sums = [0.0; 16];
        for (ours, theirs) in ours.iter().zip(theirs) {
            for lane in 0..16 {
                sums[lane] += ours[lane] * theirs[lane];
            }
        }
        sums.into_iter().chain(our_rest.iter().zip(their_rest).map(|(a, b)| a * b)).sum()
    }
}

/// A number within a limit either way, and 0 for NaN. It is rounded to about 1e-9, so that nothing
/// dies away into the denormal numbers, on which processors are slow.
#[inline(always)]
pub(super) fn tamed(value: f32, limit: f32) -> f32 {
    const GRAIN: f32 = 0.01;
    let held = if value.is_nan() { 0.0 } else { value };
    let held = if held > limit { limit } else { held };
    (if held < -limit { -limit } else { held }) + GRAIN - GRAIN
}

/// A buffer that means nothing between steps, so that a clone starts without it.
#[derive(Default)]
pub(super) struct Scratch<T>(pub T);

impl<T: Default> Clone for Scratch<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}
