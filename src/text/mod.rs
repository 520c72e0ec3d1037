//! Type: fonts, and text laid out in them as shapes.

mod along;
mod face;
mod font;
mod line;

use std::sync::Arc;

use kurbo::{Affine, PathEl, Vec2};

pub use font::Font;
use line::{Cluster, Line, Style};

use crate::math::{Bounds, Point, Shape};

/// Which part of each line is at the text's origin.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Align {
    /// Its left end, whichever way it reads.
    #[default]
    Left,
    /// Its middle.
    Center,
    /// Its right end.
    Right,
}

/// Which height of a text is at its origin. These go by the font, so text that changes keeps still.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Anchor {
    /// The line that the first row of letters stands on.
    #[default]
    Baseline,
    /// The top of the first line's capitals.
    Top,
    /// Halfway from there to the last baseline.
    Middle,
    /// Under the tails of the last line.
    Bottom,
}

/// Words in a font, kerned and shaped, and laid out about the origin. Each `\n` starts a line.
///
/// A line may mix scripts and directions. It reads in the direction of its first letter, by
/// Unicode's rules. A character that the font lacks is drawn as the font's box, with a warning.
///
/// ```
/// use flowfield::prelude::*;
///
/// let title = Text::new("slow\nwater").size(120.0).align(Align::Center).anchor(Anchor::Middle);
/// assert!(title.bounds().center().length() < 10.0);
/// assert_eq!(title.letters().len(), 9);
/// let shape = title.shape().transform(Transform::translate(Point::new(400.0, 300.0)));
/// ```
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Text {
    text: String,
    font: Font,
    size: f32,
    weight: u16,
    leading: f32,
    tracking: f32,
    align: Align,
    anchor: Anchor,
}

/// One letter of a [`Text`], with its accents. A ligature is one letter.
///
/// ```
/// use flowfield::prelude::*;
///
/// let tipsy: Shape = (Text::new("wobble").anchor(Anchor::Middle).letters().iter())
///     .map(|letter| {
///         let turn = Transform::rotate(letter.place.x / 2000.0);
///         letter.shape.transform(turn.then(Transform::translate(letter.place)))
///     })
///     .collect();
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Letter {
    /// Its outline about an origin of its own, to turn it on: halfway across, at the height that
    /// the text's [`Anchor`] would have in a single line.
    pub shape: Shape,
    /// Where that origin lies in the text.
    pub place: Point,
    /// Which line it is on, from 0.
    pub line: usize,
}

/// A cluster, and the left end of its baseline in ems.
struct Placed<'a> {
    cluster: &'a Cluster,
    start: Vec2,
    line: usize,
}

impl Text {
    /// Text in the built-in font, 48 units in size, whose first baseline starts at the origin.
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            font: Font::default(),
            size: 48.0,
            weight: 400,
            leading: 1.25,
            tracking: 0.0,
            align: Align::Left,
            anchor: Anchor::Baseline,
        }
    }

    /// The font.
    pub fn font(self, font: &Font) -> Self {
        Self { font: font.clone(), ..self }
    }

    /// The size of an em, in canvas units. Capitals are about 0.7 of it.
    pub fn size(self, size: f32) -> Self {
        Self { size, ..self }
    }

    /// How heavy a variable font is: 400 at first, and 700 for bold. Other fonts have one weight.
    pub fn weight(self, weight: f32) -> Self {
        Self { weight: weight.round() as u16, ..self }
    }

    /// The distance between baselines, as a share of the size. It is 1.25 at first.
    pub fn leading(self, leading: f32) -> Self {
        Self { leading, ..self }
    }

    /// More room between letters, as a share of the size. Any but 0 takes ligatures apart.
    /// Scripts whose letters join, such as Arabic, get it only at their spaces.
    pub fn tracking(self, tracking: f32) -> Self {
        Self { tracking, ..self }
    }

    /// Which part of each line is at the origin.
    pub fn align(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// Which height is at the origin.
    pub fn anchor(self, anchor: Anchor) -> Self {
        Self { anchor, ..self }
    }

    /// How much room its longest line takes, with its spaces.
    pub fn width(&self) -> f32 {
        let widths = self.lines().into_iter().map(|line| line.width(self.tracking.into()));
        widths.fold(0.0, f64::max) as f32 * self.size
    }

    /// The box around its ink.
    pub fn bounds(&self) -> Bounds {
        self.shape().bounds()
    }

    /// All of it as one shape.
    pub fn shape(&self) -> Shape {
        let lines = self.lines();
        let placed = self.place(&lines);
        Shape::from_path(placed.iter().flat_map(|one| self.outline(one.cluster, one.start)))
    }

    /// Its letters, line by line from left to right. Spaces are left out.
    pub fn letters(&self) -> Vec<Letter> {
        let letter = |Placed { cluster, start, line }| {
            let pivot = Vec2::new(cluster.advance / 2.0, -self.drop(1));
            let place = (start + pivot) * f64::from(self.size);
            let shape = Shape::from_path(self.outline(cluster, -pivot));
            Letter { shape, place: Point::new(place.x as f32, place.y as f32), line }
        };
        let lines = self.lines();
        let inked = self.place(&lines).into_iter().filter(|one| !one.cluster.glyphs.is_empty());
        inked.map(letter).collect()
    }

    fn lines(&self) -> Vec<Arc<Line>> {
        let style = Style { weight: self.weight, ligatures: self.tracking == 0.0 };
        self.text.lines().map(|text| self.font.line(text, style)).collect()
    }

    /// How far below the origin the first of this many baselines is, in ems.
    fn drop(&self, lines: usize) -> f64 {
        let (face, rest) = (&self.font.face, (lines.max(1) - 1) as f64 * f64::from(self.leading));
        match self.anchor {
            Anchor::Baseline => 0.0,
            Anchor::Top => face.capitals,
            Anchor::Middle => (face.capitals - rest) / 2.0,
            Anchor::Bottom => -face.tails - rest,
        }
    }

    fn place<'a>(&self, lines: &'a [Arc<Line>]) -> Vec<Placed<'a>> {
        let (tracking, mut placed) = (f64::from(self.tracking), Vec::new());
        for (row, line) in lines.iter().enumerate() {
            let y = self.drop(lines.len()) + row as f64 * f64::from(self.leading);
            let mut x = match self.align {
                Align::Left => 0.0,
                Align::Center => -line.width(tracking) / 2.0,
                Align::Right => -line.width(tracking),
            };
            for cluster in &line.clusters {
                placed.push(Placed { cluster, start: Vec2::new(x, y), line: row });
                x += cluster.advance + if cluster.is_tied { 0.0 } else { tracking };
            }
        }
        placed
    }

    fn outline(&self, cluster: &Cluster, start: Vec2) -> impl Iterator<Item = PathEl> {
        let zoom = Affine::scale(self.size.into());
        cluster.glyphs.iter().flat_map(move |glyph| {
            let place = zoom.pre_translate(start + glyph.offset);
            glyph.outline.iter().map(move |element| place * element)
        })
    }
}
