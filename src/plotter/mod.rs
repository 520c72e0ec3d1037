//! From a piece to the lines that each pen draws on a page, in millimetres and in their order.
//!
//! A plan for a nib is made in this order:
//!
//! 1. `occlusion` notes which opaque figure is on top of each cell of the page.
//! 2. `thinning` drops some of the faint lines, and `stroke_fill` and `hatch` fill each figure with lines.
//! 3. `nib`, which runs these stages, keeps the parts of those lines that show.
//! 4. `overdraw` cuts the lines where the paper has had enough ink.
//! 5. `route` orders each pen's lines, to keep its travel short.

mod hatch;
mod kd_tree;
mod matte;
mod nib;
mod occlusion;
mod overdraw;
mod pens;
mod placement;
mod polyline;
mod route;
mod stroke_fill;
mod thinning;
mod toolpath;

use kurbo::{Point, Rect};

use crate::canvas::{Blend, Canvas, Color, Line};
use crate::error::{Error, Result};
use crate::math::Wrap;
use crate::piece::{Pens, Piece};
use crate::player::Player;
use crate::render::{MILLIMETRES_PER_INCH, Progress, paper_of, seek};
use pens::Wanted;
use placement::{Placement, widen};
pub(crate) use toolpath::PenLayer;
use toolpath::{TOLERANCE, Toolpath};

/// Without a paper, a canvas unit is a CSS pixel.
const MILLIMETRES_PER_UNIT: f64 = MILLIMETRES_PER_INCH / 96.0;
/// The plotter that times are estimated for: millimetres a second with the pen down and up, and
/// the seconds that it takes to lower and raise it.
const SPEEDS: [f64; 2] = [30.0, 100.0];
const LIFT: f64 = 0.3;
/// A line that is wider than this many millimetres shows how its end is cut.
const BROAD: f64 = 1.5;

pub(crate) struct Plan {
    pub page: [f64; 2],
    pub paper: Color,
    /// A layer for each pen, whether the pen is used or not.
    pub layers: Vec<PenLayer>,
}

impl Plan {
    /// Plans a still, and tells the progress how long a plotter takes to draw it.
    pub fn of(piece: &Piece, progress: &dyn Progress) -> Result<Self> {
        let canvas = piece.canvas.map(f64::from);
        let [page, room] =
            paper_of(piece)?.unwrap_or([canvas.map(|side| side * MILLIMETRES_PER_UNIT); 2]);
        let zoom = (room[0] / canvas[0]).min(room[1] / canvas[1]);
        let [left, top] = [0, 1].map(|axis| (page[axis] - canvas[axis] * zoom) / 2.0);
        let wrap = Wrap::new(canvas.map(|side| side as f32).into(), piece.tile);
        let placement = Placement { canvas, corner: Point::new(left, top), zoom, wrap };
        let nib = piece.output.nib.width();
        let pens = Wanted { pens: piece.output.pens.as_ref(), layers: &piece.sketch.layers };
        let mut player = Player::on(piece, Canvas::vector(piece.canvas, nib.is_some()))?;
        seek(&mut player, piece.moment() as u32, progress)?;
        let mattes = matte::areas(piece, &player, progress)?;
        let is_bare =
            player.visible().next().is_some_and(|(.., canvas)| canvas.lies_on_bare_paper());
        let paper =
            if is_bare && piece.sketch.has_layers() { Color::WHITE } else { player.background() };
        let unplotted = player
            .visible()
            .filter(|(.., canvas)| canvas.figures(0, 1.0, Blend::Over).next().is_none());
        for (_, layer, ..) in unplotted.filter(|_| piece.sketch.has_layers()) {
            progress.note(&format!(
                "the layer {} is left out, as it has no lines; a pen cannot draw shading, a photograph or a translucent SVG",
                layer.name
            ));
        }
        let shown = player.visible().filter(|(_, _, showing, _)| showing.opacity() > 0.0);
        let mut nib_had_figures = false;
        let mut layers = match nib {
            Some(nib) => {
                let mut figures = Vec::new();
                for (place, _, showing, canvas) in shown {
                    let own = canvas.figures(place, showing.opacity(), showing.settings.blend());
                    // The copies of a figure on a tile each meet the matte at another place.
                    let matte = mattes.get(&place).filter(|_| !piece.tile);
                    figures.extend(own.map(|figure| figure.matted(matte)));
                }
                drop(player);
                nib_had_figures = !figures.is_empty();
                let mattes = if piece.tile { mattes } else { Default::default() };
                nib::layers(figures, &mattes, paper, pens, placement, nib, progress)?
            }
            None => {
                let lines = shown
                    .flat_map(|(place, .., canvas)| canvas.lines().map(move |line| (place, line)));
                as_drawn(lines, &mattes, pens, paper, placement)?
            }
        };
        if layers.iter().all(|layer| layer.toolpaths.is_empty()) {
            let fit = match nib_had_figures {
                true => " that this nib can follow (--nib none keeps the shortest)",
                false => "",
            };
            return Err(Error::failure(format!(
                "the sketch {:?} draws no lines here{fit}, and a pen cannot shade pixels; render it to .png instead",
                piece.sketch().name
            )));
        }
        layers.iter_mut().for_each(|layer| route::arrange(&mut layer.toolpaths, nib.is_some()));
        let plan = Self { page, paper, layers };
        plan.report(piece, progress);
        Ok(plan)
    }

    fn report(&self, piece: &Piece, progress: &dyn Progress) {
        let toolpaths = || self.layers.iter().flat_map(|layer| &layer.toolpaths);
        let count = toolpaths().count();
        let drawn: f64 = toolpaths().map(|toolpath| polyline::length(&toolpath.points)).sum();
        let (used, idle): (Vec<_>, Vec<_>) =
            self.layers.iter().partition(|layer| !layer.toolpaths.is_empty());
        let [lines, pens] = [count, used.len()].map(|count| if count == 1 { "" } else { "s" });
        let mut text =
            format!("{count} line{lines}, {:.2} m drawn, {} pen{pens}", drawn / 1000.0, used.len());
        if piece.output.nib.width().is_some() {
            let travel: f64 = used.iter().map(|layer| route::travel(&layer.toolpaths)).sum();
            let seconds = drawn / SPEEDS[0] + travel / SPEEDS[1] + count as f64 * LIFT;
            let time = match (seconds / 60.0).ceil() as u64 {
                minutes @ ..60 => format!("{minutes} min"),
                minutes => format!("{} h {} min", minutes / 60, minutes % 60),
            };
            // The sum of no moves is minus zero.
            let (metres, speed) = (travel.abs() / 1000.0, SPEEDS[0]);
            text += &format!(", {metres:.2} m of travel; about {time} at {speed} mm/s");
        }
        progress.summarise(&text);
        if piece.tile
            && piece.output.nib.width().is_none()
            && toolpaths().any(|line| line.width > BROAD)
        {
            progress.note(
                "raw lines are cut where their middles leave the tile, so broad ones are notched there; give a --nib",
            );
        }
        let (paper, is_owned) = (self.paper, matches!(piece.output.pens, Some(Pens::Owned(_))));
        for layer in used.iter().filter(|layer| pens::is_faint(layer.pen.color, paper)) {
            let pen = layer.pen.label();
            progress.note(&format!("the pen {pen} will hardly show on the background, {paper}"));
        }
        for pen in idle.iter().filter(|_| is_owned).map(|layer| layer.pen.label()) {
            let has_layer = piece.sketch.layer_named(&pen).is_ok();
            let why =
                if has_layer { "its layer has no lines" } else { "no colour is nearest to it" };
            progress.note(&format!("the pen {pen} is not used, as {why}"));
        }
    }
}

/// A line, once for each tile that it runs over, moved from that tile onto the canvas.
fn copies(line: Line, placement: Placement) -> Result<Vec<Line>> {
    if placement.wrap.tile().is_none() {
        return Ok(vec![line]);
    }
    let shifts = placement.shifts(line.points.iter().map(|&point| placement.place(point)), 0.0)?;
    let copy = |shift: kurbo::Vec2| {
        let shift = placement.in_units(shift);
        Line { points: line.points.iter().map(|&point| point + shift).collect(), ..line }
    };
    Ok(shifts.into_iter().map(copy).collect())
}

/// Each line as the sketch drew it, for a pen of any width. With a line comes the position of its layer.
fn as_drawn(
    lines: impl Iterator<Item = (usize, Line)>,
    mattes: &matte::Mattes,
    pens: Wanted,
    paper: Color,
    placement: Placement,
) -> Result<Vec<PenLayer>> {
    let canvas = Rect::new(0.0, 0.0, placement.canvas[0], placement.canvas[1]);
    let mut toolpaths = Vec::new();
    for (layer, line) in lines {
        let copies = copies(line, placement)?.into_iter();
        for line in copies.flat_map(|line| matte::parts_inside(line, mattes.get(&layer))) {
            let points: Vec<_> = line.points.iter().copied().map(widen).collect();
            for part in polyline::clip(&points, canvas) {
                let part: Vec<_> = part.into_iter().map(|point| placement.to_page(point)).collect();
                let points = polyline::simplify(&part, TOLERANCE);
                let width = f64::from(line.width) * placement.zoom;
                if polyline::length(&points) > 0.0 {
                    toolpaths
                        .push(((layer, line.color), Toolpath { points, width, cap: line.cap }));
                }
            }
        }
    }
    let pen_set = pens::PenSet::new(pens, toolpaths.iter().map(|toolpath| toolpath.0), paper, 1.0);
    let mut layers = pen_set.layers();
    for ((layer, color), toolpath) in toolpaths {
        layers[pen_set.pen_for(layer, color)].toolpaths.push(toolpath);
    }
    Ok(layers)
}
