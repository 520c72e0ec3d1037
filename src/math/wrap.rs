//! The geometry of a canvas whose opposite edges are joined.

use super::{Point, Transform};

/// The size of a tile, past whose edges everything goes on at the opposite side. The default is a
/// plane with no such edges, on which every method leaves its argument as it is.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Wrap(Option<Point>);

impl Wrap {
    pub fn new(size: Point, is_tile: bool) -> Self {
        Self(is_tile.then_some(size))
    }

    /// The tile's width and height, if there is a tile.
    #[inline]
    pub fn tile(self) -> Option<Point> {
        self.0
    }

    /// The same place on the tile that starts at the origin.
    #[inline]
    pub fn point(self, point: Point) -> Point {
        let Some(size) = self.0 else { return point };
        let along = |at: f32, side: f32| (at - (at / side).floor() * side).clamp(0.0, side);
        Point::new(along(point.x, size.x), along(point.y, size.y))
    }

    /// The shortest move that ends at the same place of a tile as this move does.
    #[inline]
    pub fn shortest(self, offset: Point) -> Point {
        let Some(size) = self.0 else { return offset };
        let along = |by: f32, side: f32| by - (by / side + 0.5).floor() * side;
        Point::new(along(offset.x, size.x), along(offset.y, size.y))
    }

    #[inline]
    pub fn distance(self, from: Point, to: Point) -> f32 {
        self.shortest(from - to).length()
    }

    /// The moves by whole tiles, across and down, that bring a part of a box onto the tile at the origin.
    pub fn laps(self, least: Point, most: Point) -> impl Iterator<Item = [i32; 2]> + use<> {
        let along = |least: f32, most: f32, side: f32| {
            (-most / side).ceil() as i32..=(1.0 - least / side).floor() as i32
        };
        let (across, down) = match self.0 {
            Some(size) => (along(least.x, most.x, size.x), along(least.y, most.y, size.y)),
            None => (0..=0, 0..=0),
        };
        down.flat_map(move |y| across.clone().map(move |x| [x, y]))
    }

    /// A move by whole tiles, in canvas units.
    #[inline]
    pub fn shift(self, [across, down]: [i32; 2]) -> Point {
        self.0.map_or(Point::ZERO, |size| Point::new(across as f32 * size.x, down as f32 * size.y))
    }

    /// Each place, on the tile at the origin or within `reach` of it, that is the same as this one.
    pub fn images(self, place: Point, reach: f32) -> impl Iterator<Item = Point> + use<> {
        let (place, reach) = (self.point(place), Point::new(reach, reach));
        self.laps(place - reach, place + reach).map(move |laps| place + self.shift(laps))
    }

    /// Whether a transform takes every move by whole tiles to a move by whole tiles of `other`.
    pub fn repeats_through(self, transform: Transform, other: Self) -> bool {
        let is_whole = |laps| {
            let side = transform.vector(self.shift(laps));
            other.shortest(side).length() <= 1e-5 * side.length()
        };
        is_whole([1, 0]) && is_whole([0, 1])
    }
}
