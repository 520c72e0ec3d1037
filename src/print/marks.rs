//! The marks round a page: where to cut it, and on separations how to line the plates up and which is which.

use kurbo::{Affine, BezPath, Circle, Point, Rect, Shape};

use super::colors::{Colors, Space};
use crate::error::Result;
use crate::piece::Piece;
use crate::render::PaperLayout;
use crate::text::Text;

/// In millimetres, as are all the lengths here. A crop mark stays this far from the bleed.
const CLEARANCE: f64 = 1.0;
/// And this far from the cut, which a guillotine may miss.
const LEAST_OFFSET: f64 = 3.0;
const LENGTH: f64 = 6.0;
/// The bare paper beyond the marks.
const BORDER: f64 = 2.0;
/// A quarter of a point would be usual, but a screen or a risograph's stencil would lose it.
const THICKNESS: f64 = 0.18;
const TARGET_RADIUS: f64 = 1.8;
const LABEL_SIZE: f32 = 3.0;

pub(crate) struct Marks {
    /// How much paper they add on each side of the bleed.
    pub slug: f64,
    pub all: Vec<Mark>,
}

pub(crate) struct Mark {
    /// From the corner of the trimmed page.
    pub outline: BezPath,
    /// The position of the only ink that prints it, unless all do.
    pub ink: Option<usize>,
}

/// A line that runs across or down.
fn rule(from: Point, to: Point) -> BezPath {
    let [across, down] =
        [from.x == to.x, from.y == to.y].map(|is_thin| THICKNESS / 2.0 * f64::from(is_thin));
    Rect::from_points(from, to).inflate(across, down).to_path(0.0)
}

/// A ring with a cross through it.
fn target(center: Point) -> BezPath {
    let ring = |grown: f64| Circle::new(center, TARGET_RADIUS + grown * THICKNESS).to_path(1e-3);
    let arms =
        [(LENGTH / 2.0, 0.0), (0.0, LENGTH / 2.0)].map(|arm| rule(center - arm, center + arm));
    [ring(0.5), ring(-0.5).reverse_subpaths()].into_iter().chain(arms).flatten().collect()
}

impl Marks {
    /// Those of a piece's page in these colours, if it asks for any.
    pub fn of(piece: &Piece, colors: &Colors) -> Result<Option<Self>> {
        let layout = PaperLayout::of(piece)?.filter(|_| piece.output.marks);
        Ok(layout.map(|layout| Self::around(layout, colors)))
    }

    fn around(PaperLayout { trim, bleed, .. }: PaperLayout, colors: &Colors) -> Self {
        let offset = (bleed + CLEARANCE).max(LEAST_OFFSET);
        let mut outlines = Vec::new();
        for (x, across) in [(trim.x0, -1.0), (trim.x1, 1.0)] {
            for (y, down) in [(trim.y0, -1.0), (trim.y1, 1.0)] {
                for way in [kurbo::Vec2::new(across, 0.0), kurbo::Vec2::new(0.0, down)] {
                    let start = Point::new(x, y) + way * offset;
                    outlines.push(rule(start, start + way * LENGTH));
                }
            }
        }
        let (ring, middle) =
            (trim.inflate(offset + LENGTH / 2.0, offset + LENGTH / 2.0), trim.center());
        if colors.inks().is_some() || colors.space() == Space::Cmyk {
            let sides = [
                (middle.x, ring.y0),
                (middle.x, ring.y1),
                (ring.x0, middle.y),
                (ring.x1, middle.y),
            ];
            outlines.extend(sides.map(|center| target(center.into())));
        }
        let mut all: Vec<_> =
            outlines.into_iter().map(|outline| Mark { outline, ink: None }).collect();
        let inks = colors.inks().map_or(&[][..], |inks| &inks.all);
        let labels: Vec<_> = inks.iter().map(|ink| Text::new(&ink.name).size(LABEL_SIZE)).collect();
        // The names stand side by side between a crop mark and a target, and shrink to fit there.
        let advance = |label: &Text| f64::from(label.width() + LABEL_SIZE);
        let room = (middle.x - LENGTH).max(1.0);
        let zoom = (room / labels.iter().map(advance).sum::<f64>().max(room)).min(1.0);
        let mut left = LENGTH / 3.0;
        for (ink, label) in labels.iter().enumerate() {
            let place = Affine::translate((left, ring.y1 + 1.0)) * Affine::scale(zoom);
            all.push(Mark { outline: place * label.shape().path(), ink: Some(ink) });
            left += zoom * advance(label);
        }
        Self { slug: offset + LENGTH + BORDER - bleed, all }
    }
}
