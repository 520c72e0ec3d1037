//! The lowest point of a quadratic in a few unknowns, each from 0 to 1, by the active set method
//! (Nocedal and Wright, Numerical Optimization, section 16.5).

use crate::piece::MAX_INKS;

pub(super) type Vector = [f64; MAX_INKS];

/// Half of `x·matrix·x`, less `target·x`, in the first `count` unknowns. The matrix is positive definite.
pub(super) struct Quadratic {
    pub matrix: [Vector; MAX_INKS],
    pub target: Vector,
    pub count: usize,
}

impl Quadratic {
    /// Searches from `x`, which must be within the bounds.
    pub fn minimum(&self, mut x: Vector) -> Vector {
        let mut is_free = x.map(|value| 0.0 < value && value < 1.0);
        // Rounding could otherwise free and bind one unknown for ever.
        for _ in 0..6 * self.count {
            let step = self.step(&x, &is_free);
            let room = |i: usize| (f64::from(step[i] > 0.0) - x[i]) / step[i];
            let moving = (0..self.count).filter(|&i| step[i] != 0.0);
            let blocked =
                moving.filter(|&i| room(i) < 1.0).min_by(|&a, &b| room(a).total_cmp(&room(b)));
            let share = blocked.map_or(1.0, room);
            (0..self.count).for_each(|i| x[i] = (x[i] + share * step[i]).clamp(0.0, 1.0));
            if let Some(i) = blocked {
                (x[i], is_free[i]) = (f64::from(step[i] > 0.0), false);
                continue;
            }
            let inward = |i: usize| self.descent(&x, i) * (1.0 - 2.0 * x[i]);
            let pulled = (0..self.count).filter(|&i| !is_free[i] && inward(i) > 1e-12);
            match pulled.max_by(|&a, &b| inward(a).total_cmp(&inward(b))) {
                Some(i) => is_free[i] = true,
                None => break,
            }
        }
        x
    }

    /// How fast it falls as one unknown grows.
    fn descent(&self, x: &Vector, i: usize) -> f64 {
        self.target[i] - (0..self.count).map(|j| self.matrix[i][j] * x[j]).sum::<f64>()
    }

    /// From `x` to the lowest point that the free unknowns can reach, by Gauss–Jordan elimination.
    fn step(&self, x: &Vector, is_free: &[bool; MAX_INKS]) -> Vector {
        let free = || (0..self.count).filter(|&i| is_free[i]);
        let (mut matrix, mut step) = (self.matrix, [0.0; MAX_INKS]);
        free().for_each(|i| step[i] = self.descent(x, i));
        for pivot in free() {
            for row in free().filter(|&row| row != pivot) {
                let factor = matrix[row][pivot] / matrix[pivot][pivot];
                free().for_each(|column| matrix[row][column] -= factor * matrix[pivot][column]);
                step[row] -= factor * step[pivot];
            }
        }
        free().for_each(|i| step[i] /= matrix[i][i]);
        step
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn no_point_of_a_grid_is_lower() {
        let mut random = Random::new(5, 0);
        for _ in 0..100 {
            let mut signed = || f64::from(random.unit()) * 2.0 - 1.0;
            let columns = [(); 3].map(|()| [signed(), signed()]);
            let mut problem =
                Quadratic { matrix: Default::default(), target: Default::default(), count: 3 };
            for (i, a) in columns.iter().enumerate() {
                for (j, b) in columns.iter().enumerate() {
                    problem.matrix[i][j] = a[0] * b[0] + a[1] * b[1] + 1e-6 * f64::from(i == j);
                }
                problem.target[i] = signed();
            }
            let height = |x: &Vector| -> f64 {
                (0..3).map(|i| -0.5 * x[i] * (problem.descent(x, i) + problem.target[i])).sum()
            };
            let lowest = height(&problem.minimum([0.0; MAX_INKS]));
            for cell in 0..1331 {
                let mut x = [0.0; MAX_INKS];
                x[..3].copy_from_slice(
                    &[cell % 11, cell / 11 % 11, cell / 121].map(|i| f64::from(i) / 10.0),
                );
                assert!(lowest <= height(&x) + 1e-9, "{x:?}");
            }
        }
    }
}
