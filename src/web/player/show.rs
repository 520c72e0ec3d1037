//! The moment that a page shows, and what each change does to it. As in the window, a change is an
//! event while the piece plays, and holds for all time while it is paused.

use crate::canvas::Color;
use crate::error::{Error, Result};
use crate::math::Point;
use crate::piece::{Output, Piece};
use crate::player::Player;
use crate::sketch::Value;
use crate::timeline::Event;
use crate::web::budget;
use crate::web::url_state::{UrlState, parse_value};
use crate::{export, limits};

/// The most pixels that are drawn for a screen: those of 4K.
const SCREEN_PIXELS: f64 = 3840.0 * 2160.0;
/// The most that are drawn where the screen has fewer.
const OUTPUT_PIXELS: u32 = 1 << 22;
/// With more than this, an address would be too long for a browser to keep.
const MAX_EVENTS: usize = 30_000;

#[derive(Clone, Copy)]
pub(super) struct Opening {
    /// The pixels that there is room for.
    pub room: [f64; 2],
    /// Whether the visitor has asked for less motion.
    pub is_calm: bool,
    /// Whether to play on from the address's step.
    pub resumes: bool,
}

pub(super) struct Show {
    own: Piece,
    /// Without its step.
    state: UrlState,
    player: Player,
    room: [f64; 2],
    size: [u32; 2],
    /// The moment that is shown, or being replayed toward.
    step: u32,
    pub playing: bool,
    /// The steps until the player is there.
    pub left: u32,
    /// The changes for the next step.
    pending: Option<Event>,
    /// Which of the player's pictures the page has.
    taken: Option<u64>,
    seeds: Vec<u32>,
}

fn size_within(room: [f64; 2], canvas: [u32; 2]) -> [u32; 2] {
    let shape = canvas.map(f64::from);
    let zoom = (SCREEN_PIXELS / (shape[0] * shape[1])).sqrt();
    Output::size_within([0, 1].map(|axis| room[axis].min(zoom * shape[axis]).min(8192.0)), canvas)
}

impl Show {
    pub fn open(own: &Piece, address: &str, opening: Opening) -> Result<Self> {
        let state = UrlState::read(address, own)?;
        let piece = state.piece(own)?;
        let set = state.settings.iter().flat_map(|setting| own.sketch.index_of(&setting.0));
        let changes = state.events.iter().flat_map(|event| &event.set);
        (set.map(|index| (index, &piece.values[index])))
            .chain(changes.map(|(index, value)| (*index, value)))
            .try_for_each(|(index, value)| budget::check(own, index, value))?;

        let playing = opening.resumes || state.step.is_none() && !opening.is_calm;
        let step = if playing { piece.step.unwrap_or(piece.range()[0]) } else { piece.moment() };
        let step = (step as u32).min(limits::STEPS - 1);
        let (screen, output) = (size_within(opening.room, own.canvas), export::picture_size(own)?);
        let suits = !playing && output[0] > screen[0] && output[0] * output[1] <= OUTPUT_PIXELS;
        let size = if suits { output } else { screen };
        let mut player = Player::new(&piece, size)?;
        let left = player.approach(step)?;
        if left > limits::WARM_UP && step > own.moment() as u32 {
            let problem = format!("{left} steps would have to be replayed, too many for a page");
            return Err(Error::usage(problem).at("step").and(budget::ELSEWHERE));
        }
        Ok(Self {
            own: own.clone(),
            state: UrlState { step: None, ..state },
            seeds: vec![player.timeline().run_at(step).1],
            player,
            room: opening.room,
            size,
            step,
            playing,
            left: left as u32,
            pending: None,
            taken: None,
        })
    }

    pub fn piece(&self) -> &Piece {
        self.player.piece()
    }

    pub fn seed(&self) -> u32 {
        self.player.timeline().run_at(self.step).1
    }

    /// Where the moment lies in the whole piece.
    pub fn position(&self) -> u32 {
        self.player.timeline().position(self.step.into())
    }

    pub fn stirs(&self) -> bool {
        self.player.stirs()
    }

    pub fn background(&self) -> Color {
        self.player.stack().background
    }

    pub fn settings(&self) -> Vec<Value> {
        let mut settings = self.player.timeline().settings(self.step.into());
        for (index, value) in self.pending.iter().flat_map(|event| &event.set) {
            settings[*index] = value.clone();
        }
        settings
    }

    pub fn address(&self) -> String {
        UrlState { step: Some(self.position()), ..self.state.clone() }.write(&self.own)
    }

    /// Fills `pixels` and returns their size, if there is a picture that the page has not had.
    pub fn take_picture(&mut self, pixels: &mut Vec<u8>) -> Option<[u32; 2]> {
        let count = Some(self.player.pictures());
        (self.left == 0 && std::mem::replace(&mut self.taken, count) != count).then(|| {
            self.player.read_pixels(pixels);
            self.size
        })
    }

    pub fn work(&mut self) -> Result<u32> {
        if self.left > 0 {
            self.left = self.player.approach(self.step)? as u32;
        }
        Ok(self.left)
    }

    /// Replays another visit, unless it cannot be played.
    fn load(&mut self, state: UrlState, step: u32) -> Result<()> {
        let size = size_within(self.room, self.own.canvas);
        self.player = Player::new(&state.piece(&self.own)?, size)?;
        (self.state, self.size, self.step) = (state, size, step);
        (self.left, self.pending, self.taken) = (1, None, None);
        Ok(())
    }

    /// The step at which another seed, or the piece's own values, are shown.
    fn first_step(&self) -> u32 {
        if self.playing && self.own.loop_steps.is_none() {
            self.own.range()[0] as u32
        } else {
            self.step
        }
    }

    pub fn advance(&mut self, steps: u32) -> Result<()> {
        if !self.playing || self.left > 0 {
            return Ok(());
        }
        if self.step + steps >= limits::STEPS || self.state.events.len() > MAX_EVENTS {
            return self.load(self.state.settled(&self.own), 0);
        }
        self.go_on(steps)
    }

    fn go_on(&mut self, steps: u32) -> Result<()> {
        if let Some(event) = self.pending.take() {
            // An address may have had later ones.
            self.state.events.retain(|old| old.step <= event.step);
            self.state.events.push(event.clone());
            if self.piece().has_events_after(event.step) {
                return self.load(self.state.clone(), self.step + steps);
            }
            self.player.perform(event);
        }
        (self.step, self.left) = (self.step + steps, self.left + steps);
        Ok(())
    }

    /// A change that was just made is part of the paused picture.
    fn take_in_pending(&mut self) -> Result<()> {
        self.go_on(self.pending.is_some().into())
    }

    pub fn pause(&mut self) -> Result<()> {
        self.playing ^= true;
        self.take_in_pending()?;
        // A link may have been copied in the middle of a stir.
        self.point(None);
        Ok(())
    }

    /// What is playing is only shrunk to fit less room, since a replay would hold it up.
    pub fn resize(&mut self, room: [f64; 2]) -> Result<()> {
        let size = size_within(room, self.own.canvas);
        let is_as_it_was = std::mem::replace(&mut self.room, room) == room || size == self.size;
        if is_as_it_was || self.playing && size[0] < self.size[0] {
            return Ok(());
        }
        self.take_in_pending()?;
        self.load(self.state.clone(), self.step)
    }

    pub fn reseed(&mut self, seed: u32) -> Result<()> {
        self.take_in_pending()?;
        self.load(
            UrlState { seed: Some(seed), ..self.state.settled(&self.own) },
            self.first_step(),
        )?;
        if !self.seeds.contains(&seed) {
            self.seeds.push(seed);
        }
        Ok(())
    }

    /// To the next seed that was seen, or the one before.
    pub fn walk(&mut self, forward: bool) -> Result<()> {
        let place = self.seeds.iter().position(|&seen| seen == self.seed());
        let next = place.and_then(|place| place.checked_add_signed(if forward { 1 } else { -1 }));
        let end = if forward { "last" } else { "first" };
        match next.and_then(|next| self.seeds.get(next)) {
            Some(&seed) => self.reseed(seed),
            None => Err(Error::usage(format!("that is the {end} seed seen; click for a new one"))),
        }
    }

    /// Back to the piece's own values, with the same seed.
    pub fn reset(&mut self) -> Result<()> {
        self.load(UrlState { seed: self.state.seed, ..UrlState::default() }, self.first_step())
    }

    pub fn scale(&mut self, factor: f64) -> Result<()> {
        let (index, value) = self.own.sketch.scaled(&self.settings(), factor)?;
        self.change(index, value, true)
    }

    pub fn set(&mut self, name: &str, text: &str) -> Result<()> {
        let index = self.own.sketch.index_of(name)?;
        let value = parse_value(&self.own.sketch.specs[index], text)?;
        budget::check(&self.own, index, &value)?;
        self.change(index, value, false)
    }

    /// Whether a change can be an event. A loop has none.
    fn performs(&self) -> bool {
        self.playing && self.own.loop_steps.is_none()
    }

    fn pending(&mut self) -> &mut Event {
        self.pending.get_or_insert(Event { step: self.step + 1, ..Event::default() })
    }

    fn change(&mut self, index: usize, value: Value, clear: bool) -> Result<()> {
        if self.performs() && !self.piece().drives.contains_key(&index) {
            let event = self.pending();
            event.set.retain(|old| old.0 != index);
            event.set.push((index, value));
            event.clear |= clear;
            return Ok(());
        }
        let mut state = self.state.clone();
        state.set(&self.own, (self.own.sketch.specs[index].name.into(), value.to_string()));
        self.load(state, self.step)
    }

    /// Holds the pointer at a place on the canvas, or lets it go.
    pub fn point(&mut self, place: Option<Point>) {
        let held =
            self.state.events.iter().chain(&self.pending).rev().find_map(|event| event.pointer);
        if self.performs() && place != held.flatten() {
            self.pending().pointer = Some(place);
        }
    }
}
