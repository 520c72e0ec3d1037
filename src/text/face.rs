use std::borrow::Cow;

use harfrust::ShaperData;
use kurbo::BezPath;
use skrifa::instance::{NormalizedCoord, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::{FontRef, GlyphId, MetadataProvider};

use crate::warning::warn;

pub(super) struct Face {
    pub bytes: Cow<'static, [u8]>,
    /// Its position in a collection.
    pub index: u32,
    pub name: String,
    pub shaping: ShaperData,
    /// The font's own units in an em.
    pub em: f64,
    /// How far capitals reach above the baseline and tails below it, in ems.
    pub capitals: f64,
    pub tails: f64,
}

impl Face {
    pub fn tables(&self) -> FontRef<'_> {
        FontRef::from_index(&self.bytes, self.index).expect("it was read when the font was made")
    }

    /// A glyph in ems, with y down. It is `None` if the font is damaged there.
    pub fn outline(&self, glyph: u32, variation: &[NormalizedCoord]) -> Option<BezPath> {
        let mut pen = Pen { path: BezPath::new(), em: self.em };
        let settings = DrawSettings::unhinted(Size::unscaled(), variation);
        self.tables().outline_glyphs().get(GlyphId::new(glyph))?.draw(settings, &mut pen).ok()?;
        Some(pen.path)
    }

    /// Warns about a character, as in `the font "Hack" has no '漢' (U+6F22)`.
    pub fn warn(&self, trouble: &str, character: char) {
        let (name, code) = (&self.name, u32::from(character));
        warn(format_args!(
            "the font {name:?} {trouble} {character:?} (U+{code:04X}); choose another font"
        ));
    }
}

struct Pen {
    path: BezPath,
    em: f64,
}

impl Pen {
    fn place(&self, x: f32, y: f32) -> kurbo::Point {
        kurbo::Point::new(f64::from(x) / self.em, f64::from(-y) / self.em)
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
