//! The live piece: the moment that is shown, and what each change does to it.
//!
//! The picture is always what a player makes of the piece. A change either adds an event for the
//! next step, or edits the piece and replays it.

mod change;
mod edit;
mod looks;
mod resize;
mod revisit;
mod undo;

use std::collections::HashMap;
use std::sync::Arc;

use super::history::{History, Snapshot};
use super::renderer::{Picture, RenderState, Renderer, Sketches};
use crate::error::Result;
use crate::limits;
use crate::piece::{Edit, Output, Piece, TimedPiece, carry};
use crate::sketch::{Catalog, Past, Value};
use crate::sound::Heard;
use crate::timeline::Event;
use crate::units::reshape;
pub(crate) use looks::Cue;
use resize::PendingRenderer;

/// The most pixels along a side that every graphics driver can show as one texture.
const LARGEST: u32 = 8192;
/// How long before a piece's end the next should start, for the two to overlap.
const LAST_STEPS: u32 = 600;

pub(crate) struct Session {
    pub catalog: Catalog,
    timed: TimedPiece,
    /// The piece without its events, for the window to draw the timeline from.
    pub plan: Arc<Piece>,
    renderer: Box<dyn Renderer>,
    resizing: Option<PendingRenderer>,
    shown: Option<Shown>,
    /// The moment that is shown, or being replayed toward.
    pub step: u32,
    pub playing: bool,
    /// While recording, every change is an event and the size stays as it is.
    pub recording: bool,
    /// The piece of a recording that a change has ended, until the engine takes it.
    pub ended_take: Option<Piece>,
    /// Whether a change has replaced later events, until the engine has said so.
    pub has_overwritten: bool,
    /// Whether the next piece gets a renderer of its own, and leaves the old one in `retired`.
    pub retires: bool,
    pub retired: Option<Retired>,
    /// Whether an audience is watching.
    pub is_on_stage: bool,
    pub room: [u32; 2],
    pub size: [u32; 2],
    /// Whether the renderer has yet to reach `step`.
    pub behind: bool,
    /// The changes for the next step.
    pending: Option<Event>,
    /// Roughly how many bytes the events would take in a file.
    pub weight: usize,
    pub history: History,
    /// The piece as it was opened, or as its file last had it.
    opened: Piece,
    /// The same, or the preset that was chosen since: where a locked trait is found again.
    model: Piece,
    /// Each sketch's piece as it was left for another.
    put_aside: HashMap<&'static str, Piece>,
}

/// A renderer with a piece that the session has left, and the step that it was at.
pub(crate) struct Retired {
    pub renderer: Box<dyn Renderer>,
    pub step: u32,
}

/// The latest picture that was finished.
struct Shown {
    picture: Picture,
    step: u32,
    /// Its piece, if the session has gone on to another.
    earlier: Option<Piece>,
}

fn weigh(event: &Event) -> usize {
    100 + event.set.iter().map(|change| 80 + 6 * change.1.to_string().len()).sum::<usize>()
}

impl Session {
    pub fn new(piece: Piece, Sketches { catalog, renderer }: Sketches) -> Result<Self> {
        let (room, history) = (piece.canvas, History::default());
        let mut session = Self {
            catalog,
            timed: TimedPiece::new(piece.clone()),
            plan: piece.clone().into(),
            renderer,
            resizing: None,
            shown: None,
            step: 0,
            playing: true,
            recording: false,
            ended_take: None,
            has_overwritten: false,
            retires: false,
            retired: None,
            is_on_stage: false,
            room,
            size: [1, 1],
            behind: true,
            pending: None,
            weight: 0,
            history,
            opened: piece.clone(),
            model: piece.clone(),
            put_aside: HashMap::new(),
        };
        session.open(piece)?;
        session.history.past.clear();
        Ok(session)
    }

    pub fn piece(&self) -> &Piece {
        &self.timed.piece
    }

    /// The step as the sketch counts it.
    pub fn clock(&self) -> u32 {
        self.timed.timeline.clock(self.step.into())
    }

    /// The step as keyframes count it.
    pub fn key_clock(&self) -> u32 {
        self.timed.timeline.key_clock(self.step.into())
    }

    /// The picture that is on screen, and its piece at that moment, which may not be the session's any more.
    pub fn shown(&self) -> Option<(Piece, &Picture)> {
        let Shown { picture, step, earlier } = self.shown.as_ref()?;
        Some((earlier.as_ref().unwrap_or(self.piece()).paused_at(*step), picture))
    }

    /// Whether the picture on screen is of this piece and size, at this step or one that came before.
    pub fn shows_this_piece(&self) -> bool {
        self.shown
            .as_ref()
            .is_some_and(|shown| shown.earlier.is_none() && shown.picture.size == self.size)
    }

    pub fn stirs(&self) -> bool {
        self.shown.as_ref().is_some_and(|shown| shown.picture.stirs)
    }

    pub fn past(&self) -> Past {
        self.shown.as_ref().map_or(Past::Gone, |shown| shown.picture.past)
    }

    /// An empty renderer that can draw the session's piece.
    pub fn another_renderer(&self) -> Box<dyn Renderer> {
        self.renderer.another()
    }

    pub fn seed(&self) -> u32 {
        self.pending
            .as_ref()
            .and_then(|event| event.seed)
            .unwrap_or(self.timed.timeline.run_at(self.step).1)
    }

    pub fn settings(&self) -> Vec<Value> {
        self.with_pending(self.timed.timeline.settings(self.step.into()))
    }

    fn with_pending(&self, mut settings: Vec<Value>) -> Vec<Value> {
        for (index, value) in self.pending.iter().flat_map(|event| &event.set) {
            settings[*index] = value.clone();
        }
        settings
    }

    /// The settings as the drives leave them.
    pub fn driven(&self) -> Vec<Value> {
        self.timed.timeline.driven(self.step.into())
    }

    pub fn heard(&self) -> Heard {
        self.timed.timeline.heard(self.step.into())
    }

    /// The piece of the moment that is shown.
    pub fn still(&self) -> Piece {
        self.piece().still(self.step.into())
    }

    /// The whole piece, to save. Its moment is a step later if that takes in a change that was just made.
    pub fn document(&self) -> Piece {
        let now = self.snapshot(Vec::new());
        now.piece.paused_at(now.step)
    }

    /// Whether a change becomes an event. A loop has none.
    pub fn performs(&self) -> bool {
        (self.playing || self.recording) && self.piece().loop_steps.is_none()
    }

    pub(super) fn size_for(&self, piece: &Piece) -> [u32; 2] {
        Output::size_to_show(
            self.room.map(|side| side.min(LARGEST)),
            piece.canvas,
            self.is_on_stage,
        )
    }

    /// Replays another piece, unless it cannot be played. That ends a recording.
    pub(super) fn load(&mut self, piece: &Piece, step: u32) -> Result<()> {
        let (size, mut loaded) = (self.size_for(piece), piece.clone());
        loaded.adopt_code();
        loaded.load_files()?;
        if std::mem::take(&mut self.retires) {
            let mut renderer = self.renderer.another();
            renderer.load(&loaded, size)?;
            self.retired = Some(Retired {
                renderer: std::mem::replace(&mut self.renderer, renderer),
                step: self.step,
            });
        } else {
            self.renderer.load(&loaded, size)?;
        }
        self.resizing = None;
        let old = std::mem::replace(&mut self.timed, TimedPiece::new(loaded)).piece;
        if self.recording {
            self.ended_take = Some(old.clone());
        }
        if let Some(shown) = &mut self.shown {
            shown.earlier.get_or_insert(old);
        }
        (self.size, self.step, self.behind, self.recording, self.pending) =
            (size, step.min(limits::STEPS - 1), true, false, None);
        self.weight = piece.events.iter().map(weigh).sum();
        self.history.see(self.seed());
        self.replan();
        Ok(())
    }

    fn replan(&mut self) {
        let events = std::mem::take(&mut self.timed.piece.events);
        self.plan = self.piece().clone().into();
        self.timed.piece.events = events;
    }

    pub(super) fn snapshot(&self, changed: Vec<usize>) -> Snapshot {
        let piece = self.timed.with(self.pending.as_ref());
        Snapshot {
            piece,
            step: self.step + u32::from(self.pending.is_some()),
            changed,
            only_looks: false,
        }
    }

    /// Shows a piece: paused at its moment if it has one, else playing from its start.
    pub fn open(&mut self, mut piece: Piece) -> Result<()> {
        let step = piece.step.or(piece.steps.map(|steps| steps[0])).unwrap_or(0.0);
        piece.load_files()?;
        self.replace(&piece, step as u32)?;
        (self.playing, self.model, self.opened) = (piece.step.is_none(), piece.clone(), piece);
        Ok(())
    }

    /// Shows a preset. As with another sketch, the file that was opened is still followed. The
    /// sketch's looks stay, so that one preset after another can be stored among them. So do the
    /// sound and the drives that follow it, the range, and an aspect that was chosen.
    pub fn try_on(&mut self, mut preset: Piece) -> Result<()> {
        let is_shown = self.piece().sketch().name == preset.sketch().name;
        let before =
            if is_shown { Some((*self.plan).clone()) } else { self.shelved(preset.sketch()) };
        let drives = before.iter().flat_map(|piece| &piece.layer().drives);
        for (&index, drive) in drives.filter(|(_, drive)| drive.follows_sound()) {
            preset.layer_mut().drives.entry(index).or_insert_with(|| drive.clone());
        }
        for (look, kept) in
            preset.looks.iter_mut().zip(before.into_iter().flat_map(|piece| piece.looks))
        {
            *look = kept.or(look.take());
        }
        let now = self.piece();
        (preset.sound, preset.steps) =
            (now.sound.clone().or(preset.sound), now.steps.or(preset.steps));
        if let Some([width, height]) = self.chosen_canvas() {
            preset.set_canvas(reshape(preset.canvas, &format!("{width}:{height}"))?)?;
        }
        self.keep_stage_filled(&mut preset)?;
        self.replace(&preset, if self.playing { 0 } else { preset.moment() as u32 })?;
        self.model = preset;
        Ok(())
    }

    /// The canvas, unless it came with the sketch or with one of its presets.
    fn chosen_canvas(&self) -> Option<[u32; 2]> {
        let now = self.piece();
        let presets = self.catalog.presets.iter().flat_map(|preset| preset.piece(&self.catalog));
        let own = presets.filter(|preset| preset.sketch().name == now.sketch().name);
        let mut given = own.map(|preset| preset.canvas).chain([now.sketch().canvas]);
        given.all(|canvas| canvas != now.canvas).then_some(now.canvas)
    }

    pub fn replace(&mut self, piece: &Piece, step: u32) -> Result<()> {
        let (left, is_composed) = (self.snapshot(Vec::new()), self.is_composed());
        self.undoably(Vec::new(), None, |session| session.load(piece, step))?;
        let name = left.piece.sketch().name;
        if name != piece.sketch().name {
            let kept = match is_composed {
                true => left.piece.timeless(),
                false => left.piece.as_left_at(left.step),
            };
            self.put_aside.insert(name, kept);
        }
        Ok(())
    }

    /// Goes on at the same moment with new code, and returns notes on what could not be kept. It
    /// is not a change to undo, since the editor does that.
    pub fn recode(&mut self, Sketches { catalog, renderer }: Sketches) -> Result<Vec<String>> {
        let Snapshot { piece, step, .. } = self.snapshot(Vec::new());
        let (piece, notes) = carry(&piece, catalog.successor_of(piece.sketch()), step);
        let old = std::mem::replace(&mut self.renderer, renderer);
        self.load(&piece, step).inspect_err(|_| self.renderer = old)?;
        self.catalog = catalog;
        Ok(notes)
    }

    pub fn set_canvas(&mut self, canvas: [u32; 2]) -> Result<()> {
        let Snapshot { mut piece, step, .. } = self.snapshot(Vec::new());
        piece.apply(Edit::Canvas(canvas), step)?;
        self.replace(&piece, step)
    }

    pub fn has_pending(&self) -> bool {
        self.pending.is_some()
    }

    /// Whether the piece is about to reach one of its limits.
    pub fn is_nearly_full(&self) -> bool {
        self.is_full_in(LAST_STEPS)
    }

    fn is_full_in(&self, steps: u32) -> bool {
        self.step + steps >= limits::STEPS || self.weight > limits::PIECE_BYTES / 2
    }

    /// Starts a new piece that carries on from the same field, so that whatever is saved can be opened.
    pub fn renew(&mut self, steps: u32) -> Result<()> {
        let Snapshot { piece, step, .. } = self.snapshot(Vec::new());
        match piece.loop_steps {
            Some(length) => self.load(&piece, (step + steps) % length),
            None => self.load(&piece.continued_from(step), 0),
        }
    }

    /// Makes a later step the one to show, in a new piece if this one has no room for it.
    pub fn advance(&mut self, steps: u32) -> Result<()> {
        if self.is_full_in(steps) {
            return self.renew(steps);
        }
        self.perform_pending();
        self.resizing.iter_mut().for_each(|resizing| resizing.fall_behind(steps));
        (self.step, self.behind) = (self.step + steps, true);
        Ok(())
    }

    fn perform_pending(&mut self) {
        if let Some(event) = self.pending.take() {
            self.perform(event);
        }
    }

    /// Does a little of the work toward the moment.
    pub fn approach(&mut self) -> Result<RenderState> {
        let state = self.renderer.approach(self.step);
        self.behind = !matches!(state, Ok(RenderState::Done(_)) | Err(_));
        if let Ok(RenderState::Done(picture)) = &state {
            self.shown = Some(Shown { picture: picture.clone(), step: self.step, earlier: None });
        }
        state
    }
}
