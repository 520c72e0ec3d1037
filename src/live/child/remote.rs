//! The window's side: a renderer that never waits long for its child, and starts another when that
//! one has died or is in the way.

use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use super::process::Process;
use super::wire::{ExportReply, Reply, Request, VERSION};
use crate::code::{Outcome, Program, from_here};
use crate::error::{Error, Result};
use crate::export::Job;
use crate::piece::{Piece, TimedPiece};
use crate::playback::{RenderState, Renderer, Sketches};
use crate::render::Progress;
use crate::sketch::{Origin, Past};
use crate::timeline::Event;

/// The longest wait for a reply, in which no command is handled.
const WAIT: Duration = Duration::from_millis(20);
/// How long a child gets to finish a step that nobody wants any more.
const GRACE: Duration = Duration::from_millis(100);
/// The same for a child with checkpoints, which would be lost with it. Nothing waits for this.
const LONG_GRACE: Duration = Duration::from_secs(10);
/// How long its `main` may take to reach `App::run`.
const START: Duration = Duration::from_secs(20);

struct Remote {
    program: Arc<Program>,
    child: Option<Child>,
    /// What to draw, and its size.
    work: Option<(TimedPiece, [u32; 2])>,
    /// The process that last drew the piece, if that has a simulation. An export starts from its checkpoints.
    checkpoints: Weak<Process>,
}

struct Child {
    process: Arc<Process>,
    replies: Receiver<Reply>,
    has_piece: bool,
    /// The step that it is working toward.
    asked: Option<u32>,
    /// Since when that has been for an earlier piece.
    outdated: Option<Instant>,
}

impl Child {
    fn start(program: &Program) -> Result<Self> {
        let (process, replies) = Process::start(program)?;
        Ok(Self { process, replies, has_piece: false, asked: None, outdated: None })
    }
}

const OTHER_RELEASE: &str = "the crate needs the same release of flowfield as this program, or it could not open the \
    pieces that this window saves; replace its vendor folder with that of a crate from `flowfield new`, or open it with its own `cargo run`";

impl Sketches {
    /// Starts a build's program, and asks for its sketches. `waiting` fails to give up.
    pub fn start(outcome: Outcome, mut waiting: impl FnMut() -> Result<()>) -> Result<Self> {
        let build = outcome.into_build()?;
        let (child, deadline) = (Child::start(&build.program)?, Instant::now() + START);
        let unfit = |what: &str| {
            let is_crate = build.sources.name.path.is_dir();
            let update = if is_crate { format!(", and {OTHER_RELEASE}") } else { String::new() };
            Error::failure(format!(
                "the sketch's program {what}; its main must call `App::new().sketch::<…>().run()`{update}"
            ))
        };
        let catalog = loop {
            match child.replies.recv_timeout(WAIT) {
                Ok(Reply::Hello { version: VERSION, sketches }) => {
                    break sketches.into_catalog(&Origin::Code(build.sources.clone()));
                }
                Ok(Reply::Hello { .. }) => return Err(Error::failure(OTHER_RELEASE)),
                Ok(Reply::Failed(why)) => return Err(Error::failure(why)),
                Ok(_) => break None,
                Err(RecvTimeoutError::Disconnected) => return Err(unfit(&child.process.end())),
                Err(RecvTimeoutError::Timeout) if Instant::now() < deadline => waiting()?,
                Err(RecvTimeoutError::Timeout) => return Err(unfit("does not answer")),
            }
        };
        let catalog = catalog.ok_or_else(|| unfit("cannot be understood"))?;
        let (program, checkpoints) = (build.program, Weak::new());
        let renderer = Box::new(Remote { program, child: Some(child), work: None, checkpoints });
        Ok(Self { catalog, renderer })
    }
}

fn text_of(piece: Piece) -> String {
    Piece { code: None, ..piece.without_missing() }.to_toml(Path::new("."))
}

impl Renderer for Remote {
    /// Whether the sketch can play the piece shows at the next approach.
    fn load(&mut self, piece: &Piece, size: [u32; 2]) -> Result<()> {
        self.work = Some((TimedPiece::new(piece.clone()), size));
        let has_checkpoints =
            |child: &&mut Child| Arc::as_ptr(&child.process) == self.checkpoints.as_ptr();
        if let Some(child) = self.child.as_mut().filter(has_checkpoints) {
            child.has_piece = false;
            child.outdated = child.asked.map(|_| child.outdated.unwrap_or_else(Instant::now));
            return Ok(());
        }
        let is_answer = |reply| !matches!(reply, Reply::Hello { .. });
        let is_free = |child: &Child| {
            child.asked.is_none() || child.replies.recv_timeout(GRACE).is_ok_and(is_answer)
        };
        let free = self.child.take().filter(is_free);
        self.child =
            free.map(|child| Child { has_piece: false, asked: None, outdated: None, ..child });
        Ok(())
    }

    fn perform(&mut self, event: &Event) {
        let Some((timed, _)) = &mut self.work else { return };
        timed.perform(event.clone());
        if let Some(child) = self.child.as_mut().filter(|child| child.has_piece) {
            let alone = Piece { events: vec![event.clone()], ..Piece::of(timed.piece.sketch(), 0) };
            child.process.send(&Request::Perform(text_of(alone)));
        }
    }

    fn approach(&mut self, step: u32) -> Result<RenderState> {
        let (timed, size) =
            self.work.as_ref().ok_or_else(|| Error::failure("there is no piece to draw"))?;
        self.child
            .take_if(|child| child.outdated.is_some_and(|since| since.elapsed() > LONG_GRACE));
        let child = match &mut self.child {
            Some(child) => child,
            none => none.insert(Child::start(&self.program)?),
        };
        if child.outdated.is_none() && !std::mem::replace(&mut child.has_piece, true) {
            child.process.send(&Request::Load { piece: text_of(timed.piece.clone()), size: *size });
        }
        if child.asked.is_none() {
            child.asked = Some(step);
            child.process.send(&Request::Approach(step));
        }
        let reply = match child.replies.recv_timeout(WAIT) {
            Ok(Reply::Hello { .. }) | Err(RecvTimeoutError::Timeout) => {
                return Ok(RenderState::Busy);
            }
            Ok(reply) => reply,
            Err(RecvTimeoutError::Disconnected) => {
                let why =
                    format!("the sketch {:?} {}", timed.piece.sketch().name, child.process.end());
                (self.child, self.checkpoints) = (None, Weak::new());
                return Err(Error::failure(why));
            }
        };
        let is_wanted = child.asked.take() == Some(step);
        match reply {
            _ if child.outdated.take().is_some() => Ok(RenderState::Left(1)),
            Reply::Done(picture) if is_wanted && picture.size == *size => {
                let is_simulated = picture.past == Past::Checkpointed;
                self.checkpoints =
                    if is_simulated { Arc::downgrade(&child.process) } else { Weak::new() };
                Ok(RenderState::Done(picture))
            }
            Reply::Left(steps) => Ok(RenderState::Left(steps)),
            Reply::Failed(why) => Err(Error::failure(from_here(&why))),
            _ => Ok(RenderState::Left(1)),
        }
    }

    fn export(&mut self, piece: &Piece, job: &Job, progress: &dyn Progress) -> Result<()> {
        job.path.to_str().ok_or_else(|| Error::writing(&job.path, "its name is not Unicode"))?;
        let own = || Process::start(&self.program).map(|started| started.0);
        let process = self.checkpoints.upgrade().map_or_else(own, Ok)?;
        let (id, replies) =
            process.export(piece.clone().without_missing().to_toml(Path::new(".")), job.clone());
        loop {
            match replies.recv_timeout(WAIT) {
                Ok(ExportReply::Count { what, done, total }) => {
                    let known = ["frames", "rows", "samples", "steps", "seeds", "pictures"]
                        .into_iter()
                        .find(|&own| own == what);
                    _ = progress.report(known.unwrap_or("parts"), done, total)
                }
                Ok(ExportReply::Note(text)) => progress.note(&text),
                Ok(ExportReply::Written) => return Ok(()),
                Ok(ExportReply::Failed(why)) => return Err(Error::failure(from_here(&why))),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Error::failure(format!("the export {}", process.end())));
                }
            }
            // It tidies up and answers, where killing it would leave its temporary files behind.
            if progress.check().is_err() {
                process.send(&Request::Cancel(id));
            }
        }
    }

    fn another(&self) -> Box<dyn Renderer> {
        let (program, checkpoints) = (self.program.clone(), self.checkpoints.clone());
        Box::new(Self { program, child: None, work: None, checkpoints })
    }
}
