//! The pictures that a take goes through, and how much of each shows while one fades into the next.

use super::track::progress;
use crate::sort;

/// The most scenes that show at once. Each takes a canvas and a sketch of its own.
const MAX_AT_ONCE: usize = 6;

/// A scene's number, and its share of the light.
pub(crate) type Share = (usize, f32);

/// A stretch of time that starts on an empty canvas.
pub(crate) struct Scene {
    pub start: u32,
    /// The position of the event that opens it. The first has none.
    pub event: Option<usize>,
    /// Whether the piece can be cut there: it restarts the sketch, and no earlier glide is under way.
    is_fresh: bool,
    /// The steps that it takes to fade in.
    fade: u32,
    /// The scenes that showed as it began. They fade out together.
    beneath: Vec<Share>,
}

pub(crate) struct Scenes(Vec<Scene>);

impl std::ops::Deref for Scenes {
    type Target = [Scene];

    fn deref(&self) -> &[Scene] {
        &self.0
    }
}

impl Scenes {
    pub(super) fn new() -> Self {
        Self(vec![Scene { start: 0, event: None, is_fresh: true, fade: 0, beneath: Vec::new() }])
    }

    /// Adds a scene, which must not start before any other.
    pub(super) fn open(&mut self, start: u32, event: usize, fade: u32, is_fresh: bool) {
        let mut beneath = if fade > 0 { self.shares(start) } else { Vec::new() };
        beneath.retain(|share| share.1 > 0.0);
        if beneath.len() == MAX_AT_ONCE {
            sort::by(&mut beneath, |a, b| b.1.total_cmp(&a.1));
            let (_, faintest) = beneath.pop().expect("there are several");
            beneath.iter_mut().for_each(|share| share.1 /= 1.0 - faintest);
        }
        self.0.push(Scene { start, event: Some(event), is_fresh, fade, beneath });
    }

    /// The number of the latest scene to have begun by a step.
    pub fn at(&self, step: u32) -> usize {
        self.partition_point(|scene| scene.start <= step) - 1
    }

    /// The scenes that show at a step, with the latest last.
    pub fn shares(&self, step: u32) -> Vec<Share> {
        let latest = self.at(step);
        let Scene { start, fade, beneath, .. } = &self[latest];
        let own = progress(*start, *fade, step).0 as f32;
        let fading = beneath.iter().filter(|_| step - start < *fade);
        fading.map(|&(scene, share)| (scene, share * (1.0 - own))).chain([(latest, own)]).collect()
    }

    /// The latest scene at which a piece can be cut without changing the picture at a step.
    /// `allows` has the last word, given the position of its event.
    pub fn cut_for(&self, step: u32, allows: impl Fn(usize) -> bool) -> &Scene {
        let (mut until, mut has_shown_alone) = (step, false);
        for scene in self[..=self.at(step)].iter().rev() {
            has_shown_alone |= scene.start + scene.fade <= until;
            if has_shown_alone && scene.is_fresh && scene.event.is_none_or(&allows) {
                return scene;
            }
            until = scene.start;
        }
        unreachable!("the first is fresh, and does not fade in")
    }
}

/// The share of a picture's light that is left when it has gone this far to black. The square makes the fade look even.
pub(crate) fn light_left(blackness: f32) -> f32 {
    (1.0 - blackness) * (1.0 - blackness)
}
