//! Planning for a real pen: each figure becomes lines of the nib's width, less what is painted over
//! and what the paper cannot take.

use std::cmp::Reverse;

use kurbo::{Point, Rect, Vec2};

use super::matte::{self, Mattes};
use super::occlusion::{OPAQUE, Occluder, OcclusionMap};
use super::overdraw::Overdraw;
use super::pens::{self, PenSet, Wanted};
use super::placement::{Placement, bounds, widen};
use super::stroke_fill::{self, Node, Pass, WIDE};
use super::toolpath::{PenLayer, TOLERANCE, Toolpath};
use super::{hatch, polyline, thinning};
use crate::canvas::{Cap, Color, Figure, Form, LinePoint, PaintPass};
use crate::error::Result;
use crate::render::Progress;
use crate::sort;

/// How much lightness counts in choosing a pen. A pale blue is better drawn in navy than in red.
const LIGHTNESS: f32 = 0.5;
/// In nibs: a pen does not lift, or give way to another, for less than this.
const BRIEF: f64 = 5.0;
/// A trail of fewer nibs than this is a speck, and not worth lowering the pen for.
const SPECK: f64 = 2.5;
/// How many colours the pens are chosen from, and how many a gradient is read at.
const SAMPLES: usize = 4000;
const SHADES: usize = 64;
/// Simplifying a zigzag takes time that grows with the square of its points, so it is done in parts.
const PART: usize = 500;

/// What draws a part of a pass.
#[derive(Clone, Copy, PartialEq)]
enum Ink {
    Pen(usize),
    /// A single line of a pen lies over this part.
    Crossed,
    None,
}

struct Run {
    ink: Ink,
    points: Vec<Point>,
}

struct Planner<'a> {
    /// Those that the figures do not carry themselves.
    mattes: &'a Mattes,
    placement: Placement,
    area: Rect,
    nib: f64,
    /// The share of the translucent lines that there is room for.
    share_kept: f64,
    paper: Color,
    pen_set: PenSet,
    occlusion: OcclusionMap,
    overdraw: Overdraw,
    layers: Vec<PenLayer>,
}

fn is_opaque(figure: &Figure, coat: PaintPass) -> bool {
    figure.hides && coat.opacity * coat.left >= OPAQUE
}

/// A figure's newest paint.
fn top(figure: &Figure) -> Option<PaintPass> {
    match &figure.form {
        Form::Line { spots, .. } => spots.last().map(|spot| spot.coat),
        Form::Area { coat, .. } => Some(*coat),
    }
}

fn mean(spots: &[LinePoint], of: impl Fn(&LinePoint) -> f32) -> f64 {
    spots.iter().map(|spot| f64::from(of(spot))).sum::<f64>() / spots.len() as f64
}

fn mean_color(spots: &[LinePoint]) -> Color {
    Color::linear([0, 1, 2].map(|i| mean(spots, |spot| spot.color.rgb[i]) as f32))
}

/// Some of a figure's colours, for choosing pens.
fn colors(figure: &Figure) -> Vec<Color> {
    match &figure.form {
        Form::Line { spots, is_trail: true, .. } => vec![mean_color(spots)],
        Form::Line { spots, .. } => {
            spots.iter().step_by(spots.len() / 4 + 1).map(|spot| spot.color).collect()
        }
        Form::Area { fill, .. } => fill.colors(8),
    }
}

pub(super) fn layers(
    mut figures: Vec<Figure>,
    mattes: &Mattes,
    paper: Color,
    pens: Wanted,
    placement: Placement,
    nib: f64,
    progress: &dyn Progress,
) -> Result<Vec<PenLayer>> {
    figures.retain(|figure| top(figure).is_some());
    // What is solid, and then what is on top, has the first claim on the paper.
    sort::by_key(&mut figures, |figure| {
        top(figure).map(|coat| Reverse((is_opaque(figure, coat), coat.order)))
    });
    // Each layer is sampled by itself, so that a title of one figure is not passed over.
    let sample = (0..pens.layers.len().max(1)).flat_map(|layer| {
        let own = figures.iter().filter(move |figure| figure.layer == layer);
        own.clone()
            .step_by(own.count() / SAMPLES + 1)
            .flat_map(colors)
            .map(move |color| (layer, color))
    });
    let inked = sample.filter(|&(_, color)| !pens::is_bare(color, paper));
    let pen_set = PenSet::new(pens, inked, paper, LIGHTNESS);
    let area = placement.area();
    let mut planner = Planner {
        mattes,
        placement,
        nib,
        share_kept: thinning::share_kept(&figures, placement, nib),
        paper,
        occlusion: OcclusionMap::new(area, nib),
        overdraw: Overdraw::new(area, nib)?,
        layers: pen_set.layers(),
        pen_set,
        area,
    };
    let total = 2 * figures.len() as u64;
    for (number, figure) in figures.iter().enumerate() {
        progress.report("shapes", number as u64, total)?;
        for shift in planner.shifts(figure)? {
            planner.occlude(number, figure, shift)?;
        }
    }
    for (number, figure) in figures.iter().enumerate() {
        progress.report("shapes", (figures.len() + number) as u64, total)?;
        planner.draw(number, figure);
    }
    Ok(planner.layers)
}

impl Planner<'_> {
    /// The moves that bring each part of a figure onto a tile.
    fn shifts(&self, figure: &Figure) -> Result<Vec<Vec2>> {
        let placement = self.placement;
        match &figure.form {
            Form::Area { rings, .. } => {
                placement.shifts(rings.iter().flatten().map(|&at| placement.place(at)), self.nib)
            }
            Form::Line { spots, .. } => {
                let widest = f64::from(spots.iter().map(|spot| spot.width).fold(0.0, f32::max));
                let places = spots.iter().map(|spot| placement.place(spot.place));
                placement.shifts(places, widest * placement.zoom + self.nib)
            }
        }
    }

    fn rings(&self, rings: &[Vec<crate::math::Point>], shift: Vec2) -> Vec<Vec<Point>> {
        let place =
            |ring: &Vec<_>| ring.iter().map(|&point| self.placement.place(point) + shift).collect();
        rings.iter().map(place).collect()
    }

    /// Notes what a figure hides. It reaches a little past its edge, since ink under it would too.
    fn occlude(&mut self, number: usize, figure: &Figure, shift: Vec2) -> Result<()> {
        let (placement, spill) = (self.placement, self.nib / 4.0);
        let (matte, moved) = (self.mattes.get(&figure.layer), placement.in_units(shift));
        let clip = |from, to| {
            matte::spans(figure, matte, [from, to].map(|at| placement.to_canvas(at)), moved)
        };
        let occluder =
            |coat: PaintPass, is_thin| Occluder { order: coat.order, figure: number, is_thin };
        match &figure.form {
            Form::Area { rings, coat, .. } if is_opaque(figure, *coat) => {
                let rings = self.rings(rings, shift);
                self.occlusion.select(occluder(*coat, false))?;
                self.occlusion.fill(&rings, &clip);
                for &side in rings.iter().flat_map(|ring| ring.array_windows()) {
                    self.occlusion.stroke(side, spill, [true; 2], &clip);
                }
            }
            Form::Area { .. } => {}
            Form::Line { spots, cap, .. } => {
                let is_round = *cap == Cap::Round;
                let sides = spots.array_windows().enumerate();
                for (side, [from, to]) in sides.filter(|(_, [_, to])| is_opaque(figure, to.coat)) {
                    let width = f64::from(from.width + to.width) / 2.0 * placement.zoom;
                    let is_thin = width <= WIDE * self.nib && !pens::is_bare(to.color, self.paper);
                    let mut ends = [from, to].map(|spot| placement.place(spot.place) + shift);
                    let is_end = [side == 0, side + 2 == spots.len()];
                    let way = (ends[1] - ends[0]).normalize() * width / 2.0;
                    if *cap == Cap::Square && way.is_finite() {
                        ends[0] -= way * f64::from(is_end[0]);
                        ends[1] += way * f64::from(is_end[1]);
                    }
                    // Only a bend needs a disc. Near a flat end, one would stick out.
                    let bends = side > 0 && {
                        let before = (widen(from.place) - widen(spots[side - 1].place)).normalize();
                        is_round || before.cross(way).abs() > self.occlusion.pitch / 2.0
                    };
                    let round = [bends || is_end[0] && is_round, is_end[1] && is_round];
                    let radius = width / 2.0 + if is_thin { 0.0 } else { spill };
                    self.occlusion.select(occluder(to.coat, is_thin))?;
                    self.occlusion.stroke(ends, radius, round, &clip);
                }
            }
        }
        Ok(())
    }

    fn ink(&self, layer: usize, color: Color) -> Ink {
        match pens::is_bare(color, self.paper) || self.layers.is_empty() {
            true => Ink::None,
            false => Ink::Pen(self.pen_set.pen_for(layer, color)),
        }
    }

    fn draw(&mut self, number: usize, figure: &Figure) {
        let (nib, placement) = (self.nib, self.placement);
        match &figure.form {
            Form::Area { rings, fill, coat } => {
                let (rings, strength) =
                    (self.rings(rings, Vec2::ZERO), f64::from(coat.opacity * coat.left));
                let colors = fill.colors(SHADES);
                let ink = |&color: &Color| {
                    let is_paper =
                        self.pen_set.leaves_bare(figure.layer, self.paper, color, colors.len() > 1);
                    if is_paper { Ink::None } else { self.ink(figure.layer, color) }
                };
                let inks: Vec<Ink> = colors.iter().map(ink).collect();
                let look = |_, spot| {
                    let shade =
                        fill.share_at(placement.to_canvas(spot)) * (inks.len() - 1) as f32 + 0.5;
                    (coat.order, inks[(shade as usize).min(inks.len() - 1)])
                };
                // All of an area comes back onto a tile.
                let whole =
                    placement.wrap.tile().and_then(|_| bounds(rings.iter().flatten().copied()));
                let mut lines =
                    hatch::hatch(&rings, whole.unwrap_or(self.area), self.pitch(strength), nib);
                // A pale fill has no drawn edge, unless it is too small to hatch.
                if strength >= 0.5 || lines.is_empty() && thinning::is_picked(number, strength) {
                    lines.splice(..0, hatch::outlines(&rings, nib / 2.0));
                }
                for line in lines {
                    let pass = line.into_iter().map(|spot| (spot, 0)).collect();
                    self.follow(number, figure, &pass, &look);
                }
            }
            Form::Line { spots, cap, is_trail } => {
                let (mut last, whole) =
                    (None, is_trail.then(|| self.ink(figure.layer, mean_color(spots))));
                // Where a line that swells is a mere hair, bare paper is truer than the nib.
                let widest = spots.iter().map(|spot| spot.width).fold(0.0, f32::max);
                let hair = 0.3 * widest.min((nib / placement.zoom) as f32);
                let ink_of = |spot: &LinePoint| {
                    let known = last.filter(|&(color, _)| color == spot.color).map(|(_, ink)| ink);
                    let ink = whole.or(known).unwrap_or_else(|| self.ink(figure.layer, spot.color));
                    last = Some((spot.color, ink));
                    if spot.width < hair { Ink::None } else { ink }
                };
                let inks: Vec<Ink> = spots.iter().map(ink_of).collect();
                let look = |index: usize, _| (spots[index].coat.order, inks[index]);
                for pass in self.passes(number, spots, *cap, *is_trail) {
                    self.follow(number, figure, &pass, &look);
                }
            }
        }
    }

    /// The spacing of lines that gives the tone of this opacity.
    fn pitch(&self, opacity: f64) -> f64 {
        if opacity >= f64::from(OPAQUE) { self.nib } else { self.nib / opacity.max(1e-3) }
    }

    fn passes(&self, number: usize, spots: &[LinePoint], cap: Cap, is_trail: bool) -> Vec<Pass> {
        let node = |(number, spot): (usize, &LinePoint)| Node {
            place: self.placement.place(spot.place),
            width: f64::from(spot.width) * self.placement.zoom,
            number,
        };
        let mut nodes: Vec<Node> = spots.iter().enumerate().map(node).collect();
        nodes.dedup_by(|next, kept| next.place.distance(kept.place) < 0.01 * self.nib);
        let width = mean(spots, |spot| spot.width) * self.placement.zoom;
        let opacity = mean(spots, |spot| spot.coat.opacity);
        let length = stroke_fill::length(&nodes);
        let mut share = opacity * width / self.nib;
        if length <= self.nib * 1.05 && cap != Cap::Butt {
            nodes.truncate(1);
            share *= ((width + length) / self.nib).min(1.0);
        } else if nodes.len() == 1 || is_trail && length.max(width) < SPECK * self.nib {
            return Vec::new();
        }
        // A path that is meant to be seen whole stays, however fine it is.
        let is_solid = opacity >= OPAQUE.into();
        if !(is_solid && !is_trail && nodes.len() > 1 || thinning::is_drawn(number, share)) {
            return Vec::new();
        }
        if !is_solid && share <= WIDE {
            if !thinning::is_picked(!number, self.share_kept) {
                return Vec::new();
            }
            nodes.iter_mut().for_each(|node| node.width = node.width.min(self.nib));
        }
        stroke_fill::passes(&nodes, cap, self.nib, self.pitch(opacity))
    }

    /// Draws what shows of a pass. `look` gives the order and the ink for a spot on the way to a point.
    /// A pass over a tile is planned once and cut up here, so that it goes on at the opposite edge.
    fn follow(
        &mut self,
        number: usize,
        figure: &Figure,
        pass: &Pass,
        look: &dyn Fn(usize, Point) -> (u64, Ink),
    ) {
        // It lies within its figure, whose size has been checked.
        for shift in self.placement.shifts(pass.iter().map(|stop| stop.0), 0.0).unwrap_or_default()
        {
            self.follow_copy(number, figure, pass, shift, look);
        }
    }

    fn follow_copy(
        &mut self,
        number: usize,
        figure: &Figure,
        pass: &Pass,
        shift: Vec2,
        look: &dyn Fn(usize, Point) -> (u64, Ink),
    ) {
        let (matte, moved) = (self.mattes.get(&figure.layer), self.placement.in_units(shift));
        let is_plain = self.occlusion.is_bare() && matches!(figure.form, Form::Line { .. });
        let is_side = |[a, b]: &&[(Point, usize); 2]| a.0 != b.0 && (a.0 - b.0).is_finite();
        let mut runs: Vec<Run> = Vec::new();
        for &[(from, _), (to, index)] in pass.array_windows().filter(is_side) {
            let (from, to) = (from + shift, to + shift);
            let Some([enter, leave]) = polyline::inside(from, to, self.area) else { continue };
            let ends = [from, to].map(|end| self.placement.to_canvas(end));
            let clipped = matte::spans(figure, matte, ends, moved);
            let at = |share: f64| if share == 1.0 { to } else { from.lerp(to, share) };
            for span in clipped.as_deref().unwrap_or(&[[0.0, 1.0]]) {
                let [first, last] = [enter.max(span[0].into()), leave.min(span[1].into())];
                let fine =
                    ((last - first) * from.distance(to) / self.occlusion.pitch).ceil() as usize;
                let steps = if is_plain { fine.min(1) } else { fine };
                let between = |step: usize| first + (last - first) * step as f64 / steps as f64;
                let share = |step: usize| if step == steps { last } else { between(step) };
                for step in 0..steps {
                    let (start, end) = (at(share(step)), at(share(step + 1)));
                    let middle = start.midpoint(end);
                    let (order, own) = look(index, middle - shift);
                    let is_above = |top: &Occluder| top.figure != number && top.order > order;
                    let hidden = |top: Occluder| if top.is_thin { Ink::Crossed } else { Ink::None };
                    let ink = self.occlusion.at(middle).filter(is_above).map_or(own, hidden);
                    let goes_on =
                        |run: &&mut Run| run.ink == ink && run.points.last() == Some(&start);
                    match runs.last_mut().filter(goes_on) {
                        Some(run) => {
                            run.points.truncate(run.points.len() - usize::from(step > 0));
                            run.points.push(end);
                        }
                        None => runs.push(Run { ink, points: vec![start, end] }),
                    }
                }
            }
        }
        for Run { ink, points } in self.merge_short_runs(runs) {
            let Ink::Pen(pen) = ink else { continue };
            let mut line = vec![points[0]];
            for first in (0..points.len() - 1).step_by(PART) {
                let part = &points[first..points.len().min(first + PART + 1)];
                line.extend(&polyline::simplify(part, TOLERANCE.min(self.nib / 10.0))[1..]);
            }
            let (toolpaths, width) = (&mut self.layers[pen].toolpaths, self.nib);
            self.overdraw
                .draw(&line, |points| toolpaths.push(Toolpath { points, width, cap: Cap::Round }));
        }
    }

    /// Lets a pen go on through a brief crossing, and through a brief change of colour.
    fn merge_short_runs(&self, runs: Vec<Run>) -> Vec<Run> {
        let is_brief = |run: &Run| polyline::length(&run.points) < BRIEF * self.nib;
        // Each run has a flag that says whether it is still brief.
        let mut joined: Vec<(Run, bool)> = Vec::new();
        for run in runs.into_iter().filter(|run| run.ink != Ink::None) {
            let is_short = is_brief(&run);
            let leads_here =
                |(last, _): &&mut (Run, bool)| last.points.last() == run.points.first();
            match joined.last_mut().filter(leads_here) {
                _ if run.ink == Ink::Crossed && !is_short => {}
                Some((last, was_short)) if last.ink == run.ink || is_short || *was_short => {
                    let prevails = !is_short || last.ink == Ink::Crossed;
                    if *was_short && run.ink != Ink::Crossed && prevails {
                        last.ink = run.ink;
                    }
                    last.points.extend(&run.points[1..]);
                    *was_short = *was_short && is_brief(last);
                }
                _ => joined.push((run, is_short)),
            }
        }
        joined.into_iter().map(|(run, _)| run).collect()
    }
}
