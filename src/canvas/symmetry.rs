use crate::flow::{Context, Field, SymmetricField};
use crate::math::{Point, Shape, Transform};

/// The most turned copies.
const MAX_TURNS: u32 = 360;

/// Copies of a drawing around a centre, for [`Canvas::symmetry`](super::Canvas::symmetry).
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct Symmetry {
    count: u32,
    is_mirrored: bool,
    is_cut: bool,
    center: Option<Point>,
}

/// One copy: where it goes, and the wedge that it is cut to there.
pub(super) struct Replica {
    pub transform: Transform,
    pub wedge: Option<Shape>,
}

impl Symmetry {
    /// This many copies, from 1 to 360, evenly turned about the middle of the canvas.
    pub fn rotated(count: u32) -> Self {
        Self { count: count.clamp(1, MAX_TURNS), is_mirrored: false, is_cut: false, center: None }
    }

    /// As [`rotated`](Self::rotated), each with its mirror image. With 1, left mirrors right.
    pub fn mirrored(count: u32) -> Self {
        Self { is_mirrored: true, ..Self::rotated(count) }
    }

    /// About this point instead.
    pub fn about(self, center: impl Into<Point>) -> Self {
        Self { center: Some(center.into()), ..self }
    }

    /// Cuts each copy to its own wedge, as a kaleidoscope does, so that none covers another.
    /// The wedge that is kept starts straight up from the centre, and goes on clockwise.
    pub fn wedges(self) -> Self {
        Self { is_cut: true, ..self }
    }

    /// How many copies it makes, the drawing itself included.
    pub fn copies(self) -> u32 {
        self.count * (1 + u32::from(self.is_mirrored))
    }

    /// A field with this symmetry, blended from copies of another. Copies of what follows it flow
    /// side by side, where they would otherwise cross. It costs as much as all the copies do. A field
    /// whose copies would cancel everywhere is left as it is.
    pub fn field<F: Field>(self, cx: &Context, field: F) -> impl Field + use<F> {
        let replicas = self.replicas(cx.size(), Transform::IDENTITY);
        SymmetricField::new(field, replicas.map(|replica| replica.transform).collect(), cx.size())
    }

    /// The copies, the drawing itself first. `view` leads to a canvas of this size.
    pub(super) fn replicas(self, canvas: Point, view: Transform) -> impl Iterator<Item = Replica> {
        let center = self.center.unwrap_or(canvas / 2.0);
        let corners = [Point::ZERO, Point::new(canvas.x, 0.0), Point::new(0.0, canvas.y), canvas];
        let distances = corners.map(|corner| view.inverse().apply(corner).distance(center));
        let reach = 2.0 * distances.into_iter().fold(1.0, f32::max);
        let sides = 1 + u32::from(self.is_mirrored);
        let count = self.copies();
        (0..count).map(move |index| {
            let turn = Transform::rotate(index.div_ceil(sides) as f32 / self.count as f32);
            let flip = Transform::stretch(Point::new([1.0, -1.0][(index % sides) as usize], 1.0));
            let transform = flip.then(turn).about(center);
            // Neighbours work out the very same corner, so no pixel falls between them.
            let rim = (4 * index..=4 * index + 4).map(|quarter| {
                let turns = (quarter % (4 * count)) as f32 / (4 * count) as f32;
                center + Point::from_turns(turns - 0.25) * reach
            });
            let wedge = (self.is_cut && count > 1)
                .then(|| Shape::polygon(&rim.chain([center]).collect::<Vec<_>>()));
            Replica { transform, wedge }
        })
    }
}
