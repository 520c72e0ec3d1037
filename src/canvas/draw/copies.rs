//! Drawing on a tile. A mark that reaches past an edge is drawn again a whole tile away, so that it
//! comes back in at the opposite edge. A plot has each mark once, and its planner cuts the lines up.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::extent::{Extent, inner_box};
use crate::canvas::clip::{Clip, ClipKey, Clips};
use crate::canvas::layer::Layer;
use crate::canvas::stroke::{each_move, meets};
use crate::canvas::view::View;
use crate::canvas::{Segment, Stroke};
use crate::flow::Particles;
use crate::math::{Point, Transform, Wrap};

/// The parts of a canvas that one drawing call on a tile needs.
pub(super) struct Copier<'a> {
    pub wrap: Wrap,
    pub is_plot: bool,
    pub views: &'a [View],
    pub clips: &'a mut Clips,
    pub layer: &'a mut Layer,
}

impl Copier<'_> {
    /// Calls `draw` for each copy of a mark that lies in these boxes, with a number that tells it from its neighbours.
    pub fn mark(&mut self, extents: &[Extent], draw: &mut dyn FnMut(&mut Layer, usize, &View)) {
        let (layer, wrap) = (&mut *self.layer, self.wrap);
        for (number, view) in self.views.iter().enumerate() {
            let seen = extents.iter().filter_map(|extent| extent.through(view));
            // In one order on both sides of an edge, so that where two copies meet the same one is on top.
            let mut all: BTreeSet<_> = seen.flat_map(|extent| extent.laps(wrap)).collect();
            if let Some(clip) = &view.clip {
                let open = Extent::around(clip.outline.bounds(), 0.0);
                let open: BTreeSet<_> = open.into_iter().flat_map(|open| open.laps(wrap)).collect();
                all.retain(|laps| open.contains(laps));
            }
            for laps in all {
                let copy = shifted(view, wrap.shift(laps), self.clips);
                let [x, y] = laps.map(|count| count.rem_euclid(3) as usize);
                layer.clip_to(copy.clip.as_ref());
                draw(layer, 9 * number + 3 * y + x, &copy);
            }
        }
    }

    pub fn trails(&mut self, particles: &Particles, stroke: &Stroke) {
        if self.is_plot || self.views.iter().any(|view| view.clip.is_some()) {
            let mut moves = Vec::new();
            each_move(particles, 0..particles.iter().len(), stroke, |segment| moves.push(segment));
            return self.segments(&moves);
        }
        let (layer, wrap) = (&mut *self.layer, self.wrap);
        layer.clip_to(None);
        for view in self.views {
            let (particles, stroke) = (view.particles(particles), view.stroke(stroke));
            let mut copies = Vec::new();
            let safe = inner_box(wrap, stroke.width);
            for particle in particles.iter() {
                let ends = [particle.position - particle.velocity, particle.position];
                if !ends.into_iter().all(&safe) {
                    let laps =
                        Extent::of(ends, stroke.width).into_iter().flat_map(|own| own.laps(wrap));
                    let others = laps.filter(|laps| *laps != [0; 2]);
                    copies.extend(others.map(|laps| (particle.index, wrap.shift(laps))));
                }
            }
            layer.surface.trails(layer.batches, &particles, &stroke);
            layer.surface.trails(layer.batches + 1, &particles.copies(&copies), &stroke);
            layer.batches += 2;
        }
    }

    pub fn segments(&mut self, segments: &[Segment]) {
        let (layer, wrap) = (&mut *self.layer, self.wrap);
        for view in self.views {
            let batch = layer.batches;
            layer.batches += 1;
            layer.latest.resize_with(layer.latest.len().max(batch + 1), Vec::new);
            let (latest, segments) = (&mut layer.latest[batch], view.segments(segments));
            // A clip stays where it is, so a trail that is drawn through it has to as well.
            *latest = joined(latest, &segments, wrap, self.is_plot && view.clip.is_none());
            if self.is_plot {
                layer.clip_to(view.clip.as_ref());
                layer.surface.segments(batch, &layer.latest[batch]);
                continue;
            }
            let mut copies = Vec::with_capacity(latest.len());
            for segment in latest {
                let extent = Extent::of([segment.from, segment.to], segment.width);
                for laps in extent.into_iter().flat_map(|extent| extent.laps(wrap)) {
                    let (from, to) =
                        (segment.from + wrap.shift(laps), segment.to + wrap.shift(laps));
                    // Copies that share a clip are drawn together.
                    let group = if view.clip.is_some() { laps } else { [0; 2] };
                    copies.push((group, Segment { from, to, ..*segment }));
                }
            }
            copies.sort_by_key(|copy| copy.0);
            for group in copies.chunk_by(|a, b| a.0 == b.0) {
                let copy = shifted(view, wrap.shift(group[0].0), self.clips);
                layer.clip_to(copy.clip.as_ref());
                layer.surface.segments(batch, &Vec::from_iter(group.iter().map(|copy| copy.1)));
            }
        }
    }

    /// Shading has no edge of its own: it covers the tile once, and has to repeat by itself. Only a
    /// clip makes a mark of it. `size` is that of the canvas that the sketch sees.
    pub fn shading(&mut self, size: Point, shade: &mut dyn FnMut(&mut Layer, usize, &View)) {
        for view in self.views {
            let back = view.transform().inverse();
            let Some(clip) = &view.clip else {
                assert!(
                    self.wrap.repeats_through(back, Wrap::new(size, true)),
                    "shading that is scaled or turned does not repeat, so it cannot fill a tile"
                );
                self.layer.clip_to(None);
                shade(self.layer, 0, view);
                continue;
            };
            let open = Extent::around(clip.outline.bounds(), 0.0);
            for laps in open.into_iter().flat_map(|open| open.laps(self.wrap)) {
                let copy = shifted(view, self.wrap.shift(laps), self.clips);
                self.layer.clip_to(copy.clip.as_ref());
                shade(self.layer, 0, &copy);
            }
        }
    }
}

/// Joins each segment to the one that it goes on from, as a surface would, but across an edge too.
/// With `unwraps` it is moved to where that one ended, so that a trail stays one line.
fn joined(latest: &[Segment], segments: &[Segment], wrap: Wrap, unwraps: bool) -> Vec<Segment> {
    let mut all: Vec<Segment> = Vec::with_capacity(segments.len());
    for (index, &segment) in segments.iter().enumerate() {
        let after = |old: &Segment| {
            let from = old.to + wrap.shortest(segment.from - old.to);
            let moved =
                Segment { from: old.to, to: old.to + (segment.to - segment.from), ..segment };
            let moved = moved.after(old).filter(|_| meets(from, old.to))?;
            Some(if unwraps {
                moved
            } else {
                Segment { from: segment.from, to: segment.to, ..moved }
            })
        };
        all.push(
            latest.get(index).and_then(after).or_else(|| after(all.last()?)).unwrap_or(segment),
        );
    }
    all
}

/// A view moved over the canvas, with its clip.
fn shifted(view: &View, shift: Point, clips: &mut Clips) -> View {
    fn moved(clip: &Clip, shift: Transform, clips: &mut Clips) -> Arc<Clip> {
        let ClipKey { shape, transform, is_hard, outer } = &clip.key;
        let outer = outer.as_ref().map(|outer| moved(outer, shift, clips));
        let (shape, transform) = (shape.clone(), transform.then(shift));
        clips.get(ClipKey { shape, transform, is_hard: *is_hard, outer })
    }
    if shift == Point::ZERO {
        return view.clone();
    }
    let shift = Transform::translate(shift);
    let clip = view.clip.as_ref().map(|clip| moved(clip, shift, clips));
    View { transform: Some(view.transform().then(shift)), clip }
}
