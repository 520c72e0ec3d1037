//! The region that scattered points cover. It is their Delaunay triangles, without those whose
//! circumcircle is large beside the spacing of the points around it: an alpha shape whose alpha
//! follows the density.

use super::nodes::Nodes;
use super::sample::Sample;

/// The radius, in spacings, of an empty circle that is a hole. Among a million points that fall at
/// random, the largest is about 2.3.
const GAP: f64 = 2.6;

/// Points that come within this many spacings of nearly all of a side of their box go right up to it.
const FRINGE: f64 = 2.0;
const NEARLY_ALL: f64 = 0.85;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Cover {
    /// No triangle is over it.
    Bare,
    /// The points around it have no vectors.
    Missing,
    Known,
}

pub(super) struct Coverage<'a> {
    samples: &'a [Sample],
    triangles: Vec<usize>,
    /// How far apart the points are around each.
    pub spacings: Vec<f32>,
}

impl<'a> Coverage<'a> {
    /// None if the points lie in one line.
    pub fn of(samples: &'a [Sample]) -> Option<Self> {
        let point = |&Sample { place: [x, y], .. }: &Sample| delaunator::Point { x, y };
        let points: Vec<_> = samples.iter().map(point).collect();
        let delaunator::Triangulation { triangles, halfedges, .. } =
            delaunator::triangulate(&points);
        // An inner edge has two halves, and an edge of the hull has one.
        let edges = (0..triangles.len()).filter(|&half| half < halfedges[half]);
        let ends = |half| [half, delaunator::next_halfedge(half)].map(|end| triangles[end] as u32);
        let spacings = spacings(samples, &edges.map(ends).collect::<Vec<_>>());
        (!triangles.is_empty()).then_some(Self { samples, triangles, spacings })
    }

    /// Which nodes of a grid it covers. `cell` is a cell's sides, and the first node is at the origin.
    pub fn nodes(&self, size: [usize; 2], cell: [f64; 2]) -> Nodes<bool> {
        /// A node on a triangle's side is inside it.
        const SLACK: f64 = 1e-6;
        let mut covered = Nodes::filled(size, Cover::Bare);
        for corners in self.triangles.as_chunks::<3>().0 {
            let places = corners.map(|corner| self.samples[corner].place);
            let spacing = corners.iter().map(|&corner| self.spacings[corner]).fold(0.0, f32::max);
            let [a, b, c] = places;
            let sides = distance(a, b) * distance(b, c) * distance(c, a);
            if sides >= 2.0 * cross(a, b, c).abs() * GAP * f64::from(spacing) {
                continue;
            }
            let [columns, rows] = [0, 1].map(|axis| {
                let [a, b, c] = places.map(|place| place[axis] / cell[axis]);
                let last = ((a.max(b).max(c) + SLACK) as usize).min(size[axis] - 1);
                (a.min(b).min(c) - SLACK).ceil() as usize..last + 1
            });
            let known = corners.map(|corner| f64::from(u8::from(self.samples[corner].is_known())));
            for [x, y] in rows.flat_map(|y| columns.clone().map(move |x| [x, y])) {
                let node = [x as f64 * cell[0], y as f64 * cell[1]];
                let shares =
                    [[b, c], [c, a], [a, b]].map(|[p, q]| cross(node, p, q) / cross(a, b, c));
                let weight: f64 =
                    shares.iter().zip(known).map(|(share, known)| share * known).sum();
                let cover = if weight >= 0.5 { Cover::Known } else { Cover::Missing };
                if cover > covered[[x, y]] && shares.iter().all(|&share| share >= -SLACK) {
                    covered[[x, y]] = cover;
                }
            }
        }
        let fringe = FRINGE * f64::from(self.spacing_at(0.5));
        for (axis, is_far) in [(1, false), (1, true), (0, false), (0, true)] {
            straighten(&mut covered, axis, is_far, (fringe / cell[axis]).ceil() as usize);
        }
        covered.map(|cover| cover == Cover::Known)
    }

    /// The spacing that this share of the points are closer than.
    pub fn spacing_at(&self, share: f32) -> f32 {
        let rank = (share * self.spacings.len() as f32) as usize;
        *self.spacings.clone().select_nth_unstable_by(rank, f32::total_cmp).1
    }
}

/// Covers the bare fringe along one side of the grid, if it is nearly all within `depth` nodes of the side.
fn straighten(covered: &mut Nodes<Cover>, axis: usize, is_far: bool, depth: usize) {
    let size = covered.size();
    let node = |along: usize, inward: usize| {
        let at = if is_far { size[axis] - 1 - inward } else { inward };
        if axis == 0 { [at, along] } else { [along, at] }
    };
    let first_covered = |along: usize, most: usize| {
        (0..most.min(size[axis])).find(|&inward| covered[node(along, inward)] != Cover::Bare)
    };
    let side = 0..size[1 - axis];
    let near = side.clone().filter_map(|along| first_covered(along, depth + 1)).count();
    if (near as f64) < NEARLY_ALL * side.len() as f64 {
        return;
    }
    let ends: Vec<_> =
        side.filter_map(|along| Some((along, first_covered(along, 2 * depth)?))).collect();
    for (along, end) in ends {
        (0..end).for_each(|inward| covered[node(along, inward)] = covered[node(along, end)]);
    }
}

/// Each point's third shortest edge, which even a point on the rim of a hole has among its neighbours,
/// evened out with those of the points that such short edges lead to.
fn spacings(samples: &[Sample], edges: &[[u32; 2]]) -> Vec<f32> {
    let measured = |ends: &[u32; 2]| {
        let [a, b] = ends.map(|end| end as usize);
        (a, b, distance(samples[a].place, samples[b].place) as f32)
    };
    let mut shortest = vec![[f32::MAX; 3]; samples.len()];
    for (a, b, length) in edges.iter().map(measured) {
        for end in [a, b] {
            let [first, second, third] = shortest[end];
            shortest[end] =
                [first.min(length), second.min(first.max(length)), third.min(second.max(length))];
        }
    }
    let last = |three: &[f32; 3]| three.iter().copied().rfind(|&length| length < f32::MAX);
    let own: Vec<_> = shortest.iter().map(|three| last(three).unwrap_or(0.0)).collect();
    (0..2).fold(own.clone(), |spacings, _| {
        let mut sums: Vec<_> = spacings.iter().map(|&spacing| (spacing, 1.0)).collect();
        for (a, b, length) in edges.iter().map(measured) {
            for [end, other] in [[a, b], [b, a]] {
                if length <= GAP as f32 * own[end].max(own[other]) {
                    sums[end] = (sums[end].0 + spacings[other], sums[end].1 + 1.0);
                }
            }
        }
        sums.into_iter().map(|(sum, count)| sum / count).collect()
    })
}

fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    ((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])).sqrt()
}

/// Twice the signed area of a triangle.
fn cross(a: [f64; 2], b: [f64; 2], c: [f64; 2]) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}
