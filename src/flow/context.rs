use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use super::guides::{Guides, Probe};
use crate::math::{Point, Random, Wrap, hash};
use crate::noise::Noise;

pub(crate) const STEPS_PER_SECOND: u32 = 60;

/// A method of a sketch that may follow another within one step.
pub(crate) enum Call {
    Update = 1,
    Draw = 2,
}

/// All that a sketch may know about the world at one step.
#[derive(Debug)]
pub struct Context {
    seed: u32,
    size: Point,
    wrap: Wrap,
    step: u32,
    fraction: f32,
    loop_steps: Option<u32>,
    pointer: Option<Point>,
    guides: Option<Arc<Guides>>,
    /// It is there if a window may want to show this step's field.
    probe: Option<Arc<Probe>>,
    /// The names of the parameters that change from step to step.
    animated: Vec<&'static str>,
    /// Whether the step was asked for. If not, a sketch without memory need not be drawn again.
    timed: AtomicBool,
    /// Whether the fraction of the step was asked for, as a part of the time or by itself.
    fraction_read: AtomicBool,
    /// Whether the pointer was asked for.
    stirred: AtomicBool,
    /// Whether the guides were asked for.
    guided: AtomicBool,
    /// The longest lifetime of the particles that have moved, where `u32::MAX` is for ever.
    lifetime: AtomicU32,
    /// The number of the next family of random streams.
    family: AtomicU32,
}

impl Context {
    /// The context of one step, for using fields and particles outside a sketch.
    pub fn new(seed: u32, canvas: [u32; 2], step: u32) -> Self {
        Self::at(seed, canvas, step, None, None)
    }

    pub(crate) fn at(
        seed: u32,
        canvas: [u32; 2],
        step: u32,
        loop_steps: Option<u32>,
        pointer: Option<Point>,
    ) -> Self {
        let size = canvas.map(|side| side as f32).into();
        let (wrap, guides, probe, animated, timed, stirred, guided, lifetime) = Default::default();
        Self {
            seed,
            size,
            wrap,
            step,
            fraction: 0.0,
            loop_steps,
            pointer,
            guides,
            probe,
            animated,
            timed,
            fraction_read: AtomicBool::new(false),
            stirred,
            guided,
            lifetime,
            family: AtomicU32::new(0),
        }
    }

    pub(crate) fn later_by(self, fraction: f32) -> Self {
        Self { fraction, ..self }
    }

    pub(crate) fn animating(self, animated: Vec<&'static str>) -> Self {
        Self { animated, ..self }
    }

    pub(crate) fn tiled(self, is_tile: bool) -> Self {
        Self { wrap: Wrap::new(self.size, is_tile), ..self }
    }

    pub(crate) fn directed(self, guides: Option<Arc<Guides>>, probe: Option<Arc<Probe>>) -> Self {
        Self { guides, probe, ..self }
    }

    /// The piece's seed.
    pub fn seed(&self) -> u32 {
        self.seed
    }

    /// The canvas's width and height in canvas units, whatever the size in pixels.
    pub fn size(&self) -> Point {
        self.size
    }

    /// The middle of the canvas.
    pub fn center(&self) -> Point {
        self.size / 2.0
    }

    /// Whether the canvas is a tile on which the sketch has to repeat, so that each edge goes on at
    /// the opposite edge. It can be only for a sketch whose [`tiling`](crate::Sketch::tiling) is a pattern.
    pub fn is_tile(&self) -> bool {
        self.wrap.tile().is_some()
    }

    /// The move from one point to another. On a tile it is the shortest, which may cross an edge.
    pub fn offset(&self, from: impl Into<Point>, to: impl Into<Point>) -> Point {
        self.wrap.shortest(to.into() - from.into())
    }

    pub(crate) fn wrap(&self) -> Wrap {
        self.wrap
    }

    /// Steps since the sketch started. In a loop it returns to 0 each time round.
    pub fn step(&self) -> u32 {
        self.timed.store(true, Relaxed);
        self.step
    }

    /// How many steps after [`step`](Self::step) this picture is, between -1 and 1. It is 0 unless a
    /// shutter is open. To blur something that `update` moves, draw it at `position + velocity * cx.fraction()`.
    pub fn fraction(&self) -> f32 {
        self.fraction_read.store(true, Relaxed);
        self.fraction
    }

    /// [`step`](Self::step) in seconds, with its [`fraction`](Self::fraction).
    pub fn time(&self) -> f32 {
        (self.step() as f32 + self.fraction()) / STEPS_PER_SECOND as f32
    }

    /// How far round the loop this step is, from 0 up to 1, if the piece is a loop.
    pub fn phase(&self) -> Option<f32> {
        let steps =
            |length: f32| (self.step() as f32 + self.fraction()).rem_euclid(length) % length;
        self.loop_steps.map(|length| steps(length as f32) / length as f32)
    }

    /// The loop's [`phase`](Self::phase), or if the piece is no loop the [`time`](Self::time) over this many
    /// seconds, which goes on past 1. Whatever comes round once as this grows by 1 closes in any loop.
    pub fn phase_or(&self, seconds: f32) -> f32 {
        self.phase()
            .unwrap_or_else(|| if seconds.is_normal() { self.time() / seconds } else { 0.0 })
    }

    /// Where the pointer is while the right mouse button is held. It is recorded, so it replays.
    pub fn pointer(&self) -> Option<Point> {
        self.stirred.store(true, Relaxed);
        self.pointer
    }

    pub(super) fn guides(&self) -> Option<&Guides> {
        self.guided.store(true, Relaxed);
        self.guides.as_deref()
    }

    pub(super) fn probe(&self) -> Option<&Arc<Probe>> {
        self.probe.as_ref()
    }

    /// Whether the parameter of this name moves by itself: it has keyframes or a drive, or is a drift
    /// that has left its start, or a formula that follows the time, the sound or such a parameter.
    /// The name `"guides"` asks whether any of the sketch's guides moves.
    pub fn is_animated(&self, parameter: &str) -> bool {
        self.animated.contains(&parameter)
    }

    /// The seed's noise, with the default settings. On a tile it can [repeat](Noise::repeating).
    pub fn noise(&self) -> Noise {
        Noise::new(self.seed).on(self.wrap)
    }

    /// The seed's random stream for a key. It starts alike at every step.
    pub fn random(&self, key: u64) -> Random {
        Random::new(self.seed, key)
    }

    /// A random stream for a key that is new at each step.
    pub fn step_random(&self, key: u64) -> Random {
        Random::new(self.seed, hash(key, self.step().into()))
    }

    /// The key of a family of random streams that is new at each step and at each call.
    pub(crate) fn next_family(&self) -> u64 {
        let call = self.family.fetch_add(1, Relaxed);
        hash(hash(!u64::from(self.seed), self.step().into()), call.into())
    }

    /// Gives the calls that follow families of their own, whether or not `new` and `update` ran with this context.
    pub(crate) fn begin(&self, call: Call) {
        self.family.store((call as u32) << 30, Relaxed);
    }

    /// Tells the user something that stops nothing, such as that a limit has been reached. The same text is told only once.
    pub fn warn(&self, text: impl std::fmt::Display) {
        crate::warning::warn(text);
    }

    pub(crate) fn loop_steps(&self) -> Option<u32> {
        self.loop_steps
    }

    /// Hears that particles with this lifetime have moved.
    pub(super) fn note_lifetime(&self, steps: u32) {
        self.lifetime.fetch_max(if steps == 0 { u32::MAX } else { steps }, Relaxed);
    }

    /// The longest lifetime since the last call, where 0 is for ever, if any particles have moved.
    pub(crate) fn take_lifetime(&self) -> Option<u32> {
        match self.lifetime.swap(0, Relaxed) {
            0 => None,
            u32::MAX => Some(0),
            steps => Some(steps),
        }
    }

    pub(crate) fn was_stirred(&self) -> bool {
        self.stirred.load(Relaxed)
    }

    pub(crate) fn was_guided(&self) -> bool {
        self.guided.load(Relaxed)
    }

    pub(crate) fn was_fraction_read(&self) -> bool {
        self.fraction_read.load(Relaxed)
    }

    pub(crate) fn was_timed(&self) -> bool {
        self.timed.load(Relaxed)
    }
}
