//! Which faint lines a pen draws. A pen has only one strength, so it makes a tone by drawing fewer.

use std::collections::HashSet;

use super::occlusion::OPAQUE;
use super::placement::Placement;
use super::polyline;
use crate::canvas::{Figure, Form};
use crate::math::{hash, unit};

/// Faint lines are dropped at random, until the pen lays this many times their ink.
const BOLDEST: f64 = 3.0;
/// Faint lines are thinned again if their ink would come to more than this share of the paper that they
/// reach, which is counted in squares of this many nibs.
const BUSY: f64 = 0.7;
const SQUARE: f64 = 12.0;

/// True for this share of all numbers.
pub(super) fn is_picked(number: usize, share: f64) -> bool {
    f64::from(unit(hash(number as u64, 0) as u32)) < share
}

/// Whether to draw a line that has `share` of the ink that the pen would lay for it.
pub(super) fn is_drawn(number: usize, share: f64) -> bool {
    is_picked(number, BOLDEST * share)
}

/// The share of the translucent lines to keep, so that a pale area does not become a blot.
pub(super) fn share_kept(figures: &[Figure], placement: Placement, nib: f64) -> f64 {
    let (mut planned, mut reached, side) = (0.0, HashSet::new(), SQUARE * nib);
    for figure in figures {
        let Form::Line { spots, .. } = &figure.form else { continue };
        for [from, to] in spots.array_windows().filter(|[_, to]| to.coat.opacity < OPAQUE) {
            let [a, b] = [from, to].map(|spot| placement.place(spot.place));
            let onto_tile = placement.place(placement.wrap.point(from.place)) - a;
            let [a, b] = [a + onto_tile, b + onto_tile];
            let Some([enter, leave]) = polyline::inside(a, b, placement.area()) else { continue };
            let length = (leave - enter) * a.distance(b);
            let width = f64::from(to.width * to.coat.opacity) * placement.zoom;
            planned += length * (BOLDEST * width).min(nib);
            let steps = (length / side).ceil().min(1e4);
            let squares = (0..steps as u32)
                .map(|step| a.lerp(b, enter + (leave - enter) * f64::from(step) / steps));
            reached.extend(squares.map(|at| [at.x, at.y].map(|along| (along / side) as u32)));
        }
    }
    (BUSY * reached.len() as f64 * side * side / planned).min(1.0)
}
