//! Thin loops that the line sends ahead through a mask, as a strawberry does. They carry it over to the parts
//! that lie apart, such as the letters of a word, and let all of the mask fill at once.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use flowfield::prelude::*;

use super::habitat::{Habitat, LIVABLE};
use super::line::Line;

/// The cost of a step to the next cell, and to a diagonal one.
const STEP_COSTS: [u32; 2] = [5, 7];
/// How many times as much a step costs outside the mask. So a runner crosses where the crossing is shortest.
const OUTSIDE: u32 = 16;
/// A place that costs this much to reach gets a runner. One step outside the mask is enough.
const FAR: u32 = OUTSIDE * STEP_COSTS[0];
/// The steps that a mask which keeps changing waits for its next plan.
const WAIT: u32 = 20;
/// The passes in which a plan is carried out.
const PASSES: f32 = 160.0;

#[derive(Clone, Default)]
pub struct Runners {
    /// The places that are yet to be reached, from the last to the next.
    route: Vec<Point>,
    places_per_pass: f32,
    is_outdated: bool,
    wait: u32,
}

impl Runners {
    /// Hears that the habitat has changed.
    pub fn outdate(&mut self) {
        self.is_outdated = true;
    }

    /// Runs on for a step of this many passes, while the line has fewer points than the limit.
    pub fn advance(&mut self, line: &mut Line, habitat: &Habitat, passes: f32, limit: usize) {
        self.wait = self.wait.saturating_sub(1);
        if self.is_outdated && self.wait == 0 && self.route.is_empty() && habitat.has_mask() {
            let route = plan(line, habitat);
            let places_per_pass = (route.len() as f32 / PASSES).max(2.0);
            *self = Self { route, places_per_pass, is_outdated: false, wait: WAIT };
        }
        let left = self.route.len().saturating_sub((passes * self.places_per_pass).ceil() as usize);
        for place in self.route.drain(left..).rev() {
            line.reach(place, habitat, limit);
        }
    }
}

/// The places of a tree that comes near to all of the mask, from the last to the first. Dijkstra's search spreads
/// from the line, and whenever it finds a place that is far, the path to that place counts as line too.
fn plan(line: &Line, habitat: &Habitat) -> Vec<Point> {
    let (lattice, least) = (habitat.lattice(), LIVABLE * habitat.gap);
    let toll = |at: Point| match habitat.clearance(at) {
        clearance if clearance >= least => Some(1),
        _ => (habitat.to_wall(at) >= least).then_some(OUTSIDE),
    };
    let tolls: Vec<_> = (0..lattice.len()).map(|cell| toll(lattice.place(cell))).collect();
    let (mut costs, mut came_from) = (vec![u32::MAX; lattice.len()], vec![0; lattice.len()]);
    let (mut queue, mut route) = (BinaryHeap::new(), Vec::new());
    for cell in line.points().into_iter().map(|at| lattice.cell(at)) {
        if std::mem::take(&mut costs[cell]) != 0 {
            queue.push(Reverse((0, cell)));
        }
    }
    while let Some(Reverse((cost, mut cell))) = queue.pop() {
        if cost > costs[cell] {
            continue;
        }
        if cost >= FAR && tolls[cell] == Some(1) {
            let first = route.len();
            while std::mem::take(&mut costs[cell]) != 0 {
                route.push(lattice.place(cell));
                queue.push(Reverse((0, cell)));
                cell = came_from[cell];
            }
            route[first..].reverse();
            continue;
        }
        let (column, row) = (cell % lattice.columns, cell / lattice.columns);
        for y in row.saturating_sub(1)..lattice.rows.min(row + 2) {
            for x in column.saturating_sub(1)..lattice.columns.min(column + 2) {
                let next = y * lattice.columns + x;
                let Some(toll) = tolls[next] else { continue };
                let total = cost + toll * STEP_COSTS[usize::from(x != column && y != row)];
                if total < costs[next] {
                    (costs[next], came_from[next]) = (total, cell);
                    queue.push(Reverse((total, next)));
                }
            }
        }
    }
    route.reverse();
    route
}
