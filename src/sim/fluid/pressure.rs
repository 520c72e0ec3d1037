//! The pressure that keeps the water from being squeezed.
//!
//! Conjugate gradients with a multigrid cycle as the preconditioner, after McAdams, Sifakis and Teran, "A
//! Parallel Multigrid Poisson Solver for Fluids Simulation on Large Grids" (2010). Multigrid alone can diverge
//! among walls that are thinner than its coarse cells.

use super::multigrid::{Buffers, Level, cycle};
use super::plane::{Plane, Scratch, tamed};

/// The cycles in a step. What they leave is solved for in the next step.
const CYCLES: usize = 3;
/// The share of the last step's pressure from which a step starts. In a closed pocket any constant
/// could be added to the pressure, and with all of it kept, that constant would wander.
const KEPT: f32 = 0.99;
const MAX_PRESSURE: f32 = 1e5;
/// An error of less energy than this is all rounding.
const SOLVED: f32 = 1e-12;

#[derive(Clone)]
pub(super) struct Pressure {
    values: Plane,
    work: Scratch<Option<Work>>,
}

struct Work {
    buffers: Vec<Buffers>,
    direction: Plane,
    outflow: Plane,
}

impl Pressure {
    pub fn new(columns: usize, rows: usize) -> Self {
        Self { values: Plane::zeros(columns, rows), work: Scratch::default() }
    }

    /// Solves for the pressure whose gradient is to be taken from these speeds.
    pub fn solve(&mut self, levels: &[Level], speeds: &[Plane; 2]) -> &Plane {
        let (pressure, finest) = (&mut self.values, &levels[0]);
        let Work { buffers, direction, outflow } = self.work.0.get_or_insert_with(|| Work {
            buffers: levels.iter().map(Buffers::new).collect(),
            direction: pressure.blank(),
            outflow: pressure.blank(),
        });
        pressure.update([], |old, []| tamed(old * KEPT, MAX_PRESSURE));
        finest.inflow(speeds, &mut buffers[0].wanted);
        finest.outflow(pressure, outflow);
        buffers[0].wanted.update([outflow.own()], |wanted, [reached]| wanted - reached);
        let mut last_energy = None;
        for _ in 0..CYCLES {
            cycle(levels, buffers);
            let Buffers { wanted, solution, .. } = &mut buffers[0];
            let energy = wanted.dot(solution);
            match last_energy.replace(energy) {
                None => direction.values.copy_from_slice(&solution.values),
                Some(last) => {
                    let kept = energy / last;
                    direction.update([solution.own()], |old, [new]| new + old * kept);
                }
            }
            finest.outflow(direction, outflow);
            let curvature = direction.dot(outflow);
            if !(energy > SOLVED && curvature > SOLVED) {
                break;
            }
            let length = energy / curvature;
            pressure.update([direction.own()], |old, [way]| old + way * length);
            wanted.update([outflow.own()], |old, [reached]| old - reached * length);
        }
        pressure
    }
}
