//! Points to search by distance, however unevenly they lie.

use std::ops::Range;

use kurbo::{Point, Rect};

/// Each run of `order` is a subtree, whose root is the point in its middle.
pub(super) struct KdTree<'a> {
    points: &'a [Point],
    /// The points' numbers.
    order: Vec<usize>,
    /// Each point's position in `order`.
    places: Vec<usize>,
    /// The subtrees, by their roots' positions in `order`.
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    bounds: Rect,
    /// How many of the subtree's points have not been removed, and whether its root is one.
    count: usize,
    has_root: bool,
}

/// Takes a point's number, its squared distance, and the search's limit, which it may lower.
type Visit<'a> = &'a mut dyn FnMut(usize, f64, &mut f64);

/// The place of a subtree's root, and the two subtrees under it.
fn split(run: Range<usize>) -> (usize, [Range<usize>; 2]) {
    let root = run.start.midpoint(run.end);
    (root, [run.start..root, root + 1..run.end])
}

impl<'a> KdTree<'a> {
    pub fn new(points: &'a [Point]) -> Self {
        let count = points.len();
        let (places, nodes) = (vec![0; count], vec![Node::default(); count]);
        let mut tree = Self { points, order: (0..count).collect(), places, nodes };
        tree.build(0..count);
        tree
    }

    fn build(&mut self, run: Range<usize>) {
        let (points, own) = (self.points, &mut self.order[run.clone()]);
        let Some(first) = own.first().map(|&first| points[first]) else { return };
        let bounds =
            own.iter().fold(Rect::from_points(first, first), |all, &i| all.union_pt(points[i]));
        let along =
            |i: usize| if bounds.width() > bounds.height() { points[i].x } else { points[i].y };
        let (root, halves) = split(run.clone());
        let compare = |a: &usize, b: &usize| along(*a).total_cmp(&along(*b)).then(a.cmp(b));
        own.select_nth_unstable_by(root - run.start, compare);
        self.places[self.order[root]] = root;
        self.nodes[root] = Node { bounds, count: run.len(), has_root: true };
        halves.into_iter().for_each(|half| self.build(half));
    }

    pub fn remove(&mut self, point: usize) {
        let (place, mut run) = (self.places[point], 0..self.order.len());
        self.nodes[place].has_root = false;
        loop {
            let (root, [before, after]) = split(run);
            self.nodes[root].count -= 1;
            if root == place {
                return;
            }
            run = if place < root { before } else { after };
        }
    }

    /// The square of the least distance at which a subtree may have a point.
    fn gap(&self, run: &Range<usize>, from: Point) -> f64 {
        let node =
            self.nodes.get(split(run.clone()).0).filter(|node| !run.is_empty() && node.count > 0);
        node.map_or(f64::INFINITY, |Node { bounds, .. }| {
            let nearest = (from.x.clamp(bounds.x0, bounds.x1), from.y.clamp(bounds.y0, bounds.y1));
            from.distance_squared(nearest.into())
        })
    }

    /// Visits the points whose squared distance is under `limit`.
    fn search(&self, run: Range<usize>, from: Point, limit: &mut f64, visit: Visit) {
        let (root, halves) = split(run);
        let [first, second] = halves.map(|half| (self.gap(&half, from), half));
        let (near, far) = if first.0 <= second.0 { (first, second) } else { (second, first) };
        if near.0 < *limit {
            self.search(near.1, from, limit, visit);
        }
        let distance = from.distance_squared(self.points[self.order[root]]);
        if self.nodes[root].has_root && distance < *limit {
            visit(self.order[root], distance, limit);
        }
        if far.0 < *limit {
            self.search(far.1, from, limit, visit);
        }
    }

    fn search_all(&self, from: Point, mut limit: f64, visit: Visit) {
        if !self.order.is_empty() {
            self.search(0..self.order.len(), from, &mut limit, visit);
        }
    }

    pub fn nearest(&self, from: Point) -> Option<usize> {
        let mut best = None;
        self.search_all(from, f64::INFINITY, &mut |point, distance, limit| {
            (best, *limit) = (Some(point), distance)
        });
        best
    }

    /// The first answer that a point nearer than `reach` gives. Nearer ones tend to be asked first.
    pub fn find_near<T>(
        &self,
        from: Point,
        reach: f64,
        mut ask: impl FnMut(usize) -> Option<T>,
    ) -> Option<T> {
        let mut answer = None;
        self.search_all(from, reach * reach, &mut |point, _, limit| {
            answer = ask(point);
            *limit = if answer.is_some() { 0.0 } else { *limit };
        });
        answer
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;

    #[test]
    fn it_finds_what_trying_every_point_does() {
        let mut random = Random::new(1, 0);
        let mut point = |i| {
            let [x, y] = [(); 2].map(|()| f64::from(random.unit()) * [100.0, 0.01, 0.0][i % 3]);
            Point::new(x, y)
        };
        let points: Vec<_> = (0..300).map(&mut point).collect();
        let (mut tree, mut left) = (KdTree::new(&points), Vec::from_iter(0..points.len()));
        while !left.is_empty() {
            let from = point(left.len());
            let distances = || left.iter().map(|&i| from.distance(points[i]));
            let mut near = 0;
            tree.find_near(from, 20.0, |_| {
                near += 1;
                None::<()>
            });
            assert_eq!(near, distances().filter(|&distance| distance < 20.0).count());
            let found = tree.nearest(from).unwrap();
            assert!(left.contains(&found));
            assert_eq!(from.distance(points[found]), distances().fold(f64::MAX, f64::min));
            tree.remove(found);
            left.retain(|&i| i != found);
        }
        assert_eq!(tree.nearest(Point::ZERO), None);
    }
}
