//! The text of `Canvas::text`: one cell of the built-in font for each character, with no shaping.

use kurbo::{BezPath, PathEl};
use skrifa::MetadataProvider;

use super::Font;
use crate::math::{Point, narrow, widen};

/// Every character's width, and the distance between lines, as shares of the size.
const ADVANCE: f32 = 1233.0 / 2048.0;
const LEADING: f32 = 1.25;

/// How wide the longest line is.
pub(crate) fn width(text: &str, size: f32) -> f32 {
    text.lines().map(|line| line.chars().count()).max().unwrap_or(0) as f32 * ADVANCE * size
}

/// The outline of text whose first baseline starts at `start`.
pub(crate) fn outline(text: &str, start: Point, size: f32) -> BezPath {
    let (font, mut path) = (Font::default(), BezPath::new());
    let (face, characters) = (&font.face, font.face.tables().charmap());
    for (row, line) in text.lines().enumerate() {
        for (column, character) in line.chars().enumerate().filter(|(_, c)| !c.is_whitespace()) {
            let origin = start + Point::new(column as f32 * ADVANCE, row as f32 * LEADING) * size;
            let place = |ems| widen(origin + narrow(ems) * size);
            // A character that the font lacks gets its box.
            let glyph = characters.map(character).unwrap_or_else(|| {
                face.warn("has no", character);
                Default::default()
            });
            let elements = face.outline(glyph.to_u32(), &[]).unwrap_or_default().into_iter();
            path.extend(elements.map(|element| match element {
                PathEl::MoveTo(p) => PathEl::MoveTo(place(p)),
                PathEl::LineTo(p) => PathEl::LineTo(place(p)),
                PathEl::QuadTo(a, p) => PathEl::QuadTo(place(a), place(p)),
                PathEl::CurveTo(a, b, p) => PathEl::CurveTo(place(a), place(b), place(p)),
                PathEl::ClosePath => PathEl::ClosePath,
            }));
        }
    }
    path
}
