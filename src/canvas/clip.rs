//! The region that drawing is kept inside.

use std::sync::{Arc, OnceLock};

use super::raster::ClipMask;
use crate::math::{Point, Shape, Transform};

/// How many clips are remembered from one step to the next.
const REMEMBERED: usize = 256;

/// A clip as it is asked for.
pub(super) struct ClipKey {
    pub shape: Shape,
    pub transform: Transform,
    /// Whether a pixel is wholly in or out. Two soft edges that abut would leave a seam.
    pub is_hard: bool,
    /// The clip that it lies within.
    pub outer: Option<Arc<Clip>>,
}

pub(super) struct Clip {
    pub key: ClipKey,
    /// In canvas units.
    pub outline: Shape,
    /// The clip as pixels, once a layer of pixels has drawn through it. All layers share this.
    pub mask: OnceLock<Arc<ClipMask>>,
}

pub(super) fn is_same(a: Option<&Arc<Clip>>, b: Option<&Arc<Clip>>) -> bool {
    a.map(Arc::as_ptr) == b.map(Arc::as_ptr)
}

impl Clip {
    /// The shares of a segment that lie inside, in order.
    pub fn spans(&self, from: Point, to: Point) -> Vec<[f32; 2]> {
        let own = self.outline.spans_inside(from, to);
        let Some(outer) = self.key.outer.as_ref().filter(|_| !own.is_empty()) else { return own };
        overlaps(&own, &outer.spans(from, to))
    }
}

/// What two lists of spans have in common.
pub(super) fn overlaps(one: &[[f32; 2]], other: &[[f32; 2]]) -> Vec<[f32; 2]> {
    let both = one.iter().flat_map(|a| other.iter().map(|b| [a[0].max(b[0]), a[1].min(b[1])]));
    both.filter(|span| span[0] < span[1]).collect()
}

/// The unbroken parts of a line that lie inside something. `spans` gives the shares of a segment that do,
/// in order, and `between` the vertex at a share of a segment.
pub(crate) fn split_line<V: Copy>(
    vertices: &[V],
    spans: impl Fn(V, V) -> Vec<[f32; 2]>,
    between: impl Fn(V, V, f32) -> V,
) -> Vec<Vec<V>> {
    let (mut parts, mut is_down) = (Vec::<Vec<V>>::new(), false);
    for &[from, to] in vertices.array_windows() {
        let was_down = std::mem::take(&mut is_down);
        for span in spans(from, to) {
            let [start, end] = span.map(|share| between(from, to, share));
            match parts.last_mut().filter(|_| was_down && span[0] == 0.0) {
                Some(part) => part.push(end),
                None => parts.push(vec![start, end]),
            }
            is_down = span[1] == 1.0;
        }
    }
    parts
}

/// The clips of this step and the last. Most sketches ask for the same ones at every step, and
/// working out their edges costs more than drawing through them.
#[derive(Default)]
pub(super) struct Clips {
    now: Vec<Arc<Clip>>,
    before: Vec<Arc<Clip>>,
}

impl Clips {
    pub fn begin_step(&mut self) {
        self.before = std::mem::take(&mut self.now);
    }

    pub fn get(&mut self, key: ClipKey) -> Arc<Clip> {
        let serves = |Clip { key: old, .. }: &Clip| {
            (old.transform, old.is_hard) == (key.transform, key.is_hard)
                && is_same(old.outer.as_ref(), key.outer.as_ref())
                && old.shape == key.shape
        };
        if let Some(known) = self.now.iter().find(|clip| serves(clip)) {
            return known.clone();
        }
        let clip = self.before.iter().find(|clip| serves(clip)).cloned().unwrap_or_else(|| {
            let outline = key.shape.transform(key.transform);
            Arc::new(Clip { key, outline, mask: OnceLock::new() })
        });
        if self.now.len() < REMEMBERED {
            self.now.push(clip.clone());
        }
        clip
    }
}
