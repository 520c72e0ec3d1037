//! Joining the lines that leave a tile to those that come in at the opposite edge.

use std::collections::BTreeMap;

use crate::math::Point;

/// Each line must be closed, or start and end exactly on the edges of a tile of this size.
pub(super) fn stitch(lines: Vec<Vec<Point>>, size: Point) -> Vec<Vec<Point>> {
    let key = |point: Point| [point.x % size.x, point.y % size.y].map(f32::to_bits);
    let (mut whole, mut open) = (Vec::new(), BTreeMap::new());
    for line in lines {
        if line.first() == line.last() {
            whole.push(line);
        } else {
            whole.extend(open.insert(key(line[0]), line));
        }
    }
    while let Some((start, mut line)) = open.pop_first() {
        let (mut end, mut shift, middle) = (line[line.len() - 1], Point::ZERO, line.len() / 2);
        while let Some(next) = open.remove(&key(end)) {
            shift += end - next[0];
            line.extend(next[1..].iter().map(|&point| point + shift));
            end = next[next.len() - 1];
        }
        // The two ends of a line that winds round the tile overlap, and a row of those would show.
        if key(end) == start {
            shift += end - line[0];
            let head: Vec<_> = line[1..=middle].iter().map(|&point| point + shift).collect();
            line.splice(..middle, []);
            line.extend(head);
        }
        whole.push(line);
    }
    whole
}
