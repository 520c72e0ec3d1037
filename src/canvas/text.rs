//! Text as outlines, from the Hack font inside the binary.

use kurbo::BezPath;
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::OutlinePen;
use skrifa::{FontRef, MetadataProvider};

use crate::math::Point;

/// Every character's width, and the distance between lines, as shares of the size.
pub(super) const ADVANCE: f32 = 1233.0 / 2048.0;
const LEADING: f32 = 1.25;

/// The outline of text whose first baseline starts at `start`.
pub(super) fn outline(text: &str, start: Point, size: f32) -> BezPath {
    let font =
        FontRef::new(epaint_default_fonts::HACK_REGULAR).expect("the built-in font is valid");
    let (characters, glyphs) = (font.charmap(), font.outline_glyphs());
    let em = font.metrics(Size::unscaled(), LocationRef::default()).units_per_em;
    let mut pen = Pen { path: BezPath::new(), origin: start, zoom: size / f32::from(em) };
    for (row, line) in text.lines().enumerate() {
        for (column, character) in
            line.chars().enumerate().filter(|(_, character)| !character.is_whitespace())
        {
            pen.origin = start + Point::new(column as f32 * ADVANCE, row as f32 * LEADING) * size;
            // A character that the font lacks gets its box.
            if let Some(glyph) = glyphs.get(characters.map(character).unwrap_or_default()) {
                glyph.draw(Size::unscaled(), &mut pen).expect("the built-in font is valid");
            }
        }
    }
    pen.path
}

struct Pen {
    path: BezPath,
    origin: Point,
    zoom: f32,
}

impl Pen {
    fn place(&self, x: f32, y: f32) -> kurbo::Point {
        super::to_kurbo(self.origin + Point::new(x, -y) * self.zoom)
    }
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.place(x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.place(x, y));
    }

    fn quad_to(&mut self, ax: f32, ay: f32, x: f32, y: f32) {
        self.path.quad_to(self.place(ax, ay), self.place(x, y));
    }

    fn curve_to(&mut self, ax: f32, ay: f32, bx: f32, by: f32, x: f32, y: f32) {
        self.path.curve_to(self.place(ax, ay), self.place(bx, by), self.place(x, y));
    }

    fn close(&mut self) {
        self.path.close_path();
    }
}
