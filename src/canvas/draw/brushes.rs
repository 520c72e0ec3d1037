//! The calls that draw with a brush.

use super::Canvas;
use super::extent::Extent;
use crate::canvas::brush::{BrushMark, MarkForm, PaperStock, fill_strokes, hatch_strokes};
use crate::canvas::view::View;
use crate::canvas::{Brush, Color, Fill, Medium};
use crate::math::{Point, Shape, clamp_up_to, hash};

/// Marks that look made by hand. A plot has the middle line of each stroke.
impl Canvas {
    /// Sets the roughness of the paper for this step's later marks, from 0 for smooth to 1 for rough.
    /// It starts as 0.5. Dry media catch on the paper's grain, and wet media settle in it. The grain
    /// is fixed to the canvas, and is the same under every layer.
    pub fn tooth(&mut self, tooth: f32) {
        self.tooth = clamp_up_to(tooth, 1.0);
    }

    /// Draws one stroke of a brush through some points. A line of no length is a dab.
    ///
    /// Wet media let the paper shine through, so set the [`background`](Self::background) first.
    pub fn brush(&mut self, points: &[Point], brush: Brush) {
        if brush.medium == Medium::Clean {
            return self.path(points, brush.stroke);
        }
        // A hand's waver takes the line itself a little aside.
        let (seed, reach) = (self.seed_for(&brush), brush.reach(2.0 * brush.radius()));
        let form = |view: &View| MarkForm::Line(view.points(points).into_owned());
        self.brush_mark(&brush, seed, &|| Extent::near(points, reach), &form);
    }

    /// Draws each outline of a shape as one stroke of a brush.
    pub fn brush_outline(&mut self, shape: &Shape, brush: Brush) {
        let seed = self.seed_for(&brush);
        for (points, number) in shape.outlines().iter().zip(0..) {
            self.brush(points, brush.clone().seed(hash(seed, number)));
        }
    }

    /// Fills a shape with a brush. Watercolour lays one wash, whose edge is as loose as that of a stroke
    /// of the brush's width. The other media go to and fro in strokes of that width.
    ///
    /// A wash's colours, from a palette or a list, run into each other across the shape; of more than 8,
    /// it takes 8 at even steps. Its edge is never looser than the shape is thick, so type stays legible,
    /// nor than that of a brush 400 wide. An outline of more than 100,000 points is thinned.
    /// The strokes of the other media leave gaps where they would take more than 4,000 rows.
    pub fn brush_fill(&mut self, shape: &Shape, brush: Brush) {
        let (seed, reach) = (self.seed_for(&brush), brush.reach(brush.radius()));
        match brush.medium {
            Medium::Clean => {
                let fill = Fill::from(brush.stroke.paint.at(0.5));
                self.fill(shape, fill.opacity(brush.stroke.opacity).blend(brush.stroke.blend))
            }
            Medium::Watercolor => {
                let extents = || Vec::from_iter(Extent::around(shape.bounds(), reach));
                let form = |view: &View| MarkForm::Wash(shape.transform(view.transform()));
                self.brush_mark(&brush, seed, &extents, &form)
            }
            _ => fill_strokes(shape, &brush, seed, &mut |points, own| {
                self.brush(points, own.clone())
            }),
        }
    }

    /// Hatches a shape by hand: strokes `spacing` apart, at an angle in turns. [`Shape::hatch`] gives ruled lines.
    /// The spacing is widened if it would take more than 4,000 rows or about 100,000 strokes.
    pub fn hatch(&mut self, shape: &Shape, spacing: f32, turns: f32, brush: Brush) {
        if brush.medium == Medium::Clean {
            return self.stroke(&shape.hatch(spacing, turns), brush.stroke);
        }
        let seed = self.seed_for(&brush);
        hatch_strokes(shape, spacing, turns, &brush, seed, &mut |points, own| {
            self.brush(points, own.clone())
        });
    }

    /// The brush's own seed, or else the next of this step's.
    fn seed_for(&mut self, brush: &Brush) -> u64 {
        brush.seed.unwrap_or_else(|| {
            let layer = self.layers.current();
            layer.unseeded_marks += 1;
            !layer.unseeded_marks
        })
    }

    fn brush_mark(
        &mut self,
        brush: &Brush,
        seed: u64,
        extents: &dyn Fn() -> Vec<Extent>,
        form: &dyn Fn(&View) -> MarkForm,
    ) {
        if !(brush.radius() > 0.0 && brush.stroke.opacity > 0.0) {
            return;
        }
        let color = if self.has_background { self.background } else { Color::WHITE };
        let paper = PaperStock { tooth: self.tooth, color, wrap: self.wrap };
        self.each_mark(extents, |layer, _, view| {
            let brush = Brush { stroke: view.stroke(&brush.stroke), ..brush.clone() };
            let origin = view.transform().apply(Point::ZERO);
            layer.surface.brush(BrushMark { form: form(view), brush, seed, origin, paper });
        });
    }
}
