//! An order for a pen's lines that keeps its travel short.
//!
//! Line `n` has the ends `2n` and `2n + 1`. A route lists ends, each line's two side by side.

use std::collections::VecDeque;

use kurbo::Point;

use super::kd_tree::KdTree;
use super::toolpath::Toolpath;

/// The longest run of lines that is moved elsewhere in one go.
const RUN: usize = 3;
/// A gain of less than this, in millimetres, may only be rounding.
const SLIGHT: f64 = 1e-4;
/// The most ends that a change may turn round, which keeps the time in proportion to the lines.
const LONGEST_TURN: usize = 30_000;

/// The way from each line to the next, with the pen up.
pub(super) fn travel(toolpaths: &[Toolpath]) -> f64 {
    toolpaths.array_windows().map(|[a, b]| a.points[a.points.len() - 1].distance(b.points[0])).sum()
}

/// Orders and turns the lines: always on to the nearest end, and then with `polish` as short as any
/// small change can make it.
pub(super) fn arrange(toolpaths: &mut Vec<Toolpath>, polish: bool) {
    let ends =
        |toolpath: &Toolpath| [toolpath.points[0], toolpath.points[toolpath.points.len() - 1]];
    let ends: Vec<Point> = toolpaths.iter().flat_map(ends).collect();
    let mut route = nearest_first(&ends);
    if polish && toolpaths.len() > 1 {
        route = Tour::new(&ends, route).shortened();
    }
    let mut old: Vec<_> = toolpaths.drain(..).map(Some).collect();
    for &first in route.iter().step_by(2) {
        let mut toolpath = old[first / 2].take().expect("a route has each line once");
        if first % 2 == 1 {
            toolpath.points.reverse();
        }
        toolpaths.push(toolpath);
    }
}

/// From the corner of the page, always on to the nearest end.
fn nearest_first(ends: &[Point]) -> Vec<usize> {
    let (mut left, mut pen, mut route) = (KdTree::new(ends), Point::ZERO, Vec::new());
    while let Some(first) = left.nearest(pen) {
        for end in [first, first ^ 1] {
            left.remove(end);
            route.push(end);
        }
        pen = ends[first ^ 1];
    }
    route
}

/// A route closed into a ring by one more line, whose ends are at distance 0 from every point. So
/// where the route starts and stops can change as any other part can.
struct Tour<'a> {
    ends: &'a [Point],
    route: Vec<usize>,
    /// Each end's position in `route`.
    places: Vec<usize>,
}

impl<'a> Tour<'a> {
    fn new(ends: &'a [Point], mut route: Vec<usize>) -> Self {
        route.extend([ends.len(), ends.len() + 1]);
        let mut places = vec![0; route.len()];
        (0..).zip(&route).for_each(|(place, &end)| places[end] = place);
        Self { ends, route, places }
    }

    fn gap(&self, a: usize, b: usize) -> f64 {
        self.ends.get(a).zip(self.ends.get(b)).map_or(0.0, |(a, b)| (*a - *b).hypot2().sqrt())
    }

    /// Whether the pen lifts at an end, and does not land there.
    fn lifts(&self, end: usize) -> bool {
        self.places[end] % 2 == 1
    }

    /// The end on the other side of the hop from this one.
    fn partner(&self, end: usize) -> usize {
        let count = self.route.len();
        self.route[(self.places[end] + if self.lifts(end) { 1 } else { count - 1 }) % count]
    }

    /// The first place and the length of the shorter section whose reversal joins two ends that both
    /// lift or both land.
    fn section(&self, a: usize, b: usize) -> (usize, usize) {
        let (count, past) = (self.route.len(), usize::from(self.lifts(a)));
        let [from, to] = [a, b].map(|end| self.places[end] + past);
        let length = (to + count - from) % count;
        if 2 * length <= count { (from, length) } else { (to, count - length) }
    }

    /// Makes two ends that both lift, or both land, into partners, and their partners too.
    fn link(&mut self, a: usize, b: usize) {
        let ((first, length), count) = (self.section(a, b), self.route.len());
        for i in 0..length / 2 {
            let [here, there] = [first + i, first + length - 1 - i].map(|place| place % count);
            self.route.swap(here, there);
            (self.places[self.route[here]], self.places[self.route[there]]) = (here, there);
        }
    }

    /// Tries to give `a` the partner `c`: by turning what lies between (2-opt, Croes 1958), or by
    /// moving a few lines there (Or, 1976). It returns the ends whose hops have changed.
    fn try_partner(&mut self, a: usize, c: usize) -> Option<[usize; 6]> {
        let (b, d) = (self.partner(a), self.partner(c));
        let gain = self.gap(a, b) - self.gap(a, c) + self.gap(c, d);
        if c == a || c == b || self.places[a].abs_diff(self.places[c]) > LONGEST_TURN {
            return None;
        }
        if self.lifts(a) == self.lifts(c) && gain - self.gap(b, d) > SLIGHT {
            self.link(a, c);
            return Some([a, b, c, d, a, b]);
        }
        // The run goes from a to z, and after it comes y.
        let mut z = a ^ 1;
        for _ in 0..RUN {
            let y = self.partner(z);
            if [c, d].contains(&z) || y == b || y == a {
                break;
            }
            if gain + self.gap(z, y) - self.gap(z, d) - self.gap(b, y) > SLIGHT {
                let first = if self.lifts(c) == self.lifts(b) { c } else { d };
                self.link(b, first);
                self.link(b, y);
                if first == c {
                    self.link(c, a);
                }
                return Some([a, b, c, d, y, z]);
            }
            z = y ^ 1;
        }
        None
    }

    fn shortened(mut self) -> Vec<usize> {
        let (count, tree) = (self.ends.len(), KdTree::new(self.ends));
        // A change can open another far away, so all are looked at again until none helps.
        for _ in 0..4 {
            let (mut waiting, mut has_changed) = (VecDeque::from_iter(0..count), false);
            while let Some(a) = waiting.pop_front() {
                let reach = self.gap(a, self.partner(a));
                let changed = tree.find_near(self.ends[a], reach, |c| self.try_partner(a, c));
                let mut loose = [count, count + 1].into_iter().filter(|_| reach > 0.0);
                let changed = changed.or_else(|| loose.find_map(|c| self.try_partner(a, c)));
                has_changed |= changed.is_some();
                waiting.extend(changed.into_iter().flatten().filter(|&end| end < count));
            }
            if !has_changed {
                break;
            }
        }
        self.route.rotate_left((self.places[count] | 1) + 1);
        self.route.truncate(count);
        let from_home = |end: usize| self.ends[end].to_vec2().hypot2();
        if from_home(self.route[count - 1]) < from_home(self.route[0]) {
            self.route.reverse();
        }
        self.route
    }
}
