//! The moment that a page shows. It plays by the window's [`Transport`], and writes each change into the
//! [`UrlState`] too, because the page may draw nothing that its address would not.

use crate::error::{Error, Result};
use crate::math::Point;
use crate::piece::{Output, Piece};
use crate::playback::{MAX_SIDE, Transport};
use crate::player::Player;
use crate::sketch::{Past, Value};
use crate::web::budget;
use crate::web::url_state::{UrlState, parse_value};
use crate::{export, limits};

/// The most pixels that are drawn for a screen: those of 4K.
const SCREEN_PIXELS: f64 = 3840.0 * 2160.0;
/// The most that are drawn where the screen has fewer.
const OUTPUT_PIXELS: u32 = 1 << 22;
/// A piece that cannot keep time is not played with fewer than these.
const FEWEST_PIXELS: f64 = 800.0 * 600.0;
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
    pub transport: Transport,
    pub player: Player,
    room: [f64; 2],
    size: [u32; 2],
    /// The share of the screen's resolution that the player has, and the share that it is to play at.
    pub resolution: f64,
    playing_resolution: f64,
    /// While a pause shows a sharp picture: the player that goes on afterwards, and its size.
    resting: Option<(Player, [u32; 2])>,
    /// The steps until the player has reached the transport.
    pub left: u32,
    /// Which of the player's pictures the page has.
    taken: Option<u64>,
}

fn size_within(room: [f64; 2], canvas: [u32; 2]) -> [u32; 2] {
    let shape = canvas.map(f64::from);
    let zoom = (SCREEN_PIXELS / (shape[0] * shape[1])).sqrt();
    let room = [0, 1].map(|axis| room[axis].min(zoom * shape[axis]).min(MAX_SIDE.into()));
    Output::size_within(room, canvas)
}

impl Show {
    pub fn open(own: &Piece, address: &str, opening: Opening) -> Result<Self> {
        let state = UrlState::read(address, own)?;
        let piece = state.piece(own)?;
        let set = state.settings.iter().flat_map(|setting| own.sketch().index_of(&setting.0));
        let changes = state.events.iter().flat_map(|event| &event.set);
        (set.map(|index| (index, piece.value(index))))
            .chain(changes.map(|(index, value)| (*index, value)))
            .try_for_each(|(index, value)| budget::check(own, index, value))?;

        let playing = opening.resumes || state.step.is_none() && !opening.is_calm;
        let step = if playing { piece.opening_step() } else { piece.moment() as u32 };
        let transport = Transport::new(piece, step, playing);
        let (piece, step) = (transport.piece(), transport.step);
        let (screen, output) = (size_within(opening.room, own.canvas), export::picture_size(own)?);
        let suits = !playing && output[0] > screen[0] && output[0] * output[1] <= OUTPUT_PIXELS;
        let size = if suits { output } else { screen };
        let mut player = Player::new(piece, size)?;
        let left = player.approach(step)?;
        if left > limits::WARM_UP && step > own.moment() as u32 {
            let problem = format!("{left} steps would have to be replayed, too many for a page");
            return Err(Error::usage(problem).at("step").and(budget::ELSEWHERE));
        }
        let (own, state, room) = (own.clone(), UrlState { step: None, ..state }, opening.room);
        Ok(Self {
            own,
            state,
            transport,
            player,
            room,
            size,
            resolution: 1.0,
            playing_resolution: 1.0,
            resting: None,
            left: left as u32,
            taken: None,
        })
    }

    pub fn address(&self) -> String {
        UrlState { step: Some(self.transport.position()), ..self.state.clone() }.write(&self.own)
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
            self.left = self.player.approach(self.transport.step)? as u32;
        }
        Ok(self.left)
    }

    /// Replays another state, unless it cannot be played.
    fn load(&mut self, state: UrlState, step: u32) -> Result<()> {
        let piece = state.piece(&self.own)?;
        let (size, resolution) = self.size_in(self.room);
        self.player = Player::new(&piece, size)?;
        self.transport.load(piece, step);
        (self.state, self.resting) = (state, None);
        (self.size, self.resolution, self.left, self.taken) = (size, resolution, 1, None);
        Ok(())
    }

    /// The pixels to draw now, and their share of the screen's resolution.
    fn size_in(&self, room: [f64; 2]) -> ([u32; 2], f64) {
        let whole = size_within(room, self.own.canvas);
        let least = (FEWEST_PIXELS / (f64::from(whole[0]) * f64::from(whole[1]))).sqrt();
        match self.playing_resolution.max(least) {
            share if self.transport.playing && share < 0.9 => {
                (size_within(whole.map(|side| share * f64::from(side)), self.own.canvas), share)
            }
            _ => (whole, 1.0),
        }
    }

    /// Plays at a share of the screen's resolution. A sketch whose past stays does not, since every
    /// pause would replay all of that.
    pub fn play_at(&mut self, share: f64) -> Result<()> {
        let before = self.size_in(self.room).0;
        if self.player.past() != Past::Stays {
            self.playing_resolution = share;
        }
        if self.size_in(self.room).0 == before {
            return Ok(());
        }
        self.take_in_pending()?;
        self.load(self.state.clone(), self.transport.step)
    }

    /// Sharpens the picture for a pause, or goes back to playing at a lower resolution.
    fn fit_to_pause(&mut self) -> Result<()> {
        let (size, resolution) = self.size_in(self.room);
        if resolution == self.resolution {
            return Ok(());
        }
        let rested = self.resting.take().filter(|resting| resting.1 == size);
        let player = match rested {
            Some((player, _)) => player,
            None => Player::new(self.transport.piece(), size)?,
        };
        let old = (std::mem::replace(&mut self.player, player), self.size);
        self.resting = Some(old).filter(|_| !self.transport.playing);
        (self.size, self.resolution, self.left, self.taken) = (size, resolution, 1, None);
        Ok(())
    }

    /// The step at which another seed, or the piece's own values, are shown.
    fn first_step(&self) -> u32 {
        if self.transport.playing && self.own.loop_steps.is_none() {
            self.own.range()[0] as u32
        } else {
            self.transport.step
        }
    }

    pub fn advance(&mut self, steps: u32) -> Result<()> {
        if !self.transport.playing || self.left > 0 {
            return Ok(());
        }
        if self.transport.ends_within(steps) || self.state.events.len() > MAX_EVENTS {
            return self.load(self.state.settled(&self.own), 0);
        }
        self.go_on(steps)
    }

    fn go_on(&mut self, steps: u32) -> Result<()> {
        self.left += steps;
        let Some(event) = self.transport.advance(steps) else { return Ok(()) };
        // An address may have had later events.
        self.state.events.retain(|old| old.step <= event.step);
        self.state.events.push(event.clone());
        if self.transport.piece().has_events_after(event.step) {
            return self.load(self.state.clone(), self.transport.step);
        }
        self.player.perform(event.clone());
        self.resting.iter_mut().for_each(|resting| resting.0.perform(event.clone()));
        self.transport.perform(event);
        Ok(())
    }

    /// A change that was just made is part of the paused picture.
    fn take_in_pending(&mut self) -> Result<()> {
        self.go_on(self.transport.pending().is_some().into())
    }

    pub fn pause(&mut self) -> Result<()> {
        self.transport.playing ^= true;
        self.take_in_pending()?;
        self.fit_to_pause()?;
        // A link may have been copied in the middle of a stir.
        if self.state.events.iter().any(|event| event.pointer.is_some()) {
            self.point(None);
        }
        Ok(())
    }

    /// What is playing is only shrunk to fit less room, since a replay would hold it up.
    pub fn resize(&mut self, room: [f64; 2]) -> Result<()> {
        let (size, _) = self.size_in(room);
        let is_as_it_was = std::mem::replace(&mut self.room, room) == room || size == self.size;
        if is_as_it_was || self.transport.playing && size[0] < self.size[0] {
            return Ok(());
        }
        self.take_in_pending()?;
        self.load(self.state.clone(), self.transport.step)
    }

    pub fn reseed(&mut self, seed: u32) -> Result<()> {
        self.take_in_pending()?;
        self.load(UrlState { seed: Some(seed), ..self.state.settled(&self.own) }, self.first_step())
    }

    /// Back to the piece's own values, with the same seed.
    pub fn reset(&mut self) -> Result<()> {
        self.load(UrlState { seed: self.state.seed, ..UrlState::default() }, self.first_step())
    }

    pub fn scale(&mut self, factor: f64) -> Result<()> {
        let (index, value) = self.own.sketch().scaled(&self.transport.settings(), None, factor)?;
        self.change(index, value, true)
    }

    pub fn set(&mut self, name: &str, text: &str) -> Result<()> {
        let index = self.own.sketch().index_of(name)?;
        let value = parse_value(self.own.spec(index), text)?;
        budget::check(&self.own, index, &value)?;
        self.change(index, value, false)
    }

    fn change(&mut self, index: usize, value: Value, clear: bool) -> Result<()> {
        if self.transport.performs() && !self.transport.piece().drives.contains_key(&index) {
            self.transport.set_next(vec![(index, value)]).clear |= clear;
            return Ok(());
        }
        let mut state = self.state.clone();
        state.set(&self.own, (self.own.spec(index).name.into(), value.to_string()));
        self.load(state, self.transport.step)
    }

    /// Holds the pointer at a place on the canvas, or lets it go.
    pub fn point(&mut self, place: Option<Point>) {
        if self.transport.moves_pointer(place) {
            self.transport.set_next(Vec::new()).pointer = Some(place);
        }
    }
}
