//! What each command does.

use std::sync::Arc;

use super::Engine;
use crate::error::{Error, Result};
use crate::export;
use crate::live::command::Command;
use crate::live::dropped;
use crate::live::follow::Followed;
use crate::live::status::Medium;
use crate::piece::{Edit, Look, Piece};
use crate::units::reshape;

impl Engine {
    pub(crate) fn handle(&mut self, command: Command) -> Result<()> {
        if !matches!(
            command,
            Command::Resize(_) | Command::Pointer(_) | Command::OnStage(_) | Command::Say(_)
        ) {
            self.message.take_if(|message| message.is_error);
            if self.coding.is_blank() {
                return Err(Error::usage("there is no picture yet; mend the code and save it"));
            }
        }
        let (glide, session) = (self.stage.timing.glide, &mut self.session);
        let sketch = session.piece().sketch().clone();
        match command {
            Command::Set { sketch: meant, index, value, gesture }
                if Arc::ptr_eq(&meant, &sketch) =>
            {
                self.controllers.knobs.touch(&sketch.specs[index]);
                session.set(vec![(index, value)], false, Some(gesture))?
            }
            Command::Edit { sketch: meant, edit, gesture } if Arc::ptr_eq(&meant, &sketch) => {
                session.edit(edit, gesture)?
            }
            Command::Set { .. } | Command::Edit { .. } => {}
            Command::Reset => {
                let gesture = Some(self.gesture.fresh());
                for (index, spec) in sketch.specs.iter().enumerate() {
                    if !session.recording && !session.plan.keys(index).is_empty() {
                        session.edit(Edit::Assign(vec![(index, spec.default.clone())]), gesture)?;
                    }
                }
                let changed = sketch.specs.iter().zip(session.settings()).enumerate().filter(
                    |(index, (spec, value))| {
                        spec.default != *value || session.plan.trait_of(*index).is_some()
                    },
                );
                let changes: Vec<_> =
                    changed.map(|(index, (spec, _))| (index, spec.default.clone())).collect();
                for &index in session.plan.clone().layer().drives.keys() {
                    session.edit(Edit::Drive(index, None), gesture)?;
                }
                if !changes.is_empty() {
                    session.set(changes, false, gesture)?;
                }
            }
            Command::Scale(factor) if glide > 0 => {
                let values = vec![sketch.scaled(&self.aims(), factor)?];
                self.head_for(Look { seed: None, values }, true)?
            }
            Command::Scale(factor) => {
                session.set(vec![sketch.scaled(&session.settings(), factor)?], true, None)?
            }
            Command::Seed(seed) => self.reseed(seed.unwrap_or_else(Piece::random_seed), None)?,
            Command::Browse(collection) => self.browse(collection)?,
            Command::Choose(choice) => self.choose(choice)?,
            Command::Walk { forward } if self.browser.grid.is_some() => self.turn_page(forward),
            Command::Walk { forward } => match session.history.beside(session.seed(), forward) {
                Some(seed) => self.reseed(seed, None)?,
                None => {
                    let end = if forward { "last" } else { "first" };
                    self.say(format!("that is the {end} seed seen; click for a new one"));
                }
            },
            Command::Restart => session.restart()?,
            Command::Pointer(place) => session.point(place),
            Command::Sketch(name) => self.dissolving(glide, |session| session.switch_to(&name))?,
            Command::Aspect(None) => session.set_canvas(sketch.canvas)?,
            Command::Aspect(Some(aspect)) => {
                session.set_canvas(reshape(session.piece().canvas, &aspect)?)?
            }
            Command::Open(path) if dropped::is_sound(&path) => {
                session.edit(Edit::Sound(path), None)?
            }
            Command::Open(path) => {
                if let Some((index, value)) = dropped::setting(&path, &sketch, &session.settings())?
                {
                    session.set(vec![(index, value)], false, None)?;
                    let file = path.file_name().unwrap_or_default().display();
                    self.say(format!("{} is now {file}", sketch.specs[index].name));
                    return Ok(());
                }
                self.dissolving(glide, |session| {
                    session.open(export::open(&path, &session.catalog)?)
                })?;
                let load = {
                    let path = path.clone();
                    move |catalog: &_| export::open(&path, catalog)
                };
                self.followed = Some(Followed::new(path, load));
                self.mention_pause();
            }
            Command::Pause => {
                session.playing ^= true;
                (self.pace.next, self.resume) = (self.now, false);
                if session.has_pending() && !session.recording {
                    session.advance(1)?;
                }
            }
            Command::Step if session.playing => session.playing = false,
            Command::Step if session.recording => self.owed += 1,
            Command::Step => session.advance(1)?,
            Command::StepBack => {
                let last = session.piece().loop_steps.map_or(0, |length| length - 1);
                let step = session.step.checked_sub(1).unwrap_or(last);
                return self.handle(Command::RestAt(step));
            }
            Command::RestAt(step) => session.seek(step).map(|()| session.playing = false)?,
            Command::Seek(step) => session.seek(step)?,
            Command::Rewind => session.seek(session.piece().whole_range()[0])?,
            Command::Undo | Command::Redo => {
                let forward = matches!(command, Command::Redo);
                if !session.travel(forward)? {
                    self.say(if forward { "nothing to redo" } else { "nothing to undo" });
                }
            }
            Command::SavePicture => self.save_picture()?,
            Command::SavePiece => self.save_piece()?,
            // Steps that were asked for before this are frames of the recording.
            Command::Record if session.recording && self.owed > 0 => {
                let end = session.step + self.owed + 1;
                self.until = Some(self.until.map_or(end, |until| until.min(end)));
            }
            Command::Record if session.recording => {
                self.end_recording();
                self.session.refit()?;
            }
            Command::Record => {
                (self.armed, self.until) = (!self.armed, None);
                // The moment that is shown is the first frame.
                session.behind = true;
                self.record_blackout();
            }
            Command::RecordRange => {
                let [first, end] = session.piece().whole_range();
                session.seek(first)?;
                (session.playing, self.armed, self.until) = (true, true, Some(end));
            }
            Command::Export(order) => {
                let piece = session.for_export(order.format.moves());
                self.files.start_export(piece, &order, session.another_renderer())?
            }
            Command::CancelExport => self.files.cancel_export(),
            Command::Learn(on) => self.controllers.knobs.learn(on),
            Command::RecordAs(_) if self.medium == Medium::OnlyFrames => {}
            Command::RecordAs(medium) => self.medium = medium,
            Command::Make(made) if self.controllers.knobs.touch_move(made) => {}
            Command::Make(made) => self.make(made)?,
            Command::Time(timing) => self.stage.timing = timing,
            Command::OnStage(is_on) => session.is_on_stage = is_on,
            Command::Say(text) => self.say(text),
            Command::Resize(room) => session.resize(room)?,
            Command::Complain(error) => return Err(error),
        }
        Ok(())
    }
}
