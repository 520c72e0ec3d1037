//! Going to a file, a preset, another sketch or new code, without losing what was chosen in the window.

use std::sync::Arc;

use super::Session;
use crate::error::Result;
use crate::piece::{Difference, Edit, Piece, carry};
use crate::playback::renderer::Sketches;
use crate::sketch::Entry;
use crate::units::reshape;

/// The piece for a sketch whose code may have changed since.
fn current(piece: &Piece, sketch: &Arc<Entry>) -> Piece {
    if Arc::ptr_eq(piece.sketch(), sketch) { piece.clone() } else { carry(piece, sketch, 0).0 }
}

impl Session {
    /// Shows a piece: paused at its moment if it has one, else playing from its start.
    pub fn open(&mut self, mut piece: Piece) -> Result<()> {
        piece.load_files()?;
        self.replace(&piece, piece.opening_step())?;
        self.set_playing(piece.step.is_none());
        self.library.openings += 1;
        self.document = self.library.openings;
        (self.library.model, self.library.opened) = (piece.clone(), piece);
        Ok(())
    }

    /// Shows a preset. As with another sketch, the file that was opened is still followed. The
    /// sketch's looks stay, so that one preset after another can be stored among them. So do the
    /// sound and the drives that follow it, the range, an aspect that was chosen and guides that were drawn.
    pub fn open_preset(&mut self, mut preset: Piece) -> Result<()> {
        let is_shown = self.piece().sketch.has_layers_of(&preset.sketch);
        let before = match is_shown {
            true => Some(current(&self.plan, preset.sketch())),
            false => self.put_aside(preset.sketch()),
        };
        let drives = before.iter().flat_map(|piece| &piece.drives);
        for (&index, drive) in drives.filter(|(_, drive)| drive.follows_sound()) {
            preset.drives.entry(index).or_insert_with(|| drive.clone());
        }
        let looks = before.into_iter().flat_map(|piece| piece.looks);
        for (look, kept) in preset.looks.iter_mut().zip(looks) {
            *look = kept.or(look.take());
        }
        let now = self.piece();
        (preset.sound, preset.steps) =
            (now.sound.clone().or(preset.sound), now.steps.or(preset.steps));
        if let Some([width, height]) = self.chosen_canvas() {
            preset.set_canvas(reshape(preset.canvas, &format!("{width}:{height}"))?)?;
        }
        preset.exports = self.piece().exports.clone();
        self.preview.keep_stage_filled(self.piece(), &mut preset)?;
        let step = if self.playing { 0 } else { preset.moment() as u32 };
        self.replace(&self.with_drawn_guides(&preset), step)?;
        self.library.model = preset;
        Ok(())
    }

    /// Another piece with the present guides too, unless those are just as a preset has them with this seed.
    fn with_drawn_guides(&self, other: &Piece) -> Piece {
        let ((now, step), catalog) = (self.snapshot(), self.catalog());
        let now = now.as_left_at(step);
        let mut presets = catalog.presets.iter().flat_map(|preset| preset.piece(catalog));
        let gave_them = |mut preset: Piece| {
            preset.set_seed(now.seed);
            preset.has_guides_of(&now)
        };
        let is_drawn = !now.sketch.guides.is_empty() && !presets.any(gave_them);
        if is_drawn { other.adding_guides_of(&now, step) } else { other.clone() }
    }

    /// The canvas, unless it came with the sketch or with one of its presets.
    fn chosen_canvas(&self) -> Option<[u32; 2]> {
        let (now, catalog) = (self.piece(), self.catalog());
        let presets = catalog.presets.iter().flat_map(|preset| preset.piece(catalog));
        let own = presets.filter(|preset| preset.sketch().name == now.sketch().name);
        let mut given = own.map(|preset| preset.canvas).chain([now.sketch().canvas]);
        given.all(|canvas| canvas != now.canvas).then_some(now.canvas)
    }

    /// Goes on at the same moment with new code, and returns notes on what could not be kept. It
    /// is not a change to undo, since the editor does that.
    pub fn recode(&mut self, Sketches { catalog, renderer }: Sketches) -> Result<Vec<String>> {
        let (piece, step) = self.snapshot();
        let (piece, notes) = carry(&piece, &catalog.successor_of(piece.sketch()), step);
        self.load_with(&piece, step, Some(renderer))?;
        self.library.catalog = catalog;
        Ok(notes)
    }

    /// Applies what has changed in the file that was opened, and says whether anything has.
    pub fn reload(&mut self, mut new: Piece) -> Result<bool> {
        new.load_files()?;
        let is_same_sketch = self.library.opened.sketch.is_like(&new.sketch);
        let old = is_same_sketch.then(|| current(&self.library.opened, new.sketch()));
        let is_shown = self.piece().sketch.is_like(&new.sketch);
        let has_changed = match old.as_ref().map(|old| new.difference_from(old)) {
            Some(Difference::Settings { seed: None, values })
                if values.is_empty() && (is_shown || new.looks == self.library.opened.looks) =>
            {
                false
            }
            Some(Difference::Settings { seed, values }) if is_shown => {
                if !values.is_empty() {
                    self.set(values, false, None)?;
                }
                seed.map_or(Ok(()), |seed| self.reseed(seed, None)).map(|()| true)?
            }
            _ => self.show_edited(&new, old.as_ref()).map(|()| true)?,
        };
        let looks = old.filter(|_| is_shown).map(|old| new.looks_over(self.piece(), &old));
        let looks = looks.filter(|looks| *looks != self.piece().looks);
        let has_new_looks = looks.map(|looks| self.set_looks(looks)).transpose()?.is_some();
        let has_new_output = new.output != self.library.opened.output;
        if has_new_output && is_shown {
            self.edit_in_place(Edit::Output(new.output.clone().into()))?;
        }
        (self.library.model, self.library.opened) = (new.clone(), new);
        Ok(has_changed || has_new_looks || has_new_output)
    }

    /// Shows an edit as a new piece. Unless it names a moment, a paused picture stays at its own,
    /// and keyframes play from the start.
    fn show_edited(&mut self, new: &Piece, old: Option<&Piece>) -> Result<()> {
        let (live, step) = self.snapshot();
        let has_same_events =
            |old: &&Piece| live.sketch.is_like(&new.sketch) && old.events == new.events;
        if let Some(old) = old.filter(has_same_events).filter(|_| self.is_composed())
            && live.events != old.events
            && new.loop_steps.is_none()
        {
            let piece = new.keeping_events(&live, old);
            return self.replace(&piece, new.step.map_or(step, |step| step as u32));
        }
        let mut piece = match old {
            Some(old) if live.sketch.is_like(&new.sketch) => new.keeping(&live, step, old),
            Some(old) => new.keeping(&self.put_aside(new.sketch()).unwrap_or(old.clone()), 0, old),
            None => new.clone(),
        };
        if new.seed == self.library.opened.seed && new.events.is_empty() {
            piece.set_seed(self.seed());
        }
        let here = match self.playing && new.is_scheduled() {
            true => 0,
            false if new.events.is_empty() => self.timeline().clock(self.step.into()),
            false => step,
        };
        self.replace(&piece, new.step.map_or(here, |step| step as u32))
    }

    fn put_aside(&self, sketch: &Arc<Entry>) -> Option<Piece> {
        self.library
            .put_aside
            .get(sketch.name)
            .filter(|piece| piece.sketch.has_layers_of(sketch))
            .map(|piece| current(piece, sketch))
    }

    /// Shows another sketch as it was left, with the same seed, sound, range and guides. One that has not been shown yet
    /// gets its defaults, and the canvas if that was chosen.
    pub fn switch_to(&mut self, name: &str) -> Result<()> {
        let (sketch, now) = (self.library.catalog.find(name)?, self.piece());
        let canvas = if now.canvas == now.sketch().canvas { sketch.canvas } else { now.canvas };
        let piece = self.put_aside(sketch).unwrap_or(Piece { canvas, ..Piece::of(sketch, 0) });
        let piece = piece.adding_guides_of(&self.snapshot().0, self.step + 1);
        let mut piece = Piece {
            sound: now.sound.clone(),
            steps: now.steps,
            exports: now.exports.clone(),
            ..piece
        };
        if piece.events.is_empty() {
            piece.set_seed(self.seed());
        }
        self.preview.keep_stage_filled(self.piece(), &mut piece)?;
        self.replace(&piece, if self.playing { 0 } else { piece.moment() as u32 })
    }
}
