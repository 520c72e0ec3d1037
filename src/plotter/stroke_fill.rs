//! A wide stroke as the passes that a nib fills it with: loops within loops, and a line down the middle.

use kurbo::{Point, Vec2};

use crate::canvas::Cap;

/// A stroke narrower than this many nibs is one line.
pub(super) const WIDE: f64 = 1.5;
/// No page has room for more loops than this.
const MAX_LOOPS: usize = 20_000;

/// A place for the pen, and the number of the stroke's point that it belongs to.
pub(super) type Pass = Vec<(Point, usize)>;

/// A point of a stroke.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub place: Point,
    pub width: f64,
    pub number: usize,
}

pub(super) fn length(nodes: &[Node]) -> f64 {
    nodes.array_windows().map(|[a, b]| a.place.distance(b.place)).sum()
}

/// The passes, `pitch` apart, for nodes of which no two in a row are in one place.
pub(super) fn passes(nodes: &[Node], cap: Cap, nib: f64, pitch: f64) -> Vec<Pass> {
    let mut nodes = nodes.to_vec();
    let is_flat = cap != Cap::Round && nodes.len() > 1;
    if is_flat && cap == Cap::Square {
        for [end, next] in [[0, 1], [nodes.len() - 1, nodes.len() - 2]] {
            let Node { place, width, .. } = nodes[end];
            nodes[end].place = place + (place - nodes[next].place).normalize() * width / 2.0;
        }
    }
    let length = length(&nodes);
    let mut passes: Vec<Pass> = Vec::new();
    let mut add = |pass: Pass| match passes.last_mut() {
        // Stepping across to the next loop makes a spiral of them, and saves lifting the pen.
        Some(last) if last[last.len() - 1].0.distance(pass[0].0) < 1.6 * nib => last.extend(pass),
        _ => passes.push(pass),
    };
    // How far the middle of a loop is from the stroke's edge.
    let depths = (0..MAX_LOOPS).map(|round| nib / 2.0 + round as f64 * pitch);
    let (mut depth, mut is_filled) = (nib / 2.0, false);
    for (round, here) in depths.enumerate() {
        let least = if round == 0 { (WIDE - 1.0) / 2.0 * nib } else { 0.02 * nib };
        let trimmed = trim(&nodes, if is_flat { here.min(0.499 * length) } else { 0.0 });
        let has_room = |node: &Node| node.width / 2.0 - here > least;
        if !nodes.iter().any(has_room) || is_flat && round > 0 && here > (length + pitch) / 2.0 {
            break;
        }
        depth = here;
        is_filled = trimmed.iter().all(|node| has_room(node) && node.width - 2.0 * here <= pitch);
        let mut first = 0;
        for run in trimmed.chunk_by(|a, b| has_room(a) == has_room(b)) {
            let flat = [is_flat && first == 0, is_flat && first + run.len() == trimmed.len()];
            first += run.len();
            if has_room(&run[0]) {
                add(around(run, here, flat, nib));
            }
        }
    }
    if !is_filled {
        let is_wide = nodes.iter().all(|node| node.width > WIDE * nib);
        let middle = trim(&nodes, if is_flat && is_wide { depth.min(0.499 * length) } else { 0.0 });
        match middle[..] {
            // The least circle that is longer than the nib.
            [only] => add(around(&[Node { width: 0.4 * nib, ..only }], 0.0, [false; 2], nib)),
            _ => add(middle.iter().map(|node| (node.place, node.number)).collect()),
        }
    }
    passes
}

/// A stroke with `length` taken off each end. `length` must be less than half of the whole.
fn trim(nodes: &[Node], length: f64) -> Vec<Node> {
    let mut nodes = nodes.to_vec();
    for _ in 0..if length > 0.0 { 2 } else { 0 } {
        let mut left = length;
        while let Some(&[before, end]) = nodes.last_chunk() {
            let (side, last) = (before.place.distance(end.place), nodes.len() - 1);
            if side > left + 1e-6 {
                nodes[last].place = end.place.lerp(before.place, left / side);
                nodes[last].width += (before.width - end.width) * left / side;
                break;
            }
            left -= side;
            nodes.pop();
        }
        nodes.reverse();
    }
    nodes
}

/// A loop that runs `depth` inside a stroke's edge: out along one side, and back along the other.
fn around(nodes: &[Node], depth: f64, flat: [bool; 2], nib: f64) -> Pass {
    let mut pass = Pass::new();
    let back: Vec<Node> = nodes.iter().rev().copied().collect();
    for (nodes, is_flat, lone) in [(nodes, flat[1], 1.0), (&back[..], flat[0], -1.0)] {
        let aside =
            |i: usize| Some((nodes.get(i + 1)?.place - nodes[i].place).normalize().turn_90());
        let mut before = aside(0).unwrap_or(Vec2::new(0.0, lone));
        for (i, node) in nodes.iter().enumerate() {
            let (radius, after) = (node.width / 2.0 - depth, aside(i));
            let mut put = |way: Vec2| pass.push((node.place + way * radius, node.number));
            match after {
                Some(after) if before.dot(after) > 0.99 => {
                    put((before + after) / (1.0 + before.dot(after)))
                }
                Some(after) if before.cross(after) < 0.0 => {
                    arc(before, after, radius / nib, &mut put)
                }
                // On the inside of a corner the two sides cross, but stay within the stroke.
                Some(after) => [before, after].into_iter().for_each(put),
                None if is_flat => put(before),
                None => {
                    arc(before, -before.turn_90(), radius / nib, &mut put);
                    arc(-before.turn_90(), -before, radius / nib, &mut put);
                }
            }
            before = after.unwrap_or(before);
        }
    }
    pass.push(pass[0]);
    pass
}

/// The directions from one to another, close enough for a circle of this many nibs to look round.
fn arc(from: Vec2, to: Vec2, radius: f64, put: &mut dyn FnMut(Vec2)) {
    // Square to the chord, which unlike their sum also serves for opposite directions.
    let middle = (to - from).turn_90().normalize();
    if radius.clamp(1.0, 1e4) * (1.0 - middle.dot(from)) > 0.04 {
        arc(from, middle, radius, put);
        arc(middle, to, radius, put);
    } else {
        put(from);
        put(to);
    }
}
