//! Running sketches: seeking, layers, cross-fades and loops.
//!
//! Each scene that shows has its own player. One that is fading out plays a copy of the piece with only
//! the shared part of every later event. So any step of a cross-fade can be sought, however many came before.
//! In a loop with a simulation, each time round counts as a scene, and fades into the next.

mod checkpoints;
mod fingerprint;
#[cfg(test)]
mod glide_tests;
mod guides;
mod inputs;
mod layer;
mod looping;
mod scene;
mod simulation;
#[cfg(test)]
mod simulation_tests;
mod sources;
mod tiling;

use std::collections::BTreeMap;

use crate::canvas::{Canvas, Color, Encoding, Finish, Finisher, Image, LayerStack};
use crate::error::{Error, Result};
use crate::flow::guides::Arrows;
use crate::piece::{Output, Piece};
use crate::sketch::{Layer, Past};
use crate::timeline::{Event, Share, Timeline, light_left};
use crate::units::check_pair;
use crate::warning::warn;
use layer::LayerPlayer;
use looping::check_seam;
use scene::ScenePlayer;
use scene::Showing;
pub(crate) use scene::{Slice, SubStep};

/// Draws a [`Piece`] step by step. The window and every export are views of one.
/// See [`Sketch`](crate::Sketch) for an example.
pub struct Player {
    /// It has the whole piece, and draws its latest scene.
    latest: ScenePlayer,
    /// The earlier scenes that are still fading out, by their numbers.
    fading: BTreeMap<usize, ScenePlayer>,
    /// The step that it was last asked for.
    step: u32,
    /// How often a cross-fade or a blackout has moved on.
    fades: u64,
}

impl std::fmt::Debug for Player {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Player").field("piece", self.piece()).finish_non_exhaustive()
    }
}

impl Player {
    /// A player that draws the piece's canvas on `size` pixels.
    ///
    /// # Errors
    ///
    /// If a side is 0 or more than 32,768, or an image that the piece names cannot be read.
    pub fn new(piece: &Piece, size: [u32; 2]) -> Result<Self, Error> {
        check_pair(size).map_err(|error| error.at("size"))?;
        Self::on(piece, Canvas::raster(piece.canvas, size, 0..size[1]))
    }

    /// A player that draws on a band of pixels, or records lines.
    pub(crate) fn on(piece: &Piece, canvas: Canvas) -> Result<Self> {
        let mut piece = piece.clone();
        piece.load_files()?;
        let player = ScenePlayer::new(piece, &canvas)?;
        check_seam(&player.timed, |piece| {
            let mut small = Self::new(piece, Output::size_within([96.0; 2], piece.canvas))?;
            small.seek(30).map(|()| small.pixels())
        })?;
        player.laps().inspect(|laps| laps.announce());
        Ok(Self { latest: player, fading: BTreeMap::new(), step: 0, fades: 0 })
    }

    /// Brings the picture to a step, from wherever it is. The pixels are the same by any route.
    ///
    /// # Errors
    ///
    /// If the sketch panics, or the step is more than 24 hours in.
    pub fn seek(&mut self, step: u32) -> Result<(), Error> {
        while self.approach(step)? > 0 {}
        Ok(())
    }

    /// The picture as rows of sRGB red, green, blue and alpha bytes.
    pub fn pixels(&self) -> Vec<u8> {
        let mut pixels = Vec::new();
        self.read_pixels(&mut pixels);
        pixels
    }

    /// The same as [`pixels`](Self::pixels), into a buffer that can serve frame after frame.
    pub fn read_pixels(&self, pixels: &mut Vec<u8>) {
        let stack = self.stack();
        let finish = self.dimmed(self.latest.finish, self.step);
        let finisher = Finisher::new(finish, self.piece().canvas, stack.size());
        stack.resolve(finisher, Encoding::default(), pixels);
    }

    /// Runs at most one step of each scene toward `step`, and says how many are left.
    pub(crate) fn approach(&mut self, step: u32) -> Result<u64> {
        self.approach_between(step.into())
    }

    /// The same for a time between two steps.
    pub(crate) fn approach_between(&mut self, at @ SubStep { step, .. }: SubStep) -> Result<u64> {
        let mut beneath = self.shares(step);
        let (latest, _) = beneath.pop().expect("one always shows");
        let was_fading = !self.fading.is_empty();
        self.fading.retain(|scene, _| beneath.iter().any(|share| share.0 == *scene));
        for &(scene, _) in &beneath {
            if !self.fading.contains_key(&scene) {
                let player = self.scene_player_for(scene)?;
                self.fading.insert(scene, player);
            }
        }
        if self.latest.laps().is_some() {
            self.latest.set_lap(latest as u32);
        }
        let [then, now] = [self.step, step].map(|step| self.timeline().blackness(step));
        let is_fading = was_fading || !self.fading.is_empty() || then != now;
        self.fades += u64::from(is_fading && self.step != step);
        self.step = step;
        self.scene_players().try_fold(0, |left, player| Ok(player.approach(at)?.max(left)))
    }

    /// Whether going on to a time between two steps may change the picture.
    pub(crate) fn changes_by(&mut self, at: SubStep) -> Result<bool> {
        self.scene_players()
            .try_fold(false, |changes, player| Ok(changes || player.changes_by(at)?))
    }

    /// The scenes that show at a step, with the latest last.
    pub(crate) fn shares(&self, step: u32) -> Vec<Share> {
        match self.latest.laps() {
            Some(laps) => laps.shares(step),
            None => self.timeline().scenes.shares(step),
        }
    }

    /// A number for each of its simulations. Players with the same number can share a checkpoint at this step.
    pub(crate) fn simulation_keys(&self, step: u32) -> Result<Vec<u64>> {
        let step = self.piece().loop_steps.map_or(step, |length| step % length);
        let key = |player: &LayerPlayer| player.simulation_key(&self.latest.timed, step);
        self.latest.players.iter().filter_map(key).collect()
    }

    /// A player that draws a scene as if no other had followed. It takes over the canvases that have that scene on them.
    fn scene_player_for(&mut self, scene: usize) -> Result<ScenePlayer> {
        let mut piece = self.piece().clone();
        if self.latest.laps().is_some() {
            let mut player = ScenePlayer::new(piece, &self.latest.another_canvas())?;
            player.take_over_lap(&mut self.latest, scene as u32);
            return Ok(player);
        }
        let end = self.timeline().scenes[scene + 1].event.expect("only the first has none");
        for event in &mut piece.events[end..] {
            *event = event.split(self.piece().sketch()).1;
        }
        let mut player = ScenePlayer::new(piece, &self.latest.another_canvas())?;
        player.take_over(&mut self.latest, scene);
        Ok(player)
    }

    fn scene_players(&mut self) -> impl Iterator<Item = &mut ScenePlayer> {
        self.fading.values_mut().chain([&mut self.latest])
    }

    /// Whether the picture moves, and the last step needed none before it.
    pub(crate) fn draws_each_step_afresh(&self) -> bool {
        self.latest.draws_each_step_afresh()
    }

    /// Leaves out the steps before a later one, if it needs none of them.
    pub(crate) fn skip_to(&mut self, step: u32) {
        self.scene_players().for_each(|player| player.skip_to(step));
    }

    /// With its files read.
    pub(crate) fn piece(&self) -> &Piece {
        &self.latest.timed.piece
    }

    /// Adds an event for a step that has not run yet, as [`Piece::insert`] does.
    pub(crate) fn perform(&mut self, event: Event) {
        let Self { latest, fading, .. } = self;
        // Their pieces have lost the later cuts, so they are made again from the whole.
        if latest.timed.piece.has_events_after(event.step) {
            fading.clear();
        }
        for player in fading.values_mut() {
            player.perform(event.split(latest.timed.piece.sketch()).1);
        }
        latest.perform(event);
    }

    /// Takes from a player of the same size the layers that an edit has left alone, so that they
    /// need no replay.
    pub(crate) fn keep_unchanged(&mut self, mut old: Self) {
        if self.piece().sketch.has_layers() {
            self.latest.keep_unchanged(&mut old.latest);
        }
    }

    pub(crate) fn timeline(&self) -> &Timeline {
        &self.latest.timed.timeline
    }

    /// The layers that the latest scene shows, from the bottom up, each with its position in the piece.
    pub(crate) fn visible(&self) -> impl Iterator<Item = (usize, &Layer, &Showing, &Canvas)> {
        let ScenePlayer { players, showing, .. } = &self.latest;
        let layer =
            |place: usize| (place, &players[place].layer, &showing[place], &players[place].canvas);
        self.latest.visible().map(layer)
    }

    /// How the layer at a position shows in the latest scene, and its canvas.
    pub(crate) fn showing(&self, place: usize) -> (&Showing, &Canvas) {
        (&self.latest.showing[place], &self.latest.players[place].canvas)
    }

    pub(crate) fn is_cross_fading(&self) -> bool {
        !self.fading.is_empty()
    }

    /// Some slices of the latest scene, before its finish.
    pub(crate) fn stack_of(&self, slices: &[Slice]) -> LayerStack<'_> {
        self.latest.stack_of(slices)
    }

    /// The ink of a layer that is a matte, if the player has a whole picture.
    pub(crate) fn matte(&self, place: usize) -> Image {
        Image::of(&self.latest.matte(place))
    }

    /// That of the latest scene.
    pub(crate) fn background(&self) -> Color {
        self.latest.background()
    }

    /// Whether the lowest layer is shaded and says nothing of what lies around it, so that a margin is white.
    pub(crate) fn lies_on_bare_paper(&self) -> bool {
        self.visible().next().is_some_and(|(.., canvas)| canvas.lies_on_bare_paper())
    }

    /// The picture before its finish.
    pub(crate) fn stack(&self) -> LayerStack<'_> {
        if self.fading.is_empty() {
            return self.latest.stack();
        }
        let player = |scene| self.fading.get(&scene).unwrap_or(&self.latest);
        let part = |(scene, share)| (player(scene).stack(), share);
        LayerStack::mixed(self.shares(self.step).into_iter().map(part).collect())
    }

    /// How many layers of pixels the latest scene has.
    pub(crate) fn layer_count(&self) -> usize {
        self.latest.layer_count()
    }

    /// How many layers of pixels a scene wants, if there is no room for them.
    pub(crate) fn excess_layers(&self) -> Option<usize> {
        self.fading.values().chain([&self.latest]).filter_map(ScenePlayer::excess_layers).max()
    }

    /// Whether any sketch has ever asked for the pointer.
    pub(crate) fn stirs(&self) -> bool {
        self.latest.stirs()
    }

    /// Has it note the field of each step that it is asked for, from now on.
    pub(crate) fn probe_fields(&mut self) {
        self.latest.players.iter_mut().for_each(LayerPlayer::probe_field);
    }

    /// The field of each layer that has one, if it is noting them.
    pub(crate) fn arrows(&self) -> Vec<Option<Arrows>> {
        self.latest.players.iter().map(|player| player.arrows.clone()).collect()
    }

    /// A count that goes up whenever the picture may have changed.
    #[cfg_attr(not(target_family = "wasm"), allow(dead_code))]
    pub(crate) fn pictures(&self) -> u64 {
        self.latest.pictures() + self.fades
    }

    pub(crate) fn past(&self) -> Past {
        self.latest.past(self.step)
    }

    pub(crate) fn finish_at(&self, step: u32) -> Finish {
        self.dimmed(self.timeline().finish(step), step)
    }

    fn dimmed(&self, finish: Finish, step: u32) -> Finish {
        let (dimming, is_tile) =
            (1.0 - light_left(self.timeline().blackness(step)), self.piece().tile);
        if is_tile && finish.vignette > 0.0 {
            warn("a tile has no vignette, since its dark corners would show in the repeat");
        }
        Finish { dimming, is_tile, vignette: if is_tile { 0.0 } else { finish.vignette }, ..finish }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prelude::*;

    struct Covered;

    impl Sketch for Covered {
        const NAME: &str = "covered";
        type Params = ();

        fn new(_: &Context, (): &()) -> Self {
            Self
        }

        fn draw(&self, cx: &Context, (): &(), canvas: &mut Canvas) {
            canvas.overlay(|c| c.rect(Point::ZERO, cx.size(), WHITE));
        }

        fn memory(_: &()) -> Memory {
            Memory::UNKNOWN
        }
    }

    #[test]
    fn a_step_that_was_passed_on_the_way_gets_its_overlay_when_it_is_asked_for() {
        let mut player = Player::new(&Piece::new::<Covered>(0), [4, 3]).unwrap();
        (0..=5).for_each(|_| _ = player.approach(100).unwrap());
        assert_eq!(player.pixels()[0], 0);
        player.seek(5).unwrap();
        assert_eq!(player.pixels()[0], 255);
    }
}
