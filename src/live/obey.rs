//! What each command does.

use std::time::Instant;

use super::engine::Engine;
use super::outbox::Claim;
use super::{Command, Followed};
use crate::error::{Error, Result};
use crate::export;
use crate::sketch::{Kind, Piece, reshape};

impl Engine {
    pub(super) fn obey(&mut self, command: Command) -> Result<()> {
        if !matches!(command, Command::Resize(_) | Command::Pointer(_)) {
            self.message.take_if(|message| message.is_error);
        }
        let session = &mut self.session;
        let sketch = session.piece().sketch.clone();
        match command {
            Command::Set { sketch: name, index, value, gesture } if name == sketch.name => {
                session.set(vec![(index, value)], false, Some(gesture))?
            }
            Command::Set { .. } => {}
            Command::Reset => {
                let changed = sketch
                    .specs
                    .iter()
                    .zip(session.settings())
                    .enumerate()
                    .filter(|(_, (spec, value))| spec.default != *value);
                let changes: Vec<_> =
                    changed.map(|(index, (spec, _))| (index, spec.default.clone())).collect();
                if !changes.is_empty() {
                    session.set(changes, false, None)?;
                }
            }
            Command::Scale(factor) => {
                let found = sketch
                    .specs
                    .iter()
                    .position(|spec| spec.name == "scale" && spec.kind == Kind::Number);
                let index = found.ok_or_else(|| {
                    Error::usage(
                        "Up and Down change a parameter named scale, and this sketch has none",
                    )
                })?;
                let (spec, old) =
                    (&sketch.specs[index], session.settings()[index].number().unwrap_or(0.0));
                let value = spec.nearest(old * factor, 6);
                session.set(vec![(index, value)], true, None)?;
            }
            Command::Seed(seed) => session.reseed(seed.unwrap_or_else(Piece::random_seed))?,
            Command::Walk { forward } => match session.history.beside(session.seed(), forward) {
                Some(seed) => session.reseed(seed)?,
                None => self.say(
                    format!(
                        "that is the {} seed seen; click for a new one",
                        if forward { "last" } else { "first" }
                    ),
                    false,
                ),
            },
            Command::Restart => session.restart()?,
            Command::Pointer(place) => session.point(place),
            Command::Sketch(other) => {
                let piece = Piece::of(&other, session.seed());
                session.replace(&piece, if session.playing { 0 } else { piece.moment() as u32 })?;
            }
            Command::Aspect(None) => session.set_canvas(sketch.canvas)?,
            Command::Aspect(Some(aspect)) => {
                session.set_canvas(reshape(session.piece().canvas, aspect)?)?
            }
            Command::Open(path) => {
                session.open(export::open(&path, &self.catalog)?)?;
                let catalog = self.catalog.clone();
                self.followed =
                    Some(Followed::new(path.clone(), move || export::open(&path, &catalog)));
                self.mention_pause();
            }
            Command::Pause => {
                session.playing ^= true;
                self.next_step = Instant::now();
                if session.has_pending() && !session.recording {
                    session.advance(1)?;
                }
            }
            Command::Step if session.playing => session.playing = false,
            Command::Step => {
                // A recording needs the picture of every step, however fast they are asked for.
                while self.recorder.is_some() && self.session.behind {
                    self.draw()?;
                }
                self.session.advance(1)?;
            }
            Command::Undo | Command::Redo => {
                let forward = matches!(command, Command::Redo);
                if !session.travel(forward)? {
                    self.say(
                        format!("nothing to {}", if forward { "redo" } else { "undo" }),
                        false,
                    );
                }
            }
            Command::SavePicture => self.save_picture()?,
            Command::SavePiece => {
                let claim = Claim::new(sketch.name)?;
                let path = claim.stem.with_extension("toml");
                export::write_piece(&session.settled_still(), &path)?;
                self.say(format!("saved {}", path.display()), false);
            }
            Command::Record if self.recorder.is_some() => {
                self.end_recording(&self.session.piece().clone());
                self.session.refit()?;
            }
            Command::Record => {
                self.armed ^= true;
                // The moment that is shown is the first frame.
                session.behind = true;
            }
            Command::RecordVideo(video) => self.video = self.video.and(Some(video)),
            Command::Resize(room) => session.resize(room)?,
            Command::Complain(error) => return Err(error),
        }
        Ok(())
    }
}
