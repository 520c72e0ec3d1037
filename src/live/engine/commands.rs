//! What each command, and each controller's signal, does.

use std::path::PathBuf;
use std::sync::Arc;

use super::Engine;
use crate::error::{Error, Result};
use crate::export::Form;
use crate::live::browse::{Choice, Collection};
use crate::live::command::Command;
use crate::live::control::{Control, Signal, interpret};
use crate::live::document::FileCommand;
use crate::live::dropped::{self, Use};

use crate::live::layers::LayerCommand;
use crate::live::stage::{Move, Stage};
use crate::piece::{Edit, LOOKS, Look, Piece};
use crate::units::reshape;

impl Engine {
    pub(super) fn handle(&mut self, command: Command) -> Result<()> {
        use Command::{OnStage, Pointer, Resize, Say};
        if !matches!(
            command,
            Resize(_)
                | Pointer(_)
                | OnStage(_)
                | Say(_)
                | Command::PreviewExport(_)
                | Command::File(FileCommand::Abandon)
        ) {
            self.messages.dismiss_error();
            if self.coding.is_blank() {
                return Err(Error::usage("there is no picture yet; mend the code and save it"));
            }
        }
        let Self { session, stage: Stage { transitions, .. }, record_button, .. } = self;
        let (sketch, now) = (session.piece().sketch().clone(), self.now);
        match command {
            Command::Set { sketch: meant, .. } | Command::Edit { sketch: meant, .. }
                if !Arc::ptr_eq(&meant, &sketch) => {}
            Command::Set { index, value, gesture, .. } => {
                self.controllers.knobs.touch(&sketch.specs[index]);
                session.set(vec![(index, value)], false, Some(gesture))?
            }
            Command::Edit { edit, gesture, .. } => session.edit(edit, gesture)?,
            Command::Reset => {
                let layer = sketch.layers.get(self.selection.place(session.piece()));
                let [own, finish] = [sketch.stack()[0].all(), sketch.finish()];
                let parameters =
                    layer.map_or(own.chain(finish).collect(), |layer| layer.all().collect());
                session.reset(parameters, self.gesture.fresh())?
            }
            Command::Scale(factor) => {
                transitions.scale(session, self.selection.place(session.piece()), factor, now)?
            }
            Command::Seed(seed) => {
                transitions.reseed(session, seed.unwrap_or_else(Piece::random_seed), None, now)?
            }
            Command::Browse(collection) => self.browse(collection)?,
            Command::Choose(choice) => self.choose(choice)?,
            Command::Walk { forward } if self.browser.page().is_some() => {
                self.browser.turn_page(forward, now)
            }
            Command::Walk { forward } => match session.neighbouring_seed(forward) {
                Ok(seed) => transitions.reseed(session, seed, None, now)?,
                Err(remark) => self.say(remark.to_string()),
            },
            Command::Restart => session.restart()?,
            Command::Pointer(place) => session.point(place),
            Command::Layer(command) => self.handle_layer(command)?,
            Command::Sketch(name) if sketch.has_layers() => {
                self.handle_layer(LayerCommand::Replace(name))?
            }
            Command::Sketch(name) => {
                transitions.cross_fade(session, now, |session| session.switch_to(&name))?
            }
            Command::Aspect(aspect) => {
                let shaped = aspect.map(|aspect| reshape(session.piece().canvas, &aspect));
                session.edit(Edit::Canvas(shaped.unwrap_or(Ok(sketch.canvas))?), None)?
            }
            Command::Open(path) => self.open(path, false)?,
            Command::Place(path) => self.open(path, true)?,
            Command::Pause => self.runner.toggle_pause(session, now)?,
            Command::Step if session.playing => session.set_playing(false),
            Command::Step if session.recording => record_button.queue_step(),
            Command::Step => session.advance(1)?,
            Command::StepBack => {
                let last = session.piece().loop_steps.map_or(0, |length| length - 1);
                session.seek(session.step.checked_sub(1).unwrap_or(last))?;
                session.set_playing(false);
            }
            Command::RestAt(step) => session.seek(step).map(|()| session.set_playing(false))?,
            Command::Seek(step) => session.seek(step)?,
            Command::Rewind => session.seek(session.piece().whole_range()[0])?,
            Command::SeekLast => {
                // The range stops before `end`, and may be shorter than a step.
                let [first, end] = session.piece().whole_range();
                session.seek(end.saturating_sub(1).max(first))?
            }
            Command::Undo | Command::Redo => {
                let (forward, document) =
                    (matches!(command, Command::Redo), session.document_number());
                if !session.undo_or_redo(forward)? {
                    self.say(if forward { "nothing to redo" } else { "nothing to undo" });
                } else if !forward && session.document_number() != document {
                    self.say("this is the piece that was open before; Redo returns to the other");
                }
            }
            Command::SavePicture => self.save_picture()?,
            Command::SavePiece => {
                self.files.save_piece(&self.piece_to_save()).map(|text| self.say(text))?
            }
            Command::File(command) => self.handle_file(command)?,
            Command::Record if session.recording => {
                if record_button.stop(session.step) {
                    self.end_recording();
                    self.session.refit()?;
                }
            }
            Command::Record => {
                record_button.arm(!record_button.is_armed(), None);
                // The moment that is shown is the first frame.
                session.preview.fall_behind(0);
                transitions.record_blackout(session);
            }
            Command::RecordRange => {
                let [first, end] = session.piece().whole_range();
                session.seek(first)?;
                session.set_playing(true);
                record_button.arm(true, Some(end));
            }
            Command::RecordAs(medium) => record_button.choose(medium),
            Command::Export(job) => {
                let is_clip = Form { piece: session.piece(), kind: job.kind }.is_clip();
                let piece = if is_clip { session.clip() } else { session.document() };
                self.exports.add(piece, job, session.preview.another_renderer())?
            }
            Command::CancelExport(number) => self.exports.cancel(number),
            Command::PreviewExport(kind) => {
                self.export_preview.want(kind);
                if kind.is_some()
                    && session.playing
                    && !session.recording
                    && !session.preview.is_on_stage
                {
                    self.runner.toggle_pause(session, now)?
                }
            }
            Command::Timeline(command) => self.clipboard.handle(command, session)?,
            Command::Repeat(repeats) => self.repeats = repeats,
            Command::Learn(on) => self.controllers.knobs.learn(on),
            Command::Make(made) if self.controllers.knobs.touch_move(made) => {}
            Command::Make(made) => self.make(made)?,
            Command::Time(timing) => self.stage.set_timing(timing),
            Command::OnStage(is_on) => session.preview.is_on_stage = is_on,
            Command::Say(text) => self.say(text),
            Command::Resize(room) => {
                session.preview.room = room;
                session.refit()?
            }
            Command::Complain(error) => return Err(error),
        }
        Ok(())
    }

    pub(super) fn handle_signal(&mut self, signal: &Signal) -> Result<()> {
        if let Some((text, is_pad)) = self.controllers.knobs.teach(signal)? {
            self.say(text);
            if is_pad {
                return Ok(());
            }
        }
        let Self { session, stage: Stage { transitions, .. }, gesture, .. } = self;
        let now = self.now;
        match interpret(signal, &mut self.controllers.knobs, session)? {
            None => {}
            Some(Control::Seed(seed)) => {
                transitions.reseed(session, seed, Some(gesture.until_rest(now)), now)?
            }
            Some(Control::Set(index, value)) => {
                session.set(vec![(index, value)], false, Some(gesture.until_rest(now)))?
            }
            Some(Control::Clear) => session.clear(),
            Some(Control::Glide(steps)) => transitions.glide = steps,
            Some(Control::Make(made)) => self.make(made)?,
        }
        Ok(())
    }

    fn make(&mut self, made: Move) -> Result<()> {
        let Self { session, stage, runner, .. } = self;
        match made {
            Move::Recall(slot) => match stage.recall(session, slot)? {
                Some(look) if runner.is_held_up() && runner.has_failed() => {
                    self.start_afresh(&look)?
                }
                Some(look) => stage.transitions.go_to(session, look, true, self.now)?,
                None => self.say(format!("look {} is empty; Ctrl+{0} stores one", LOOKS[slot])),
            },
            Move::Store(slot) | Move::Forget(slot) => {
                let look = (made == Move::Store(slot)).then(|| session.present_look());
                let done = if look.is_some() { "stored" } else { "emptied" };
                if stage.store(session, slot, look)? {
                    self.say(format!("{done} look {}", LOOKS[slot]));
                    self.autosave_soon();
                }
            }
            Move::Blackout(wanted) => stage.transitions.black_out(session, wanted),
        }
        Ok(())
    }

    /// Goes to a look in a new piece, which also gets past a step that has failed.
    pub(super) fn start_afresh(&mut self, look: &Look) -> Result<()> {
        if self.stage.transitions.begin_at(&mut self.session, look, self.now)? {
            self.runner.recover(&mut self.session);
        }
        Ok(())
    }

    /// Opens a page of thumbnails, or closes it. The piece rests meanwhile, which leaves the cores to
    /// the thumbnails, unless it is being recorded or is on stage.
    fn browse(&mut self, collection: Option<Collection>) -> Result<()> {
        let session = &mut self.session;
        let must_play =
            session.recording || self.record_button.is_armed() || session.preview.is_on_stage;
        match self.browser.show(collection, session, !must_play, self.now)? {
            true => self.runner.toggle_pause(session, self.now),
            false => Ok(()),
        }
    }

    fn choose(&mut self, choice: Choice) -> Result<()> {
        self.browse(None)?;
        let (session, transitions) = (&mut self.session, &mut self.stage.transitions);
        match choice {
            Choice::Seed(seed) => transitions.reseed(session, seed, None, self.now),
            Choice::Preset(preset) => transitions.cross_fade(session, self.now, |session| {
                session.open_preset(preset.piece(session.catalog())?)
            }),
        }
    }

    fn handle_layer(&mut self, command: LayerCommand) -> Result<()> {
        let remark = self.selection.handle(command, &mut self.session)?;
        remark.into_iter().for_each(|remark| self.say(remark));
        Ok(())
    }

    /// Opens a piece, a sound, a file for one of the selected layer's parameters, or a picture as a layer.
    fn open(&mut self, path: PathBuf, prefers_layer: bool) -> Result<()> {
        let session = &mut self.session;
        if dropped::is_sound(&path) {
            return session.edit(Edit::Sound(path), None);
        }
        let layer =
            session.piece().sketch.stack().swap_remove(self.selection.place(session.piece()));
        match dropped::use_of(&path, &layer, &session.settings(), prefers_layer)? {
            Use::Setting(index, value) => {
                session.set(vec![(index, value)], false, None)?;
                let (name, file) =
                    (session.piece().spec(index).name, path.file_name().unwrap_or_default());
                self.say(format!("{name} is now {}", file.display()));
                return Ok(());
            }
            Use::Layer => return self.handle_layer(LayerCommand::AddPicture(path)),
            Use::Piece => {}
        }
        self.open_piece(path)
    }

    /// Saves what is on screen; during a replay, what is about to be.
    fn save_picture(&mut self) -> Result<()> {
        let (session, preview) = (&self.session, &self.session.preview);
        let is_current = preview.shown_size() == Some(preview.size())
            && (session.playing || !preview.is_behind());
        let shown = if is_current { preview.shown(session.piece()) } else { self.last_good() };
        if let Some((piece, picture)) = shown {
            let picture = picture.clone();
            return self.files.save_picture(piece.still(piece.moment()), |_| Ok(picture));
        }
        let (mut renderer, size) = (preview.another_renderer(), preview.size());
        self.files.save_picture(session.still(), move |still: &Piece| renderer.finish(still, size))
    }
}
