//! The signed distance from the outline of a shape, a tile at a time.
//!
//! The distance is to the nearest edge itself and not from a grid, so corners and small type stay
//! sharp in a print. Its sign is from the winding number.

use super::pixels::{ACROSS, BLOCKS, TileTarget};
use crate::canvas::raster::blit::unit;
use crate::canvas::raster::tile::TILE;
use crate::math::simd::*;
use crate::math::{Point, Shape};

/// The most edges that are kept. Of a shape with more, every so many points are left out.
const MAX_EDGES: usize = 100_000;
/// A scribble that would cross itself more often than this keeps its inner edges, which take too long
/// to remove.
const MAX_CROSSINGS: f32 = 50_000.0;
/// No coordinate is larger, in canvas units.
const FURTHEST: f32 = 1e6;
/// Edges are boxed in runs of this many, so that a tile passes over most of them quickly.
const RUN: usize = 16;

#[derive(Clone, Copy)]
struct Edge {
    from: Point,
    to: Point,
}

impl Edge {
    fn distance(&self, place: Point) -> f32 {
        place.distance(place.nearest_on(self.from, self.to))
    }
}

pub(super) struct WashOutline {
    edges: Vec<Edge>,
    /// The least and the greatest corner of each run of edges.
    boxes: Vec<[Point; 2]>,
    pub area: f32,
    pub perimeter: f32,
}

/// The corners of the box around some points.
fn around(points: impl Iterator<Item = Point>) -> [Point; 2] {
    let far = Point::new(FURTHEST, FURTHEST);
    points.fold([far, -far], |[least, most], Point { x, y }| {
        [Point::new(least.x.min(x), least.y.min(y)), Point::new(most.x.max(x), most.y.max(y))]
    })
}

fn edges_of(rings: &[Vec<Point>]) -> impl Iterator<Item = Edge> {
    let next = |ring: &[Point], index: usize| ring[(index + 1) % ring.len()];
    rings.iter().flat_map(move |ring| {
        (0..ring.len()).map(move |i| Edge { from: ring[i], to: next(ring, i) })
    })
}

impl WashOutline {
    pub fn new(shape: &Shape) -> Self {
        let tolerance = (4.0 * shape.tolerance()).max(shape.tolerance_for(MAX_EDGES / 2)).max(0.01);
        let mut rings = shape.lines(tolerance);
        let stride = rings.iter().map(Vec::len).sum::<usize>().div_ceil(MAX_EDGES).max(1);
        let near = |at: &Point| {
            Point::new(at.x.clamp(-FURTHEST, FURTHEST), at.y.clamp(-FURTHEST, FURTHEST))
        };
        rings.iter_mut().for_each(|ring| *ring = ring.iter().step_by(stride).map(near).collect());
        rings.retain(|ring| ring.len() > 2);

        // An edge inside the shape, as where two letters overlap, must get no rim.
        let [least, most] = around(rings.iter().flatten().copied());
        let (size, length) =
            (most - least, edges_of(&rings).map(|e| e.from.distance(e.to)).sum::<f32>());
        let count = edges_of(&rings).count() as f32;
        // Random lines of this length in this box cross about so often.
        if (length * length / (3.0 * size.x * size.y)).min(0.5 * count * count) < MAX_CROSSINGS {
            let polygons: Shape = rings.iter().map(|ring| Shape::polygon(ring)).collect();
            rings = polygons.untangle(tolerance, false).lines(tolerance);
        }

        let edges: Vec<Edge> =
            edges_of(&rings).filter(|edge| edge.from.distance(edge.to) > 1e-12).collect();
        let boxes =
            edges.chunks(RUN).map(|run| around(run.iter().flat_map(|edge| [edge.from, edge.to])));
        let swept =
            |edge: &Edge| f64::from((edge.from - least).perpendicular().dot(edge.to - edge.from));
        Self {
            boxes: boxes.collect(),
            area: 0.5 * edges.iter().map(swept).sum::<f64>().abs() as f32,
            perimeter: edges.iter().map(|edge| edge.from.distance(edge.to)).sum(),
            edges,
        }
    }

    /// The least and the greatest corner of the box around it.
    pub fn corners(&self) -> [Point; 2] {
        around(self.boxes.iter().flatten().copied())
    }

    /// The edges of the runs whose boxes meet this box.
    fn edges_in(&self, least: Point, most: Point) -> impl Iterator<Item = &Edge> {
        let meets = move |[from, to]: &[Point; 2]| {
            from.x <= most.x && from.y <= most.y && to.x >= least.x && to.y >= least.y
        };
        self.edges
            .chunks(RUN)
            .zip(&self.boxes)
            .filter(move |both| meets(both.1))
            .flat_map(|both| both.0)
    }
}

/// An outline on one tile.
pub(super) struct TileOutline {
    /// The winding number of each pixel, block by block.
    windings: Vec<[f32; 16]>,
    /// Of the edges that may be nearest to a pixel, sixteen at a time: the x and y of the start, the
    /// x and y of the way to the end, and 1 over the square of the length.
    near: Vec<[[f32; 16]; 5]>,
    /// Depths are cut off at this.
    range: f32,
}

impl TileOutline {
    pub fn new(outline: &WashOutline, range: f32, target: &TileTarget) -> Self {
        let (pitch, first) = (target.pitch, target.origin.map(|pixel| pixel as f32));
        let (least, size) =
            (Point::new(first[0] * pitch.x, first[1] * pitch.y), pitch * TILE as f32);

        let mut windings = vec![[0.0; 16]; BLOCKS];
        for Edge { from, to } in outline.edges_in(Point::new(f32::MIN, least.y), least + size) {
            let pixel = |place: f32, axis: usize| {
                let before = (place / [pitch.x, pitch.y][axis] - 0.5).ceil() - first[axis];
                (before as usize).min(TILE)
            };
            for row in pixel(from.y.min(to.y), 1)..pixel(from.y.max(to.y), 1) {
                let share = ((first[1] + row as f32 + 0.5) * pitch.y - from.y) / (to.y - from.y);
                let column = pixel(from.x + share.clamp(0.0, 1.0) * (to.x - from.x), 0);
                if column < TILE {
                    let block = &mut windings[row / 4 * ACROSS + column / 4];
                    block[column % 4 * 4 + row % 4] += (to.y - from.y).signum();
                }
            }
        }
        for blocks in windings.chunks_mut(ACROSS) {
            let mut sums = [0.0; 4];
            for column in blocks.as_flattened_mut().as_chunks_mut::<4>().0 {
                sums = std::array::from_fn(|row| sums[row] + column[row]);
                *column = sums;
            }
        }

        let (middle, slack, margin) =
            (least + size * 0.5, 0.5 * size.length(), Point::new(range, range));
        let mut edges: Vec<_> = outline
            .edges_in(least - margin, least + size + margin)
            .map(|edge| (edge.distance(middle), edge))
            .collect();
        let furthest = edges.iter().fold(range, |most, both| most.min(both.0 + slack)) + slack;
        edges.retain(|both| both.0 <= furthest);
        let near = edges.chunks(16).map(|edges| {
            // A lane with no edge has a point that is too far away to matter.
            let mut planes = [1e9, 1e9, 0.0, 0.0, 0.0].map(|value| [value; 16]);
            for (lane, &(_, &Edge { from, to })) in edges.iter().enumerate() {
                let way = to - from;
                let values = [from.x, from.y, way.x, way.y, 1.0 / way.dot(way)];
                planes.iter_mut().zip(values).for_each(|(plane, value)| plane[lane] = value);
            }
            planes
        });
        Self { windings, near: near.collect(), range }
    }

    /// How far inside the outline a block's pixels are, in canvas units. It is negative outside.
    #[inline(always)]
    pub fn depths<S: Simd>(&self, simd: S, index: usize, target: &TileTarget) -> Wide<S> {
        let [x, y] = target.places(simd, index);
        let middle =
            [Wide::splat(simd, 0.5 * (x[0] + x[15])), Wide::splat(simd, 0.5 * (y[0] + y[15]))];
        let (slack, mut squares) =
            (1.5 * target.pitch.length(), Wide::splat(simd, self.range * self.range));
        let mut nearest = squares;
        for edges in &self.near {
            nearest = nearest.at_most(square_distances(middle, load(simd, edges)));
        }
        // Only an edge that is about as near to the block's middle as any other can be nearest to one
        // of its pixels.
        let nearest =
            nearest.as_slice().iter().fold(f32::MAX, |a, &b| if b < a { b } else { a }).sqrt();
        let furthest = (nearest + slack).min(self.range) + slack;
        for edges in &self.near {
            let mut lanes = square_distances(middle, load(simd, edges))
                .simd_le(furthest * furthest)
                .to_bitmask();
            while lanes != 0 {
                let mut edge = [x; 5];
                for plane in 0..5 {
                    edge[plane] =
                        Wide::splat(simd, edges[plane][lanes.trailing_zeros() as usize % 16]);
                }
                squares = squares.at_most(square_distances([x, y], edge));
                lanes &= lanes - 1;
            }
        }
        squares.sqrt().copysign(Wide::load_array_ref(simd, &self.windings[index]).abs() - 0.5)
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, planes: &[[f32; 16]; 5]) -> [Wide<S>; 5] {
    let mut vectors = [Wide::splat(simd, 0.0); 5];
    for plane in 0..5 {
        vectors[plane] = Wide::load_array_ref(simd, &planes[plane]);
    }
    vectors
}

#[inline(always)]
fn square_distances<S: Simd>(
    [x, y]: [Wide<S>; 2],
    [from_x, from_y, way_x, way_y, inverse]: [Wide<S>; 5],
) -> Wide<S> {
    let (x, y) = (x - from_x, y - from_y);
    let share = unit((x * way_x + y * way_y) * inverse);
    let (x, y) = (x - way_x * share, y - way_y * share);
    x * x + y * y
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::canvas::raster::blit::PixelSpace;
    use crate::canvas::raster::tile::ROW;

    const RANGE: f32 = 9.0;

    /// The place and the depth of each pixel of 2 × 2 tiles, which are about 100 units across.
    fn depths(outline: &WashOutline) -> Vec<(Point, f32)> {
        let space = PixelSpace { zoom: Point::new(1.3, 1.2), ..PixelSpace::default() };
        let (mut pixels, mut all) = (vec![0.0; TILE * ROW], Vec::new());
        for origin in [[0, 0], [64, 0], [0, 64], [64, 64]] {
            let target = TileTarget::new(&space, origin, &mut pixels);
            let tile = TileOutline::new(outline, RANGE, &target);
            vectorized!(simd => for index in 0..BLOCKS {
                let ([x, y], depths) = (target.places(simd, index), tile.depths(simd, index, &target));
                all.extend((0..16).map(|lane| (Point::new(x[lane], y[lane]), depths[lane])));
            })
        }
        all
    }

    #[test]
    fn a_ring_that_leaves_the_picture_has_the_depths_of_its_formula() {
        let center = Point::new(35.0, 60.0);
        let ring = Shape::circle(center, 50.0).cut(&Shape::circle(center, 20.0));
        for (place, depth) in depths(&WashOutline::new(&ring)) {
            let exact = 15.0 - (place.distance(center) - 35.0).abs();
            assert!((depth - exact.clamp(-RANGE, RANGE)).abs() < 0.05, "{place:?}: {depth}");
        }
    }

    #[test]
    fn parts_that_overlap_have_no_edge_between_them() {
        let parts = [10.0, 40.0].map(|left| Shape::rect([left, 10.0], [50.0, 70.0]));
        let outline = WashOutline::new(&parts.into_iter().collect());
        assert!((outline.area - 5600.0).abs() < 0.1 && (outline.perimeter - 300.0).abs() < 0.1);
        let whole = depths(&WashOutline::new(&Shape::rect([10.0, 10.0], [80.0, 70.0])));
        for ((_, own), (_, other)) in depths(&outline).into_iter().zip(whole) {
            assert!((own - other).abs() < 1e-3);
        }
    }

    #[test]
    fn a_shape_of_any_size_has_finite_depths_and_few_enough_edges() {
        let mut random = crate::math::Random::new(1, 0);
        let scribble: Vec<_> = (0..1000).map(|_| random.point([100.0, 100.0])).collect();
        let discs = [1e-20, 1e-3, 1e5, 1e14].map(|radius| Shape::circle([0.0, 0.0], radius));
        let flat = Shape::polygon(&[[0.0, 5.0], [9.0, 5.0], [50.0, 5.0]].map(Point::from));
        for shape in discs.into_iter().chain([Shape::new(), flat, Shape::polygon(&scribble)]) {
            let outline = WashOutline::new(&shape);
            assert!(outline.edges.len() <= MAX_EDGES && outline.area.is_finite());
            assert!(depths(&outline).iter().all(|(_, depth)| depth.abs() <= RANGE));
        }
    }
}
