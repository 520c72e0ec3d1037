//! A piece's layers at one step: which of them have to run, and how they lie on each other.

use std::ops::Range;

use super::layer::LayerPlayer;
use super::looping::Laps;
use crate::canvas::{Canvas, Color, Finish, LayerStack, MatteMode, StackLayer};
use crate::error::{Error, Result};
use crate::limits;
use crate::piece::{Piece, TimedPiece};
use crate::sketch::{LayerSettings, Past};
use crate::timeline::Event;

/// While a piece plays, a layer starts this many steps before it shows, so that the cut to it is on time.
const AHEAD: u32 = 240;
/// The steps that such a layer makes up at each step of the piece.
const CATCHING_UP: usize = 8;

/// A time between two steps, at which a shutter takes a sample.
#[derive(Clone, Copy)]
pub(crate) struct SubStep {
    pub step: u32,
    /// From 0 up to 1.
    pub fraction: f32,
    /// Whether the layers that have a past show their state at the next step, unless that is a cut.
    pub is_ahead: bool,
}

impl From<u32> for SubStep {
    fn from(step: u32) -> Self {
        Self { step, fraction: 0.0, is_ahead: false }
    }
}

pub(super) struct ScenePlayer {
    pub timed: TimedPiece,
    /// From the bottom up.
    pub players: Vec<LayerPlayer>,
    /// How each of them shows at `step`.
    pub showing: Vec<Showing>,
    pub finish: Finish,
    step: Option<u32>,
    /// How many layers all the canvases may have between them, if that is limited.
    pub room: Option<usize>,
    /// How often the finish or the layers' settings have changed.
    changes: u64,
}

#[derive(PartialEq)]
pub(crate) struct Showing {
    pub settings: LayerSettings,
    /// How far it has faded in, or `None` outside its times.
    presence: Option<f32>,
    /// Whether it is in the picture, and not only a matte.
    pub is_visible: bool,
    /// Whether it is in the picture, or is the matte of a layer that is needed.
    is_needed: bool,
    /// The position of its matte's layer.
    pub matte: Option<(usize, MatteMode)>,
}

/// Some of the canvas's layers that one of a piece's layers has.
#[derive(Clone)]
pub(crate) struct Slice {
    /// The position of the piece's layer.
    pub place: usize,
    pub layers: Range<usize>,
    pub is_under_finish: bool,
}

impl Showing {
    /// With its fade.
    pub fn opacity(&self) -> f32 {
        self.settings.opacity * self.presence.unwrap_or(0.0)
    }
}

impl ScenePlayer {
    /// The piece's files must have been read. Each layer gets a canvas like `canvas`.
    pub fn new(piece: Piece, canvas: &Canvas) -> Result<Self> {
        piece.sketch.check_links(&piece.values).map_err(|wrong| wrong.1)?;
        let timed = TimedPiece::new(piece);
        let player = |layer: &_| LayerPlayer::new(&timed, Clone::clone(layer), canvas.another());
        let players = timed.timeline.layers.iter().map(player).collect::<Result<_>>()?;
        let (showing, finish, step, changes) = Default::default();
        Ok(Self { timed, players, showing, finish, step, room: canvas.room(), changes })
    }

    /// An empty canvas like its own.
    pub fn another_canvas(&self) -> Canvas {
        self.players[0].canvas.another().with_room_for(self.room.unwrap_or(usize::MAX))
    }

    /// Adds an event for a step that has not run yet.
    pub fn perform(&mut self, event: Event) {
        self.step.take_if(|step| event.step <= *step);
        self.timed.perform(event);
    }

    /// Runs at most one step of each layer toward a time, and says how many are left.
    pub fn approach(&mut self, at @ SubStep { step, .. }: SubStep) -> Result<u64> {
        if step > limits::STEPS {
            let problem = format!("step {step} is past the limit of {} (24 hours)", limits::STEPS);
            return Err(Error::usage(problem));
        }
        if self.step != Some(step) {
            self.arrange(step)?;
        }
        let mut left = 0;
        for (place, step, fraction) in self.targets(at) {
            if let Some(room) = self.room {
                let others = self.layer_count() - self.players[place].canvas.layer_count();
                self.players[place].canvas.set_room(room.saturating_sub(others));
                self.players[place].canvas.check()?;
            }
            match self.players[place].approach(&self.timed, step)? {
                0 => self.at_fraction(place, fraction, LayerPlayer::redraw)?,
                own => left = left.max(own),
            }
        }
        Ok(left)
    }

    /// The step that each layer which is needed runs to for a sample, and the fraction from there.
    fn targets(&self, at: SubStep) -> Vec<(usize, u32, f32)> {
        let (timeline, next) = (&self.timed.timeline, at.step + 1);
        let goes_on = next <= limits::STEPS
            && timeline.scene_start(next) != next
            && !timeline.clears(next.into());
        let target = |place: usize| {
            let is_ahead = at.is_ahead
                && goes_on
                && self.players[place].past(&self.timed, at.step) != Past::Gone;
            (place, at.step + u32::from(is_ahead), at.fraction - f32::from(is_ahead))
        };
        (0..self.players.len()).filter(|&place| self.showing[place].is_needed).map(target).collect()
    }

    /// Calls a layer while the timeline is at a fraction of a step.
    fn at_fraction<T>(
        &mut self,
        place: usize,
        fraction: f32,
        call: fn(&mut LayerPlayer, &TimedPiece) -> T,
    ) -> T {
        self.timed.timeline.set_fraction(fraction);
        let outcome = call(&mut self.players[place], &self.timed);
        self.timed.timeline.set_fraction(0.0);
        outcome
    }

    /// Whether going on to a sample may change the picture.
    pub fn changes_by(&mut self, at: SubStep) -> Result<bool> {
        if self.step != Some(at.step) {
            return Ok(true);
        }
        for (place, step, fraction) in self.targets(at) {
            if self.players[place].step() != Some(step)
                || self.at_fraction(place, fraction, LayerPlayer::would_redraw)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Works out how the layers show at a step, stops those that have left, and starts those that are coming.
    fn arrange(&mut self, step: u32) -> Result<()> {
        let (showing, finish) = (showing_at(&self.timed, step)?, self.timed.timeline.finish(step));
        self.changes += u64::from(showing != self.showing || !finish.looks_like(self.finish));
        // An export waits for no clock, and has no memory to spare.
        let plays =
            self.room.is_none() && self.step.is_some_and(|last| (last..last + 8).contains(&step));
        (self.showing, self.finish, self.step) = (showing, finish, Some(step));
        let (clock, loops) =
            (self.timed.timeline.key_clock(step.into()), self.timed.piece.loop_steps.is_some());
        let idle =
            self.players.iter_mut().zip(&self.showing).filter(|(_, showing)| !showing.is_needed);
        for (player, Showing { settings, presence, .. }) in idle {
            let is_coming =
                presence.is_none() && (loops || settings.show.comes_within(clock, AHEAD));
            if plays && is_coming && player.past(&self.timed, step) != Past::Gone {
                // If it fails, it will again when it shows.
                (0..CATCHING_UP)
                    .all(|_| player.approach(&self.timed, step).is_ok_and(|left| left > 0));
            } else if player.is_running() {
                player.stop();
            }
        }
        Ok(())
    }

    fn needed(&self) -> impl Iterator<Item = &LayerPlayer> {
        self.players
            .iter()
            .zip(&self.showing)
            .filter(|(_, showing)| showing.is_needed)
            .map(|both| both.0)
    }

    /// The positions of the layers that are in the picture, from the bottom up.
    pub fn visible(&self) -> impl Iterator<Item = usize> {
        (0..self.showing.len()).filter(|&place| self.showing[place].is_visible)
    }

    /// How many layers of pixels the canvases that are needed have between them.
    pub fn layer_count(&self) -> usize {
        self.needed().map(|player| player.canvas.layer_count()).sum()
    }

    /// The same, if there is no room for them.
    pub fn excess_layers(&self) -> Option<usize> {
        Some(self.layer_count()).filter(|&count| self.room.is_some_and(|room| count > room))
    }

    /// That of the lowest layer that shows. As that fades, the next one's comes through, and last of all black.
    pub fn background(&self) -> Color {
        let (mut light, mut left) = ([0.0; 3], 1.0_f32);
        for place in self.visible() {
            let share = left.min(self.showing[place].presence.unwrap_or(0.0));
            let own = self.players[place].canvas.background_color();
            light.iter_mut().zip(own.rgb).for_each(|(light, own)| *light += share * own);
            left -= share;
        }
        Color::linear(light)
    }

    /// A layer with its matte, whether or not it is hidden.
    fn layer(&self, place: usize) -> StackLayer<'_> {
        let is_needed = self.showing[place].is_needed;
        self.shown_as(
            place,
            if is_needed { self.players[place].canvas.stack().layers } else { Vec::new() },
        )
    }

    /// Some ink with the opacity, the blend and the matte of a layer.
    fn shown_as<'a>(&'a self, place: usize, ink: Vec<StackLayer<'a>>) -> StackLayer<'a> {
        let showing = &self.showing[place];
        let matte = showing.matte.map(|(matte, mode)| (self.layer(matte), mode));
        StackLayer::group(ink, showing.opacity(), showing.settings.blend(), matte)
    }

    /// The picture before its finish.
    pub fn stack(&self) -> LayerStack<'_> {
        let mut under: Vec<_> = self.visible().collect();
        let finished =
            under.iter().take_while(|&&place| self.showing[place].settings.finish).count();
        let (above, like) = (under.split_off(finished), self.players[0].canvas.stack());
        let layers = |places: &[usize]| places.iter().map(|&place| self.layer(place)).collect();
        like.with(layers(&under), self.background()).with_above(layers(&above))
    }

    /// The same with only these slices, from the bottom up.
    pub fn stack_of(&self, slices: &[Slice]) -> LayerStack<'_> {
        let layer = |Slice { place, layers, .. }: &Slice| {
            self.shown_as(
                *place,
                self.players[*place].canvas.stack().layers[layers.clone()].to_vec(),
            )
        };
        let (under, above) = slices.split_at(slices.partition_point(|own| own.is_under_finish));
        let [under, above] = [under, above].map(|slices| slices.iter().map(layer).collect());
        self.players[0].canvas.stack().with(under, self.background()).with_above(above)
    }

    /// A matte's layer alone.
    pub fn matte(&self, place: usize) -> LayerStack<'_> {
        self.players[0].canvas.stack().with(vec![self.layer(place)], Color::BLACK)
    }

    /// Whether the picture moves, and no layer needs the steps before the last.
    pub fn draws_each_step_afresh(&self) -> bool {
        self.step.is_some_and(|step| self.past(step) == Past::Gone)
            && self.needed().any(|player| player.draws_each_step_afresh(&self.timed))
    }

    /// Leaves out the steps before a later one, in each layer that needs none of them.
    pub fn skip_to(&mut self, step: u32) {
        self.players.iter_mut().for_each(|player| player.skip_to(&self.timed, step));
    }

    /// Goes on with whatever another player has drawn of a scene. Their pieces are the same that far.
    pub fn take_over(&mut self, other: &mut Self, scene: usize) {
        for (own, theirs) in self.players.iter_mut().zip(&mut other.players) {
            if theirs.scene(&other.timed) == Some(scene) {
                own.take_over(theirs);
            }
        }
    }

    /// If it is a loop that a simulation keeps from repeating: how it goes round.
    pub fn laps(&self) -> Option<Laps> {
        Laps::of(&self.timed.piece).filter(|_| self.players.iter().any(|own| own.lap().is_some()))
    }

    /// Has its simulations play this time round the loop.
    pub fn set_lap(&mut self, lap: u32) {
        self.players.iter_mut().for_each(|player| player.set_lap(lap));
    }

    /// The same, going on with any that another player of the piece has in that lap.
    pub fn take_over_lap(&mut self, other: &mut Self, lap: u32) {
        for (own, theirs) in self.players.iter_mut().zip(&mut other.players) {
            if theirs.lap() == Some(lap) {
                own.take_over(theirs);
            }
        }
        self.set_lap(lap);
    }

    /// Goes on with each layer that is the same in another player's piece, on the same pixels.
    pub fn keep_unchanged(&mut self, old: &mut Self) {
        for (own, theirs) in self.players.iter_mut().zip(&mut old.players) {
            if self.timed.piece.draws_layer_as(&old.timed.piece, &own.layer, theirs.is_guided) {
                own.take_over(theirs);
            }
        }
    }

    /// The most that the steps before this one are to any layer's picture.
    pub fn past(&self, step: u32) -> Past {
        let each = self.players.iter().map(|player| player.past(&self.timed, step));
        each.max().expect("there is a layer")
    }

    /// Whether any sketch has ever asked for the pointer.
    pub fn stirs(&self) -> bool {
        self.players.iter().any(|player| player.stirs)
    }

    /// A count that goes up whenever the picture may have changed.
    pub fn pictures(&self) -> u64 {
        self.changes + self.players.iter().map(|player| player.pictures).sum::<u64>()
    }
}

fn showing_at(TimedPiece { piece, timeline }: &TimedPiece, step: u32) -> Result<Vec<Showing>> {
    let settings = timeline.layers.iter().map(|layer| timeline.layer_settings(layer, step.into()));
    let settings: Vec<_> = settings.collect();
    if settings.iter().any(|own| own.matte.layer().is_some()) {
        piece.sketch.check_links(&timeline.settings(step.into())).map_err(|wrong| wrong.1)?;
    }
    let has_solo = settings.iter().any(|own| own.solo);
    let showing = |settings: LayerSettings| {
        let presence = settings.presence(timeline.key_clock(step.into()));
        let is_visible =
            presence.is_some() && if has_solo { settings.solo } else { !settings.hidden };
        let matte = settings.matte.layer();
        let matte = matte.and_then(|(name, is_inverse)| {
            Some((
                piece.sketch.layer_named(name).ok()?,
                MatteMode { is_luma: settings.luma, is_inverse },
            ))
        });
        Showing { settings, presence, is_visible, is_needed: is_visible, matte }
    };
    let mut all: Vec<_> = settings.into_iter().map(showing).collect();
    for mut place in 0..all.len() {
        while let Showing { is_needed: true, matte: Some((matte, _)), .. } = all[place] {
            (all[matte].is_needed, place) = (all[matte].presence.is_some(), matte);
        }
    }
    Ok(all)
}
